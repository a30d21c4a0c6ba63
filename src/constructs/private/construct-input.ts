// Pools and tenants as arguments. They are referred to by name, which another cluster may use too.
import { internalOf } from './common-props';
import { Declaration } from './declaration';
import { fail, show } from '../../model/input';
import { PoolModel, TenantModel } from '../../model/types';
import type { Pool } from '../pool';
import type { GpuTenant } from '../tenant';

export function tenantIn(where: string, declaration: Declaration, tenant: GpuTenant): TenantModel {
  const its = internalOf<GpuTenant, '_declaration'>(where, 'the tenant', tenant, '_declaration', 'a GpuTenant of this cluster');
  if (its !== declaration || tenant.namespace === undefined) {
    fail(where, 'invalid-value', `${tenant.node.path} is not a tenant of this cluster; use a GpuTenant of its own GpuCluster`);
  }
  return declaration.tenant(tenant.namespace);
}

export function gpuPoolIn(where: string, prop: string, declaration: Declaration, value: unknown): PoolModel {
  const pool = value as Partial<Pool> | undefined;
  const model = pool?._declaration === declaration ? declaration.model().pools.find(({ name }) => name === pool.poolName) : undefined;
  return model?.gpu ? model : fail(where, 'invalid-value', `${prop} is ${pool?.node?.path ?? show(value)}; use a pool with GPUs of this cluster`);
}
