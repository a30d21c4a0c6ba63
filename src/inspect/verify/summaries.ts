import { POD_RULES, PodRule } from './pods/rules';
import { VerifiedRule } from './results';
import { RuleId, RULES } from '../../admission/rules';

/** What each rule claims. */
export const SUMMARIES: Record<VerifiedRule, string> = {
  ...Object.fromEntries(RULES.map(({ id, summary }) => [id, summary])) as Record<RuleId, string>,
  'pod-security': 'Pod Security keeps pods off the host',
  'quota': 'a tenant gets no more than its grant',
  ...Object.fromEntries(Object.entries(POD_RULES).map(([id, { summary }]) => [id, summary])) as Record<PodRule, string>,
};
