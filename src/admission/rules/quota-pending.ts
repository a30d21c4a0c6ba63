// A grant is several objects, which arrive one at a time and in an order that the GitOps tool chooses.
import { resourceQuotaKey } from '../../kube/quota';
import { ANNOTATIONS, LABELS } from '../../model/names';
import { ClusterModel } from '../../model/types';
import { cel, isMarked, labelOf, lit } from '../cel';
import { hasToken, P, readAnnotation } from '../facts';
import { ifOnLoan } from '../on-loan';
import { Check, defineRule } from '../rule';

const said = (annotation: string): string => readAnnotation(annotation, 'params');

function checks(model: ClusterModel): Check[] {
  const classesAgree = cel`
    ${said(ANNOTATIONS.poolClasses)} == variables.pools.map(p, ${P.name} + '=' + ${P.priorityClass}).join(',')`;
  const variables = {
    counted: `${said(ANNOTATIONS.counted)}.split(',')`,
    // The server enforces a quota's status, which follows its spec.
    capsInForce: cel`
      variables.asked.filter(r, r.contains('/')).map(r, ${lit(resourceQuotaKey(''))} + r)
        .all(key, key in dyn(params).?status.?hard.orValue({})
          && dyn(params).status.hard[key] == dyn(params).spec.hard[key])`,
    poolQuotasInForce: cel`
      ${said(ANNOTATIONS.poolQuotas)} == '' || (
        ${ifOnLoan(model, 'true', classesAgree)}
        && ${isMarked(`request.namespace + '.' + ${said(ANNOTATIONS.poolQuotas)}`)})`,
    // An earlier release's quota lacks the annotation. It is empty where the tenant's split has not reached the quota.
    partInForce: cel`
      ${said(ANNOTATIONS.part)} != ''
        ? ${isMarked(said(ANNOTATIONS.part), labelOf('params', LABELS.tenant))}
        : !${hasToken('split')} || !(${lit(ANNOTATIONS.part)} in dyn(params.metadata).annotations)`,
  };
  return [
    {
      variables,
      // A quota without the annotation is held back, or was written by the first release.
      holds: cel`
        size(variables.asked) == 0 || size(variables.offering) == 0 || variables.counted == [''] || (
          variables.offering.filter(p, variables.gated || p in variables.pinned)
            .all(p, variables.asked.all(r, ${ifOnLoan(model, P.priorityClass, P.name)} + '=' + r in variables.counted))
          && variables.capsInForce && variables.poolQuotasInForce && variables.partInForce)`,
      message:
        "this tenant's grants are changing, and the quotas for these devices are not in force yet; " +
        'try again, and if this lasts ask the platform to finish its apply',
    },
  ];
}

export const quotaPendingRule = defineRule({
  id: 'quota-pending',
  summary: 'a grant can be used only once its quotas are in force',
  refuses: 'A pod with devices, while a change to its grant is half applied',
  wayOut: 'Finishing the apply',
  checks: { pods: checks },
  // A cluster that is in sync offers nothing to try it on.
  probes: [],
});
