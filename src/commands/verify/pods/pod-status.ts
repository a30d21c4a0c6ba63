// Reads from a pod's status and events whether it has started, and why not.
import { MAIN } from './check-pods';

interface ContainerStatus {
  readonly name: string;
  readonly state?: {
    readonly running?: object;
    readonly waiting?: { readonly reason?: string; readonly message?: string };
    readonly terminated?: { readonly exitCode: number; readonly message?: string };
  };
}

export interface PodStatus {
  readonly phase?: string;
  readonly reason?: string;
  readonly message?: string;
  readonly podIP?: string;
  readonly conditions?: ReadonlyArray<{ readonly type: string; readonly reason?: string; readonly message?: string }>;
  readonly initContainerStatuses?: readonly ContainerStatus[];
  readonly containerStatuses?: readonly ContainerStatus[];
}

export interface Warning {
  readonly reason?: string;
  readonly message?: string;
}

const HOPELESS_WAITS = ['ImagePullBackOff', 'ErrImageNeverPull', 'InvalidImageName', 'CreateContainerConfigError'];
/** What containerd and CRI-O say of a runtime handler that they lack, and what a quota says of a device claim. */
const HOPELESS_WARNING = /no runtime for|failed to find runtime handler|exceeded quota/;

function containersOf({ initContainerStatuses = [], containerStatuses = [] }: PodStatus): ContainerStatus[] {
  return [...initContainerStatuses, ...containerStatuses];
}

/** What a container that has ended wrote to its termination log. */
export function lastWordsOf(status: PodStatus, container: string): string | undefined {
  const ended = containersOf(status).find(({ name }) => name === container)?.state?.terminated;
  return ended && (ended.message ?? '');
}

export function isIdling(status: PodStatus): boolean {
  return status.podIP !== undefined && containersOf(status).some(({ name, state }) => name === MAIN && state?.running);
}

/** Why the pod will never start, if its status shows that. */
export function failureOf(status: PodStatus): string | undefined {
  if (status.phase === 'Failed' || status.phase === 'Succeeded') {
    const ended = containersOf(status).find(({ state }) => state?.terminated?.exitCode)?.state?.terminated;
    const cause = [status.reason, status.message ?? ended?.message].filter(Boolean).join(': ');
    const code = ended ? ` with code ${ended.exitCode}` : '';
    return `its pod ended${code}${cause ? ` (${cause.trim()})` : '; check that --image has sh, sleep and httpd'}`;
  }
  const waiting = containersOf(status).find(({ state }) => HOPELESS_WAITS.includes(state?.waiting?.reason ?? ''))?.state
    ?.waiting;
  return waiting && `its pod cannot start (${describe(waiting)})`;
}

/** The best account of why a pod has not started, and whether more time could help. */
export function delayOf(status: PodStatus, warnings: readonly Warning[]): { cause?: string; isHopeless: boolean } {
  const unschedulable = status.conditions?.find(({ reason }) => reason === 'Unschedulable');
  const hopeless = unschedulable ?? warnings.find(({ message = '' }) => HOPELESS_WARNING.test(message));
  const cause = hopeless ?? warnings.at(-1) ?? containersOf(status).find(({ state }) => state?.waiting)?.state?.waiting;
  return { cause: cause && describe(cause), isHopeless: hopeless !== undefined };
}

function describe({ reason, message }: Warning): string {
  return [reason, message].filter(Boolean).join(': ');
}
