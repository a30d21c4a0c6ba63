import { load } from 'js-yaml';
import {
  CpuPool,
  GpuModel,
  MigPartitionedPool,
  Nodes,
  SharedMpsPool,
  SharedTimeSlicedPool,
  TaintEffect,
  WholeGpuPool,
} from '../../src';
import { CATALOGUE } from '../../src/hardware/catalogue';
import { find, newCluster, synth, team, wholePool } from '../support/declare';

const A100 = { gpu: GpuModel.A100_80GB, gpusPerNode: 2, nodes: Nodes.named(['a100-1']) };

/** What the device plugin and the MIG manager read on a node of the pool. */
function configsOf(pool: any) {
  const objects = synth(pool.node.scope);
  const migConfigs = (load(find(objects, 'ConfigMap', 'gpu-tenancy-mig').data['config.yaml']) as any)['mig-configs'];
  return {
    plugin: load(
      find(objects, 'ConfigMap', 'gpu-tenancy-device-plugin').data[pool.nodeLabels['nvidia.com/device-plugin.config']],
    ),
    mig: migConfigs[pool.nodeLabels['nvidia.com/mig.config']],
  };
}

test('a whole pool names the unshared config and switches MIG off on a card that has it', () => {
  const pool = new WholeGpuPool(newCluster(), 'train', A100);
  expect(pool.nodeLabels).toEqual({
    'gpu-tenancy/pool': 'train',
    'nvidia.com/device-plugin.config': 'unshared',
    'nvidia.com/mig.config': 'all-disabled',
  });
  expect(pool.nodeTaints).toEqual([{ key: 'gpu-tenancy/pool', value: 'train', effect: 'NoSchedule' }]);
  expect(configsOf(pool)).toEqual({
    plugin: { version: 'v1', flags: { migStrategy: 'none' } },
    mig: [{ 'devices': 'all', 'mig-enabled': false }],
  });
  expect(pool.capacity).toEqual({ 'nvidia.com/gpu': 2 });
});

test('per-GPU layouts cover every GPU, the whole ones too', () => {
  const pool = new MigPartitionedPool(newCluster(), 'mig', {
    ...A100,
    layouts: [{ '1g.10gb+me': 1, '3g.40gb': 1 }, {}],
  });
  expect(configsOf(pool).mig).toEqual([
    { 'devices': [0], 'mig-enabled': true, 'mig-devices': { '1g.10gb+me': 1, '3g.40gb': 1 } },
    { 'devices': [1], 'mig-enabled': false },
  ]);
  expect(pool.capacity).toEqual({ 'nvidia.com/gpu': 1, 'nvidia.com/mig-1g.10gb.me': 1, 'nvidia.com/mig-3g.40gb': 1 });
});

test('time-sliced slices share the slices and leave whole GPUs whole', () => {
  const pool = new MigPartitionedPool(newCluster(), 'mig', { ...A100, layouts: [{ '1g.10gb': 7 }, {}], replicas: 2 });
  expect(configsOf(pool).plugin).toEqual({
    version: 'v1',
    flags: { migStrategy: 'mixed' },
    sharing: {
      timeSlicing: {
        renameByDefault: true,
        failRequestsGreaterThanOne: true,
        resources: [{ name: 'nvidia.com/mig-1g.10gb', replicas: 2 }],
      },
    },
  });
  expect(pool.capacity).toEqual({ 'nvidia.com/gpu': 1, 'nvidia.com/mig-1g.10gb.shared': 14 });
});

test('shares are renamed unless the pool says otherwise', () => {
  expect(new SharedTimeSlicedPool(newCluster(), 'dev', { ...A100, replicas: 4 }).capacity).toEqual({
    'nvidia.com/gpu.shared': 8,
  });
  const plain = new SharedMpsPool(newCluster(), 'dev', { ...A100, replicas: 4, renameShares: false });
  expect(plain.capacity).toEqual({ 'nvidia.com/gpu': 8 });
  expect(configsOf(plain).plugin).toMatchObject({
    flags: { migStrategy: 'none' },
    sharing: { mps: { renameByDefault: false } },
  });
});

test('config keys are part of the stored format', () => {
  const keys = (pool: any) => [
    pool.nodeLabels['nvidia.com/device-plugin.config'],
    pool.nodeLabels['nvidia.com/mig.config'],
  ];
  expect([
    keys(new MigPartitionedPool(newCluster(), 'a', { ...A100, slices: { '1g.10gb': 7 } })),
    keys(new SharedTimeSlicedPool(newCluster(), 'a', { ...A100, replicas: 4 })),
    keys(new SharedMpsPool(newCluster(), 'a', { ...A100, replicas: 4 })),
  ]).toMatchInlineSnapshot(`
[
  [
    "mig-0e2c8f0449",
    "layout-aa1ba2bcb3",
  ],
  [
    "time-sliced-x4-e5d1b3a70f",
    "all-disabled",
  ],
  [
    "mps-x4-1b659d8c97",
    "all-disabled",
  ],
]
`);
});

