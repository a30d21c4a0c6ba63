import { Construct } from 'constructs';
import { GrantOptions, MigGrantOptions, SharedGrantOptions, WholeGpuGrantOptions } from './grant-options';
import { GpuPool, Pool } from './pool';
import { MigPartitionedPoolProps, PoolProps, SharedPoolProps, WholeGpuPoolProps } from './pool-props';
import type { GpuTenant } from './tenant';

/** Each pod gets whole GPUs. Meets `Isolation.DEVICE`. */
export class WholeGpuPool extends GpuPool {
  /** @internal */
  public static readonly _kind = 'whole';

  constructor(scope: Construct, id: string, props: WholeGpuPoolProps) {
    super(scope, id, props);
  }

  /** Lets a tenant use up to so many GPUs. */
  public grant(tenant: GpuTenant, options: WholeGpuGrantOptions): void {
    this._grant(tenant, options);
  }
}

/**
 * GPUs divided in hardware into slices, each with its own memory and compute. Meets `Isolation.DEVICE` unless the
 * slices are time-sliced.
 */
export class MigPartitionedPool extends GpuPool {
  /** @internal */
  public static readonly _kind = 'mig';

  constructor(scope: Construct, id: string, props: MigPartitionedPoolProps) {
    super(scope, id, props);
  }

  /** Lets a tenant use up to so many slices, and so many of the GPUs that are left whole. */
  public grant(tenant: GpuTenant, options: MigGrantOptions): void {
    this._grant(tenant, options);
  }
}

/** Pods take turns on a GPU and share its memory and faults: `Isolation.NONE`. */
export class SharedTimeSlicedPool extends GpuPool {
  /** @internal */
  public static readonly _kind = 'time-sliced';

  constructor(scope: Construct, id: string, props: SharedPoolProps) {
    super(scope, id, props);
  }

  /** Lets a tenant use up to so many shares. */
  public grant(tenant: GpuTenant, options: SharedGrantOptions): void {
    this._grant(tenant, options);
  }
}

/**
 * Pods run side by side on a GPU, each with an equal part of its memory, and share its faults: `Isolation.NONE`.
 *
 * NVIDIA's plugin mounts the MPS server's own `/dev/shm` into each pod. Mount no volume there, as many charts do, since
 * it would hide that one.
 */
export class SharedMpsPool extends GpuPool {
  /** @internal */
  public static readonly _kind = 'mps';

  constructor(scope: Construct, id: string, props: SharedPoolProps) {
    super(scope, id, props);
  }

  /** Lets a tenant use up to so many shares. */
  public grant(tenant: GpuTenant, options: SharedGrantOptions): void {
    this._grant(tenant, options);
  }
}

/** Nodes without GPUs: a home for an isolated tenant's routers and Ray heads, so that they keep no GPU node alive. */
export class CpuPool extends Pool {
  /** @internal */
  public static readonly _kind = 'cpu';

  constructor(scope: Construct, id: string, props: PoolProps) {
    super(scope, id, props);
  }

  /** Lets a tenant run pods here. Cap them with the tenant's `quota`. */
  public grant(tenant: GpuTenant, options: GrantOptions = {}): void {
    this._grant(tenant, options);
  }
}
