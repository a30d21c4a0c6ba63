import { GpuSpec, MigProfileSpec, MigSpec, MPS_MAX_REPLICAS } from './gpu-spec';
import { AMD } from './vendors';

// The figures are from NVIDIA's MIG User Guide, the GPU Operator's MIG table and the driver's list of products.

const PRE_TURING_MPS_MAX_REPLICAS = 16;

function profile(computeSlices: number, size: string, memorySlices: number, maxInstances: number): MigProfileSpec {
  return { name: `${computeSlices}g.${size}`, computeSlices, memorySlices, maxInstances };
}

/** Seven compute slices over eight memory slices. The arguments are the gigabytes in the profiles' names. */
function sevenths(eighth: number, quarter: number, half: number, whole: number): MigSpec {
  return {
    computeSlices: 7,
    memorySlices: 8,
    profiles: [
      profile(1, `${eighth}gb`, 1, 7),
      profile(1, `${eighth}gb+me`, 1, 1),
      profile(1, `${quarter}gb`, 2, 4),
      profile(2, `${quarter}gb`, 2, 3),
      profile(3, `${half}gb`, 4, 2),
      profile(4, `${half}gb`, 4, 1),
      profile(7, `${whole}gb`, 8, 1),
    ],
  };
}

/** Compute and memory divide alike. `suffixes` lists the variants of each size, keyed by its compute slices. */
function evenShares(
  memoryGb: number,
  computeSlices: number,
  memorySlices: number,
  suffixes: Record<number, string[]>,
): MigSpec {
  const profiles = Object.entries(suffixes).flatMap(([size, variants]) => {
    const perGpu = computeSlices / Number(size);
    return variants.map((suffix) =>
      profile(
        Number(size),
        `${memoryGb / perGpu}gb${suffix}`,
        memorySlices / perGpu,
        suffix.startsWith('+me') ? 1 : perGpu,
      ),
    );
  });
  return { computeSlices, memorySlices, profiles };
}

function card(name: string, memoryGb: number, productLabels: string[], mig?: MigSpec): GpuSpec {
  return { name, memoryGb, productLabels, mpsMaxReplicas: MPS_MAX_REPLICAS, ...(mig && { mig }) };
}

/** A card of the Pascal or Volta generation. */
function tesla(name: string, memoryGb: number): GpuSpec {
  return { ...card(name, memoryGb, [`Tesla-${name}`]), mpsMaxReplicas: PRE_TURING_MPS_MAX_REPLICAS };
}

function instinct(name: string, memoryGb: number): GpuSpec {
  return { ...card(name, memoryGb, []), resource: AMD.resource };
}

const FIRST_CARDS: readonly GpuSpec[] = [
  card('A30', 24, ['NVIDIA-A30'], evenShares(24, 4, 4, { 1: ['', '+me'], 2: ['', '+me'], 4: [''] })),
  card('A100-40GB', 40, ['NVIDIA-A100-SXM4-40GB', 'NVIDIA-A100-PCIE-40GB'], sevenths(5, 10, 20, 40)),
  card('A100-80GB', 80, ['NVIDIA-A100-SXM4-80GB', 'NVIDIA-A100-80GB-PCIe'], sevenths(10, 20, 40, 80)),
  card('A800-40GB', 40, ['NVIDIA-A800-40GB-Active', 'NVIDIA-A800-SXM4-40GB'], sevenths(5, 10, 20, 40)),
  card(
    'A800-80GB',
    80,
    ['NVIDIA-A800-SXM4-80GB', 'NVIDIA-A800-80GB-PCIe', 'NVIDIA-A800-80GB-PCIe-LC'],
    sevenths(10, 20, 40, 80),
  ),
  card('H100-80GB', 80, ['NVIDIA-H100-80GB-HBM3', 'NVIDIA-H100-PCIe'], sevenths(10, 20, 40, 80)),
  card('H100-94GB', 94, ['NVIDIA-H100-NVL', 'NVIDIA-H100'], sevenths(12, 24, 47, 94)),
  card('H100-96GB', 96, [], sevenths(12, 24, 48, 96)),
  card('H800-80GB', 80, ['NVIDIA-H800-PCIe', 'NVIDIA-H800'], sevenths(10, 20, 40, 80)),
  card('H800-94GB', 94, ['NVIDIA-H800-NVL'], sevenths(12, 24, 47, 94)),
  card('H20', 96, ['NVIDIA-H20'], sevenths(12, 24, 48, 96)),
  card('H200', 141, ['NVIDIA-H200', 'NVIDIA-H200-NVL'], sevenths(18, 35, 71, 141)),
  card('GH200-96GB', 96, ['NVIDIA-GH200-120GB', 'NVIDIA-GH200-480GB'], sevenths(12, 24, 48, 96)),
  card('GH200-144GB', 144, ['NVIDIA-GH200-144G-HBM3e'], sevenths(18, 36, 72, 144)),
  card('B200', 180, ['NVIDIA-B200'], sevenths(23, 45, 90, 180)),
  card('GB200', 186, ['NVIDIA-GB200'], sevenths(23, 47, 93, 186)),
  card('GB200-189GB', 189, ['NVIDIA-GB200'], sevenths(24, 47, 95, 189)),
  card('B300', 269, ['NVIDIA-B300-SXM6-AC'], sevenths(34, 67, 135, 269)),
  card('GB300', 278, ['NVIDIA-GB300'], sevenths(35, 70, 139, 278)),
  card(
    'RTX-PRO-6000',
    96,
    ['Server', 'Workstation', 'Max-Q-Workstation'].map((edition) => `NVIDIA-RTX-PRO-6000-Blackwell-${edition}-Edition`),
    evenShares(96, 4, 12, {
      1: ['', '+me', '+gfx', '+me.all', '-me'],
      2: ['', '+gfx', '+me.all', '-me'],
      4: ['', '+gfx'],
    }),
  ),
  card(
    'RTX-PRO-5000',
    48,
    ['NVIDIA-RTX-PRO-5000-Blackwell'],
    evenShares(48, 2, 2, { 1: ['', '+me', '+gfx', '+me.all', '-me'], 2: ['', '+gfx'] }),
  ),
  card(
    'RTX-PRO-4500',
    32,
    ['NVIDIA-RTX-PRO-4500-Blackwell-Server-Edition', 'NVIDIA-RTX-PRO-4500-Blackwell'],
    evenShares(32, 2, 2, { 1: ['', '+gfx', '+me.all', '-me'], 2: ['', '+gfx'] }),
  ),
  card('T4', 16, ['Tesla-T4']),
  tesla('V100-SXM2-16GB', 16),
  tesla('V100-SXM2-32GB', 32),
  tesla('V100-PCIE-16GB', 16),
  tesla('V100-PCIE-32GB', 32),
  card('A10', 24, ['NVIDIA-A10']),
  card('A10G', 24, ['NVIDIA-A10G']),
  card('L4', 24, ['NVIDIA-L4']),
  card('L40', 48, ['NVIDIA-L40']),
  card('L40S', 48, ['NVIDIA-L40S']),
  card('A40', 48, ['NVIDIA-A40']),
];

