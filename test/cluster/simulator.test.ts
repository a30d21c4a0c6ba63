import fc from 'fast-check';
import { ControlPlane, pod, ref, sharedControlPlane } from './harness';
import { quotasCaughtUp, schedulerCaughtUp } from './harness/sentinels';
import { deploy } from './support';
import { GpuModel, MigPartitionedPool, Nodes, SharedTimeSlicedPool } from '../../src';
import { ruleInMessage } from '../../src/admission/rules';
import { conformanceOf } from '../../src/inspect/conformance';
import { Simulator } from '../../src/inspect/report/simulation/simulator';
import { Pod, PodRequest, World } from '../../src/inspect/report/simulation/types';
import { worldOf } from '../../src/inspect/report/simulation/world';
import { indexOf } from '../../src/model/holdings';
import { poolSelector, toleratedTaints, tolerationOf } from '../../src/model/membership';
import { ClusterModel } from '../../src/model/types';
import { unitOf } from '../../src/model/units';
import { synthesized } from '../inspect/report/clusters';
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
    gpu: GpuModel.A100_80GB, gpusPerNode: 1, nodes: Nodes.named(['mig-1', 'mig-2']), slices: { '3g.40gb': 1, '2g.20gb': 2 },
  });
  mig.grant(blue, { slices: { '2g.20gb': 3, '3g.40gb': 2 } });
  mig.grant(green, { slices: { '2g.20gb': 4 } });
  const shared = new SharedTimeSlicedPool(cluster, 'shared', { gpu: GpuModel.L4, gpusPerNode: 1, nodes: Nodes.named(['shared-1']), replicas: 2 });
  [red, green].forEach((tenant) => shared.grant(tenant, { shares: 2 }));
  return cluster;
}

const asks = (pool: string, unit: string, counts: number[], weight: number) => (
  { weight, arbitrary: fc.record({ namespace: fc.constantFrom('red', 'blue', 'green'), pool: fc.constant(pool), unit: fc.constant(unit), count: fc.constantFrom(...counts) }) }
);

/** A new pod, or a number that picks the pod to delete. */
const step = fc.oneof(
  asks('big', 'gpus', [1, 2, 2, 3, 3, 5], 6),
  asks('small', 'gpus', [1, 2], 1),
  asks('mig', '2g.20gb', [1, 1, 2], 3),
  asks('mig', '3g.40gb', [1, 2], 1),
  asks('shared', 'shares', [1, 1, 1, 2], 3),
  { weight: 4, arbitrary: fc.nat(1000) },
);

let plane: ControlPlane;
let model: ClusterModel;
let world: World;

beforeAll(async () => {
  plane = await sharedControlPlane();
  const output = synthesized((await deploy(plane, declare())).objects);
  await schedulerCaughtUp(plane);
  [model, world] = [output.model, worldOf(conformanceOf(output))];
});

/** The pod that a tenant would write, with or without a grant. */
function podFor({ namespace, pool: poolName, unit, count }: PodRequest, name: string) {
  const pool = indexOf(model).pools.get(poolName)!;
  return pod(namespace, name, {
    limits: { [unitOf(pool, unit)!.resource]: String(count) },
    nodeSelector: poolSelector(model.settings, pool),
    tolerations: toleratedTaints(model.settings, pool).map(tolerationOf),
    priorityClassName: namespace === 'red' && ['big', 'small'].includes(poolName) ? `gpu-tenancy-pool-${poolName}` : undefined,
  });
}

/** Plays one sequence on both. The simulator is told which node the scheduler chose, and nothing else. */
class Replay {
  public readonly causes: string[] = [];
  private readonly simulator = new Simulator(world);
  private readonly names = new Map<Pod, string>();

  public async add(request: PodRequest, name: string) {
    const predicted = this.simulator.judge(request);
    const created = await plane.try.create(podFor(request, name), { as: adminOf(request.namespace) });
    const node = created.ok ? await plane.scheduled(request.namespace, name) : undefined;
    expect({ name, request, verdict: predicted.verdict }).toEqual({ name, request, verdict: !created.ok ? 'refused' : node ? 'runs' : 'waits' });
    this.causes.push(predicted.cause);
    if (!created.ok) {
      const rule = ruleInMessage(created.message);
      const causes: Record<string, string> = { 'one-share': 'one-share', 'foreign-pool': 'no-grant', 'ungranted-resource': 'no-grant', 'pin-pool': 'no-grant' };
      expect(predicted.cause).toBe(rule ? causes[rule] : /exceeded quota/.test(created.message) ? 'quota' : created.message);
      return;
    }
    const admitted = this.simulator.admit(request);
    this.names.set(admitted, name);
    this.follow(admitted, node);
  }

  public async remove(pick: number) {
    const { pods } = this.simulator;
    const leaving = pods[pick % pods.length];
    if (leaving) {
      await quotasCaughtUp(plane);
      await plane.delete(ref('Pod', this.names.get(leaving), leaving.namespace), { gracePeriodSeconds: 0 });
      this.simulator.remove(leaving);
      await this.quotaReleased(leaving.namespace);
      await this.waitersStarted();
    }
  }

  /** Throws if the scheduler has used a node on which the simulator sees no room. */
  private follow(simulated: Pod, node?: string) {
    if (node) {
      this.simulator.bind(simulated, world.pools.find(({ name }) => name === simulated.pool)!.nodeNames.indexOf(node));
    }
  }

  private async quotaReleased(namespace: string) {
    await plane.waitFor('the quota to be released', async () => {
      const [pods, quotas] = await Promise.all([plane.list('Pod', { namespace }), plane.list('ResourceQuota', { namespace })]);
      return quotas.every(({ spec, status }) => Object.entries(status.used).every(([key, used]) => {
        const { operator = 'NotIn', values = [] } = spec.scopeSelector?.matchExpressions[0] ?? {};
        const counted = pods.filter((live) => values.includes(live.spec.priorityClassName) === (operator === 'In'));
        return Number(used) === counted.reduce((total, live) => total + Number(live.spec.containers[0].resources.limits[key.slice('requests.'.length)] ?? 0), 0);
      }));
    });
    await quotasCaughtUp(plane);
  }

  private async waitersStarted() {
    const waiting = () => this.simulator.pods.filter(({ node }) => node === undefined);
    await plane.waitFor('the scheduler to start every pod for which the simulator sees room', async () => {
      const nodes = new Map((await plane.list('Pod')).map(({ metadata, spec }) => [metadata.name, spec.nodeName]));
      for (const waiter of waiting().filter((candidate) => nodes.get(this.names.get(candidate)))) {
        this.follow(waiter, nodes.get(this.names.get(waiter)));
        this.causes.push('started later');
      }
      return waiting().every((waiter) => this.simulator.explain(waiter).verdict === 'waits');
    });
  }
}

test('for seeded sequences of pods, the simulator\'s verdicts are those of the API server and the scheduler', async () => {
  const causes = new Set<string>();
  for (const seed of SEEDS) {
    const replay = new Replay();
    for (const [index, next] of fc.sample(step, { seed, numRuns: STEPS, unbiased: true }).entries()) {
      await (typeof next === 'number' ? replay.remove(next) : replay.add(next, `seed-${seed}-step-${index}`));
    }
    replay.causes.forEach((cause) => causes.add(cause));
    await Promise.all(world.namespaces.map(({ name }) => plane.deletePods(name)));
  }
  expect([...causes].sort()).toEqual(['fragmentation', 'no-grant', 'one-share', 'pool-full', 'quota', 'room', 'started later', 'too-large']);
});
