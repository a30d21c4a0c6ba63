// The ways to a node's GPUs that a pod has besides a request.
import { posix } from 'node:path';
import { allContainers, containerPath, envEntry } from '../../../kube/containers';
import { Typed } from '../../../kube/kinds';
import { Counts } from '../../../kube/object';
import { Container, PodSpec } from '../../../kube/shapes/pods';
import { VISIBLE_DEVICES } from '../../../nvidia/device-injection';
import { holdsGpuFiles, injectsDevices, isDeviceMount, namesNvidia, NO_DEVICE_VALUES } from '../../../nvidia/toolkit';
import { FieldPath } from '../../../util/data';
import { isAccelerator } from '../accelerators';
import { Share } from '../schemes';

export interface Exposure {
  /** `variable` and `runtimeClass` work only where the container toolkit obeys NVIDIA_VISIBLE_DEVICES. */
  readonly via: 'privileged' | 'capability' | 'variable' | 'mount' | 'hostPath' | 'annotation' | 'runtimeClass';
  /** Set where one container has it. */
  readonly container?: string;
  /** The path, the annotation's key or the class. */
  readonly subject?: string;
  /** From the top of the pod. */
  readonly field: FieldPath;
}

const NONE: readonly never[] = [];
const ALL_POWERFUL = /^(CAP_)?(SYS_ADMIN|ALL)$/i;
const RUNTIME_SOCKET = /\/(containerd|docker|crio)\.sock$/;

/** @param devices the extended resources that it holds */
export function exposuresOf(
  { metadata, spec = {} }: Typed<'Pod'>,
  devices: Counts | undefined,
  share: Share | undefined,
): readonly Exposure[] {
  const containers = allContainers(spec);
  // A loop, since this runs for every pod and flatMap is slow.
  const found: Exposure[] = [];
  for (const container of containers) {
    found.push(...containerExposures(spec, container, share));
  }
  spec.volumes?.forEach(({ hostPath }, index) => {
    const path = hostPath?.path && posix.normalize(hostPath.path);
    if (path && (holdsGpuFiles(path) || RUNTIME_SOCKET.test(path))) {
      found.push({ via: 'hostPath', subject: path, field: ['spec', 'volumes', index] });
    }
  });
  for (const key in metadata.annotations) {
    if (injectsDevices(key, metadata.annotations[key])) {
      found.push({ via: 'annotation', subject: key, field: ['metadata', 'annotations', key] });
    }
  }
  if (spec.runtimeClassName && !share && !asksForGpus(spec, devices) && containers.some(leavesVariableToImage)) {
    found.push({ via: 'runtimeClass', subject: spec.runtimeClassName, field: ['spec', 'runtimeClassName'] });
  }
  return found.length > 0 ? found : NONE;
}

/** A request for another vendor's device leaves the image's own variable in force. */
function asksForGpus({ resourceClaims = NONE }: PodSpec, devices: Counts = {}): boolean {
  return (
    resourceClaims.length > 0 ||
    Object.keys(devices).some((resource) => namesNvidia(resource) && isAccelerator(resource))
  );
}

const leavesVariableToImage = ({ env }: Container): boolean => !envEntry(env, VISIBLE_DEVICES);

function containerExposures(spec: PodSpec, container: Container, share: Share | undefined): Exposure[] {
  const { name, securityContext, env, volumeMounts } = container;
  const found: Exposure[] = [];
  const add = (via: Exposure['via'], field: FieldPath, subject?: string): void => {
    found.push({ via, container: name, subject, field: [...containerPath(spec, container), ...field] });
  };
  if (securityContext?.privileged) {
    add('privileged', ['securityContext', 'privileged']);
  } else if (securityContext?.capabilities?.add?.some((capability) => ALL_POWERFUL.test(capability))) {
    add('capability', ['securityContext', 'capabilities']);
  }
  const variable = envEntry(env, VISIBLE_DEVICES);
  const namesDevices = variable?.valueFrom
    ? !share?.scheme.setsVariable
    : !NO_DEVICE_VALUES.includes(variable?.value ?? '');
  if (env && variable && namesDevices) {
    add('variable', ['env', env.indexOf(variable)]);
  }
  for (const { name: volume, mountPath = '' } of volumeMounts ?? NONE) {
    if (isDeviceMount(mountPath) && spec.volumes?.some((source) => source.name === volume && source.hostPath)) {
      add('mount', ['volumeMounts'], mountPath);
    }
  }
  return found;
}
