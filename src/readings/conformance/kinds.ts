// Which comparison judges which kind.
import { bindingComparison, foreignBinding } from './access';
import { byFields, compareBodies, Meanings } from './bodies';
import { configComparison } from './configs';
import { Comparison, ForeignReading } from './difference';
import { namespaceComparison } from './namespaces';
import { foreignNetworkPolicy, networkComparison, otherNetworkPolicy } from './network';
import {
  foreignNode,
  foreignNodePool,
  foreignNodeRule,
  nodeComparison,
  nodePoolComparison,
  nodeRuleComparison,
} from './nodes';
import { foreignValidation, policyComparison } from './policies';
import { foreignLimit, quotaComparison } from './quotas';
import { Kind, kindOf } from '../../kube/kinds';
import { KubeObject } from '../../kube/object';
import { MIG_CONFIG_MAP, PLUGIN_CONFIG_MAP } from '../../model/names';

const withDefaultFlag = (object: KubeObject): KubeObject => ({ globalDefault: false, ...object });

const QUEUE_QUOTA: Meanings = { nominalQuota: 'limit', borrowingLimit: 'limit', lendingLimit: 'restricting' };
const QUEUE: Meanings = {
  spec: {
    queueingStrategy: 'ignored',
    flavorFungibility: 'ignored',
    fairSharing: 'ignored',
    stopPolicy: 'restricting',
    admissionChecksStrategy: 'restricting',
    resourceGroups: [{ flavors: [{ resources: [QUEUE_QUOTA] }] }],
  },
};

const OURS: { readonly [K in Kind]?: Comparison<K> } = {
  ValidatingAdmissionPolicy: policyComparison,
  ValidatingAdmissionPolicyBinding: policyComparison,
  MutatingAdmissionPolicy: policyComparison,
  MutatingAdmissionPolicyBinding: policyComparison,
  Namespace: namespaceComparison,
  ResourceQuota: quotaComparison,
  NetworkPolicy: networkComparison,
  RoleBinding: bindingComparison,
  ClusterRoleBinding: bindingComparison,
  NodeFeatureRule: nodeRuleComparison,
  NodePool: nodePoolComparison,
  Node: nodeComparison,
  LimitRange: byFields('quota', 'stricter', { spec: 'restricting' }),
  PriorityClass: {
    ...byFields('quota', 'stricter'),
    // The server does not store a false.
    compare: ({ object }, found) =>
      compareBodies(withDefaultFlag(object), withDefaultFlag(found), { description: 'ignored', value: 'limit' }),
  },
  ClusterQueue: byFields('quota', 'stricter', QUEUE),
  LocalQueue: byFields('quota', 'stricter', QUEUE),
  Cohort: byFields('quota', 'stricter', QUEUE),
  ResourceFlavor: byFields('quota', 'stricter', { spec: { topologyName: 'ignored' } }),
  WorkloadPriorityClass: byFields('quota', 'stricter', { description: 'ignored' }),
  DeviceClass: byFields('quota', 'stricter'),
  ResourceClaimTemplate: byFields('quota', 'stricter'),
  RuntimeClass: byFields('admission', 'stricter', { overhead: 'ignored' }),
};

const FOREIGN: { readonly [K in Kind]?: ForeignReading<K> } = {
  RoleBinding: foreignBinding,
  ClusterRoleBinding: foreignBinding,
  NetworkPolicy: foreignNetworkPolicy,
  NodeFeatureRule: foreignNodeRule,
  NodePool: foreignNodePool,
  Node: foreignNode,
  ResourceQuota: foreignLimit,
  LimitRange: foreignLimit,
  ValidatingAdmissionPolicy: foreignValidation,
  ValidatingAdmissionPolicyBinding: foreignValidation,
  ValidatingWebhookConfiguration: foreignValidation,
};

const ANY_OTHER = byFields('integrity', 'unknown');

/** Give it only well-formed objects of this one's kind. */
export function comparisonOf(object: KubeObject): Comparison<Kind> {
  const kind = kindOf(object);
  const isConfig =
    kind === 'ConfigMap' && [PLUGIN_CONFIG_MAP, MIG_CONFIG_MAP].some((own) => own === object.metadata.name);
  const comparison = isConfig ? configComparison : kind && OURS[kind];
  return (comparison ?? ANY_OTHER) as Comparison<Kind>;
}

/** The same for an object that is not ours. A kind without a reading bears on no promise, whatever its fields hold. */
export function foreignReadingOf(object: KubeObject): ForeignReading<Kind> | undefined {
  const kind = kindOf(object);
  const otherwise = object.kind.endsWith('NetworkPolicy') ? otherNetworkPolicy : undefined;
  return ((kind && FOREIGN[kind]) ?? otherwise) as ForeignReading<Kind> | undefined;
}
