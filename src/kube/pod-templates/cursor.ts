import { FieldPath, Fields, isPlainObject } from '../../util/data';

/** A value in an object, and the way to it. */
export class Cursor {
  constructor(
    public readonly value: unknown,
    public readonly path: FieldPath = [],
  ) {}

  public get fields(): Fields {
    return isPlainObject(this.value) ? this.value : {};
  }

  public get exists(): boolean {
    return isPlainObject(this.value);
  }

  public at(...keys: string[]): Cursor {
    return keys.reduce((cursor: Cursor, key) => new Cursor(cursor.fields[key], [...cursor.path, key]), this);
  }

  /** The items of a list, or the values of a map. */
  public items(): Cursor[] {
    const entries = Array.isArray(this.value) ? [...this.value.entries()] : Object.entries(this.fields);
    return entries.map(([key, item]) => new Cursor(item, [...this.path, key]));
  }

  public values(): unknown[] {
    return this.items().map(({ value }) => value);
  }

  public count(key: string, otherwise = 1): number {
    const count = this.fields[key];
    return typeof count === 'number' && Number.isInteger(count) && count >= 0 ? count : otherwise;
  }

  public text(key: string): string | undefined {
    const text = this.fields[key];
    return typeof text === 'string' && text !== '' ? text : undefined;
  }

  /** Those of these fields that are set. */
  public pick(keys: readonly string[]): Fields {
    return Object.fromEntries(
      Object.entries(this.fields).filter(([key, value]) => keys.includes(key) && value !== null),
    );
  }

  /** Follows a JSON pointer or a dotted path, in which `*` stands for every item. */
  public follow(path: string): Cursor[] {
    const steps = path.startsWith('/')
      ? path.split('/').map((step) => step.replace(/~1/g, '/').replace(/~0/g, '~'))
      : path.split(/[.[\]]/);
    let reached: Cursor[] = [this];
    for (const step of steps.filter(Boolean)) {
      const parts = reached.flatMap((cursor) => cursor.items());
      reached = parts.filter((part) => step === '*' || String(part.path.at(-1)) === step);
    }
    return reached;
  }
}
