// What the text, Markdown and HTML forms say, once for all three.
import { Block, Card, Cell, Document, Listing, Marked, paragraph, Section, Tone } from './blocks';
import { proofSection, proofStatus } from './proof';
import { groupBy, listSome, plural, sum } from '../../../model/collections';
import { RELEASE } from '../../../model/release';
import { describeAmount } from '../../../model/units';
import { BASES, TenantSample, ControlReport, Evidence, PoolReport, Report, Sharing, TenantReport, UnitReport } from '../types';
import { BASIS_WORDS, describePool } from '../wording';

const LAYERS: Record<Sharing['layer'], string> = {
  'gpu-memory': 'GPU memory',
  'physical-gpu': 'Physical GPU',
  'node': 'Node and driver',
  'network': 'Network paths',
  'control-plane': 'Control plane',
};

const CONTROL_TONES: Record<ControlReport['status'], Tone> = { supported: 'good', partial: 'warn', unsupported: 'bad' };

export function statusOf({ verdict, gaps }: Report): Marked {
  const unmet = verdict.unmet.length > 0 ? ` Less isolated than asked: ${listSome(verdict.unmet)}.` : '';
  switch (verdict.status) {
    case 'gaps':
      return { tone: 'bad', text: `Not as declared: the manifests have ${plural(gaps.length, 'gap')}.${unmet}` };
    case 'staged':
      return { tone: 'warn', text: `Partly enforced: the manifests match the declaration, which leaves some controls off.${unmet}` };
    case 'enforced':
      return { tone: 'good', text: 'Enforced: the manifests match the declaration, and every tenant has the isolation that it asked for.' };
  }
}

export function inventoryOf({ cluster, scheduling: { pools }, isolation, exceptions, warnings }: Report): string {
  const open = warnings.filter(({ reason }) => reason === undefined).length;
  const sizes = [
    plural(isolation.tenants.length, 'tenant'),
    plural(pools.length, 'pool'),
    plural(sum(pools.map(({ nodes }) => nodes)), 'node'),
    plural(sum(pools.map(({ nodes, gpusPerNode }) => nodes * gpusPerNode)), 'GPU'),
  ];
  return `Kubernetes ${cluster.kubernetesVersion}${cluster.region ? ` in ${cluster.region}` : ''}: ${sizes.join(', ')}. `
    + `${plural(exceptions.length, 'exception')}, ${plural(open, 'open warning')}, ${warnings.length - open} acknowledged.`;
}

/** What ties a printed report to the declaration that it is about. */
export function originOf({ cluster: { writtenBy, digest } }: Report): string {
  return `Declaration ${digest}, synthesized by cdk8s-gpu-tenancy ${writtenBy}${writtenBy === RELEASE ? '' : ` and read by ${RELEASE}`}.`;
}

const sharesMemoryInDomain = ({ restrained, sharing }: TenantReport): boolean => (
  restrained && sharing.some(({ layer, trusted }) => layer === 'gpu-memory' && trusted.count > 0)
);

/** The verdict speaks of outsiders only, which could be read as saying that these tenants are kept apart. */
export function trustedSharingOf({ isolation }: Report): string | undefined {
  const names = isolation.tenants.filter(sharesMemoryInDomain).map(({ name }) => name);
  return names.length > 0 ? `GPU memory and faults are shared inside a trust domain, by ${listSome(names)}.` : undefined;
}

function summaryOf(report: Report): Omit<Document, 'sections'> {
  const { headline, tenantsByBasis } = report.verdict;
  const items = BASES.filter((basis) => tenantsByBasis[basis].length > 0).map((basis) => `${BASIS_WORDS[basis].label}: ${listSome(tenantsByBasis[basis])}`);
  const lines = [headline, trustedSharingOf(report) ?? [], statusOf(report).text, report.proof ? proofStatus(report.proof).text : []].flat();
  return {
    title: `Isolation report: ${report.cluster.name}`,
    summary: [
      ...lines.map(paragraph),
      ...(items.length > 0 ? [{ kind: 'list' as const, items }] : []),
      paragraph(inventoryOf(report)),
      paragraph(originOf(report)),
    ],
  };
}

export function documentOf(report: Report): Document {
  const { gaps, stricter, scheduling, isolation, exceptions, warnings, controls, limits } = report;
  const table = (head: string[], rows: Cell[][]): Block => (rows.length > 0 ? { kind: 'table', head, rows } : paragraph('None.'));
  const cards = (intro: string, items: Card[]): Block[] => [paragraph(intro), items.length > 0 ? { kind: 'cards', cards: items } : paragraph('None.')];
  const weakestFirst = BASES.flatMap((basis) => isolation.tenants.filter((tenant) => tenant.basis === basis));
  const sections: Section[] = [
    { id: 'gaps', title: 'Gaps', blocks: [table(['Object', 'Problem'], gaps.map(({ object, problem }) => [object, problem]))] },
    { id: 'stricter', title: 'Stricter than declared', blocks: [table(['Object', 'Difference'], stricter.map(({ object, problem }) => [object, problem]))] },
    ...(report.proof ? [proofSection(report.proof)] : []),
    {
      id: 'scheduling',
      title: 'Scheduling',
      blocks: cards('This section shows who gets a GPU. A grant is a limit, and only a guarantee reserves GPUs. Neither separates tenants.', scheduling.pools.map(poolCard)),
    },
    {
      id: 'isolation',
      title: 'Isolation',
      blocks: cards('This section shows what each tenant shares, starting with the least separated. An outsider is a tenant outside the trust domain.', weakestFirst.map(tenantCard)),
    },
    { id: 'exceptions', title: 'Exceptions', blocks: [table(['Taken by', 'Setting', 'What it opens'], exceptions.map(({ subject, setting, detail }) => [subject, setting, detail]))] },
    {
      id: 'warnings',
      title: 'Warnings',
      blocks: [table(['About', 'Warning', 'State', 'Message'], warnings.map(({ subject, id, message, reason }) => (
        [subject, id, reason === undefined ? { text: 'open', tone: 'warn' } : `acknowledged: ${reason}`, message]
      )))],
    },
    { id: 'controls', title: 'Controls', blocks: cards('This is evidence for an assessor. It does not claim compliance or certification.', controls.map(controlCard)) },
    { id: 'limits', title: 'What manifests cannot give', blocks: [{ kind: 'list', items: limits }] },
  ];
  return { ...summaryOf(report), sections: sections.filter(({ id }) => (id !== 'gaps' || gaps.length > 0) && (id !== 'stricter' || stricter.length > 0)) };
}

