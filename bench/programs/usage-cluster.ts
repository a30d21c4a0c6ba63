// `gpu-tenancy usage ARGS`, which succeeds only if it counted IN_USE devices in all the pools.
import { command } from '../../src/cli/commands/usage';
import { sum } from '../../src/util/collections';

async function main([inUse, ...args]: string[]): Promise<void> {
  let report = '';
  await command.run([...args, '--format', 'json'], { print: (text) => (report = text), note: () => {} });
  const { pools } = JSON.parse(report) as { pools: Array<{ units: Array<{ inUse: number }> }> };
  const counted = sum(pools.flatMap(({ units }) => units.map((unit) => unit.inUse)));
  if (counted !== Number(inUse)) {
    throw new Error(`usage counted ${counted} devices in use instead of ${inUse}`);
  }
}

void main(process.argv.slice(2));
