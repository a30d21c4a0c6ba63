// The one table of kinds: where each is served, and which of its fields we read.
import { groupOf, isBuiltIn, KubeMetadata, KubeObject } from './object';
import { ADMISSION_BINDING, ADMISSION_POLICY, ROLE, ROLE_BINDING } from './shapes/access';
import { TEXTS } from './shapes/common';
import {
  CLUSTER_QUEUE,
  COHORT,
  LIMIT_RANGE,
  LOCAL_QUEUE,
  QUEUED_WORKLOAD,
  RESOURCE_FLAVOR,
  RESOURCE_QUOTA,
} from './shapes/limits';
import { INGRESS, NETWORK_POLICY, SERVICE } from './shapes/network';
import {
  CLUSTER_POLICY,
  NODE,
  NODE_FEATURE_RULE,
  NODE_POOL,
  RESOURCE_CLAIM,
  RESOURCE_CLAIM_TEMPLATE,
  RESOURCE_SLICE,
} from './shapes/nodes';
import {
  CRON_JOB,
  DAEMON_SET,
  DEPLOYMENT,
  DISRUPTION_BUDGET,
  JOB,
  POD,
  REPLICA_SET,
  RUNTIME_CLASS,
  STATEFUL_SET,
  VOLUME_CLAIM,
} from './shapes/pods';
import { Of, Shape } from './shapes/shape';
import { PERSISTENT_VOLUME } from './shapes/storage';

export const RBAC_GROUP = 'rbac.authorization.k8s.io';

interface ApiGroup {
  /** Empty for the core group. */
  readonly group: string;
  /** Best first. */
  readonly versions: readonly string[];
  /** Not every cluster serves it. */
  readonly optional?: boolean;
  /** The name under which a distribution serves the same kinds. */
  readonly alias?: string;
}

const stable = (group: string): ApiGroup => ({ group, versions: ['v1'] });
const addOn = (group: string, ...versions: string[]): ApiGroup => ({ group, versions, optional: true });

const CORE = stable('');
const APPS = stable('apps');
const BATCH = stable('batch');
const NETWORKING = stable('networking.k8s.io');
const RBAC = stable(RBAC_GROUP);
const STORAGE = stable('storage.k8s.io');
const FLOW_CONTROL = stable('flowcontrol.apiserver.k8s.io');
const ADMISSION = addOn('admissionregistration.k8s.io', 'v1', 'v1beta1');
const DRA = addOn('resource.k8s.io', 'v1', 'v1beta2', 'v1beta1');
const KUEUE = addOn('kueue.x-k8s.io', 'v1beta2', 'v1beta1');
const SNAPSHOTS = addOn('snapshot.storage.k8s.io', 'v1');
const DISCOVERY = { ...addOn('nfd.k8s-sigs.io', 'v1alpha1'), alias: 'nfd.openshift.io' };

interface Row<S extends Shape = Shape> extends ApiGroup {
  readonly clusterWide: boolean;
  readonly shape: S;
}

const namespaced = <const S extends Shape>(api: ApiGroup, shape: S): Row<S> => ({ ...api, clusterWide: false, shape });
const clusterWide = <const S extends Shape>(api: ApiGroup, shape: S): Row<S> => ({ ...api, clusterWide: true, shape });

/** Only its metadata is read. */
const OPAQUE = {} as const;
const DEFINITION = { spec: { group: 'text', scope: 'text', names: { kind: 'text' } } } as const;

