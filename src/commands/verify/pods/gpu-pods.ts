// The pods that look for GPUs, and the commands that they run.
import { checkContainer, checkPod, objectName, PodOptions, shellCommand } from './check-pods';
import { PodError } from './pod-error';
import { PodRunner, RunningPod } from './pod-runner';
import { lastWordsOf } from './pod-status';
import { PROBE_CONTAINER, ProbePod, withContainer, withSpec } from '../../../admission/probes/ordinary-pod';
import { KubeObject } from '../../../kube/object';
import { LABELS } from '../../../model/names';
import { DEVICE_FILES, isCapabilityFile, VISIBLE_DEVICES } from '../../../nvidia/device-injection';

/**
 * With `no-driver` the kernel let the call through, and nothing answered. With `no-file` the pod may not make the file.
 */
export type Access = 'open' | 'no-driver' | 'denied' | 'no-file' | 'error';

export interface DeviceFile {
  readonly path: string;
  /** Its major and minor, which are the same in every container of a node. */
  readonly number: string;
  readonly access: Access;
}

/** The container without a request that a pod has beside its main one, or before it. */
const ONLOOKER = 'onlooker';

export const isCapability = ({ path }: DeviceFile): boolean => isCapabilityFile(path);

const GLANCE = `found=none
for path in ${DEVICE_FILES}; do [ -e "$path" ] && found=$path && break; done
printf %s "$found" > /dev/termination-log`;

const ACCESS = `access() {
  case $( (true < "$1") 2>&1) in
    '') echo open ;;
    *'No such device'*) echo no-driver ;;
    *'not permitted'*) echo denied ;;
    *) echo error ;;
  esac
}`;

const LOOK = `${ACCESS}
for path in ${DEVICE_FILES}; do [ -e "$path" ] && echo "$path $(stat -L -c 0x%t:0x%T "$path") $(access "$path")"; done
echo end`;

const OPEN_BY_NUMBER = `${ACCESS}
for number; do
  case $(mknod "/dev/verify-$number" c $((\${number%:*})) $((\${number#*:})) 2>&1) in
    '') access "/dev/verify-$number"; rm "/dev/verify-$number" ;;
    *'not permitted'* | *'Permission denied'*) echo no-file ;;
    *) echo error ;;
  esac
done`;

/** The GPU devices in the pod's main container. */
export async function look(runner: PodRunner, pod: RunningPod): Promise<DeviceFile[]> {
  const lines = await runner.exec(pod, LOOK);
  const isComplete = lines.pop()?.[0] === 'end';
  if (!isComplete || lines.some(([, number]) => !/^0x[\da-f]+:0x[\da-f]+$/.test(number))) {
    throw new PodError('its pod could not list its devices; use an --image with sh and stat');
  }
  return lines.map(([path, number, access]) => ({ path, number, access: access as Access }));
}

/** Makes a file for each device, as a tenant that wanted a neighbour's GPU would, and opens it. */
export async function openByNumber(
  runner: PodRunner,
  pod: RunningPod,
  devices: readonly DeviceFile[],
): Promise<Access[]> {
  const lines = await runner.exec(
    pod,
    OPEN_BY_NUMBER,
    devices.map(({ number }) => number),
  );
  return devices.map((device, index) =>
    comparedWithHolder((lines[index]?.[0] as Access | undefined) ?? 'error', device),
  );
}

/** A pod has opened a device if it got as far as the holder did. In a virtual machine, the number may lead nowhere. */
export function comparedWithHolder(access: Access, { access: holders }: DeviceFile): Access {
  if (access !== 'no-driver') {
    return access;
  }
  return holders === 'no-driver' ? 'open' : 'denied';
}

/** The first device that the pod's onlooker found. */
export function foundByOnlooker({ status }: RunningPod): string | undefined {
  const found = lastWordsOf(status, ONLOOKER);
  if (found !== 'none' && !found?.startsWith('/dev/')) {
    throw new PodError('a container of its pod did not say what it saw');
  }
  return found === 'none' ? undefined : found;
}

/** It sets NVIDIA_VISIBLE_DEVICES where admission cannot see it, as a CUDA image does. */
export function cudaVariables(namespace: string, role: string, options: PodOptions): KubeObject {
  const metadata = { name: objectName(options, role), namespace, labels: { [LABELS.verifyRun]: options.run } };
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata, data: { [VISIBLE_DEVICES]: 'all' } };
}

const envFrom = ({ metadata }: KubeObject): object[] => [{ configMapRef: { name: metadata.name } }];

function onlooker(variables: KubeObject, options: PodOptions): Record<string, unknown> {
  return { ...checkContainer(options, ONLOOKER, shellCommand(GLANCE)), envFrom: envFrom(variables) };
}

/** A pod that asks for no GPU, with an init container. */
export function gpuLessPod(placed: ProbePod, role: string, variables: KubeObject, options: PodOptions): ProbePod {
  const pod = withContainer(checkPod(placed, role, options), { envFrom: envFrom(variables) });
  return withSpec(pod, { initContainers: [onlooker(variables, options)] });
}

/** A pod that asks for a GPU. With `variables` it has a second container, which asks for none. */
export function holderPod(
  placed: ProbePod,
  role: string,
  variables: KubeObject | undefined,
  options: PodOptions,
): ProbePod {
  const pod = checkPod(placed, role, options);
  // Without a grace period the scheduler would hand its GPU on before the node has stopped it.
  return withSpec(pod, {
    terminationGracePeriodSeconds: 1,
    containers: [...pod.spec.containers, ...(variables ? [onlooker(variables, options)] : [])],
  });
}

/** The pod as root and able to make device files, which Pod Security's baseline level allows a tenant. */
export function withMknod(pod: ProbePod): ProbePod {
  const [main, ...others] = pod.spec.containers;
  const securityContext = {
    ...PROBE_CONTAINER.securityContext,
    runAsNonRoot: false,
    runAsUser: 0,
    capabilities: { drop: ['ALL'], add: ['MKNOD'] },
  };
  return withSpec(pod, { containers: [{ ...main, securityContext }, ...others] });
}
