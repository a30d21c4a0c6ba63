// Random commits to a busy cluster. GPU_TENANCY_CHANGES and GPU_TENANCY_SEED make a longer or another run.
import { perform, stepsOf, TOOLS } from './fixtures/gitops-tools';
import { expectPeople } from './fixtures/people';
import {
  changed, chooser, declare, Estate, hasRdma, keyOf, NODES, OUR_KEY, peopleOf, POOLS, queuedPools, RACK_KEY, ROCE, switches, TENANTS,
} from './fixtures/random-changes';
import { attempt, poolOf, Way, WAYS, wrongVerdicts } from './fixtures/ways-to-a-pool';
import { ControlPlane, KubeObject, ref, sharedControlPlane } from './harness';
import { deploy } from './support';
import { describeRef } from '../../src/inspect/references';
import { synthesizedFrom } from '../../src/inspect/synthesized';
import { auditDump } from '../support/audit';
import { adminOf, synth } from '../support/declare';

const CHANGES = Number(process.env.GPU_TENANCY_CHANGES ?? 8);
const SEED = Number(process.env.GPU_TENANCY_SEED ?? 1);

let plane: ControlPlane;
const serials = Object.fromEntries(TENANTS.map((tenant) => [tenant, 1_000_000]));
const seen = { admitted: 0, refused: 0, pauses: 0, leftOver: 0, uncounted: 0 };
const waysTaken = new Set<Way>();
/** Kubernetes does not recount a quota when its classes change, so these stay uncounted for a while after the default moves back. */
const onceUncounted = new Set<string>();

const takesRdma = ({ spec }: KubeObject) => ROCE in spec.containers[0].resources.limits;
const podsOf = (namespace: string) => plane.list('Pod', { namespace });
const capIn = ({ tenants }: Estate, tenant: string, pool: string) => (tenants[tenant]?.suspended ? 0 : tenants[tenant]?.grants[pool] ?? 0);

/** A pod's class cannot change, so it counts against another pool once the default moves or its group is split. Audit must name it. */
function isUncounted({ tenants }: Estate, tenant: string, subject: KubeObject) {
  const { defaultPool = '', grants = {}, grouped } = tenants[tenant] ?? {};
  const countedFor = subject.spec.priorityClassName?.replace('gpu-tenancy-pool-', '') ?? (defaultPool in grants ? defaultPool : poolOf(subject));
  return !grouped && countedFor !== poolOf(subject);
}

/** What is wrong with having admitted the last of these pods, under the more generous of the states. */
function faultOf(tenant: string, pods: KubeObject[], states: Estate[], way: Way): string | undefined {
  const newest = pods[pods.length - 1];
  const pool = poolOf(newest);
  const isCounted = (other: KubeObject) => !onceUncounted.has(other.metadata.uid) && !states.some((state) => isUncounted(state, tenant, other));
  const counted = [...pods.slice(0, -1).filter(isCounted), newest];
  const sharesCap = states.every((state) => state.tenants[tenant]?.grouped);
  const held = counted.filter((other) => sharesCap || poolOf(other) === pool);
  const cap = Math.max(...states.map((state) => capIn(state, tenant, pool)));
  if (held.length > cap || pods.length > 30) {
    return `has ${held.length} on ${pool}, and its cap is ${cap}`;
  }
  if (takesRdma(newest) && held.filter(takesRdma).length > Number(states.some((state) => hasRdma(state, pool)))) {
    return 'has more RDMA devices than it was granted';
  }
  return way !== 'queue' && states.every((state) => queuedPools(state).includes(pool)) ? `went round the queue of ${pool}` : undefined;
}

