// The declaration as plain data. These shapes are stored in users' repositories and clusters (see records.ts):
// add optional fields freely, but a rename or a change of meaning needs a new format version and a migration.
import type { Exceptions } from './exceptions';
import { IsolationLevel } from './isolation-levels';
import { Taint } from './syntax';
import { Division } from '../hardware/division';
import { GpuSpec } from '../hardware/gpu-spec';
import { Counts, Labels } from '../kube/object';

/** Reasons by finding id. */
export type Acknowledgements = Readonly<Record<string, string>>;

export type EnforcementMode = 'DENY' | 'WARN' | 'AUDIT' | 'OFF';

export type { Taint };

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
  /** What one node offers to pods. */
  readonly nodeSize?: { readonly cores: number; readonly kibibytes: number };
  /** Other extended resources of each node. */
  readonly extraResources: Counts;
  readonly extraLabels: Labels;
  readonly extraTaints: readonly Taint[];
  readonly tainted: boolean;
  readonly sandboxRuntimeClass?: string;
  /** Its tenants may form ComputeDomains. */
  readonly multiNodeNvLink?: true;
  /** Kueue's queues that something else creates send pods here. */
  readonly externalQueues?: true;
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
  /**
   * Set on each part of a grant on a group. The amounts are then one cap over all the parts, and `guaranteed` is empty.
   */
  readonly group?: {
    readonly name: string;
    /** This pool's place in the group, from 0. */
    readonly rank: number;
    /** On the group as a whole. */
    readonly guaranteed: Counts;
  };
}

/** Devices beyond a tenant's grants, for one namespace. Its times are in UTC, to the second. */
export interface LoanModel {
  readonly name: string;
  readonly pool: string;
  readonly namespace: string;
  readonly amounts: Counts;
  readonly from?: string;
  /** The first moment that is outside it. */
  readonly until: string;
  readonly reason: string;
}

export interface PortModel {
  readonly protocol: 'TCP' | 'UDP' | 'SCTP';
  readonly port: number;
  readonly endPort?: number;
}

/** Some of a tenant's pods. What is absent narrows nothing. */
export interface PodScope {
  readonly namespace?: string;
  readonly podLabels?: Labels;
}

export type PeerModel =
  | { readonly kind: 'tenant'; readonly name: string; readonly pods?: PodScope }
  | { readonly kind: 'namespace'; readonly name: string; readonly podLabels: Labels }
  | { readonly kind: 'cidr'; readonly cidr: string; readonly except: readonly string[] };

/** One opening in a tenant's default-deny, for its pods in that scope. No ports means every port. */
export interface NetworkRule extends PodScope {
  readonly peer: PeerModel;
  readonly ports: readonly PortModel[];
}

export interface Subjects {
  readonly groups: readonly string[];
  readonly users: readonly string[];
  readonly serviceAccounts: ReadonlyArray<{ readonly namespace: string; readonly name: string }>;
}

/** What one namespace has in place of its tenant's values. Read it through environments.ts. */
export interface EnvironmentModel {
  readonly namespace: string;
  readonly admins?: Subjects;
  readonly members?: Subjects;
  readonly viewers?: Subjects;
  readonly quota?: Pick<TenantModel, 'caps' | 'defaultRequests' | 'defaultLimits'>;
  readonly isolated?: true;
}

export interface TenantModel {
  readonly name: string;
  /** The first is the tenant's own; it holds the record. */
  readonly namespaces: readonly string[];
  /** Sorted by namespace. */
  readonly environments?: readonly EnvironmentModel[];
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
  /** Sorted by name. */
  readonly loans?: readonly LoanModel[];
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

export interface PriorityLevelModel {
  /** That of its PriorityClass. */
  readonly name: string;
  readonly value: number;
  readonly preempts: boolean;
  /** Something else creates the class. */
  readonly existing: boolean;
}

/** Which of a tenant's grants a quota tells apart, by their pools' plain classes. `selectorOf` has the exact scope. */
export interface QuotaScope {
  /** `NotIn` also counts pods without a class, such as those that were there before the tenant's second pool. */
  readonly operator: 'In' | 'NotIn';
  readonly classes: readonly string[];
  /** What the pool's device pods must carry. Those of the default grant need nothing. */
  readonly requiredClass?: string;
}

/**
 * Where an earlier release set a cluster up otherwise than its declaration would today. Reading works it out, from the
 * release's file in src/releases, and no record holds it. What is absent is as it is today.
 */
export interface EarlierSetup {
  /** The text of each record, by its kind and its object's name. */
  readonly records?: ReadonlyMap<string, string>;
  /** By tenant, and then by pool. */
  readonly quotaScopes?: ReadonlyMap<string, ReadonlyMap<string, QuotaScope>>;
  /** A pool's quota listed only the classes of its `QuotaScope`, and so lost the pods of any other. */
  readonly countsListedClasses?: boolean;
  /** The tenants whose admins could bind roles to anyone, which was no exception then. */
  readonly delegating?: ReadonlySet<string>;
  /** The name of each pool's priority class. */
  readonly poolClasses?: ReadonlyMap<string, string>;
  /** A tenant's namespaces are open to each other by name, however many they are. */
  readonly namesEverySibling?: boolean;
  /** Its alerts expected an exporter on every MIG pool, also where DRA leaves it no card to claim. */
  readonly measuresEveryMigPool?: boolean;
  /** A Karpenter NodePool starts the machines that it names, even if they are not its pool's hardware. */
  readonly startsAnyHardware?: boolean;
}

/** Props that shape what is written, and that no checker reads. Releases before 0.3.0 recorded none of them. */
export interface Trimmings {
  /** On every object. */
  readonly labels?: Labels;
  /** A digest of the user's own Helm values, which may hold secrets. */
  readonly operatorValues?: string;
  /** Set where there are PrometheusRules. */
  readonly prometheusLabels?: Labels;
  /** Set where there is a dashboard. */
  readonly dashboardLabels?: Labels;
  readonly extraMetrics?: Labels;
}

export interface ClusterSettings {
  readonly name: string;
  /** The version of the library that wrote the output. */
  readonly writtenBy: string;
  /** Set where that was an earlier release. */
  readonly earlier?: EarlierSetup;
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
  /** Every tenant may read the nodes, pods, quotas and records of the whole cluster. */
  readonly shareUsage?: boolean;
  /** Set where each pool has a RuntimeClass that places pods on it. */
  readonly poolRuntimeHandler?: string;
  readonly systemNamespaces: readonly string[];
  readonly reservedTaints: readonly string[];
  readonly defaultPriorityClass?: string;
  readonly priorityClasses: readonly string[];
  /** Sorted by name. */
  readonly priorityLevels?: readonly PriorityLevelModel[];
  readonly runtimeClasses: readonly string[];
  readonly dns: readonly NetworkRule[];
  readonly queueing?: QueueingModel;
  readonly monitoring?: MonitoringModel;
  readonly trimmings?: Trimmings;
  readonly acknowledged: Acknowledgements;
}

/** Immutable. Pools and tenants are sorted by name, and a tenant's grants by pool. */
export interface ClusterModel {
  readonly settings: ClusterSettings;
  readonly pools: readonly PoolModel[];
  readonly tenants: readonly TenantModel[];
}
