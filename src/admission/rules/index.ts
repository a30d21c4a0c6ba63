import { antiAffinityRule } from './anti-affinity';
import { baselineRule } from './baseline';
import { bindingRule } from './binding';
import { delegationRule } from './delegation';
import { deviceAnnotationRule } from './device-annotation';
import { deviceClaimRule } from './device-claim';
import { deviceEnvRule } from './device-env';
import { drainRule } from './drain';
import { externalIpRule } from './external-ip';
import { externalNameRule } from './external-name';
import { foreignPoolRule } from './foreign-pool';
import { foreignVolumeRule } from './foreign-volume';
import { inactiveTenantRule } from './inactive-tenant';
import { ingressHostRule } from './ingress-host';
import { loanRule } from './loan';
import { longLivedTokenRule } from './long-lived-token';
import { managedObjectRule } from './managed-object';
import { movedSplitRule } from './moved-split';
import { namespaceRule } from './namespace';
import { namespaceDeletionRule } from './namespace-deletion';
import { namespaceDriftRule } from './namespace-drift';
import { networkAttachmentRule } from './network-attachment';
import { networkIdentityRule } from './network-identity';
import { networkPolicyRule } from './network-policy';
import { nodeGrantRule } from './node-grant';
import { nodeJoinRule } from './node-join';
import { nodeLabelsRule } from './node-labels';
import { nodeMarksRule } from './node-marks';
import { nodeNameRule } from './node-name';
import { nodePortRule } from './node-port';
import { nodeShareRule } from './node-share';
import { nodeVolumeRule } from './node-volume';
import { oneShareRule } from './one-share';
import { pinPoolRule } from './pin-pool';
import { podClaimRule } from './pod-claim';
import { poolPriorityClassRule } from './pool-priority-class';
import { priorityClassRule } from './priority-class';
import { probeHostRule } from './probe-host';
import { queueRule } from './queue';
import { quotaPendingRule } from './quota-pending';
import { recountRule } from './recount';
import { repeatedPathRule } from './repeated-path';
import { reservedNameRule } from './reserved-name';
import { reservedTolerationRule } from './reserved-toleration';
import { runtimeClassRule } from './runtime-class';
import { sandboxRule } from './sandbox';
import { tenantLabelRule } from './tenant-label';
import { ungrantedResourceRule } from './ungranted-resource';
import { unmanagedGpuRule } from './unmanaged-gpu';
import { unmanagedTolerationRule } from './unmanaged-toleration';
import { unreservedVolumeRule } from './unreserved-volume';
import { ClusterModel } from '../../model/types';
import { PolicyId } from '../policies';
import { Check, Rule } from '../rule';
import { nvLinkNodeRule } from './nvlink-node';

/** Every admission rule. Where a request breaks several, the server names the first. */
export const RULES = [
  inactiveTenantRule,
  loanRule,
  nodeNameRule,
  ungrantedResourceRule,
  oneShareRule,
  podClaimRule,
  reservedTolerationRule,
  foreignPoolRule,
  pinPoolRule,
  poolPriorityClassRule,
  sandboxRule,
  deviceEnvRule,
  deviceAnnotationRule,
  networkAttachmentRule,
  networkIdentityRule,
  priorityClassRule,
  runtimeClassRule,
  antiAffinityRule,
  nodeVolumeRule,
  probeHostRule,
  queueRule,
  drainRule,
  nvLinkNodeRule,
  nodeShareRule,
  quotaPendingRule,
  recountRule,
  movedSplitRule,
  baselineRule,
  bindingRule,
  deviceClaimRule,
  nodeGrantRule,
  networkPolicyRule,
  repeatedPathRule,
  managedObjectRule,
  reservedNameRule,
  delegationRule,
  longLivedTokenRule,
  namespaceRule,
  namespaceDeletionRule,
  tenantLabelRule,
  namespaceDriftRule,
  nodePortRule,
  externalIpRule,
  externalNameRule,
  ingressHostRule,
  foreignVolumeRule,
  unreservedVolumeRule,
  nodeLabelsRule,
  nodeMarksRule,
  nodeJoinRule,
  unmanagedGpuRule,
  unmanagedTolerationRule,
] as const;

export type RuleId = (typeof RULES)[number]['id'];

export function ruleNamed(id: string): Rule<RuleId> | undefined {
  return RULES.find((rule) => rule.id === id);
}

/** The rules that a policy carries. */
export function rulesIn(policy: PolicyId): Array<Rule<RuleId>> {
  return RULES.filter(({ checks }) => policy in checks);
}

export interface RuleCheck extends Check {
  readonly rule: RuleId;
}

/** The checks that a policy runs, in order. */
export function checksIn(policy: PolicyId, model: ClusterModel): RuleCheck[] {
  return rulesIn(policy).flatMap((rule) =>
    (rule.checks[policy]?.(model) ?? []).map((check) => ({ ...check, rule: rule.id })),
  );
}

/** The rule that a refusal or a warning names, in square brackets. */
export function ruleInMessage(message: string): RuleId | undefined {
  return [...message.matchAll(/\[([a-z-]+)\]/g)].map(([, id]) => ruleNamed(id)?.id).find(Boolean);
}
