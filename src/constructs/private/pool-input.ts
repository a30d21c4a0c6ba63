import { extraResources, internalOf } from './common-props';
import type { GpuModel } from '../gpu-model';
import type { Nodes } from '../nodes';
import { checkNodeLabels, distinctTaints, taintsInput } from './node-input';
import { GpuSpec, MigLayout } from '../../hardware/gpu-spec';
import { layoutProblem } from '../../hardware/mig-geometry';
import { isEmpty, uniqueBy } from '../../model/collections';
import { checkProps, fail, flag, listOf, mapOf, optional, show, text, wholeNumber } from '../../model/input';
import { poolSelector, startupTaints, toleratedTaints } from '../../model/membership';
import { NVIDIA, poolLabelKey, poolTaintKey } from '../../model/names';
import { dnsLabel, dnsSubdomain, extendedResource, labels } from '../../model/syntax';
import { ClusterSettings, Division, PoolModel } from '../../model/types';
import { gpuUnitsOf, MAX_GPUS_PER_NODE, MAX_TIME_SLICES } from '../../model/units';
import { GpuPoolProps, PoolProps, RetainedConfig, WholeGpuPoolProps } from '../pool-props';

/** Marks the props of an isolated tenant's own pool. */
export const OWNER = Symbol('owner');

const COMMON_PROPS = ['nodes', 'tainted', 'extraNodeLabels', 'extraNodeTaints', 'extraResources'];
const GPU_PROPS = [...COMMON_PROPS, 'gpu', 'gpusPerNode', 'resourceName', 'retainedConfigs'];
export const POOL_PROPS: Record<Division['kind'], string[]> = {
  'cpu': COMMON_PROPS,
  'whole': [...GPU_PROPS, 'sandboxRuntimeClass'],
  'mig': [...GPU_PROPS, 'slices', 'layouts', 'replicas', 'renameShares'],
  'time-sliced': [...GPU_PROPS, 'replicas', 'renameShares'],
  'mps': [...GPU_PROPS, 'replicas', 'renameShares'],
};

type AnyPoolProps = PoolProps & Partial<WholeGpuPoolProps> & RetainedConfig & { readonly [OWNER]?: string };

export function poolModel(where: string, settings: ClusterSettings, name: string, kind: Division['kind'], props: AnyPoolProps): PoolModel {
  checkProps(where, props, POOL_PROPS[kind]);
  const pool: PoolModel = {
    name: dnsLabel(where, 'the id, which names the pool,', name),
    ...(kind === 'cpu' ? { division: { kind }, retained: [], gpusPerNode: 0 } : gpuParts(where, kind, props as GpuPoolProps & RetainedConfig)),
    nodes: internalOf<Nodes, '_source'>(where, 'nodes', props.nodes, '_source', 'a factory of Nodes, such as Nodes.named([...])'),
    resourceName: optional(where, 'resourceName', props.resourceName, extendedResource) ?? gkeResourceName(settings, kind),
    extraResources: extraResources(where, 'extraResources', props.extraResources),
    extraLabels: labels(where, 'extraNodeLabels', props.extraNodeLabels),
    extraTaints: taintsInput(where, 'extraNodeTaints', props.extraNodeTaints),
    tainted: flag(where, 'tainted', props.tainted, true),
    sandboxRuntimeClass: optional(where, 'sandboxRuntimeClass', props.sandboxRuntimeClass, dnsSubdomain),
    owner: props[OWNER],
    acknowledged: {},
  };
  checkResourceName(where, settings, pool);
  checkOwnKeys(where, settings, pool);
  checkNodeLabels(where, settings, pool);
  return pool;
}

/** GKE's own device plugin has one name for whole GPUs, shares and slices. */
function gkeResourceName({ gke, gpuStack, allocation }: ClusterSettings, kind: Division['kind']): string | undefined {
  const isDivided = kind !== 'whole' && kind !== 'cpu';
  return gke && gpuStack === 'EXTERNAL' && allocation === 'DEVICE_PLUGIN' && isDivided ? NVIDIA.gpu : undefined;
}

