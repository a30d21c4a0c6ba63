// A cap holds through every change of counting: it is safe, or the server refuses it until the old pods are gone.
import { App } from 'cdk8s';
import { auditAgainst, objectsOf } from './commands';
import { stepsOf, Tool, TOOLS } from './fixtures/gitops-tools';
import { follow, performRefusable } from './fixtures/refusals';
import { ControlPlane, KubeObject, pod, ref, sharedControlPlane } from './harness';
import { deploy, outcome } from './support';
import { Enforcement, GpuCluster, Nodes, PoolGroup } from '../../src';
import { gpuPod as probePod } from '../../src/admission/probes/ordinary-pod';
import { probeContext } from '../../src/admission/probes/probe';
import { planOf } from '../../src/commands/plan';
import { readManifests } from '../../src/kube/files';
import { routesOf } from '../../src/model/placement';
import { synthesizedFrom } from '../../src/releases/synthesized';
import { DECLARATIONS } from '../released/0.2.0/declarations';
import { adminOf, newCluster, synth, team, wholePool } from '../support/declare';

let plane: ControlPlane;
let serial = 0;
beforeAll(async () => {
  plane = await sharedControlPlane();
});
afterEach(() => plane.reset());

interface Layout {
  /** The pools of each grant, each of 2 GPUs. A grant that is not named after its pool is a group. */
  readonly grants: Record<string, string[]>;
  readonly isDefault?: string;
  /** Each grant's GPUs by namespace. */
  readonly split?: Record<string, number>;
  readonly enforcement?: Enforcement;
}

/** Tenant `a`, and a neighbour with a guarantee on x. A name that starts with another's is that pool, renamed. */
function declared({ grants, isDefault, split, enforcement }: Layout): GpuCluster {
  const cluster = newCluster({ kubernetesVersion: plane.version, enforcement });
  const held = Object.values(grants).flat();
  const names = ['x', 'y', 'z'].map((name) => held.find((one) => one.startsWith(name)) ?? name);
  const pools = new Map(
    names.map((name) => [name, wholePool(cluster, name, { nodes: Nodes.named([`${name[0]}-1`]) })]),
  );
  const tenant = team(cluster, 'a', { extraNamespaces: Object.keys(split ?? {}).filter((name) => name !== 'a') });
  const parts = Object.entries(split ?? {}).filter(([, gpus]) => gpus > 0);
  for (const [name, members] of Object.entries(grants)) {
    const grantor = pools.get(name) ?? new PoolGroup(cluster, name, { pools: members.map((one) => pools.get(one)!) });
    grantor.grant(tenant, {
      gpus: 2,
      isDefault: name === isDefault,
      split: split && Object.fromEntries(parts.map(([namespace, gpus]) => [namespace, { gpus }])),
    });
  }
  pools.get(names[0])!.grant(team(cluster, 'b'), { gpus: 2, guaranteed: 2 });
  return cluster;
}

async function running(layout: Layout) {
  let { objects } = await deploy(plane, declared(layout));
  /** Applies the next layout. `again` repeats the steps that were refused. */
  return async (next: Layout | undefined, tool: Tool = 'kubectl') => {
    const before = objects;
    objects = synth(next ? declared(next) : newCluster({ kubernetesVersion: plane.version }));
    const { changes } = planOf(synthesizedFrom('old', before), synthesizedFrom('new', objects));
    let refused = await performRefusable(plane, stepsOf(tool, before, objects));
    await plane.policiesSettled();
    return {
      objects,
      planned: changes.filter(({ id }) => id === 'change-refused' || id === 'quota-lifted'),
      rules: refused.map(({ rule }) => rule),
      message: refused[0]?.message,
      again: async () => {
        refused = await performRefusable(
          plane,
          refused.map(({ step }) => step),
        );
        await plane.quotasSettled();
        return refused.map(({ rule }) => rule);
      },
    };
  };
}

