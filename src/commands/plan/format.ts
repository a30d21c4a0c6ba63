import { Change, Impact, IMPACTS, isHarmless, Plan } from './change';
import { plural } from '../../util/collections';
import { markdownText, printable, toJson } from '../../util/escapes';

export const FORMATS = ['text', 'markdown', 'json'] as const;
type Format = (typeof FORMATS)[number];

const TITLES: Record<Impact, string> = { weakening: 'Weakening', disruptive: 'Disruptive', harmless: 'Harmless' };

/** Three such sections fit in a GitHub comment, which takes 65,536 characters. */
const MAX_SECTION_LENGTH = 20_000;

export function formatPlan(plan: Plan, format: Format): string {
  if (format === 'json') {
    return toJson({ formatVersion: 1, cluster: plan.cluster, harmless: isHarmless(plan), changes: plan.changes }, 2);
  }
  const sections = IMPACTS.map((impact) => ({
    impact,
    changes: plan.changes.filter((one) => one.impact === impact),
  })).filter(({ changes }) => changes.length > 0);
  const tally = sections.map(({ impact, changes }) => `${changes.length} ${impact}`).join(', ');
  const title = `Plan for ${plan.cluster}: ${tally || 'no changes'}`;
  return (
    format === 'text'
      ? [
          printable(title),
          ...sections.map(({ impact, changes }) => [TITLES[impact], ...changes.map(textLine)].join('\n')),
        ]
      : [
          `### ${markdownText(title)}`,
          ...sections.map(({ impact, changes }) => `#### ${TITLES[impact]}\n\n${markdownList(changes)}`),
        ]
  ).join('\n\n');
}

function textLine({ id, subject, message, nodes = [] }: Change): string {
  const line = `  ${printable(`${subject}: ${message}`)} [${id}]`;
  // A message names the first few, and whoever drains them needs all.
  return nodes.length <= 8 ? line : `${line}\n    nodes: ${printable(nodes.join(' '))}`;
}

function markdownList(changes: readonly Change[]): string {
  const lines: string[] = [];
  let length = 0;
  for (const { id, subject, message } of changes) {
    const line = `- **${markdownText(subject)}**: ${markdownText(message)} (\`${id}\`)`;
    length += line.length + 1;
    if (length > MAX_SECTION_LENGTH) {
      return [
        ...lines,
        `- and ${plural(changes.length - lines.length, 'more change')}; \`--format text\` lists all`,
      ].join('\n');
    }
    lines.push(line);
  }
  return lines.join('\n');
}
