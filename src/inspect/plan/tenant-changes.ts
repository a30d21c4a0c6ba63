import { aboutTenant, Change, change } from './change';
import { allowances, alongScale, MODES } from './compare';
import { describeTrust } from './describe';
import { queueChanges } from './queue-changes';
import { capChanges, grantChanges, placementChanges } from './quota-changes';
import { listSome } from '../../model/collections';
import { indexOf } from '../../model/holdings';
import { outsiderAccounts, subjectNames } from '../../model/subjects';
import { ClusterModel, Exceptions, TenantModel } from '../../model/types';
import { changedKeys, paired, without } from '../compare';

const EXCEPTION_NAMES: Record<keyof Exceptions, string> = {
  capabilities: 'capabilities',
  priorityClasses: 'priority classes',
  runtimeClasses: 'runtime classes',
  deviceClasses: 'device classes',
  networkAttachments: 'secondary networks',
  volumeTypes: 'volume types',
  annotations: 'runtime annotations',
  externalIps: 'external IPs',
  csiDrivers: 'inline CSI drivers',
  networkAnnotations: 'network annotations',
  drainBlockers: 'drain blockers',
  nodePorts: 'NodePort Services',
  loadBalancers: 'LoadBalancer Services',
};

/** What a tenant may do beyond the closed defaults, by the kind of thing. */
export function allowancesOf(tenant?: TenantModel): Array<[string, readonly string[]]> {
  const listed = (value: boolean | readonly string[] = false): readonly string[] => (value === true ? ['any'] : value || []);
  return [
    ...Object.entries(EXCEPTION_NAMES).map(([key, name]): [string, readonly string[]] => [name, listed(tenant?.allowed[key as keyof Exceptions])]),
    ['cluster roles', [...tenant?.adminRole ? [tenant.adminRole] : [], ...tenant?.extraClusterRoles ?? []]],
  ];
}

export function* tenantChanges(before: ClusterModel, after: ClusterModel): Iterable<Change> {
  for (const [from, to] of paired(indexOf(before).tenants, indexOf(after).tenants)) {
    if (from) {
      yield* namespacesLeft(after, from, to);
    }
    if (to) {
      yield* namespacesGained(before, from, to);
      yield* controlChanges(from, to);
      yield* accessChanges(from, to);
      yield* outsidersLetIn(before, after, from, to);
      yield* grantChanges(from, to);
    }
    if (from && to) {
      yield* isolationChanges(from, to);
      yield* capChanges(from, to);
      yield* queueChanges(before, after, from, to);
      yield* placementChanges(before, after, from, to);
    }
  }
}

function* namespacesLeft(after: ClusterModel, from: TenantModel, to?: TenantModel): Iterable<Change> {
  const subject = aboutTenant(from);
  const left = without(from.namespaces, to?.namespaces ?? []);
  const orphans = left.filter((name) => !indexOf(after).tenantsByNamespace.has(name));
  const { admission, network } = from.enforcement;
  const where = `${left.length === 1 ? 'namespace' : 'namespaces'} ${listSome(left)}`;
  if (left.length > 0) {
    const fate = orphans.length === 0 ? 'which another tenant takes over' : `where data${network ? ' and default-deny' : ''} and running pods stay`;
    const isClosed = orphans.length > 0 && admission === 'DENY';
    yield change('tenant-removed', subject, `${to ? 'gives up' : 'is removed, and loses its access to'} ${where}, ${fate}`
      + `${isClosed ? '; once its quota is pruned no pod is admitted or scheduled there, but delete the running ones to free their GPUs' : ''}`);
  }
  if (orphans.length > 0 && admission !== 'DENY') {
    yield change('tenant-unguarded', subject, `its admission is ${admission}, so once its quota is pruned nothing limits the GPUs of pods in ${listSome(orphans)}; `
      + 'enforce admission in an earlier change, or delete the namespace');
  }
  if (orphans.length > 0 && admission === 'DENY' && !from.createNamespace) {
    yield change('tenant-unguarded', subject, `something else owns the Namespace, and ${listSome(orphans)} stays closed only while that keeps the tenant's label on it`);
  }
}

function* namespacesGained(before: ClusterModel, from: TenantModel | undefined, to: TenantModel): Iterable<Change> {
  const gained = without(to.namespaces, from?.namespaces ?? []);
  if (gained.length > 0) {
    yield change('tenant-added', aboutTenant(to), `${from ? 'gains' : `is new, with isolation ${to.isolation}, ${describeTrust(to)}, in`} namespace ${listSome(gained)}`);
  }
  for (const namespace of gained) {
    const owner = indexOf(before).tenantsByNamespace.get(namespace);
    if (owner) {
      yield change('trust-widened', aboutTenant(to), `takes over namespace ${namespace}, with the data and pods of tenant ${owner.name}`);
    }
  }
}