const gpuPod = (namespace: string, pool: string, ofClass?: string) =>
  pod(namespace, `p${serial++}`, {
    limits: { 'nvidia.com/gpu': 1 },
    nodeSelector: { 'gpu-tenancy/pool': pool },
    tolerations: [{ key: 'gpu-tenancy/pool', value: pool, effect: 'NoSchedule' }],
    priorityClassName: ofClass && `gpu-tenancy-pool-${ofClass}`,
  });

/** How many more pods a namespace gets on a pool, under these classes or else under any. */
async function take(namespace: string, pool: string, ...classes: Array<string | undefined>): Promise<number> {
  const as = adminOf(namespace === 'b' ? 'b' : 'a');
  let count = 0;
  for (const ofClass of classes.length > 0 ? classes : [undefined, pool, 'x', 'y', 'z']) {
    while (count < 9 && (await plane.try.create(gpuPod(namespace, pool, ofClass), { as })).ok) {
      count++;
    }
  }
  return count;
}

async function uncounted(objects: KubeObject[]): Promise<string[]> {
  const { findings } = await auditAgainst(plane, objects);
  return findings.filter(({ id }) => id === 'pod-uncounted').flatMap(objectsOf);
}

const SEPARATE = { x: ['x'], y: ['y'] };

describe.each<[string, Layout, Layout, pool: string, ofClass: string | undefined]>([
  ['moving the default', { grants: SEPARATE, isDefault: 'x' }, { grants: SEPARATE, isDefault: 'y' }, 'x', undefined],
  ['a group beside an old grant', { grants: { x: ['x'] } }, { grants: { x: ['x'], g: ['y', 'z'] } }, 'x', undefined],
  [
    'moving a pool between groups',
    { grants: { g: ['x', 'y'], h: ['z'] } },
    { grants: { g: ['x'], h: ['z', 'y'] } },
    'y',
    'x',
  ],
  ['splitting a group', { grants: { g: ['x', 'y'] } }, { grants: SEPARATE }, 'y', 'x'],
  [
    'renaming the default pool and moving the default at once',
    { grants: SEPARATE, isDefault: 'x' },
    { grants: { x2: ['x2'], y: ['y'] }, isDefault: 'y' },
    'x',
    undefined,
  ],
])('%s', (_, before, after, pool, ofClass) => {
  const poolAfter = Object.values(after.grants)
    .flat()
    .find((name) => name.startsWith(pool))!;

  test('is refused until the old pods are gone, as plan says, and gives no GPU meanwhile', async () => {
    const change = await running(before);
    expect(await take('a', pool, ofClass)).toBe(2);

    const { planned, rules, again } = await change(after, TOOLS[serial % TOOLS.length]);
    expect(new Set(planned.map(({ id }) => id))).toEqual(new Set(['change-refused']));
    expect(rules).toEqual(['recount']);
    expect(await take('a', poolAfter)).toBe(0);
    expect(await again()).toEqual(['recount']);

    await plane.deletePods('a');
    expect(await again()).toEqual([]);
    expect(await take('a', poolAfter)).toBe(2);
  });
});

test.each<[string, Layout, Layout, string, string | undefined, string]>([
  [
    'renaming a pool',
    { grants: SEPARATE, isDefault: 'x' },
    { grants: { x: ['x'], y2: ['y2'] }, isDefault: 'x' },
    'y',
    'y',
    'y2',
  ],
  [
    'renaming the default pool',
    { grants: SEPARATE, isDefault: 'y' },
    { grants: { x: ['x'], y2: ['y2'] }, isDefault: 'y2' },
    'y',
    undefined,
    'y2',
  ],
  [
    'a group beside an old grant that is marked as the default',
    { grants: { x: ['x'] } },
    { grants: { x: ['x'], g: ['y', 'z'] }, isDefault: 'x' },
    'x',
    undefined,
    'x',
  ],
  [
    'joining a pool to a group',
    { grants: { x: ['x'], y: ['y'], g: ['z'] }, isDefault: 'x' },
    { grants: { x: ['x'], g: ['z', 'y'] }, isDefault: 'x' },
    'y',
    'y',
    'z',
  ],
])('%s goes through under running pods, and they stay counted', async (_, before, after, pool, ofClass, poolAfter) => {
  const change = await running(before);
  expect(await take('a', pool, ofClass)).toBe(2);

  expect(await change(after)).toMatchObject({ planned: [], rules: [] });
  expect(await take('a', poolAfter)).toBe(0);

  await plane.deletePods('a');
  expect(await take('a', poolAfter)).toBe(2);
});

