// A quota counts a resource name, not a pool. Where two grants of a tenant share a name, priority classes tell their
// pods apart.
import { byGrant, firstOfEachGrant, grantName } from './groups';
import { grantedUnits, Holding } from './holdings';
import { MAX_LABEL_LENGTH, poolClassName } from './names';
import { levelClassesOf, plainClassesOf } from './priorities';
import { ClusterSettings, PoolModel, QuotaScope } from './types';
import { Unit, unitsOf } from './units';
import { inScopes, Scope, traitsOf } from '../kube/quota';
import { groupBy, sortedUnique } from '../util/collections';

/** Device classes are per pool already. */
export const isCountedByName = ({ allocation }: ClusterSettings, { kind }: Unit): boolean =>
  kind === 'extra' || allocation !== 'DRA';

/**
 * The class outlasts every need for it, so that workloads which carry it still get pods once a second grant is revoked.
 */
export function hasPoolClass(settings: ClusterSettings, pool: PoolModel): boolean {
  return unitsOf(pool).some((unit) => isCountedByName(settings, unit));
}

/** For each grant that shares a resource name with another of these, the names of those others. */
function rivalsOf(settings: ClusterSettings, holdings: readonly Holding[]): Map<string, string[]> {
  const counted = holdings.flatMap((holding) =>
    grantedUnits(holding)
      .filter((unit) => isCountedByName(settings, unit))
      .map(({ resource }) => ({ resource, name: grantName(holding.grant) })),
  );
  const rivals = new Map<string, string[]>();
  for (const sharers of groupBy(counted, ({ resource }) => resource).values()) {
    const names = [...new Set(sharers.map(({ name }) => name))];
    for (const name of names.length > 1 ? names : []) {
      rivals.set(name, sortedUnique([...(rivals.get(name) ?? []), ...names.filter((other) => other !== name)]));
    }
  }
  return rivals;
}

/** By pool, for those of one tenant's pools that need a quota of their own. The pools of a group share one. */
export function quotaScopesOf(
  settings: ClusterSettings,
  holdings: readonly Holding[],
): ReadonlyMap<string, QuotaScope> {
  const earlier = settings.earlier?.quotaScopes?.get(holdings[0]?.tenant.name);
  if (earlier) {
    return earlier;
  }
  if (holdings.length < 2) {
    return new Map();
  }
  const rivals = rivalsOf(settings, holdings);
  const grants = byGrant(holdings);
  const contested = firstOfEachGrant(holdings).filter(({ grant }) => rivals.has(grantName(grant)));
  const [defaults, groups] = [
    contested.filter(({ grant }) => grant.isDefault),
    contested.filter(({ grant }) => grant.group),
  ];
  const favoured =
    defaults.find(({ pool }) => pool.gpu) ?? defaults[0] ?? (groups.length === 1 ? groups[0] : undefined);
  const classless = favoured && grantName(favoured.grant);
  const partsOf = (name: string): Holding[] => grants.get(name) ?? [];
  const classesOf = (name: string): string[] => partsOf(name).map(({ pool }) => poolClassName(pool.name, settings));
  const scopeOf = (name: string, others: string[]): QuotaScope => {
    const classes = classesOf(name);
    if (others.includes(classless)) {
      return { operator: 'In', classes, requiredClass: classes[0] };
    }
    return {
      operator: 'NotIn',
      classes: others.flatMap(classesOf),
      requiredClass: name === classless ? undefined : classes[0],
    };
  };
  return new Map(
    [...rivals].flatMap(([name, others]) =>
      partsOf(name).map(({ pool }) => [pool.name, scopeOf(name, others)] as const),
    ),
  );
}

const SCOPE_NAME = 'PriorityClass';

export const classScope = (operator: QuotaScope['operator'], values: readonly string[]): Scope => ({
  key: SCOPE_NAME,
  operator,
  values,
});

/**
 * The requirements on a pod's class under which a quota counts it. They leave out only what is known to be another
 * grant's, so the pods of a pool that was renamed or of a level that was withdrawn are still counted.
 */
export function selectorOf(settings: ClusterSettings, holdings: readonly Holding[], scope: QuotaScope): Scope[] {
  const { operator, classes } = scope;
  if (settings.earlier?.countsListedClasses) {
    return [classScope(operator, classes)];
  }
  const isOwnListed = operator === 'In';
  const ofOthers = holdings.flatMap(({ tenant, pool }) => {
    const plain = poolClassName(pool.name, settings);
    const isOthers = classes.includes(plain) !== isOwnListed && hasPoolClass(settings, pool);
    return isOthers ? [plain, ...levelClassesOf(settings, tenant, pool.name).values()] : [];
  });
  if (!isOwnListed) {
    return [classScope('NotIn', ofOthers)];
  }
  // A longer value in a scope would fail every pod of the namespace.
  const ofDefault = plainClassesOf(settings, holdings[0].tenant).filter(({ length }) => length <= MAX_LABEL_LENGTH);
  return [{ key: SCOPE_NAME, operator: 'Exists' }, classScope('NotIn', [...ofOthers, ...ofDefault])];
}

/** A quota without a selector counts every pod. */
export function countsClass(selector: readonly Scope[] = [], priorityClassName = ''): boolean {
  return inScopes(selector, traitsOf({ priorityClassName }));
}
