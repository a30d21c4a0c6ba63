import { ApiObject, Chart } from 'cdk8s';
import fc from 'fast-check';
import { Allocation, CpuPool, GpuCluster, GpuModel, GpuQueueing, IsolatedGpuTenant, Nodes } from '../../../src';
import { checkManifests, Team } from '../../../src/commands/check';
import { placeManifests, placementYaml } from '../../../src/commands/place';
import { toYaml } from '../../../src/manifests/config-maps';
import { synthesizedFrom } from '../../../src/releases/synthesized';
import { Wish } from '../../../src/workloads/place/choose';
import { WORKLOAD_KINDS, workloadOf } from '../../cluster/fixtures/random-objects';
import { newCluster, synth, team, wholePool } from '../../support/declare';
import {
  container,
  CUSTOM_RESOURCES,
  deployment,
  edited,
  migPool,
  object,
  ON_POOL,
  read,
  sharedPool,
  teamIn,
  template,
} from '../check/manifests';

const ONE_BY_ONE = { type: 'RollingUpdate', rollingUpdate: { maxSurge: 0, maxUnavailable: 1 } };

function granted(cluster: GpuCluster, props = {}, poolProps = {}) {
  const tenant = team(cluster, 'team', { allowedDrainBlockers: ['DAEMON_SET'], ...props });
  wholePool(cluster, 'pool', poolProps).grant(tenant, { gpus: 4, isDefault: true });
  return tenant;
}
function withSecondPool(cluster: GpuCluster) {
  const tenant = granted(cluster);
  wholePool(cluster, 'other').grant(tenant, { gpus: 1 });
  return tenant;
}
const isolated = (cluster: GpuCluster) =>
  new IsolatedGpuTenant(cluster, 'team', {
    gpu: GpuModel.L4,
    gpusPerNode: 4,
    nodes: Nodes.provisioned(1),
    allowedDrainBlockers: ['DAEMON_SET'],
  });
const usual = teamIn(granted);

/** Places the manifests, and shows that a second pass changes nothing. */
function place(on: Team, manifests: any[], wish: Wish = {}) {
  const { yaml, notes } = placeManifests(read(...manifests), on, wish);
  expect([wish, {}].map((again) => placeManifests(read(yaml), on, again).yaml)).toEqual([yaml, yaml]);
  const objects: any[] = read(yaml);
  return { yaml, notes, objects, pod: objects[0].spec?.template?.spec };
}

const PLATFORMS: Array<[string, (cluster: GpuCluster) => any, object]> = [
  ['one pool', granted, {}],
  ['two pools', withSecondPool, {}],
  ['a queue', (cluster) => [granted(cluster), new GpuQueueing(cluster, 'queueing')][0], {}],
  ["a tenant's sandbox", (cluster) => granted(cluster, { runtimeClass: 'gvisor' }), {}],
  ['a NODE tenant', isolated, {}],
  ['DRA', granted, { allocation: Allocation.DRA }],
];

describe.each(PLATFORMS)('with %s', (name, declare, props) => {
  const cluster = newCluster(props);
  const tenant = declare(cluster);
  const on = new Team(synthesizedFrom('dist', synth(cluster)), 'team');

  test.each(WORKLOAD_KINDS)('a stock %s becomes what tenant.place makes of it, and passes check', (kind) => {
    const asking = (gpus: number | string) =>
      workloadOf(kind, {
        metadata: { name: 'app', namespace: 'team' },
        spec: { containers: [container(0, 'main', gpus ? { resources: { limits: { 'nvidia.com/gpu': gpus } } } : {})] },
      });
    const construct = new ApiObject(new Chart(cluster.node.scope!, kind), 'app', asking(0));
    tenant.place(construct, { count: 4 });
    const { objects } = place(on, [asking('4')]);
    const withoutEmpty = (value: unknown) =>
      JSON.parse(JSON.stringify(value, (_, item) => (JSON.stringify(item) === '{}' ? undefined : item)));
    expect(withoutEmpty(withoutEmpty(objects[0]))).toEqual(withoutEmpty(withoutEmpty(construct.toJson())));
    expect(checkManifests(objects, on).findings).toEqual([]);
  });

  test.each(CUSTOM_RESOURCES.map((resource) => [resource.kind, resource]))(
    'a %s passes check once it is placed',
    (kind, resource) => {
      if (kind === 'Workflow' && /sandbox/.test(name)) {
        expect(() => place(on, [resource])).toThrow(/needs spec.runtimeClassName, which this kind cannot state/);
      } else {
        expect(checkManifests(place(on, [resource]).objects, on)).toMatchObject({ status: 'clean', findings: [] });
      }
    },
  );

  test('the values are those of tenant.placement', () => {
    expect(placementYaml(on, {}, 2)).toBe(toYaml(tenant.placement({ count: 2 })));
  });
});

