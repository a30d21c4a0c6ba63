import { dra, everyKind, external, Fixture, guarantees } from './monitoring/clusters';
import { DRA, EVERY_KIND, EXTERNAL, Fault, GUARANTEES } from './monitoring/faults';
import { Expectation, Phase, promtool, testRules } from './monitoring/promtool';
import { samplesOf } from './monitoring/series';
import { World } from './monitoring/world';
import { ALERT_NAMES } from '../../src/manifests/monitoring/rules';
import { exporterScrapeConfig } from '../../src/manifests/monitoring/sources';
import { find } from '../support/declare';

const HEALTHY = 16;
const FAULTY = 23;
const HEALED = 17;
const PASSED = expect.stringContaining('SUCCESS');

const FIRING = 'count without (alertstate, severity, category, source, UUID) (ALERTS{alertstate="firing"})';

/** From `Name label=value`, where `+` stands for a space. */
function firingAt(minute: number, alerts: string[]): Expectation {
  const labelsOf = (alert: string) =>
    `{${`alertname=${alert}`
      .split(' ')
      .map((pair) => pair.replace(/\+/g, ' ').replace(/=(.*)/, '="$1"'))
      .join(',')}}`;
  return { minute, expr: FIRING, samples: Object.fromEntries(alerts.map((alert) => [labelsOf(alert), 1])) };
}

/** Not even pending, so a healthy cluster stays silent however long it runs. */
const silentAt = (minute: number): Expectation => ({ minute, expr: 'ALERTS', samples: {} });

function phase({ healthy }: Fixture, minutes: number, ...changes: Array<Fault['setting']>): Phase {
  const world = healthy();
  changes.forEach((change) => change?.(world));
  return { minutes, samples: samplesOf(world) };
}

const cluster = everyKind();
const CASES = [
  ['every kind of pool', cluster, EVERY_KIND],
  ['an external stack', external(), EXTERNAL],
  ['DRA', dra(), DRA],
  ['guarantees', guarantees(), GUARANTEES],
] as const;

describe.each(CASES)('with %s', (_, fixture, faults) => {
  test("the rules pass promtool's checks", () => {
    expect(promtool(['check', 'rules', '--lint-fatal', 'rules.yaml'], { 'rules.yaml': fixture.rules })).toEqual(PASSED);
  });

  test.each(faults)(
    'alerts are silent before, fire during and clear after $title',
    ({ setting, cause, scar, after = FAULTY - 1, alerts }) => {
      const phases = [
        phase(fixture, HEALTHY, setting),
        phase(fixture, FAULTY, setting, cause),
        phase(fixture, HEALED, setting, scar),
      ];
      const expectations = [
        silentAt(1),
        silentAt(HEALTHY - 1),
        firingAt(HEALTHY + after, alerts),
        silentAt(HEALTHY + FAULTY + HEALED - 1),
      ];
      expect(testRules(fixture.rules, phases, expectations)).toEqual(PASSED);
    },
  );
});

test('a lost part of the declaration raises an alert before any other, and so does one too many until it is gone', () => {
  const raised = firingAt(4, ['GpuDeclarationPartsDiffer']);
  expect(testRules({ groups: cluster.rules.groups.slice(1) }, [phase(cluster, 5)], [raised])).toEqual(PASSED);
  const leftover = phase(cluster, 5);
  leftover.samples.push(['gpu_tenancy:part:loaded{part="1"}', 1]);
  expect(testRules(cluster.rules, [leftover, phase(cluster, 1)], [raised, silentAt(5)])).toEqual(PASSED);
});

test('every alert has a fault that raises it', () => {
  const raised = [...EVERY_KIND, ...EXTERNAL, ...DRA, ...GUARANTEES].flatMap(({ alerts }) =>
    alerts.map((alert) => alert.split(' ')[0]),
  );
  expect(new Set([...raised, 'GpuDeclarationPartsDiffer', 'GpuLoanOutlasted'])).toEqual(new Set(ALERT_NAMES));
});

