// Writes the JSON Schema of a TenantFile from the compiled API. It is a step of `docgen`.
import { readFileSync, writeFileSync } from 'fs';
import { join } from 'path';
import type { Schema } from '../src/constructs/private/tenant-file/schema';

interface TypeReference {
  readonly primitive?: string;
  readonly fqn?: string;
  readonly collection?: { readonly kind: 'array' | 'map'; readonly elementtype: TypeReference };
  readonly union?: { readonly types: TypeReference[] };
}

interface Member {
  readonly name: string;
  readonly type: TypeReference;
  readonly optional?: boolean;
  readonly static?: boolean;
  readonly parameters?: Member[];
  readonly docs?: { readonly summary?: string; readonly remarks?: string; readonly default?: string };
}

interface ApiType {
  readonly name: string;
  readonly datatype?: boolean;
  readonly interfaces?: string[];
  readonly properties?: Member[];
  readonly methods?: Member[];
  readonly members?: Member[];
}

const ROOT = join(__dirname, '..');
const { name: PACKAGE, types } = JSON.parse(readFileSync(join(ROOT, '.jsii'), 'utf8')) as {
  name: string;
  types: Record<string, ApiType>;
};
// The assembly has the names of an enum's members, but not their values.
// eslint-disable-next-line @typescript-eslint/no-require-imports
const library = require('../lib') as Record<string, Record<string, string>>;

const own = (name: string): ApiType => types[`${PACKAGE}.${name}`];
const ref = (name: string): Schema => ({ $ref: `#/definitions/${name}` });
const text = (description: string): Schema => ({ type: 'string', description });
const object = (properties: Record<string, Schema>, required: string[]): Schema => ({
  type: 'object',
  properties,
  required: required.length > 0 ? required : undefined,
  additionalProperties: false,
});

const AMOUNT = '[0-9]+(\\.[0-9]+)?';
const definitions: Record<string, Schema> = {
  Number: { type: ['number', 'string'], pattern: `^${AMOUNT}[mk]?$` },
  Size: { type: 'string', pattern: `^${AMOUNT}([KMGTP]i|[kMGTP])$` },
  Port: { type: ['number', 'string'], pattern: '^([0-9]+)(?:-([0-9]+))?(?:/(tcp|udp|TCP|UDP))?$' },
  TenantName: { type: 'string' },
  NetworkPath: ref('NetworkPeer'),
};

/** The classes that have a form as text. */
const WRITTEN_AS: Record<string, string> = {
  'cdk8s.Size': 'Size',
  [`${PACKAGE}.Port`]: 'Port',
  [`${PACKAGE}.IGpuTenant`]: 'TenantName',
  [`${PACKAGE}.NetworkPeer`]: 'NetworkPeer',
};

function anyOf(alternatives: Array<Schema | undefined>): Schema | undefined {
  const distinct = new Map<string, Schema>();
  for (const schema of alternatives.filter((one) => one !== undefined)) {
    const key = JSON.stringify({ ...schema, description: undefined });
    distinct.set(key, distinct.get(key) ?? schema);
  }
  return distinct.size > 1 ? { anyOf: [...distinct.values()] } : [...distinct.values()][0];
}

/** Undefined for what only code can make, such as another library's construct. */
function schemaOf({ primitive, fqn = '', collection, union }: TypeReference): Schema | undefined {
  if (primitive) {
    return { number: ref('Number'), string: { type: 'string' }, boolean: { type: 'boolean' } }[primitive] ?? {};
  }
  if (union) {
    return anyOf(union.types.map(schemaOf));
  }
  if (collection) {
    const items = schemaOf(collection.elementtype);
    const isList = collection.kind === 'array';
    return items && (isList ? { type: 'array', items } : { type: 'object', additionalProperties: items });
  }
  const type = types[fqn];
  if (type?.members || type?.datatype) {
    definitions[type.name] ??= type.members ? enumSchema(type) : structSchema(propsOf(type));
    return ref(type.name);
  }
  return WRITTEN_AS[fqn] ? ref(WRITTEN_AS[fqn]) : undefined;
}

function enumSchema({ name, members = [] }: ApiType): Schema {
  const names = members.map((member) => member.name);
  return {
    // YAML reads a bare `off` as false.
    'enum': [...names, ...names.map((one) => one.toLowerCase()), ...(names.includes('OFF') ? [false] : [])],
    'x-values': Object.fromEntries(names.map((one) => [one, library[name][one]])),
  };
}