export const KINDS = {
  Node: clusterWide(CORE, NODE),
  Namespace: clusterWide(CORE, OPAQUE),
  Pod: namespaced(CORE, POD),
  ResourceQuota: namespaced(CORE, RESOURCE_QUOTA),
  LimitRange: namespaced(CORE, LIMIT_RANGE),
  ConfigMap: namespaced(CORE, { data: TEXTS }),
  Service: namespaced(CORE, SERVICE),
  PersistentVolume: clusterWide(CORE, PERSISTENT_VOLUME),
  PersistentVolumeClaim: namespaced(CORE, VOLUME_CLAIM),
  ReplicationController: namespaced(CORE, REPLICA_SET),

  DaemonSet: namespaced(APPS, DAEMON_SET),
  Deployment: namespaced(APPS, DEPLOYMENT),
  ReplicaSet: namespaced(APPS, REPLICA_SET),
  StatefulSet: namespaced(APPS, STATEFUL_SET),
  Job: namespaced(BATCH, JOB),
  CronJob: namespaced(BATCH, CRON_JOB),
  PodDisruptionBudget: namespaced(stable('policy'), DISRUPTION_BUDGET),
  PriorityClass: clusterWide(stable('scheduling.k8s.io'), {
    globalDefault: 'flag',
    value: 'number',
    preemptionPolicy: 'text',
  }),
  RuntimeClass: clusterWide(stable('node.k8s.io'), RUNTIME_CLASS),

  NetworkPolicy: namespaced(NETWORKING, NETWORK_POLICY),
  Ingress: namespaced(NETWORKING, INGRESS),
  IngressClass: clusterWide(NETWORKING, OPAQUE),
  IPAddress: clusterWide(NETWORKING, OPAQUE),
  ServiceCIDR: clusterWide(NETWORKING, OPAQUE),
  GatewayClass: clusterWide(addOn('gateway.networking.k8s.io', 'v1'), OPAQUE),

  RoleBinding: namespaced(RBAC, ROLE_BINDING),
  ClusterRoleBinding: clusterWide(RBAC, ROLE_BINDING),
  Role: namespaced(RBAC, ROLE),
  ClusterRole: clusterWide(RBAC, ROLE),

  ValidatingAdmissionPolicy: clusterWide(ADMISSION, ADMISSION_POLICY),
  ValidatingAdmissionPolicyBinding: clusterWide(ADMISSION, ADMISSION_BINDING),
  MutatingAdmissionPolicy: clusterWide(ADMISSION, ADMISSION_POLICY),
  MutatingAdmissionPolicyBinding: clusterWide(ADMISSION, ADMISSION_BINDING),
  ValidatingWebhookConfiguration: clusterWide(ADMISSION, OPAQUE),
  MutatingWebhookConfiguration: clusterWide(ADMISSION, OPAQUE),

  DeviceClass: clusterWide(DRA, OPAQUE),
  ResourceSlice: clusterWide(DRA, RESOURCE_SLICE),
  ResourceClaim: namespaced(DRA, RESOURCE_CLAIM),
  ResourceClaimTemplate: namespaced(DRA, RESOURCE_CLAIM_TEMPLATE),

  CSIDriver: clusterWide(STORAGE, OPAQUE),
  CSINode: clusterWide(STORAGE, OPAQUE),
  StorageClass: clusterWide(STORAGE, OPAQUE),
  VolumeAttachment: clusterWide(STORAGE, OPAQUE),
  VolumeAttributesClass: clusterWide(STORAGE, OPAQUE),
  VolumeSnapshotClass: clusterWide(SNAPSHOTS, OPAQUE),
  VolumeSnapshotContent: clusterWide(SNAPSHOTS, OPAQUE),

  APIService: clusterWide(stable('apiregistration.k8s.io'), OPAQUE),
  CertificateSigningRequest: clusterWide(stable('certificates.k8s.io'), OPAQUE),
  CustomResourceDefinition: clusterWide(stable('apiextensions.k8s.io'), DEFINITION),
  FlowSchema: clusterWide(FLOW_CONTROL, OPAQUE),
  PriorityLevelConfiguration: clusterWide(FLOW_CONTROL, OPAQUE),

  ClusterQueue: clusterWide(KUEUE, CLUSTER_QUEUE),
  LocalQueue: namespaced(KUEUE, LOCAL_QUEUE),
  Workload: namespaced(KUEUE, QUEUED_WORKLOAD),
  Cohort: clusterWide(KUEUE, COHORT),
  ResourceFlavor: clusterWide(KUEUE, RESOURCE_FLAVOR),
  WorkloadPriorityClass: clusterWide(KUEUE, OPAQUE),

  // eslint-disable-next-line no-restricted-syntax -- every kind is in this table, which lies above src/nvidia
  ClusterPolicy: clusterWide(addOn('nvidia.com', 'v1'), CLUSTER_POLICY),
  NodeFeatureRule: clusterWide(DISCOVERY, NODE_FEATURE_RULE),
  NodePool: clusterWide(addOn('karpenter.sh', 'v1'), NODE_POOL),
} satisfies Record<string, Row>;

