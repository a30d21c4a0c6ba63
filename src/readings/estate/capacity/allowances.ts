// What tenants and other namespaces may use, from as much of the declaration as can be read.
import { unitIdOf } from './stock';
import { Labels } from '../../../kube/object';
import { limitsOf, lowestCap, resourceQuotaKey } from '../../../kube/quota';
import { grantedPoolsIn, PoolFacts } from '../../../model/facts';
import { grantName, guaranteeOf } from '../../../model/groups';
import { amountsIn, indexOf } from '../../../model/holdings';
import { asGrant, isInPeriod } from '../../../model/loans';
import { poolSelector, toleratedTaints } from '../../../model/membership';
import { ANNOTATIONS, deviceClassName, quotaName } from '../../../model/names';
import { ClusterModel, GrantModel, TenantModel } from '../../../model/types';
import { GPUS, unitsOf } from '../../../model/units';
import { groupBy, sortedUnique } from '../../../util/collections';
import { Snapshot } from '../snapshot/snapshot';
import { ClusterView } from '../view';

/** One unit of one grant, or a namespace's cap on one resource. */
export interface Allowance {
  /** A tenant, or a namespace that is none's. */
  readonly holder: string;
  readonly isTenant: boolean;
  /** The pool or the group. Undefined for a namespace's quota, which knows no pools. */
  readonly on?: string;
  readonly pools: ReadonlyArray<Omit<PoolFacts, 'offers'>>;
  readonly unit: string;
  readonly resource: string;
  /** Those under which a claim draws on it. */
  readonly deviceClasses: readonly string[];
  /** Undefined where no cap is known. */
  readonly granted?: number;
  readonly guaranteed?: number;
  /** What the loans that are open now add to `granted`. */
  readonly onLoan?: number;
}

/** One pool's part of one unit of a grant. */
interface Part {
  readonly grant: GrantModel;
  readonly pool: Omit<PoolFacts, 'offers'>;
  readonly unit: string;
  readonly resource: string;
}

/** A tenant's default comes first. */
export function tenantAllowances(view: ClusterView, tenant: TenantModel): Allowance[] {
  const allowances = grantAllowances(view, tenant);
  for (const loan of tenant.loans?.filter((each) => isInPeriod(each, view.now)) ?? []) {
    for (const lent of grantAllowances(view, { ...tenant, grants: [asGrant(loan)] }, ANNOTATIONS.loans)) {
      const index = allowances.findIndex(
        ({ unit, pools }) => unit === lent.unit && pools.some(({ name }) => name === loan.pool),
      );
      const held = allowances[index] ?? { ...lent, granted: 0 };
      allowances[index < 0 ? allowances.length : index] = {
        ...held,
        onLoan: (held.onLoan ?? 0) + loan.amounts[lent.unit],
      };
    }
  }
  return allowances;
}

/** @param annotation the one that describes the pools of these grants */
function grantAllowances(view: ClusterView, tenant: TenantModel, annotation: string = ANNOTATIONS.pools): Allowance[] {
  const parts = view.declared
    ? declaredParts(view.declared, tenant)
    : annotatedParts(view.snapshot, tenant, annotation);
  const ordered = parts.sort((a, b) => Number(b.grant.isDefault) - Number(a.grant.isDefault));
  return [...groupBy(ordered, ({ grant, unit }) => `${grantName(grant)} ${unit}`).values()].map((same) => {
    const [{ grant, unit, resource }] = same;
    return {
      holder: tenant.name,
      isTenant: true,
      on: grantName(grant),
      pools: same.map(({ pool }) => pool),
      unit,
      resource,
      deviceClasses: same.map(({ pool }) => deviceClassName(pool.name, unit)),
      granted: grant.amounts[unit],
      guaranteed: guaranteeOf(grant)[unit] ?? 0,
    };
  });
}

function declaredParts(model: ClusterModel, tenant: TenantModel): Part[] {
  const { settings } = model;
  return tenant.grants.flatMap((grant) => {
    const pool = indexOf(model).pools.get(grant.pool);
    if (!pool) {
      return [];
    }
    const facts = { name: pool.name, selector: poolSelector(settings, pool), taints: toleratedTaints(settings, pool) };
    const granted = unitsOf(pool).filter(({ id }) => grant.amounts[id] > 0);
    return granted.map(({ id, resource }) => ({ grant, pool: facts, unit: id, resource }));
  });
}

/** Undefined where the object that carries them was not read. */
function factsOf(snapshot: Snapshot, { createNamespace }: TenantModel, namespace: string): Labels | undefined {
  const carrier = createNamespace
    ? snapshot.get('Namespace', namespace)
    : snapshot.get('ResourceQuota', quotaName(namespace), namespace);
  return carrier && (carrier.metadata.annotations ?? {});
}

/** Otherwise its grants cannot be matched with its pods, and its namespaces must stand for themselves. */
export const isDescribed = (snapshot: Snapshot, tenant: TenantModel): boolean =>
  tenant.namespaces.every((namespace) => factsOf(snapshot, tenant, namespace));

/** Without the pools' records, what admission is told about each namespace gives their labels and resources. */
function annotatedParts(snapshot: Snapshot, tenant: TenantModel, annotation: string): Part[] {
  return tenant.namespaces.flatMap((namespace) => {
    const pools = grantedPoolsIn(factsOf(snapshot, tenant, namespace)?.[annotation]);
    return tenant.grants.flatMap((grant) => {
      const pool = pools.find(({ name }) => name === grant.pool);
      const amounts = amountsIn(grant, namespace);
      const units = Object.keys(amounts).filter((unit) => amounts[unit] > 0);
      // The offers are in the order of a pool's units: whole GPUs, slices by name, and extra resources.
      const divided = units.filter((unit) => unit !== GPUS && !unit.includes('/')).sort();
      const devices = [...units.filter((unit) => unit === GPUS), ...divided];
      const resourceOf = (unit: string): string =>
        unit.includes('/') ? unit : (pool?.offers[devices.indexOf(unit)] ?? unit);
      return pool ? units.map((unit) => ({ grant, pool, unit, resource: resourceOf(unit) })) : [];
    });
  });
}

/** The caps on accelerators in a namespace that is no tenant's. */
export function namespaceAllowances(view: ClusterView, namespace: string): Allowance[] {
  const quotas = view.snapshot.inNamespace('ResourceQuota', namespace);
  const keys = sortedUnique(quotas.flatMap((quota) => [...limitsOf(quota).keys()]));
  return keys
    .map((key) => key.slice(resourceQuotaKey('').length))
    .filter(view.isCounted)
    .map((resource) => ({ resource, cap: lowestCap(quotas, resourceQuotaKey(resource)) }))
    .filter(({ cap }) => cap < Infinity)
    .map(({ resource, cap }) => ({ ...uncapped(namespace, resource), granted: cap }));
}

export function uncapped(namespace: string, resource: string): Allowance {
  return { holder: namespace, isTenant: false, pools: [], unit: unitIdOf(resource), resource, deviceClasses: [] };
}
