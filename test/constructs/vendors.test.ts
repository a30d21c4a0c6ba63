import {
  Allocation,
  GpuModel,
  GpuMonitoring,
  GpuQueueing,
  IsolatedGpuTenant,
  MigPartitionedPool,
  Nodes,
  PoolGroup,
  SharedTimeSlicedPool,
} from '../../src';
import { folderOf, gpuTenancy } from '../cli/folders';
import { pod } from '../commands/audit/fixtures';
import { find, newCluster, synth, team, wholePool } from '../support/declare';

const AMD = { gpu: GpuModel.MI300X, gpusPerNode: 8, nodes: Nodes.named(['amd-1']) };
const warningsOf = (cluster: ReturnType<typeof newCluster>) => cluster.warnings.map(({ id }) => id);

test("an isolated tenant takes AMD's cards, gets none of NVIDIA's labels, and is told what to tolerate", () => {
  const cluster = newCluster({ gke: true, operator: { driverPreinstalled: true } });
  const tenant = new IsolatedGpuTenant(cluster, 'rocm', { adminGroups: ['rocm'], ...AMD });
  expect(find(synth(cluster), 'ResourceQuota', 'rocm-quota').spec.hard).toEqual({
    'requests.amd.com/gpu': '8',
    'requests.nvidia.com/gpu': '0',
  });
  expect(tenant.pool.nodeLabels).toEqual({ 'gpu-tenancy/pool': 'rocm' });
  expect(tenant.placement().tolerations).toHaveLength(1);
  expect(cluster.warnings).toMatchObject([
    { id: 'stack-not-configured', message: expect.stringContaining('gpu-tenancy/pool=rocm:NoSchedule') },
  ]);
});

test('they are grouped and queued like any cards, but not in one group with another vendor', () => {
  const cluster = newCluster();
  const pools = ['one', 'two'].map((name) => wholePool(cluster, name, { gpu: GpuModel.MI300X }));
  new PoolGroup(cluster, 'any', { pools }).grant(team(cluster), { gpus: 8 });
  new GpuQueueing(cluster, 'queues');
  expect(find(synth(cluster), 'ClusterQueue', 'team.any').spec.resourceGroups[0].coveredResources).toContain(
    'amd.com/gpu',
  );
  expect(() => new PoolGroup(cluster, 'mixed', { pools: [pools[0], wholePool(cluster)] })).toThrow(
    /cannot replace each other/,
  );
});

test.each<[string, () => unknown, RegExp]>([
  [
    'slices',
    () => new MigPartitionedPool(newCluster(), 'p', { ...AMD, slices: { '1g.10gb': 7 } }),
    /MI300X cannot be divided/,
  ],
  ['shares', () => new SharedTimeSlicedPool(newCluster(), 'p', { ...AMD, replicas: 2 }), /MI300X cannot be divided/],
  ['a sandbox', () => wholePool(newCluster(), 'p', { ...AMD, sandboxRuntimeClass: 'kata' }), /needs NVIDIA's stack/],
  ['NVLink', () => wholePool(newCluster(), 'p', { ...AMD, multiNodeNvLink: true }), /needs NVIDIA's stack/],
  ['DRA', () => wholePool(newCluster({ allocation: Allocation.DRA }), 'p', AMD), /use the device plugin/],
  ["NVIDIA's name", () => GpuModel.custom({ name: 'X', memoryGb: 1, resourceName: 'nvidia.com/x' }), /reserved-name/],
])('%s are refused with the reason', (_, declare, reason) => expect(declare).toThrow(reason));

test.each([
  [{ allowedRuntimeClasses: ['amd'] }, /runtime class 'amd'/],
  [{ allowedAccelerators: ['amd.com/gpu'] }, /which a pool offers/],
])('%j stops synthesis only beside an AMD pool', (props, reason) => {
  const cluster = newCluster();
  team(cluster, 'team', props);
  expect(synth(cluster).length).toBeGreaterThan(0);
  wholePool(cluster, 'amd', AMD);
  expect(() => synth(cluster)).toThrow(reason);
});

test("place follows the vendor of a request, and never turns NVIDIA's into AMD's", async () => {
  const cluster = newCluster();
  const both = team(cluster, 'both');
  wholePool(cluster, 'nvidia').grant(both, { gpus: 2 });
  const amd = wholePool(cluster, 'amd', AMD);
  [both, team(cluster, 'rocm')].forEach((tenant) => amd.grant(tenant, { gpus: 2 }));
  const against = folderOf(synth(cluster));
  const placing = (namespace: string, resource: string, ...flags: string[]) =>
    gpuTenancy(
      'place',
      folderOf([pod(namespace, 'job', undefined, { limits: { [resource]: 1 } })]),
      '--against',
      against,
      '--namespace',
      namespace,
      ...flags,
    );
  expect((await placing('both', 'amd.com/gpu')).stdout).toContain('gpu-tenancy/pool: amd');
  expect((await placing('both', 'nvidia.com/gpu', '--pool', 'amd')).stdout).not.toContain('amd');
  expect(await placing('rocm', 'nvidia.com/gpu', '--pool', 'amd')).toMatchObject({
    stdout: '',
    stderr: expect.stringContaining('ask for amd.com/gpu'),
  });
});

test("alerts that need NVIDIA's exporter are left out, and those on quotas are not", () => {
  const alertsOn = (props: object) => {
    const cluster = newCluster();
    wholePool(cluster, 'pool', props).grant(team(cluster), { gpus: 2 });
    const { groups } = new GpuMonitoring(cluster, 'monitoring').prometheusRules;
    expect(warningsOf(cluster)).not.toContain('hardening-unverified');
    return groups.flatMap(({ rules }: any) => rules.flatMap(({ alert }: any) => alert ?? []));
  };
  expect(alertsOn({})).toEqual(
    expect.arrayContaining(['GpuXidError', 'GpuExporterMetricsMissing', 'GpuTenantAtQuota']),
  );
  expect(alertsOn(AMD)).toContain('GpuTenantAtQuota');
  expect(alertsOn(AMD).filter((name: string) => /Xid|Exporter|Idle/.test(name))).toEqual([]);
});

test("a request for NVIDIA's card is refused on a chosen pool of AMD's, and goes to no other", async () => {
  const cluster = newCluster();
  const tenant = team(cluster);
  wholePool(cluster, 'nvidia').grant(tenant, { gpus: 1 });
  wholePool(cluster, 'amd', { gpu: GpuModel.MI300X }).grant(tenant, { gpus: 1 });
  const stock = folderOf([pod('team', 'train', undefined, { limits: { 'nvidia.com/gpu': '1' } })]);
  const placing = (pool: string) =>
    gpuTenancy('place', stock, '--against', folderOf(synth(cluster)), '--namespace', 'team', '--pool', pool);
  expect(await placing('amd')).toMatchObject({ code: 2, stderr: expect.stringContaining('ask for amd.com/gpu') });
  expect(await placing('nvidia')).toMatchObject({ code: 0 });
});
