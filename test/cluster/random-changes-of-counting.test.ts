// Random changes to how one busy tenant is counted.
// GPU_TENANCY_CHANGES and GPU_TENANCY_SEED make a longer or another run.
import { stepsOf, TOOLS } from './fixtures/gitops-tools';
import { chooser } from './fixtures/random-changes';
import { drainAndRepeat, performRefusable, Refused } from './fixtures/refusals';
import { ControlPlane, KubeObject, pod, sharedControlPlane } from './harness';
import { deploy } from './support';
import { Nodes, PoolGroup, PriorityLevel } from '../../src';
import { planOf } from '../../src/commands/plan';
import { synthesizedFrom } from '../../src/releases/synthesized';
import { adminOf, newCluster, synth, team, wholePool } from '../support/declare';

const CHANGES = Number(process.env.GPU_TENANCY_CHANGES ?? 12);
const { oneOf, below } = chooser(Number(process.env.GPU_TENANCY_SEED ?? 1));

const POOLS = ['x', 'y', 'z'];
const NAMESPACES = ['a', 'dev'];

/** Pools go by their first names here, whatever the declaration calls them. */
interface State {
  /** The grant through which each pool is held: the pool itself, or the group g or h. */
  through: Record<string, string | undefined>;
  /** Each grant's GPUs in each of the namespaces. */
  parts: Record<string, number[]>;
  isDefault?: string;
  renamed: Record<string, boolean>;
  isUrgent?: boolean;
  isRemoved?: boolean;
}

const nameOf = ({ renamed }: State, pool: string) => (renamed[pool] ? `${pool}2` : pool);
const heldIn = ({ through, isRemoved }: State) => POOLS.filter((pool) => through[pool] && !isRemoved);
const grantsIn = (state: State) => [...new Set(heldIn(state).map((pool) => state.through[pool]!))];
const poolsOn = (state: State, grant?: string) => heldIn(state).filter((pool) => state.through[pool] === grant);
const partOf = (state: State, grant: string | undefined, namespace: string) =>
  grantsIn(state).includes(grant!) ? state.parts[grant!][NAMESPACES.indexOf(namespace)] : 0;

const anyGrant = (state: State) => oneOf(grantsIn(state)) ?? 'x';
const KINDS: Record<string, (state: State, pool: string) => unknown> = {
  'move the default': (state) => (state.isDefault = oneOf([undefined, ...grantsIn(state)])),
  'grant a pool by itself': (state, pool) => (state.through[pool] = pool),
  'put a pool in a group': (state, pool) => (state.through[pool] = oneOf(['g', 'h'])),
  'rename a pool': (state, pool) => (state.renamed[pool] = !state.renamed[pool]),
  'move a split': (state) => state.parts[anyGrant(state)].reverse(),
  'resize a part': (state) => (state.parts[anyGrant(state)][below(2)] = 1 + below(2)),
  'revoke': (state, pool) => (state.through[pool] = undefined),
  'give or take the level': (state) => (state.isUrgent = !state.isUrgent),
  'remove the tenant': (state) => (state.isRemoved = below(3) === 0),
};

function declare(state: State) {
  const cluster = newCluster({ kubernetesVersion: plane.version });
  new PriorityLevel(cluster, 'urgent', { value: 1000 });
  const pools = Object.fromEntries(
    POOLS.map((pool) => [pool, wholePool(cluster, nameOf(state, pool), { nodes: Nodes.provisioned(4) })]),
  );
  const props = { extraNamespaces: NAMESPACES.slice(1), allowedPriorityClasses: state.isUrgent ? ['urgent'] : [] };
  const tenant = state.isRemoved ? undefined : team(cluster, 'a', props);
  for (const grant of grantsIn(state)) {
    const members = poolsOn(state, grant).map((pool) => pools[pool]);
    const parts = NAMESPACES.map((namespace) => [namespace, { gpus: partOf(state, grant, namespace) }] as const);
    (pools[grant] ?? new PoolGroup(cluster, grant, { pools: members })).grant(tenant!, {
      gpus: state.parts[grant][0] + state.parts[grant][1],
      isDefault: grant === state.isDefault,
      split: Object.fromEntries(parts.filter(([, { gpus }]) => gpus > 0)),
    });
  }
  return cluster;
}

let plane: ControlPlane;
let serial = 0;
const seen: Record<string, number> = {};
const note = (what: string) => (seen[what] = (seen[what] ?? 0) + 1);

const podsOf = (namespace: string) => plane.list('Pod', { namespace });
const poolOf = ({ spec }: KubeObject) => spec.nodeSelector['gpu-tenancy/pool'][0];
const countOn = (pods: KubeObject[], pools: string[]) => pods.filter((each) => pools.includes(poolOf(each))).length;

