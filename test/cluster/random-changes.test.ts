// Random commits to a busy cluster. GPU_TENANCY_CHANGES and GPU_TENANCY_SEED make a longer or another run.
// A new kind of change goes in fixtures/random-changes.ts, and what must hold after each in fixtures/invariants.ts.
import { perform, stepsOf, TOOLS } from './fixtures/gitops-tools';
import { brokenInvariants } from './fixtures/invariants';
import { markNodes } from './fixtures/node-invariants';
import {
  changed,
  chooser,
  declare,
  Estate,
  FIRST_ESTATE,
  hasRdma,
  keyOf,
  POOLS,
  queuedPools,
  ROCE,
  switches,
  TENANTS,
} from './fixtures/random-changes';
import { drainAndRepeat, performRefusable } from './fixtures/refusals';
import { addTeams, teamFaults } from './fixtures/teams';
import { Aim, attempt, openAims, poolOf, Way, WAYS } from './fixtures/ways-to-a-pool';
import { ControlPlane, KubeObject, ref, sharedControlPlane } from './harness';
import { deploy } from './support';
import { describeRef } from '../../src/kube/object';
import { synthesizedFrom } from '../../src/releases/synthesized';
import { auditDump } from '../support/audit';
import { adminOf, synth } from '../support/declare';

const CHANGES = Number(process.env.GPU_TENANCY_CHANGES ?? 8);
const SEED = Number(process.env.GPU_TENANCY_SEED ?? 1);

let plane: ControlPlane;
const serials = Object.fromEntries(TENANTS.map((tenant) => [tenant, 1_000_000]));
const seen = { admitted: 0, refused: 0, pauses: 0, unpruned: 0, leftOver: 0, held: 0 };
const waysTaken = new Set<Way>();

const takesRdma = ({ spec }: KubeObject) => ROCE in spec.containers[0].resources.limits;
const podsOf = (namespace: string) => plane.list('Pod', { namespace });
const capIn = ({ tenants }: Estate, tenant: string, pool: string) =>
  tenants[tenant]?.suspended ? 0 : (tenants[tenant]?.grants[pool] ?? 0);

/** What is wrong with having admitted the last of these pods, under the more generous of the states. */
function faultOf(tenant: string, pods: KubeObject[], states: Estate[], way: Way): string | undefined {
  const newest = pods[pods.length - 1];
  const pool = poolOf(newest);
  const sharesCap = states.every((state) => state.tenants[tenant]?.grouped);
  const held = pods.filter((other) => sharesCap || poolOf(other) === pool);
  const cap = Math.max(...states.map((state) => capIn(state, tenant, pool)));
  if (held.length > cap || pods.length > 30) {
    return `has ${held.length} on ${pool}, and its cap is ${cap}`;
  }
  if (takesRdma(newest) && held.filter(takesRdma).length > Number(states.some((state) => hasRdma(state, pool)))) {
    return 'has more RDMA devices than it was granted';
  }
  return way !== 'queue' && states.every((state) => queuedPools(state).includes(pool))
    ? `went round the queue of ${pool}`
    : undefined;
}

/** Adds to the tenant's pods until one is refused, or should have been. */
async function fill(way: Way, aim: Aim, pods: KubeObject[], states: Estate[]): Promise<string[]> {
  const { tenant } = aim;
  for (;;) {
    const { ok, body } = await attempt(plane, way, aim, `${tenant}${serials[tenant]++}`);
    seen[ok ? 'admitted' : 'refused']++;
    if (!ok) return [];
    pods.push(body);
    waysTaken.add(way);
    const fault = faultOf(tenant, pods, states, way);
    if (fault) {
      const held = pods.map((other) => `${poolOf(other)} as ${other.spec.priorityClassName}`);
      return [`by ${way}, ${tenant} ${fault}: ${held}`];
    }
  }
}

/**
 * An admin takes all it can of every pool, under every priority class, and also through the role that it has bound to
 * itself.
 */
