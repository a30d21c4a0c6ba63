// Each tenant's hours on each pool over a period.
import { evaluationsIn, outagesIn, Period, QUERIES_AT_ONCE, stretchesOf } from './evaluations';
import { Prometheus } from './prometheus';
import { keyOf, Measure, Subject, Tally, tallyOf } from './tally';
import { SERIES } from '../../../manifests/monitoring/promql';
import { groupBy, listSome, sortedUnique, sum, uniqueBy } from '../../../util/collections';
import { mapLimited } from '../../../util/concurrency';
import { formatTime, HOUR } from '../../../util/time';

export interface Hours {
  /** Those that were measured. Undefined where nothing was. */
  readonly hours?: number;
  /** The part of the period for which they are known, from 0 to 1. */
  readonly coverage: number;
}

/** A measure is absent where another row has it: a group's grant is apart from the use of its pools. */
export interface HoursRow extends Subject, Partial<Record<Measure, Hours>> {
  /** The group through which the tenant holds the pool. */
  readonly group?: string;
}

export interface PeriodUsage extends Period {
  /** The part of the period in which the rules were evaluated, from 0 to 1. */
  readonly coverage: number;
  readonly outages: readonly Period[];
  readonly rows: readonly HoursRow[];
  readonly warnings: readonly string[];
}

export async function hoursIn(prometheus: Prometheus, period: Period): Promise<PeriodUsage> {
  const times = await evaluationsIn(prometheus, period);
  if (times.length < 2) {
    throw new Error(
      `${prometheus.name} has ${times.length === 0 ? 'no data' : 'just one sample'} of ${SERIES.tenantGranted} from ` +
        `${formatTime(period.from)} to ${formatTime(period.to)}; ` +
        'check the period, its retention, and that it has the rules of GpuMonitoring',
    );
  }
  const stretches = stretchesOf(times);
  const tallies = await mapLimited(stretches, QUERIES_AT_ONCE, (stretch) => tallyOf(prometheus, stretch));
  const outages = outagesIn(period, stretches);
  const coverage = 1 - sum(outages.map(({ from, to }) => to - from)) / (period.to - period.from);
  const evaluated = sum(stretches.map((stretch) => stretch.times.length * stretch.interval));

  const measured = (measure: Measure, subject: Subject): Hours => {
    let [total, known, isMissed] = [0, 0, false];
    for (const { stretch, read } of tallies) {
      const reading = read(measure, subject);
      isMissed ||= reading.isMissed ?? false;
      total += reading.sum * stretch.interval;
      known += Math.max(0, Math.min(reading.known, stretch.times.length)) * stretch.interval;
    }
    const isMeasured = total > 0 || (known > 0 && !isMissed);
    return isMeasured ? { hours: total / HOUR, coverage: (coverage * known) / evaluated } : { coverage: 0 };
  };
  return { ...period, coverage, outages, rows: rowsOf(tallies, measured), warnings: [...prometheus.warnings] };
}

function rowsOf(tallies: readonly Tally[], measured: (measure: Measure, subject: Subject) => Hours): HoursRow[] {
  const members = tallies.flatMap((tally) => tally.members);
  const groupOf = new Map(members.map(({ tenant, pool, group }) => [keyOf({ tenant, pool }), group]));
  const groups = new Set(groupOf.values());
  const subjects = uniqueBy(
    tallies.flatMap((tally) => tally.subjects),
    keyOf,
  );
  return [...groupBy(subjects, ({ tenant, pool }) => keyOf({ tenant, pool }))].flatMap(([holder, all]) => {
    const { tenant, pool } = all[0];
    const group = groupOf.get(holder);
    const rowOf = (resource: string, measures: readonly Measure[]): HoursRow => {
      const subject = { tenant, pool, resource };
      const row: HoursRow = {
        ...subject,
        group,
        ...Object.fromEntries(measures.map((m) => [m, measured(m, subject)])),
      };
      // It may have held the pool by itself for a part of the period.
      return group && !row.reserved?.hours ? { ...row, reserved: undefined, guaranteed: undefined } : row;
    };
    const resources = all.map(({ resource }) => resource).filter(Boolean);
    const ofGrant: Measure[] = ['reserved', 'guaranteed'];
    if (groups.has(pool)) {
      return resources.map((resource) => rowOf(resource, ofGrant));
    }
    if (resources.length <= 1) {
      return [rowOf(resources[0] ?? '', ['allocated', 'busy', ...ofGrant])];
    }
    const isClaimed = tallies.some(({ claimedPools }) => claimedPools.has(pool));
    return [
      ...resources.map((resource) => rowOf(resource, isClaimed ? ofGrant : ['allocated', ...ofGrant])),
      rowOf('', isClaimed ? ['allocated', 'busy'] : ['busy']),
    ];
  });
}

/** A group stands for its pools too. */
export function narrowedHours<Row extends HoursRow>(rows: readonly Row[], tenant?: string, pool?: string): Row[] {
  const ofTenant = rows.filter((row) => tenant === undefined || row.tenant === tenant);
  const kept = ofTenant.filter((row) => pool === undefined || row.pool === pool || row.group === pool);
  if (kept.length === 0) {
    const [what, name, known] =
      ofTenant.length === 0
        ? ['tenant', tenant, rows.map((row) => row.tenant)]
        : ['pool', pool, ofTenant.map((row) => row.pool)];
    throw new Error(`the period has no data of ${what} '${name}'; use one of ${listSome(sortedUnique(known))}`);
  }
  return kept;
}
