// Which pods each grant counts. A pod's class never changes, so a grant must go on counting the classes that its pods
// have. The rule `recount` holds a change against this; `lapsesBetween` says the same before the change is applied.
import { byGrant } from './groups';
import { grantedUnits, Holding } from './holdings';
import { poolClassName } from './names';
import { isCountedByName, quotaScopesOf } from './quota-scopes';
import { ClusterSettings } from './types';
import { resourceQuotaKey } from '../kube/quota';
import { sortedUnique } from '../util/collections';

/** Stands for the pods that carry no pool's class. No pool can have this name. */
export const UNCLASSED = '-';

export interface LedgerEntry {
  readonly grant: string;
  readonly pools: readonly string[];
  /** The pools whose classes it does not count, and `UNCLASSED` if it does not count pods without one. */
  readonly leftOut: readonly string[];
  /** The keys of the main quota that its pods are charged to. */
  readonly keys: readonly string[];
}

/** A stored ledger is held against the next release's, so only append columns. */
export const LEDGER_COLUMNS = {
  grant: ({ grant }: LedgerEntry) => grant,
  pools: ({ pools }: LedgerEntry) => pools.join(','),
  leftOut: ({ leftOut }: LedgerEntry) => leftOut.join(','),
  keys: ({ keys }: LedgerEntry) => keys.join(','),
};

/** Of one tenant. It is the same in all its namespaces, and empty while its quota is not enforced. */
export function ledgerOf(settings: ClusterSettings, holdings: readonly Holding[]): LedgerEntry[] {
  const scopes = quotaScopesOf(settings, holdings);
  const held = holdings.map(({ pool }) => pool.name);
  const entries = [...byGrant(holdings)].map(([grant, parts]): LedgerEntry => {
    const scope = scopes.get(parts[0].pool.name);
    const isListed = (pool: string): boolean => scope?.classes.includes(poolClassName(pool, settings)) ?? false;
    const units = parts.flatMap((part) => grantedUnits(part)).filter((unit) => isCountedByName(settings, unit));
    return {
      grant,
      pools: parts.map(({ pool }) => pool.name).sort(),
      leftOut:
        scope?.operator === 'In' ? [UNCLASSED, ...held.filter((pool) => !isListed(pool))] : held.filter(isListed),
      keys: sortedUnique(units.map(({ resource }) => resourceQuotaKey(resource))),
    };
  });
  return holdings[0]?.tenant.enforcement.quota ? entries.filter(({ keys }) => keys.length > 0) : [];
}

const takesUnclassed = ({ leftOut }: LedgerEntry): boolean => !leftOut.includes(UNCLASSED);

/**
 * The ledger as a quota stores it, which would otherwise grow with the square of the grants. A grant always leaves out
 * the pools of those that share a key with it, and of all the others if it leaves out `UNCLASSED`, so that goes unsaid.
 */
export function abridged(ledger: readonly LedgerEntry[]): LedgerEntry[] {
  return ledger.map((entry) => {
    const rivals = ledger.filter(({ keys }) => !takesUnclassed(entry) || keys.some((key) => entry.keys.includes(key)));
    const implied = new Set(rivals.flatMap(({ pools }) => pools));
    return { ...entry, leftOut: entry.leftOut.filter((tag) => !implied.has(tag)) };
  });
}

/**
 * What must be known of a grant after it is revoked, in case one of its pools is granted again while its pods still
 * run. There is nothing to know where each pod carries the class of the very pool that it is on.
 */
export function memoryOf(entry: LedgerEntry): LedgerEntry | undefined {
  const isTelling = takesUnclassed(entry) || entry.pools.length > 1;
  return isTelling ? { ...entry, leftOut: takesUnclassed(entry) ? [] : [UNCLASSED] } : undefined;
}

/** Pods that were admitted under one grant may be on the pools of another, which does not count them. */
export interface Lapse {
  readonly from: LedgerEntry;
  readonly to: LedgerEntry;
  /** The pools whose classes those pods carry, or `UNCLASSED`. */
  readonly lost: readonly string[];
  /** The change is safe while the namespace uses none of these. */
  readonly keys: readonly string[];
}

export function lapseOf(from: LedgerEntry, to: LedgerEntry): Lapse | undefined {
  const carried = [...(takesUnclassed(from) ? [UNCLASSED] : []), ...from.pools];
  const lost = carried.filter((tag) => to.leftOut.includes(tag));
  const keys = from.keys.filter((key) => to.keys.includes(key));
  return lost.length > 0 && keys.length > 0 ? { from, to, lost, keys } : undefined;
}

const holds = (ledger: readonly LedgerEntry[], pool: string): boolean =>
  ledger.some(({ pools }) => pools.includes(pool));

/** A pool that arrives as another leaves may be that one under a new name. */
export function lapsesBetween(before: readonly LedgerEntry[], after: readonly LedgerEntry[]): Lapse[] {
  const mayShareNodes = (from: LedgerEntry, to: LedgerEntry): boolean =>
    from.pools.some((pool) => to.pools.includes(pool)) ||
    (from.pools.some((pool) => !holds(after, pool)) && to.pools.some((pool) => !holds(before, pool)));
  return before.flatMap((from) => after.flatMap((to) => (mayShareNodes(from, to) && lapseOf(from, to)) || []));
}
