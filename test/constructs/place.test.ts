import { ApiObject, Chart, Cron, Size } from 'cdk8s';
import * as kplus28 from 'cdk8s-plus-28';
import * as kplus33 from 'cdk8s-plus-33';
import { GpuModel, MigPartitionedPool, Nodes, PlaceOptions, SharedTimeSlicedPool } from '../../src';
import { newCluster, team, wholePool } from '../support/declare';

const IN_POOL = { key: 'gpu-tenancy/pool', operator: 'In', values: ['pool'] };
beforeEach(() => jest.spyOn(console, 'warn').mockImplementation(() => {}));

const TOLERATION = { key: 'gpu-tenancy/pool', operator: 'Equal', value: 'pool', effect: 'NoSchedule' };
const termsOf = (spec: any) =>
  spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms;

function setUp() {
  const cluster = newCluster();
  const tenant = team(cluster, 'team', { allowedDrainBlockers: ['DAEMON_SET'] });
  const pool = wholePool(cluster);
  pool.grant(tenant, { gpus: 3 });
  const chart = new Chart(cluster.node.scope!, 'workloads', { namespace: tenant.namespace });
  const plainPod = (spec: object = {}) =>
    new ApiObject(chart, 'pod', {
      apiVersion: 'v1',
      kind: 'Pod',
      spec: { containers: [{ name: 'main', image: 'any' }], ...spec },
    });
  return { cluster, tenant, pool, chart, plainPod };
}

describe.each([
  ['28', kplus28 as any],
  ['33', kplus33 as any],
])('cdk8s-plus-%s', (_, kplus) => {
  test.each(['Pod', 'Deployment', 'StatefulSet', 'DaemonSet', 'Job', 'CronJob'])(
    'a %s gets its request, toleration, selector and affinity',
    (kind) => {
      const { tenant, chart } = setUp();
      const workload = new kplus[kind](chart, 'workload', {
        containers: [{ image: 'any', portNumber: 80 }],
        ...(kind === 'CronJob' ? { schedule: Cron.daily() } : {}),
      });
      tenant.place(workload, { count: 2 });

      const { spec } = chart.toJson().find((object) => object.kind === kind);
      const pod = spec.jobTemplate?.spec.template.spec ?? spec.template?.spec ?? spec;
      expect(pod.containers[0].resources).toMatchObject({
        limits: { 'nvidia.com/gpu': '2', 'cpu': '1500m' },
        requests: { 'nvidia.com/gpu': '2' },
      });
      expect([pod.nodeSelector, pod.tolerations, termsOf(pod)]).toEqual([
        { 'gpu-tenancy/pool': 'pool' },
        [TOLERATION],
        [{ matchExpressions: [IN_POOL] }],
      ]);
    },
  );

  test('scheduling rules and containers added after place are kept, and the pool is in every term', () => {
    const { tenant, chart } = setUp();
    const workload = new kplus.Deployment(chart, 'workload');
    tenant.place(workload, { container: 'model' });
    workload.addContainer({ name: 'proxy', image: 'any' });
    workload.addContainer({ name: 'model', image: 'any' });
    ['a', 'b'].forEach((zone) =>
      workload.scheduling.attract(kplus.Node.labeled(kplus.NodeLabelQuery.is('zone', zone))),
    );
    workload.scheduling.tolerate(kplus.Node.tainted(kplus.NodeTaintQuery.exists('spot')));

    const pod = chart.toJson()[0].spec.template.spec;
    expect(termsOf(pod)).toEqual(
      ['a', 'b'].map((zone) => ({ matchExpressions: [{ key: 'zone', operator: 'In', values: [zone] }, IN_POOL] })),
    );
    expect(pod.tolerations).toEqual([{ key: 'spot', operator: 'Exists' }, TOLERATION]);
    expect(pod.containers.map(({ resources }: any) => resources.limits['nvidia.com/gpu'])).toEqual([undefined, '1']);
  });
});

test('a plain object keeps its own selector and field terms, and count 0 asks for nothing', () => {
  const { tenant, plainPod } = setUp();
  const matchFields = [{ key: 'metadata.name', operator: 'In', values: ['pool-1'] }];
  const pod = plainPod({
    nodeSelector: { disk: 'ssd' },
    affinity: {
      nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [{ matchFields }] } },
    },
  });
  tenant.place(pod, { count: 0 });
  const { spec } = pod.toJson();
  expect([spec.nodeSelector, termsOf(spec), spec.containers]).toEqual([
    { 'disk': 'ssd', 'gpu-tenancy/pool': 'pool' },
    [{ matchFields, matchExpressions: [IN_POOL] }],
    [{ name: 'main', image: 'any' }],
  ]);
});

