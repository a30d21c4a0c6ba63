// Checks of the values that users give. They compose, and each reports all that is wrong below it.
import { FindingId } from './findings';
import { all, alreadyReported, Collector, mapAll, MistakeError, mistakesOf } from './mistakes';
import { sortedUnique } from '../util/collections';
import { FieldPath, Fields, isPlainObject, show } from '../util/data';
import { nearest } from '../util/nearest';

/** Stops at a problem that is no one prop's. `where` is the construct's path or the factory's name. */
export function fail(where: string, id: FindingId, problem: string): never {
  throw new MistakeError([{ id, where, path: [], reason: problem }]);
}

/** Stands for a value that a file spells wrongly. The file has reported it, so nothing that needs it is checked. */
export const UNREADABLE = Symbol('unreadable');

/** A value as the user gave it, with its place. */
export class Given {
  constructor(
    public readonly where: string,
    public readonly value: unknown,
    /** What messages call it. The props as a whole have no name. */
    public readonly name = '',
    public readonly path: FieldPath = [],
  ) {}

  public prop(key: string): Given {
    const value = (this.value as Fields | undefined)?.[key];
    return this.below(key, value, this.name ? `${this.name}.${key}` : key);
  }

  public below(step: string | number, value: unknown, name: string): Given {
    return new Given(this.where, value, name, [...this.path, step]);
  }

  /** Something that was made of this value, and is reported in its place. */
  public as(value: unknown, name = this.name): Given {
    return new Given(this.where, value, name, this.path);
  }

  /** Messages start with its name, as in `c/a quota: cpu is 0`, and not `c/a: quota.cpu is 0`. */
  public section(): Given {
    return this.name ? new Given(`${this.where} ${this.name}`, this.value, '', this.path) : this;
  }

  /** Names the value, as in "cpu is 0, which …; use …". */
  public reject(id: FindingId, fix: string, objection?: string): never {
    const reason = `is ${show(this.value)}${objection ? `, ${objection}` : ''}`;
    throw new MistakeError([{ id, where: this.where, path: this.path, subject: this.name, reason, fix }]);
  }

  /** Gives the reason in words of its own. */
  public refuse(id: FindingId, reason: string, fix?: string): never {
    throw new MistakeError([{ id, where: this.where, path: this.path, reason, fix }]);
  }
}

export type Check<T> = (given: Given) => T;

function run<T>(check: Check<T>, given: Given): T {
  return given.value === UNREADABLE ? alreadyReported() : check(given);
}

/** Checks one value that stands by itself, such as an argument. */
export function checked<T>(where: string, name: string, value: unknown, check: Check<T>): T {
  return run(check, new Given(where, value, name));
}

/** Whether one of the API's checks lets a value through. */
export function passes(value: unknown, check: Check<unknown>): boolean {
  return !mistakesOf(() => checked('', '', value, check));
}

/** A check for each prop. One may take the results of those above it as well. */
export type PropChecks<Props = Fields> = { readonly [K in keyof Props]-?: (given: Given, above: never) => unknown };
export type Checked<C extends PropChecks> = { readonly [K in keyof C]: ReturnType<C[K]> };

/** Judges several props together. */
export type Combination<T> = (props: T, given: Given) => void;

/**
 * Checks an object of props, and throws all its mistakes together. A check or a combination that reads a bad prop is
 * passed over, so that one mistake is reported once.
 */
export function propsOf<C extends PropChecks>(
  given: Given,
  checks: C,
  combinations: ReadonlyArray<Combination<Checked<C>>> = [],
): Checked<C> {
  const names = Object.keys(checks);
  const collector = new Collector();
  const misspelt = misspeltProps(given.section(), names, collector);
  const results: Fields = {};
  for (const name of names) {
    const read = (): void => {
      results[name] = run((prop) => checks[name](prop, results as never), given.prop(name));
    };
    if (misspelt.includes(name) || !collector.attempt(read)) {
      Object.defineProperty(results, name, { get: alreadyReported, enumerable: true });
    }
  }
  combinations.forEach((judge) => collector.attempt(() => judge(results as Checked<C>, given)));
  collector.finish();
  return results as Checked<C>;
}

