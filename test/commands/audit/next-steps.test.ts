import { Size } from 'cdk8s';
import { daemonSet, GPU, networkPolicy, node, ownedBy, pod, quota } from './fixtures';
import { Allocation, Enforcement, GpuTenantProps, Nodes } from '../../../src';
import { synthesizedFrom } from '../../../src/releases/synthesized';
import { auditDump } from '../../support/audit';
import { newCluster, synth, team, wholePool } from '../../support/declare';

const STAGED = { admission: Enforcement.AUDIT, podSecurity: Enforcement.AUDIT, network: false, quota: false };
const ON_POOL = {
  nodeSelector: { 'gpu-tenancy/pool': 'pool' },
  tolerations: [{ key: 'gpu-tenancy/pool', value: 'pool', effect: 'NoSchedule' }],
};
const placed = (name: string, gpus = 1, fields = {}) =>
  pod('lab', name, 'pool-1', { ...ON_POOL, limits: { [GPU]: String(gpus) }, ...fields });

function advice(
  running: any[],
  props: GpuTenantProps = {},
  { staged = true, nodes = Nodes.named(['pool-1']), allocation = Allocation.DEVICE_PLUGIN } = {},
) {
  const cluster = newCluster({ allocation, ...(staged && { enforcement: Enforcement.AUDIT }) });
  wholePool(cluster, 'pool', { tainted: !staged, nodes }).grant(
    team(cluster, 'lab', { adoption: staged ? STAGED : {}, ...props }),
    { gpus: 2 },
  );
  const against = synthesizedFrom('dist', synth(cluster));
  const { findings } = auditDump([node('pool-1', { [GPU]: 4 }, { role: 'gpu' }), node('cpu', {}), ...running], {
    against,
    none: ['Pod', 'DaemonSet'],
  });
  const steps = findings.filter(({ id }) => id.includes('enforc') && !id.startsWith('policy'));
  expect(steps.filter(({ level }) => level !== 'note')).toEqual([]);
  return steps.map(({ message }) => message);
}

const blocked = (...args: Parameters<typeof advice>) =>
  advice(...args).filter((message) => message.includes('cannot enforce'));

test('with sound pods all is ready, but for the network, which an audit cannot see', () => {
  expect(advice([placed('train', 2), pod('lab', 'web', 'pool-1')])).toEqual([
    expect.stringMatching(/^pool pool can enforce its taint now/),
    expect.stringMatching(/^tenant lab can enforce quota, Pod Security, admission now/),
    expect.stringMatching(/^the cluster can enforce admission now/),
    expect.stringMatching(/^tenant lab may be ready to enforce network, but an audit sees no connections/),
  ]);
});

test('the network is ready where the namespace already denies by default', () => {
  expect(advice([placed('train'), networkPolicy('lab')]).join()).toContain('can enforce network, quota');
  expect(advice([placed('train'), networkPolicy('lab', { policyTypes: ['Ingress'] })]).join()).toContain(
    'may be ready to enforce network',
  );
});

test('nothing is said once all is enforced', () => {
  expect(advice([placed('train')], {}, { staged: false })).toEqual([]);
});

const hostPath = { volumes: [{ name: 'data', hostPath: { path: '/data' } }] };
const cpu = (amount: string) => ({ container: { resources: { requests: { cpu: amount } } } });