test('a custom resource is placed at the paths given, each in its own way, without YAML aliases', () => {
  const { tenant, chart } = setUp();
  const template = () => ({ spec: { containers: [{ name: 'ray', image: 'any' }] } });
  const ray = new ApiObject(chart, 'ray', {
    apiVersion: 'ray.io/v1',
    kind: 'RayCluster',
    spec: {
      headGroupSpec: { template: template() },
      workerGroupSpecs: [{ template: template() }, { template: template() }],
    },
  });
  tenant.place(ray, { count: 0, podTemplatePaths: ['spec.headGroupSpec.template'] });
  tenant.place(ray, { podTemplatePaths: ['/spec/workerGroupSpecs/*/template'] });

  const { headGroupSpec, workerGroupSpecs } = ray.toJson().spec;
  expect(
    [headGroupSpec, ...workerGroupSpecs].map(({ template: { spec } }) => [
      spec.tolerations,
      spec.containers[0].resources?.limits,
    ]),
  ).toEqual([
    [[TOLERATION], undefined],
    [[TOLERATION], { 'nvidia.com/gpu': '1' }],
    [[TOLERATION], { 'nvidia.com/gpu': '1' }],
  ]);
  expect((chart.node.scope as any).synthYaml()).not.toMatch(/: [&*]a\d/);
});

test('a grant made after place still decides the priority class', () => {
  const { cluster, tenant, pool, plainPod } = setUp();
  const pod = plainPod();
  tenant.place(pod, { pool });
  expect(pod.toJson().spec.priorityClassName).toBeUndefined();
  wholePool(cluster, 'other').grant(tenant, { gpus: 1 });
  expect(pod.toJson().spec.priorityClassName).toBe('gpu-tenancy-pool-pool');
});

const asking = (name: string, amount: number, resource = 'nvidia.com/gpu') => ({
  name,
  image: 'any',
  resources: { limits: { [resource]: amount } },
});
const requiring = (...expressions: object[]) => ({
  affinity: {
    nodeAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: {
        nodeSelectorTerms: expressions.map((one) => ({ matchExpressions: [one] })),
      },
    },
  },
});

test.each<[string, object]>([
  ['the empty names that charts write', { nodeName: '', priorityClassName: '' }],
  ['bounds around the count of GPUs', requiring({ key: 'nvidia.com/gpu.count', operator: 'Gt', values: ['3'] })],
  ['an init container that hands its GPUs on', { initContainers: [asking('warm', 3)] }],
  ['a sidecar whose GPU fits the grant', { initContainers: [{ ...asking('side', 1), restartPolicy: 'Always' }] }],
  [
    'an affinity of which one term allows the pool',
    requiring({ ...IN_POOL, values: ['other'] }, { ...IN_POOL, operator: 'NotIn', values: ['other'] }),
  ],
])('a pod with %s is placed', (_, spec) => {
  const { cluster, tenant, pool, plainPod } = setUp();
  wholePool(cluster, 'other').grant(tenant, { gpus: 1 });
  const pod = plainPod(spec);
  tenant.place(pod, { pool, count: 2 });
  expect(pod.toJson().spec.priorityClassName).toBe('gpu-tenancy-pool-pool');
});

