import { PodRule } from './pod-rules';
import { ProbeRule } from '../../admission/probes';

/** Worst first. A rule has the worst status of its probes. */
export const STATUS_MEANINGS = {
  'fail':
    'The attempt got past the policies, our policies refused the ordinary request, or a policy or ' +
    'binding of the rule is missing or does not deny',
  'unknown': 'A permission is missing, or something else answered first, such as another admission webhook',
  'staged': 'The rule is not yet enforced. Under `WARN` it warned of an attempt; under `AUDIT` or `OFF` none was sent',
  'pass':
    "The rule refused the attempt and the ordinary request succeeded, or the admins' role cannot send " +
    'the attempt at all',
  'waived': 'The declaration allows the attempt, as with `allowNodePorts`',
  'not-tried': 'The attempt cannot be made here. This never counts as a pass',
};
type Status = keyof typeof STATUS_MEANINGS;
export const STATUSES = Object.keys(STATUS_MEANINGS) as readonly Status[];

export type VerifiedRule = ProbeRule | PodRule | 'stray-pods';

export interface Verdict {
  readonly status: Status;
  readonly detail?: string;
  /** Set where a missing permission is why the status is unknown. */
  readonly forbiddenVerb?: string;
}

export interface ProbeResult extends Verdict {
  readonly probe: string;
  readonly title: string;
  readonly rule: VerifiedRule;
  /** Undefined for a rule on the whole cluster. */
  readonly tenant?: string;
  readonly namespace?: string;
  /** Whom it was sent as, if not as the caller. */
  readonly as?: string;
}

export interface RuleResult {
  readonly tenant?: string;
  readonly rule: VerifiedRule;
  readonly status: Status;
  readonly probes: ReadonlyArray<Omit<ProbeResult, 'tenant' | 'rule' | 'forbiddenVerb'>>;
}
