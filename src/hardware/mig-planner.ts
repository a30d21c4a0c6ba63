import { solve } from 'yalps';
import { GpuSpec, MigLayout, MigSpec } from './gpu-spec';
import { countsOf, demandProblem, layoutOf, maximalLayouts, ProfileCounts, validLayouts } from './mig-geometry';

/** The largest demand planned: a plan lists every GPU, so a stray digit must not exhaust the memory. */
const MAX_PLANNED_SLICES = 1_000_000;

/** Far above the solver's rounding error, and far below any fraction that small layouts can produce. */
const TOLERANCE = 1e-5;

/**
 * Only an irregular custom geometry makes the search backtrack this far. It then gives up, and does not hang or guess.
 */
const MAX_DEAD_ENDS = 5_000;

/** So many GPUs with one layout. */
interface Batch {
  readonly layout: ProfileCounts;
  readonly gpus: number;
}

/** Why this demand cannot be planned, or undefined if it can. */
export function planProblem(gpu: GpuSpec, demand: MigLayout): string | undefined {
  const problem = demandProblem(gpu, demand);
  if (problem) return problem;
  const slices = sum(Object.values(demand));
  return slices > MAX_PLANNED_SLICES
    ? `the demand is for ${slices} slices and a plan holds at most ${MAX_PLANNED_SLICES}; ` +
        'check the counts, or plan it in parts'
    : undefined;
}

/** One layout per GPU, together holding exactly the demand, on the fewest GPUs possible. */
export function planLayouts(gpu: GpuSpec, demand: MigLayout): MigLayout[] {
  const problem = planProblem(gpu, demand);
  if (problem) throw new Error(problem);
  if (!gpu.mig) return [];

  const mig = { ...gpu.mig, profiles: gpu.mig.profiles.filter(({ name }) => demand[name] > 0) };
  const counts = countsOf(mig, demand);
  const batches = new Packer(mig).packOnFewest(counts);
  return withoutSurplus(batches, counts)
    .sort(largestSlicesFirst)
    .map((layout) => layoutOf(mig, layout));
}

/** The fewest like nodes that hold the demand, and the layout of each of their GPUs. Undefined if there are none. */
export function planLikeNodes(
  gpu: GpuSpec,
  demand: MigLayout,
  gpusPerNode: number,
): { nodes: number; layouts: MigLayout[] } | undefined {
  const layoutsOn = (nodes: number): MigLayout[] =>
    planLayouts(
      gpu,
      Object.fromEntries(Object.entries(demand).map(([name, count]) => [name, Math.ceil(count / nodes)])),
    );
  // More nodes never need more of one, and with this many each holds one slice of each profile.
  let [tooFew, enough] = [0, Math.max(...Object.values(demand))];
  if (layoutsOn(enough).length > gpusPerNode) return undefined;
  while (enough - tooFew > 1) {
    const nodes = Math.ceil((tooFew + enough) / 2);
    [tooFew, enough] = layoutsOn(nodes).length > gpusPerNode ? [nodes, enough] : [tooFew, nodes];
  }
  const layouts = layoutsOn(enough);
  return { nodes: enough, layouts: Array.from({ length: gpusPerNode }, (_, index) => layouts[index] ?? {}) };
}

/**
 * Branch and bound on the number of GPUs. The bound is the best plan that may use fractions of a GPU. Its whole GPUs
 * nearly always belong to an optimal plan, so they are tried first, and only a few slices are left to search.
 */
class Packer {
  private readonly deadEnds = new Set<string>();
  private readonly valid: readonly ProfileCounts[];
  private readonly maximal: readonly ProfileCounts[];

  constructor(mig: MigSpec) {
    this.valid = validLayouts(mig);
    this.maximal = maximalLayouts(mig);
  }

  public packOnFewest(demand: ProfileCounts): Batch[] {
    for (let gpus = Math.ceil(gpusOf(this.fractionalPlan(demand)) - TOLERANCE); ; gpus++) {
      const batches = this.pack(demand, gpus);
      if (batches) return batches;
    }
  }

  private pack(demand: ProfileCounts, gpus: number): Batch[] | undefined {
    if (demand.every((count) => count === 0)) return [];
    const key = `${gpus}:${demand}`;
    if (this.deadEnds.has(key)) return undefined;

    for (const step of this.steps(demand, gpus)) {
      const rest = this.pack(step.reduce(remainder, demand), gpus - gpusOf(step));
      if (rest) return [...step, ...rest];
    }
    if (this.deadEnds.add(key).size > MAX_DEAD_ENDS) {
      throw new Error(
        'cannot prove the fewest GPUs for this demand on so irregular a MIG geometry; plan the demand in smaller parts',
      );
    }
    return undefined;
  }

  private *steps(demand: ProfileCounts, gpus: number): Generator<Batch[]> {
    const fractional = this.fractionalPlan(demand);
    if (gpusOf(fractional) > gpus + TOLERANCE) return;

    const whole = fractional.map((batch) => ({ ...batch, gpus: Math.floor(batch.gpus + TOLERANCE) }));
    if (gpusOf(whole) > 0) yield whole;

    // Some GPU has to hold a slice of the last profile wanted, so these branches miss no plan.
    const wanted = demand.map((count) => count > 0).lastIndexOf(true);
    for (const layout of this.maximal) {
      if (layout[wanted] > 0) yield [{ layout, gpus: 1 }];
    }
  }

  /**
   * Starts from a GPU for every slice, and saves as many as it can by combining them. Posed as covering the demand,
   * the same problem has no feasible start, and the solver can cycle in its search for one.
   */
  private fractionalPlan(demand: ProfileCounts): Batch[] {
    const { status, variables } = solve<ProfileCounts, number | 'saved'>({
      direction: 'maximize',
      objective: 'saved',
      constraints: demand.map((max, profile) => [profile, { max }] as const),
      variables: this.valid
        .filter((layout) => layout.every((count, profile) => count <= demand[profile]))
        .map((layout) => [layout, [['saved', sum(layout) - 1] as const, ...layout.entries()]] as const),
    });
    if (status !== 'optimal') throw new Error(`cannot plan these MIG slices: the solver's result is '${status}'`);
    const combined = variables.map(([layout, gpus]) => ({ layout, gpus }));
    const alone = combined
      .reduce(remainder, demand)
      .map((gpus, profile) => ({ layout: demand.map((_, i) => Number(i === profile)), gpus }));
    return [...combined, ...alone];
  }
}

function gpusOf(batches: readonly Batch[]): number {
  return sum(batches.map(({ gpus }) => gpus));
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

function remainder(demand: ProfileCounts, { layout, gpus }: Batch): ProfileCounts {
  return demand.map((count, profile) => Math.max(0, count - layout[profile] * gpus));
}

/** The search may fill a GPU beyond the demand. This keeps on each only the slices that are still wanted. */
function withoutSurplus(batches: readonly Batch[], demand: ProfileCounts): ProfileCounts[] {
  let left = demand;
  return batches.flatMap(({ layout, gpus }) =>
    Array.from({ length: gpus }, () => {
      const kept = layout.map((count, profile) => Math.min(count, left[profile]));
      left = remainder(left, { layout, gpus: 1 });
      return kept;
    }),
  );
}

function largestSlicesFirst(a: ProfileCounts, b: ProfileCounts): number {
  for (let profile = a.length - 1; profile >= 0; profile--) {
    if (a[profile] !== b[profile]) return b[profile] - a[profile];
  }
  return 0;
}
