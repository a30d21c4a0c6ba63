// Who holds what: the grants joined with their pools and tenants.
import { ClusterModel, GrantModel, PoolModel, TenantModel } from './types';
import { Unit, unitsOf } from './units';
import { Counts } from '../kube/object';
import { groupBy, memoize } from '../util/collections';

export interface Holding {
  readonly tenant: TenantModel;
  readonly pool: PoolModel;
  readonly grant: GrantModel;
}

interface ModelIndex {
  readonly pools: ReadonlyMap<string, PoolModel>;
  readonly tenants: ReadonlyMap<string, TenantModel>;
  readonly tenantsByNamespace: ReadonlyMap<string, TenantModel>;
  readonly byPool: ReadonlyMap<string, readonly Holding[]>;
  readonly byTenant: ReadonlyMap<string, readonly Holding[]>;
}

export const indexOf = memoize((model: ClusterModel): ModelIndex => {
  const pools = new Map(model.pools.map((pool) => [pool.name, pool]));
  const holdings = model.tenants.flatMap((tenant) =>
    tenant.grants.flatMap((grant) => {
      const pool = pools.get(grant.pool);
      return pool ? [{ tenant, pool, grant }] : [];
    }),
  );
  return {
    pools,
    tenants: new Map(model.tenants.map((tenant) => [tenant.name, tenant])),
    tenantsByNamespace: new Map(
      model.tenants.flatMap((tenant) => tenant.namespaces.map((namespace) => [namespace, tenant])),
    ),
    byPool: groupBy(holdings, ({ pool }) => pool.name),
    byTenant: groupBy(holdings, ({ tenant }) => tenant.name),
  };
});

export function holdersOf(model: ClusterModel, pool: PoolModel): readonly Holding[] {
  return indexOf(model).byPool.get(pool.name) ?? [];
}

export function holdingsOf(model: ClusterModel, tenant: TenantModel): readonly Holding[] {
  return indexOf(model).byTenant.get(tenant.name) ?? [];
}

type InNamespace<V> = (model: ClusterModel, tenant: TenantModel, namespace: string) => V;

/** Computes once for each namespace of a model, whose objects ask for the same thing in many fields. */
export function memoizeInNamespace<V>(compute: InNamespace<V>): InNamespace<V> {
  const answers = memoize((_: ClusterModel) => new Map<string, { tenant: TenantModel; value: V }>());
  return (model, tenant, namespace) => {
    let answer = answers(model).get(namespace);
    if (answer?.tenant !== tenant) {
      answer = { tenant, value: compute(model, tenant, namespace) };
      answers(model).set(namespace, answer);
    }
    return answer.value;
  };
}

/** The part of a grant that one namespace may use. */
export function amountsIn(grant: GrantModel, namespace: string): Counts {
  if (!grant.split) {
    return grant.amounts;
  }
  return Object.hasOwn(grant.split, namespace) ? grant.split[namespace] : {};
}

export function grantedUnits({ pool, grant }: Holding, namespace?: string): Unit[] {
  const amounts = namespace === undefined ? grant.amounts : amountsIn(grant, namespace);
  return unitsOf(pool).filter(({ id }) => amounts[id] > 0);
}

/** Where a confined tenant's pods without a GPU go: its CPU pool if it has one. Undefined if that is ambiguous. */
export function homeOf(holdings: readonly Holding[]): Holding | undefined {
  const cpu = holdings.filter(({ pool }) => !pool.gpu);
  // The first pool of a group stands for it.
  const isFirst = ({ grant: { group } }: Holding): boolean =>
    !group || !holdings.some(({ grant }) => grant.group?.name === group.name && grant.group.rank < group.rank);
  const candidates = cpu.length > 0 ? cpu : holdings.filter(isFirst);
  return candidates.length === 1 ? candidates[0] : candidates.find(({ grant }) => grant.isDefault);
}

/** Whether all the tenant's pods, CPU-only too, must stay on its pools. */
export function isConfined({ isolation }: TenantModel): boolean {
  return isolation === 'NODE' || isolation === 'CLUSTER';
}

/** Equal for tenants that trust each other. A tenant without a domain is alone, whatever its name. */
export function trustKey({ name, trustDomain }: Pick<TenantModel, 'name' | 'trustDomain'>): string {
  return trustDomain === undefined ? `tenant:${name}` : `domain:${trustDomain}`;
}

/** Whether these holders are of several trust domains. */
export function hasOutsiders(holders: ReadonlyArray<Pick<Holding, 'tenant'>>): boolean {
  return new Set(holders.map(({ tenant }) => trustKey(tenant))).size > 1;
}
