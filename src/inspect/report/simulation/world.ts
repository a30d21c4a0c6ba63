import { SimNamespace, SimPool, SimQuota, SimSlot, World } from './types';
import { isEmpty } from '../../../model/collections';
import { KubeObject } from '../../../model/kube-object';
import { LABELS } from '../../../model/names';
import { routesOf } from '../../../model/placement';
import { quotaKeyOf } from '../../../model/quotas';
import { PoolModel, TenantModel } from '../../../model/types';
import { describeAmount, GPUS, gpuUnitsOf, layoutsPerGpu, namedNodes, nodeCount, SHARES } from '../../../model/units';
import { Conformance } from '../../conformance';
import { arePodsJudged } from '../../conformance/safeguards';
import { at, listAt, textAt } from '../../fields';
import { limitsOf } from '../../resource-quotas';
import { takersOf } from '../takers';
import { describePool } from '../wording';

/** Puts gpu-2 before gpu-10. */
const byNumber = new Intl.Collator('en', { numeric: true }).compare;

/** Quotas come from the ResourceQuotas themselves, and grants bind only where admission is in force, so edits show in the simulator. */
export function worldOf(conformance: Conformance): World {
  const { settings, pools, tenants } = conformance.model;
  const simulated = pools.filter(({ gpu }) => gpu).map((pool) => simPool(conformance, pool));
  const keys = new Set(simulated.flatMap(({ units }) => units.map(({ quotaKey }) => quotaKey)));
  return {
    pools: simulated,
    namespaces: tenants.flatMap((tenant) => tenant.namespaces.map((namespace) => simNamespace(conformance, tenant, namespace, keys))),
    claims: settings.allocation === 'DRA',
    queueing: settings.queueing !== undefined,
  };
}

function simPool(conformance: Conformance, pool: PoolModel): SimPool {
  return {
    name: pool.name,
    description: describePool({ division: pool.division.kind, gpu: pool.gpu?.name, gpusPerNode: pool.gpusPerNode, nodes: nodeCount(pool) }),
    nodeCount: nodeCount(pool),
    nodeNames: [...namedNodes(pool)].sort(byNumber),
    gpus: slotsOf(pool),
    units: gpuUnitsOf(pool).map((unit) => ({
      id: unit.id,
      noun: describeAmount(unit.id, 1).slice('1 '.length),
      perNode: unit.perNode,
      shared: unit.shared,
      quotaKey: quotaKeyOf(conformance.model.settings, pool, unit),
      takers: takersOf(conformance, pool, unit),
    })),
  };
}

function slotsOf({ division, gpusPerNode, gpu }: PoolModel): SimSlot[][] {
  const replicas = division.replicas ?? 1;
  const replicated = (unit: string, count: number, size: number): SimSlot[] => Array.from({ length: count * replicas }, () => ({ unit, size: size / replicas }));
  return layoutsPerGpu(division, gpusPerNode).map((layout) => {
    if (division.kind === 'time-sliced' || division.kind === 'mps') {
      return replicated(SHARES, 1, 1);
    }
    const sizeOf = (profile: string): number => (gpu?.mig?.profiles.find(({ name }) => name === profile)?.memorySlices ?? 1) / (gpu?.mig?.memorySlices ?? 1);
    const slices = Object.entries(layout).flatMap(([profile, count]) => replicated(profile, count, sizeOf(profile)));
    return isEmpty(layout) ? [{ unit: GPUS, size: 1 }] : slices.sort((a, b) => b.size - a.size);
  });
}

function simNamespace(conformance: Conformance, tenant: TenantModel, name: string, keys: ReadonlySet<string>): SimNamespace {
  const { model, objects } = conformance;
  const judged = arePodsJudged(conformance, tenant);
  const quotas = objects.inNamespace('ResourceQuota', name);
  // Admission takes a namespace without this quota for one whose tenant was removed.
  const isRemoved = judged && !quotas.some(({ metadata }) => metadata.labels?.[LABELS.active] === 'true');
  return {
    name,
    tenant: tenant.name,
    judged,
    grants: (isRemoved || tenant.suspended ? [] : routesOf(model, tenant, name)).map(({ pool, units, priorityClass }) => (
      { pool, units: units.filter(({ kind }) => kind !== 'extra').map(({ id }) => id), priorityClass }
    )),
    quotas: quotas.map((quota) => ({
      name: quota.metadata.name,
      ...classesCountedBy(quota),
      hard: Object.fromEntries([...limitsOf(quota)].filter(([key]) => keys.has(key))),
    })),
  };
}

/** The pods that a quota counts, by their priority class. A scope that we do not follow counts none. */
function classesCountedBy(quota: KubeObject): Pick<SimQuota, 'priorityClasses' | 'exceptClasses'> {
  const [scopes, expressions] = [listAt(quota, 'spec', 'scopes'), listAt(quota, 'spec', 'scopeSelector', 'matchExpressions')];
  if (scopes.length + expressions.length === 0) {
    return {};
  }
  const isByClass = scopes.length === 0 && expressions.length === 1 && at(expressions[0], 'scopeName') === 'PriorityClass';
  const operator = isByClass ? at(expressions[0], 'operator') : undefined;
  const classes = listAt(expressions[0], 'values').map((name) => textAt(name));
  return operator === 'NotIn' ? { exceptClasses: classes } : { priorityClasses: operator === 'In' ? classes : [] };
}
