// A copy of Pod Security's two levels, which are built into the API server and have no CEL to run.
import { containersOf } from './containers';
import { Labels } from './object';
import {
  allowedAsOf,
  APP_ARMOR_PREFIX,
  BASELINE_CAPABILITIES,
  POD_SECURITY,
  SELINUX_TYPES,
  SYSCTLS,
} from './pod-security-levels';
import { Container, PodSpec, PodTemplate } from './shapes/pods';
import { atLeast, parseVersion } from '../util/versions';

export interface PodSecurityFault {
  readonly what: string;
  /** Undefined for a fault of the pod as a whole. */
  readonly container?: string;
  /** The field at fault, in that container or in the pod's spec. */
  readonly field: string;
  readonly fix: string;
}

/** All that one level objects to in a pod. */
export interface PodSecurityBreach {
  readonly level: string;
  readonly faults: readonly PodSecurityFault[];
}

type SecurityContext = NonNullable<Container['securityContext']>;

interface Subject {
  readonly spec: PodSpec;
  readonly annotations: Labels;
  readonly version: string;
}

/**
 * It is broken where any of its tests holds. `context` is tried on the pod's security context and on each container's.
 */
interface Control {
  readonly what: string;
  readonly fix: string;
  readonly field?: string;
  readonly pod?: (subject: Subject) => unknown;
  readonly context?: (context: SecurityContext, subject: Subject) => unknown;
  readonly container?: (container: Container, subject: Subject) => unknown;
}

const RESTRICTED_VOLUME_FIELDS = [
  'name',
  'configMap',
  'csi',
  'downwardAPI',
  'emptyDir',
  'ephemeral',
  'image',
  'persistentVolumeClaim',
  'projected',
  'secret',
];

function namesProbeHost({ livenessProbe, readinessProbe, startupProbe, lifecycle }: Container): boolean {
  return [livenessProbe, readinessProbe, startupProbe, lifecycle?.postStart, lifecycle?.preStop].some(
    (handler) => handler?.httpGet?.host || handler?.tcpSocket?.host,
  );
}

/** From 1.35, root in a user namespace is no one on the host. */
const hasOwnUsers = ({ spec, version }: Subject): boolean => spec.hostUsers === false && atLeast(version, '1.35');
const unmasksProc = ({ securityContext }: Container): boolean =>
  (securityContext?.procMount ?? 'Default') !== 'Default';

const BASELINE: readonly Control[] = [
  ...(['hostNetwork', 'hostPID', 'hostIPC'] as const).map((field): Control => ({
    what: 'host namespaces',
    fix: `remove ${field}`,
    field,
    pod: ({ spec }) => spec[field],
  })),
  {
    what: 'privileged containers',
    fix: 'remove privileged: true',
    container: ({ securityContext }) => securityContext?.privileged,
  },
  {
    what: 'added capabilities',
    fix: 'under capabilities.add keep only the default ones, or ask the platform for allowedCapabilities',
    container: ({ securityContext }) =>
      securityContext?.capabilities?.add?.some((name) => !BASELINE_CAPABILITIES.includes(name)),
  },
  {
    what: 'hostPath volumes',
    fix: 'use a persistentVolumeClaim or an emptyDir',
    field: 'volumes',
    pod: ({ spec }) => spec.volumes?.some(({ hostPath }) => hostPath),
  },
  {
    what: 'hostPort',
    fix: 'remove hostPort, and use a Service',
    field: 'ports',
    container: ({ ports }) => ports?.some(({ hostPort }) => hostPort),
  },
  {
    what: 'an unconfined seccomp profile',
    fix: 'set seccompProfile.type to RuntimeDefault or Localhost',
    context: ({ seccompProfile }) => seccompProfile?.type === 'Unconfined',
  },
  {
    what: 'an unconfined AppArmor profile',
    fix: 'set the AppArmor profile to RuntimeDefault or Localhost',
    context: ({ appArmorProfile }) => appArmorProfile?.type === 'Unconfined',
    pod: ({ annotations }) =>
      Object.entries(annotations).some(([key, value]) => key.startsWith(APP_ARMOR_PREFIX) && value === 'unconfined'),
  },
  {
    what: 'seLinuxOptions',
    fix: "remove user, role and any type but a container's from seLinuxOptions",
    context: ({ seLinuxOptions: options }, { version }) =>
      options && (options.user || options.role || !allowedAsOf(version, SELINUX_TYPES).includes(options.type ?? '')),
  },
  {
    what: 'procMount',
    fix: 'remove procMount',
    container: (container, subject) => unmasksProc(container) && !hasOwnUsers(subject),
  },
  {
    what: 'unsafe sysctls',
    fix: 'remove the unsafe sysctls',
    pod: ({ spec, version }) =>
      spec.securityContext?.sysctls?.some(({ name = '' }) => !allowedAsOf(version, SYSCTLS).includes(name)),
  },
  {
    what: 'hostProcess',
    fix: 'remove hostProcess: true',
    context: ({ windowsOptions }) => windowsOptions?.hostProcess,
  },
  {
    what: "a probe's host",
    fix: 'remove host from every probe and lifecycle hook',
    field: 'name',
    container: (container, { version }) => namesProbeHost(container) && atLeast(version, '1.34'),
  },
];

