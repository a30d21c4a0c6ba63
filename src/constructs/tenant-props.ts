import { Size } from 'cdk8s';
import { IRoleSubject } from './cdk8s-plus-types';
import { DrainBlocker, Enforcement, Isolation, PodSecurity } from './isolation';

/** A service account, usually of a CI system or a GitOps controller. */
export interface ServiceAccountReference {
  /** Its name. */
  readonly name: string;
  /**
   * Its namespace.
   * @default - the tenant's own; in `addNamespace`, the one that is added
   */
  readonly namespace?: string;
}

/** Caps on things other than GPUs. Each applies to each namespace by itself. */
export interface TenantQuota {
  /**
   * The sum of its pods' CPU requests, in cores. `Cores.of` gives those of a cdk8s-plus `Cpu`.
   *
   * A cap on CPU or memory comes with a LimitRange, so that a container without a request, such as an injected sidecar,
   * gets a default instead of being refused.
   * @default - no cap
   */
  readonly cpu?: number;
  /**
   * The sum of its pods' memory requests.
   * @default - no cap
   */
  readonly memory?: Size;
  /**
   * The sum of its pods' memory limits. Without it, a pod that requests little can use all the memory of a shared node.
   * @default - no cap
   */
  readonly memoryLimit?: Size;
  /**
   * The sum of its pods' requests for the nodes' own disks.
   * @default - no cap
   */
  readonly ephemeralStorage?: Size;
  /**
   * The sum of its volume claims.
   * @default - no cap
   */
  readonly storage?: Size;
  /**
   * The most objects of a resource, such as `{ pods: 200, 'jobs.batch': 50, 'services.loadbalancers': 1 }`.
   * @default - no caps
   */
  readonly objects?: Record<string, number>;
  /**
   * With a `cpu` cap, the request of a container that states none, in cores.
   * @default 0.1
   */
  readonly defaultCpuRequest?: number;
  /**
   * With a `memory` cap, the request of a container that states none.
   * @default Size.mebibytes(128)
   */
  readonly defaultMemoryRequest?: Size;
  /**
   * With a `memoryLimit`, the limit of a container that states none. A container that requests more must state its own.
   * @default Size.gibibytes(1)
   */
  readonly defaultMemoryLimit?: Size;
}

/** Holds controls back for a tenant whose workloads are already running. */
export interface Adoption {
  /**
   * What our admission policies do in its namespaces.
   * @default - the cluster's `enforcement`
   */
  readonly admission?: Enforcement;
  /**
   * What Pod Security does in its namespaces.
   *
   * With `AUDIT` or `WARN`, the namespaces get those labels instead of `enforce`.
   * @default Enforcement.DENY
   */
  readonly podSecurity?: Enforcement;
  /**
   * Whether its network policies are emitted.
   * @default true
   */
  readonly network?: boolean;
  /**
   * Whether its quota caps anything.
   * @default true
   */
  readonly quota?: boolean;
}

/** Who holds the roles of a tenant, or of one of its namespaces. */
export interface TenantPeople {
  /**
   * Groups with the `admin` role in its namespaces.
   * @default - none
   */
  readonly adminGroups?: string[];
  /**
   * Users with the `admin` role.
   * @default - none
   */
  readonly adminUsers?: string[];
  /**
   * Service accounts with the `admin` role.
   *
   * Whoever administers a namespace can mint the tokens of its service accounts, so do not keep these in an untrusted
   * tenant's namespace.
   * @default - none
   */
  readonly adminServiceAccounts?: ServiceAccountReference[];
  /**
   * The same as cdk8s-plus users, groups and service accounts.
   * @default - none
   */
  readonly admins?: IRoleSubject[];
  /**
   * Groups with the `edit` role: they run workloads, and hand out no rights.
   * @default - none
   */
  readonly memberGroups?: string[];
  /**
   * Users with the `edit` role.
   * @default - none
   */
  readonly memberUsers?: string[];
  /**
   * Service accounts with the `edit` role, such as that of a pipeline that deploys.
   * @default - none
   */
  readonly memberServiceAccounts?: ServiceAccountReference[];
  /**
   * The same as cdk8s-plus users, groups and service accounts.
   * @default - none
   */
  readonly members?: IRoleSubject[];
  /**
   * Groups with the `view` role.
   * @default - none
   */
  readonly viewerGroups?: string[];
  /**
   * Users with the `view` role.
   * @default - none
   */
  readonly viewerUsers?: string[];
  /**
   * Service accounts with the `view` role.
   * @default - none
   */
  readonly viewerServiceAccounts?: ServiceAccountReference[];
  /**
   * The same as cdk8s-plus users, groups and service accounts.
   * @default - none
   */
  readonly viewers?: IRoleSubject[];
}

