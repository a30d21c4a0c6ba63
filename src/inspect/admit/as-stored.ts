// An object as the API server has it by the time that admission policies see it.
import { KubeObject } from '../../files';
import { isEmpty } from '../../model/collections';
import { isPlainObject } from '../../model/input';
import { Fields } from '../../model/kube-object';
import { DEFAULT_TOLERATIONS } from '../../model/pod-limits';
import { canonicalQuantity } from '../../model/quantity';
import { at, listAt, mapAt, textAt } from '../fields';

/** Fields that are maps in Kubernetes' types. An empty one is dropped, while an empty value in one is kept. */
const TEXT_MAPS = ['labels', 'annotations', 'nodeSelector', 'matchLabels'];
const QUANTITY_MAPS = ['limits', 'requests'];

/** What the server's own admission plugins write into a new pod. */
interface PodDefaults {
  readonly priorityClass?: string;
  readonly runtimeClassNamed: (name: string) => KubeObject | undefined;
}

/** A copy with the defaults that our policies can see. */
export function asStored(object: KubeObject, defaults: PodDefaults): KubeObject {
  const stored = withoutEmpty(object) as KubeObject;
  const spec = mapAt(stored, 'spec');
  if (stored.kind === 'Pod') {
    defaultPod(spec, defaults);
  } else if (stored.kind === 'Service') {
    spec.type ??= 'ClusterIP';
  } else if (stored.kind === 'NetworkPolicy') {
    const ports = [...listAt(spec, 'ingress'), ...listAt(spec, 'egress')].flatMap((rule) => listAt(rule, 'ports'));
    ports.forEach((port) => mapAt(port).protocol ??= 'TCP');
  }
  return { ...stored, spec };
}

/** The server drops nulls, empty text and empty lists, and rewrites quantities. An empty object such as a selector stays. */
export function withoutEmpty(value: unknown, field = ''): unknown {
  if (Array.isArray(value)) {
    return value.map((item) => withoutEmpty(item));
  }
  if (!isPlainObject(value)) {
    return value;
  }
  if (TEXT_MAPS.includes(field) || QUANTITY_MAPS.includes(field)) {
    const rewrite = QUANTITY_MAPS.includes(field) ? canonicalQuantity : String;
    return isEmpty(value) ? undefined : Object.fromEntries(Object.keys(value).map((key) => [key, rewrite(textAt(value, key))]));
  }
  const kept: Fields = {};
  for (const key of Object.keys(value)) {
    const item = withoutEmpty(value[key], key);
    // No Kubernetes type has a field named __proto__, and setting one would change the copy's prototype.
    if (item !== undefined && item !== null && item !== '' && !(Array.isArray(item) && item.length === 0) && key !== '__proto__') {
      kept[key] = item;
    }
  }
  return kept;
}

function defaultPod(spec: Fields, { priorityClass, runtimeClassNamed }: PodDefaults): void {
  const scheduling = mapAt(runtimeClassNamed(textAt(spec, 'runtimeClassName')), 'scheduling');
  const tolerations = [...listAt(spec, 'tolerations'), ...listAt(scheduling, 'tolerations')];
  const lacks = (key: string): boolean => !tolerations.some((toleration) => at(toleration, 'key') === key);
  spec.tolerations = [...tolerations, ...DEFAULT_TOLERATIONS.filter(({ key }) => lacks(key))];
  if (scheduling.nodeSelector) {
    spec.nodeSelector = { ...mapAt(scheduling, 'nodeSelector'), ...mapAt(spec, 'nodeSelector') };
  }
  spec.priorityClassName ??= priorityClass;
  spec.terminationGracePeriodSeconds ??= 30;
}
