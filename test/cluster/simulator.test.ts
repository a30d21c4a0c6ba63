import fc from 'fast-check';
import { ControlPlane, pod, ref, sharedControlPlane } from './harness';
import { quotasCaughtUp, schedulerCaughtUp } from './harness/sentinels';
import { deploy, runtimeClass } from './support';
import {
  GpuCluster,
  GpuModel,
  GpuTenant,
  MigPartitionedPool,
  Nodes,
  PoolGroup,
  PreemptionPolicy,
  PriorityLevel,
  SharedTimeSlicedPool,
} from '../../src';
import { ruleInMessage } from '../../src/admission/rules';
import { Simulator } from '../../src/commands/report/simulation/simulator';
import { Pod, PodRequest, World } from '../../src/commands/report/simulation/types';
import { worldOf } from '../../src/commands/report/simulation/world';
import { scopesOf } from '../../src/kube/quota';
import { indexOf } from '../../src/model/holdings';
import { poolSelector, toleratedTaints, tolerationOf } from '../../src/model/membership';
import { countsClass } from '../../src/model/quota-scopes';
import { ClusterModel } from '../../src/model/types';
import { unitOf } from '../../src/model/units';
import { conformanceOf } from '../../src/readings/conformance';
import { synthesized } from '../commands/report/clusters';
import { adminOf, newCluster, team, wholePool } from '../support/declare';

const SEEDS = [1, 2, 3];
const STEPS = 60;

/** Oversubscribed pools of each kind. Red holds two pools with one resource name, and so a quota for each. */
function declare() {
  const cluster = newCluster();
  const [red, blue, green] = ['red', 'blue', 'green'].map((name) => team(cluster, name, { trustDomain: 'staff' }));
  const big = wholePool(cluster, 'big', { nodes: Nodes.named(['big-1', 'big-2']) });
  [red, blue, green].forEach((tenant) => big.grant(tenant, { gpus: 6 }));
  wholePool(cluster, 'small', { gpusPerNode: 2 }).grant(red, { gpus: 1 });
  const mig = new MigPartitionedPool(cluster, 'mig', {
    gpu: GpuModel.A100_80GB,
    gpusPerNode: 1,
    nodes: Nodes.named(['mig-1', 'mig-2']),
    slices: { '3g.40gb': 1, '2g.20gb': 2 },
  });
  mig.grant(blue, { slices: { '2g.20gb': 3, '3g.40gb': 2 } });
  mig.grant(green, { slices: { '2g.20gb': 4 } });
  const shared = new SharedTimeSlicedPool(cluster, 'shared', {
    gpu: GpuModel.L4,
    gpusPerNode: 1,
    nodes: Nodes.named(['shared-1']),
    replicas: 2,
  });
  [red, green].forEach((tenant) => shared.grant(tenant, { shares: 2 }));
  return cluster;
}

const asks = (pool: string, unit: string, counts: number[], weight: number) => ({
  weight,
  arbitrary: fc.record({
    namespace: fc.constantFrom('red', 'blue', 'green'),
    pool: fc.constant(pool),
    unit: fc.constant(unit),
    count: fc.constantFrom(...counts),
  }),
});

/** A new pod, or a number that picks the pod to delete. */
const step = fc.oneof(
  asks('big', 'gpus', [1, 2, 2, 3, 3, 5], 6),
  asks('small', 'gpus', [1, 2], 1),
  asks('mig', '2g.20gb', [1, 1, 2], 3),
  asks('mig', '3g.40gb', [1, 2], 1),
  asks('shared', 'shares', [1, 1, 1, 2], 3),
  { weight: 4, arbitrary: fc.nat(1000) },
);

/** A group whose pools others hold too, priorities, a sandboxed pool and a suspended tenant. */
function declareTeams() {
  const cluster = newCluster();
  new PriorityLevel(cluster, 'urgent', { value: 100 });
  new PriorityLevel(cluster, 'patient', { value: 50, preemptionPolicy: PreemptionPolicy.NEVER });
  new PriorityLevel(cluster, 'spare', { value: -10 });
  const allowedPriorityClasses = ['urgent', 'patient', 'spare'];
  const [red, blue] = ['red', 'blue'].map((name) => team(cluster, name, { allowedPriorityClasses }));
  const first = wholePool(cluster, 'first');
  const second = wholePool(cluster, 'second', { gpusPerNode: 2, nodes: Nodes.named(['second-1', 'second-2']) });
  new PoolGroup(cluster, 'either', { pools: [first, second] }).grant(red, { gpus: 8 });
  first.grant(blue, { gpus: 4, isDefault: true });
  second.grant(blue, { gpus: 3 });
  second.grant(team(cluster, 'paused', { suspended: true }), { gpus: 2 });
  const vms = wholePool(cluster, 'vms', { gpusPerNode: 2, sandboxRuntimeClass: 'kata' });
  ['green', 'grey'].forEach((name) => vms.grant(team(cluster, name), { gpus: 2 }));
  return cluster;
}