test('a key follows the content of its config and nothing else', () => {
  const keyOf = (name: string, props: object) =>
    new MigPartitionedPool(newCluster(), name, { ...A100, ...props }).nodeLabels['nvidia.com/mig.config'];
  const key = keyOf('a', { slices: { '3g.40gb': 1, '4g.40gb': 1 } });
  expect(
    keyOf('b', { slices: { '4g.40gb': 1, '3g.40gb': 1 }, gpusPerNode: 8, nodes: Nodes.provisioned(9), replicas: 2 }),
  ).toBe(key);
  expect(
    keyOf('a', {
      layouts: [
        { '3g.40gb': 1, '4g.40gb': 1 },
        { '4g.40gb': 1, '3g.40gb': 1 },
      ],
    }),
  ).toBe(key);
  expect(keyOf('a', { slices: { '3g.40gb': 2 } })).not.toBe(key);
});

test('a retained config keeps its old key', () => {
  const before = new SharedTimeSlicedPool(newCluster(), 'dev', { ...A100, replicas: 4 }).nodeLabels[
    'nvidia.com/device-plugin.config'
  ];
  const keysWith = (retainedConfigs: object[]) => {
    const cluster = newCluster();
    new SharedTimeSlicedPool(cluster, 'dev', { ...A100, replicas: 8, retainedConfigs });
    return Object.keys(find(synth(cluster), 'ConfigMap', 'gpu-tenancy-device-plugin').data);
  };
  expect(keysWith([])).not.toContain(before);
  expect(keysWith([{ replicas: 4 }])).toContain(before);
});

test.each([
  [[], 'mixed', []],
  [['mig'], 'mixed', []],
  [['mps'], 'none', ['mps-experimental']],
  [['mig', 'mps'], '', ['mps-experimental', 'mig-strategy-per-node']],
])('with %j pools the MIG strategy is "%s"', (kinds: string[], strategy, warnings) => {
  const cluster = newCluster();
  wholePool(cluster);
  if (kinds.includes('mig')) {
    new MigPartitionedPool(cluster, 'mig', { ...A100, slices: { '1g.10gb': 7 } });
  }
  if (kinds.includes('mps')) {
    new SharedMpsPool(cluster, 'mps', { ...A100, nodes: Nodes.provisioned(1), replicas: 2 });
  }
  expect([cluster.operatorValues.mig.strategy, cluster.warnings.map(({ id }) => id)]).toEqual([strategy, warnings]);
});

test('every card of the catalogue works in every kind of pool that it can', () => {
  const cards = Object.values(GpuModel).filter((value) => value instanceof GpuModel);
  expect(cards.map(({ name }) => name).sort()).toEqual(Object.keys(CATALOGUE).sort());
  const cluster = newCluster();
  const tenant = team(cluster);
  cards.forEach((gpu, index) => {
    const props = { gpu, gpusPerNode: 1, nodes: Nodes.provisioned(1) };
    new WholeGpuPool(cluster, `whole-${index}`, props);
    if (gpu.name.startsWith('MI')) return;
    new SharedTimeSlicedPool(cluster, `sliced-${index}`, { ...props, replicas: 2 });
    new SharedMpsPool(cluster, `mps-${index}`, { ...props, replicas: 16 });
    gpu.migProfiles.forEach(
      (profile: string, n: number) =>
        new MigPartitionedPool(cluster, `mig-${index}-${n}`, { ...props, slices: { [profile]: 1 } }),
    );
  });
  expect(find(synth(cluster), 'ResourceQuota', `${tenant.namespace}-quota`).spec.hard).toMatchObject({
    'requests.nvidia.com/mig-1g.24gb.me.all': '0',
  });
});

test('a CPU pool has no NVIDIA labels, and a staged pool no taint of ours', () => {
  const spot = { key: 'example.com/spot', value: '', effect: TaintEffect.NO_SCHEDULE };
  const pool = new CpuPool(newCluster(), 'heads', {
    nodes: Nodes.provisioned(1),
    tainted: false,
    extraNodeTaints: [spot],
  });
  expect([pool.nodeLabels, pool.nodeTaints]).toEqual([{ 'gpu-tenancy/pool': 'heads' }, [spot]]);
});
