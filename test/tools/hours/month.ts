// November 2026 as the recording rules would have left it. Times are hours since its start.
import { SERIES } from '../../../src/manifests/monitoring/promql';

const START = Date.parse('2026-11-01T00:00:00Z') / 1000;
const [GPU, SMALL, LARGE] = ['nvidia.com/gpu', 'nvidia.com/mig-1g.10gb', 'nvidia.com/mig-3g.40gb'];

type Span = [from: number, to: number];
const within = (hour: number, ...spans: Span[]) => spans.some(([from, to]) => hour >= from && hour < to);

const PROMETHEUS_DOWN: Span = [100, 136];
const KUBE_STATE_DOWN: Span = [200, 218];
const POD_METRICS_DROPPED: Span = [230, 248];
const EXPORTER_DOWN: Span = [400, 472];
const ONE_NODE_UNWATCHED: Span = [600, 636];

/** Every minute until noon on the 15th, and then every two and a half. It goes on for a day on either side. */
function evaluations(): number[] {
  const seconds: number[] = [];
  for (let second = -24 * 3600; second < 744 * 3600; second += second < 348 * 3600 ? 60 : 150) {
    seconds.push(second);
  }
  return seconds.filter((second) => !within(second / 3600, PROMETHEUS_DOWN));
}

type Value = (hour: number) => number | false;
const always = (value: number) => () => value;
const during = (value: number, span: Span) => (hour: number) => within(hour, span) && value;
const ofPods = (value: Value) => (hour: number) => !within(hour, KUBE_STATE_DOWN, POD_METRICS_DROPPED) && value(hour);
const ofExporter = (value: Value) => (hour: number) => !within(hour, EXPORTER_DOWN) && value(hour);
/** Ten minutes of each hour. A backfill has no stale markers, so Prometheus itself would go on for five more. */
const bursts = (value: number) => (hour: number) => Math.round(hour * 3600) % 3600 < 600 && hour >= 0 && value;

const MONTH: Array<[string, Record<string, string>, Value]> = [
  [SERIES.node, { node: 'a100-1', pool: 'a100' }, (hour) => !within(hour, KUBE_STATE_DOWN) && 1],
  [
    'ALERTS',
    { alertname: 'GpuClusterMetricsMissing', alertstate: 'firing', missing: 'kube_node_info' },
    during(1, KUBE_STATE_DOWN),
  ],
  [
    'ALERTS',
    { alertname: 'GpuClusterMetricsMissing', alertstate: 'firing', missing: 'kube_pod_container_resource_requests' },
    (hour) => within(hour, KUBE_STATE_DOWN, POD_METRICS_DROPPED) && 1,
  ],

  [SERIES.tenantGranted, { tenant: 'search', pool: 'a100', resource: GPU }, (hour) => (hour < 360 ? 8 : 12)],
  [SERIES.tenantGuaranteed, { tenant: 'search', pool: 'a100', resource: GPU }, during(4, [360, 999])],
  [SERIES.tenantAllocated, { tenant: 'search', pool: 'a100', resource: GPU }, ofPods(always(6))],
  [SERIES.tenantBusy, { tenant: 'search', pool: 'a100' }, ofExporter(always(3))],
  [SERIES.tenantUnwatched, { tenant: 'search', pool: 'a100' }, during(1, ONE_NODE_UNWATCHED)],

  [SERIES.tenantGranted, { tenant: '007', pool: 'a100', resource: GPU }, always(2)],
  [SERIES.tenantAllocated, { tenant: '007', pool: 'a100', resource: GPU }, ofPods(bursts(2))],

  [SERIES.tenantGranted, { tenant: 'idle', pool: 'a100', resource: GPU }, during(1, [0, 24])],

  [SERIES.tenantGranted, { tenant: 'speech', pool: 'mig', resource: SMALL }, always(4)],
  [SERIES.tenantGranted, { tenant: 'speech', pool: 'mig', resource: LARGE }, always(1)],
  [SERIES.tenantAllocated, { tenant: 'speech', pool: 'mig', resource: SMALL }, during(3, [300, 400])],
  [SERIES.tenantBusy, { tenant: 'speech', pool: 'mig' }, during(1.5, [300, 400])],

  [SERIES.groupMember, { tenant: 'vision', pool: 'spot', group: 'any' }, always(1)],
  [SERIES.tenantGranted, { tenant: 'vision', pool: 'any', resource: GPU }, always(5)],
  [SERIES.tenantAllocated, { tenant: 'vision', pool: 'spot', resource: GPU }, during(5, [10, 20])],
];

/** In December, two clusters write to this Prometheus. */
const TWO_CLUSTERS = ['east', 'west'].flatMap((cluster, index) =>
  Array.from(
    { length: 60 },
    (_, minute) =>
      `${SERIES.tenantGranted}{cluster="${cluster}",tenant="a",pool="b",resource="${GPU}"} ${index + 1} ` +
      `${START + 40 * 86400 + minute * 60}`,
  ),
);

export function history(): string[] {
  const seconds = evaluations();
  const lines = MONTH.flatMap(([series, labels, valueAt]) => {
    const name = `${series}{${Object.entries(labels).map(([label, text]) => `${label}="${text}"`)}}`;
    return seconds.flatMap((second) => {
      const value = valueAt(second / 3600);
      return value === false ? [] : `${name} ${value} ${START + second}`;
    });
  });
  return [...lines, ...TWO_CLUSTERS];
}
