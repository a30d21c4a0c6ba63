import {
  GpuCluster,
  GpuModel,
  GpuTenant,
  IsolatedGpuTenant,
  Isolation,
  MigPartitionedPool,
  Nodes,
  SharedMpsPool,
  SharedTimeSlicedPool,
} from '../../src';
import { newCluster, synth, team, wholePool } from '../support/declare';

const LEVELS = [Isolation.NONE, Isolation.DEVICE, Isolation.NODE, Isolation.CLUSTER];
const hardware = { gpu: GpuModel.A100_80GB, gpusPerNode: 2, nodes: Nodes.provisioned(1) };

type Arrangement = (cluster: GpuCluster, tenants: GpuTenant[]) => void;
const together =
  (pool: (cluster: GpuCluster) => any, ...grants: object[]): Arrangement =>
  (cluster, tenants) => {
    const shared = pool(cluster);
    tenants.forEach((tenant, index) => shared.grant(tenant, grants[index % grants.length]));
  };
const slicedMig = (cluster: GpuCluster) =>
  new MigPartitionedPool(cluster, 'pool', { ...hardware, layouts: [{ '1g.10gb': 7 }, {}], replicas: 2 });
const slice = { slices: { '1g.10gb': 1 } };

/** How two tenants can be arranged, and the most isolation that it gives. */
const ARRANGEMENTS: Array<[string, Isolation, Arrangement]> = [
  [
    'time-slicing',
    Isolation.NONE,
    together((cluster) => new SharedTimeSlicedPool(cluster, 'pool', { ...hardware, replicas: 2 }), { shares: 1 }),
  ],
  [
    'MPS',
    Isolation.NONE,
    together((cluster) => new SharedMpsPool(cluster, 'pool', { ...hardware, replicas: 2 }), { shares: 1 }),
  ],
  ['time-sliced slices', Isolation.NONE, together(slicedMig, slice)],
  ['a whole GPU beside time-sliced slices', Isolation.DEVICE, together(slicedMig, slice, { gpus: 1 })],
  [
    'MIG',
    Isolation.DEVICE,
    together((cluster) => new MigPartitionedPool(cluster, 'pool', { ...hardware, slices: { '1g.10gb': 7 } }), slice),
  ],
  ['whole GPUs', Isolation.DEVICE, together(wholePool, { gpus: 1 })],
  [
    'a pool each',
    Isolation.NODE,
    (cluster, tenants) =>
      tenants.forEach((tenant) => wholePool(cluster, `of-${tenant.namespace}`).grant(tenant, { gpus: 1 })),
  ],
];

function breaches(arrange: Arrangement, levels: Isolation[], domains: Array<string | undefined>) {
  const cluster = newCluster();
  arrange(
    cluster,
    ['a', 'b'].map((name, index) => team(cluster, name, { isolation: levels[index], trustDomain: domains[index] })),
  );
  try {
    synth(cluster);
    return [];
  } catch (error) {
    return [
      ...new Set([...String(error).matchAll(/test\/(\w+): .*\[isolation-\w+\]/g)].map((match) => match[1])),
    ].sort();
  }
}

test.each(ARRANGEMENTS)('%s keeps outsiders apart up to %s, for either side', (_, given, arrange) => {
  for (const levels of LEVELS.flatMap((a) => LEVELS.map((b) => [a, b]))) {
    const expected = ['a', 'b'].filter((__, index) => LEVELS.indexOf(levels[index]) > LEVELS.indexOf(given));
    expect({ levels, breached: breaches(arrange, levels, ['red', 'blue']) }).toEqual({ levels, breached: expected });
  }
});

test.each(ARRANGEMENTS)('%s is open to one trust domain at any level', (_, __, arrange) => {
  expect(breaches(arrange, [Isolation.CLUSTER, Isolation.NODE], ['staff', 'staff'])).toEqual([]);
});

test.each([
  [undefined, undefined],
  [undefined, 'a'],
  ['b', undefined],
])('trust domains %s and %s are strangers', (...domains) => {
  expect(breaches(ARRANGEMENTS[0][2], [Isolation.DEVICE, Isolation.DEVICE], domains)).toEqual(['a', 'b']);
});

test('a breach names the outsider, the pool and the ways out', () => {
  const cluster = newCluster();
  new IsolatedGpuTenant(cluster, 'fraud', hardware).pool.grant(team(cluster, 'ads'), { gpus: 1 });
  expect(() => synth(cluster)).toThrow(
    /test\/fraud: isolation is NODE, but 'ads', outside its trust domain, is also on its pool 'fraud'; give each a pool of its own/,
  );
});

test('a NODE tenant needs a pool to live on', () => {
  const cluster = newCluster();
  team(cluster, 'homeless', { isolation: Isolation.NODE });
  expect(() => synth(cluster)).toThrow(/but it holds none/);
});

test("a sandbox takes whole nodes, and its tenant's pods all use its runtime class", () => {
  const cluster = newCluster();
  const tenant = new IsolatedGpuTenant(cluster, 'kata', { ...hardware, sandboxRuntimeClass: 'kata-qemu-nvidia-gpu' });
  expect(tenant.pool.nodeLabels).toEqual({
    'gpu-tenancy/pool': 'kata',
    'nvidia.com/gpu.workload.config': 'vm-passthrough',
  });
  expect(cluster.operatorValues.sandboxWorkloads).toMatchObject({ enabled: true, mode: 'kata' });
  expect(tenant.placement()).toMatchObject({
    runtimeClassName: 'kata-qemu-nvidia-gpu',
    resources: { limits: { 'nvidia.com/pgpu': '2' } },
  });
  expect(tenant.placement({ count: 0 }).runtimeClassName).toBe('kata-qemu-nvidia-gpu');
  expect(() => tenant.placement({ count: 1 })).toThrow(/takes all the GPUs of a node; use 2/);
});

test('mutation needs a default where two pools offer one resource', () => {
  const cluster = newCluster({ mutation: true });
  const tenant = team(cluster);
  ['a', 'b'].forEach((name) => wholePool(cluster, name).grant(tenant, { gpus: 1 }));
  expect(() => synth(cluster)).toThrow(/cannot choose between 'a', 'b' for nvidia.com\/gpu; mark one grant isDefault/);
});
