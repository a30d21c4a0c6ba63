// Which comparison judges which kind.
import { bindingComparison, foreignBinding } from './access';
import { byFields } from './bodies';
import { configComparison } from './configs';
import { Comparison, Context, Deviation } from './difference';
import { namespaceComparison } from './namespaces';
import { foreignNetworkPolicy, networkComparison, otherNetworkPolicy } from './network';
import { foreignMarks, nodeComparison, nodeObjectComparison } from './nodes';
import { foreignValidation, policyComparison } from './policies';
import { foreignLimit, quotaComparison } from './quotas';
import { KubeObject } from '../../model/kube-object';
import { MIG_CONFIG_MAP, PLUGIN_CONFIG_MAP } from '../../model/names';
import { distinctKind } from '../objects';

const QUEUE_FIELDS = {
  ignored: /^spec\.(queueingStrategy|flavorFungibility|fairSharing)$/,
  limits: /\.(nominalQuota|borrowingLimit)$/,
  restricting: /^spec\.(stopPolicy|admissionChecksStrategy)|\.lendingLimit$/,
};

const OURS: Record<string, Comparison> = {
  ValidatingAdmissionPolicy: policyComparison,
  ValidatingAdmissionPolicyBinding: policyComparison,
  MutatingAdmissionPolicy: policyComparison,
  MutatingAdmissionPolicyBinding: policyComparison,
  Namespace: namespaceComparison,
  ResourceQuota: quotaComparison,
  NetworkPolicy: networkComparison,
  RoleBinding: bindingComparison,
  NodeFeatureRule: nodeComparison,
  NodePool: nodeComparison,
  Node: nodeObjectComparison,
  LimitRange: byFields('quota', 'stricter', { restricting: /^spec/ }),
  PriorityClass: byFields('quota', 'stricter', { ignored: /^description$/, limits: /^value$/ }),
  ClusterQueue: byFields('quota', 'stricter', QUEUE_FIELDS),
  LocalQueue: byFields('quota', 'stricter', QUEUE_FIELDS),
  Cohort: byFields('quota', 'stricter', QUEUE_FIELDS),
  ResourceFlavor: byFields('quota', 'stricter', { ignored: /^spec\.topologyName$/ }),
  WorkloadPriorityClass: byFields('quota', 'stricter', { ignored: /^description$/ }),
  DeviceClass: byFields('quota', 'stricter'),
  ResourceClaimTemplate: byFields('quota', 'stricter'),
  RuntimeClass: byFields('admission', 'stricter', { ignored: /^overhead$/ }),
};

const ANY_OTHER = byFields('integrity', 'unknown');

export function comparisonOf({ kind, metadata: { name } }: KubeObject): Comparison {
  if (kind === 'ConfigMap' && (name === PLUGIN_CONFIG_MAP || name === MIG_CONFIG_MAP)) {
    return configComparison;
  }
  return Object.hasOwn(OURS, kind) ? OURS[kind] : ANY_OTHER;
}

type ForeignReading = (object: KubeObject, context: Context) => Iterable<Deviation>;

const FOREIGN: Record<string, ForeignReading> = {
  RoleBinding: foreignBinding,
  ClusterRoleBinding: foreignBinding,
  NetworkPolicy: foreignNetworkPolicy,
  NodeFeatureRule: foreignMarks,
  NodePool: foreignMarks,
  Node: foreignMarks,
  ResourceQuota: foreignLimit,
  LimitRange: foreignLimit,
  ValidatingAdmissionPolicy: foreignValidation,
  ValidatingAdmissionPolicyBinding: foreignValidation,
  ValidatingWebhookConfiguration: foreignValidation,
};

/** How an object that is not ours is read. Undefined for a kind that is not. */
export function foreignReadingOf(object: KubeObject): ForeignReading | undefined {
  const kind = distinctKind(object);
  if (Object.hasOwn(FOREIGN, kind)) {
    return FOREIGN[kind];
  }
  return object.kind.endsWith('NetworkPolicy') ? otherNetworkPolicy : undefined;
}
