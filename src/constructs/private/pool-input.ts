import { cores, extraResources, gpuSpec, internalOf, kibibytes } from './common-props';
import { DivisionInput, divisionOf, MIG_CHECKS, retainedDivisions, sharingChecks } from './division-input';
import { checkNodeLabels, distinctTaints, taintList } from './node-input';
import { Division } from '../../hardware/division';
import { GpuSpec } from '../../hardware/gpu-spec';
import { Checked, flag, Given, optional, PropChecks, propsOf, wholeNumber } from '../../model/input';
import { poolSelector, startupTaints, toleratedTaints } from '../../model/membership';
import { all } from '../../model/mistakes';
import { poolLabelKey, poolTaintKey } from '../../model/names';
import { dnsLabel, dnsSubdomain, extendedResource, labels } from '../../model/syntax';
import { ClusterSettings, NodeSource, PoolModel } from '../../model/types';
import { gpuUnitsOf, MAX_GPUS_PER_NODE } from '../../model/units';
import { NVIDIA } from '../../nvidia/names';
import { NVLINK } from '../../nvidia/nvlink';
import { atLeast } from '../../util/versions';
import { MigPartitionedPoolProps, NodeSize, PoolProps, SharedPoolProps, WholeGpuPoolProps } from '../pool-props';

/** Marks the props of an isolated tenant's own pool. */
export const OWNER = Symbol('owner');

type Kind = Division['kind'];

const COMMON_CHECKS = {
  nodes: internalOf<NodeSource>('_source', 'a factory of Nodes, such as Nodes.named([...])'),
  tainted: flag(true),
  extraNodeLabels: labels,
  extraNodeTaints: taintList,
  extraResources,
  externalQueues: flag(false),
} satisfies PropChecks<PoolProps>;

function cardFor(kind: Kind): (given: Given) => GpuSpec {
  return (given) => {
    const gpu = gpuSpec(given);
    const reason =
      `the ${gpu.name} cannot be divided: ` +
      "MIG, time-slicing and MPS are NVIDIA's, and no other stack is configured";
    return gpu.resource && kind !== 'whole'
      ? given.refuse('unsupported-combination', reason, 'use a WholeGpuPool')
      : gpu;
  };
}

const gpuChecks = (kind: Kind) => ({
  ...COMMON_CHECKS,
  gpu: cardFor(kind),
  gpusPerNode: wholeNumber(1, MAX_GPUS_PER_NODE),
  resourceName: optional(extendedResource),
  retainedConfigs: retainedDivisions(kind),
  nodeSize: optional(nodeSize),
});

const sharedChecks = (kind: Kind) =>
  ({ ...gpuChecks(kind), ...sharingChecks(kind) }) satisfies PropChecks<SharedPoolProps>;

export const POOL_CHECKS = {
  'cpu': COMMON_CHECKS,
  'whole': {
    ...gpuChecks('whole'),
    sandboxRuntimeClass: optional(dnsSubdomain),
    multiNodeNvLink: flag(false),
  } satisfies PropChecks<WholeGpuPoolProps>,
  'mig': { ...gpuChecks('mig'), ...MIG_CHECKS, ...sharingChecks('mig') } satisfies PropChecks<MigPartitionedPoolProps>,
  'time-sliced': sharedChecks('time-sliced'),
  'mps': sharedChecks('mps'),
};

type PoolInput = Checked<typeof COMMON_CHECKS> & Partial<Checked<typeof POOL_CHECKS.whole>> & DivisionInput;

export const poolName = (given: Given, id: string): string => dnsLabel(given.as(id, 'the id, which names the pool,'));

/** @param given the pool's props */
export function poolModel(given: Given, settings: ClusterSettings, id: string, kind: Kind): PoolModel {
  const [name, props] = all(
    () => poolName(given, id),
    (): PoolInput => propsOf(given, POOL_CHECKS[kind]),
  );
  const { gpu, gpusPerNode = 0, retainedConfigs: retained = [] } = props;
  const pool: PoolModel = {
    name,
    ...(gpu
      ? { gpu, gpusPerNode, division: divisionOf(given, kind, props), retained }
      : { division: { kind }, retained, gpusPerNode }),
    nodes: props.nodes,
    resourceName: props.resourceName ?? gkeResourceName(settings, kind),
    nodeSize: props.nodeSize,
    extraResources: props.extraResources,
    extraLabels: props.extraNodeLabels,
    extraTaints: props.extraNodeTaints,
    tainted: props.tainted,
    sandboxRuntimeClass: props.sandboxRuntimeClass,
    multiNodeNvLink: props.multiNodeNvLink || undefined,
    externalQueues: props.externalQueues || undefined,
    owner: (given.value as { [OWNER]?: string })[OWNER],
    acknowledged: {},
  };
  all(
    () => checkVendor(given, settings, pool),
    () => checkNvLink(given.prop('multiNodeNvLink'), settings, pool),
    () => checkResourceName(given.prop('resourceName').as(pool.resourceName), settings, pool),
    () => checkOwnKeys(given, settings, pool),
    () => checkNodeLabels(given, settings, pool),
  );
  return pool;
}

