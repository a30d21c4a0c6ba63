// What the recording rules hold for one stretch. A series that is absent means zero only while its source was up.
import { Stretch } from './evaluations';
import { Prometheus, Sample } from './prometheus';
import { Labels } from '../../../kube/object';
import { deviceClassQuotaKey } from '../../../kube/quota';
import { BLIND_TO_EXPORTER, BLIND_TO_GRANTS, BLIND_TO_PODS } from '../../../manifests/monitoring/absence-alerts';
import { quoted, SERIES } from '../../../manifests/monitoring/promql';
import { groupBy, sortedUnique, sum } from '../../../util/collections';

export const MEASURES = ['allocated', 'busy', 'reserved', 'guaranteed'] as const;
export type Measure = (typeof MEASURES)[number];

/** The exporter does not say under which resource a device was given, so what it measures has an empty one. */
export interface Subject {
  readonly tenant: string;
  readonly pool: string;
  readonly resource: string;
}

export interface Reading {
  /** Of all its samples. */
  readonly sum: number;
  /** The evaluations at which its value is known, even if that is zero. */
  readonly known: number;
  /** There was something to measure, and no sample of it. */
  readonly isMissed?: boolean;
}

export interface Tally {
  readonly stretch: Stretch;
  readonly subjects: readonly Subject[];
  /** The pools that tenants hold through a group. */
  readonly members: ReadonlyArray<{ readonly tenant: string; readonly pool: string; readonly group: string }>;
  /** Those whose devices are claimed through DRA. */
  readonly claimedPools: ReadonlySet<string>;
  readonly read: (measure: Measure, subject: Subject) => Reading;
}

export const keyOf = ({ tenant = '', pool = '', resource = '' }: Partial<Subject>): string =>
  `${tenant}\n${pool}\n${resource}`;

type Table = (subject: Partial<Subject>) => number;

function tableOf(samples: readonly Sample[]): Table {
  const groups = groupBy(samples, ({ labels }) => keyOf(labels));
  return (subject) => sum((groups.get(keyOf(subject)) ?? []).map(({ value }) => value));
}

