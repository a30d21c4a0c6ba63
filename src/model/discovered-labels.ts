// The node labels that NVIDIA's agents and Node Feature Discovery write, and what a pool's config does to them.
import { configLabels, poolSelector } from './membership';
import { CONFIG_LABELS, NVIDIA } from './names';
import { ClusterSettings, Labels, PoolModel } from './types';
import { unitsOf } from './units';
import { gpuOfProduct, isProductOf } from '../hardware/catalogue';
import { migResourceName } from '../hardware/mig-geometry';

export const PRODUCT_LABEL = 'nvidia.com/gpu.product';
/** The start of the labels by which GKE describes a node. */
export const GKE_LABEL = 'cloud.google.com/gke-';
const SHARED_SUFFIX = '-SHARED';

/** These report progress, or follow the driver. */
const PASSING = /^nvidia\.com\/(cuda\.|gfd\.|gpu-driver-upgrade-state$|.*\.state$)/;
const DESCRIBING = [
  /^nvidia\.com\/gpu\.(product|count|memory|family|machine|mode|clique|replicas|sharing-strategy|compute\..*)$/,
  /^nvidia\.com\/(mig-|mig\.(capable|strategy)$|mps\.capable$|vgpu\.(present|host-))/,
  /^feature\.node\.kubernetes\.io\/(cpu|kernel|memory|network|pci|storage|system|usb)-/,
];

/** Whether something else would overwrite this label if it were set on the pool's nodes. */
export function isWrittenByOthers({ gpuStack }: ClusterSettings, key: string): boolean {
  return [PASSING, ...DESCRIBING].some((keys) => keys.test(key)) || (gpuStack === 'OPERATOR' && CONFIG_LABELS.includes(key));
}

/** Discovery marks a product as shared only where the shares keep the resource name of whole GPUs. */
function productSuffix({ division }: PoolModel): string {
  return division.unrenamed && division.kind !== 'mig' ? SHARED_SUFFIX : '';
}

/** The values that the product label can have on the pool's nodes. Empty where they are not known. */
export function productsOf({ gpuStack }: ClusterSettings, pool: PoolModel): string[] {
  if (pool.nodes.kind === 'existing' && Object.hasOwn(pool.nodes.labels, PRODUCT_LABEL)) {
    return [pool.nodes.labels[PRODUCT_LABEL]];
  }
  if ((gpuStack === 'EXTERNAL' || pool.resourceName !== undefined) && pool.division.kind !== 'whole') {
    return [];
  }
  // Older drivers leave out the vendor.
  const spellings = (pool.gpu?.productLabels ?? []).flatMap((label) => [label, label.replace(/^NVIDIA-/, '')]);
  return [...new Set(spellings)].map((label) => label + productSuffix(pool));
}

/** What discovery writes once the pool's config is in force. */
function settledLabels(pool: PoolModel, product = ''): Labels {
  const { kind, replicas = 1 } = pool.division;
  const sharing: Labels = kind === 'mig' ? {} : {
    'nvidia.com/gpu.replicas': String(replicas),
    'nvidia.com/gpu.sharing-strategy': { 'time-sliced': 'time-slicing', 'mps': 'mps', 'whole': 'none', 'cpu': 'none' }[kind],
  };
  return {
    ...sharing,
    'nvidia.com/mps.capable': String(kind === 'mps'),
    [PRODUCT_LABEL]: product.replace(/(-MIG-.*|-SHARED)$/, '') + productSuffix(pool),
  };
}

/** Why a label that existing nodes carry cannot select the pool, if it cannot. */
export function selectorProblem(settings: ClusterSettings, pool: PoolModel, key: string, value: string): string | undefined {
  if (PASSING.test(key) || key.startsWith(NVIDIA.deployLabelPrefix)) {
    return 'the GPU Operator changes it during an upgrade or a change of config';
  }
  const card = key === PRODUCT_LABEL ? gpuOfProduct(value) : undefined;
  if (card && pool.gpu?.productLabels.length && !isProductOf(pool.gpu, value)) {
    return `'${value}' is the label of the card ${card.name}, and the pool's is ${pool.gpu.name}`;
  }
  if (settings.gpuStack === 'EXTERNAL') {
    return undefined;
  }
  if (key === 'nvidia.com/mig.strategy') {
    return 'it changes with the kinds of pool in the cluster';
  }
  const isOfSlice = key.startsWith('nvidia.com/mig-');
  if (isOfSlice && !unitsOf(pool).some(({ id, kind }) => kind === 'slice' && key.startsWith(`${migResourceName(id)}.`))) {
    return 'the pool has no such slice, so discovery removes it';
  }
  const settled = { ...settledLabels(pool, value), ...configLabels(settings, pool) };
  return Object.hasOwn(settled, key) && settled[key] !== value ? `it becomes '${settled[key]}' under this pool's config` : undefined;
}

export const HOSTNAME_LABEL = 'kubernetes.io/hostname';

/** For each label of which the declaration tells, the values that it can have on the pool's nodes. */
export function knownLabels(settings: ClusterSettings, pool: PoolModel): Record<string, readonly string[]> {
  const { nodes } = pool;
  const products = productsOf(settings, pool);
  return {
    ...(nodes.kind === 'karpenter' && Object.fromEntries(nodes.requirements.map(({ key, values }) => [key, values]))),
    // The label is the node's name, or the first part of it.
    ...('names' in nodes && { [HOSTNAME_LABEL]: [...new Set(nodes.names.flatMap((name) => [name, name.split('.')[0]]))] }),
    ...(products.length > 0 && { [PRODUCT_LABEL]: products }),
    ...Object.fromEntries(Object.entries({ ...poolSelector(settings, pool), ...pool.extraLabels }).map(([key, value]) => [key, [value]])),
  };
}
