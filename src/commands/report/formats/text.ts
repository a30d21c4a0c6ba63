import { Block, Card, Document, summaryBlocks, textOf } from './blocks';
import { printable } from '../../../util/escapes';
import { wrapped } from '../../../util/wrap';

const WIDTH = 110;

const wrap = (prefix: string, text: string, hang = 0): string => wrapped(prefix, text, { width: WIDTH, hang });

export function toText({ sections, ...summary }: Document): string {
  const heading = (text: string, rule: string): string =>
    `${printable(text)}\n${rule.repeat(Math.min(WIDTH, printable(text).length))}`;
  return `${[
    heading(summary.title, '='),
    ...summaryBlocks(summary).map(blockText),
    ...sections.flatMap((section) => [heading(section.title, '-'), ...section.blocks.map(blockText)]),
  ].join('\n\n')}\n`;
}

function blockText(block: Block): string {
  switch (block.kind) {
    case 'paragraph':
      return wrap('', block.text);
    case 'list':
      return block.items.map((item) => wrap('  - ', item)).join('\n');
    case 'table':
      // The last column is a sentence, so it goes on a line of its own.
      return block.rows
        .map((row) => row.map(textOf))
        .map((row) => `${wrap('  - ', row.slice(0, -1).join(', '))}\n${wrap('      ', row[row.length - 1])}`)
        .join('\n');
    case 'cards':
      return block.cards.map(cardText).join('\n\n');
  }
}

function cardText({ title, note, mark, facts }: Card): string {
  const width = Math.max(0, ...facts.map(([label]) => printable(label).length)) + 2;
  return [
    wrap('', `${title} (${note})${mark ? ` [${mark.text}]` : ''}`),
    ...facts.flatMap(([label, lines]) =>
      lines.map((line, index) => wrap(`  ${(index === 0 ? printable(label) : '').padEnd(width)}`, textOf(line), 2)),
    ),
  ].join('\n');
}
