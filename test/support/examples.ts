import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'fs';
import { tmpdir } from 'os';
import { join } from 'path';
import { App } from 'cdk8s';
import { GpuCluster } from '../../src';

const FOLDER = join(__dirname, '../../examples');

/** Every example: a file, or a folder with an index.ts, that exports `app` and calls `app.synth()`. */
export const EXAMPLES = readdirSync(FOLDER)
  .filter((entry) => (entry.endsWith('.ts') ? entry !== 'run.ts' : existsSync(join(FOLDER, entry, 'index.ts'))))
  .map((entry) => entry.replace(/\.ts$/, ''));

export interface Example {
  readonly clusters: GpuCluster[];
  /** The objects of the example's other charts. */
  readonly workloads: any[];
  /** What it wrote, by file name. */
  readonly files: Record<string, string>;
}

const loaded = new Map<string, Example>();

export function loadExample(name: string): Example {
  if (!loaded.has(name)) {
    const outdir = mkdtempSync(join(tmpdir(), 'gpu-tenancy-example-'));
    const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
    process.env.CDK8S_OUTDIR = outdir;
    try {
      // eslint-disable-next-line @typescript-eslint/no-require-imports
      const { app } = require(join(FOLDER, name)) as { app: App };
      const written = readdirSync(outdir, { recursive: true, encoding: 'utf8' })
        .filter((file) => file.endsWith('.yaml'))
        .sort();
      loaded.set(name, {
        clusters: app.charts.filter(GpuCluster.isGpuCluster) as GpuCluster[],
        workloads: app.charts.filter((chart) => !GpuCluster.isGpuCluster(chart)).flatMap((chart) => chart.toJson()),
        files: Object.fromEntries(written.map((file) => [file, readFileSync(join(outdir, file), 'utf8')])),
      });
    } finally {
      delete process.env.CDK8S_OUTDIR;
      warn.mockRestore();
      rmSync(outdir, { recursive: true, force: true });
    }
  }
  return loaded.get(name)!;
}
