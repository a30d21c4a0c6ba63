// What each holder of a pool is declared to share with outsiders.
import { grantedUnits, hasOutsiders, holdersOf, Holding } from '../model/holdings';
import { overTime } from '../model/loans';
import { ClusterModel } from '../model/types';
import { groupBy, memoize } from '../util/collections';

/** What a holder shares with tenants outside its trust domain, from least to most. */
export const EXPOSURES = ['nothing', 'nodes', 'GPU memory and faults'] as const;

export const sharedUnits = (holding: Holding): string[] =>
  grantedUnits(holding)
    .filter(({ shared }) => shared)
    .map(({ id }) => id);

const keyOf = ({ tenant, pool }: Holding): string => `${tenant.name} ${pool.name}`;

/** Indexes into EXPOSURES. Trust domains are counted, never compared in pairs, so a crowded pool takes linear time. */
const exposures = memoize(
  (model: ClusterModel): ReadonlyMap<string, number> =>
    new Map(
      model.pools.flatMap((pool) => {
        const holdings = holdersOf(model, pool);
        const byUnit = groupBy(
          holdings.flatMap((holding) => sharedUnits(holding).map((unit) => ({ unit, tenant: holding.tenant }))),
          ({ unit }) => unit,
        );
        const contested = [...byUnit].filter(([, group]) => hasOutsiders(group)).map(([unit]) => unit);
        const onNodes = hasOutsiders(holdings) ? 1 : 0;
        return holdings.map(
          (holding) =>
            [keyOf(holding), sharedUnits(holding).some((unit) => contested.includes(unit)) ? 2 : onNodes] as const,
        );
      }),
    ),
);

/** The most that the tenant shares on the pool in any period of loans. */
export function exposureOf(model: ClusterModel, holding: Holding): number {
  return Math.max(...overTime(model).map((during) => exposures(during).get(keyOf(holding)) ?? 0));
}
