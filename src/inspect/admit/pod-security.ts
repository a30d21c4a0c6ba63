// A copy of Pod Security's two levels, which are built into the API server and have no CEL to run.
import { Refusal } from '.';
import { KubeObject } from '../../model/kube-object';
import { POD_SECURITY } from '../../model/names';
import { allowedAsOf, BASELINE_CAPABILITIES, SELINUX_TYPES, SYSCTLS } from '../../model/pod-limits';
import { Labels } from '../../model/types';
import { atLeast, parseVersion } from '../../model/versions';
import { Container, PodTemplate } from '../shapes';

const RESTRICTED_VOLUME_FIELDS = ['name', 'configMap', 'csi', 'downwardAPI', 'emptyDir', 'ephemeral', 'image', 'persistentVolumeClaim', 'projected', 'secret'];
const APP_ARMOR = 'container.apparmor.security.beta.kubernetes.io/';

function namesProbeHost({ livenessProbe, readinessProbe, startupProbe, lifecycle }: Container): boolean {
  return [livenessProbe, readinessProbe, startupProbe, lifecycle?.postStart, lifecycle?.preStop].some((handler) => handler?.httpGet?.host || handler?.tcpSocket?.host);
}

/** What Pod Security objects to in a pod, at the level that its Namespace's labels set for this mode. */
export function podSecurityRefusals(pod: KubeObject, namespaceLabels: Labels, mode: 'enforce' | 'warn', serverVersion: string): Refusal[] {
  // The server takes a level that it does not know for the strictest.
  const level = namespaceLabels[POD_SECURITY[mode]] ?? 'privileged';
  const pinned = namespaceLabels[`${POD_SECURITY[mode]}-version`] ?? '';
  const version = parseVersion(pinned) && atLeast(serverVersion, pinned) ? pinned : serverVersion;
  const faults = level === 'privileged' ? [] : faultsOf(pod as PodTemplate, level !== 'baseline', version);
  const message = `[pod-security] the ${level} level of Pod Security does not allow ${faults.join(', ')}`;
  return faults.length === 0 ? [] : [{ rule: 'pod-security', policy: 'PodSecurity', message }];
}

function faultsOf({ metadata, spec = {} }: PodTemplate, isRestricted: boolean, version: string): string[] {
  const containers = [...spec.containers ?? [], ...spec.initContainers ?? []];
  const own = containers.map(({ securityContext }) => securityContext ?? {});
  const shared = spec.securityContext ?? {};
  const contexts = [shared, ...own];
  const added = own.flatMap(({ capabilities }) => capabilities?.add ?? []);
  const baseline = {
    'host namespaces': spec.hostNetwork || spec.hostPID || spec.hostIPC,
    'privileged containers': own.some(({ privileged }) => privileged),
    'added capabilities': added.some((name) => !BASELINE_CAPABILITIES.includes(name)),
    'hostPath volumes': spec.volumes?.some(({ hostPath }) => hostPath),
    'hostPort': containers.some(({ ports }) => ports?.some(({ hostPort }) => hostPort)),
    'an unconfined seccomp profile': contexts.some(({ seccompProfile }) => seccompProfile?.type === 'Unconfined'),
    'an unconfined AppArmor profile': contexts.some(({ appArmorProfile }) => appArmorProfile?.type === 'Unconfined')
      || Object.entries(metadata?.annotations ?? {}).some(([key, value]) => key.startsWith(APP_ARMOR) && value === 'unconfined'),
    'seLinuxOptions': contexts.some(({ seLinuxOptions: options }) => (
      options && (options.user || options.role || !allowedAsOf(version, SELINUX_TYPES).includes(options.type ?? ''))
    )),
    'procMount': own.some(({ procMount = 'Default' }) => procMount !== 'Default') && !(spec.hostUsers === false && atLeast(version, '1.35')),
    'unsafe sysctls': shared.sysctls?.some(({ name = '' }) => !allowedAsOf(version, SYSCTLS).includes(name)),
    'hostProcess': contexts.some(({ windowsOptions }) => windowsOptions?.hostProcess),
    'a probe\'s host': containers.some(namesProbeHost) && atLeast(version, '1.34'),
  };
  const restricted = !isRestricted ? {} : {
    'volume types': spec.volumes?.some((volume) => !volume.hostPath && Object.keys(volume).some((field) => !RESTRICTED_VOLUME_FIELDS.includes(field))),
    'privilege escalation': own.some(({ allowPrivilegeEscalation }) => allowPrivilegeEscalation !== false),
    'running as root': own.some(({ runAsNonRoot }) => !(runAsNonRoot ?? shared.runAsNonRoot)) || contexts.some(({ runAsUser, runAsNonRoot }) => runAsUser === 0 || runAsNonRoot === false),
    'no seccomp profile': own.some(({ seccompProfile }) => !(seccompProfile ?? shared.seccompProfile)),
    'capabilities that are not dropped': own.some(({ capabilities }) => !capabilities?.drop?.includes('ALL')) || added.some((name) => name !== 'NET_BIND_SERVICE'),
  };
  return Object.entries({ ...baseline, ...restricted }).filter(([, broken]) => broken).map(([fault]) => fault);
}
