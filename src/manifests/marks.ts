// How admission sees that a tenant is active, and that the quotas of its pools have arrived.
import { ROLE_BINDING } from './access';
import { Manifest, Producer } from './manifest';
import { fromTenant, inNamespace, TenantScope } from './tenant-scope';
import { MARK, markBindingName, quotasMarkName, RBAC_GROUP } from '../model/names';
import { poolQuotasDigest } from '../model/quotas';
import { writtenBefore } from '../model/release';
import { ClusterSettings } from '../model/types';

const isMarking = (settings: ClusterSettings): boolean => settings.enforcement !== 'OFF' && !writtenBefore(settings, '0.2.0');

export function markRole(settings: ClusterSettings): Manifest[] {
  const rules = [{ apiGroups: [MARK.group], resources: [MARK.resource], verbs: [MARK.verb] }];
  const role = { id: 'MarkRole', apiVersion: `${RBAC_GROUP}/v1`, kind: 'ClusterRole', name: MARK.role };
  return isMarking(settings) ? [{ ...role, stage: 'guards', fields: { rules: () => rules } }] : [];
}

export function activeMark(scope: TenantScope): Manifest[] {
  const { tenant, namespace } = scope;
  return mark(scope, 'Mark', markBindingName(namespace), () => (tenant.suspended ? undefined : namespace));
}

/** A role binding, because GitOps tools apply those after quotas and prune them before. So it travels with the quotas that it vouches for. */
export function poolQuotasMark(scope: TenantScope): Manifest[] {
  const { namespace } = scope;
  const account = fromTenant(scope, (tenant, model) => `${namespace}.${poolQuotasDigest(model, tenant, namespace)}`);
  return mark(scope, 'QuotasMark', quotasMarkName(namespace), account).map((binding) => ({ ...binding, ...beforeMainQuota(scope) }));
}

/** A Namespace that is not ours may not exist yet among the guards. */
export function beforeMainQuota({ tenant }: TenantScope): Partial<Manifest> {
  return tenant.createNamespace ? { stage: 'guards' } : { wave: 'limits' };
}

function mark(scope: TenantScope, id: string, name: string, account: Producer<string | undefined>): Manifest[] {
  const subjects: Producer<unknown> = (model) => account(model) && [{ kind: 'ServiceAccount', name: account(model), namespace: MARK.namespace }];
  const roleRef = { apiGroup: RBAC_GROUP, kind: 'ClusterRole', name: MARK.role };
  const binding = inNamespace(scope, ROLE_BINDING, { id, name, fields: { roleRef: () => roleRef, subjects } });
  return isMarking(scope.settings) ? [binding] : [];
}
