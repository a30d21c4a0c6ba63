// Comparisons of plain data.
import { isEmpty } from './collections';
import { FieldPath, isMap } from './data';

/** Equal as JSON, whatever the order of keys. */
export function same(a: unknown, b: unknown): boolean {
  if (a === b) {
    return true;
  }
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item, index) => same(item, b[index]));
  }
  if (!isMap(a) || !isMap(b)) {
    return false;
  }
  // This runs over every field of both outputs, so it allocates nothing.
  for (const key in a) {
    if (!same(a[key], b[key])) {
      return false;
    }
  }
  for (const key in b) {
    if (b[key] !== undefined && !Object.hasOwn(a, key)) {
      return false;
    }
  }
  return true;
}

export function changedKeys<T extends object>(a: T, b: T): Array<keyof T & string> {
  return (Object.keys({ ...a, ...b }) as Array<keyof T & string>).filter((key) => !same(a[key], b[key]));
}

export interface ChangedField {
  readonly path: FieldPath;
  readonly before: unknown;
  readonly after: unknown;
}

const isNothing = (value: unknown): boolean =>
  value === undefined || (typeof value === 'object' && isEmpty(value ?? {}));

/** The innermost fields that differ. An empty field equals an absent one, and lists of two lengths differ as wholes. */
export function* changedFields(before: unknown, after: unknown, path: FieldPath = []): Iterable<ChangedField> {
  if (same(before, after) || (isNothing(before) && isNothing(after))) {
    return;
  }
  const [old, current] = [before ?? {}, after ?? {}];
  if (Array.isArray(old) && Array.isArray(current) && old.length === current.length) {
    for (const [index, item] of old.entries()) {
      yield* changedFields(item, current[index], [...path, index]);
    }
  } else if (isMap(old) && isMap(current)) {
    const [was, is] = [new Map(Object.entries(old)), new Map(Object.entries(current))];
    for (const [from, to, key] of paired(was, is)) {
      yield* changedFields(from ?? undefined, to ?? undefined, [...path, key]);
    }
  } else {
    yield { path, before, after };
  }
}

/** Whether `whole` has all that `part` states. Lists must be of one length. */
export function isWithin(part: unknown, whole: unknown): boolean {
  if (Array.isArray(part)) {
    const items: unknown[] = Array.isArray(whole) ? whole : [];
    return items.length === part.length && part.every((item, index) => isWithin(item, items[index]));
  }
  if (isMap(part)) {
    const fields = new Map(isMap(whole) ? Object.entries(whole) : []);
    return Object.entries(part).every(([key, value]) => isWithin(value, fields.get(key)));
  }
  return (part ?? undefined) === (whole ?? undefined);
}

export function without(items: Iterable<string>, others: Iterable<string>): string[] {
  const known = new Set(others);
  return [...items].filter((item) => !known.has(item));
}

/** Each key of either map, with its value before and after. */
export function* paired<T>(
  before: ReadonlyMap<string, T>,
  after: ReadonlyMap<string, T>,
): Iterable<[T | undefined, T | undefined, string]> {
  for (const key of new Set([...before.keys(), ...after.keys()])) {
    yield [before.get(key), after.get(key), key];
  }
}

/** Remembers the answers for the last few distinct values. Comparing is several times quicker than making a key. */
export class RecentAnswers<Q, A> {
  private readonly entries: Array<{ question: Q; answer: A }> = [];

  constructor(
    private readonly most: number,
    private readonly compute: (question: Q) => A,
  ) {}

  public answerTo(question: Q): A {
    let entry = this.entries.find((earlier) => same(earlier.question, question));
    if (!entry) {
      entry = { question, answer: this.compute(question) };
      this.entries.unshift(entry);
      this.entries.splice(this.most);
    }
    return entry.answer;
  }
}
