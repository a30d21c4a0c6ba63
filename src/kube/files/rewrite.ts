// Prints the objects that were read, some of them changed, so that kubectl sees no other difference.
import { YAMLException } from 'js-yaml';
import { editText } from './edit-text';
import { Origin, originOf, spanOf } from './locations';
import { Document, Source } from './source';
import { loadYaml } from './yaml-schema';
import { blockYaml } from './yaml-writer';
import { groupBy } from '../../util/collections';
import { same } from '../../util/compare';
import { Fields, valueAt } from '../../util/data';
import { KubeObject } from '../object';

type Edits = ReadonlyMap<KubeObject, Fields>;

export interface Rewritten {
  readonly yaml: string;
  /** Objects whose YAML could not be edited in place. They mean the same, but have lost their comments and layout. */
  readonly reformatted: readonly KubeObject[];
}

/**
 * A copy that shares no part, even with itself.
 * @param exact the same data read exactly, which gives each 64-bit integer back the digits that were rounded away
 */
function copyOf(value: unknown, exact?: unknown): unknown {
  const parts = exact as Fields | undefined;
  if (Array.isArray(value)) return value.map((item, index) => copyOf(item, parts?.[index]));
  if (typeof value !== 'object' || value === null) {
    return typeof exact === 'bigint' && Number(exact) === value ? exact : value;
  }
  const copy: Fields = { ...value };
  for (const key of Object.keys(copy)) copy[key] = copyOf(copy[key], parts?.[key]);
  return copy;
}

/** A deep copy of the object as its file has it. The reader's own form has, for one, a `generateName` as its name. */
export function asWritten(object: KubeObject): Fields {
  const origin = originOf(object);
  const written = origin ? valueAt(origin.document.value, origin.path) : object;
  return { apiVersion: object.apiVersion, kind: object.kind, ...(copyOf(written) as Fields) };
}

/**
 * YAML keeps its text, except where it is edited. JSON becomes YAML.
 * @param objects all that were read from their files, in order
 */
export function rewriteManifests(objects: readonly KubeObject[], edits: Edits): Rewritten {
  const pieces: string[] = [];
  const reformatted: KubeObject[] = [];
  for (const [source, inSource] of groupBy(objects, (object) => originOf(object)?.source)) {
    let printedUpTo: number | undefined;
    for (const [document, inDocument] of groupBy(inSource, (object) => originOf(object)?.document)) {
      const text = source && document && documentText(source, document, inDocument, edits);
      if (source && document?.yaml) {
        // Between the objects lie documents that hold only comments.
        pieces.push(source.bytes.toString('utf8', printedUpTo, document.yaml.start));
        printedUpTo = document.end;
        if (!text) reformatted.push(inDocument[0]);
      }
      pieces.push(text ?? inDocument.map((object) => fromValues(object, edits.get(object))).join(''));
    }
    if (source && printedUpTo) pieces.push(source.bytes.toString('utf8', printedUpTo));
  }
  return { yaml: pieces.filter(Boolean).map(asDocument).join(''), reformatted };
}

function asDocument(text: string): string {
  return `${/^---(\s|$)/.test(text) ? '' : `---${lineBreakOf(text)}`}${ended(text)}`;
}

const lineBreakOf = (text: string): string => /\r?\n/.exec(text)?.[0] ?? '\n';
const ended = (text: string): string => (text.endsWith('\n') ? text : text + lineBreakOf(text));

function documentText(
  source: Source,
  document: Document,
  objects: readonly KubeObject[],
  edits: Edits,
): string | undefined {
  if (!document.yaml?.standsAlone || Array.isArray(document.value)) return undefined;
  const text = ended(source.text(document.yaml.start, document.end));
  const edited = objects.filter((object) => edits.has(object));
  if (edited.length === 0) return text;

  const isExact = isRounded(document.value);
  const before = (isExact ? loadYaml(text, { isExact })[0] : document.value) as Fields;
  const changed = withEdits(document.value, edited, edits);
  const after = isExact ? (copyOf(changed, before) as Fields) : changed;
  const result = editText(text, before, after);
  return result !== undefined && readsAs(result, after, isExact) ? result : undefined;
}

/** The document's value, which is one of the objects or a list that has them. */
function withEdits(value: unknown, objects: readonly KubeObject[], edits: Edits): Fields {
  const isList = originOf(objects[0])!.path.length > 0;
  if (!isList) return edits.get(objects[0])!;
  const list = copyOf(value) as Fields;
  for (const object of objects) {
    const { path } = originOf(object)!;
    (valueAt(list, path.slice(0, -1)) as Fields)[path[path.length - 1]] = edits.get(object);
  }
  return list;
}

function readsAs(text: string, value: Fields, isExact: boolean): boolean {
  try {
    return same(loadYaml(text, { isExact }), [value]);
  } catch (error) {
    if (error instanceof YAMLException) return false;
    throw error;
  }
}

function fromValues(object: KubeObject, value = asWritten(object)): string {
  const origin = originOf(object);
  return `---\n${blockYaml(origin && isRounded(value) ? copyOf(value, readExactly(origin)) : value)}`;
}

function readExactly(origin: Origin): unknown {
  // An item of a YAML list may have an alias to another, so it is parsed alone only where the reader did that.
  const { document } = origin;
  const { start, end, path } = spanOf(
    document.yaml?.standsAlone ? { ...origin, document: { ...document, items: undefined } } : origin,
  );
  const values = loadYaml(origin.source.text(start, end), { json: true, isExact: true });
  return valueAt(values[origin.document.yaml?.index ?? 0], path);
}

function isRounded(value: unknown): boolean {
  if (typeof value === 'number') return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  return typeof value === 'object' && value !== null && Object.values(value).some(isRounded);
}
