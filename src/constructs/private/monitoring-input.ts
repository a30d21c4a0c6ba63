import { Duration } from 'cdk8s';
import { foreignLabels, internalOf, kibibytes } from './common-props';
import { ALERT_NAMES } from '../../manifests/monitoring/rules';
import { EXPORTER_FIELDS } from '../../manifests/monitoring/sources';
import { indexOf } from '../../model/holdings';
import { checkProps, fail, flag, mapOf, oneOf, optional, setOf, show, text, wholeNumber } from '../../model/input';
import { dnsLabel } from '../../model/syntax';
import { ClusterModel, ClusterSettings, Labels, MonitoringModel } from '../../model/types';
import { GpuMonitoringProps } from '../monitoring';

const PROPS: Array<keyof GpuMonitoringProps> = [
  'namespace', 'prometheusOperator', 'prometheusLabels', 'dashboard', 'dashboardLabels', 'runbookUrl',
  'disabledAlerts', 'idleAfter', 'residueMemory', 'refusalBurst', 'extraMetrics',
];

const MINUTES_IN_YEAR = 365 * 24 * 60;

interface MonitoringInput {
  readonly monitoring: MonitoringModel;
  /** Undefined without the Prometheus Operator. */
  readonly prometheusLabels?: Labels;
  /** Undefined without a dashboard. */
  readonly dashboardLabels?: Labels;
  readonly extraMetrics: Labels;
}

export function monitoringInput(where: string, settings: ClusterSettings, props: GpuMonitoringProps): MonitoringInput {
  checkProps(where, props, PROPS);
  const labelsIf = (toggle: 'prometheusOperator' | 'dashboard', prop: 'prometheusLabels' | 'dashboardLabels', usual: Labels): Labels | undefined => {
    if (flag(where, toggle, props[toggle], true)) {
      return foreignLabels(where, prop, props[prop] ?? usual);
    }
    return props[prop] === undefined ? undefined : fail(where, 'unsupported-combination', `${prop} is set, but ${toggle} is false; remove one of them`);
  };
  return {
    monitoring: {
      namespace: dnsLabel(where, 'namespace', props.namespace ?? settings.recordNamespace),
      runbookUrl: optional(where, 'runbookUrl', props.runbookUrl, pageUrl) ?? 'docs/monitoring.md',
      disabledAlerts: setOf(where, 'disabledAlerts', props.disabledAlerts, (...args) => oneOf(...args, ALERT_NAMES)),
      idleMinutes: optional(where, 'idleAfter', props.idleAfter, minutes) ?? 120,
      residueMib: Math.ceil((optional(where, 'residueMemory', props.residueMemory, kibibytes) ?? 256 * 1024) / 1024),
      refusalBurst: wholeNumber(where, 'refusalBurst', props.refusalBurst ?? 20),
    },
    prometheusLabels: labelsIf('prometheusOperator', 'prometheusLabels', {}),
    dashboardLabels: labelsIf('dashboard', 'dashboardLabels', { grafana_dashboard: '1' }),
    extraMetrics: mapOf(where, 'extraMetrics', props.extraMetrics, dcgmField, (...args) => oneOf(...args, ['gauge', 'counter', 'label'])),
  };
}

/** Prometheus reads an annotation as a template, so braces would be code. */
function pageUrl(where: string, prop: string, value: unknown): string {
  const url = text(where, prop, value);
  return /^https?:\/\/[^\s{}#]+$/.test(url) ? url : fail(where, 'invalid-value', `${prop} is ${show(url)}; use an http or https address without spaces, braces or an anchor`);
}

function minutes(where: string, prop: string, value: unknown): number {
  internalOf<Duration, 'toMinutes'>(where, prop, value, 'toMinutes', 'a Duration, such as Duration.hours(2)');
  return wholeNumber(where, `${prop} in minutes`, Math.ceil((value as Duration).toMilliseconds({ integral: false }) / 60_000), 1, MINUTES_IN_YEAR);
}

function dcgmField(where: string, prop: string, value: unknown): string {
  const field = text(where, prop, value);
  if (Object.hasOwn(EXPORTER_FIELDS, field)) {
    fail(where, 'invalid-value', `${prop} is '${field}', which is exported already; remove it`);
  }
  return /^DCGM_[A-Z0-9_]+$/.test(field) ? field : fail(where, 'invalid-name', `${prop} is ${show(field)}; use a DCGM field such as DCGM_FI_PROF_SM_ACTIVE`);
}

/** What in the rest of the declaration would keep the alerts from working. */
export function monitoringErrors(where: string, model: ClusterModel, { namespace }: MonitoringModel): string[] {
  const owner = indexOf(model).tenantsByNamespace.get(namespace);
  const unseen = model.pools.flatMap(({ name, nodes }) => Object.entries(nodes.kind === 'existing' ? nodes.labels : {})
    .filter(([, value]) => value === '')
    .map(([key]) => (
      `${where}: pool '${name}' selects its nodes by '${key}' with an empty value, which Prometheus cannot tell from no label; `
      + 'select them by a label that has a value [unsupported-combination]'
    )));
  return [
    ...(owner ? [`${where}: namespace '${namespace}' belongs to tenant '${owner.name}', and the rules describe every tenant; choose another [reserved-name]`] : []),
    ...unseen,
  ];
}
