// A pod, cut down to what the checks read, so that a large cluster's pods fit in memory.
import { Exposure, exposuresOf } from './exposures';
import { Locator } from '../../../kube/files';
import { Typed } from '../../../kube/kinds';
import { Counts, Labels, ObjectRef } from '../../../kube/object';
import { devicesOf, podRequests } from '../../../kube/pod-use';
import { Steering, steeringOf } from '../../../kube/scheduling';
import { PodSpec } from '../../../kube/shapes/pods';
import { RecentAnswers } from '../../../util/compare';
import { Refusal } from '../../../workloads/admit';
import { Recreation } from '../declared/recreation';
import { Share, shareOf } from '../schemes';

export interface PodFacts extends Steering {
  readonly namespace: string;
  readonly name: string;
  /** Its controller, or the pod itself. */
  readonly workload: ObjectRef;
  readonly node?: string;
  /** The extended resources that it holds. */
  readonly devices?: Counts;
  /** In cores and in bytes. Kept only in a snapshot that is read `forCapacity`. */
  readonly requests?: { readonly cpu: number; readonly memory: number };
  readonly hasClaims: boolean;
  /** Its part of a card under HAMi or the like. */
  readonly share?: Share;
  readonly runtimeClass?: string;
  readonly priorityClass?: string;
  readonly isGated: boolean;
  /** Kept only for a comparison with a declaration. */
  readonly labels?: Labels;
  readonly exposures: readonly Exposure[];
  /** Why the declaration under comparison would refuse it. */
  readonly refusals: readonly Refusal[];
}

/** The pods that a workload in a file would make. */
export interface TemplateFacts extends PodFacts {
  /** From the top of the pod. */
  readonly locate: Locator;
  /** Why the API server would refuse its request for GPUs. */
  readonly refusedRequest?: string;
  /** It is read from the values of a chart that was not rendered. */
  readonly isGuess?: boolean;
}

const NO_LABELS = {};
const NONE: readonly never[] = [];

/** Neighbouring pods are mostly steered alike, and keep one copy of that. */
const sharedSteering = new RecentAnswers(4, (steering: Steering) => steering);

function requestsOf(spec: PodSpec): PodFacts['requests'] {
  const requests = podRequests(spec);
  return { cpu: requests.get('cpu') ?? 0, memory: requests.get('memory') ?? 0 };
}

/** @param recreation judges the pod while it is still whole */
export function podFacts(pod: Typed<'Pod'>, recreation?: Recreation, forCapacity = false): PodFacts {
  const { metadata, spec = {} } = pod;
  const { name, namespace = 'default' } = metadata;
  const owner = metadata.ownerReferences?.find(({ controller }) => controller);
  const devices = devicesOf(spec);
  const share = shareOf(metadata.labels ?? NO_LABELS, metadata.annotations ?? NO_LABELS, devices);
  const hasClaims = Boolean(spec.resourceClaims?.length);
  const { selector, terms, tolerations } = sharedSteering.answerTo(steeringOf(spec));
  return {
    namespace,
    name,
    workload: { kind: owner?.kind ?? 'Pod', namespace, name: owner?.name ?? name },
    node: spec.nodeName || undefined,
    devices,
    requests: forCapacity ? requestsOf(spec) : undefined,
    hasClaims,
    share,
    runtimeClass: spec.runtimeClassName,
    priorityClass: spec.priorityClassName,
    isGated: Boolean(spec.schedulingGates?.length),
    labels: recreation && metadata.labels,
    selector,
    terms,
    tolerations,
    exposures: forCapacity ? NONE : exposuresOf(pod, devices, share),
    refusals: recreation?.refusalsOfPod(pod) ?? NONE,
  };
}

export const podRef = ({ namespace, name }: PodFacts): ObjectRef => ({ kind: 'Pod', namespace, name });
