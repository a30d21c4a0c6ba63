import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { App, Duration, Size } from 'cdk8s';
import { load } from 'js-yaml';
import {
  Allocation,
  CpuPool,
  Enforcement,
  GpuCluster,
  GpuModel,
  GpuMonitoring,
  GpuStack,
  MigPartitionedPool,
  Nodes,
  SharedTimeSlicedPool,
} from '../../src';
import { factGroups } from '../../src/manifests/monitoring/facts';
import { kubeLabel, kubeResource } from '../../src/manifests/monitoring/promql';
import { ALERT_NAMES } from '../../src/manifests/monitoring/rules';
import { readModel } from '../../src/releases/records';
import { find, newCluster, synth, team, wholePool } from '../support/declare';

const rulesOf = (monitoring: GpuMonitoring): any[] =>
  monitoring.prometheusRules.groups.flatMap(({ rules }: any) => rules);
const alertsOf = (monitoring: GpuMonitoring) => rulesOf(monitoring).filter(({ alert }) => alert);
const omitted = (monitoring: GpuMonitoring) =>
  ALERT_NAMES.filter((name) => !alertsOf(monitoring).some(({ alert }) => alert === name));
const objectsOf = (monitoring: GpuMonitoring) => monitoring.node.children.map((child: any) => child.toJson());

function withMig(cluster: GpuCluster, props = {}) {
  new MigPartitionedPool(cluster, 'mig', {
    gpu: GpuModel.A100_80GB,
    gpusPerNode: 1,
    nodes: Nodes.provisioned(1),
    slices: { '1g.10gb': 7 },
  }).grant(team(cluster), { slices: { '1g.10gb': 2 }, guaranteed: { '1g.10gb': 1 } });
  return new GpuMonitoring(cluster, 'monitoring', props);
}

describe('the objects', () => {
  test('are rules, a dashboard and a metric list, and the record shows the add-on', () => {
    const cluster = newCluster();
    const monitoring = withMig(cluster, { namespace: 'watch', prometheusLabels: { release: 'main' } });
    const objects = synth(cluster);
    const rules = ['declaration-0', 'alerts'].map((name) => find(objects, 'PrometheusRule', `gpu-tenancy-${name}`));
    expect(rules.flatMap(({ spec }) => spec.groups)).toEqual(monitoring.prometheusRules.groups);
    rules.forEach(({ metadata }) =>
      expect(metadata).toMatchObject({ namespace: 'watch', labels: { release: 'main' } }),
    );
    expect(find(objects, 'ConfigMap', 'gpu-tenancy-dashboard').metadata).toMatchObject({
      namespace: 'watch',
      labels: { grafana_dashboard: '1' },
    });
    expect(find(objects, 'ConfigMap', cluster.operatorValues.dcgmExporter.config.name)).toMatchObject({
      metadata: { namespace: 'gpu-operator' },
      data: { 'dcgm-metrics.csv': monitoring.exporterMetrics },
    });
    expect(cluster.operatorValues.dcgmExporter.serviceMonitor).toEqual({
      enabled: true,
      additionalLabels: { release: 'main' },
    });
    expect(readModel(objects)!.settings.monitoring).toMatchObject({ namespace: 'watch' });
  });

  test('need no CRD without the Prometheus Operator', () => {
    const cluster = newCluster();
    const monitoring = withMig(cluster, { prometheusOperator: false, dashboard: false });
    expect(objectsOf(monitoring).map(({ metadata }) => metadata.name)).toEqual(['gpu-tenancy-dcgm-metrics']);
    expect(cluster.operatorValues.dcgmExporter.serviceMonitor).toBeUndefined();
    expect(omitted(monitoring)).toEqual([]);
  });

  test("leave an external stack alone, and avoid the operator's namespace", () => {
    const cluster = newCluster({ gpuStack: GpuStack.EXTERNAL });
    expect(new Set(objectsOf(withMig(cluster)).map(({ metadata }) => metadata.namespace))).toEqual(
      new Set(['kube-system']),
    );
    expect(cluster.operatorValues).toEqual({});
  });

  test('are the same bytes whatever the order of declaration, also across several parts', () => {
    const declare = (first: boolean) => {
      const cluster = newCluster();
      const early = first ? new GpuMonitoring(cluster, 'monitoring') : undefined;
      const ordered = <T>(items: T[]) => (first ? items : [...items].reverse());
      const pools = ordered(['a', 'b']).map((name) =>
        wholePool(cluster, name, {
          nodes: Nodes.named(ordered(Array.from({ length: 210 }, (_, index) => `${name}-${index}`))),
        }),
      );
      ordered(['x', 'y'])
        .map((name) => team(cluster, name))
        .forEach((tenant) =>
          pools.forEach((pool) => pool.grant(tenant, { gpus: 1, isDefault: pool.poolName === 'a' })),
        );
      const monitoring = early ?? new GpuMonitoring(cluster, 'monitoring');
      return [synth(cluster), cluster.operatorValues, monitoring.prometheusRules];
    };
    const output = declare(true);
    expect(output[0].filter(({ kind }: any) => kind === 'PrometheusRule')).toHaveLength(3);
    expect(JSON.stringify(declare(false))).toBe(JSON.stringify(output));
  });

  test('hold 5,000 tenants with the longest names in parts that can be applied, and each fact once', () => {
    const long = (name: string) => name.padEnd(50, 'x');
    const cluster = newCluster();
    wholePool(cluster).grant(team(cluster), { gpus: 1 });
    const {
      settings,
      pools: [pool],
      tenants: [tenant],
    } = readModel(synth(cluster))!;
    const pools = Array.from({ length: 500 }, (_, index) => ({ ...pool, name: long(`p${index}`) }));
    const tenants = Array.from({ length: 5390 }, (_, index) => {
      const name = `t${index}`.padEnd(63, 'x');
      return {
        ...tenant,
        name,
        namespaces: [name],
        trustDomain: name,
        grants: [{ ...tenant.grants[0], pool: pools[index % 500].name }],
      };
    });
    const groups = factGroups({ settings, pools, tenants });
    // Just short of the next doubling, where parts are fullest.
    expect(groups).toHaveLength(32);
    expect(new Set(groups.flatMap(({ rules }) => rules.map((rule) => JSON.stringify(rule)))).size).toBe(
      500 * 4 + 5390 * 2 + 32,
    );
    expect(Math.max(...groups.map((group) => JSON.stringify(group).length))).toBeLessThan(250 * 1024);
  });

  test('have the same alerts and derived series for a hundred tenants as for one', () => {
    const alertGroup = (count: number) => {
      const cluster = newCluster();
      const monitoring = new GpuMonitoring(cluster, 'monitoring');
      Array.from({ length: count }, (_, index) =>
        wholePool(cluster, `p${index}`).grant(team(cluster, `t${index}`), { gpus: 1 }),
      );
      const { rules } = monitoring.prometheusRules.groups.pop();
      return rules.filter(({ alert }: any) => alert !== 'GpuDeclarationPartsDiffer');
    };
    expect(alertGroup(100)).toEqual(alertGroup(1));
  });
});

