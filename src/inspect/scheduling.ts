// The scheduler's rules on which nodes a pod may go to, and what it holds there.
import { hasLabels, meets, selectsLabels } from './selectors';
import { Container, NodeTaint, NodeTerm, PodSpec, Toleration } from './shapes';
import { unlessEmpty } from '../model/collections';
import { Route } from '../model/placement';
import { podLimits } from '../model/pod-requests';
import { Counts, Labels } from '../model/types';

export interface Steering {
  readonly selector?: Labels;
  readonly terms?: readonly NodeTerm[];
  readonly tolerations: readonly Toleration[];
}

/** Taints that come and go with a node's health or life cycle, and reserve it for no one. */
const TRANSIENT = /^(node\.(cloudprovider\.)?kubernetes\.io\/|karpenter\.sh\/|\w+ByClusterAutoscaler$|node\.cilium\.io\/|[^/]+\/agent-not-ready$)/;

function requiredTermsOf(affinity: PodSpec['affinity']): readonly NodeTerm[] | undefined {
  return affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms;
}

export function steeringOf({ nodeSelector, affinity, tolerations = [] }: PodSpec): Steering {
  return {
    selector: nodeSelector,
    terms: requiredTermsOf(affinity),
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

export function selects({ selector, terms }: Steering, { name, labels }: { readonly name: string; readonly labels: Labels }): boolean {
  const matches = ({ matchExpressions = [], matchFields = [] }: NodeTerm): boolean => matchExpressions.length + matchFields.length > 0
    && matchExpressions.every(({ key = '', operator, values }) => meets(Object.hasOwn(labels, key) ? labels[key] : undefined, operator, values))
    && matchFields.every(({ operator, values }) => meets(name, operator, values));
  return (!selector || hasLabels(labels, selector)) && (!terms || terms.some(matches));
}

/** The routes whose pool the pod cannot leave, by its node selector or by every term of its required affinity. */
export function pinnedRoutes({ nodeSelector, affinity }: PodSpec, routes: readonly Route[]): Route[] {
  const terms = requiredTermsOf(affinity) ?? [];
  const isRequired = ([label, value]: [string, string]): boolean => nodeSelector?.[label] === value || (
    terms.length > 0 && terms.every(({ matchExpressions = [] }) => (
      matchExpressions.some(({ key, operator, values = [] }) => key === label && operator === 'In' && values.every((each) => each === value))
    ))
  );
  return routes.filter(({ selector }) => Object.entries(selector).every(isRequired));
}

/** Whether the pod's selector and required affinity allow the labels of the route's pool. They may still ask for others. */
export function mayLandOn({ selector: nodeSelector, terms = [] }: Steering, { selector }: Route): boolean {
  return Object.entries(selector).every(([label, value]) => (nodeSelector?.[label] ?? value) === value)
    && (terms.length === 0 || terms.some(({ matchExpressions = [] }) => (
      selectsLabels({ matchExpressions: matchExpressions.filter(({ key = '' }) => Object.hasOwn(selector, key)) }, selector)
    )));
}

const isExtended = (resource: string): boolean => resource.includes('/');

/** The extended resources that a pod holds, if any. */
export function devicesOf(spec: PodSpec): Counts | undefined {
  // Most of a cluster's pods have none, and are spared the sum.
  const namesDevice = ({ resources }: Container): boolean => Object.keys(resources?.limits ?? {}).some(isExtended);
  return spec.containers?.some(namesDevice) || spec.initContainers?.some(namesDevice)
    ? unlessEmpty(Object.fromEntries([...podLimits(spec)].filter(([resource]) => isExtended(resource))))
    : undefined;
}
