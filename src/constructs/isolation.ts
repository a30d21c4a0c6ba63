/**
 * The least separation that a tenant accepts from tenants in other trust domains.
 * Each level includes those before it.
 */
export enum Isolation {
  /** Outsiders may share the GPU, with its memory and faults. */
  NONE = 'NONE',
  /** Outsiders may share the node (kernel, driver, container toolkit), but no GPU or MIG slice. */
  DEVICE = 'DEVICE',
  /** Outsiders may share the control plane and network, but no node. All the tenant's pods stay on its pools. */
  NODE = 'NODE',
  /** The cluster has no outsider in it. */
  CLUSTER = 'CLUSTER',
}

/** What happens to a request that breaks a rule. */
export enum Enforcement {
  /** It is refused. */
  DENY = 'DENY',
  /** It goes through, with a warning to the client and a note in the audit log. */
  WARN = 'WARN',
  /** It goes through, with a note in the audit log. */
  AUDIT = 'AUDIT',
  /** It is not checked. */
  OFF = 'OFF',
}

/** A level of the Pod Security Standards. */
export enum PodSecurity {
  /** No way to the host; containers may run as root, as most GPU images do. */
  BASELINE = 'baseline',
  /** Also non-root, with all capabilities dropped and a seccomp profile. */
  RESTRICTED = 'restricted',
}

/** A way in which a pod with devices can hold up the drain of its node. */
export enum DrainBlocker {
  /** It tolerates `node.kubernetes.io/unschedulable`, and so lands on a cordoned node. */
  CORDON_TOLERATION = 'CORDON_TOLERATION',
  /** It belongs to a DaemonSet, whose pods a drain leaves running. */
  DAEMON_SET = 'DAEMON_SET',
  /** It may take more than six hours to stop. */
  LONG_GRACE_PERIOD = 'LONG_GRACE_PERIOD',
}
