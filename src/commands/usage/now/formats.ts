// Who holds what now, for a terminal and for a spreadsheet.
import { Narrowing, NodeUsage, PoolUsage, TenantUsage, UnitUsage, Usage } from '.';
import { qualifiedName } from '../../../kube/object';
import { describeAmount, GPUS } from '../../../model/units';
import { groupBy, listSome, plural, sum } from '../../../util/collections';
import { csv, MARKS, paragraph, Row, sections, table } from '../table';

/** The rows of a table that is cut short. */
const MOST_ROWS = 20;
const MOST_NOTES = 8;

const STATES: Record<NodeUsage['state'], string> = {
  'ready': 'ready',
  'missing': 'missing',
  'not-ready': 'not ready',
  'cordoned': 'cordoned',
  'tainted': 'tainted',
  'unlabelled': 'unlabelled',
};

const figure = (amount: number | null): string => String(amount ?? '?');
const unitName = (unit: string): string => (unit === GPUS ? 'GPUs' : unit);

export function usageText(usage: Usage, narrowing: Narrowing, showsAll: boolean): string {
  const { pools, tenants, gaps } = usage;
  /** Keeps the order, and leaves out what has the lowest rank. */
  const shortTable: ShortTable = (header, items, rowOf, rankOf, which) => {
    const ranked = showsAll ? items : [...items].sort((a, b) => compareRanks(rankOf(b), rankOf(a))).slice(0, MOST_ROWS);
    const kept = new Set(ranked);
    const rest = `and ${plural(items.length - kept.size, 'more row')}; ${which} come first, and --all shows all`;
    const rows = items.filter((item) => kept.has(item)).map(rowOf);
    return items.length === 0 ? [] : [...table(header, rows), ...(kept.size < items.length ? [paragraph(rest)] : [])];
  };
  const notes = [...pools.flatMap(lossNotes), ...tenants.flatMap(strandedNotes)];
  const shownNotes = showsAll ? notes : notes.slice(0, MOST_NOTES);
  const moreNotes = notes.length - shownNotes.length;
  const isEmpty = pools.length + tenants.length === 0;
  return sections(
    poolTable(pools, shortTable),
    [
      ...shownNotes.map(paragraph),
      ...(moreNotes > 0 ? [`and ${plural(moreNotes, 'more note')}; --all shows all`] : []),
    ],
    narrowing.pool === undefined ? [] : nodeTable(pools, shortTable),
    tenantTable(tenants, shortTable),
    narrowing.tenant === undefined ? [] : workloadTable(tenants, shortTable),
    isEmpty ? ['No GPUs, grants or requests for GPUs were found.'] : [],
    gaps.map((gap) => paragraph(`not seen: ${gap}`)),
  );
}

type ShortTable = <T>(
  header: Row,
  items: readonly T[],
  rowOf: (item: T) => Row,
  rankOf: (item: T) => number[],
  which: string,
) => string[];

const compareRanks = (a: number[], b: number[]): number => a.map((rank, index) => rank - b[index]).find(Boolean) ?? 0;

function barOf({ inUse, free, unavailable }: UnitUsage): Row['bar'] {
  return inUse === null ? undefined : { used: inUse, free: free ?? 0, lost: unavailable ?? 0 };
}

function poolTable(pools: readonly PoolUsage[], shortTable: ShortTable): string[] {
  const lines = shortTable(
    { names: ['POOL', 'UNIT'], figures: ['TOTAL', 'IN USE', 'FREE', 'UNAVAIL', 'FITS'] },
    pools.flatMap(({ name, units }) => units.map((unit) => ({ name, ...unit }))),
    (unit) => ({
      names: [unit.name, unitName(unit.unit)],
      figures: [unit.capacity, unit.inUse, unit.free, unit.unavailable, unit.largestFit].map(figure),
      bar: barOf(unit),
    }),
    ({ unavailable, unprovisioned, inUse, capacity }) => [(unavailable ?? 0) - unprovisioned, (inUse ?? 0) / capacity],
    'the impaired and the fullest',
  );
  const marks = `${MARKS.used} in use  ${MARKS.free} free  ${MARKS.lost} unavailable`;
  const legend = `${marks}  FITS: the most that one more pod can get`;
  return lines.length > 0 ? [...lines, legend] : [];
}

