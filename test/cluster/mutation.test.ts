import { ControlPlane, pod, ref, sharedControlPlane, VERSIONS } from './harness';
import { deploy } from './support';
import { CpuPool, GpuModel, IsolatedGpuTenant, MigPartitionedPool, Nodes, PoolGroup, TaintEffect } from '../../src';
import { adminOf, newCluster, team, wholePool } from '../support/declare';

const GPU = { 'nvidia.com/gpu': 1 };
const [PRODUCT, HOST] = ['nvidia.com/gpu.product', 'kubernetes.io/hostname'];

describe.each(VERSIONS.filter((version) => version === '1.34'))('mutation on %s', (version) => {
  let plane: ControlPlane;

  beforeAll(async () => {
    const cluster = newCluster({ mutation: true, defaultPriorityClass: 'normal' });
    const hardware = { gpu: GpuModel.A100_80GB, gpusPerNode: 1 };
    const search = team(cluster, 'search');
    wholePool(cluster, 'large').grant(search, { gpus: 1 });
    wholePool(cluster, 'small', {
      extraNodeTaints: [{ key: 'example.com/spot', effect: TaintEffect.NO_EXECUTE }],
    }).grant(search, { gpus: 1, isDefault: true });
    new MigPartitionedPool(cluster, 'mig', {
      ...hardware,
      nodes: Nodes.named(['mig-1']),
      slices: { '1g.10gb': 7 },
    }).grant(search, { slices: { '1g.10gb': 2 } });

    new IsolatedGpuTenant(cluster, 'fraud', { adminGroups: ['fraud'], ...hardware, nodes: Nodes.named(['fraud-1']) });
    const ray = new IsolatedGpuTenant(cluster, 'ray', {
      adminGroups: ['ray'],
      ...hardware,
      nodes: Nodes.named(['ray-1']),
    });
    new CpuPool(cluster, 'heads', { nodes: Nodes.named(['heads-1']) }).grant(ray);
    new IsolatedGpuTenant(cluster, 'kata', {
      adminGroups: ['kata'],
      ...hardware,
      nodes: Nodes.named(['kata-1']),
      sandboxRuntimeClass: 'kata-qemu-nvidia-gpu',
    });

    const rented = wholePool(cluster, 'rented', {
      gpu: GpuModel.T4,
      nodes: Nodes.provisioned(1),
      extraNodeLabels: { 'example.com/disk': 'nvme' },
    });
    const spare = wholePool(cluster, 'spare', { gpu: GpuModel.T4, nodes: Nodes.provisioned(1) });
    const [a100, l4] = [
      wholePool(cluster, 'a100', { ...hardware, gpusPerNode: 2 }),
      wholePool(cluster, 'l4', { gpusPerNode: 8 }),
    ];
    wholePool(cluster, 'old', {
      nodes: Nodes.existing({
        count: 1,
        labels: { rack: 'old' },
        taints: [{ key: 'old', effect: TaintEffect.NO_SCHEDULE }],
      }),
    });
    const picky = team(cluster, 'picky');
    [a100, l4, rented, spare].forEach((pool) => pool.grant(picky, { gpus: 2, isDefault: pool === a100 }));
    const pools = [wholePool(cluster, 'best', hardware), wholePool(cluster, 'next')];
    new PoolGroup(cluster, 'any', { pools }).grant(team(cluster, 'grouped'), { gpus: 3 });

    plane = await sharedControlPlane(version);
    await plane.create({ ...ref('PriorityClass', 'normal'), value: 10, globalDefault: true });
    await deploy(plane, cluster);
  });

  test.each([
    ['a GPU goes to the default of two pools', 'search', { limits: GPU }, 'small-1'],
    [
      'a selector alone chooses the other',
      'search',
      { limits: GPU, nodeSelector: { 'gpu-tenancy/pool': 'large' } },
      'large-1',
    ],
    [
      'a slice goes to the pool that has it',
      'search',
      { limits: { 'nvidia.com/mig-1g.10gb': 1 }, nodeSelector: { 'kubernetes.io/os': 'linux' } },
      'mig-1',
    ],
    ['a pod without a GPU is left alone', 'search', {}, 'general'],
    ['such a pod of a NODE tenant goes to its pool', 'fraud', {}, 'fraud-1'],
    ['or to its CPU pool if it has one', 'ray', {}, 'heads-1'],
    ['while its GPU pods go to the GPUs', 'ray', { limits: GPU }, 'ray-1'],
    ["a sandboxed tenant's pod gets its runtime class", 'kata', { limits: { 'nvidia.com/pgpu': 1 } }, 'kata-1'],
  ])('%s', async (_, tenant, spec, node) => {
    await plane.create(pod(tenant, node, spec), { as: adminOf(tenant) });
    expect(await plane.bound(tenant, node)).toBe(node);
  });

  const requiring = (key: string, operator: string, ...values: string[]) => ({
    affinity: {
      nodeAffinity: {
        requiredDuringSchedulingIgnoredDuringExecution: {
          nodeSelectorTerms: [{ matchExpressions: [{ key, operator, values }] }],
        },
      },
    },
  });

  test.each<[string, object]>([
    ['a100', { nodeSelector: { 'kubernetes.io/os': 'linux' } }],
    ['l4', { nodeSelector: { [PRODUCT]: 'NVIDIA-L4' } }],
    ['l4', { nodeSelector: { [HOST]: 'l4-1' } }],
    ['l4', requiring(PRODUCT, 'In', 'NVIDIA-L4', 'NVIDIA-H200')],
    ['l4', requiring(HOST, 'NotIn', 'a100-1')],
    ['rented', { nodeSelector: { 'example.com/disk': 'nvme' } }],
    ['refused', { nodeSelector: { [PRODUCT]: 'NVIDIA-H200' } }],
    ['refused', { nodeSelector: { [HOST]: 'spare-1' } }],
    ['refused', { nodeSelector: { rack: 'old' } }],
    ['refused', requiring('rack', 'In', 'old')],
    ['refused', requiring(HOST, 'In', 'large-1', 'small-1')],
    ['a100', requiring('rack', 'In', 'old', 'new')],
  ])("a pod's own choice of nodes leads to %s: %j", async (expected, choice) => {
    const { ok, body, message } = await plane.try.create(pod('picky', 'own', { limits: GPU, ...choice }), {
      as: adminOf('picky'),
      dryRun: true,
    });
    const reason = /\[pin-pool\] the pod's own node selector.*gpu-tenancy\/pool=spare/;
    expect(
      ok ? body.spec.nodeSelector['gpu-tenancy/pool'] : message.replace(new RegExp(`.*${reason.source}.*`), 'refused'),
    ).toBe(expected);
  });

  test("stock pods fill a group's first pool and then its second, up to one cap", async () => {
    const create = (name: string) =>
      plane.try.create(pod('grouped', name, { limits: GPU }), { as: adminOf('grouped') });
    const nodes = [];
    for (const name of ['a', 'b', 'c']) {
      expect((await create(name)).message).toBeFalsy();
      nodes.push(await plane.bound('grouped', name));
    }
    expect(nodes).toEqual(['best-1', 'next-1', 'next-1']);
    expect((await create('d')).message).toMatch(/exceeded quota/);
  });

  test("a mutated pod counts against its own pool's quota, and one that names a foreign pool is still refused", async () => {
    const as = adminOf('search');
    expect((await plane.try.create(pod('search', 'second', { limits: GPU }), { as })).message).toMatch(
      /exceeded quota/,
    );
    const foreign = pod('search', 'foreign', { limits: GPU, nodeSelector: { 'gpu-tenancy/pool': 'fraud' } });
    expect((await plane.try.create(foreign, { as })).message).toContain('[foreign-pool]');
  });
});
