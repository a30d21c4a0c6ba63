// Writes kubernetes.schema.json from the OpenAPI of each release's own API server, which it starts on loopback.
import { writeFileSync } from 'fs';
import { join } from 'path';
import { FieldType, Release, Scalar, Struct } from '../src/kube/schema/schema';
import { same } from '../src/util/compare';
import { Connection } from '../test/cluster/harness/connection';
import { launch } from '../test/cluster/harness/launch';
import { INSTALLABLE } from '../test/cluster/harness/settings';

interface Definition {
  readonly $ref?: string;
  readonly allOf?: readonly Definition[];
  readonly type?: string;
  readonly format?: string;
  readonly enum?: readonly string[];
  readonly items?: Definition;
  readonly additionalProperties?: Definition;
  readonly properties?: Readonly<Record<string, Definition>>;
  readonly required?: readonly string[];
}

interface Creation {
  readonly 'x-kubernetes-group-version-kind'?: { group: string; version: string; kind: string };
  readonly 'requestBody': { content: Record<string, { schema: Definition }> };
}

interface OpenApi {
  readonly paths: Readonly<Record<string, { post?: Creation }>>;
  readonly components: { schemas: Readonly<Record<string, Definition>> };
}

/** By format, or else by type. */
const SCALARS: Readonly<Record<string, Scalar>> = {
  'string': 'text',
  'boolean': 'flag',
  'int32': 'int32',
  'int64': 'int64',
  'int-or-string': 'intOrText',
  'byte': 'base64',
  'date-time': 'time',
  'object': 'any',
};

class Collector {
  public readonly kinds: Record<string, string> = {};
  public readonly structs: Record<string, Struct> = {};

  public add(api: OpenApi): void {
    for (const [path, { post }] of Object.entries(api.paths)) {
      const type = post?.['x-kubernetes-group-version-kind'];
      // A path with a name is that of a subresource.
      if (!post || !type || path.includes('{name}')) continue;
      const key = `${type.group && `${type.group}/`}${type.version} ${type.kind}`;
      const [{ schema }] = Object.values(post.requestBody.content);
      this.kinds[key] = path.includes('{namespace}') ? String(this.typeOf(schema, api)) : 'any';
    }
  }

  private typeOf(definition: Definition, api: OpenApi): FieldType {
    const { $ref, allOf, items, additionalProperties, format, type = '' } = definition;
    if (allOf) return this.typeOf(allOf[0], api);
    if ($ref) return this.named($ref.slice($ref.lastIndexOf('/') + 1), api);
    if (items) return [this.typeOf(items, api)];
    if (additionalProperties) return { mapOf: this.typeOf(additionalProperties, api) };
    if (definition.enum) return { oneOf: definition.enum };
    const scalar = SCALARS[format ?? type];
    if (!scalar) throw new Error(`no scalar stands for ${JSON.stringify(definition)}; add one`);
    return scalar;
  }

  private named(fullName: string, api: OpenApi): FieldType {
    const definition = api.components.schemas[fullName];
    if (fullName.endsWith('.resource.Quantity')) return 'quantity';
    if (!definition.properties) return this.typeOf(definition, api);

    const name = fullName.split('.').slice(-3).join('.');
    const isObject = 'metadata' in definition.properties;
    // The server throws away the status of a new object.
    const fields = Object.entries(definition.properties).map(([field, inner]) => [
      field,
      isObject && field === 'status' ? 'any' : this.typeOf(inner, api),
    ]);
    this.structs[name] = { fields: Object.fromEntries(fields), required: definition.required };
    return name;
  }
}

async function collect(version: string): Promise<Release> {
  const { endpoint, processes } = await launch({ version, everyApi: true });
  const connection = new Connection(endpoint.server, endpoint.ca, endpoint.token);
  const get = async (path: string): Promise<OpenApi> => {
    const { body } = await connection.request('GET', `/openapi/v3${path}`);
    return typeof body === 'string' ? JSON.parse(body) : body;
  };
  try {
    const collector = new Collector();
    const paths = Object.keys((await get('')).paths).filter((path) => /^(api|apis\/[^/]+)\/v\w+$/.test(path));
    for (const path of paths) collector.add(await get(`/${path}`));
    return { version, kinds: collector.kinds, structs: collector.structs };
  } finally {
    connection.close();
    await processes.stop();
  }
}

/** What differs from the newer release, an entry to a line. */
function differences(own: Record<string, unknown>, newer: Record<string, unknown> = {}): string {
  const keys = Object.keys({ ...own, ...newer }).filter((key) => !same(own[key], newer[key]));
  const lines = keys.sort().map((key) => `${JSON.stringify(key)}:${JSON.stringify(own[key] ?? null)}`);
  return `{\n${lines.join(',\n')}\n}`;
}

async function main(): Promise<void> {
  const texts: string[] = [];
  let newer: Release | undefined;
  for (const version of [...INSTALLABLE].reverse()) {
    const release = await collect(version);
    const [kinds, structs] = [differences(release.kinds, newer?.kinds), differences(release.structs, newer?.structs)];
    texts.push(`{"version":"${version}","kinds":${kinds},"structs":${structs}}`);
    newer = release;
  }
  writeFileSync(join(__dirname, '../kubernetes.schema.json'), `[${texts.join(',\n')}]\n`);
}

void main();
