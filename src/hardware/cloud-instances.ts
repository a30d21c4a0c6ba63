// What clouds call the cards, from the instance reference of Karpenter's AWS provider and the VM sizes of its Azure
// one.
import { memoizeText } from '../util/collections';

/** A card as a provider labels the instance types that have it. */
export interface CloudCard {
  readonly name: string;
  /** Set where cards that differ in memory have the same name. */
  readonly memoryMib?: number;
}

interface AwsFamily extends CloudCard {
  /** The card's name in the catalogue. */
  readonly card: string;
  /** GPUs by instance size. A size that is not listed has one. */
  readonly gpus: Readonly<Record<string, number>>;
}

const G5_SIZES = { '12xlarge': 4, '24xlarge': 4, '48xlarge': 8 };
const G7_SIZES = { '12xlarge': 2, '24xlarge': 4, '48xlarge': 8 };

const AWS_FAMILIES = new Map<string, AwsFamily>([
  ['g4dn', { card: 'T4', name: 't4', gpus: { '12xlarge': 4, 'metal': 8 } }],
  ['g5', { card: 'A10G', name: 'a10g', gpus: G5_SIZES }],
  ['g6', { card: 'L4', name: 'l4', gpus: G5_SIZES }],
  ['gr6', { card: 'L4', name: 'l4', gpus: {} }],
  ['g6e', { card: 'L40S', name: 'l40s', gpus: G5_SIZES }],
  ['g7', { card: 'RTX-PRO-4500', name: 'rtx-pro-4500', gpus: G7_SIZES }],
  ['g7e', { card: 'RTX-PRO-6000', name: 'rtx-pro-server-6000', gpus: G7_SIZES }],
  ['p3dn', { card: 'V100-SXM2-32GB', name: 'v100', memoryMib: 32768, gpus: { '24xlarge': 8 } }],
  ['p4d', { card: 'A100-40GB', name: 'a100', memoryMib: 40960, gpus: { '24xlarge': 8 } }],
  ['p4de', { card: 'A100-80GB', name: 'a100', memoryMib: 81920, gpus: { '24xlarge': 8 } }],
  ['p5', { card: 'H100-80GB', name: 'h100', gpus: { '48xlarge': 8 } }],
  ['p5e', { card: 'H200', name: 'h200', gpus: { '48xlarge': 8 } }],
  ['p5en', { card: 'H200', name: 'h200', gpus: { '48xlarge': 8 } }],
  ['p6-b200', { card: 'B200', name: 'b200', gpus: { '48xlarge': 8 } }],
  ['p6-b300', { card: 'B300', name: 'b300', gpus: { '48xlarge': 8 } }],
]);

// Azure's name is a part of the VM size's. The sizes with a V100 or a 40 GB A100 have no such part.
const AZURE_NAMES = new Map([
  ['T4', 'T4'],
  ['A10', 'A10'],
  ['A100-80GB', 'A100'],
  ['H100-80GB', 'H100'],
  ['H100-94GB', 'H100'],
  ['H200', 'H200'],
]);

export function awsCard(card: string): CloudCard | undefined {
  return [...AWS_FAMILIES.values()].find((family) => family.card === card);
}

export function azureCard(card: string): CloudCard | undefined {
  const name = AZURE_NAMES.get(card);
  return name === undefined ? undefined : { name };
}

/** What an EC2 instance type such as `g6.12xlarge` holds. A family such as `g6` has a card, but no count. */
export function awsHardware(typeOrFamily: string): { card: string; gpus?: number } | undefined {
  const [name, size] = typeOrFamily.split('.');
  const family = AWS_FAMILIES.get(name);
  if (!family || size === undefined) {
    return family && { card: family.card };
  }
  return { card: family.card, gpus: Object.hasOwn(family.gpus, size) ? family.gpus[size] : 1 };
}

/** The card and its count, for the VM sizes of Azure and the machine types of Google that have whole cards. */
const OTHER_CLOUDS: ReadonlyArray<readonly [type: RegExp, card: string, gpus: (size: number) => number]> = [
  [/^standard_nc(6|12|24)r?s_v3$/, 'V100-PCIE-16GB', (cores) => cores / 6],
  [/^standard_nd(40)rs_v2$/, 'V100-SXM2-32GB', () => 8],
  [/^standard_nc(\d+)as_t4_v3$/, 'T4', (cores) => (cores === 64 ? 4 : 1)],
  [/^standard_nv(36|72)adm?s_a10_v5$/, 'A10', (cores) => cores / 36],
  [/^standard_nc(24|48|96)ads_a100_v4$/, 'A100-80GB', (cores) => cores / 24],
  [/^standard_nd(96)asr_v4$/, 'A100-40GB', () => 8],
  [/^standard_nd(96)amsr_a100_v4$/, 'A100-80GB', () => 8],
  [/^standard_nc(40|80)adi?s_h100_v5$/, 'H100-94GB', (cores) => cores / 40],
  [/^standard_nd(96)isr_h100_v5$/, 'H100-80GB', () => 8],
  [/^standard_nd(96)isr_h200_v5$/, 'H200', () => 8],
  [/^standard_nd(96)isr_mi300x_v5$/, 'MI300X', () => 8],
  [/^g2-standard-(\d+)$/, 'L4', (cores) => (cores % 24 === 0 ? cores / 12 : 1)],
  [/^a2-(?:high|mega)gpu-(\d+)g$/, 'A100-40GB', (gpus) => gpus],
  [/^a2-ultragpu-(\d+)g$/, 'A100-80GB', (gpus) => gpus],
  [/^a3-(?:high|mega|edge)gpu-(\d+)g$/, 'H100-80GB', (gpus) => gpus],
  [/^a3-ultragpu-(\d+)g$/, 'H200', (gpus) => gpus],
  [/^a4-highgpu-(\d+)g$/, 'B200', (gpus) => gpus],
  [/^a4x-highgpu-(\d+)g$/, 'GB200', (gpus) => gpus],
  [/^g4-standard-(48|96|192|384)$/, 'RTX-PRO-6000', (cores) => cores / 48],
];

/** What a node holds, by its instance type on any of the three clouds. */
export const instanceHardware = memoizeText((type): { card: string; gpus?: number } | undefined => {
  for (const [pattern, card, gpusOf] of OTHER_CLOUDS) {
    const size = pattern.exec(type.toLowerCase())?.[1];
    if (size) {
      return { card, gpus: gpusOf(Number(size)) };
    }
  }
  return type.includes('.') ? awsHardware(type) : undefined;
});
