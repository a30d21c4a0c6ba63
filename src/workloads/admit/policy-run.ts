// One admission policy, under one of its bindings, on one request.
import { Bindings, evaluate, fromCel } from './cel';
import { Typed } from '../../kube/kinds';
import { KubeObject } from '../../kube/object';
import { Misfit, Of, shaped } from '../../kube/shapes/shape';
import { isPlainObject } from '../../util/data';

/** Validating or mutating. */
export type Policy = Typed<'ValidatingAdmissionPolicy'>;

const PATCH = { op: 'text', path: 'text', value: 'any' } as const;
const MAX_MESSAGE_BYTES = 5 * 1024;

/** Adds the policy's variables. As on the server, each is evaluated once, and only if it is read. */
function withVariables({ spec }: Policy, request: Bindings): Bindings {
  const variables = {};
  const bindings = { ...request, variables };
  for (const { name = '', expression = '' } of spec?.variables ?? []) {
    let value: unknown;
    Object.defineProperty(variables, name, { get: () => (value ??= evaluate(expression, bindings)) });
  }
  return bindings;
}

export function meetsConditions({ spec }: Policy, request: Bindings): boolean {
  return (spec?.matchConditions ?? []).every(({ expression = '' }) => evaluate(expression, request) === true);
}

/** The message of each validation that fails, in the policy's order. */
export function failedValidations(policy: Policy, request: Bindings): string[] {
  const bindings = withVariables(policy, request);
  return (policy.spec?.validations ?? [])
    .filter(({ expression = '' }) => evaluate(expression, bindings) !== true)
    .map(({ messageExpression = '', message = '' }) => computedMessage(messageExpression, bindings) ?? message);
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
export function mutate(policy: Policy, object: KubeObject, requestFor: (current: KubeObject) => Bindings): void {
  for (const { jsonPatch } of policy.spec?.mutations ?? []) {
    const bindings = withVariables(policy, requestFor(object));
    const patches = shaped(fromCel(evaluate(jsonPatch?.expression ?? '', bindings)), [PATCH]);
    if (patches instanceof Misfit) {
      throw new Error(`its patches are malformed: ${patches}`);
    }
    patches.forEach((patch) => add(object, patch));
  }
}

/** Our mutations only add, to a map or to the end of a list. */
function add(object: KubeObject, { op, path = '', value }: Of<typeof PATCH>): void {
  const [, ...steps] = path.split('/').map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
  const key = steps.pop() ?? '';
  const parent = steps.reduce<unknown>(
    (holder, step) => (isPlainObject(holder) && Object.hasOwn(holder, step) ? holder[step] : undefined),
    object,
  );
  if (op === 'add' && key === '-' && Array.isArray(parent)) {
    parent.push(value);
  } else if (op === 'add' && key !== '-' && isPlainObject(parent)) {
    parent[key] = value;
  } else {
    throw new Error(`cannot ${op} ${path}`);
  }
}
