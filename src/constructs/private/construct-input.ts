// Pools and tenants as arguments. They are referred to by name, which another cluster may use too.
import { IConstruct } from 'constructs';
import { internalOf } from './common-props';
import { Declaration } from './declaration';
import { Check, checked, fail } from '../../model/input';
import { PoolModel, TenantModel } from '../../model/types';
import { show } from '../../util/data';

/** A pool or a tenant of some cluster. */
interface Member extends IConstruct {
  readonly _declaration: Declaration;
  readonly namespace?: string;
  readonly poolName?: string;
}

export function tenantIn(where: string, declaration: Declaration, tenant: Member): TenantModel {
  const its = checked(where, 'the tenant', tenant, internalOf('_declaration', 'a GpuTenant of this cluster'));
  if (its !== declaration || tenant.namespace === undefined) {
    fail(
      where,
      'invalid-value',
      `${tenant.node.path} is not a tenant of this cluster; use a GpuTenant of its own GpuCluster`,
    );
  }
  return declaration.tenant(tenant.namespace);
}

export function gpuPoolIn(declaration: Declaration): Check<PoolModel> {
  return (given) => {
    const pool = given.value as Partial<Member> | undefined;
    const name = pool?._declaration === declaration ? pool.poolName : undefined;
    const model = name !== undefined && declaration.hasPool(name) ? declaration.pool(name) : undefined;
    const reason = (): string => `${given.name} is ${pool?.node?.path ?? show(pool)}`;
    return model?.gpu ? model : given.refuse('invalid-value', reason(), 'use a pool with GPUs of this cluster');
  };
}
