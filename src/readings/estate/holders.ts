// What the GPU nodes offer, and who holds it.
import { isOtherAccelerator } from './accelerators';
import { Share } from './schemes';
import { PodFacts, podRef } from './snapshot/pods';
import { ClaimedDevice, ClusterView, GpuNode } from './view';
import { ObjectRef } from '../../kube/object';
import { PoolModel } from '../../model/types';
import { capacityOf, GPUS, unitsOf } from '../../model/units';
import { NVIDIA } from '../../nvidia/names';
import { groupBy } from '../../util/collections';

/** One object's hold on a node. */
export interface Use {
  readonly namespace: string;
  readonly object: ObjectRef;
  /** Undefined for a pod without a GPU. */
  readonly resource?: string;
  readonly isSlice?: boolean;
  readonly share?: Share;
}

/** The users' pods and claims on each GPU node, with a use for each resource that they hold. */
export function* usesByNode(view: ClusterView): Iterable<[GpuNode, Use[]]> {
  const claims = groupBy(view.claimedDevices(), ({ node }) => node);
  for (const node of view.gpuNodes.values()) {
    const ofPods = (view.userPodsByNode.get(node.name) ?? []).flatMap((pod) => usesOfPod(view, node, pod));
    const ofClaims = (claims.get(node.name) ?? []).map((claimed) => useOfClaim(node, claimed));
    yield [node, [...ofPods, ...ofClaims]];
  }
}

function usesOfPod(view: ClusterView, { hardware, registration }: GpuNode, pod: PodFacts): Use[] {
  const [namespace, object, resources] = [pod.namespace, podRef(pod), view.gpusOf(pod)];
  if (resources.length === 0 && !pod.share) {
    // What a pod does with an unknown accelerator is reported as not checked.
    return pod.devices && Object.keys(pod.devices).some(isOtherAccelerator) ? [] : [{ namespace, object }];
  }
  return (resources.length > 0 ? resources : [NVIDIA.gpu]).map((resource) => {
    const { slice, sharing } = hardware.offers.get(resource) ?? {};
    const ofNode = sharing?.scheme && { scheme: sharing.scheme, cards: [] };
    const share = registration?.allMig ? undefined : (pod.share ?? ofNode);
    return { namespace, object, resource, isSlice: slice !== undefined, share };
  });
}

function useOfClaim({ hardware }: GpuNode, { namespace, claim, device }: ClaimedDevice): Use {
  const isSlice = (hardware.draDevices.get(device)?.unit ?? GPUS) !== GPUS;
  return { namespace, object: { kind: 'ResourceClaim', namespace, name: claim }, resource: device, isSlice };
}

export interface Supply {
  /** What the nodes have now, by resource. */
  readonly advertised: ReadonlyMap<string, number>;
  /** With the declared nodes that a provisioner has yet to add. */
  readonly available: (resource: string) => number;
}

export function supplyOf(view: ClusterView): Supply {
  const nodes = [...view.gpuNodes.values()];
  const growing = (view.declared?.pools ?? []).filter((pool) => !('names' in pool.nodes));
  const fixed = nodes.filter(({ name }) => !growing.some((pool) => pool === view.poolOf(name)));
  const offersOf = ({ hardware }: GpuNode): Amounts =>
    [...hardware.offers].map(([resource, { count }]) => [resource, count]);
  const plannedOf = (pool: PoolModel): Amounts => unitsOf(pool).map((unit) => [unit.resource, capacityOf(pool, unit)]);
  const advertised = totals(nodes.flatMap(offersOf));
  const grown = totals([...growing.flatMap(plannedOf), ...fixed.flatMap(offersOf)]);
  return { advertised, available: (resource) => Math.max(advertised.get(resource) ?? 0, grown.get(resource) ?? 0) };
}

type Amounts = Array<[resource: string, amount: number]>;

function totals(amounts: Amounts): Map<string, number> {
  const sums = new Map<string, number>();
  amounts.forEach(([resource, amount]) => sums.set(resource, (sums.get(resource) ?? 0) + amount));
  return sums;
}
