// What is in force: declared, and undone by no difference.
import { Conformance } from '.';
import { guardTaint } from '../../model/membership';
import { isolationBasis } from '../../model/posture';
import { PoolModel, TenantModel } from '../../model/types';

/** Whether admission and Pod Security keep the tenant's pods to what it was granted. */
export function isRestrained({ keeps }: Conformance, tenant: TenantModel): boolean {
  return isolationBasis(tenant) === 'enforced' && keeps('restraint', tenant.name);
}

/** Whether admission refuses a new pod that goes beyond the tenant's grants. */
export function arePodsJudged({ keeps }: Conformance, { name, enforcement }: TenantModel): boolean {
  return enforcement.admission === 'DENY' && keeps('pod-rules', name);
}

/** Whether admission keeps the tenant from widening its own network policies. */
export function isNetworkLocked({ keeps }: Conformance, { name, enforcement }: TenantModel): boolean {
  return enforcement.admission === 'DENY' && keeps('network-lock', name);
}

/** Whether a taint keeps other tenants' pods off the pool's nodes. */
export function isGuarded({ model, keeps }: Conformance, pool: PoolModel): boolean {
  return pool.tainted && guardTaint(model.settings, pool) !== undefined && keeps('taint', pool.name);
}