/** Takes all it can of each pool under each class. Every pod must be within the cap of one of the states. */
async function grab(namespace: string, states: State[], start: number): Promise<string[]> {
  const pods = await podsOf(namespace);
  const names = [...new Set(states.flatMap((state) => heldIn(state).map((pool) => nameOf(state, pool))))];
  const plain = [undefined, ...names.map((name) => `gpu-tenancy-pool-${name}`)];
  const urgent = states.some(({ isUrgent }) => isUrgent)
    ? plain.map((name) => (name ? `${name}.urgent` : 'urgent'))
    : [];
  const classes = [...plain, ...urgent];
  classes.unshift(...classes.splice(start % classes.length));

  for (const name of names) {
    for (const priorityClassName of classes) {
      const spec = {
        limits: { 'nvidia.com/gpu': 1 },
        nodeSelector: { 'gpu-tenancy/pool': name },
        tolerations: [{ key: 'gpu-tenancy/pool', value: name, effect: 'NoSchedule' }],
        schedulerName: 'none',
        priorityClassName,
      };
      for (;;) {
        const { ok, body } = await plane.try.create(pod(namespace, `p${1e6 + serial++}`, spec), { as: adminOf('a') });
        note(ok ? `admitted at ${body.spec.priority}` : 'pods refused');
        if (!ok) {
          break;
        }
        pods.push(body);
        const isWithin = (state: State) => {
          const grant = state.through[name[0]];
          const part = partOf(state, grant, namespace);
          return part > 0 && countOn(pods, poolsOn(state, grant)) <= part;
        };
        if (!states.some(isWithin)) {
          return [
            `${namespace} is over its cap on ${name}: ${pods.map((each) => `${poolOf(each)} as ${each.spec.priorityClassName}`)}`,
          ];
        }
      }
    }
  }
  return [];
}

async function grabAll(...states: State[]): Promise<string[]> {
  return (await Promise.all(NAMESPACES.map((namespace) => grab(namespace, states, below(64))))).flat();
}

/** Where a namespace's part has risen, its sibling keeps to its own on the pools that the tenant held all along. */
async function doubledParts(before: State, after: State): Promise<string[]> {
  const faults = [];
  for (const [namespace, sibling] of [NAMESPACES, [...NAMESPACES].reverse()]) {
    const pods = await podsOf(sibling);
    for (const grant of grantsIn(after)) {
      const kept = poolsOn(after, grant).filter((pool) => heldIn(before).includes(pool));
      const hasRisen = partOf(after, grant, namespace) > partOf(before, grant, namespace);
      if (hasRisen && countOn(pods, kept) > partOf(after, grant, sibling)) {
        faults.push(`${namespace} gains on ${grant} what ${sibling} still uses`);
      }
    }
  }
  return faults;
}

/** Only the pods that a revoked grant left can bring a refusal that two outputs do not show. */
function unforeseen(refused: Refused[], before: KubeObject[], after: KubeObject[]): string[] {
  const { changes } = planOf(synthesizedFrom('old', before), synthesizedFrom('new', after));
  const isForeseen = changes.some(({ id, message }) => id === 'change-refused' && message.includes('would not count'));
  return refused
    .filter(({ message }) => message.includes('would stop counting') && !isForeseen)
    .map(({ message }) => message);
}

/** Half of the pods end. A pool's nodes are drained for a new name, of all but the pods of those who keep the pool. */
async function endSomePods(before: State, after: State): Promise<void> {
  const isDrained = (pool: string) =>
    nameOf(before, pool) !== nameOf(after, pool) && ![before, after].every((state) => heldIn(state).includes(pool));
  const pods = (await Promise.all(NAMESPACES.map(podsOf))).flat();
  const ended = pods.filter((each) => below(2) === 0 || isDrained(poolOf(each)));
  await Promise.all(ended.map((each) => plane.delete(each, { gracePeriodSeconds: 0 })));
}

test(
  `through ${CHANGES} random changes of counting, no namespace passes its cap on any pool or group`,
  async () => {
    plane = await sharedControlPlane();
    let state: State = {
      through: { x: 'x', y: 'y' },
      parts: { x: [2, 0], y: [1, 1], z: [2, 1], g: [2, 0], h: [1, 2] },
      isDefault: 'x',
      renamed: {},
      isUrgent: true,
    };
    let { objects } = await deploy(plane, declare(state));
    expect(await grabAll(state)).toEqual([]);
    expect((await Promise.all(NAMESPACES.map(podsOf))).flat()).toHaveLength(4);

    // Each kind leads a commit in turn, and half of the commits have a second.
    const kinds = Object.keys(KINDS);
    for (let index = 0; index < CHANGES; index++) {
      const next: State = { ...structuredClone(state), isRemoved: false };
      const what = [kinds[index % kinds.length], ...(below(2) === 0 ? [oneOf(kinds)] : [])];
      what.forEach((kind) => KINDS[kind](next, oneOf(POOLS)));
      const [tool, nextObjects] = [oneOf(TOOLS), synth(declare(next))];
      const steps = stepsOf(tool, objects, nextObjects);
      const pause = below(steps.length);
      const context = JSON.stringify({ index, what, tool, pause, before: state, after: next });
      const expectNone = (faults: string[]) => expect(faults.map((fault) => `${fault} in ${context}`)).toEqual([]);

      await endSomePods(state, next);
      const refused = await performRefusable(plane, steps.slice(0, pause));
      await plane.quotasSettled();
      expectNone(await grabAll(state, next));
      refused.push(...(await performRefusable(plane, steps.slice(pause))));
      if (refused.length > 0) {
        refused.forEach(({ rule }) => note(`refused by ${rule}`));
        await plane.quotasSettled();
        expectNone([...unforeseen(refused, objects, nextObjects), ...(await grabAll(state, next))]);
        await drainAndRepeat(plane, refused);
      }
      await plane.quotasSettled();
      expectNone([...(await doubledParts(state, next)), ...(await grabAll(next))]);
      [state, objects] = [next, nextObjects];
      if (process.env.GPU_TENANCY_CHANGES && (index + 1) % 25 === 0) {
        process.stderr.write(`${index + 1} changes of counting: ${JSON.stringify(seen)}\n`);
      }
    }
    expect(Object.keys(seen).sort()).toEqual([
      'admitted at 0',
      'admitted at 1000',
      'pods refused',
      'refused by moved-split',
      'refused by recount',
    ]);
  },
  120_000 + CHANGES * 20_000,
);
