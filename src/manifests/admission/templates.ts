import { matchResources, namedExpressions, stamped, tenantsIn, validationOf } from './policy';
import { withUnused } from '../../admission/optional-variables';
import { templateChecks, WORKLOADS } from '../../admission/templates';
import { TEMPLATE_POLICY } from '../../model/names';
import { ClusterModel } from '../../model/types';
import { Manifest } from '../manifest';

function policySpec(model: ClusterModel): object {
  const { variables, checks } = templateChecks(model);
  return {
    // A fault in this policy must neither refuse nor warn.
    failurePolicy: 'Ignore',
    matchConstraints: matchResources([], [], WORKLOADS),
    matchConditions: namedExpressions({ applies: 'oldObject == null || object.spec != oldObject.spec' }),
    variables: namedExpressions(withUnused('templates', variables)),
    validations: checks.map(validationOf),
  };
}

/**
 * Warns whoever applies a workload whose pods would be refused. A staged tenant's pods are admitted, so it is left out.
 */
export function templateManifests(): Manifest[] {
  const shared = { apiVersion: 'admissionregistration.k8s.io/v1', name: TEMPLATE_POLICY, stage: 'guards' } as const;
  const binding = {
    policyName: TEMPLATE_POLICY,
    validationActions: ['Warn'],
    matchResources: matchResources(tenantsIn('DENY')),
  };
  return [
    { ...shared, id: 'Policy-templates', kind: 'ValidatingAdmissionPolicy', ...stamped(policySpec) },
    { ...shared, id: 'Binding-templates', kind: 'ValidatingAdmissionPolicyBinding', ...stamped(() => binding) },
  ];
}
