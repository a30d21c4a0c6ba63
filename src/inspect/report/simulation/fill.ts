import { Simulator } from './simulator';
import { Pod, PodRequest, World } from './types';
import { groupBy } from '../../../model/collections';

/** Adds pods of one unit each until no tenant can run another, or until there are about `most`. */
export function fillGrants(simulator: Simulator, { namespaces }: World, most: number): Pod[] {
  let turns = namespaces.flatMap(({ name, grants }) => (
    grants.flatMap(({ pool, units }) => units.map((unit): PodRequest => ({ namespace: name, pool, unit, count: 1 })))
  ));
  const free = new Map<string, number>();
  const added: Pod[] = [];
  const admit = (request: PodRequest): boolean => {
    const key = `${request.pool} ${request.unit}`;
    const left = free.get(key) ?? simulator.freeUnits(request);
    const fits = left > 0 && simulator.judge(request).verdict === 'runs';
    free.set(key, fits ? left - 1 : left);
    if (fits) {
      added.push(simulator.admit(request));
    }
    return fits;
  };
  // Tenants take turns, so that each gets a part of an oversubscribed pool.
  while (turns.length > 0 && added.length < most) {
    turns = turns.filter(admit);
  }
  // Shares are spread over the GPUs in turn too. If tenants took the same turns, two tenants on two GPUs would never meet.
  for (const pods of groupBy(added, ({ namespace }) => namespace).values()) {
    pods.forEach((pod) => simulator.bind(pod));
  }
  return added;
}
