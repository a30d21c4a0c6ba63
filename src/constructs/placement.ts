import { Size } from 'cdk8s';
import { IConstruct } from 'constructs';

/** A pool, as a placement refers to it. */
export interface IPool {
  /** The pool's name. */
  readonly poolName: string;
}

/** What a pod needs, and where. */
export interface PodRequest {
  /**
   * The pool or group to run on.
   * @default - the tenant's only or default pool with GPUs; for a count of 0, its CPU pool if it has one
   */
  readonly pool?: IPool;
  /**
   * The same by name, for a tenant from another repository.
   * @default - see `pool`
   */
  readonly poolName?: string;
  /**
   * How many GPUs, slices or shares. 0 places a CPU-only pod.
   * @default - what the workload asks for, or else 1; on a CPU pool 0; on a sandboxed pool all the GPUs of a node
   */
  readonly count?: number;
  /**
   * The MIG profile.
   * @default - the only thing granted on the pool, or else its whole GPUs
   */
  readonly slice?: string;
  /**
   * The GPU memory that the pod needs, instead of a `slice`: it gets the smallest granted slice or GPU that has it.
   *
   * Of two with the same memory, it gets the one with less compute. Shares cannot be chosen by memory. A device's size
   * is the number in its name, read as GiB. That number is rounded and the driver keeps some memory, so ask with a
   * margin.
   * @default - no minimum
   */
  readonly memory?: Size;
  /**
   * Other extended resources of the grant, such as `rdma/hca`.
   * @default - none
   */
  readonly extraResources?: Record<string, number>;
  /**
   * One of the `priorities` of `GpuQueueing`. It orders the tenant's own jobs.
   * @default - the workload's own
   */
  readonly queuePriority?: string;
}

/** Options of `place`. */
export interface PlaceOptions extends PodRequest {
  /**
   * The container that gets the devices.
   * @default - the only one
   */
  readonly container?: string;
  /**
   * The pod templates to place, such as `/spec/workerGroupSpecs/0/template`. A `*` stands for every item.
   * @default - the only one, or those that ask for GPUs, in any kind that `gpu-tenancy place` knows
   */
  readonly podTemplatePaths?: string[];
  /**
   * Takes away a pod's own choice of hardware, and any selector that its pool does not meet.
   * @default false - such a pod goes to a pool that it fits, or stops synthesis
   */
  readonly replaceSelectors?: boolean;
}

/** Options of `placement`. */
export interface PlacementOptions extends PodRequest {
  /**
   * Which of the tenant's namespaces the pod runs in.
   * @default - the tenant's own
   */
  readonly namespace?: string;
  /**
   * The priority that the pod is to have. Where its pool needs a class of its own, this names a `PriorityLevel`.
   * @default - that of a pod without a class
   */
  readonly priorityClassName?: string;
}

/** A placement as plain values, each shaped like the pod field of that name. */
export interface Placement {
  /** For `spec.nodeSelector`. Empty on a group, which needs the affinity. */
  readonly nodeSelector: Record<string, string>;
  /** For `spec.tolerations`. */
  readonly tolerations: Array<Record<string, string>>;
  /** For `spec.affinity`. Admission accepts either this or the selector. */
  readonly affinity: Record<string, any>;
  /** For the `resources` of the container that uses the devices. */
  readonly resources: Record<string, any>;
  /** For the labels of the pod and of its job. They select the queue. */
  readonly labels: Record<string, string>;
  /**
   * For `spec.priorityClassName`.
   * @default - none is needed
   */
  readonly priorityClassName?: string;
  /**
   * For `spec.runtimeClassName`.
   * @default - none is needed
   */
  readonly runtimeClassName?: string;
  /**
   * For `spec.resourceClaims`, under DRA.
   * @default - none is needed
   */
  readonly resourceClaims?: Array<Record<string, string>>;
}

/** A tenant that workloads can be placed for, declared here or in another repository. */
export interface IGpuTenant extends IConstruct {
  /** The tenant's own namespace, which is also its name. */
  readonly namespace: string;

  /**
   * Places a workload, or every workload under a scope, as `gpu-tenancy place` does. It adds tolerations, a node
   * selector and required node affinity, and where they apply the priority class, runtime class and queue.
   *
   * A workload keeps the GPU request that it has, and one without gets the request of the options. Under a scope, such
   * as a `Helm`, an `Include` or a `Chart`, only the pods that ask for GPUs get them. What contradicts the placement,
   * such as a selector for another card, stops synthesis.
   *
   * If the quota has no room for a Deployment's extra pod, its rollout would never finish. Unless it has a strategy of
   * its own, it then gets `maxSurge: 0` and `maxUnavailable: 1`, so a single replica is down while it is replaced.
   * @param workload a cdk8s-plus workload of any version, an `ApiObject` or a scope, in one of the tenant's namespaces
   */
  place(workload: IConstruct, options?: PlaceOptions): void;

  /**
   * The same as plain values, for a Helm chart. Call it after the tenant's grants: synthesis fails if the values change
   * afterwards.
   */
  placement(options?: PlacementOptions): Placement;
}