/** A new tenant is judged against the closed defaults. */
function* controlChanges(from: TenantModel | undefined, to: TenantModel): Iterable<Change> {
  const subject = aboutTenant(to);
  const old = from?.enforcement ?? { admission: 'DENY', podSecurity: 'DENY', network: true, quota: true };
  const onOff = (flag: boolean): string => (flag ? 'on' : 'off');
  yield* alongScale(subject, 'admission', MODES, old.admission, to.enforcement.admission);
  yield* alongScale(subject, 'Pod Security', MODES, old.podSecurity, to.enforcement.podSecurity);
  yield* alongScale(subject, 'its network policy', ['off', 'on'], onOff(old.network), onOff(to.enforcement.network));
  yield* alongScale(subject, 'its quota', ['off', 'on'], onOff(old.quota), onOff(to.enforcement.quota));
  yield* alongScale(subject, 'the ban on delegation', ['off', 'on'], onOff(from?.delegation === false), onOff(to.delegation === false));
  if (from?.suspended !== to.suspended) {
    yield to.suspended
      ? change('access-revoked', subject, 'is suspended: nothing new is admitted, and its people can only read and delete; its running pods stay')
      : change('access-granted', subject, 'is no longer suspended');
  }
  const earlier = new Map(allowancesOf(from));
  for (const [what, allowed] of allowancesOf(to)) {
    yield* allowances(subject, what, earlier.get(what) ?? [], allowed);
  }
}

function* isolationChanges(from: TenantModel, to: TenantModel): Iterable<Change> {
  const subject = aboutTenant(to);
  yield* alongScale(subject, 'isolation', ['NONE', 'DEVICE', 'NODE', 'CLUSTER'], from.isolation, to.isolation, 'isolation-lowered');
  yield* alongScale(subject, 'the Pod Security level', ['baseline', 'restricted'], from.podSecurity, to.podSecurity);
  if (from.trustDomain !== to.trustDomain) {
    yield change(to.trustDomain === undefined ? 'other-change' : 'trust-widened', subject, `goes from ${describeTrust(from)} to ${describeTrust(to)}`);
  }
  if (from.runtimeClass !== to.runtimeClass) {
    yield change(from.runtimeClass === undefined ? 'control-tightened' : 'isolation-lowered', subject,
      `the runtime class that its pods must use goes from ${from.runtimeClass ?? 'none'} to ${to.runtimeClass ?? 'none'}`);
  }
  if (from.region !== to.region) {
    yield change(from.region === undefined ? 'other-change' : 'control-weakened', subject, `its required region goes from ${from.region ?? 'any'} to ${to.region ?? 'any'}`);
  }
  if (from.createNamespace !== to.createNamespace) {
    yield change('control-tightened', subject, to.createNamespace
      ? 'its Namespace is now among these manifests; stop whatever else applies it'
      : 'its Namespace leaves these manifests; pods are refused whenever it lacks namespaceMetadata()');
  }
}

function* accessChanges(from: TenantModel | undefined, to: TenantModel): Iterable<Change> {
  if (from?.adminRole && !to.adminRole) {
    yield change('access-granted', aboutTenant(to), `its admins get the role admin in place of ${from.adminRole}`);
  }
  for (const key of from ? changedKeys(from.namespaceAnnotations ?? {}, to.namespaceAnnotations ?? {}) : []) {
    yield change('other-change', aboutTenant(to), `the annotation ${key} of its namespaces changes`);
  }
  for (const role of ['admins', 'members', 'viewers'] as const) {
    const [old, current] = [from ? subjectNames(from[role]) : [], subjectNames(to[role])];
    const [added, removed] = [without(current, old), without(old, current)];
    if (added.length > 0) {
      yield change('access-granted', aboutTenant(to), `new ${role}: ${listSome(added)}`);
    }
    if (removed.length > 0) {
      yield change('access-revoked', aboutTenant(to), `no longer ${role}: ${listSome(removed)}`
        + `${role === 'admins' ? '; role bindings that they made stay, and audit --against lists them' : ''}`);
    }
  }
}

function* outsidersLetIn(before: ClusterModel, after: ClusterModel, from: TenantModel | undefined, to: TenantModel): Iterable<Change> {
  const described = (model: ClusterModel, tenant?: TenantModel): string[] => (
    (tenant ? outsiderAccounts(model, tenant) : []).map(({ subject, role, outsider }) => `tenant ${outsider} can act as ${subject}, one of its ${role}`)
  );
  for (const message of without(described(after, to), described(before, from))) {
    yield change('trust-widened', aboutTenant(to), message);
  }
}
