// The declaration as plain data. These shapes are stored in users' repositories and clusters (see records.ts):
// add optional fields freely, but a rename or a change of meaning needs a new format version and a migration.
import { GpuSpec, MigLayout } from '../hardware/gpu-spec';

export type Labels = Readonly<Record<string, string>>;
export type Counts = Readonly<Record<string, number>>;
/** Reasons by finding id. */
export type Acknowledgements = Readonly<Record<string, string>>;

export type IsolationLevel = 'NONE' | 'DEVICE' | 'NODE' | 'CLUSTER';
export type EnforcementMode = 'DENY' | 'WARN' | 'AUDIT' | 'OFF';

export interface Taint {
  readonly key: string;
  readonly value: string;
  readonly effect: 'NoSchedule' | 'PreferNoSchedule' | 'NoExecute';
}

export interface NodeRequirement {
  readonly key: string;
  readonly operator: 'In';
  readonly values: readonly string[];
}

export interface KarpenterNodes {
  readonly kind: 'karpenter';
  readonly count: number;
  readonly nodeClassRef: { readonly group: string; readonly kind: string; readonly name: string };
  /** The user's own. Those for the pool's card and count are added to them. */
  readonly requirements: readonly NodeRequirement[];
  readonly startupTaints?: readonly Taint[];
}

export type NodeSource =
  | { readonly kind: 'named' | 'manifests'; readonly names: readonly string[] }
  | { readonly kind: 'provisioned'; readonly count: number }
  | { readonly kind: 'existing'; readonly count: number; readonly labels: Labels; readonly taints: readonly Taint[] }
  | KarpenterNodes;

/** How a node's GPUs are divided: everything that decides its two config keys. */
export interface Division {
  readonly kind: 'whole' | 'mig' | 'time-sliced' | 'mps' | 'cpu';
  /** One layout for every GPU, or one for each. An empty layout leaves its GPU whole. */
  readonly layouts?: readonly MigLayout[];
  /** Shares of each GPU, or of each slice in a MIG pool. */
  readonly replicas?: number;
  /** Shares keep the name of what they share, without `.shared`. */
  readonly unrenamed?: boolean;
}

export interface PoolModel {
  readonly name: string;
  readonly division: Division;
  /** Earlier divisions whose config keys stay available. */
  readonly retained: readonly Division[];
  readonly gpu?: GpuSpec;
  readonly gpusPerNode: number;
  readonly nodes: NodeSource;
  /** What an external stack advertises, where it differs from NVIDIA's name. */
  readonly resourceName?: string;
  /** Other extended resources of each node. */
  readonly extraResources: Counts;
  readonly extraLabels: Labels;
  readonly extraTaints: readonly Taint[];
  readonly tainted: boolean;
  readonly sandboxRuntimeClass?: string;
  /** The isolated tenant that brought this pool along. */
  readonly owner?: string;
  readonly acknowledged: Acknowledgements;
}

/** Amounts are keyed by unit: `gpus`, `shares`, a MIG profile, or an extended resource's name. */
export interface GrantModel {
  readonly pool: string;
  readonly amounts: Counts;
  readonly guaranteed: Counts;
  /** Amounts by namespace. */
  readonly split?: Readonly<Record<string, Counts>>;
  readonly isDefault: boolean;
  /** Set on each part of a grant on a group. The amounts are then one cap over all the parts, and `guaranteed` is empty. */
  readonly group?: {
    readonly name: string;
    /** This pool's place in the group, from 0. */
    readonly rank: number;
    /** On the group as a whole. */
    readonly guaranteed: Counts;
  };
}

export interface PortModel {
  readonly protocol: 'TCP' | 'UDP' | 'SCTP';
  readonly port: number;
  readonly endPort?: number;
}

export type PeerModel =
  | { readonly kind: 'tenant'; readonly name: string }
  | { readonly kind: 'namespace'; readonly name: string; readonly podLabels: Labels }
  | { readonly kind: 'cidr'; readonly cidr: string; readonly except: readonly string[] };

/** One opening in a tenant's default-deny. No ports means every port. */
export interface NetworkRule {
  readonly peer: PeerModel;
  readonly ports: readonly PortModel[];
}

export interface Subjects {
  readonly groups: readonly string[];
  readonly users: readonly string[];
  readonly serviceAccounts: ReadonlyArray<{ readonly namespace: string; readonly name: string }>;
}

/** What a tenant may do beyond the closed defaults. */
export interface Exceptions {
  readonly capabilities: readonly string[];
  readonly priorityClasses: readonly string[];
  readonly runtimeClasses: readonly string[];
  readonly deviceClasses: readonly string[];
  readonly networkAttachments: readonly string[];
  readonly volumeTypes: readonly string[];
  readonly annotations: readonly string[];
  readonly externalIps: readonly string[];
  readonly csiDrivers: readonly string[];
  readonly networkAnnotations: readonly string[];
  readonly drainBlockers: readonly string[];
  readonly nodePorts: boolean;
  readonly loadBalancers: boolean;
}

