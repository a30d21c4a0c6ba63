// Bundles into lib what the compiler cannot put there. It is a step of `compile`, and jest's global setup.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'fs';
import { dirname, join } from 'path';
import { BuildOptions, buildSync } from 'esbuild';

const ROOT = join(__dirname, '..');
const CEL = join(ROOT, 'node_modules/@marcbachmann/cel-js');
const YAML = join(ROOT, 'node_modules/yaml');

const REPORT_PAGE: BuildOptions = {
  absWorkingDir: join(ROOT, 'src/commands/report/browser'),
  entryPoints: ['page.ts', 'page.css'],
  format: 'iife',
  outdir: join(ROOT, 'lib/commands/report'),
};

// It is published only as an ES module, which early releases of Node 20 cannot require.
const CEL_LIBRARY: BuildOptions = {
  absWorkingDir: CEL,
  entryPoints: ['lib/index.js'],
  platform: 'node',
  banner: { js: `/* @marcbachmann/cel-js\n\n${readFileSync(join(CEL, 'LICENSE'), 'utf8')}*/` },
  outfile: join(ROOT, 'lib/workloads/admit/cel-js.js'),
};

// Its build for Node reads an environment variable for each token, which slows it by a fifth.
const YAML_LIBRARY: BuildOptions = {
  absWorkingDir: YAML,
  stdin: { contents: "export { CST, Lexer, Parser } from './browser/index.js'", resolveDir: YAML },
  format: 'cjs',
  banner: { js: `/* yaml\n\n${readFileSync(join(YAML, 'LICENSE'), 'utf8')}*/` },
  outfile: join(ROOT, 'lib/kube/files/yaml-library.js'),
};

export default function bundle(): void {
  const files = [REPORT_PAGE, CEL_LIBRARY, YAML_LIBRARY].flatMap(
    (options) => buildSync({ ...options, bundle: true, target: 'es2022', write: false }).outputFiles,
  );
  // Another run of the tests may be reading an unchanged file.
  for (const { path, text } of files.filter(
    (file) => !existsSync(file.path) || readFileSync(file.path, 'utf8') !== file.text,
  )) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
}

if (require.main === module) {
  bundle();
}
