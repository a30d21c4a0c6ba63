// Tenants who lose GPUs that they could count on, although their own grant does not shrink.
import { Change, change } from './change';
import { byGrant, capsOf, guaranteedOnPool, guaranteeOf, placeOfGrant, unitCapacity } from '../../model/groups';
import { mostOfOthers } from '../../model/guarantees';
import { Holding, holdingsOf, indexOf } from '../../model/holdings';
import { atTime, loansOf } from '../../model/loans';
import { isQueued } from '../../model/queues';
import { ClusterModel } from '../../model/types';
import { describeAmount } from '../../model/units';
import { groupBy, listSome, memoizeText, sortedUnique, sum, uniqueBy } from '../../util/collections';

/** What the other tenants leave of one unit of a grant. */
interface Room {
  readonly tenant: string;
  readonly on: string;
  readonly unit: string;
  readonly cap: number;
  readonly capacity: number;
  /** What their caps leave. It may be below 0. */
  readonly left: number;
  /** What their guarantees leave, where a queue takes those back. */
  readonly unreserved: number;
  /** How much of its cap it gets at once, whatever they do. */
  readonly sure: number;
}

const keyOf = ({ tenant, on, unit }: Room): string => `${tenant} ${on} ${unit}`;

export function* crowdingChanges(before: ClusterModel, after: ClusterModel): Iterable<Change> {
  // A loan that has ended must not hide what a later one does.
  const loans = [...loansOf(before), ...loansOf(after)];
  const times = sortedUnique(['', ...loans.flatMap(({ from = '', until }) => [from, until])]);
  const losses = times.flatMap((time) => lossesBetween(atTime(before, time), atTime(after, time)));
  const worst = uniqueBy(
    losses.sort((a, b) => b.room.sure - a.room.sure),
    ({ room }) => keyOf(room),
  );
  for (const group of groupBy(worst, ({ room }) => `${room.on} ${room.unit}`).values()) {
    const [{ room: first }] = group;
    const tenants = group.map(({ old, room }) => {
      const was = old.sure > room.sure ? `, down from ${old.sure}` : '';
      return `${room.tenant} (sure of ${room.sure} of its ${room.cap}${was})`;
    });
    yield change(
      'neighbour-crowded',
      first.on,
      `the others' grants leave less of its ${describeAmount(first.unit, first.capacity)}, so ` +
        `${listSome(tenants)} can be kept waiting while under quota`,
    );
  }
}

function lossesBetween(before: ClusterModel, after: ClusterModel): Array<{ old: Room; room: Room }> {
  const earlier = new Map(roomsOf(before).map((room) => [keyOf(room), room]));
  return roomsOf(after).flatMap((room) => {
    const old = earlier.get(keyOf(room));
    const shrinks = (what: 'left' | 'unreserved'): boolean => !!old && room[what] < Math.min(old[what], old.cap);
    return old && room.sure < room.cap && (shrinks('left') || shrinks('unreserved')) ? [{ old, room }] : [];
  });
}

function roomsOf(model: ClusterModel): Room[] {
  const reserved = (holding: Holding, unit: string): number =>
    isQueued(model.settings, holding.pool) ? (guaranteedOnPool(model)(holding)[unit] ?? 0) : 0;
  // A key is a pool's name and a unit's id.
  const standing = memoizeText((key) => {
    const [pool, unit] = key.split(' ');
    const holdings = (indexOf(model).byPool.get(pool) ?? []).filter(({ grant }) => grant.amounts[unit] > 0);
    const uncapped = holdings.filter((one) => !one.tenant.enforcement.quota && !isQueued(model.settings, one.pool));
    return { uncapped, reserved: sum(holdings.map((holding) => reserved(holding, unit))) };
  });

  const roomOf = (parts: readonly Holding[], unit: string): Room => {
    const [{ tenant, grant }] = parts;
    const on = (part: Holding): ReturnType<typeof standing> => standing(`${part.pool.name} ${unit}`);
    const capacityOf = (some: readonly Holding[]): number => sum(some.map(({ pool }) => unitCapacity(pool, unit)));
    const [cap, capacity] = [grant.amounts[unit], capacityOf(parts)];
    const capped = parts.filter((part) => on(part).uncapped.every((other) => other.tenant === tenant));
    const left = Math.min(capacityOf(capped), capacity - mostOfOthers(model)(parts, unit));
    const unreserved = capacity - sum(parts.map((part) => on(part).reserved - reserved(part, unit)));
    const guaranteed = capped.length < parts.length ? 0 : (guaranteeOf(grant)[unit] ?? 0);
    const sure = Math.min(cap, Math.max(left, guaranteed));
    return { tenant: tenant.name, on: placeOfGrant(grant), unit, cap, capacity, left, unreserved, sure };
  };
  return model.tenants
    .flatMap((tenant) => [...byGrant(holdingsOf(model, tenant)).values()])
    .flatMap((parts) =>
      Object.keys(capsOf(parts)).map((unit) =>
        roomOf(
          parts.filter(({ grant }) => grant.amounts[unit] > 0),
          unit,
        ),
      ),
    );
}
