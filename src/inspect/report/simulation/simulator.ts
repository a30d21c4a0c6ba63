// Admission, quota and scheduling of GPU pods, in the order in which Kubernetes applies them. It runs in the page and in Node.
import { PodOutcome, Pod, PodRequest, SimNamespace, SimPool, SimQuota, SimUnit, World } from './types';
import { plural, sum } from '../../../model/collections';

interface QuotaUse {
  readonly name: string;
  readonly used: number;
  readonly hard: number;
}

type Target = Omit<PodRequest, 'count'>;

interface PoolUse {
  readonly pool: SimPool;
  readonly units: ReadonlyMap<string, SimUnit>;
  /** The slots of each unit on a node, in the order in which they are handed out. */
  readonly order: ReadonlyMap<string, readonly number[]>;
  /** By node, then by slot. Only nodes that have had a pod are here. */
  readonly holders: Map<number, Map<number, Pod>>;
}

export function nodeName({ name, nodeNames }: SimPool, node: number): string {
  return nodeNames[node] ?? `${name} node ${node + 1}`;
}

export class Simulator {
  private readonly namespaces: ReadonlyMap<string, SimNamespace>;
  private readonly pools: ReadonlyMap<string, PoolUse>;
  private readonly admitted = new Set<Pod>();
  private readonly quotaUsed = new Map<SimQuota, Map<string, number>>();
  private lastId = 0;

  constructor(private readonly world: World) {
    this.namespaces = new Map(world.namespaces.map((namespace) => [namespace.name, namespace]));
    this.pools = new Map(world.pools.map((pool) => (
      [pool.name, { pool, units: new Map(pool.units.map((unit) => [unit.id, unit])), order: handOutOrder(pool), holders: new Map() }]
    )));
  }

  /** Running and waiting, oldest first. */
  public get pods(): Pod[] {
    return [...this.admitted];
  }

  /** What would become of a new pod. */
  public judge(request: PodRequest): PodOutcome {
    return this.refusalOf(request) ?? this.overQuota(request, request.count) ?? this.chanceOf(request);
  }

  /** What a waiting pod waits for, or that it can run now. */
  public explain(pod: Pod): PodOutcome {
    return this.overQuota(pod, pod.count - pod.charged) ?? this.chanceOf(pod);
  }

  /** Creates a pod without scheduling it. A waiting pod counts against the quota too. */
  public admit(request: PodRequest): Pod {
    const { verdict, explanation } = this.judge(request);
    if (verdict === 'refused') {
      throw new Error(explanation);
    }
    const pod: Pod = { ...request, id: ++this.lastId, charged: 0, slots: [] };
    this.admitted.add(pod);
    this.chargeWhatFits(pod);
    return pod;
  }

  /** Runs a pod on a node, by default the emptiest with room: the scheduler spreads pods and does not pack GPUs. */
  public bind(pod: Pod, node = this.emptiestNodeFor(pod)): void {
    const slots = node === undefined ? [] : this.freeSlots(pod, node).slice(0, pod.count);
    if (node === undefined || slots.length < pod.count || pod.charged < pod.count) {
      throw new Error(`pod ${pod.id} cannot run there: ${this.explain(pod).explanation}`);
    }
    const { holders } = this.useOf(pod);
    const held = holders.get(node) ?? new Map<number, Pod>();
    slots.forEach((slot) => held.set(slot, pod));
    holders.set(node, held);
    Object.assign(pod, { node, slots });
  }

  /** Admits a pod and runs it if it can. */
  public submit(request: PodRequest): { outcome: PodOutcome; pod?: Pod } {
    const outcome = this.judge(request);
    const pod = outcome.verdict === 'refused' ? undefined : this.admit(request);
    if (pod && outcome.verdict === 'runs') {
      this.bind(pod);
    }
    return { outcome, pod };
  }

  /** Frees a pod's quota and GPUs, and schedules nothing in its place. */
  public remove(pod: Pod): void {
    if (this.admitted.delete(pod)) {
      pod.slots.forEach((slot) => this.useOf(pod).holders.get(pod.node ?? -1)?.delete(slot));
      this.charge(pod, -pod.charged);
      this.pods.filter(({ charged, count }) => charged < count).forEach((held) => this.chargeWhatFits(held));
    }
  }

  /** Runs the waiting pods that now can, oldest first, and returns them. */
  public retry(): Pod[] {
    const started: Pod[] = [];
    for (const pod of this.admitted) {
      if (pod.node === undefined && this.explain(pod).verdict === 'runs') {
        this.bind(pod);
        started.push(pod);
      }
    }
    return started;
  }

  public clear(): void {
    this.admitted.clear();
    this.quotaUsed.clear();
    this.pools.forEach(({ holders }) => holders.clear());
    this.lastId = 0;
  }

  public isGranted({ namespace, pool, unit }: Target): boolean {
    return known(this.namespaces, namespace).grants.some((grant) => grant.pool === pool && grant.units.includes(unit));
  }

  /** On all the nodes of the pool together. */
  public freeUnits(target: Target): number {
    const { pool, holders } = this.useOf(target);
    const untouched = (pool.nodeCount - holders.size) * this.unitOf(target).perNode;
    return untouched + sum([...holders.keys()].map((node) => this.freeSlots(target, node).length));
  }

  public holderOf(pool: string, node: number, slot: number): Pod | undefined {
    return this.pools.get(pool)?.holders.get(node)?.get(slot);
  }

