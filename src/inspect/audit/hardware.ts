// What a node's GPUs are and how they are divided, from whichever labels and configs the cluster has.
import { isMigResource, unshared } from './accelerators';
import { Scheme, SCHEMES } from './schemes';
import { NodeFacts, Snapshot } from './snapshot/snapshot';
import { migEntriesOf, pluginConfigOf, pluginOf, Stack } from './stack';
import { PluginConfig, sharingIn } from './stack/plugin-config';
import { CATALOGUE, gpuOfProduct, isProductOf } from '../../hardware/catalogue';
import { GpuSpec } from '../../hardware/gpu-spec';
import { plural } from '../../model/collections';
import { GKE_LABEL, PRODUCT_LABEL } from '../../model/discovered-labels';
import { NVIDIA } from '../../model/names';
import { Labels } from '../../model/types';
import { GPUS } from '../../model/units';
import { Typed } from '../shapes';

const CLOUD_GPU = ['eks.amazonaws.com/instance-gpu', 'karpenter.k8s.aws/instance-gpu', 'karpenter.azure.com/sku-gpu'];
const NAME_LABELS = [`${GKE_LABEL}accelerator`, 'k8s.amazonaws.com/accelerator', ...CLOUD_GPU.map((prefix) => `${prefix}-name`)];
const COUNT_LABELS = [`${GKE_LABEL}accelerator-count`, ...CLOUD_GPU.map((prefix) => `${prefix}-count`)];
const VENDOR_LABELS = [`${GKE_LABEL}accelerator`, 'k8s.amazonaws.com/accelerator', 'kubernetes.azure.com/accelerator', ...CLOUD_GPU.map((prefix) => `${prefix}-manufacturer`)];

/** No node holds more cards of several models than this, and no card more MIG slices than the next. */
const MOST_MIXED_CARDS = 8;
const MOST_SLICES = 7;

export interface Sharing {
  readonly mode: 'time-slicing' | 'mps' | 'software';
  readonly reason: string;
  readonly scheme?: Scheme;
  readonly isGuess?: boolean;
}

/** One GPU resource of a node. Each reason is the label or config that shows it. */
interface Offer {
  readonly count: number;
  readonly slice?: { readonly reason: string };
  readonly sharing?: Sharing;
  /** Why what looks like whole GPUs may not be. */
  readonly doubt?: string;
}

interface DraDevice {
  /** `gpus`, or a MIG profile. */
  readonly unit: string;
  readonly product?: string;
}

export interface Hardware {
  /** The model as a label gives it. */
  readonly product?: string;
  /** The cards that it may be; none if it is unknown. A cloud's label often leaves the memory out. */
  readonly cards: readonly GpuSpec[];
  /** Physical GPUs, where something tells. */
  readonly gpus?: number;
  readonly offers: ReadonlyMap<string, Offer>;
  readonly draDevices: ReadonlyMap<string, DraDevice>;
}

const firstOf = (labels: Labels, keys: readonly string[]): string | undefined => keys.map((key) => labels[key]).find(Boolean);