test('the default moves under a busy tenant once audit finds that every pod names its pool', async () => {
  const change = await running({ grants: SEPARATE, isDefault: 'x' });
  const classless = await plane.create(gpuPod('a', 'x'), { as: adminOf('a') });
  expect([await take('a', 'x', 'x'), await take('a', 'y', 'y')]).toEqual([1, 2]);
  await plane.bound('a', classless.metadata.name);

  const { objects, message, again } = await change({ grants: SEPARATE, isDefault: 'y' });
  expect(await uncounted(objects)).toEqual([`Pod a/${classless.metadata.name}`]);
  await plane.delete(classless, { gracePeriodSeconds: 0 });
  expect(await uncounted(objects)).toEqual([]);
  expect(await again()).toEqual(['recount']);

  await follow(plane, message);
  expect(await again()).toEqual([]);
  await plane.waitFor('the place of the deleted pod', async () => (await take('a', 'x')) === 1);
  expect(await take('a', 'y')).toBe(0);
  // The waiver is spent.
  expect((await change({ grants: SEPARATE, isDefault: 'x' })).rules).toEqual(['recount']);
});

test.each<[string, Layout | undefined]>([
  ['grant', { grants: { y: ['y'] } }],
  ['tenant', undefined],
])('removing a %s is never refused, and its pods still count when the pool is granted again', async (_, between) => {
  const change = await running({ grants: { x: ['x'] } });
  expect(await take('a', 'x', undefined)).toBe(2);
  expect((await change(between)).rules).toEqual([]);

  const { rules, message, again } = await change({ grants: SEPARATE, isDefault: 'y' });
  expect(rules).toEqual(['recount']);
  expect(await take('a', 'x')).toBe(0);

  await plane.deletePods('a');
  await follow(plane, message);
  expect(await again()).toEqual([]);
  expect(await take('a', 'x')).toBe(2);
});

test('while admission only warns, the change goes through, and plan calls that a lifted cap', async () => {
  const enforcement = Enforcement.WARN;
  const change = await running({ grants: SEPARATE, isDefault: 'x', enforcement });
  expect(await take('a', 'x', undefined)).toBe(2);
  const { planned, rules } = await change({ grants: SEPARATE, isDefault: 'y', enforcement });
  expect([planned.map(({ id }) => id), rules]).toEqual([['quota-lifted'], []]);
});

