// The scheduler's rules on which nodes a pod may go to.
import { Labels } from '../../../model/types';
import { NodeTaint, NodeTerm, PodSpec, Toleration } from '../../shapes';

export interface Steering {
  readonly selector?: Labels;
  readonly terms?: readonly NodeTerm[];
  readonly tolerations: readonly Toleration[];
}

/** Taints that come and go with a node's health or life cycle, and reserve it for no one. */
const TRANSIENT = /^(node\.(cloudprovider\.)?kubernetes\.io\/|karpenter\.sh\/|\w+ByClusterAutoscaler$|node\.cilium\.io\/|[^/]+\/agent-not-ready$)/;

export function steeringOf({ nodeSelector, affinity, tolerations = [] }: PodSpec): Steering {
  return {
    selector: nodeSelector,
    terms: affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms,
    tolerations: tolerations.filter(({ key }) => !key?.startsWith('node.kubernetes.io/')),
  };
}

/** The taints that keep pods out permanently. */
export function repelling(taints: readonly NodeTaint[]): NodeTaint[] {
  return taints.filter(({ key = '', effect }) => effect !== 'PreferNoSchedule' && !TRANSIENT.test(key));
}

export function tolerates({ key, operator, value = '', effect }: Toleration, taint: NodeTaint): boolean {
  return (!effect || effect === taint.effect) && (!key || key === taint.key) && (operator === 'Exists' || value === (taint.value ?? ''));
}

export function untolerated({ tolerations }: Steering, taints: readonly NodeTaint[]): NodeTaint[] {
  return taints.filter((taint) => !tolerations.some((toleration) => tolerates(toleration, taint)));
}

export function hasLabels(labels: Labels, wanted: Labels): boolean {
  return Object.keys(wanted).every((key) => labels[key] === wanted[key]);
}

export function selects({ selector, terms }: Steering, { name, labels }: { readonly name: string; readonly labels: Labels }): boolean {
  const matches = ({ matchExpressions = [], matchFields = [] }: NodeTerm): boolean => matchExpressions.length + matchFields.length > 0
    && matchExpressions.every(({ key = '', operator, values }) => meets(Object.hasOwn(labels, key) ? labels[key] : undefined, operator, values))
    && matchFields.every(({ operator, values }) => meets(name, operator, values));
  return (!selector || hasLabels(labels, selector)) && (!terms || terms.some(matches));
}

function meets(value: string | undefined, operator: string | undefined, values: readonly string[] = []): boolean {
  switch (operator) {
    case 'In': return value !== undefined && values.includes(value);
    case 'NotIn': return value === undefined || !values.includes(value);
    case 'Exists': return value !== undefined;
    case 'DoesNotExist': return value === undefined;
    case 'Gt': return Number(value) > Number(values[0]);
    case 'Lt': return Number(value) < Number(values[0]);
    default: return false;
  }
}
