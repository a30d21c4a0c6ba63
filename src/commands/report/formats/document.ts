// What the text, Markdown and HTML forms say, once for all three.
import { Cell, Document, paragraph, Section } from './blocks';
import { controlsSection, evidenceSection } from './controls';
import { isolationSection } from './isolation';
import { proofSection } from './proof';
import { schedulingSection } from './scheduling';
import { summaryOf } from './summary';
import { Gap, Report } from '../types';

const tableSection = (id: string, title: string, head: string[], rows: Cell[][]): Section => ({
  id,
  title,
  blocks: [{ kind: 'table', head, rows }],
});

const gapRows = (gaps: readonly Gap[]): Cell[][] => gaps.map(({ object, problem }) => [object, problem]);

export function documentOf(report: Report): Document {
  const { gaps, stricter, proof, exceptions, warnings, limits } = report;
  const sections: Array<Section | false> = [
    gaps.length > 0 && gapsSection(report),
    controlsSection(report),
    proof !== undefined && proofSection(proof),
    stricter.length > 0 &&
      tableSection('stricter', 'Stricter than declared', ['Object', 'Difference'], gapRows(stricter)),
    schedulingSection(report),
    isolationSection(report),
    tableSection(
      'exceptions',
      'Exceptions',
      ['Taken by', 'Setting', 'What it opens'],
      exceptions.map(({ subject, setting, detail }) => [subject, setting, detail]),
    ),
    tableSection(
      'warnings',
      'Warnings',
      ['About', 'Warning', 'State', 'Message'],
      warnings.map(({ subject, id, message, reason }) => [
        subject,
        id,
        reason === undefined ? { text: 'open', tone: 'warn' } : `acknowledged: ${reason}`,
        message,
      ]),
    ),
    { id: 'limits', title: 'What manifests cannot give', blocks: [{ kind: 'list', items: limits }] },
    evidenceSection(report),
  ];
  return { ...summaryOf(report), sections: sections.filter((section) => section !== false).map(saysNone) };
}

function gapsSection({ gaps, unknown: { tenants, objects } }: Report): Section {
  const section = tableSection('gaps', 'Gaps', ['Object', 'Problem'], gapRows(gaps));
  const unchecked = objects.length > 0 ? `, and these objects cannot be checked: ${objects.join(', ')}` : '';
  const lost = paragraph(
    `The record of ${tenants.join(', ')} is lost, so its grants and paths are unknown${unchecked}.`,
  );
  return tenants.length > 0 ? { ...section, blocks: [...section.blocks, lost] } : section;
}

function saysNone(section: Section): Section {
  const blocks = section.blocks.map((block) => {
    const isEmpty = (block.kind === 'table' && block.rows.length === 0) || (block.kind === 'cards' && !block.cards[0]);
    return isEmpty ? paragraph('None.') : block;
  });
  return { ...section, blocks };
}
