// Plain data, as JSON and YAML give it.

/** Keys and list indexes, from the top of a value down. */
export type FieldPath = ReadonlyArray<string | number>;

/** A map whose values can be anything. */
export type Fields = Record<string, unknown>;

/** The same data without `readonly`, at every depth. */
export type Editable<T> = T extends object ? { -readonly [Key in keyof T]: Editable<T[Key]> } : T;

/** Through JSON, which leaves out undefined fields and shares no part. YAML would write a shared one as an alias. */
export const editableCopy = <T extends object>(data: T): Editable<T> => JSON.parse(JSON.stringify(data)) as Editable<T>;

export const isMap = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const valueAt = (root: unknown, path: FieldPath): unknown =>
  path.reduce((value, step) => (value as Fields | undefined)?.[step], root);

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

/** Such as `spec.containers[0].env`. */
export function pathText(path: FieldPath): string {
  return path
    .map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`))
    .join('')
    .replace(/^\./, '');
}
