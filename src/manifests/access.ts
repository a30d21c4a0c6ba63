import type { k8s } from 'cdk8s-plus-28';
import { Manifest } from './manifest';
import { inNamespace, TenantScope } from './tenant-scope';
import { adminsBindingName, DEBUG_ROLE, extraBindingName, membersBindingName, RBAC_GROUP, viewersBindingName } from '../model/names';
import { writtenBefore } from '../model/release';
import { ClusterSettings, Subjects } from '../model/types';

/** What `kubectl debug` and in-place resize need, and the built-in admin role lacks. Aggregating it would reach other namespaces too. */
export const ROLE_BINDING = { apiVersion: `${RBAC_GROUP}/v1`, kind: 'RoleBinding' };

export function debugRole(settings: ClusterSettings): Manifest[] {
  const rules: k8s.PolicyRule[] = [{ apiGroups: [''], resources: ['pods/ephemeralcontainers', 'pods/resize'], verbs: ['get', 'patch', 'update'] }];
  return writtenBefore(settings, '0.2.0') ? [] : [
    { id: 'DebugRole', apiVersion: `${RBAC_GROUP}/v1`, kind: 'ClusterRole', name: DEBUG_ROLE, stage: 'guards', fields: { rules: () => rules } },
  ];
}

export function accessManifests(scope: TenantScope): Manifest[] {
  const { settings, tenant, namespace } = scope;
  const { adminRole, members } = tenant;
  // A binding's role cannot change, so another role needs a binding of another name.
  const adminsName = adminRole ? extraBindingName(namespace, adminRole) : adminsBindingName(namespace);
  // A role of the platform's own says all that the admins may do.
  const extraRoles = new Set([...tenant.extraClusterRoles, ...(adminRole ? [] : debugRole(settings)).map(({ name }) => name)]);
  return [
    ...binding(scope, 'Admins', adminsName, adminRole ?? 'admin', tenant.admins),
    ...(members ? binding(scope, 'Members', membersBindingName(namespace), 'edit', members) : []),
    ...binding(scope, 'Viewers', viewersBindingName(namespace), 'view', tenant.viewers),
    ...[...extraRoles].flatMap((role) => binding(scope, `Role-${role}`, extraBindingName(namespace, role), role, tenant.admins)),
  ];
}

function binding(scope: TenantScope, id: string, name: string, role: string, { groups, users, serviceAccounts }: Subjects): Manifest[] {
  const subjects: k8s.Subject[] = [
    ...groups.map((group) => ({ apiGroup: RBAC_GROUP, kind: 'Group', name: group })),
    ...users.map((user) => ({ apiGroup: RBAC_GROUP, kind: 'User', name: user })),
    ...serviceAccounts.map((account) => ({ kind: 'ServiceAccount', ...account })),
  ];
  const roleRef: k8s.RoleRef = { apiGroup: RBAC_GROUP, kind: 'ClusterRole', name: role };
  return subjects.length === 0 ? [] : [inNamespace(scope, ROLE_BINDING, { id, name, fields: { roleRef: () => roleRef, subjects: () => subjects } })];
}
