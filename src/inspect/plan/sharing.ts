// Who sits beside whom.
import { aboutPool, Change, change } from './change';
import { listNames } from './describe';
import { groupBy, memoize } from '../../model/collections';
import { grantedUnits, holdersOf, Holding, holdingsOf, indexOf, isConfined, trustKey } from '../../model/holdings';
import { ClusterModel, GrantModel, PoolModel } from '../../model/types';

/** What a holder shares with tenants outside its trust domain, from least to most. */
export const EXPOSURES = ['nothing', 'nodes', 'GPU memory and faults'] as const;

export const sharedUnits = (holding: Holding): string[] => grantedUnits(holding).filter(({ shared }) => shared).map(({ id }) => id);

/** Indexes into EXPOSURES. Trust domains are counted, never compared in pairs, so a crowded pool takes linear time. */
const exposures = memoize((model: ClusterModel): ReadonlyMap<GrantModel, number> => new Map(model.pools.flatMap((pool) => {
  const holdings = holdersOf(model, pool);
  const hasOutsiders = (group: ReadonlyArray<Pick<Holding, 'tenant'>>): boolean => new Set(group.map(({ tenant }) => trustKey(tenant))).size > 1;
  const byUnit = groupBy(holdings.flatMap((holding) => sharedUnits(holding).map((unit) => ({ unit, tenant: holding.tenant }))), ({ unit }) => unit);
  const contested = [...byUnit].filter(([, group]) => hasOutsiders(group)).map(([unit]) => unit);
  const onNodes = hasOutsiders(holdings) ? 1 : 0;
  return holdings.map((holding) => [holding.grant, sharedUnits(holding).some((unit) => contested.includes(unit)) ? 2 : onNodes] as const);
})));

export const exposureOf = (model: ClusterModel, { grant }: Holding): number => exposures(model).get(grant) ?? 0;

/** On the same pool, or else the most on any. A tenant that held nothing had nothing to lose. */
function earlierExposure(before: ClusterModel, { tenant, pool }: Holding): number {
  const earlier = indexOf(before).tenants.get(tenant.name);
  const held = earlier ? holdingsOf(before, earlier) : [];
  const samePool = held.filter((holding) => holding.pool.name === pool.name);
  return held.length === 0 ? Infinity : Math.max(...(samePool.length > 0 ? samePool : held).map((holding) => exposureOf(before, holding)));
}

export function* sharingChanges(before: ClusterModel, after: ClusterModel): Iterable<Change> {
  for (const pool of after.pools) {
    const exposed = holdersOf(after, pool).filter((holding) => exposureOf(after, holding) > earlierExposure(before, holding));
    for (const [shared, group] of groupBy(exposed, (holding) => EXPOSURES[exposureOf(after, holding)])) {
      yield change('sharing-widened', aboutPool(pool), `${listNames(group.map(({ tenant }) => tenant))} will share ${shared} with another trust domain`);
    }
    yield* newHolders(before, after, pool);
  }
}

function* newHolders(before: ClusterModel, after: ClusterModel, pool: PoolModel): Iterable<Change> {
  const [old, current] = [before, after].map((model) => new Map(holdersOf(model, pool).map(({ tenant }) => [tenant.name, tenant])));
  const coming = [...current.values()].filter(({ name }) => !old.has(name));
  const leaving = [...old.values()].filter(({ name }) => !current.has(name));
  const confined = [...current.values()].filter((tenant) => old.has(tenant.name) && isConfined(tenant));
  if (coming.length > 0 && leaving.length > 0) {
    yield change('nodes-change-hands', aboutPool(pool),
      `passes from ${listNames(leaving)} to ${listNames(coming)}; running pods stay, so delete those of ${listNames(leaving)} first`,
      'names' in pool.nodes ? pool.nodes.names : undefined);
  }
  if (coming.length > 0 && confined.length > 0) {
    yield change('sharing-widened', aboutPool(pool), `${listNames(coming)} will run on the nodes that isolate ${listNames(confined)}, by sharing a trust domain`);
  }
}
