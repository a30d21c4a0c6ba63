// `npm run bench [-- NAME...]`. The figures in docs/evidence.md come from here.
import { mkdirSync, rmSync } from 'fs';
import { admission } from './admission';
import { applications } from './applications';
import { audit, usage } from './audit';
import { binding } from './binding';
import { example } from './example';
import { SCRATCH } from './measure';
import { planner } from './planner';
import { scaling } from './scaling';
import { commands, helm, synthesis } from './synthesis';

const BENCHMARKS: Record<string, () => void | Promise<void>> = {
  synthesis,
  scaling,
  example,
  helm,
  commands,
  applications,
  admission,
  binding,
  audit,
  usage,
  planner,
};

async function main(names: string[]): Promise<void> {
  const unknown = names.find((name) => !Object.hasOwn(BENCHMARKS, name));
  if (unknown !== undefined) {
    throw new Error(`there is no benchmark '${unknown}'; use any of ${Object.keys(BENCHMARKS).join(', ')}`);
  }
  rmSync(SCRATCH, { recursive: true, force: true });
  mkdirSync(SCRATCH, { recursive: true });
  for (const name of names.length > 0 ? names : Object.keys(BENCHMARKS)) {
    await BENCHMARKS[name]();
  }
}

main(process.argv.slice(2)).catch((error: Error) => {
  console.error(error.message);
  process.exit(1);
});
