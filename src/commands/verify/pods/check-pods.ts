// What all the pods of `--run-pods` have in common. Each idles, and the checks run commands in it.
import {
  PROBE_CONTAINER,
  ProbePod,
  withContainer,
  withMetadata,
  withSpec,
} from '../../../admission/probes/ordinary-pod';
import { DOMAIN, LABELS } from '../../../model/names';

export const MAIN = PROBE_CONTAINER.name;

export interface PodOptions {
  /** Marks everything that one run creates. */
  readonly run: string;
  /** It needs sh, sleep, httpd, nc, stat and mknod, as BusyBox has them. */
  readonly image: string;
  /** How long a pod may take to start. */
  readonly timeoutSeconds: number;
  readonly openShift: boolean;
}

/** With no CPU or memory to find, a pod fits on a busy node and under a full quota. */
const NO_REQUESTS = { cpu: '0', memory: '0' };
const SECONDS_FOR_CHECKS = 600;

/** Values reach a script as arguments, so that they are never code. */
export function shellCommand(script: string, args: ReadonlyArray<string | number> = []): string[] {
  return ['sh', '-c', script, 'sh', ...args.map(String)];
}

/** A container that asks for nothing, and passes Pod Security's restricted level. */
export function checkContainer(
  { image, openShift }: PodOptions,
  name: string,
  command: string[],
): Record<string, unknown> {
  // OpenShift assigns the user itself.
  const securityContext = { ...PROBE_CONTAINER.securityContext, runAsUser: openShift ? undefined : 65534 };
  return { name, image, command, securityContext, resources: { requests: NO_REQUESTS } };
}

/** Turns a placed pod into one that runs `setup` and then idles. */
export function checkPod(
  placed: ProbePod,
  role: string,
  options: PodOptions,
  setup = ':',
  args: readonly number[] = [],
): ProbePod {
  // It stops even if this process is killed outright.
  const lifeSeconds = 3 * options.timeoutSeconds + SECONDS_FOR_CHECKS;
  const main = checkContainer(
    options,
    MAIN,
    shellCommand(`${setup}; trap exit TERM; sleep ${lifeSeconds} & wait`, args),
  );
  const resources = { ...(placed.spec.containers[0].resources as object), requests: NO_REQUESTS };
  const pod = withSpec(withContainer(placed, { ...main, resources }), {
    restartPolicy: 'Never',
    automountServiceAccountToken: false,
    enableServiceLinks: false,
    dnsPolicy: 'Default',
    terminationGracePeriodSeconds: 0,
    activeDeadlineSeconds: lifeSeconds,
  });
  // A mesh's sidecar would accept every connection.
  return withMetadata(pod, {
    name: objectName(options, role),
    labels: { [LABELS.verifyRun]: options.run, 'sidecar.istio.io/inject': 'false' },
    annotations: { 'linkerd.io/inject': 'disabled' },
  });
}

export function objectName({ run }: PodOptions, role: string): string {
  return `${DOMAIN}-verify-${run}-${role}`;
}

export function pinnedTo(pod: ProbePod, nodes: readonly string[]): ProbePod {
  const nodeSelectorTerms = nodes.map((node) => ({
    matchFields: [{ key: 'metadata.name', operator: 'In', values: [node] }],
  }));
  return withSpec(pod, {
    affinity: { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } } },
  });
}
