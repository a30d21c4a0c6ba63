/** Every finding that synthesis can raise. Users name these in code, so an id never changes. */
export const FINDINGS = {
  'unknown-prop': 'error',
  'invalid-value': 'error',
  'invalid-count': 'error',
  'invalid-name': 'error',
  'reserved-name': 'error',
  'name-collision': 'error',
  'invalid-mig-layout': 'error',
  'node-in-two-pools': 'error',
  'node-rule-refused': 'error',
  'pool-without-taint': 'error',
  'grant-exceeds-pool': 'error',
  'grant-not-offered': 'error',
  'grant-repeated': 'error',
  'grant-not-split': 'error',
  'guarantee-unmet': 'error',
  'default-pool-needed': 'error',
  'placement-refused': 'error',
  'isolation-device': 'error',
  'isolation-node': 'error',
  'isolation-cluster': 'error',
  'region-mismatch': 'error',
  'unsupported-version': 'error',
  'unsupported-combination': 'error',
  'values-conflict': 'error',
  'values-stale': 'error',
  'queue-invalid': 'error',
  'output-collision': 'error',
  'output-too-large': 'error',
  'container-escape': 'error',
  'mps-experimental': 'warning',
  'mig-strategy-per-node': 'warning',
  'mig-layout-wasteful': 'warning',
  'mig-manual': 'warning',
  'pool-oversubscribed': 'warning',
  'guarantee-limited': 'warning',
  'pools-may-overlap': 'warning',
  'nodes-need-labels': 'warning',
  'node-manifests-own-taints': 'warning',
  'autoscaler-blind': 'warning',
  'instance-type-mismatch': 'warning',
  'instance-types-unchecked': 'warning',
  'karpenter-key-restricted': 'warning',
  'image-has-driver': 'warning',
  'driver-too-new': 'warning',
  'mig-profile-misnamed': 'warning',
  'sandbox-needs-setup': 'warning',
  'label-prefix-open': 'warning',
  'gke-not-declared': 'warning',
  'mps-needs-host-ipc': 'warning',
  'dns-address-closed': 'warning',
  'isolation-not-enforced': 'warning',
  'account-of-outsider': 'warning',
  'priority-unequal': 'warning',
  'hardening-unverified': 'warning',
  'version-unchecked': 'warning',
  'net-admin-weakens-network': 'warning',
  'queue-exceeds-quota': 'warning',
  'quota-caps-nothing': 'warning',
  'selector-unmatched': 'warning',
} as const;

export type FindingId = keyof typeof FINDINGS;

/** The pool, the tenant or the cluster that a finding is about. */
export interface Subject {
  readonly kind: 'cluster' | 'pool' | 'tenant';
  readonly name: string;
}

export interface ModelFinding {
  readonly id: FindingId;
  readonly subject: Subject;
  /** The value and the fix. */
  readonly message: string;
}

export function isFindingId(id: string): id is FindingId {
  return Object.hasOwn(FINDINGS, id);
}

/** A published escape is the one error that can be accepted: the fix may not be installable yet. */
export function canAcknowledge(id: FindingId): boolean {
  return FINDINGS[id] === 'warning' || id === 'container-escape';
}

export function about(kind: Subject['kind'], { name }: { readonly name: string }, id: FindingId, message: string): ModelFinding {
  return { id, subject: { kind, name }, message };
}