export type Kind = keyof typeof KINDS;

/** An object that has been decoded as one of these kinds. */
export type Typed<K extends Kind> = Of<(typeof KINDS)[K]['shape']> & {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: KubeMetadata;
};

/** Admission policies and their bindings. */
export const POLICY_KINDS = [
  'ValidatingAdmissionPolicy',
  'ValidatingAdmissionPolicyBinding',
  'MutatingAdmissionPolicy',
  'MutatingAdmissionPolicyBinding',
] as const satisfies readonly Kind[];
export type PolicyKind = (typeof POLICY_KINDS)[number];

export const isPolicyKind = (kind: string): kind is PolicyKind => POLICY_KINDS.some((known) => known === kind);

type ObjectType = Pick<KubeObject, 'apiVersion' | 'kind'>;

const isKind = (name: string): name is Kind => Object.hasOwn(KINDS, name);

/** Undefined also for another project's kind of the same name: Calico has a NetworkPolicy, Kyverno a ClusterPolicy. */
export function kindOf(object: ObjectType): Kind | undefined {
  if (!isKind(object.kind)) {
    return undefined;
  }
  const { group, alias } = KINDS[object.kind];
  const own = groupOf(object);
  return own === group || own === alias ? object.kind : undefined;
}

/** Another project's kind of a name in the table has its group added, as in `NetworkPolicy.projectcalico.org`. */
export function distinctKind(object: ObjectType): string {
  return isKind(object.kind) && !kindOf(object) ? `${object.kind}.${groupOf(object)}` : object.kind;
}

/** Such as ClusterIssuer, and Karpenter's node classes. A kind named just Cluster is usually namespaced. */
const CLUSTER_WIDE_BY_NAME = /^(Cluster[A-Z]\w*|\w+NodeClass)$/;

/** As far as that shows without its CRD. A built-in kind is known also under a group that it has left. */
export function hasClusterWideKind(object: ObjectType): boolean {
  const { kind } = object;
  return isKind(kind) && (kindOf(object) || isBuiltIn(object))
    ? KINDS[kind].clusterWide
    : CLUSTER_WIDE_BY_NAME.test(kind);
}

/** What a request for a kind's objects needs. */
export interface ListedKind extends ApiGroup {
  readonly kind: string;
  readonly plural: string;
}

export function asListed(kind: Kind | ListedKind): ListedKind {
  return typeof kind === 'string' ? { ...KINDS[kind], kind, plural: pluralOf(kind) } : kind;
}

export function listedKindOf(object: ObjectType): ListedKind {
  const { apiVersion, kind } = object;
  const known = kindOf(object);
  const api = known ? KINDS[known] : { versions: apiVersion.split('/').slice(-1), optional: true };
  return { ...api, kind, plural: pluralOf(kind), group: groupOf(object) };
}

/** As RBAC and kubectl name it, such as `daemonsets.apps`. */
export function resourceName(kind: Kind | ListedKind): string {
  const { plural, group } = asListed(kind);
  return [plural, group].filter(Boolean).join('.');
}

/** Right for the kinds in the table, and for most others. */
export function pluralOf(kind: string): string {
  return `${kind
    .toLowerCase()
    .replace(/(?<![aeiou])y$/, 'ie')
    .replace(/ss$/, 'sse')}s`;
}
