// What each tenant shares.
import { Card, Line, Marked, paragraph, Section } from './blocks';
import { toneOf } from './summary';
import { plural } from '../../../util/collections';
import { BASES, Report, Sharing, TenantReport, TenantSample } from '../types';
import { SEPARATION_WORDS } from '../wording';

const LAYERS: Record<Sharing['layer'], string> = {
  'gpu-memory': 'GPU memory',
  'physical-gpu': 'Physical GPU',
  'node': 'Node and driver',
  'network': 'Network paths',
  'control-plane': 'Control plane',
};

export function isolationSection({ isolation: { tenants }, proof }: Report): Section {
  const failedFor = ({ name }: TenantReport): string[] =>
    (proof?.claims ?? [])
      .filter(({ failed }) => failed.includes(name) || failed.includes('the cluster'))
      .map(({ rule }) => rule);
  const weakestFirst = BASES.flatMap((basis) => tenants.filter(({ separation }) => separation === basis));
  return {
    id: 'isolation',
    title: 'Isolation',
    blocks: [
      paragraph('The least separated tenant comes first. An outsider is a tenant that it is not declared to trust.'),
      { kind: 'cards', cards: weakestFirst.map((tenant) => tenantCard(tenant, failedFor(tenant))) },
    ],
  };
}

function tenantCard(tenant: TenantReport, failed: readonly string[]): Card {
  const { name, asked, trustDomain, suspended, priorities, access, risks } = tenant;
  const facts: Array<[string, readonly Line[]]> = [
    ['Failed on the cluster', failed.length > 0 ? [{ lead: plural(failed.length, 'claim'), items: failed }] : []],
    ['Suspended', suspended ? ['Nothing new is admitted. Its running pods stay.'] : []],
    ['Namespaces', tenant.namespaces.length > 1 ? tenant.namespaces.map((one) => describeNamespace(tenant, one)) : []],
    [
      'Priorities',
      priorities.map((level) => `${level.name}: ${level.value}, ${level.preempts ? 'evicts' : 'waits for'} lower pods`),
    ],
    ...Object.entries(LAYERS).map(([layer, label]): [string, Line[]] => [label, sharedOn(tenant, layer)]),
    ['Roles', access.length > 0 ? access : ['none bound']],
    ['Remaining risk', risks],
  ];
  const trust = trustDomain === undefined ? 'trusts no one' : `trust domain "${trustDomain}"`;
  return {
    title: name,
    note: `asked for ${asked}; ${trust}${suspended ? '; suspended' : ''}`,
    mark: failed.length > 0 ? { text: 'Failed on the cluster', tone: 'bad' } : markOf(tenant),
    facts: facts.filter(([, lines]) => lines.length > 0),
  };
}

function markOf({ separation, met }: TenantReport): Marked {
  const words = SEPARATION_WORDS[separation];
  return met ? { text: words, tone: toneOf(separation) } : { text: `${words}: not met`, tone: 'bad' };
}

function describeNamespace({ environments }: TenantReport, name: string): string {
  const own = environments.find(({ namespace }) => namespace === name)?.own ?? [];
  return own.length > 0 ? `${name}, with its own ${own.join(', ')}` : name;
}

function sharedOn(tenant: TenantReport, layer: string): Line[] {
  const { acceptsAnyone, sendsAnywhere, guesses = [] } = tenant.network;
  const lines: Line[] = tenant.sharing.filter((one) => one.layer === layer).map((one) => describeSharing(tenant, one));
  if (layer === 'network') {
    lines.push(
      ...(guesses.length > 0
        ? [{ lead: 'Only if the range holds pods', items: guesses.map(({ rules }) => rules) }]
        : []),
      ...(acceptsAnyone ? [{ text: 'its own side lets everything in', tone: 'bad' as const }] : []),
      ...(sendsAnywhere ? [{ text: 'its own side lets everything out', tone: 'bad' as const }] : []),
    );
  }
  return lines.length > 0 || layer === 'physical-gpu' ? lines : ['no other tenant'];
}

function describeSharing({ name }: TenantReport, { layer, what, trusted, outsiders, members }: Sharing): Line {
  const rest = ({ count, names }: TenantSample): number => count - names.length;
  const spell = (kind: string, sample: TenantSample): string[] => {
    const more = rest(sample) > 0 ? ` and ${rest(sample)} more` : '';
    return sample.count === 0 ? [] : [`${plural(sample.count, kind)} (${sample.names.join(', ')}${more})`];
  };
  const text = `${what}: ${[...spell('outsider', outsiders), ...spell('trusted tenant', trusted)].join(' and ')}`;
  const isMemory = layer === 'gpu-memory';
  const tone = outsiders.count > 0 ? (isMemory ? 'bad' : 'warn') : isMemory ? 'warn' : undefined;
  if (rest(outsiders) + rest(trusted) > 0) {
    return { text, tone, members, except: name };
  }
  return tone ? { text, tone } : text;
}
