// What the first screen says.
import { Listing, Marked, Summary, Tone } from './blocks';
import { proofStatus } from './proof';
import { RELEASE } from '../../../model/release';
import { listSome, plural, sum } from '../../../util/collections';
import { BASES, Basis, Report, SharingGroup, TenantReport } from '../types';
import { SEPARATION_WORDS } from '../wording';

const MOST_SHARED = 4;

const ENFORCED = 'Enforced: the manifests match the declaration, and every tenant has the isolation that it asked for.';

export const toneOf = (separation: Basis): Tone =>
  separation === 'shared-gpu' || separation === 'placement-only' ? 'warn' : 'good';

export function summaryOf(report: Report): Summary {
  const { cluster, isolation, proof, verdict } = report;
  const separations = BASES.map((basis): Listing => ({
    lead: SEPARATION_WORDS[basis],
    items: isolation.tenants.filter(({ separation }) => separation === basis).map(({ name }) => name),
  }));
  // A failed proof comes before what is only declared.
  const lines = [...memoryOf(report), ...overlapOf(report), statusOf(report)];
  return {
    title: `Isolation report: ${cluster.name}`,
    findings: [...(verdict.status === 'failed' ? lines.reverse() : lines), ...(proof ? [proofStatus(proof)] : [])],
    headline: verdict.status === 'failed' ? `As declared, and not as found: ${verdict.headline}` : verdict.headline,
    separations: separations.filter(({ items }) => items.length > 0),
    origin: [inventoryOf(report), originOf(report)],
  };
}

/** Who shares GPU memory with whom. */
function memoryOf({ isolation: { tenants, groups }, verdict, gaps }: Report): Marked[] {
  const byName = new Map(tenants.map((tenant) => [tenant.name, tenant]));
  const shared = groups.filter(({ layer }) => layer === 'gpu-memory');
  const free = tenants.filter(({ restrained }) => !restrained).map(({ name }) => name);
  const lines = shared.slice(0, MOST_SHARED).map((group) => sharedMemory(group, byName));
  if (shared.length > MOST_SHARED) {
    lines.push({ tone: 'warn', text: `Isolation, below, has ${shared.length - MOST_SHARED} more such groups.` });
  }
  if (free.length > 0 && tenants.length > 1) {
    lines.push({
      tone: 'bad',
      text: `Nothing keeps the pods of ${listSome(free)} off any tenant's GPU and its memory.`,
    });
  }
  const isInDoubt = gaps.length > 0 || verdict.status === 'failed';
  const none: Marked = isInDoubt
    ? { tone: 'warn', text: 'The declaration has no two tenants share GPU memory, but it does not hold.' }
    : { tone: 'good', text: 'No two tenants share GPU memory.' };
  return lines.length > 0 ? lines : [none];
}

/** All that is said of nodes rests on each being in one pool. */
function overlapOf({ warnings }: Report): Marked[] {
  const pools = warnings
    .filter(({ id, reason }) => id === 'pools-may-overlap' && !reason)
    .map(({ subject }) => subject);
  const text = `The labels of ${listSome(pools)} may match another pool's nodes, which their tenants would then share.`;
  return pools.length > 0 ? [{ tone: 'warn', text }] : [];
}

function sharedMemory({ what, members }: SharingGroup, tenants: ReadonlyMap<string, TenantReport>): Marked {
  const [domain, ...others] = members.map((name) => tenants.get(name)?.trustDomain);
  const isTrusted = domain !== undefined && others.every((other) => other === domain);
  const reason = isTrusted ? `they are declared to trust each other, as "${domain}"` : 'they accept strangers there';
  return {
    tone: isTrusted ? 'warn' : 'bad',
    text:
      `${members.length === 2 ? members.join(' and ') : listSome(members)} share GPU memory on ${what}. ` +
      `Each can use it all up, crash the others' work and may observe it. That is allowed because ${reason}.`,
  };
}

function statusOf({ verdict, gaps, isolation, proof }: Report): Marked {
  const unmet = verdict.unmet.length > 0 ? ` Less isolated than asked: ${listSome(verdict.unmet)}.` : '';
  const gapCount = `the manifests have ${plural(gaps.length, 'gap')}`;
  switch (verdict.status) {
    case 'failed': {
      const count = plural(proof?.claims.filter(({ failed }) => failed.length > 0).length ?? 0, 'claim');
      return {
        tone: 'bad',
        text: `Not enforced: ${count} failed on the cluster${gaps.length ? `, and ${gapCount}` : ''}.`,
      };
    }
    case 'gaps':
      return { tone: 'bad', text: `Not as declared: ${gapCount}.${unmet}` };
    case 'staged':
      return {
        tone: 'warn',
        text: `Partly enforced: the manifests match the declaration, which leaves some controls off.${unmet}`,
      };
    case 'enforced':
      return isolation.tenants.some(({ separation }) => separation === 'shared-gpu')
        ? { tone: 'warn', text: 'Enforced as declared, and the declaration allows that sharing.' }
        : {
            tone: 'good',
            text: ENFORCED,
          };
  }
}

function inventoryOf({ cluster, scheduling: { pools }, isolation, exceptions, warnings }: Report): string {
  const open = warnings.filter(({ reason }) => reason === undefined).length;
  const sizes = [
    plural(isolation.tenants.length, 'tenant'),
    plural(pools.length, 'pool'),
    plural(sum(pools.map(({ nodes }) => nodes)), 'node'),
    plural(sum(pools.map(({ nodes, gpusPerNode }) => nodes * gpusPerNode)), 'GPU'),
  ];
  return (
    `Kubernetes ${cluster.kubernetesVersion}${cluster.region ? ` in ${cluster.region}` : ''}: ${sizes.join(', ')}. ` +
    `${plural(exceptions.length, 'exception')}, ${plural(open, 'open warning')}, ` +
    `${warnings.length - open} acknowledged.`
  );
}

/** What ties a printed report to the declaration that it is about. */
function originOf({ cluster: { writtenBy, digest } }: Report): string {
  return (
    `Declaration ${digest}, ` +
    `synthesized by cdk8s-gpu-tenancy ${writtenBy}${writtenBy === RELEASE ? '' : ` and read by ${RELEASE}`}.`
  );
}
