import { writeFileSync } from 'fs';
import { join } from 'path';
import { emptyFolder, folderOf, gpuTenancy, synthesize } from './folders';
import { GpuModel, MigPartitionedPool, Nodes } from '../../src';
import { change } from '../../src/commands/plan/change';
import { formatPlan } from '../../src/commands/plan/format';
import { team, wholePool } from '../support/declare';

const granting = (gpus: number) => synthesize((cluster) => wholePool(cluster).grant(team(cluster), { gpus }));
const [two, four] = [granting(2), granting(4)];

test('it exits with 0 for no change or a harmless one, and with 1 for a disruptive one', async () => {
  expect(await gpuTenancy('plan', two, two)).toEqual({ code: 0, stdout: 'Plan for test: no changes', stderr: '' });
  expect(await gpuTenancy('plan', two, four)).toEqual({
    code: 0,
    stdout:
      'Plan for test: 1 harmless\n\nHarmless\n  tenant team: its grant on pool pool goes from 2 GPUs to 4 [quota-grows]',
    stderr: '',
  });
  expect((await gpuTenancy('plan', four, two)).code).toBe(1);
});

test('JSON and Markdown carry the same changes', async () => {
  const json = await gpuTenancy('plan', four, two, '--format', 'json');
  expect(JSON.parse(json.stdout)).toMatchObject({
    formatVersion: 1,
    cluster: 'test',
    harmless: false,
    changes: [{ id: 'quota-shrinks', impact: 'disruptive', subject: 'tenant team' }],
  });
  const markdown = await gpuTenancy('plan', four, two, '--format=markdown');
  expect(markdown.stdout).toMatch(
    /^### Plan for test: 1 disruptive\n\n#### Disruptive\n\n- \*\*tenant team\*\*: its grant .* \(`quota-shrinks`\)$/,
  );
  expect([json.code, markdown.code]).toEqual([1, 1]);
});

test('text lists every node to drain', async () => {
  const names = Array.from({ length: 10 }, (_, index) => `n${index}`);
  const mig = synthesize(
    (cluster) =>
      new MigPartitionedPool(cluster, 'mig', {
        gpu: GpuModel.A30,
        gpusPerNode: 1,
        nodes: Nodes.named(names),
        slices: { '1g.6gb': 4 },
      }),
  );
  expect(
    (
      await gpuTenancy(
        'plan',
        synthesize(() => {}),
        mig,
      )
    ).stdout,
  ).toContain(`[nodes-repartitioned]\n    nodes: ${names.join(' ')}`);
});

test.each([
  ['missing', join(emptyFolder(), 'none')],
  ['an empty folder', emptyFolder()],
  [
    'an empty file',
    join(
      folderOf([], () => ''),
      'cluster.yaml',
    ),
  ],
])('an OLD that is %s is a first install only when that is allowed', async (_, old) => {
  expect(await gpuTenancy('plan', old, two)).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining('add --allow-empty for a first install'),
  });
  expect(await gpuTenancy('plan', old, two, '--allow-empty')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('[first-install]'),
  });
});

test('bad input exits with 2 and prints no plan', async () => {
  const broken = emptyFolder();
  writeFileSync(join(broken, 'a.yaml'), 'apiVersion: v1\nkind: [\n');
  const foreign = folderOf([{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a' } }]);
  const cases: Array<[string[], RegExp]> = [
    [[two], /expected two paths/],
    [['-', '-'], /only once/],
    [[two, two, '--format', 'xml'], /use one of text, markdown, json/],
    [[two, emptyFolder(), '--allow-empty'], /no GpuCluster's records/],
    [[foreign, two, '--allow-empty'], /no GpuCluster's records/],
    [[broken, two, '--allow-empty'], /a\.yaml:\d/],
  ];
  for (const [args, message] of cases) {
    expect(await gpuTenancy('plan', ...args)).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(message) });
  }
});

test('names stay text in Markdown and on a terminal', () => {
  const plan = {
    cluster: 'c',
    changes: [change('access-granted', 'tenant a', '<img> [x](https://a.example) @all `\n# \u001b[2J')],
  };
  expect(formatPlan(plan, 'markdown')).toContain(
    '\\<img\\> \\[x\\](https:&#8288;//a.example) @&#8288;all \\`\\\\u{a}#&#8288; \\\\u{1b}\\[2J',
  );
  expect(formatPlan(plan, 'text')).toContain('`\\u{a}# \\u{1b}[2J');
});

test('Markdown for a fleet fits in a comment and counts what it leaves out', () => {
  const changes = (['guard-removed', 'quota-shrinks', 'quota-grows'] as const).flatMap((id) =>
    Array(2000).fill(change(id, 'tenant a', 'x'.repeat(50))),
  );
  const markdown = formatPlan({ cluster: 'c', changes }, 'markdown');
  const left = [...markdown.matchAll(/- and (\d+) more changes/g)].map((match) => Number(match[1]));
  expect(markdown.length).toBeLessThan(65_536);
  expect(markdown.match(/\*\*tenant a/g)!.length + left[0] + left[1] + left[2]).toBe(6000);
});
