// How admission sees that a tenant is active, and that the quotas of its pools have arrived.
import { ROLE_BINDING } from './access';
import { Manifest, Producer } from './manifest';
import { fromTenant, inNamespace, TenantScope } from './tenant-scope';
import { RBAC_GROUP } from '../kube/kinds';
import { MARK, markBindingName, quotasMarkName, ROSTER } from '../model/names';
import { poolQuotasDigest } from '../model/quotas';
import { ClusterModel, ClusterSettings } from '../model/types';

const isMarking = (settings: ClusterSettings): boolean => settings.enforcement !== 'OFF';

const roleRefTo = (name: string): object => ({ apiGroup: RBAC_GROUP, kind: 'ClusterRole', name });
const accountNamed = (name: string): object => ({ kind: 'ServiceAccount', name, namespace: MARK.namespace });

/** A rule that names nothing would allow everything. */
function rosterRules({ tenants }: ClusterModel): object[] {
  const active = tenants.flatMap(({ suspended, namespaces }) => (suspended ? [] : namespaces)).sort();
  const rule = { apiGroups: [MARK.group], resources: [ROSTER.resource], resourceNames: active, verbs: [MARK.verb] };
  return active.length > 0 ? [rule] : [];
}

export function markRoles(): Manifest[] {
  const shared = { apiVersion: `${RBAC_GROUP}/v1`, stage: 'guards', retention: 'lasting' } as const;
  // The policies of 0.2.0 ask for `get`, and act until a second after an upgrade has replaced them.
  const rules = [{ apiGroups: [MARK.group], resources: [MARK.resource], verbs: ['get', MARK.verb] }];
  return [
    { ...shared, id: 'MarkRole', kind: 'ClusterRole', name: MARK.role, fields: { rules: () => rules } },
    { ...shared, id: 'Roster', kind: 'ClusterRole', name: ROSTER.name, fields: { rules: rosterRules } },
    {
      ...shared,
      id: 'RosterBinding',
      kind: 'ClusterRoleBinding',
      name: ROSTER.name,
      fields: { roleRef: () => roleRefTo(ROSTER.name), subjects: () => [accountNamed(ROSTER.account)] },
    },
  ];
}

/** Only the policies of 0.2.0 read it, but pruning it in the same apply that replaces them would interrupt tenants. */
export function activeMark(scope: TenantScope): Manifest[] {
  const { tenant, namespace } = scope;
  return mark(scope, 'Mark', markBindingName(namespace), () => (tenant.suspended ? [] : [namespace]));
}

/**
 * A role binding, because GitOps tools apply those after quotas and prune them before. So it travels with the quotas
 * that it vouches for.
 */
export function poolQuotasMark(scope: TenantScope): Manifest[] {
  const { namespace } = scope;
  const accounts = fromTenant(scope, (tenant, model) => [`${namespace}.${poolQuotasDigest(model, tenant, namespace)}`]);
  return mark(scope, 'QuotasMark', quotasMarkName(namespace), accounts).map((binding) => ({
    ...binding,
    ...beforeMainQuota(scope),
  }));
}

/** A Namespace that is not ours may not exist yet among the guards. */
export function beforeMainQuota({ tenant }: TenantScope): Partial<Manifest> {
  return tenant.createNamespace ? { stage: 'guards' } : { wave: 'limits' };
}

export function markFields(accounts: Producer<string[]>): Manifest['fields'] {
  return { roleRef: () => roleRefTo(MARK.role), subjects: (model) => accounts(model).map(accountNamed) };
}

function mark(scope: TenantScope, id: string, name: string, accounts: Producer<string[]>): Manifest[] {
  const fields = markFields(accounts);
  return isMarking(scope.settings) ? [inNamespace(scope, ROLE_BINDING, { id, name, fields })] : [];
}
