// Pods keep their priority on every pool, and one cap counts them all.
import { ApiObject, Chart } from 'cdk8s';
import { auditAgainst, expectClean, objectsOf } from './commands';
import { sync } from './fixtures/gitops-tools';
import { ControlPlane, KubeObject, pod, ref, sharedControlPlane } from './harness';
import { VERSIONS } from './harness/settings';
import { deploy, outcome } from './support';
import { GpuClusterProps, PoolGroup, PreemptionPolicy, PriorityLevel } from '../../src';
import { adminOf, newCluster, synth, team, wholePool } from '../support/declare';

let plane: ControlPlane;
let serial = 0;
beforeAll(async () => {
  plane = await sharedControlPlane();
});
afterEach(() => plane.reset());

/** Tenant `a` has `spot` by default, all of the one node of `reserved` and one GPU more, and a group. */
function estate(props: Partial<GpuClusterProps> = {}, allowedPriorityClasses = ['urgent', 'patient']) {
  const cluster = newCluster({ kubernetesVersion: plane.version, ...props });
  const [spot, reserved, ...others] = ['spot', 'reserved', 'old', 'new'].map((name) =>
    wholePool(cluster, name, name === 'reserved' ? { gpusPerNode: 3 } : {}),
  );
  const [a, b] = [team(cluster, 'a', { allowedPriorityClasses }), team(cluster, 'b')];
  for (const tenant of [a, b]) {
    spot.grant(tenant, { gpus: 2, isDefault: true });
    reserved.grant(tenant, { gpus: tenant === a ? 3 : 1 });
  }
  new PoolGroup(cluster, 'any', { pools: others }).grant(a, { gpus: 2 });
  new PriorityLevel(cluster, 'urgent', { value: 1000 });
  new PriorityLevel(cluster, 'patient', { value: 500, preemptionPolicy: PreemptionPolicy.NEVER });

  /** A pod as `place` makes it. */
  const placed = (tenant: typeof a, poolName: string, priorityClassName?: string): KubeObject => {
    const stock = pod(tenant.namespace, `p${serial++}`, { priorityClassName, terminationGracePeriodSeconds: 0 });
    const object = new ApiObject(new Chart(cluster.node.root, stock.metadata.name), 'pod', stock as any);
    tenant.place(object, { poolName });
    return object.toJson();
  };
  return { cluster, a, b, placed };
}

const create = (object: KubeObject) => plane.create(object, { as: adminOf(object.metadata.namespace) });
const attempt = (object: KubeObject) =>
  plane.try.create(object, { as: adminOf(object.metadata.namespace), dryRun: true });
const withClass = (object: KubeObject, priorityClassName?: string) => ({
  ...object,
  spec: { ...object.spec, priorityClassName },
});

test('a pod keeps its value and policy on each pool and group, and one cap counts every priority', async () => {
  const { cluster, a, placed } = estate();
  const { objects } = await deploy(plane, cluster);
  await expectClean(plane, objects);
  const priorities = {
    'urgent': [1000, 'PreemptLowerPriority'],
    'patient': [500, 'Never'],
    '': [0, 'PreemptLowerPriority'],
  };

  for (const [pool, cap] of Object.entries({ spot: 2, reserved: 3, any: 2 })) {
    const levels = Object.entries(priorities);
    for (const [level, expected] of levels) {
      const { body } = await attempt(placed(a, pool, level || undefined));
      expect([pool, body.spec.priority, body.spec.preemptionPolicy]).toEqual([pool, ...expected]);
    }
    for (const [level] of levels.slice(0, cap)) {
      await create(placed(a, pool, level || undefined));
    }
    for (const [level] of levels) {
      expect([pool, level, outcome(await attempt(placed(a, pool, level || undefined)))]).toEqual([
        pool,
        level,
        'quota',
      ]);
    }
  }
});

test("a pool's class for a level is only for that pool, and for tenants that have the level", async () => {
  const { cluster, a, b, placed } = estate();
  await deploy(plane, cluster);
  const [ofA, ofB] = [placed(a, 'reserved'), placed(b, 'reserved')];

  expect(outcome(await attempt(withClass(ofA, 'gpu-tenancy-pool-reserved.urgent')))).toBe('allowed');
  expect(outcome(await attempt(withClass(ofA, 'gpu-tenancy-pool-spot.urgent')))).toBe('pool-priority-class');
  expect((await attempt(withClass(ofA, 'urgent'))).message).toContain(
    'gpu-tenancy-pool-reserved.urgent to keep the priority urgent',
  );
  expect(outcome(await attempt(ofB))).toBe('allowed');
  expect(outcome(await attempt(withClass(ofB, 'gpu-tenancy-pool-reserved.urgent')))).toMatch(/priority-class$/);
  expect(outcome(await attempt(pod('b', 'cpu', { priorityClassName: 'gpu-tenancy-pool-reserved.urgent' })))).toBe(
    'priority-class',
  );
});

