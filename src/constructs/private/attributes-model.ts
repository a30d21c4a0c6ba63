// A description of a tenant's grants as a small cluster, so that the real validation and routing apply to it.
import { clusterInput } from './cluster-input';
import { gpuSpec } from './common-props';
import { AMOUNT_CHECKS, amountsByUnit, grantModel } from './grant-input';
import { distinctTaints, nodeSelector } from './node-input';
import { tenantModel } from './tenant-input';
import { GpuSpec, MigLayout, MPS_MAX_REPLICAS } from '../../hardware/gpu-spec';
import { Counts } from '../../kube/object';
import { priorityClass } from '../../model/exceptions';
import {
  Checked,
  fail,
  flag,
  Given,
  listOf,
  optional,
  PropChecks,
  propsOf,
  setOf,
  wholeNumber,
  withDefault,
} from '../../model/input';
import { mapAll } from '../../model/mistakes';
import { poolLabelKey, poolTaintKey } from '../../model/names';
import { NO_PRIORITY } from '../../model/priorities';
import { findingsOf } from '../../model/rules';
import { dnsLabel, dnsSubdomain, extendedResource, taint } from '../../model/syntax';
import { ClusterModel, ClusterSettings, PoolModel, TenantModel } from '../../model/types';
import { GPUS, MAX_GPUS_PER_NODE, MAX_TIME_SLICES, SHARES } from '../../model/units';
import { sortedBy, sortedUnique, unlessEmpty } from '../../util/collections';
import { GpuTenantAttributes, GrantAttributes } from '../tenant-attributes';

/** Its memory of 0 tells placement that the size is not known. */
const UNKNOWN_GPU: GpuSpec = { name: 'unknown', memoryGb: 0, productLabels: [], mpsMaxReplicas: MPS_MAX_REPLICAS };

/** The pools' sizes are not described, so each has nodes enough for any grant. */
const ENOUGH_NODES = 1_000_000_000;

const GRANT_CHECKS = {
  poolName: dnsLabel,
  ...AMOUNT_CHECKS,
  gpu: optional(gpuSpec),
  gpusPerNode: withDefault(MAX_GPUS_PER_NODE, wholeNumber(1, MAX_GPUS_PER_NODE)),
  resourceName: optional(extendedResource),
  sharedSlices: flag(false),
  nodeSelector: withDefault(
    undefined,
    optional((given) => nodeSelector(given, "give the pool's labels, or leave it out")),
  ),
  nodeTaints: withDefault(
    undefined,
    optional((given) => distinctTaints(given, listOf(taint)(given))),
  ),
  sandboxRuntimeClass: optional(dnsSubdomain),
  isDefault: flag(false),
} satisfies PropChecks<GrantAttributes>;

type DescribedGrant = Checked<typeof GRANT_CHECKS>;

function sandboxHasSize({ sandboxRuntimeClass }: DescribedGrant, given: Given): void {
  const size = given.prop('gpusPerNode');
  if (sandboxRuntimeClass !== undefined && size.value === undefined) {
    size.refuse('invalid-count', 'a sandbox takes all the GPUs of a node, and gpusPerNode is not given', 'add it');
  }
}