/**
 * Reports unknown props, and returns the absent ones that they seem to stand for. JavaScript callers get no compiler,
 * and a misspelt prop would silently leave a default in force.
 */
function misspeltProps(given: Given, known: readonly string[], collector: Collector): string[] {
  // A Map or a Promise has no entries of its own, so it would be mistaken for an empty object.
  if (Object.prototype.toString.call(given.value) !== '[object Object]') {
    given.refuse('invalid-value', `expected an object with any of ${known.join(', ')}, got ${show(given.value)}`);
  }
  const props = given.value as Fields;
  const unknown = Object.keys(props).filter((name) => props[name] !== undefined && !known.includes(name));
  return unknown.flatMap((name) => {
    const meant = nearest(name, known);
    const fix = meant ? `did you mean ${show(meant)}?` : `remove it or use one of ${known.join(', ')}`;
    const refuse = (prop: Given): never => prop.refuse('unknown-prop', `unknown prop ${show(name)}`, fix);
    collector.attempt(() => run(refuse, given.prop(name)));
    return meant && props[meant] === undefined ? [meant] : [];
  });
}

/** For a prop that something else judges. */
export const unchecked: Check<unknown> = ({ value }) => value;

export function optional<T>(check: Check<T>): Check<T | undefined> {
  return (given) => (given.value === undefined ? undefined : check(given));
}

/** The fallback stands in for null too. */
export function withDefault<T>(fallback: unknown, check: Check<T>): Check<T> {
  return (given) => check(given.as(given.value ?? fallback));
}

export function wholeNumber(min = 1, max = 1_000_000_000): Check<number> {
  return (given) => {
    const { value } = given;
    if (typeof value !== 'number' || !Number.isInteger(value) || value < min) {
      return given.reject('invalid-count', `use a whole number of at least ${min}`);
    }
    return value <= max ? value : given.reject('invalid-count', `use a whole number from ${min} to ${max}`);
  };
}

export function flag(fallback: boolean): Check<boolean> {
  return (given) => {
    const { value = fallback } = given;
    return typeof value === 'boolean' ? value : given.reject('invalid-value', 'use true or false');
  };
}

export function oneOf<const T extends string>(choices: readonly T[]): Check<T> {
  return (given) =>
    choices.find((choice) => choice === given.value) ??
    given.reject('invalid-value', `use one of ${choices.join(', ')}`);
}

/** Free text on one line, such as a group's name or a reason. */
export function text(given: Given): string {
  const { value } = given;
  if (typeof value !== 'string' || value.trim() === '' || /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\ufffe\uffff]/u.test(value)) {
    given.reject('invalid-value', 'use a non-empty string without line breaks or control characters');
  }
  return value;
}

export function listOf<T>(check: Check<T>): Check<T[]> {
  return (given) => {
    const { value } = given;
    if (value === undefined) {
      return [];
    }
    return Array.isArray(value)
      ? mapAll(value, (item, index) => run(check, given.below(index, item, `${given.name}[${index}]`)))
      : given.reject('invalid-value', 'use a list');
  };
}

/** A list whose order and repeats mean nothing, so they must not reach the output. */
export function setOf(check: Check<string>): Check<string[]> {
  const list = listOf(check);
  return (given) => (given.value === undefined ? [] : sortedUnique(list(given)));
}

export function mapOf<T>(checkKey: Check<string>, checkValue: Check<T>): Check<Record<string, T>> {
  return (given) => {
    const { value } = given;
    if (value === undefined) {
      return {};
    }
    if (!isPlainObject(value)) {
      return given.reject('invalid-value', 'use a plain object');
    }
    const entryAt = (key: string): [string, T] =>
      all(
        () => checkKey(given.below(key, key, `a key of ${given.name}`)),
        () => run(checkValue, given.below(key, value[key], `${given.name}[${show(key)}]`)),
      );
    return Object.fromEntries(mapAll(Object.keys(value).sort(), entryAt));
  };
}