/** Fills the node of `reserved` with two ordinary pods of `a` and an unpreemptable one of the platform's. */
async function fillReserved({ a, placed }: ReturnType<typeof estate>): Promise<string[]> {
  const ordinary = [await create(placed(a, 'reserved')), await create(placed(a, 'reserved'))];
  const template = withClass(placed(a, 'reserved'), 'system-cluster-critical');
  const platforms = await plane.create({ ...template, metadata: { name: 'burn-in', namespace: 'kube-system' } });
  await Promise.all([...ordinary, platforms].map(({ metadata }) => plane.bound(metadata.namespace, metadata.name)));
  return ordinary.map(({ metadata }) => metadata.name);
}

const namesIn = async (namespace: string) =>
  (await plane.list('Pod', { namespace })).map(({ metadata }) => metadata.name);

test("an urgent pod on a second pool preempts its own team's ordinary pod there, and a patient one waits", async () => {
  const declared = estate();
  const { cluster, a, placed } = declared;
  await deploy(plane, cluster);
  const ordinary = await fillReserved(declared);

  const patient = await create(placed(a, 'reserved', 'patient'));
  expect(await plane.scheduled('a', patient.metadata.name)).toBeUndefined();
  expect(await namesIn('a')).toEqual(expect.arrayContaining(ordinary));
  await plane.delete(patient, { gracePeriodSeconds: 0 });

  const urgent = placed(a, 'reserved', 'urgent');
  await plane.waitFor('room in the quota', async () => (await attempt(urgent)).ok);
  await create(urgent);
  expect(await plane.bound('a', urgent.metadata.name)).toBe('reserved-1');
  expect((await namesIn('a')).filter((name) => ordinary.includes(name))).toHaveLength(1);
});

test("the cluster's default priority does not outrank the pods of a pool that needs a class", async () => {
  const declared = estate({ defaultPriorityClass: 'normal' });
  const { cluster, a, b, placed } = declared;
  new PriorityLevel(cluster, 'normal', { value: 100 });
  await deploy(plane, cluster);
  const ordinary = await fillReserved(declared);
  await plane.createNamespace('other');
  expect((await plane.create(pod('other', 'plain'))).spec.priority).toBe(100);
  expect((await plane.get(ref('Pod', ordinary[0], 'a'))).spec.priority).toBe(100);

  const neighbours = await create(placed(b, 'reserved', 'normal'));
  expect(await plane.scheduled('b', neighbours.metadata.name)).toBeUndefined();
  expect(await namesIn('a')).toEqual(expect.arrayContaining(ordinary));
  // The default class is the default grant's alone, so that grant's pods leave the other caps free.
  await Promise.all([create(placed(a, 'spot')), create(placed(a, 'spot'))]);
  expect(outcome(await attempt(placed(a, 'any')))).toBe('allowed');
});

test('a level is given to a busy tenant and taken away again, and its pods stay counted', async () => {
  const [without, withLevels] = [estate({}, []), estate()];
  const { objects } = await deploy(plane, without.cluster);
  const { a, placed } = withLevels;
  await create(placed(a, 'reserved'));
  expect((await attempt(placed(a, 'reserved', 'urgent'))).ok).toBe(false);

  const next = synth(withLevels.cluster);
  await sync(plane, objects, next);
  await create(placed(a, 'reserved', 'urgent'));
  await create(placed(a, 'reserved', 'patient'));

  await sync(plane, next, objects);
  expect(outcome(await attempt(placed(a, 'reserved')))).toBe('quota');
  await plane.deletePods('a');
  expect(outcome(await attempt(placed(a, 'reserved')))).toBe('allowed');
  expect((await attempt(placed(a, 'reserved', 'urgent'))).ok).toBe(false);
});

test('audit holds a class that exists already to its description', async () => {
  const { cluster } = estate();
  new PriorityLevel(cluster, 'theirs', { value: 7, existing: true });
  const { objects } = await deploy(plane, cluster);
  const found = async () =>
    (await auditAgainst(plane, objects)).findings
      .filter((finding) => objectsOf(finding).includes('PriorityClass theirs'))
      .map(({ id }) => id);
  expect(await found()).toEqual(['object-missing']);
  await plane.create({ ...ref('PriorityClass', 'theirs'), value: 8 });
  expect(await found()).toEqual(['object-changed']);
  await plane.delete(ref('PriorityClass', 'theirs'));
  await plane.create({ ...ref('PriorityClass', 'theirs'), value: 7 });
  expect(await found()).toEqual([]);
});

(VERSIONS.includes('1.34') ? test : test.skip)('mutation translates a level, and the default class', async () => {
  const { cluster } = estate({ mutation: true, defaultPriorityClass: 'normal' });
  new PriorityLevel(cluster, 'normal', { value: 100 });
  await deploy(plane, cluster);
  const asking = async (pool: string, priorityClassName?: string) => {
    const limits = { 'nvidia.com/gpu': 1 };
    const { spec } = await create(
      pod('a', `p${serial++}`, { limits, priorityClassName, nodeSelector: { 'gpu-tenancy/pool': pool } }),
    );
    return [spec.priorityClassName, spec.priority, spec.preemptionPolicy];
  };
  expect(await asking('reserved', 'patient')).toEqual(['gpu-tenancy-pool-reserved.patient', 500, 'Never']);
  expect(await asking('reserved')).toEqual(['gpu-tenancy-pool-reserved.normal', 100, 'PreemptLowerPriority']);
  expect(await asking('spot', 'urgent')).toEqual(['urgent', 1000, 'PreemptLowerPriority']);
});
