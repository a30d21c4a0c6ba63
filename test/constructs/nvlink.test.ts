import { Allocation, GpuLoan, GpuModel, GpuQueueing, Nodes } from '../../src';
import { KINDS } from '../../src/kube/kinds';
import { folderOf, gpuTenancy } from '../cli/folders';
import {
  clusterPolicy,
  configMap,
  daemonSet,
  gfd,
  GPU,
  holder,
  node,
  object,
  withMeta,
} from '../commands/audit/fixtures';
import { imported } from '../commands/import/campus';
import { auditDump } from '../support/audit';
import { find, newCluster, synth, team, wholePool } from '../support/declare';

const [CHANNEL, DAEMON] = ['default-channel', 'daemon'].map((name) => `compute-domain-${name}.nvidia.com`);
const CHANNELS = `${CHANNEL}.deviceclass.resource.k8s.io/devices`;

function rack(props = {}) {
  const cluster = newCluster(props);
  const pool = wholePool(cluster, 'rack', { gpu: GpuModel.GB200, nodes: Nodes.provisioned(18), multiNodeNvLink: true });
  pool.grant(team(cluster), { gpus: 14 });
  team(cluster, 'outsider');
  return cluster;
}

test('a tenant gets a channel for each node that its grant fills, and an outsider none', () => {
  const objects = synth(rack());
  expect(
    ['team', 'outsider'].map((name) => find(objects, 'ResourceQuota', `${name}-quota`).spec.hard[CHANNELS]),
  ).toEqual(['3', '0']);
});

test('a loan on the pool brings the channels of its nodes', () => {
  const cluster = rack();
  const [pool, tenant] = ['rack', 'team'].map((id) => cluster.node.findChild(id) as any);
  new GpuLoan(cluster, 'more', { pool, tenant, gpus: 10, until: '2040-01-01T00:00:00Z', reason: 'launch' });
  expect(find(synth(cluster), 'ResourceQuota', 'team-quota').spec.hard[CHANNELS]).toBe('6');
});

test("the daemon's class is never allowed, and the channel's only with a warning", () => {
  expect(() => team(rack(), 'sly', { allowedDeviceClasses: [DAEMON] })).toThrow(/reserved-name/);
  const cluster = rack();
  team(cluster, 'sly', { allowedDeviceClasses: [CHANNEL] });
  expect(cluster.warnings.map(({ id }) => id)).toEqual(['channel-uncapped']);
  expect(() => rack({ kubernetesVersion: '1.31' })).toThrow(/need Kubernetes 1.32/);
});

test('the driver is configured beside the device plugin, and by the operator under DRA', () => {
  expect(rack().computeDomainValues).toMatchObject({
    nvidiaDriverRoot: '/run/nvidia/driver',
    resources: { gpus: { enabled: false }, computeDomains: { imex: { mode: 'driverManaged' } } },
    kubeletPlugin: { tolerations: expect.arrayContaining([expect.objectContaining({ key: 'gpu-tenancy/pool' })]) },
  });
  const dra = rack({ allocation: Allocation.DRA });
  expect(dra.operatorValues.draDriver).toEqual({ computeDomains: { enabled: true } });
  expect(() => dra.computeDomainValues).toThrow(/use operatorValues/);
});

test('a queue covers the name that Kueue is told to count channels as', () => {
  const cluster = rack();
  const { resources }: any = new GpuQueueing(cluster, 'queues').kueueConfiguration;
  const [{ name, deviceClassNames }] = resources.deviceClassMappings;
  expect(deviceClassNames).toEqual([CHANNEL]);
  expect(find(synth(cluster), 'ClusterQueue', 'team.rack').spec.resourceGroups[0].coveredResources).toContain(name);
});

test('check takes a ComputeDomain from a holder alone', async () => {
  const against = folderOf(synth(rack()));
  const domain = folderOf([object('resource.nvidia.com/v1beta1', 'ComputeDomain', 'job', undefined)]);
  const codeFor = async (namespace: string) =>
    (await gpuTenancy('check', domain, '--against', against, '--namespace', namespace)).code;
  expect([await codeFor('team'), await codeFor('outsider')]).toEqual([0, 1]);
});

const gb200 = node('n', { [GPU]: 4 }, gfd({ 'gpu.product': 'NVIDIA-GB200', 'gpu.count': 4 }));
const claim = (deviceClassName: string) =>
  withMeta(
    object('resource.k8s.io/v1', 'ResourceClaim', 'work', 'ads', {
      spec: { devices: { requests: [{ name: 'channel', exactly: { deviceClassName } }] } },
      status: {
        allocation: { devices: { results: [{ driver: 'compute-domain.nvidia.com', pool: 'n', device: 'channel-0' }] } },
      },
    }),
    { uid: 'stored' },
  );

test('import gives it to the pool whose channel is in use', async () => {
  const { code, main, model } = await imported([gb200, holder('ads', 'n'), claim(CHANNEL)]);
  expect([code, model.pools[0].multiNodeNvLink, model.tenants[0].allowed.deviceClasses]).toEqual([0, true, []]);
  expect(main).toContain(CHANNEL);
  expect((await imported([gb200, holder('ads', 'n')])).model.pools[0].multiNodeNvLink).toBeUndefined();
});

const plugin = (imex: object) => [
  clusterPolicy({ devicePlugin: { config: { name: 'p' } } }),
  configMap('p', { any: { version: 'v1', imex } }),
];
const driver = (value: string) => [
  daemonSet('gpu-operator', 'driver', { container: { env: [{ name: 'IMEX_MODE', value }] } }),
];

test.each([
  ["the plugin's channel", plugin({ channelIDs: [0] }), plugin({ channelIDs: [] })],
  ['host-managed IMEX', driver('hostManaged'), driver('driverManaged')],
  ["the daemon's class", [claim(DAEMON)], [claim(CHANNEL)]],
])('the audit reports %s as a path between tenants', (_, open, closed) => {
  const count = (objects: any[]) =>
    auditDump([gb200, holder('ads', 'n'), ...objects], { none: Object.keys(KINDS) as any }).findings.filter(
      ({ id }) => id === 'nvlink-shared',
    ).length;
  expect([count(open), count(closed)]).toEqual([1, 0]);
});
