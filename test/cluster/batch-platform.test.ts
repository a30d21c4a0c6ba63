// From a platform with its own Kueue to full enforcement. No Kueue runs here: the test admits each Job as it would.
import { dirname, join } from 'node:path';
import { auditAgainst, connectionFlags, scratchFile } from './commands';
import { addNode, ControlPlane, KubeObject, sharedControlPlane } from './harness';
import { outcome } from './support';
import { GpuQueueing } from '../../src';
import { gpuTenancy } from '../cli/folders';
import { configMap, withMeta } from '../commands/audit/fixtures';
import { flavor, NODES, notebook, PEOPLE, queue, QUEUES, stockJob, TEAMS } from '../commands/import/batch-platform';
import { editFile, loadApp } from '../commands/import/support';
import { adminOf, newCluster, synth } from '../support/declare';

let plane: ControlPlane;
let folder: string;

beforeAll(async () => {
  plane = await sharedControlPlane();
  await Promise.all([...TEAMS, 'gpu-operator'].map((name) => plane.createNamespace(name)));
  await plane.loadCrds(QUEUES);
  await plane.apply([...QUEUES, ...PEOPLE]);
  for (const node of NODES) {
    await addNode(plane, node, {});
  }
  await plane.policiesSettled();
  await plane.create(notebook('ads'));
  await runs('ads', 'before', 'reserved');
  folder = join(dirname(scratchFile(plane, '')), 'app');
});

/** Returns the warnings at apply. */
async function admitted(team: string, name: string, flavorName: string, nodeLabels?: object) {
  const job = stockJob(team, name, 'urgent');
  const { warnings } = await plane.try.create(job, { as: adminOf(team) });
  const { spec } = flavor(flavorName, nodeLabels);
  const template = { spec: { nodeSelector: spec.nodeLabels, tolerations: spec.tolerations } };
  await plane.patch(job, { spec: { suspend: false, template } });
  return warnings;
}

async function runs(team: string, name: string, flavorName: string) {
  expect(await admitted(team, name, flavorName)).toEqual([]);
  const [started] = await plane.pods(team, 1, `job-name=${name}`);
  expect(await plane.bound(team, started.metadata.name)).toMatch(flavorName);
}

const why = (team: string, subject: string) => gpuTenancy('why', subject, '-n', team, ...connectionFlags(plane));
const findingsOn = async (objects: KubeObject[]) =>
  (await auditAgainst(plane, objects)).findings.filter(({ id }) => !/^(sharing|quota|no-|queue-exceeds)/.test(id));

test('it is imported whole, and the audit finds nothing that the app would break', async () => {
  const { code, stdout } = await gpuTenancy('import', ...connectionFlags(plane), '--quiet', '--out', folder);
  expect([code, stdout]).toEqual([0, expect.stringContaining('3 pools and 3 tenants')]);
  const findings = await findingsOn(loadApp(folder).objects);
  expect(findings.filter(({ level }) => level !== 'note').map(({ id }) => id)).toEqual(['not-applied']);
});

test('with the edits that the audit names, everything is enforced', async () => {
  await plane.install(loadApp(folder).objects);
  const findings = await findingsOn(loadApp(folder).objects);
  expect(new Set(findings.map(({ id }) => id))).toEqual(
    new Set(['staged', 'ready-to-enforce', 'check-before-enforcing']),
  );
  editFile(folder, 'tenants.yaml', (text) => text.replace(/^ +adoption: .*\n/gm, ''));
  editFile(folder, 'main.ts', (text) => text.replace(/enforcement: Enforcement.AUDIT,?/, ''));
  const { objects } = loadApp(folder);
  expect((await findingsOn(objects)).map(({ id }) => id)).toEqual(['staged', 'not-applied']);
  await plane.install(objects);
  expect((await findingsOn(objects)).filter(({ id }) => id !== 'object-left-over')).toEqual([]);
});

test('stock jobs run on each flavor without a warning, and so do CPU notebooks', async () => {
  await runs('idle', 'first', 'reserved');
  await runs('search', 'second', 'on-demand');
  await runs('search', 'third', 'spot');
  await plane.create(notebook('search'), { as: adminOf('search') });
  expect(await plane.bound('search', 'notebook')).toBe('cpu-1');
});

test('a Job without a queue is warned of, and the cap holds over all the flavors', async () => {
  const unqueued = withMeta(stockJob('idle', 'unqueued', ''), { labels: undefined });
  const { warnings } = await plane.try.create(unqueued, { as: adminOf('idle'), dryRun: true });
  expect(warnings).toEqual([expect.stringContaining('[pin-pool]')]);

  const [{ spec }] = await plane.pods('idle', 1);
  const asking = async (count: number) => {
    const containers = [{ name: 'main', image: 'work', resources: { limits: { 'nvidia.com/gpu': count } } }];
    const { nodeLabels: nodeSelector } = flavor('spot').spec;
    const pod = { ...notebook('idle'), spec: { containers, nodeSelector, tolerations: spec.tolerations } };
    return outcome(await plane.try.create(pod, { as: adminOf('idle'), dryRun: true }));
  };
  expect([await asking(3), await asking(4)]).toEqual(['allowed', 'quota']);
});

test('`why` tells a Job that waits for its queue from one that a flavor has led astray, as the audit does', async () => {
  await plane.create(stockJob('ads', 'waiting', 'cheap'), { as: adminOf('ads') });
  expect(await why('ads', 'job/waiting')).toMatchObject({ code: 1, stdout: expect.stringContaining('queue cheap') });

  await plane.apply([flavor('any', { zone: 'a' }), ...queue('ads', 'loose', { any: [1] })]);
  await admitted('ads', 'astray', 'any', { zone: 'a' });
  await plane.waitFor('the refusal', async () => (await why('ads', 'job/astray')).stdout.includes('pin-pool'));
  const findings = await findingsOn(loadApp(folder).objects);
  expect(findings.filter(({ id }) => id === 'queue-outside-grant')).toMatchObject([
    { message: expect.stringContaining('flavor any of the queues of namespace ads selects no pool') },
  ]);
});

test("for our own queues, the audit reads Kueue's configuration", async () => {
  const cluster = newCluster();
  const queueing = new GpuQueueing(cluster, 'queues');
  await plane.createNamespace('kueue-system');
  const idsUnder = async (config: object) => {
    await plane.apply([
      configMap('kueue-manager-config', { 'controller_manager_config.yaml': config }, 'kueue-system'),
    ]);
    return (await findingsOn(synth(cluster))).map(({ id }) => id);
  };
  expect(await idsUnder({})).toContain('kueue-config');
  expect(await idsUnder(queueing.kueueConfiguration)).not.toContain('kueue-config');
});
