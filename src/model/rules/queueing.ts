import { listSome } from '../../util/collections';
import { variantsOf } from '../environments';
import { about, ModelFinding } from '../findings';
import { firstOfEachGrant, grantName } from '../groups';
import { Holding, holdingsOf } from '../holdings';
import { toleratedTaints, poolSelector } from '../membership';
import { localQueueName, MAX_LABEL_LENGTH } from '../names';
import { defaultQueueOf, hasExternalQueues, isQueued, needsAnyNodeFlavor, queuedFlavors } from '../queues';
import { quotaScopesOf } from '../quota-scopes';
import { ClusterModel, ClusterSettings, TenantModel } from '../types';

const MAX_FLAVOR_ENTRIES = 8;
const MAX_COVERED_RESOURCES = 64;
const MAX_FLAVORS = 64;
const MAX_QUOTAS = 512;

/**
 * The limits of Kueue's schema and webhook that a declaration can reach. Queues meet its other rules by construction.
 */
export function* queueingFindings(model: ClusterModel): Iterable<ModelFinding> {
  const { settings } = model;
  yield* externalQueueFindings(model);
  if (!settings.queueing) {
    return;
  }
  for (const pool of model.pools.filter((candidate) => !candidate.gpu || isQueued(settings, candidate))) {
    const entries = Math.max(toleratedTaints(settings, pool).length, Object.keys(poolSelector(settings, pool)).length);
    if (entries > MAX_FLAVOR_ENTRIES) {
      yield about(
        'pool',
        pool,
        'queue-invalid',
        `it has ${entries} taints or selector labels, and a Kueue flavor takes ${MAX_FLAVOR_ENTRIES}; use fewer`,
      );
    }
  }
  for (const tenant of model.tenants) {
    const holdings = holdingsOf(model, tenant);
    const queued = firstOfEachGrant(holdings).filter(({ pool }) => isQueued(settings, pool));
    yield* defaultQueueFindings(settings, tenant, holdings);
    for (const holding of queued) {
      const name = grantName(holding.grant);
      const tooLong = tenant.namespaces
        .map((namespace) => localQueueName(namespace, name))
        .find(({ length }) => length > MAX_LABEL_LENGTH);
      if (tooLong) {
        yield about(
          'tenant',
          tenant,
          'queue-invalid',
          `its queue's name '${tooLong}' must fit a label's ${MAX_LABEL_LENGTH} characters; ` +
            'shorten the namespace or the pool',
        );
      }
      const flavors = queuedFlavors(model, settings.queueing, tenant, name);
      const covered = flavors[0].resources.length;
      if (covered > MAX_COVERED_RESOURCES || flavors.length > MAX_FLAVORS || covered * flavors.length > MAX_QUOTAS) {
        yield about(
          'tenant',
          tenant,
          'queue-invalid',
          `its queue on '${name}' would cover ${covered} resources in ${flavors.length} flavors, ` +
            `and Kueue takes ${MAX_COVERED_RESOURCES} resources, ` +
            `${MAX_FLAVORS} flavors and ${MAX_QUOTAS} pairs of them; use fewer resources or CPU pools`,
        );
      }
      if (
        !holding.grant.split &&
        !holding.grant.group &&
        tenant.namespaces.length > 1 &&
        tenant.enforcement.admission !== 'DENY'
      ) {
        yield about(
          'tenant',
          tenant,
          'queue-exceeds-quota',
          `only the queue keeps its ${tenant.namespaces.length} namespaces within the grant on '${name}', ` +
            'and its admission lets pods bypass the queue; enforce admission',
        );
      }
      if (holding.grant.split && !holding.grant.group && tenant.namespaces.length > 1) {
        yield about(
          'tenant',
          tenant,
          'queue-exceeds-quota',
          `its queue on '${name}' admits the whole grant in any namespace, where the split then refuses pods; ` +
            'remove the split and let the queue divide the grant',
        );
      }
    }
    const uneven = ['requests.cpu', 'requests.memory'].filter((key) =>
      variantsOf(tenant).some(({ caps }) => caps[key] !== tenant.caps[key]),
    );
    if (queued.length > 0 && uneven.length > 0) {
      yield about(
        'tenant',
        tenant,
        'queue-exceeds-quota',
        `its namespaces share a queue and differ in their caps on ${uneven.join(' and ')}, so Kueue can admit what ` +
          'the smaller quota refuses; give them the same caps, or keep the jobs of each namespace within its own',
      );
    }
    // Each queue has a flavor for its own pool and one for each CPU pool.
    const shared = holdings.filter(({ pool }) => !pool.gpu).length + Number(needsAnyNodeFlavor(tenant));
    const allowances = queued.length * shared + holdings.filter(({ pool }) => isQueued(settings, pool)).length;
    if (allowances > 1 && ('requests.cpu' in tenant.caps || 'requests.memory' in tenant.caps)) {
      yield about(
        'tenant',
        tenant,
        'queue-exceeds-quota',
        'Kueue counts its CPU and memory caps ' +
          `${tenant.defaultQueue ? 'for pods with and without GPUs' : `on each of its ${holdings.length} pools`} ` +
          'apart, so it can admit what the quota refuses; leave room in the caps, or remove them',
      );
    }
  }
}

/** A flavor gives a pod a selector and tolerations, but not the class by which a quota tells pools apart. */
function* externalQueueFindings(model: ClusterModel): Iterable<ModelFinding> {
  for (const tenant of hasExternalQueues(model) ? model.tenants : []) {
    const holdings = holdingsOf(model, tenant);
    const scopes = quotaScopesOf(model.settings, holdings);
    const classed = holdings.filter(({ pool }) => pool.externalQueues && scopes.get(pool.name)?.requiredClass);
    if (classed.length > 0) {
      yield about(
        'tenant',
        tenant,
        'queue-invalid',
        `its pods on ${listSome(classed.map(({ pool }) => `'${pool.name}'`))} need a priority class to be counted, ` +
          "and Kueue's flavors set none; grant the pools with externalQueues as one PoolGroup, " +
          "and make that the tenant's default in place of any other grant",
      );
    }
  }
}

function* defaultQueueFindings(
  settings: ClusterSettings,
  tenant: TenantModel,
  holdings: readonly Holding[],
): Iterable<ModelFinding> {
  const unqueued = holdings.find(({ pool }) => pool.gpu && !isQueued(settings, pool));
  if (tenant.defaultQueue && unqueued) {
    yield about(
      'tenant',
      tenant,
      'queue-invalid',
      `Kueue would put its pods for the unqueued pool '${unqueued.pool.name}' in its default queue too, ` +
        'where they would wait forever; ' +
        'give that pool to another tenant, or drop the default queue',
    );
  } else if (tenant.defaultQueue && !defaultQueueOf(settings, holdings)) {
    yield about(
      'tenant',
      tenant,
      'default-pool-needed',
      'its default queue needs one pool with GPUs; grant one, or mark one grant isDefault',
    );
  }
}