test('a share or a slice is taken only with a pool, and that is said', () => {
  const divided = teamIn((cluster) => {
    const tenant = team(cluster);
    sharedPool(cluster).grant(tenant, { shares: 4 });
    migPool(cluster).grant(tenant, { slices: { '3g.40gb': 2, '1g.10gb': 2 } });
  });
  const stock = [deployment(template(1))];
  expect(() => place(divided, stock)).toThrow(
    /^app.yaml:1: Deployment app: .* can get no whole GPU; .* give --pool with one of dev, mig/,
  );
  expect(() => place(divided, stock, { pool: 'mig' })).toThrow(/several slices/);
  for (const [wish, resource, words] of [
    [{ pool: 'dev' }, 'nvidia.com/gpu.shared', '1 share on pool dev'],
    [{ pool: 'mig', slice: '1g.10gb' }, 'nvidia.com/mig-1g.10gb', '1 1g.10gb slice on pool mig'],
  ] as const) {
    const { pod, notes } = place(divided, stock, wish);
    expect([pod.containers[0].resources.limits, notes]).toEqual([
      { [resource]: '1' },
      [`app.yaml:1: Deployment app: container "main" gets ${words}, not a whole GPU`],
    ]);
  }
  const sliced = template(0, {
    containers: [container(0, 'main', { resources: { limits: { 'nvidia.com/mig-3g.40gb': 1 } } })],
  });
  expect(place(divided, [deployment(sliced)], { pool: 'dev' })).toMatchObject({
    notes: [],
    pod: { nodeSelector: { 'gpu-tenancy/pool': 'mig' } },
  });
});

test('a share that keeps the name of a whole GPU is not taken for one', () => {
  const sharing = teamIn((cluster) => sharedPool(cluster, { renameShares: false }).grant(team(cluster), { shares: 4 }));
  expect(() => place(sharing, [deployment(template(1))])).toThrow(/can get no whole GPU/);
  expect(place(sharing, [deployment(template(1))], { pool: 'dev' }).notes).toEqual([
    expect.stringContaining('gets 1 share'),
  ]);
});

test("a NODE tenant's other pods go to its CPU pool, and another tenant's are left alone", () => {
  const confined = teamIn((cluster) =>
    new CpuPool(cluster, 'cpu', { nodes: Nodes.provisioned(1) }).grant(isolated(cluster)),
  );
  expect([confined, usual].map((on) => place(on, [deployment(template())]).pod.nodeSelector)).toEqual([
    { 'gpu-tenancy/pool': 'cpu' },
    undefined,
  ]);
});

test('each container keeps its own devices, and a pod keeps the pool that it chose', () => {
  const on = teamIn((cluster) => {
    wholePool(cluster, 'fabric', { extraResources: { 'rdma/hca': 2 } }).grant(granted(cluster), {
      gpus: 4,
      extraResources: { 'rdma/hca': 2 },
    });
  });
  const containers = [
    container(1),
    container(0, 'proxy'),
    container(0, 'peer', { resources: { requests: { 'nvidia.com/gpu': 2, 'rdma/hca': 1 } } }),
  ];
  const { pod } = place(on, [deployment({ spec: { containers } })]);
  expect([pod.nodeSelector, pod.containers.map(({ resources }: any) => resources?.limits)]).toEqual([
    { 'gpu-tenancy/pool': 'fabric' },
    [{ 'nvidia.com/gpu': 1 }, undefined, { 'nvidia.com/gpu': '2', 'rdma/hca': '1' }],
  ]);
  const chosen = deployment(template(1, { nodeSelector: { 'gpu-tenancy/pool': 'fabric' } }));
  expect(place(on, [chosen]).pod.priorityClassName).toBe('gpu-tenancy-pool-fabric');
  expect(() => place(on, [chosen], { pool: 'pool' })).toThrow(/names pool 'fabric', but --pool is 'pool'/);
});

test('a strategy changes only where the workloads together leave no room for an extra pod', () => {
  const strategies = (...gpus: number[]) =>
    place(
      usual,
      gpus.map((count, index) => deployment(template(count), {}, `app-${index}`)),
    ).objects.map(({ spec }) => spec.strategy);
  expect([strategies(2), strategies(3), strategies(1, 2)]).toEqual([
    [undefined],
    [ONE_BY_ONE],
    [undefined, ONE_BY_ONE],
  ]);
  expect(place(usual, [deployment(template(3))]).notes).toEqual([expect.stringContaining('its strategy is now')]);
});

