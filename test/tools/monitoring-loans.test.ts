// promtool's clock starts in 1970, so these loans are of that year.
import { testRules } from './monitoring/promtool';
import { Sample } from './monitoring/series';
import { GpuLoan, GpuMonitoring } from '../../src';
import { newCluster, synth, team, wholePool } from '../support/declare';

function rulesWith(lentPool?: 'own' | 'other') {
  const cluster = newCluster();
  const [own, other, tenant] = [wholePool(cluster, 'own'), wholePool(cluster, 'other'), team(cluster)];
  own.grant(tenant, { gpus: 1 });
  new GpuMonitoring(cluster, 'monitoring');
  if (lentPool) {
    const pool = { own, other }[lentPool];
    new GpuLoan(cluster, 'launch', { pool, tenant, gpus: 2, until: '1970-01-01T00:20:00Z', reason: 'a launch' });
  }
  const groups = synth(cluster)
    .filter(({ kind }) => kind === 'PrometheusRule')
    .flatMap(({ spec }) => spec.groups);
  const isFacts = ({ name }: { name: string }) => name.includes('declaration');
  return { groups: [...groups.filter(isFacts), ...groups.filter((group) => !isFacts(group))] };
}

function onLoan(pool: string, gpus: number, phase = 'Running'): Sample[] {
  const [pod, node] = ['namespace="team",pod="train"', `node="${pool}-1"`];
  return [
    [`kube_node_info{${node}}`, 1],
    [`kube_pod_info{${pod},${node},priority_class="gpu-tenancy-loan-launch"}`, 1],
    [`kube_pod_status_phase{${pod},phase="${phase}"}`, 1],
    [`kube_pod_container_resource_requests{${pod},container="main",${node},resource="nvidia_com_gpu"}`, gpus],
  ];
}

const firing = (minute: number, ...alerts: string[]) => ({
  minute,
  expr: 'count by (alertname) (ALERTS{alertstate="firing", namespace="team"})',
  samples: Object.fromEntries(alerts.map((alert) => [`{alertname="${alert}"}`, 1])),
});

test.each(['own', 'other'] as const)('a pod on the %s pool is named from the end of its loan until it ends', (pool) => {
  const phases = [
    { minutes: 30, samples: onLoan(pool, 2) },
    { minutes: 5, samples: onLoan(pool, 2, 'Succeeded') },
  ];
  const expectations = [firing(19), firing(24), firing(26, 'GpuLoanOutlasted'), firing(32)];
  expect(testRules(rulesWith(pool), phases, expectations)).toContain('SUCCESS');
});

test('more than the grant and the loan together is an excess', () => {
  const phases = [{ minutes: 20, samples: onLoan('own', 4) }];
  expect(testRules(rulesWith('own'), phases, [firing(19, 'GpuGrantExceeded')])).toContain('SUCCESS');
});

test("a pod is still named once the cluster's last loan is removed", () => {
  const phases = [{ minutes: 10, samples: onLoan('own', 1) }];
  expect(testRules(rulesWith(), phases, [firing(9, 'GpuLoanOutlasted')])).toContain('SUCCESS');
});
