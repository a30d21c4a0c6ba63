// Makes a YAML text say something else, and leaves each character alone that need not change.
import { commentsIn, Part, syntaxOf } from './syntax';
import { blockYaml, flowYaml } from './yaml-writer';
import { isEmpty } from '../../util/collections';
import { same } from '../../util/compare';
import { Fields, isMap } from '../../util/data';

interface Splice {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/**
 * The caller must read the result again: some YAML, such as an alias for a key, is beyond this.
 * @param text one document that ends with a line break, and that reads as `before`
 */
export function editText(text: string, before: Fields, after: Fields): string | undefined {
  const root = syntaxOf(text);
  if (root?.kind !== 'map') return undefined;
  const editor = new Editor(text);
  editor.changeMap(root, before, after);
  return editor.result();
}

/** The keys that a map has, or that the value of a `<<` brings. */
function keysOf(part: Part): Array<string | undefined> {
  const { kind, parts } = part.anchored ?? part;
  return parts.flatMap((inner) => (kind === 'list' || inner.isMerge ? keysOf(inner) : [inner.key]));
}

/** The parts of a map that count, by key. To kubectl, a `<<` overrides the keys above it. A merged key has no part. */
function effectiveParts(map: Part): Map<string | undefined, Part | undefined> {
  const effective = new Map<string | undefined, Part | undefined>();
  for (const part of map.parts) {
    if (part.isMerge) keysOf(part).forEach((key) => effective.set(key, undefined));
    else effective.set(part.key, part);
  }
  return effective;
}

const fieldOf = (map: Fields, key = ''): unknown => (Object.hasOwn(map, key) ? map[key] : undefined);

/** Whether the change can be made key by key. A key that a `<<` brings cannot be taken away. */
function canChangeKeys(map: Part, after: Fields): boolean {
  const merged = map.parts.filter(({ isMerge }) => isMerge).flatMap(keysOf);
  return !isEmpty(after) && merged.every((key) => fieldOf(after, key) !== undefined);
}

/** Visits the parts in the order of the text, so it meets each anchor before its aliases. */
class Editor {
  private readonly splices: Splice[] = [];
  /** What each part that no longer says the same used to say, and says now. */
  private readonly changed = new Map<Part | undefined, { before: unknown; after?: unknown }>();
  private readonly lineBreak: string;
  private readonly hasAliases: boolean;

  constructor(private readonly text: string) {
    this.lineBreak = text.endsWith('\r\n') ? '\r\n' : '\n';
    this.hasAliases = text.includes('*');
  }

  public result(): string {
    // The sort is stable, so lines that are added to an inner map come before those of the outer one.
    const splices = this.splices.sort((a, b) => a.start - b.start || a.end - b.end);
    const pieces = splices.map(({ start, text }, i) => this.text.slice(splices[i - 1]?.end ?? 0, start) + text);
    return pieces.join('') + this.text.slice(splices.at(-1)?.end ?? 0);
  }

  public changeMap(map: Part, before: Fields, after: Fields): void {
    const effective = effectiveParts(map);
    const isNew = ([key, value]: [string, unknown]): boolean =>
      !effective.get(key) && !same(fieldOf(before, key), value);
    const added = Object.fromEntries(Object.entries(after).filter(isNew));
    const removed = map.parts.filter(
      ({ key, isMerge }) => !isMerge && (fieldOf(after, key) === undefined || fieldOf(added, key) !== undefined),
    );
    for (const part of map.parts) {
      if (removed.includes(part)) this.remove(map, part, fieldOf(before, part.key));
      else if (effective.get(part.key) !== part) this.keep(map, part);
      else this.change(map, part, fieldOf(before, part.key), fieldOf(after, part.key));
    }
    this.append(map, added, removed.includes(map.parts[map.parts.length - 1]));
  }

