// The objects of the monitoring add-on.
import { dashboard } from './dashboard';
import { factGroups } from './facts';
import { RuleGroup } from './promql';
import { alertGroup } from './rules';
import { METRICS_CONFIG_MAP } from './sources';
import { Labels } from '../../kube/object';
import { DOMAIN } from '../../model/names';
import { ClusterModel, ClusterSettings, MonitoringModel } from '../../model/types';
import { Manifest, Producer } from '../manifest';

export function ruleGroups(model: ClusterModel, monitoring: MonitoringModel): RuleGroup[] {
  return [...factGroups(model), alertGroup(model, monitoring)];
}

// In the second stage, so that a cluster without the CRD still gets all its guards.
function prometheusRule(
  id: string,
  name: string,
  { namespace }: MonitoringModel,
  labels: Labels,
  group: Producer<RuleGroup>,
): Manifest {
  const fields: Manifest['fields'] = { spec: (model) => ({ groups: [group(model)] }) };
  return {
    id,
    apiVersion: 'monitoring.coreos.com/v1',
    kind: 'PrometheusRule',
    name: `${DOMAIN}-${name}`,
    namespace,
    stage: 'access',
    labels,
    fields,
  };
}

export function alertsManifest(monitoring: MonitoringModel, labels: Labels): Manifest {
  return prometheusRule('Alerts', 'alerts', monitoring, labels, (model) => alertGroup(model, monitoring));
}

export function declarationPartManifest(monitoring: MonitoringModel, labels: Labels, index: number): Manifest {
  return prometheusRule(
    `Declaration-${index}`,
    `declaration-${index}`,
    monitoring,
    labels,
    (model) => factGroups(model)[index],
  );
}

export function dashboardManifest({ namespace }: MonitoringModel, labels: Labels): Manifest {
  const data: Producer<Labels> = (model) => ({
    [`${DOMAIN}.json`]: `${JSON.stringify(dashboard(model), undefined, 2)}\n`,
  });
  return {
    id: 'Dashboard',
    apiVersion: 'v1',
    kind: 'ConfigMap',
    name: `${DOMAIN}-dashboard`,
    namespace,
    stage: 'access',
    labels,
    fields: { data },
  };
}

export function metricsManifest({ operatorNamespace }: ClusterSettings, metrics: string): Manifest {
  const fields = { data: () => ({ 'dcgm-metrics.csv': metrics }) };
  return {
    id: 'ExporterMetrics',
    apiVersion: 'v1',
    kind: 'ConfigMap',
    name: METRICS_CONFIG_MAP,
    namespace: operatorNamespace,
    stage: 'guards',
    fields,
  };
}
