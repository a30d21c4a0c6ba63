// Turns values as people type them into the values that the API takes, as the schema directs. It refuses only what it
// cannot turn into one; whether a value is a good one is for the API to say.
import { Size } from 'cdk8s';
import { FileMistakes } from './mistakes';
import { fileSchema, Schema } from './schema';
import { parseQuantity } from '../../../kube/quantity';
import { Given, UNREADABLE } from '../../../model/input';
import { alreadyReported } from '../../../model/mistakes';
import { listSome } from '../../../util/collections';
import { FieldPath, isPlainObject, show } from '../../../util/data';
import { nearest } from '../../../util/nearest';
import { TenantPods } from '../../environment';
import { NetworkPeer, Port } from '../../network-peer';
import { IGpuTenant } from '../../placement';

export interface NetworkPath {
  readonly peer: NetworkPeer;
  readonly ports?: Port[];
  readonly pods?: TenantPods;
}

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  boolean: 'true or false',
  number: 'a number',
  array: 'a list, such as [a, b]',
  object: 'keys with values',
};

const typeOf = (value: unknown): string => (Array.isArray(value) ? 'array' : typeof value);

/** @param most how many to list, where their number grows with the declaration */
export function choices(typed: unknown, known: readonly string[], most = known.length): string {
  const meant = typeof typed === 'string' ? nearest(typed, known) : undefined;
  return meant ? `did you mean ${show(meant)}?` : `use one of ${listSome(known, most)}`;
}

/** How many pools or tenants a fix lists. */
export const MOST_NAMES = 20;

/** Such as `quota.cpu`. The line tells the items of a list apart. */
function nameOf(path: FieldPath): string {
  const keys = path.filter((step) => typeof step === 'string');
  return (
    keys
      .slice(keys.length > 1 ? 1 : 0)
      .map((key) => show(key).slice(1, -1))
      .join('.') || 'the file'
  );
}

function refuse(path: FieldPath, value: unknown, fix: string): never {
  const subject = typeof path.at(-1) === 'number' ? `an item of ${nameOf(path)}` : nameOf(path);
  const shown = value === null ? 'empty' : show(value).slice(0, 80);
  return new Given('', value).refuse('invalid-value', `${subject} is ${shown}`, fix);
}

function memberOf(schema: Schema, value: unknown, path: FieldPath): unknown {
  const members: Record<string, unknown> = schema['x-values'] ?? { TRUE: true };
  // YAML reads `off` as false.
  const name = value === false ? 'OFF' : String(value).toUpperCase();
  if (Object.hasOwn(members, name) && typeof value !== 'object') {
    return members[name];
  }
  const known = Object.keys(members).map((member) => member.toLowerCase());
  return refuse(path, value, choices(value, known));
}

function isReadable(value: unknown): boolean {
  const parts = Array.isArray(value) || isPlainObject(value) ? Object.values(value) : [];
  return value !== UNREADABLE && parts.every(isReadable);
}

export class Decoder {
  public readonly schema = fileSchema();

  constructor(
    private readonly mistakes: FileMistakes,
    private readonly tenantNamed: (name: string) => IGpuTenant,
  ) {}

  /** What is wrong is noted as a mistake and comes back `UNREADABLE`, so that the rest can still be checked. */
  public decode(schema: Schema, value: unknown, path: FieldPath): unknown {
    return this.mistakes.attempt(path, () => this.convert(schema, value, path));
  }

  private convert(schema: Schema, value: unknown, path: FieldPath): unknown {
    if (value === null) {
      refuse(path, value, 'give it a value, or remove it');
    }
    if (schema.$ref) {
      return this.defined(schema.$ref.replace('#/definitions/', ''), value, path);
    }
    if (schema.anyOf) {
      return this.convert(schema.anyOf.find((one) => this.suits(one, value)) ?? schema.anyOf[0], value, path);
    }
    if (schema.enum) {
      return memberOf(schema, value, path);
    }
    if (!this.suits(schema, value)) {
      const needsQuotes = schema.type === 'string' && typeof value !== 'object';
      refuse(
        path,
        value,
        needsQuotes ? 'put it in quotes, so that YAML reads it as text' : `use ${TYPE_NAMES[String(schema.type)]}`,
      );
    }
    const { items } = schema;
    if (items) {
      return (value as unknown[]).map((item, index) => this.decode(items, item, [...path, index]));
    }
    return schema.type === 'object' ? this.fields(schema, value as Record<string, unknown>, path) : value;
  }

