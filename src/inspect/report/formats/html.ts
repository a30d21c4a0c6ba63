// One file that needs no network. The report is plain HTML; the script adds the simulator and the matrix.
import { createHash } from 'crypto';
import { readFileSync } from 'fs';
import { join } from 'path';
import { Block, Card, Cell, Line, Section } from './blocks';
import { documentOf, inventoryOf, originOf, statusOf, trustedSharingOf } from './document';
import { proofStatus } from './proof';
import { listSome, plural } from '../../../model/collections';
import { printable, toJson } from '../../escapes';
import { ELEMENT_IDS, PageData, PageGrant } from '../page-data';
import { World } from '../simulation/types';
import { BASES, Report, Verdict } from '../types';
import { BASIS_WORDS } from '../wording';

/** The same folder whether this runs from src or from lib. */
const BUNDLE = join(__dirname, '../../../../lib/inspect/report');

/** A longer list of cards starts folded. */
const MOST_OPEN_CARDS = 8;
const MOST_OPEN_ITEMS = 4;

const TONE_SIGNS = { good: '✓', warn: '!', bad: '✕' };

function escape(text: string): string {
  return printable(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function toHtml(report: Report, world: World): string {
  const [script, style] = ['page.js', 'page.css'].map((file) => readFileSync(join(BUNDLE, file), 'utf8'));
  const allow = (source: string): string => `'sha256-${createHash('sha256').update(source).digest('base64')}'`;
  const { title, sections } = documentOf(report);
  const statuses = [statusOf(report), ...(report.proof ? [proofStatus(report.proof)] : [])];
  const tenants = report.isolation.tenants.map(({ name, trustDomain, restrained, network }) => ({ name, trustDomain, restrained, network }));
  const trustedSharing = trustedSharingOf(report);
  const hasNodeGaps = report.gaps.some(({ area }) => area === 'nodes');
  const data: PageData = { world, tenants, grants: gpuGrants(report, world), groups: report.isolation.groups, hasNodeGaps };
  const drawn = (id: string): string => `<div id="${id}"><noscript><p>This part needs JavaScript. The rest of the report does not.</p></noscript></div>`;
  const written = ({ id, title: heading, blocks }: Section): Part => ({ id, heading, body: blocks.map((block) => blockHtml(block, heading)).join('\n') });
  const parts: Part[] = [
    ...sections.filter(({ id }) => id === 'gaps').map(written),
    { id: 'simulator', heading: 'GPUs and simulator', body: drawn(ELEMENT_IDS.simulator) },
    { id: 'matrix', heading: 'Who shares what', body: drawn(ELEMENT_IDS.matrix) },
    ...sections.filter(({ id }) => id !== 'gaps').map(written),
  ];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; form-action 'none'; script-src ${allow(script)}; style-src ${allow(style)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escape(title)}</title>
<style>${style}</style>
</head>
<body>
<header>
<h1>${escape(title)}</h1>
<p class="inventory">${escape(inventoryOf(report))}<br>${escape(originOf(report))}</p>
<p class="headline">${escape(report.verdict.headline)}</p>
${trustedSharing ? `<p class="caveat">${escape(trustedSharing)}</p>` : ''}
${statuses.map(({ tone, text }) => `<p class="status ${tone}"><span aria-hidden="true">${TONE_SIGNS[tone]}</span> ${escape(text)}</p>`).join('\n')}
${ladderHtml(report.verdict)}
</header>
<nav aria-label="Sections">${parts.map(({ id, heading }) => `<a href="#${id}">${escape(heading)}</a>`).join('')}</nav>
<main>
${parts.map(({ id, heading, body }) => `<section id="${id}">\n<h2>${escape(heading)}</h2>\n${body}\n</section>`).join('\n')}
</main>
<script type="application/json" id="${ELEMENT_IDS.data}">${toJson(data)}</script>
<script>${script}</script>
</body>
</html>
`;
}

interface Part {
  readonly id: string;
  readonly heading: string;
  readonly body: string;
}

function gpuGrants({ scheduling }: Report, world: World): PageGrant[] {
  const simulated = new Set(world.pools.flatMap(({ name, units }) => units.map(({ id }) => `${name} ${id}`)));
  return scheduling.pools.flatMap(({ name: pool, units }) => units
    .filter(({ id }) => simulated.has(`${pool} ${id}`))
    .flatMap(({ id: unit, grants }) => grants.map(({ tenant, amount, group }) => ({ tenant, pool, unit, amount, group }))));
}

function ladderHtml({ tenantsByBasis, reliesOn }: Verdict): string {
  const steps = BASES.map((basis) => {
    const [names, { label, meaning }] = [tenantsByBasis[basis], BASIS_WORDS[basis]];
    const who = names.length === 0 ? 'no tenant' : names.length <= 3 ? listSome(names) : plural(names.length, 'tenant');
    return `<li class="${basis}${names.length > 0 ? ' held' : ''}${basis === reliesOn ? ' weakest' : ''}"><b>${label}</b><span>${meaning}</span><em>${escape(who)}</em></li>`;
  });
  return `<ol class="ladder" aria-label="What separates each tenant from outsiders, weakest first">${steps.join('')}</ol>`;
}

function cellHtml(cell: Cell): string {
  return typeof cell === 'string' ? escape(cell) : `<span class="mark ${cell.tone}"><span aria-hidden="true">${TONE_SIGNS[cell.tone]}</span> ${escape(cell.text)}</span>`;
}

function blockHtml(block: Block, heading: string): string {
  const scrolling = (html: string): string => `<div class="scroll" tabindex="0" role="region" aria-label="${escape(heading)}">${html}</div>`;
  switch (block.kind) {
    case 'paragraph':
      return `<p class="intro">${escape(block.text)}</p>`;
    case 'list':
      return `<ul class="panel">${block.items.map((item) => `<li>${escape(item)}</li>`).join('')}</ul>`;
    case 'table': {
      const rows = block.rows.map((row) => `<tr>${row.map((cell) => `<td>${cellHtml(cell)}</td>`).join('')}</tr>`);
      return scrolling(`<table><thead><tr>${block.head.map((name) => `<th scope="col">${name}</th>`).join('')}</tr></thead><tbody>${rows.join('\n')}</tbody></table>`);
    }
    case 'cards': {
      const isShort = block.cards.length <= MOST_OPEN_CARDS;
      const cards = block.cards.map((card) => cardHtml(card, isShort && !card.folded)).join('\n');
      return isShort ? `<div class="cards">${cards}</div>` : scrolling(cards);
    }
  }
}

function lineHtml(line: Line): string {
  if (typeof line === 'string') {
    return `<p>${escape(line)}</p>`;
  }
  if ('text' in line) {
    return `<p class="flagged ${line.tone}">${escape(line.text)}</p>`;
  }
  const list = (items: readonly string[]): string => `<ul>${items.map((item) => `<li>${escape(item)}</li>`).join('')}</ul>`;
  const shown = line.items.length > 2 * MOST_OPEN_ITEMS ? line.items.slice(0, MOST_OPEN_ITEMS) : line.items;
  const rest = line.items.slice(shown.length);
  const folded = rest.length > 0 ? `<details class="more"><summary>and ${rest.length} more</summary>${list(rest)}</details>` : '';
  return `<p>${escape(line.lead)}:</p>${list(shown)}${folded}`;
}

function cardHtml({ title, note, mark, facts }: Card, open: boolean): string {
  const rows = facts.map(([label, lines]) => `<dt>${escape(label)}</dt><dd>${lines.map(lineHtml).join('')}</dd>`);
  return `<details${open ? ' open' : ''}><summary><b>${escape(title)}</b><span class="note">${escape(note)}</span>${mark ? cellHtml(mark) : ''}</summary>`
    + `<dl>${rows.join('')}</dl></details>`;
}
