// The files of a new project.
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'fs';
import { basename, dirname, join, resolve } from 'path';

const ROOT = join(__dirname, '../..');
const COPIED = ['main.ts', 'main.test.ts', '__snapshots__/main.test.ts.snap'];

interface PackageJson {
  readonly name: string;
  readonly version: string;
  readonly dependencies?: Record<string, string>;
  readonly devDependencies?: Record<string, string>;
  readonly peerDependencies?: Record<string, string>;
}

const readPackage = (folder: string): PackageJson => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as PackageJson;
const ownPackage = (): PackageJson => readPackage(ROOT);

/** Where this copy of the library came from: a registry, a git URL, a tarball or a checkout. */
export function ownSource(): string {
  const { name, version } = ownPackage();
  if (basename(dirname(ROOT)) !== 'node_modules') {
    return `file:${ROOT}`;
  }
  const project = dirname(dirname(ROOT));
  const user = existsSync(join(project, 'package.json')) ? readPackage(project) : undefined;
  const spec = user?.dependencies?.[name] ?? user?.devDependencies?.[name] ?? `^${version}`;
  return spec.startsWith('file:') ? `file:${resolve(project, spec.slice('file:'.length))}` : spec;
}

/** The declaration that `init` starts with, and its tests. */
export function exampleFiles(): Record<string, string> {
  return Object.fromEntries(COPIED.map((file) => [file, readFileSync(join(ROOT, 'starter', file), 'utf8')]));
}

/** The test that suits any declaration. */
export const SNAPSHOT_TEST = `import { TenancyAssertions } from 'cdk8s-gpu-tenancy';
import { cluster } from './main';

test('pools, grants and neighbours are as last reviewed', () => {
  expect(TenancyAssertions.fromCluster(cluster).snapshot()).toMatchSnapshot();
});
`;

/** What an app needs around its declaration. */
export function appFiles(librarySource: string): Record<string, string> {
  const { name, peerDependencies, devDependencies = {} } = ownPackage();
  const tools = ['@types/jest', '@types/node', 'jest', 'ts-jest', 'ts-node', 'typescript'];
  const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;
  return {
    'package.json': json({
      private: true,
      scripts: { synth: 'ts-node main.ts', test: 'jest --ci', report: 'gpu-tenancy report dist' },
      dependencies: { ...peerDependencies, [name]: librarySource },
      devDependencies: Object.fromEntries(tools.map((tool) => [tool, devDependencies[tool]])),
      jest: { preset: 'ts-jest' },
    }),
    'tsconfig.json': json({ compilerOptions: { target: 'ES2022', module: 'CommonJS', strict: true, skipLibCheck: true, esModuleInterop: true, noEmit: true } }),
    'cdk8s.yaml': 'language: typescript\napp: npx ts-node main.ts\n',
    // dist/ is left in: GitOps commits it.
    '.gitignore': 'node_modules/\n',
    // npm would link a folder, and the library would then load that folder's cdk8s instead of the app's.
    ...(librarySource.startsWith('file:') && !librarySource.endsWith('.tgz') && { '.npmrc': 'install-links=true\n' }),
  };
}

export function checkFree(folder: string, names: readonly string[]): void {
  if (existsSync(folder) && !statSync(folder).isDirectory()) {
    throw new Error(`${folder} is a file; name a new or empty folder`);
  }
  const taken = names.filter((name) => existsSync(join(folder, name)));
  if (taken.length > 0) {
    throw new Error(`${folder} already has ${taken.join(', ')}, so nothing was written; name a new or empty folder`);
  }
}

/** Writes nothing if any of the files exists. */
export function writeApp(folder: string, files: Readonly<Record<string, string>>): void {
  checkFree(folder, Object.keys(files));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content, { flag: 'wx' });
  }
}