  private suits(schema: Schema, value: unknown): boolean {
    if (schema.$ref) {
      return this.suits(this.schema.definitions[schema.$ref.replace('#/definitions/', '')], value);
    }
    const types = schema.enum?.map(typeOf) ?? [schema.type ?? typeOf(value)].flat();
    return types.includes(typeOf(value));
  }

  private fields(schema: Schema, given: Record<string, unknown>, path: FieldPath): Record<string, unknown> {
    const { properties = {}, patternProperties = {}, additionalProperties, required = [] } = schema;
    const known = Object.keys(properties);
    const decoded = new Map<string, unknown>();
    for (const [key, value] of Object.entries(given)) {
      const inner = Object.hasOwn(properties, key) ? properties[key] : additionalProperties;
      if (inner) {
        decoded.set(key, this.decode(inner, value, [...path, key]));
      } else if (!Object.keys(patternProperties).some((pattern) => new RegExp(pattern).test(key))) {
        const reason = `unknown key ${show(key)}`;
        this.mistakes.add({ id: 'unknown-prop', path: [...path, key], reason, fix: choices(key, known) });
        const meant = nearest(key, known);
        if (meant !== undefined && !Object.hasOwn(given, meant)) {
          decoded.set(meant, UNREADABLE);
        }
      }
    }
    for (const key of required.filter((one) => !decoded.has(one))) {
      this.mistakes.add({ id: 'invalid-value', path, reason: `the key '${key}' is missing`, fix: 'add it' });
      decoded.set(key, UNREADABLE);
    }
    return Object.fromEntries(decoded);
  }

  private defined(name: string, value: unknown, path: FieldPath): unknown {
    const schema = this.schema.definitions[name];
    const match = (example: string): RegExpExecArray =>
      (this.suits(schema, value) && new RegExp(schema.pattern ?? '').exec(String(value))) ||
      refuse(path, value, `use ${example}`);
    switch (name) {
      case 'Number':
        return typeof value === 'number' ? value : parseQuantity(match('a number, such as 64 or 500m')[0]);
      case 'Size':
        return Size.kibibytes(Math.ceil(parseQuantity(match('an amount with its unit, such as 512Gi')[0]) / 1024));
      case 'Port': {
        const [, first, last, protocol = 'tcp'] = match('a port, such as 443, 53/udp or 8000-8010');
        return Port[protocol.toLowerCase() as 'tcp' | 'udp'](
          Number(first),
          last === undefined ? undefined : Number(last),
        );
      }
      case 'TenantName':
        return this.tenantNamed(this.convert(schema, value, path) as string);
      case 'NetworkPath':
        return this.networkPath(value, path);
      case 'NetworkPeer': {
        const inner = this.networkPath(value, path);
        if (inner.pods) {
          refuse(path, value, 'move its `for` to the path, since it has no effect here');
        }
        return inner.ports ? refuse(path, value, 'remove its ports, which have no effect here') : inner.peer;
      }
      default:
        return this.convert(schema, value, path);
    }
  }

  /** Calls the factory of NetworkPeer that the value names. */
  private networkPath(value: unknown, path: FieldPath): NetworkPath {
    const [bare, ...forms] = this.schema.definitions.NetworkPeer.anyOf ?? [];
    const factoryOf = ({ required = [] }: Schema): string => required[0];
    const given = typeof value === 'string' && bare.enum?.includes(value) ? { [value]: true } : value;
    const form = isPlainObject(given) ? forms.find((one) => Object.hasOwn(given, factoryOf(one))) : undefined;
    if (!form) {
      const typed = isPlainObject(given) ? Object.keys(given)[0] : given;
      const factories = forms.map(factoryOf);
      const needsValue = factories.includes(String(typed));
      refuse(path, value, needsValue ? `give it a value, as in { ${typed}: ... }` : choices(typed, factories));
    }
    const { ports, for: pods, ...named } = this.fields(form, given as Record<string, unknown>, path);
    const [first, ...rest] = Object.keys(form.properties ?? {})
      .filter((key) => key !== 'ports' && key !== 'for')
      .map((key) => named[key]);
    if (!isReadable(named)) {
      alreadyReported();
    }
    const factory = (NetworkPeer as unknown as Record<string, (...args: unknown[]) => NetworkPeer>)[factoryOf(form)];
    const peer = factory(first === true ? undefined : first, ...rest);
    return isReadable([ports, pods]) ? ({ peer, ports, pods } as NetworkPath) : alreadyReported();
  }
}
