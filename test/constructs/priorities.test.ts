import { ApiObject, Chart, Testing } from 'cdk8s';
import { GpuClusterProps, GpuTenant, IGpuTenant, Nodes, PoolGroup, PreemptionPolicy, PriorityLevel } from '../../src';
import { render } from '../../src/manifests/render';
import { findingsOf } from '../../src/model/rules';
import { readModel } from '../../src/releases/records';
import { find, newCluster, synth, team, wholePool } from '../support/declare';

function estate(props: Partial<GpuClusterProps> = {}, reservedName = 'reserved') {
  const cluster = newCluster(props);
  const [spot, reserved] = ['spot', reservedName, 'idle'].map((name) =>
    wholePool(cluster, name, { nodes: nodesOf(name) }),
  );
  const tenant = team(cluster, 'a', { allowedPriorityClasses: ['urgent', 'opaque'] });
  spot.grant(tenant, { gpus: 2, isDefault: true });
  reserved.grant(tenant, { gpus: 2 });
  new PriorityLevel(cluster, 'urgent', { value: 1000, preemptionPolicy: PreemptionPolicy.NEVER });
  new PriorityLevel(cluster, 'unused', { value: 5, existing: true });
  return { cluster, tenant, reserved };
}

const nodesOf = (pool: string) => Nodes.named([`${pool.slice(0, 8)}-1`]);

function classAfterPlacing(tenant: IGpuTenant, poolName: string, priorityClassName?: string) {
  const job = new ApiObject(new Chart(Testing.app(), 'work'), 'pod', {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: 'work', namespace: tenant.namespace },
    spec: { containers: [{ name: 'main', image: 'work' }], priorityClassName },
  });
  tenant.place(job, { poolName });
  return job.toJson().spec.priorityClassName;
}

const classesIn = (objects: any[]) =>
  Object.fromEntries(
    objects
      .filter(({ kind }) => kind === 'PriorityClass')
      .map(({ metadata, value, preemptionPolicy }) => [metadata.name, `${value} ${preemptionPolicy}`]),
  );

test('a pool has a class for each level that a holder may use, and no other', () => {
  const objects = synth(estate().cluster);
  expect(classesIn(objects)).toEqual({
    'urgent': '1000 Never',
    'gpu-tenancy-pool-idle': '0 PreemptLowerPriority',
    'gpu-tenancy-pool-reserved': '0 PreemptLowerPriority',
    'gpu-tenancy-pool-reserved.urgent': '1000 Never',
    'gpu-tenancy-pool-spot': '0 PreemptLowerPriority',
    'gpu-tenancy-pool-spot.urgent': '1000 Never',
  });
  expect(classesIn(render(readModel(objects)!).map(({ object }) => object))).toEqual(classesIn(objects));
});

test('the output is the same whether levels come before the grants or after', () => {
  const declare = (isFirst: boolean) => {
    const cluster = newCluster({ allowedPriorityClasses: ['a', 'b'] });
    const levels = (names: string[]) => names.forEach((name) => new PriorityLevel(cluster, name, { value: 1 }));
    levels(isFirst ? ['a', 'b'] : []);
    const tenant = team(cluster);
    ['x', 'y'].forEach((name) => wholePool(cluster, name).grant(tenant, { gpus: 1 }));
    levels(isFirst ? [] : ['b', 'a']);
    return synth(cluster);
  };
  expect(declare(false)).toEqual(declare(true));
});

test.each([
  ['spot', undefined, undefined],
  ['spot', 'urgent', 'urgent'],
  ['spot', 'opaque', 'opaque'],
  ['reserved', undefined, 'gpu-tenancy-pool-reserved'],
  ['reserved', 'urgent', 'gpu-tenancy-pool-reserved.urgent'],
  ['reserved', 'gpu-tenancy-pool-reserved.urgent', 'gpu-tenancy-pool-reserved.urgent'],
])('on %s, a pod that names %s gets %s, from place, from placement and from attributes', (pool, named, expected) => {
  const { tenant } = estate();
  const described = GpuTenant.fromAttributes(Testing.chart(), 'a', {
    grants: [
      { poolName: 'spot', gpus: 2, isDefault: true },
      { poolName: 'reserved', gpus: 2 },
    ],
    priorityLevels: ['urgent'],
  });
  expect(classAfterPlacing(tenant, pool, named)).toBe(expected);
  for (const source of [tenant, described]) {
    expect(source.placement({ poolName: pool, priorityClassName: named }).priorityClassName).toBe(expected);
  }
});

