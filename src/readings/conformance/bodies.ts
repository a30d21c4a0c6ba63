// Compares objects field by field, for the kinds and the fields whose meaning no other comparison knows.
import { Comparison, Deviation, Effect, effectOfMove } from './difference';
import { Kind } from '../../kube/kinds';
import { KubeObject } from '../../kube/object';
import { parseQuantity } from '../../kube/quantity';
import { Area } from '../../model/promises';
import { changedFields } from '../../util/compare';
import { FieldPath, pathText } from '../../util/data';

/**
 * - `ignored` bears on no promise, or the caller judges it itself.
 * - `limit` is a quantity of which more is looser.
 * - `restricting` can only refuse or hold back more.
 */
type Meaning = 'ignored' | 'limit' | 'restricting';

/** Laid out like the object. A meaning holds for all below it, and a field without one is unknown. */
export interface Meanings {
  readonly [field: string]: Meaning | Meanings | readonly [Meanings];
}

const NOT_BODY: Meanings = { apiVersion: 'ignored', kind: 'ignored', metadata: 'ignored', status: 'ignored' };

function meaningOf(meanings: Meanings[string], [step, ...rest]: FieldPath): Meaning | undefined {
  if (typeof meanings === 'string') {
    return meanings;
  }
  const key = typeof step === 'number' ? '0' : step;
  const [, inner] = Object.entries(meanings).find(([name]) => name === key) ?? [];
  return inner && meaningOf(inner, rest);
}

export function* compareBodies(expected: KubeObject, object: KubeObject, meanings?: Meanings): Iterable<Deviation> {
  for (const { path, before: declared, after: found } of changedFields(expected, object)) {
    const field = pathText(path);
    const meaning = meaningOf({ ...NOT_BODY, ...meanings }, path);
    if (meaning === 'limit' && isLimit(declared) && isLimit(found)) {
      yield* compareLimit(field, declared, found);
    } else if (meaning !== 'ignored') {
      const effect = meaning === 'restricting' ? 'stricter' : 'unknown';
      yield { field, found, effect, problem: `differs from the declaration in ${field}` };
    }
  }
}

/** Undefined where there is no cap. */
type Limit = string | number | undefined;

const isLimit = (value: unknown): value is Limit => ['string', 'number', 'undefined'].includes(typeof value);

export function compareLimit(field: string, declared: Limit, found: Limit): Deviation[] {
  const [limit, amount] = [declared, found].map((value) => (value === undefined ? Infinity : parseQuantity(value)));
  const problem = `has ${found ?? 'no cap'} for ${field}, where ${declared ?? 'nothing'} is declared`;
  const effect = amount < 0 ? 'unknown' : effectOfMove(limit, amount);
  return amount === limit ? [] : [{ field, found, amount, problem, effect, isUndeclared: declared === undefined }];
}

/** The comparison of a kind that the meanings of a few fields describe. */
export function byFields<K extends Kind>(promise: Area, whenMissing: Effect, meanings?: Meanings): Comparison<K> {
  return {
    purpose: () => ({ promise, whenMissing }),
    compare: ({ object }, found) => compareBodies(object, found, meanings),
  };
}