function gpuParts(where: string, kind: Division['kind'], props: GpuPoolProps & RetainedConfig): Pick<PoolModel, 'gpu' | 'gpusPerNode' | 'division' | 'retained'> {
  const gpu = internalOf<GpuModel, '_spec'>(where, 'gpu', props.gpu, '_spec', 'a GpuModel, such as GpuModel.H100_80GB');
  const gpusPerNode = wholeNumber(where, 'gpusPerNode', props.gpusPerNode, 1, MAX_GPUS_PER_NODE);
  if (Array.isArray(props.layouts) && props.layouts.length !== gpusPerNode) {
    fail(where, 'invalid-mig-layout', `layouts has ${props.layouts.length} entries, but gpusPerNode is ${gpusPerNode}; give one for each GPU, and {} for a whole one`);
  }
  const current = division(where, kind, gpu, props);
  const retained = listOf(where, 'retainedConfigs', props.retainedConfigs, (_, prop, value) => {
    checkProps(`${where} ${prop}`, value, ['replicas', 'mps', 'renameShares', 'slices', 'layouts']);
    const earlier = value as RetainedConfig;
    const sharing = flag(where, `${prop}.mps`, earlier.mps, kind === 'mps') ? 'mps' : 'time-sliced';
    return division(`${where} ${prop}`, earlier.slices || earlier.layouts ? 'mig' : sharing, gpu, earlier);
  });
  return { gpu, gpusPerNode, division: current, retained: uniqueBy(retained, (earlier) => JSON.stringify(earlier)) };
}

function division(where: string, kind: Division['kind'], gpu: GpuSpec, props: RetainedConfig): Division {
  const layouts = kind === 'mig' ? migLayouts(where, gpu, props) : undefined;
  if (kind === 'whole' || (kind === 'mig' && props.replicas === undefined)) {
    if (props.renameShares !== undefined) {
      fail(where, 'invalid-value', 'renameShares is set, but nothing is shared; remove it, or set replicas');
    }
    return { kind, layouts };
  }
  const replicas = wholeNumber(where, 'replicas', props.replicas, 2, kind === 'mps' ? gpu.mpsMaxReplicas : MAX_TIME_SLICES);
  return { kind, layouts, replicas, unrenamed: flag(where, 'renameShares', props.renameShares, true) ? undefined : true };
}

function migLayouts(where: string, gpu: GpuSpec, { slices, layouts }: RetainedConfig): MigLayout[] {
  if ((slices === undefined) === (layouts === undefined)) {
    fail(where, 'invalid-mig-layout', 'give either slices, for every GPU, or layouts, one for each GPU');
  }
  const layoutOf = (_: string, prop: string, value: unknown): MigLayout => {
    const layout = mapOf(where, prop, value, text, wholeNumber);
    const problem = isEmpty(layout) ? undefined : layoutProblem(gpu, layout);
    return problem === undefined ? layout : fail(where, 'invalid-mig-layout', `${prop}: ${problem}`);
  };
  const all = slices === undefined ? listOf(where, 'layouts', layouts, layoutOf) : [layoutOf(where, 'slices', slices)];
  if (all.every(isEmpty)) {
    fail(where, 'invalid-mig-layout', 'no GPU is partitioned; name some slices, or use a WholeGpuPool');
  }
  // The same layout on every GPU gets the same config key, however it was written.
  return all.every((layout) => JSON.stringify(layout) === JSON.stringify(all[0])) ? [all[0]] : all;
}

function checkResourceName(where: string, { gpuStack, allocation }: ClusterSettings, pool: PoolModel): void {
  const { resourceName } = pool;
  if (resourceName === undefined) {
    return;
  }
  if (gpuStack !== 'EXTERNAL' || allocation === 'DRA') {
    fail(where, 'unsupported-combination', `resourceName is ${show(resourceName)}, but only an external device plugin can advertise a name of its own; remove it, or see renameShares`);
  }
  if (!resourceName.startsWith(NVIDIA.prefix)) {
    fail(where, 'invalid-name', `resourceName is ${show(resourceName)}; use a name under ${NVIDIA.prefix}, since admission checks only those`);
  }
  if (gpuUnitsOf(pool).length > 1) {
    fail(where, 'unsupported-combination', `resourceName is ${show(resourceName)}, but one name cannot tell this pool's several kinds of slice apart; use one profile in a pool`);
  }
}

function checkOwnKeys(where: string, settings: ClusterSettings, pool: PoolModel): void {
  const existing = pool.nodes.kind === 'existing' ? pool.nodes : { labels: {}, taints: [] };
  const taken = [
    ...Object.keys(pool.extraLabels).filter((key) => Object.hasOwn(poolSelector(settings, pool), key)),
    ...Object.keys({ ...pool.extraLabels, ...existing.labels }).filter((key) => key === poolLabelKey(settings)),
    ...[...pool.extraTaints, ...existing.taints, ...startupTaints(pool)].map(({ key }) => key).filter((key) => key === poolTaintKey(settings)),
  ];
  if (taken.length > 0) {
    fail(where, 'reserved-name', `the key '${taken[0]}' already marks a pool's nodes; use another, or Nodes.provisioned for nodes that carry the library's own marks`);
  }
  distinctTaints(where, [...toleratedTaints(settings, pool), ...startupTaints(pool)]);
}
