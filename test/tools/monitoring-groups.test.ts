import { testRules } from './monitoring/promtool';
import { Sample } from './monitoring/series';
import { GpuMonitoring, PoolGroup } from '../../src';
import { newCluster, synth, team, wholePool } from '../support/declare';

const cluster = newCluster();
new PoolGroup(cluster, 'any', { pools: [wholePool(cluster, 'a'), wholePool(cluster, 'b')] }).grant(team(cluster), {
  gpus: 4,
});
new GpuMonitoring(cluster, 'monitoring');
const groups = synth(cluster)
  .filter(({ kind }) => kind === 'PrometheusRule')
  .flatMap(({ spec }) => spec.groups);
const rules = {
  groups: [
    ...groups.filter(({ name }) => name.includes('declaration')),
    ...groups.filter(({ name }) => !name.includes('declaration')),
  ],
};

const running = (pool: string, gpus: number): Sample[] => [
  [`kube_node_info{node="${pool}-1"}`, 1],
  [`kube_pod_info{namespace="team",pod="${pool}",node="${pool}-1"}`, 1],
  [`kube_pod_status_phase{namespace="team",pod="${pool}",phase="Running"}`, 1],
  [
    `kube_pod_container_resource_requests{namespace="team",pod="${pool}",container="main",node="${pool}-1",resource="nvidia_com_gpu"}`,
    gpus,
  ],
];

test.each([
  { a: 2, b: 1, waiting: 0, alerts: [] },
  { a: 2, b: 2, waiting: 0, alerts: ['GpuTenantAtQuota'] },
  { a: 3, b: 2, waiting: 0, alerts: ['GpuTenantAtQuota', 'GpuGrantExceeded'] },
  { a: 1, b: 1, waiting: 1, alerts: ['GpuPodsWaiting'] },
])('alerts count the pools of a group together: %j', ({ a, b, waiting, alerts }) => {
  const samples: Sample[] = [
    ...running('a', a),
    ...running('b', b),
    [
      'kube_resourcequota{namespace="team",resourcequota="team-quota",resource="requests.nvidia.com/gpu",type="used"}',
      a + b + waiting,
    ],
    ['kube_pod_status_unschedulable{namespace="team",pod="other"}', 1],
  ];
  const expr = 'count by (alertname, pool) (ALERTS{alertstate="firing", namespace="team"})';
  const expected = Object.fromEntries(alerts.map((alert) => [`{alertname="${alert}",pool="any"}`, 1]));
  expect(testRules(rules, [{ minutes: 20, samples }], [{ minute: 19, expr, samples: expected }])).toContain('SUCCESS');
});