export async function tallyOf(prometheus: Prometheus, stretch: Stretch): Promise<Tally> {
  const evaluations = stretch.times.length;
  const ask = (query: string): Promise<Sample[]> => prometheus.values(query, stretch);
  const count = (series: string, ...matchers: string[]): string =>
    `count_over_time(${prometheus.range(series, stretch, ...matchers)})`;
  const mostOf = async (by: string, counts: string): Promise<Table> => tableOf(await ask(`max by (${by}) (${counts})`));
  /** An alert is a series too, from the moment that it is pending. */
  const alerting = (by: string, matchers: string): Promise<Table> =>
    mostOf(by, `sum without (alertstate) (${count('ALERTS', matchers)})`);
  const recorded = async (series: string) => {
    const counts = await ask(count(series));
    refuseCopies(prometheus, counts, evaluations);
    const sums = counts.length > 0 ? await ask(`sum_over_time(${prometheus.range(series, stretch)})`) : [];
    return { labels: counts.map(({ labels }) => labels), count: tableOf(counts), sum: tableOf(sums) };
  };

  const granted = await recorded(SERIES.tenantGranted);
  const guaranteed = await recorded(SERIES.tenantGuaranteed);
  const allocated = await recorded(SERIES.tenantAllocated);
  const busy = await recorded(SERIES.tenantBusy);
  const unwatched = await mostOf('tenant, pool', count(SERIES.tenantUnwatched));
  const members = await ask(count(SERIES.groupMember));

  // Under DRA no pod requests a GPU, and only the exporter sees who holds one.
  const claimable = await ask(count(SERIES.poolResource, `quota_key=~${quoted(deviceClassQuotaKey('.+'))}`));
  const claimedPools = new Set(claimable.map(({ labels }) => labels.pool));
  const claims =
    claimedPools.size === 0
      ? undefined
      : {
          devices: await recorded(SERIES.tenantDevices),
          exporterUp: await mostOf('pool', count(SERIES.memory)),
          exporterBlind: await alerting('pool', BLIND_TO_EXPORTER),
        };

  const withGrants = evaluations - (await alerting('', BLIND_TO_GRANTS))({});
  const signsOfPods = [SERIES.node, SERIES.quotaUsed, SERIES.tenantAllocated].map(
    (series, index) => `label_replace(max(${count(series)}), "sign", "${index}", "", "")`,
  );
  const podsUp = (await mostOf('', signsOfPods.join(' or ')))({});
  const withPods = Math.min(withGrants, podsUp, evaluations - (await alerting('', BLIND_TO_PODS))({}));
  const holdingTimes = groupBy(allocated.labels, ({ tenant, pool }) => keyOf({ tenant, pool }));

  const readAllocated = (subject: Subject): Reading => {
    const { tenant, pool } = subject;
    if (claims && claimedPools.has(pool)) {
      const seen = Math.max(claims.devices.count({ tenant, pool }), Math.min(withGrants, claims.exporterUp({ pool })));
      const known = Math.min(seen, evaluations - claims.exporterBlind({ pool }));
      return { sum: claims.devices.sum({ tenant, pool }), known };
    }
    return { sum: allocated.sum(subject), known: Math.max(allocated.count(subject), withPods) };
  };
  const readBusy = ({ tenant, pool }: Subject): Reading => {
    const holder = { tenant, pool };
    const holding = claimedPools.has(pool)
      ? (claims?.devices.count(holder) ?? 0)
      : Math.max(0, ...(holdingTimes.get(keyOf(holder)) ?? []).map(allocated.count));
    // A tenant that is known to hold nothing keeps nothing busy.
    const emptyHanded = Math.max(0, readAllocated({ ...holder, resource: '' }).known - holding);
    const blind = Math.max(unwatched(holder), claims?.exporterBlind({ pool }) ?? 0);
    const known = Math.min(busy.count(holder) + emptyHanded, evaluations - blind);
    return { sum: busy.sum(holder), known, isMissed: holding > 0 && busy.count(holder) === 0 };
  };
  // Guarantees are recorded beside every grant, but only by rules that are recent enough.
  const withGuarantees = Math.min(
    withGrants,
    guaranteed.labels.reduce((most, labels) => Math.max(most, guaranteed.count(labels)), 0),
  );
  const readers: Record<Measure, (subject: Subject) => Reading> = {
    allocated: readAllocated,
    busy: readBusy,
    reserved: (subject) => ({ sum: granted.sum(subject), known: Math.max(granted.count(subject), withGrants) }),
    guaranteed: (subject) => ({
      sum: guaranteed.sum(subject),
      known: Math.max(guaranteed.count(subject), withGuarantees),
    }),
  };
  const ofExporter = [...busy.labels, ...(claims?.devices.labels ?? [])];
  return {
    stretch,
    subjects: [...granted.labels, ...allocated.labels, ...ofExporter].map(subjectOf),
    members: members.map(({ labels: { tenant, pool, group } }) => ({ tenant, pool, group })),
    claimedPools,
    read: (measure, subject) => readers[measure](subject),
  };
}

const subjectOf = ({ tenant = '', pool = '', resource = '' }: Labels): Subject => ({ tenant, pool, resource });

/** Copies of a series at one time come from several clusters or replicas, and no sum of them is right. */
function refuseCopies(prometheus: Prometheus, counts: readonly Sample[], evaluations: number): void {
  for (const copies of groupBy(counts, ({ labels }) => keyOf(labels)).values()) {
    // One more is the overlap of a series whose labels changed.
    if (copies.length > 1 && sum(copies.map(({ value }) => value)) > evaluations + 1) {
      const names = sortedUnique(copies.flatMap(({ labels }) => Object.keys(labels)));
      const differing = names.filter((name) => copies.some(({ labels }) => labels[name] !== copies[0].labels[name]));
      const example = differing.map((name) => `--match ${name}=${copies[0].labels[name] ?? ''}`).join(' ');
      throw new Error(
        `${prometheus.name} has the series of several clusters or replicas; choose one, as in ${example}`,
      );
    }
  }
}
