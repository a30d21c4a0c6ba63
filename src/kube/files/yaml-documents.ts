import { YAMLException } from 'js-yaml';
import { MAX_ALIAS_GROWTH, MAX_DEPTH, MAX_MERGED_KEYS, MAX_OBJECT_BYTES, OBJECT_TOO_LARGE, TOO_DEEP } from './limits';
import { Document, Source, SPACE } from './source';
import { firstActionLine, hasParsedAction, IS_TEMPLATE } from './templates';
import { loadYaml } from './yaml-schema';

const [DASH, PERCENT] = Buffer.from('-%');

/** Enough of a line to tell what it starts. */
const LINE_HEAD = 80;

/** A list beyond this size is located an item at a time. */
const LONG_LIST_BYTES = 64 * 1024;

/** kubectl cuts a stream at each `---` that follows a line feed, which parts a directive from its document. */
const NOT_MOVABLE = /^%(YAML|TAG)\s|\r(?!\n)/m;

/** Slips that the parser reports in words that do not name them. */
const USUAL_CAUSES: readonly [RegExp, string][] = [
  [/^```/m, 'remove the Markdown fence (```) around it'],
  [/^\/[/*]/m, 'remove the // or /* comment, which neither YAML nor JSON allows'],
  [/(^ *|:)\u00A0/m, 'replace the no-break spaces (U+00A0) with plain ones'],
];

/** The documents of a YAML stream, the empty ones too. */
export function yamlDocuments(source: Source): Document[] {
  return new YamlReader(source).documents();
}

/** Hands the parser one document at a time, and a very long list one item at a time. */
class YamlReader {
  private allowance = MAX_ALIAS_GROWTH;

  constructor(private readonly source: Source) {}

  public documents(): Document[] {
    const cuts = [0, ...this.documentStarts(), this.source.bytes.length];
    return cuts.slice(1).flatMap((end, i) => this.documentsIn(cuts[i], end));
  }

  private documentsIn(start: number, end: number): Document[] {
    const offset = this.firstContent(start, end);
    const cuts = end - start > LONG_LIST_BYTES ? this.itemCuts(start, end) : undefined;
    const items = cuts && { syntax: 'yaml' as const, cuts };
    if (end - start > MAX_OBJECT_BYTES) {
      if (!cuts) throw this.source.error(start, OBJECT_TOO_LARGE);
      const value = this.loadLongList(start, end, cuts);
      return [{ value, offset, end, items, yaml: { start, index: 0, standsAlone: false } }];
    }
    const text = this.source.text(start, end);
    const values = this.load(start, end, text);
    const standsAlone = values.length === 1 && !NOT_MOVABLE.test(text);
    return values.map((value, index) => ({
      value,
      offset,
      end,
      items: standsAlone ? items : undefined,
      yaml: { start, index, standsAlone },
    }));
  }

  private *documentStarts(): Generator<number> {
    const { bytes } = this.source;
    let inDirectives = false;
    for (let line = 0; line < bytes.length; line = this.source.nextLine(line)) {
      const first = bytes[line];
      if (first !== DASH && first !== PERCENT) continue;
      const marker = /^(---|%YAML|%TAG)(\s|$)/.exec(this.head(line))?.[1];
      if (!marker) continue;
      if (!inDirectives) yield line;
      inDirectives = marker !== '---';
    }
  }

  private firstContent(start: number, end: number): number {
    let line = start;
    while (line < end && /^(---)?\s*(#|$)/.test(this.head(line))) line = this.source.nextLine(line);
    return line;
  }

  /** Where each item of a block list under `items:` starts, as kubectl prints it, and where the last one ends. */
  private itemCuts(start: number, end: number): number[] | undefined {
    const { source } = this;
    let key = start;
    while (key < end && !/^items:\s*(#|$)/.test(this.head(key))) key = source.nextLine(key);
    const first = this.firstContent(source.nextLine(key), end);
    const indent = this.head(first).search(/(?<=^ *)-(\s|$)/);
    if (first >= end || indent < 0) return undefined;

    const cuts: number[] = [];
    let line = first;
    for (; line < end; line = source.nextLine(line)) {
      if (source.bytes[line] === SPACE && source.bytes[line + indent] === SPACE) continue;
      const head = this.head(line);
      if (head.search(/(?<=^ *)-(\s|$)/) === indent) cuts.push(line);
      else if (/^[^\s#]/.test(head)) break;
    }
    return [...cuts, line];
  }

  private loadLongList(start: number, end: number, cuts: readonly number[]): unknown {
    const { source } = this;
    const [first, line] = [cuts[0], cuts[cuts.length - 1]];
    const items = cuts.slice(1).flatMap((cut, i) => this.load(cuts[i], cut).flat());
    const [before] = this.load(start, first);
    const [after] = this.load(line, end);
    if (typeof after === 'string' || Object.keys(after ?? {}).some((field) => field in (before as object))) {
      throw source.error(
        line,
        'not valid YAML: what follows the items is not the rest of their list; put a line of --- between documents',
      );
    }
    return { ...(before as object), ...(after as object), items };
  }

  private head(line: number): string {
    const { bytes } = this.source;
    return bytes.toString('latin1', line, Math.min(line + LINE_HEAD, this.source.nextLine(line)));
  }

  private load(start: number, end: number, text = this.source.text(start, end)): unknown[] {
    let values: unknown[];
    try {
      values = loadYaml(text);
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      this.refuseTemplate(start, text);
      // The parser notices an unclosed quote or bracket only past the last line.
      const lastLine = text.trimEnd().split(/\r\n?|\n/).length - 1;
      throw this.source.error(start, explain(error.reason, text), Math.min(error.mark?.line ?? 0, lastLine));
    }
    // Without aliases, values never weigh more than twice their text.
    this.allowance += 2 * text.length;
    for (const value of values) this.weigh(value, 1, () => this.firstContent(start, end));
    if (text.includes('{{') && values.some(hasParsedAction)) this.refuseTemplate(start, text);
    return values;
  }

  private refuseTemplate(start: number, text: string): void {
    const line = firstActionLine(text);
    if (line >= 0) throw this.source.error(start, IS_TEMPLATE, line);
  }

  /** The parser shares what an alias names. This walks it as often as a later reader would, and stops at the limit. */
  private weigh(value: unknown, depth: number, offset: () => number): void {
    this.allowance -= typeof value === 'string' ? 1 + value.length : 1;
    if (this.allowance < 0) {
      throw this.source.error(
        offset(),
        `aliases add more than the limit of ${MAX_ALIAS_GROWTH} values and characters; use fewer of them`,
      );
    }
    if (typeof value !== 'object' || value === null) return;
    if (depth > MAX_DEPTH) throw this.source.error(offset(), TOO_DEEP);
    if (!Array.isArray(value)) this.allowance -= Object.keys(value).reduce((sum, key) => sum + key.length, 0);
    for (const child of Object.values(value)) this.weigh(child, depth + 1, offset);
  }
}

function explain(reason: string, text: string): string {
  if (reason.includes('maxDepth')) return TOO_DEEP;
  if (reason.includes('maxTotalMergeKeys')) {
    return `<< copies more than the limit of ${MAX_MERGED_KEYS} keys; use fewer merges`;
  }
  if (reason === 'duplicated mapping key') {
    return 'not valid YAML: a key appears twice; remove one, or put a line of --- between objects';
  }
  const hint = USUAL_CAUSES.find(([sign]) => sign.test(text))?.[1];
  return `not valid YAML: ${reason}${hint ? `; ${hint}` : ''}`;
}
