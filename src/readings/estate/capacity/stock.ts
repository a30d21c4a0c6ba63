// What each node and each pool has, who holds it, and what is free.
import { claimedResource, Hold, holdsIn } from './holds';
import { Counts } from '../../../kube/object';
import { resourceQuotaKey } from '../../../kube/quota';
import { hasLabels } from '../../../kube/selectors';
import { describeTaint, repelling, untolerated } from '../../../kube/taints';
import { poolSelector, toleratedTaints, tolerationOf } from '../../../model/membership';
import { quotaKeyOf } from '../../../model/quotas';
import { ClusterSettings, PoolModel } from '../../../model/types';
import { GPUS, namedNodes, nodeCount, SHARES, Unit, unitsOf } from '../../../model/units';
import { profileOfResource } from '../../../nvidia/resources';
import { groupBy, memoize, sortedBy, sum } from '../../../util/collections';
import { NodeFacts } from '../snapshot/nodes';
import { ClusterView } from '../view';

/** Why a node takes no new pod of its pool. */
export interface Outage {
  readonly cause: 'missing' | 'not-ready' | 'cordoned' | 'tainted' | 'unlabelled';
  /** The taint. */
  readonly detail?: string;
}

/** The capacity is the sum of the next three. */
export interface Amounts {
  readonly capacity: number;
  /** All of a dead node, what is idle on one that takes no pods, and what a node fails to advertise. */
  readonly unavailable: number;
  readonly inUse: number;
  readonly free: number;
  /** The most that one more pod can get. */
  readonly largestFit: number;
}

export interface NodeUnit extends Amounts {
  /** What the node offers to the scheduler. */
  readonly advertised: number;
  /** Also those on a dead node, which still count against their quota. */
  readonly holds: readonly Hold[];
}

export interface NodeStock {
  readonly name: string;
  /** Undefined for a named node that is not in the cluster. */
  readonly facts?: NodeFacts;
  readonly outage?: Outage;
  /** By resource, for each of its pool's units. */
  readonly units: ReadonlyMap<string, NodeUnit>;
  /** The `cpu`, `memory` and `pods` that no pod has taken. The first two need a snapshot read `forCapacity`. */
  readonly left: Counts;
}

export interface PoolUnit extends Amounts {
  /** As in a grant: `gpus`, `shares`, a MIG profile or a resource's name. */
  readonly id: string;
  readonly resource: string;
  /** What the nodes that take pods advertise, whether in use or not. */
  readonly living: number;
  /** The part of `unavailable` on declared nodes that a provisioner has not made. */
  readonly unprovisioned: number;
}

export interface PoolStock {
  readonly name: string;
  /** Undefined for nodes outside the declared pools, which are grouped by their cards. */
  readonly pool?: PoolModel;
  readonly nodes: readonly NodeStock[];
  readonly units: readonly PoolUnit[];
}

export interface Stock {
  readonly pools: readonly PoolStock[];
  /** With those that wait. */
  readonly holds: readonly Hold[];
  readonly poolOfNode: ReadonlyMap<string, PoolStock>;
}

/** What a pool's nodes are counted in. */
interface Counted {
  readonly id: string;
  readonly resource: string;
  /** The unit of the DRA devices that stand for it. */
  readonly claimed?: string;
  readonly declared?: Unit;
}

/** What is in use and free is true only of the nodes whose pods and claims are all in the snapshot. */
export const stockOf = memoize((view: ClusterView): Stock => {
  const { holds, stockOfNode } = stocktaking(view);
  const pools = membersOf(view).map(({ name, pool, nodeNames }): PoolStock => {
    const counted = countedOn(view, pool, nodeNames);
    const nodes = nodeNames.map((node) => stockOfNode(node, pool, counted));
    const toCome = pool ? Math.max(0, nodeCount(pool) - nodes.length) : 0;
    return { name, pool, nodes, units: counted.map((unit) => poolUnit(unit, nodes, toCome)) };
  });
  return { pools, holds, poolOfNode: new Map(pools.flatMap((pool) => pool.nodes.map(({ name }) => [name, pool]))) };
});

