// Projects that put several pods on one card, with limits in software only. To add one, add a row.
import { Counts, Labels } from '../../kube/object';
import { NVIDIA } from '../../nvidia/names';
import { HAMI_SIZE_RESOURCES } from '../../nvidia/resources';

export interface Scheme {
  readonly name: string;
  /** The resource that counts its shares, if it has one. */
  readonly resource?: string;
  /** Resources and annotations by which a pod states the size of its share. */
  readonly sizeResources: readonly string[];
  readonly sizeAnnotations: readonly string[];
  /** The node annotation that lists the cards which it manages. */
  readonly register?: string;
  /** The cards that a scheduled pod was given. */
  readonly cardsOf: (labels: Labels, annotations: Labels) => string[];
  /** It hands a pod its card through NVIDIA_VISIBLE_DEVICES. */
  readonly setsVariable?: boolean;
  /** Where it runs, and holds cards on behalf of others. */
  readonly namespaces: readonly string[];
}

/** `UUID,type,memory,cores:` for each card, and `;` after each container. */
function allocated(text = ''): string[] {
  return text
    .split(/[:;]/)
    .filter((entry) => entry.includes(','))
    .map((entry) => entry.split(',')[0]);
}

const GPU_GROUP = 'runai-gpu-group';

export const SCHEMES: readonly Scheme[] = [
  {
    name: 'HAMi',
    resource: NVIDIA.gpu,
    sizeResources: HAMI_SIZE_RESOURCES,
    sizeAnnotations: ['hami.io/vgpu-devices-allocated'],
    register: 'hami.io/node-nvidia-register',
    cardsOf: (_, annotations) => allocated(annotations['hami.io/vgpu-devices-allocated']),
    namespaces: ['hami-system'],
  },
  {
    name: "Volcano's vGPU",
    resource: 'volcano.sh/vgpu-number',
    sizeResources: ['volcano.sh/vgpu-memory', 'volcano.sh/vgpu-memory-percentage', 'volcano.sh/vgpu-cores'],
    sizeAnnotations: ['volcano.sh/vgpu-ids-new'],
    register: 'volcano.sh/node-vgpu-register',
    cardsOf: (_, annotations) => allocated(annotations['volcano.sh/vgpu-ids-new']),
    namespaces: ['volcano-system'],
  },
  {
    name: "KAI's or Run:ai's fractions",
    sizeResources: [],
    sizeAnnotations: ['gpu-fraction', 'gpu-memory'],
    // A group stands for one card. A pod with parts of several has a label for each.
    cardsOf: (labels) =>
      Object.keys(labels)
        .filter((key) => key.split('/')[0] === GPU_GROUP)
        .map((key) => labels[key]),
    setsVariable: true,
    namespaces: ['kai-resource-reservation', 'kai-scheduler', 'runai-reservation', 'runai'],
  },
];

export const isSchemeResource = (resource: string): boolean =>
  SCHEMES.some(({ sizeResources }) => sizeResources.includes(resource));

/** A pod's part of a card. */
export interface Share {
  readonly scheme: Scheme;
  /** Empty where the pod does not say. */
  readonly cards: readonly string[];
}

export function shareOf(labels: Labels, annotations: Labels, devices: Counts | undefined): Share | undefined {
  for (const scheme of SCHEMES) {
    const { resource = '', sizeResources, sizeAnnotations } = scheme;
    const asks =
      devices && ((resource !== NVIDIA.gpu && resource in devices) || sizeResources.some((size) => size in devices));
    if (asks || sizeAnnotations.some((key) => annotations[key])) {
      return { scheme, cards: scheme.cardsOf(labels, annotations) };
    }
  }
  return undefined;
}

/** What a scheme has made of a node's cards. */
export interface Registration {
  readonly scheme: Scheme;
  /** 0 if the list cannot be read. */
  readonly cards: number;
  /** It cuts MIG slices on demand, and shares nothing. */
  readonly allMig: boolean;
}

/** The list is JSON, or in the older form `UUID,shares,memory,…,mode:` for each card. */
export function registrationOf(annotations: Labels): Registration | undefined {
  const scheme = SCHEMES.find(({ register }) => register && annotations[register]);
  if (!scheme?.register) {
    return undefined;
  }
  const text = annotations[scheme.register];
  const cards = text.startsWith('[')
    ? text.split(/"id"/i).slice(1)
    : text.split(':').filter((entry) => entry.includes(','));
  return {
    scheme,
    cards: cards.length,
    allMig: cards.length > 0 && cards.every((card) => /"mode":\s*"mig"|,mig$/.test(card)),
  };
}
