import { Construct } from 'constructs';
import { GpuCluster } from './cluster';
import { Isolation } from './isolation';
import { WholeGpuPoolProps } from './pool-props';
import { WholeGpuPool } from './pools';
import { pathOf } from './private/common-props';
import { OWNER, POOL_CHECKS, poolModel, poolName } from './private/pool-input';
import { tenantChecks, tenantCombinations } from './private/tenant-input';
import { GpuTenant } from './tenant';
import { GpuTenantProps } from './tenant-props';
import { Given, oneOf, propsOf, withDefault } from '../model/input';
import { all } from '../model/mistakes';
import { nodeCount } from '../model/units';

/** Props of an `IsolatedGpuTenant`: those of a tenant, and those of its pool. */
export interface IsolatedGpuTenantProps extends GpuTenantProps, WholeGpuPoolProps {}

function pick<T>(props: object, checks: object): T {
  return Object.fromEntries(Object.entries(props).filter(([name]) => Object.hasOwn(checks, name))) as T;
}

/** A tenant with `NODE` isolation and a pool of whole GPUs under its own name, all of it granted. */
export class IsolatedGpuTenant extends GpuTenant {
  /** Its pool. */
  public readonly pool: WholeGpuPool;

  constructor(scope: Construct, id: string, props: IsolatedGpuTenantProps) {
    const where = pathOf(scope, id);
    const declaration = GpuCluster.clusterOf(scope)._declaration;
    const given = new Given(where, props);
    const isolation = withDefault(Isolation.NODE, oneOf([Isolation.NODE, Isolation.CLUSTER]));
    const ownChecks = { ...tenantChecks(declaration), isolation };
    // Checked ahead and together, so that a bad pool leaves no tenant behind.
    const [, sound] = all(
      () => poolName(given, id),
      () => propsOf(given, { ...ownChecks, ...POOL_CHECKS.whole }, tenantCombinations(declaration.settings)),
    );
    const poolProps = { ...pick<WholeGpuPoolProps>(props, POOL_CHECKS.whole), [OWNER]: id };
    const pool = poolModel(given.as(poolProps), declaration.settings, id, 'whole');
    declaration.checkPoolName(where, id);
    super(scope, id, {
      ...pick<GpuTenantProps>(props, ownChecks),
      isolation: sound.isolation,
      runtimeClass: props.runtimeClass ?? props.sandboxRuntimeClass,
    });
    this.pool = new WholeGpuPool(this, id, poolProps);
    const inTotal = (perNode: number): number => perNode * nodeCount(pool);
    this.pool.grant(this, {
      gpus: inTotal(pool.gpusPerNode),
      extraResources: Object.fromEntries(
        Object.entries(pool.extraResources).map(([name, perNode]) => [name, inTotal(perNode)]),
      ),
    });
  }
}