describe('an alert that could never fire is left out', () => {
  const OF_EXPORTER = [
    'GpuSharedAcrossTrustDomains',
    'GpuActiveWithoutPod',
    'GpuXidError',
    'GpuMemoryFault',
    'GpuReservedIdle',
    'GpuExporterMetricsMissing',
  ];
  const only = (declare: (cluster: GpuCluster) => void) => {
    const cluster = newCluster();
    declare(cluster);
    return omitted(new GpuMonitoring(cluster, 'monitoring')).sort();
  };

  test.each([
    [
      { allocation: Allocation.DRA },
      ['GpuGrantExceeded', 'GpuLoanOutlasted', 'GpuNodeResourcesDiffer', 'GpuMigChangeFailed'],
    ],
    [{ gpuStack: GpuStack.EXTERNAL }, ['GpuMigChangeFailed']],
    [{ enforcement: Enforcement.WARN }, ['GpuAdmissionRefusals']],
  ])('with %j', (props, names) => {
    const cluster = newCluster(props);
    // Under DRA, the exporter needs a whole card.
    wholePool(cluster, 'measured');
    expect(omitted(withMig(cluster))).toEqual(names);
  });

  test('with only sandboxed pools', () => {
    expect(
      only((cluster) => wholePool(cluster, 'kata', { sandboxRuntimeClass: 'kata' }).grant(team(cluster), { gpus: 4 })),
    ).toEqual([...OF_EXPORTER, 'GpuGuaranteeUnkept', 'GpuMigChangeFailed'].sort());
  });

  test('with only a CPU pool', () => {
    expect(
      only((cluster) => new CpuPool(cluster, 'cpu', { nodes: Nodes.provisioned(1) }).grant(team(cluster))),
    ).toEqual(
      [
        ...OF_EXPORTER,
        'GpuMigChangeFailed',
        'GpuUsedWithoutGrant',
        'GpuGrantExceeded',
        'GpuGuaranteeUnkept',
        'GpuNodeResourcesDiffer',
        'GpuTenantAtQuota',
        'GpuPodsWaiting',
      ].sort(),
    );
  });

  test('while the only taint and the only quota are staged', () => {
    expect(
      only((cluster) =>
        wholePool(cluster, 'pool', { tainted: false }).grant(team(cluster, 'team', { adoption: { quota: false } }), {
          gpus: 1,
        }),
      ),
    ).toEqual([
      'GpuGuaranteeUnkept',
      'GpuMigChangeFailed',
      'GpuNodeTaintMissing',
      'GpuPodOnForeignPool',
      'GpuPodsWaiting',
      'GpuTenantAtQuota',
    ]);
  });
});

