// How much hardware each guarantee rests on, so that a pool which has lost some can be judged.
import { byGrant, grantName, guaranteedOnPool, guaranteeOf, unitCapacity } from './groups';
import { holdersOf, Holding, holdingsOf, indexOf } from './holdings';
import { overTime } from './loans';
import { isQueued } from './queues';
import { ClusterModel, PoolModel, TenantModel } from './types';
import { gpuUnitsOf, Unit } from './units';
import { groupBy, memoize, memoizeText, sum } from '../util/collections';

export interface Guarantee {
  readonly tenant: TenantModel;
  /** The pool, or the group. */
  readonly on: string;
  readonly pools: readonly PoolModel[];
  readonly unit: Unit;
  readonly guaranteed: number;
  /** It is kept while the pools have this many. */
  readonly needed: number;
  /** A queue takes back what others have borrowed, so only their guarantees compete. Otherwise their caps do. */
  readonly isQueued: boolean;
}

/** Each needs what it does in the period of loans that leaves it least, as synthesis has proved it. */
export const guaranteesOf = memoize((model: ClusterModel): readonly Guarantee[] => {
  // A loan brings no guarantee, so each period has the same ones in the same order.
  const [standing, ...periods] = overTime(model).map(guaranteesIn);
  return standing.map((guarantee, index) => ({
    ...guarantee,
    needed: Math.max(guarantee.needed, ...periods.map((period) => period[index].needed)),
  }));
});

/** Under queues, a guarantee on a group has a part for each of its pools, which may be 0. */
function guaranteesIn(model: ClusterModel): Guarantee[] {
  const promisedOn = guaranteedOnPool(model);
  const pools = new Map(model.pools.map((pool) => [pool.name, pool]));
  // A key is a unit's id and the names of pools.
  const promised = memoizeText((key) => {
    const [unit, name] = key.split(' ');
    return sum(holdersOf(model, pools.get(name) as PoolModel).map((holding) => promisedOn(holding)[unit] ?? 0));
  });

  const queuedPart = (holding: Holding, unit: Unit): Guarantee => {
    const { tenant, pool } = holding;
    const guaranteed = promisedOn(holding)[unit.id] ?? 0;
    const needed = guaranteed && promised(`${unit.id} ${pool.name}`);
    return { tenant, on: pool.name, pools: [pool], unit, guaranteed, needed, isQueued: true };
  };
  const againstCaps = (parts: readonly Holding[], unit: Unit): Guarantee => {
    const [{ tenant, grant }] = parts;
    const guaranteed = guaranteeOf(grant)[unit.id];
    const needed = guaranteed + mostOfOthers(model)(parts, unit.id);
    return {
      tenant,
      on: grantName(grant),
      pools: parts.map(({ pool }) => pool),
      unit,
      guaranteed,
      needed,
      isQueued: false,
    };
  };
  return model.tenants
    .flatMap((tenant) => guaranteedUnits(holdingsOf(model, tenant)))
    .flatMap(({ parts, unit }) =>
      isQueued(model.settings, parts[0].pool) ? parts.map((part) => queuedPart(part, unit)) : againstCaps(parts, unit),
    );
}

/** Each unit that one tenant is guaranteed, with the parts of the grant that have it. */
export function guaranteedUnits(holdings: readonly Holding[]): Array<{ unit: Unit; parts: Holding[] }> {
  return [...byGrant(holdings).values()].flatMap((all) => {
    const offers = all.flatMap((part) =>
      gpuUnitsOf(part.pool)
        .filter(({ id }) => guaranteeOf(part.grant)[id] > 0)
        .map((unit) => ({ part, unit })),
    );
    return [...groupBy(offers, ({ unit }) => unit.id).values()].map((same) => ({
      unit: same[0].unit,
      parts: same.map(({ part }) => part),
    }));
  });
}

/** The most that the other tenants can hold at once of the pools of one grant. */
export const mostOfOthers = memoize((model: ClusterModel) => {
  // A key is a unit's id and the names of pools.
  const caps = memoizeText((key) => {
    const [unit, ...names] = key.split(' ');
    const holdings = names.flatMap((name) => holdersOf(model, indexOf(model).pools.get(name) as PoolModel));
    const byTenant = mostByTenant(holdings, unit);
    return { byTenant, total: sum(byTenant.values()) };
  });
  return (parts: readonly Holding[], unit: string): number => {
    const { byTenant, total } = caps([unit, ...parts.map(({ pool }) => pool.name)].join(' '));
    return total - (byTenant.get(parts[0].tenant.name) ?? 0);
  };
});

/** The most that each tenant can hold of these pools at once. The pools of a group share one cap. */
export function mostByTenant(holdings: readonly Holding[], unit: string): Map<string, number> {
  const most = new Map<string, number>();
  const granted = holdings.filter(({ grant }) => grant.amounts[unit] > 0);
  for (const parts of groupBy(granted, ({ tenant, grant }) => `${tenant.name} ${grantName(grant)}`).values()) {
    const [{ tenant, grant }] = parts;
    const reach = Math.min(grant.amounts[unit], sum(parts.map(({ pool }) => unitCapacity(pool, unit))));
    most.set(tenant.name, (most.get(tenant.name) ?? 0) + reach);
  }
  return most;
}
