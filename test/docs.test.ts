import { existsSync, readdirSync, readFileSync } from 'fs';
import { dirname, join } from 'path';
import * as ts from 'typescript';
import * as library from '../src';

const ROOT = join(__dirname, '..');
const DOCS = readdirSync(join(ROOT, 'docs'), { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.md'));
const PAGES = ['README.md', 'CONTRIBUTING.md', 'examples/gitops/README.md', ...DOCS.map((file) => `docs/${file}`)];
const read = (file: string) => readFileSync(join(ROOT, file), 'utf8');
const snippetsOf = (page: string) => [...read(page).matchAll(/^```(?:ts|typescript)\n([^]*?)^```/gm)].map((match) => match[1]);
const linksOf = (page: string) => [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)]
  .map(([link, path, anchor]) => ({ link, target: path ? join(dirname(page), path) : page, anchor }));
/** One line that keeps an earlier release's address working. */
const isPointer = (page: string) => read(page).split('\n').filter((line) => line !== '' && !line.startsWith('#')).length === 1;

// What a snippet may use without declaring it.
const GLOBALS = `
import * as cdk8s from 'cdk8s';
import * as plus from 'cdk8s-plus-28';
import * as lib from 'cdk8s-gpu-tenancy';
declare global {
  ${Object.keys(library).map((name) => `export import ${name} = lib.${name};`).join('\n')}
  ${['App', 'Chart', 'ApiObject', 'Size', 'JsonPatch', 'Helm'].map((name) => `export import ${name} = cdk8s.${name};`).join('\n')}
  export import kplus = plus;
  const app: cdk8s.App, cluster: lib.GpuCluster, tenant: lib.GpuTenant, workload: plus.Deployment;
  const pool: lib.WholeGpuPool, h100: lib.WholeGpuPool;
}`;

test('every TypeScript snippet compiles', () => {
  const sources = new Map([
    [join(ROOT, 'docs/globals.ts'), GLOBALS],
    ...PAGES.flatMap((page) => snippetsOf(page).map((code, index) => [join(ROOT, `${page}.${index + 1}.ts`), `${code}\nexport {};`] as [string, string])),
  ]);
  const options: ts.CompilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    esModuleInterop: true,
    target: ts.ScriptTarget.ES2022,
    module: ts.ModuleKind.Node16,
    types: ['node', 'jest'],
    typeRoots: [join(ROOT, 'node_modules/@types')],
    paths: { 'cdk8s-gpu-tenancy': [join(ROOT, 'src/index.ts')] },
  };
  const host = ts.createCompilerHost(options);
  const readFile = host.readFile;
  host.readFile = (file) => sources.get(file) ?? readFile(file);
  const program = ts.createProgram([...sources.keys()], options, host);

  const problems = [...sources.keys()].flatMap((file) => ts.getPreEmitDiagnostics(program, program.getSourceFile(file))
    .map(({ messageText }) => `${file.slice(ROOT.length + 1)}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`));
  expect(problems).toEqual([]);
  // Each fence was found, also one that is indented or has another spelling.
  expect(sources.size - 1).toBe(PAGES.flatMap((page) => read(page).match(/```(ts|typescript)\b/g) ?? []).length);
  expect(sources.size).toBeGreaterThan(10);
}, 120_000);

test('the README shows the example that `npm run example` runs', () => {
  expect(snippetsOf('README.md')[0]).toBe(read('examples/readme.ts').replace('export const app', 'const app'));
});

test.each(PAGES)('the links of %s lead somewhere', (page) => {
  const anchorsOf = (file: string) => [...read(file).matchAll(/^#+ (.*)$/gm)].map((match) => match[1].toLowerCase().replace(/[^\w -]/g, '').replace(/ /g, '-'));
  const broken = linksOf(page).filter(({ target, anchor }) => (
    !existsSync(join(ROOT, target)) || (anchor !== undefined && !anchorsOf(target).includes(anchor))
  ));
  expect(broken.map(({ link }) => link)).toEqual([]);
});

test('every page but a pointer can be reached from the README', () => {
  const reached = new Set(['README.md']);
  for (const page of reached) {
    linksOf(page).filter(({ target }) => PAGES.includes(target)).forEach(({ target }) => reached.add(target));
  }
  expect(PAGES.filter((page) => !reached.has(page) && !isPointer(page))).toEqual([]);
});

test('no page sends the reader to a pointer', () => {
  const pointers = PAGES.filter(isPointer);
  expect(PAGES.filter((page) => linksOf(page).some(({ target }) => pointers.includes(target)))).toEqual([]);
});

test('the pages have at most 15,000 words that are not generated', () => {
  const written = PAGES.map((page) => read(page).replace(/<!-- Generated[^]*?<!-- End.*?-->/g, ''));
  expect(written.filter((text) => text.includes('<!-- Generated'))).toEqual([]);
  expect(written.join('\n').match(/\S+/g)!.length).toBeLessThanOrEqual(15_000);
});
