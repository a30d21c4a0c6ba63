// A pod, cut down to what the checks read, so that a large cluster's pods fit in memory.
import { posix } from 'node:path';
import { FieldPath } from '../../../files';
import { Counts, Labels } from '../../../model/types';
import { Refusal } from '../../admit';
import { RecentAnswers } from '../../compare';
import { ObjectRef } from '../../references';
import { devicesOf, Steering, steeringOf } from '../../scheduling';
import { Container, PodSpec, PodTemplate, Typed } from '../../shapes';
import { isAccelerator } from '../accelerators';
import { Share, shareOf } from '../schemes';

/** A way to a node's GPUs other than a request. */
export interface Exposure {
  /** `variable` and `runtime` work only where the container toolkit obeys NVIDIA_VISIBLE_DEVICES. */
  readonly via: 'host' | 'variable' | 'runtime';
  readonly cause: string;
  /** From the top of the pod. */
  readonly field: FieldPath;
}

export interface PodFacts extends Steering {
  readonly namespace: string;
  readonly name: string;
  /** Its controller, or the pod itself. */
  readonly workload: ObjectRef;
  readonly node?: string;
  /** The extended resources that it holds. */
  readonly devices?: Counts;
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

/** Says why a pod would be refused if it were created again. */
export type Judge = (namespace: string, pod: PodTemplate, setsNodeName: boolean) => readonly Refusal[];

export const VISIBLE_DEVICES = 'NVIDIA_VISIBLE_DEVICES';

const NO_LABELS = {};
const NONE: readonly never[] = [];
const CDI_ANNOTATION = /^(nvidia\.)?cdi\.k8s\.io(\/|$)/;
const DEVICE_MOUNTS = /^(\/var)?\/run\/nvidia-container-devices(\/|$)/;
const GPU_DEVICE_PATH = /^\/(dev\/?)?$|^\/dev\/nvidia/;
const RUNTIME_SOCKET = /\/(containerd|docker|crio)\.sock$/;

export function allContainers({ containers = NONE, initContainers, ephemeralContainers }: PodSpec): readonly Container[] {
  return initContainers || ephemeralContainers ? [...containers, ...initContainers ?? NONE, ...ephemeralContainers ?? NONE] : containers;
}

/** Neighbouring pods are mostly steered alike, and keep one copy of that. */
const sharedSteering = new RecentAnswers(4, (steering: Steering) => steering);

export function podFacts({ metadata, spec = {} }: Typed<'Pod'>, judge?: Judge): PodFacts {
  const { name, namespace = 'default' } = metadata;
  const owner = metadata.ownerReferences?.find(({ controller }) => controller);
  const devices = devicesOf(spec);
  const share = shareOf(metadata.labels ?? NO_LABELS, metadata.annotations ?? NO_LABELS, devices);
  const isIdle = Boolean(spec.runtimeClassName) && !share && !spec.resourceClaims?.length
    && !Object.keys(devices ?? {}).some(isNvidiaDevice);
  const { selector, terms, tolerations } = sharedSteering.answerTo(steeringOf(spec));
  // The scheduler's binding leaves no owner on the field, so one that has an owner came with the pod.
  const setsNodeName = (): boolean => (metadata.managedFields ?? NONE).some(({ fieldsV1, subresource }) => (
    !subresource && Object.hasOwn(fieldsV1?.['f:spec'] ?? {}, 'f:nodeName')
  ));
  return {
    namespace,
    name,
    workload: { kind: owner?.kind ?? 'Pod', namespace, name: owner?.name ?? name },
    node: spec.nodeName || undefined,
    devices,
    hasClaims: Boolean(spec.resourceClaims?.length),
    share,
    runtimeClass: spec.runtimeClassName,
    priorityClass: spec.priorityClassName,
    isGated: Boolean(spec.schedulingGates?.length),
    labels: judge && metadata.labels,
    selector,
    terms,
    tolerations,
    exposures: exposuresOf(spec, metadata.annotations, isIdle, share),
    refusals: judge?.(namespace, { metadata, spec }, setsNodeName()) ?? NONE,
  };
}

/** A request for another vendor's device leaves the image's own variable in force. */
const isNvidiaDevice = (resource: string): boolean => resource.includes('nvidia') && isAccelerator(resource);

function exposuresOf(
  spec: PodSpec, annotations: Labels | undefined, idleRuntime: boolean, share: Share | undefined,
): readonly Exposure[] {
  const found: Exposure[] = [];
  let unsetVariable = false;
  for (const container of allContainers(spec)) {
    const { name, securityContext, env, volumeMounts } = container;
    if (securityContext?.privileged) {
      found.push({
        via: 'host',
        cause: `container ${name} is privileged`,
        field: fieldOf(spec, container, 'securityContext', 'privileged'),
      });
    } else if (securityContext?.capabilities?.add?.some((capability) => /^(CAP_)?(SYS_ADMIN|ALL)$/i.test(capability))) {
      found.push({
        via: 'host',
        cause: `container ${name} has CAP_SYS_ADMIN`,
        field: fieldOf(spec, container, 'securityContext', 'capabilities'),
      });
    }
    // The last of a name counts.
    const variable = env?.filter((entry) => entry.name === VISIBLE_DEVICES).pop();
    unsetVariable ||= !variable;
    if (env && variable
      && (variable.valueFrom ? !share?.scheme.setsVariable : !['', 'void', 'none'].includes(variable.value ?? ''))) {
      found.push({
        via: 'variable',
        cause: `container ${name} sets ${VISIBLE_DEVICES}`,
        field: fieldOf(spec, container, 'env', env.indexOf(variable)),
      });
    }
    for (const { name: volume, mountPath = '' } of volumeMounts ?? NONE) {
      if (DEVICE_MOUNTS.test(mountPath) && spec.volumes?.some((source) => source.name === volume && source.hostPath)) {
        found.push({
          via: 'host',
          cause: `container ${name} mounts ${mountPath}`,
          field: fieldOf(spec, container, 'volumeMounts'),
        });
      }
    }
  }
  spec.volumes?.forEach(({ hostPath }, index) => {
    const path = hostPath?.path && posix.normalize(hostPath.path);
    if (path && (GPU_DEVICE_PATH.test(path) || RUNTIME_SOCKET.test(path))) {
      found.push({ via: 'host', cause: `it mounts the host's ${path}`, field: ['spec', 'volumes', index] });
    }
  });
  for (const key in annotations) {
    if (CDI_ANNOTATION.test(key) && annotations[key].includes('nvidia.com/')) {
      found.push({ via: 'host', cause: `it has the annotation ${key}`, field: ['metadata', 'annotations', key] });
    }
  }
  if (idleRuntime && unsetVariable) {
    const cause = `it uses runtime class ${spec.runtimeClassName} without a request, so a CUDA image gets every GPU`;
    found.push({ via: 'runtime', cause, field: ['spec', 'runtimeClassName'] });
  }
  return found.length > 0 ? found : NONE;
}

function fieldOf(spec: PodSpec, container: Container, ...field: FieldPath): FieldPath {
  const list = (['initContainers', 'ephemeralContainers'] as const).find((name) => spec[name]?.includes(container))
    ?? 'containers';
  return ['spec', list, spec[list]?.indexOf(container) ?? 0, ...field];
}
