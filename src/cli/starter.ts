// The files of a new project.
import { execFileSync } from 'child_process';
import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'fs';
import { basename, dirname, join, resolve } from 'path';

const ROOT = join(__dirname, '../..');
const COPIED = ['main.ts', 'main.test.ts', '__snapshots__/main.test.ts.snap'];

/** The library itself, in an app that has nowhere to install it from, as when Python's package wrote it. */
const COPY = 'cdk8s-gpu-tenancy.tgz';

type Files = Readonly<Record<string, string | Buffer>>;

interface PackageJson {
  readonly name: string;
  readonly dependencies?: Record<string, string>;
  readonly devDependencies?: Record<string, string>;
  readonly peerDependencies?: Record<string, string>;
}

const readPackage = (folder: string): PackageJson =>
  JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as PackageJson;
const ownPackage = (): PackageJson => readPackage(ROOT);

/** Where npm got this copy of the library: a registry, a git URL, a tarball or a checkout. Undefined if npm did not. */
function ownSource(): string | undefined {
  if (existsSync(join(ROOT, '.projenrc.ts'))) {
    return `file:${ROOT}`;
  }
  const { name } = ownPackage();
  const project = dirname(dirname(ROOT));
  const user = existsSync(join(project, 'package.json')) ? readPackage(project) : undefined;
  const spec = user?.dependencies?.[name] ?? user?.devDependencies?.[name];
  return spec?.startsWith('file:') ? `file:${resolve(project, spec.slice('file:'.length))}` : spec;
}

/** npm installs a tarball without running its scripts, which would need the sources. */
function ownTarball(): Buffer {
  const folder = realpathSync(ROOT);
  const args = ['-czf', '-', '-C', dirname(folder), basename(folder)];
  return execFileSync('tar', args, { maxBuffer: Infinity });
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
export function appFiles(library = ownSource()): Files {
  const librarySource = library ?? `file:${COPY}`;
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
    'tsconfig.json': json({
      compilerOptions: {
        target: 'ES2022',
        module: 'CommonJS',
        strict: true,
        skipLibCheck: true,
        esModuleInterop: true,
        noEmit: true,
      },
    }),
    ...(library === undefined && { [COPY]: ownTarball() }),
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

/** Writes all of the files or none, and none if any of them exists. */
export function writeApp(folder: string, files: Files): void {
  checkFree(folder, Object.keys(files));
  const made: string[] = [];
  try {
    for (const [name, content] of Object.entries(files)) {
      const path = join(folder, name);
      made.push(...[mkdirSync(dirname(path), { recursive: true }) ?? []].flat());
      const file = openSync(path, 'wx');
      made.push(path);
      try {
        writeFileSync(file, content);
      } finally {
        closeSync(file);
      }
    }
  } catch (error) {
    made.forEach((path) => rmSync(path, { recursive: true, force: true }));
    throw new Error(`nothing was written to ${folder}: ${(error as Error).message}; mend that, and run this again`);
  }
}
