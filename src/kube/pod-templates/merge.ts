// Kubernetes' strategic merge, by which operators lay a workload over its runtime.
import { Fields, isPlainObject } from '../../util/data';

/** The lists of a pod or JobSet whose items are merged, with the key that pairs them. Any other list is replaced. */
const MERGE_KEYS = new Map([
  ['containers', 'name'],
  ['initContainers', 'name'],
  ['env', 'name'],
  ['volumes', 'name'],
  ['volumeMounts', 'mountPath'],
  ['ports', 'containerPort'],
  ['resourceClaims', 'name'],
  ['schedulingGates', 'name'],
  ['replicatedJobs', 'name'],
]);

/** The patch's items keep their indexes, so that they can still be located. */
function mergedList(base: readonly unknown[], patch: readonly unknown[], key: string): unknown[] {
  const keyOf = (item: unknown): unknown => (isPlainObject(item) ? item[key] : item);
  const bases = new Map(base.map((item) => [keyOf(item), item]));
  const patched = new Set(patch.map(keyOf));
  return [
    ...patch.map((item) => mergedValue(bases.get(keyOf(item)), item)),
    ...base.filter((item) => !patched.has(keyOf(item))),
  ];
}

function mergedValue(base: unknown, patch: unknown, field = ''): unknown {
  const key = MERGE_KEYS.get(field);
  if (key && Array.isArray(base) && Array.isArray(patch)) {
    return mergedList(base, patch, key);
  }
  return isPlainObject(base) && isPlainObject(patch) ? merged(base, patch) : (patch ?? base);
}

/** Later layers win. */
export function merged(...layers: readonly Fields[]): Fields {
  const result = new Map<string, unknown>();
  for (const [field, value] of layers.flatMap((layer) => Object.entries(layer))) {
    result.set(field, mergedValue(result.get(field), value, field));
  }
  return Object.fromEntries([...result].filter(([, value]) => value !== undefined));
}
