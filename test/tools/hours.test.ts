import { once } from 'node:events';
import { createServer } from 'node:http';
import { AddressInfo } from 'node:net';
import { history } from './hours/month';
import { Running, startPrometheus } from './hours/prometheus';
import { dra, everyKind, Fixture } from './monitoring/clusters';
import { samplesOf } from './monitoring/series';
import { World } from './monitoring/world';
import { waitFor } from '../cluster/harness/wait';
import { usage, widest } from '../commands/usage/support';

const rowOf = ({ rows }: any, tenant: string, pool: string, resource?: string | null) =>
  rows.find(
    (row: any) => row.tenant === tenant && row.pool === pool && (resource === undefined || row.resource === resource),
  );

describe('a backfilled month of 720 hours, with two intervals and a gap of 36 hours', () => {
  let prometheus: Running;
  let month: any;
  const between = (from: string, to: string, ...args: string[]) =>
    usage('--prometheus', prometheus.url, '--from', from, '--to', to, ...args);
  const november = (...args: string[]) => between('2026-11-01', '2026-12-01', ...args);

  beforeAll(async () => {
    prometheus = await startPrometheus({ history: history() });
    const { json, notes } = await november('--format', 'json');
    expect(notes).toBe('');
    month = json;
  });
  afterAll(() => prometheus.stop());

  test('the gap is named, and the change of interval is none', () => {
    expect(month).toMatchObject({
      coverage: 0.95,
      gaps: [{ from: '2026-11-05T04:00:00Z', to: '2026-11-06T16:00:00Z' }],
    });
  });

  test('each measure is exact, and has data only while its own source was up', () => {
    expect(rowOf(month, 'search', 'a100')).toMatchObject({
      reservedHours: 8 * (360 - 36) + 12 * 360,
      reservedCoverage: 0.95,
      guaranteedHours: 4 * 360,
      guaranteedCoverage: 0.5,
      allocatedHours: 6 * (720 - 36 - 18 - 18),
      allocatedCoverage: 0.9,
      busyHours: 3 * (720 - 36 - 72),
      busyCoverage: 0.8,
    });
  });

  test('a short job counts for its own minutes, and activity that was never measured is not claimed to be zero', () => {
    expect(rowOf(month, '007', 'a100')).toMatchObject({ allocatedHours: (2 * 648) / 6, busyHours: null });
  });

  test('a tenant that ran nothing has zero hours, unless nothing could have been seen', async () => {
    expect(rowOf(month, 'idle', 'a100')).toMatchObject({
      reservedHours: 24,
      allocatedHours: 0,
      allocatedCoverage: 0.9,
    });
    const blind = await between('2026-11-09T08:00Z', '2026-11-10T02:00Z', '--format', 'json');
    expect(blind.json.coverage).toBe(1);
    expect(rowOf(blind.json, 'search', 'a100')).toMatchObject({
      allocatedHours: null,
      allocatedCoverage: 0,
      guaranteedHours: null,
      reservedHours: 8 * 18,
      busyHours: 3 * 18,
    });
  });

  test("each size of slice has a row, and their activity another; a group's grant is apart from its pools", () => {
    const speech = month.rows.filter(({ tenant }: any) => tenant === 'speech');
    expect(speech).toMatchObject([
      { resource: 'nvidia.com/mig-1g.10gb', allocatedHours: 300, reservedHours: 4 * 684, busyHours: null },
      { resource: 'nvidia.com/mig-3g.40gb', allocatedHours: 0, reservedHours: 684, busyHours: null },
      { resource: null, allocatedHours: null, busyHours: 150 },
    ]);
    expect(rowOf(month, 'vision', 'any')).toMatchObject({ reservedHours: 5 * 684, allocatedHours: null });
    expect(rowOf(month, 'vision', 'spot')).toMatchObject({ group: 'any', reservedHours: null, allocatedHours: 50 });
  });

  test('two periods that meet add up to the whole, in any zone', async () => {
    const cut = '2026-11-15T17:45:10+05:30';
    const halves = [
      await between('2026-11-01', cut, '--format=json'),
      await between(cut, '2026-12-01', '--format=json'),
    ];
    const [first, second] = halves.map(({ json }) => rowOf(json, 'search', 'a100').allocatedHours);
    expect(first + second).toBeCloseTo(rowOf(month, 'search', 'a100').allocatedHours, 3);
  });

  test('the text fits a terminal, prices the rows, and says which figures are only a lower bound', async () => {
    const { code, text } = await november('--price', 'a100=2.50', '--price', 'mig:nvidia.com/mig-1g.10gb=0.4');
    expect(code).toBe(0);
    expect(widest(text)).toBeLessThanOrEqual(80);
    expect(text).toMatchSnapshot();
  });

  test('in CSV a name stays text, an unknown figure is empty, and the gap goes to standard error', async () => {
    const { text, notes } = await november('--format=csv', '--tenant=007', '--price=a100=2', '--charge=reserved');
    expect(text.split('\n')[1]).toBe(
      "2026-11-01T00:00:00Z,2026-12-01T00:00:00Z,'007,a100,,nvidia.com/gpu,216,0.9,,0,1368,0.95,0,0.5,2,2736",
    );
    expect(notes).toContain('No data for 36 hours in 1 gap');
  });

  test.each([
    ['a101=1', 'no pool of that name has allocated hours in the period; use one of a100, mig, spot'],
    ['mig=1', 'the pool has several resources; price each'],
    ['mig:nvidia.com/gpu=1', 'the pool has no such resource'],
  ])('the price %s is refused', async (price, problem) => {
    expect(await november('--price', price)).toMatchObject({
      code: 2,
      text: '',
      notes: expect.stringContaining(problem),
    });
  });

  test('a period without data is an error, even just after the last sample', async () => {
    expect(await between('2026-11-05T04:00Z', '2026-11-06T16:00Z')).toMatchObject({
      code: 2,
      text: '',
      notes: expect.stringContaining('has no data of gpu_tenancy:tenant_pool:granted from 2026-11-05T04:00:00Z'),
    });
  });

  test('the series of two clusters are not added up, and --match chooses one', async () => {
    const both = await between('2026-12-11', '2026-12-12');
    expect(both).toMatchObject({ code: 2, notes: expect.stringContaining('choose one, as in --match cluster=east') });
    const { json } = await between('2026-12-11', '2026-12-12', '--match=cluster=west', '--format=json');
    expect(json.rows).toMatchObject([{ reservedHours: 2, allocatedHours: null, busyHours: null }]);
  });
});