/** The same of any nodes, with or without accelerators. The resources are counted even where no node has them. */
export function stockOn(
  view: ClusterView,
  nodeNames: readonly string[],
  resources: readonly string[],
): Pick<PoolStock, 'nodes' | 'units'> {
  const { stockOfNode } = stocktaking(view);
  const offered = countedOn(view, undefined, nodeNames);
  const further = resources.filter((resource) => !offered.some((unit) => unit.resource === resource));
  const counted = [...offered, ...further.map((resource) => ({ id: unitIdOf(resource), resource }))];
  const nodes = nodeNames.map((node) => stockOfNode(node, undefined, counted));
  return { nodes, units: counted.map((unit) => poolUnit(unit, nodes, 0)) };
}

const stocktaking = memoize((view: ClusterView) => {
  const holds = holdsIn(view);
  const holdsByNode = groupBy(holds, ({ node }) => node ?? '');
  const taken = takenByNode(view);
  const stockOfNode = (name: string, pool: PoolModel | undefined, counted: readonly Counted[]): NodeStock => {
    const facts = view.snapshot.nodes.get(name);
    const outage = outageOf(facts, pool, view.declared?.settings);
    const left = leftOn(facts, taken.get(name));
    const unitOf = (unit: Counted): NodeUnit => {
      const held = (holdsByNode.get(name) ?? []).filter(({ resource }) => resource === unit.resource);
      return nodeUnit(view, { facts, outage, left }, pool, unit, held);
    };
    return { name, facts, outage, left, units: new Map(counted.map((unit) => [unit.resource, unitOf(unit)])) };
  };
  return { holds, stockOfNode };
});

function membersOf(view: ClusterView): Array<{ name: string; pool?: PoolModel; nodeNames: string[] }> {
  const nodes = [...view.snapshot.nodes.values()];
  const byPool = groupBy(nodes, ({ name }) => view.poolOf(name)?.name ?? '');
  const namesOf = (some: readonly NodeFacts[] = []): string[] => some.map(({ name }) => name);
  const declared = (view.declared?.pools ?? []).map((pool) => {
    const nodeNames = [...new Set([...namesOf(byPool.get(pool.name)), ...namedNodes(pool)])].sort();
    return { name: pool.name, pool, nodeNames };
  });
  const others = (byPool.get('') ?? []).filter(({ name }) => offersOf(view, name).length > 0);
  // No declared pool has brackets in its name.
  const byCard = groupBy(others, ({ name }) => {
    const card = view.gpuNodes.get(name)?.hardware.product ?? offersOf(view, name)[0].resource;
    return view.declared ? `(${card})` : card;
  });
  const found = sortedBy(byCard, ([name]) => name).map(([name, some]) => ({ name, nodeNames: namesOf(some).sort() }));
  return [...declared, ...found];
}

/** The accelerators that a node has, whatever was declared. */
function offersOf(view: ClusterView, node: string): Counted[] {
  const { offers, draDevices } = view.gpuNodes.get(node)?.hardware ?? {};
  const resources = Object.keys(view.snapshot.nodes.get(node)?.capacity ?? {});
  const idOf = (resource: string): string => {
    const { sharing, slice } = offers?.get(resource) ?? {};
    return unitIdOf(resource, { isShared: sharing !== undefined, isSlice: slice !== undefined });
  };
  const claimed = new Set([...(draDevices?.values() ?? [])].map(({ unit }) => unit));
  return [
    ...resources.filter(view.isCounted).map((resource) => ({ id: idOf(resource), resource })),
    ...[...claimed].map((unit) => ({ id: unit, resource: claimedResource(unit), claimed: unit })),
  ];
}

/** What to call a resource that no declared pool offers. */
export function unitIdOf(resource: string, { isShared = false, isSlice = false } = {}): string {
  const profile = profileOfResource(resource);
  if (profile || isShared) {
    return profile ?? SHARES;
  }
  return !isSlice && resource.endsWith('/gpu') ? GPUS : resource;
}

function countedOn(view: ClusterView, pool: PoolModel | undefined, nodes: readonly string[]): Counted[] {
  const settings = view.declared?.settings;
  const counted = (pool && settings ? unitsOf(pool) : []).map((unit): Counted => {
    const isClaimed =
      quotaKeyOf(settings as ClusterSettings, pool as PoolModel, unit) !== resourceQuotaKey(unit.resource);
    return { id: unit.id, resource: unit.resource, claimed: isClaimed ? unit.id : undefined, declared: unit };
  });
  for (const offer of nodes.flatMap((node) => offersOf(view, node))) {
    if (
      !counted.some(({ resource, claimed }) => resource === offer.resource || (claimed && claimed === offer.claimed))
    ) {
      counted.push(offer);
    }
  }
  return counted;
}

