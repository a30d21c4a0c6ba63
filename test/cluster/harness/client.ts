import { Connection, Identity, RequestOptions, Result } from './connection';
import { crdFor } from './crds';
import { KubeObject, ref } from './objects';
import { waitFor } from './wait';

const PATCH_TYPES = {
  merge: 'application/merge-patch+json',
  strategic: 'application/strategic-merge-patch+json',
  json: 'application/json-patch+json',
  apply: 'application/apply-patch+yaml',
};

export interface CallOptions {
  as?: Identity;
  dryRun?: boolean;
  subresource?: string;
  /** The field manager of an apply. */
  manager?: string;
}

export interface WriteOptions extends CallOptions {
  /** What to send instead of the object, for a subresource of another kind (Binding, Eviction, Scale). */
  body?: unknown;
}

export interface PatchOptions extends CallOptions {
  /** By default `json` for an array, and otherwise `merge`. */
  type?: keyof typeof PATCH_TYPES;
}

export interface DeleteOptions extends CallOptions {
  gracePeriodSeconds?: number;
}

export interface ListOptions {
  as?: Identity;
  /** By default every namespace. */
  namespace?: string;
  labelSelector?: string;
}

/** A built-in kind by name, or any kind with its apiVersion. */
export type Kind = string | KubeObject;

interface Resource {
  name: string;
  kind: string;
  namespaced: boolean;
}

type Query = Record<string, string | undefined>;

/** Calls on plain objects that report a refusal instead of throwing. */
export class Attempts {
  private readonly resources = new Map<string, Promise<Resource>>();

  constructor(private readonly connection: Connection) {}

  public create(object: KubeObject, options: WriteOptions = {}): Promise<Result> {
    const name = options.subresource && nameOf(object);
    return this.call('POST', object, name, { body: object, ...options });
  }

  public get(object: KubeObject, options: CallOptions = {}): Promise<Result> {
    return this.call('GET', object, nameOf(object), options);
  }

  public async list(kind: Kind, { as, namespace, labelSelector }: ListOptions = {}): Promise<Result> {
    const collection = await this.collectionPath(typeof kind === 'string' ? ref(kind) : kind, namespace);
    return this.connection.request('GET', collection + queryString({ labelSelector }), { as });
  }

  public patch(object: KubeObject, patch: unknown, options: PatchOptions = {}): Promise<Result> {
    const type = options.type ?? (Array.isArray(patch) ? 'json' : 'merge');
    // Argo CD and Flux both force conflicts.
    const query = type === 'apply' ? { fieldManager: options.manager ?? 'harness', force: 'true' } : {};
    return this.call(
      'PATCH',
      object,
      nameOf(object),
      { ...options, body: patch, contentType: PATCH_TYPES[type] },
      query,
    );
  }

  public replace(object: KubeObject, options: WriteOptions = {}): Promise<Result> {
    return this.call('PUT', object, nameOf(object), { body: object, ...options });
  }

  public delete(object: KubeObject, options: DeleteOptions = {}): Promise<Result> {
    const query = { gracePeriodSeconds: options.gracePeriodSeconds?.toString(), propagationPolicy: 'Background' };
    return this.call('DELETE', object, nameOf(object), options, query);
  }

  /** Finds where a kind is served, first creating its CRD if it has to. */
  public resourceOf({ apiVersion, kind }: KubeObject): Promise<Resource> {
    const key = `${apiVersion} ${kind}`;
    const resource = this.resources.get(key) ?? this.serve(apiVersion, kind);
    this.resources.set(key, resource);
    resource.catch(() => this.resources.delete(key));
    return resource;
  }

  /** Creates a CRD, and waits until its kind is served. */
  public async addCrd(crd: KubeObject): Promise<void> {
    bodyOf(await this.create(crd), 'create', crd);
    const version = crd.spec.versions.find((candidate: { storage: boolean }) => candidate.storage).name;
    await waitFor(`${nameOf(crd)} to be served`, () =>
      this.discover(`${crd.spec.group}/${version}`, crd.spec.names.kind),
    );
  }

  private async serve(apiVersion: string, kind: string): Promise<Resource> {
    const served = await this.discover(apiVersion, kind);
    if (served) return served;
    const crd = crdFor(apiVersion, kind);
    if (!crd?.spec.versions.some((version: { name: string }) => apiVersion.endsWith(`/${version.name}`))) {
      throw new Error(
        `the server does not serve ${kind} in ${apiVersion}, and no CRD for it is known; correct it or call addCrd`,
      );
    }
    await this.addCrd(crd);
    return waitFor(`${kind} to be served in ${apiVersion}`, () => this.discover(apiVersion, kind));
  }

