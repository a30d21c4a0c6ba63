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

/**
 * Fixes the version of one of NVIDIA's components.
 *
 * A toolkit before 1.19.1 or an operator before 26.3.2 has a published container escape, which crosses `DEVICE`
 * isolation. Such a version stops synthesis, in a pin or in `operator.values`, unless you acknowledge
 * `container-escape`. The list of escapes is as recent as this library. The driver's own flaws, and versions that you
 * do not state, are not checked.
 */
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
   *
   * On OpenShift the pin is checked but not installed, since the Subscription decides the version.
   * @default - the chart's
   */
  readonly pin?: VersionPin;
  /**
   * The driver's image.
   *
   * It applies to the whole cluster. Drivers after branch 580 ignore the V100 and the Pascal cards, and the chart's
   * driver is newer than that from operator 26.7.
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
   * Your own Helm values, which are merged with ours. Maps are merged, lists are joined, and `env` entries are matched
   * by name. A value that contradicts or would undo ours, such as `devicePlugin.enabled: false`, stops synthesis.
   *
   * Three of our settings are only defaults, which yours replace. First, the operator and discovery's `master` and `gc`
   * tolerate the pools but prefer other nodes, so that they start where every node is in a pool. If you have other
   * nodes, set their `tolerations` to tolerate only those, which keeps the operator's token off tenants' nodes. Second,
   * with `Nodes.named`, `node-feature-discovery.postDeleteCleanup` is false, so that an uninstall leaves nodes their
   * labels and taints. Third, `ccManager.defaultMode` is `off` where every sandbox is `kata-qemu-nvidia-gpu`.
   *
   * If you run Node Feature Discovery yourself (`nfd.enabled: false`), give it the `node-feature-discovery` section of
   * the values. With `Nodes.named`, confirm that by setting `node-feature-discovery.master.config.enableTaints: true`
   * here.
   * @default - none
   */
  readonly values?: Record<string, unknown>;
}

/** Props of a `GpuCluster`. */
export interface GpuClusterProps {
  /**
   * The cluster's version, such as `1.34`. It decides which API versions are emitted.
   *
   * A version that is newer than those tested is accepted.
   */
  readonly kubernetesVersion: string;
  /**
   * Where the cluster runs, for tenants that require a region.
   * @default - not stated
   */
  readonly region?: string;
  /**
   * What admission does with a request that breaks a rule. It is also the default for every tenant.
   *
   * Kubernetes 1.28 and 1.29 need `OFF`. Everything but admission is then emitted, and isolation rests on placement
   * alone.
   * @default Enforcement.DENY
   */
  readonly enforcement?: Enforcement;
  /**
   * Place pods that ask only for a GPU, through a MutatingAdmissionPolicy.
   *
   * It needs Kubernetes 1.36, or 1.34 or 1.35 with `--feature-gates=MutatingAdmissionPolicy=true` and
   * `--runtime-config=admissionregistration.k8s.io/v1beta1=true`. It skips tenants whose admission is held back.
   *
   * A pod goes to the tenant's pool that offers its resource. Where two do, it goes to the grant marked `isDefault`.
   * Every other pod of a `NODE` tenant goes to its CPU pool, or else to its only or default pool. On a group, a pod may
   * land on any of the pools; if it has a required node affinity of its own, it goes to the first that fits.
   *
   * The pod's own selector and required affinity are followed as far as the declaration tells a pool's labels: its
   * product, named nodes, extra labels and Karpenter requirements. The labels of isolated tenants' pools are not
   * compared. A pod is refused if it matches no granted pool, or names a host that may be in several.
   * @default false
   */
  readonly mutation?: boolean;
  /**
   * Admit a GPU pod without a selector, if it tolerates only granted pools that one quota counts. Taints alone then
   * keep it from other GPU nodes. It does not apply to tenants with `NODE` isolation.
   *
   * Such a pod can land on a GPU node outside every pool, or on one that lacks its taint. Every pool that it could
   * reach must have what it asks for, so pools that share one taint must all be granted, as a group.
   * @default false
   */
  readonly allowTolerationOnly?: boolean;
  /**
   * Let every tenant's admins, members and viewers see the pools and their holders in `gpu-tenancy usage` and `why`.
   *
   * For that they may read every pod, with the values of its `env`, every node and quota, and the whole declaration.
   * They get no Secret and no log.
   * @default false
   */
  readonly shareUsage?: boolean;
  /**
   * Give each pool a RuntimeClass, `gpu-tenancy-pool-<pool>`, that places the pods which name it. The value is your
   * container runtime's ordinary handler, such as `runc`.
   *
   * A pod that needs its pool's priority class must still name that.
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
   *
   * The rule then has the group `nfd.openshift.io`, and is in `openshift-nfd`. The operator refuses a version without
   * its repository, so the patch gives NVIDIA's. For a mirror, set `repository` in `operator.values`.
   * @default false
   */
  readonly openShift?: boolean;
  /**
   * The cluster is on GKE. Pods on GPU pools tolerate GKE's own taint, and the operator gets the values that it needs
   * there. With an external stack, shares and slices are named `nvidia.com/gpu`.
   *
   * The taint is `nvidia.com/gpu=present:NoSchedule`, and GKE adds its toleration only to pods that ask for
   * `nvidia.com/gpu`. The values add the ResourceQuota without which GKE admits no critical pod, which needs operator
   * 26.3. From Kubernetes 1.33 they set the toolkit's `RUNTIME_CONFIG_SOURCE=file`. With `driverPreinstalled` they look
   * for the driver and toolkit in `/home/kubernetes/bin/nvidia`.
   * @default false
   */
  readonly gke?: boolean;
  /**
   * The prefix of the `pool` label on nodes, such as `node-restriction.kubernetes.io`.
   *
   * A kubelet cannot set a label under that prefix, so a node cannot register with another pool's label. For the same
   * reason, most provisioners cannot set it. `Nodes.named` undoes the protection, since discovery must then be allowed
   * the prefix, and also takes labels from files on each node.
   * @default "gpu-tenancy"
   */
  readonly nodeLabelPrefix?: string;
  /**
   * The prefix of the `pool` taint on nodes.
   *
   * After it changes, nodes may keep their old taint for a while. So admission refuses a toleration of any key that
   * ends in `/pool`, unless its value names a granted pool. If other nodes have such a taint, declare them as a pool
   * with `Nodes.existing`, and grant it.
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
   * The cluster's `globalDefault` PriorityClass. Kubernetes writes it into pods, which are refused unless it is named
   * here.
   *
   * If its value is above 0, its pods can preempt those that carry a pool's class.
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