describe('moving a split', () => {
  const grants = { x: ['x'] };

  test.each<[string, Layout, Layout, from: string, to: string]>([
    ['to a sibling', { grants, split: { a: 0, dev: 2 } }, { grants, split: { a: 2, dev: 0 } }, 'dev', 'a'],
    ['to a new namespace', { grants }, { grants, split: { a: 0, dev: 2 } }, 'a', 'dev'],
    [
      'beside a second grant',
      { grants, split: { a: 2, dev: 0 } },
      { grants: SEPARATE, isDefault: 'x', split: { a: 0, dev: 2 } },
      'a',
      'dev',
    ],
  ])(
    "%s is refused until the old pods are gone, and takes no neighbour's guarantee",
    async (_, before, after, from, to) => {
      const change = await running(before);
      expect(await take(from, 'x')).toBe(2);

      const { planned, rules, message, again } = await change(after, 'Flux in one');
      expect(planned).toMatchObject([{ id: 'change-refused', message: expect.stringContaining(`${from} to ${to}`) }]);
      expect(rules).toEqual(['moved-split']);
      expect(message).toContain(`${from} uses 2 requests.nvidia.com/gpu and keeps 0 while ${to} gains`);
      await plane.waitFor(
        'the account of the namespace',
        async () => (await plane.try.get(ref('ServiceAccount', 'default', to))).ok,
      );
      expect(await take(to, 'x')).toBe(0);
      expect(await again()).toEqual(['moved-split']);
      expect(await take('b', 'x')).toBe(2);
      for (const { metadata } of await plane.list('Pod', { namespace: 'b' })) {
        expect(await plane.bound('b', metadata.name)).toBe('x-1');
      }

      await plane.deletePods(from);
      expect(await again()).toEqual([]);
      await plane.policiesSettled();
      expect([await take(to, 'x'), await take(from, 'x')]).toEqual([2, 0]);
    },
  );

  test('goes through where what moves is idle, and at no step do both namespaces have it', async () => {
    const states = [
      { a: 2, dev: 0 },
      { a: 1, dev: 1 },
    ].map((split) => synth(declared({ grants, split })));
    await deploy(plane, declared({ grants, split: { a: 2, dev: 0 } }));
    await plane.create(gpuPod('a', 'x'), { as: adminOf('a') });
    const fits = async (namespace: string) =>
      (await plane.try.create(gpuPod(namespace, 'x'), { as: adminOf('a'), dryRun: true })).ok;
    for (const tool of TOOLS) {
      for (const [before, after] of [states, [...states].reverse()]) {
        for (const step of stepsOf(tool, before, after)) {
          expect(await performRefusable(plane, [step])).toEqual([]);
          await plane.quotasSettled();
          expect([tool, step.object.metadata.name, await fits('a'), await fits('dev')]).toContain(false);
        }
        await plane.waitFor('the move to act', () => fits(after === states[1] ? 'dev' : 'a'));
      }
    }
  });
});

test("pods under 0.2.0's output stay counted through the upgrade, and pods like them are admitted at every step", async () => {
  const cluster = DECLARATIONS.fleet(new App());
  const released = readManifests([`${__dirname}/../released/0.2.0/fleet.k8s.yaml`]) as KubeObject[];
  await Promise.all(['platform', 'monitoring'].map((name) => plane.createNamespace(name)));
  await plane.create({ ...ref('PriorityClass', 'normal'), value: 10, globalDefault: true });
  await deploy(plane, cluster, released);
  const { model } = synthesizedFrom('old', released);
  const placed = model.tenants.flatMap((tenant) =>
    tenant.namespaces.flatMap((namespace) => {
      const context = probeContext(model, tenant, namespace);
      const routes = routesOf(model, tenant, namespace).filter(({ queue }) => !queue);
      const units = routes.flatMap((route) => route.units.map((unit) => ({ route, unit })));
      return units.filter(({ unit }) => unit.resource === 'nvidia.com/gpu').map((device) => probePod(context, device));
    }),
  );
  const create = async (template: KubeObject, dryRun: boolean) => {
    const metadata = { ...template.metadata, name: `p${serial++}` };
    return outcome(await plane.try.create({ ...template, metadata }, { dryRun }));
  };
  const verdicts = async () => new Set(await Promise.all(placed.map((template) => create(template, true))));
  expect(placed.filter(({ spec }) => spec.priorityClassName)).not.toEqual([]);
  for (const template of placed) {
    while ((await create(template, false)) === 'allowed');
  }

  // A pod gets as far as the quota only if admission has let it through.
  expect(await verdicts()).toEqual(new Set(['quota']));
  for (const step of stepsOf('kubectl', released, synth(cluster))) {
    expect(await performRefusable(plane, [step])).toEqual([]);
    if (['Namespace', 'ResourceQuota', 'RoleBinding'].includes(step.object.kind)) {
      expect([step.object.metadata.name, await verdicts()]).toEqual([step.object.metadata.name, new Set(['quota'])]);
    }
  }
  await plane.policiesSettled();
  expect(await verdicts()).toEqual(new Set(['quota']));

  await Promise.all(model.tenants.flatMap(({ namespaces }) => namespaces).map((one) => plane.deletePods(one)));
  expect(await verdicts()).toEqual(new Set(['allowed']));
});
