// The fields that the checkers read, stated once: as a type, and as a check for files, which no API server has validated.
import { FieldPath, InputError } from '../../files';
import { parseQuantity } from '../../model/quantity';

/** `{ '*': shape }` is a map. */
export type Shape = 'text' | 'flag' | 'number' | 'quantity' | 'any' | readonly [Shape] | { readonly [field: string]: Shape };

interface Scalars {
  text: string;
  flag: boolean;
  number: number;
  quantity: string | number;
  any: unknown;
}

export type Of<S> = S extends keyof Scalars ? Scalars[S]
  : S extends readonly [infer Item] ? ReadonlyArray<Of<Item>>
    : S extends { readonly '*': infer Value } ? Readonly<Record<string, Of<Value>>>
      : { readonly [Field in keyof S]?: Of<S[Field]> };

const SCALARS: Record<keyof Scalars, [expected: string, test: (value: unknown) => boolean]> = {
  text: ['text', (value) => typeof value === 'string'],
  flag: ['true or false', (value) => typeof value === 'boolean'],
  number: ['a number', (value) => typeof value === 'number'],
  quantity: ['a quantity', (value) => (typeof value === 'string' || typeof value === 'number') && !Number.isNaN(parseQuantity(value))],
  any: ['anything', () => true],
};

/** A field of the wrong type. */
interface Misfit {
  readonly path: FieldPath;
  /** Such as `must be text, got 3`. */
  readonly problem: string;
}

function misfit(value: unknown, expected: string): Misfit {
  const kindOfValue = Array.isArray(value) ? 'a list' : 'a map';
  const found = typeof value === 'object' && value !== null ? kindOfValue : JSON.stringify(value).slice(0, 60);
  return { path: [], problem: `must be ${expected}, got ${found}` };
}

/** The first field that does not have its shape. Like the API server, it takes a null field for an absent one, and removes it. */
export function misfitIn(value: unknown, shape: Shape): Misfit | undefined {
  if (typeof shape === 'string') {
    const [expected, test] = SCALARS[shape];
    return test(value) ? undefined : misfit(value, expected);
  }
  const isList = Array.isArray(shape);
  if (typeof value !== 'object' || value === null || Array.isArray(value) !== isList) {
    return misfit(value, isList ? 'a list' : 'a map');
  }
  const parts = value as Record<string | number, unknown>;
  const shapes = shape as Readonly<Record<string, Shape>>;
  for (const step of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    const inner = Object.hasOwn(shapes, step) ? shapes[step] : shapes[isList ? 0 : '*'];
    if (parts[step] === null && !isList) {
      delete parts[step];
    } else if (inner && parts[step] !== undefined) {
      const found = misfitIn(parts[step], inner);
      if (found) return { ...found, path: [step, ...found.path] };
    }
  }
  return undefined;
}

/** Such as `spec.containers[0].env`. */
export function pathText(path: FieldPath): string {
  return path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`)).join('').replace(/^\./, '');
}

/** Throws unless the value has the shape. */
export function conform(value: unknown, shape: Shape, owner: string): void {
  const found = misfitIn(value, shape);
  if (found) {
    throw new InputError(`${owner}: ${pathText(found.path)} ${found.problem}; correct it, or dump the object again`);
  }
}