/** Prometheus scrapes the world and runs the emitted rules each second. Gives the rows of five seconds, per hour. */
async function measured({ rules, healthy }: Fixture, change?: (world: World) => void) {
  const world = healthy();
  change?.(world);
  const metrics = samplesOf(world).map((sample) => `${sample.join(' ')}\n`);
  const target = createServer((_, response) => response.end(metrics.join(''))).listen(0, '127.0.0.1');
  await once(target, 'listening');
  const targets = [`127.0.0.1:${(target.address() as AddressInfo).port}`];
  const prometheus = await startPrometheus({
    config: {
      scrape_configs: [{ job_name: 'all', scrape_interval: '1s', honor_labels: true, static_configs: [{ targets }] }],
    },
    rules: { groups: rules.groups.map((group: any) => ({ ...group, interval: '1s' })) },
  });
  try {
    const holds = async (query: string) => {
      const answer: any = await (
        await fetch(`${prometheus.url}/api/v1/query?query=${encodeURIComponent(query)}`)
      ).json();
      return answer.data.result.length > 0;
    };
    const samples = (least: number) => holds(`count_over_time(gpu_tenancy:tenant_pool:devices[1h]) >= ${least}`);
    await waitFor('the first samples', () => samples(2));
    const from = new Date().toISOString();
    await waitFor('six more', () => samples(8));
    const to = new Date().toISOString();
    await waitFor('the last evaluation to end', () => samples(10));
    const { json, notes } = await usage('--prometheus', prometheus.url, '--from', from, '--to', to, '--format=json');
    expect(notes).toBe('');
    return json;
  } finally {
    await prometheus.stop();
    target.close();
  }
}

describe('the emitted rules, evaluated each second', () => {
  test('give hours in the proportions of the grant, and a node without an exporter leaves activity unknown', async () => {
    const period = await measured(everyKind(), (world) => void (world.node('mps-1').exporter = false));
    const sam = rowOf(period, 'sam', 'mig', 'nvidia.com/mig-1g.10gb');
    expect(sam.allocatedCoverage).toBe(period.coverage);
    expect(sam.reservedHours / sam.allocatedHours).toBeCloseTo(2, 0);
    expect(sam.busyHours / sam.allocatedHours).toBeCloseTo(0.8, 0);
    expect(sam.guaranteedHours).toBe(0);
    expect(rowOf(period, 'sam', 'mps')).toMatchObject({ allocatedHours: sam.allocatedHours, busyHours: null });
  });

  test('under DRA, count the devices that the exporter sees', async () => {
    const ann = rowOf(await measured(dra()), 'ann', 'whole');
    expect(ann.reservedHours / ann.allocatedHours).toBeCloseTo(3, 0);
  });
});
