import { GpuModel } from './gpu-model';
import { GrantPart } from './grant-options';
import { NodeTaint } from './nodes';

/** One of a tenant's grants, as its platform team would describe it. The defaults are the library's. */
export interface GrantAttributes extends GrantPart {
  /** The pool's name. A grant without GPUs, shares or slices is of a CPU pool. */
  readonly poolName: string;
  /**
   * The pool's GPU.
   * @default - not known, so `memory` can choose only among slices
   */
  readonly gpu?: GpuModel;
  /**
   * How many GPUs each node has. A sandboxed pool needs it.
   * @default - a pod's count is checked only against the grant
   */
  readonly gpusPerNode?: number;
  /**
   * The resource that the pool's nodes advertise.
   * @default - `nvidia.com/gpu`, `nvidia.com/gpu.shared` or `nvidia.com/mig-<profile>`
   */
  readonly resourceName?: string;
  /**
   * Whether the slices are time-sliced.
   * @default false
   */
  readonly sharedSlices?: boolean;
  /**
   * The labels that select the pool.
   * @default - `gpu-tenancy/pool` with the pool's name
   */
  readonly nodeSelector?: Record<string, string>;
  /**
   * The pool's taints.
   * @default - `gpu-tenancy/pool` with the pool's name, NoSchedule
   */
  readonly nodeTaints?: NodeTaint[];
  /**
   * The runtime class of a sandboxed pool.
   * @default - the pool is not sandboxed
   */
  readonly sandboxRuntimeClass?: string;
  /**
   * Use this pool where a workload names none.
   * @default false
   */
  readonly isDefault?: boolean;
}

/**
 * A tenant that is declared elsewhere. Give all its grants: which priority class a pod needs depends on them.
 *
 * They are checked as a declaration is, but nothing compares them with the cluster. A wrong one shows when admission
 * refuses the pod.
 */
export interface GpuTenantAttributes {
  /** Its grants. */
  readonly grants: GrantAttributes[];
  /**
   * Its namespace.
   * @default - the id
   */
  readonly namespace?: string;
  /**
   * The runtime class that all its pods must use.
   * @default - none
   */
  readonly runtimeClass?: string;
  /**
   * The names of the `PriorityLevel`s that it may use.
   * @default - none
   */
  readonly priorityLevels?: string[];
  /**
   * The `PriorityLevel` that is its cluster's `defaultPriorityClass`.
   * @default - none
   */
  readonly defaultPriorityLevel?: string;
  /**
   * Whether its cluster has `GpuQueueing`.
   * @default false
   */
  readonly queueing?: boolean;
  /**
   * Whether its cluster hands out GPUs through DRA.
   * @default false
   */
  readonly dra?: boolean;
}

/** Where to find a tenant that is declared elsewhere. */
export interface FromManifestsOptions {
  /** The file or folder that its cluster was synthesized to. */
  readonly path: string;
  /**
   * The tenant's name.
   * @default - the id
   */
  readonly name?: string;
}
