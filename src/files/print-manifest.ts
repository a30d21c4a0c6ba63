// Writes an object that the reader returned as YAML again, with the same meaning to kubectl.
import { DEFAULT_SCHEMA, dump, Type } from 'js-yaml';
import { InputError } from './input-error';
import { locationOf, originOf } from './locations';
import { LINE_FEED, Source } from './source';
import { memoize } from '../model/collections';
import { Fields, KubeObject } from '../model/kube-object';

const HASH = 0x23;

/** Text that could not stand alone after a line of `---`: JSON, directives, markers and byte order marks. */
const NOT_PLAIN_YAML = /^\s*[{%]|^---|\n\.\.\.|\uFEFF/;

/** YAML's versions disagree on what is a number, such as `1_000` or `0o14`, so all text that could be one is quoted. */
const SCHEMA = DEFAULT_SCHEMA.extend({
  implicit: [new Type('!number-like', { kind: 'scalar', resolve: (text: string) => /^[-+]?[.\d][\w.+-]*$/.test(text) })],
});

/** A deep copy of the object as its file has it. The reader's own form has, for one, a `generateName` as its name. */
export function asWritten(object: KubeObject): Fields {
  const origin = originOf(object);
  const written = origin ? origin.path.reduce((value, step) => (value as Fields)[step], origin.document.value) : object;
  return { apiVersion: object.apiVersion, kind: object.kind, ...copy(written, object) as Fields };
}

function copy(value: unknown, object: KubeObject): unknown {
  if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
    const { file, line } = locationOf(object) ?? {};
    throw new InputError(`${file}:${line}: the ${object.kind} has a number near ${value}, which is too large to write again exactly; use a smaller one`);
  }
  if (Array.isArray(value)) return value.map(item => copy(item, object));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, copy(item, object)]));
}

/** One document, from its `---`. Without `edited`, an object that had a YAML document to itself keeps its text. */
export function printManifest(object: KubeObject, edited?: Fields): string {
  const origin = originOf(object);
  const own = origin?.path.length === 0 && !hasBareReturns(origin.source) ? origin : undefined;
  const comments = own ? commentsAbove(own.source, own.document.offset) : '';
  const text = own && !edited ? own.source.text(own.document.offset, own.document.end) : undefined;
  if (text === undefined || NOT_PLAIN_YAML.test(text)) {
    return `---\n${comments}${dump(edited ?? asWritten(object), { schema: SCHEMA, noRefs: true, lineWidth: -1 })}`;
  }
  return `---\n${comments}${text}${text.endsWith('\n') ? '' : '\n'}`;
}

/** The reader finds documents by line feeds, so it cannot say where one starts in a file whose lines end otherwise. */
const hasBareReturns = memoize(({ bytes }: Source): boolean => {
  for (let at = bytes.indexOf('\r'); at >= 0; at = bytes.indexOf('\r', at + 1)) {
    if (bytes[at + 1] !== LINE_FEED) return true;
  }
  return false;
});

/** Such as the `# Source:` line that Helm writes. */
function commentsAbove({ bytes }: Source, offset: number): string {
  let start = offset;
  while (start > 1 && bytes[start - 1] === LINE_FEED) {
    const above = bytes.lastIndexOf(LINE_FEED, start - 2) + 1;
    if (bytes[above] !== HASH) break;
    start = above;
  }
  return bytes.toString('utf8', start, offset);
}
