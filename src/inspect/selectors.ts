// Kubernetes' label selectors.
import { at, listAt, mapAt, textAt, textMapAt } from './fields';
import { Labels } from '../model/types';

export function selectsEverything(selector: unknown): boolean {
  return Object.keys(mapAt(selector, 'matchLabels')).length + listAt(selector, 'matchExpressions').length === 0;
}

export function selectsLabels(selector: unknown, labels: Labels): boolean {
  const satisfied = (expression: unknown): boolean => (
    meets(at(labels, textAt(expression, 'key')), at(expression, 'operator'), listAt(expression, 'values'))
  );
  return hasLabels(labels, textMapAt(selector, 'matchLabels')) && listAt(selector, 'matchExpressions').every(satisfied);
}

export function hasLabels(labels: Labels, wanted: Labels): boolean {
  return Object.keys(wanted).every((key) => labels[key] === wanted[key]);
}

/** Whether a label's value, or its absence, meets one expression. Only a node selector has `Gt` and `Lt`. */
export function meets(value: unknown, operator: unknown, values: readonly unknown[] = []): boolean {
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
