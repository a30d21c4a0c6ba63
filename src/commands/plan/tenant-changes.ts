import { Change, change } from './change';
import { allowances, alongScale, MODES } from './compare';
import { environmentChanges, roleChanges } from './environment-changes';
import { loanChanges } from './loan-changes';
import { queueChanges } from './queue-changes';
import { capChanges, grantChanges, placementChanges } from './quota-changes';
import { ROLES } from '../../model/environments';
import { indexOf } from '../../model/holdings';
import { ISOLATION_LEVELS } from '../../model/isolation-levels';
import { outsiderAccounts } from '../../model/subjects';
import { ClusterModel, TenantModel } from '../../model/types';
import { aboutTenant, allowancesOf, describeTrust } from '../../readings/phrases';
import { listSome } from '../../util/collections';
import { changedKeys, paired, without } from '../../util/compare';

export function* tenantChanges(before: ClusterModel, after: ClusterModel): Iterable<Change> {
  for (const [from, to] of paired(indexOf(before).tenants, indexOf(after).tenants)) {
    if (from) {
      yield* namespacesLeft(after, from, to);
    }
    if (to) {
      yield* namespacesGained(before, from, to);
      yield* controlChanges(from, to);
      yield* accessChanges(from, to);
      yield* environmentChanges(from, to);
      yield* outsidersLetIn(before, after, from, to);
      yield* grantChanges(from, to);
      yield* loanChanges(from, to);
    }
    if (from && to) {
      yield* isolationChanges(from, to);
      yield* capChanges(from, to);
      yield* queueChanges(before, after, from, to);
      yield* placementChanges(before, after, from, to);
    }
  }
}

const ONCE_CLOSED =
  'no pod is admitted or scheduled there, but delete the running ones to free their GPUs; ' +
  'a later tenant of that name would inherit all that stays';

function* namespacesLeft(after: ClusterModel, from: TenantModel, to?: TenantModel): Iterable<Change> {
  const subject = aboutTenant(from);
  const left = without(from.namespaces, to?.namespaces ?? []);
  const orphans = left.filter((name) => !indexOf(after).tenantsByNamespace.has(name));
  const { admission, network } = from.enforcement;
  const where = `${left.length === 1 ? 'namespace' : 'namespaces'} ${listSome(left)}`;
  if (left.length > 0) {
    const fate =
      orphans.length === 0
        ? 'which another tenant takes over'
        : `where data${network ? ' and default-deny' : ''} and running pods stay`;
    const isClosed = orphans.length > 0 && admission === 'DENY';
    const verb = to ? 'gives up' : 'is removed, and loses its access to';
    const afterwards = isClosed ? `; ${ONCE_CLOSED}` : '';
    yield change('tenant-removed', subject, `${verb} ${where}, ${fate}${afterwards}`);
  }
  if (orphans.length > 0 && admission !== 'DENY') {
    yield change(
      'tenant-unguarded',
      subject,
      `its admission is ${admission}, so once its quota is pruned nothing limits the GPUs of pods in ` +
        `${listSome(orphans)}; ` +
        'enforce admission in an earlier change, or delete the namespace',
    );
  }
  if (orphans.length > 0 && admission === 'DENY' && !from.createNamespace) {
    yield change(
      'tenant-unguarded',
      subject,
      `something else owns the Namespace, and ${listSome(orphans)} stays closed only while that keeps the ` +
        `tenant's label on it`,
    );
  }
}

function* namespacesGained(before: ClusterModel, from: TenantModel | undefined, to: TenantModel): Iterable<Change> {
  const gained = without(to.namespaces, from?.namespaces ?? []);
  if (gained.length > 0) {
    yield change(
      'tenant-added',
      aboutTenant(to),
      `${from ? 'gains' : `is new, with isolation ${to.isolation}, ${describeTrust(to)}, in`} namespace ` +
        `${listSome(gained)}`,
    );
  }
  for (const namespace of gained) {
    const owner = indexOf(before).tenantsByNamespace.get(namespace);
    if (owner) {
      yield change(
        'trust-widened',
        aboutTenant(to),
        `takes over namespace ${namespace}, with the data and pods of tenant ${owner.name}`,
      );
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
  if (from?.suspended !== to.suspended) {
    yield to.suspended
      ? change(
          'access-revoked',
          subject,
          'is suspended: nothing new is admitted, and its people can only read and delete; its running pods stay',
        )
      : change('access-granted', subject, 'is no longer suspended');
  }
  const earlier = new Map(allowancesOf(from));
  for (const [what, allowed] of allowancesOf(to)) {
    yield* allowances(subject, what, earlier.get(what) ?? [], allowed);
  }
}

function* isolationChanges(from: TenantModel, to: TenantModel): Iterable<Change> {
  const subject = aboutTenant(to);
  yield* alongScale(subject, 'isolation', ISOLATION_LEVELS, from.isolation, to.isolation, 'isolation-lowered');
  yield* alongScale(subject, 'the Pod Security level', ['baseline', 'restricted'], from.podSecurity, to.podSecurity);
  if (from.trustDomain !== to.trustDomain) {
    yield change(
      to.trustDomain === undefined ? 'other-change' : 'trust-widened',
      subject,
      `goes from ${describeTrust(from)} to ${describeTrust(to)}`,
    );
  }
  if (from.runtimeClass !== to.runtimeClass) {
    yield change(
      from.runtimeClass === undefined ? 'control-tightened' : 'isolation-lowered',
      subject,
      `the runtime class that its pods must use goes from ${from.runtimeClass ?? 'none'} to ` +
        `${to.runtimeClass ?? 'none'}`,
    );
  }
  if (from.region !== to.region) {
    yield change(
      from.region === undefined ? 'other-change' : 'control-weakened',
      subject,
      `its required region goes from ${from.region ?? 'any'} to ${to.region ?? 'any'}`,
    );
  }
  if (from.createNamespace !== to.createNamespace) {
    yield change(
      'control-tightened',
      subject,
      to.createNamespace
        ? 'its Namespace is now among these manifests; stop whatever else applies it'
        : 'its Namespace leaves these manifests; pods are refused whenever it lacks namespaceMetadata()',
    );
  }
}

function* accessChanges(from: TenantModel | undefined, to: TenantModel): Iterable<Change> {
  if (from?.adminRole && !to.adminRole) {
    yield change('access-widened', aboutTenant(to), `its admins get the role admin in place of ${from.adminRole}`);
  }
  for (const key of from ? changedKeys(from.namespaceAnnotations ?? {}, to.namespaceAnnotations ?? {}) : []) {
    yield change('other-change', aboutTenant(to), `the annotation ${key} of its namespaces changes`);
  }
  for (const role of ROLES) {
    yield* roleChanges(from, to, role);
  }
}

function* outsidersLetIn(
  before: ClusterModel,
  after: ClusterModel,
  from: TenantModel | undefined,
  to: TenantModel,
): Iterable<Change> {
  const described = (model: ClusterModel, tenant?: TenantModel): string[] =>
    (tenant ? outsiderAccounts(model, tenant) : []).map(
      ({ subject, role, outsider }) => `tenant ${outsider} can act as ${subject}, one of its ${role}`,
    );
  for (const message of without(described(after, to), described(before, from))) {
    yield change('trust-widened', aboutTenant(to), message);
  }
}
