// What tenants' pods may not use, and how far the platform may relax that.
import { DOMAIN } from './names';
import { anyOf } from '../util/patterns';

/** Annotations that make a runtime or one of its plugins inject devices or mounts, or reconfigure a sandbox. */
export const DEVICE_ANNOTATIONS = anyOf(
  /^(([^/]+\.)?(cdi\.k8s\.io|nri\.io|noderesource\.dev)|devices\.gke\.io)([/]|$)/,
  /^io\.katacontainers\./,
  /^io\.kubernetes\.cri-o\./,
);

/** Those among them that reconfigure a sandbox or CRI-O, and inject no device. */
export const isGrantableAnnotation = (key: string): boolean =>
  /^io\.(katacontainers|kubernetes\.cri-o)\./.test(key) && !key.endsWith('Devices');

/**
 * Inline volumes that Pod Security's baseline allows although the node fetches them, with its own network and
 * credentials.
 */
export const NODE_FETCHED_VOLUMES = [
  'awsElasticBlockStore',
  'azureDisk',
  'azureFile',
  'cephfs',
  'cinder',
  'fc',
  'flexVolume',
  'gcePersistentDisk',
  'gitRepo',
  'glusterfs',
  'iscsi',
  'nfs',
  'portworxVolume',
  'rbd',
  'vsphereVolume',
];

/** A gitRepo volume runs git as root on the node. */
export const GRANTABLE_VOLUMES = NODE_FETCHED_VOLUMES.filter((type) => type !== 'gitRepo');

/** The priority classes of the cluster's own pods, and those of pools. */
export const isReservedPriorityClass = (name: string): boolean =>
  name.startsWith('system-') || name.startsWith(`${DOMAIN}-`);

/**
 * An allow-list: the others (SYS_ADMIN, SYS_MODULE, SYS_RAWIO, DAC_READ_SEARCH, BPF, PERFMON, ...) reach the host or
 * every process on it.
 */
export const GRANTABLE_CAPABILITIES = [
  'IPC_LOCK',
  'IPC_OWNER',
  'LEASE',
  'NET_ADMIN',
  'NET_BROADCAST',
  'NET_RAW',
  'SYS_NICE',
  'SYS_PTRACE',
  'SYS_RESOURCE',
];

/** Taints of nodes that run a control plane or a cloud's system pods. */
export const SYSTEM_TAINTS = [
  ...['control-plane', 'controlplane', 'etcd', 'infra', 'master'].map((role) => `node-role.kubernetes.io/${role}`),
  'CriticalAddonsOnly',
  'components.gke.io/gke-managed-components',
];

/**
 * Inline CSI drivers that hand a pod its own secrets, identity or agent socket. Others may mount what the node can
 * reach.
 */
export const ORDINARY_CSI_DRIVERS = [
  'csi.cert-manager.io',
  'csi.oneagent.dynatrace.com',
  'csi.sharedresource.openshift.io',
  'csi.spiffe.io',
  'csi.vso.hashicorp.com',
  'gcsfuse.csi.storage.gke.io',
  'k8s.csi.datadoghq.com',
  'secrets-store-gke.csi.k8s.io',
  'secrets-store.csi.k8s.io',
  'spiffe.csi.cert-manager.io',
  'workloadcertificates.security.cloud.google.com',
];

/** The annotations in which a pod names its secondary networks. */
export const MULTUS_ANNOTATIONS = ['k8s.v1.cni.cncf.io/networks', 'v1.multus-cni.io/default-network'];

const OTHER_ADDRESS_KEYS = anyOf(
  /cni\.cilium\.io[/]mac-address/,
  /config\.cilium\.io[/]disable-source-ip-verification/,
  /k8s\.ovn\.org[/]routing-namespaces/,
);

/** Annotations by which a pod asks its network plugin for an address or an identity. */
export const ADDRESS_REQUESTS = anyOf(
  /^cni\.projectcalico\.org[/](ipAddrs|ipAddrsNoIpam|floatingIPs|hwAddr|ipv[46]pools|allowedSourcePrefixes)$/,
  /^(ipam\.cilium\.io|ipam\.antrea\.io|ipam\.spidernet\.io)[/]/,
  new RegExp(`^(${OTHER_ADDRESS_KEYS.source})$`),
  /\.kubernetes\.io[/](ip_pool|security_groups|port_security|aaps|vip|port_vips|eip|snat)$/,
);

/** Annotations in which a plugin records a pod's address, and which it also believes when a pod brings them. */
export const ADDRESS_RECORDS = anyOf(
  /^(cni\.projectcalico\.org[/]podIPs?|k8s\.ovn\.org[/]pod-networks|vpc\.amazonaws\.com[/]pod-eni)$/,
  /\.kubernetes\.io[/](ip_address|mac_address|logical_switch)$/,
);

/** Six hours: enough to finish a long request or write a checkpoint. */
export const MAX_GRACE_SECONDS = 21_600;

export const DRAIN_BLOCKERS = ['CORDON_TOLERATION', 'DAEMON_SET', 'LONG_GRACE_PERIOD'] as const;
export type DrainBlockerId = (typeof DRAIN_BLOCKERS)[number];
