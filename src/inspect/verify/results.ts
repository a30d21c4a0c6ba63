import { PodRule } from './pods/rules';
import { ProbeRule } from '../../admission/probes';

/** Worst first. A rule has the worst status of its probes. */
export const STATUSES = ['fail', 'unknown', 'staged', 'pass', 'waived', 'not-tried'] as const;
export type Status = typeof STATUSES[number];

export type VerifiedRule = ProbeRule | PodRule;

export interface Verdict {
  readonly status: Status;
  readonly detail?: string;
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
  readonly probes: ReadonlyArray<Omit<ProbeResult, 'tenant' | 'rule'>>;
}
