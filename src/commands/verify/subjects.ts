// Whom the probes are sent as, and what is declared to happen to them.
import { POLICIES } from '../../admission/policies';
import { ProbeRule, RuleProbe } from '../../admission/probes';
import { policiesOf } from '../../admission/rule';
import { ruleNamed } from '../../admission/rules';
import { Identity } from '../../kube/live/kubectl';
import { ClusterModel, EnforcementMode, TenantModel } from '../../model/types';
import { VerifiedRule } from '../../readings/proof/results';

const GROUP_MEMBER = 'gpu-tenancy-verify';

/** A rule on the whole cluster is tried once, and not for each tenant. */
export function isClusterWide(id: VerifiedRule): boolean {
  const rule = ruleNamed(id);
  return rule !== undefined && policiesOf(rule).some((policy) => POLICIES[policy].clusterWide);
}

/** Permissions only add up, so one member of all the groups can do whatever any of them can. */
export function adminsOf({ admins: { groups, users, serviceAccounts } }: TenantModel): Identity[] {
  return [
    ...(groups.length > 0 ? [{ user: GROUP_MEMBER, groups }] : []),
    ...users.map((user) => ({ user, groups: [] })),
    ...serviceAccounts.map(({ namespace, name }) => ({
      user: `system:serviceaccount:${namespace}:${name}`,
      groups: [],
    })),
  ];
}

export function describeIdentity({ user, groups }: Identity): string {
  return user === GROUP_MEMBER ? `group ${groups.join(', ')}` : user;
}

/** Our own policy stands in for Pod Security where a tenant may add a capability. */
export function ruleOf({ rule }: RuleProbe, tenant: TenantModel): ProbeRule {
  return rule === 'pod-security' && tenant.allowed.capabilities.length > 0 ? 'baseline' : rule;
}

export function modeOf(rule: VerifiedRule, { settings }: ClusterModel, tenant?: TenantModel): EnforcementMode {
  if (!tenant || isClusterWide(rule)) {
    const onlyWarns = ruleNamed(rule)?.probes.some((probe) => probe.onlyWarns);
    return onlyWarns && settings.enforcement === 'DENY' ? 'WARN' : settings.enforcement;
  }
  const { admission, podSecurity, quota } = tenant.enforcement;
  if (rule === 'quota') {
    return quota ? 'DENY' : 'OFF';
  }
  return rule === 'pod-security' || rule === 'baseline' ? podSecurity : admission;
}
