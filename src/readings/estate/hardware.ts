// What a node's GPUs are and how they are divided, from whichever labels and configs the cluster has.
import { isGpuResource } from './accelerators';
import { Scheme, SCHEMES } from './schemes';
import { NodeFacts } from './snapshot/nodes';
import { Snapshot } from './snapshot/snapshot';
import { migEntriesOf, migStrategyOn, pluginConfigOn, Stack } from './stack';
import { CATALOGUE, gpuOfProduct, isProductOf } from '../../hardware/catalogue';
import { instanceHardware } from '../../hardware/cloud-instances';
import { GpuSpec } from '../../hardware/gpu-spec';
import { Vendor, VENDORS } from '../../hardware/vendors';
import { Typed } from '../../kube/kinds';
import { Labels } from '../../kube/object';
import { GKE_LABEL } from '../../model/discovered-labels';
import { INSTANCE_TYPE } from '../../model/karpenter';
import { GPUS } from '../../model/units';
import { DISCOVERED, isSharedProduct, labelAbout, profileOfProduct } from '../../nvidia/discovery';
import { NVIDIA } from '../../nvidia/names';
import { PluginConfig, sharingIn } from '../../nvidia/plugin-config';
import { isMigResource, unshared } from '../../nvidia/resources';
import { memoizeText, plural } from '../../util/collections';

const CLOUD_GPU = ['eks.amazonaws.com/instance-gpu', 'karpenter.k8s.aws/instance-gpu', 'karpenter.azure.com/sku-gpu'];
const NAME_LABELS = [
  `${GKE_LABEL}accelerator`,
  'k8s.amazonaws.com/accelerator',
  ...CLOUD_GPU.map((prefix) => `${prefix}-name`),
];
const COUNT_LABELS = [`${GKE_LABEL}accelerator-count`, ...CLOUD_GPU.map((prefix) => `${prefix}-count`)];
const VENDOR_LABELS = [
  `${GKE_LABEL}accelerator`,
  'k8s.amazonaws.com/accelerator',
  'kubernetes.azure.com/accelerator',
  ...CLOUD_GPU.map((prefix) => `${prefix}-manufacturer`),
];

/** No node holds more cards of several models than this, and no card more MIG slices than the next. */
const MOST_MIXED_CARDS = 8;
const MOST_SLICES = 7;

export interface Sharing {
  readonly mode: 'time-slicing' | 'mps' | 'software';
  readonly reason: string;
  readonly scheme?: Scheme;
  /** The shares of one GPU or slice, where a label or a config states them. */
  readonly replicas?: number;
  readonly isGuess?: boolean;
  /** Only the resource's name shows it, which does not tell the mode. */
  readonly isByName?: boolean;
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
  /** It is one way among several to use a card. */
  readonly isAlternative: boolean;
}

export interface Hardware {
  /** The model as a label gives it. */
  readonly product?: string;
  /** The cards that it may be; none if it is unknown. A cloud's label often leaves the memory out. */
  readonly cards: readonly GpuSpec[];
  /** Physical GPUs, where something tells. */
  readonly gpus?: number;
  /** NVIDIA's agents have nothing to do with its cards. */
  readonly isOtherVendors: boolean;
  readonly offers: ReadonlyMap<string, Offer>;
  readonly draDevices: ReadonlyMap<string, DraDevice>;
}

const firstOf = (labels: Labels, keys: readonly string[]): string | undefined =>
  keys.map((key) => labels[key]).find(Boolean);

/** Whether its labels alone show GPUs. */
export const hasCards = (labels: Labels): boolean =>
  DISCOVERED.product in labels ||
  VENDORS.some(({ productLabel }) => productLabel in labels) ||
  labels[DISCOVERED.present] === 'true' ||
  VENDOR_LABELS.some((key) => labels[key]?.startsWith('nvidia')) ||
  instanceHardware(labels[INSTANCE_TYPE] ?? '') !== undefined;

