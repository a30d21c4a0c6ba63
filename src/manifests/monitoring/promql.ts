// The pieces that every rule is written with.
import { Labels } from '../../kube/object';

export interface RecordingRule {
  readonly record: string;
  readonly expr: string;
  readonly labels?: Labels;
}

export interface AlertingRule {
  readonly alert: string;
  readonly expr: string;
  readonly for?: string;
  readonly labels: Labels;
  readonly annotations: Labels;
}

export interface RuleGroup {
  readonly name: string;
  readonly interval: string;
  readonly rules: ReadonlyArray<RecordingRule | AlertingRule>;
}

/** The series that our rules record. Users' queries depend on those in `PUBLIC_SERIES`. */
export const SERIES = {
  part: 'gpu_tenancy:part:loaded',
  pool: 'gpu_tenancy:pool:declared',
  poolTaint: 'gpu_tenancy:pool_taint:declared',
  poolResource: 'gpu_tenancy:pool_resource:per_node',
  declaredNode: 'gpu_tenancy:node:declared',
  namespace: 'gpu_tenancy:namespace:declared',
  granted: 'gpu_tenancy:namespace_pool:granted',
  withLoans: 'gpu_tenancy:namespace_pool:granted_and_lent',
  loanEnd: 'gpu_tenancy:loan:end_seconds',
  cap: 'gpu_tenancy:grant:cap',
  guaranteed: 'gpu_tenancy:grant:guaranteed',
  guaranteeNeeds: 'gpu_tenancy:guarantee:needs',
  provisionedNodes: 'gpu_tenancy:pool:provisioned_nodes',
  groupMember: 'gpu_tenancy:tenant_pool:group',
  groupAllocated: 'gpu_tenancy:namespace_group:allocated',
  nodesOnly: 'gpu_tenancy:tenant_pool:granted_nodes_only',
  node: 'gpu_tenancy:node:pool',
  strayNode: 'gpu_tenancy:node:without_pool_labels',
  advertised: 'gpu_tenancy:node:advertised',
  requested: 'gpu_tenancy:node_namespace:requested',
  allocated: 'gpu_tenancy:namespace_pool:allocated',
  quotaUsed: 'gpu_tenancy:namespace_pool:quota_used',
  memory: 'gpu_tenancy:device:memory_used_mib',
  busy: 'gpu_tenancy:device:busy_ratio',
  user: 'gpu_tenancy:device:user',
  share: 'gpu_tenancy:device:tenant_share',
  lastXid: 'gpu_tenancy:gpu:last_xid',
  recentXid: 'gpu_tenancy:gpu:recent_xid',
  memoryFault: 'gpu_tenancy:gpu:memory_fault',
  tenantGranted: 'gpu_tenancy:tenant_pool:granted',
  tenantGuaranteed: 'gpu_tenancy:tenant_pool:guaranteed',
  tenantUnwatched: 'gpu_tenancy:tenant_pool:unwatched',
  tenantAllocated: 'gpu_tenancy:tenant_pool:allocated',
  tenantDevices: 'gpu_tenancy:tenant_pool:devices',
  tenantBusy: 'gpu_tenancy:tenant_pool:busy_devices',
} as const;

/** The series that the manual offers to users, with their labels and what they count. */
export const PUBLIC_SERIES = {
  [SERIES.tenantGranted]: {
    labels: ['tenant', 'pool', 'resource'],
    value: 'The GPUs, slices or shares that it may use at once',
  },
  [SERIES.tenantGuaranteed]: { labels: ['tenant', 'pool', 'resource'], value: 'Those that it is guaranteed, or 0' },
  [SERIES.tenantAllocated]: {
    labels: ['tenant', 'pool', 'resource'],
    value: 'Those that its pods on nodes request, without init containers. It is absent under DRA',
  },
  [SERIES.tenantDevices]: {
    labels: ['tenant', 'pool'],
    value:
      'The GPUs and slices that the exporter sees it hold, so none in a sandbox. ' +
      'A slice counts as one, and a shared device is divided evenly among its tenants',
  },
  [SERIES.tenantBusy]: { labels: ['tenant', 'pool'], value: 'The same devices, weighted by their activity' },
};

/** The labels that tell physical GPUs apart, and those that tell devices apart: whole GPUs and MIG slices. */
export const GPU = 'node, gpu, UUID';
export const DEVICE = `${GPU}, GPU_I_ID`;

/** Puts an expression on one line. */
export function promql(parts: TemplateStringsArray, ...values: Array<string | number>): string {
  return String.raw({ raw: parts.map((part) => part.replace(/\s*\n\s*/g, ' ')) }, ...values).trim();
}

export const quoted = (text: string): string => JSON.stringify(text);

const escapeRegex = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** A quoted regular expression for exactly these texts. */
export const anyOf = (texts: readonly string[]): string => quoted(texts.map(escapeRegex).join('|'));

export const union = (expressions: readonly string[]): string =>
  expressions.map((expression) => `(${expression})`).join(' or ');

/** Copies one label to another where the first is set and matches. */
export function copyLabel(vector: string, from: string, to: string, pattern = '(.+)'): string {
  return `label_replace(${vector}, "${to}", "$1", "${from}", ${quoted(pattern)})`;
}

export const setLabel = (vector: string, name: string, value: string): string =>
  `label_replace(${vector}, "${name}", ${quoted(value)}, "", "")`;

/**
 * Adds labels from a table whose values are 1. Just after a change it can hold two rows for a key, which would fail a
 * plain join.
 */
export function lookUp(vector: string, key: string, labels: string, table: string): string {
  return `(${vector}) * on (${key}) group_left (${labels}) topk by (${key}) (1, ${table})`;
}

/** The same, keeping series that the table does not know. `identity` must tell the vector's series apart. */
export function lookUpIfKnown(vector: string, key: string, labels: string, table: string, identity: string): string {
  return `${lookUp(vector, key, labels, table)} or on (${identity}) (${vector})`;
}

/** How kube-state-metrics spells a resource name. */
export const kubeResource = (resource: string): string => resource.replace(/\W/g, '_');

/** How kube-state-metrics spells an object's label. */
export const kubeLabel = (key: string): string =>
  `label_${kubeResource(key)
    .replace(/([a-z0-9])([A-Z])/g, '$1_$2')
    .toLowerCase()}`;
