import { SimGrant, SimNamespace, SimPool, SimSlot, World } from './types';
import { containerRangeOf } from '../../../kube/limit-range';
import { limitsOf, scopesOf } from '../../../kube/quota';
import { guaranteedOnPool } from '../../../model/groups';
import { holdingsOf } from '../../../model/holdings';
import { LABELS } from '../../../model/names';
import { loanRoutesOf, Route, routesOf } from '../../../model/placement';
import { levelsOf, NO_PRIORITY, ordinaryPriority } from '../../../model/priorities';
import { isQueued } from '../../../model/queues';
import { quotaKeyOf } from '../../../model/quotas';
import { ClusterModel, PoolModel, TenantModel } from '../../../model/types';
import { describeAmount, GPUS, gpuUnitsOf, layoutsPerGpu, namedNodes, nodeCount, SHARES } from '../../../model/units';
import { Conformance } from '../../../readings/conformance';
import { arePodsJudged } from '../../../readings/conformance/safeguards';
import { isEmpty, unlessEmpty } from '../../../util/collections';
import { takersOf } from '../takers';
import { describePool } from '../wording';

/** Puts gpu-2 before gpu-10. */
const byNumber = new Intl.Collator('en', { numeric: true }).compare;

/**
 * Quotas come from the ResourceQuotas themselves, and grants bind only where admission is in force, so edits show in
 * the simulator.
 */
export function worldOf(conformance: Conformance): World {
  const { settings, pools, tenants } = conformance.model;
  const simulated = pools.filter(({ gpu }) => gpu).map((pool) => simPool(conformance, pool));
  const keys = new Set(simulated.flatMap(({ units }) => units.map(({ quotaKey }) => quotaKey)));
  return {
    pools: simulated,
    namespaces: tenants.flatMap((tenant) =>
      tenant.namespaces.map((namespace) => simNamespace(conformance, tenant, namespace, keys)),
    ),
    claims: settings.allocation === 'DRA',
  };
}

function simPool(conformance: Conformance, pool: PoolModel): SimPool {
  return {
    name: pool.name,
    description: describePool({
      division: pool.division.kind,
      gpu: pool.gpu?.name,
      gpusPerNode: pool.gpusPerNode,
      nodes: nodeCount(pool),
    }),
    nodeCount: nodeCount(pool),
    nodeNames: [...namedNodes(pool)].sort(byNumber),
    gpus: slotsOf(pool),
    replicas: pool.division.replicas ?? 1,
    isSandboxed: pool.sandboxRuntimeClass !== undefined,
    isQueued: isQueued(conformance.model.settings, pool),
    units: gpuUnitsOf(pool).map((unit) => ({
      id: unit.id,
      noun: describeAmount(unit.id, 1).slice('1 '.length),
      perNode: unit.perNode,
      shared: unit.shared,
      quotaKey: quotaKeyOf(conformance.model.settings, pool, unit),
      takers: takersOf(conformance, pool, unit).map(({ name }) => name),
    })),
  };
}

function slotsOf({ division, gpusPerNode, gpu }: PoolModel): SimSlot[][] {
  const replicas = division.replicas ?? 1;
  const replicated = (unit: string, count: number, size: number): SimSlot[] =>
    Array.from({ length: count * replicas }, () => ({ unit, size: size / replicas }));
  return layoutsPerGpu(division, gpusPerNode).map((layout) => {
    if (division.kind === 'time-sliced' || division.kind === 'mps') {
      return replicated(SHARES, 1, 1);
    }
    const sizeOf = (profile: string): number =>
      (gpu?.mig?.profiles.find(({ name }) => name === profile)?.memorySlices ?? 1) / (gpu?.mig?.memorySlices ?? 1);
    const slices = Object.entries(layout).flatMap(([profile, count]) => replicated(profile, count, sizeOf(profile)));
    return isEmpty(layout) ? [{ unit: GPUS, size: 1 }] : slices.sort((a, b) => b.size - a.size);
  });
}

function simNamespace(
  conformance: Conformance,
  tenant: TenantModel,
  name: string,
  keys: ReadonlySet<string>,
): SimNamespace {
  const { model, objects } = conformance;
  const judged = arePodsJudged(conformance, tenant);
  const quotas = objects.inNamespace('ResourceQuota', name);
  const { requests, limits } = containerRangeOf(objects.inNamespace('LimitRange', name));
  // Admission takes a namespace without this quota for one whose tenant was removed.
  const isRemoved = judged && !quotas.some(({ metadata }) => metadata.labels?.[LABELS.active] === 'true');
  return {
    name,
    tenant: tenant.name,
    judged,
    closed: judged && tenant.suspended ? 'suspended' : isRemoved ? 'removed' : undefined,
    grants: [...routesOf(model, tenant, name), ...loanRoutesOf(model, tenant, name)]
      .filter(({ gpuMemoryGb }) => gpuMemoryGb !== undefined)
      .map((route) => simGrant(model, tenant, route)),
    priorities: [
      { ...(ordinaryPriority(model.settings) ?? NO_PRIORITY), name: '' },
      ...levelsOf(model.settings, tenant).sort((a, b) => b.value - a.value),
    ],
    defaults: { requests: unlessEmpty(requests), limits: unlessEmpty(limits) },
    quotas: quotas.map((quota) => ({
      name: quota.metadata.name,
      scopes: scopesOf(quota),
      hard: Object.fromEntries([...limitsOf(quota)].filter(([key]) => keys.has(key))),
    })),
  };
}

function simGrant(
  model: ClusterModel,
  tenant: TenantModel,
  { pool, group, loan, units, priorityClass }: Route,
): SimGrant {
  const holding = holdingsOf(model, tenant).find((held) => !loan && held.pool.name === pool);
  return {
    pool,
    via: group,
    isLoan: loan !== undefined,
    units: units.filter(({ kind }) => kind !== 'extra').map(({ id }) => id),
    caps: holding?.grant.amounts ?? loan?.amounts ?? {},
    guaranteed: holding ? guaranteedOnPool(model)(holding) : {},
    priorityClass,
  };
}
