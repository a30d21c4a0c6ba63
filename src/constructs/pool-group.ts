import { Construct } from 'constructs';
import { GpuCluster } from './cluster';
import { GroupGrantOptions } from './grant-options';
import { IPool } from './placement';
import { GpuPool } from './pool';
import { pathOf } from './private/common-props';
import { gpuPoolIn, tenantIn } from './private/construct-input';
import { Declaration } from './private/declaration';
import { groupGrantModels } from './private/grant-input';
import { GpuTenant } from './tenant';
import { MAX_GROUP_POOLS, whyNotAlike } from '../model/groups';
import { checked, fail, Given, listOf, propsOf } from '../model/input';
import { all } from '../model/mistakes';
import { dnsLabel } from '../model/syntax';
import { PoolModel } from '../model/types';
import { sortedBy } from '../util/collections';

/** Props of a `PoolGroup`. */
export interface PoolGroupProps {
  /**
   * Pools of this cluster, best first.
   *
   * Pools of whole GPUs and MIG pools can be mixed, up to 16 in all. Pools of shares group only with each other, and
   * sandboxed pools only with the same sandbox and size.
   */
  readonly pools: GpuPool[];
}

/** Keeps the admission of one pod cheap. */

/**
 * Pools that stand in for each other under one cap. A pod placed on the group may land on any of them, and prefers the
 * first.
 *
 * The scheduler weighs that preference against others, such as spreading, and never moves a running pod. A pod narrows
 * its choice with its own selector, with `memory`, or by being placed on one of the pools. A Helm chart needs the
 * `affinity` of `placement()`, since a node selector cannot say "or". A DaemonSet cannot be placed on a group.
 *
 * Its pods need no priority class, unless the tenant's default grant or a second group has the same resource name. They
 * then carry the class of the group's first pool.
 *
 * Under `GpuQueueing` a group is one queue, `<namespace>.<group>`, with its pools as flavors in order. The pods of one
 * template run together on the first that has room. There are no groups under DRA, or in `GpuTenant.fromAttributes`.
 */
export class PoolGroup extends Construct implements IPool {
  /** The group's name, which placements take as they do a pool's. */
  public readonly poolName: string;

  /** Its pools, best first. */
  public readonly pools: GpuPool[];

  /** @internal */
  public readonly _declaration: Declaration;

  private readonly members: readonly PoolModel[];

  constructor(scope: Construct, id: string, props: PoolGroupProps) {
    const where = pathOf(scope, id);
    const declaration = GpuCluster.clusterOf(scope)._declaration;
    const [, { pools: members }] = all(
      () => declaration.checkPoolName(where, checked(where, 'the id, which names the group,', id, dnsLabel)),
      () => propsOf(new Given(where, props), { pools: listOf(gpuPoolIn(declaration)) }),
    );
    if (declaration.settings.allocation === 'DRA') {
      fail(
        where,
        'unsupported-combination',
        'under DRA a claim names the device class of one pool, so no quota can span several; grant each pool',
      );
    }
    checkMembers(where, members);
    super(scope, id);
    this.poolName = id;
    this.pools = [...props.pools];
    this.members = members;
    this._declaration = declaration;
    declaration.addGroup(this, id);
  }

  /**
   * Lets a tenant use up to so many GPUs, slices or shares, on all the pools together.
   *
   * A tenant holds a pool once, alone or through one group, and isolation is judged for each pool. It does not hold a
   * pool of the group that has nothing of what was granted.
   */
  public grant(tenant: GpuTenant, options: GroupGrantOptions): void {
    const holder = tenantIn(this.node.path, this._declaration, tenant);
    const given = new Given(`${this.node.path} (grant to '${holder.name}')`, options);
    const grants = groupGrantModels(given, { name: this.poolName, pools: this.members }, holder);
    this._declaration.updateTenant(holder.name, {
      grants: sortedBy([...holder.grants, ...grants], ({ pool }) => pool),
    });
  }
}

function checkMembers(where: string, pools: readonly PoolModel[]): void {
  if (pools.length === 0 || pools.length > MAX_GROUP_POOLS || new Set(pools).size < pools.length) {
    fail(
      where,
      'invalid-value',
      `pools is [${pools.map(({ name }) => name).join(', ')}]; list from 1 to ${MAX_GROUP_POOLS} pools, each once`,
    );
  }
  for (const [index, a] of pools.entries()) {
    for (const b of pools.slice(index + 1)) {
      const problem = whyNotAlike(a, b);
      if (problem) {
        fail(
          where,
          'unsupported-combination',
          `pools '${a.name}' and '${b.name}' cannot replace each other: ${problem}; grant them separately`,
        );
      }
    }
  }
}
