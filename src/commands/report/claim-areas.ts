import { POLICIES } from '../../admission/policies';
import { policiesOf } from '../../admission/rule';
import { ruleNamed } from '../../admission/rules';
import { Area } from '../../model/promises';
import { BUILT_IN_CLAIMS } from '../../readings/proof/claims';
import { PodRule } from '../../readings/proof/pod-rules';

const AREAS: Record<PodRule | keyof typeof BUILT_IN_CLAIMS, readonly Area[]> = {
  'pod-security': ['pod-security'],
  'quota': ['quota'],
  'stray-pods': ['admission'],
  'network-blocked': ['network'],
  'egress-closed': ['network'],
  'ingress-closed': ['network'],
  'path-open': ['network'],
  'gpu-hidden': ['nodes', 'quota'],
  'gpu-exact': ['nodes', 'quota'],
  'gpu-apart': ['nodes', 'quota'],
};

/** The promises that rest on one of `verify`'s rules. An admission rule has those of its policies. */
export function areasOfClaim(id: string): readonly Area[] {
  const rule = ruleNamed(id);
  return rule ? policiesOf(rule).map((policy) => POLICIES[policy].promise) : AREAS[id as keyof typeof AREAS];
}
