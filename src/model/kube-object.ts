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

const BUILT_IN_CLUSTER_WIDE = new RegExp(`^(${[
  'APIService', 'CertificateSigningRequest', 'CSI(Driver|Node)', 'CustomResourceDefinition', 'FlowSchema', 'IPAddress', 'Namespace', 'Node',
  'PersistentVolume', 'PriorityLevelConfiguration', 'ResourceSlice', 'ServiceCIDR', 'VolumeAttachment', 'VolumeSnapshotContent',
  '(Device|Gateway|Ingress|Priority|Runtime|Storage|VolumeAttributes|VolumeSnapshot)Class',
  '(Mutating|Validating)(WebhookConfiguration|AdmissionPolicy|AdmissionPolicyBinding)',
].join('|')})$`);

/** Such as ClusterRole and ClusterIssuer, and those of Kueue and Karpenter. A kind named just Cluster is usually namespaced. */
const CLUSTER_WIDE_BY_NAME = /^(Cluster[A-Z]\w*|Cohort|ResourceFlavor|WorkloadPriorityClass|\w+NodeClass)$/;

/** As far as that shows without its CRD. */
export const hasClusterWideKind = (object: Pick<KubeObject, 'apiVersion' | 'kind'>): boolean => (
  CLUSTER_WIDE_BY_NAME.test(object.kind) || (isBuiltIn(object) && BUILT_IN_CLUSTER_WIDE.test(object.kind))
);
