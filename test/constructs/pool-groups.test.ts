import { ApiObject, Chart, Size } from 'cdk8s';
import { Construct } from 'constructs';
import {
  Allocation,
  GpuCluster,
  GpuModel,
  GpuQueueing,
  GpuTenant,
  Isolation,
  MigPartitionedPool,
  Nodes,
  PlaceOptions,
  PoolGroup,
  SharedTimeSlicedPool,
} from '../../src';
import { find, newCluster, synth, team, wholePool } from '../support/declare';

const GPU = 'requests.nvidia.com/gpu';

/** A group of four A100s and four L4s. */
function declare() {
  const cluster = newCluster();
  const [a100, l4] = [wholePool(cluster, 'big', { gpu: GpuModel.A100_80GB }), wholePool(cluster, 'alt')];
  return { cluster, a100, l4, group: new PoolGroup(cluster, 'any', { pools: [a100, l4] }), tenant: team(cluster) };
}

let charts = 0;
function placed(tenant: GpuTenant, options: PlaceOptions = {}, spec: object = {}) {
  const chart = new Chart(tenant.node.root, `chart-${charts++}`, { namespace: tenant.namespace });
  const pod = new ApiObject(chart, 'pod', {
    apiVersion: 'v1',
    kind: 'Pod',
    spec: { containers: [{ name: 'main', image: 'any' }], ...spec },
  });
  tenant.place(pod, options);
  return pod.toJson().spec;
}

const mig = (cluster: GpuCluster, name: string, slices: Record<string, number>, nodes: Nodes) =>
  new MigPartitionedPool(cluster, name, { gpu: GpuModel.A100_80GB, gpusPerNode: 1, slices, nodes });
const poolsOf = ({ affinity }: any) =>
  affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions[0].values;
const quotas = (cluster: GpuCluster) =>
  synth(cluster).filter(
    ({ kind, metadata, spec }) => kind === 'ResourceQuota' && metadata.namespace === 'team' && spec.hard,
  );
const idsOf = (cluster: GpuCluster) =>
  [
    ...cluster.node
      .validate()
      .join()
      .matchAll(/\[([a-z-]+)\]/g),
  ].map(([, id]) => id);

beforeEach(() => jest.spyOn(console, 'warn').mockImplementation(() => {}));
afterEach(() => jest.restoreAllMocks());

test('a grant is one cap, and a placed pod may land on either pool, prefers the first and has no class', () => {
  const { cluster, group, tenant } = declare();
  group.grant(tenant, { gpus: 6 });
  const spec = placed(tenant);
  expect(poolsOf(spec)).toEqual(['big', 'alt']);
  expect(spec.affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution).toEqual([
    { weight: 100, preference: { matchExpressions: [{ key: 'gpu-tenancy/pool', operator: 'In', values: ['big'] }] } },
  ]);
  expect(spec.tolerations.map(({ value }: any) => value)).toEqual(['big', 'alt']);
  expect([spec.nodeSelector, spec.priorityClassName]).toEqual([undefined, undefined]);
  expect(quotas(cluster).map((quota) => quota.spec.hard[GPU])).toEqual(['6']);
});

test('a pod narrows its choice by a pool, by its memory or by a selector of its own', () => {
  const { group, l4, tenant } = declare();
  group.grant(tenant, { gpus: 6 });
  expect(poolsOf(placed(tenant, { pool: l4 }))).toEqual(['alt']);
  expect(poolsOf(placed(tenant, { poolName: 'any', memory: Size.gibibytes(40) }))).toEqual(['big']);
  expect(placed(tenant, {}, { nodeSelector: { 'gpu-tenancy/pool': 'alt' } }).nodeSelector).toEqual({
    'gpu-tenancy/pool': 'alt',
  });
  expect(() => placed(tenant, {}, { nodeSelector: { 'gpu-tenancy/pool': 'other' } })).toThrow(
    'it selects gpu-tenancy/pool=other, but',
  );
  expect(() => placed(tenant, { count: 5 })).toThrow("no pool of group 'any' can serve it");
});

