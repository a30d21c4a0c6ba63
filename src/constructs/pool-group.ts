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
import { sortedBy } from '../model/collections';
import { checkProps, fail, listOf } from '../model/input';
import { dnsLabel } from '../model/syntax';
import { PoolModel } from '../model/types';
import { SHARES, unitOf, unitsOf } from '../model/units';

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
const MAX_POOLS = 16;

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
    checkProps(where, props, ['pools']);
    declaration.checkPoolName(where, dnsLabel(where, 'the id, which names the group,', id));
    if (declaration.settings.allocation === 'DRA') {
      fail(where, 'unsupported-combination', 'under DRA a claim names the device class of one pool, so no quota can span several; grant each pool');
    }
    const members = listOf(where, 'pools', props.pools, (_, prop, pool) => gpuPoolIn(where, prop, declaration, pool));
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
    const grants = groupGrantModels(`${this.node.path} (grant to '${holder.name}')`, this.poolName, this.members, holder, options);
    this._declaration.updateTenant(holder.name, { grants: sortedBy([...holder.grants, ...grants], ({ pool }) => pool) });
  }
}

/** One pod must be able to run on any of them as it is, and one quota key must count each unit. */
function checkMembers(where: string, pools: readonly PoolModel[]): void {
  if (pools.length === 0 || pools.length > MAX_POOLS || new Set(pools).size < pools.length) {
    fail(where, 'invalid-value', `pools is [${pools.map(({ name }) => name).join(', ')}]; list from 1 to ${MAX_POOLS} pools, each once`);
  }
  for (const [index, a] of pools.entries()) {
    for (const b of pools.slice(index + 1)) {
      const refuse = (problem: string): never => (
        fail(where, 'unsupported-combination', `pools '${a.name}' and '${b.name}' cannot replace each other: ${problem}; grant them separately`)
      );
      if (Boolean(unitOf(a, SHARES)) !== Boolean(unitOf(b, SHARES))) {
        refuse('only one of them hands out shares');
      }
      if (a.sandboxRuntimeClass !== b.sandboxRuntimeClass || (a.sandboxRuntimeClass && a.gpusPerNode !== b.gpusPerNode)) {
        refuse('their sandboxes differ');
      }
      for (const unit of unitsOf(a)) {
        const twin = unitsOf(b).find(({ id, resource, shared }) => (id === unit.id) !== (resource === unit.resource) || (id === unit.id && shared !== unit.shared));
        if (twin) {
          refuse(`one has ${unit.id} as ${unit.resource}, and the other ${twin.shared ? 'shared ' : ''}${twin.id} as ${twin.resource}`);
        }
      }
    }
  }
}
