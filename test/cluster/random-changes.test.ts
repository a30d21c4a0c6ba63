// Random commits to a busy cluster. GPU_TENANCY_CHANGES and GPU_TENANCY_SEED make a longer or another run.
import { perform, stepsOf, TOOLS } from './fixtures/gitops-tools';
import { changed, chooser, declare, Estate, NODES, POOLS, TENANTS } from './fixtures/random-changes';
import { ControlPlane, KubeObject, pod, ref, startControlPlane } from './harness';
import { deploy } from './support';
import { auditDump } from '../../src/inspect/audit';
import { describeRef } from '../../src/inspect/references';
import { synthesizedFrom } from '../../src/inspect/synthesized';
import { adminOf, synth } from '../support/declare';

const CHANGES = Number(process.env.GPU_TENANCY_CHANGES ?? 8);
const SEED = Number(process.env.GPU_TENANCY_SEED ?? 1);
const KEY = 'gpu-tenancy/pool';

let plane: ControlPlane;
const serials = Object.fromEntries(TENANTS.map((tenant) => [tenant, 1_000_000]));
const seen = { admitted: 0, refused: 0, pauses: 0, leftOver: 0, uncounted: 0 };

const poolOf = ({ spec }: KubeObject): string => spec.nodeSelector[KEY];
const podsOf = (namespace: string) => plane.list('Pod', { namespace });
const capIn = ({ tenants }: Estate, tenant: string, pool: string) => (tenants[tenant]?.suspended ? 0 : tenants[tenant]?.grants[pool] ?? 0);

/** A pod's class cannot change, so it counts against another pool once the default moves or its group is split. Audit must name it. */
function isUncounted({ tenants }: Estate, tenant: string, subject: KubeObject) {
  const { defaultPool = '', grants = {}, grouped } = tenants[tenant] ?? {};
  const countedFor = subject.spec.priorityClassName?.replace('gpu-tenancy-pool-', '') ?? (defaultPool in grants ? defaultPool : poolOf(subject));
  return !grouped && countedFor !== poolOf(subject);
}

/** An admin takes all it can of every pool, under every priority class, and also through the role that it has bound to itself. */
async function grab(tenant: string, states: Estate[], classes: Array<string | undefined>): Promise<string[]> {
  const as = adminOf(tenant);
  const roleRef = { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'admin' };
  await plane.try.create({ ...ref('RoleBinding', 'self', tenant), roleRef, subjects: [{ kind: 'User', name: as.user }] }, { as });
  const faults = [];
  const pods = await podsOf(tenant);
  for (const pool of POOLS) {
    const cap = Math.max(...states.map((state) => capIn(state, tenant, pool)));
    const placed = { limits: { 'nvidia.com/gpu': 1 }, nodeSelector: { [KEY]: pool }, tolerations: [{ key: KEY, value: pool, effect: 'NoSchedule' }] };
    for (const priorityClassName of classes) {
      for (;;) {
        const { ok, body } = await plane.try.create(pod(tenant, `${tenant}${serials[tenant]++}`, { ...placed, priorityClassName }), { as });
        seen[ok ? 'admitted' : 'refused']++;
        if (!ok) break;
        const sharesCap = states.every((state) => state.tenants[tenant]?.grouped);
        const held = pods.filter((other) => (sharesCap || poolOf(other) === pool) && !states.some((state) => isUncounted(state, tenant, other))).length + 1;
        pods.push(body);
        if (held > cap || pods.length > 30) {
          const classesHeld = pods.map((other) => `${poolOf(other)} as ${other.spec.priorityClassName}`);
          faults.push(`${tenant} has ${held} on ${pool}, and its cap is ${cap}: ${classesHeld} under ${JSON.stringify(states.map(({ tenants }) => tenants[tenant]))}`);
          break;
        }
      }
    }
  }
  return faults;
}

