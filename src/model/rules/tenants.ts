import { groupBy, isEmpty } from '../../util/collections';
import { variantsOf } from '../environments';
import { about, ModelFinding } from '../findings';
import { firstOfEachGrant, grantName } from '../groups';
import { grantedUnits, Holding, holdingsOf, homeOf, indexOf, isConfined } from '../holdings';
import { isQueued } from '../queues';
import { outsiderAccounts } from '../subjects';
import { ClusterModel, PoolModel, TenantModel } from '../types';

export function* tenantFindings(model: ClusterModel): Iterable<ModelFinding> {
  const { settings } = model;
  for (const tenant of model.tenants) {
    const holdings = holdingsOf(model, tenant);
    if (tenant.region !== undefined && tenant.region !== settings.region) {
      yield about(
        'tenant',
        tenant,
        'region-mismatch',
        `it requires region '${tenant.region}', but the cluster's is ` +
          `${settings.region ? `'${settings.region}'` : 'not stated'}; move it to a GpuCluster with that region`,
      );
    }
    if (tenant.allowed.capabilities.includes('NET_ADMIN') || tenant.allowed.capabilities.includes('NET_RAW')) {
      yield about(
        'tenant',
        tenant,
        'net-admin-weakens-network',
        'NET_ADMIN and NET_RAW let its pods forge addresses and change routes, ' +
          'which weakens network isolation under some network plugins; remove them if you can',
      );
    }
    for (const { subject, role, outsider } of outsiderAccounts(model, tenant)) {
      yield about(
        'tenant',
        tenant,
        'account-of-outsider',
        `${subject} is one of its ${role}, and tenant '${outsider}' can mint that account's token; ` +
          'move the account to a namespace of this tenant or of the platform, or give the two one trustDomain',
      );
    }
    yield* idleCaps(tenant);
    yield* tenantsAsNamespaces(model, tenant);
    yield* defaultPools(tenant, holdings, settings.mutation);
    for (const { pool, grant } of holdings) {
      if (
        tenant.namespaces.length > 1 &&
        !isEmpty(grant.amounts) &&
        !grant.split &&
        !grant.group &&
        !isQueued(settings, pool)
      ) {
        yield* unsplitGrant(tenant, pool);
      }
      if (tenant.runtimeClass && pool.sandboxRuntimeClass && tenant.runtimeClass !== pool.sandboxRuntimeClass) {
        yield about(
          'tenant',
          tenant,
          'unsupported-combination',
          `its pods must use runtime class '${tenant.runtimeClass}', ` +
            `but pool '${pool.name}' needs '${pool.sandboxRuntimeClass}'; make them the same`,
        );
      }
      if (tenant.runtimeClass?.startsWith('kata') && pool.gpu && !pool.sandboxRuntimeClass) {
        yield about(
          'tenant',
          tenant,
          'unsupported-combination',
          `its pods run in VMs under '${tenant.runtimeClass}', which cannot use the GPUs of pool '${pool.name}'; ` +
            'set sandboxRuntimeClass on the pool',
        );
      }
    }
  }
}

// The server takes any key under `count/`. These are its other quota keys, and resources with a version for a group.
const COUNTS_NOTHING =
  /^count\/((requests|limits)\.(cpu|memory|(ephemeral-)?storage)|services\.(loadbalancers|nodeports)|.+\.(core|v1))$/;

function* idleCaps(tenant: TenantModel): Iterable<ModelFinding> {
  const keys = new Set(variantsOf(tenant).flatMap(({ caps }) => Object.keys(caps)));
  for (const key of [...keys].filter((cap) => COUNTS_NOTHING.test(cap))) {
    const fix = /\.(loadbalancers|nodeports)$/.test(key)
      ? 'synthesize it again with this version'
      : 'use quota.cpu, memory or storage, or a name such as secrets or jobs.batch';
    yield about(
      'tenant',
      tenant,
      'quota-caps-nothing',
      `its quota's key '${key}' names no resource, so it caps nothing; ${fix}`,
    );
  }
}

/**
 * An isolated tenant's grant is its whole pool and takes no split. Where we bound the pool's nodes, they cap all its
 * namespaces together.
 */
function* unsplitGrant(tenant: TenantModel, pool: PoolModel): Iterable<ModelFinding> {
  const isOwn = pool.owner === tenant.name;
  if (!isOwn || pool.nodes.kind === 'provisioned' || pool.nodes.kind === 'existing') {
    const fix = isOwn
      ? 'use Nodes.named, or declare a GpuTenant with NODE isolation and a WholeGpuPool whose grant has a split'
      : 'give the grant a split';
    yield about(
      'tenant',
      tenant,
      'grant-not-split',
      `each of its ${tenant.namespaces.length} namespaces could use the whole grant on pool '${pool.name}'; ` +
        `${fix}${pool.gpu ? ', or add GpuQueueing for one queue' : ''}`,
    );
  }
}

/** Opening one side of a path between tenants would look done and carry nothing. */
function* tenantsAsNamespaces(model: ClusterModel, tenant: TenantModel): Iterable<ModelFinding> {
  const { tenants, tenantsByNamespace } = indexOf(model);
  for (const { peer } of [...tenant.ingress, ...tenant.egress]) {
    const owner = peer.kind === 'namespace' ? tenantsByNamespace.get(peer.name) : undefined;
    if (owner && owner !== tenant) {
      yield about(
        'tenant',
        tenant,
        'invalid-value',
        `a network peer names a namespace of tenant '${owner.name}'; use NetworkPeer.tenant, which opens both sides`,
      );
    }
    if (peer.kind === 'tenant' && !tenants.has(peer.name)) {
      yield about(
        'tenant',
        tenant,
        'invalid-value',
        `its network peer '${peer.name}' is not a tenant of this cluster; reach other clusters with NetworkPeer.cidr`,
      );
    }
  }
}

function* defaultPools(tenant: TenantModel, holdings: readonly Holding[], mutation: boolean): Iterable<ModelFinding> {
  const names = (group: readonly Holding[]): string => group.map(({ grant }) => `'${grantName(grant)}'`).join(', ');
  for (const group of groupBy(
    firstOfEachGrant(holdings).filter(({ grant }) => grant.isDefault),
    ({ pool }) => (pool.gpu ? 'gpu' : 'cpu'),
  ).values()) {
    if (group.length > 1) {
      yield about(
        'tenant',
        tenant,
        'default-pool-needed',
        `its grants on ${names(group)} are all marked isDefault; keep the mark on one`,
      );
    }
  }
  if (!mutation) {
    return;
  }
  const offers = holdings.flatMap((holding) =>
    grantedUnits(holding)
      .filter(({ kind }) => kind !== 'extra')
      .map(({ resource }) => ({ resource, holding })),
  );
  for (const [resource, group] of groupBy(offers, (offer) => offer.resource)) {
    const candidates = firstOfEachGrant(group.map(({ holding }) => holding));
    if (candidates.length > 1 && !candidates.some(({ grant }) => grant.isDefault)) {
      yield about(
        'tenant',
        tenant,
        'default-pool-needed',
        `mutation cannot choose between ${names(candidates)} for ${resource}; mark one grant isDefault`,
      );
    }
  }
  if (isConfined(tenant) && holdings.length > 0 && !homeOf(holdings)) {
    yield about(
      'tenant',
      tenant,
      'default-pool-needed',
      `mutation cannot choose among ${names(holdings)} for its pods without a GPU; mark one grant isDefault`,
    );
  }
}
