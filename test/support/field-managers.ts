// What a cluster holds after one field manager has applied an output and another, with force, the next.
import { identityOf } from '../../src/kube/object-set';
import { isPlainObject } from '../../src/util/data';

/** Kubernetes replaces these as a whole, as it does every list that is not below. */
const ATOMIC = ['matchConstraints', 'matchResources', 'paramRef', 'podSelector', 'roleRef', 'scopeSelector'];
const LISTS_BY_NAME = ['variables', 'matchConditions'];
const SETS = ['validationActions'];

/** The paths of the first object that applying the second under another manager leaves as they are. */
export function leftFields(first: any, second: any, path: string[] = []): string[][] {
  const field = path.at(-1) ?? '';
  if (LISTS_BY_NAME.includes(field) || SETS.includes(field)) {
    const keys = (items: any[] = []) => items.map((item) => item.name ?? item);
    return keys(first)
      .filter((key) => !keys(second).includes(key))
      .map((key) => [...path, key]);
  }
  if (!isPlainObject(first) || ATOMIC.includes(field)) {
    return first !== undefined && second === undefined ? [path] : [];
  }
  return Object.keys(first).flatMap((key) => leftFields(first[key], second?.[key], [...path, key]));
}

function merged(first: any, second: any, field = ''): any {
  if (!isPlainObject(first) || !isPlainObject(second) || ATOMIC.includes(field)) {
    return second ?? first;
  }
  return Object.fromEntries(
    Object.keys({ ...first, ...second }).map((key) => [key, merged(first[key], second[key], key)]),
  );
}

/** Nothing is pruned. A policy's unused variables are left out. */
export function appliedOver(first: any[], second: any[]): any[] {
  const live = new Map(first.map((object) => [identityOf(object), object]));
  second.forEach((object) => live.set(identityOf(object), merged(live.get(identityOf(object)), object)));
  return [...live.values()];
}
