// Admission, quota, queues and scheduling of GPU pods, in the order in which a cluster applies them. It runs in the
// page and in Node.
import { borrowersToEvict, nodeFreedBy, preemption } from './evictions';
import { known } from './known';
import { Machines } from './machines';
import {
  PodOutcome,
  Pod,
  PodRequest,
  SimGrant,
  SimNamespace,
  SimPriority,
  SimQuota,
  SimUnit,
  Target,
  World,
} from './types';
import { inScopes, traitsOf } from '../../../kube/quota';
import { groupBy, plural, sum } from '../../../util/collections';

interface QuotaUse {
  readonly name: string;
  readonly used: number;
  readonly hard: number;
}

const refused = (cause: PodOutcome['cause'], explanation: string): PodOutcome => ({
  verdict: 'refused',
  cause,
  explanation,
});
const waits = (cause: PodOutcome['cause'], explanation: string): PodOutcome => ({
  verdict: 'waits',
  cause,
  explanation,
});

export class Simulator {
  private readonly namespaces: ReadonlyMap<string, SimNamespace>;
  private readonly pools: ReadonlyMap<string, Machines>;
  private readonly admitted = new Set<Pod>();
  private readonly byTenant = new Map<string, Set<Pod>>();
  private readonly quotaUsed = new Map<SimQuota, Map<string, number>>();
  private lastId = 0;

  constructor(private readonly world: World) {
    this.namespaces = new Map(world.namespaces.map((namespace) => [namespace.name, namespace]));
    this.pools = new Map(world.pools.map((pool) => [pool.name, new Machines(pool)]));
  }

  /** Running and waiting, oldest first. */
  public get pods(): Pod[] {
    return [...this.admitted];
  }

  /** What would become of a new pod. */
  public judge(request: PodRequest): PodOutcome {
    return this.barrierTo(request) ?? this.chanceOf(request);
  }

  /** What keeps a new pod from the scheduler. */
  public barrierTo(request: PodRequest): PodOutcome | undefined {
    return this.refusalOf(request) ?? this.overQuota(request, request.count) ?? this.overQueue(request);
  }

  /** What a waiting pod waits for, or that it can run now. */
  public explain(pod: Pod): PodOutcome {
    return this.overQuota(pod, pod.count - pod.charged) ?? this.overQueue(pod) ?? this.chanceOf(pod);
  }

  /** Creates a pod without scheduling it. A waiting pod counts against the quota too. */
  public admit(request: PodRequest): Pod {
    const barrier = this.barrierTo(request);
    if (barrier?.verdict === 'refused') {
      throw new Error(barrier.explanation);
    }
    const pod: Pod = { ...request, id: ++this.lastId, charged: 0, slots: [] };
    this.admitted.add(pod);
    this.byTenant.set(this.tenantOf(pod), (this.byTenant.get(this.tenantOf(pod)) ?? new Set<Pod>()).add(pod));
    this.chargeWhatFits(pod);
    return pod;
  }

  /** Runs a pod on a node that has room, by default the emptiest of its pool. */
  public bind(pod: Pod, pool = pod.pool, node = this.machinesOf(pool).emptiestNodeFor(pod.unit, pod.count)): void {
    const machines = this.machinesOf(pool);
    const slots = node === undefined ? [] : machines.freeSlots(pod.unit, node).slice(0, pod.count);
    if (node === undefined || slots.length < pod.count || pod.charged < pod.count) {
      throw new Error(`pod ${pod.id} cannot run there: ${this.explain(pod).explanation}`);
    }
    machines.seat(pod, node, slots);
  }

  /** Admits a pod and runs it if it can. */
  public submit(request: PodRequest): { outcome: PodOutcome; pod?: Pod } {
    const outcome = this.judge(request);
    const pod = outcome.verdict === 'refused' ? undefined : this.admit(request);
    if (pod) {
      this.start(pod, outcome);
    }
    return { outcome, pod };
  }

  /** Frees a pod's quota and GPUs, and schedules nothing in its place. */
  public remove(pod: Pod): void {
    if (this.admitted.delete(pod)) {
      this.byTenant.get(this.tenantOf(pod))?.delete(pod);
      this.machinesOf(pod.pool).unseat(pod);
      this.charge(pod, -pod.charged);
      this.pods.filter(({ charged, count }) => charged < count).forEach((held) => this.chargeWhatFits(held));
    }
  }

  /** Runs the waiting pods that now can, the highest and then the oldest first, and returns them. */
  public retry(): Pod[] {
    const waiting = this.pods.filter(({ node }) => node === undefined);
    return waiting
      .sort((a, b) => this.priorityOf(b).value - this.priorityOf(a).value)
      .filter((pod) => this.start(pod, this.explain(pod)));
  }

  public clear(): void {
    [this.admitted, this.byTenant, this.quotaUsed, ...this.pools.values()].forEach((state) => state.clear());
    this.lastId = 0;
  }

