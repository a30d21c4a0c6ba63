// Some policies judge only what a dry run cannot reach, such as the update of a pending pod. That they are bound can still be seen.
import { ProbeResult, VerifiedRule } from './results';
import { isClusterWide, modeOf } from './subjects';
import { isWritten } from '../../admission/policies';
import { policiesOf } from '../../admission/rule';
import { ruleNamed } from '../../admission/rules';
import { inactiveTenantRule } from '../../admission/rules/inactive-tenant';
import { quotaPendingRule } from '../../admission/rules/quota-pending';
import { KubeObject } from '../../files';
import { policyName } from '../../model/names';
import { writtenBefore } from '../../model/release';
import { ClusterModel, TenantModel } from '../../model/types';

export interface Installed {
  readonly policies: ReadonlySet<string>;
  readonly bindings: ReadonlyMap<string, KubeObject>;
}

/** A failure for each of these rules that a missing policy or binding carries. A binding that is present does not count as a pass. */
export function unboundRules({ policies, bindings }: Installed, model: ClusterModel, tenant: TenantModel | undefined, rules: Iterable<VerifiedRule>): ProbeResult[] {
  return [...rules].flatMap((id) => ruleNamed(id) ?? []).flatMap((definition) => {
    const rule = definition.id;
    const mode = modeOf(rule, model, tenant);
    const carriers = mode === 'OFF' ? [] : policiesOf(definition).filter((policy) => isWritten(model.settings, policy)).map(policyName);
    return carriers.flatMap((policy): ProbeResult[] => {
      const name = mode === 'DENY' || isClusterWide(rule) ? policy : `${policy}.${mode.toLowerCase()}`;
      const spec = bindings.get(name)?.spec as { policyName: string; validationActions: string[] } | undefined;
      const action = mode[0] + mode.slice(1).toLowerCase();
      const detail = !policies.has(policy) ? `policy ${policy} is missing`
        : spec?.policyName !== policy ? `binding ${name} is missing`
          : spec.validationActions.includes(action) ? undefined : `binding ${name} does not ${action.toLowerCase()}`;
      return detail ? [{ probe: 'bound', title: 'find the policies that carry the rule', rule, tenant: tenant?.name, status: 'fail', detail }] : [];
    });
  });
}

/** The rules that only a removed tenant or a half-applied change would meet. */
export function dormantRules({ settings }: ClusterModel, tenant: TenantModel | undefined): VerifiedRule[] {
  return (tenant ? [inactiveTenantRule, quotaPendingRule] : []).filter(({ since = '' }) => !writtenBefore(settings, since)).map(({ id }) => id);
}