const placing = (namespaces: string[], where: object, counts: number[], weight: number, priorities = ['']) => ({
  weight,
  arbitrary: fc
    .tuple(fc.constantFrom(...namespaces), fc.constantFrom(...counts), fc.constantFrom(...priorities))
    .map(([namespace, count, priority]) => ({
      namespace,
      unit: 'gpus',
      count,
      priority: priority || undefined,
      ...where,
    })),
});
const PRIORITIES = ['', 'urgent', 'patient', 'spare', 'spare'];
const teamStep = fc.oneof(
  placing(['red'], { pool: 'first', via: 'either' }, [1, 1, 2, 3], 6, PRIORITIES),
  placing(['blue'], { pool: 'first' }, [1, 2], 3, PRIORITIES),
  placing(['blue'], { pool: 'second' }, [1, 2], 2, PRIORITIES),
  placing(['green', 'grey'], { pool: 'vms' }, [1, 2, 2], 2),
  placing(['paused'], { pool: 'second' }, [1], 1),
  { weight: 4, arbitrary: fc.nat(1000) },
);

let plane: ControlPlane;
let model: ClusterModel;
let world: World;

async function install(cluster: GpuCluster) {
  plane = await sharedControlPlane();
  await plane.reset();
  await plane.apply([runtimeClass('kata')]);
  const output = synthesized((await deploy(plane, cluster)).objects);
  await schedulerCaughtUp(plane);
  [model, world] = [output.model, worldOf(conformanceOf(output))];
}

type PodMaker = (request: PodRequest, name: string) => ReturnType<typeof pod> | undefined;

/** The pod that a tenant would write, with or without a grant. */
const written: PodMaker = ({ namespace, pool: poolName, unit, count }, name) => {
  const pool = indexOf(model).pools.get(poolName)!;
  return pod(namespace, name, {
    limits: { [unitOf(pool, unit)!.resource]: String(count) },
    nodeSelector: poolSelector(model.settings, pool),
    tolerations: toleratedTaints(model.settings, pool).map(tolerationOf),
    priorityClassName:
      namespace === 'red' && ['big', 'small'].includes(poolName) ? `gpu-tenancy-pool-${poolName}` : undefined,
  });
};

/** The pod as the library places it. It refuses a part of a sandbox's node before any server sees it. */
const placedIn =
  (cluster: GpuCluster): PodMaker =>
  ({ namespace, pool, via, count, priority }, name) => {
    const options = { poolName: via ?? pool, count, priorityClassName: priority };
    const place = () => (cluster.node.findChild(namespace) as GpuTenant).placement(options);
    if (pool === 'vms' && count === 1) {
      expect(place).toThrow('takes all the GPUs of a node');
      return undefined;
    }
    const { resources, labels, ...spec } = place();
    return pod(namespace, name, { ...spec, limits: resources.limits, terminationGracePeriodSeconds: 0 });
  };

const CAUSES: Record<string, string> = {
  'one-share': 'one-share',
  'foreign-pool': 'no-grant',
  'ungranted-resource': 'no-grant',
  'pin-pool': 'no-grant',
  'inactive-tenant': 'closed',
};

/** Plays one sequence on both. The simulator is told which node and which victims the scheduler chose. */
class Replay {
  public readonly causes: string[] = [];
  private readonly simulator = new Simulator(world);
  private readonly names = new Map<Pod, string>();

  constructor(private readonly podFor: PodMaker) {}

  public async add(request: PodRequest, name: string) {
    const predicted = this.simulator.judge(request);
    const expectCause = (cause: string) =>
      expect({ name, request, cause: predicted.cause }).toEqual({ name, request, cause });
    this.causes.push(predicted.cause);
    const wanted = this.podFor(request, name);
    if (!wanted) {
      return expectCause('whole-node');
    }
    const created = await plane.try.create(wanted, { as: adminOf(request.namespace) });
    if (!created.ok) {
      const rule = ruleInMessage(created.message) ?? '';
      expect(predicted.verdict).toBe('refused');
      return expectCause(CAUSES[rule] ?? (/exceeded quota/.test(created.message) ? 'quota' : created.message));
    }
    const node = await (predicted.cause === 'preempts' ? plane.bound : plane.scheduled).call(
      plane,
      request.namespace,
      name,
    );
    expect({ name, request, verdict: predicted.verdict }).toEqual({ name, request, verdict: node ? 'runs' : 'waits' });
    const victims = await this.followEvictions();
    expect({ name, victims: victims.length }).toEqual({ name, victims: predicted.place?.victims.length ?? 0 });
    const admitted = this.simulator.admit(request);
    this.names.set(admitted, name);
    this.follow(admitted, node);
    // No kubelet sets it, and among equals the scheduler spares the oldest.
    const startTime = new Date(Date.UTC(2020, 0, 1, 0, 0, admitted.id)).toISOString();
    await plane.patch(wanted, { status: { startTime } }, { subresource: 'status' });
    if (request.via && predicted.cause === 'room') {
      expect({ name, pool: admitted.pool }).toEqual({ name, pool: predicted.place?.pool });
      this.causes.push(`on ${admitted.pool}`);
    }
    if (victims.length > 0) {
      await this.waitersStarted();
    }
  }