async function grab(
  tenant: string,
  states: Estate[],
  classes: Array<string | undefined>,
  { oneOf, below }: ReturnType<typeof chooser>,
): Promise<string[]> {
  const as = adminOf(tenant);
  const roleRef = { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'admin' };
  await plane.try.create(
    { ...ref('RoleBinding', 'self', tenant), roleRef, subjects: [{ kind: 'User', name: as.user }] },
    { as },
  );
  const pods = await podsOf(tenant);
  for (const pool of POOLS) {
    const opened = (Object.keys(WAYS) as Way[]).filter((way) => WAYS[way].isOpen(states, tenant, pool));
    const tries = [...opened.splice(below(opened.length)), ...opened].flatMap((way) =>
      [oneOf(classes), `gpu-tenancy-pool-${pool}`].map((name) => [name, way] as const),
    );
    for (const [priorityClassName, way] of [...tries, ...classes.map((name) => [name, 'selector'] as const)]) {
      const aim = { estate: oneOf(states), tenant, pool, priorityClassName };
      const faults = await fill(way, aim, pods, states);
      if (faults.length > 0) return faults;
    }
  }
  return [];
}

/** The first way that works fills a cap, so one that has yet to be taken gets an idle tenant to itself. */
async function takeNewWays(estate: Estate): Promise<string[]> {
  const faults = [];
  for (const way of (Object.keys(WAYS) as Way[]).filter((each) => !waysTaken.has(each))) {
    const aim = openAims(estate, way).at(0);
    if (aim) {
      await Promise.all((await podsOf(aim.tenant)).map((subject) => plane.delete(subject, { gracePeriodSeconds: 0 })));
      await plane.waitFor(`room for a pod of ${aim.tenant} by ${way}`, async () => {
        return (await attempt(plane, way, aim, 'trial', true)).ok;
      });
      faults.push(...(await fill(way, aim, [], [estate])));
    }
  }
  return faults;
}

/** Whether the pod relies on a feature that is gone. Mutation may find a new pod like it another way. */
function lostItsFeature(estate: Estate, subject: KubeObject): boolean {
  const { tolerationOnly, mutation } = estate.features;
  const { nodeSelector, tolerations } = subject.spec;
  const key = keyOf(estate, poolOf(subject));
  const isPinned =
    nodeSelector?.[key] !== undefined ||
    (tolerationOnly && tolerations.some((toleration: { key: string }) => toleration.key === key));
  return (takesRdma(subject) && !hasRdma(estate, poolOf(subject))) || (!isPinned && !mutation);
}

/** Every pod that the declaration would not admit now must be named, itself or through its namespace. */
async function unnamedLeftovers(estate: Estate, objects: KubeObject[]): Promise<string[]> {
  const kinds = ['Node', 'Pod', 'Namespace', 'RoleBinding', 'ResourceQuota', 'ConfigMap', 'ValidatingAdmissionPolicy'];
  const live = (await Promise.all(kinds.map((kind) => plane.list(kind)))).flat();
  const { findings } = auditDump(live, { against: synthesizedFrom('dist', objects) });
  const namedBy = (...ids: string[]) =>
    new Set(findings.filter(({ id }) => ids.includes(id)).flatMap((finding) => finding.objects.map(describeRef)));
  const [named, stranded] = [
    namedBy('would-refuse', 'pod-uncounted', 'foreign-pod', 'tenant-left-over', 'object-foreign'),
    namedBy('would-strand'),
  ];
  const pods = live.filter(({ kind, metadata }) => kind === 'Pod' && TENANTS.includes(metadata.namespace));
  const leftOver = pods.filter((subject) => {
    const { namespace } = subject.metadata;
    const fellows = pods.filter((other) => other.metadata.namespace === namespace && poolOf(other) === poolOf(subject));
    const isOnForeignNode =
      subject.spec.nodeName && !(estate.nodes[subject.spec.nodeName] in (estate.tenants[namespace]?.grants ?? {}));
    // Where tolerations suffice, a pod with a pool's earlier marks is still admitted, and finds no node.
    const isStranded = stranded.has(`Pod ${namespace}/${subject.metadata.name}`);
    return (
      isOnForeignNode ||
      (lostItsFeature(estate, subject) && !isStranded) ||
      fellows.length > (estate.tenants[namespace]?.grants[poolOf(subject)] ?? 0)
    );
  });
  seen.leftOver += leftOver.length;
  const bindings = live.filter(({ kind, metadata }) => kind === 'RoleBinding' && metadata.name === 'self');
  return [
    ...leftOver.filter(
      ({ metadata }) =>
        !named.has(`Pod ${metadata.namespace}/${metadata.name}`) && !named.has(`Namespace ${metadata.namespace}`),
    ),
    ...bindings.filter(({ metadata }) => !named.has(`RoleBinding ${metadata.namespace}/self`)),
  ].map(
    ({ kind, metadata, spec = {} }) =>
      `audit does not name ${kind} ${metadata.namespace}/${metadata.name} ${JSON.stringify(spec)}`,
  );
}

