// What a pod's own fields say about the pools of its namespace.
import { KubeObject } from '../kube/object';
import { queuedPartOf } from '../kube/pod-templates';
import { podRequests } from '../kube/pod-use';
import { requiredTermsOf, Steering, steeringOf } from '../kube/scheduling';
import { meets } from '../kube/selectors';
import { NodeTerm, PodSpec } from '../kube/shapes/pods';
import { KUEUE } from '../model/names';
import { GrantedUnit, Route } from '../model/placement';

/** The queue that a workload's own label names. */
export const queueOf = (workload: KubeObject): string | undefined =>
  queuedPartOf(workload).metadata?.labels?.[KUEUE.queueLabel];

function requiresLabel({ matchExpressions = [] }: NodeTerm, label: string, value: string): boolean {
  return matchExpressions.some(
    ({ key, operator, values = [] }) => key === label && operator === 'In' && values.every((each) => each === value),
  );
}

/** The routes whose pool the pod cannot leave, by its node selector or by every term of its required affinity. */
export function pinnedRoutes<R extends Pick<Route, 'selector'>>(
  { nodeSelector, affinity }: PodSpec,
  routes: readonly R[],
): R[] {
  const terms = requiredTermsOf(affinity) ?? [];
  const isRequired = ([label, value]: [string, string]): boolean =>
    nodeSelector?.[label] === value || (terms.length > 0 && terms.every((term) => requiresLabel(term, label, value)));
  return routes.filter(({ selector }) => Object.entries(selector).every(isRequired));
}

/**
 * Whether the pod's selector and required affinity allow the labels of the route's pool. They may still ask for others.
 */
export function mayLandOn(
  { selector: nodeSelector, terms = [] }: Steering,
  { selector }: Pick<Route, 'selector'>,
): boolean {
  const selectorAllows = Object.entries(selector).every(([label, value]) => (nodeSelector?.[label] ?? value) === value);
  const termAllows = ({ matchExpressions = [] }: NodeTerm): boolean =>
    matchExpressions.filter(({ key = '' }) => Object.hasOwn(selector, key)).every((each) => meets(selector, each));
  return selectorAllows && (terms.length === 0 || terms.some(termAllows));
}

/** How many of the unit the pod requests or claims. */
export function unitsTaken(spec: PodSpec, { resource, claimTemplate }: GrantedUnit): number {
  return claimTemplate
    ? (spec.resourceClaims ?? []).filter((claim) => claim.resourceClaimTemplateName === claimTemplate).length
    : (podRequests(spec).get(resource) ?? 0);
}

/** Where a queue that is not ours may send the pod. Its flavors are not known, so the pod's own fields decide. */
export function externalRoutes(spec: PodSpec, queue: string | undefined, routes: readonly Route[]): Route[] {
  const served = routes.filter(({ externalQueues }) => externalQueues);
  if (!queue || served.length === 0 || routes.some((route) => route.queue === queue)) {
    return [];
  }
  const asked = routes.flatMap(({ units }) => units).filter((unit) => unitsTaken(spec, unit) > 0);
  const offersAll = ({ units }: Route): boolean =>
    asked.every(({ resource }) => units.some((unit) => unit.resource === resource));
  const isBoundToPools = asked.length > 0 || routes.some(({ isConfined }) => isConfined);
  return isBoundToPools ? served.filter((route) => offersAll(route) && mayLandOn(steeringOf(spec), route)) : [];
}