  public machinesOf(pool: string): Machines {
    return known(this.pools, pool);
  }

  public tenantOf({ namespace }: Target): string {
    return known(this.namespaces, namespace).tenant;
  }

  /** The ways that such a pod may take, in order. There are none without a grant. */
  public grantsFor({ namespace, pool, via, unit }: Target): SimGrant[] {
    return known(this.namespaces, namespace).grants.filter(
      (grant) => (via ? grant.via === via : grant.pool === pool && !grant.isLoan) && grant.units.includes(unit),
    );
  }

  /** The quota with the least room for such pods; undefined if none caps them. */
  public quotaOf(target: Target): QuotaUse | undefined {
    const key = this.unitOf(target).quotaKey;
    const uses = this.quotasCounting(target).map((quota) => ({
      name: quota.name,
      used: this.quotaUsed.get(quota)?.get(key) ?? 0,
      hard: quota.hard[key],
    }));
    return uses.sort((a, b) => a.hard - a.used - (b.hard - b.used))[0];
  }

  /** A preempted pod is deleted. One that Kueue evicts goes back to its queue. */
  private start(pod: Pod, { cause, place }: PodOutcome): boolean {
    for (const victim of place?.victims ?? []) {
      if (cause === 'reclaims') {
        this.machinesOf(victim.pool).unseat(victim);
      } else {
        this.remove(victim);
      }
    }
    if (place) {
      this.bind(pod, place.pool, place.node);
    }
    return place !== undefined;
  }

  private refusalOf(request: PodRequest): PodOutcome | undefined {
    const { name, judged, closed } = known(this.namespaces, request.namespace);
    const { noun, shared, perNode } = this.unitOf(request);
    if (!Number.isInteger(request.count) || request.count < 1) {
      throw new Error(`count is ${request.count}; use a whole number from 1`);
    }
    if (closed) {
      const state = closed === 'suspended' ? 'is suspended' : 'has lost the quota that shows it to be active';
      return refused('closed', `${name} ${state}, so admission refuses every new pod.`);
    }
    if (judged && this.grantsFor(request).length === 0) {
      return refused(
        'no-grant',
        `${name} has no grant for ${noun}s of pool ${request.pool}, so admission refuses the pod.`,
      );
    }
    if (shared && request.count > 1) {
      const refuser = judged ? 'admission' : 'the node';
      return refused(
        'one-share',
        `A second ${noun} gives a container no more of the GPU, so ${refuser} refuses the pod.`,
      );
    }
    if (this.machinesOf(request.pool).pool.isSandboxed && request.count !== perNode) {
      return refused('whole-node', `A sandbox takes all ${perNode} GPUs of a node, so no other count can be placed.`);
    }
    return undefined;
  }

  private overQuota(target: Target, amount: number): PodOutcome | undefined {
    const quota = this.quotaOf(target);
    if (!quota || amount === 0 || quota.used + amount <= quota.hard) {
      return undefined;
    }
    const limit =
      `Over quota: ${quota.name} caps ${this.unitOf(target).noun}s at ${quota.hard}, ` +
      `and running and waiting pods count for ${quota.used}.`;
    return this.world.claims
      ? waits('quota', `${limit} The pod is admitted, but its claims are not.`)
      : refused('quota', `${limit} The pod asks for ${amount} more.`);
  }

  /** One queue serves all of a tenant's namespaces. */
  private overQueue(request: PodRequest): PodOutcome | undefined {
    const [grant] = this.grantsFor(request);
    if (!grant || !this.machinesOf(grant.pool).pool.isQueued) {
      return undefined;
    }
    const parts = this.grantsFor({ ...request, via: grant.via });
    const [held, cap] = [sum(parts.map(({ pool }) => this.heldOn(pool, request))), grant.caps[request.unit]];
    return held + request.count > cap
      ? waits('queue', `Its tenant runs ${held} of the ${cap} that its queue admits, so the pod waits there.`)
      : undefined;
  }

  private chanceOf(request: PodRequest): PodOutcome {
    const { unit, count } = request;
    const names = request.via ? this.grantsFor(request).map(({ pool }) => pool) : [request.pool];
    const pools = names.map((name) => this.machinesOf(name));
    for (const machines of pools) {
      const node = machines.emptiestNodeFor(unit, count);
      if (node !== undefined) {
        const place = { pool: machines.pool.name, node, victims: [] };
        return { verdict: 'runs', cause: 'room', explanation: `A node of pool ${place.pool} has room.`, place };
      }
    }
    return (
      (pools[0].pool.isQueued ? this.reclaiming(request) : this.preempting(request, pools)) ?? this.lack(request, pools)
    );
  }