/** Props of a `GpuTenant`. */
export interface GpuTenantProps extends TenantPeople {
  /**
   * The least separation that it accepts from tenants in other trust domains.
   * @default - Isolation.DEVICE; Isolation.NODE for an `IsolatedGpuTenant`
   */
  readonly isolation?: Isolation;
  /**
   * Tenants with the same trust domain may share anything.
   * @default - it trusts no one
   */
  readonly trustDomain?: string;
  /**
   * The region that its cluster must be in.
   * @default - any
   */
  readonly region?: string;
  /**
   * A ClusterRole of your own that its admins get in place of `admin`.
   *
   * They then lack `gpu-tenancy-debug`, which otherwise allows `kubectl debug` and resizing a pod in place. The binding
   * is named `<namespace>.<role>`, so prune the earlier `<namespace>-admins`.
   * @default 'admin'
   */
  readonly adminRole?: string;
  /**
   * ClusterRoles that its admins also get in its namespaces, such as an operator's that does not aggregate to `admin`.
   * @default - none
   */
  readonly extraClusterRoles?: string[];
  /**
   * Namespaces besides the one named after its id, with the same people and caps. `addNamespace` adds one that differs.
   * @default - none
   */
  readonly extraNamespaces?: string[];
  /**
   * Emit its Namespaces. If something else creates them, it must set `namespaceMetadata()` on them.
   * @default true
   */
  readonly createNamespace?: boolean;
  /**
   * Labels of your own for its namespaces, such as a mesh's.
   * @default - none
   */
  readonly namespaceLabels?: Record<string, string>;
  /**
   * Annotations of your own for its namespaces, such as a display name.
   * @default - none
   */
  readonly namespaceAnnotations?: Record<string, string>;
  /**
   * Caps on CPU, memory, storage and objects.
   * @default - only GPUs are capped
   */
  readonly quota?: TenantQuota;
  /**
   * The Pod Security level of its namespaces.
   * @default PodSecurity.BASELINE
   */
  readonly podSecurity?: PodSecurity;
  /**
   * A runtime class that every one of its pods must use, such as a Kata or gVisor sandbox.
   * @default - none; for an `IsolatedGpuTenant`, its `sandboxRuntimeClass`
   */
  readonly runtimeClass?: string;
  /**
   * Let its pods reach each other. Turn it off where the tenant's own policies separate its users, as JupyterHub's do.
   * @default true
   */
  readonly allowInternalTraffic?: boolean;
  /**
   * Capabilities that its containers may add beyond Pod Security's baseline, such as `IPC_LOCK` for RDMA.
   *
   * These may be allowed: `IPC_LOCK`, `IPC_OWNER`, `LEASE`, `NET_BROADCAST`, `SYS_NICE`, `SYS_PTRACE`, `SYS_RESOURCE`,
   * and with a warning `NET_ADMIN` and `NET_RAW`.
   *
   * Pod Security cannot exempt one capability. So the namespace is labelled `privileged`, and our own policy enforces
   * the rest of `baseline` as of the cluster's `kubernetesVersion`. Scanners that read only the label will report the
   * namespace as privileged. It cannot be combined with `PodSecurity.RESTRICTED`, or with a cluster whose `enforcement`
   * is `OFF`.
   * @default - none
   */
  readonly allowedCapabilities?: string[];
  /**
   * Priority classes that it may use, besides the cluster's.
   * @default - none
   */
  readonly allowedPriorityClasses?: string[];
  /**
   * Runtime classes that it may use, besides the cluster's.
   * @default - none
   */
  readonly allowedRuntimeClasses?: string[];
  /**
   * DRA device classes, other than NVIDIA's GPUs, that its own claims may name.
   *
   * Synthesis cannot tell whether a class of your own selects GPUs.
   * @default - none
   */
  readonly allowedDeviceClasses?: string[];
  /**
   * Secondary networks that its pods may attach, as `name` or `namespace/name`. Network policies do not cover them.
   *
   * In Multus's annotations, a pod spells each as it is here, with an optional `@interface`, separated by commas.
   * Multus's JSON form is refused, since it can also choose addresses and routes. GKE's `networking.gke.io/interfaces`
   * takes a list of `{"interfaceName": "eth1", "network": "rdma-0"}`, with those two keys in that order; its network
   * `default` is always allowed.
   * @default - none
   */
  readonly allowedNetworkAttachments?: string[];
  /**
   * Inline volume types that the node fetches for the pod, such as `nfs`.
   * @default - none; volume claims always work
   */
  readonly allowedVolumeTypes?: string[];
  /**
   * Runtime annotations that its pods may carry, such as `io.katacontainers.config.hypervisor.default_memory`.
   * @default - none
   */
  readonly allowedRuntimeAnnotations?: string[];
  /**
   * CSI drivers that its inline volumes may name, such as `nfs.csi.k8s.io`.
   * @default - only those that hand a pod its secrets or identity; volume claims always work
   */
  readonly allowedCsiDrivers?: string[];
  /**
   * Annotations by which its pods may choose their address, such as `cni.projectcalico.org/ipv4pools`.
   * @default - none
   */
  readonly allowedNetworkAnnotations?: string[];
  /**
   * The ways in which its pods with devices may hold up a drain.
   * @default - none
   */
  readonly allowedDrainBlockers?: DrainBlocker[];
  /**
   * Let its admins bind roles to people, and to other namespaces' service accounts. Such a binding outlasts its
   * author's own access.
   *
   * `audit --against` lists every binding for someone who is not declared. With this off, admins can still bind roles
   * to service accounts of the same namespace, which charts need.
   * @default false
   */
  readonly allowDelegation?: boolean;
  /**
   * Let its people make service accounts' tokens that last more than a day, or for ever in a Secret. Such a token
   * outlasts its maker's own access, until the account is deleted.
   * @default false
   */
  readonly allowLongLivedTokens?: boolean;
  /**
   * Admit nothing new, and refuse its people's writes and connections. Its pods go on running, and keep their GPUs.
   *
   * Deleting, evicting and removing finalizers still work, and so do controllers that have their rights in every
   * namespace.
   * @default false
   */
  readonly suspended?: boolean;
  /**
   * Addresses that its Services may list under `externalIPs`.
   * @default - none
   */
  readonly allowedExternalIps?: string[];
  /**
   * Let it create NodePort Services.
   * @default false
   */
  readonly allowNodePorts?: boolean;
  /**
   * Let it create LoadBalancer Services, with the node ports that they take.
   * @default false
   */
  readonly allowLoadBalancers?: boolean;
  /**
   * Accelerators that belong to no pool and that its pods may ask for without a cap, such as `google.com/tpu`.
   * @default - none
   */
  readonly allowedAccelerators?: string[];
  /**
   * Let its pods without a GPU run on a pool that outsiders hold too, where they can leave a neighbour's GPUs without
   * CPU or memory.
   * @default false
   */
  readonly allowPodsWithoutDevices?: boolean;
  /**
   * Let its pods request more of a pool's `nodeSize` than comes with their GPUs, although outsiders hold the pool too.
   * @default false
   */
  readonly allowOversizedPods?: boolean;
  /**
   * The host names that its Ingresses and Gateway API routes may claim. `*.ads.example.com` stands for every name under
   * that domain. No two tenants' hosts may overlap.
   * @default - none
   */
  readonly allowedHosts?: string[];
  /**
   * Let its Ingresses have a default backend, or a rule without a host. That is safe only where it shares no ingress
   * controller's address with another tenant.
   * @default false
   */
  readonly allowHostlessIngresses?: boolean;
  /**
   * Names that its ExternalName Services may lead to, written like `allowedHosts`. An ingress controller forwards there
   * with its own access, so list no name whose address the tenant controls.
   * @default - only the Services of the same namespace
   */
  readonly allowedExternalNames?: string[];
  /**
   * Let its own network policies name the paths that you opened, and its other namespaces. Such a policy keeps a path
   * open after you close it, until you delete the policy.
   * @default false
   */
  readonly allowRepeatedPaths?: boolean;
  /**
   * Storage classes of which its claims may take any free volume, such as a class of local scratch disks.
   * @default - only volumes that are provisioned for its claims, or given to it
   */
  readonly allowedVolumeClasses?: string[];
  /**
   * Holds controls back while its running workloads are brought into line.
   * @default - every control is enforced
   */
  readonly adoption?: Adoption;
}
