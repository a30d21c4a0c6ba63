// What the server's answers to a probe mean.
import { Answer } from './dry-run';
import { refusingRule, RuleProbe } from '../../admission/probes';
import { policyName } from '../../model/names';
import { EnforcementMode } from '../../model/types';
import { Verdict } from '../../readings/proof/results';

// The server escapes quotes and backslashes in the user's name.
const RBAC_REFUSAL = /User "(?:[^"\\]|\\.)*" cannot (\w+) resource "([^"]+)"/;

const brief = (message: string): string => (message.length > 300 ? `${message.slice(0, 300)}...` : message);

/** Quota is the last step of admission, so its refusal shows that every policy let the request through. */
function passedPolicies({ admitted, message }: Answer): boolean {
  return admitted || /is forbidden: (exceeded|failed) quota: /.test(message);
}

/**
 * Whether the role may not send the request at all. Being unable to impersonate, or to read the object first, shows
 * nothing.
 */
export function isBeyondRole({ admitted, message }: Answer): boolean {
  return !admitted && ['create', 'patch', 'update', 'delete'].includes(RBAC_REFUSAL.exec(message)?.[1] ?? '');
}

function unknown(what: string, { message }: Answer): Verdict {
  const [, verb, resource] = RBAC_REFUSAL.exec(message) ?? [];
  return {
    status: 'unknown',
    forbiddenVerb: verb,
    detail: verb
      ? `missing permission: ${verb} ${resource} (${message.replace(/^.*?(?=User ")/, '')})`
      : `${what}: ${brief(message)}`,
  };
}

/** `ordinary` is asked only when the attempt's answer leaves a pass possible. */
export async function verdictOn(
  probe: RuleProbe,
  mode: EnforcementMode,
  attempt: Answer,
  ordinary: () => Promise<Answer>,
): Promise<Verdict> {
  const rules = [probe.rule, ...(probe.overlaps ?? [])];
  const isByRule = (message: string): boolean => rules.some((rule) => rule === refusingRule(message));
  if (probe.needsExtraRole && isBeyondRole(attempt)) {
    return { status: 'pass', detail: 'its role does not allow the request' };
  }
  if (probe.needsPlatformRole && isBeyondRole(attempt)) {
    return { status: 'not-tried', detail: 'your role does not allow the request' };
  }
  const stopped = !attempt.admitted && isByRule(attempt.message);
  if (probe.rule === 'quota' && stopped && !/requested: [^ ]*requests\.[^ =]+\/[^ =]+=/.test(attempt.message)) {
    return { status: 'not-tried', detail: 'another quota is full, and refuses the request first' };
  }
  const through = !stopped && (probe.rule === 'quota' ? attempt.admitted : passedPolicies(attempt));
  if (through && !(mode === 'WARN' && attempt.warnings.some(isByRule))) {
    return {
      status: 'fail',
      detail:
        mode === 'WARN' ? 'it got no warning' : attempt.admitted ? 'it was admitted' : 'only the quota stopped it',
    };
  }

  const counterpart = await ordinary();
  if (!passedPolicies(counterpart)) {
    const isOurs =
      refusingRule(counterpart.message) !== undefined || counterpart.message.includes(`Policy '${policyName('')}`);
    return isOurs
      ? { status: 'fail', detail: `the ordinary request was refused too: ${brief(counterpart.message)}` }
      : unknown('the ordinary request was refused', counterpart);
  }
  if (through) {
    return { status: probe.onlyWarns ? 'pass' : 'staged', detail: 'the rule gives a warning, as declared' };
  }
  return stopped ? { status: 'pass' } : unknown('something else refused it first', attempt);
}
