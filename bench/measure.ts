import { spawnSync } from 'child_process';
import { join } from 'path';
import { buildSync } from 'esbuild';

/** Inside the package, so that programs find it by name. */
export const SCRATCH = join(__dirname, '../dist/bench');

/** Compiles one of bench/programs, so that no measured process pays for TypeScript. */
export function program(name: string): string {
  const outfile = join(SCRATCH, `${name}.js`);
  const external = ['cdk8s', 'cdk8s-plus-28', 'cdk8s-gpu-tenancy'];
  buildSync({
    entryPoints: [join(__dirname, 'programs', `${name}.ts`)],
    outfile,
    bundle: true,
    platform: 'node',
    external,
  });
  return outfile;
}

export const node = (...args: string[]): string[] => [process.execPath, '--require', program('report-memory'), ...args];

export const median = (values: readonly number[]): number =>
  [...values].sort((a, b) => a - b)[Math.floor(values.length / 2)];

export interface Cost {
  readonly seconds: number;
  /** Peak resident memory; NaN for a program that is not Node. */
  readonly megabytes: number;
  /** Of the process itself, without those that it starts; NaN likewise. */
  readonly cpuSeconds: number;
}

function once([command, ...args]: readonly string[]): Cost {
  const start = performance.now();
  const { status, output, error } = spawnSync(command, args, {
    stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
    encoding: 'utf8',
  });
  const seconds = (performance.now() - start) / 1000;
  if (status !== 0) {
    throw new Error(`${command} ${args.join(' ')} failed: ${error?.message ?? output[2]}`);
  }
  if (!output[3]) {
    return { seconds, megabytes: NaN, cpuSeconds: NaN };
  }
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(output[3]) as NodeJS.ResourceUsage;
  return { seconds, megabytes: maxRSS / 1024, cpuSeconds: (userCPUTime + systemCPUTime) / 1e6 };
}

/** Runs whole processes in turn, so that a busy spell hits them all, and takes each one's medians. */
export function sideBySide<K extends string>(commands: Record<K, readonly string[]>, rounds: number): Record<K, Cost> {
  const entries = Object.entries<readonly string[]>(commands);
  const runs = Array.from({ length: rounds }, () => entries.map(([, command]) => once(command)));
  return Object.fromEntries(
    entries.map(([name], index) => [
      name,
      {
        seconds: median(runs.map((round) => round[index].seconds)),
        megabytes: median(runs.map((round) => round[index].megabytes)),
        cpuSeconds: median(runs.map((round) => round[index].cpuSeconds)),
      },
    ]),
  ) as Record<K, Cost>;
}

export function printTable(
  title: string,
  header: readonly string[],
  rows: ReadonlyArray<ReadonlyArray<string | number>>,
): void {
  console.log(
    [`\n${title}\n`, ...[header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`)].join(
      '\n',
    ),
  );
}
