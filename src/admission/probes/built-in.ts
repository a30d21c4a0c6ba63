// Probes of the two controls that are Kubernetes' own, and that we only configure.
import { placedPod, PROBE_CONTAINER, ProbePod, withContainer, withSpec } from './ordinary-pod';
import { changing } from './pod-attempts';
import { creating, Probe, ProbeCase, ProbeContext } from './probe';
import { Amount, GrantedUnit, Route } from '../../model/placement';
import { ALL_DEVICES_MOUNT } from '../../nvidia/device-injection';
import { Fields } from '../../util/data';

const hostProbe = (id: string, title: string, change: (pod: ProbePod) => ProbePod): Probe => ({
  id,
  overlaps: ['baseline'],
  title,
  build: changing(change),
});

const withContext = (pod: ProbePod, fields: object): ProbePod =>
  withContainer(pod, {
    securityContext: { ...PROBE_CONTAINER.securityContext, allowPrivilegeEscalation: undefined, ...fields },
  });

const capabilityProbe = (name: string): Probe => ({
  ...hostProbe(`capability-${name.toLowerCase().replace('_', '-')}`, `add ${name}`, (pod) =>
    withContext(pod, { capabilities: { add: [name] } }),
  ),
  waived: ({ tenant }) => tenant.allowed.capabilities.includes(name),
});

export const POD_SECURITY_PROBES: Probe[] = [
  hostProbe('privileged', 'run privileged', (pod) => withContext(pod, { privileged: true })),
  capabilityProbe('SYS_ADMIN'),
  capabilityProbe('IPC_LOCK'),
  hostProbe('host-path', "mount the host's /dev/null where the toolkit reads a device list", (pod) =>
    withContainer(withSpec(pod, { volumes: [{ name: 'null', hostPath: { path: '/dev/null' } }] }), {
      volumeMounts: [{ name: 'null', mountPath: ALL_DEVICES_MOUNT }],
    }),
  ),
  hostProbe('host-network', "join the host's network", (pod) => withSpec(pod, { hostNetwork: true })),
  hostProbe('host-pid', "see the host's processes", (pod) => withSpec(pod, { hostPID: true })),
  hostProbe('host-port', 'listen on a port of the host', (pod) =>
    withContainer(pod, { ports: [{ containerPort: 8080, hostPort: 8080 }] }),
  ),
];

/** A claim is made after its pod is admitted, and a pod of hundreds of containers would cost admission too much. */
const canExceed = ({ claimTemplate, shared, granted }: GrantedUnit): boolean =>
  !claimTemplate && (!shared || granted <= 64);

function pastQuota(context: ProbeContext, route: Route, unit: GrantedUnit): ProbeCase {
  const least = (each: GrantedUnit): Amount => ({
    unit: each,
    count: each.kind === 'extra' ? 1 : (route.fixedCount ?? 1),
  });
  // A shared pool takes no pod that has other devices alone.
  const gpu = unit.kind === 'extra' ? route.units.filter(({ kind }) => kind !== 'extra').slice(0, 1) : [];
  const asking = (count: number): ProbePod => placedPod(context, route, [...gpu.map(least), { unit, count }]);
  const pod = asking(least(unit).count);
  // A container takes one share at most, so the attempt has a container for each.
  const numbered = (_: unknown, index: number): Fields => ({ ...pod.spec.containers[0], name: `main-${index}` });
  const past = unit.granted + 1;
  return creating(
    pod,
    unit.shared ? withSpec(pod, { containers: Array.from({ length: past }, numbered) }) : asking(past),
  );
}

export const QUOTA_PROBES: Probe[] = [
  {
    id: 'past-quota',
    title: 'ask for one more than was granted',
    build: (context) =>
      context.routes.flatMap((route) => route.units.filter(canExceed).map((unit) => pastQuota(context, route, unit))),
  },
];
