// What the labels of GPU Feature Discovery say of a node.
import { NVIDIA } from './names';
import { Division } from '../hardware/division';
import { Labels } from '../kube/object';

export const DISCOVERED = {
  present: `${NVIDIA.gpu}.present`,
  product: `${NVIDIA.gpu}.product`,
  count: `${NVIDIA.gpu}.count`,
  /** In MiB. */
  memory: `${NVIDIA.gpu}.memory`,
  migCapable: `${NVIDIA.prefix}mig.capable`,
  migStrategy: `${NVIDIA.prefix}mig.strategy`,
  mpsCapable: `${NVIDIA.prefix}mps.capable`,
} as const;

/** The key of a label that describes one resource. */
export const labelAbout = (resource: string, trait: 'product' | 'replicas' | 'sharing-strategy'): string =>
  `${resource}.${trait}`;

const SHARED_SUFFIX = '-SHARED';

/** Discovery marks a product so where its shares keep the resource's name. */
export const isSharedProduct = (product = ''): boolean => product.endsWith(SHARED_SUFFIX);

/** Under the single strategy, the product names the one MIG profile. */
export const profileOfProduct = (product = ''): string | undefined => /-MIG-(.+?)(-SHARED)?$/.exec(product)?.[1];

/** Discovery says so where the single strategy meets cards that differ. */
export const hasInvalidMig = (labels: Labels): boolean => profileOfProduct(labels[DISCOVERED.product]) === 'INVALID';

/** The product without what says how it is divided. */
export const plainProduct = (product: string): string => product.replace(/(-MIG-.*|-SHARED)$/, '');

/** Whether discovery may have written it, which a cloud's name for a card is not. */
export const isDiscoveredProduct = (product: string): boolean => /^(NVIDIA|Tesla|Quadro|GRID)-/.test(product);

/** Whether the operator manages the node. */
export const hasDeployLabel = (labels: Labels): boolean =>
  Object.keys(labels).some((key) => key.startsWith(NVIDIA.deployLabelPrefix));

/** These report progress, or follow the driver. */
export const isPassingLabel = (key: string): boolean =>
  /^nvidia\.com\/(cuda\.|gfd\.|gpu-driver-upgrade-state$|.*\.state$)/.test(key);

const DESCRIBING = [
  /^nvidia\.com\/gpu\.(product|count|memory|family|machine|mode|clique|replicas|sharing-strategy|compute\..*)$/,
  /^nvidia\.com\/(mig-|mig\.(capable|strategy)$|mps\.capable$|vgpu\.(present|host-))/,
];

/** Whether NVIDIA's agents write this label themselves, over any other value. */
export const isDiscoveredLabel = (key: string): boolean =>
  isPassingLabel(key) || DESCRIBING.some((keys) => keys.test(key));

/** Discovery marks a product as shared only where the shares keep the resource name of whole GPUs. */
const productSuffix = ({ kind, unrenamed }: Division): string => (unrenamed && kind !== 'mig' ? SHARED_SUFFIX : '');

/** The values that the product label can have for a card of these names, divided in this way. */
export function productsUnder(division: Division, products: readonly string[]): string[] {
  // Older drivers leave out the vendor.
  const spellings = products.flatMap((product) => [product, product.replace(/^NVIDIA-/, '')]);
  return [...new Set(spellings)].map((product) => product + productSuffix(division));
}

const SHARING_STRATEGIES = { 'time-sliced': 'time-slicing', 'mps': 'mps', 'whole': 'none', 'cpu': 'none' };

/** What discovery writes once a division's config is in force. */
export function settledLabels(division: Division, product: string): Labels {
  const { kind, replicas = 1 } = division;
  return {
    ...(kind !== 'mig' && {
      [labelAbout(NVIDIA.gpu, 'replicas')]: String(replicas),
      [labelAbout(NVIDIA.gpu, 'sharing-strategy')]: SHARING_STRATEGIES[kind],
    }),
    [DISCOVERED.mpsCapable]: String(kind === 'mps'),
    [DISCOVERED.product]: plainProduct(product) + productSuffix(division),
  };
}
