// Kubernetes' label selectors.
import { at, listAt, mapAt, textAt, textMapAt } from './fields';
import { Labels } from '../model/types';

export function selectsEverything(selector: unknown): boolean {
  return Object.keys(mapAt(selector, 'matchLabels')).length + listAt(selector, 'matchExpressions').length === 0;
}

export function selectsLabels(selector: unknown, labels: Labels): boolean {
  const satisfied = (expression: unknown): boolean => {
    const value = at(labels, textAt(expression, 'key'));
    const isListed = listAt(expression, 'values').includes(value);
    return { In: isListed, NotIn: !isListed, Exists: value !== undefined, DoesNotExist: value === undefined }[textAt(expression, 'operator')] === true;
  };
  return Object.entries(textMapAt(selector, 'matchLabels')).every(([key, value]) => labels[key] === value) && listAt(selector, 'matchExpressions').every(satisfied);
}
