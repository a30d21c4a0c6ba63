import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'fs';
import { tmpdir } from 'os';
import { join } from 'path';
import { ROOT, sh } from './shell';
import { loadExample } from '../support/examples';

const scratch = mkdtempSync(join(tmpdir(), 'gpu-tenancy-package-'));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

const { peerDependencies, devDependencies } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
const oldest = Object.entries<string>(peerDependencies).map(([name, range]) => `${name}@${range.replace('^', '')}`);
const newest = Object.keys(peerDependencies).map((name) => `${name}@latest`);

const typescript = /```ts\n([^]*?)```/.exec(readFileSync(join(ROOT, 'README.md'), 'utf8'))![1];
const PROGRAMS = {
  'main.ts': typescript,
  'main.mjs': typescript,
  'main.cjs': typescript.replace(/^import ([^;]*) from (.*);$/gm, 'const $1 = require($2);'),
};

let tarball: string;
beforeAll(() => {
  sh(ROOT, 'npm', 'pack', '--pack-destination', scratch);
  tarball = join(
    scratch,
    readdirSync(scratch).find((file) => file.endsWith('.tgz'))!,
  );
});

/** A repository of the work tree as it stands, with nothing compiled. */
function gitUrl(): string {
  const copy = join(scratch, 'checkout');
  for (const file of sh(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard')
    .split('\0')
    .filter(Boolean)) {
    cpSync(join(ROOT, file), join(copy, file));
  }
  sh(copy, 'git', 'init', '--quiet');
  sh(copy, 'git', 'add', '--all');
  sh(
    copy,
    'git',
    '-c',
    'user.name=test',
    '-c',
    'user.email=test@example.com',
    'commit',
    '--quiet',
    '--message',
    'Test',
  );
  return `git+file://${copy}`;
}

function project(name: string, ...packages: string[]) {
  const folder = join(scratch, name);
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{ "private": true }');
  sh(folder, 'npm', 'install', '--prefer-offline', '--no-audit', ...packages);
  return folder;
}

describe.each([
  ['a tarball, beside the oldest peers', 'oldest', () => [tarball, ...oldest]],
  ['a git URL, beside the newest peers', 'newest', () => [gitUrl(), ...newest]],
])('installed from %s', (_, name, packages) => {
  let folder: string;
  beforeAll(() => {
    folder = project(name, ...packages(), `typescript@${devDependencies.typescript}`, '@types/node@20');
  });

  test.each(Object.entries(PROGRAMS))("the README's declaration runs as %s", (file, source) => {
    rmSync(join(folder, 'dist'), { recursive: true, force: true });
    writeFileSync(join(folder, file), source);
    if (file.endsWith('.ts')) {
      sh(folder, 'npx', 'tsc', '--strict', '--skipDefaultLibCheck', '--module', 'node16', '--target', 'es2022', file);
    }
    sh(folder, 'node', file.replace(/\.ts$/, '.js'));
    expect(readFileSync(join(folder, 'dist/prod.k8s.yaml'), 'utf8')).toBe(loadExample('readme').files['prod.k8s.yaml']);
  });

  test('the command reads that output', () => {
    expect(sh(folder, 'npx', 'gpu-tenancy', 'report', 'dist')).toContain('fraud');
    expect(sh(folder, 'node_modules/.bin/kubectl-gpu_tenancy', 'why', '--help')).toContain('kubectl gpu-tenancy why');
    expect(sh(folder, 'npx', 'gpu-tenancy', 'report', 'dist', '--format', 'html')).toContain('<script');
    expect(JSON.parse(sh(folder, 'npx', 'gpu-tenancy', 'plan', 'dist', 'dist', '--format', 'json'))).toBeInstanceOf(
      Object,
    );
  });

  test('init scaffolds an app that depends on the same source', () => {
    sh(folder, 'npx', 'gpu-tenancy', 'init', 'app');
    const sourceIn = (app: string) =>
      JSON.parse(readFileSync(join(folder, app, 'package.json'), 'utf8')).dependencies['cdk8s-gpu-tenancy'];
    expect(sourceIn('app')).toBe(name === 'oldest' ? `file:${tarball}` : sourceIn('.'));
    expect(readdirSync(join(folder, 'app'))).toEqual(
      expect.arrayContaining(['main.ts', 'main.test.ts', '__snapshots__']),
    );
  });

  test('importing the library loads one cdk8s and nothing of the command', () => {
    const loaded: string[] = JSON.parse(
      sh(folder, 'node', '-e', 'require("cdk8s-gpu-tenancy"); console.log(JSON.stringify(Object.keys(require.cache)))'),
    );
    expect(loaded.filter((file) => file.endsWith('/cdk8s/lib/index.js'))).toHaveLength(1);
    expect(loaded.filter((file) => /cdk8s-gpu-tenancy\/lib\/(cli|commands|readings)\//.test(file))).toEqual([]);
  });
});

test('init in a checkout scaffolds an app whose test passes at once and which synthesizes, also through cdk8s-cli', () => {
  const app = join(scratch, 'scaffold');
  sh(ROOT, 'node', 'lib/cli/main.js', 'init', app);
  sh(app, 'npm', 'install', '--prefer-offline', '--no-audit');
  expect(JSON.parse(sh(app, 'npm', 'test', '--silent', '--', '--json'))).toMatchObject({
    numPassedTests: 2,
    snapshot: { matched: 1 },
  });
  sh(app, 'npm', 'run', 'synth');
  const written = readFileSync(join(app, 'dist/prod.k8s.yaml'), 'utf8');
  sh(app, 'npx', '--yes', '--prefer-offline', 'cdk8s-cli@2', 'synth', '--no-check-upgrade');
  expect(readFileSync(join(app, 'dist/prod.k8s.yaml'), 'utf8')).toBe(written);
  expect(sh(app, 'npm', 'run', 'report')).toContain('search');
  expect(readFileSync(join(app, 'operator-values.yaml'), 'utf8')).toContain('gpu-tenancy-device-plugin');
});

test('`npm run example` compiles nothing again, says what it wrote and what to do next, and ends with the report', () => {
  const compiledAt = statSync(join(ROOT, '.jsii')).mtimeMs;
  const printed = sh(ROOT, 'npm', 'run', 'example');
  expect(printed).toMatch(
    /Wrote dist\/readme\/manifests\/prod.k8s.yaml[^]*helm upgrade[^]*kubectl apply[^]* nodes [^]*relies on/,
  );
  expect(readFileSync(join(ROOT, /(\S+\.html)\s*$/.exec(printed)![1]), 'utf8')).toContain('fraud');
  expect(statSync(join(ROOT, '.jsii')).mtimeMs).toBe(compiledAt);
});

test("the README's declaration gives the same bytes in Python, from the wheel in a new environment", () => {
  const folder = join(scratch, 'python');
  sh(ROOT, 'npm', 'run', 'package:python', '--', '--outdir', folder, '--force-subdirectory=false');
  const wheel = readdirSync(folder).find((file) => file.endsWith('.whl'))!;
  sh(folder, 'python3', '-m', 'venv', 'env');
  sh(folder, 'env/bin/pip', 'install', '--no-compile', wheel);
  sh(folder, 'env/bin/python', join(ROOT, 'examples/readme.py'));
  expect(readFileSync(join(folder, 'dist/prod.k8s.yaml'), 'utf8')).toBe(loadExample('readme').files['prod.k8s.yaml']);

  // No registry has the package, so the app that its command starts carries a copy.
  sh(folder, 'env/bin/gpu-tenancy', 'init', 'app');
  sh(join(folder, 'app'), 'npm', 'install', '--prefer-offline', '--no-audit');
  sh(join(folder, 'app'), 'npm', 'run', 'synth');
  expect(readFileSync(join(folder, 'app/dist/prod.k8s.yaml'), 'utf8')).toContain('search');
});
