// What the API server says to a built-in object before admission sees it, with strict field validation as kubectl asks.
import { Flaw } from './flaw';
import { FieldType, Scalar, Struct } from './schema';
import { structFlaws } from './struct-rules';
import { Place, UnknownNames } from './unknown-names';
import { FieldPath, Fields, isMap, pathText } from '../../util/data';
import { KubeObject } from '../object';
import { mustBe, SCALARS } from '../shapes/shape';

export type { Flaw } from './flaw';
export { workloadFlaws } from './workload-rules';

const isInt32 = (value: unknown): boolean =>
  Number.isInteger(value) && Number(value) >= -(2 ** 31) && Number(value) < 2 ** 31;
const matches =
  (pattern: RegExp) =>
  (value: unknown): boolean =>
    typeof value === 'string' && pattern.test(value);

const TESTS: Record<Scalar, readonly [expected: string, test: (value: unknown) => boolean]> = {
  ...SCALARS,
  int32: ['a whole number of 32 bits', isInt32],
  int64: ['a whole number', (value) => Number.isInteger(value) && Math.abs(Number(value)) <= 2 ** 63],
  intOrText: ['a whole number or text', (value) => typeof value === 'string' || isInt32(value)],
  base64: ['base64', (value) => typeof value === 'string' && isBase64(value.replace(/[\r\n]/g, ''))],
  time: ['a time such as 2026-01-31T12:00:00Z', matches(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[-+]\d\d:\d\d)$/)],
};

function isBase64(text: string): boolean {
  return text.length % 4 === 0 && /^[A-Za-z\d+/]*={0,2}$/.test(text);
}

/**
 * The wrong kinds, names and types in an object, and the fields that it lacks. A custom resource has none.
 * @param version of the cluster, such as `1.34`
 */
export function schemaFlaws(object: KubeObject, version: string): Flaw[] {
  const walk = new Walk(new UnknownNames(version));
  walk.object(object);
  return walk.flaws;
}

class Walk {
  public readonly flaws: Flaw[] = [];

  constructor(private readonly unknown: UnknownNames) {}

  public object(object: KubeObject): void {
    const struct = this.unknown.schema.kinds.get(`${object.apiVersion} ${object.kind}`);
    const flaw = struct ? undefined : this.unknown.kind(object);
    if (struct) this.value(object, struct, []);
    if (flaw) this.flaws.push(flaw);
  }

  private value(value: unknown, type: FieldType, path: FieldPath, parent?: Place): void {
    if (value === null || value === undefined) return;
    if (typeof type === 'string') {
      const struct = this.unknown.schema.structs.get(type);
      if (!struct) this.scalar(value, type as Scalar, path);
      else if (isMap(value)) this.struct(value, struct, { struct: type, path, parent });
      else this.misfit(value, 'a map', path);
    } else if ('oneOf' in type) {
      if (typeof value !== 'string') this.scalar(value, 'text', path);
      else if (value && !type.oneOf.includes(value)) this.flaws.push(this.unknown.word(path, value, type.oneOf));
    } else if ('mapOf' in type) {
      if (!isMap(value)) return this.misfit(value, 'a map', path);
      Object.entries(value).forEach(([key, item]) => this.value(item, type.mapOf, [...path, key], parent));
    } else {
      if (!Array.isArray(value)) return this.misfit(value, 'a list', path);
      // An empty item is a struct with nothing set.
      const empty = typeof type[0] === 'string' && this.unknown.schema.structs.has(type[0]) ? {} : null;
      value.forEach((item, index) => this.value(item ?? empty, type[0], [...path, index], parent));
    }
  }

  private struct(value: Fields, struct: Struct, place: Place): void {
    const { fields } = struct;
    for (const [name, inner] of Object.entries(value)) {
      if (Object.hasOwn(fields, name)) this.value(inner, fields[name], [...place.path, name], place);
      else if (inner !== undefined) this.flaws.push(this.unknown.field(place, name));
    }
    this.flaws.push(...structFlaws(value, place.struct, struct, place.path));
  }

  private scalar(value: unknown, type: Scalar, path: FieldPath): void {
    const [expected, test] = TESTS[type];
    if (!test(value)) this.misfit(value, expected, path);
  }

  private misfit(value: unknown, expected: string, field: FieldPath): void {
    // A Secret's values must not reach a log.
    const isSecret = field[0] === 'data' || field[0] === 'stringData';
    const problem = `${pathText(field)} ${isSecret ? `must be ${expected}` : mustBe(value, expected)}`;
    const fix = expected === 'text' && typeof value !== 'object' ? 'put it in quotes' : 'correct it';
    this.flaws.push({ type: 'invalid', field, problem, fix });
  }
}
