// Karpenter's providers, and what holds a NodePool to a pool's hardware.
import { keyInDomains } from './syntax';
import { KarpenterNodes, NodeRequirement, PoolModel } from './types';
import { awsCard, awsHardware, azureCard, CloudCard } from '../hardware/cloud-instances';
import { ifNvidia } from '../hardware/vendors';
import { sortedBy, uniqueBy } from '../util/collections';

export const INSTANCE_TYPE = 'node.kubernetes.io/instance-type';
export const CAPACITY_TYPE = 'karpenter.sh/capacity-type';

interface Provider {
  /** The keys of the labels that it gives instance types. */
  readonly labels: Readonly<Record<'family' | 'gpuName' | 'gpuCount', string>> & { readonly gpuMemory?: string };
  readonly cardOf: (card: string) => CloudCard | undefined;
  /** Set where we know what its instance types and families hold. */
  readonly hardwareOf?: typeof awsHardware;
  /** What to do about the NVIDIA software that its usual images come with. */
  readonly imageAdvice: string;
}

function aws(group: string, imageAdvice: string): [string, Provider] {
  const key = (name: string): string => `${group}/instance-${name}`;
  const labels = {
    family: key('family'),
    gpuName: key('gpu-name'),
    gpuCount: key('gpu-count'),
    gpuMemory: key('gpu-memory'),
  };
  return [group, { labels, cardOf: awsCard, hardwareOf: awsHardware, imageAdvice }];
}

/** By the API group of the node class. */
export const PROVIDERS = new Map<string, Provider>([
  aws(
    'karpenter.k8s.aws',
    'set operator.driverPreinstalled and toolkitPreinstalled for an al2023 alias, ' +
      'or give the node class an Ubuntu image and acknowledge this',
  ),
  aws('eks.amazonaws.com', 'Auto Mode brings the device plugin too, so set gpuStack: GpuStack.EXTERNAL'),
  [
    'karpenter.azure.com',
    {
      labels: {
        family: 'karpenter.azure.com/sku-family',
        gpuName: 'karpenter.azure.com/sku-gpu-name',
        gpuCount: 'karpenter.azure.com/sku-gpu-count',
      },
      cardOf: azureCard,
      imageAdvice:
        'set operator.driverPreinstalled and toolkitPreinstalled, ' +
        'or give the node class gpu.mode: None and acknowledge this',
    },
  ],
]);

/** The schema refuses a NodePool that has such a key among its labels or its requirements. */
export function isRestrictedKey(key: string): boolean {
  return key === 'kubernetes.io/hostname' || (key !== CAPACITY_TYPE && keyInDomains(key, 'karpenter.sh'));
}

/** The pool's card and count, as far as its provider has labels for them. */
export function hardwareRequirements({ gpu, gpusPerNode }: PoolModel, nodes: KarpenterNodes): NodeRequirement[] {
  const provider = PROVIDERS.get(nodes.nodeClassRef.group);
  if (!gpu || !ifNvidia(gpu) || !provider) {
    return [];
  }
  const { gpuCount, gpuName, gpuMemory } = provider.labels;
  const card = provider.cardOf(gpu.name);
  const exactly = (key?: string, value?: string | number): NodeRequirement[] =>
    key === undefined || value === undefined ? [] : [{ key, operator: 'In', values: [String(value)] }];
  return [...exactly(gpuCount, gpusPerNode), ...exactly(gpuName, card?.name), ...exactly(gpuMemory, card?.memoryMib)];
}

/** An instance type must meet them all, so the user's own can narrow the choice but never widen it. */
export function nodePoolRequirements(pool: PoolModel, nodes: KarpenterNodes): NodeRequirement[] {
  const all = [...nodes.requirements.filter(({ key }) => !isRestrictedKey(key)), ...hardwareRequirements(pool, nodes)];
  return sortedBy(
    uniqueBy(all, ({ key, values }) => `${key} ${values}`),
    ({ key }) => key,
  );
}
