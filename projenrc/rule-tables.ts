// Writes the manual's tables of admission rules from the rules themselves. It is a step of `docgen`.
import { readFileSync, writeFileSync } from 'fs';
import { join } from 'path';
import { POLICIES } from '../src/admission/policies';
import { policiesOf, Rule } from '../src/admission/rule';
import { RULES } from '../src/admission/rules';

const PAGE = join(__dirname, '../docs/admission.md');
const HEADINGS = { pods: 'Pods of tenants', objects: 'Other objects of tenants', cluster: 'Everyone else' };

function sectionOf(rule: Rule): string {
  const policies = policiesOf(rule);
  if (policies.some((id) => POLICIES[id].clusterWide)) {
    return HEADINGS.cluster;
  }
  return policies.some((id) => ['pods', 'bindings', 'baseline'].includes(id)) ? HEADINGS.pods : HEADINGS.objects;
}

const tables = Object.values(HEADINGS).map((heading) => [
  `## ${heading}`,
  '',
  '| Rule | Refuses | Way out |',
  '|---|---|---|',
  ...RULES.filter((rule) => sectionOf(rule) === heading).map(({ id, refuses, wayOut = '' }) => `| \`${id}\` | ${refuses} | ${wayOut} |`),
].join('\n'));

const page = readFileSync(PAGE, 'utf8');
writeFileSync(PAGE, page.replace(/(<!-- Generated .*\n)[^]*(?=<!-- End )/, (_, opening) => `${opening}\n${tables.join('\n\n')}\n\n`));