test('an XID that stays as the last value fires for 15 minutes', () => {
  const fault = (world: World) => void Object.assign(world.device('whole-1', 0), { xid: { code: 79, recent: false } });
  const expectations = [
    firingAt(HEALTHY + 14, ['GpuXidError xid=79 node=whole-1 gpu=0 pool=whole tenant=ann']),
    silentAt(HEALTHY + 15),
  ];
  expect(testRules(cluster.rules, [phase(cluster, HEALTHY), phase(cluster, 16, fault)], expectations)).toEqual(PASSED);
});

test('an alert says what happened, carries labels for routing and points to its runbook', () => {
  const fault = (world: World) => void Object.assign(world.device('vault-1', 1), { doubleBitErrors: 2 });
  const expected = {
    exp_labels: {
      severity: 'critical',
      category: 'health',
      source: 'gpu-tenancy',
      tenant: 'vault',
      pool: 'vault',
      node: 'vault-1',
      gpu: '1',
      UUID: 'GPU-vault-1-1',
    },
    exp_annotations: {
      summary: 'GPU 1 of node vault-1 has an uncorrectable ECC error or a failed row remap; tenant vault is affected.',
      runbook_url: 'docs/monitoring.md#gpumemoryfault',
    },
  };
  expect(
    testRules(
      cluster.rules,
      [phase(cluster, 2, fault)],
      [],
      [{ eval_time: '1m', alertname: 'GpuMemoryFault', exp_alerts: [expected] }],
    ),
  ).toEqual(PASSED);
});

test('use is recorded per tenant and pool, and a shared device is divided among its tenants', () => {
  const bySam = (name: string, samples: Record<string, number>): Expectation => ({
    minute: 1,
    expr: `sum by (pool) (gpu_tenancy:tenant_pool:${name}{tenant="sam"})`,
    samples: Object.fromEntries(Object.entries(samples).map(([pool, value]) => [`{pool="${pool}"}`, value])),
  });
  const twoReplicas = (world: World) => void Object.assign(world, { kubeStateReplicas: 2 });
  expect(
    testRules(
      cluster.rules,
      [phase(cluster, 2, twoReplicas)],
      [
        bySam('granted', { 'whole': 2, 'mig': 2, 'mig-shared': 2, 'sliced': 2, 'mps': 3 }),
        bySam('allocated', { 'mig': 1, 'mig-shared': 1, 'sliced': 1, 'mps': 1 }),
        bySam('devices', { 'mig': 1, 'mig-shared': 0.5, 'sliced': 0.5, 'mps': 0.5 }),
        bySam('busy_devices', { 'mig': 0.8, 'mig-shared': 0.4, 'sliced': 0.4, 'mps': 0.4 }),
      ],
    ),
  ).toEqual(PASSED);
});

test.each(CASES)('with %s, every query of the dashboard returns data, for all tenants and for one', (_, fixture) => {
  const { panels, templating } = JSON.parse(
    find(fixture.objects, 'ConfigMap', 'gpu-tenancy-dashboard').data['gpu-tenancy.json'],
  );
  const queries: string[] = [
    ...panels.flatMap(({ targets }: any) => targets.map(({ expr }: any) => expr)),
    ...templating.list
      .filter(({ type }: any) => type === 'query')
      .map(({ query }: any) => query.replace(/^label_values\((.*), (.*)\)$/, '$1{$2!=""}')),
  ];
  const fault = (world: World) =>
    void Object.assign(world.pods.find(({ namespace }) => namespace === 'ann')!.devices[0], { doubleBitErrors: 1 });
  const expectations = ['.*', 'ann'].flatMap((tenant) =>
    queries.map((query) => ({
      minute: 1,
      expr: `group(${query.replace(/\$pool/g, '.*').replace(/\$tenant/g, tenant)})`,
      samples: { '{}': 1 },
    })),
  );
  expect(panels.length).toBeGreaterThanOrEqual(9);
  expect(testRules(fixture.rules, [phase(fixture, 2, fault)], expectations)).toEqual(PASSED);
});

test("the scrape job is valid Prometheus configuration, apart from the discovery that Debian's build leaves out", () => {
  const config = { scrape_configs: [{ ...exporterScrapeConfig('gpu-operator'), kubernetes_sd_configs: undefined }] };
  expect(promtool(['check', 'config', 'prometheus.yaml'], { 'prometheus.yaml': config })).toEqual(PASSED);
});
