/** The part of an object's metadata that the reader checks. */
export interface KubeMetadata {
  readonly name: string;
  readonly namespace?: string;
  readonly labels?: Readonly<Record<string, string>>;
  readonly annotations?: Readonly<Record<string, string>>;
  readonly [field: string]: unknown;
}

/** A Kubernetes object as plain data. The fields that are not named here can hold anything. */
export interface KubeObject {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: KubeMetadata;
  readonly [field: string]: unknown;
}

export const groupOf = ({ apiVersion }: Pick<KubeObject, 'apiVersion'>): string =>
  apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));

/** Whether its API group is one of Kubernetes' own. */
export const isBuiltIn = (object: Pick<KubeObject, 'apiVersion'>): boolean =>
  /^[^.]*$|\.k8s\.io$/.test(groupOf(object));

export type Labels = Readonly<Record<string, string>>;

export type Counts = Readonly<Record<string, number>>;

export interface ObjectRef {
  readonly kind: string;
  readonly namespace?: string;
  readonly name: string;
}

export function refOf({ kind, metadata: { namespace, name } }: Pick<KubeObject, 'kind' | 'metadata'>): ObjectRef {
  return { kind, namespace, name };
}

export const qualifiedName = ({ namespace, name }: ObjectRef): string => (namespace ? `${namespace}/${name}` : name);

/** Such as `NetworkPolicy search/search-allow`. */
export const describeRef = (ref: ObjectRef): string => `${ref.kind} ${qualifiedName(ref)}`;
