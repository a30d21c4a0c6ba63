// What each object that supports a control does for it.
import { Evidence } from './types';
import { ruleInMessage, RULES } from '../../admission/rules';
import { isOfKind } from '../../kube/decode';
import { Kind, kindOf, Typed } from '../../kube/kinds';
import { KubeObject, qualifiedName, refOf } from '../../kube/object';
import { ANNOTATIONS, DEBUG_ROLE, defaultDenyName, LABELS, MARK, ROSTER, USAGE_ROLE } from '../../model/names';
import { denies } from '../../readings/conformance/policies';
import { groupBy, sortedBy, sortedUnique } from '../../util/collections';

type Purpose<K extends Kind> = string | ((object: Typed<K>) => string);

const PURPOSES: { readonly [K in Kind]?: Purpose<K> } = {
  ValidatingAdmissionPolicy: ({ metadata }) => `${metadata.name} checks these rules`,
  ValidatingAdmissionPolicyBinding: (binding) =>
    denies(binding)
      ? 'Makes the server refuse what breaks the policy of the same name'
      : 'Makes the server report what breaks its policy, and refuses nothing',
  MutatingAdmissionPolicy: "Places a tenant's pods on a granted pool",
  MutatingAdmissionPolicyBinding: 'Puts that placement in force',
  Namespace: "Sets the Pod Security level, and tells admission the tenant's pools and exceptions",
  ResourceQuota: ({ metadata, spec }) => {
    if (metadata.annotations?.[ANNOTATIONS.remembered]) {
      return "Caps nothing, and remembers how a grant's pods were counted";
    }
    return spec?.scopeSelector?.matchExpressions?.length
      ? 'Caps what a namespace takes of one pool'
      : "Holds a namespace's caps, and shows admission that its tenant still exists";
  },
  LimitRange: 'Gives a request to containers that state none, so that the quota counts them',
  PriorityClass: 'Gives pods a priority, or lets a quota count the pods of one pool',
  NetworkPolicy: ({ metadata: { name, namespace = '' } }) =>
    name === defaultDenyName(namespace)
      ? "Denies all traffic to and from the namespace's pods"
      : 'Opens DNS and the declared paths, and no others',
  RoleBinding: ({ roleRef }) =>
    roleRef?.name === MARK.role
      ? "Shows admission that the namespace's tenant is active, or that its quotas and its part of a split are in force"
      : `Gives the role ${roleRef?.name} to the declared subjects, in one namespace`,
  ClusterRole: ({ metadata: { name } }) => {
    if (name === MARK.role || name === ROSTER.name) {
      return 'Holds a right that does nothing, which admission asks for to see that a tenant is active';
    }
    if (name === USAGE_ROLE) {
      return "Lets tenants read the cluster's use of GPUs, if shareUsage is set";
    }
    return `Allows ${name === DEBUG_ROLE ? 'kubectl debug and in-place resize' : 'ComputeDomains'}, where it is bound`;
  },
  ClusterRoleBinding: ({ roleRef }) =>
    roleRef?.name === ROSTER.name
      ? 'Lets admission read the list of active namespaces'
      : `Gives the role ${roleRef?.name} to the declared subjects`,
  NodeFeatureRule: 'Marks the nodes of a pool',
  Node: 'Marks a node of a pool',
  NodePool: 'Marks the nodes that Karpenter starts for a pool, and limits their number',
  ConfigMap: ({ metadata }) =>
    metadata.labels?.[LABELS.record]
      ? 'Records the declaration that the other objects are checked against'
      : "Tells NVIDIA's agents how to divide the GPUs",
  RuntimeClass: 'Steers the pods that name it to a pool',
  DeviceClass: 'Selects the devices of one pool, so that a quota can count them',
  ResourceClaimTemplate: 'Lets pods claim a granted device',
  ClusterQueue: "Admits a tenant's jobs up to its grant, and reclaims its guarantee",
  LocalQueue: "Sends a namespace's jobs to its tenant's queue",
  Cohort: 'Lends the part of a pool that no tenant is using',
  ResourceFlavor: 'Ties a queue to the nodes of a pool',
  WorkloadPriorityClass: "Orders a tenant's own jobs",
};

function purposeOf(object: KubeObject): string {
  const kind = kindOf(object);
  const purpose = ((kind && PURPOSES[kind]) ?? 'Is as declared') as Purpose<Kind>;
  return typeof purpose === 'string' ? purpose : purpose(object);
}

/** Read from the policy itself, since an earlier release may have written it with fewer rules. */
function rulesOf(policy: KubeObject): string[] {
  const validations = isOfKind(policy, 'ValidatingAdmissionPolicy') ? policy.spec?.validations : undefined;
  const ids = new Set(validations?.map(({ message = '' }) => ruleInMessage(message)));
  return RULES.filter(({ id }) => ids.has(id)).map(({ id, summary }) => `${id} (${summary})`);
}

/** Objects of one kind and purpose share an entry. They are sound, and so well-formed. */
export function evidenceOf(objects: readonly KubeObject[]): Evidence[] {
  const groups = sortedBy(
    groupBy(objects, (object) => `${object.kind} ${purposeOf(object)}`),
    ([key]) => key,
  );
  return groups.map(([, group]) => ({
    kind: group[0].kind,
    purpose: purposeOf(group[0]),
    names: sortedUnique(group.map((object) => qualifiedName(refOf(object)))),
    rules: rulesOf(group[0]),
  }));
}
