// Every name that must agree across objects. They are on users' clusters: a rename deletes or repartitions something.
import { KubeObject, Labels } from '../kube/object';
import { digestOf } from '../util/digest';

/** What a cluster's settings say of the names of pools' classes. The model's types rest on this file. */
interface ClassNaming {
  readonly earlier?: { readonly poolClasses?: ReadonlyMap<string, string> };
}

export const DOMAIN = 'gpu-tenancy';

export const LABELS = {
  /** On every object. */
  stage: `${DOMAIN}/stage`,
  /** On a tenant's Namespace and objects. */
  tenant: `${DOMAIN}/tenant`,
  /** On a tenant's Namespace: the mode of its admission. */
  admission: `${DOMAIN}/admission`,
  /** On a tenant's Namespace: the mode in which our policy stands in for Pod Security. */
  baseline: `${DOMAIN}/baseline`,
  /** On the ResourceQuota whose presence shows that the tenant still exists. */
  active: `${DOMAIN}/active`,
  /** On objects that carry a record; the value is its kind. */
  record: `${DOMAIN}/record`,
  /** On the RoleBinding that says how a tenant's grants are split over its namespaces. */
  parts: `${DOMAIN}/parts`,
  /** On a persistent volume that the platform gives to the claims of one namespace. */
  givenTo: `${DOMAIN}/namespace`,
  /** On the pods of one ComputeDomain, which `place` keeps in one clique. */
  computeDomain: `${DOMAIN}/compute-domain`,
  /** On what `verify --run-pods` creates: the run's id. */
  verifyRun: `${DOMAIN}/verify`,
  namespaceName: 'kubernetes.io/metadata.name',
} as const;

/** What a Namespace without these labels means. Ours state it, so that an apply can end another mode. */
export const IMPLIED_LABELS: Labels = { [LABELS.admission]: 'deny', [LABELS.baseline]: 'off' };

export const ANNOTATIONS = {
  record: `${DOMAIN}/record`,
  pools: `${DOMAIN}/pools`,
  /** As `pools`, with a row for each class of each loan. */
  loans: `${DOMAIN}/loans`,
  rules: `${DOMAIN}/rules`,
  ingress: `${DOMAIN}/ingress`,
  egress: `${DOMAIN}/egress`,
  /** On an admission policy or binding: the digest of its spec as we produced it. */
  digest: `${DOMAIN}/digest`,
  /** On the quota of a namespace that something else creates: what that Namespace must carry. */
  namespaceLabels: `${DOMAIN}/namespace-labels`,
  /** On a namespace's main quota: the devices, by pool, that its caps were written for. */
  counted: `${DOMAIN}/counted`,
  /** On that quota, where pools have quotas of their own: the digest of those, and the classes that they rely on. */
  poolQuotas: `${DOMAIN}/pool-quotas`,
  poolClasses: `${DOMAIN}/pool-classes`,
  /** On that quota: which pods each grant counts. */
  ledger: `${DOMAIN}/ledger`,
  /** Set to `true` there by hand, it lets the next ledger through while pods run. */
  recount: `${DOMAIN}/recount`,
  /** On a quota that caps nothing: one entry of a ledger, which outlasts its grant. */
  remembered: `${DOMAIN}/remembered`,
  /** On the RoleBinding with the label of this name: each namespace's part of each grant. */
  parts: `${DOMAIN}/parts`,
  /** On a main quota: the account that this binding must name. */
  part: `${DOMAIN}/part`,
  suspended: `${DOMAIN}/suspended`,
  /** Set by hand on a Namespace that may be deleted. Its value is the Namespace's name. */
  delete: `${DOMAIN}/delete`,
  /** On a probe's pod: a further label that `namespace-drift` is to require. */
  probeLabel: `${DOMAIN}/probe-label`,
} as const;

export const KUEUE = {
  queueLabel: 'kueue.x-k8s.io/queue-name',
  /** Kueue puts this on the pods of a job that it has admitted. */
  admittedQueueLabel: 'kueue.x-k8s.io/local-queue-name',
  priorityLabel: 'kueue.x-k8s.io/priority-class',
  gate: 'kueue.x-k8s.io/admission',
  /** Kueue sends workloads that name no queue to the LocalQueue of this name. */
  defaultQueue: 'default',
} as const;

/** `guards` must act before `access` is applied. */
export const STAGES = ['guards', 'access'] as const;
export type Stage = (typeof STAGES)[number];

/**
 * A right that does nothing, and that no tenant holds or can hand out. We bind it to accounts that do not exist, so
 * that a policy can ask the authorizer whether that binding is there.
 */
export const MARK = {
  role: `${DOMAIN}-mark`,
  group: DOMAIN,
  resource: 'marks',
  /** No role that only reads has it. */
  verb: 'mark',
  namespace: `${DOMAIN}-marks`,
} as const;

/**
 * The ClusterRole that lists the active namespaces, and its binding. One apply rewrites the list, so it closes a
 * removed tenant even where nothing is pruned.
 */
export const ROSTER = {
  name: `${DOMAIN}-active-namespaces`,
  resource: 'active-namespaces',
  account: 'roster',
} as const;

/** A key of a pool's quota that no pod is charged to. The controller counts again only when a quota's caps change. */
export const RECOUNT_KEY = 'requests.quota.invalid/recount';

export const NODE_LOCAL_DNS = '169.254.20.10/32';