  private async discover(apiVersion: string, kind: string): Promise<Resource | undefined> {
    const resources: Resource[] = (await this.connection.request('GET', groupPath(apiVersion))).body.resources ?? [];
    return resources.find((resource) => resource.kind === kind && !resource.name.includes('/'));
  }

  private async collectionPath(object: KubeObject, namespace?: string): Promise<string> {
    const { name, namespaced } = await this.resourceOf(object);
    return `${groupPath(object.apiVersion)}${namespaced && namespace ? `/namespaces/${namespace}` : ''}/${name}`;
  }

  private async call(
    method: string,
    object: KubeObject,
    name: string | undefined,
    options: CallOptions & RequestOptions,
    query: Query = {},
  ) {
    const collection = await this.collectionPath(object, object.metadata?.namespace ?? 'default');
    const path = [collection, name && encodeURIComponent(name), options.subresource].filter(Boolean).join('/');
    const dryRun = options.dryRun ? 'All' : undefined;
    return this.connection.request(
      method,
      path + queryString({ ...query, dryRun, fieldValidation: 'Strict' }),
      options,
    );
  }
}

/** Calls on plain objects that return the server's object, and throw when it refuses. */
export class Client {
  /** The same calls, giving a `Result` instead of throwing. */
  public readonly try: Attempts;

  constructor(protected readonly connection: Connection) {
    this.try = new Attempts(connection);
  }

  /** Any request. A refusal does not throw. */
  public request(method: string, path: string, options?: RequestOptions): Promise<Result> {
    return this.connection.request(method, path, options);
  }

  public async create(object: KubeObject, options?: WriteOptions): Promise<KubeObject> {
    return bodyOf(await this.try.create(object, options), 'create', object);
  }

  public async get(object: KubeObject, options?: CallOptions): Promise<KubeObject> {
    return bodyOf(await this.try.get(object, options), 'get', object);
  }

  public async list(kind: Kind, options?: ListOptions): Promise<KubeObject[]> {
    const type = typeof kind === 'string' ? ref(kind) : kind;
    // Some kinds leave out an empty list.
    const { items = [] } = bodyOf(await this.try.list(type, options), 'list', type);
    return items.map((item: object) => ({ apiVersion: type.apiVersion, kind: type.kind, ...item }));
  }

  public async patch(object: KubeObject, patch: unknown, options?: PatchOptions): Promise<KubeObject> {
    return bodyOf(await this.try.patch(object, patch, options), 'patch', object);
  }

  public async replace(object: KubeObject, options?: WriteOptions): Promise<KubeObject> {
    return bodyOf(await this.try.replace(object, options), 'replace', object);
  }

  public async delete(object: KubeObject, options?: DeleteOptions): Promise<KubeObject> {
    return bodyOf(await this.try.delete(object, options), 'delete', object);
  }

  /** Applies server-side, in the given order and with no retries, so that a bad order fails. */
  public async apply(objects: readonly KubeObject[], options?: CallOptions): Promise<KubeObject[]> {
    const applied = [];
    for (const object of objects) {
      applied.push(bodyOf(await this.try.patch(object, object, { ...options, type: 'apply' }), 'apply', object));
    }
    return applied;
  }

  /**
   * Creates the CRDs that these objects need. Only kubectl and raw requests call for it: other calls do so themselves.
   */
  public async loadCrds(objects: readonly KubeObject[]): Promise<void> {
    await Promise.all(objects.map((object) => this.try.resourceOf(object)));
  }

  /** Creates a CRD of the test's own, and waits until its kind is served. */
  public addCrd(crd: KubeObject): Promise<void> {
    return this.try.addCrd(crd);
  }
}

function nameOf(object: KubeObject): string {
  if (!object.metadata?.name) throw new Error(`this ${object.kind} has no metadata.name`);
  return object.metadata.name;
}

function groupPath(apiVersion: string): string {
  return apiVersion === 'v1' ? '/api/v1' : `/apis/${apiVersion}`;
}

function queryString(query: Query): string {
  return `?${Object.entries(query)
    .flatMap(([key, value]) => (value === undefined ? [] : `${key}=${encodeURIComponent(value)}`))
    .join('&')}`;
}

function bodyOf(result: Result, verb: string, { kind, metadata }: KubeObject): KubeObject {
  if (result.ok) return result.body;
  throw new Error(
    `cannot ${verb} ${kind} ${[metadata?.namespace, metadata?.name].filter(Boolean).join('/')} (${result.status}): ${result.message}`,
  );
}