  /** The quota with the least room for such pods; undefined if none caps them. */
  public quotaOf(target: Target): QuotaUse | undefined {
    const key = this.unitOf(target).quotaKey;
    const uses = this.quotasCounting(target).map((quota) => ({ name: quota.name, used: this.quotaUsed.get(quota)?.get(key) ?? 0, hard: quota.hard[key] }));
    return uses.sort((a, b) => (a.hard - a.used) - (b.hard - b.used))[0];
  }

  private refusalOf(request: PodRequest): PodOutcome | undefined {
    const { name, judged } = known(this.namespaces, request.namespace);
    const { noun, shared } = this.unitOf(request);
    if (!Number.isInteger(request.count) || request.count < 1) {
      throw new Error(`count is ${request.count}; use a whole number from 1`);
    }
    if (judged && !this.isGranted(request)) {
      return { verdict: 'refused', cause: 'no-grant', explanation: `${name} has no grant for ${noun}s of pool ${request.pool}, so admission refuses the pod.` };
    }
    if (shared && request.count > 1) {
      const explanation = `A second ${noun} gives a container no more of the GPU, so ${judged ? 'admission' : 'the node'} refuses the pod.`;
      return { verdict: 'refused', cause: 'one-share', explanation };
    }
    return undefined;
  }

  private overQuota(target: Target, amount: number): PodOutcome | undefined {
    const quota = this.quotaOf(target);
    if (!quota || amount === 0 || quota.used + amount <= quota.hard) {
      return undefined;
    }
    const { claims } = this.world;
    const limit = `${quota.name} caps ${this.unitOf(target).noun}s at ${quota.hard}, and running and waiting pods count for ${quota.used}`;
    return {
      verdict: claims ? 'waits' : 'refused',
      cause: 'quota',
      explanation: `Over quota: ${limit}. ${claims ? 'The pod is admitted, but its claims are not.' : `The pod asks for ${amount} more.`}`,
    };
  }

  private chanceOf(request: PodRequest): PodOutcome {
    const { noun, perNode } = this.unitOf(request);
    const { pool, holders } = this.useOf(request);
    if (request.count > perNode) {
      return { verdict: 'waits', cause: 'too-large', explanation: `A node of pool ${pool.name} has ${plural(perNode, noun)} and a pod cannot span nodes, so it waits forever.` };
    }
    const hasRoom = (node: number): boolean => this.freeSlots(request, node).length >= request.count;
    if (holders.size < pool.nodeCount || [...holders.keys()].some(hasRoom)) {
      return { verdict: 'runs', cause: 'room', explanation: `A node of pool ${pool.name} has room.` };
    }
    const free = this.freeUnits(request);
    const has = `pool ${pool.name} has ${plural(free, `free ${noun}`)}`;
    if (free >= request.count) {
      return { verdict: 'waits', cause: 'fragmentation', explanation: `Fragmentation: ${has}, but no one node has ${request.count}.` };
    }
    const lack = free === 0 ? `pool ${pool.name} has no free ${noun}` : `${has} and the pod needs ${request.count}`;
    const explanation = this.quotaOf(request)
      ? `Under quota, but ${lack}. A quota is a limit, and reserves nothing.`
      : `No quota caps it, but ${lack}.`;
    return { verdict: 'waits', cause: 'pool-full', explanation };
  }

  private emptiestNodeFor(pod: Pod): number | undefined {
    const { pool, holders } = this.useOf(pod);
    let best: { node: number; taken: number } | undefined;
    for (let node = 0; node < pool.nodeCount && best?.taken !== 0; node++) {
      const taken = holders.get(node)?.size ?? 0;
      if (taken < (best?.taken ?? Infinity) && this.freeSlots(pod, node).length >= pod.count) {
        best = { node, taken };
      }
    }
    return best?.node;
  }

  private freeSlots(target: Target, node: number): number[] {
    const { order, holders } = this.useOf(target);
    const held = holders.get(node);
    return known(order, target.unit).filter((slot) => !held?.has(slot));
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
    const { grants, quotas } = known(this.namespaces, target.namespace);
    const priorityClass = grants.find(({ pool }) => pool === target.pool)?.priorityClass ?? '';
    return quotas.filter(({ hard, priorityClasses, exceptClasses }) => (
      this.unitOf(target).quotaKey in hard && (priorityClasses?.includes(priorityClass) ?? !exceptClasses?.includes(priorityClass))
    ));
  }

  private useOf({ pool }: Target): PoolUse {
    return known(this.pools, pool);
  }

  private unitOf(target: Target): SimUnit {
    return known(this.useOf(target).units, target.unit);
  }
}

function known<T>(items: ReadonlyMap<string, T>, name: string): T {
  const item = items.get(name);
  if (item === undefined) {
    throw new Error(`the simulated cluster has no '${name}'`);
  }
  return item;
}

/** Shares are spread over the GPUs in turn, as the device plugin does. Whole GPUs and slices are taken in order. */
function handOutOrder({ gpus, units }: SimPool): Map<string, number[]> {
  const slots = gpus.flatMap((gpu) => gpu.map(({ unit }, round) => ({ unit, round }))).map((slot, index) => ({ ...slot, index }));
  return new Map(units.map(({ id, shared }) => [
    id,
    slots.filter(({ unit }) => unit === id).sort((a, b) => (shared ? a.round - b.round : 0)).map(({ index }) => index),
  ]));
}