export interface TenantModel {
  readonly name: string;
  /** The first is the tenant's own; it holds the record. */
  readonly namespaces: readonly string[];
  readonly createNamespace: boolean;
  readonly namespaceLabels: Labels;
  readonly namespaceAnnotations?: Labels;
  readonly trustDomain?: string;
  readonly isolation: IsolationLevel;
  readonly region?: string;
  readonly admins: Subjects;
  readonly members?: Subjects;
  readonly viewers: Subjects;
  /** The ClusterRole that admins get in place of `admin`. */
  readonly adminRole?: string;
  readonly extraClusterRoles: readonly string[];
  readonly podSecurity: 'baseline' | 'restricted';
  /** The runtime class that every pod must use. */
  readonly runtimeClass?: string;
  /** ResourceQuota keys other than GPUs, with canonical quantities. */
  readonly caps: Labels;
  /** Requests for containers that state none. */
  readonly defaultRequests: Labels;
  /** Limits for containers that state none. */
  readonly defaultLimits?: Labels;
  readonly allowed: Exceptions;
  /** False where its admins may not pass their rights on. */
  readonly delegation?: false;
  readonly suspended?: true;
  readonly internalTraffic: boolean;
  readonly ingress: readonly NetworkRule[];
  readonly egress: readonly NetworkRule[];
  readonly enforcement: {
    readonly admission: EnforcementMode;
    readonly podSecurity: EnforcementMode;
    readonly network: boolean;
    readonly quota: boolean;
  };
  readonly grants: readonly GrantModel[];
  /** Its weight in Kueue's fair sharing. */
  readonly queueWeight?: number;
  /** Workloads that name no queue go to that of its default pool. */
  readonly defaultQueue?: boolean;
  readonly acknowledged: Acknowledgements;
}

export interface Pin {
  readonly version?: string;
  readonly digest?: string;
}

export interface OperatorModel {
  readonly operator: Pin;
  readonly driver: Pin;
  readonly toolkit: Pin;
  readonly driverPreinstalled: boolean;
  readonly toolkitPreinstalled: boolean;
  readonly rebootForMig: boolean;
  readonly cdi: boolean;
  /** The user's own configs, by key. No pool names them. */
  readonly extraPluginConfigs?: Readonly<Record<string, object>>;
  readonly extraMigConfigs?: Readonly<Record<string, object>>;
}

export interface QueueingModel {
  /** WorkloadPriorityClass values by name. */
  readonly priorities: Counts;
  /** Resources that pods may request and queues do not ration. */
  readonly unrationed: readonly string[];
  /** The longest that a pod may keep its devices once it is told to stop. */
  readonly maxGraceSeconds: number;
  /** The pools that are queued. Absent where all with GPUs are. */
  readonly pools?: readonly string[];
}

export interface MonitoringModel {
  /** Where the rules and the dashboard are. */
  readonly namespace: string;
  readonly runbookUrl: string;
  readonly disabledAlerts: readonly string[];
  readonly idleMinutes: number;
  readonly residueMib: number;
  readonly refusalBurst: number;
}

export interface ClusterSettings {
  readonly name: string;
  /** The version of the library that wrote the output. */
  readonly writtenBy: string;
  /** Such as `1.34`. */
  readonly kubernetesVersion: string;
  readonly region?: string;
  readonly gpuStack: 'OPERATOR' | 'EXTERNAL';
  readonly allocation: 'DEVICE_PLUGIN' | 'DRA';
  readonly operatorNamespace: string;
  readonly recordNamespace: string;
  readonly operator: OperatorModel;
  readonly openShift: boolean;
  readonly gke?: boolean;
  readonly nodeLabelPrefix: string;
  readonly nodeTaintPrefix: string;
  readonly enforcement: EnforcementMode;
  readonly mutation: boolean;
  /** A pod that tolerates only granted pools needs no selector. */
  readonly tolerationOnly?: boolean;
  /** Set where each pool has a RuntimeClass that places pods on it. */
  readonly poolRuntimeHandler?: string;
  readonly systemNamespaces: readonly string[];
  readonly reservedTaints: readonly string[];
  readonly defaultPriorityClass?: string;
  readonly priorityClasses: readonly string[];
  readonly runtimeClasses: readonly string[];
  readonly dns: readonly NetworkRule[];
  readonly queueing?: QueueingModel;
  readonly monitoring?: MonitoringModel;
  readonly acknowledged: Acknowledgements;
}

/** Immutable. Pools and tenants are sorted by name, and a tenant's grants by pool. */
export interface ClusterModel {
  readonly settings: ClusterSettings;
  readonly pools: readonly PoolModel[];
  readonly tenants: readonly TenantModel[];
}
