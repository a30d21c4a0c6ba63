import { GpuModel, MigPlanner } from 'cdk8s-gpu-tenancy';
import { printTable } from './measure';

/** One call for each MIG card, with 1,000 slices of every profile that it has. */
export function planner(): void {
  const cards = Object.values(GpuModel).filter(
    (card): card is GpuModel => card instanceof GpuModel && card.migProfiles.length > 0,
  );
  const runs = cards.map((card) => {
    const start = performance.now();
    const { gpuCount } = MigPlanner.plan(card, Object.fromEntries(card.migProfiles.map((profile) => [profile, 1000])));
    return { card, gpuCount, milliseconds: performance.now() - start };
  });
  const slowest = runs.sort((a, b) => b.milliseconds - a.milliseconds).slice(0, 3);
  printTable(
    `Planner: the slowest of ${cards.length} cards`,
    ['Card', 'Slices', 'GPUs', 'ms'],
    slowest.map(({ card, gpuCount, milliseconds }) => [
      card.name,
      card.migProfiles.length * 1000,
      gpuCount,
      milliseconds.toFixed(0),
    ]),
  );
}
