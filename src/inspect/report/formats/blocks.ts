// A document without its markup. Everything in it is plain text, which each format escapes.

export type Tone = 'good' | 'warn' | 'bad';

export interface Marked {
  readonly text: string;
  readonly tone: Tone;
}

/** A lead and its items. A page can unfold them all; the other forms cut a long list short. */
export interface Listing {
  readonly lead: string;
  readonly items: readonly string[];
}

export type Cell = string | Marked;
export type Line = Cell | Listing;

interface Paragraph {
  readonly kind: 'paragraph';
  readonly text: string;
}

interface List {
  readonly kind: 'list';
  readonly items: readonly string[];
}

interface Table {
  readonly kind: 'table';
  readonly head: readonly string[];
  readonly rows: ReadonlyArray<readonly Cell[]>;
}

/** Labelled facts about one pool, tenant or control. */
export interface Card {
  readonly title: string;
  readonly note: string;
  readonly mark?: Marked;
  /** Its facts are for look-up, so a page may hide them at first. */
  readonly folded?: boolean;
  readonly facts: ReadonlyArray<readonly [label: string, lines: readonly Line[]]>;
}

interface Cards {
  readonly kind: 'cards';
  readonly cards: readonly Card[];
}

export type Block = Paragraph | List | Table | Cards;

export interface Section {
  readonly id: string;
  readonly title: string;
  readonly blocks: readonly Block[];
}

export interface Document {
  readonly title: string;
  readonly summary: readonly Block[];
  readonly sections: readonly Section[];
}

const MOST_LISTED = 20;

export function textOf(line: Line): string {
  if (typeof line === 'string') {
    return line;
  }
  if ('text' in line) {
    return line.text;
  }
  const more = line.items.length > MOST_LISTED ? [`and ${line.items.length - MOST_LISTED} more`] : [];
  return `${line.lead}: ${[...line.items.slice(0, MOST_LISTED), ...more].join('; ')}`;
}

export const paragraph = (text: string): Paragraph => ({ kind: 'paragraph', text });