export function modelFromAttributes(where: string, id: string, attributes: GpuTenantAttributes): ClusterModel {
  const describedGrant = (item: Given): [Given, DescribedGrant] => [
    item.section(),
    propsOf(item.section(), GRANT_CHECKS, [sandboxHasSize]),
  ];
  const {
    grants,
    namespace: name,
    runtimeClass,
    priorityLevels,
    defaultPriorityLevel,
    queueing,
    dra,
  } = propsOf(new Given(where, attributes), {
    grants: listOf(describedGrant),
    namespace: withDefault(id, dnsLabel),
    runtimeClass: optional(dnsSubdomain),
    priorityLevels: setOf(priorityClass),
    defaultPriorityLevel: optional(priorityClass),
    queueing: flag(false),
    dra: flag(false),
  } satisfies PropChecks<GpuTenantAttributes>);
  const levels = sortedUnique([...priorityLevels, ...(defaultPriorityLevel ? [defaultPriorityLevel] : [])]);
  const settings: ClusterSettings = {
    ...clusterInput(where, name, { kubernetesVersion: '1.34' }).settings,
    defaultPriorityClass: defaultPriorityLevel,
    priorityClasses: priorityLevels,
    // Placing needs only their names.
    priorityLevels: levels.map((level) => ({ name: level, ...NO_PRIORITY, existing: true })),
    allocation: dra ? 'DRA' : 'DEVICE_PLUGIN',
    queueing: queueing ? { priorities: {}, unrationed: [], maxGraceSeconds: 0 } : undefined,
  };
  const alone = { settings, ownerOf: () => undefined };
  let tenant: TenantModel = {
    ...tenantModel(new Given(where, { runtimeClass }), alone, 'described'),
    name,
    namespaces: [name],
  };
  const pools = mapAll(grants, ([given, described]) => {
    const pool = poolOf(settings, described);
    const { gpus, shares, slices, extraResources, isDefault } = described;
    const options = { gpus, shares, slices: unlessEmpty(slices), extraResources, isDefault };
    const grant = grantModel(given.as(options), pool, tenant);
    tenant = { ...tenant, grants: sortedBy([...tenant.grants, grant], (held) => held.pool) };
    return pool;
  });

  const model = { settings, pools: sortedBy(pools, (pool) => pool.name), tenants: [tenant] };
  const error = findingsOf(model).find(({ stopsSynthesis }) => stopsSynthesis);
  return error ? fail(where, error.id, `${error.subject.kind} '${error.subject.name}': ${error.message}`) : model;
}

function poolOf(settings: ClusterSettings, grant: DescribedGrant): PoolModel {
  const { poolName: name, resourceName, sandboxRuntimeClass } = grant;
  const selector = grant.nodeSelector ?? { [poolLabelKey(settings)]: name };
  const taints = grant.nodeTaints ?? [{ key: poolTaintKey(settings), value: name, effect: 'NoSchedule' }];
  const amounts = amountsByUnit(grant);
  return {
    name,
    ...hardwareOf(grant, amounts),
    retained: [],
    nodes: { kind: 'existing', count: ENOUGH_NODES, labels: selector, taints },
    resourceName,
    extraResources: Object.fromEntries(Object.entries(amounts).filter(([unit]) => unit.includes('/'))),
    extraLabels: {},
    extraTaints: [],
    tainted: false,
    sandboxRuntimeClass,
    acknowledged: {},
  };
}

/** The division is not described either, so a node has as much of each granted unit as such a node could. */
function hardwareOf(grant: DescribedGrant, amounts: Counts): Pick<PoolModel, 'division' | 'gpu' | 'gpusPerNode'> {
  const { gpu = UNKNOWN_GPU, gpusPerNode, sharedSlices: isShared } = grant;
  const profiles = Object.keys(grant.slices);
  if (SHARES in amounts) {
    return { gpu, gpusPerNode, division: { kind: 'time-sliced', replicas: MAX_TIME_SLICES } };
  }
  if (profiles.length === 0) {
    return GPUS in amounts
      ? { gpu, gpusPerNode, division: { kind: 'whole' } }
      : { gpusPerNode: 0, division: { kind: 'cpu' } };
  }
  const mostOf = (profile: string): number | undefined =>
    gpu === UNKNOWN_GPU ? amounts[profile] : gpu.mig?.profiles.find(({ name }) => name === profile)?.maxInstances;
  const fullest = Object.fromEntries(
    profiles.flatMap((profile) => [mostOf(profile) ?? []].flat().map((most) => [profile, most])),
  );
  const layouts = [fullest, ...(GPUS in amounts ? [{}] : [])].flatMap((layout) =>
    Array<MigLayout>(gpusPerNode).fill(layout),
  );
  return {
    gpu,
    gpusPerNode: layouts.length,
    division: { kind: 'mig', layouts, replicas: isShared ? MAX_TIME_SLICES : undefined },
  };
}
