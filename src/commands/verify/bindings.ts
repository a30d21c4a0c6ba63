// Some policies judge only what a dry run cannot reach, such as the update of a pending pod. That they are bound can
// still be seen.
import { isClusterWide, modeOf } from './subjects';
import { ruleNamed } from '../../admission/rules';
import { inactiveTenantRule } from '../../admission/rules/inactive-tenant';
import { quotaPendingRule } from '../../admission/rules/quota-pending';
import { ObjectSet } from '../../kube/object-set';
import { policyName } from '../../model/names';
import { ClusterModel, EnforcementMode, TenantModel } from '../../model/types';
import { ProbeResult, VerifiedRule } from '../../readings/proof/results';
import { hasRule, policiesCarrying } from '../../releases';

export interface Installed {
  readonly policies: ReadonlySet<string>;
  readonly bindings: ObjectSet;
}

/**
 * A failure for each of these rules that a missing policy or binding carries. A binding that is present does not count
 * as a pass.
 */
export function unboundRules(
  installed: Installed,
  model: ClusterModel,
  tenant: TenantModel | undefined,
  rules: Iterable<VerifiedRule>,
): ProbeResult[] {
  return [...rules]
    .flatMap((id) => ruleNamed(id) ?? [])
    .flatMap((definition) => {
      const rule = definition.id;
      const mode = modeOf(rule, model, tenant);
      const carriers = mode === 'OFF' ? [] : policiesCarrying(model.settings, definition).map(policyName);
      return carriers.flatMap((policy): ProbeResult[] => {
        const staged = `${policy}.${mode.toLowerCase()}`;
        const hasOwnBinding =
          !isClusterWide(rule) || installed.bindings.get('ValidatingAdmissionPolicyBinding', staged);
        const name = mode !== 'DENY' && hasOwnBinding ? staged : policy;
        const detail = whyUnbound(installed, policy, name, mode);
        const title = 'find the policies that carry the rule';
        return detail ? [{ probe: 'bound', title, rule, tenant: tenant?.name, status: 'fail', detail }] : [];
      });
    });
}

function whyUnbound(
  { policies, bindings }: Installed,
  policy: string,
  binding: string,
  mode: EnforcementMode,
): string | undefined {
  if (!policies.has(policy)) {
    return `policy ${policy} is missing`;
  }
  const spec = bindings.get('ValidatingAdmissionPolicyBinding', binding)?.spec;
  if (spec?.policyName !== policy) {
    return `binding ${binding} is missing`;
  }
  const acts = spec.validationActions?.some((action) => action.toUpperCase() === mode);
  return acts ? undefined : `binding ${binding} does not ${mode.toLowerCase()}`;
}

/** The rules that only a removed tenant or a half-applied change would meet. */
export function dormantRules({ settings }: ClusterModel, tenant: TenantModel | undefined): VerifiedRule[] {
  return (tenant ? [inactiveTenantRule, quotaPendingRule] : [])
    .filter((rule) => hasRule(settings, rule))
    .map(({ id }) => id);
}
