import { join } from 'path';
import * as ts from 'typescript';
import * as library from '../../src';
import { PAGES, read, ROOT, snippetsOf } from '../support/manual';

// What a snippet may use without declaring it.
const GLOBALS = `
import * as cdk8s from 'cdk8s';
import * as plus from 'cdk8s-plus-28';
import * as lib from 'cdk8s-gpu-tenancy';
declare global {
  ${Object.keys(library)
    .map((name) => `export import ${name} = lib.${name};`)
    .join('\n')}
  ${['App', 'Chart', 'ApiObject', 'Size', 'JsonPatch', 'Helm'].map((name) => `export import ${name} = cdk8s.${name};`).join('\n')}
  export import kplus = plus;
  const app: cdk8s.App, cluster: lib.GpuCluster, tenant: lib.GpuTenant, workload: plus.Deployment;
  const pool: lib.WholeGpuPool, h100: lib.WholeGpuPool;
}`;

test('every TypeScript snippet compiles', () => {
  const sources = new Map([
    [join(ROOT, 'docs/globals.ts'), GLOBALS],
    ...PAGES.flatMap((page) =>
      snippetsOf(page).map(
        (code, index) => [join(ROOT, `${page}.${index + 1}.ts`), `${code}\nexport {};`] as [string, string],
      ),
    ),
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

  const problems = [...sources.keys()].flatMap((file) =>
    ts
      .getPreEmitDiagnostics(program, program.getSourceFile(file))
      .map(({ messageText }) => `${file.slice(ROOT.length + 1)}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`),
  );
  expect(problems).toEqual([]);
  // Each fence was found, also one that is indented or has another spelling.
  expect(sources.size - 1).toBe(PAGES.flatMap((page) => read(page).match(/```(ts|typescript)\b/g) ?? []).length);
  expect(sources.size).toBeGreaterThan(10);
});
