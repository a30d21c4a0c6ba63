// An object as the API server has it by the time that admission policies see it.
import { isOfKind } from './decode';
import { Typed } from './kinds';
import { KubeObject } from './object';
import { canonicalQuantity } from './quantity';
import { Quantities } from './shapes/common';
import { Container, PodSpec } from './shapes/pods';
import { DEFAULT_TOLERATIONS } from './taints';
import { isEmpty } from '../util/collections';
import { Fields, isPlainObject } from '../util/data';

/** Fields that are maps in Kubernetes' types. An empty one is dropped, while an empty value in one is kept. */
const TEXT_MAPS = ['labels', 'annotations', 'nodeSelector', 'matchLabels'];
const QUANTITY_MAPS = ['limits', 'requests'];

/** What the server's own admission plugins write into a new pod. */
export interface PodDefaults {
  readonly priorityClass?: string;
  /** The namespace's LimitRange gives these to a container that states neither a request nor a limit. */
  readonly requests?: Quantities;
  readonly runtimeClassNamed: (name: string) => Typed<'RuntimeClass'> | undefined;
}

/** A deep copy of a well-formed object, with the defaults that our policies can see. */
export function asStored<T extends KubeObject>(object: T, defaults: PodDefaults): T {
  const stored = withoutEmpty(object);
  return { ...stored, spec: defaultedSpec(stored, defaults) };
}

function defaultedSpec(object: KubeObject, defaults: PodDefaults): unknown {
  if (isOfKind(object, 'Pod')) {
    return withPodDefaults(withDefaultRequests(object.spec ?? {}, defaults.requests), defaults);
  }
  if (isOfKind(object, 'Service')) {
    return { type: 'ClusterIP', ...object.spec };
  }
  if (isOfKind(object, 'NetworkPolicy')) {
    const { ingress, egress } = object.spec ?? {};
    return { ...object.spec, ingress: ingress?.map(withProtocols), egress: egress?.map(withProtocols) };
  }
  return object.spec ?? {};
}

function withProtocols(rule: { readonly ports?: readonly object[] }): object {
  return { ...rule, ports: rule.ports?.map((port) => ({ protocol: 'TCP', ...port })) };
}

function withDefaultRequests(spec: PodSpec, defaults: Quantities = {}): PodSpec {
  const filled = (container: Container): Container => {
    const { limits = {}, requests } = container.resources ?? {};
    const missing = Object.entries(defaults).filter(([resource]) => !Object.hasOwn(limits, resource));
    const resources = { ...container.resources, requests: { ...Object.fromEntries(missing), ...requests } };
    return missing.length === 0 ? container : { ...container, resources };
  };
  return { ...spec, containers: spec.containers?.map(filled), initContainers: spec.initContainers?.map(filled) };
}

/** A pod that has them already keeps its class and its overhead. */
export function withPodDefaults(spec: PodSpec, { priorityClass, runtimeClassNamed }: PodDefaults): PodSpec {
  const { scheduling, overhead } = runtimeClassNamed(spec.runtimeClassName ?? '') ?? {};
  const tolerations = [...(spec.tolerations ?? []), ...(scheduling?.tolerations ?? [])];
  const missing = DEFAULT_TOLERATIONS.filter(({ key }) => !tolerations.some((toleration) => toleration.key === key));
  return {
    ...spec,
    tolerations: [...tolerations, ...missing],
    nodeSelector: scheduling?.nodeSelector ? { ...scheduling.nodeSelector, ...spec.nodeSelector } : spec.nodeSelector,
    overhead: spec.overhead ?? overhead?.podFixed,
    priorityClassName: spec.priorityClassName || priorityClass,
    terminationGracePeriodSeconds: spec.terminationGracePeriodSeconds ?? 30,
  };
}

/**
 * The server drops nulls, empty text and empty lists, and rewrites quantities. An empty object such as a selector
 * stays. Every field of a shape is optional, so the copy keeps its type.
 */
export const withoutEmpty = <T extends object>(data: T): T => pruned(data, '') as T;

const isDropped = (value: unknown): boolean =>
  value === undefined || value === null || value === '' || (Array.isArray(value) && value.length === 0);

/** A field that no shape names can hold anything. */
const textOf = (value: unknown): string => (typeof value === 'string' || typeof value === 'number' ? `${value}` : '');

function pruned(value: unknown, field: string): unknown {
  if (Array.isArray(value)) {
    return value.map((item) => pruned(item, ''));
  }
  if (!isPlainObject(value)) {
    return value;
  }
  if (TEXT_MAPS.includes(field) || QUANTITY_MAPS.includes(field)) {
    const rewrite = QUANTITY_MAPS.includes(field) ? canonicalQuantity : String;
    const entries = Object.entries(value).map(([key, item]) => [key, rewrite(textOf(item))]);
    return isEmpty(value) ? undefined : Object.fromEntries(entries);
  }
  const kept: Fields = {};
  for (const key of Object.keys(value)) {
    const item = pruned(value[key], key);
    // No Kubernetes type has a field named __proto__, and setting one would change the copy's prototype.
    if (!isDropped(item) && key !== '__proto__') {
      kept[key] = item;
    }
  }
  return kept;
}