function lossNotes({ name, nodes, units }: PoolUsage): string[] {
  const troubleOf = ({ state, taint, units: own }: NodeUsage): string => {
    const short = own.filter(({ advertised, capacity }) => advertised < capacity);
    const amounts = short.map(({ advertised, capacity, unit }) => `${advertised} of ${describeAmount(unit, capacity)}`);
    if (state === 'ready') {
      return short.length > 0 ? `advertising ${amounts.join(', ')}` : '';
    }
    return state === 'unlabelled' ? "without the pool's labels" : [STATES[state], taint].filter(Boolean).join(' ');
  };
  const troubles = [...groupBy(nodes, troubleOf)].filter(([trouble]) => trouble !== '');
  const toCome = units.filter(({ unprovisioned }) => unprovisioned > 0);
  const parts = [
    ...troubles.map(
      ([trouble, some]) =>
        `${listSome(
          some.map((node) => node.name),
          3,
        )} ${trouble}`,
    ),
    ...toCome.map(({ unit, unprovisioned }) => `${describeAmount(unit, unprovisioned)} not provisioned`),
  ];
  return parts.length > 0 ? [`${name}: ${parts.join('; ')}`] : [];
}

function strandedNotes({ name, unit, stranded }: TenantUsage): string[] {
  return stranded ? [`${name}: its pods on dead nodes still count as ${describeAmount(unit, stranded)} in use`] : [];
}

function nodeTable(pools: readonly PoolUsage[], shortTable: ShortTable): string[] {
  const rounded = (amount: number | null, per: number): string =>
    figure(amount && Math.floor((10 * amount) / per) / 10);
  return shortTable(
    { names: ['NODE', 'UNIT', 'STATE'], figures: ['IN USE', 'FREE', 'FREE CPU', 'FREE GiB'] },
    pools.flatMap(({ nodes }) => nodes.flatMap((node) => node.units.map((unit) => ({ node, unit })))),
    ({ node, unit }) => ({
      names: [node.name, unitName(unit.unit), STATES[node.state]],
      figures: [
        figure(unit.inUse),
        figure(unit.free),
        ...(node.state === 'ready' ? [rounded(node.freeCpu, 1), rounded(node.freeMemory, 2 ** 30)] : ['-', '-']),
      ],
      bar: barOf(unit),
    }),
    ({ unit }) => [unit.free ?? 0, unit.unavailable ?? 0],
    'the emptiest',
  );
}

function tenantTable(tenants: readonly TenantUsage[], shortTable: ShortTable): string[] {
  const hasTenants = tenants.some(({ isTenant }) => isTenant);
  const withLoans = <T>(cell: T): T[] => (tenants.some(({ onLoan }) => onLoan > 0) ? [cell] : []);
  return shortTable(
    hasTenants
      ? {
          names: ['TENANT', 'POOL', 'UNIT'],
          figures: ['GRANTED', 'GUARANTEED', ...withLoans('ON LOAN'), 'IN USE', 'WAITING'],
        }
      : { names: ['NAMESPACE', 'UNIT'], figures: ['QUOTA', 'IN USE', 'WAITING'] },
    tenants,
    ({ name, isTenant, pool, unit, granted, guaranteed, onLoan, inUse, waiting }) => ({
      names: hasTenants ? [isTenant ? name : `(${name})`, pool ?? '-', unitName(unit)] : [name, unitName(unit)],
      figures: [
        ...(hasTenants ? [granted, guaranteed, ...withLoans(onLoan)] : [granted]).map((cap) => String(cap ?? '-')),
        figure(inUse),
        figure(waiting),
      ],
      bar:
        inUse === null || granted === null
          ? undefined
          : { used: inUse, free: Math.max(0, granted + onLoan - inUse), lost: 0 },
    }),
    ({ waiting, inUse }) => [waiting ?? 0, inUse ?? 0],
    'those that wait and hold most',
  );
}

function workloadTable(tenants: readonly TenantUsage[], shortTable: ShortTable): string[] {
  return shortTable(
    { names: ['WORKLOAD', 'POOL', 'UNIT'], figures: ['IN USE', 'WAITING'] },
    tenants.flatMap(({ pool, unit, workloads }) => workloads.map((workload) => ({ ...workload, pool, unit }))),
    (workload) => ({
      names: [`${workload.kind} ${qualifiedName(workload)}`, workload.pool ?? '-', unitName(workload.unit)],
      figures: [workload.inUse, workload.waiting].map(figure),
    }),
    ({ inUse, waiting }) => [sum([inUse, waiting])],
    'the largest',
  );
}

const COLUMNS = [
  'kind',
  'name',
  'pool',
  'unit',
  'resource',
  'capacity',
  'unavailable',
  'inUse',
  'free',
  'largestFit',
  'granted',
  'guaranteed',
  'onLoan',
  'waiting',
] as const;

/** One table, whose first column says whether a row is a pool's, a tenant's or a namespace's. */
export function usageCsv({ pools, tenants }: Usage): string {
  return csv(COLUMNS, [
    ...pools.flatMap(({ name, units }) => units.map((unit) => ({ kind: 'pool', name, pool: name, ...unit }))),
    ...tenants.map((tenant) => ({ kind: tenant.isTenant ? 'tenant' : 'namespace', ...tenant })),
  ]);
}