/** An admin takes all it can of every pool, under every priority class, and also through the role that it has bound to itself. */
async function grab(tenant: string, states: Estate[], classes: Array<string | undefined>, { oneOf, below }: ReturnType<typeof chooser>): Promise<string[]> {
  const as = adminOf(tenant);
  const roleRef = { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'admin' };
  await plane.try.create({ ...ref('RoleBinding', 'self', tenant), roleRef, subjects: [{ kind: 'User', name: as.user }] }, { as });
  const faults = [];
  const pods = await podsOf(tenant);
  for (const pool of POOLS) {
    const opened = (Object.keys(WAYS) as Way[]).filter((way) => WAYS[way].isOpen(states, tenant, pool));
    const tries = [...opened.splice(below(opened.length)), ...opened]
      .flatMap((way) => [oneOf(classes), `gpu-tenancy-pool-${pool}`].map((name) => [name, way] as const));
    for (const [priorityClassName, way] of [...tries, ...classes.map((name) => [name, 'selector'] as const)]) {
      const aim = { estate: oneOf(states), tenant, pool, priorityClassName };
      while (faults.length === 0) {
        const { ok, body } = await attempt(plane, way, aim, `${tenant}${serials[tenant]++}`);
        seen[ok ? 'admitted' : 'refused']++;
        if (!ok) break;
        pods.push(body);
        waysTaken.add(way);
        const fault = faultOf(tenant, pods, states, way);
        if (fault) {
          faults.push(`by ${way}, ${tenant} ${fault}: ${pods.map((other) => `${poolOf(other)} as ${other.spec.priorityClassName}`)}`);
        }
      }
    }
  }
  return faults;
}

/** Whether the pod relies on a feature that is gone. Mutation may find a new pod like it another way. */
function lostItsFeature(estate: Estate, subject: KubeObject): boolean {
  const { tolerationOnly, mutation } = estate.features;
  const { nodeSelector, tolerations } = subject.spec;
  const key = keyOf(estate, poolOf(subject));
  const isPinned = nodeSelector?.[key] !== undefined || (tolerationOnly && tolerations.some((toleration: { key: string }) => toleration.key === key));
  return (takesRdma(subject) && !hasRdma(estate, poolOf(subject))) || (!isPinned && !mutation);
}

/** Every pod that the declaration would not admit now must be named, itself or through its namespace. */
async function unnamedLeftovers(estate: Estate, objects: KubeObject[]): Promise<string[]> {
  const kinds = ['Node', 'Pod', 'Namespace', 'RoleBinding', 'ResourceQuota', 'ConfigMap', 'ValidatingAdmissionPolicy'];
  const live = (await Promise.all(kinds.map((kind) => plane.list(kind)))).flat();
  const { findings } = auditDump(live, { against: synthesizedFrom('dist', objects) });
  const namedBy = (...ids: string[]) => new Set(findings.filter(({ id }) => ids.includes(id)).flatMap((finding) => finding.objects.map(describeRef)));
  const [named, stranded] = [namedBy('would-refuse', 'pod-uncounted', 'foreign-pod', 'tenant-left-over', 'object-foreign'), namedBy('would-strand')];
  const pods = live.filter(({ kind, metadata }) => kind === 'Pod' && TENANTS.includes(metadata.namespace));
  const leftOver = pods.filter((subject) => {
    const { namespace } = subject.metadata;
    const fellows = pods.filter((other) => other.metadata.namespace === namespace && poolOf(other) === poolOf(subject));
    const isOnForeignNode = subject.spec.nodeName && !(estate.nodes[subject.spec.nodeName] in (estate.tenants[namespace]?.grants ?? {}));
    if (isUncounted(estate, namespace, subject)) {
      seen.uncounted++;
      onceUncounted.add(subject.metadata.uid);
    }
    // Where tolerations suffice, a pod with a pool's earlier marks is still admitted, and finds no node.
    const isStranded = stranded.has(`Pod ${namespace}/${subject.metadata.name}`);
    return isOnForeignNode || isUncounted(estate, namespace, subject) || (lostItsFeature(estate, subject) && !isStranded)
      || fellows.length > (estate.tenants[namespace]?.grants[poolOf(subject)] ?? 0);
  });
  seen.leftOver += leftOver.length;
  const bindings = live.filter(({ kind, metadata }) => kind === 'RoleBinding' && metadata.name === 'self');
  return [
    ...leftOver.filter(({ metadata }) => !named.has(`Pod ${metadata.namespace}/${metadata.name}`) && !named.has(`Namespace ${metadata.namespace}`)),
    ...bindings.filter(({ metadata }) => !named.has(`RoleBinding ${metadata.namespace}/self`)),
  ].map(({ kind, metadata, spec = {} }) => `audit does not name ${kind} ${metadata.namespace}/${metadata.name} ${JSON.stringify(spec)}`);
}

