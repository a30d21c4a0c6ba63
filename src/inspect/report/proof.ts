// Reads what `verify --format json` printed, as evidence for one declaration.
import { ClaimReport, ProofReport } from './types';
import { InputError, readJson } from '../../files';
import { groupBy, sortedUnique } from '../../model/collections';
import { declarationDigest } from '../../model/digest';
import { isPlainObject } from '../../model/input';
import { ClusterModel } from '../../model/types';
import { conform, Of } from '../shapes/shape';
import { CLAIMS } from '../verify/claims';
import { POD_RULES } from '../verify/pods/rules';
import { STATUSES } from '../verify/results';

const RESULT = { tenant: 'text', rule: 'text', probes: [{ status: 'text' }] } as const;
const DECLARATION = { cluster: 'text', digest: 'text', writtenBy: 'text' } as const;
const VERIFICATION = { startedAt: 'text', declaration: DECLARATION, results: [RESULT] } as const;
const RUN_AGAIN = 'run gpu-tenancy verify --format json again';

type Result = Of<typeof RESULT>;
type Ending = Exclude<keyof ClaimReport, 'rule' | 'claim'>;

export function readProof(path: string, model: ClusterModel): ProofReport {
  const value = readJson(path);
  if (!isPlainObject(value) || value.command !== 'verify' || value.formatVersion !== 1) {
    throw new InputError(`${path}: is not what this version's verify prints; ${RUN_AGAIN}`);
  }
  conform(value, VERIFICATION, path);
  const { startedAt = '', declaration, results } = value as Of<typeof VERIFICATION>;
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
  const unknown = [...byRule.keys()].find((rule) => !claims.has(rule))
    ?? statuses.find((status) => !STATUSES.some((known) => known === status));
  if (unknown !== undefined) {
    throw new InputError(`${path}: has '${unknown}', a rule or status that this version does not know; ${RUN_AGAIN}`);
  }
  // A run without --run-pods must show what it left unproved. Other rules are absent only where they do not apply.
  const listed = [...claims].filter(([rule]) => byRule.has(rule) || Object.hasOwn(POD_RULES, rule));
  const covered = new Set(results.map(({ tenant }) => tenant));
  return {
    startedAt: new Date(startedAt).toISOString(),
    claims: listed.map(([rule, claim]) => ({ rule, claim, ...subjectsByEnding(byRule.get(rule) ?? []) })),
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
