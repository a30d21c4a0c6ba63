// A grant on a group is stored as one grant for each of its pools, so that what holds for a pool's holders holds for it
// too.
import { holdersOf, Holding, holdingsOf } from './holdings';
import { ClusterModel, GrantModel, PoolModel } from './types';
import { capacityOf, SHARES, unitOf, unitsOf } from './units';
import { Counts } from '../kube/object';
import { groupBy, memoize, sum } from '../util/collections';

export const MAX_GROUP_POOLS = 16;

/** In a group, one pod must be able to run on any pool as it is, and one quota key must count each unit. */
export function whyNotAlike(a: PoolModel, b: PoolModel): string | undefined {
  if (Boolean(unitOf(a, SHARES)) !== Boolean(unitOf(b, SHARES))) {
    return 'only one of them hands out shares';
  }
  if (a.sandboxRuntimeClass !== b.sandboxRuntimeClass || (a.sandboxRuntimeClass && a.gpusPerNode !== b.gpusPerNode)) {
    return 'their sandboxes differ';
  }
  for (const unit of unitsOf(a)) {
    const twin = unitsOf(b).find(
      ({ id, resource, shared }) =>
        (id === unit.id) !== (resource === unit.resource) || (id === unit.id && shared !== unit.shared),
    );
    if (twin) {
      const other = `${twin.shared ? 'shared ' : ''}${twin.id} as ${twin.resource}`;
      return `one has ${unit.id} as ${unit.resource}, and the other ${other}`;
    }
  }
  return undefined;
}

/** What was granted: the group if there is one, or else the pool. It names the grant's quota and queue. */
export const grantName = ({ pool, group }: GrantModel): string => group?.name ?? pool;

/** Such as `pool dev` or `group inference`. */
export const placeOfGrant = (grant: GrantModel): string => `${grant.group ? 'group' : 'pool'} ${grantName(grant)}`;

/** One tenant's holdings by grant name, each group's in its order. */
export function byGrant(holdings: readonly Holding[]): Map<string, Holding[]> {
  const grants = groupBy(holdings, ({ grant }) => grantName(grant));
  grants.forEach((parts) => parts.sort((a, b) => (a.grant.group?.rank ?? 0) - (b.grant.group?.rank ?? 0)));
  return grants;
}

/** One holding for each grant: for a group, that of its first pool. */
export const firstOfEachGrant = (holdings: readonly Holding[]): Holding[] =>
  [...byGrant(holdings).values()].map(([first]) => first);

export const capsOf = (parts: readonly Holding[]): Counts =>
  Object.assign({}, ...parts.map(({ grant }) => grant.amounts));
export const guaranteeOf = (grant: GrantModel): Counts => grant.group?.guaranteed ?? grant.guaranteed;

/** Every grant on a group, as its parts. */
export const groupGrants = memoize((model: ClusterModel): ReadonlyArray<readonly Holding[]> =>
  model.tenants
    .filter(({ grants }) => grants.some(({ group }) => group))
    .flatMap((tenant) => [...byGrant(holdingsOf(model, tenant)).values()].filter(([{ grant }]) => grant.group)),
);

export const hasGroups = (model: ClusterModel): boolean => groupGrants(model).length > 0;

export function unitCapacity(pool: PoolModel, unitId: string): number {
  const unit = unitOf(pool, unitId);
  return unit ? capacityOf(pool, unit) : 0;
}

/**
 * The part of a holding's guarantee that is counted on its own pool. A group's is laid on its pools in order, in the
 * room that single pools' grants and earlier groups leave. What fits nowhere goes to the first pool that has the unit,
 * which is then over its capacity.
 */
export const guaranteedOnPool = memoize((model: ClusterModel): ((holding: Holding) => Counts) => {
  const laid = new Map<GrantModel, Record<string, number>>();
  const read = ({ grant }: Holding): Counts => (grant.group ? (laid.get(grant) ?? {}) : grant.guaranteed);
  const lay = ({ grant }: Holding, unit: string, amount: number): void => {
    laid.set(grant, { ...laid.get(grant), [unit]: (laid.get(grant)?.[unit] ?? 0) + amount });
  };
  for (const parts of groupGrants(model)) {
    for (const unit of Object.keys(capsOf(parts))) {
      const offering = parts.filter(({ grant }) => grant.amounts[unit] > 0);
      let left = guaranteeOf(offering[0].grant)[unit] ?? 0;
      for (const part of offering) {
        const room =
          unitCapacity(part.pool, unit) - sum(holdersOf(model, part.pool).map((holding) => read(holding)[unit] ?? 0));
        const amount = Math.min(left, Math.max(0, room));
        lay(part, unit, amount);
        left -= amount;
      }
      lay(offering[0], unit, left);
    }
  }
  return read;
});

/** For each pool that groups link to others, the first by name of them all. */
export const linkedPoolRoots = memoize((model: ClusterModel): ReadonlyMap<string, string> => {
  const linked = new Map<string, string[]>();
  for (const parts of groupGrants(model)) {
    const all = [...new Set(parts.flatMap(({ pool }) => linked.get(pool.name) ?? [pool.name]))].sort();
    all.forEach((pool) => linked.set(pool, all));
  }
  return new Map([...linked].map(([pool, [root]]) => [pool, root]));
});
