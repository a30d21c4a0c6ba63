// The admission rules on what a pod contains, as in manifests/admission/pod-content.ts.
import { Grounds } from './placement';
import { namesProbeHost } from './pod-security';
import { DEVICE_VARIABLES } from '../../../admission/rules/device-env';
import { GKE_INTERFACE_LIST, GKE_INTERFACES, MULTUS_ANNOTATIONS } from '../../../admission/rules/network-attachment';
import { poolObjectName } from '../../../model/names';
import { DEVICE_ANNOTATIONS, NODE_FETCHED_VOLUMES } from '../../../model/pod-limits';
import { sharedPriorityClasses, sharedRuntimeClasses } from '../../../model/posture';
import { Refusal } from '../snapshot/pods';
import { PodTemplate } from '../snapshot/shapes';

export function* contentRefusals({ model: { settings }, tenant, namespace, routes }: Grounds, { metadata, spec = {} }: PodTemplate): Iterable<Refusal> {
  const { allowed } = tenant;
  const containers = [...spec.containers ?? [], ...spec.initContainers ?? []];
  const annotations = Object.entries(metadata?.annotations ?? {});
  const { priorityClassName, runtimeClassName } = spec;

  const variable = containers.flatMap(({ env = [] }) => env).find(({ name = '', value }) => DEVICE_VARIABLES.includes(name) && value !== 'void');
  if (variable) {
    yield { rule: 'device-env', cause: `it sets ${variable.name}` };
  }
  for (const [key, value] of annotations) {
    if (DEVICE_ANNOTATIONS.test(key) && !allowed.annotations.includes(key)) {
      yield { rule: 'device-annotation', cause: `it has the annotation ${key}` };
    }
    if (!networksIn(key, value).every((network) => allowed.networkAttachments.includes(network))) {
      yield { rule: 'network-attachment', cause: `its ${key} names a network that was not allowed` };
    }
  }
  if (priorityClassName && ![...sharedPriorityClasses(settings), ...allowed.priorityClasses, ...routes.map((route) => route.priorityClass)].includes(priorityClassName)) {
    yield { rule: 'priority-class', cause: `it uses priority class ${priorityClassName}` };
  }
  if (runtimeClassName) {
    const poolClasses = routes.flatMap((route) => route.runtimeClass ?? (settings.poolRuntimeHandler ? poolObjectName(route.pool) : []));
    if (![...sharedRuntimeClasses(settings), ...(tenant.runtimeClass ? [tenant.runtimeClass] : [...allowed.runtimeClasses, ...poolClasses])].includes(runtimeClassName)) {
      yield { rule: 'runtime-class', cause: `it uses runtime class ${runtimeClassName}` };
    }
  }
  const avoided = spec.affinity?.podAntiAffinity?.requiredDuringSchedulingIgnoredDuringExecution;
  if (avoided?.some(({ namespaceSelector, namespaces }) => namespaceSelector !== undefined || namespaces?.some((name) => name !== namespace))) {
    yield { rule: 'anti-affinity', cause: 'it requires anti-affinity against other namespaces' };
  }
  const volume = spec.volumes?.flatMap(Object.keys).find((type) => NODE_FETCHED_VOLUMES.includes(type) && !allowed.volumeTypes.includes(type));
  if (volume) {
    yield { rule: 'node-volume', cause: `it has an inline ${volume} volume` };
  }
  if (containers.some(namesProbeHost)) {
    yield { rule: 'probe-host', cause: 'a probe or hook names a host' };
  }
}

/** The secondary networks that an annotation attaches. A spelling that admission cannot read comes back whole, and so matches none. */
function networksIn(key: string, value: string): string[] {
  if (MULTUS_ANNOTATIONS.includes(key)) {
    return value.split(',').map((item) => item.trim().replace(/@[-a-z0-9]+$/, '')).filter(Boolean);
  }
  if (key !== GKE_INTERFACES) {
    return [];
  }
  const json = value.replace(/\s/g, '');
  return new RegExp(GKE_INTERFACE_LIST).test(json) ? [...json.matchAll(/"network":"([^"]+)/g)].map(([, name]) => name).filter((name) => name !== 'default') : [json];
}
