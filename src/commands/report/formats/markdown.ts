import { Block, Card, Document, summaryBlocks, textOf } from './blocks';
import { markdownText } from '../../../util/escapes';

export function toMarkdown({ sections, ...summary }: Document): string {
  return `${[
    `# ${markdownText(summary.title)}`,
    ...summaryBlocks(summary).map(blockMarkdown),
    ...sections.flatMap((section) => [`## ${markdownText(section.title)}`, ...section.blocks.map(blockMarkdown)]),
  ].join('\n\n')}\n`;
}

function table(head: readonly string[], rows: ReadonlyArray<readonly string[]>): string {
  return [head, head.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');
}

function blockMarkdown(block: Block): string {
  switch (block.kind) {
    case 'paragraph':
      return markdownText(block.text);
    case 'list':
      return block.items.map((item) => `- ${markdownText(item)}`).join('\n');
    case 'table':
      return table(
        block.head,
        block.rows.map((row) => row.map(textOf).map(markdownText)),
      );
    case 'cards':
      return block.cards.map(cardMarkdown).join('\n\n');
  }
}

function factMarkdown([label, lines]: Card['facts'][number]): string {
  const texts = lines.map((line) => markdownText(textOf(line)));
  const body = texts.length === 1 ? ` ${texts[0]}` : texts.map((text) => `\n  - ${text}`).join('');
  return `- **${markdownText(label)}:**${body}`;
}

function cardMarkdown({ title, note, mark, facts }: Card): string {
  return [
    `### ${markdownText(title)}`,
    `${mark ? `**${markdownText(mark.text)}**; ` : ''}${markdownText(note)}`,
    facts.map(factMarkdown).join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}
