import { jsonDocuments } from './json-documents';
import { noteOrigin, Origin } from './locations';
import { Document, Source, SPACE } from './source';
import { IS_TEMPLATE } from './templates';
import { yamlDocuments } from './yaml-documents';
import { Fields, isMap } from '../../util/data';
import { InputError } from '../../util/input-error';
import { isBuiltIn, KubeMetadata, KubeObject } from '../object';

type Refuse = (problem: string) => never;

/** API groups whose files configure a tool and are never sent to a cluster. */
const TOOL_GROUP =
  /^(([\w.]+\.)?config\.k8s\.io|kubeadm\.k8s\.io|audit\.k8s\.io|kind\.x-k8s\.io|eksctl\.io|k3d\.io|skaffold)\//;

// An object with a misspelt kind would be passed over by every check that looks for the right one.
const BUILT_IN_KIND = /^[A-Z](?=.*[a-z])[A-Za-z\d]*$/;
const CUSTOM_KIND = /^[A-Za-z][A-Za-z\d-]*$/;

/** The source is sound, but nothing in it is meant as a Kubernetes object. */
export class NotManifestsError extends InputError {}

/** The source holds only white space. */
export class EmptySourceError extends NotManifestsError {}

/** The Kubernetes objects in the bytes of one file, in order. Throws an InputError that starts with `sourceName`. */
export function parseManifests(bytes: Buffer, sourceName: string): KubeObject[] {
  const source = new Source(bytes, sourceName);
  return extractObjects(source, documentsOf(source));
}

export function documentsOf(source: Source): Document[] {
  return jsonDocuments(source) ?? yamlDocuments(source);
}

/** The objects in a source's documents, with lists unwrapped. */
export function extractObjects(source: Source, documents: readonly Document[]): KubeObject[] {
  if (source.bytes.every((byte) => byte <= SPACE)) {
    throw new EmptySourceError(`${source.name}: is empty; check the command that wrote it`);
  }
  const filled = documents.filter(({ value }) => value !== null && value !== undefined);
  const entries = filled.flatMap(({ value }) => value);
  if (entries.length > 0 && !entries.some(isMeantAsObject)) {
    throw new NotManifestsError(
      source.error(filled[0].offset, `${whyNotAnObject(entries[0])}; name a file of manifests`).message,
    );
  }
  return filled.flatMap((document) =>
    objectsOf(document.value, { source, document, path: [] }, (problem) => {
      throw source.error(document.offset, problem);
    }),
  );
}

function isText(value: unknown): value is string {
  return typeof value === 'string' && value !== '';
}

function isToolConfig({ apiVersion, kind }: Fields): boolean {
  return (isText(apiVersion) && TOOL_GROUP.test(apiVersion)) || (apiVersion === 'v1' && kind === 'Config');
}

/** Two of the marks of an object are enough, so that one with a mistake in it is reported and not skipped. */
function isMeantAsObject(value: unknown): boolean {
  return (
    isMap(value) &&
    !isToolConfig(value) &&
    ['apiVersion', 'kind', 'metadata', 'items'].filter((field) => field in value).length >= 2
  );
}

function whyNotAnObject(value: unknown): string {
  if (!isMap(value)) return 'not a Kubernetes object, which is a map with apiVersion, kind and metadata';
  if (isToolConfig(value)) return `not a Kubernetes object: ${value.apiVersion} configures a tool`;
  return (
    'not a Kubernetes object: ' +
    `it has no ${['apiVersion', 'kind'].filter((field) => !isText(value[field])).join(' and no ')}`
  );
}

function objectsOf(value: unknown, origin: Origin, refuse: Refuse): KubeObject[] {
  if (Array.isArray(value)) return itemsOf(value, {}, origin, refuse);
  if (!isMap(value) || isToolConfig(value) || !isText(value.apiVersion) || !isText(value.kind)) {
    return refuse(`${whyNotAnObject(value)}; complete it or remove it`);
  }
  const { apiVersion, kind, metadata } = value;
  if (!(isBuiltIn({ apiVersion }) ? BUILT_IN_KIND : CUSTOM_KIND).test(kind)) {
    refuse(`${JSON.stringify(kind)} cannot be a kind; spell it as kubectl api-resources does`);
  }
  // A custom resource's kind may end in List too, but it has a name.
  if (kind === 'List' || (kind.endsWith('List') && !(isMap(metadata) && metadata.name))) {
    const items = value.items === null ? [] : value.items;
    if (!Array.isArray(items)) return refuse(`the ${kind} has no list of items; check that the file is complete`);
    const type = kind === 'List' ? {} : { apiVersion, kind: kind.slice(0, -'List'.length) };
    return itemsOf(items, type, inside(origin, 'items'), refuse);
  }
  const object = { ...value, apiVersion, kind, metadata: metadataOf(kind, metadata, refuse) };
  noteOrigin(object, origin);
  return [object];
}

function inside({ source, document, path }: Origin, step: string | number): Origin {
  return { source, document, path: [...path, step] };
}

/** The API server leaves the type out of the items of a typed list. */
function itemsOf(items: unknown[], type: Fields, origin: Origin, refuse: Refuse): KubeObject[] {
  return items.flatMap((item, i) =>
    objectsOf(isMap(item) ? { ...type, ...item } : item, inside(origin, i), (problem) =>
      refuse(`item ${i + 1}: ${problem}`),
    ),
  );
}

function metadataOf(kind: string, metadata: unknown, refuse: Refuse): KubeMetadata {
  const { namespace, labels, annotations, ...rest } = isMap(metadata) ? metadata : ({} as Fields);
  const name = textOf(rest.name ?? rest.generateName, `metadata.name of the ${kind}`, refuse);
  if (!name) refuse(`the ${kind} has no metadata.name; give it one`);
  const owner = `of ${kind} ${JSON.stringify(name)}`;
  const namespaceName = textOf(namespace, `metadata.namespace ${owner}`, refuse);
  // In quotes, an action is plain text to the parser.
  if (name.includes('{{') || namespaceName.includes('{{')) refuse(IS_TEMPLATE);
  return {
    ...rest,
    name,
    ...(namespaceName && { namespace: namespaceName }),
    ...(labels != null && { labels: textMapOf(labels, `metadata.labels ${owner}`, refuse) }),
    ...(annotations != null && { annotations: textMapOf(annotations, `metadata.annotations ${owner}`, refuse) }),
  };
}

function textMapOf(map: unknown, field: string, refuse: Refuse): Record<string, string> {
  if (!isMap(map)) return refuse(`${field} must be a map; write each entry as key: value`);
  if (Object.values(map).every((value) => typeof value === 'string')) return map as Record<string, string>;
  return Object.fromEntries(
    Object.entries(map).map(([key, value]) => [key, textOf(value, `${JSON.stringify(key)} in ${field}`, refuse)]),
  );
}

/** Like the API server, this takes null for empty text and refuses a number or a boolean. */
function textOf(value: unknown, field: string, refuse: Refuse): string {
  if (value === null || value === undefined) return '';
  if (typeof value === 'string') return value;
  return refuse(
    `${field} must be text, got ${typeof value === 'object' ? 'a map or a list' : value}; put it in quotes`,
  );
}