const RESTRICTED: readonly Control[] = [
  ...BASELINE,
  {
    what: 'volume types',
    fix: 'use a persistentVolumeClaim',
    field: 'volumes',
    pod: ({ spec }) =>
      spec.volumes?.some(
        (volume) => !volume.hostPath && Object.keys(volume).some((field) => !RESTRICTED_VOLUME_FIELDS.includes(field)),
      ),
  },
  {
    what: 'privilege escalation',
    fix: 'set allowPrivilegeEscalation: false',
    container: ({ securityContext }) => securityContext?.allowPrivilegeEscalation !== false,
  },
  {
    what: 'running as root',
    fix: 'set runAsNonRoot: true, and no runAsUser of 0',
    context: ({ runAsUser, runAsNonRoot }, subject) =>
      (runAsUser === 0 || runAsNonRoot === false) && !hasOwnUsers(subject),
    container: ({ securityContext }, subject) =>
      (securityContext?.runAsNonRoot ?? subject.spec.securityContext?.runAsNonRoot) === undefined &&
      !hasOwnUsers(subject),
  },
  {
    what: 'procMount',
    fix: 'remove procMount',
    container: (container, subject) => unmasksProc(container) && hasOwnUsers(subject),
  },
  {
    what: 'no seccomp profile',
    fix: 'set seccompProfile.type to RuntimeDefault',
    container: ({ securityContext }, { spec }) =>
      !(securityContext?.seccompProfile ?? spec.securityContext?.seccompProfile),
  },
  {
    what: 'capabilities that are not dropped',
    fix: 'set capabilities.drop to [ALL], and add none but NET_BIND_SERVICE',
    container: ({ securityContext: { capabilities } = {} }) =>
      !capabilities?.drop?.includes('ALL') || capabilities.add?.some((name) => name !== 'NET_BIND_SERVICE'),
  },
];

/** What Pod Security objects to in a pod, at the level that its Namespace's labels set for this mode. */
export function podSecurityBreach(
  { metadata, spec = {} }: PodTemplate,
  namespaceLabels: Labels,
  mode: 'enforce' | 'warn',
  serverVersion: string,
): PodSecurityBreach | undefined {
  // The server takes a level that it does not know for the strictest.
  const level = namespaceLabels[POD_SECURITY[mode]] ?? 'privileged';
  if (level === 'privileged') {
    return undefined;
  }
  const pinned = namespaceLabels[`${POD_SECURITY[mode]}-version`] ?? '';
  const version = parseVersion(pinned) && atLeast(serverVersion, pinned) ? pinned : serverVersion;
  const subject = { spec, annotations: metadata?.annotations ?? {}, version };
  const faults = (level === 'baseline' ? BASELINE : RESTRICTED).flatMap((control) => faultsOf(control, subject));
  return faults.length > 0 ? { level, faults } : undefined;
}

function faultsOf(
  { what, fix, field = 'securityContext', pod, context, container }: Control,
  subject: Subject,
): PodSecurityFault[] {
  const { securityContext = {} } = subject.spec;
  const faults: PodSecurityFault[] =
    pod?.(subject) || context?.(securityContext, subject) ? [{ what, fix, field }] : [];
  for (const each of containersOf(subject.spec)) {
    if (container?.(each, subject) || context?.(each.securityContext ?? {}, subject)) {
      faults.push({ what, fix, field, container: each.name });
    }
  }
  return faults;
}
