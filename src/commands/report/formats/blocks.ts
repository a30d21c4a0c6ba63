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

/** A line that names a few of a set, which a page can unfold. Many lines have one set. */
export interface Sample {
  readonly text: string;
  readonly tone?: Tone;
  readonly members: readonly string[];
  /** The one whom the line is about. */
  readonly except: string;
}

export type Cell = string | Marked;
export type Line = Cell | Listing | Sample;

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

export interface Summary {
  readonly title: string;
  /** Who shares GPU memory, and whether the declaration holds. */
  readonly findings: readonly Marked[];
  readonly headline: string;
  /** The tenants, by what they share with the closest other one. */
  readonly separations: readonly Listing[];
  readonly origin: readonly string[];
}

export interface Document extends Summary {
  readonly sections: readonly Section[];
}

const MOST_LISTED = 20;

/** Names and short figures run on in one line, and longer items each take their own. */
export const arePhrases = ({ items }: Listing): boolean => items.some((item) => item.split(' ').length > 2);

export function textOf(line: Line): string {
  if (typeof line === 'string') {
    return line;
  }
  if ('text' in line) {
    return line.text;
  }
  const more = line.items.length > MOST_LISTED ? [`and ${line.items.length - MOST_LISTED} more`] : [];
  return `${line.lead}: ${[...line.items.slice(0, MOST_LISTED), ...more].join(arePhrases(line) ? '; ' : ', ')}`;
}

export const paragraph = (text: string): Paragraph => ({ kind: 'paragraph', text });

/** For the forms that have no styles of their own. */
export function summaryBlocks({ findings, headline, separations, origin }: Summary): Block[] {
  const list: Block[] = separations.length > 0 ? [{ kind: 'list', items: separations.map(textOf) }] : [];
  return [...findings.map(({ text }) => paragraph(text)), paragraph(headline), ...list, ...origin.map(paragraph)];
}