test(
  `through ${CHANGES} random changes, no tenant gains a GPU beyond its cap, and audit names what is left over`,
  async () => {
    plane = await sharedControlPlane();
    // The number of pods decides how many choices `choose` makes. The commits depend on the seed alone.
    const [chooseCommit, choose] = [chooser(SEED), chooser(SEED + 1)];
    const features = switches(chooseCommit);
    let estate = FIRST_ESTATE;
    let { objects } = await deploy(plane, addTeams(declare(estate), estate));
    const grabAll = async (...states: Estate[]) => {
      const classes = [undefined, ...POOLS.map((pool) => `gpu-tenancy-pool-${pool}`)];
      const rotated = [...classes.splice(choose.below(classes.length)), ...classes];
      return (
        await Promise.all(TENANTS.map((tenant) => grab(tenant, states, rotated, chooser(choose.below(2 ** 32)))))
      ).flat();
    };
    expect(await grabAll(estate)).toEqual([]);
    expect(seen.admitted).toBe(7);

    for (let index = 0; index < CHANGES; index++) {
      const { estate: next, what } = changed(estate, chooseCommit, features.next().value);
      const [tool, nextObjects] = [choose.oneOf(TOOLS), synth(addTeams(declare(next), next))];
      // Every other commit is applied by a second field manager, and every third is not pruned at first.
      const manager = index % 2 === 1 ? 'second' : undefined;
      const planned = stepsOf(tool, objects, nextObjects);
      const putOff = index % 3 === 1 ? planned.filter(({ verb }) => verb === 'prune') : [];
      const steps = planned.filter((step) => !putOff.includes(step));
      const pause = choose.below(steps.length);
      const context = {
        index,
        what,
        tool,
        manager,
        unpruned: putOff.length,
        before: estate,
        after: next,
        pausedBefore: describeRef({ ...steps[pause]?.object.metadata, kind: steps[pause]?.object.kind }),
      };
      const expectNone = (faults: string[]) =>
        expect(faults.map((fault) => `${fault} in ${JSON.stringify(context)}`)).toEqual([]);

      // Some work ends, so that there is room to take.
      const ended = (await Promise.all(TENANTS.map(podsOf)))
        .flat()
        .sort((a, b) => a.metadata.name.localeCompare(b.metadata.name))
        .filter(() => choose.below(2) === 0);
      await Promise.all(ended.map((subject) => plane.delete(subject, { gracePeriodSeconds: 0 })));
      const refused = await performRefusable(plane, steps.slice(0, pause), manager);
      await plane.quotasSettled();
      seen.pauses++;
      expectNone(await grabAll(estate, next));

      refused.push(...(await performRefusable(plane, steps.slice(pause), manager)));
      if (refused.length > 0) {
        seen.held++;
        await plane.quotasSettled();
        expectNone(await grabAll(estate, next));
        await drainAndRepeat(plane, refused, manager);
      }
      await plane.policiesSettled();
      expectNone(await markNodes(plane, estate, next));
      const commit = { plane, before: estate, after: next, objects: nextObjects };
      if (putOff.length > 0) {
        seen.unpruned++;
        expectNone([...(await brokenInvariants({ ...commit, isPruned: false })), ...(await grabAll(next))]);
        expectNone(await teamFaults(plane, next));
        await perform(plane, putOff);
        await plane.policiesSettled();
      }
      [estate, objects] = [next, nextObjects];
      expectNone([
        ...(await brokenInvariants({ ...commit, isPruned: true })),
        ...(await teamFaults(plane, estate)),
        ...(await grabAll(estate)),
        ...(await unnamedLeftovers(estate, objects)),
      ]);
      expectNone(await takeNewWays(estate));
      if (process.env.GPU_TENANCY_CHANGES && (index + 1) % 25 === 0) {
        process.stderr.write(`${index + 1} changes: ${JSON.stringify(seen)}\n`);
      }
    }
    expect(seen.admitted).toBeGreaterThan(CHANGES + 7);
    expect([...waysTaken].sort()).toEqual(Object.keys(WAYS).sort());
    expect(seen.unpruned).toBeGreaterThan(0);
    expect(seen.leftOver).toBeGreaterThan(0);
  },
  120_000 + CHANGES * 20_000,
);
