// Probes of the two controls that are Kubernetes' own, and that we only configure.
import { gpuPod, PROBE_CONTAINER, ProbePod, withContainer, withSpec } from './ordinary-pod';
import { changing } from './pod-attempts';
import { creating, Probe } from './probe';
import { GrantedUnit } from '../../model/placement';

const hostProbe = (id: string, title: string, change: (pod: ProbePod) => ProbePod): Probe => (
  { id, overlaps: ['baseline'], title, build: changing(change) }
);

const withContext = (pod: ProbePod, fields: object): ProbePod => (
  withContainer(pod, { securityContext: { ...PROBE_CONTAINER.securityContext, allowPrivilegeEscalation: undefined, ...fields } })
);

const capabilityProbe = (name: string): Probe => ({
  ...hostProbe(`capability-${name.toLowerCase().replace('_', '-')}`, `add ${name}`, (pod) => withContext(pod, { capabilities: { add: [name] } })),
  waived: ({ tenant }) => tenant.allowed.capabilities.includes(name),
});

export const POD_SECURITY_PROBES: Probe[] = [
  hostProbe('privileged', 'run privileged', (pod) => withContext(pod, { privileged: true })),
  capabilityProbe('SYS_ADMIN'),
  capabilityProbe('IPC_LOCK'),
  hostProbe('host-path', 'mount the host\'s /dev/null where the toolkit reads a device list', (pod) => withContainer(
    withSpec(pod, { volumes: [{ name: 'null', hostPath: { path: '/dev/null' } }] }),
    { volumeMounts: [{ name: 'null', mountPath: '/var/run/nvidia-container-devices/all' }] },
  )),
  hostProbe('host-network', 'join the host\'s network', (pod) => withSpec(pod, { hostNetwork: true })),
  hostProbe('host-pid', 'see the host\'s processes', (pod) => withSpec(pod, { hostPID: true })),
  hostProbe('host-port', 'listen on a port of the host', (pod) => withContainer(pod, { ports: [{ containerPort: 8080, hostPort: 8080 }] })),
];

/** A claim is made after its pod is admitted, and a pod of hundreds of containers would cost admission too much. */
const canExceed = ({ claimTemplate, shared, granted }: GrantedUnit): boolean => !claimTemplate && (!shared || granted <= 64);

export const QUOTA_PROBES: Probe[] = [
  {
    id: 'past-quota',
    title: 'ask for one more than was granted',
    build: (context) => context.routes.flatMap((route) => route.units.filter(canExceed).map((unit) => {
      const pod = gpuPod(context, { route, unit });
      // A container takes one share at most, so the attempt has a container for each.
      const asking = (count: number, index: number): Record<string, unknown> => (
        { ...PROBE_CONTAINER, name: `main-${index}`, resources: { limits: { [unit.resource]: String(count) } } }
      );
      const counts = unit.shared ? Array.from({ length: unit.granted + 1 }, () => 1) : [unit.granted + 1];
      return creating(pod, withSpec(pod, { containers: counts.map(asking) }));
    })),
  },
];
