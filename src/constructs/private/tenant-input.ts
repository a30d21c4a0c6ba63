import { isRoleSubject, roleSubjects } from './cdk8s-plus-input';
import { ENFORCEMENT_MODES, foreignAnnotations, foreignLabels, kibibytes } from './common-props';
import { exceptionsInput } from './exceptions-input';
import { isEmpty, sortedUnique, uniqueBy, unlessEmpty } from '../../model/collections';
import { checkProps, fail, flag, listOf, mapOf, oneOf, optional, setOf, show, text, wholeNumber } from '../../model/input';
import { MAX_LABEL_LENGTH } from '../../model/names';
import { canonicalCores, canonicalCount, canonicalKibibytes, parseQuantity } from '../../model/quantity';
import { meansEveryone } from '../../model/subjects';
import { checkStaysText, dnsLabel, dnsSubdomain, labelValue } from '../../model/syntax';
import { ClusterSettings, Labels, Subjects, TenantModel } from '../../model/types';
import { Adoption, GpuTenantProps, ServiceAccountReference, TenantQuota } from '../tenant-props';

export const TENANT_PROPS: Array<keyof GpuTenantProps> = [
  'isolation', 'trustDomain', 'region', 'adminGroups', 'adminUsers', 'adminServiceAccounts', 'viewerGroups', 'viewerUsers', 'viewerServiceAccounts',
  'admins', 'adminRole', 'memberGroups', 'memberUsers', 'members', 'viewers', 'namespaceAnnotations',
  'extraClusterRoles', 'extraNamespaces', 'createNamespace', 'namespaceLabels', 'quota', 'podSecurity', 'runtimeClass', 'allowInternalTraffic',
  'allowedCapabilities', 'allowedPriorityClasses', 'allowedRuntimeClasses', 'allowedDeviceClasses', 'allowedNetworkAttachments', 'allowedVolumeTypes',
  'allowedRuntimeAnnotations', 'allowedExternalIps', 'allowNodePorts', 'allowLoadBalancers', 'adoption',
  'allowedCsiDrivers', 'allowedNetworkAnnotations', 'allowedDrainBlockers', 'allowDelegation', 'suspended',
];

export function tenantModel(where: string, settings: ClusterSettings, id: string, props: GpuTenantProps): TenantModel {
  checkProps(where, props, TENANT_PROPS);
  const namespace = (_: string, prop: string, value: unknown): string => tenantNamespace(where, prop, value, settings);
  const name = namespace(where, 'the id, which names the namespace,', id);
  const members = subjects(where, 'member', name, props.memberGroups, props.memberUsers, undefined, props.members);
  const adminRole = optional(where, 'adminRole', props.adminRole, clusterRole);
  const tenant: TenantModel = {
    name,
    namespaces: [name, ...setOf(where, 'extraNamespaces', props.extraNamespaces, namespace).filter((extra) => extra !== name)],
    createNamespace: flag(where, 'createNamespace', props.createNamespace, true),
    namespaceLabels: foreignLabels(where, 'namespaceLabels', props.namespaceLabels),
    namespaceAnnotations: unlessEmpty(foreignAnnotations(where, 'namespaceAnnotations', props.namespaceAnnotations)),
    trustDomain: optional(where, 'trustDomain', props.trustDomain, text),
    isolation: oneOf(where, 'isolation', props.isolation ?? 'DEVICE', ['NONE', 'DEVICE', 'NODE', 'CLUSTER']),
    region: optional(where, 'region', props.region, labelValue),
    admins: subjects(where, 'admin', name, props.adminGroups, props.adminUsers, props.adminServiceAccounts, props.admins),
    adminRole: adminRole === 'admin' ? undefined : adminRole,
    members: Object.values(members).every(isEmpty) ? undefined : members,
    viewers: subjects(where, 'viewer', name, props.viewerGroups, props.viewerUsers, props.viewerServiceAccounts, props.viewers),
    extraClusterRoles: setOf(where, 'extraClusterRoles', props.extraClusterRoles, clusterRole),
    podSecurity: oneOf(where, 'podSecurity', props.podSecurity ?? 'baseline', ['baseline', 'restricted']),
    runtimeClass: optional(where, 'runtimeClass', props.runtimeClass, dnsSubdomain),
    ...caps(`${where} quota`, props.quota ?? {}),
    allowed: exceptionsInput(where, props),
    ...(flag(where, 'allowDelegation', props.allowDelegation, true) ? {} : { delegation: false }),
    ...(flag(where, 'suspended', props.suspended, false) ? { suspended: true } : {}),
    internalTraffic: flag(where, 'allowInternalTraffic', props.allowInternalTraffic, true),
    ingress: [],
    egress: [],
    enforcement: enforcement(`${where} adoption`, settings, props.adoption ?? {}),
    grants: [],
    acknowledged: {},
  };
  checkCombinations(where, settings, tenant);
  if (tenant.adminRole && (tenant.extraClusterRoles.includes(tenant.adminRole) || Object.values(tenant.admins).every(isEmpty))) {
    fail(where, 'unsupported-combination', `adminRole is '${tenant.adminRole}', which needs admins and cannot also be in extraClusterRoles`);
  }
  return tenant;
}

