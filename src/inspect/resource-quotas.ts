// What a ResourceQuota counts, whoever wrote it.
import { listAt, textMapAt } from './fields';
import { KubeObject } from '../model/kube-object';
import { parseQuantity } from '../model/quantity';

/** The limits of a quota that can be read as numbers. */
export function limitsOf(quota: KubeObject): Map<string, number> {
  return new Map(Object.entries(textMapAt(quota, 'spec', 'hard')).flatMap(([key, quantity]): Array<[string, number]> => {
    const limit = parseQuantity(quantity);
    return Number.isFinite(limit) && limit >= 0 ? [[key, limit]] : [];
  }));
}

export function scopesOf(quota: object): unknown[] {
  return [...listAt(quota, 'spec', 'scopes'), ...listAt(quota, 'spec', 'scopeSelector', 'matchExpressions')];
}

/** Only such a quota caps a namespace: a pod can step out of any scope, by its priority class, its deadline or its requests. */
export const isUnscoped = (quota: object): boolean => scopesOf(quota).length === 0;
