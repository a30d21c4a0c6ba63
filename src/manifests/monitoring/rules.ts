import { ABSENCE_ALERTS } from './absence-alerts';
import { Alert } from './alert';
import { allocationRecords, nodeRecords } from './cluster-records';
import { hasExporter } from './coverage';
import { deviceRecords } from './device-records';
import { INTERVAL } from './facts';
import { CAPACITY_ALERTS, HEALTH_ALERTS } from './health-alerts';
import { ISOLATION_ALERTS } from './isolation-alerts';
import { LOSS_ALERTS } from './loss-alerts';
import { AlertingRule, RuleGroup } from './promql';
import { DOMAIN } from '../../model/names';
import { ClusterModel, MonitoringModel } from '../../model/types';

export const CATEGORIES = {
  isolation: ISOLATION_ALERTS,
  health: HEALTH_ALERTS,
  capacity: [...LOSS_ALERTS, ...CAPACITY_ALERTS],
  monitoring: ABSENCE_ALERTS,
};

export const ALERT_NAMES = Object.values(CATEGORIES)
  .flat()
  .map(({ name }) => name);

/** One group, since Prometheus evaluates a group's rules in order and each reads those before it. */
export function alertGroup(model: ClusterModel, monitoring: MonitoringModel): RuleGroup {
  const ruleOf = (category: string, { name, severity, summary, expr, minutes }: Alert): AlertingRule => {
    const wait = typeof minutes === 'number' ? minutes : minutes(monitoring);
    return {
      alert: name,
      expr: expr(model, monitoring),
      ...(wait > 0 ? { for: `${wait}m` } : {}),
      labels: { severity, category, source: DOMAIN },
      annotations: { summary, runbook_url: `${monitoring.runbookUrl}#${name.toLowerCase()}` },
    };
  };
  const alerts = Object.entries(CATEGORIES).flatMap(([category, all]) =>
    all
      .filter(({ name, applies }) => applies(model) && !monitoring.disabledAlerts.includes(name))
      .map((alert) => ruleOf(category, alert)),
  );
  return {
    name: DOMAIN,
    interval: INTERVAL,
    rules: [
      ...nodeRecords(model),
      ...allocationRecords(model),
      ...(hasExporter(model) ? deviceRecords(model.settings) : []),
      ...alerts,
    ],
  };
}