test('beside another pool of the same resource, the group is the one without a class', () => {
  const { cluster, group, tenant } = declare();
  group.grant(tenant, { gpus: 6 });
  wholePool(cluster, 'dev').grant(tenant, { gpus: 1 });
  expect(
    Object.fromEntries(
      quotas(cluster).map(({ metadata, spec }) => [
        metadata.name,
        [spec.hard[GPU], spec.scopeSelector?.matchExpressions[0].operator],
      ]),
    ),
  ).toEqual({ 'team-quota': ['7', undefined], 'team.any': ['6', 'NotIn'], 'team.dev': ['1', 'Exists'] });
  expect(['any', 'dev'].map((poolName) => tenant.placement({ poolName }).priorityClassName)).toEqual([
    undefined,
    'gpu-tenancy-pool-dev',
  ]);
});

test('isolation is judged for each pool', () => {
  const { cluster, group, l4, tenant } = declare();
  group.grant(tenant, { gpus: 1 });
  l4.grant(team(cluster, 'fraud', { isolation: Isolation.NODE }), { gpus: 1 });
  expect(idsOf(cluster)).toEqual(['isolation-node']);
});

test.each([
  { queued: false, guaranteed: 5, errors: [] },
  { queued: false, guaranteed: 6, errors: ['guarantee-unmet'] },
  { queued: true, guaranteed: 8, errors: [] },
  { queued: true, guaranteed: 8, theirs: 1, errors: ['guarantee-unmet'] },
  { queued: false, guaranteed: 0, theirs: 1, errors: ['guarantee-unmet'] },
])('guarantees beside a neighbour with 3 GPUs of one pool: %j', ({ queued, guaranteed, theirs, errors }) => {
  const { cluster, group, l4, tenant } = declare();
  group.grant(tenant, { gpus: 8, guaranteed });
  l4.grant(team(cluster, 'other'), { gpus: 3, guaranteed: theirs });
  void (queued && new GpuQueueing(cluster, 'queues'));
  expect(idsOf(cluster)).toEqual(errors);
});

test('under queueing it is one queue with its pools in order, whose cohorts are joined', () => {
  const { cluster, group, a100, tenant } = declare();
  new GpuQueueing(cluster, 'queues', { pools: [group] });
  group.grant(tenant, { gpus: 6, guaranteed: 4 });
  a100.grant(team(cluster, 'other'), { gpus: 1, guaranteed: 1 });
  const objects = synth(cluster);
  const {
    cohortName,
    resourceGroups: [{ flavors }],
  } = find(objects, 'ClusterQueue', 'team.any').spec;
  expect(
    flavors.map(({ name, resources: [gpus] }: any) => `${name} ${gpus.nominalQuota}+${gpus.borrowingLimit}`),
  ).toEqual(['gpu-tenancy-pool-big 3+1', 'gpu-tenancy-pool-alt 1+3']);
  expect(find(objects, 'Cohort', 'gpu-tenancy-pool-big').spec.parentName).toBe(cohortName);
  expect(find(objects, 'Cohort', cohortName).spec.resourceGroups[0].flavors[0].resources[0].nominalQuota).toBe('3');
  expect(tenant.placement().labels).toEqual({ 'kueue.x-k8s.io/queue-name': 'team.any' });
  expect(cluster.warnings.map(({ id }) => id)).toContain('queue-exceeds-quota');
});

test('moving MIG nodes to a new layout one at a time changes no workload and no quota', () => {
  const names = ['n1', 'n2'];
  const steps = [0, 1, 2].map((moved) => {
    const cluster = newCluster();
    const nodes = (some: string[]) => (some.length > 0 ? Nodes.named(some) : Nodes.none());
    const pools = [
      mig(cluster, 'next', { '1g.10gb': 4, '3g.40gb': 1 }, nodes(names.slice(0, moved))),
      mig(cluster, 'now', { '1g.10gb': 7 }, nodes(names.slice(moved))),
    ];
    const tenant = team(cluster);
    new PoolGroup(cluster, 'serve', { pools }).grant(tenant, { slices: { '1g.10gb': 8 } });
    return [placed(tenant), quotas(cluster).map(({ spec }) => spec)];
  });
  expect(steps).toEqual([steps[0], steps[0], steps[0]]);
  expect(poolsOf(steps[0][0])).toEqual(['next', 'now']);
});