// A program written before one of these was listed may have a custom card of the same name.
const LATER_CARDS: readonly GpuSpec[] = [
  card('A2', 16, ['NVIDIA-A2']),
  card('A16', 16, ['NVIDIA-A16']),
  card('L20', 48, ['NVIDIA-L20']),
  card('RTX-A4000', 16, ['NVIDIA-RTX-A4000']),
  card('RTX-A4500', 20, ['NVIDIA-RTX-A4500']),
  card('RTX-A5000', 24, ['NVIDIA-RTX-A5000']),
  card('RTX-A6000', 48, ['NVIDIA-RTX-A6000']),
  card('RTX-6000-ADA', 48, ['NVIDIA-RTX-6000-Ada-Generation']),
  card('QUADRO-RTX-4000', 8, ['Quadro-RTX-4000']),
  card('QUADRO-RTX-5000', 16, ['Quadro-RTX-5000']),
  card('QUADRO-RTX-6000', 24, ['Quadro-RTX-6000']),
  card('QUADRO-RTX-8000', 48, ['Quadro-RTX-8000']),
  card('RTX-PRO-6000D', 84, ['NVIDIA-RTX-6000D'], evenShares(84, 2, 2, { 1: ['', '+gfx'], 2: ['', '+gfx'] })),
  tesla('P100-SXM2-16GB', 16),
  tesla('P100-PCIE-16GB', 16),
  tesla('P100-PCIE-12GB', 12),
  tesla('P40', 24),
  tesla('P4', 8),
  instinct('MI100', 32),
  instinct('MI210', 64),
  instinct('MI300X', 192),
  instinct('MI325X', 256),
  instinct('MI350X', 288),
  instinct('MI355X', 288),
];

const CARDS = [...FIRST_CARDS, ...LATER_CARDS];

/** Every card that the library knows, by name. It has no prototype, so any text is safe to look up. */
export const CATALOGUE: Readonly<Record<string, GpuSpec>> = Object.assign(
  Object.create(null),
  Object.fromEntries(CARDS.map((gpu) => [gpu.name, gpu])),
);

/** Whether a custom card may not have this name. */
export function isReservedCardName(name: string): boolean {
  return FIRST_CARDS.some((gpu) => gpu.name === name);
}

/** The last branch of NVIDIA's driver that knows the card; undefined while the newest does. */
export function lastDriverBranch({ productLabels }: GpuSpec): number | undefined {
  // Maxwell, Pascal and Volta.
  return productLabels.some((label) => /^Tesla-[MPV]\d/.test(label)) ? 580 : undefined;
}

/** Discovery appends the sharing and MIG state to the label, and older drivers leave out the vendor. */
function bareProduct(label: string): string {
  return label
    .replace(/-SHARED$/, '')
    .replace(/-MIG-.*$/, '')
    .replace(/^NVIDIA-/, '');
}

/** Whether a node whose `nvidia.com/gpu.product` label has this value may hold this card. */
export function isProductOf(gpu: GpuSpec, label: string): boolean {
  return gpu.productLabels.some((known) => bareProduct(known) === bareProduct(label));
}

/** The card behind a `nvidia.com/gpu.product` label. Both GB200 entries have one label: the current one answers. */
export function gpuOfProduct(label: string): GpuSpec | undefined {
  return CARDS.find((gpu) => isProductOf(gpu, label));
}
