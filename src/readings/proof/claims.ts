import { POD_RULES } from './pod-rules';
import { VerifiedRule } from './results';
import { RuleId, RULES } from '../../admission/rules';
import { Description } from '../../outcome';

/** What `verify` always tests besides the admission rules. */
export const BUILT_IN_CLAIMS = {
  'pod-security': { summary: 'Pod Security keeps pods off the host' },
  'quota': {
    summary: 'a tenant gets no more than its grant',
    detail:
      'Every granted unit is tried. One request cannot exceed a grant under DRA or one of over 64 shares, ' +
      'so each Namespace and quota is also read, and fails if it allows more than was declared.',
  },
  'stray-pods': {
    summary: 'no pod is on a pool that its namespace does not hold, and none of a NODE tenant outside its pools',
    detail:
      'The pods are read. One that waits counts where it tolerates a pool without named nodes. ' +
      'It fails its own tenant, and each `NODE` tenant of the pool.',
    fix: 'delete the pods, since admission moves none that it let through earlier; or grant the pool',
  },
};

/** What each rule claims. */
export const CLAIMS: Record<VerifiedRule, Description> = {
  ...(Object.fromEntries(RULES.map(({ id, summary }) => [id, { summary }])) as Record<RuleId, Description>),
  ...BUILT_IN_CLAIMS,
  ...POD_RULES,
};
