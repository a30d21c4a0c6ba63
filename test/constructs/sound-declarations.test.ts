import { Yaml } from 'cdk8s';
import { Construct } from 'constructs';
import {
  GpuCluster,
  GpuModel,
  GpuMonitoring,
  GpuQueueing,
  IsolatedGpuTenant,
  IsolatedGpuTenantProps,
  Nodes,
  WholeGpuPool,
} from '../../src';
import { asWrittenBy } from '../released/support';
import { find, newCluster, synth, team, wholePool } from '../support/declare';

const L4 = { gpu: GpuModel.L4, gpusPerNode: 4, nodes: Nodes.named(['l4-1']) };
const isolated = (cluster: GpuCluster, props: Partial<IsolatedGpuTenantProps>) =>
  new IsolatedGpuTenant(cluster, 'fraud', { ...L4, ...props });
const warningsOf = (cluster: GpuCluster) => cluster.warnings.map(({ id, path }) => `${path} ${id}`);

test("a pool can have a tenant's name in a scope of its own", () => {
  const cluster = newCluster();
  new WholeGpuPool(new Construct(cluster, 'Pools'), 'search', L4).grant(team(cluster, 'search'), { gpus: 2 });
  expect(find(synth(cluster), 'ResourceQuota', 'search-quota').spec.hard).toEqual({ 'requests.nvidia.com/gpu': '2' });
});

test("a child of the user's never stands in for an object that a later grant needs", () => {
  const cluster = newCluster();
  const tenant = team(cluster);
  new Construct(tenant, 'Quota-b');
  wholePool(cluster, 'a').grant(tenant, { gpus: 1 });
  expect(() => wholePool(cluster, 'b').grant(tenant, { gpus: 1 })).toThrow(
    /test\/team\/Quota-b: the library needs this id for a ResourceQuota.*\[name-collision\]/,
  );
});

test("an isolated tenant's namespaces share its named nodes without a split", () => {
  const cluster = newCluster();
  isolated(cluster, { extraNamespaces: ['fraud-dev'] });
  expect(find(synth(cluster), 'ResourceQuota', 'fraud-dev-quota').spec.hard).toEqual({
    'requests.nvidia.com/gpu': '4',
  });
});

test('on nodes whose number nothing bounds, it is told a fix that it can apply', () => {
  const cluster = newCluster();
  isolated(cluster, { extraNamespaces: ['fraud-dev'], nodes: Nodes.provisioned(1) });
  expect(() => synth(cluster)).toThrow(
    /use Nodes.named, or declare a GpuTenant with NODE isolation.*\[grant-not-split\]/,
  );
});

test('an isolated tenant acknowledges the warnings of its own pool, and of no other', () => {
  const cluster = newCluster();
  const tenant = isolated(cluster, { nodes: Nodes.manifests(['l4-1']) });
  wholePool(cluster, 'more', { nodes: Nodes.manifests(['l4-2']) }).grant(tenant, { gpus: 1 });
  tenant.acknowledge('node-manifests-own-taints', 'nothing else taints them');
  expect(warningsOf(cluster)).toEqual(['test/more node-manifests-own-taints']);
});

test.each([
  ['normal', ['test/shared priority-unequal']],
  [undefined, []],
])(
  "under the default priority class %s, the pools where neighbours can preempt a pool's class are %j",
  (defaultPriorityClass, expected) => {
    const cluster = newCluster({ defaultPriorityClass });
    const [a, b] = [team(cluster, 'a'), team(cluster, 'b')];
    const shared = wholePool(cluster, 'shared');
    [a, b].forEach((tenant) => shared.grant(tenant, { gpus: 1 }));
    expect(warningsOf(cluster)).toEqual([]);
    wholePool(cluster, 'own').grant(a, { gpus: 1 });
    expect(warningsOf(cluster)).toEqual(expected);
  },
);

test('the lines that a refusal suggests include the runtime class that the tenant must use', () => {
  const cluster = newCluster();
  wholePool(cluster).grant(team(cluster, 'team', { runtimeClass: 'gvisor' }), { gpus: 1 });
  const row = find(synth(cluster), 'Namespace', 'team').metadata.annotations['gpu-tenancy/pools'];
  expect(JSON.parse(row.slice(row.indexOf('{')))).toMatchObject({
    nodeSelector: { 'gpu-tenancy/pool': 'pool' },
    runtimeClassName: 'gvisor',
  });
});

