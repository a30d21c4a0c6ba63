import { ControlPlane, CRD_FOLDER, ofKind, pod, startControlPlane } from './harness';
import { deploy } from './support';
import { GpuMonitoring } from '../../src';
import { newCluster, team, wholePool } from '../support/declare';

let plane: ControlPlane;
let objects: any[];

const cluster = newCluster();
new GpuMonitoring(cluster, 'monitoring', { prometheusLabels: { release: 'prometheus' } });
wholePool(cluster).grant(team(cluster), { gpus: 2 });

beforeAll(async () => {
  plane = await startControlPlane();
  ({ objects } = await deploy(plane, cluster));
});

test('the server stores the rules as they were written', async () => {
  const rules = ofKind(objects, 'PrometheusRule');
  expect(rules).toHaveLength(2);
  for (const rule of rules) {
    expect((await plane.get(rule)).spec).toEqual(rule.spec);
  }
});

// Without the upstream CRDs the harness installs ones that accept anything.
if (CRD_FOLDER) {
  test('the upstream CRD, which accepts our rules, refuses a malformed one', async () => {
    const [rule] = ofKind(objects, 'PrometheusRule');
    const spec = { groups: [{ ...rule.spec.groups[0], interval: 'soon' }] };
    expect((await plane.try.create({ ...rule, metadata: { ...rule.metadata, name: 'malformed' }, spec })).ok).toBe(
      false,
    );
  });

  test('the upstream ClusterPolicy keeps all our settings of the exporter', async () => {
    const { dcgmExporter } = cluster.clusterPolicyPatch.spec;
    const required = [
      'daemonsets',
      'dcgm',
      'devicePlugin',
      'driver',
      'gfd',
      'nodeStatusExporter',
      'operator',
      'toolkit',
    ];
    const spec = { ...Object.fromEntries(required.map((section) => [section, {}])), dcgmExporter };
    const [stored] = await plane.apply([
      { apiVersion: 'nvidia.com/v1', kind: 'ClusterPolicy', metadata: { name: 'cluster-policy' }, spec },
    ]);
    expect(stored.spec.dcgmExporter).toMatchObject(dcgmExporter);
  });
}

test('the server counts a refusal, and not an admitted pod, in the series that the alert reads', async () => {
  const { expr } = ofKind(objects, 'PrometheusRule')
    .flatMap(({ spec }) => spec.groups[0].rules)
    .find(({ alert }) => alert === 'GpuAdmissionRefusals');
  const [, metric, policy, action] = /(\w+)\{policy=~"(.+?)", (.+?)\}/.exec(expr)!;
  const metrics = async () => (await plane.kubectl(['get', '--raw', '/metrics'])).stdout.split('\n');
  const refusals = async () =>
    (await metrics())
      .filter(
        (line) => line.startsWith(`${metric}{`) && line.includes(action) && new RegExp(`policy="${policy}"`).test(line),
      )
      .reduce((total, line) => total + Number(line.split(' ').pop()), 0);

  const before = await refusals();
  await plane.create(pod('team', 'allowed'));
  expect(await refusals()).toBe(before);
  expect((await plane.try.create(pod('team', 'refused', { nodeName: 'pool-1' }))).ok).toBe(false);
  expect(await refusals()).toBe(before + 1);

  const signOfLife = /and on \(job, instance\) (\w+)/.exec(expr)![1];
  expect((await metrics()).some((line) => line.startsWith(`${signOfLife}{`))).toBe(true);
});
