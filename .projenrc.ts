import { readdirSync } from 'fs';
import { cdk8s, javascript, JsonFile } from 'projen';
import { RELEASE } from './src/model/release';

const moduleNameMapper = { '^cdk8s-gpu-tenancy$': '<rootDir>/src/index.ts' };
const transform = { '\\.ts$': '<rootDir>/test/support/transform.js' };
// A global is slow to look up inside jest's sandbox.
const sandboxInjectedGlobals = [
  'Array',
  'BigInt',
  'Boolean',
  'JSON',
  'Map',
  'Math',
  'Number',
  'Object',
  'RegExp',
  'Set',
  'String',
];
// Tests run on the sources, but the report's page and the CEL and YAML libraries are bundled.
const bundle = '<rootDir>/projenrc/bundle.ts';

const project = new cdk8s.ConstructLibraryCdk8s({
  name: 'cdk8s-gpu-tenancy',
  description: 'Declare GPU pools and tenants once; synthesize Kubernetes manifests that enforce them',
  keywords: ['cdk8s', 'kubernetes', 'gpu', 'nvidia', 'mig', 'multi-tenancy'],
  author: 'The cdk8s-gpu-tenancy maintainers',
  authorAddress: 'maintainers@cdk8s-gpu-tenancy.example',
  repositoryUrl: 'https://cdk8s-gpu-tenancy.example/cdk8s-gpu-tenancy.git',
  license: 'Apache-2.0',
  copyrightOwner: 'The cdk8s-gpu-tenancy maintainers',
  defaultReleaseBranch: 'main',

  projenrcTs: true,
  // Later versions of projen and jsii-rosetta need Node 22.
  projenVersion: '0.104.9',
  packageManager: javascript.NodePackageManager.NPM,
  minNodeVersion: '20.0.0',
  jsiiVersion: '~5.9.63',
  typescriptVersion: '~5.9.3',
  github: false,
  release: false,
  sampleCode: false,

  cdk8sVersion: '2.70.0',
  constructsVersion: '10.5.0',
  peerDeps: ['cdk8s-plus-28@^2.5.6'],
  bundledDeps: ['js-yaml@^4.1.0', 'yalps@^0.6.0'],
  devDeps: [
    '@marcbachmann/cel-js@8.0.0',
    'cdk8s-plus-33@^2.5.57',
    'fast-check@^3',
    '@types/js-yaml@^4',
    '@types/node@^20',
    'esbuild@^0.28',
    'playwright-core@^1.66',
    'yaml@2.9.1',
  ],
  // kubectl finds the plugin `gpu-tenancy` under the second name.
  bin: { 'gpu-tenancy': 'lib/cli/main.js', 'kubectl-gpu_tenancy': 'lib/cli/main.js' },

  jestOptions: {
    updateSnapshot: javascript.UpdateSnapshot.NEVER,
    junitReporting: false,
    jestConfig: {
      collectCoverage: false,
      // The default leaves a core free, which on two cores doubles the time.
      maxWorkers: '100%',
      sandboxInjectedGlobals,
      globalSetup: bundle,
      // These folders take long or need more than Node, so each has a task of its own.
      testPathIgnorePatterns: ['/node_modules/', '/test/(slow|cluster|nodes|tools|package)/'],
      moduleNameMapper,
      roots: ['<rootDir>/src', '<rootDir>/test', '<rootDir>/examples', '<rootDir>/starter'],
    },
  },
  tsconfig: { compilerOptions: { lib: ['es2022'], target: 'ES2022' } },
  prettier: true,
  prettierOptions: {
    ignoreFile: false,
    settings: { printWidth: 120, singleQuote: true, quoteProps: javascript.QuoteProps.CONSISTENT },
  },
  eslintOptions: { dirs: ['src'], devdirs: ['test', 'examples', 'bench', 'starter'] },
  gitignore: ['/dist/', '/examples/**/dist/'],
  npmIgnoreOptions: { ignorePatterns: ['/.ci/', '/examples/', '/docs/'] },
});

