import { GpuModel } from './gpu-model';
import { MigLayout } from '../hardware/gpu-spec';
import { planLayouts, planProblem } from '../hardware/mig-planner';
import { fail, isPlainObject, show, wholeNumber } from '../model/input';

/** MIG layouts that together hold exactly a demand, on the fewest GPUs. */
export class MigPlan {
  /** @internal */
  public static _of(layouts: MigLayout[]): MigPlan {
    return new MigPlan(layouts);
  }

  /** One layout per GPU, each a map of profile to count. GPUs with the largest slices come first. */
  public readonly layouts: Record<string, number>[];

  /** The number of GPUs that the demand takes. */
  public readonly gpuCount: number;

  private constructor(layouts: Record<string, number>[]) {
    this.layouts = layouts;
    this.gpuCount = layouts.length;
  }

  /** The number of nodes that hold these GPUs, when each has `gpusPerNode` of them. */
  public nodesNeeded(gpusPerNode: number): number {
    wholeNumber('MigPlan.nodesNeeded', 'gpusPerNode', gpusPerNode);
    return Math.ceil(this.gpuCount / gpusPerNode);
  }
}

/**
 * Works out how to partition GPUs.
 *
 * A plan is a proved minimum, for up to a million slices. On a very irregular custom geometry the planner may give up
 * with an error. Under Jest, `sandboxInjectedGlobals: ['Math', 'Number']` makes it several times faster.
 *
 * Every node of a pool gets the same `layouts`. So plan one node's part of the demand, or give each distinct set of
 * layouts its own pool, and fill up with `{}`. A plan adds nothing to the demand, so it can draw the warning
 * `mig-layout-wasteful`.
 *
 * A small change in demand can change every layout, and repartitioning stops a node's GPU pods. Once a pool is in use,
 * write its layouts into the declaration.
 */
export class MigPlanner {
  /**
   * Finds layouts that serve a demand on the fewest GPUs. The same demand always gives the same plan.
   * @param gpu The card to partition.
   * @param demand The slices wanted of each profile, such as `{ '3g.40gb': 2, '1g.10gb': 9 }`.
   */
  public static plan(gpu: GpuModel, demand: Record<string, number>): MigPlan {
    const where = 'MigPlanner.plan';
    if (!gpu?._spec) fail(where, 'invalid-value', `gpu is ${show(gpu)}; use a GpuModel such as GpuModel.A100_80GB`);
    if (!isPlainObject(demand)) fail(where, 'invalid-value', `demand is ${show(demand)}; use a plain object such as { '1g.10gb': 7 }`);
    const problem = planProblem(gpu._spec, demand);
    if (problem) fail(where, 'invalid-mig-layout', problem);
    return MigPlan._of(planLayouts(gpu._spec, demand));
  }

  private constructor() {}
}
