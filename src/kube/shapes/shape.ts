// The fields that we read, stated once: as a type, and as a check of data that nothing else has validated.
import { FieldPath, Fields, pathText } from '../../util/data';
import { parseQuantity } from '../quantity';

interface Scalars {
  text: string;
  flag: boolean;
  number: number;
  quantity: string | number;
  /** Such as a port's number or name, or a count or a percentage. */
  numberOrText: string | number;
  any: unknown;
}

/** `{ '*': shape }` is a map. Fields that a shape does not name can hold anything. */
export type Shape = keyof Scalars | readonly [Shape] | { readonly [field: string]: Shape };

/** The type of a value with this shape. Every field may be absent. */
export type Of<S> = S extends keyof Scalars
  ? Scalars[S]
  : S extends readonly [infer Item]
    ? ReadonlyArray<Of<Item>>
    : S extends { readonly '*': infer Value }
      ? Readonly<Record<string, Of<Value>>>
      : { readonly [Field in keyof S]?: Of<S[Field]> };

const isNumberOrText = (value: unknown): value is string | number =>
  typeof value === 'string' || typeof value === 'number';

export const SCALARS: Record<keyof Scalars, [expected: string, test: (value: unknown) => boolean]> = {
  text: ['text', (value) => typeof value === 'string'],
  flag: ['true or false', (value) => typeof value === 'boolean'],
  number: ['a number', (value) => typeof value === 'number'],
  quantity: ['a quantity', (value) => isNumberOrText(value) && !Number.isNaN(parseQuantity(value))],
  numberOrText: ['a number or text', isNumberOrText],
  any: ['anything', () => true],
};

/** A field of the wrong type. */
export class Misfit {
  constructor(
    public readonly field: FieldPath,
    /** Such as `must be text, got 3`. */
    public readonly problem: string,
  ) {}

  /** Such as `spec.nodeName must be text, got 3`. */
  public toString(): string {
    return `${pathText(this.field)} ${this.problem}`;
  }
}

export function mustBe(value: unknown, expected: string): string {
  const kindOfValue = Array.isArray(value) ? 'a list' : 'a map';
  const found = typeof value === 'object' && value !== null ? kindOfValue : JSON.stringify(value).slice(0, 60);
  return `must be ${expected}, got ${found}`;
}

const misfit = (value: unknown, expected: string): Misfit => new Misfit([], mustBe(value, expected));

/**
 * The value as its shape's type, or else the first field that does not fit. Like the API server, this takes a null
 * field for an absent one, and null in a map of texts for empty text. It leaves the value as it is, and returns a copy
 * only if there is such a null.
 */
export function shaped<const S extends Shape>(value: unknown, shape: S): Of<S> | Misfit {
  return fit(value, shape) as Of<S> | Misfit;
}

function fit(value: unknown, shape: Shape): unknown {
  if (typeof shape === 'string') {
    const [expected, test] = SCALARS[shape];
    return test(value) ? value : misfit(value, expected);
  }
  const isList = Array.isArray(shape);
  if (typeof value !== 'object' || value === null || Array.isArray(value) !== isList) {
    return misfit(value, isList ? 'a list' : 'a map');
  }
  const shapes = shape as Readonly<Record<string, Shape | undefined>>;
  let copy: Fields | undefined;
  for (const step of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    const written = (value as Fields)[step];
    const part = written === null && shapes['*'] === 'text' ? '' : written;
    const isAbsent = part === undefined || (part === null && !isList);
    const inner = Object.hasOwn(shapes, step) ? shapes[step] : shapes[isList ? 0 : '*'];
    const fitted = isAbsent ? undefined : inner ? fit(part, inner) : part;
    if (fitted instanceof Misfit) {
      return new Misfit([step, ...fitted.field], fitted.problem);
    }
    if (!Object.is(fitted, written)) {
      copy ??= (Array.isArray(value) ? [...value] : { ...value }) as Fields;
      if (isAbsent) {
        delete copy[step];
      } else {
        copy[step] = fitted;
      }
    }
  }
  return copy ?? value;
}
