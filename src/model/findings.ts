import type { FindingKind } from '../outcome';

// Only the type comes from there, so that synthesis does not load the reader of files.
const error = (summary: string): FindingKind<'error'> => ({ level: 'error', summary });
const warning = (summary: string): FindingKind<'warning'> => ({ level: 'warning', summary });

/** Every finding that synthesis can raise. Users name these in code, so an id never changes. `docgen` lists them. */
export const FINDINGS = {
  'unknown-prop': error('The construct has no such prop'),
  'invalid-value': error('A value has the wrong type or form'),
  'invalid-count': error('A count is not whole, or is out of range'),
  'invalid-name': error('Kubernetes or YAML would not take a name as it is written'),
  'reserved-name': error('A name belongs to the cluster, to GPU or node discovery, or to this library'),
  'name-collision': error('Two constructs, pools, namespaces, nodes or taints have the same name'),
  'invalid-mig-layout': error('A profile is from another card, a layout cannot be placed, or the card has no MIG'),
  'node-in-two-pools': error('Two pools name or select the same node'),
  'node-rule-refused': error('Node Feature Discovery would drop a label or taint'),
  'pool-without-taint': error('Existing nodes have no taint that keeps other pods out'),
  'grant-exceeds-pool': error('A grant is larger than its pool'),
  'grant-not-offered': error('A grant names a slice or resource that the pool lacks'),
  'grant-repeated': error('A pool is granted to the same tenant twice'),
  'grant-not-split': error('Several namespaces could each use the whole grant'),
  'guarantee-unmet': error('The pool cannot keep a guarantee'),
  'default-pool-needed': error('A tenant has two default pools, or has none where mutation must choose'),
  'placement-refused': error("The tenant's grants cannot serve a workload, or the workload contradicts its placement"),
  'isolation-device': error('A `DEVICE` tenant would share a GPU with an outsider'),
  'isolation-node': error('A `NODE` tenant would share a pool with an outsider, or has none'),
  'isolation-cluster': error('A `CLUSTER` tenant would share the cluster with an outsider'),
  'region-mismatch': error('A tenant is in a cluster outside its region'),
  'unsupported-version': error('The Kubernetes or operator version lacks a feature'),
  'unsupported-combination': error('Two settings cannot work together'),
  'values-conflict': error('Your operator values contradict the declaration'),
  'values-stale': error('Plain values, such as `operatorValues`, were read before the declaration was complete'),
  'queue-invalid': error('Kueue would refuse a queue, or a queue could not work'),
  'output-collision': error('One object or file would overwrite another'),
  'output-stale': error('The folder holds earlier output that the app no longer writes'),
  'output-too-large': error(
    "An object is too large to apply, a file's name is too long, or a tenant holds too many pools",
  ),
  'container-escape': error(
    'The declared operator or toolkit version has a published container escape. This is the only error that can ' +
      'be acknowledged',
  ),
  'mps-experimental': warning('NVIDIA calls its MPS support experimental'),
  'mig-strategy-per-node': warning(
    "MIG and MPS in one cluster need a client-side install of the operator's chart, or a patch",
  ),
  'mig-layout-wasteful': warning('Another slice would fit on the card'),
  'mig-manual': warning('Under DRA, nothing applies MIG layouts for you'),
  'pool-oversubscribed': warning('A tenant can be left waiting while under its quota'),
  'guarantee-limited': warning('A guarantee depends on something that the declaration does not control'),
  'pools-may-overlap': warning('Nothing shows that existing nodes match only one pool'),
  'nodes-need-labels': warning("Existing nodes still need NVIDIA's config labels"),
  'node-manifests-own-taints': warning('An applied Node replaces the taints of others'),
  'autoscaler-blind': warning("Karpenter cannot foresee the pool's capacity"),
  'instance-type-mismatch': warning('A Karpenter pool names machines with another card or count than it declares'),
  'instance-types-unchecked': warning("No known label restricts a NodePool to the pool's card"),
  'karpenter-key-restricted': warning('Karpenter refuses a requirement or a label'),
  'image-has-driver': warning("A Karpenter provider's images have a driver, and the operator would install a second"),
  'driver-too-new': warning('The driver no longer supports the card. Branch 580 is the last for V100 and Pascal cards'),
  'mig-profile-misnamed': warning('A MIG profile has a suffix, such as `+me`, and the operator is older than 26.7'),
  'sandbox-needs-setup': warning('A sandbox needs a kubelet feature gate or a node label'),
  'label-prefix-open': warning('With `Nodes.named`, nodes can write labels under `node-restriction.kubernetes.io`'),
  'gke-not-declared': warning("Nodes have GKE's labels, and the cluster lacks `gke: true`"),
  'mps-needs-host-ipc': warning(
    "An MPS pool is on an external stack. GKE's MPS needs `hostIPC`, which tenants cannot use",
  ),
  'dns-address-closed': warning("Traffic to NodeLocal DNSCache is allowed, but not to the DNS Service's address"),
  'isolation-not-enforced': warning('A control is off, or not yet enforced'),
  'account-of-sibling': warning(
    "A service account holds a role in one of a tenant's namespaces, and lives in another that has other people",
  ),
  'account-of-outsider': warning('A tenant gives a role to a service account whose token an untrusted tenant can mint'),
  'priority-unequal': warning(
    "The cluster's default priority class is no `PriorityLevel`, so it may outrank a pool's class",
  ),
  'hardening-unverified': warning(
    'The library does not configure the container toolkit, so you must harden it yourself',
  ),
  'stack-not-configured': warning("A pool's cards are not NVIDIA's, so you must let their stack tolerate its taint"),
  'channel-uncapped': warning('A tenant may claim NVLink channels through `allowedDeviceClasses`, which nothing caps'),
  'mig-unmeasured': warning(
    "Under DRA, the operator's exporter and validator cannot start on a node without a whole card",
  ),
  'dra-on-gke': warning("NVIDIA has no procedure for its operator's DRA driver on GKE"),
  'version-unchecked': warning('A declared version cannot be checked for published escapes'),
  'net-admin-weakens-network': warning('A tenant may add `NET_ADMIN` or `NET_RAW`'),
  'queue-exceeds-quota': warning('A queue can admit what the quota then refuses'),
  'quota-caps-nothing': warning('A key of `quota.objects`, such as `limits.cpu`, names no resource'),
  'selector-unmatched': warning(
    'A workload needs a node label or a device of which the declaration does not tell, such as a zone',
  ),
};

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
  return FINDINGS[id].level === 'warning' || id === 'container-escape';
}

export function about(
  kind: Subject['kind'],
  { name }: { readonly name: string },
  id: FindingId,
  message: string,
): ModelFinding {
  return { id, subject: { kind, name }, message };
}
