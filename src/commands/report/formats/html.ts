// One file that needs no network. The report is plain HTML; the script adds the simulator and the matrix.
import { createHash } from 'crypto';
import { readFileSync } from 'fs';
import { join } from 'path';
import { Marked, Section, Summary } from './blocks';
import { documentOf } from './document';
import { BlockWriter, escape, signed } from './html-blocks';
import { toJson } from '../../../util/escapes';
import { ELEMENT_IDS, PageData } from '../page-data';
import { World } from '../simulation/types';
import { Report } from '../types';

/** The same folder whether this runs from src or from lib. */
const BUNDLE = join(__dirname, '../../../../lib/commands/report');

export function toHtml(report: Report, world: World): string {
  const [script, style] = ['page.js', 'page.css'].map((file) => readFileSync(join(BUNDLE, file), 'utf8'));
  const { sections, ...summary } = documentOf(report);
  const writer = new BlockWriter();
  const parts = partsOf(sections, writer);
  const links = parts.map(({ id, heading }) => `<a href="#${id}">${escape(heading)}</a>`);
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${securityPolicy(script, style)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escape(summary.title)}</title>
<style>${style}</style>
</head>
<body>
${headerHtml(summary, writer)}
<nav aria-label="Sections">${links.join('')}</nav>
<main>
${parts.map(partHtml).join('\n')}
</main>
<script type="application/json" id="${ELEMENT_IDS.data}">${toJson(pageDataOf(report, world, writer.sets))}</script>
<script>${script}</script>
</body>
</html>
`;
}

/** The page may use its own script and style, and nothing else. */
function securityPolicy(script: string, style: string): string {
  const allow = (source: string): string => `'sha256-${createHash('sha256').update(source).digest('base64')}'`;
  const closed = "default-src 'none'; base-uri 'none'; form-action 'none'";
  return `${closed}; script-src ${allow(script)}; style-src ${allow(style)}`;
}

function headerHtml({ title, findings, headline, separations, origin }: Summary, writer: BlockWriter): string {
  const status = (finding: Marked): string => `<p class="status ${finding.tone}">${signed(finding)}</p>`;
  return `<header>
<h1>${escape(title)}</h1>
<p class="inventory">${origin.map(escape).join('<br>')}</p>
${findings.map(status).join('\n')}
<p class="headline">${escape(headline)}</p>
<div class="separations">${separations.map((listing) => `<div>${writer.line(listing)}</div>`).join('')}</div>
</header>`;
}

interface Part {
  readonly id: string;
  readonly heading: string;
  readonly body: string;
}

/** What the script draws follows the gaps and the controls. */
function partsOf(sections: readonly Section[], writer: BlockWriter): Part[] {
  const leading = sections.findIndex(({ id }) => id === 'controls') + 1;
  const drawn = (id: string): string =>
    `<div id="${id}"><noscript><p>This part needs JavaScript. The rest of the report does not.</p></noscript></div>`;
  const written = ({ id, title: heading, blocks }: Section): Part => ({
    id,
    heading,
    body: blocks.map((block) => writer.block(block)).join('\n'),
  });
  return [
    ...sections.slice(0, leading).map(written),
    { id: 'simulator', heading: 'GPUs and simulator', body: drawn(ELEMENT_IDS.simulator) },
    { id: 'matrix', heading: 'Who shares what', body: drawn(ELEMENT_IDS.matrix) },
    ...sections.slice(leading).map(written),
  ];
}

function partHtml({ id, heading, body }: Part): string {
  return `<section id="${id}">\n<h2>${escape(heading)}</h2>\n${body}\n</section>`;
}

function pageDataOf(report: Report, world: World, sets: PageData['sets']): PageData {
  const { tenants, groups } = report.isolation;
  return {
    world,
    tenants: tenants.map(({ name, trustDomain, restrained, network }) => ({ name, trustDomain, restrained, network })),
    groups,
    sets,
    hasNodeGaps: report.gaps.some(({ area }) => area === 'nodes'),
  };
}