describe('the settings of the sources', () => {
  test('make the exporter name every pod of every resource', () => {
    const cluster = newCluster({ gpuStack: GpuStack.EXTERNAL });
    new SharedTimeSlicedPool(cluster, 'dev', {
      gpu: GpuModel.L4,
      gpusPerNode: 1,
      replicas: 2,
      nodes: Nodes.provisioned(1),
      resourceName: 'nvidia.com/l4',
    });
    expect(withMig(cluster).exporterEnv).toEqual({
      KUBERNETES_VIRTUAL_GPUS: 'true',
      NVIDIA_RESOURCE_NAMES: 'nvidia.com/gpu.shared,nvidia.com/l4',
    });
  });

  test.each([
    [Allocation.DEVICE_PLUGIN, ['NVIDIA_RESOURCE_NAMES']],
    [Allocation.DRA, undefined],
  ])('give the operator the variables that it does not set itself under %s', (allocation, names) => {
    const cluster = newCluster({ allocation });
    withMig(cluster);
    expect(cluster.operatorValues.dcgmExporter.env?.map(({ name }: any) => name)).toEqual(names);
  });

  test('export every DCGM field that a rule reads, in three columns', () => {
    const monitoring = withMig(newCluster());
    const rows = monitoring.exporterMetrics
      .trim()
      .split('\n')
      .map((line) => line.split(','));
    expect(new Set(rows.map((row) => row.length))).toEqual(new Set([3]));
    expect(rows.map(([field]) => field)).toEqual(
      expect.arrayContaining(JSON.stringify(rulesOf(monitoring)).match(/DCGM_\w+/g)!),
    );
  });

  test('restart the exporter when its metric list changes', () => {
    const [usual, extended] = [{}, { DCGM_FI_PROF_SM_ACTIVE: 'gauge' }].map((extraMetrics) => {
      const cluster = newCluster();
      return {
        csv: withMig(cluster, { extraMetrics }).exporterMetrics,
        annotations: cluster.operatorValues.dcgmExporter.annotations,
      };
    });
    expect(extended.csv).toContain('DCGM_FI_PROF_SM_ACTIVE, gauge, ');
    expect(extended.annotations).not.toEqual(usual.annotations);
  });

  test('list the node labels that kube-state-metrics must expose', () => {
    expect(withMig(newCluster({ nodeLabelPrefix: 'example.com' })).kubeStateMetricsValues).toEqual({
      metricLabelsAllowlist: ['nodes=[example.com/pool,nvidia.com/mig.config.state]'],
    });
  });

  test('conflict with values that turn the exporter off', () => {
    const cluster = newCluster({ operator: { values: { dcgmExporter: { enabled: false } } } });
    withMig(cluster);
    expect(() => synth(cluster)).toThrow(/dcgmExporter.enabled is false.*values-conflict/);
  });
});

