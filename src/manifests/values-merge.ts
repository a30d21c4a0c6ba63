import { isPlainObject, show } from '../util/data';

export type Values = Record<string, unknown>;

export interface Merge {
  readonly merged: Values;
  /** One line for each place where the two disagree. The first value wins there. */
  readonly conflicts: string[];
}

/** The value at a dotted path. */
export function valueAt(values: Values, path: string): unknown {
  return path.split('.').reduce<unknown>((value, key) => (isPlainObject(value) ? value[key] : undefined), values);
}

/**
 * Merges Helm values. Lists are joined, where Helm would let one replace the other; `env` entries are matched by name.
 */
export function mergeValues(ours: Values, theirs: Values): Merge {
  const conflicts: string[] = [];
  const merge = (a: unknown, b: unknown, path: string): unknown => {
    if (a === undefined || b === undefined) {
      return a === undefined ? b : a;
    }
    if (isPlainObject(a) && isPlainObject(b)) {
      return Object.fromEntries(
        Object.keys({ ...a, ...b }).map((key) => [key, merge(a[key], b[key], path ? `${path}.${key}` : key)]),
      );
    }
    if (Array.isArray(a) && Array.isArray(b)) {
      return mergeLists(a, b, path);
    }
    if (a !== b) {
      conflicts.push(`${path} is ${show(b)}, but the declaration needs ${show(a)}`);
    }
    return a;
  };
  const mergeLists = (a: unknown[], b: unknown[], path: string): unknown[] => {
    const identity = (item: unknown): string =>
      isPlainObject(item) && path.endsWith('.env') ? String(item.name) : fingerprint(item);
    const merged = new Map(a.map((item) => [identity(item), item]));
    for (const item of b) {
      const earlier = merged.get(identity(item));
      if (earlier !== undefined && fingerprint(earlier) !== fingerprint(item)) {
        conflicts.push(`${path} has ${show(item)}, but the declaration needs ${show(earlier)}`);
      }
      merged.set(identity(item), earlier ?? item);
    }
    return [...merged.values()];
  };
  return { merged: merge(ours, theirs, '') as Values, conflicts };
}

function fingerprint(item: unknown): string {
  return JSON.stringify(isPlainObject(item) ? Object.entries(item).sort() : item);
}
