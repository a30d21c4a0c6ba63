// One admission policy, under one of its bindings, on one request.
import { Bindings, evaluate, fromCel } from './cel';
import { KubeObject } from '../../files';
import { memoize } from '../../model/collections';
import { Labels } from '../../model/types';
import { at, listAt, mapAt, textAt } from '../fields';
import { selectsLabels } from '../selectors';

const MAX_MESSAGE_BYTES = 5 * 1024;

/** What decides whether a policy judges a request. */
export interface Target {
  readonly group: string;
  readonly resource: string;
  readonly labels: Labels;
  readonly namespaceLabels: Labels;
}

/** Whether a policy's matchConstraints, or a binding's matchResources, take in the creation of the target. */
export function matches(resources: unknown, { group, resource, labels, namespaceLabels }: Target): boolean {
  const rules = listAt(resources, 'resourceRules');
  const covers = (rule: unknown): boolean => Object.entries({ apiGroups: group, resources: resource, operations: 'CREATE' })
    .every(([field, wanted]) => listAt(rule, field).some((listed) => [wanted, '*', '*/*'].includes(textAt(listed))));
  return (rules.length === 0 || rules.some(covers)) && !listAt(resources, 'excludeResourceRules').some(covers)
    && selectsLabels(at(resources, 'namespaceSelector'), namespaceLabels) && selectsLabels(at(resources, 'objectSelector'), labels);
}

const textsIn = (policy: KubeObject, list: string, ...fields: string[]): string[][] => (
  listAt(policy, 'spec', list).map((item) => fields.map((field) => textAt(item, field)))
);

/** Read once, since a policy runs on thousands of objects. */
const partsOf = memoize((policy: KubeObject) => ({
  variables: textsIn(policy, 'variables', 'name', 'expression'),
  validations: textsIn(policy, 'validations', 'expression', 'messageExpression', 'message'),
}));

/** Adds the policy's variables. As on the server, each is evaluated once, and only if it is read. */
function withVariables(policy: KubeObject, request: Bindings): Bindings {
  const variables = {};
  const bindings = { ...request, variables };
  for (const [name, expression] of partsOf(policy).variables) {
    let value: unknown;
    Object.defineProperty(variables, name, { get: () => value ??= evaluate(expression, bindings) });
  }
  return bindings;
}

export function meetsConditions(policy: KubeObject, request: Bindings): boolean {
  return listAt(policy, 'spec', 'matchConditions').every((condition) => evaluate(textAt(condition, 'expression'), request) === true);
}

/** The message of each validation that fails, in the policy's order. */
export function failedValidations(policy: KubeObject, request: Bindings): string[] {
  const bindings = withVariables(policy, request);
  return partsOf(policy).validations
    .filter(([expression]) => evaluate(expression, bindings) !== true)
    .map(([, messageExpression, message]) => computedMessage(messageExpression, bindings) ?? message);
}

/** Undefined where the server would fall back to the fixed message. */
function computedMessage(expression: string, bindings: Bindings): string | undefined {
  try {
    const message = expression && String(evaluate(expression, bindings)).trim();
    return message && !message.includes('\n') && Buffer.byteLength(message) <= MAX_MESSAGE_BYTES ? message : undefined;
  } catch {
    return undefined;
  }
}

/** Applies a mutating policy to the object, in place. Each mutation sees what those before it did. */
export function mutate(policy: KubeObject, object: KubeObject, requestFor: (current: KubeObject) => Bindings): void {
  for (const mutation of listAt(policy, 'spec', 'mutations')) {
    const patches = fromCel(evaluate(textAt(mutation, 'jsonPatch', 'expression'), withVariables(policy, requestFor(object))));
    listAt(patches).forEach((patch) => add(object, mapAt(patch)));
  }
}

/** Our mutations only add, to a map or to the end of a list. */
function add(object: KubeObject, { op, path, value }: Record<string, unknown>): void {
  const steps = String(path).split('/').slice(1).map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
  const key = steps.pop() as string;
  const parent = at(object, ...steps);
  if (op !== 'add' || parent === undefined || Array.isArray(parent) !== (key === '-')) {
    throw new Error(`cannot ${op} ${path}`);
  }
  if (Array.isArray(parent)) {
    parent.push(value);
  } else {
    mapAt(parent)[key] = value;
  }
}
