import { FindingId } from './findings';
import { nearest } from './nearest';

/** Stops at one bad value. `where` is the construct's path or the factory's name. */
export function fail(where: string, id: FindingId, problem: string): never {
  throw new Error(`${where}: ${problem} [${id}]`);
}

/** A value as the user would have typed it. */
export function show(value: unknown): string {
  if (typeof value === 'string') {
    return `'${JSON.stringify(value).slice(1, -1)}'`;
  }
  if (typeof value !== 'object' || value === null) {
    return String(value);
  }
  return Array.isArray(value) || isPlainObject(value) ? describeData(value) : `a ${value.constructor.name}`;
}

function describeData(value: object): string {
  try {
    return JSON.stringify(value);
  } catch {
    return 'an object';
  }
}

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) {
    return false;
  }
  // Not compared with Object.prototype, which differs between realms such as jest's sandbox.
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** JavaScript callers get no compiler, and a misspelt prop would silently leave a default in force. */
export function checkProps(where: string, props: unknown, knownNames: readonly string[]): void {
  // A Map or a Promise has no entries of its own, so it would be mistaken for an empty object.
  if (Object.prototype.toString.call(props) !== '[object Object]') {
    fail(where, 'invalid-value', `expected an object with any of ${knownNames.join(', ')}, got ${show(props)}`);
  }
  for (const [name, value] of Object.entries(props as object)) {
    if (value !== undefined && !knownNames.includes(name)) {
      const meant = nearest(name, knownNames);
      const fix = meant ? `did you mean ${show(meant)}?` : `remove it or use one of ${knownNames.join(', ')}`;
      fail(where, 'unknown-prop', `unknown prop ${show(name)}; ${fix}`);
    }
  }
}

export function wholeNumber(where: string, prop: string, value: unknown, min = 1, max = 1_000_000_000): number {
  if (typeof value !== 'number' || !Number.isInteger(value) || value < min) {
    fail(where, 'invalid-count', `${prop} is ${show(value)}; use a whole number of at least ${min}`);
  }
  if (value > max) {
    fail(where, 'invalid-count', `${prop} is ${value}; use a whole number from ${min} to ${max}`);
  }
  return value;
}

export function flag(where: string, prop: string, value: unknown, fallback: boolean): boolean {
  if (value !== undefined && typeof value !== 'boolean') {
    fail(where, 'invalid-value', `${prop} is ${show(value)}; use true or false`);
  }
  return value ?? fallback;
}

export function oneOf<T extends string>(where: string, prop: string, value: unknown, choices: readonly T[]): T {
  return choices.find((choice) => choice === value)
    ?? fail(where, 'invalid-value', `${prop} is ${show(value)}; use one of ${choices.join(', ')}`);
}

/** Free text on one line, such as a group's name or a reason. */
export function text(where: string, prop: string, value: unknown): string {
  if (typeof value !== 'string' || value.trim() === '' || /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\ufffe\uffff]/u.test(value)) {
    fail(where, 'invalid-value', `${prop} is ${show(value)}; use a non-empty string without line breaks or control characters`);
  }
  return value;
}

export type Check<T> = (where: string, prop: string, value: unknown) => T;

export function optional<T>(where: string, prop: string, value: unknown, check: Check<T>): T | undefined {
  return value === undefined ? undefined : check(where, prop, value);
}

export function listOf<T>(where: string, prop: string, value: unknown, check: Check<T>): T[] {
  if (value === undefined) {
    return [];
  }
  if (!Array.isArray(value)) {
    fail(where, 'invalid-value', `${prop} is ${show(value)}; use a list`);
  }
  return Array.from(value, (item: unknown, index) => check(where, `${prop}[${index}]`, item));
}

/** A list whose order and repeats mean nothing, so they must not reach the output. */
export function setOf(where: string, prop: string, value: unknown, check: Check<string>): string[] {
  return value === undefined ? [] : [...new Set(listOf(where, prop, value, check))].sort();
}

export function mapOf<T>(where: string, prop: string, value: unknown, checkKey: Check<string>, checkValue: Check<T>): Record<string, T> {
  if (value === undefined) {
    return {};
  }
  if (!isPlainObject(value)) {
    fail(where, 'invalid-value', `${prop} is ${show(value)}; use a plain object`);
  }
  return Object.fromEntries(Object.keys(value).sort().map((key) => (
    [checkKey(where, `a key of ${prop}`, key), checkValue(where, `${prop}[${show(key)}]`, value[key])]
  )));
}

/** Whether one of the API's checks lets a value through. */
export function passes(check: () => unknown): boolean {
  try {
    check();
    return true;
  } catch {
    return false;
  }
}
