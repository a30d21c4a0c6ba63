// Who holds a tenant's roles.
import { isRoleSubject, subjectConfiguration } from './cdk8s-plus-input';
import { Role } from '../../model/environments';
import { Check, Checked, Given, listOf, optional, PropChecks, propsOf, setOf, text } from '../../model/input';
import { meansEveryone } from '../../model/subjects';
import { dnsLabel, dnsSubdomain, plainName } from '../../model/syntax';
import { Subjects } from '../../model/types';
import { sortedUnique, uniqueBy } from '../../util/collections';
import { show } from '../../util/data';
import { ServiceAccountReference, TenantPeople } from '../tenant-props';

/** Some of the holders of one role. */
export interface Holders {
  readonly groups?: readonly string[];
  readonly users?: readonly string[];
  readonly accounts?: readonly ServiceAccountReference[];
}

function subjectsOf(home: string, named: Holders, others: readonly Holders[]): Subjects {
  const holders = [named, ...others];
  const located = holders
    .flatMap(({ accounts = [] }) => accounts)
    .map(({ name, namespace = home }) => ({ namespace, name }));
  return {
    groups: sortedUnique(holders.flatMap(({ groups = [] }) => groups)),
    users: sortedUnique(holders.flatMap(({ users = [] }) => users)),
    serviceAccounts: uniqueBy(located, ({ namespace, name }) => `${namespace} ${name}`),
  };
}

function subjectName(given: Given): string {
  const name = plainName(given);
  return meansEveryone(name)
    ? given.reject('reserved-name', "name the team's own group", 'which includes every other tenant or node')
    : name;
}

export const subjectNames = setOf(subjectName);

function account(given: Given): ServiceAccountReference {
  return propsOf(given, { name: dnsSubdomain, namespace: optional(dnsLabel) });
}

/** @param plusProp the prop that takes this role's cdk8s-plus objects */
export function serviceAccounts(plusProp: string): Check<ServiceAccountReference[]> {
  return listOf((given) => {
    if (isRoleSubject(given.value)) {
      given.refuse('invalid-value', `${given.name} is ${show(given.value)} of cdk8s-plus`, `list it under ${plusProp}`);
    }
    return account(given);
  });
}

/** Users, groups and service accounts of cdk8s-plus. */
export function roleSubjects(list: Given): Holders[] {
  const holder = (given: Given): Holders => {
    const { kind, name, namespace } = subjectConfiguration(given);
    if (kind === 'ServiceAccount') {
      return { accounts: [account(given.as({ name, namespace }, list.name))] };
    }
    const names = [subjectName(given.as(name, `one of ${list.name}`))];
    return kind === 'Group' ? { groups: names } : { users: names };
  };
  return listOf(holder)(list);
}

export const PEOPLE_CHECKS = {
  adminGroups: subjectNames,
  adminUsers: subjectNames,
  adminServiceAccounts: serviceAccounts('admins'),
  admins: roleSubjects,
  memberGroups: subjectNames,
  memberUsers: subjectNames,
  memberServiceAccounts: serviceAccounts('members'),
  members: roleSubjects,
  viewerGroups: subjectNames,
  viewerUsers: subjectNames,
  viewerServiceAccounts: serviceAccounts('viewers'),
  viewers: roleSubjects,
} satisfies PropChecks<TenantPeople>;

function propsFor(role: Role) {
  const one = ({ admins: 'admin', members: 'member', viewers: 'viewer' } as const)[role];
  return [`${one}Groups`, `${one}Users`, `${one}ServiceAccounts`, role] as const;
}

/** Whether any of the role's props is given, even as an empty list. */
export function namesRole(props: Given, role: Role): boolean {
  return propsFor(role).some((prop) => props.prop(prop).value !== undefined);
}

/** @param home the namespace of accounts that name none */
export function holdersOf(role: Role, home: string, people: Checked<typeof PEOPLE_CHECKS>): Subjects {
  const [groups, users, accounts] = propsFor(role);
  return subjectsOf(home, { groups: people[groups], users: people[users], accounts: people[accounts] }, people[role]);
}

export function clusterRole(given: Given): string {
  const name = text(given);
  if (name === 'cluster-admin') {
    given.reject('reserved-name', 'write a role with only what the tenant needs', 'which no policy can restrict');
  }
  return /^[A-Za-z][-\w.:]{0,149}$/.test(name) ? name : given.reject('invalid-name', 'use the name of a ClusterRole');
}
