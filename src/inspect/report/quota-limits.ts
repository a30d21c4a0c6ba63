// What a ResourceQuota among the manifests counts.
import { SimQuota } from './simulation/types';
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

/** The pods that a quota counts, by their priority class. A scope that we do not follow counts none. */
export function classesCountedBy(quota: KubeObject): Pick<SimQuota, 'priorityClasses' | 'exceptClasses'> {
  const [scopes, expressions] = [listAt(quota, 'spec', 'scopes'), listAt(quota, 'spec', 'scopeSelector', 'matchExpressions')];
  if (scopes.length + expressions.length === 0) {
    return {};
  }
  const isByClass = scopes.length === 0 && expressions.length === 1 && at(expressions[0], 'scopeName') === 'PriorityClass';
  const operator = isByClass ? at(expressions[0], 'operator') : undefined;
  const classes = listAt(expressions[0], 'values').map((name) => textAt(name));
  return operator === 'NotIn' ? { exceptClasses: classes } : { priorityClasses: operator === 'In' ? classes : [] };
}