const two = [
  { name: 'a', image: 'any' },
  { name: 'b', image: 'any' },
];
test.each<[string, object, PlaceOptions, RegExp]>([
  ['more than the grant', {}, { count: 4 }, /asks for 4 GPUs, but its namespace holds 3/],
  ['a pool without a grant', {}, { poolName: 'other' }, /holds no grant on pool 'other'; grant it, or use one of pool/],
  ['a slice on a whole pool', {}, { slice: '1g.10gb' }, /has no '1g.10gb' slices, only gpus/],
  ['several containers and no name', { containers: two }, {}, /several containers \(a, b\); name one/],
  ['an unknown container', { containers: two }, { container: 'c' }, /no container 'c'; use one of a, b/],
  [
    'a selector for another pool',
    { nodeSelector: { 'gpu-tenancy/pool': 'other' } },
    {},
    /selects gpu-tenancy\/pool=other, but the nodes of pool pool have pool there/,
  ],
  ['a node name', { nodeName: 'pool-1' }, {}, /nodeName is 'pool-1'/],
  [
    'a different request',
    { containers: [{ name: 'a', resources: { limits: { 'nvidia.com/gpu': 2 } } }] },
    { count: 1 },
    /limit of nvidia.com\/gpu is 2, but the placement needs '1'/,
  ],
  [
    'another GPU resource',
    { containers: [{ name: 'a', resources: { limits: { 'nvidia.com/gpu.shared': 1 } } }] },
    { count: 2 },
    /already asks for nvidia.com\/gpu.shared/,
  ],
  [
    'a GPU request with count 0',
    { containers: [asking('a', 1)] },
    { count: 0 },
    /asks for nvidia.com\/gpu, but a count of 0 places a CPU-only pod/,
  ],
  [
    'more than the grant in all',
    { containers: [two[0], asking('b', 2)] },
    { container: 'a', count: 2 },
    /ask for 4 nvidia.com\/gpu in all, .* give one pod 3/,
  ],
  [
    'a sidecar past the grant',
    { initContainers: [{ ...asking('b', 3), restartPolicy: 'Always' }] },
    {},
    /ask for 4 nvidia.com\/gpu in all/,
  ],
  [
    'an ungranted resource in another container',
    { initContainers: [asking('b', 1, 'nvidia.com/gpu.shared')] },
    {},
    /1 nvidia.com\/gpu.shared in all, .* give one pod 0/,
  ],
  [
    'an affinity for another pool',
    requiring({ ...IN_POOL, values: ['other'] }),
    {},
    /selects gpu-tenancy\/pool=other, but the nodes/,
  ],
  [
    'an affinity against the pool',
    requiring({ ...IN_POOL, operator: 'NotIn' }, { key: IN_POOL.key, operator: 'DoesNotExist' }),
    {},
    /selects gpu-tenancy\/pool NotIn pool, but the nodes/,
  ],
  [
    'a bound above the count of GPUs',
    requiring({ key: 'nvidia.com/gpu.count', operator: 'Gt', values: ['4'] }),
    {},
    /gpu.count Gt 4, but .* have 4 there/,
  ],
  [
    'a bound below it',
    requiring({ key: 'nvidia.com/gpu.count', operator: 'Lt', values: ['4'] }),
    {},
    /gpu.count Lt 4, but/,
  ],
  ['an unknown operator', requiring({ key: 'zone', operator: 'Equals', values: ['a'] }), {}, /selects zone Equals a, /],
  ['a wrong path', {}, { podTemplatePaths: ['/spec/template'] }, /no pod template .* at '\/spec\/template'/],
  ['a fraction', {}, { count: 0.5 }, /count is 0.5; use a whole number of at least 0/],
  ['an unknown option', {}, { gpus: 1 } as any, /unknown prop 'gpus'/],
  ['a slice and memory', {}, { slice: '1g.10gb', memory: Size.gibibytes(1) }, /both slice and memory/],
])('%s is refused, naming the workload', (_, spec, options, message) => {
  const { cluster, tenant, plainPod } = setUp();
  const placing = () => {
    tenant.place(plainPod(spec), options);
    cluster.toJson();
  };
  expect(placing).toThrow(new RegExp(`workloads/pod: .*${message.source}`));
});

test('a workload in another namespace, or in none, is refused at once', () => {
  const { cluster, tenant } = setUp();
  for (const namespace of ['other', undefined]) {
    const pod = new kplus28.Pod(new Chart(cluster.node.scope!, `in-${namespace}`, { namespace }), 'pod');
    expect(() => tenant.place(pod)).toThrow(
      /but tenant 'team' has 'team'; put it in a chart with \{ namespace: tenant.namespace \}/,
    );
  }
});

test('an unknown kind without paths, a count for a scope and a pool of another cluster are refused', () => {
  const { tenant, chart, plainPod } = setUp();
  const unknown = new ApiObject(chart, 'job', { apiVersion: 'example.com/v1', kind: 'Job' });
  tenant.place(unknown);
  expect(() => unknown.toJson()).toThrow(/give podTemplatePaths/);
  expect(() => tenant.place(chart, { count: 2 })).toThrow(/count is given, but this is a scope/);
  expect(() => tenant.place({} as any)).toThrow(/use a cdk8s-plus workload, an ApiObject or a scope/);
  expect(() => tenant.place(plainPod(), { pool: wholePool(newCluster()) })).toThrow(/belongs to another cluster/);
});

test('a pool or slice may be left out only where there is one, and a pod fits one node and takes one share', () => {
  const { cluster, tenant } = setUp();
  const hardware = { gpu: GpuModel.A100_80GB, gpusPerNode: 1, nodes: Nodes.provisioned(2) };
  const mig = new MigPartitionedPool(cluster, 'mig', { ...hardware, slices: { '3g.40gb': 1, '4g.40gb': 1 } });
  mig.grant(tenant, { slices: { '3g.40gb': 2, '4g.40gb': 1 } });
  const dev = new SharedTimeSlicedPool(cluster, 'dev', { ...hardware, replicas: 4 });
  dev.grant(tenant, { shares: 4 });
  expect(() => tenant.placement()).toThrow(/several pools \(dev, mig, pool\); name one/);
  expect(() => tenant.placement({ pool: mig })).toThrow(/several slices \(3g.40gb, 4g.40gb\)/);
  expect(() => tenant.placement({ pool: mig, slice: '3g.40gb', count: 2 })).toThrow(/a node of pool 'mig' has 1/);
  expect(() => tenant.placement({ pool: dev, count: 2 })).toThrow(/a second share/);
  expect(() => team(cluster, 'empty').placement()).toThrow(/tenant 'empty' holds no grant; call grant\(\)/);
});
