/** Compares by code unit, so that output does not depend on the locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

export function sortedBy<T>(items: Iterable<T>, key: (item: T) => string): T[] {
  return [...items]
    .map((item) => ({ item, key: key(item) }))
    .sort((a, b) => compareText(a.key, b.key))
    .map(({ item }) => item);
}

export function sortedUnique(items: Iterable<string>): string[] {
  return [...new Set(items)].sort();
}

/** The last item of each key, in the keys' order. */
export function uniqueBy<T>(items: Iterable<T>, key: (item: T) => string): T[] {
  return sortedBy(new Map([...items].map((item) => [key(item), item])).values(), key);
}

export function groupBy<T, K = string>(items: Iterable<T>, key: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const name = key(item);
    const group = groups.get(name);
    if (group) {
      group.push(item);
    } else {
      groups.set(name, [item]);
    }
  }
  return groups;
}

export function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) {
    total += value;
  }
  return total;
}

export function isEmpty(map: object): boolean {
  return Object.keys(map).length === 0;
}

/** The API server drops empty lists and maps, so writing one would never reach "in sync". */
export function unlessEmpty<T extends object>(value: T): T | undefined {
  return isEmpty(value) ? undefined : value;
}

/** A list for a message, cut short where a fleet would make it unreadable. */
export function listSome(items: readonly string[], most = 8): string {
  return items.length <= most ? items.join(', ') : `${items.slice(0, most).join(', ')} and ${items.length - most} more`;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** Each entry as `key=value`. */
export function keyValuePairs(map: Readonly<Record<string, unknown>>): string[] {
  return Object.entries(map).map(([key, value]) => `${key}=${value}`);
}

/** Computes once for each object. Models are immutable, so identity is a safe key. */
export function memoize<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const cache = new WeakMap<K, V>();
  return (key) => {
    let value = cache.get(key);
    if (value === undefined) {
      value = compute(key);
      cache.set(key, value);
    }
    return value;
  };
}

/**
 * Computes once for each text, and never forgets. It is for texts of which there are few, such as versions and pieces
 * of policies.
 */
export function memoizeText<V>(compute: (text: string) => V): (text: string) => V {
  const cache = new Map<string, V>();
  return (text) => {
    if (!cache.has(text)) {
      cache.set(text, compute(text));
    }
    return cache.get(text) as V;
  };
}