function tenantNamespace(where: string, prop: string, value: unknown, { systemNamespaces, recordNamespace }: ClusterSettings): string {
  const name = dnsLabel(where, prop, value);
  if (['default', 'kueue-system', recordNamespace, ...systemNamespaces].includes(name) || /^(kube-|openshift(-|$))/.test(name)) {
    fail(where, 'reserved-name', `${prop} is '${name}', which is reserved for the cluster's own use; choose another`);
  }
  return name;
}

function subjects(where: string, role: string, home: string, groups: unknown, users: unknown, accounts: unknown, others: unknown): Subjects {
  if ([groups, users, accounts, others].every((given) => given === undefined)) {
    return { groups: [], users: [], serviceAccounts: [] };
  }
  const subjectName = (_: string, prop: string, value: unknown): string => {
    const name = text(where, prop, value);
    if (meansEveryone(name)) {
      fail(where, 'reserved-name', `${prop} is '${name}', which includes every other tenant or node; name the team's own group`);
    }
    return checkStaysText(where, prop, name);
  };
  const account = (prop: string, { name, namespace = home }: ServiceAccountReference): Subjects['serviceAccounts'][number] => (
    { namespace: dnsLabel(where, `${prop}.namespace`, namespace), name: dnsSubdomain(where, `${prop}.name`, name) }
  );
  const listed = listOf(where, `${role}ServiceAccounts`, accounts, (_, prop, value) => {
    if (isRoleSubject(value)) {
      fail(where, 'invalid-value', `${prop} is ${show(value)} of cdk8s-plus; list it under ${role}s`);
    }
    checkProps(`${where} ${prop}`, value, ['name', 'namespace']);
    return account(prop, value as ServiceAccountReference);
  });
  const ofKind = (wanted: string): ServiceAccountReference[] => roleSubjects(where, `${role}s`, others).filter(({ kind }) => kind === wanted);
  const names = (prop: string, given: unknown, kind: string): string[] => (
    sortedUnique([...setOf(where, prop, given, subjectName), ...ofKind(kind).map(({ name }) => subjectName(where, `one of ${role}s`, name))])
  );
  const serviceAccounts = [...listed, ...ofKind('ServiceAccount').map((subject) => account(`${role}s`, subject))];
  return {
    groups: names(`${role}Groups`, groups, 'Group'),
    users: names(`${role}Users`, users, 'User'),
    serviceAccounts: uniqueBy(serviceAccounts, ({ namespace, name }) => `${namespace} ${name}`),
  };
}

function clusterRole(where: string, prop: string, value: unknown): string {
  const name = text(where, prop, value);
  if (name === 'cluster-admin') {
    fail(where, 'reserved-name', `${prop} is 'cluster-admin', which no policy can restrict; write a role with only what the tenant needs`);
  }
  return /^[A-Za-z][-\w.:]{0,149}$/.test(name) ? name : fail(where, 'invalid-name', `${prop} is ${show(name)}; use the name of a ClusterRole`);
}

function cores(where: string, prop: string, value: unknown): number {
  if (typeof value !== 'number' || !(value >= 0.001 && value <= 1e9)) {
    fail(where, 'invalid-count', `${prop} is ${show(value)}; use a positive number of cores, such as 0.5 or 64`);
  }
  return value;
}

// The server takes any `count/` key and counts nothing for one that names no resource, so the likely slips are caught here.
const CORE_RESOURCES = ['configmaps', 'persistentvolumeclaims', 'pods', 'replicationcontrollers', 'secrets', 'serviceaccounts', 'services'];

// A quota has keys of its own for these. `pods` leaves finished pods out, and the others count nothing under `count/`.
const OWN_KEYS = ['pods', 'services.loadbalancers', 'services.nodeports'];

function countedResource(where: string, prop: string, value: unknown): string {
  const name = dnsSubdomain(where, prop, value);
  if (!name.includes('.') && !CORE_RESOURCES.includes(name)) {
    fail(where, 'invalid-name', `${prop} is '${name}', which would cap nothing; use one of ${CORE_RESOURCES.join(', ')}, or add the API group, as in jobs.batch`);
  }
  if (name.length > MAX_LABEL_LENGTH) {
    fail(where, 'invalid-name', `${prop} is '${name}', and a quota can count only a resource of at most ${MAX_LABEL_LENGTH} characters; remove it`);
  }
  return name;
}

