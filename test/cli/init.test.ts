import { readdirSync, readFileSync, writeFileSync } from 'fs';
import { join } from 'path';
import { emptyFolder, gpuTenancy } from './folders';

test('init writes an app that depends on the library given', async () => {
  const app = join(emptyFolder(), 'new', 'app');
  expect((await gpuTenancy('init', app, '--library', '^1.2.3')).code).toBe(0);
  expect(readdirSync(app).sort()).toEqual([
    '.gitignore',
    '__snapshots__',
    'cdk8s.yaml',
    'main.test.ts',
    'main.ts',
    'package.json',
    'tsconfig.json',
  ]);
  expect(JSON.parse(readFileSync(join(app, 'package.json'), 'utf8')).dependencies).toMatchObject({
    'cdk8s-gpu-tenancy': '^1.2.3',
    'cdk8s': '^2.70.0',
  });
});

test('init writes nothing where it would overwrite something', async () => {
  const folder = emptyFolder();
  writeFileSync(join(folder, 'tsconfig.json'), '{}');
  expect(await gpuTenancy('init', folder)).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining('already has tsconfig.json, so nothing was written'),
  });
  expect(readdirSync(folder)).toEqual(['tsconfig.json']);
});

test.each([[[]], [['nonsense']], [['constructor']], [['init', '--force']], [['init', 'a', 'b']]])(
  '%j exits with 2 and the usage',
  async (args) => {
    expect(await gpuTenancy(...args)).toEqual({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining('usage: gpu-tenancy'),
    });
  },
);

test.each(['report', 'plan', 'nodes', 'audit', 'verify', 'init', 'import'])(
  '%s is listed and explains itself',
  async (name) => {
    expect((await gpuTenancy('--help')).stdout).toMatch(new RegExp(`^  ${name} `, 'm'));
    expect(await gpuTenancy(name, '--help')).toEqual({
      code: 0,
      stderr: '',
      stdout: expect.stringContaining(`usage: gpu-tenancy ${name}`),
    });
  },
);