test.each<[string, any[], GpuTenantProps, RegExp[]]>([
  [
    'more GPUs than granted',
    [placed('a', 2), placed('b')],
    {},
    [/^tenant lab cannot enforce quota yet: it uses 3 requests.nvidia.com\/gpu.* allow 2/],
  ],
  ['CPU within the cap', [pod('lab', 'a', 'cpu', cpu('900m')), pod('lab', 'b', 'cpu')], { quota: { cpu: 1 } }, []],
  [
    'CPU past the cap once defaults count',
    [pod('lab', 'a', 'cpu', cpu('950m')), pod('lab', 'b', 'cpu')],
    { quota: { cpu: 1 } },
    [/quota yet: it uses 1.05 requests.cpu/],
  ],
  [
    'a host path',
    [placed('a', 1, hostPath)],
    {},
    [/^tenant lab cannot enforce Pod Security yet: Pod lab\/a would be refused .*hostPath/],
  ],
  [
    'a host path under our own baseline',
    [placed('a', 1, hostPath)],
    { allowedCapabilities: ['IPC_LOCK'] },
    [/^tenant lab cannot enforce Pod Security yet/],
  ],
  [
    'a DaemonSet with a host path',
    [daemonSet('lab', 'agent', hostPath)],
    {},
    [/Pod Security yet: DaemonSet lab\/agent/],
  ],
  [
    'a DaemonSet with a GPU, which a drain would leave running',
    [daemonSet('lab', 'agent', { ...ON_POOL, limits: { [GPU]: '1' } })],
    {},
    [/^tenant lab cannot enforce admission yet: DaemonSet lab\/agent .*\[drain\]/, /^the cluster cannot/],
  ],
  [
    'memory limits past the cap once defaults count',
    [pod('lab', 'a', 'cpu', { limits: { memory: '1536Mi' } }), pod('lab', 'b', 'cpu')],
    { quota: { memoryLimit: Size.gibibytes(2) } },
    [/quota yet: it uses 2684354560 limits.memory/],
  ],
  [
    'scratch space past the cap',
    [pod('lab', 'a', 'cpu', { limits: { 'ephemeral-storage': '2Gi' } })],
    { quota: { ephemeralStorage: Size.gibibytes(1) } },
    [/quota yet: it uses 2147483648 requests.ephemeral-storage/],
  ],
  [
    'a pod that is not placed',
    [pod('lab', 'a', 'pool-1', { limits: { [GPU]: '1' } })],
    {},
    [
      /^pool pool cannot enforce its taint yet: Pod lab\/a does not tolerate/,
      /^tenant lab cannot enforce admission yet: .*\[pin-pool\]/,
      /^the cluster cannot/,
    ],
  ],
  [
    'a node agent without the toleration',
    [ownedBy('DaemonSet', 'logs', pod('ops', 'logs-1', 'pool-1'))],
    {},
    [/its taint yet: DaemonSet ops\/logs/],
  ],
  [
    'a stranger on the pool',
    [pod('other', 'a', 'pool-1', { ...ON_POOL, limits: { [GPU]: '1' } })],
    {},
    [/^the cluster cannot enforce admission yet: .*\[unmanaged-gpu\]/],
  ],
])('%s holds up just the controls that would refuse it', (_, running, props, expected) => {
  expect(blocked(running, props)).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
});

test("under DRA, a stranger's extended resource may be a GPU by another name", () => {
  const stranger = (resource: string, allocation: Allocation) =>
    blocked([pod('other', 'a', 'pool-1', { ...ON_POOL, limits: { [resource]: '1' } })], {}, { allocation });
  expect(stranger('example.com/card', Allocation.DRA)).toEqual([expect.stringContaining('[unmanaged-gpu]')]);
  expect(stranger('rdma/hca', Allocation.DRA)).toEqual([]);
  expect(stranger('example.com/card', Allocation.DEVICE_PLUGIN)).toEqual([]);
});

test('a cap whose use nothing counts is not called ready', () => {
  const props = { quota: { storage: Size.gibibytes(10) } };
  const counted = (used: string) => ({
    ...quota('lab', { 'requests.storage': '1Ti' }),
    status: { used: { 'requests.storage': used } },
  });
  expect(advice([], props).join()).toContain(
    'may be ready to enforce quota, but nothing counts its use of requests.storage',
  );
  expect(advice([counted('10Gi')], props).join()).toContain('can enforce network, quota');
  expect(blocked([counted('11Gi')], props)).toHaveLength(1);
});

test('existing nodes without a taint need one from their owner', () => {
  expect(advice([], {}, { nodes: Nodes.existing({ count: 1, labels: { role: 'gpu' } }) }).join()).toContain(
    'pool pool may be ready to enforce its taint',
  );
});
