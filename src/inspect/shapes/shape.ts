// The fields that the checkers read, stated once: as a type, and as a check for files, which no API server has validated.
import { InputError } from '../../files';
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

/** Throws unless the value has the shape. Like the API server, it takes a null field for an absent one, and removes it. */
export function conform(value: unknown, shape: Shape, owner: string, path = ''): void {
  const refuse = (expected: string): never => {
    const found = Array.isArray(value) ? 'a list' : typeof value === 'object' && value !== null ? 'a map' : JSON.stringify(value).slice(0, 60);
    throw new InputError(`${owner}: ${path} must be ${expected}, got ${found}; correct it, or dump the object again`);
  };
  if (typeof shape === 'string') {
    const [expected, test] = SCALARS[shape];
    if (!test(value)) refuse(expected);
  } else if (Array.isArray(shape)) {
    (Array.isArray(value) ? value : refuse('a list')).forEach((item, index) => conform(item, shape[0], owner, `${path}[${index}]`));
  } else {
    const fields = (typeof value === 'object' && value !== null && !Array.isArray(value) ? value : refuse('a map')) as Record<string, unknown>;
    const shapes = shape as Readonly<Record<string, Shape>>;
    for (const field of Object.keys(fields)) {
      const inner = Object.hasOwn(shapes, field) ? shapes[field] : shapes['*'];
      if (fields[field] === null) {
        delete fields[field];
      } else if (inner && fields[field] !== undefined) {
        conform(fields[field], inner, owner, path ? `${path}.${field}` : field);
      }
    }
  }
}
