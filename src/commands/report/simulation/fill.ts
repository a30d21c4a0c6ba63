import { Simulator } from './simulator';
import { Pod, PodRequest, World } from './types';
import { groupBy, uniqueBy } from '../../../util/collections';

/** Adds the smallest pods until no tenant can run another without an eviction, or until there are about `most`. */
export function fillGrants(simulator: Simulator, { namespaces }: World, most: number): Pod[] {
  let turns = namespaces.flatMap(({ name, grants }) => {
    const requests = grants
      .filter(({ isLoan }) => !isLoan)
      .flatMap(({ pool, via, units }) =>
        units.map((unit): PodRequest => {
          const machines = simulator.machinesOf(pool);
          return {
            namespace: name,
            pool,
            via,
            unit,
            count: machines.pool.isSandboxed ? machines.unit(unit).perNode : 1,
          };
        }),
      );
    return uniqueBy(requests, ({ pool, via = pool, unit }) => `${via} ${unit}`);
  });
  const free = new Map<string, number>();
  const freeOn = (pool: string, unit: string): number =>
    free.get(`${pool} ${unit}`) ?? simulator.machinesOf(pool).freeUnits(unit);
  const added: Pod[] = [];
  const admit = (request: PodRequest): boolean => {
    const { unit, count } = request;
    const pool = simulator.grantsFor(request).find((grant) => freeOn(grant.pool, unit) >= count)?.pool;
    if (pool === undefined || simulator.barrierTo(request)) {
      return false;
    }
    free.set(`${pool} ${unit}`, freeOn(pool, unit) - count);
    const pod = simulator.admit({ ...request, pool });
    simulator.bind(pod);
    added.push(pod);
    return true;
  };
  // Tenants take turns, so that each gets a part of an oversubscribed pool.
  while (turns.length > 0 && added.length < most) {
    turns = turns.filter(admit);
  }
  // Shares are spread over the GPUs in turn too. If tenants took the same turns, two tenants on two GPUs would never
  // meet.
  added.forEach((pod) => simulator.machinesOf(pod.pool).unseat(pod));
  for (const pods of groupBy(added, ({ namespace }) => namespace).values()) {
    pods.forEach((pod) => simulator.bind(pod));
  }
  return added;
}
