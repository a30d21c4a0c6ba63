// Reads what `verify --format json` printed, as evidence for one declaration.
import { ClaimReport, ProofReport } from './types';
import { readJson } from '../../kube/files';
import { Misfit, Of, shaped } from '../../kube/shapes/shape';
import { declarationDigest } from '../../model/records';
import { ClusterModel } from '../../model/types';
import { CLAIMS } from '../../readings/proof/claims';
import { POD_RULES } from '../../readings/proof/pod-rules';
import { STATUSES } from '../../readings/proof/results';
import { groupBy, sortedUnique } from '../../util/collections';
import { isPlainObject } from '../../util/data';
import { InputError } from '../../util/input-error';

const RESULT = { tenant: 'text', rule: 'text', probes: [{ status: 'text', detail: 'text' }] } as const;
const DECLARATION = { cluster: 'text', digest: 'text', writtenBy: 'text' } as const;
const VERIFICATION = { startedAt: 'text', declaration: DECLARATION, results: [RESULT] } as const;
const RUN_AGAIN = 'run gpu-tenancy verify --format json again';

type Result = Of<typeof RESULT>;
type Ending = Exclude<keyof ClaimReport, 'rule' | 'claim' | 'reasons'>;

export function readProof(path: string, model: ClusterModel): ProofReport {
  const value = readJson(path);
  if (!isPlainObject(value) || value.command !== 'verify' || value.formatVersion !== 1) {
    throw new InputError(`${path}: is not what this version's verify prints; ${RUN_AGAIN}`);
  }
  const verification = shaped(value, VERIFICATION);
  if (verification instanceof Misfit) {
    throw new InputError(`${path}: ${verification}; ${RUN_AGAIN}`);
  }
  const { startedAt = '', declaration, results } = verification;
  if (!declaration || !results || Number.isNaN(Date.parse(startedAt))) {
    throw new InputError(`${path}: does not say what was tried and when; ${RUN_AGAIN}`);
  }
  if (declaration.digest !== declarationDigest(model) || declaration.writtenBy !== model.settings.writtenBy) {
    const other =
      declaration.cluster === model.settings.name
        ? 'another state of this declaration'
        : `cluster '${declaration.cluster}'`;
    throw new InputError(`${path}: is evidence for ${other}; apply these manifests, and ${RUN_AGAIN}`);
  }

  const byRule = groupBy(results, ({ rule = '' }) => rule);
  const claims = new Map<string, string>(Object.entries(CLAIMS).map(([rule, { summary }]) => [rule, summary]));
  const statuses = results.flatMap(({ probes = [] }) => probes.map(({ status = '' }) => status));
  const unknown =
    [...byRule.keys()].find((rule) => !claims.has(rule)) ??
    statuses.find((status) => !STATUSES.some((known) => known === status));
  if (unknown !== undefined) {
    throw new InputError(`${path}: has '${unknown}', a rule or status that this version does not know; ${RUN_AGAIN}`);
  }
  // A run without --run-pods must show what it left unproved. Other rules are absent only where they do not apply.
  const listed = [...claims].filter(([rule]) => byRule.has(rule) || Object.hasOwn(POD_RULES, rule));
  const covered = new Set(results.map(({ tenant }) => tenant));
  return {
    startedAt: new Date(startedAt).toISOString(),
    claims: listed.map(([rule, claim]) => ({
      rule,
      claim,
      ...subjectsByEnding(byRule.get(rule) ?? []),
      reasons: reasonsOf(byRule.get(rule) ?? []),
    })),
    leftOut: model.tenants.map(({ name }) => name).filter((name) => !covered.has(name)),
  };
}

function subjectsByEnding(results: readonly Result[]): Record<Ending, string[]> {
  const groups = groupBy(results, endingOf);
  const subjects = (ending: Ending): string[] =>
    sortedUnique((groups.get(ending) ?? []).map(({ tenant }) => tenant ?? 'the cluster'));
  return {
    proved: subjects('proved'),
    provedInPart: subjects('provedInPart'),
    failed: subjects('failed'),
    unproved: subjects('unproved'),
  };
}

const PLAIN_REASONS: Readonly<Record<string, string>> = {
  'fail': 'an attempt did not end as it should',
  'unknown': 'the answer showed nothing either way',
  'staged': 'the rule is not yet enforced',
  'waived': 'the declaration allows the attempt',
  'not-tried': 'the attempt could not be made',
};

/** The worst first. */
function reasonsOf(results: readonly Result[]): string[] {
  const probes = results.flatMap((result) => result.probes ?? []);
  const reasons = STATUSES.filter((status) => status !== 'pass').flatMap((status) =>
    probes.filter((probe) => probe.status === status).map(({ detail }) => detail || PLAIN_REASONS[status]),
  );
  return results.length === 0 ? ['only verify --run-pods tries it'] : [...new Set(reasons)];
}

function endingOf({ probes = [] }: Result): Ending {
  const statuses = probes.map(({ status }) => status);
  if (statuses.includes('fail')) {
    return 'failed';
  }
  if (
    !statuses.includes('pass') ||
    statuses.some((status) => status !== 'pass' && status !== 'waived' && status !== 'not-tried')
  ) {
    return 'unproved';
  }
  return statuses.every((status) => status === 'pass') ? 'proved' : 'provedInPart';
}