function propsOf({ interfaces = [], properties = [] }: ApiType): Member[] {
  return [...interfaces.flatMap((fqn) => (types[fqn] ? propsOf(types[fqn]) : [])), ...properties];
}

function described(schema: Schema | undefined, { docs }: Member): Schema | undefined {
  const usual = docs?.default && `Default: ${docs.default.replace(/^- /, '')}`;
  return schema && { description: [docs?.summary, docs?.remarks, usual].filter(Boolean).join(' '), ...schema };
}

/** A name that several members have takes the type of any of them. */
function propertiesOf(members: Member[]): Record<string, Schema> {
  const properties: Record<string, Schema> = {};
  for (const { name } of members) {
    const namesakes = members.filter((member) => member.name === name);
    const schema = anyOf(namesakes.map((member) => described(schemaOf(member.type), member)));
    Object.assign(properties, schema && { [name]: schema });
  }
  return properties;
}

function structSchema(members: Member[]): Schema {
  return object(
    propertiesOf(members),
    members.filter(({ optional }) => !optional).map(({ name }) => name),
  );
}

/** A factory's name is the key of its first argument. The others keep their names and their order. */
function peerSchema(): Schema {
  const factories = own('NetworkPeer').methods?.filter((method) => method.static) ?? [];
  const needsNothing = ({ parameters = [] }: Member): boolean => parameters.every(({ optional }) => optional);
  const forms = factories.flatMap((factory) => {
    const [first, ...rest] = factory.parameters ?? [];
    const value = anyOf([first && schemaOf(first.type), needsNothing(factory) ? { enum: [true] } : undefined]);
    const head = described(value, factory);
    const { properties, required = [] } = structSchema(rest);
    const ports = { description: 'Such as 443, 53/udp or 8000-8010.', type: 'array', items: ref('Port') };
    const pods = {
      description: "Only for these of the tenant's own pods.",
      ...schemaOf({ fqn: `${PACKAGE}.TenantPods` }),
    };
    return head ? [object({ [factory.name]: head, ...properties, ports, for: pods }, [factory.name, ...required])] : [];
  });
  return { anyOf: [{ enum: factories.filter(needsNothing).map(({ name }) => name) }, ...forms] };
}

function grantSchema(): Schema {
  const grants = Object.values(types)
    .flatMap(({ methods = [] }) => methods)
    .filter(({ name }) => name === 'grant');
  const options = grants.flatMap(({ parameters = [] }) => propsOf(types[parameters[1].type.fqn ?? '']));
  return object({ pool: text('The id of a pool that is declared in code.'), ...propertiesOf(options) }, ['pool']);
}

definitions.NetworkPeer = peerSchema();
definitions.Grant = grantSchema();
definitions.Namespace = object({ name: text('The namespace.'), ...propertiesOf(propsOf(own('NamespaceOptions'))) }, [
  'name',
]);
definitions.Loan = object(
  {
    name: text("The loan's id, by which workloads are placed on it."),
    pool: text('The id of a pool that is declared in code.'),
    ...propertiesOf(propsOf(own('GpuLoanProps'))),
  },
  ['name', 'pool', 'until', 'reason'],
);
definitions.Tenant = object(
  {
    name: text("The tenant's id, which also names its namespace."),
    ...propertiesOf(propsOf(own('GpuTenantProps'))),
    namespaces: {
      description: 'Further namespaces, each with what differs there.',
      type: 'array',
      items: ref('Namespace'),
    },
    grants: { description: 'What it may use of each pool.', type: 'array', items: ref('Grant') },
    loans: { description: 'What it may use besides, for a time.', type: 'array', items: ref('Loan') },
    allowIngressFrom: { description: 'Peers that may connect to its pods.', type: 'array', items: ref('NetworkPath') },
    allowEgressTo: { description: 'Peers that its pods may connect to.', type: 'array', items: ref('NetworkPath') },
    acknowledge: {
      description: 'Reasons, by the id of a warning.',
      type: 'object',
      additionalProperties: { type: 'string' },
    },
  },
  ['name'],
);

const schema = {
  $schema: 'http://json-schema.org/draft-07/schema#',
  $comment: 'Generated from the API by `npm run docgen`.',
  title: `A TenantFile of ${PACKAGE}`,
  ...object({ tenants: { type: 'array', items: ref('Tenant') } }, ['tenants']),
  // Keys that start with x- hold what anchors name.
  patternProperties: { '^(x-|\\$schema$)': {} },
  definitions,
};
writeFileSync(join(ROOT, 'tenants.schema.json'), `${JSON.stringify(schema, null, 2)}\n`);