describe('props', () => {
  test('set thresholds and the runbook, and leave alerts out', () => {
    const monitoring = withMig(newCluster(), {
      idleAfter: Duration.seconds(90),
      residueMemory: Size.gibibytes(1),
      refusalBurst: 7,
      runbookUrl: 'https://example.com/gpu',
      disabledAlerts: ['GpuTenantAtQuota'],
    });
    const named = (name: string) => alertsOf(monitoring).find(({ alert }) => alert === name);
    expect(named('GpuReservedIdle')).toMatchObject({
      for: '2m',
      annotations: { runbook_url: 'https://example.com/gpu#gpureservedidle' },
    });
    expect(named('GpuActiveWithoutPod').expr).toContain('_mib > 1024 ');
    expect(named('GpuAdmissionRefusals').expr).toMatch(/>= 7$/);
    expect(omitted(monitoring)).toEqual(['GpuTenantAtQuota']);
  });

  test("that disable the alert on refusals also stop asking for the API server's metrics", () => {
    expect(JSON.stringify(rulesOf(withMig(newCluster(), { disabledAlerts: ['GpuAdmissionRefusals'] })))).not.toContain(
      'apiserver_',
    );
  });

  test.each([
    [{ namspace: 'a' }, /unknown prop 'namspace'/],
    [{ namespace: 'Watch' }, /namespace is 'Watch'/],
    [{ runbookUrl: 'https://example.com/{{ query "up" }}' }, /runbookUrl is .* without spaces, braces/],
    [{ disabledAlerts: ['GpuXid'] }, /disabledAlerts\[0\] is 'GpuXid'; use one of .*GpuXidError/],
    [{ idleAfter: 5 }, /idleAfter is 5; use a Duration/],
    [{ idleAfter: Duration.minutes(0) }, /idleAfter in minutes is 0/],
    [{ residueMemory: 5 }, /residueMemory is 5; use a Size/],
    [{ refusalBurst: 0 }, /refusalBurst is 0/],
    [{ extraMetrics: { 'DCGM_A, gauge': 'gauge' } }, /use a DCGM field/],
    [{ extraMetrics: { DCGM_FI_DEV_FB_USED: 'label' } }, /exported already/],
    [{ extraMetrics: { DCGM_A: 'histogram' } }, /use one of gauge, counter, label/],
    [
      { prometheusOperator: false, prometheusLabels: { a: 'b' } },
      /prometheusLabels is set, but prometheusOperator is false/,
    ],
    [{ dashboardLabels: { 'gpu-tenancy/record': 'pool' } }, /reserved-name/],
  ])('%j are refused and leave nothing behind', (props, message) => {
    const cluster = newCluster();
    expect(() => new GpuMonitoring(cluster, 'monitoring', props as any)).toThrow(message);
    expect(synth(cluster)).toEqual(synth(newCluster()));
  });
});

describe('synthesis stops', () => {
  test('at a second GpuMonitoring', () => {
    const cluster = newCluster();
    withMig(cluster);
    expect(() => new GpuMonitoring(cluster, 'again')).toThrow(/already has a GpuMonitoring/);
  });

  test("when the rules would be in a tenant's namespace", () => {
    const cluster = newCluster();
    withMig(cluster, { namespace: 'team' });
    expect(() => synth(cluster)).toThrow(/namespace 'team' belongs to tenant 'team'/);
  });

  test('when existing nodes are selected by an empty label, which would match every node', () => {
    const cluster = newCluster();
    wholePool(cluster, 'pool', {
      tainted: false,
      nodes: Nodes.existing({ count: 1, labels: { 'node-role.kubernetes.io/gpu': '' } }),
    });
    new GpuMonitoring(cluster, 'monitoring');
    expect(() => synth(cluster)).toThrow(/'node-role.kubernetes.io\/gpu' with an empty value/);
  });

  test('when the rules changed after they were read', () => {
    const cluster = newCluster();
    rulesOf(withMig(cluster));
    team(cluster, 'late');
    expect(() => synth(cluster)).toThrow(/prometheusRules changed after it was read/);
  });
});

describe('the plain rule file', () => {
  let folder: string;
  beforeEach(() => void (folder = mkdtempSync(join(tmpdir(), 'rules-'))));
  afterEach(() => rmSync(folder, { recursive: true }));

  test('holds the same rules', () => {
    const monitoring = withMig(new GpuCluster(new App(), 'test', { kubernetesVersion: '1.34' }));
    const file = join(folder, 'new', 'rules.yaml');
    monitoring.writePrometheusRules(file);
    expect(load(readFileSync(file, 'utf8'))).toEqual(monitoring.prometheusRules);
  });

  test('is not written for a declaration with errors', () => {
    const file = join(folder, 'rules.yaml');
    expect(() => withMig(newCluster(), { namespace: 'team' }).writePrometheusRules(file)).toThrow(/was not written/);
    expect(existsSync(file)).toBe(false);
  });
});

test('every alert links to a heading of the page with the runbooks', () => {
  const page = readFileSync(join(__dirname, '../../docs/monitoring.md'), 'utf8');
  const links = [...page.matchAll(/^### (Gpu\w+)$/gm)].map(([, name]) => `docs/monitoring.md#${name.toLowerCase()}`);
  expect(links).toHaveLength(ALERT_NAMES.length);
  expect(alertsOf(withMig(newCluster())).map(({ annotations }) => annotations.runbook_url)).toEqual(links);
});

test('labels and resources are spelt as kube-state-metrics spells them', () => {
  expect(['gpu-tenancy/pool', 'nvidia.com/mig.config.state', 'example.com/nodeGroup'].map(kubeLabel)).toEqual([
    'label_gpu_tenancy_pool',
    'label_nvidia_com_mig_config_state',
    'label_example_com_node_group',
  ]);
  expect(kubeResource('nvidia.com/mig-1g.10gb.shared')).toBe('nvidia_com_mig_1g_10gb_shared');
});
