import { matchResources, namedExpressions, stamped, tenantsIn } from './policy';
import { placingPatches, placingVariables } from '../../admission/mutation';
import { withUnused } from '../../admission/optional-variables';
import { policyName } from '../../model/names';
import { ClusterModel, ClusterSettings } from '../../model/types';
import { atLeast } from '../../util/versions';
import { Manifest } from '../manifest';

function policySpec(model: ClusterModel): object {
  return {
    failurePolicy: 'Fail',
    // A webhook may add a container that asks for a device.
    reinvocationPolicy: 'IfNeeded',
    matchConstraints: matchResources([], [], [{ resources: ['pods'], operations: ['CREATE'] }]),
    variables: namedExpressions(withUnused('placement', placingVariables(model))),
    mutations: placingPatches(model).map((expression) => ({ patchType: 'JSONPatch', jsonPatch: { expression } })),
  };
}

/** Places the pods that ask only for a device, and all the pods of a confined tenant. Staged tenants are left alone. */
export function mutationManifests({ mutation, kubernetesVersion }: ClusterSettings): Manifest[] {
  const apiVersion = `admissionregistration.k8s.io/${atLeast(kubernetesVersion, '1.36') ? 'v1' : 'v1beta1'}`;
  const name = policyName('placement');
  const binding = { policyName: name, matchResources: matchResources(tenantsIn('DENY')) };
  return !mutation
    ? []
    : [
        {
          id: 'Policy-placement',
          apiVersion,
          kind: 'MutatingAdmissionPolicy',
          name,
          stage: 'guards',
          ...stamped(policySpec),
        },
        {
          id: 'Binding-placement',
          apiVersion,
          kind: 'MutatingAdmissionPolicyBinding',
          name,
          stage: 'guards',
          ...stamped(() => binding),
        },
      ];
}