function nodeSize(given: Given): PoolModel['nodeSize'] {
  const { cpu, memory } = propsOf(given.section(), { cpu: cores, memory: kibibytes } satisfies PropChecks<NodeSize>);
  return { cores: cpu, kibibytes: memory };
}

/** GKE's own device plugin has one name for whole GPUs, shares and slices. */
function gkeResourceName({ gke, gpuStack, allocation }: ClusterSettings, kind: Kind): string | undefined {
  const isDivided = kind !== 'whole' && kind !== 'cpu';
  return gke && gpuStack === 'EXTERNAL' && allocation === 'DEVICE_PLUGIN' && isDivided ? NVIDIA.gpu : undefined;
}

const NEED_NVIDIA = ['sandboxRuntimeClass', 'multiNodeNvLink', 'resourceName', 'retainedConfigs'];

function checkVendor(given: Given, { allocation }: ClusterSettings, { gpu }: PoolModel): void {
  if (!gpu?.resource) {
    return;
  }
  const misplaced = NEED_NVIDIA.find((prop) => given.prop(prop).value);
  if (misplaced) {
    given
      .prop(misplaced)
      .refuse(
        'unsupported-combination',
        `${misplaced} needs NVIDIA's stack, which does not serve the ${gpu.name}`,
        'remove it',
      );
  }
  if (allocation === 'DRA') {
    const reason = `under DRA every pool is claimed from NVIDIA's driver, which does not serve the ${gpu.name}`;
    given.prop('gpu').refuse('unsupported-combination', reason, 'use the device plugin');
  }
}

function checkNvLink(given: Given, { kubernetesVersion }: ClusterSettings, pool: PoolModel): void {
  if (pool.multiNodeNvLink && pool.sandboxRuntimeClass) {
    given.refuse(
      'unsupported-combination',
      'a sandbox cannot join a ComputeDomain',
      'remove multiNodeNvLink or the sandbox',
    );
  }
  if (pool.multiNodeNvLink && !atLeast(kubernetesVersion, NVLINK.oldestKubernetes)) {
    const reason = `ComputeDomains need Kubernetes ${NVLINK.oldestKubernetes}, and this is ${kubernetesVersion}`;
    given.refuse('unsupported-combination', reason, 'upgrade it, or remove multiNodeNvLink');
  }
}

function checkResourceName(given: Given, { gpuStack, allocation }: ClusterSettings, pool: PoolModel): void {
  if (pool.resourceName === undefined) {
    return;
  }
  if (gpuStack !== 'EXTERNAL' || allocation === 'DRA') {
    const objection = 'but only an external device plugin can advertise a name of its own';
    given.reject('unsupported-combination', 'remove it, or see renameShares', objection);
  }
  if (!pool.resourceName.startsWith(NVIDIA.prefix)) {
    given.reject('invalid-name', `use a name under ${NVIDIA.prefix}, since admission checks only those`);
  }
  if (gpuUnitsOf(pool).length > 1) {
    const objection = "but one name cannot tell this pool's several kinds of slice apart";
    given.reject('unsupported-combination', 'use one profile in a pool', objection);
  }
}

function checkOwnKeys(given: Given, settings: ClusterSettings, pool: PoolModel): void {
  const existing = pool.nodes.kind === 'existing' ? pool.nodes : { labels: {}, taints: [] };
  const taints = [...pool.extraTaints, ...existing.taints, ...startupTaints(pool)];
  const [taken] = [
    ...Object.keys(pool.extraLabels).filter((key) => Object.hasOwn(poolSelector(settings, pool), key)),
    ...Object.keys({ ...pool.extraLabels, ...existing.labels }).filter((key) => key === poolLabelKey(settings)),
    ...taints.map(({ key }) => key).filter((key) => key === poolTaintKey(settings)),
  ];
  if (taken !== undefined) {
    const fix = "use another, or Nodes.provisioned for nodes that carry the library's own marks";
    given.refuse('reserved-name', `the key '${taken}' already marks a pool's nodes`, fix);
  }
  distinctTaints(given, [...toleratedTaints(settings, pool), ...startupTaints(pool)]);
}
