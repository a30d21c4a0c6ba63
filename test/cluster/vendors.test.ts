import { dirname, join } from 'node:path';
import { auditAgainst, connectionFlags, scratchFile } from './commands';
import { ControlPlane, pod, ref, sharedControlPlane } from './harness';
import { deploy, outcome, runtimeClass } from './support';
import { GpuModel } from '../../src';
import { gpuTenancy } from '../cli/folders';
import { loadApp } from '../commands/import/support';
import { adminOf, newCluster, synth, team, wholePool } from '../support/declare';

const [AMD, NVIDIA, NPU] = ['amd.com/gpu', 'nvidia.com/gpu', 'example.com/brain'];

function declare(amdGpus: number) {
  const cluster = newCluster({ mutation: true });
  const both = team(cluster, 'both');
  wholePool(cluster, 'nvidia').grant(both, { gpus: 2, isDefault: true });
  const amd = wholePool(cluster, 'amd', { gpu: GpuModel.MI300X });
  if (amdGpus > 0) amd.grant(both, { gpus: amdGpus });
  const custom = GpuModel.custom({ name: 'Brain', memoryGb: 32, resourceName: NPU });
  wholePool(cluster, 'brain', { gpu: custom }).grant(team(cluster, 'odd'), { gpus: 1 });
  return cluster;
}

let plane: ControlPlane;
beforeAll(async () => {
  plane = await sharedControlPlane();
  await plane.apply([runtimeClass('amd')]);
  await deploy(plane, declare(2));
  await plane.patch(ref('Node', 'amd-1'), {
    metadata: { labels: { 'amd.com/gpu.product-name': 'AMD_Instinct_MI300X_OAM' } },
  });
});

const trying = async (namespace: string, spec: Record<string, unknown>) =>
  outcome(await plane.try.create(pod(namespace, 'try', spec), { as: adminOf(namespace), dryRun: true }));

test("each vendor's request leads to its own pool, within its own cap", async () => {
  for (const [namespace, resource, node] of [
    ['both', AMD, 'amd-1'],
    ['both', NVIDIA, 'nvidia-1'],
    ['odd', NPU, 'brain-1'],
  ]) {
    await plane.create(pod(namespace, node, { limits: { [resource]: 1 } }), { as: adminOf(namespace) });
    expect(await plane.bound(namespace, node)).toBe(node);
  }
  const asking = (namespace: string, limits: object) => trying(namespace, { limits });
  expect([await asking('both', { [AMD]: 1 }), await asking('both', { [AMD]: 2 })]).toEqual(['allowed', 'quota']);
  expect(await asking('both', { [AMD]: 1, [NVIDIA]: 1 })).toBe('ungranted-resource');
  expect([await asking('odd', { [AMD]: 1 }), await asking('both', { [NPU]: 1 })]).toEqual(
    Array(2).fill('ungranted-resource'),
  );
});

test("the ways in through AMD's runtime and its partitioning taint are closed", async () => {
  const setting = (name: string) =>
    trying('both', { containers: [{ name: 'main', image: 'work', env: [{ name, value: 'all' }] }] });
  expect(await Promise.all(['AMD_VISIBLE_DEVICES', 'DOCKER_RESOURCE_GPU', 'HIP_VISIBLE_DEVICES'].map(setting))).toEqual(
    ['device-env', 'device-env', 'allowed'],
  );
  expect(await trying('both', { runtimeClassName: 'amd' })).toBe('runtime-class');
  const tolerating = (key: string) => trying('both', { tolerations: [{ key, operator: 'Exists' }] });
  expect([await tolerating('amd-dcm'), await tolerating('spot')]).toEqual(['reserved-toleration', 'allowed']);
  const stray = pod('default', 'stray', { limits: { [NPU]: 1 }, nodeName: 'brain-1' });
  expect(outcome(await plane.try.create(stray, { dryRun: true }))).toBe('unmanaged-gpu');
});

test('audit, usage and import know the cards', async () => {
  const { findings, gaps } = await auditAgainst(plane, synth(declare(2)));
  expect({ findings, gaps }).toEqual({ findings: [], gaps: [] });
  const usage = await gpuTenancy('usage', '--pool', 'amd', ...connectionFlags(plane));
  expect(usage.stdout).toMatch(/amd .*\b4\b[^]*both/);
  const folder = join(dirname(scratchFile(plane, '')), 'app');
  await gpuTenancy('import', '--out', folder, ...connectionFlags(plane));
  expect((loadApp(folder).cluster.node.findChild('amd') as any).gpu).toBe(GpuModel.MI300X);
});

test('a revoked grant closes the pool to a busy tenant, and leaves its other pool', async () => {
  await plane.install(synth(declare(0)));
  expect(await trying('both', { limits: { [AMD]: 1 } })).toBe('ungranted-resource');
  expect(await trying('both', { limits: { [NVIDIA]: 1 } })).toBe('allowed');
});
