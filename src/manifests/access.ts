import type { k8s } from 'cdk8s-plus-28';
import { Manifest } from './manifest';
import { inNamespace, TenantScope } from './tenant-scope';
import { RBAC_GROUP } from '../kube/kinds';
import {
  adminsBindingName,
  DEBUG_ROLE,
  extraBindingName,
  membersBindingName,
  viewersBindingName,
} from '../model/names';
import { Subjects } from '../model/types';

export const ROLE_BINDING = { apiVersion: `${RBAC_GROUP}/v1`, kind: 'RoleBinding' };

/**
 * What `kubectl debug` and in-place resize need, and the built-in admin role lacks. Aggregating it would reach other
 * namespaces too.
 */
export function debugRole(): Manifest[] {
  const rules: k8s.PolicyRule[] = [
    { apiGroups: [''], resources: ['pods/ephemeralcontainers', 'pods/resize'], verbs: ['get', 'patch', 'update'] },
  ];
  return [
    {
      id: 'DebugRole',
      apiVersion: `${RBAC_GROUP}/v1`,
      kind: 'ClusterRole',
      name: DEBUG_ROLE,
      stage: 'guards',
      fields: { rules: () => rules },
    },
  ];
}

const NOBODY: Subjects = { groups: [], users: [], serviceAccounts: [] };

/** A binding with a fixed name is written even for nobody, so that an apply alone empties it. */
export function accessManifests(scope: TenantScope): Manifest[] {
  const { tenant, namespace } = scope;
  const { adminRole, admins, members = NOBODY, viewers, extraClusterRoles } = tenant;
  // A role of the platform's own says all that the admins may do.
  const usualAdmins = adminRole ? NOBODY : admins;
  // A binding's role cannot change, so another role needs a binding of another name.
  const named = (id: string, role: string, people: Subjects): Manifest =>
    roleBinding(scope, id, extraBindingName(namespace, role), role, people);
  const isDebugListed = [adminRole, ...extraClusterRoles].includes(DEBUG_ROLE);
  return [
    roleBinding(scope, adminRole ? 'BuiltInAdmins' : 'Admins', adminsBindingName(namespace), 'admin', usualAdmins),
    ...(adminRole ? [named('Admins', adminRole, admins)] : []),
    roleBinding(scope, 'Members', membersBindingName(namespace), 'edit', members),
    roleBinding(scope, 'Viewers', viewersBindingName(namespace), 'view', viewers),
    ...extraClusterRoles.map((role) => named(`Role-${role}`, role, admins)),
    ...(isDebugListed ? [] : [named(`Role-${DEBUG_ROLE}`, DEBUG_ROLE, usualAdmins)]),
  ];
}

export function rbacSubjects({ groups, users, serviceAccounts }: Subjects): k8s.Subject[] {
  return [
    ...groups.map((group) => ({ apiGroup: RBAC_GROUP, kind: 'Group', name: group })),
    ...users.map((user) => ({ apiGroup: RBAC_GROUP, kind: 'User', name: user })),
    ...serviceAccounts.map((account) => ({ kind: 'ServiceAccount', ...account })),
  ];
}

export function roleBinding(
  scope: TenantScope,
  id: string,
  name: string,
  role: string,
  ...people: Subjects[]
): Manifest {
  const subjects = [...new Map(people.flatMap(rbacSubjects).map((one) => [JSON.stringify(one), one])).values()];
  const roleRef: k8s.RoleRef = { apiGroup: RBAC_GROUP, kind: 'ClusterRole', name: role };
  return inNamespace(scope, ROLE_BINDING, { id, name, fields: { roleRef: () => roleRef, subjects: () => subjects } });
}
