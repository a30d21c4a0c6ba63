import { execFileSync } from 'child_process';
import { readdirSync, rmSync, statSync } from 'fs';
import { join } from 'path';
import { DIMENSIONS } from './dimensions';
import { median, printTable, program, SCRATCH } from './measure';
import { sum } from '../src/util/collections';

const ROUNDS = 3;

export function scaling(): void {
  const [script, folder] = [program('dimension'), join(SCRATCH, 'dimension')];
  const costOf = (name: string, size: number): { seconds: number; bytes: number } => {
    rmSync(folder, { recursive: true, force: true });
    const once = (): number =>
      Number(execFileSync(process.execPath, [script, name, String(size), folder], { stdio: 'pipe' }));
    const seconds = median(Array.from({ length: ROUNDS }, once));
    return { seconds, bytes: sum(readdirSync(folder).map((file) => statSync(join(folder, file)).size)) };
  };
  const rows = Object.entries(DIMENSIONS).map(([name, { usual }]) => {
    const [small, large] = [costOf(name, usual), costOf(name, usual * 10)];
    return [
      name,
      usual * 10,
      large.seconds.toFixed(2),
      (large.seconds / small.seconds).toFixed(1),
      (large.bytes / small.bytes).toFixed(1),
    ];
  });
  printTable('At ten times the size', ['Dimension', 'Size', 'CPU seconds', 'Times the CPU', 'Times the bytes'], rows);
}
