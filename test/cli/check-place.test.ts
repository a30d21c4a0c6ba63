import { cpSync } from 'fs';
import { join } from 'path';
import { Testing } from 'cdk8s';
import { emptyFolder, folderOf, gpuTenancy, synthesize } from './folders';
import { GpuCluster, TenancyAssertions } from '../../src';
import { deployment, template } from '../commands/check/manifests';
import { synth, team, wholePool } from '../support/declare';

const declare = (cluster: GpuCluster) => wholePool(cluster).grant(team(cluster), { gpus: 2 });
const dist = synthesize(declare);
const flags = ['--against', dist, '--namespace', 'team'];
const fileOf = (text: string) =>
  join(
    folderOf([], () => text),
    'cluster.yaml',
  );
const stock = join(folderOf([deployment(template(1))]), 'cluster.yaml');

test('check exits with 1 for a stock workload, and with 0 for what place makes of it', async () => {
  const before = await gpuTenancy('check', stock, ...flags);
  expect([before.code, before.stdout]).toEqual([
    1,
    expect.stringContaining(`(container "main")\n  at: ${stock}:11\n  objects: Deployment app\n  fix: add to`),
  ]);
  const placed = await gpuTenancy('place', stock, ...flags);
  expect([placed.code, placed.stderr]).toEqual([0, '']);
  expect(await gpuTenancy('check', fileOf(placed.stdout), ...flags)).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^clean/),
  });
  expect((await gpuTenancy('check', stock, ...flags, '--ignore', 'pin-pool,fits-no-node')).code).toBe(0);
  expect((await gpuTenancy('check', stock, ...flags, '--ignore', 'pin-pool, fits-no-node,')).code).toBe(0);
});

test('JSON and SARIF carry the line', async () => {
  const [json, sarif] = await Promise.all(
    ['json', 'sarif'].map(async (format) =>
      JSON.parse((await gpuTenancy('check', stock, ...flags, '--format', format)).stdout),
    ),
  );
  expect(json).toMatchObject({
    command: 'check',
    status: 'findings',
    findings: [{ id: 'pin-pool', file: stock, line: 11, container: 'main' }],
  });
  expect(sarif.runs[0].results).toMatchObject([
    { ruleId: 'pin-pool', locations: [{ physicalLocation: { region: { startLine: 11 } } }] },
  ]);
  expect(sarif.runs[0].tool.driver.rules[0].shortDescription.text).toContain('placed on a granted pool');
});

test('place prints the values for a chart', async () => {
  expect(await gpuTenancy('place', '--values', '--count', '2', ...flags)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("limits:\n    nvidia.com/gpu: '2'"),
  });
});

test('place prints no manifests if a later one cannot be placed', async () => {
  const greedy = folderOf([deployment(template(1)), deployment(template(3))]);
  expect(await gpuTenancy('place', greedy, ...flags)).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringMatching(/cluster.yaml:21: Deployment app: the pod asks for 3 GPUs/),
  });
});

describe.each(['check', 'place'])('%s exits with 2', (command) => {
  test.each([
    [[stock, '--against', dist], '--namespace is missing'],
    [[stock, '--namespace', 'team'], '--against is missing'],
    [flags, 'FILE'],
    [['-', '--against', '-', '--namespace', 'team'], 'only once'],
    [[stock, '--against', dist, '--namespace', 'tema'], "has the namespace 'tema'; use one of team"],
    [[stock, '--against', stock, '--namespace', 'team'], "no GpuCluster's records"],
    [[fileOf('a: 1\nb: [\n'), ...flags], 'cluster.yaml:2: not valid YAML'],
    [[fileOf('# nothing was rendered\n'), ...flags], 'there are no objects'],
  ])('on bad input %#', async (args, message) => {
    expect(await gpuTenancy(command, ...args)).toEqual({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
  });
});

test('of several clusters with the namespace, one must be named', async () => {
  const both = emptyFolder();
  for (const name of ['east', 'west']) {
    const cluster = new GpuCluster(Testing.app(), name, { kubernetesVersion: '1.34', mutation: name === 'west' });
    declare(cluster);
    cpSync(folderOf(synth(cluster)), join(both, name), { recursive: true });
  }
  const codeWith = async (...more: string[]) =>
    (await gpuTenancy('check', stock, '--against', both, '-n', 'team', ...more)).code;
  expect([await codeWith(), await codeWith('--cluster', 'east'), await codeWith('--cluster', 'west')]).toEqual([
    2, 1, 0,
  ]);
});

test('the assertion says what check says, of files or of objects', () => {
  const assertions = TenancyAssertions.fromManifests(dist);
  expect(() => assertions.runsManifests('team', stock)).toThrow(/\[pin-pool\].*cluster.yaml:11/s);
  expect(() => assertions.runsObjects('team', [deployment(template(1))])).toThrow('[pin-pool]');
  expect(() => assertions.runsObjects('team', [{ kind: 'Deployment' }])).toThrow('not a Kubernetes object');
  assertions.runsObjects('team', [deployment(template())]);
  assertions.runsManifests('team', stock, ['pin-pool']);
});

test.each(['check', 'place'])("a line break in a file's name stays inside %s's message", async (command) => {
  const { code, stderr } = await gpuTenancy(command, join(emptyFolder(), 'a\nclean: b.yaml'), ...flags);
  expect([code, stderr.trimEnd().split('\n')]).toEqual([2, [expect.stringContaining('a\\u{a}clean: b.yaml')]]);
});