  private preempting(request: PodRequest, pools: readonly Machines[]): PodOutcome | undefined {
    const place = this.priorityOf(request).preempts && preemption(request, pools, (pod) => this.priorityOf(pod).value);
    const explanation = 'No node has room, so the scheduler evicts pods of lower priority.';
    return place ? { verdict: 'runs', cause: 'preempts', explanation, place } : undefined;
  }

  private reclaiming(request: PodRequest): PodOutcome | undefined {
    const { unit, count } = request;
    const grant = this.grantsFor(request).find(
      ({ pool, guaranteed }) => this.heldOn(pool, request) + count <= (guaranteed[unit] ?? 0),
    );
    if (!grant) {
      return undefined;
    }
    const machines = this.machinesOf(grant.pool);
    const running = machines.usedNodes.flatMap((node) => machines.podsOn(node, unit));
    const borrowed = [...groupBy(running, (pod) => this.tenantOf(pod))].map(([tenant, [pod]]): [string, number] => {
      const guaranteed = this.grantsFor({ ...pod, via: undefined })[0]?.guaranteed[unit] ?? 0;
      return [tenant, this.heldOn(grant.pool, pod) - guaranteed];
    });
    const victims = borrowersToEvict(request, machines, new Map(borrowed), (pod) => this.tenantOf(pod));
    const node = nodeFreedBy(victims, request, machines);
    const claim = `It is within its guarantee of ${grant.guaranteed[unit]}, which Kueue reclaims from borrowers`;
    if (node !== undefined) {
      return {
        verdict: 'runs',
        cause: 'reclaims',
        explanation: `${claim}.`,
        place: { pool: grant.pool, node, victims },
      };
    }
    return victims.length > 0 && count <= machines.unit(unit).perNode
      ? waits('fragmentation', `${claim}. But Kueue counts the pool and not its nodes, and no one node gets ${count}.`)
      : undefined;
  }

  private lack(request: PodRequest, pools: readonly Machines[]): PodOutcome {
    const { unit, count } = request;
    const { noun } = this.unitOf(request);
    const where = pools.length > 1 ? `group ${request.via}` : `pool ${pools[0].pool.name}`;
    const perNode = Math.max(...pools.map((machines) => machines.unit(unit).perNode));
    if (count > perNode) {
      const size = `A node of ${where} has ${plural(perNode, noun)}`;
      return waits('too-large', `${size} and a pod cannot span nodes, so it waits forever.`);
    }
    const free = sum(pools.map((machines) => machines.freeUnits(unit)));
    const has = `${where} has ${plural(free, `free ${noun}`)}`;
    if (free >= count) {
      return waits('fragmentation', `Fragmentation: ${has}, but no one node has ${count}.`);
    }
    const lack = free === 0 ? `${where} has no free ${noun}` : `${has} and the pod needs ${count}`;
    if (pools[0].pool.isQueued) {
      return waits('pool-full', `Beyond its guarantee a tenant only borrows idle GPUs, and ${lack}.`);
    }
    return waits(
      'pool-full',
      this.quotaOf(request)
        ? `Under quota, but ${lack}. A quota is a limit, and reserves nothing.`
        : `No quota caps it, but ${lack}.`,
    );
  }

  /** By the running pods of the target's tenant. */
  private heldOn(pool: string, target: Target): number {
    const pods = [...(this.byTenant.get(this.tenantOf(target)) ?? [])];
    const there = pods.filter((pod) => pod.node !== undefined && pod.pool === pool && pod.unit === target.unit);
    return sum(there.map(({ count }) => count));
  }

  private priorityOf({ namespace, priority = '' }: PodRequest): SimPriority {
    const { priorities } = known(this.namespaces, namespace);
    return priorities.find(({ name }) => name === priority) ?? priorities[0];
  }

  private chargeWhatFits(pod: Pod): void {
    const { hard, used } = this.quotaOf(pod) ?? { hard: Infinity, used: 0 };
    this.charge(pod, Math.min(pod.count - pod.charged, Math.floor(hard - used)));
  }

  private charge(pod: Pod, amount: number): void {
    const key = this.unitOf(pod).quotaKey;
    for (const quota of this.quotasCounting(pod)) {
      const used = this.quotaUsed.get(quota) ?? new Map<string, number>();
      this.quotaUsed.set(quota, used.set(key, (used.get(key) ?? 0) + amount));
    }
    pod.charged += amount;
  }

  private quotasCounting(target: Target): SimQuota[] {
    const { defaults, quotas } = known(this.namespaces, target.namespace);
    const traits = traitsOf(
      { priorityClassName: this.grantsFor(target)[0]?.priorityClass, containers: [{}] },
      defaults,
    );
    return quotas.filter(({ hard, scopes }) => this.unitOf(target).quotaKey in hard && inScopes(scopes, traits));
  }

  private unitOf({ pool, unit }: Target): SimUnit {
    return this.machinesOf(pool).unit(unit);
  }
}
