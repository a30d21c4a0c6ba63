import { join } from 'node:path';
import { buildSync } from 'esbuild';

/**
 * Writes the command as one script into the folder, for tests of the process itself. It starts far sooner than ts-node
 * does.
 */
export function bundleCli(folder: string): string {
  const outfile = join(folder, 'gpu-tenancy.js');
  buildSync({
    entryPoints: [join(__dirname, '../../src/cli/main.ts')],
    bundle: true,
    platform: 'node',
    outfile,
    logLevel: 'error',
  });
  return outfile;
}
