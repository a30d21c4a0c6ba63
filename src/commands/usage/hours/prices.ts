// What the hours cost.
import { HoursRow } from '.';
import { Measure } from './tally';
import { listSome, sortedUnique } from '../../../util/collections';

/** For one hour of one GPU, slice or share. */
export interface Price {
  readonly pool: string;
  /** Needed where the pool has several. */
  readonly resource?: string;
  readonly amount: number;
}

export interface PricedRow extends HoursRow {
  readonly price?: number;
  /** Undefined without a price, or without data. */
  readonly cost?: number;
}

/** A price that would apply to nothing, or to things of different sizes, is an error. */
export function priced(rows: readonly HoursRow[], prices: readonly Price[], charged: Measure): PricedRow[] {
  const chargeable = rows.filter((row) => row[charged]);
  prices.forEach((price, index) => checkPrice(price, prices.slice(0, index), chargeable, charged));
  return rows.map((row) => {
    const ofPool = prices.filter(({ pool }) => pool === row.pool);
    const price = ofPool.find(({ resource }) => resource === row.resource) ?? ofPool.find(({ resource }) => !resource);
    const hours = row[charged]?.hours;
    return price && row[charged]
      ? { ...row, price: price.amount, cost: hours === undefined ? undefined : hours * price.amount }
      : row;
  });
}

function checkPrice({ pool, resource }: Price, earlier: readonly Price[], rows: HoursRow[], charged: Measure): void {
  const name = resource ? `${pool}:${resource}` : pool;
  const onPool = rows.filter((row) => row.pool === pool);
  const resources = sortedUnique(onPool.map((row) => row.resource).filter(Boolean));
  const refuse = (problem: string): never => {
    throw new Error(`--price for ${name}: ${problem}`);
  };
  if (earlier.some((other) => other.pool === pool && other.resource === resource)) {
    refuse('it is given twice; keep one');
  }
  if (onPool.length === 0) {
    const pools = listSome(sortedUnique(rows.map((row) => row.pool)));
    refuse(`no pool of that name has ${charged} hours in the period; use one of ${pools}`);
  }
  if (resource && !resources.includes(resource)) {
    refuse(`the pool has no such resource in the period; use one of ${listSome(resources)}`);
  }
  if (!resource && resources.length > 1 && onPool.every((row) => row.resource)) {
    refuse(`the pool has several resources; price each, as in --price ${pool}:${resources[0]}=1.50`);
  }
}
