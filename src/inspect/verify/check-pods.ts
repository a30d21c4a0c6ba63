// The pods of `--run-pods`. Each answers with its exit code, so that a crash is never taken for an answer.
import { cpuPod, PROBE_CONTAINER, ProbePod, withContainer, withMetadata, withSpec } from '../../admission/probes/ordinary-pod';
import { ProbeContext } from '../../admission/probes/probe';
import { KubeObject } from '../../files';
import { DOMAIN } from '../../model/names';
import { Route } from '../../model/placement';
import { podSettings } from '../../model/pod-settings';

export const RUN_LABEL = `${DOMAIN}/verify`;
export const PORT = 8080;
export const EXIT = { held: 40, breached: 41, noControl: 42 } as const;

export interface PodOptions {
  /** Marks everything that one run creates. */
  readonly run: string;
  /** It needs sh, sleep, httpd and nc, as BusyBox has them. */
  readonly image: string;
  /** How long a pod may take to start or to finish. */
  readonly timeoutSeconds: number;
}

// A new pod's network policies can take a moment to arrive. The addresses come as variables, so that they are never code.
const CLIENT_SCRIPT = `sleep 5
command -v nc >/dev/null || exit ${EXIT.noControl}
[ -z "$OWN" ] || nc -z -w 5 "$OWN" ${PORT} || exit ${EXIT.noControl}
nc -z -w 5 "$OTHER" ${PORT} && exit ${EXIT.breached}
exit ${EXIT.held}`;

const GPU_SCRIPT = `for device in /dev/nvidia[0-9]*; do [ -e "$device" ] && exit ${EXIT.breached}; done
exit ${EXIT.held}`;

function checkPod(context: ProbeContext, role: string, { run, image, timeoutSeconds }: PodOptions, container: object): ProbePod {
  // OpenShift assigns the user itself.
  const securityContext = { ...PROBE_CONTAINER.securityContext, runAsUser: context.model.settings.openShift ? undefined : 65534 };
  const pod = withSpec(withContainer(cpuPod(context), { image, securityContext, ...container }), {
    restartPolicy: 'Never',
    automountServiceAccountToken: false,
    terminationGracePeriodSeconds: 0,
    // It stops even if this process is killed outright.
    activeDeadlineSeconds: 3 * timeoutSeconds,
  });
  // A mesh's sidecar would accept every connection, and keep the pod running.
  return withMetadata(pod, {
    name: `${DOMAIN}-verify-${run}-${role}`,
    labels: { [RUN_LABEL]: run, 'sidecar.istio.io/inject': 'false' },
    annotations: { 'linkerd.io/inject': 'disabled' },
  });
}

export function serverPod(context: ProbeContext, options: PodOptions): ProbePod {
  return checkPod(context, 'server', options, { command: ['httpd', '-f', '-p', String(PORT)], readinessProbe: { tcpSocket: { port: PORT }, periodSeconds: 1 } });
}

export function clientPod(context: ProbeContext, options: PodOptions, own: string, other: string): ProbePod {
  return checkPod(context, 'client', options, { command: ['sh', '-c', CLIENT_SCRIPT], env: [{ name: 'OWN', value: own }, { name: 'OTHER', value: other }] });
}

/** A pod on the pool that asks for no GPU. It sets NVIDIA_VISIBLE_DEVICES where admission cannot see it, as a CUDA image does. */
export function gpuLessPod(context: ProbeContext, options: PodOptions, route: Route, runtimeClass?: string): [KubeObject, ProbePod] {
  const { nodeSelector, tolerations, runtimeClassName = runtimeClass } = podSettings({ route, amounts: [] }, context.tenant.runtimeClass);
  const pod = checkPod(context, `gpu-${context.routes.indexOf(route)}`, options, { command: ['sh', '-c', GPU_SCRIPT] });
  const { name, namespace } = pod.metadata;
  return [
    { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, namespace, labels: { [RUN_LABEL]: options.run } }, data: { NVIDIA_VISIBLE_DEVICES: 'all' } },
    withSpec(withContainer(pod, { envFrom: [{ configMapRef: { name } }] }), { nodeSelector, tolerations, runtimeClassName }),
  ];
}
