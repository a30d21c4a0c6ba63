// A document's blocks as markup. Whatever is long is folded, and nothing scrolls inside the page.
import { arePhrases, Block, Card, Cell, Line, Listing, Marked, Sample } from './blocks';
import { printable } from '../../../util/escapes';

/** A longer list of cards starts with each one folded. */
const MOST_OPEN_CARDS = 8;

/** A list of up to twice as many is shown whole. */
const MOST_SHOWN = { cards: 12, rows: 12, phrases: 4, names: 12 };

const TONE_SIGNS = { good: '✓', warn: '!', bad: '✕' };

export function escape(text: string): string {
  return printable(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export const signed = ({ tone, text }: Marked): string =>
  `<span aria-hidden="true">${TONE_SIGNS[tone]}</span> ${escape(text)}`;

const cellHtml = (cell: Cell): string =>
  typeof cell === 'string' ? escape(cell) : `<span class="mark ${cell.tone}">${signed(cell)}</span>`;

function folding<T>(items: readonly T[], most: number, html: (some: readonly T[]) => string): string {
  if (items.length <= 2 * most) {
    return html(items);
  }
  const rest = `<summary>and ${items.length - most} more</summary>${html(items.slice(most))}`;
  return `${html(items.slice(0, most))}<details class="more">${rest}</details>`;
}

export class BlockWriter {
  private readonly indexes = new Map<readonly string[], number>();

  /** Those that the samples written so far refer to. The page's script lists one when it is unfolded. */
  public get sets(): Array<readonly string[]> {
    return [...this.indexes.keys()];
  }

  public block(block: Block): string {
    switch (block.kind) {
      case 'paragraph':
        return `<p class="intro">${escape(block.text)}</p>`;
      case 'list':
        return `<ul class="panel">${block.items.map((item) => `<li>${escape(item)}</li>`).join('')}</ul>`;
      case 'table': {
        const head = `<thead><tr>${block.head.map((name) => `<th scope="col">${name}</th>`).join('')}</tr></thead>`;
        const row = (cells: readonly Cell[]): string =>
          `<tr>${cells.map((cell) => `<td>${cellHtml(cell)}</td>`).join('')}</tr>`;
        const table = (rows: typeof block.rows): string =>
          `<table class="rows">${head}<tbody>${rows.map(row).join('\n')}</tbody></table>`;
        return folding(block.rows, MOST_SHOWN.rows, table);
      }
      case 'cards': {
        const isShort = block.cards.length <= MOST_OPEN_CARDS;
        const cards = (some: readonly Card[]): string =>
          `<div class="cards">${some.map((card) => this.card(card, isShort && !card.folded)).join('\n')}</div>`;
        return folding(block.cards, MOST_SHOWN.cards, cards);
      }
    }
  }

  public line(line: Line): string {
    if (typeof line === 'string') {
      return `<p>${escape(line)}</p>`;
    }
    if ('lead' in line) {
      return listingHtml(line);
    }
    return 'members' in line ? this.sample(line) : `<p class="flagged ${line.tone}">${escape(line.text)}</p>`;
  }

  private sample({ text, tone, members, except }: Sample): string {
    const index = this.indexes.get(members) ?? this.indexes.size;
    this.indexes.set(members, index);
    const classes = tone ? `sample flagged ${tone}` : 'sample';
    const attributes = `class="${classes}" data-set="${index}" data-except="${escape(except)}"`;
    return `<details ${attributes}><summary>${escape(text)}</summary><p></p></details>`;
  }

  private card({ title, note, mark, facts }: Card, open: boolean): string {
    const rows = facts.map(
      ([label, lines]) => `<dt>${escape(label)}</dt><dd>${lines.map((line) => this.line(line)).join('')}</dd>`,
    );
    const summary = `<b>${escape(title)}</b><span class="note">${escape(note)}</span>${mark ? cellHtml(mark) : ''}`;
    return `<details${open ? ' open' : ''}><summary>${summary}</summary><dl>${rows.join('')}</dl></details>`;
  }
}

function listingHtml(listing: Listing): string {
  const [style, most] = arePhrases(listing) ? ['phrases', MOST_SHOWN.phrases] : ['names', MOST_SHOWN.names];
  const list = (items: readonly string[]): string =>
    `<ul class="${style}">${items.map((item) => `<li>${escape(item)}</li>`).join(' ')}</ul>`;
  return `<div class="listing"><span>${escape(listing.lead)}:</span> ${folding(listing.items, most, list)}</div>`;
}
