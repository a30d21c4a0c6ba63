import { Construct } from 'constructs';
import { GpuCluster } from './cluster';
import { GpuModel } from './gpu-model';
import { GrantOptions } from './grant-options';
import { NodeTaint, TaintEffect } from './nodes';
import { IPool } from './placement';
import { GpuPoolProps, PoolProps } from './pool-props';
import { pathOf } from './private/common-props';
import { tenantIn } from './private/construct-input';
import { Declaration } from './private/declaration';
import { grantModel } from './private/grant-input';
import { poolModel } from './private/pool-input';
import type { GpuTenant } from './tenant';
import { Division } from '../hardware/division';
import { fail, Given } from '../model/input';
import { nodeLabels, nodeTaints } from '../model/membership';
import { capacityOf, unitsOf } from '../model/units';
import { sortedBy } from '../util/collections';

/**
 * A set of like nodes that tenants reach only through a grant. Its id is its name.
 *
 * Its own objects are named `gpu-tenancy-pool-<pool>`. A PriorityClass's name that would exceed 63 characters is cut
 * short and ends in a digest.
 */
export abstract class Pool extends Construct implements IPool {
  /** The pool's name, as in node labels and taints. */
  public readonly poolName: string;

  /** @internal */
  public readonly _declaration: Declaration;

  protected constructor(scope: Construct, id: string, props: PoolProps) {
    const where = pathOf(scope, id);
    const declaration = GpuCluster.clusterOf(scope)._declaration;
    const kind =
      (new.target as unknown as { _kind?: Division['kind'] })._kind ??
      fail(
        where,
        'invalid-value',
        'this class is abstract; use WholeGpuPool, MigPartitionedPool, SharedTimeSlicedPool, SharedMpsPool or CpuPool',
      );
    const model = poolModel(new Given(where, props), declaration.settings, id, kind);
    declaration.checkPoolName(where, model.name);
    super(scope, id);
    this.poolName = model.name;
    this._declaration = declaration;
    declaration.addPool(this, model);
  }

  /**
   * All the labels that a node needs to belong to the pool.
   *
   * Besides `gpu-tenancy/pool`, these are the config keys `nvidia.com/device-plugin.config` and
   * `nvidia.com/mig.config`, or on a sandboxed pool `nvidia.com/gpu.workload.config`. NVIDIA's agents react to a
   * changed label, and not to an edited ConfigMap, so each key is derived from its config's content.
   */
  public get nodeLabels(): Record<string, string> {
    return { ...nodeLabels(this._declaration.settings, this._declaration.pool(this.poolName)) };
  }

  /** All the taints that a node needs to belong to the pool. */
  public get nodeTaints(): NodeTaint[] {
    return nodeTaints(this._declaration.settings, this._declaration.pool(this.poolName)).map((taint) => ({
      ...taint,
      effect: taint.effect as TaintEffect,
    }));
  }

  /** What the whole pool offers, by resource name. */
  public get capacity(): Record<string, number> {
    const pool = this._declaration.pool(this.poolName);
    return Object.fromEntries(unitsOf(pool).map((unit) => [unit.resource, capacityOf(pool, unit)]));
  }

  /**
   * Accepts a warning about this pool.
   * @param id the id at the end of the warning
   * @param reason why it is acceptable; the report shows it
   */
  public acknowledge(id: string, reason: string): void {
    this._declaration.acknowledge({ kind: 'pool', name: this.poolName }, id, reason);
  }

  /** @internal */
  protected _grant(tenant: GpuTenant, options: GrantOptions): void {
    const declaration = this._declaration;
    const holder = tenantIn(this.node.path, declaration, tenant);
    const given = new Given(`${this.node.path} (grant to '${holder.name}')`, options);
    const grant = grantModel(given, declaration.pool(this.poolName), holder);
    declaration.updateTenant(holder.name, { grants: sortedBy([...holder.grants, grant], ({ pool }) => pool) });
  }
}

/** A pool whose nodes have GPUs. Each subclass has a `grant` of its own. */
export abstract class GpuPool extends Pool {
  /** The GPU in every node. */
  public readonly gpu: GpuModel;

  /** How many GPUs each node has. */
  public readonly gpusPerNode: number;

  protected constructor(scope: Construct, id: string, props: GpuPoolProps) {
    super(scope, id, props);
    this.gpu = props.gpu;
    this.gpusPerNode = props.gpusPerNode;
  }
}
