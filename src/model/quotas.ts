// The ResourceQuotas that a declaration calls for, as data.
import { memoize } from './collections';
import { digestOf } from './digest';
import { byGrant } from './groups';
import { amountsIn, grantedUnits, Holding, holdingsOf, memoizeInNamespace } from './holdings';
import { deviceClassName, deviceClassQuotaKey, NVIDIA, poolQuotaName, quotaName, resourceQuotaKey } from './names';
import { QuotaScope, quotaScopesOf } from './quota-scopes';
import { ClusterModel, ClusterSettings, PoolModel } from './types';
import { Unit, unitsOf } from './units';

export interface DeclaredQuota {
  readonly name: string;
  readonly hard: ReadonlyMap<string, number | string>;
  /** Set where it counts only the pods of one pool. */
  readonly scope?: QuotaScope;
}

export function quotaKeyOf({ allocation }: ClusterSettings, pool: PoolModel, unit: Unit): string {
  return allocation === 'DRA' && unit.kind !== 'extra' ? deviceClassQuotaKey(deviceClassName(pool.name, unit.id)) : resourceQuotaKey(unit.resource);
}

/** Pools that come with an isolated tenant are left out, so that adding one changes no other tenant's quota. */
export const closedCaps = memoize(({ settings, pools }: ClusterModel): ReadonlyMap<string, number> => {
  const ofPools = pools.filter(({ owner }) => owner === undefined).flatMap((pool) => (
    unitsOf(pool).filter(({ kind }) => kind !== 'extra').flatMap((unit) => [resourceQuotaKey(unit.resource), quotaKeyOf(settings, pool, unit)])
  ));
  const ofDriver = settings.allocation === 'DRA' ? NVIDIA.deviceClasses.map(deviceClassQuotaKey) : [];
  return new Map([resourceQuotaKey(NVIDIA.gpu), ...ofPools, ...ofDriver].map((key) => [key, 0]));
});

function grantedCaps(settings: ClusterSettings, holdings: readonly Holding[], namespace: string): Array<[string, number]> {
  const caps = new Map<string, number>();
  for (const parts of byGrant(holdings).values()) {
    // The pools of a group repeat one cap.
    const ofGrant = new Map(parts.flatMap(({ pool, grant }) => (
      unitsOf(pool).map((unit) => [quotaKeyOf(settings, pool, unit), amountsIn(grant, namespace)[unit.id] ?? 0] as const)
    )));
    ofGrant.forEach((amount, key) => caps.set(key, (caps.get(key) ?? 0) + amount));
  }
  return [...caps];
}

/** The namespace's main quota, and then one for each pool that needs its own. */
export const quotasOf = memoizeInNamespace((model, tenant, namespace): readonly DeclaredQuota[] => {
  const { settings } = model;
  const name = quotaName(namespace);
  if (!tenant.enforcement.quota) {
    return [{ name, hard: new Map() }];
  }
  const holdings = holdingsOf(model, tenant);
  const scopes = quotaScopesOf(settings, holdings);
  return [
    { name, hard: new Map<string, number | string>([...closedCaps(model), ...grantedCaps(settings, holdings, namespace), ...Object.entries(tenant.caps)]) },
    ...[...byGrant(holdings)].flatMap(([granted, parts]) => {
      const scope = scopes.get(parts[0].pool.name);
      return scope ? [{ name: poolQuotaName(namespace, granted), hard: poolCaps(settings, parts, namespace, scope), scope }] : [];
    }),
  ];
});

function poolCaps(settings: ClusterSettings, parts: readonly Holding[], namespace: string, { operator }: QuotaScope): Map<string, number> {
  // A NotIn scope takes in the pods of every pool but the rivals, so a cap of 0 there would refuse another pool's units.
  const granted = parts.flatMap((part) => grantedUnits(part).map((unit) => quotaKeyOf(settings, part.pool, unit)));
  const isCounted = (key: string): boolean => operator === 'In' || granted.includes(key);
  // The server allows only pod resources in a scoped quota.
  return new Map(grantedCaps(settings, parts, namespace).filter(([key]) => key.startsWith('requests.') && isCounted(key)));
}

/** Names which pods the namespace's pool quotas count, and for what. Undefined where it has none. */
export const poolQuotasDigest = memoizeInNamespace((model, tenant, namespace): string | undefined => {
  const scoped = quotasOf(model, tenant, namespace).filter(({ scope }) => scope);
  return scoped.length > 0 ? digestOf(scoped.map(({ name, hard, scope }) => [name, [...hard.keys()], scope])) : undefined;
});