test('a slice that one pool has goes to that pool', () => {
  const cluster = newCluster();
  const tenant = team(cluster);
  const pools = [
    mig(cluster, 'small', { '1g.10gb': 7 }, Nodes.provisioned(1)),
    mig(cluster, 'mixed', { '1g.10gb': 4, '3g.40gb': 1 }, Nodes.provisioned(1)),
  ];
  new PoolGroup(cluster, 'serve', { pools }).grant(tenant, {
    slices: { '1g.10gb': 9, '3g.40gb': 1 },
    guaranteedSlices: { '1g.10gb': 9 },
  });
  expect(['1g.10gb', '3g.40gb'].map((slice) => poolsOf(placed(tenant, { slice })))).toEqual([
    ['small', 'mixed'],
    ['mixed'],
  ]);
  expect(idsOf(cluster)).toEqual([]);
});

test.each<[string, (declared: ReturnType<typeof declare>) => unknown]>([
  ['name-collision', ({ cluster }) => wholePool(new Construct(cluster, 'more') as GpuCluster, 'any')],
  ['invalid-value', ({ cluster, l4 }) => new PoolGroup(cluster, 'twice', { pools: [l4, l4] })],
  ['invalid-value', ({ l4 }) => new PoolGroup(newCluster(), 'foreign', { pools: [l4] })],
  ['unsupported-combination', () => new PoolGroup(newCluster({ allocation: Allocation.DRA }), 'claims', { pools: [] })],
  [
    'unsupported-combination',
    ({ cluster, l4 }) =>
      new PoolGroup(cluster, 'mixed', {
        pools: [
          l4,
          new SharedTimeSlicedPool(cluster, 'dev', {
            gpu: GpuModel.L4,
            gpusPerNode: 1,
            nodes: Nodes.provisioned(1),
            replicas: 2,
          }),
        ],
      }),
  ],
  ['unknown-prop', ({ group, tenant }) => group.grant(tenant, { shares: 1 })],
  ['grant-repeated', ({ group, l4, tenant }) => [l4, group].forEach((pool) => pool.grant(tenant, { gpus: 1 }))],
  ['grant-repeated', ({ group, l4, tenant }) => [group, l4].forEach((pool) => pool.grant(tenant, { gpus: 1 }))],
  ['grant-exceeds-pool', ({ cluster, group, tenant }) => [group.grant(tenant, { gpus: 9 }), synth(cluster)]],
  [
    'queue-invalid',
    ({ cluster, group, l4, tenant }) => [
      group.grant(tenant, { gpus: 1 }),
      new GpuQueueing(cluster, 'q', { pools: [l4] }),
      synth(cluster),
    ],
  ],
  [
    'grant-not-split',
    ({ cluster, group }) => [
      group.grant(team(cluster, 'two', { extraNamespaces: ['dev'] }), { gpus: 1 }),
      new GpuQueueing(cluster, 'q'),
      synth(cluster),
    ],
  ],
])('a bad declaration is refused with %s (%#)', (id, act) => {
  expect(() => act(declare())).toThrow(`[${id}]`);
});

test('a placed workload whose selector cannot match is refused, and one of which nothing is known draws a warning', () => {
  const cluster = newCluster();
  const tenant = team(cluster);
  new SharedTimeSlicedPool(cluster, 'dev', {
    gpu: GpuModel.L4,
    gpusPerNode: 1,
    nodes: Nodes.provisioned(1),
    replicas: 2,
    renameShares: false,
  }).grant(tenant, { shares: 1 });
  const selecting = (product: string) => placed(tenant, {}, { nodeSelector: { 'nvidia.com/gpu.product': product } });
  selecting('NVIDIA-L4-SHARED');
  placed(tenant, {}, { nodeSelector: { zone: 'a' } });
  synth(cluster);
  const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
  placed(tenant, {}, { nodeSelector: { zone: 'b' } });
  cluster.toJson();
  tenant.acknowledge('selector-unmatched', 'our nodes are in every zone');
  placed(tenant, {}, { nodeSelector: { zone: 'c' } });
  cluster.toJson();
  expect(warn.mock.calls.flat().filter((line) => /zone=[bc]/.test(line))).toEqual([
    expect.stringMatching(/zone=b, and the declaration does not tell .* \[selector-unmatched\]$/),
  ]);
  expect(() => selecting('NVIDIA-L4')).toThrow(/the nodes of pool dev have NVIDIA-L4-SHARED there/);
});
