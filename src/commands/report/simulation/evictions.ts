// Who must leave for a pod: by the scheduler's preemption, or because Kueue takes back what was lent.
import { Machines } from './machines';
import { Place, Pod, PodRequest } from './types';
import { sum } from '../../../util/collections';

const unitsOf = (pods: readonly Pod[]): number => sum(pods.map(({ count }) => count));

/**
 * On each node the scheduler spares all that it can, the highest first. It then takes the node whose highest victim is
 * lowest, and of those the one with the fewest.
 */
export function preemption(
  request: PodRequest,
  pools: readonly Machines[],
  valueOf: (pod: PodRequest) => number,
): Place | undefined {
  const places = pools.flatMap((machines) =>
    machines.usedNodes.flatMap((node): Place[] => {
      const lower = machines.podsOn(node, request.unit).filter((pod) => valueOf(pod) < valueOf(request));
      let spare = machines.freeSlots(request.unit, node).length + unitsOf(lower) - request.count;
      if (spare < 0) {
        return [];
      }
      const victims: Pod[] = [];
      for (const pod of lower.sort((a, b) => valueOf(b) - valueOf(a) || a.id - b.id)) {
        if (pod.count <= spare) {
          spare -= pod.count;
        } else {
          victims.push(pod);
        }
      }
      return [{ pool: machines.pool.name, node, victims }];
    }),
  );
  const highest = ({ victims }: Place): number => Math.max(...victims.map(valueOf));
  return places.sort((a, b) => highest(a) - highest(b) || a.victims.length - b.victims.length)[0];
}

/**
 * The newest pods of tenants that hold more than their guarantee, until the pool has enough. Kueue counts a pool and
 * not its nodes, so the units that this frees may lie on several.
 * @param borrowed how much each tenant holds beyond its guarantee
 */
export function borrowersToEvict(
  { unit, count }: PodRequest,
  machines: Machines,
  borrowed: ReadonlyMap<string, number>,
  tenantOf: (pod: Pod) => string,
): Pod[] {
  const running = machines.usedNodes.flatMap((node) => machines.podsOn(node, unit));
  const victims: Pod[] = [];
  let lacking = count - machines.freeUnits(unit);
  for (const pod of running.sort((a, b) => b.id - a.id)) {
    const givenBack = unitsOf(victims.filter((victim) => tenantOf(victim) === tenantOf(pod)));
    if (lacking > 0 && (borrowed.get(tenantOf(pod)) ?? 0) > givenBack) {
      victims.push(pod);
      lacking -= pod.count;
    }
  }
  return lacking > 0 ? [] : victims;
}

/** The node that has room once the victims are gone. */
export function nodeFreedBy(
  victims: readonly Pod[],
  { unit, count }: PodRequest,
  machines: Machines,
): number | undefined {
  return machines.usedNodes.find(
    (node) => machines.freeSlots(unit, node).length + unitsOf(victims.filter((pod) => pod.node === node)) >= count,
  );
}
