// Without its inputs an alert is silent, which looks like health. These say what is missing in the label `missing`.
import { Alert, notSystem, withOwner } from './alert';
import {
  hasExporter,
  hasGpuQuotas,
  hasGpuResources,
  hasMigManager,
  hasRefusals,
  membershipKeys,
  unmeasuredKinds,
} from './coverage';
import { factGroups } from './facts';
import { anyOf, DEVICE, kubeLabel, promql, SERIES, setLabel, union } from './promql';
import { ClusterModel, MonitoringModel } from '../../model/types';
import { NVIDIA } from '../../nvidia/names';

const missing = (what: string, vector: string): string => setLabel(vector, 'missing', what);

const BLINDING = ['kube_node_info', 'kube_pod_status_phase', 'kube_pod_container_resource_requests', 'honorLabels'];

/** Matchers for `ALERTS`. While one matches, a recorded series that is absent may not mean zero. */
export const BLIND_TO_PODS =
  `alertname="GpuClusterMetricsMissing", missing=~"${BLINDING.join('|')}|node label .+", ` +
  `missing!="node label ${NVIDIA.migStateLabel}"`;
export const BLIND_TO_GRANTS = 'alertname="GpuDeclarationPartsDiffer"';
export const BLIND_TO_EXPORTER = 'alertname="GpuExporterMetricsMissing", missing="exporter"';

function exporterGaps(model: ClusterModel): string[] {
  const perNode = (vector: string): string => `group by (node, pool) (${vector})`;
  const unnamed = promql`
    ${SERIES.requested}{${notSystem(model)}}
    and on (node) ${SERIES.memory}
    unless on (node, namespace) ${SERIES.user}`;
  return [
    missing(
      'exporter',
      `${SERIES.node} and on (pool) ${SERIES.pool}{kind!~${anyOf(unmeasuredKinds(model))}} ` +
        `unless on (node) ${SERIES.memory}`,
    ),
    missing('activity', perNode(`${SERIES.memory} unless on (${DEVICE}) ${SERIES.busy}`)),
    ...(hasGpuResources(model) ? [missing('pod labels', perNode(unnamed))] : []),
  ];
}

function clusterGaps(model: ClusterModel, { disabledAlerts }: MonitoringModel): string[] {
  const metrics = [
    'kube_node_info',
    'kube_node_status_condition',
    'kube_pod_info',
    'kube_pod_status_phase',
    ...(hasGpuResources(model) ? ['kube_node_status_allocatable', 'kube_pod_container_resource_requests'] : []),
    ...(hasGpuQuotas(model) ? ['kube_resourcequota'] : []),
    ...(hasRefusals(model) && !disabledAlerts.includes('GpuAdmissionRefusals')
      ? ['apiserver_current_inflight_requests']
      : []),
  ];
  // A pool may have no nodes at the moment, so a label counts as missing only beside a node that should have it.
  const label = (key: string, nodes: string): string =>
    missing(`node label ${key}`, `absent(kube_node_labels{${kubeLabel(key)}!=""}) and on () ${nodes}`);
  return [
    ...metrics.map((metric) => missing(metric, `absent(${metric})`)),
    missing(
      'honorLabels',
      'group(kube_pod_info{exported_namespace!=""}) unless group(kube_pod_info{exported_namespace=""})',
    ),
    ...membershipKeys(model).map((key) => label(key, SERIES.strayNode)),
    ...(hasMigManager(model)
      ? [label(NVIDIA.migStateLabel, `(${SERIES.node} and on (pool) ${SERIES.pool}{kind=~".*mig"})`)]
      : []),
  ];
}

export const ABSENCE_ALERTS: readonly Alert[] = [
  {
    name: 'GpuExporterMetricsMissing',
    severity: 'warning',
    // The exporter starts on a new node only once its driver is installed.
    minutes: 20,
    summary: 'The GPUs of node {{ $labels.node }} are not fully watched. Missing: {{ $labels.missing }}.',
    runbook: {
      meaning: 'Some alerts cannot fire for this node. The label `missing` says why.',
      steps: [
        'For `exporter`, check that the exporter runs on the node, that Prometheus scrapes it, and that its host ' +
          "label is the node's name.",
        "For `activity`, read in the exporter's log why it has no profiling metrics. MIG slices need them.",
        'For `pod labels`, give the exporter `exporterEnv`. A namespace has GPU pods there that it does not name.',
      ],
      limits: 'Pod labels are not checked under DRA.',
    },
    applies: hasExporter,
    expr: (model) => withOwner(union(exporterGaps(model))),
  },
  {
    name: 'GpuClusterMetricsMissing',
    severity: 'warning',
    minutes: 10,
    summary: 'Some GPU alerts cannot fire. Missing: {{ $labels.missing }}.',
    runbook: {
      meaning: 'kube-state-metrics or the API server does not give what the rules read. The label `missing` says what.',
      steps: [
        'For a `kube_` metric, check that kube-state-metrics is scraped, and that no allowlist or relabelling ' +
          'drops the metric.',
        'For `node label <key>`, apply `kubeStateMetricsValues`. If you have, then no node carries the label, ' +
          "although one has GPUs or a pool's taint.",
        'For `honorLabels`, scrape kube-state-metrics with `honorLabels: true`.',
        'For an `apiserver_` metric, scrape the API server, or disable `GpuAdmissionRefusals`.',
      ],
    },
    applies: () => true,
    expr: (model, monitoring) => union(clusterGaps(model, monitoring)),
  },
  {
    name: 'GpuDeclarationPartsDiffer',
    severity: 'warning',
    minutes: 4,
    summary: 'Prometheus has loaded {{ $value }} part(s) of the declaration, and another number was synthesized.',
    runbook: {
      meaning:
        'Prometheus has not loaded exactly the `gpu-tenancy-declaration-<n>` parts that were synthesized. If ' +
        'one is missing, tenants look like intruders. If an old one is left, removed grants still count.',
      steps: [
        'Apply the missing parts, and prune those that are no longer emitted, as happens when many tenants are ' +
          'removed.',
        "Check that Prometheus's `ruleSelector` matches them.",
      ],
    },
    applies: () => true,
    expr: (model) => `(count(${SERIES.part}) or vector(0)) != ${factGroups(model).length}`,
  },
];