/** Undefined for a node without GPUs. */
export function hardwareOf(
  snapshot: Snapshot,
  stack: Stack,
  node: NodeFacts,
  slices: ReadonlyArray<Typed<'ResourceSlice'>>,
  isGpu: (resource: string) => boolean,
): Hardware | undefined {
  const { labels, capacity } = node;
  const resources = Object.keys(capacity).filter(isGpu);
  const draDevices = draDevicesIn(slices);
  const discovered = labels[DISCOVERED.product] ?? [...draDevices.values()][0]?.product;
  if (resources.length + draDevices.size === 0 && !hasCards(labels) && !node.registration) {
    return undefined;
  }

  const instance = instanceHardware(labels[INSTANCE_TYPE] ?? '');
  const vendor = VENDORS.find(
    ({ resource, productLabel }) =>
      resources.includes(resource) || productLabel in labels || CATALOGUE[instance?.card ?? '']?.resource === resource,
  );
  const isNvidias = (resource: string): boolean => resource.startsWith(NVIDIA.prefix) || isGpuResource(resource);
  if (!discovered && (vendor || !resources.every(isNvidias))) {
    return otherVendorsHardware(node, resources, instance, vendor);
  }
  const product = discovered ?? firstOf(labels, NAME_LABELS) ?? instance?.card;
  // Under the single strategy, discovery counts slices.
  const discoveredCount = profileOfProduct(product) ? undefined : labels[DISCOVERED.count];
  const exactCount = Number(firstOf(labels, COUNT_LABELS)) || node.registration?.cards || instance?.gpus;
  const gpus = exactCount || Number(discoveredCount) || undefined;
  const config = pluginConfigOn({ snapshot, stack }, node);
  const single = migStrategyOn({ snapshot, stack }, node) === 'single';
  const named = discovered ? cardsOfProduct(discovered) : cardsOfCloudName(product ?? '');
  const cards = named.some(({ name }) => name === instance?.card) ? [CATALOGUE[instance?.card ?? '']] : named;

  const configuredSlice = (): Offer['slice'] => {
    const entries = single && !discovered ? migEntriesOf({ snapshot, stack }, node) : undefined;
    return entries?.some((entry) => entry['mig-enabled'])
      ? { reason: 'its MIG config under the single strategy' }
      : undefined;
  };
  const offerOf = (resource: string): Offer => {
    const count = capacity[resource];
    const ofScheme = schemeOfferOf(node, resource);
    if (ofScheme) {
      return ofScheme;
    }
    const shown = sharingOf(resource, labels, config);
    const sharing = shown && { ...shown, replicas: statedReplicas(resource, labels, config) };
    const slice = sliceOf(resource, labels) ?? configuredSlice();
    if (slice || sharing || resource !== NVIDIA.gpu || !gpus || count <= gpus) {
      return { count, slice, sharing };
    }
    const replicas = sharingIn(config, resource)?.replicas;
    return surplusOffer(count, { gpus, isExact: Boolean(exactCount), cards, single, replicas });
  };
  return {
    product,
    cards,
    gpus,
    draDevices,
    isOtherVendors: false,
    offers: new Map(resources.map((resource) => [resource, offerOf(resource)])),
  };
}

/** They are whole, unless their vendor's label or a count beyond the instance type's says otherwise. */
function otherVendorsHardware(
  { labels, capacity }: NodeFacts,
  resources: readonly string[],
  instance: ReturnType<typeof instanceHardware>,
  vendor: Vendor | undefined,
): Hardware {
  const product = (vendor && labels[vendor.productLabel]) ?? instance?.card;
  const words = product?.toUpperCase().split(/[^A-Z0-9]/) ?? [];
  const cards = Object.values(CATALOGUE).filter(({ name, resource }) => resource && words.includes(name));
  const mode = vendor && labels[vendor.partitioning.label];
  const gpus = instance?.gpus;
  const offerOf = (count: number): Offer => {
    const labelled = mode && !mode.startsWith(vendor.partitioning.whole) && `${vendor.partitioning.label} is ${mode}`;
    const counted = gpus !== undefined && count > gpus && `${count} are advertised for ${plural(gpus, 'GPU')}`;
    const reason = labelled || counted;
    return { count, doubt: reason ? `${reason}, so they are parts of cards` : undefined };
  };
  const offers = new Map(resources.map((resource) => [resource, offerOf(capacity[resource])]));
  return { product, cards, gpus, isOtherVendors: true, offers, draDevices: new Map() };
}

function draDevicesIn(slices: ReadonlyArray<Typed<'ResourceSlice'>>): Map<string, DraDevice> {
  const devices = new Map<string, DraDevice>();
  for (const device of slices.flatMap(({ spec }) => spec?.devices ?? [])) {
    const { attributes, consumesCounters } = device.basic ?? device;
    const product = attributes?.productName?.string?.replaceAll(' ', '-');
    const unit = attributes?.profile?.string ?? GPUS;
    devices.set(device.name ?? '', { unit, product, isAlternative: consumesCounters !== undefined });
  }
  return devices;
}

