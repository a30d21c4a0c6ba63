// Bundles into lib what the compiler cannot put there. It is a step of `compile`, and jest's global setup.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'fs';
import { dirname, join } from 'path';
import { BuildOptions, buildSync } from 'esbuild';

const ROOT = join(__dirname, '..');
const CEL = join(ROOT, 'node_modules/@marcbachmann/cel-js');

const REPORT_PAGE: BuildOptions = {
  absWorkingDir: join(ROOT, 'src/inspect/report/browser'),
  entryPoints: ['page.ts', 'page.css'],
  format: 'iife',
  outdir: join(ROOT, 'lib/inspect/report'),
};

// It is published only as an ES module, which early releases of Node 20 cannot require.
const CEL_LIBRARY: BuildOptions = {
  absWorkingDir: CEL,
  entryPoints: ['lib/index.js'],
  platform: 'node',
  banner: { js: `/* @marcbachmann/cel-js\n\n${readFileSync(join(CEL, 'LICENSE'), 'utf8')}*/` },
  outfile: join(ROOT, 'lib/inspect/admit/cel-js.js'),
};

export default function bundle(): void {
  const files = [REPORT_PAGE, CEL_LIBRARY].flatMap((options) => buildSync({ ...options, bundle: true, target: 'es2022', write: false }).outputFiles);
  // Another run of the tests may be reading an unchanged file.
  for (const { path, text } of files.filter((file) => !existsSync(file.path) || readFileSync(file.path, 'utf8') !== file.text)) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
}

if (require.main === module) {
  bundle();
}