test('a document that needs no change keeps its text, and one that does keeps its meaning', () => {
  const untouched =
    '---\n# Source: a.yaml\napiVersion: v1\nkind: ConfigMap # stays\nmetadata: {name: a}\nbig: 9223372036854775807\n';
  const {
    yaml,
    objects: [, job],
  } = place(usual, [
    `${untouched}---
# Source: b.yaml
apiVersion: batch/v1
kind: Job
metadata: { generateName: train-, labels: null }
spec:
  template:
    spec:
      nodeSelector:
      initContainers:
      volumes: [{ name: a, secret: { defaultMode: 0440 } }]
      containers:
        - { name: a, resources: &shared { limits: { nvidia.com/gpu: 1 } }, args: ["y", "1_000", "0o14", "1e3", 2026-01-01] }
        - { name: b, resources: *shared }
`,
  ]);
  expect(
    yaml.startsWith(
      `${untouched}---\n# Source: b.yaml\napiVersion: batch/v1\nkind: Job\nmetadata: { generateName: train-, labels: null }\nspec:`,
    ),
  ).toBe(true);
  expect(job.spec.template.spec).toMatchObject({
    ...ON_POOL,
    volumes: [{ secret: { defaultMode: 0o440 } }],
    containers: [{ args: ['y', '1_000', '0o14', '1e3', '2026-01-01'] }, { name: 'b' }],
  });
});

test.each(['\r', '\r\n', '\n'])('no object is lost or repeated where lines end in %j, or documents in dots', (end) => {
  const service = (name: string) => [
    '# Source: a.yaml',
    'apiVersion: v1',
    'kind: Service',
    `metadata: { name: ${name} }`,
  ];
  const text = [...service('a'), '---', ...service('b'), '...', ...service('c'), ''].join(end);
  expect(place(usual, [text]).objects.map(({ metadata }) => metadata.name)).toEqual(['a', 'b', 'c']);
});

test('any text survives, from YAML, JSON or a list', () => {
  const text = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.string({ unit: fc.constantFrom(...'01_.:eExob+-~yn<= \n#') }),
  );
  fc.assert(
    fc.property(fc.array(text), (args) => {
      const items = [
        deployment({ spec: { containers: [container(1, 'main', { args })] } }),
        object('v1', 'Service', { args }),
      ];
      const {
        objects: [workload, service],
      } = place(usual, [JSON.stringify({ apiVersion: 'v1', kind: 'List', items })]);
      expect([workload.spec.template.spec.containers[0].args, service.spec.args]).toEqual([args, args]);
    }),
    { seed: 1, numRuns: 100 },
  );
});

test.each<[string, object, RegExp]>([
  ['more than the grant', deployment(template(5)), /asks for 5 GPUs, but its namespace holds 4/],
  ['half a GPU', deployment(template(0.5)), /asks for 0.5 nvidia.com\/gpu; ask for a whole number/],
  [
    'an ungranted resource',
    deployment({ spec: { containers: [{ name: 'a', resources: { limits: { 'nvidia.com/x': 1 } } }] } }),
    /no pool of this namespace offers/,
  ],
  ['a node name', deployment(template(1, { nodeName: 'a' })), /its nodeName is 'a'/],
  ['another namespace', object('v1', 'Pod', template().spec, { namespace: 'default' }), /its namespace is 'default'/],
])('%s is an error, with its file and line', (_, manifest, message) => {
  expect(() => place(usual, [manifest])).toThrow(new RegExp(`^app.yaml:\\d+: .*${message.source}`));
});

test('a kind whose pods cannot be found is passed on, with a note', () => {
  const unknown = object('example.com/v1', 'Job', { tasks: [{ template: template(1) }] });
  expect(place(usual, [unknown])).toMatchObject({
    objects: [unknown],
    notes: [expect.stringContaining('--pods Job.example.com=PATH')],
  });
});

test('a malformed object without pods passes through as it was written', () => {
  const service = 'apiVersion: v1\nkind: Service\nmetadata: { name: web }\nspec: { externalIPs: 192.0.2.1 }\n';
  expect(placeManifests(read(service), teamIn(granted)).yaml).toBe(`---\n${service}`);
});

test('a quota that cannot be read is named, since no rollout was fitted to it', () => {
  const broken = edited(teamIn(granted), (objects) => {
    objects.find(({ kind }) => kind === 'ResourceQuota').spec.hard.pods = 'many';
  });
  expect(placeManifests(read(deployment(template(4))), broken).notes).toEqual([
    expect.stringContaining("the platform's ResourceQuota team/team-quota could not be read"),
  ]);
});