function caps(where: string, quota: TenantQuota): Pick<TenantModel, 'caps' | 'defaultRequests' | 'defaultLimits'> {
  checkProps(where, quota, [
    'cpu', 'memory', 'memoryLimit', 'storage', 'ephemeralStorage', 'objects', 'defaultCpuRequest', 'defaultMemoryRequest', 'defaultMemoryLimit',
  ]);
  const hard: Record<string, string> = {};
  const defaultRequests: Record<string, string> = {};
  const compute = [
    { name: 'cpu', prop: 'defaultCpuRequest', read: cores, format: canonicalCores, usual: 0.1 },
    { name: 'memory', prop: 'defaultMemoryRequest', read: kibibytes, format: canonicalKibibytes, usual: 128 * 1024 },
  ] as const;
  for (const { name, prop, read, format, usual } of compute) {
    const [cap, request] = [optional(where, name, quota[name], read), optional(where, prop, quota[prop], read)];
    if (request !== undefined && request > (cap ?? 0)) {
      fail(where, 'invalid-count', `${prop} is ${format(request)}, but the ${name} cap is ${cap === undefined ? 'not set' : format(cap)}; set a cap of at least that`);
    }
    if (cap !== undefined) {
      hard[`requests.${name}`] = format(cap);
      defaultRequests[name] = format(request ?? Math.min(usual, cap));
    }
  }
  if (quota.storage !== undefined) {
    hard['requests.storage'] = canonicalKibibytes(kibibytes(where, 'storage', quota.storage));
  }
  if (quota.ephemeralStorage !== undefined) {
    hard['requests.ephemeral-storage'] = canonicalKibibytes(kibibytes(where, 'ephemeralStorage', quota.ephemeralStorage));
  }
  for (const [resource, count] of Object.entries(mapOf(where, 'objects', quota.objects, countedResource, (...args) => wholeNumber(...args, 0)))) {
    hard[OWN_KEYS.includes(resource) ? resource : `count/${resource}`] = canonicalCount(count);
  }
  return withMemoryLimit(where, quota, hard, defaultRequests);
}

/** A quota on limits refuses a container that states none, so it comes with a default. */
function withMemoryLimit(where: string, quota: TenantQuota, hard: Labels, defaultRequests: Labels): ReturnType<typeof caps> {
  const [cap, stated] = (['memoryLimit', 'defaultMemoryLimit'] as const).map((prop) => optional(where, prop, quota[prop], kibibytes));
  if (cap === undefined) {
    return stated === undefined
      ? { caps: hard, defaultRequests }
      : fail(where, 'invalid-count', 'defaultMemoryLimit is set, but memoryLimit is not; set that too');
  }
  const request = defaultRequests.memory ? parseQuantity(defaultRequests.memory) / 1024 : Math.min(128 * 1024, stated ?? cap);
  const limit = stated ?? Math.max(request, Math.min(1024 * 1024, cap));
  if (limit > cap || limit < request) {
    fail(where, 'invalid-count', `a container's default memory limit, ${canonicalKibibytes(limit)}, must lie between its default request, `
      + `${canonicalKibibytes(request)}, and memoryLimit, ${canonicalKibibytes(cap)}; change defaultMemoryLimit or one of those`);
  }
  return {
    caps: { ...hard, 'limits.memory': canonicalKibibytes(cap) },
    defaultRequests: { ...defaultRequests, memory: canonicalKibibytes(request) },
    defaultLimits: { memory: canonicalKibibytes(limit) },
  };
}

function enforcement(where: string, settings: ClusterSettings, adoption: Adoption): TenantModel['enforcement'] {
  checkProps(where, adoption, ['admission', 'podSecurity', 'network', 'quota']);
  const admission = oneOf(where, 'admission', adoption.admission ?? settings.enforcement, ENFORCEMENT_MODES);
  if (settings.enforcement === 'OFF' && admission !== 'OFF') {
    fail(where, 'unsupported-combination', `admission is ${admission}, but the cluster's enforcement is OFF, so there are no policies; remove it`);
  }
  return {
    admission,
    podSecurity: oneOf(where, 'podSecurity', adoption.podSecurity ?? 'DENY', ENFORCEMENT_MODES),
    network: flag(where, 'network', adoption.network, true),
    quota: flag(where, 'quota', adoption.quota, true),
  };
}

function checkCombinations(where: string, settings: ClusterSettings, tenant: TenantModel): void {
  const { allowed, podSecurity, admins, extraClusterRoles, runtimeClass } = tenant;
  const refuse = (problem: string): never => fail(where, 'unsupported-combination', problem);
  if (allowed.capabilities.length > 0 && settings.enforcement === 'OFF') {
    refuse('allowedCapabilities replaces Pod Security with our own policy, and the cluster\'s enforcement is OFF; remove one of them');
  }
  if (allowed.capabilities.length > 0 && podSecurity === 'restricted') {
    refuse('allowedCapabilities keeps the rest of the baseline level only, and podSecurity is RESTRICTED; remove one of them');
  }
  if (extraClusterRoles.length > 0 && Object.values(admins).every(({ length }) => length === 0)) {
    refuse('extraClusterRoles go to the tenant\'s admins, and it has none; set adminGroups');
  }
  if (tenant.suspended && tenant.enforcement.admission !== 'DENY') {
    refuse(`admission is what suspends a tenant, and this tenant's is ${tenant.enforcement.admission}; enforce it, or remove suspended`);
  }
  if (runtimeClass !== undefined && allowed.runtimeClasses.length > 0) {
    refuse(`every pod must use runtime class '${runtimeClass}', so allowedRuntimeClasses would do nothing; remove one of them`);
  }
}
