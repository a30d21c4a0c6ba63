// Helm values that come in layers, merged as Helm does, with each field still traceable to its file.
import { FieldPath, locateBy, locationOf, Locator, parseEmbedded } from '../../../files';
import { isPlainObject } from '../../../model/input';
import { at } from '../../fields';

type Values = Record<string, unknown>;

/** Undefined stands for a layer that is not among the files. */
export type Layer = Values | undefined;

/** The map at a path, or the map that the YAML text there holds. An absent one is empty. */
export function layerAt(holder: object, ...path: Array<string | number>): Layer {
  const found = path.reduce<unknown>((value, step) => (Array.isArray(value)
    ? value[Number(step)]
    : at(value, String(step))), holder);
  try {
    const value = (typeof found === 'string' ? parseEmbedded(found) : found) ?? {};
    return isPlainObject(value) ? locateBy({ ...value }, (field) => locationOf(holder, [...path, ...field])) : undefined;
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
    : locateBy(keys.reduceRight((inner, key) => ({ [key]: inner }), value) as Values, locate);
}

/** Later layers win, and a list replaces a list. */
export function mergeLayers(layers: readonly Layer[], fallback: Locator): Values {
  const known = layers.filter((layer): layer is Values => layer !== undefined);
  return locateBy(known.reduce(merge, {}), (field) => {
    const deepest = Math.max(0, ...known.map((layer) => depthIn(layer, field)));
    const layer = deepest > 0 ? known.filter((each) => depthIn(each, field) === deepest).pop() : undefined;
    return (layer && locationOf(layer, field)) ?? fallback(field);
  });
}

function merge(earlier: Values, later: Values): Values {
  const entries = Object.entries(later).map(([key, value]) => {
    const before = at(earlier, key);
    return [key, isPlainObject(before) && isPlainObject(value) ? merge(before, value) : value];
  });
  return { ...earlier, ...Object.fromEntries(entries) };
}

function depthIn(value: unknown, [step, ...rest]: FieldPath): number {
  const inner = step === undefined ? undefined : at(value, String(step));
  return inner === undefined ? 0 : 1 + depthIn(inner, rest);
}
