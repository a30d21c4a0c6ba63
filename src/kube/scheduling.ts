// The scheduler's rules on which nodes a pod may go to.
import { Labels } from './object';
import { hasLabels, meets } from './selectors';
import { Toleration } from './shapes/common';
import { NodeTerm, PodSpec } from './shapes/pods';

export interface Steering {
  readonly selector?: Labels;
  readonly terms?: readonly NodeTerm[];
  readonly tolerations: readonly Toleration[];
}

export function requiredTermsOf(affinity: PodSpec['affinity']): readonly NodeTerm[] | undefined {
  return affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms;
}

export function steeringOf({ nodeSelector, affinity, tolerations = [] }: PodSpec): Steering {
  return {
    selector: nodeSelector,
    terms: requiredTermsOf(affinity),
    tolerations: tolerations.filter(({ key }) => !key?.startsWith('node.kubernetes.io/')),
  };
}

export function selects(
  { selector, terms }: Steering,
  { name, labels }: { readonly name: string; readonly labels: Labels },
): boolean {
  const matches = ({ matchExpressions = [], matchFields = [] }: NodeTerm): boolean =>
    matchExpressions.length + matchFields.length > 0 &&
    matchExpressions.every((requirement) => meets(labels, requirement)) &&
    matchFields.every((requirement) => meets({ 'metadata.name': name }, requirement));
  return (!selector || hasLabels(labels, selector)) && (!terms || terms.some(matches));
}