test(`through ${CHANGES} random changes, no tenant gains a GPU beyond its cap, and audit names what is left over`, async () => {
  plane = await sharedControlPlane();
  const choose = chooser(SEED);
  const features = switches(choose);
  let estate: Estate = {
    nodes: { n1: 'x', n2: 'x', n3: 'y', n4: 'z' },
    tenants: { a: { grants: { x: 2 }, defaultPool: 'x' }, b: { grants: { x: 3, y: 1 } }, c: { grants: { y: 1, z: 1 }, grouped: true } },
    features: {},
  };
  let { objects } = await deploy(plane, declare(estate));
  const grabAll = async (...states: Estate[]) => {
    const classes = [undefined, ...POOLS.map((pool) => `gpu-tenancy-pool-${pool}`)];
    const rotated = [...classes.splice(choose.below(classes.length)), ...classes];
    return (await Promise.all(TENANTS.map((tenant) => grab(tenant, states, rotated, chooser(choose.below(2 ** 32)))))).flat();
  };
  expect(await grabAll(estate)).toEqual([]);
  expect(seen.admitted).toBe(7);

  for (let index = 0; index < CHANGES; index++) {
    const { estate: next, what } = changed(estate, choose, features.next().value);
    const [tool, nextObjects] = [choose.oneOf(TOOLS), synth(declare(next))];
    const steps = stepsOf(tool, objects, nextObjects);
    const pause = choose.below(steps.length);
    const context = { index, what, tool, before: estate, after: next, pausedBefore: describeRef({ ...steps[pause]?.object.metadata, kind: steps[pause]?.object.kind }) };
    const expectNone = (faults: string[]) => expect(faults.map((fault) => `${fault} in ${JSON.stringify(context)}`)).toEqual([]);

    // Some work ends, so that there is room to take.
    const ended = (await Promise.all(TENANTS.map(podsOf))).flat().sort((a, b) => a.metadata.name.localeCompare(b.metadata.name)).filter(() => choose.below(2) === 0);
    await Promise.all(ended.map((subject) => plane.delete(subject, { gracePeriodSeconds: 0 })));
    await perform(plane, steps.slice(0, pause));
    await plane.quotasSettled();
    seen.pauses++;
    expectNone(await grabAll(estate, next));

    await perform(plane, steps.slice(pause));
    // As the discovery worker would.
    for (const node of NODES) {
      const [key, value] = [keyOf(next, next.nodes[node]), next.nodes[node]];
      const labels = { [OUR_KEY]: null, [RACK_KEY]: null, [key]: value };
      await plane.patch(ref('Node', node), { metadata: { labels }, spec: { taints: [{ key, value, effect: 'NoSchedule' }] } });
    }
    await plane.policiesSettled();
    [estate, objects] = [next, nextObjects];
    await Promise.all(Object.entries(next.tenants).map(([name, { suspended }]) => expectPeople(plane, name, peopleOf(next, name), !suspended)));
    expectNone([...await wrongVerdicts(plane, estate), ...await grabAll(estate), ...await unnamedLeftovers(estate, objects)]);
    if (process.env.GPU_TENANCY_CHANGES && (index + 1) % 25 === 0) {
      process.stderr.write(`${index + 1} changes: ${JSON.stringify(seen)}\n`);
    }
  }
  expect(seen.admitted).toBeGreaterThan(CHANGES + 7);
  expect([...waysTaken].sort()).toEqual(Object.keys(WAYS).sort());
  expect(seen.leftOver).toBeGreaterThan(0);
}, 120_000 + CHANGES * 20_000);
