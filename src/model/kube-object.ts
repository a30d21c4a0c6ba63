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

/** Keys and list indexes, from the top of a value down. */
export type FieldPath = ReadonlyArray<string | number>;

/** A map whose values can be anything. */
export type Fields = Record<string, unknown>;

export const isMap = (value: unknown): value is Fields => typeof value === 'object' && value !== null && !Array.isArray(value);

export const groupOf = ({ apiVersion }: Pick<KubeObject, 'apiVersion'>): string => apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));

/** Whether its API group is one of Kubernetes' own. */
export const isBuiltIn = (object: Pick<KubeObject, 'apiVersion'>): boolean => /^[^.]*$|\.k8s\.io$/.test(groupOf(object));
