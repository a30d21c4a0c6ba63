// Reads where a pod could run: the nodes of its pools, and the pods and devices on those that it may use.
import { deviceClaimNames } from './claims';
import { Pod } from './objects';
import { Reader } from './reader';
import { Kind } from '../../kube/kinds';
import { ListOptions, UNFINISHED } from '../../kube/live/list';
import { Counts, KubeObject, Labels } from '../../kube/object';
import { devicesOf } from '../../kube/pod-use';
import { selects, Steering, steeringOf } from '../../kube/scheduling';
import { hasLabels } from '../../kube/selectors';
import { NodeTaint } from '../../kube/shapes/common';
import { untolerated } from '../../kube/taints';
import { PoolFacts } from '../../model/facts';
import { deviceClassName } from '../../model/names';
import { holdsIn } from '../../readings/estate/capacity/holds';
import { NodeStock, PoolUnit, stockOn } from '../../readings/estate/capacity/stock';
import { NodeFacts } from '../../readings/estate/snapshot/nodes';
import { Snapshot } from '../../readings/estate/snapshot/snapshot';
import { ClusterView } from '../../readings/estate/view';
import { keyValuePairs, listSome, sortedUnique } from '../../util/collections';
import { mapLimited } from '../../util/concurrency';
import { mayLandOn, pinnedRoutes } from '../../workloads/routes';

const LISTS_AT_ONCE = 8;

export interface Site extends NodeStock {
  readonly facts: NodeFacts;
}

export interface Ground {
  /** Every node of the pools. */
  readonly nodes: readonly NodeFacts[];
  /** Those that the pod selects. */
  readonly selected: readonly NodeFacts[];
  /** Those of them that are meant for it, in or out of service. */
  readonly sites: readonly Site[];
  readonly units: readonly PoolUnit[];
  /** What the pod requests or claims, by the resource under which `sites` count it. */
  readonly devices: Counts;
  /** Whether it is known what runs on the sites. */
  readonly seesUse: boolean;
}

/** Those that the pod selects, or else those whose devices it asks for. None for a pod that needs no pool. */
export function poolsFor({ spec = {} }: Pod, granted: readonly PoolFacts[]): PoolFacts[] {
  const pinned = pinnedRoutes(spec, granted);
  const asked = Object.keys(devicesOf(spec) ?? {});
  const offering = granted.filter(({ offers }) => spec.resourceClaims || offers.some((offer) => asked.includes(offer)));
  const allowed = offering.filter((pool) => mayLandOn(steeringOf(spec), pool));
  return [pinned, allowed, offering].find((pools) => pools.length > 0) ?? [];
}

export function describePools(pools: readonly PoolFacts[]): string {
  const names = listSome(pools.map(({ name }) => name));
  return ['the cluster', `pool ${names}`][pools.length] ?? `pools ${names}`;
}

/** Those that reserve the node for other pods. On a pool's node, any further taint has taken it out of service. */
export function barringTaints(steering: Steering, pools: readonly PoolFacts[], { guards }: NodeFacts): NodeTaint[] {
  const isOfPool = ({ key }: NodeTaint): boolean =>
    pools.some(({ taints }) => taints.some((taint) => taint.key === key));
  return untolerated(steering, guards).filter((taint) => pools.length === 0 || isOfPool(taint));
}

/** Undefined if the nodes may not be listed. */
export async function readGround(reader: Reader, pod: Pod, pools: readonly PoolFacts[]): Promise<Ground | undefined> {
  const { spec = {} } = pod;
  const snapshot = new Snapshot({ forCapacity: true });
  /** The first list goes alone, so that a refusal costs one request. */
  const read = async (kind: Kind, [first, ...rest]: readonly ListOptions[], topic: string): Promise<boolean> => {
    const add = async (options: ListOptions): Promise<boolean> => {
      const objects = await reader.list<KubeObject>(kind, options, topic);
      objects?.forEach((object) => snapshot.add(object));
      return objects !== undefined;
    };
    return !first || ((await add(first)) && (await mapLimited(rest, LISTS_AT_ONCE, add)).every(Boolean));
  };

  const selectors: Labels[] = pools.length > 0 ? pools.map(({ selector }) => selector) : [spec.nodeSelector ?? {}];
  const ofPools = selectors.map((selector) => ({ labelSelector: keyValuePairs(selector).join(',') }));
  if (!(await read('Node', ofPools, `the nodes of ${describePools(pools)}, and who holds them`))) {
    return undefined;
  }
  const steering = steeringOf(spec);
  const nodes = [...snapshot.nodes.values()];
  const selected = nodes.filter((node) => selects(steering, node));
  const usable = selected.filter((node) => barringTaints(steering, pools, node).length === 0);
  if (usable.length > LISTS_AT_ONCE) {
    reader.progress(`reading the pods of ${usable.length} nodes`);
  }
  const onEach = (nodesToRead: readonly NodeFacts[], ...more: string[]): ListOptions[] =>
    nodesToRead.map(({ name }) => ({ fieldSelector: [`spec.nodeName=${name}`, ...more].join(',') }));
  let seesUse = await read('Pod', onEach(usable, UNFINISHED), 'what is free on the nodes, and who holds the rest');

  snapshot.add(pod);
  if (spec.resourceClaims) {
    // Claims cannot be listed by node.
    const claimers = [...snapshot.pods.values()].filter(({ hasClaims }) => hasClaims);
    const namespaces = sortedUnique(claimers.map(({ namespace }) => namespace)).map((namespace) => ({ namespace }));
    if (!(await read('ResourceSlice', onEach(usable), "the nodes' devices"))) {
      return undefined;
    }
    seesUse = (await read('ResourceClaim', namespaces, 'who holds the devices')) && seesUse;
  }

  const view = new ClusterView(snapshot, { systemNamespaces: [] });
  const requested = devicesOf(spec) ?? {};
  const { nodes: sites, units } = stockOn(view, usable.map(({ name }) => name).sort(), Object.keys(requested));
  const own = pools.filter(({ selector }) => usable.some(({ labels }) => hasLabels(labels, selector)));
  return {
    nodes,
    selected,
    sites: sites as Site[],
    units,
    devices: { ...requested, ...claimedBy(view, pod, own, units) },
    seesUse,
  };
}

/** A class that is not one of our pools' stands for devices that are not known, and is left out. */
function claimedBy(view: ClusterView, pod: Pod, pools: readonly PoolFacts[], units: readonly PoolUnit[]): Counts {
  const names = deviceClaimNames(pod);
  const counts: Record<string, number> = {};
  for (const { object, namespace, node, deviceClass, amount } of holdsIn(view)) {
    const isOwn =
      object.kind === 'ResourceClaim' && namespace === pod.metadata.namespace && names.includes(object.name);
    const unit = isOwn && units.find(({ id }) => pools.some(({ name }) => deviceClassName(name, id) === deviceClass));
    if (unit && node === undefined) {
      counts[unit.resource] = (counts[unit.resource] ?? 0) + amount;
    }
  }
  return counts;
}
