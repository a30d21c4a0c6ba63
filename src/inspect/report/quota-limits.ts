// What a ResourceQuota among the manifests counts.
import { KubeObject } from '../../model/kube-object';
import { parseQuantity } from '../../model/quantity';
import { at, listAt, textAt, textMapAt } from '../fields';

/** The limits of a quota that can be read as numbers. */
export function limitsOf(quota: KubeObject): Map<string, number> {
  return new Map(Object.entries(textMapAt(quota, 'spec', 'hard')).flatMap(([key, quantity]): Array<[string, number]> => {
    const limit = parseQuantity(quantity);
    return Number.isFinite(limit) && limit >= 0 ? [[key, limit]] : [];
  }));
}

/** The priority classes whose pods a quota counts: undefined for every pod, and none for a scope that we do not follow. */
export function classesCountedBy(quota: KubeObject): string[] | undefined {
  const [scopes, expressions] = [listAt(quota, 'spec', 'scopes'), listAt(quota, 'spec', 'scopeSelector', 'matchExpressions')];
  if (scopes.length + expressions.length === 0) {
    return undefined;
  }
  const isByClass = scopes.length === 0 && expressions.length === 1 && at(expressions[0], 'scopeName') === 'PriorityClass' && at(expressions[0], 'operator') === 'In';
  return isByClass ? listAt(expressions[0], 'values').map((name) => textAt(name)) : [];
}