/** Every pod that the declaration would not admit now must be named, itself or through its namespace. */
async function unnamedLeftovers(estate: Estate, objects: KubeObject[]): Promise<string[]> {
  const kinds = ['Node', 'Pod', 'Namespace', 'RoleBinding', 'ResourceQuota', 'ConfigMap', 'ValidatingAdmissionPolicy'];
  const live = (await Promise.all(kinds.map((kind) => plane.list(kind)))).flat();
  const { findings } = auditDump(live, { against: synthesizedFrom('dist', objects) });
  const named = new Set(findings.filter(({ id }) => ['would-refuse', 'foreign-pod', 'tenant-left-over', 'object-foreign'].includes(id))
    .flatMap((finding) => finding.objects.map(describeRef)));
  const pods = live.filter(({ kind, metadata }) => kind === 'Pod' && TENANTS.includes(metadata.namespace));
  const leftOver = pods.filter((subject) => {
    const { namespace } = subject.metadata;
    const fellows = pods.filter((other) => other.metadata.namespace === namespace && poolOf(other) === poolOf(subject));
    const isOnForeignNode = subject.spec.nodeName && !(estate.nodes[subject.spec.nodeName] in (estate.tenants[namespace]?.grants ?? {}));
    seen.uncounted += Number(isUncounted(estate, namespace, subject));
    return isOnForeignNode || isUncounted(estate, namespace, subject) || fellows.length > (estate.tenants[namespace]?.grants[poolOf(subject)] ?? 0);
  });
  seen.leftOver += leftOver.length;
  const bindings = live.filter(({ kind, metadata }) => kind === 'RoleBinding' && metadata.name === 'self');
  return [
    ...leftOver.filter(({ metadata }) => !named.has(`Pod ${metadata.namespace}/${metadata.name}`) && !named.has(`Namespace ${metadata.namespace}`)),
    ...bindings.filter(({ metadata }) => !named.has(`RoleBinding ${metadata.namespace}/self`)),
  ].map(({ kind, metadata }) => `audit does not name ${kind} ${metadata.namespace}/${metadata.name}`);
}

test(`through ${CHANGES} random changes, no tenant gains a GPU beyond its cap, and audit names what is left over`, async () => {
  plane = await startControlPlane();
  const choose = chooser(SEED);
  let estate: Estate = {
    nodes: { n1: 'x', n2: 'x', n3: 'y', n4: 'z' },
    tenants: { a: { grants: { x: 2 }, defaultPool: 'x' }, b: { grants: { x: 3, y: 1 } }, c: { grants: { y: 1, z: 1 }, grouped: true } },
  };
  let { objects } = await deploy(plane, declare(estate));
  const grabAll = async (...states: Estate[]) => {
    const classes = [undefined, ...POOLS.map((pool) => `gpu-tenancy-pool-${pool}`)];
    const rotated = [...classes.splice(choose.below(classes.length)), ...classes];
    return (await Promise.all(TENANTS.map((tenant) => grab(tenant, states, rotated)))).flat();
  };
  expect(await grabAll(estate)).toEqual([]);
  expect(seen.admitted).toBe(7);

  for (let index = 0; index < CHANGES; index++) {
    const { estate: next, what } = changed(estate, choose);
    const [tool, nextObjects] = [choose.oneOf(TOOLS), synth(declare(next))];
    const steps = stepsOf(tool, objects, nextObjects);
    const pause = choose.below(steps.length);
    const context = { index, what, tool, before: estate, after: next, pausedBefore: describeRef({ ...steps[pause]?.object.metadata, kind: steps[pause]?.object.kind }) };

    // Some work ends, so that there is room to take.
    const ended = (await Promise.all(TENANTS.map(podsOf))).flat().sort((a, b) => a.metadata.name.localeCompare(b.metadata.name)).filter(() => choose.below(2) === 0);
    await Promise.all(ended.map((subject) => plane.delete(subject, { gracePeriodSeconds: 0 })));
    await perform(plane, steps.slice(0, pause));
    await plane.quotasSettled();
    seen.pauses++;
    expect({ ...context, faults: await grabAll(estate, next) }).toEqual({ ...context, faults: [] });

    await perform(plane, steps.slice(pause));
    // As the discovery worker would.
    for (const node of NODES.filter((name) => estate.nodes[name] !== next.nodes[name])) {
      const value = next.nodes[node];
      await plane.patch(ref('Node', node), { metadata: { labels: { [KEY]: value } }, spec: { taints: [{ key: KEY, value, effect: 'NoSchedule' }] } });
    }
    await plane.policiesSettled();
    [estate, objects] = [next, nextObjects];
    expect({ ...context, faults: [...await grabAll(estate), ...await unnamedLeftovers(estate, objects)] }).toEqual({ ...context, faults: [] });
    if (process.env.GPU_TENANCY_CHANGES && (index + 1) % 25 === 0) {
      process.stderr.write(`${index + 1} changes: ${JSON.stringify(seen)}\n`);
    }
  }
  expect(seen.admitted).toBeGreaterThan(CHANGES + 7);
  expect(seen.leftOver).toBeGreaterThan(0);
}, 120_000 + CHANGES * 20_000);
