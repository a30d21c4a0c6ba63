import { Enforcement } from './isolation';
import { NetworkPeer } from './network-peer';

/** Who installs the drivers and the device plugin. */
export enum GpuStack {
  /** NVIDIA's GPU Operator, configured through `operatorValues` and two ConfigMaps. */
  OPERATOR = 'OPERATOR',
  /** Something else, such as GKE, EKS or AKS. Nothing is emitted for the operator. */
  EXTERNAL = 'EXTERNAL',
}

/** How GPUs are handed to pods. */
export enum Allocation {
  /** As extended resources, such as `nvidia.com/gpu`. */
  DEVICE_PLUGIN = 'DEVICE_PLUGIN',
  /** As claims, through Dynamic Resource Allocation. Needs Kubernetes 1.34. */
  DRA = 'DRA',
}

/** Fixes the version of one of NVIDIA's components. */
export interface VersionPin {
  /**
   * The image tag, such as `v26.7.0`. It is what gets checked for published container escapes.
   * @default - the chart's
   */
  readonly version?: string;
  /**
   * The image digest, `sha256:` and 64 hex digits.
   * @default - the tag decides
   */
  readonly digest?: string;
}

/** How the GPU Operator is installed. */
export interface OperatorOptions {
  /**
   * The operator's own image. Install the chart of the same version.
   * @default - the chart's
   */
  readonly pin?: VersionPin;
  /**
   * The driver's image.
   * @default - the chart's
   */
  readonly driver?: VersionPin;
  /**
   * The container toolkit's image or, if it is preinstalled, the version on the hosts.
   * @default - the chart's
   */
  readonly toolkit?: VersionPin;
  /**
   * The hosts come with a driver.
   * @default false
   */
  readonly driverPreinstalled?: boolean;
  /**
   * The hosts come with the container toolkit, which our values then cannot harden.
   * @default false
   */
  readonly toolkitPreinstalled?: boolean;
  /**
   * Reboot a node to switch MIG on or off, as some clouds require.
   * @default - false, unless the cluster sets `gke`
   */
  readonly rebootForMig?: boolean;
  /**
   * Inject devices through CDI. Without it they are injected through volume mounts.
   * @default - true, unless the operator is pinned to a version before 25.10
   */
  readonly cdi?: boolean;
  /**
   * Device plugin configs of your own, by key, for nodes that still name them. A missing key stops the plugin.
   * @default - none
   */
  readonly extraPluginConfigs?: Record<string, unknown>;
  /**
   * The same for MIG configs. Each is a list of entries, as under `mig-configs`.
   * @default - none
   */
  readonly extraMigConfigs?: Record<string, unknown>;
  /**
   * Your own Helm values. Lists are joined with ours, and a contradiction stops synthesis.
   * @default - none
   */
  readonly values?: Record<string, unknown>;
}

/** Props of a `GpuCluster`. */
export interface GpuClusterProps {
  /** The cluster's version, such as `1.34`. It decides which API versions are emitted. */
  readonly kubernetesVersion: string;
  /**
   * Where the cluster runs, for tenants that require a region.
   * @default - not stated
   */
  readonly region?: string;
  /**
   * What admission does with a request that breaks a rule. Kubernetes 1.28 and 1.29 need `OFF`.
   * @default Enforcement.DENY
   */
  readonly enforcement?: Enforcement;
  /**
   * Place pods that ask only for a GPU, through a MutatingAdmissionPolicy.
   * Needs Kubernetes 1.36, or 1.34 with that feature switched on.
   * @default false
   */
  readonly mutation?: boolean;
  /**
   * Admit a GPU pod without a selector, if it tolerates only granted pools that one quota counts.
   * Taints alone then keep it from other GPU nodes. It does not apply to tenants with `NODE` isolation.
   * @default false
   */
  readonly allowTolerationOnly?: boolean;
  /**
   * Give each pool a RuntimeClass, `gpu-tenancy-pool-<pool>`, that places the pods which name it.
   * The value is your container runtime's ordinary handler, such as `runc`.
   * @default - no such classes
   */
  readonly poolRuntimeHandler?: string;
  /**
   * Who installs the drivers and the device plugin.
   * @default GpuStack.OPERATOR
   */
  readonly gpuStack?: GpuStack;
  /**
   * How GPUs are handed to pods.
   * @default Allocation.DEVICE_PLUGIN
   */
  readonly allocation?: Allocation;
  /**
   * The GPU Operator's namespace. Its install creates it.
   * @default "gpu-operator"
   */
  readonly operatorNamespace?: string;
  /**
   * How the GPU Operator is installed.
   * @default - it installs the driver and toolkit in the chart's versions
   */
  readonly operator?: OperatorOptions;
  /**
   * The existing namespace that holds the records of the cluster and its pools.
   * @default - the operator's; kube-system with an external stack
   */
  readonly recordNamespace?: string;
  /**
   * Use OpenShift's NodeFeatureRule and DNS, and name whole images in `clusterPolicyPatch`.
   * @default false
   */
  readonly openShift?: boolean;
  /**
   * The cluster is on GKE. Pods on GPU pools tolerate GKE's own taint, and the operator gets the values that it needs there.
   * With an external stack, shares and slices are named `nvidia.com/gpu`.
   * @default false
   */
  readonly gke?: boolean;
  /**
   * The prefix of the `pool` label on nodes, such as `node-restriction.kubernetes.io`.
   * @default "gpu-tenancy"
   */
  readonly nodeLabelPrefix?: string;
  /**
   * The prefix of the `pool` taint on nodes.
   * @default "gpu-tenancy"
   */
  readonly nodeTaintPrefix?: string;
  /**
   * Namespaces whose pods may take GPUs on any pool, besides kube-system and the operator's.
   * @default - no others
   */
  readonly systemNamespaces?: string[];
  /**
   * Keys of taints that tenants may not tolerate, besides those of control planes and clouds' system nodes.
   * @default - no others
   */
  readonly reservedTaints?: string[];
  /**
   * The cluster's `globalDefault` PriorityClass. Kubernetes writes it into pods, which are refused unless it is named here.
   * @default - the cluster has none
   */
  readonly defaultPriorityClass?: string;
  /**
   * Priority classes that every tenant may use.
   * @default - none
   */
  readonly allowedPriorityClasses?: string[];
  /**
   * Runtime classes that every tenant may use.
   * @default - only `nvidia`, and only where our values harden the container toolkit
   */
  readonly allowedRuntimeClasses?: string[];
  /**
   * Where every tenant's pods may send DNS queries.
   * @default - `NetworkPeer.kubeDns()`, or `NetworkPeer.openShiftDns()` on OpenShift
   */
  readonly dns?: NetworkPeer[];
  /**
   * Labels for every object, as on any chart.
   * @default - none
   */
  readonly labels?: Record<string, string>;
  /**
   * As on any chart. It affects only objects that you add: ours have fixed names.
   * @default false
   */
  readonly disableResourceNameHashes?: boolean;
}
