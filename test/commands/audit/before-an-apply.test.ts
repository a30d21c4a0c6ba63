import { writeFileSync } from 'fs';
import { join } from 'path';
import { Testing, Yaml } from 'cdk8s';
import { configMap, GPU, holder, namespace, node, pod } from './fixtures';
import { GpuCluster, GpuQueueing, PoolGroup } from '../../../src';
import { KINDS } from '../../../src/kube/kinds';
import { synthesizedFrom } from '../../../src/releases/synthesized';
import { emptyFolder, folderOf, gpuTenancy } from '../../cli/folders';
import { auditDump } from '../../support/audit';
import { find, newCluster, synth, team, wholePool } from '../../support/declare';

const none = Object.keys(KINDS) as any;
const audit = (live: any[], output: any[]) =>
  auditDump(live, { none, against: synthesizedFrom('output', output), ignore: ['node-missing'] }).findings;
const idsOf = (findings: readonly any[]) => findings.map(({ id }) => id);

function declare(grants: Record<string, number>, props = {}) {
  const cluster = newCluster(props);
  const pool = wholePool(cluster, 'pool', { gpusPerNode: 8 });
  Object.entries(grants).forEach(([name, gpus]) => pool.grant(team(cluster, name), { gpus }));
  return synth(cluster);
}

describe('a change that is not yet applied', () => {
  const applied = () => declare({ ads: 2, search: 2, old: 1 });
  const changed = declare({ ads: 1, search: 2, fresh: 2 }, { systemNamespaces: ['agents'] });

  test('is one finding, which buries nothing that it would refuse', () => {
    const greedy = pod('ads', 'train', undefined, {
      limits: { [GPU]: '2' },
      nodeSelector: { 'gpu-tenancy/pool': 'pool' },
    });
    expect(idsOf(audit(applied(), changed))).toEqual(['not-applied']);
    expect(idsOf(audit([...applied(), greedy], changed))).toContain('would-refuse');
    expect(audit(changed, changed)).toEqual([]);
  });

  test('hides no object that was tampered with', () => {
    const live = applied();
    find(live, 'ResourceQuota', 'ads-quota').spec.hard[`requests.${GPU}`] = '8';
    const errors = audit(live, changed).filter(({ level }) => level === 'error');
    expect(errors).toMatchObject([{ id: 'object-changed', objects: [{ name: 'ads-quota' }] }]);
  });

  test('is not mistaken for a record that was deleted, nor for an apply that did not prune', () => {
    const live = applied().filter(({ metadata }) => metadata.name !== 'search-quota');
    expect(idsOf(audit(live, applied()))).toContain('object-missing');
    const unpruned = [...applied().filter(({ metadata }) => metadata.namespace === 'old'), ...changed];
    expect(idsOf(audit(unpruned, changed))).toContain('object-left-over');
    expect(idsOf(audit(unpruned, changed))).not.toContain('not-applied');
  });
});

test('one cause in many namespaces is one finding', () => {
  const names = ['a', 'b', 'c'];
  const { findings } = auditDump(
    [
      node('n', { [GPU]: 4 }),
      ...names.flatMap((name) => [namespace(name, name === 'c' ? 'baseline' : ''), holder(name, 'n')]),
    ],
    { none },
  );
  expect(findings.slice(1).map(({ message }) => message.replace(/, so .*/, ''))).toEqual([
    'nothing caps requests.nvidia.com/gpu in namespaces a, b, c',
    'namespaces a, b, c do not deny ingress or egress by default',
    'namespaces a, b do not enforce Pod Security',
  ]);
});

test('a refusal advises the pool that the pod runs on, not the usual one', () => {
  const cluster = newCluster();
  const pools = ['first', 'second'].map((name) => wholePool(cluster, name));
  new PoolGroup(cluster, 'any', { pools }).grant(team(cluster), { gpus: 2 });
  const findings = audit([node('second-1', { [GPU]: 4 }), holder('team', 'second-1')], synth(cluster));
  expect(findings.find(({ id }) => id === 'would-refuse')?.message).toMatch(/runs on pool second, so place it there$/);
});

test('a folder of several clusters takes --cluster', async () => {
  const folder = emptyFolder();
  const outputs = ['east', 'west'].map((name) =>
    synth(new GpuCluster(Testing.app(), name, { kubernetesVersion: '1.34' })),
  );
  outputs.forEach((objects, index) => writeFileSync(join(folder, `${index}.yaml`), Yaml.stringify(...objects)));
  const run = (...flags: string[]) => gpuTenancy('audit', folderOf(outputs[1]), '--against', folder, ...flags);
  expect(await run()).toMatchObject({ code: 2, stderr: expect.stringContaining('--cluster with one of east, west') });
  expect((await run('--cluster', 'west')).stdout).not.toContain('not-applied');
  expect((await run('--cluster', 'east')).stdout).toContain('not-applied');
});

describe("Kueue's configuration", () => {
  const cluster = newCluster();
  const queueing = new GpuQueueing(cluster, 'queues');
  const tenant = team(cluster);
  wholePool(cluster).grant(tenant, { gpus: 2 });
  queueing.weigh(tenant, 3);
  const output = synth(cluster);
  const under = (config: object) =>
    audit(
      [...output, configMap('kueue-manager-config', { 'controller_manager_config.yaml': config }, 'kueue-system')],
      output,
    )
      .filter(({ id }) => id === 'kueue-config')
      .map(({ level, message }) => `${level} ${message}`);

  test('as it comes evicts slow starts and ignores weights; with ours it does neither', () => {
    expect(under({ kind: 'Configuration' })).toEqual([
      expect.stringMatching(/^warning Kueue evicts .* 30 minutes/),
      expect.stringMatching(/^warning Kueue's fair sharing is off/),
    ]);
    expect(under(queueing.kueueConfiguration)).toEqual([]);
    expect(under({ ...queueing.kueueConfiguration, waitForPodsReady: { timeout: '2h' } })).toEqual([
      expect.stringMatching(/^note .* after 2h/),
    ]);
  });
});
