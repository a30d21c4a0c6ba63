// Writes the generated parts of the manual from the code that defines each id. It is a step of `docgen`.
import { readFileSync, writeFileSync } from 'fs';
import { join } from 'path';
import { POLICIES } from '../src/admission/policies';
import { policiesOf, Rule } from '../src/admission/rule';
import { RULES } from '../src/admission/rules';
import { COMMANDS } from '../src/cli/run';
import { DRIFT_FINDINGS, GENERAL_FINDINGS } from '../src/commands/audit/finding-ids';
import { CHANGES, IMPACTS } from '../src/commands/plan/change';
import { BASIS_MEANINGS } from '../src/commands/report/wording';
import { Alert } from '../src/manifests/monitoring/alert';
import { PUBLIC_SERIES } from '../src/manifests/monitoring/promql';
import { CATEGORIES } from '../src/manifests/monitoring/rules';
import { FINDINGS } from '../src/model/findings';
import { Description } from '../src/outcome';
import { FindingKind } from '../src/outcome/finding';
import { BUILT_IN_CLAIMS } from '../src/readings/proof/claims';
import { POD_RULES } from '../src/readings/proof/pod-rules';
import { STATUS_MEANINGS } from '../src/readings/proof/results';
import { OWN_CHECKS } from '../src/workloads/check/findings';

const code = (text: string): string => `\`${text}\``;
const capitalized = (text: string): string => text[0].toUpperCase() + text.slice(1);
const blocks = (...parts: string[]): string => parts.filter(Boolean).join('\n\n');
const section = (heading: string, body: string): string => blocks(`## ${heading}`, body);

/** A row for each entry: its id, and then its cells. */
function table<T>(headings: string[], entries: Array<[string, T]>, cellsOf: (value: T) => string[]): string {
  const row = (cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  const rows = entries.map(([id, value]) => row([code(id), ...cellsOf(value)]));
  return [row(headings), `|${'---|'.repeat(headings.length)}`, ...rows].join('\n');
}

/** A summary that starts with a resource name keeps its case. */
function sentences({ summary, detail }: Description): string {
  return [`${summary.startsWith('nvidia.com') ? summary : capitalized(summary)}.`, detail].filter(Boolean).join(' ');
}

function claimTable(claims: Record<string, Description>): string {
  return table(['Id', 'What must hold'], Object.entries(claims), (claim) => [sentences(claim)]);
}

function admissionRules(): string {
  const headings = { pods: 'Pods of tenants', objects: 'Other objects of tenants', cluster: 'Everyone else' };
  const headingOf = (rule: Rule): string => {
    const policies = policiesOf(rule);
    if (policies.some((id) => POLICIES[id].clusterWide)) {
      return headings.cluster;
    }
    return policies.some((id) => ['pods', 'bindings', 'baseline'].includes(id)) ? headings.pods : headings.objects;
  };
  return blocks(
    ...Object.values(headings).map((heading) => {
      const rules = RULES.filter((rule) => headingOf(rule) === heading).map((rule): [string, Rule] => [rule.id, rule]);
      return section(
        heading,
        table(['Rule', 'Refuses', 'Way out'], rules, ({ refuses, wayOut = '' }) => [refuses, wayOut]),
      );
    }),
  );
}

function synthesisFindings(): string {
  return blocks(
    ...['error', 'warning'].map((wanted) => {
      const findings = Object.entries(FINDINGS).filter(([, { level }]) => level === wanted);
      return section(
        `${capitalized(wanted)}s`,
        table(['Id', 'Cause'], findings, ({ summary }) => [summary]),
      );
    }),
  );
}

function auditFindings(): string {
  const tableOf = (findings: Record<string, FindingKind>): string =>
    table(['Id', 'Level', 'Meaning'], Object.entries(findings), (kind) => [kind.level, sentences(kind)]);
  return blocks(
    section('On any cluster', tableOf(GENERAL_FINDINGS)),
    section('With `--against`', tableOf(DRIFT_FINDINGS)),
    section('Of `check`', claimTable(OWN_CHECKS)),
  );
}

function planChanges(): string {
  return blocks(
    ...IMPACTS.map((wanted) => {
      const changes = Object.entries(CHANGES).filter(([, { impact }]) => impact === wanted);
      return section(
        capitalized(wanted),
        table(['Id', 'When'], changes, ({ summary }) => [summary]),
      );
    }),
  );
}

function verifyRules(): string {
  return blocks(
    section(
      'Statuses',
      table(['Status', 'Meaning'], Object.entries(STATUS_MEANINGS), (meaning) => [meaning]),
    ),
    section('Dry runs', claimTable(BUILT_IN_CLAIMS)),
    section('With `--run-pods`', claimTable(POD_RULES)),
  );
}

function commands(): string {
  return blocks(
    ...Object.entries(COMMANDS).map(([name, { load }]) =>
      section(code(name), ['```text', load().command.usage, '```'].join('\n')),
    ),
  );
}

function bases(): string {
  return table(['Level', 'Meaning'], Object.entries(BASIS_MEANINGS), (meaning) => [meaning]);
}

function series(): string {
  const entries = Object.entries(PUBLIC_SERIES);
  return table(['Series', 'Labels', 'Value'], entries, ({ labels, value }) => [labels.map(code).join(', '), value]);
}

/** Alerts in users' clusters link to these headings. */
function runbooks(): string {
  const runbook = (
    category: string,
    { name, severity, minutes, runbook: { meaning, steps, limits = '' } }: Alert,
  ): string => {
    // A delay that a prop sets is named in the alert's meaning.
    const delay = typeof minutes === 'number' ? [minutes > 0 ? `after ${minutes} minutes` : 'at once'] : [];
    return blocks(
      `### ${name}`,
      `${[code(severity), code(category), ...delay].join(', ')}. ${meaning}`,
      steps.map((step, index) => (steps.length > 1 ? `${index + 1}. ${step}` : step)).join('\n'),
      limits,
    );
  };
  return blocks(
    ...Object.entries(CATEGORIES).flatMap(([category, alerts]) => alerts.map((alert) => runbook(category, alert))),
  );
}

/** The generated parts of each page under docs/, in their order on it. */
const PAGES: Record<string, string[]> = {
  'admission.md': [admissionRules()],
  'findings.md': [synthesisFindings()],
  'monitoring.md': [series(), runbooks()],
  'report.md': [bases()],
  'reference/audit-findings.md': [auditFindings()],
  'reference/commands.md': [commands()],
  'reference/plan-changes.md': [planChanges()],
  'reference/verify-rules.md': [verifyRules()],
};

const GENERATED_PART = /^(<!-- Generated .*\n)[^]*?(?=^<!-- End )/gm;

for (const [name, parts] of Object.entries(PAGES)) {
  const path = join(__dirname, '../docs', name);
  const page = readFileSync(path, 'utf8');
  if (page.match(GENERATED_PART)?.length !== parts.length) {
    throw new Error(`docs/${name} must have ${parts.length} part(s) between "<!-- Generated " and "<!-- End " lines`);
  }
  let next = 0;
  writeFileSync(
    path,
    page.replace(GENERATED_PART, (_, opening) => `${opening}\n${parts[next++]}\n\n`),
  );
}
