import { sortedUnique } from './collections';
import { grantedUnits, Holding, isConfined } from './holdings';
import { anyNodeFlavorName, poolObjectName, resourceQuotaKey } from './names';
import { canonicalCount } from './quantity';
import { ClusterSettings, PoolModel, QueueingModel, TenantModel } from './types';

/** Stands for no limit. Kueue adds these up over a cohort in 64 bits, CPU in thousandths. */
const UNLIMITED = { count: '1G', bytes: '256Ti' };

export interface QueuedResource {
  readonly name: string;
  readonly nominalQuota: string;
  readonly borrowingLimit: string;
}

export interface QueuedFlavor {
  readonly name: string;
  readonly resources: readonly QueuedResource[];
}

export function isQueued({ queueing }: ClusterSettings, pool: PoolModel): boolean {
  return queueing !== undefined && pool.gpu !== undefined && (queueing.pools?.includes(pool.name) ?? true);
}

/** The grant whose queue takes workloads that name none: the default with GPUs, or the only one. */
export function defaultQueueOf(settings: ClusterSettings, holdings: readonly Holding[]): Holding | undefined {
  const queued = holdings.filter(({ pool, tenant }) => tenant.defaultQueue && isQueued(settings, pool));
  return queued.length === 1 ? queued[0] : queued.find(({ grant }) => grant.isDefault);
}

/** A default queue also takes pods without a GPU, which must not be sent to GPU nodes unless the tenant is confined to them. */
export function needsAnyNodeFlavor(tenant: TenantModel): boolean {
  return tenant.defaultQueue === true && !isConfined(tenant);
}

/**
 * The quotas of a tenant's queue on one pool. A job is admitted whole, so its pods without a GPU, such as a Ray head,
 * need a flavor for each of the tenant's CPU pools. Those come first, since a pod gets the first flavor that fits.
 * Kueue holds back a workload that requests anything uncovered, so CPU, memory and the like are covered too.
 */
export function queuedFlavors(queueing: QueueingModel, holding: Holding, allHoldings: readonly Holding[]): QueuedFlavor[] {
  const holdings = [...allHoldings.filter(({ pool }) => !pool.gpu), holding];
  const granted = sortedUnique(holdings.flatMap((held) => grantedUnits(held).map(({ resource }) => resource)));
  const unrationed = queueing.unrationed.filter((name) => !granted.includes(name)).map((name): QueuedResource => ({
    name,
    nominalQuota: holding.tenant.caps[resourceQuotaKey(name)] ?? (name === 'cpu' || name.includes('/') ? UNLIMITED.count : UNLIMITED.bytes),
    borrowingLimit: '0',
  }));
  const flavors = holdings.map((held) => (
    { name: poolObjectName(held.pool.name), resources: [...granted.map((name) => grantedQuota(held, name)), ...unrationed] }
  ));
  if (!needsAnyNodeFlavor(holding.tenant)) {
    return flavors;
  }
  const noDevices = granted.map((name) => ({ name, nominalQuota: '0', borrowingLimit: '0' }));
  return [{ name: anyNodeFlavorName(holding.tenant.name), resources: [...noDevices, ...unrationed] }, ...flavors];
}

function grantedQuota(holding: Holding, name: string): QueuedResource {
  const { amounts, guaranteed } = holding.grant;
  const unit = grantedUnits(holding).find(({ resource }) => resource === name);
  const cap = unit ? amounts[unit.id] : 0;
  // An extra resource takes no guarantee, and a job that had to borrow one could not reclaim its GPUs.
  const nominal = !unit || unit.kind === 'extra' ? cap : guaranteed[unit.id] ?? 0;
  return { name, nominalQuota: canonicalCount(nominal), borrowingLimit: canonicalCount(cap - nominal) };
}