/** Undefined unless HAMi or the like has divided the cards behind this resource. */
function schemeOfferOf({ capacity, registration }: NodeFacts, resource: string): Offer | undefined {
  const count = capacity[resource];
  const scheme = resource === NVIDIA.gpu ? registration?.scheme : SCHEMES.find((each) => each.resource === resource);
  if (scheme?.resource !== resource || count === registration?.cards) {
    return undefined;
  }
  const reason = registration ? `the annotation ${scheme.register}` : 'its name';
  return registration?.allMig
    ? { count, slice: { reason } }
    : { count, sharing: { mode: 'software', reason, scheme, isByName: !registration } };
}

interface Clues {
  readonly gpus: number;
  /** A cloud or a scheme counted the cards. Discovery counts those of one model only. */
  readonly isExact: boolean;
  readonly cards: readonly GpuSpec[];
  /** The MIG strategy is `single`. */
  readonly single: boolean;
  /** What the plugin's config says. */
  readonly replicas?: number;
}

/** For a node that advertises more GPUs than it has, with no label that says why. */
function surplusOffer(count: number, { gpus, isExact, cards, single, replicas }: Clues): Offer {
  const reason = `${count} are advertised for ${plural(gpus, 'GPU')}`;
  const mayBeMig = (cards.length === 0 || cards.some(({ mig }) => mig)) && count <= gpus * MOST_SLICES;
  if (isExact && mayBeMig && single) {
    return { count, slice: { reason: `${reason} under the single strategy` } };
  }
  if ((isExact && !mayBeMig) || replicas === count / gpus) {
    return { count, sharing: { mode: 'time-slicing', reason } };
  }
  if (!isExact && count <= MOST_MIXED_CARDS) {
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
}

function sliceOf(resource: string, labels: Labels): Offer['slice'] {
  if (isMigResource(resource)) {
    return { reason: 'its name' };
  }
  const key = profileOfProduct(labels[DISCOVERED.product]) ? DISCOVERED.product : `${GKE_LABEL}gpu-partition-size`;
  return labels[key] ? { reason: `${key}=${labels[key]}` } : undefined;
}

function statedReplicas(resource: string, labels: Labels, config: PluginConfig | undefined): number | undefined {
  const base = unshared(resource);
  const labelled = labels[`${GKE_LABEL}max-shared-clients-per-gpu`] ?? labels[labelAbout(base, 'replicas')];
  return Number(labelled ?? sharingIn(config, base)?.replicas) || undefined;
}

function sharingOf(resource: string, labels: Labels, config: PluginConfig | undefined): Offer['sharing'] {
  const base = unshared(resource);
  const configured = sharingIn(config, base)?.block;
  const [ofGke, ofReplicas, ofProduct] = [
    `${GKE_LABEL}gpu-sharing-strategy`,
    labelAbout(base, 'replicas'),
    labelAbout(base, 'product'),
  ];
  const strategy = labels[ofGke] ?? labels[labelAbout(base, 'sharing-strategy')];
  const isMps = strategy ? strategy === 'mps' : labels[DISCOVERED.mpsCapable] === 'true' || configured === 'mps';
  const mode = isMps ? 'mps' : 'time-slicing';
  const telling = [
    labels[ofGke] && ofGke,
    Number(labels[ofReplicas]) > 1 && ofReplicas,
    isSharedProduct(labels[ofProduct]) && ofProduct,
  ].find(Boolean);
  if (telling) {
    return { mode, reason: `${telling}=${labels[telling]}` };
  }
  if (base !== resource) {
    return { mode, reason: 'its name', isByName: true };
  }
  // An edited config takes effect only on a restart, so discovery knows better where it runs.
  return configured && labels[ofReplicas] === undefined
    ? { mode, reason: `sharing.${configured} in its device plugin config` }
    : undefined;
}

const cardsOfProduct = memoizeText((product): GpuSpec[] =>
  gpuOfProduct(product) ? Object.values(CATALOGUE).filter((card) => isProductOf(card, product)) : [],
);

/** Such as `nvidia-tesla-t4`, `nvidia-h100-mega-80gb`, `a10g` or `A100`. */
const cardsOfCloudName = memoizeText((name): GpuSpec[] => {
  const words = name
    .toUpperCase()
    .split('-')
    .filter((word) => !['NVIDIA', 'TESLA', 'MEGA'].includes(word));
  const wordsOf = (card: GpuSpec): string[] => [...card.name.split('-'), `${card.memoryGb}GB`];
  return Object.values(CATALOGUE).filter((card) => words.every((word) => wordsOf(card).includes(word)));
});
