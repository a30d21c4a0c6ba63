// Which card a node label stands for, in the spellings of clouds and of cluster admins.
import { CATALOGUE } from './catalogue';
import { awsHardware, instanceHardware } from './cloud-instances';
import { GpuSpec } from './gpu-spec';

/** A card as far as a name tells it. */
export interface NamedCard {
  /** Such as `A100`. It is `none` for a machine without any. */
  readonly family: string;
  readonly memoryGb?: number;
  /** How many the machine has. */
  readonly count?: number;
}

const NO_CARD: NamedCard = { family: 'none' };

const familyOf = (name: string): string => name.replace(/(-(SXM2|PCIE))?-\d+GB$/, '');

/** Cards that the catalogue lacks, and that manifests still select. */
const RETIRED = ['K80', 'M60', 'RTX-3090', 'RTX-4090', 'RTX-5090'];

/** The longest first, since `RTX-PRO-6000D` starts like `RTX-PRO-6000`. */
const FAMILIES = [...new Set([...Object.keys(CATALOGUE).map(familyOf), ...RETIRED])].sort(
  (a, b) => b.length - a.length,
);

const wordsOf = (text: string): string => `-${text.toUpperCase().replace(/[^A-Z\d]+/g, '-')}-`;

/** Such as `nvidia-a100-80gb`, `Tesla-T4` or `Standard_NC40ads_H100_v5`. */
export function cardInName(name: string): NamedCard | undefined {
  const words = wordsOf(name).replace('-PRO-SERVER-', '-PRO-');
  const family = FAMILIES.find((known) => words.includes(`-${known}-`));
  // A MIG profile's size is not the card's.
  const size = /-(\d+)GB-/.exec(words.replace(/-MIG-.*/, '-'))?.[1];
  // GKE has another name for the larger A100. A GH200's name has its processor's memory.
  const memoryGb = words.endsWith('-TESLA-A100-') ? 40 : Number(size) || undefined;
  return family === undefined ? undefined : { family, memoryGb: family === 'GH200' ? undefined : memoryGb };
}

/** EC2's families with NVIDIA's cards start with g or p, and Azure's sizes with N. */
const WITHOUT_GPU = /^(?![gp])[a-z]+\d[a-z-]*\.(\d*x?large|metal|medium|small|micro|nano)|^Standard_(?!N)/;

/** Of an instance type or family at AWS, Google or Azure. */
export function cardOfMachine(type: string): NamedCard | undefined {
  const known = awsHardware(type) ?? instanceHardware(type);
  if (known) {
    return { family: familyOf(known.card), memoryGb: CATALOGUE[known.card].memoryGb, count: known.gpus };
  }
  if (type.startsWith('Standard_N')) {
    // The size's name can have a number of gigabytes that is not its card's.
    const family = cardInName(type)?.family;
    return family ? { family } : undefined;
  }
  return WITHOUT_GPU.test(type) ? NO_CARD : undefined;
}

/** Whether a node with so many of this GPU can be the one that was named. Undefined for a card of no known family. */
export function mayBe(named: NamedCard, gpu: GpuSpec | undefined, count: number): boolean | undefined {
  if (!gpu || named === NO_CARD) {
    return !gpu && named === NO_CARD;
  }
  const family = cardInName([gpu.name, ...gpu.productLabels].join(' '))?.family;
  if (family === undefined) {
    return undefined;
  }
  return (
    named.family === family && (named.memoryGb ?? gpu.memoryGb) === gpu.memoryGb && (named.count ?? count) === count
  );
}
