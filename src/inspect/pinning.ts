import { selectsLabels } from './selectors';
import { PodSpec } from './shapes';
import { Route } from '../model/placement';

/** The routes whose pool the pod cannot leave, by its node selector or by every term of its required affinity. */
export function pinnedRoutes({ nodeSelector, affinity }: PodSpec, routes: readonly Route[]): Route[] {
  const terms = affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms ?? [];
  const isRequired = ([label, value]: [string, string]): boolean => nodeSelector?.[label] === value || (
    terms.length > 0 && terms.every(({ matchExpressions = [] }) => (
      matchExpressions.some(({ key, operator, values = [] }) => key === label && operator === 'In' && values.every((each) => each === value))
    ))
  );
  return routes.filter(({ selector }) => Object.entries(selector).every(isRequired));
}

/** Whether the pod's selector and required affinity allow the labels of the route's pool. They may still ask for others. */
export function mayLandOn({ nodeSelector, affinity }: PodSpec, { selector }: Route): boolean {
  const terms = affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms ?? [];
  return Object.entries(selector).every(([label, value]) => (nodeSelector?.[label] ?? value) === value)
    && (terms.length === 0 || terms.some(({ matchExpressions = [] }) => (
      selectsLabels({ matchExpressions: matchExpressions.filter(({ key = '' }) => Object.hasOwn(selector, key)) }, selector)
    )));
}
