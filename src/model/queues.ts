import { highestCap } from './environments';
import { byGrant, firstOfEachGrant, guaranteedOnPool } from './groups';
import { grantedUnits, Holding, holdingsOf, isConfined } from './holdings';
import { anyNodeFlavorName, CHANNEL_QUOTA, poolObjectName } from './names';
import { holdsNvLink, nvLinkPools } from './nvlink';
import { ClusterModel, ClusterSettings, PoolModel, QueueingModel, TenantModel } from './types';
import { capacityOf } from './units';
import { canonicalCount } from '../kube/quantity';
import { resourceQuotaKey } from '../kube/quota';
import { NVLINK } from '../nvidia/nvlink';
import { sortedUnique } from '../util/collections';

/** Stands for no limit. Kueue adds these up over a cohort in 64 bits, CPU in thousandths. */
const UNLIMITED = { count: '1G', bytes: '256Ti' };

interface QueuedResource {
  readonly name: string;
  readonly nominalQuota: string;
  readonly borrowingLimit: string;
}

interface QueuedFlavor {
  readonly name: string;
  readonly resources: readonly QueuedResource[];
}

export function isQueued({ queueing }: ClusterSettings, pool: PoolModel): boolean {
  const isOpen = pool.gpu !== undefined && !pool.externalQueues;
  return isOpen && queueing !== undefined && (queueing.pools?.includes(pool.name) ?? true);
}

export const hasExternalQueues = ({ pools }: ClusterModel): boolean => pools.some((pool) => pool.externalQueues);

/** With our queues or the user's own. */
export const usesKueue = (model: ClusterModel): boolean =>
  model.settings.queueing !== undefined || hasExternalQueues(model);

/** What Kueue's own configuration must say, so that the queues do what was declared. */
export function kueueConfiguration(model: ClusterModel): Record<string, object> {
  const { settings, tenants } = model;
  const hasChannels = nvLinkPools(model).some((pool) => isQueued(settings, pool));
  const hasWeights = tenants.some(({ queueWeight }) => queueWeight !== undefined);
  return {
    // Kueue has no lasting way to switch this off, and takes a timeout of 0 for its default of 30 minutes.
    waitForPodsReady: { timeout: '87600h', blockAdmission: false },
    ...(hasChannels && {
      resources: { deviceClassMappings: [{ name: CHANNEL_QUOTA, deviceClassNames: [NVLINK.channelClass] }] },
    }),
    ...(hasWeights && {
      fairSharing: { preemptionStrategies: ['LessThanOrEqualToFinalShare', 'LessThanInitialShare'] },
    }),
  };
}

/** The grant whose queue takes workloads that name none: the default with GPUs, or the only one. */
export function defaultQueueOf(settings: ClusterSettings, holdings: readonly Holding[]): Holding | undefined {
  const queued = firstOfEachGrant(holdings).filter(
    ({ pool, tenant }) => tenant.defaultQueue && isQueued(settings, pool),
  );
  return queued.length === 1 ? queued[0] : queued.find(({ grant }) => grant.isDefault);
}

/**
 * A default queue also takes pods without a GPU, which must not be sent to GPU nodes unless the tenant is confined to
 * them.
 */
export function needsAnyNodeFlavor(tenant: TenantModel): boolean {
  return tenant.defaultQueue === true && !isConfined(tenant);
}

/**
 * The quotas of a tenant's queue on one pool or group. A job is admitted whole, so its pods without a GPU, such as a
 * Ray head, need a flavor for each of the tenant's CPU pools. Those come first, since a pod gets the first flavor that
 * fits.
 * Kueue holds back a workload that requests anything uncovered, so CPU, memory and the like are covered too.
 */
export function queuedFlavors(
  model: ClusterModel,
  queueing: QueueingModel,
  tenant: TenantModel,
  granted: string,
): QueuedFlavor[] {
  const all = holdingsOf(model, tenant);
  const holdings = [...all.filter(({ pool }) => !pool.gpu), ...(byGrant(all).get(granted) ?? [])];
  const rationed = sortedUnique(holdings.flatMap((held) => grantedUnits(held).map(({ resource }) => resource)));
  // A channel comes with a node's GPUs, which the queue rations already.
  const unrationed = [...queueing.unrationed, ...(holdsNvLink(holdings) ? [CHANNEL_QUOTA] : [])]
    .filter((name) => !rationed.includes(name))
    .map((name): QueuedResource => ({
      name,
      nominalQuota:
        highestCap(tenant, resourceQuotaKey(name)) ??
        (name === 'cpu' || name === CHANNEL_QUOTA || name.includes('/') ? UNLIMITED.count : UNLIMITED.bytes),
      borrowingLimit: '0',
    }));
  const flavors = holdings.map((held) => ({
    name: poolObjectName(held.pool.name),
    resources: [...rationed.map((name) => grantedQuota(model, held, name)), ...unrationed],
  }));
  if (!needsAnyNodeFlavor(tenant)) {
    return flavors;
  }
  const noDevices = rationed.map((name) => ({ name, nominalQuota: '0', borrowingLimit: '0' }));
  return [{ name: anyNodeFlavorName(tenant.name), resources: [...noDevices, ...unrationed] }, ...flavors];
}

function grantedQuota(model: ClusterModel, holding: Holding, name: string): QueuedResource {
  const [amounts, guaranteed] = [holding.grant.amounts, guaranteedOnPool(model)(holding)];
  const unit = grantedUnits(holding).find(({ resource }) => resource === name);
  // Kueue would admit to a pool of a group that is too small, where the next one has room.
  const cap = unit ? Math.min(amounts[unit.id], holding.grant.group ? capacityOf(holding.pool, unit) : Infinity) : 0;
  // An extra resource takes no guarantee, and a job that had to borrow one could not reclaim its GPUs.
  const nominal = !unit || unit.kind === 'extra' ? cap : (guaranteed[unit.id] ?? 0);
  return { name, nominalQuota: canonicalCount(nominal), borrowingLimit: canonicalCount(Math.max(0, cap - nominal)) };
}