test.each(['opaque', 'unused'])('a pool that needs a class refuses %s, and names the levels that work', (name) => {
  expect(() => classAfterPlacing(estate().tenant, 'reserved', name)).toThrow(
    new RegExp(`priorityClassName is '${name}'.*use one of urgent, or ask .* PriorityLevel`),
  );
});

test("a pod on a group gets the class of the group's first pool", () => {
  const { cluster, tenant } = estate();
  new PoolGroup(cluster, 'any', { pools: ['q', 'p'].map((name) => wholePool(cluster, name)) }).grant(tenant, {
    gpus: 1,
  });
  expect(classAfterPlacing(tenant, 'any', 'urgent')).toBe('gpu-tenancy-pool-q.urgent');
});

test("pods keep the cluster's default priority once it is a level, also those that were placed before", () => {
  const { cluster, tenant, reserved } = estate({ defaultPriorityClass: 'normal' });
  reserved.grant(team(cluster, 'b'), { gpus: 1 });
  const ids = () => findingsOf(readModel(synth(cluster))!).map(({ id }) => id);
  expect(ids()).toContain('priority-unequal');

  new PriorityLevel(cluster, 'normal', { value: 100 });
  expect(ids()).not.toContain('priority-unequal');
  expect(find(synth(cluster), 'PriorityClass', 'normal').globalDefault).toBe(true);
  for (const named of [undefined, 'normal', 'gpu-tenancy-pool-reserved']) {
    expect(classAfterPlacing(tenant, 'reserved', named)).toBe('gpu-tenancy-pool-reserved.normal');
  }
});

test('every value in a scope fits a label, however long the names are', () => {
  const cluster = newCluster({ allowedPriorityClasses: ['l'.repeat(70), 'urgent'] });
  ['l'.repeat(70), 'urgent'].forEach((name) => new PriorityLevel(cluster, name, { value: 1 }));
  const tenant = team(cluster);
  for (const length of [4, 35, 36, 37, 46, 63]) {
    const name = `p${length}`.padEnd(length, 'p');
    wholePool(cluster, name, { nodes: nodesOf(name) }).grant(tenant, { gpus: 1, isDefault: length === 4 });
  }
  const objects = synth(cluster);
  const values = objects
    .flatMap(({ spec }) => spec?.scopeSelector?.matchExpressions ?? [])
    .flatMap((each) => each.values ?? []);
  expect(new Set(values).size).toBe(6 * 3 + 1);
  expect(values.filter((value) => !/^[a-z0-9]+([-.][a-z0-9]+)*$/.test(value) || value.length > 63)).toEqual([]);
});

test.each<[string, { value: number; preemptionPolicy?: PreemptionPolicy } | undefined, number | undefined, boolean]>([
  ['a class that is not described', undefined, undefined, true],
  ['a higher level', { value: 1 }, undefined, true],
  ['a higher level that never preempts', { value: 1, preemptionPolicy: PreemptionPolicy.NEVER }, undefined, false],
  ['a lower level', { value: -1 }, undefined, false],
  ["a level at the cluster's default", { value: 100 }, 100, false],
  ["a pool's plain class, above the cluster's default", { value: -9 }, -5, true],
])("whether %s limits a neighbour's guarantee", (_, level, ordinary, limits) => {
  const cluster = newCluster({ defaultPriorityClass: ordinary === undefined ? undefined : 'normal' });
  Object.entries({ theirs: level, normal: ordinary === undefined ? undefined : { value: ordinary } }).forEach(
    ([name, props]) => props && new PriorityLevel(cluster, name, props),
  );
  const pool = wholePool(cluster);
  pool.grant(team(cluster, 'promised'), { gpus: 2, guaranteed: 2 });
  pool.grant(team(cluster, 'rival', { allowedPriorityClasses: ['theirs'] }), { gpus: 2 });
  const messages = findingsOf(readModel(synth(cluster))!).map(({ message }) => message);
  expect(messages.some((message) => /rival may use priority classes/.test(message))).toBe(limits);
});

test.each<[string, any, RegExp]>([
  ['system-high', { value: 1 }, /reserved-name/],
  ['High', { value: 1 }, /the id, which names the class/],
  ['high', {}, /value is undefined/],
  ['high', { value: 1_000_000_001 }, /to 1000000000/],
  ['high', { value: 1, preemptionPolicy: 'Never' }, /use one of PREEMPT_LOWER_PRIORITY, NEVER/],
  ['urgent', { value: 1 }, /already exists/],
])('the level %s with %j is refused, and leaves nothing behind', (id, props, error) => {
  const { cluster, reserved } = estate();
  const before = synth(cluster);
  expect(() => new PriorityLevel(reserved, id, props)).toThrow(error);
  expect(synth(cluster)).toEqual(before);
});