Object.assign(project.jest?.config, { transform });

project.deps.removeDependency('jsii-rosetta');
project.addDevDeps('jsii-rosetta@5.9.72');
// Pinned, since any release of the formatter may change its output.
project.addDevDeps('prettier@3.10.3', 'eslint-config-prettier@^10.2.0', 'eslint-plugin-prettier@^5.5.7');
project.npmrc.addConfig('omit-lockfile-registry-resolved', 'true');
project.tasks.addEnvironment('JSII_SILENCE_WARNING_END_OF_LIFE_NODE_VERSION', '20');

// These folders import the package by name.
const USER_CODE = ['examples', 'bench', 'starter'];
for (const folder of USER_CODE) {
  new JsonFile(project, `${folder}/tsconfig.json`, {
    obj: {
      extends: '../tsconfig.json',
      compilerOptions: { noEmit: true, rootDir: '..', paths: { 'cdk8s-gpu-tenancy': ['../src/index.ts'] } },
      include: ['**/*.ts'],
    },
  });
}

project.package.addField('exports', {
  '.': { types: './lib/index.d.ts', default: './lib/index.js' },
  './package.json': './package.json',
  './.jsii': './.jsii',
});

const compileIfStale = project.addTask('compile:if-stale', {
  description: 'Compile, unless lib is newer than its sources',
  condition: 'node projenrc/is-stale.js',
  steps: [{ spawn: project.compileTask.name }],
});
// Installing from a git URL runs this script.
project.package.setScript('prepare', `projen ${compileIfStale.name}`);

// execArgs keeps an argument with spaces whole, as in -t 'some title'.
project.testTask.reset();
project.testTask.execArgs(['jest', '--ci'], { receiveArgs: true });
project.tasks.tryFind('test:update')?.reset('jest --updateSnapshot', { receiveArgs: true });

/** Adds the task `test:<name>`, which runs the tests in test/<name>. */
function addSuite(name: string, description: string, config: object, jest = ['jest']): void {
  const file = new JsonFile(project, `test/${name}/jest.config.json`, {
    // jest warns of the marker as an unknown option.
    marker: false,
    obj: {
      rootDir: '../..',
      testMatch: [`<rootDir>/test/${name}/**/*.test.ts`],
      moduleNameMapper,
      sandboxInjectedGlobals,
      transform,
      testTimeout: 180_000,
      ...config,
    },
  });
  project.addTask(`test:${name}`, {
    description,
    execArgs: [...jest, '--ci', '--config', file.path],
    receiveArgs: true,
  });
}

addSuite('slow', 'Run the tests that compile programs, spawn processes or sweep many cases', {
  globalSetup: bundle,
  maxWorkers: '100%',
});
addSuite('cluster', 'Run the tests that need a Kubernetes control plane', {
  globalSetup: '<rootDir>/test/cluster/harness/global-setup.ts',
  globalTeardown: '<rootDir>/test/cluster/harness/global-teardown.ts',
  setupFilesAfterEnv: ['<rootDir>/test/cluster/harness/stop-after-file.ts'],
  // These tests mostly wait, so two files at once pay off even on two cores.
  maxWorkers: 2,
});
addSuite(
  'nodes',
  'Run the tests that need real kubelets and containers, as root',
  {
    testTimeout: 400_000,
    globalSetup: bundle,
    setupFilesAfterEnv: ['<rootDir>/test/cluster/harness/stop-after-file.ts'],
    maxWorkers: 2,
  },
  ['ts-node', '--transpile-only', '--project', 'test/tsconfig.json', 'test/nodes/harness/jest-in-sandbox.ts'],
);
addSuite('tools', 'Run the tests that need kustomize, promtool or chromium', { globalSetup: bundle });

