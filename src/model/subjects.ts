import { indexOf, trustKey } from './holdings';
import { ClusterModel, Subjects, TenantModel } from './types';

/** Such as `Group search`, as a RoleBinding names them. */
export function subjectNames(subjects?: Subjects): string[] {
  const { groups = [], users = [], serviceAccounts = [] } = subjects ?? {};
  return [
    ...groups.map((name) => `Group ${name}`),
    ...users.map((name) => `User ${name}`),
    ...serviceAccounts.map(({ namespace, name }) => `ServiceAccount ${namespace}/${name}`),
  ];
}

/** The namespace of a service account, under any of its names. */
export function homeOfSubject(subject: string): string | undefined {
  return /^(?:ServiceAccount |User system:serviceaccount:|Group system:serviceaccounts:)([^/:]+)/.exec(subject)?.[1];
}

interface OutsiderAccount {
  readonly subject: string;
  readonly role: string;
  /** The tenant that can mint its token. */
  readonly outsider: string;
}

/** The accounts with a role in this tenant that live in the namespace of a tenant which it does not trust. */
export function outsiderAccounts(model: ClusterModel, tenant: TenantModel): OutsiderAccount[] {
  return (['admins', 'members', 'viewers'] as const).flatMap((role) => subjectNames(tenant[role]).flatMap((subject) => {
    const owner = indexOf(model).tenantsByNamespace.get(homeOfSubject(subject) ?? '');
    return owner && trustKey(owner) !== trustKey(tenant) ? [{ subject, role, outsider: owner.name }] : [];
  }));
}

/** Whether a user's or group's name takes in every other tenant or node. */
export const meansEveryone = (name: string): boolean => /^system:(authenticated|unauthenticated|anonymous|serviceaccounts|nodes)$/.test(name);
