// The ResourceQuotas that a declaration calls for, as data.
import { asDeclaredIn } from './environments';
import { byGrant } from './groups';
import { amountsIn, grantedUnits, Holding, holdingsOf, indexOf, memoizeInNamespace } from './holdings';
import { loanClassesOf } from './loan-classes';
import { asGrant, loansIn } from './loans';
import { deviceClassName, poolQuotaName, quotaName } from './names';
import { nvLinkCaps } from './nvlink';
import { classScope, quotaScopesOf, selectorOf } from './quota-scopes';
import { ClusterModel, ClusterSettings, LoanModel, PoolModel, QuotaScope, TenantModel } from './types';
import { Unit, unitsOf } from './units';
import { deviceClassQuotaKey, resourceQuotaKey, Scope } from '../kube/quota';
import { NVIDIA } from '../nvidia/names';
import { isEmpty, memoize } from '../util/collections';
import { digestOf } from '../util/digest';

export interface DeclaredQuota {
  readonly name: string;
  readonly hard: ReadonlyMap<string, number | string>;
  /** Set where it counts only the pods of one pool. */
  readonly scope?: QuotaScope;
  readonly selector?: readonly Scope[];
}

export function quotaKeyOf({ allocation }: ClusterSettings, pool: PoolModel, unit: Unit): string {
  return allocation === 'DRA' && unit.kind !== 'extra'
    ? deviceClassQuotaKey(deviceClassName(pool.name, unit.id))
    : resourceQuotaKey(unit.resource);
}

/** Pools that come with an isolated tenant are left out, so that adding one changes no other tenant's quota. */
export const closedCaps = memoize(({ settings, pools }: ClusterModel): ReadonlyMap<string, number> => {
  const ofPools = pools
    .filter(({ owner }) => owner === undefined)
    .flatMap((pool) =>
      unitsOf(pool)
        .filter(({ kind }) => kind !== 'extra')
        .flatMap((unit) => [resourceQuotaKey(unit.resource), quotaKeyOf(settings, pool, unit)]),
    );
  const ofDriver = settings.allocation === 'DRA' ? NVIDIA.deviceClasses.map(deviceClassQuotaKey) : [];
  return new Map([resourceQuotaKey(NVIDIA.gpu), ...ofPools, ...ofDriver].map((key) => [key, 0]));
});

export function grantedCaps(
  settings: ClusterSettings,
  holdings: readonly Holding[],
  namespace: string,
): Array<[string, number]> {
  const caps = new Map<string, number>();
  for (const parts of byGrant(holdings).values()) {
    // The pools of a group repeat one cap.
    const ofGrant = new Map(
      parts.flatMap(({ pool, grant }) =>
        unitsOf(pool).map(
          (unit) => [quotaKeyOf(settings, pool, unit), amountsIn(grant, namespace)[unit.id] ?? 0] as const,
        ),
      ),
    );
    ofGrant.forEach((amount, key) => caps.set(key, (caps.get(key) ?? 0) + amount));
  }
  return [...caps];
}

/**
 * The grants, by name, that the main quota cannot cap alone: those that share a resource name with another, and all of
 * them where loans raise that quota.
 */
export function grantsWithQuotas(
  settings: ClusterSettings,
  tenant: TenantModel,
  holdings: readonly Holding[],
  namespace: string,
): Array<[string, Holding[]]> {
  const scopes = quotaScopesOf(settings, holdings);
  const isBorrowing = loansIn(tenant, namespace).length > 0;
  return [...byGrant(holdings)].filter(
    ([, [{ pool, grant }]]) => scopes.has(pool.name) || (isBorrowing && !isEmpty(grant.amounts)),
  );
}

function loanQuota(model: ClusterModel, tenant: TenantModel, loan: LoanModel) {
  const pool = indexOf(model).pools.get(loan.pool) as PoolModel;
  const caps = grantedCaps(model.settings, [{ tenant, pool, grant: asGrant(loan) }], loan.namespace);
  return {
    name: poolQuotaName(loan.namespace, loan.name),
    hard: new Map(caps.filter(([, amount]) => amount > 0)),
    classes: loanClassesOf(model.settings, tenant, loan),
  };
}

/** The namespace's main quota, and then one for each grant that needs its own, and for each loan. */
export const quotasOf = memoizeInNamespace((model, tenant, namespace): readonly DeclaredQuota[] => {
  const { settings } = model;
  const name = quotaName(namespace);
  if (!tenant.enforcement.quota) {
    return [{ name, hard: new Map() }];
  }
  const holdings = holdingsOf(model, tenant);
  const scopes = quotaScopesOf(settings, holdings);
  const loans = loansIn(tenant, namespace).map((loan) => loanQuota(model, tenant, loan));
  const offLoans: Scope[] =
    loans.length > 0
      ? [
          classScope(
            'NotIn',
            loans.flatMap(({ classes }) => classes),
          ),
        ]
      : [];
  const devices = new Map(grantedCaps(settings, holdings, namespace));
  loans.forEach(({ hard }) => hard.forEach((amount, key) => devices.set(key, (devices.get(key) ?? 0) + amount)));
  return [
    {
      name,
      hard: new Map<string, number | string>([
        ...closedCaps(model),
        ...devices,
        ...nvLinkCaps(model, tenant, namespace),
        ...Object.entries(asDeclaredIn(tenant, namespace).caps),
      ]),
    },
    ...grantsWithQuotas(settings, tenant, holdings, namespace).map(([granted, parts]) => {
      const scope = scopes.get(parts[0].pool.name);
      const hard = poolCaps(settings, parts, namespace, scope);
      const selector = [...(scope ? selectorOf(settings, holdings, scope) : []), ...offLoans];
      return { name: poolQuotaName(namespace, granted), hard, scope, selector };
    }),
    ...loans.map(({ name: quota, hard, classes }) => ({ name: quota, hard, selector: [classScope('In', classes)] })),
  ];
});

function poolCaps(
  settings: ClusterSettings,
  parts: readonly Holding[],
  namespace: string,
  scope: QuotaScope | undefined,
): Map<string, number> {
  // A NotIn scope takes in the pods of every pool but the rivals, so a cap of 0 there would refuse another pool's
  // units.
  const granted = parts.flatMap((part) => grantedUnits(part).map((unit) => quotaKeyOf(settings, part.pool, unit)));
  const isCounted = (key: string): boolean => scope?.operator === 'In' || granted.includes(key);
  // The server allows only pod resources in a scoped quota.
  return new Map(
    grantedCaps(settings, parts, namespace).filter(([key]) => key.startsWith('requests.') && isCounted(key)),
  );
}

/** Names which pods the namespace's pool quotas count, and for what. Undefined where it has none. */
export const poolQuotasDigest = memoizeInNamespace((model, tenant, namespace): string | undefined => {
  const scoped = quotasOf(model, tenant, namespace).filter(({ selector }) => selector);
  return scoped.length > 0
    ? digestOf(scoped.map(({ name, hard, scope, selector }) => [name, [...hard.keys()], scope ?? selector]))
    : undefined;
});