export const PLUGIN_CONFIG_MAP = `${DOMAIN}-device-plugin`;
export const MIG_CONFIG_MAP = `${DOMAIN}-mig`;
export const CLUSTER_RECORD = `${DOMAIN}-cluster`;
export const DEBUG_ROLE = `${DOMAIN}-debug`;
export const COMPUTE_DOMAIN_ROLE = `${DOMAIN}-compute-domains`;
/** What Kueue counts NVLink channels as. */
export const CHANNEL_QUOTA = `${DOMAIN}-nvlink-channels`;
export const USAGE_ROLE = `${DOMAIN}-usage`;
export const CLAIM_TEMPLATE_PREFIX = 'gpu.';
export const DEVICE_CLASS_SUFFIX = `.${DOMAIN}`;

export const poolLabelKey = (settings: { readonly nodeLabelPrefix: string }): string =>
  `${settings.nodeLabelPrefix}/pool`;
export const poolTaintKey = (settings: { readonly nodeTaintPrefix: string }): string =>
  `${settings.nodeTaintPrefix}/pool`;

/** A pool's record, node rule, runtime class, flavor and cohort. */
export const poolObjectName = (pool: string): string => `${DOMAIN}-pool-${pool}`;
export const policyName = (policy: string): string => `${DOMAIN}-${policy}`;
/** The policy that warns of a workload whose pods would be refused. */
export const TEMPLATE_POLICY = policyName('templates');

/** The longest label value, and the longest part of a key after its slash. */
export const MAX_LABEL_LENGTH = 63;

/**
 * A pool's priority class. The server turns a quota's scope into a label selector, and fails every pod of the namespace
 * if the name does not fit one. A shortened name has a dot, so it is never the full name of another pool.
 */
export function poolClassName(pool: string, settings?: ClassNaming): string {
  return settings?.earlier?.poolClasses?.get(pool) ?? fitted(poolObjectName(pool), pool);
}

function fitted(name: string, digested = name): string {
  if (name.length <= MAX_LABEL_LENGTH) {
    return name;
  }
  const suffix = `.${digestOf(digested).slice(0, 8)}`;
  return name.slice(0, MAX_LABEL_LENGTH - suffix.length).replace(/[-.]+$/, '') + suffix;
}

export const LOAN_CLASS_PREFIX = `${DOMAIN}-loan-`;

/** A loan's priority class, or that for one level on it. It is shortened as a pool's is. */
export function loanClassName(loan: string, level?: string): string {
  return fitted(`${LOAN_CLASS_PREFIX}${loan}${level ? `.${level}` : ''}`);
}

// Namespaces and pools have no dots in their names, so names joined by a dot cannot collide.
export const quotaName = (namespace: string): string => `${namespace}-quota`;
export const poolQuotaName = (namespace: string, pool: string): string => `${namespace}.${pool}`;
export const memoryQuotaName = (namespace: string, grant: string, digest: string): string =>
  `${namespace}.${grant}.${digest}`;
export const partsMarkName = (namespace: string): string => `${namespace}.${DOMAIN}-parts`;
export const limitRangeName = (namespace: string): string => `${namespace}-defaults`;
export const defaultDenyName = (namespace: string): string => `${namespace}-default-deny`;
export const allowPolicyName = (namespace: string): string => `${namespace}-allow`;
export const podsPolicyName = (namespace: string, number: number): string => `${namespace}.allow-pods-${number}`;
export const adminsBindingName = (namespace: string): string => `${namespace}-admins`;
export const membersBindingName = (namespace: string): string => `${namespace}-members`;
export const viewersBindingName = (namespace: string): string => `${namespace}-viewers`;
export const markBindingName = (namespace: string): string => `${namespace}-active`;
export const quotasMarkName = (namespace: string): string => `${namespace}-counted`;
export const extraBindingName = (namespace: string, role: string): string => `${namespace}.${role}`;
export const clusterQueueName = (tenant: string, pool: string): string => `${tenant}.${pool}`;
export const anyNodeFlavorName = (tenant: string): string => `${DOMAIN}-any-node.${tenant}`;
export const localQueueName = (namespace: string, pool: string): string => `${namespace}.${pool}`;

/** By resource. The names that start with a namespace and a dot are ours too. */
export const RESERVED_NAMES: Readonly<Record<string, ReadonlyArray<(namespace: string) => string>>> = {
  rolebindings: [adminsBindingName, membersBindingName, viewersBindingName, markBindingName, quotasMarkName],
  networkpolicies: [defaultDenyName, allowPolicyName],
  resourcequotas: [quotaName],
  limitranges: [limitRangeName],
};

const unitSlug = (unit: string): string => (unit === 'gpus' ? 'gpu' : `mig-${unit.replace(/\+/g, '.')}`);
export const deviceClassName = (pool: string, unit: string): string =>
  `${unitSlug(unit)}.${pool}${DEVICE_CLASS_SUFFIX}`;
export const claimTemplateName = (namespace: string, pool: string, unit: string): string =>
  `${CLAIM_TEMPLATE_PREFIX}${namespace}.${pool}.${unitSlug(unit)}`;

/** Admission keeps tenants from writing objects with this label. */
export const isOurs = ({ metadata }: Pick<KubeObject, 'metadata'>): boolean =>
  metadata.labels?.[LABELS.stage] !== undefined;
