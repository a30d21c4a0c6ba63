import { documentOf } from './formats/document';
import { toHtml } from './formats/html';
import { toMarkdown } from './formats/markdown';
import { toText } from './formats/text';
import { reportOf } from './report';
import { worldOf } from './simulation/world';
import { ProofReport, Report } from './types';
import { conformanceOf } from '../conformance';
import { toJson } from '../escapes';
import { Synthesized } from '../synthesized';

export const FORMATS = ['text', 'markdown', 'json', 'html'] as const;
type Format = typeof FORMATS[number];

interface Reported {
  readonly report: Report;
  readonly render: (format: Format) => string;
  /** The start of the text form, with which `npm run example` ends. */
  readonly summary: () => string;
}

export function reportOn(synthesized: Synthesized, proof?: ProofReport): Reported {
  const conformance = conformanceOf(synthesized);
  const report = { ...reportOf(conformance), proof };
  const renderers: Record<Format, () => string> = {
    text: () => toText(documentOf(report)),
    markdown: () => toMarkdown(documentOf(report)),
    json: () => toJson(report, 2),
    html: () => toHtml(report, worldOf(conformance)),
  };
  return { report, render: (format) => renderers[format](), summary: () => toText({ ...documentOf(report), sections: [] }) };
}
