// How a namespace chooses its level of Pod Security, and what the baseline level allows.
import { atLeast } from '../util/versions';

export const POD_SECURITY = {
  prefix: 'pod-security.kubernetes.io/',
  enforce: 'pod-security.kubernetes.io/enforce',
  warn: 'pod-security.kubernetes.io/warn',
  audit: 'pod-security.kubernetes.io/audit',
} as const;

export const APP_ARMOR_PREFIX = 'container.apparmor.security.beta.kubernetes.io/';

/** What Pod Security's baseline lets a container add. */
export const BASELINE_CAPABILITIES = [
  'AUDIT_WRITE',
  'CHOWN',
  'DAC_OVERRIDE',
  'FOWNER',
  'FSETID',
  'KILL',
  'MKNOD',
  'NET_BIND_SERVICE',
  'SETFCAP',
  'SETGID',
  'SETPCAP',
  'SETUID',
  'SYS_CHROOT',
];

/** What the baseline allows, by the Kubernetes version that added it. */
export const SYSCTLS = {
  '1.0': [
    'kernel.shm_rmid_forced',
    'net.ipv4.ip_local_port_range',
    'net.ipv4.ip_unprivileged_port_start',
    'net.ipv4.ping_group_range',
    'net.ipv4.tcp_syncookies',
  ],
  '1.27': ['net.ipv4.ip_local_reserved_ports'],
  '1.29': [
    'net.ipv4.tcp_fin_timeout',
    'net.ipv4.tcp_keepalive_intvl',
    'net.ipv4.tcp_keepalive_probes',
    'net.ipv4.tcp_keepalive_time',
  ],
  '1.32': ['net.ipv4.tcp_rmem', 'net.ipv4.tcp_wmem'],
  '1.37': ['net.ipv4.tcp_notsent_lowat', 'net.ipv4.tcp_slow_start_after_idle'],
};

export const SELINUX_TYPES = {
  '1.0': ['', 'container_init_t', 'container_kvm_t', 'container_t'],
  '1.31': ['container_engine_t'],
};

/** The entries of such a table that a version has. */
export function allowedAsOf(version: string, additions: Record<string, string[]>): string[] {
  return Object.entries(additions)
    .filter(([since]) => atLeast(version, since))
    .flatMap(([, names]) => names);
}
