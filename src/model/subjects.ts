import { asDeclaredIn, Role, ROLES, variantsOf } from './environments';
import { indexOf, trustKey } from './holdings';
import { ClusterModel, Subjects, TenantModel } from './types';
import { same, without } from '../util/compare';

/** Such as `Group search`, as a RoleBinding names them. */
export function subjectNames(subjects?: Subjects): string[] {
  const { groups = [], users = [], serviceAccounts = [] } = subjects ?? {};
  return [
    ...groups.map((name) => `Group ${name}`),
    ...users.map((name) => `User ${name}`),
    ...serviceAccounts.map(({ namespace, name }) => `ServiceAccount ${namespace}/${name}`),
  ];
}

/** Those who hold the role in any of the tenant's namespaces. */
export function holdersAnywhere(tenant: TenantModel, role: Role): string[] {
  return [...new Set(variantsOf(tenant).flatMap((variant) => subjectNames(variant[role])))];
}

/** Those who hold the role, or a higher one, in one namespace. */
export function holdersOfAtLeast(tenant: TenantModel, namespace: string, role: Role): string[] {
  const there = asDeclaredIn(tenant, namespace);
  return ROLES.slice(0, ROLES.indexOf(role) + 1).flatMap((held) => subjectNames(there[held]));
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
  return ROLES.flatMap((role) =>
    holdersAnywhere(tenant, role).flatMap((subject) => {
      const owner = indexOf(model).tenantsByNamespace.get(homeOfSubject(subject) ?? '');
      return owner && trustKey(owner) !== trustKey(tenant) ? [{ subject, role, outsider: owner.name }] : [];
    }),
  );
}

/**
 * Those who would gain a role in a namespace if a service account of its sibling `home` held it, since they can run
 * pods as that account.
 */
export function gainersThrough(tenant: TenantModel, home: string, namespace: string, role: Role): string[] {
  const isSame = (held: Role): boolean => same(asDeclaredIn(tenant, home)[held], asDeclaredIn(tenant, namespace)[held]);
  if (isSame('admins') && isSame('members')) {
    return [];
  }
  return without(holdersOfAtLeast(tenant, home, 'members'), [
    ...holdersOfAtLeast(tenant, namespace, role),
    // A member can act as any account of its own namespace as it is.
    ...holdersOfAtLeast(tenant, namespace, 'members'),
  ]);
}

interface SiblingAccount {
  readonly subject: string;
  readonly role: Role;
  /** Where it holds the role. */
  readonly namespace: string;
  /** Where it lives. */
  readonly home: string;
  readonly minters: readonly string[];
}

/** The accounts through which the people of one of the tenant's namespaces gain a role in another. */
export function siblingAccounts(tenant: TenantModel): SiblingAccount[] {
  const posts = (tenant.environments ? tenant.namespaces : []).flatMap((namespace) =>
    ROLES.flatMap((role) =>
      subjectNames(asDeclaredIn(tenant, namespace)[role]).map((subject) => ({ subject, role, namespace })),
    ),
  );
  return posts.flatMap((post) => {
    const home = homeOfSubject(post.subject) ?? '';
    const minters = tenant.namespaces.includes(home) ? gainersThrough(tenant, home, post.namespace, post.role) : [];
    return minters.length > 0 ? [{ ...post, home, minters }] : [];
  });
}

/** Whether a user's or group's name takes in every other tenant or node. */
export const meansEveryone = (name: string): boolean =>
  /^system:(authenticated|unauthenticated|anonymous|serviceaccounts|nodes)$/.test(name);

/** Those who can run anything in one of the tenant's namespaces: its admins and its members. */
export const writersOf = (tenant: TenantModel): string[] => [
  ...new Set([...holdersAnywhere(tenant, 'admins'), ...holdersAnywhere(tenant, 'members')]),
];
