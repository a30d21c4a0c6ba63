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
   * @default - none
   */
  readonly extraResources?: Record<string, number>;
  /**
   * Use this pool where a workload names none. A tenant can have one default with GPUs and one without.
   * @default false
   */
  readonly isDefault?: boolean;
  /**
   * Divides the grant among the tenant's namespaces. One that is left out gets nothing.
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
   * @default 0
   */
  readonly guaranteed?: number;
  /**
   * The same for the slices, by profile.
   * @default - none
   */
  readonly guaranteedSlices?: Record<string, number>;
}
