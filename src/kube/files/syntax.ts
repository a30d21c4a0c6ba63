// Where the parts of a YAML or JSON text stand. This parser keeps every character but is several times slower than the
// one that reads values, so it is loaded and run only for a line number or an edit.
import type * as Yaml from 'yaml';
import { plainValue } from './scalars';

type Token = Yaml.CST.Token;
type Item = Yaml.CST.CollectionItem;

/** A document's value, a key with its value, or an item of a list. Positions are indexes into the text. */
export interface Part {
  /** As the reader has it, so `0x10` is `16`. */
  readonly key?: string;
  /** Its key is `<<`. */
  readonly isMerge: boolean;
  /** At its key or its dash. */
  readonly start: number;
  /** Just after its colon or its dash. */
  readonly valueStart: number;
  /** Just after its value, and before a comment or a line break. */
  readonly end: number;
  readonly kind: 'map' | 'list' | 'other';
  /** Its value is written in brackets. */
  readonly isFlow: boolean;
  readonly parts: readonly Part[];
  /** For an alias: the part that has its anchor. */
  readonly anchored?: Part;
  /** For text after `|`, whose lines are those of the file. */
  readonly literal?: { readonly start: number; readonly text: string };
}

let loaded: typeof Yaml | undefined;
// eslint-disable-next-line @typescript-eslint/no-require-imports -- projenrc/bundle.ts writes it
const library = (): typeof Yaml => (loaded ??= require('../../../lib/kube/files/yaml-library.js') as typeof Yaml);

/** The first value in the text. The parser does not judge the text, and makes what it can of one that is not YAML. */
export function syntaxOf(text: string): Part | undefined {
  const { Parser } = library();
  for (const token of new Parser().parse(text)) {
    if (token.type === 'document' && token.value) {
      return partOf({ start: token.start, value: token.value }, new Map());
    }
  }
  return undefined;
}

export function commentsIn(text: string): string[] {
  const { Lexer } = library();
  return text.includes('#')
    ? [...new Lexer().lex(text)].filter((token) => token.startsWith('#')).map((comment) => comment.trimEnd())
    : [];
}

const INDICATORS = new Set<string>(['map-value-ind', 'seq-item-ind']);
const BLANKS = new Set<string>(['space', 'newline', 'comment', 'comma', 'doc-start']);

const isWritten = ({ type }: Token): boolean => !BLANKS.has(type);
const isIndicator = ({ type }: Token): boolean => INDICATORS.has(type);

/** Undefined for an item that holds only comments or a last comma. */
function partOf({ start, key, sep = [], value }: Item, anchors: Map<string, Part>): Part | undefined {
  const marks = [...start, ...(key ? [key] : []), ...sep].filter(isWritten);
  const [first, last] = [marks[0] ?? value, value ?? marks.at(-1)];
  if (!last) return undefined;

  const indicator = marks.find(isIndicator);
  const items: readonly Item[] = value && 'items' in value ? value.items : [];
  const parts = items.map((item) => partOf(item, anchors)).filter((inner) => inner !== undefined);
  const part: Part = {
    key: key ? keyOf(key) : undefined,
    isMerge: key?.type === 'scalar' && key.source === '<<',
    start: first.offset,
    valueStart: indicator ? indicator.offset + 1 : first.offset,
    end: endOf(last, parts),
    kind: kindOf(value),
    isFlow: value?.type === 'flow-collection',
    parts,
    anchored: value?.type === 'alias' ? anchors.get(value.source.slice(1)) : undefined,
    literal: value?.type === 'block-scalar' ? literalOf(value) : undefined,
  };
  for (const mark of key ? sep : start) {
    if (mark.type === 'anchor') anchors.set(mark.source.slice(1), part);
  }
  return part;
}

function keyOf(key: Token): string | undefined {
  return key.type === 'scalar'
    ? String(plainValue(key.source))
    : library().CST.resolveAsScalar(key, false, ignore)?.value;
}

function ignore(): void {}

function kindOf(value: Token | undefined): Part['kind'] {
  const type = value?.type === 'flow-collection' ? value.start.type : value?.type;
  if (type === 'block-map' || type === 'flow-map-start') return 'map';
  return type === 'block-seq' || type === 'flow-seq-start' ? 'list' : 'other';
}

function endOf(token: Token, parts: readonly Part[]): number {
  if (token.type === 'block-scalar') {
    return (
      token.offset +
      library()
        .CST.stringify(token)
        .replace(/\r?\n$/, '').length
    );
  }
  if (token.type === 'flow-collection' && token.end.length > 0) return token.end[0].offset + 1;
  return parts.at(-1)?.end ?? token.offset + ('source' in token ? token.source.length : 0);
}

function literalOf({ offset, props, source }: Yaml.CST.BlockScalar): Part['literal'] {
  const header = props.map((prop) => library().CST.stringify(prop)).join('');
  return header.startsWith('|') ? { start: offset + header.length, text: source } : undefined;
}

/** Where the last step of the path that is written out starts, or undefined when the first is not. */
export function positionIn(part: Part | undefined, path: ReadonlyArray<string | number>): number | undefined {
  if (!part || path.length === 0) return undefined;
  if (part.literal) {
    const inner = positionIn(syntaxOf(part.literal.text), path);
    return inner === undefined ? undefined : part.literal.start + inner;
  }
  const [step, ...rest] = path;
  const next = part.kind === 'list' ? part.parts[Number(step)] : part.parts.find(({ key }) => key === String(step));
  return positionIn(next, rest) ?? next?.start;
}