function outageOf(node?: NodeFacts, pool?: PoolModel, settings?: ClusterSettings): Outage | undefined {
  if (!node || !node.isReady) {
    return { cause: node ? 'not-ready' : 'missing' };
  }
  if (node.isCordoned) {
    return { cause: 'cordoned' };
  }
  // Without a declaration, any lasting taint may be one that the node's users tolerate.
  const tolerations = pool && settings ? toleratedTaints(settings, pool).map(tolerationOf) : undefined;
  const hard = node.taints.filter(({ effect }) => effect !== 'PreferNoSchedule');
  const [taint] = tolerations
    ? untolerated({ tolerations }, hard)
    : hard.filter((one) => repelling([one]).length === 0);
  if (taint) {
    return { cause: 'tainted', detail: describeTaint(taint) };
  }
  return pool && settings && !hasLabels(node.labels, poolSelector(settings, pool))
    ? { cause: 'unlabelled' }
    : undefined;
}

function takenByNode({ snapshot }: ClusterView): Map<string, Counts> {
  const taken = new Map<string, { cpu: number; memory: number; pods: number }>();
  for (const { node, requests } of snapshot.pods.values()) {
    if (node) {
      const total = taken.get(node) ?? { cpu: 0, memory: 0, pods: 0 };
      total.cpu += requests?.cpu ?? 0;
      total.memory += requests?.memory ?? 0;
      total.pods += 1;
      taken.set(node, total);
    }
  }
  return taken;
}

function leftOn(node: NodeFacts | undefined, taken: Counts = {}): Counts {
  const stated = ['cpu', 'memory', 'pods'].filter((resource) => node?.allocatable[resource] !== undefined);
  const leftOf = (resource: string): number => (node?.allocatable[resource] ?? 0) - (taken[resource] ?? 0);
  // The scheduler counts in thousandths.
  return Object.fromEntries(stated.map((resource) => [resource, Math.max(0, Number(leftOf(resource).toFixed(3)))]));
}

function nodeUnit(
  view: ClusterView,
  { facts, outage, left }: Pick<NodeStock, 'facts' | 'outage' | 'left'>,
  pool: PoolModel | undefined,
  { resource, claimed, declared }: Counted,
  holds: readonly Hold[],
): NodeUnit {
  const devices = claimed && facts ? [...(view.gpuNodes.get(facts.name)?.hardware.draDevices.values() ?? [])] : [];
  const advertised = claimed
    ? devices.filter(({ unit }) => unit === claimed).length
    : (facts?.allocatable[resource] ?? 0);
  const held = sum(holds.map(({ amount }) => amount));
  const capacity = Math.max(declared?.perNode ?? 0, facts?.capacity[resource] ?? 0, advertised, held);
  const inUse = isDead(outage) ? 0 : held;
  const free = outage ? 0 : Math.max(0, advertised - held);
  const largestFit = left.pods === 0 ? 0 : largestRequest(free, pool, declared);
  return { capacity, unavailable: capacity - inUse - free, inUse, free, largestFit, advertised, holds };
}

/** Whether the pods on such a node have stopped, too. */
export const isDead = (outage?: Outage): boolean => outage?.cause === 'not-ready' || outage?.cause === 'missing';

/** Admission gives a pod one share, and a sandbox all the GPUs of a node. */
function largestRequest(free: number, pool?: PoolModel, unit?: Unit): number {
  if (unit?.shared) {
    return Math.min(1, free);
  }
  return pool?.sandboxRuntimeClass && unit?.kind === 'gpu' && free < unit.perNode ? 0 : free;
}

function poolUnit({ id, resource, declared }: Counted, nodes: readonly NodeStock[], nodesToCome: number): PoolUnit {
  const parts = nodes.map(({ outage, units }) => ({ outage, ...(units.get(resource) as NodeUnit) }));
  const total = (field: keyof Amounts): number => sum(parts.map((part) => part[field]));
  const unprovisioned = nodesToCome * (declared?.perNode ?? 0);
  return {
    id,
    resource,
    capacity: total('capacity') + unprovisioned,
    unavailable: total('unavailable') + unprovisioned,
    inUse: total('inUse'),
    free: total('free'),
    largestFit: parts.reduce((most, { largestFit }) => Math.max(most, largestFit), 0),
    living: sum(parts.map(({ outage, advertised }) => (outage ? 0 : advertised))),
    unprovisioned,
  };
}
