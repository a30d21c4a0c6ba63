/** One namespace's part of a grant. */
export interface GrantPart {
  /**
   * Whole GPUs.
   * @default 0
   */
  readonly gpus?: number;
  /**
   * Shares.
   * @default 0
   */
  readonly shares?: number;
  /**
   * Slices, by MIG profile.
   * @default - none
   */
  readonly slices?: Record<string, number>;
  /**
   * Other extended resources.
   * @default - none
   */
  readonly extraResources?: Record<string, number>;
}

/** Options of every grant. */
export interface GrantOptions {
  /**
   * The most that the tenant may use of the pool's other extended resources.
   *
   * They take no guarantee.
   * @default - none
   */
  readonly extraResources?: Record<string, number>;
  /**
   * Use this pool where a workload names none. A tenant can have one default with GPUs and one without.
   *
   * Where two of a tenant's pools share a resource name, the default's quota counts every pod that lacks another pool's
   * priority class. So its pods need no class, and those that already run stay counted. Moving the default leaves older
   * pods counted against the wrong pool, because a pod's class cannot change.
   * @default false
   */
  readonly isDefault?: boolean;
  /**
   * Divides the grant among the tenant's namespaces. One that is left out gets nothing.
   *
   * The parts add up to at most the grant, and a guarantee belongs to the tenant as a whole. Under `GpuQueueing` leave
   * it out, since the namespaces draw on one queue. A grant on a group needs it even then. An `IsolatedGpuTenant` on
   * named or Karpenter nodes needs none, since its pool is its cap.
   * @default - a tenant with several namespaces needs `GpuQueueing` instead
   */
  readonly split?: Record<string, GrantPart>;
}

/** A grant of whole GPUs. */
export interface WholeGpuGrantOptions extends GrantOptions {
  /** The most GPUs that the tenant may use at once. */
  readonly gpus: number;
  /**
   * How many of them the other tenants can never keep from it.
   *
   * Synthesis proves it against the pool's declared size. Without a queue it changes no quota, and the others' caps
   * must leave this many. Under `GpuQueueing`, all the guarantees together must fit the pool.
   * @default 0
   */
  readonly guaranteed?: number;
}

/** A grant of shares. */
export interface SharedGrantOptions extends GrantOptions {
  /** The most shares that the tenant may use at once. */
  readonly shares: number;
  /**
   * How many of them the other tenants can never keep from it.
   *
   * A time-sliced share promises neither compute nor memory.
   * @default 0
   */
  readonly guaranteed?: number;
}

/** A grant of MIG slices, of the GPUs that a layout leaves whole, or of both. */
export interface MigGrantOptions extends GrantOptions {
  /**
   * The most slices that the tenant may use at once, by profile.
   * @default - none
   */
  readonly slices?: Record<string, number>;
  /**
   * The most whole GPUs that the tenant may use at once.
   * @default - none
   */
  readonly gpus?: number;
  /**
   * How many of the slices the other tenants can never keep from it, by profile.
   * @default - none
   */
  readonly guaranteed?: Record<string, number>;
  /**
   * The same for the whole GPUs.
   * @default 0
   */
  readonly guaranteedGpus?: number;
}

/** A grant on a `PoolGroup`: one cap over all its pools. */
export interface GroupGrantOptions extends GrantOptions {
  /**
   * The most whole GPUs that the tenant may use at once.
   * @default - none
   */
  readonly gpus?: number;
  /**
   * The most shares that the tenant may use at once.
   * @default - none
   */
  readonly shares?: number;
  /**
   * The most slices that the tenant may use at once, by profile.
   * @default - none
   */
  readonly slices?: Record<string, number>;
  /**
   * How many of the GPUs or shares the other tenants can never keep from it, on whichever pool.
   *
   * Under `GpuQueueing` they are set aside on the pools in order.
   * @default 0
   */
  readonly guaranteed?: number;
  /**
   * The same for the slices, by profile.
   * @default - none
   */
  readonly guaranteedSlices?: Record<string, number>;
}
