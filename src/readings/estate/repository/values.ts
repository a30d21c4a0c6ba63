// Helm values that come in layers, merged as Helm does, with each field still traceable to its file.
import { locateBy, locationOf, Locator, parseEmbedded } from '../../../kube/files';
import { FieldPath, Fields, isMap } from '../../../util/data';

/** Undefined stands for a layer that is not among the files. */
export type Layer = Fields | undefined;

/**
 * A map of values, or the map that a YAML text holds. An absent one is empty.
 *
 * @param field where `holder` has it
 */
export function layerOf(found: unknown, holder: object, field: FieldPath): Layer {
  try {
    const values = (typeof found === 'string' ? parseEmbedded(found) : found) ?? {};
    return isMap(values) ? locateBy({ ...values }, (inner) => locationOf(holder, [...field, ...inner])) : undefined;
  } catch {
    return undefined;
  }
}

/** As from `--set a.b=c`. One that sets an item of a list is not followed. */
export function layerOfSetting(name: string, text: unknown, locate: Locator): Layer {
  const value = text === 'true' || text === 'false' ? text === 'true' : text;
  const keys = name.split(/(?<!\\)\./).map((key) => key.replaceAll('\\', ''));
  return name.includes('[')
    ? undefined
    : locateBy(keys.reduceRight((inner, key) => ({ [key]: inner }), value) as Fields, locate);
}

/** Later layers win, and a list replaces a list. */
export function mergeLayers(layers: readonly Layer[], fallback: Locator): Fields {
  const known = layers.filter((layer): layer is Fields => layer !== undefined);
  return locateBy(known.reduce(merge, {}), (field) => {
    const deepest = Math.max(0, ...known.map((layer) => depthIn(layer, field)));
    const layer = deepest > 0 ? known.filter((each) => depthIn(each, field) === deepest).pop() : undefined;
    return (layer && locationOf(layer, field)) ?? fallback(field);
  });
}

function merge(earlier: Fields, later: Fields): Fields {
  const entries = Object.entries(later).map(([key, value]) => {
    const before = earlier[key];
    return [key, Object.hasOwn(earlier, key) && isMap(before) && isMap(value) ? merge(before, value) : value];
  });
  return { ...earlier, ...Object.fromEntries(entries) };
}

function depthIn(value: unknown, [step, ...rest]: FieldPath): number {
  const inner = isMap(value) && Object.hasOwn(value, step) ? value[step] : undefined;
  return inner === undefined || inner === null ? 0 : 1 + depthIn(inner, rest);
}
