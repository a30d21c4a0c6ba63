import { GpuModel } from './gpu-model';
import { Nodes } from './nodes';
import { MigPartitionedPoolProps } from './pool-props';
import { GpuSpec, MigLayout } from '../hardware/gpu-spec';
import { planLayouts, planLikeNodes, planProblem } from '../hardware/mig-planner';
import { checked, fail, wholeNumber } from '../model/input';
import { MAX_GPUS_PER_NODE } from '../model/units';
import { plural } from '../util/collections';
import { isPlainObject, show } from '../util/data';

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
    checked('MigPlan.nodesNeeded', 'gpusPerNode', gpusPerNode, wholeNumber());
    return Math.ceil(this.gpuCount / gpusPerNode);
  }
}

/**
 * Works out how to partition GPUs.
 *
 * A plan is a proved minimum, for up to a million slices. On a very irregular custom geometry the planner may give up
 * with an error. Under Jest, `sandboxInjectedGlobals: ['Math', 'Number']` makes it several times faster.
 *
 * Every node of a pool gets the same `layouts`, which `planPool` sees to. A plan does not fill a GPU beyond what is
 * needed, so it can draw the warning `mig-layout-wasteful`.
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
    return MigPlan._of(planLayouts(plannable('MigPlanner.plan', gpu, demand), demand));
  }

  /**
   * Finds the fewest like nodes that serve a demand, as the props of a `MigPartitionedPool`. GPUs that are left stay
   * whole. The nodes are `Nodes.provisioned`; to name them, replace `nodes` with as many as `nodes.count`.
   * @param gpu The card to partition.
   * @param demand The slices wanted of each profile. The pool may have a few more, since its nodes are alike.
   * @param gpusPerNode How many GPUs each node has.
   */
  public static planPool(gpu: GpuModel, demand: Record<string, number>, gpusPerNode: number): MigPartitionedPoolProps {
    const where = 'MigPlanner.planPool';
    const card = plannable(where, gpu, demand);
    checked(where, 'gpusPerNode', gpusPerNode, wholeNumber(1, MAX_GPUS_PER_NODE));
    const wanted = Object.keys(demand).filter((profile) => demand[profile] > 0);
    if (wanted.length === 0) fail(where, 'invalid-mig-layout', 'the demand has no slice; ask for some');
    const { nodes, layouts } =
      planLikeNodes(card, demand, gpusPerNode) ??
      fail(
        where,
        'invalid-mig-layout',
        `a node with ${plural(gpusPerNode, 'GPU')} cannot hold one each of ${wanted.join(', ')}, and a pool's nodes ` +
          'are alike; divide the profiles among several pools',
      );
    return { gpu, gpusPerNode, layouts, nodes: Nodes.provisioned(nodes) };
  }

  private constructor() {}
}

function plannable(where: string, gpu: GpuModel, demand: MigLayout): GpuSpec {
  if (!gpu?._spec) fail(where, 'invalid-value', `gpu is ${show(gpu)}; use a GpuModel such as GpuModel.A100_80GB`);
  if (!isPlainObject(demand)) {
    fail(where, 'invalid-value', `demand is ${show(demand)}; use a plain object such as { '1g.10gb': 7 }`);
  }
  const problem = planProblem(gpu._spec, demand);
  return problem ? fail(where, 'invalid-mig-layout', problem) : gpu._spec;
}
