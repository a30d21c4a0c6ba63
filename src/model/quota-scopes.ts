// A quota counts a resource name, not a pool. Where two grants of a tenant share a name, priority classes tell their pods apart.
import { groupBy, sortedUnique } from './collections';
import { byGrant, firstOfEachGrant, grantName } from './groups';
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

/** For each grant that shares a resource name with another of these, the names of those others. */
function rivalsOf(settings: ClusterSettings, holdings: readonly Holding[]): Map<string, string[]> {
  const counted = holdings.flatMap((holding) => grantedUnits(holding)
    .filter((unit) => isCountedByName(settings, unit))
    .map(({ resource }) => ({ resource, name: grantName(holding.grant) })));
  const rivals = new Map<string, string[]>();
  for (const sharers of groupBy(counted, ({ resource }) => resource).values()) {
    const names = [...new Set(sharers.map(({ name }) => name))];
    for (const name of names.length > 1 ? names : []) {
      rivals.set(name, sortedUnique([...rivals.get(name) ?? [], ...names.filter((other) => other !== name)]));
    }
  }
  return rivals;
}

/** By pool, for those of one tenant's pools that need a quota of their own. The pools of a group share one. */
export function quotaScopesOf(settings: ClusterSettings, holdings: readonly Holding[]): Map<string, QuotaScope> {
  if (holdings.length < 2) {
    return new Map();
  }
  const rivals = rivalsOf(settings, holdings);
  const grants = byGrant(holdings);
  const contested = firstOfEachGrant(holdings).filter(({ grant }) => rivals.has(grantName(grant)));
  const [defaults, groups] = [contested.filter(({ grant }) => grant.isDefault), contested.filter(({ grant }) => grant.group)];
  const favoured = defaults.find(({ pool }) => pool.gpu) ?? defaults[0] ?? (groups.length === 1 ? groups[0] : undefined);
  const classless = favoured && grantName(favoured.grant);
  const partsOf = (name: string): Holding[] => grants.get(name) ?? [];
  const classesOf = (name: string): string[] => partsOf(name).map(({ pool }) => poolClassName(pool.name, settings));
  const scopeOf = (name: string, others: string[]): QuotaScope => {
    const classes = classesOf(name);
    if (writtenBefore(settings, '0.2.0') || others.includes(classless)) {
      return { operator: 'In', classes, requiredClass: classes[0] };
    }
    return { operator: 'NotIn', classes: others.flatMap(classesOf), requiredClass: name === classless ? undefined : classes[0] };
  };
  return new Map([...rivals].flatMap(([name, others]) => partsOf(name).map(({ pool }) => [pool.name, scopeOf(name, others)] as const)));
}

/** A quota without a scope counts every pod. */
export function countsClass(scope: QuotaScope | undefined, priorityClass = ''): boolean {
  return !scope || scope.classes.includes(priorityClass) === (scope.operator === 'In');
}
