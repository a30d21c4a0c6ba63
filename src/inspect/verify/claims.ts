import { POD_RULES } from './pods/rules';
import { VerifiedRule } from './results';
import { RuleId, RULES } from '../../admission/rules';
import { Description } from '../outcome';

/** What the dry runs test besides the admission rules. */
export const BUILT_IN_CLAIMS = {
  'pod-security': { summary: 'Pod Security keeps pods off the host' },
  'quota': {
    summary: 'a tenant gets no more than its grant',
    detail: 'Every granted unit is tried. One request cannot exceed a grant under DRA or one of over 64 shares, '
      + 'so each Namespace and quota is also read, and fails if it allows more than was declared.',
  },
};

/** What each rule claims. */
export const CLAIMS: Record<VerifiedRule, Description> = {
  ...Object.fromEntries(RULES.map(({ id, summary }) => [id, { summary }])) as Record<RuleId, Description>,
  ...BUILT_IN_CLAIMS,
  ...POD_RULES,
};
