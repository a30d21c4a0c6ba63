import { about, ModelFinding } from '../findings';
import { firstOfEachGrant, grantName } from '../groups';
import { Holding, holdingsOf } from '../holdings';
import { toleratedTaints, poolSelector } from '../membership';
import { localQueueName, MAX_LABEL_LENGTH } from '../names';
import { defaultQueueOf, isQueued, needsAnyNodeFlavor, queuedFlavors } from '../queues';
import { ClusterModel, ClusterSettings, TenantModel } from '../types';

const MAX_FLAVOR_ENTRIES = 8;
const MAX_COVERED_RESOURCES = 64;
const MAX_FLAVORS = 64;
const MAX_QUOTAS = 512;

/** The limits of Kueue's schema and webhook that a declaration can reach. Queues meet its other rules by construction. */
export function* queueingFindings(model: ClusterModel): Iterable<ModelFinding> {
  const { settings } = model;
  if (!settings.queueing) {
    return;
  }
  for (const pool of model.pools.filter((candidate) => !candidate.gpu || isQueued(settings, candidate))) {
    const entries = Math.max(toleratedTaints(settings, pool).length, Object.keys(poolSelector(settings, pool)).length);
    if (entries > MAX_FLAVOR_ENTRIES) {
      yield about('pool', pool, 'queue-invalid', `it has ${entries} taints or selector labels, and a Kueue flavor takes ${MAX_FLAVOR_ENTRIES}; use fewer`);
    }
  }
  for (const tenant of model.tenants) {
    const holdings = holdingsOf(model, tenant);
    const queued = firstOfEachGrant(holdings).filter(({ pool }) => isQueued(settings, pool));
    yield* defaultQueueFindings(settings, tenant, holdings);
    for (const holding of queued) {
      const name = grantName(holding.grant);
      const tooLong = tenant.namespaces.map((namespace) => localQueueName(namespace, name)).find(({ length }) => length > MAX_LABEL_LENGTH);
      if (tooLong) {
        yield about('tenant', tenant, 'queue-invalid', `its queue's name '${tooLong}' must fit a label's ${MAX_LABEL_LENGTH} characters; shorten the namespace or the pool`);
      }
      const flavors = queuedFlavors(model, settings.queueing, tenant, name);
      const covered = flavors[0].resources.length;
      if (covered > MAX_COVERED_RESOURCES || flavors.length > MAX_FLAVORS || covered * flavors.length > MAX_QUOTAS) {
        yield about('tenant', tenant, 'queue-invalid',
          `its queue on '${name}' would cover ${covered} resources in ${flavors.length} flavors, and Kueue takes ${MAX_COVERED_RESOURCES} resources, `
          + `${MAX_FLAVORS} flavors and ${MAX_QUOTAS} pairs of them; use fewer resources or CPU pools`);
      }
      if (!holding.grant.split && !holding.grant.group && tenant.namespaces.length > 1 && tenant.enforcement.admission !== 'DENY') {
        yield about('tenant', tenant, 'queue-exceeds-quota',
          `only the queue keeps its ${tenant.namespaces.length} namespaces within the grant on '${name}', and its admission lets pods bypass the queue; enforce admission`);
      }
      if (holding.grant.split && !holding.grant.group && tenant.namespaces.length > 1) {
        yield about('tenant', tenant, 'queue-exceeds-quota',
          `its queue on '${name}' admits the whole grant in any namespace, where the split then refuses pods; remove the split and let the queue divide the grant`);
      }
    }
    // Each queue has a flavor for its own pool and one for each CPU pool.
    const shared = holdings.filter(({ pool }) => !pool.gpu).length + Number(needsAnyNodeFlavor(tenant));
    const allowances = queued.length * shared + holdings.filter(({ pool }) => isQueued(settings, pool)).length;
    if (allowances > 1 && ('requests.cpu' in tenant.caps || 'requests.memory' in tenant.caps)) {
      yield about('tenant', tenant, 'queue-exceeds-quota',
        `Kueue counts its CPU and memory caps ${tenant.defaultQueue ? 'for pods with and without GPUs' : `on each of its ${holdings.length} pools`} apart, so it can admit what the quota refuses; leave room in the caps, or remove them`);
    }
  }
}

function* defaultQueueFindings(settings: ClusterSettings, tenant: TenantModel, holdings: readonly Holding[]): Iterable<ModelFinding> {
  const unqueued = holdings.find(({ pool }) => pool.gpu && !isQueued(settings, pool));
  if (tenant.defaultQueue && unqueued) {
    yield about('tenant', tenant, 'queue-invalid',
      `Kueue would put its pods for the unqueued pool '${unqueued.pool.name}' in its default queue too, where they would wait forever; `
      + 'give that pool to another tenant, or drop the default queue');
  } else if (tenant.defaultQueue && !defaultQueueOf(settings, holdings)) {
    yield about('tenant', tenant, 'default-pool-needed', 'its default queue needs one pool with GPUs; grant one, or mark one grant isDefault');
  }
}
