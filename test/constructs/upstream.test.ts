// Where NVIDIA's software and later Kubernetes releases do something that a declaration must allow for.
import { readFileSync } from 'fs';
import { join } from 'path';
import { Allocation, GpuModel, GpuMonitoring, MigPartitionedPool, Nodes, SharedTimeSlicedPool } from '../../src';
import { planOf } from '../../src/commands/plan';
import { podSecurityBreach } from '../../src/kube/pod-security';
import { synthesizedFrom } from '../../src/releases/synthesized';
import { newCluster, synth, wholePool } from '../support/declare';

const A100 = { gpu: GpuModel.A100_80GB, gpusPerNode: 2, nodes: Nodes.provisioned(1) };
const idsOf = (cluster: ReturnType<typeof newCluster>) => cluster.warnings.map(({ id }) => id);

test("monitoring leaves each pod's own metrics as they are, and on shares gives the exporter what it needs for them", () => {
  const exporter = (isShared: boolean) => {
    const cluster = newCluster();
    wholePool(cluster);
    if (isShared) new SharedTimeSlicedPool(cluster, 'shared', { ...A100, replicas: 2 });
    new GpuMonitoring(cluster, 'monitoring');
    const { env, hostPID, enablePodUID } = cluster.operatorValues.dcgmExporter;
    return [env.some(({ name }: any) => name === 'KUBERNETES_VIRTUAL_GPUS'), hostPID, enablePodUID];
  };
  expect([exporter(false), exporter(true)]).toEqual([
    [false, undefined, undefined],
    [true, true, true],
  ]);
});

test('under DRA, a MIG pool without a whole card is warned of, and expects no exporter', () => {
  const withLayouts = (...layouts: Array<Record<string, number>>) => {
    const cluster = newCluster({ allocation: Allocation.DRA });
    new MigPartitionedPool(cluster, 'mig', { ...A100, layouts });
    const rules = JSON.stringify(new GpuMonitoring(cluster, 'monitoring').prometheusRules);
    return [idsOf(cluster).includes('mig-unmeasured'), rules.includes('GpuExporterMetricsMissing')];
  };
  expect(withLayouts({ '1g.10gb': 7 }, { '1g.10gb': 7 })).toEqual([true, false]);
  expect(withLayouts({ '1g.10gb': 7 }, {})).toEqual([false, true]);
});

test('DRA is warned of on GKE, and as a change to a running cluster', () => {
  expect(
    [true, false].map((gke) => idsOf(newCluster({ gke, allocation: Allocation.DRA })).includes('dra-on-gke')),
  ).toEqual([true, false]);
  const [before, after] = [{}, { allocation: Allocation.DRA }].map((props) =>
    synthesizedFrom('output', synth(newCluster(props))),
  );
  expect(JSON.stringify(planOf(before, after))).toContain('no way from one to the other');
});

test.each([
  ['1.34', { runAsUser: 0 }, ['running as root']],
  ['1.35', { runAsUser: 0 }, []],
  ['1.34', { runAsNonRoot: true, procMount: 'Unmasked' }, ['procMount']],
  ['1.35', { runAsNonRoot: true, procMount: 'Unmasked' }, ['procMount']],
])('on %s, the restricted level answers a pod of its own users with %j by %j', (version, context, faults) => {
  const strict = {
    allowPrivilegeEscalation: false,
    capabilities: { drop: ['ALL'] },
    seccompProfile: { type: 'RuntimeDefault' },
  };
  const spec = { hostUsers: false, containers: [{ name: 'main', securityContext: { ...strict, ...context } }] };
  const breach = podSecurityBreach(
    { spec },
    { 'pod-security.kubernetes.io/enforce': 'restricted' },
    'enforce',
    version,
  );
  expect(breach?.faults.map(({ what }) => what) ?? []).toEqual(faults);
});

test("kube-state-metrics' values are those of its own chart, and the manual says where they go in the stack's", () => {
  const cluster = newCluster();
  wholePool(cluster);
  expect(Object.keys(new GpuMonitoring(cluster, 'monitoring').kubeStateMetricsValues)).toEqual([
    'metricLabelsAllowlist',
  ]);
  expect(readFileSync(join(__dirname, '../../docs/monitoring.md'), 'utf8')).toContain('under `kube-state-metrics:`');
});