  private change(parent: Part, part: Part, before: unknown, after: unknown): void {
    if (same(before, after)) return this.keep(parent, part);
    this.changed.set(part, { before, after });
    // An alias stays if its anchor was changed in the same way.
    if (part.anchored && same(this.changed.get(part.anchored)?.after, after)) return;

    const kind = part.parts.length > 0 ? part.kind : 'other';
    if (kind === 'map' && isMap(before) && isMap(after) && canChangeKeys(part, after)) {
      this.changeMap(part, before, after);
    } else if (kind === 'list' && Array.isArray(before) && Array.isArray(after) && after.length >= before.length) {
      part.parts.forEach((item, index) => this.change(part, item, before[index], after[index]));
      this.append(part, after.slice(before.length));
    } else {
      this.forget(part, before);
      this.replace(parent, part, after);
    }
  }

  /** An alias whose anchor has changed is written out as it was. */
  private keep(parent: Part, part: Part): void {
    const anchored = this.changed.get(part.anchored);
    if (anchored) this.replace(parent, part, anchored.before);
    else if (this.hasAliases) part.parts.forEach((inner) => this.keep(part, inner));
  }

  /** For text that goes, and its anchors with it. */
  private forget(part: Part, before: unknown): void {
    this.changed.set(part, { before });
    part.parts.forEach((inner, index) => this.forget(inner, (before as Fields | undefined)?.[inner.key ?? index]));
  }

  private replace(parent: Part, { start, valueStart, end }: Part, value: unknown): void {
    const column = this.columnOf(start) + 2;
    const comments = this.commentsWithin(valueStart, end, column);
    const space = valueStart > start || comments ? ' ' : '';
    if (parent.isFlow || typeof value !== 'object' || isEmpty(value ?? {})) {
      this.splice(valueStart, end, space + comments + flowYaml(value));
    } else {
      this.splice(valueStart, end, (space + comments).trimEnd());
      this.addLines(end, column, value);
    }
  }

  private remove(map: Part, part: Part, before: unknown): void {
    this.forget(part, before);
    const { start, end } = part;
    const [lineStart, lineEnd] = [start - this.columnOf(start), this.nextLine(end)];
    const rest = this.text.slice(end, lineEnd);
    const comments = this.commentsWithin(start, end, start - lineStart);
    const isAlone = /^\s*$/.test(this.text.slice(lineStart, start) + comments + rest);
    if (isAlone && !map.isFlow) this.splice(lineStart, lineEnd, '');
    else this.splice(start, end + rest.search(/(?<=^ *,? *)[^ ,]/), comments);
  }

  /** @param isLastGone the comma before the last part is still there */
  private append({ parts, isFlow }: Part, added: object, isLastGone = false): void {
    if (isEmpty(added)) return;
    const last = parts[parts.length - 1];
    if (!isFlow) return this.addLines(last.end, this.columnOf(parts[0].start), added);
    const at = isLastGone ? last.start : last.end;
    // To kubectl, a colon that a comma follows is part of the key.
    const comma = last.end === last.valueStart ? ' , ' : ', ';
    this.splice(at, at, `${isLastGone ? '' : comma}${flowYaml(added).slice(1, -1)}`);
  }

  /** The comments of text that goes, which stay. What follows them starts at the column. */
  private commentsWithin(start: number, end: number, column: number): string {
    const comments = commentsIn(this.text.slice(start, end));
    return comments.map((comment) => comment + this.lineBreak + ' '.repeat(column)).join('');
  }

  private addLines(below: number, column: number, value: unknown): void {
    const lines = blockYaml(value).trimEnd().split('\n');
    const at = this.nextLine(below);
    this.splice(at, at, lines.map((line) => ' '.repeat(column) + line + this.lineBreak).join(''));
  }

  private splice(start: number, end: number, text: string): void {
    this.splices.push({ start, end, text });
  }

  private columnOf(position: number): number {
    return position - (this.text.lastIndexOf('\n', position) + 1);
  }

  private nextLine(position: number): number {
    return this.text.indexOf('\n', position) + 1;
  }
}
