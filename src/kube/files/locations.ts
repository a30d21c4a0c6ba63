// Where each object was read. Reading notes only the document; lines are worked out for the few objects that need one.
import { Document, Source, SPACE } from './source';
import { Part, positionIn, syntaxOf } from './syntax';
import { memoize } from '../../util/collections';
import { FieldPath } from '../../util/data';

export interface FileLocation {
  readonly file: string;
  /** Counted from 1. */
  readonly line: number;
}

export interface Origin {
  readonly source: Source;
  readonly document: Document;
  /** From the top of the document to the object. */
  readonly path: FieldPath;
}

export type Locator = (field: FieldPath) => FileLocation | undefined;

const origins = new WeakMap<object, Origin | Locator>();

export function noteOrigin(object: object, origin: Origin): void {
  origins.set(object, origin);
}

/** Lets a copy stand for the object that was read. */
export function copyOrigin(object: object, copy: object): void {
  const origin = origins.get(object);
  if (origin) origins.set(copy, origin);
}

/** Says where the fields of an object come from, for one that is made out of others. */
export function locateBy<T extends object>(object: T, locator: Locator): T {
  origins.set(object, locator);
  return object;
}

/** Undefined for an object that was not read as it stands. */
export function originOf(object: object): Origin | undefined {
  const origin = origins.get(object);
  return typeof origin === 'function' ? undefined : origin;
}

/**
 * The file and line of an object that the reader returned, or of a field in it, such as `['spec', 'containers', 0]`.
 * The path may go on into YAML that a `|` block holds. A field that is absent gives the nearest one above it.
 * A copy of an object has no location.
 */
export function locationOf(object: object, field: FieldPath = []): FileLocation | undefined {
  const origin = origins.get(object);
  if (!origin || typeof origin === 'function') return origin?.(field);
  const { source } = origin;
  const { start, end, path } = spanOf(origin);
  const whole = [...path, ...field];
  const below = whole.length === 0 ? 0 : linesBelow(source, start, end, whole);
  return { file: source.name, line: source.lineAt(start) + below };
}

/** The bytes to parse again: the object's own item, if its list can be parsed an item at a time. */
export function spanOf({ source, document: { offset, end, items }, path }: Origin): {
  start: number;
  end: number;
  path: FieldPath;
} {
  const at = path.findIndex((step) => typeof step === 'number');
  if (!items || at < 0) return { start: offset, end, path };
  const index = path[at] as number;
  let start = items.cuts[index];
  if (items.syntax === 'yaml') {
    // With its dash, the item is a list of one.
    return { start, end: items.cuts[index + 1], path: [0, ...path.slice(at + 1)] };
  }
  do start++;
  while (source.bytes[start] <= SPACE);
  return { start, end: items.cuts[index + 1], path: path.slice(at + 1) };
}

/** By the offset of the text. */
const parsedIn = memoize((_: Source) => new Map<number, { text: string; syntax?: Part }>());
/** The items of a large dump are too many to keep. */
const MAX_PARSED = 2000;

function linesBelow(source: Source, start: number, end: number, path: FieldPath): number {
  const parsed = parsedIn(source);
  if (!parsed.has(start)) {
    if (parsed.size >= MAX_PARSED) parsed.clear();
    const text = source.text(start, end);
    parsed.set(start, { text, syntax: syntaxOf(text) });
  }
  const { text, syntax } = parsed.get(start)!;
  return text.slice(0, positionIn(syntax, path) ?? 0).split('\n').length - 1;
}
