// The node affinity that takes a pod to a pool, or to any of a group's.
import { NodeRequirement } from './types';
import { Labels } from '../kube/object';

export interface Preference {
  readonly weight: number;
  readonly preference: { readonly matchExpressions: readonly NodeRequirement[] };
}

export const requirementsOf = (selector: Labels): NodeRequirement[] =>
  Object.entries(selector).map(([key, value]) => ({ key, operator: 'In', values: [value] }));

/** Terms are ORed. Pools that differ in the value of their one label share a term. */
export function requiredTerms(selectors: readonly Labels[]): NodeRequirement[][] {
  const terms = selectors.map(requirementsOf);
  const [[{ key }]] = terms;
  const shareKey = terms.every((term) => term.length === 1 && term[0].key === key);
  return shareKey ? [[{ key, operator: 'In', values: selectors.map((selector) => selector[key]) }]] : terms;
}

/** From 100 for the first pool down to nothing for the last. */
export function preferredTerms(selectors: readonly Labels[]): Preference[] {
  const last = selectors.length - 1;
  return selectors.slice(0, last).map((selector, rank) => ({
    weight: Math.ceil((100 * (last - rank)) / last),
    preference: { matchExpressions: requirementsOf(selector) },
  }));
}