test("null for the operator's options is none, and a label may be named like a member of Object", () => {
  const cluster = newCluster({ operator: null as any });
  expect(cluster.operatorValues).toEqual(newCluster().operatorValues);
  expect(
    wholePool(cluster, 'pool', { nodes: Nodes.provisioned(1), extraNodeLabels: { valueOf: 'x' } }).nodeLabels.valueOf,
  ).toBe('x');
});

test.each(['on', 'true', '010', '1e3', '123', '0x1f', '0b1', '1e-3'])(
  'the name %s is accepted, and written in quotes',
  (name) => {
    const cluster = newCluster();
    team(cluster, name);
    expect(Yaml.stringify(find(synth(cluster), 'Namespace', name))).toContain(`  name: "${name}"`);
  },
);

test('props may be an instance of a class', () => {
  const cluster = newCluster();
  team(cluster, 'team', {
    quota: new (class {
      public cpu = 2;
    })(),
  });
  expect(find(synth(cluster), 'ResourceQuota', 'team-quota').spec.hard['requests.cpu']).toBe('2');
});

test("a quota's own keys for services are written as they are, and a key that counts nothing draws a warning", () => {
  const cluster = newCluster();
  const objects = {
    'services': 3,
    'services.loadbalancers': 1,
    'services.nodeports': 2,
    'services.serving.knative.dev': 4,
  };
  team(cluster, 'team', { quota: { objects } });
  ['limits.cpu', 'secrets.v1'].forEach((key, index) =>
    team(cluster, `t${index}`, { quota: { objects: { [key]: 1 } } }),
  );
  expect(find(synth(cluster), 'ResourceQuota', 'team-quota').spec.hard).toMatchObject({
    'count/services': '3',
    'services.loadbalancers': '1',
    'services.nodeports': '2',
    'count/services.serving.knative.dev': '4',
  });
  expect(warningsOf(cluster)).toEqual(['test/t0 quota-caps-nothing', 'test/t1 quota-caps-nothing']);
});

test("a key that caps nothing is named in a namespace's own quota too, and once", () => {
  const cluster = newCluster();
  const quota = { objects: { 'limits.cpu': 8 } };
  team(cluster, 'alone').addNamespace('alone-prod', { quota });
  team(cluster, 'both', { quota }).addNamespace('both-prod', { quota });
  team(cluster, 'sound').addNamespace('sound-prod', { quota: { objects: { secrets: 8 } } });
  expect(warningsOf(cluster)).toEqual(['test/alone quota-caps-nothing', 'test/both quota-caps-nothing']);
});

test("a pool's priority class keeps its name while that fits a label, and in the output of 0.1.0", () => {
  const cluster = newCluster();
  const tenant = team(cluster);
  const names = ['a'.repeat(46), 'a'.repeat(47), 'a'.repeat(63), `${'a'.repeat(36)}-${'b'.repeat(10)}`];
  names.forEach((name) => wholePool(cluster, name).grant(tenant, { gpus: 1 }));
  const classesIn = (objects: any[]) =>
    objects
      .filter(({ kind }) => kind === 'PriorityClass')
      .map(({ metadata }) => metadata.name)
      .sort();
  expect(classesIn(synth(cluster))).toMatchInlineSnapshot(`
[
  "gpu-tenancy-pool-aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa.17b851d4",
  "gpu-tenancy-pool-aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa.9c33367a",
  "gpu-tenancy-pool-aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa.e7d55ca1",
  "gpu-tenancy-pool-aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa",
]
`);

  const earlier = asWrittenBy('0.1.0', synth(cluster));
  expect(classesIn(earlier)).toEqual(names.map((name) => `gpu-tenancy-pool-${name}`).sort());
});

test('the order of the add-ons does not change the bytes', () => {
  const [one, other] = [
    [GpuQueueing, GpuMonitoring],
    [GpuMonitoring, GpuQueueing],
  ].map((addOns) => {
    const cluster = newCluster();
    wholePool(cluster).grant(team(cluster), { gpus: 1 });
    addOns.forEach((AddOn) => new AddOn(cluster, AddOn.name));
    return Yaml.stringify(...synth(cluster), cluster.operatorValues);
  });
  expect(one).toBe(other);
});
