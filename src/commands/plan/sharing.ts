// Who sits beside whom.
import { Change, change } from './change';
import { holdersOf, Holding, holdingsOf, indexOf, isConfined } from '../../model/holdings';
import { withEveryLoan } from '../../model/loans';
import { ClusterModel, PoolModel } from '../../model/types';
import { listsItsNodes } from '../../model/units';
import { exposureOf, EXPOSURES } from '../../readings/exposure';
import { aboutPool, listNames } from '../../readings/phrases';
import { groupBy } from '../../util/collections';

/** On the same pool, or else the most on any. A tenant that held nothing had nothing to lose. */
function earlierExposure(before: ClusterModel, { tenant, pool }: Holding): number {
  const earlier = indexOf(before).tenants.get(tenant.name);
  const held = earlier ? holdingsOf(withEveryLoan(before), earlier) : [];
  const samePool = held.filter((holding) => holding.pool.name === pool.name);
  return held.length === 0
    ? Infinity
    : Math.max(...(samePool.length > 0 ? samePool : held).map((holding) => exposureOf(before, holding)));
}

export function* sharingChanges(before: ClusterModel, after: ClusterModel): Iterable<Change> {
  for (const pool of after.pools) {
    const exposed = holdersOf(withEveryLoan(after), pool).filter(
      (holding) => exposureOf(after, holding) > earlierExposure(before, holding),
    );
    for (const [shared, group] of groupBy(exposed, (holding) => EXPOSURES[exposureOf(after, holding)])) {
      yield change(
        'sharing-widened',
        aboutPool(pool),
        `${listNames(group.map(({ tenant }) => tenant))} will share ${shared} with another trust domain`,
      );
    }
    yield* newHolders(before, after, pool);
  }
}

function* newHolders(before: ClusterModel, after: ClusterModel, pool: PoolModel): Iterable<Change> {
  const [old, current] = [before, after].map(
    (model) => new Map(holdersOf(withEveryLoan(model), pool).map(({ tenant }) => [tenant.name, tenant])),
  );
  const coming = [...current.values()].filter(({ name }) => !old.has(name));
  const leaving = [...old.values()].filter(({ name }) => !current.has(name));
  const confined = [...current.values()].filter((tenant) => old.has(tenant.name) && isConfined(tenant));
  if (coming.length > 0 && leaving.length > 0) {
    // Admission tells only a named node's pool when a pod is bound.
    const staying = listsItsNodes(pool) ? 'running pods stay' : 'running pods stay, and waiting ones can still land';
    yield change(
      'nodes-change-hands',
      aboutPool(pool),
      `passes from ${listNames(leaving)} to ${listNames(coming)}; ` +
        `${staying}, so delete those of ${listNames(leaving)} first`,
      'names' in pool.nodes ? pool.nodes.names : undefined,
    );
  }
  if (coming.length > 0 && confined.length > 0) {
    yield change(
      'sharing-widened',
      aboutPool(pool),
      `${listNames(coming)} will run on the nodes that isolate ${listNames(confined)}, by sharing a trust domain`,
    );
  }
}
