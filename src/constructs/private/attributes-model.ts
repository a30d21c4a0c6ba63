// A description of a tenant's grants as a small cluster, so that the real validation and routing apply to it.
import { internalOf } from './common-props';
import type { GpuModel } from '../gpu-model';
import { clusterSettings } from './cluster-input';
import { amountsInput, grantModel } from './grant-input';
import { distinctTaints } from './node-input';
import { tenantModel } from './tenant-input';
import { GpuSpec, MigLayout, MPS_MAX_REPLICAS } from '../../hardware/gpu-spec';
import { isEmpty, sortedBy, unlessEmpty } from '../../model/collections';
import { checkProps, fail, flag, listOf, optional, wholeNumber } from '../../model/input';
import { poolLabelKey, poolTaintKey } from '../../model/names';
import { findingsOf } from '../../model/rules';
import { dnsLabel, dnsSubdomain, extendedResource, labels, taint } from '../../model/syntax';
import { ClusterModel, ClusterSettings, Counts, PoolModel, TenantModel } from '../../model/types';
import { GPUS, MAX_GPUS_PER_NODE, MAX_TIME_SLICES, SHARES } from '../../model/units';
import { GpuTenantAttributes, GrantAttributes } from '../tenant-attributes';

/** Its memory of 0 tells placement that the size is not known. */
const UNKNOWN_GPU: GpuSpec = { name: 'unknown', memoryGb: 0, productLabels: [], mpsMaxReplicas: MPS_MAX_REPLICAS };

/** The pools' sizes are not described, so each has nodes enough for any grant. */
const ENOUGH_NODES = 1_000_000_000;

export function modelFromAttributes(where: string, id: string, attributes: GpuTenantAttributes): ClusterModel {
  checkProps(where, attributes, ['grants', 'namespace', 'runtimeClass', 'queueing', 'dra']);
  const name = dnsLabel(where, 'namespace', attributes.namespace ?? id);
  const settings: ClusterSettings = {
    ...clusterSettings(where, name, { kubernetesVersion: '1.34' }),
    allocation: flag(where, 'dra', attributes.dra, false) ? 'DRA' : 'DEVICE_PLUGIN',
    queueing: flag(where, 'queueing', attributes.queueing, false) ? { priorities: {}, unrationed: [], maxGraceSeconds: 0 } : undefined,
  };
  let tenant: TenantModel = { ...tenantModel(where, settings, 'described', { runtimeClass: attributes.runtimeClass }), name, namespaces: [name] };
  const pools = listOf(where, 'grants', attributes.grants, (_, prop, value) => {
    const pool = poolOf(`${where} ${prop}`, settings, value as GrantAttributes);
    const { gpus, shares, slices, extraResources, isDefault } = value as GrantAttributes;
    const grant = grantModel(`${where} ${prop}`, pool, tenant, { gpus, shares, slices: slices && unlessEmpty(slices), extraResources, isDefault });
    tenant = { ...tenant, grants: sortedBy([...tenant.grants, grant], (held) => held.pool) };
    return pool;
  });

  const model = { settings, pools: sortedBy(pools, (pool) => pool.name), tenants: [tenant] };
  const error = findingsOf(model).find(({ stopsSynthesis }) => stopsSynthesis);
  return error ? fail(where, error.id, `${error.subject.kind} '${error.subject.name}': ${error.message}`) : model;
}

function poolOf(where: string, settings: ClusterSettings, grant: GrantAttributes): PoolModel {
  checkProps(where, grant, [
    'poolName', 'gpus', 'shares', 'slices', 'extraResources', 'gpu', 'gpusPerNode', 'resourceName', 'sharedSlices', 'nodeSelector', 'nodeTaints',
    'sandboxRuntimeClass', 'isDefault',
  ]);
  const name = dnsLabel(where, 'poolName', grant.poolName);
  const sandboxRuntimeClass = optional(where, 'sandboxRuntimeClass', grant.sandboxRuntimeClass, dnsSubdomain);
  if (sandboxRuntimeClass !== undefined && grant.gpusPerNode === undefined) {
    fail(where, 'invalid-count', 'a sandbox takes all the GPUs of a node, and gpusPerNode is not given; add it');
  }
  const selector = labels(where, 'nodeSelector', grant.nodeSelector ?? { [poolLabelKey(settings)]: name });
  if (isEmpty(selector)) {
    fail(where, 'invalid-value', 'nodeSelector is empty, which would match every node; give the pool\'s labels, or leave it out');
  }
  const taints = distinctTaints(where, listOf(where, 'nodeTaints', grant.nodeTaints ?? [{ key: poolTaintKey(settings), value: name, effect: 'NoSchedule' }], taint));
  const amounts = amountsInput(where, grant);
  return {
    name,
    ...hardwareOf(where, grant, amounts),
    retained: [],
    nodes: { kind: 'existing', count: ENOUGH_NODES, labels: selector, taints },
    resourceName: optional(where, 'resourceName', grant.resourceName, extendedResource),
    extraResources: Object.fromEntries(Object.entries(amounts).filter(([unit]) => unit.includes('/'))),
    extraLabels: {},
    extraTaints: [],
    tainted: false,
    sandboxRuntimeClass,
    acknowledged: {},
  };
}

/** The division is not described either, so a node has as much of each granted unit as such a node could. */
function hardwareOf(where: string, grant: GrantAttributes, amounts: Counts): Pick<PoolModel, 'division' | 'gpu' | 'gpusPerNode'> {
  const gpu = optional(where, 'gpu', grant.gpu, (...args) => internalOf<GpuModel, '_spec'>(...args, '_spec', 'a GpuModel, such as GpuModel.H100_80GB')) ?? UNKNOWN_GPU;
  const gpusPerNode = wholeNumber(where, 'gpusPerNode', grant.gpusPerNode ?? MAX_GPUS_PER_NODE, 1, MAX_GPUS_PER_NODE);
  const isShared = flag(where, 'sharedSlices', grant.sharedSlices, false);
  const profiles = Object.keys(grant.slices ?? {});
  if (SHARES in amounts) {
    return { gpu, gpusPerNode, division: { kind: 'time-sliced', replicas: MAX_TIME_SLICES } };
  }
  if (profiles.length === 0) {
    return GPUS in amounts ? { gpu, gpusPerNode, division: { kind: 'whole' } } : { gpusPerNode: 0, division: { kind: 'cpu' } };
  }
  const mostOf = (profile: string): number | undefined => (
    gpu === UNKNOWN_GPU ? amounts[profile] : gpu.mig?.profiles.find(({ name }) => name === profile)?.maxInstances
  );
  const fullest = Object.fromEntries(profiles.flatMap((profile) => [mostOf(profile) ?? []].flat().map((most) => [profile, most])));
  const layouts = [fullest, ...GPUS in amounts ? [{}] : []].flatMap((layout) => Array<MigLayout>(gpusPerNode).fill(layout));
  return { gpu, gpusPerNode: layouts.length, division: { kind: 'mig', layouts, replicas: isShared ? MAX_TIME_SLICES : undefined } };
}
