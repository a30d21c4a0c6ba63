// Compares objects field by field, for the kinds and the fields whose meaning no other comparison knows.
import { Area } from './area';
import { Comparison, Deviation, Effect, effectOfMove } from './difference';
import { isEmpty } from '../../model/collections';
import { isPlainObject } from '../../model/input';
import { KubeObject } from '../../model/kube-object';
import { parseQuantity } from '../../model/quantity';
import { same } from '../compare';
import { at, mapAt, textAt } from '../fields';

/** Each is matched against a path such as `spec.resourceGroups[0].flavors[0].name`. */
export interface FieldMeanings {
  /** Fields that bear on no promise, or that the caller judges itself. */
  readonly ignored?: RegExp;
  /** Quantities of which more is looser. */
  readonly limits?: RegExp;
  /** Fields that can only refuse or hold back more. */
  readonly restricting?: RegExp;
}

const NOT_BODY = /^(apiVersion|kind|metadata|status)$/;

/** The server drops what is empty. */
const isNothing = (value: unknown): boolean => value === undefined || value === null || (typeof value === 'object' && isEmpty(value));

function* changedFields(expected: unknown, found: unknown, path: string, ignored?: RegExp): Iterable<[string, unknown, unknown]> {
  if (same(expected, found) || (isNothing(expected) && isNothing(found)) || NOT_BODY.test(path) || ignored?.test(path)) {
    return;
  }
  if (Array.isArray(expected) && Array.isArray(found) && expected.length === found.length) {
    for (const [index, item] of expected.entries()) {
      yield* changedFields(item, found[index], `${path}[${index}]`, ignored);
    }
  } else if ([expected, found].every((value) => isPlainObject(value ?? {}))) {
    for (const key of Object.keys({ ...mapAt(expected), ...mapAt(found) })) {
      yield* changedFields(at(expected, key), at(found, key), path ? `${path}.${key}` : key, ignored);
    }
  } else {
    yield [path, expected, found];
  }
}

export function* compareBodies(expected: KubeObject, object: KubeObject, { ignored, limits, restricting }: FieldMeanings = {}): Iterable<Deviation> {
  for (const [field, declared, found] of changedFields(expected, object, '', ignored)) {
    if (limits?.test(field)) {
      yield* compareLimit(field, declared, found);
    } else {
      yield { field, found, effect: restricting?.test(field) ? 'stricter' : 'unknown', problem: `differs from the declaration in ${field}` };
    }
  }
}

export function compareLimit(field: string, declared: unknown, found: unknown): Deviation[] {
  const [limit, amount] = [declared, found].map((value) => (value === undefined ? Infinity : parseQuantity(textAt(value))));
  const shown = (value: unknown, absent: string): string => (value === undefined ? absent : textAt(value) || JSON.stringify(value));
  const problem = `has ${shown(found, 'no cap')} for ${field}, where ${shown(declared, 'nothing')} is declared`;
  return amount === limit ? [] : [{ field, found, amount, problem, effect: amount < 0 ? 'unknown' : effectOfMove(limit, amount) }];
}

/** The comparison of a kind whose fields a few patterns describe. */
export function byFields(promise: Area, whenMissing: Effect, meanings?: FieldMeanings): Comparison {
  return { purpose: () => ({ promise, whenMissing }), compare: ({ object }, found) => compareBodies(object, found, meanings) };
}