  public async remove(pick: number) {
    const { pods } = this.simulator;
    const leaving = pods[pick % pods.length];
    if (leaving) {
      await quotasCaughtUp(plane);
      await plane.delete(ref('Pod', this.names.get(leaving), leaving.namespace), { gracePeriodSeconds: 0 });
      this.simulator.remove(leaving);
      await this.waitersStarted();
    }
  }

  /** Throws if the scheduler has used a node on which the simulator sees no room. */
  private follow(simulated: Pod, node?: string) {
    if (node) {
      const { name, nodeNames } = world.pools.find((pool) => pool.nodeNames.includes(node))!;
      this.simulator.bind(simulated, name, nodeNames.indexOf(node));
    }
  }

  private async followEvictions(live?: any[]) {
    const left = new Set((live ?? (await plane.list('Pod'))).map(({ metadata }) => metadata.name));
    const victims = this.simulator.pods.filter((one) => !left.has(this.names.get(one)));
    victims.forEach((victim) => this.simulator.remove(victim));
    return victims;
  }

  private async quotaReleased(namespace: string) {
    await plane.waitFor('the quota to be released', async () => {
      const [pods, quotas] = await Promise.all([
        plane.list('Pod', { namespace }),
        plane.list('ResourceQuota', { namespace }),
      ]);
      return quotas.every(({ spec, status }) =>
        Object.entries(status.used ?? {}).every(([key, used]) => {
          const counted = pods.filter((live) => countsClass(scopesOf({ spec } as any), live.spec.priorityClassName));
          return (
            Number(used) ===
            counted.reduce(
              (total, live) =>
                total + Number(live.spec.containers[0].resources.limits[key.slice('requests.'.length)] ?? 0),
              0,
            )
          );
        }),
      );
    });
  }

  private async waitersStarted() {
    const waiting = () => this.simulator.pods.filter(({ node }) => node === undefined);
    await plane.waitFor('the scheduler to start every pod for which the simulator sees room', async () => {
      const live = await plane.list('Pod');
      const nodes = new Map(live.map(({ metadata, spec }) => [metadata.name, spec.nodeName]));
      await this.followEvictions(live);
      for (const waiter of waiting().filter((candidate) => nodes.get(this.names.get(candidate)))) {
        this.follow(waiter, nodes.get(this.names.get(waiter)));
        this.causes.push('started later');
      }
      return waiting().every((waiter) => this.simulator.explain(waiter).verdict === 'waits');
    });
    await Promise.all(world.namespaces.map(({ name }) => this.quotaReleased(name)));
    await quotasCaughtUp(plane);
  }
}

async function causesIn(steps: fc.Arbitrary<PodRequest | number>, podFor: PodMaker) {
  const causes = new Set<string>();
  for (const seed of SEEDS) {
    const replay = new Replay(podFor);
    for (const [index, next] of fc.sample(steps, { seed, numRuns: STEPS, unbiased: true }).entries()) {
      await (typeof next === 'number' ? replay.remove(next) : replay.add(next, `seed-${seed}-step-${index}`));
    }
    replay.causes.forEach((cause) => causes.add(cause));
    await Promise.all(world.namespaces.map(({ name }) => plane.deletePods(name)));
  }
  return [...causes].sort();
}

test("for seeded sequences of pods, the simulator's verdicts are those of the API server and the scheduler", async () => {
  await install(declare());
  expect(await causesIn(step, written)).toEqual([
    'fragmentation',
    'no-grant',
    'one-share',
    'pool-full',
    'quota',
    'room',
    'started later',
    'too-large',
  ]);
});

test('so are they with groups, priorities, sandboxes and a suspended tenant', async () => {
  const cluster = declareTeams();
  await install(cluster);
  expect(await causesIn(teamStep as fc.Arbitrary<PodRequest | number>, placedIn(cluster))).toEqual(
    expect.arrayContaining(['closed', 'on first', 'on second', 'pool-full', 'preempts', 'quota', 'whole-node']),
  );
});
