import fc from 'fast-check';
import { pod, ref, sharedControlPlane } from './harness';
import { deploy } from './support';
import { GpuModel, Nodes, PoolGroup, SharedTimeSlicedPool } from '../../src';
import { checkManifests, Team } from '../../src/commands/check';
import { synthesizedFrom } from '../../src/releases/synthesized';
import { placeObjects } from '../../src/workloads/place';
import { adminOf, newCluster, team, wholePool } from '../support/declare';
import { requiring } from '../workloads/support';

const PRODUCTS = ['NVIDIA-L4', 'NVIDIA-L4-SHARED', 'Tesla-T4', 'NVIDIA-H100-80GB-HBM3', 'NVIDIA-H100-PCIe'];
const LABELS: Record<string, string[]> = {
  'nvidia.com/gpu.product': PRODUCTS,
  'example.com/tier': ['1', '2', '4', '8'],
  'kubernetes.io/hostname': ['l4-1', 'l4-2', 't4-1', 'elsewhere'],
  'kubernetes.io/os': ['linux', 'windows'],
  'example.com/rack': ['a', 'b'],
  'node.kubernetes.io/instance-type': ['g6.12xlarge', 'p5.48xlarge'],
};

const keys = fc.constantFrom(...Object.keys(LABELS));
const requirement = keys.chain((key) =>
  fc
    .tuple(
      fc.constantFrom('In', 'In', 'NotIn', 'Exists', 'DoesNotExist', ...(key.endsWith('tier') ? ['Gt', 'Lt'] : [])),
      fc.shuffledSubarray(LABELS[key], { minLength: 1, maxLength: 2 }),
    )
    .map(([operator, values]) => ({
      key,
      operator,
      values: operator.includes('Exist') ? undefined : values.slice(0, operator.endsWith('In') ? 2 : 1),
    })),
);
const selector = keys.chain((key) =>
  fc.constantFrom(...LABELS[key]).map((value) => ({ nodeSelector: { [key]: value } })),
);
const affinity = fc
  .array(fc.array(requirement, { minLength: 1, maxLength: 2 }), { minLength: 1, maxLength: 2 })
  .map((terms) => requiring(...terms));

test('the scheduler binds each pod that check calls clean, and none that it says fits no node', async () => {
  const cluster = newCluster();
  const tenant = team(cluster, 'choosy');
  const l4 = wholePool(cluster, 'l4', {
    nodes: Nodes.named(['l4-1', 'l4-2']),
    extraNodeLabels: { 'example.com/rack': 'a', 'example.com/tier': '4' },
  });
  const t4 = wholePool(cluster, 't4', {
    gpu: GpuModel.T4,
    gpusPerNode: 2,
    extraNodeLabels: { 'example.com/tier': '2' },
  });
  new PoolGroup(cluster, 'small', { pools: [l4, t4] }).grant(tenant, { gpus: 4, isDefault: true });
  wholePool(cluster, 'h100', { gpu: GpuModel.H100_80GB, gpusPerNode: 8 }).grant(tenant, { gpus: 8 });
  const shared = { gpu: GpuModel.L4, gpusPerNode: 1, nodes: Nodes.named(['dev-1']), replicas: 4, renameShares: false };
  new SharedTimeSlicedPool(cluster, 'dev', shared).grant(tenant, { shares: 4 });
  const plane = await sharedControlPlane();
  const on = new Team(synthesizedFrom('dist', (await deploy(plane, cluster)).objects as any[]), 'choosy');

  const placed = (object: any, pool?: string): any => placeObjects([object], on, { pool }).edited.get(object);
  const pools = fc.constantFrom(undefined, undefined, 'l4', 't4', 'h100', 'dev');
  const cases = fc.sample(fc.tuple(fc.oneof(selector, affinity), pools), { seed: 5, numRuns: 80 });
  const seen = { clean: 0, findings: 0, incomplete: 0 };
  for (const [index, [steering, pool]] of cases.entries()) {
    const asking = (spec: object) =>
      JSON.parse(JSON.stringify(pod('choosy', `pod-${index}`, { limits: { 'nvidia.com/gpu': 1 }, ...spec })));
    let object;
    let isRefused = false;
    try {
      object = placed(asking(steering), pool);
    } catch (error: any) {
      expect(error.message).toContain('it selects');
      // What place refuses is forced onto a pool, to show that the scheduler would not have taken it there.
      const { spec, ...rest } = placed(asking({}), pool ?? 'h100');
      const nodeSelector = { ...(steering as any).nodeSelector, ...spec.nodeSelector };
      object = { ...rest, spec: { ...spec, ...steering, nodeSelector } };
      isRefused = true;
    }
    const { status, findings } = checkManifests([object], on);
    expect(findings.map(({ id }) => id)).toEqual(isRefused ? ['fits-no-node'] : []);
    seen[status]++;
    if (status !== 'incomplete') {
      const { name } = object.metadata;
      await plane.waitFor(
        'room in the quota',
        async () => (await plane.try.create(object, { as: adminOf('choosy') })).ok,
      );
      const isBound = (await plane.scheduled('choosy', name)) !== undefined;
      expect({ steering, pool, isBound }).toEqual({ steering, pool, isBound: status === 'clean' });
      await plane.delete(ref('Pod', name, 'choosy'), { gracePeriodSeconds: 0 });
    }
  }
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(10);
}, 300_000);