/** Undefined for a node without NVIDIA GPUs. */
export function hardwareOf(
  snapshot: Snapshot, stack: Stack, node: NodeFacts, slices: ReadonlyArray<Typed<'ResourceSlice'>>, isGpu: (resource: string) => boolean,
): Hardware | undefined {
  const { labels, capacity } = node;
  const resources = Object.keys(capacity).filter(isGpu);
  const draDevices = new Map(slices.flatMap(({ spec }) => spec?.devices ?? []).map(({ name = '', basic, attributes = basic?.attributes }) => (
    [name, { unit: attributes?.profile?.string ?? GPUS, product: attributes?.productName?.string?.replaceAll(' ', '-') }]
  )));
  const discovered = labels[PRODUCT_LABEL] ?? [...draDevices.values()][0]?.product;
  const labelled = labels[`${NVIDIA.gpu}.present`] === 'true' || VENDOR_LABELS.some((key) => labels[key]?.startsWith('nvidia'));
  if (resources.length + draDevices.size === 0 && !discovered && !labelled && !node.registration) {
    return undefined;
  }

  const product = discovered ?? firstOf(labels, NAME_LABELS);
  // Under the single strategy, discovery counts slices.
  const discoveredCount = product?.includes('-MIG-') ? undefined : labels[`${NVIDIA.gpu}.count`];
  const exactCount = Number(firstOf(labels, COUNT_LABELS)) || node.registration?.cards;
  const gpus = exactCount || Number(discoveredCount) || undefined;
  const plugin = pluginOf(stack, node);
  const config = pluginConfigOf(snapshot, plugin, node);
  const single = (labels['nvidia.com/mig.strategy'] ?? (plugin?.migStrategy || config?.flags?.migStrategy)) === 'single';
  const cards = discovered ? cardsOfProduct(discovered) : cardsOfCloudName(product ?? '');

  const offerOf = (resource: string): Offer => {
    const count = capacity[resource];
    const scheme = resource === NVIDIA.gpu ? node.registration?.scheme : SCHEMES.find((each) => each.resource === resource);
    if (scheme?.resource === resource && count !== node.registration?.cards) {
      const reason = node.registration ? `the annotation ${scheme.register}` : 'its name';
      return node.registration?.allMig
        ? { count, slice: { reason } }
        : { count, sharing: { mode: 'software', reason, scheme } };
    }
    const sharing = sharingOf(resource, labels, config);
    const slice = sliceOf(resource, labels) ?? (single && !discovered && migEntriesOf({ snapshot, stack }, node)?.some((entry) => entry['mig-enabled']) ? { reason: 'its MIG config under the single strategy' } : undefined);
    if (slice || sharing || resource !== NVIDIA.gpu || !gpus || count <= gpus) {
      return { count, slice, sharing };
    }
    const reason = `${count} are advertised for ${plural(gpus, 'GPU')}`;
    const mayBeMig = (cards.length === 0 || cards.some(({ mig }) => mig)) && count <= gpus * MOST_SLICES;
    if (exactCount && mayBeMig && single) {
      return { count, slice: { reason: `${reason} under the single strategy` } };
    }
    if ((exactCount && !mayBeMig) || sharingIn(config, resource)?.replicas === count / gpus) {
      return { count, sharing: { mode: 'time-slicing', reason } };
    }
    if (!exactCount && count <= MOST_MIXED_CARDS) {
      return { count, doubt: `${reason}; discovery counts the cards of one model only` };
    }
    return {
      count,
      sharing: {
        mode: 'time-slicing',
        reason: `${reason}${mayBeMig ? ', unless MIG is set up on the host' : ''}`,
        isGuess: true,
      },
    };
  };
  return { product, cards, gpus, draDevices, offers: new Map(resources.map((resource) => [resource, offerOf(resource)])) };
}

function sliceOf(resource: string, labels: Labels): Offer['slice'] {
  if (isMigResource(resource)) {
    return { reason: 'its name' };
  }
  const key = labels[PRODUCT_LABEL]?.includes('-MIG-') ? PRODUCT_LABEL : `${GKE_LABEL}gpu-partition-size`;
  return labels[key] ? { reason: `${key}=${labels[key]}` } : undefined;
}

function sharingOf(resource: string, labels: Labels, config: PluginConfig | undefined): Offer['sharing'] {
  const base = unshared(resource);
  const label = (key: string): string => `${key}=${labels[key]}`;
  const configured = sharingIn(config, base)?.block;
  const strategy = labels[`${GKE_LABEL}gpu-sharing-strategy`] ?? labels[`${base}.sharing-strategy`];
  const mode = (strategy ? strategy === 'mps' : labels['nvidia.com/mps.capable'] === 'true' || configured === 'mps') ? 'mps' : 'time-slicing';
  const replicas = labels[`${base}.replicas`];
  const reason = [
    labels[`${GKE_LABEL}gpu-sharing-strategy`] && label(`${GKE_LABEL}gpu-sharing-strategy`),
    Number(replicas) > 1 && label(`${base}.replicas`),
    labels[`${base}.product`]?.endsWith('-SHARED') && label(`${base}.product`),
    base !== resource && 'its name',
    // An edited config takes effect only on a restart, so discovery knows better where it runs.
    replicas === undefined && configured && `sharing.${configured} in its device plugin config`,
  ].find(Boolean);
  return reason ? { mode, reason } : undefined;
}

const cardsByName = new Map<string, GpuSpec[]>();

function remembered(name: string, find: () => GpuSpec[]): GpuSpec[] {
  const cards = cardsByName.get(name) ?? find();
  cardsByName.set(name, cards);
  return cards;
}

function cardsOfProduct(product: string): GpuSpec[] {
  return remembered(`product ${product}`, () => (gpuOfProduct(product) ? Object.values(CATALOGUE).filter((card) => isProductOf(card, product)) : []));
}

/** Such as `nvidia-tesla-t4`, `nvidia-h100-mega-80gb`, `a10g` or `A100`. */
function cardsOfCloudName(name: string): GpuSpec[] {
  const words = name.toUpperCase().split('-').filter((word) => !['NVIDIA', 'TESLA', 'MEGA'].includes(word));
  return remembered(`cloud ${name}`, () => Object.values(CATALOGUE).filter((card) => (
    words.every((word) => [...card.name.split('-'), `${card.memoryGb}GB`].includes(word))
  )));
}