function describeGrant({ tenant, amount, guaranteed, group }: UnitReport['grants'][number]): string {
  return `${tenant} ${amount}${group ? ` across group ${group}` : ''}${guaranteed ? ` (${guaranteed} guaranteed)` : ''}`;
}

function poolCard(pool: PoolReport): Card {
  const oversubscribed = pool.units.some((unit) => unit.oversubscribed > 0);
  const unreachable = pool.units.some((unit) => unit.unreachable > 0);
  return {
    title: pool.name,
    note: describePool(pool),
    mark: oversubscribed ? { text: 'oversubscribed', tone: 'warn' } : unreachable ? { text: 'not all granted', tone: 'warn' } : undefined,
    facts: pool.units.map((unit) => [unit.resource, [
      `One unit is ${unit.meaning}.`,
      `Capacity ${unit.capacity}, granted ${unit.granted}, guaranteed ${unit.guaranteed}.`,
      ...(unit.oversubscribed > 0 ? [`Oversubscribed by ${describeAmount(unit.id, unit.oversubscribed)}: pods can wait while under quota.`] : []),
      ...(unit.takers.length > 0 ? [`Nothing keeps ${listSome(unit.takers)} from taking it beyond any grant.`] : []),
      ...(unit.unreachable > 0 ? [`No grant reaches ${describeAmount(unit.id, unit.unreachable)}.`] : []),
      ...(unit.grants.length > 0 ? [`Grants: ${unit.grants.map(describeGrant).join(', ')}.`] : []),
    ]]),
  };
}

function tenantCard(tenant: TenantReport): Card {
  const sharedOn = (layer: string): Cell[] => [
    ...tenant.sharing.filter((sharing) => sharing.layer === layer).map(describeSharing),
    ...(layer === 'network' && tenant.network.acceptsAnyone ? [{ text: 'its own side lets everything in', tone: 'bad' as const }] : []),
    ...(layer === 'network' && tenant.network.sendsAnywhere ? [{ text: 'its own side lets everything out', tone: 'bad' as const }] : []),
  ];
  const layers = Object.entries(LAYERS).map(([layer, label]) => ({ layer, label, lines: sharedOn(layer) }))
    .filter(({ layer, lines }) => layer !== 'physical-gpu' || lines.length > 0);
  return {
    title: tenant.name,
    note: `asked for ${tenant.asked}; ${tenant.trustDomain === undefined ? 'trusts no one' : `trust domain "${tenant.trustDomain}"`}`,
    mark: basisMark(tenant),
    facts: [
      ...(tenant.namespaces.length > 1 ? [['Namespaces', [tenant.namespaces.join(', ')]] as const] : []),
      ...layers.map((layer) => [layer.label, layer.lines.length > 0 ? layer.lines : ['no other tenant']] as const),
      ['Roles', tenant.access.length > 0 ? tenant.access : ['none bound']],
      ['Remaining risk', tenant.risks],
    ],
  };
}

function basisMark(tenant: TenantReport): Marked {
  const { label } = BASIS_WORDS[tenant.basis];
  if (!tenant.met) {
    return { text: `${label}: not met`, tone: 'bad' };
  }
  if (tenant.basis === 'shared-gpu' || tenant.basis === 'placement-only') {
    return { text: label, tone: 'warn' };
  }
  return sharesMemoryInDomain(tenant)
    ? { text: `${label}; shares GPU memory with trusted tenants`, tone: 'warn' }
    : { text: label, tone: 'good' };
}

function describeSharing({ layer, what, trusted, outsiders }: Sharing): Cell {
  const spell = (kind: string, { count, names }: TenantSample): string[] => (
    count === 0 ? [] : [`${plural(count, kind)} (${names.join(', ')}${count > names.length ? ` and ${count - names.length} more` : ''})`]
  );
  const text = `${what}: ${[...spell('outsider', outsiders), ...spell('trusted tenant', trusted)].join(' and ')}`;
  return outsiders.count === 0 ? text : { text, tone: layer === 'gpu-memory' ? 'bad' : 'warn' };
}

function controlCard({ framework, id, title, scope, status, evidence, missing }: ControlReport): Card {
  const listing = ({ purpose, names, rules }: Evidence): Listing => ({ lead: purpose, items: rules.length > 0 ? rules : names });
  const support = [...groupBy(evidence, ({ kind }) => kind)].map(([kind, entries]) => [kind, entries.map(listing)] as const);
  const lacks = missing.length > 1 ? [{ lead: plural(missing.length, 'shortfall'), items: missing }] : missing;
  return {
    title: `${id} ${title}`,
    note: framework,
    mark: { text: status, tone: CONTROL_TONES[status] },
    folded: missing.length === 0,
    facts: [
      ['Looks for', [scope]],
      ...(lacks.length > 0 ? [['Missing', lacks] as const] : []),
      ...(support.length > 0 ? support : [['Supported by', ['nothing in these manifests']] as const]),
    ],
  };
}
