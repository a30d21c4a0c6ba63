// CEL as the API server runs it, as far as our policies use it.
import { isDeepStrictEqual } from 'node:util';
import type * as CelJs from '@marcbachmann/cel-js' with { 'resolution-mode': 'import' };
import { parseQuantity } from '../../kube/quantity';
import { memoizeText, sum } from '../../util/collections';
import { isPlainObject } from '../../util/data';

// The same file whether this runs from src or from lib.
// eslint-disable-next-line @typescript-eslint/no-require-imports, import/no-restricted-paths
const { Environment } = require('../../../lib/workloads/admit/cel-js.js') as typeof CelJs;

/** What `authorizer` is asked: whether the requester may do this in every namespace. */
export interface Permission {
  readonly verb: string;
  readonly group: string;
  readonly resource: string;
  readonly subresource?: string;
  /** Set where the question is about this service account, as `namespace/name`, in one namespace. */
  readonly account?: string;
  readonly namespace?: string;
  readonly name?: string;
}

/** The value of `authorizer`, and of each step of a question to it. */
export class Authorizer {
  constructor(
    private readonly may: (permission: Permission) => boolean,
    private readonly asked: Partial<Permission> = {},
  ) {}

  public about(part: Partial<Permission>): Authorizer {
    return new Authorizer(this.may, { ...this.asked, ...part });
  }

  public allowed(): boolean {
    return this.may(this.asked as Permission);
  }
}

class Quantity {
  constructor(public readonly value: number) {}
}

/** Go's regular expressions know POSIX classes, and JavaScript's do not. */
const regexOf = (pattern: string): RegExp => new RegExp(pattern.replaceAll('[:space:]', '\\t-\\r '), 'g');

const environment = new Environment({
  unlistedVariablesAreDyn: true,
  homogeneousAggregateLiterals: false,
  enableOptionalTypes: true,
  // The server limits only an expression's length, and a policy may list every pool or node.
  limits: { maxListElements: 100_000, maxMapEntries: 100_000 },
})
  .registerType('Authorizer', Authorizer)
  .registerFunction('Authorizer.group(string): Authorizer', (asker: Authorizer, group: string) =>
    asker.about({ group }),
  )
  .registerFunction('Authorizer.resource(string): Authorizer', (asker: Authorizer, resource: string) =>
    asker.about({ resource }),
  )
  .registerFunction('Authorizer.subresource(string): Authorizer', (asker: Authorizer, subresource: string) =>
    asker.about({ subresource }),
  )
  .registerFunction('Authorizer.namespace(string): Authorizer', (asker: Authorizer, namespace: string) =>
    asker.about({ namespace }),
  )
  .registerFunction('Authorizer.name(string): Authorizer', (asker: Authorizer, name: string) => asker.about({ name }))
  .registerFunction(
    'Authorizer.serviceAccount(string, string): Authorizer',
    (asker: Authorizer, namespace: string, name: string) => asker.about({ account: `${namespace}/${name}` }),
  )
  .registerFunction('Authorizer.check(string): Authorizer', (asker: Authorizer, verb: string) => asker.about({ verb }))
  .registerFunction('Authorizer.allowed(): bool', (asker: Authorizer) => asker.allowed())
  .registerFunction(
    'string.findAll(string): list<string>',
    (text: string, pattern: string) => text.match(regexOf(pattern)) ?? [],
  )
  .registerType('Quantity', Quantity)
  .registerFunction('quantity(string): Quantity', (text: string) => new Quantity(parseQuantity(text)))
  .registerFunction('Quantity.asApproximateFloat(): double', ({ value }: Quantity) => value)
  .registerFunction('list.sum(): double', (amounts: number[]) => sum(amounts))
  .registerFunction('list.max(): double', (amounts: number[]) => Math.max(...amounts))
  .registerFunction('escapeKey(string): string', (key: string) => key.replaceAll('~', '~0').replaceAll('/', '~1'))
  .registerOperator('optional<A> == optional<A>', (a: CelJs.Optional, b: CelJs.Optional) =>
    isDeepStrictEqual(a.orValue(undefined), b.orValue(undefined)),
  )
  // The library has no message literals, so JSONPatch{op: …} is read as a map whose keys are these constants.
  .registerConstant('op', 'string', 'op')
  .registerConstant('path', 'string', 'path')
  .registerConstant('value', 'string', 'value');

export type Bindings = Readonly<Record<string, unknown>>;

const programOf = memoizeText((expression): ((bindings: Bindings) => unknown) =>
  environment.parse(expression.replaceAll('JSONPatch{', '{').replaceAll('jsonpatch.escapeKey(', 'escapeKey(')),
);

/** Throws where the expression cannot be parsed or evaluated. */
export function evaluate(expression: string, bindings: Bindings): unknown {
  return programOf(expression)(bindings);
}

/** Whole numbers become CEL's integers. Objects become Maps, so that a key such as `constructor` is only a key. */
export function toCel(data: unknown): unknown {
  if (Array.isArray(data)) {
    return data.map(toCel);
  }
  if (isPlainObject(data)) {
    const map = new Map<string, unknown>();
    for (const key of Object.keys(data)) {
      if (data[key] !== undefined) {
        map.set(key, toCel(data[key]));
      }
    }
    return map;
  }
  return Number.isInteger(data) ? BigInt(data as number) : data;
}

export function fromCel(value: unknown): unknown {
  if (Array.isArray(value)) {
    return value.map(fromCel);
  }
  if (value instanceof Map || isPlainObject(value)) {
    return Object.fromEntries(
      [...(value instanceof Map ? value : Object.entries(value))].map(([key, item]) => [key, fromCel(item)]),
    );
  }
  return typeof value === 'bigint' ? Number(value) : value;
}
