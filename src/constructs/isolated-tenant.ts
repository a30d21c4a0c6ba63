import { Construct } from 'constructs';
import { GpuCluster } from './cluster';
import { Isolation } from './isolation';
import { WholeGpuPoolProps } from './pool-props';
import { WholeGpuPool } from './pools';
import { pathOf } from './private/common-props';
import { OWNER, POOL_PROPS, poolModel } from './private/pool-input';
import { TENANT_PROPS } from './private/tenant-input';
import { GpuTenant } from './tenant';
import { GpuTenantProps } from './tenant-props';
import { checkProps, oneOf } from '../model/input';
import { nodeCount } from '../model/units';

/** Props of an `IsolatedGpuTenant`: those of a tenant, and those of its pool. */
export interface IsolatedGpuTenantProps extends GpuTenantProps, WholeGpuPoolProps {}

function pick<T>(props: object, names: readonly string[]): T {
  return Object.fromEntries(Object.entries(props).filter(([name]) => names.includes(name))) as T;
}

/** A tenant with `NODE` isolation and a pool of whole GPUs under its own name, all of it granted. */
export class IsolatedGpuTenant extends GpuTenant {
  /** Its pool. */
  public readonly pool: WholeGpuPool;

  constructor(scope: Construct, id: string, props: IsolatedGpuTenantProps) {
    const where = pathOf(scope, id);
    checkProps(where, props, [...TENANT_PROPS, ...POOL_PROPS.whole]);
    const declaration = GpuCluster.clusterOf(scope)._declaration;
    const poolProps = { ...pick<WholeGpuPoolProps>(props, POOL_PROPS.whole), [OWNER]: id };
    // Checked ahead, so that a bad pool leaves no tenant behind.
    const pool = poolModel(where, declaration.settings, id, 'whole', poolProps);
    declaration.checkPoolName(where, id);
    super(scope, id, {
      ...pick<GpuTenantProps>(props, TENANT_PROPS),
      isolation: oneOf(where, 'isolation', props.isolation ?? Isolation.NODE, [Isolation.NODE, Isolation.CLUSTER]),
      runtimeClass: props.runtimeClass ?? props.sandboxRuntimeClass,
    });
    this.pool = new WholeGpuPool(this, id, poolProps);
    const all = (perNode: number): number => perNode * nodeCount(pool);
    this.pool.grant(this, {
      gpus: all(pool.gpusPerNode),
      extraResources: Object.fromEntries(Object.entries(pool.extraResources).map(([name, perNode]) => [name, all(perNode)])),
    });
  }
}
