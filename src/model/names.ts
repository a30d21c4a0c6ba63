// Every name that must agree across objects. They are on users' clusters: a rename deletes or repartitions something.
import { digestOf } from './digest';
import { writtenBefore } from './release';
import { ClusterSettings } from './types';

export const DOMAIN = 'gpu-tenancy';

export const LABELS = {
  /** On every object. */
  stage: `${DOMAIN}/stage`,
  /** On a tenant's Namespace and objects. */
  tenant: `${DOMAIN}/tenant`,
  /** On a Namespace whose admission only warns, only audits or is off. */
  admission: `${DOMAIN}/admission`,
  /** On a Namespace where our policy stands in for Pod Security; the value is the mode. */
  baseline: `${DOMAIN}/baseline`,
  /** On the ResourceQuota whose presence shows that the tenant still exists. */
  active: `${DOMAIN}/active`,
  /** On objects that carry a record; the value is its kind. */
  record: `${DOMAIN}/record`,
  namespaceName: 'kubernetes.io/metadata.name',
} as const;

export const ANNOTATIONS = {
  record: `${DOMAIN}/record`,
  pools: `${DOMAIN}/pools`,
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
  suspended: `${DOMAIN}/suspended`,
  /** On a probe's pod: a further label that `namespace-drift` is to require. */
  probeLabel: `${DOMAIN}/probe-label`,
} as const;

export const NVIDIA = {
  prefix: 'nvidia.com/',
  gpu: 'nvidia.com/gpu',
  passthroughGpu: 'nvidia.com/pgpu',
  pluginConfigLabel: 'nvidia.com/device-plugin.config',
  migConfigLabel: 'nvidia.com/mig.config',
  migStateLabel: 'nvidia.com/mig.config.state',
  workloadLabel: 'nvidia.com/gpu.workload.config',
  /** The operator puts labels with this prefix on the nodes that it manages. */
  deployLabelPrefix: 'nvidia.com/gpu.deploy.',
  draDriver: 'gpu.nvidia.com',
  runtimeClass: 'nvidia',
  runtimeClasses: ['nvidia', 'nvidia-cdi', 'nvidia-legacy'],
  deviceClasses: ['gpu.nvidia.com', 'mig.nvidia.com'],
} as const;

/** The node labels by which NVIDIA's agents choose a node's set-up. */
export const CONFIG_LABELS: readonly string[] = [NVIDIA.pluginConfigLabel, NVIDIA.migConfigLabel, NVIDIA.workloadLabel];

/** The key of the one file in the MIG manager's ConfigMap. */
export const MIG_FILE_KEY = 'config.yaml';

export const RBAC_GROUP = 'rbac.authorization.k8s.io';

/** The user name of one of Kubernetes' own controllers, such as `job`. */
export const controllerUser = (name: string): string => `system:serviceaccount:kube-system:${name}-controller`;

export const POD_SECURITY = {
  prefix: 'pod-security.kubernetes.io/',
  enforce: 'pod-security.kubernetes.io/enforce',
  warn: 'pod-security.kubernetes.io/warn',
  audit: 'pod-security.kubernetes.io/audit',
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
export type Stage = typeof STAGES[number];

/**
 * A right that does nothing, and that no tenant holds or can hand out. We bind it to accounts that do not exist, so that a
 * policy can ask the authorizer whether that binding is there.
 */
export const MARK = { role: `${DOMAIN}-mark`, group: DOMAIN, resource: 'marks', verb: 'get', namespace: `${DOMAIN}-marks` } as const;

export const NODE_LOCAL_DNS = '169.254.20.10/32';

export const PLUGIN_CONFIG_MAP = `${DOMAIN}-device-plugin`;
export const MIG_CONFIG_MAP = `${DOMAIN}-mig`;
export const CLUSTER_RECORD = `${DOMAIN}-cluster`;
export const DEBUG_ROLE = `${DOMAIN}-debug`;
export const CLAIM_TEMPLATE_PREFIX = 'gpu.';
export const DEVICE_CLASS_SUFFIX = `.${DOMAIN}`;

export const poolLabelKey = (settings: Pick<ClusterSettings, 'nodeLabelPrefix'>): string => `${settings.nodeLabelPrefix}/pool`;
export const poolTaintKey = (settings: Pick<ClusterSettings, 'nodeTaintPrefix'>): string => `${settings.nodeTaintPrefix}/pool`;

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
export function poolClassName(pool: string, settings?: ClusterSettings): string {
  const name = poolObjectName(pool);
  if (name.length <= MAX_LABEL_LENGTH || (settings && writtenBefore(settings, '0.2.0'))) {
    return name;
  }
  const suffix = `.${digestOf(pool).slice(0, 8)}`;
  return name.slice(0, MAX_LABEL_LENGTH - suffix.length).replace(/-+$/, '') + suffix;
}

// Namespaces and pools have no dots in their names, so names joined by a dot cannot collide.
export const quotaName = (namespace: string): string => `${namespace}-quota`;
export const poolQuotaName = (namespace: string, pool: string): string => `${namespace}.${pool}`;
export const limitRangeName = (namespace: string): string => `${namespace}-defaults`;
export const defaultDenyName = (namespace: string): string => `${namespace}-default-deny`;
export const allowPolicyName = (namespace: string): string => `${namespace}-allow`;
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
export const deviceClassName = (pool: string, unit: string): string => `${unitSlug(unit)}.${pool}${DEVICE_CLASS_SUFFIX}`;
export const claimTemplateName = (namespace: string, pool: string, unit: string): string => (
  `${CLAIM_TEMPLATE_PREFIX}${namespace}.${pool}.${unitSlug(unit)}`
);

/** Only `requests.` counts an extended resource; the server accepts other spellings and caps nothing. */
export const resourceQuotaKey = (resource: string): string => `requests.${resource}`;
export const deviceClassQuotaKey = (deviceClass: string): string => `${deviceClass}.deviceclass.resource.k8s.io/devices`;
