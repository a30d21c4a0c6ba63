// Pools of one resource become one group. Like the quota before it, its cap then counts pods as they are, on any pool.
import { Counts } from '../../kube/object';
import { MAX_GROUP_POOLS, whyNotAlike } from '../../model/groups';
import { passes } from '../../model/input';
import { dnsLabel } from '../../model/syntax';
import { PoolModel } from '../../model/types';
import { unitOf } from '../../model/units';

export interface ImportedGrant {
  /** That of its one pool, or of its group. */
  readonly name: string;
  readonly pools: readonly PoolModel[];
  /** By unit. */
  readonly amounts: Counts;
  readonly isDefault: boolean;
}

const LONGEST_JOINED_NAME = 40;

/** Gives the same pools one name, whichever tenant holds them. */
export class GroupNames {
  private readonly taken: Set<string>;
  private readonly known = new Map<string, string>();

  constructor(poolNames: Iterable<string>) {
    this.taken = new Set(poolNames);
  }

  public of(pools: readonly PoolModel[], wished?: string): string {
    const names = pools.map(({ name }) => name);
    const key = [...names].sort().join('-or-');
    if (names.length === 1 || this.known.has(key)) {
      return this.known.get(key) ?? key;
    }
    let name = wished ?? (key.length <= LONGEST_JOINED_NAME ? key : '');
    for (let number = this.known.size + 1; this.taken.has(name) || !passes(name, dnsLabel); number++) {
      name = `group-${number}`;
    }
    this.taken.add(name);
    this.known.set(key, name);
    return name;
  }
}

interface Family {
  readonly pools: PoolModel[];
  readonly amounts: Record<string, number>;
  readonly resources: Set<string>;
}

const shares = ({ resources }: Family, others: Iterable<string>): boolean =>
  [...others].some((resource) => resources.has(resource));

/**
 * Of grants that still share a resource, one is the default, and the pods of the others need a class. Kueue sets none,
 * so such a pool of its queues is `dropped`.
 * @param amounts by pool, the busiest first
 */
export function grouped(
  amounts: ReadonlyMap<PoolModel, Counts>,
  names: GroupNames,
): { grants: ImportedGrant[]; dropped: PoolModel[] } {
  const families: Family[] = [];
  for (const [pool, counts] of amounts) {
    const resources = Object.keys(counts).flatMap((id) => unitOf(pool, id)?.resource ?? []);
    const fits = ({ pools }: Family): boolean =>
      pools.length < MAX_GROUP_POOLS && pools.every((other) => !whyNotAlike(other, pool));
    const kin = families.find((each) => shares(each, resources) && fits(each));
    const family = kin ?? { pools: [], amounts: {}, resources: new Set<string>() };
    family.pools.push(pool);
    resources.forEach((resource) => family.resources.add(resource));
    Object.entries(counts).forEach(([id, amount]) => (family.amounts[id] = (family.amounts[id] ?? 0) + amount));
    families.push(...(kin ? [] : [family]));
  }
  const isQueued = ({ pools }: Family): boolean => pools.some(({ externalQueues }) => externalQueues);
  const contested = families.filter((one) => families.some((other) => other !== one && shares(one, other.resources)));
  const usual = contested.find(isQueued) ?? contested[0];
  const dropped = contested.filter((family) => family !== usual && isQueued(family));
  return {
    grants: families
      .filter((family) => !dropped.includes(family))
      .map((family) => ({
        name: names.of(family.pools),
        pools: family.pools,
        amounts: family.amounts,
        isDefault: family === usual,
      })),
    dropped: dropped.flatMap(({ pools }) => pools),
  };
}
