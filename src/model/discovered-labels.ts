// The node labels that NVIDIA's agents and Node Feature Discovery write, and what a pool's config does to them.
import { configLabels, poolSelector } from './membership';
import { ClusterSettings, PoolModel } from './types';
import { unitsOf } from './units';
import { gpuOfProduct, isProductOf } from '../hardware/catalogue';
import { DISCOVERED, isDiscoveredLabel, isPassingLabel, productsUnder, settledLabels } from '../nvidia/discovery';
import { CONFIG_LABELS, NVIDIA } from '../nvidia/names';
import { isMigResource, migResourceName } from '../nvidia/resources';

/** The start of the labels by which GKE describes a node. */
export const GKE_LABEL = 'cloud.google.com/gke-';

const NODE_FEATURE = /^feature\.node\.kubernetes\.io\/(cpu|kernel|memory|network|pci|storage|system|usb)-/;

/** Whether something else would overwrite this label if it were set on the pool's nodes. */
export function isWrittenByOthers({ gpuStack }: ClusterSettings, key: string): boolean {
  return isDiscoveredLabel(key) || NODE_FEATURE.test(key) || (gpuStack === 'OPERATOR' && CONFIG_LABELS.includes(key));
}

/** The values that the product label can have on the pool's nodes. Empty where they are not known. */
export function productsOf({ gpuStack }: ClusterSettings, pool: PoolModel): string[] {
  if (pool.nodes.kind === 'existing' && Object.hasOwn(pool.nodes.labels, DISCOVERED.product)) {
    return [pool.nodes.labels[DISCOVERED.product]];
  }
  if ((gpuStack === 'EXTERNAL' || pool.resourceName !== undefined) && pool.division.kind !== 'whole') {
    return [];
  }
  return productsUnder(pool.division, pool.gpu?.productLabels ?? []);
}

/** Why a label that existing nodes carry cannot select the pool, if it cannot. */
export function selectorProblem(
  settings: ClusterSettings,
  pool: PoolModel,
  key: string,
  value: string,
): string | undefined {
  if (isPassingLabel(key) || key.startsWith(NVIDIA.deployLabelPrefix)) {
    return 'the GPU Operator changes it during an upgrade or a change of config';
  }
  const card = key === DISCOVERED.product ? gpuOfProduct(value) : undefined;
  if (card && pool.gpu?.productLabels.length && !isProductOf(pool.gpu, value)) {
    return `'${value}' is the label of the card ${card.name}, and the pool's is ${pool.gpu.name}`;
  }
  if (settings.gpuStack === 'EXTERNAL') {
    return undefined;
  }
  if (key === DISCOVERED.migStrategy) {
    return 'it changes with the kinds of pool in the cluster';
  }
  const isOfSlice = isMigResource(key);
  if (
    isOfSlice &&
    !unitsOf(pool).some(({ id, kind }) => kind === 'slice' && key.startsWith(`${migResourceName(id)}.`))
  ) {
    return 'the pool has no such slice, so discovery removes it';
  }
  const settled = { ...settledLabels(pool.division, value), ...configLabels(settings, pool) };
  return Object.hasOwn(settled, key) && settled[key] !== value
    ? `it becomes '${settled[key]}' under this pool's config`
    : undefined;
}

export const HOSTNAME_LABEL = 'kubernetes.io/hostname';

/** For each label of which the declaration tells, the values that it can have on the pool's nodes. */
export function knownLabels(settings: ClusterSettings, pool: PoolModel): Record<string, readonly string[]> {
  const { nodes } = pool;
  const products = productsOf(settings, pool);
  return {
    ...(nodes.kind === 'karpenter' && Object.fromEntries(nodes.requirements.map(({ key, values }) => [key, values]))),
    // The label is the node's name, or the first part of it.
    ...('names' in nodes && {
      [HOSTNAME_LABEL]: [...new Set(nodes.names.flatMap((name) => [name, name.split('.')[0]]))],
    }),
    ...(products.length > 0 && { [DISCOVERED.product]: products }),
    ...Object.fromEntries(
      Object.entries({ ...poolSelector(settings, pool), ...pool.extraLabels }).map(([key, value]) => [key, [value]]),
    ),
  };
}
