// A quota counts a resource name, not a pool. Where two grants of a tenant share a name, priority classes tell their pods apart.
import { groupBy, sortedUnique } from './collections';
import { grantedUnits, Holding } from './holdings';
import { poolClassName } from './names';
import { writtenBefore } from './release';
import { ClusterSettings, PoolModel } from './types';
import { Unit, unitsOf } from './units';

/** Which pods the quota of one pool counts. */
export interface QuotaScope {
  /** `NotIn` also counts pods without a class, such as those that were there before the tenant's second pool. */
  readonly operator: 'In' | 'NotIn';
  readonly classes: readonly string[];
  /** What the pool's device pods must carry. Those of the default grant need nothing. */
  readonly requiredClass?: string;
}

/** Device classes are per pool already. */
const isCountedByName = ({ allocation }: ClusterSettings, { kind }: Unit): boolean => kind === 'extra' || allocation !== 'DRA';

/** The class outlasts every need for it, so that workloads which carry it still get pods once a second grant is revoked. */
export function hasPoolClass(settings: ClusterSettings, pool: PoolModel): boolean {
  return !writtenBefore(settings, '0.2.0') && unitsOf(pool).some((unit) => isCountedByName(settings, unit));
}

/** For each pool that shares a resource name with another of these grants, those others. */
function rivalsOf(settings: ClusterSettings, holdings: readonly Holding[]): Map<string, string[]> {
  const counted = holdings.flatMap((holding) => grantedUnits(holding)
    .filter((unit) => isCountedByName(settings, unit))
    .map(({ resource }) => ({ resource, pool: holding.pool.name })));
  const rivals = new Map<string, string[]>();
  for (const group of groupBy(counted, ({ resource }) => resource).values()) {
    const pools = group.map(({ pool }) => pool);
    for (const pool of pools.length > 1 ? pools : []) {
      rivals.set(pool, sortedUnique([...rivals.get(pool) ?? [], ...pools.filter((other) => other !== pool)]));
    }
  }
  return rivals;
}

/** By pool, for those of one tenant's pools that need a quota of their own. */
export function quotaScopesOf(settings: ClusterSettings, holdings: readonly Holding[]): Map<string, QuotaScope> {
  const rivals = rivalsOf(settings, holdings);
  const defaults = holdings.filter(({ pool, grant }) => grant.isDefault && rivals.has(pool.name));
  const classless = (defaults.find(({ pool }) => pool.gpu) ?? defaults[0])?.pool.name;
  const classOf = (pool: string): string => poolClassName(pool, settings);
  return new Map([...rivals].map(([pool, others]): [string, QuotaScope] => {
    if (writtenBefore(settings, '0.2.0') || others.includes(classless)) {
      return [pool, { operator: 'In', classes: [classOf(pool)], requiredClass: classOf(pool) }];
    }
    return [pool, { operator: 'NotIn', classes: others.map(classOf), requiredClass: pool === classless ? undefined : classOf(pool) }];
  }));
}
