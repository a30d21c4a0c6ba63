import { MAX_DEPTH, TOO_DEEP } from './limits';
import { Document, LINE_FEED, Source, SPACE } from './source';

const [QUOTE, BACKSLASH, COMMA, OPEN_MAP, CLOSE_MAP, OPEN_LIST, CLOSE_LIST] = Buffer.from('"\\,{}[]');

/** How far ahead a pattern is looked for. */
const WINDOW = 1024;

/** Where one top-level value lies. */
interface Outline {
  readonly start: number;
  readonly end: number;
  /** The offsets of the brackets and commas of its list of objects: the value itself, or its `items`. */
  readonly cuts: readonly number[];
}

/** The values of a stream of JSON, or undefined when the source is YAML, which may well start with a bracket. */
export function jsonDocuments(source: Source): Document[] | undefined {
  const { bytes } = source;
  const ahead = (offset: number) => bytes.toString('latin1', offset, offset + WINDOW);
  let offset = skipBlanks(bytes, 0);
  if (!/^(\[\s*)?\{\s*("|\/[/*])/.test(ahead(offset))) return undefined;

  const documents: Document[] = [];
  while (offset < bytes.length) {
    if (bytes[offset] !== OPEN_MAP && bytes[offset] !== OPEN_LIST) {
      if (/^(---|\.\.\.|#)/.test(ahead(offset))) return undefined;
      throw source.error(offset, 'not valid JSON: text follows the last closing bracket; remove it');
    }
    const found = outline(source, offset);
    const items = found.cuts.length > 0 ? { syntax: 'json' as const, cuts: found.cuts } : undefined;
    documents.push({ value: parseOutlined(source, found), offset, end: found.end, items });
    offset = skipBlanks(bytes, found.end);
  }
  return documents;
}

function skipBlanks(bytes: Buffer, from: number): number {
  let offset = from;
  while (bytes[offset] <= SPACE) offset++;
  return offset;
}

/** Follows only brackets and strings: JSON.parse judges the rest. */
function outline(source: Source, start: number): Outline {
  const { bytes } = source;
  const opened: number[] = [];
  let cuts: number[] = [];
  let listDepth = -1;
  let lastString = start;
  for (let i = start; i < bytes.length; i++) {
    const byte = bytes[i];
    if (byte <= SPACE) continue;
    if (byte === QUOTE) {
      lastString = i;
      i = closingQuote(source, i);
    } else if (byte === OPEN_MAP || byte === OPEN_LIST) {
      if (opened.push(i) > MAX_DEPTH) throw source.error(i, TOO_DEEP);
      if (byte === OPEN_LIST && (i === start || (opened.length === 2 && isItemsKey(bytes, lastString)))) {
        listDepth = opened.length;
        cuts = [i];
      }
    } else if (byte === COMMA) {
      if (opened.length === listDepth) cuts.push(i);
    } else if (byte === CLOSE_MAP || byte === CLOSE_LIST) {
      if (opened.length === listDepth) {
        cuts.push(i);
        listDepth = -1;
      }
      const closer = bytes[opened.pop()!] === OPEN_MAP ? CLOSE_MAP : CLOSE_LIST;
      if (byte !== closer) {
        throw source.error(
          i,
          `not valid JSON: expected '${String.fromCharCode(closer)}'; check the brackets up to here`,
        );
      }
      if (opened.length === 0) return { start, end: i + 1, cuts };
    }
  }
  throw source.error(
    opened.pop()!,
    'not valid JSON: a bracket on this line is never closed; check that the file is complete',
  );
}

function closingQuote(source: Source, opening: number): number {
  const { bytes } = source;
  for (let i = opening + 1; i < bytes.length && bytes[i] !== LINE_FEED; i++) {
    if (bytes[i] === QUOTE) return i;
    if (bytes[i] === BACKSLASH) i++;
  }
  throw source.error(
    opening,
    'not valid JSON: a string is never closed; add the quote, or check that the file is complete',
  );
}

function isItemsKey(bytes: Buffer, offset: number): boolean {
  return bytes.toString('latin1', offset, offset + '"items"'.length) === '"items"';
}

/** Parses a list an item at a time, so that no string has to hold all of it. */
function parseOutlined(source: Source, { start, end, cuts }: Outline): unknown {
  const isEmptyList = cuts.length === 2 && skipBlanks(source.bytes, cuts[0] + 1) === cuts[1];
  if (cuts.length === 0 || isEmptyList) return parse(source, source.text(start, end), start);

  const items = cuts.slice(1).map((cut, i) => parse(source, source.text(cuts[i] + 1, cut), cuts[i] + 1));
  if (cuts[0] === start) return items;

  const head = source.text(start, cuts[0] + 1);
  const tailStart = cuts[cuts.length - 1];
  const text = head + source.text(tailStart, end);
  const wrapper = parse(source, text, start, (position) =>
    position < head.length
      ? start + byteOffset(text, position)
      : tailStart + byteOffset(text, position) - Buffer.byteLength(head),
  );
  return { ...(wrapper as object), items };
}

function parse(
  source: Source,
  text: string,
  start: number,
  offsetOf = (position: number) => start + byteOffset(text, position),
): unknown {
  try {
    return JSON.parse(text);
  } catch {
    const position = errorPosition(text);
    const found = position < text.length ? `unexpected ${JSON.stringify(text[position])}` : 'a value is missing';
    throw source.error(
      offsetOf(position),
      `not valid JSON: ${found}; look for a missing or extra comma, a missing quote or a comment`,
    );
  }
}

function byteOffset(text: string, position: number): number {
  return Buffer.byteLength(text.slice(0, position));
}

/** Many of V8's messages carry no position, so this bisects for the longest start that fails only by ending early. */
function errorPosition(text: string): number {
  let sound = 0;
  let broken = text.length + 1;
  while (broken - sound > 1) {
    const middle = Math.floor((sound + broken) / 2);
    if (couldStartJson(text.slice(0, middle))) sound = middle;
    else broken = middle;
  }
  return sound;
}

function couldStartJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch (error) {
    const { message } = error as SyntaxError;
    return (
      message.startsWith('Unexpected end of') || Number(/JSON at position (\d+)/.exec(message)?.[1]) >= text.length
    );
  }
}