// jsii refuses the DOM library, so the report's browser script is checked and bundled apart from it.
const browser = 'src/commands/report/browser';
project.tsconfig?.addExclude(browser);
new JsonFile(project, `${browser}/tsconfig.json`, {
  obj: {
    extends: '../../../../tsconfig.json',
    compilerOptions: { noEmit: true, lib: ['es2022', 'dom', 'dom.iterable'], types: [] },
    include: ['*.ts'],
    exclude: [],
  },
});
project.tasks
  .tryFind('docgen')
  ?.exec('ts-node --transpile-only --project projenrc/tsconfig.json projenrc/reference.ts');
project.compileTask.prependExec('ts-node --transpile-only --project projenrc/tsconfig.json projenrc/bundle.ts');
project.compileTask.prependExec(`tsc --project ${browser}`);
// npm sets this as it installs, but the Python package runs the file as it was packed.
project.compileTask.exec('node -e "fs.chmodSync(\'lib/cli/main.js\', 0o755)"');
project.tasks
  .tryFind('docgen')
  ?.exec('ts-node --transpile-only --project projenrc/tsconfig.json projenrc/tenant-schema.ts');
project.addTask('schema', {
  description: 'Remake kubernetes.schema.json from the API servers that the cluster tests can install',
  exec: 'ts-node --transpile-only --project projenrc/tsconfig.json projenrc/kubernetes-schema.ts',
});
project.gitattributes.addAttributes('/kubernetes.schema.json', 'linguist-generated');
project.addTask('screenshot', {
  description: 'Remake docs/report.png with the chromium on PATH',
  exec: 'ts-node --transpile-only --project test/tsconfig.json test/tools/report-screenshot.ts',
});

const CODE = ['src', 'test', ...USER_CODE, 'projenrc'];
const STYLES = `${browser}/*.css`;
project.addTask('format', {
  description: 'Format all code',
  execArgs: ['prettier', '--write', '--log-level', 'warn', `{${CODE}}/**/*.ts`, STYLES, '.projenrc.ts'],
});
project.addTask('lint', {
  description: 'Run eslint, and check the format, on all code without changing it',
  env: { ESLINT_USE_FLAT_CONFIG: 'false', NODE_NO_WARNINGS: '1' },
  steps: [
    { exec: `eslint --ext .ts --max-warnings 0 ${CODE.join(' ')} .projenrc.ts` },
    { execArgs: ['prettier', '--check', '--log-level', 'warn', STYLES] },
  ],
});

const example = project.addTask('example', {
  description: "Synthesize an example (the README's unless one is named) into dist/",
});
example.spawn(compileIfStale);
example.exec('ts-node --transpile-only --project examples/tsconfig.json examples/run.ts', { receiveArgs: true });

// The formatter leaves long strings and comments alone. Only a test's titles and expected texts may stay whole.
const MAX_LENGTH = { code: 120, ignoreUrls: true, ignoreRegExpLiterals: true };
project.eslint?.addRules({ 'max-len': ['error', MAX_LENGTH] });
project.eslint?.addOverride({
  files: ['test/**'],
  rules: { 'max-len': ['error', { ...MAX_LENGTH, ignoreStrings: true, ignoreTemplateLiterals: true }] },
});

// Examples import the package by name, which resolves only once it is compiled.
project.eslint?.addRules({
  'import/no-unresolved': ['error', { ignore: ['^cdk8s-gpu-tenancy$'] }],
  'import/order': [
    'warn',
    {
      groups: ['builtin', 'external'],
      alphabetize: { order: 'asc', caseInsensitive: true },
      pathGroups: [{ pattern: 'cdk8s-gpu-tenancy', group: 'external' }],
      pathGroupsExcludedImportTypes: [],
    },
  ],
});

