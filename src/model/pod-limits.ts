// What tenants' pods may not use, and how far the platform may relax that.
import { DOMAIN } from './names';
import { atLeast } from './versions';

/** Annotations that make a runtime or one of its plugins inject devices or mounts, or reconfigure a sandbox. */
export const DEVICE_ANNOTATIONS = /^(([^/]+\.)?(cdi\.k8s\.io|nri\.io|noderesource\.dev)|devices\.gke\.io)([/]|$)|^io\.katacontainers\.|^io\.kubernetes\.cri-o\./;

/** Those among them that reconfigure a sandbox or CRI-O, and inject no device. */
export const isGrantableAnnotation = (key: string): boolean => /^io\.(katacontainers|kubernetes\.cri-o)\./.test(key) && !key.endsWith('Devices');

/** Inline volumes that Pod Security's baseline allows although the node fetches them, with its own network and credentials. */
export const NODE_FETCHED_VOLUMES = [
  'awsElasticBlockStore', 'azureDisk', 'azureFile', 'cephfs', 'cinder', 'fc', 'flexVolume', 'gcePersistentDisk', 'gitRepo',
  'glusterfs', 'iscsi', 'nfs', 'portworxVolume', 'rbd', 'vsphereVolume',
];

/** A gitRepo volume runs git as root on the node. */
export const GRANTABLE_VOLUMES = NODE_FETCHED_VOLUMES.filter((type) => type !== 'gitRepo');

/** The priority classes of the cluster's own pods, and those of pools. */
export const isReservedPriorityClass = (name: string): boolean => name.startsWith('system-') || name.startsWith(`${DOMAIN}-`);

export const APP_ARMOR_PREFIX = 'container.apparmor.security.beta.kubernetes.io/';

/** What Pod Security's baseline lets a container add. */
export const BASELINE_CAPABILITIES = [
  'AUDIT_WRITE', 'CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'FSETID', 'KILL', 'MKNOD', 'NET_BIND_SERVICE', 'SETFCAP', 'SETGID', 'SETPCAP', 'SETUID', 'SYS_CHROOT',
];

/** An allow-list: the others (SYS_ADMIN, SYS_MODULE, SYS_RAWIO, DAC_READ_SEARCH, BPF, PERFMON, ...) reach the host or every process on it. */
export const GRANTABLE_CAPABILITIES = ['IPC_LOCK', 'IPC_OWNER', 'LEASE', 'NET_ADMIN', 'NET_BROADCAST', 'NET_RAW', 'SYS_NICE', 'SYS_PTRACE', 'SYS_RESOURCE'];

/** What the server adds to every pod that lacks them. */
export const DEFAULT_TOLERATIONS = ['not-ready', 'unreachable'].map((name) => (
  { key: `node.kubernetes.io/${name}`, operator: 'Exists', effect: 'NoExecute', tolerationSeconds: 300 }
));

/** What the DaemonSet controller adds to each of its pods. */
export const DAEMON_TOLERATIONS = [
  ...['not-ready', 'unreachable'].map((name) => ({ name, effect: 'NoExecute' })),
  ...['disk-pressure', 'memory-pressure', 'pid-pressure', 'unschedulable'].map((name) => ({ name, effect: 'NoSchedule' })),
].map(({ name, effect }) => ({ key: `node.kubernetes.io/${name}`, operator: 'Exists', effect }));

/** Taints of nodes that run a control plane or a cloud's system pods. */
export const SYSTEM_TAINTS = [
  ...['control-plane', 'controlplane', 'etcd', 'infra', 'master'].map((role) => `node-role.kubernetes.io/${role}`),
  'CriticalAddonsOnly',
  'components.gke.io/gke-managed-components',
];

/** What the baseline allows, by the Kubernetes version that added it. */
export const SYSCTLS = {
  '1.0': ['kernel.shm_rmid_forced', 'net.ipv4.ip_local_port_range', 'net.ipv4.ip_unprivileged_port_start', 'net.ipv4.ping_group_range', 'net.ipv4.tcp_syncookies'],
  '1.27': ['net.ipv4.ip_local_reserved_ports'],
  '1.29': ['net.ipv4.tcp_fin_timeout', 'net.ipv4.tcp_keepalive_intvl', 'net.ipv4.tcp_keepalive_probes', 'net.ipv4.tcp_keepalive_time'],
  '1.32': ['net.ipv4.tcp_rmem', 'net.ipv4.tcp_wmem'],
  '1.37': ['net.ipv4.tcp_notsent_lowat', 'net.ipv4.tcp_slow_start_after_idle'],
};
export const SELINUX_TYPES = { '1.0': ['', 'container_init_t', 'container_kvm_t', 'container_t'], '1.31': ['container_engine_t'] };

/** The entries of such a table that a version has. */
export function allowedAsOf(version: string, additions: Record<string, string[]>): string[] {
  return Object.entries(additions).filter(([since]) => atLeast(version, since)).flatMap(([, names]) => names);
}

/** Inline CSI drivers that hand a pod its own secrets, identity or agent socket. Others may mount what the node can reach. */
export const ORDINARY_CSI_DRIVERS = [
  'csi.cert-manager.io', 'csi.oneagent.dynatrace.com', 'csi.sharedresource.openshift.io', 'csi.spiffe.io', 'csi.vso.hashicorp.com',
  'gcsfuse.csi.storage.gke.io', 'k8s.csi.datadoghq.com', 'secrets-store-gke.csi.k8s.io', 'secrets-store.csi.k8s.io',
  'spiffe.csi.cert-manager.io', 'workloadcertificates.security.cloud.google.com',
];

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'));

/** Annotations by which a pod asks its network plugin for an address or an identity. */
export const ADDRESS_REQUESTS = anyOf(
  /^cni\.projectcalico\.org[/](ipAddrs|ipAddrsNoIpam|floatingIPs|hwAddr|ipv[46]pools|allowedSourcePrefixes)$/,
  /^(ipam\.cilium\.io|ipam\.antrea\.io|ipam\.spidernet\.io)[/]/,
  /^(cni\.cilium\.io[/]mac-address|config\.cilium\.io[/]disable-source-ip-verification|k8s\.ovn\.org[/]routing-namespaces)$/,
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
export type DrainBlockerId = typeof DRAIN_BLOCKERS[number];
