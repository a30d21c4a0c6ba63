// The hours of a period, for a terminal, a program and a spreadsheet.
import { Hours, PeriodUsage } from '.';
import { PricedRow } from './prices';
import { Measure, MEASURES } from './tally';
import { listSome, plural, sum } from '../../../util/collections';
import { toJson } from '../../../util/escapes';
import { formatTime, HOUR } from '../../../util/time';
import { csv, paragraph, sections, table } from '../table';

export interface Statement extends PeriodUsage {
  readonly rows: readonly PricedRow[];
  /** The hours that prices apply to. Undefined without prices. */
  readonly charged?: Measure;
}

const MOST_OUTAGES = 3;

const rounded = (value: number | undefined, digits: number): number | null =>
  value === undefined ? null : Number(value.toFixed(digits));

/** Rounded down, so that a period with a gap never reads as whole. */
const partOf = (coverage: number, digits = 4): number => Math.floor(coverage * 10 ** digits + 1e-6) / 10 ** digits;
const percent = (coverage: number): string => `${Number((100 * partOf(coverage, 3)).toFixed(1))}%`;

/** Of the rounded costs, so that the rows add up to it. */
const totalCost = ({ rows }: Statement): number => sum(rows.map(({ cost }) => rounded(cost, 2) ?? 0));

/** What a reader of the figures must know. */
export function hoursNotes({ from, to, coverage, outages, warnings }: Statement): string[] {
  const longest = [...outages].sort((a, b) => b.to - b.from - (a.to - a.from));
  const spans = longest.map((outage) => `${formatTime(outage.from)} to ${formatTime(outage.to)}`);
  const lost = rounded(sum(outages.map((outage) => outage.to - outage.from)) / HOUR, 2);
  const gaps = `${lost} hours in ${plural(outages.length, 'gap')}`;
  const length = rounded((to - from) / HOUR, 2);
  return [
    `${formatTime(from)} to ${formatTime(to)}: ${length} hours, ${percent(coverage)} with data.`,
    ...(outages.length > 0 ? [`No data for ${gaps}, which no figure counts: ${listSome(spans, MOST_OUTAGES)}.`] : []),
    ...warnings.map((warning) => `Prometheus warns: ${warning}`),
  ];
}

export function hoursText(statement: Statement): string {
  const { rows, coverage, charged } = statement;
  const shown = MEASURES.filter(
    (measure) => measure !== 'guaranteed' || charged === measure || rows.some((row) => row[measure]?.hours),
  );
  const isPatchy = (hours?: Hours): boolean =>
    hours?.hours !== undefined && partOf(hours.coverage, 3) < partOf(coverage, 3);
  const cell = (hours?: Hours): string =>
    `${hours ? (hours.hours?.toFixed(1) ?? '?') : '-'}${isPatchy(hours) ? '*' : ' '}`;
  const costOf = ({ price, cost }: PricedRow): string => (price === undefined ? '-' : (cost?.toFixed(2) ?? '?'));
  const lines = table(
    {
      names: ['TENANT', 'POOL', 'RESOURCE'],
      figures: [...shown.map((measure) => `${measure.toUpperCase()} `), ...(charged ? ['COST'] : [])],
    },
    rows.map((row) => ({
      names: [row.tenant, row.pool, row.resource.replace(/^.*\//, '') || '(all)'],
      figures: [...shown.map((measure) => cell(row[measure])), ...(charged ? [costOf(row)] : [])],
    })),
  );
  const patchy = shown.flatMap((measure) => {
    const coverages = rows.filter((row) => isPatchy(row[measure])).map((row) => row[measure]?.coverage ?? 0);
    return coverages.length > 0 ? [`${percent(Math.min(...coverages))} for ${measure} hours`] : [];
  });
  const hasUnknown = rows.some((row) => shown.some((measure) => row[measure] && row[measure].hours === undefined));
  const uncosted = charged ? rows.filter((row) => row[charged] && row.cost === undefined).length : 0;
  const without = uncosted > 0 ? `, without ${plural(uncosted, 'row')} for which a price or the data is missing` : '';
  const footnotes = [
    ...(charged ? [`The ${charged} hours cost ${totalCost(statement).toFixed(2)}${without}.`] : []),
    ...(patchy.length > 0
      ? [`* At least this many. A source was down, so less of the period had data: as little as ${patchy.join(', ')}.`]
      : []),
    ...(hasUnknown ? ['? Never measured in the period.'] : []),
  ];
  return sections(hoursNotes(statement).map(paragraph), lines, footnotes.map(paragraph));
}

function flat(row: PricedRow) {
  const { tenant, pool, group = null, resource, price = null, cost } = row;
  const figures = MEASURES.flatMap((measure) => [
    [`${measure}Hours`, rounded(row[measure]?.hours, 4)],
    [`${measure}Coverage`, row[measure] ? partOf(row[measure].coverage) : null],
  ]);
  return {
    tenant,
    pool,
    group,
    resource: resource || null,
    ...Object.fromEntries(figures),
    price,
    cost: rounded(cost, 2),
  };
}

export function hoursJson(statement: Statement): string {
  const { from, to, coverage, outages, rows, charged, warnings } = statement;
  const data = {
    from: formatTime(from),
    to: formatTime(to),
    coverage: partOf(coverage),
    gaps: outages.map((outage) => ({ from: formatTime(outage.from), to: formatTime(outage.to) })),
    warnings,
    rows: rows.map(flat),
    ...(charged && { charged, totalCost: rounded(totalCost(statement), 2) }),
  };
  return toJson(data, 2);
}

export function hoursCsv({ from, to, rows }: Statement): string {
  const figures = MEASURES.flatMap((measure) => [`${measure}Hours`, `${measure}Coverage`]);
  return csv(
    ['from', 'to', 'tenant', 'pool', 'group', 'resource', ...figures, 'price', 'cost'],
    rows.map((row) => ({ from: formatTime(from), to: formatTime(to), ...flat(row) })),
  );
}