// A folder imports only those above it.
const LAYERS = [
  'util',
  'kube',
  'outcome',
  'hardware',
  'nvidia',
  'model',
  'admission',
  'manifests',
  'releases',
  'workloads',
  'constructs',
  'readings',
  'commands',
  'testing',
  'cli',
];
const WITH_CDK8S = ['constructs', 'testing'];
const layerZones = LAYERS.map((layer, index) => {
  const importable = LAYERS.slice(0, index).filter(
    (above) => WITH_CDK8S.includes(layer) || !WITH_CDK8S.includes(above),
  );
  return {
    target: `./src/${layer}`,
    from: './src',
    except: [layer, ...importable].map((name) => `./${name}`),
    message: `${layer} may import ${importable.join(', ') || 'no other layer'}`,
  };
});
const commandZones = readdirSync('src/commands').map((command) => ({
  target: `./src/commands/${command}`,
  from: './src/commands',
  except: [`./${command}`],
  message: 'no command imports another; move what they share to readings',
}));
const testingZone = {
  target: './src/testing',
  from: './src/commands',
  except: readdirSync('src/commands').map((command) => `./${command}/index.ts`),
  message: "import a command's index; move anything else that they share to readings",
};
project.eslint?.addRules({
  'import/no-restricted-paths': ['error', { zones: [...layerZones, ...commandZones, testingZone] }],
});
project.eslint?.addRules({
  '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
});
project.eslint?.addOverride({
  files: LAYERS.filter((layer) => !WITH_CDK8S.includes(layer)).map((layer) => `src/${layer}/**`),
  rules: {
    '@typescript-eslint/no-restricted-imports': [
      'error',
      {
        patterns: [{ group: ['cdk8s', 'constructs'] }, { group: ['cdk8s-plus-*'], allowTypeImports: true }],
      },
    ],
  },
});

// In a regular expression the dot has a backslash before it.
const VENDOR_NAME = String.raw`/nvidia\\?\.com|NVIDIA_/`;
project.eslint?.addOverride({
  files: ['src/**'],
  // The two tables hold only what findings mean, in words for users.
  excludedFiles: ['src/nvidia/**', 'src/model/findings.ts', 'src/commands/audit/finding-ids.ts'],
  rules: {
    'no-restricted-syntax': [
      'error',
      ...Object.entries({ Literal: 'raw', TemplateElement: 'value.raw', Identifier: 'name' }).map(([node, text]) => ({
        selector: `${node}[${text}=${VENDOR_NAME}]`,
        message: "NVIDIA's names live in src/nvidia; import this one from there",
      })),
    ],
  },
});

project.package.addVersion(RELEASE);
project.package.file.addOverride('jsii.targets.python', { distName: 'cdk8s-gpu-tenancy', module: 'cdk8s_gpu_tenancy' });
project.addTask('package:python', {
  description: 'Build the Python wheel into dist/python',
  steps: [{ spawn: compileIfStale.name }, { execArgs: ['jsii-pacmak', '--target', 'python'], receiveArgs: true }],
});
addSuite('package', 'Install the package outside the checkout and use it; check its public API against api/', {
  testTimeout: 400_000,
});
project.tasks.tryFind('compat')?.reset('jest --ci --config test/package/jest.config.json public-api');
project.addTask('api:record', {
  description: 'Record the compiled public API as released',
  exec: 'ts-node --transpile-only --project projenrc/tsconfig.json projenrc/record-api.ts',
});
project.addTask('release:record', {
  description: "Print the policies and probes that this release's file in src/releases is to record",
  exec: 'ts-node --transpile-only --project projenrc/tsconfig.json projenrc/record-release.ts',
});
project.jest?.addTestMatch('<rootDir>/starter/*.test.ts');
project.addPackageIgnore('/api/');
project.addPackageIgnore('/bench/');

const bench = project.addTask('bench', {
  description: 'Measure synthesis, the commands, admission and the planner; name some to run only those',
});
bench.spawn(compileIfStale);
bench.execArgs(['ts-node', '--transpile-only', '--project', 'bench/tsconfig.json', 'bench/run.ts'], {
  receiveArgs: true,
});

project.synth();
