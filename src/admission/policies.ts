// The policies that carry the rules: which requests each judges, and the variables that its rules share.
import { cel, isActive, labelOf, list, lit, REQUESTED_GRACE } from './cel';
import { readAnnotation, TOKENS_VARIABLE } from './facts';
import { POD_BASICS, podVariables, suggestionVariable } from './pod-variables';
import { PROBE_NAME } from './probes/ordinary-pod';
import { RBAC_GROUP } from '../kube/kinds';
import { TOKEN_SECRET_TYPE } from '../kube/rbac';
import { BOUND_BY_CONTROLLER } from '../kube/volumes';
import { allGuardKeys, existingGuardKeys } from '../model/membership';
import { ANNOTATIONS, KUEUE, LABELS } from '../model/names';
import { needsDriftGuard } from '../model/posture';
import { Area, Safeguard } from '../model/promises';
import { ClusterModel, TenantModel } from '../model/types';

export interface Match {
  readonly group?: string;
  readonly version?: string;
  readonly resources: readonly string[];
  readonly operations: ReadonlyArray<'CREATE' | 'UPDATE' | 'DELETE' | 'CONNECT'>;
  readonly scope?: 'Namespaced';
}

export interface Requirement {
  readonly key: string;
  readonly operator: 'In' | 'NotIn' | 'Exists' | 'DoesNotExist';
  readonly values?: readonly string[];
}

interface Policy {
  readonly promise: Area;
  /** What tenants lose if it is removed or edited. */
  readonly safeguards?: readonly Safeguard[];
  /** Which tenants those are; by default all. */
  readonly guardsTenant?: (tenant: TenantModel) => boolean;
  readonly matches: readonly Match[];
  readonly except?: readonly Match[];
  /** Takes the tenant's quota as its param, and refuses where that is gone. Never on UPDATE: finalizers would stick. */
  readonly needsQuota?: boolean;
  /** Runs once with each of our quotas in a namespace as its param, and not at all where there is none. */
  readonly readsQuotas?: boolean;
  /** Takes each tenant's Namespace as its param in turn, to judge for it an object that lies in none. */
  readonly forEachNamespace?: boolean;
  /** Judges only objects with these labels, before or after the change. */
  readonly objects?: readonly Requirement[];
  /** It exists only while the declaration uses some feature. */
  readonly isConditional?: boolean;
  /** It judges what lies outside every tenant. */
  readonly clusterWide?: boolean;
  /** Only requests for which this CEL is true are judged. It cannot read variables. */
  readonly when?: (model: ClusterModel) => string;
  /** In order: each may read those before it. */
  readonly variables?: (model: ClusterModel) => Readonly<Record<string, string>>;
}

export const MAX_TOKEN_SECONDS = 24 * 3600;

const GATED = 'has(variables.spec.schedulingGates)';
const operations: Match['operations'] = ['CREATE', 'UPDATE', 'DELETE'];

const IS_STATUS = "dyn(request).?subResource.orValue('') == 'status'";
const isAllocated = (claim: string): string => `dyn(${claim}).?status.?allocation.hasValue()`;

const images = (object: string): string => cel`
  ['containers', 'initContainers', 'ephemeralContainers'].map(group, dyn(${object}.spec)[?group].orValue([]).map(c,
    c.image))`;
const isAdmitted = (pod: string): string => `${labelOf(pod, KUEUE.admittedQueueLabel)} != ''`;

/** Whether this request lets the pod onto a pool. A keyless toleration with another effect does not. */
function newlyToleratesPool(model: ClusterModel): string {
  const tolerations = (object: string): string => `dyn(${object}.spec).?tolerations.orValue([])`;
  const existing = existingGuardKeys(model);
  return cel`
    ${tolerations('object')}.exists(t,
      (has(t.key) ? t.key in ${list(allGuardKeys(model))}
        : ${existing.length > 0 ? 'true' : "t.?effect.orValue('NoSchedule') == 'NoSchedule'"})
      && (oldObject == null || !(t in ${tolerations('oldObject')})))`;
}

const DEFINITIONS = {
  /** One policy for all the rules on a new pod: each further policy would convert the pod again. */
  'pods': {
    promise: 'admission',
    safeguards: ['pod-rules', 'restraint'],
    matches: [{ resources: ['pods'], operations: ['CREATE'] }],
    needsQuota: true,
    variables: (model) => ({
      ...podVariables(model),
      ...suggestionVariable,
      gated: GATED,
      // A gated pod can still be placed by whoever holds it back, so its placement is judged on release.
      judgePlacement: '!variables.gated',
      newTolerations: 'variables.spec.?tolerations.orValue([])',
      newContainers: 'variables.containers',
      newAnnotations: 'dyn(object.metadata).?annotations.orValue({}).map(key, key)',
    }),
  },
  /** Judges only what an update changes, so that pods older than the policy can still be edited and deleted. */
  'pod-updates': {
    promise: 'admission',
    safeguards: ['restraint'],
    matches: [
      { resources: ['pods', 'pods/ephemeralcontainers', 'pods/resize', 'pods/status'], operations: ['UPDATE'] },
    ],
    when: () => cel`
      object.spec != oldObject.spec || dyn(object.metadata).?annotations != dyn(oldObject.metadata).?annotations
      || dyn(object.metadata).?ownerReferences != dyn(oldObject.metadata).?ownerReferences`,
    variables: (model) => ({
      ...podVariables(model),
      ...suggestionVariable,
      old: 'dyn(oldObject.spec)',
      gated: GATED,
      judgePlacement: 'has(variables.old.schedulingGates) && !variables.gated',
      newTolerations:
        'variables.spec.?tolerations.orValue([]).filter(t, ' +
        'variables.judgePlacement || !(t in variables.old.?tolerations.orValue([])))',
      newContainers:
        'variables.spec.?ephemeralContainers.orValue([]).filter(c, ' +
        '!(c in variables.old.?ephemeralContainers.orValue([])))',
      newAnnotations: cel`
        dyn(object.metadata).?annotations.orValue({})
          .filter(key, dyn(oldObject.metadata).?annotations[?key] != optional.of(object.metadata.annotations[key]))`,
    }),
  },
  /** Through its param, this also keeps a removed tenant's pending pods from being scheduled. */
  'bindings': {
    promise: 'admission',
    safeguards: ['restraint'],
    matches: [{ resources: ['pods/binding', 'bindings'], operations: ['CREATE'] }],
    needsQuota: true,
  },
  /** The server fills in a pod's own grace period, which must not make an older pod impossible to delete. */
  'pod-deletions': {
    promise: 'admission',
    matches: [
      { resources: ['pods'], operations: ['DELETE'] },
      { resources: ['pods/eviction'], operations: ['CREATE'] },
    ],
    when: () =>
      `${REQUESTED_GRACE} > (oldObject == null ? 0 : dyn(oldObject).spec.?terminationGracePeriodSeconds.orValue(0))`,
    variables: () => TOKENS_VARIABLE,
  },
  /** Stands in for Pod Security where a tenant may add a capability. */
  'baseline': {
    promise: 'pod-security',
    safeguards: ['restraint'],
    guardsTenant: ({ allowed }) => allowed.capabilities.length > 0,
    matches: [{ resources: ['pods', 'pods/ephemeralcontainers'], operations: ['CREATE', 'UPDATE'] }],
    // Like Pod Security, it judges an update only if new code would run.
    when: () => `oldObject == null || ${images('object')} != ${images('oldObject')}`,
    variables: () => ({
      ...TOKENS_VARIABLE,
      spec: 'dyn(object.spec)',
      annotations: 'dyn(object.metadata).?annotations.orValue({})',
      containers:
        'variables.spec.containers + variables.spec.?initContainers.orValue([]) + ' +
        'variables.spec.?ephemeralContainers.orValue([])',
      contexts: '([variables.spec] + variables.containers).map(holder, holder.?securityContext.orValue({}))',
    }),
  },
  'queued-pods': {
    isConditional: true,
    promise: 'quota',
    matches: [
      { resources: ['pods'], operations: ['UPDATE', 'DELETE'] },
      { resources: ['pods/eviction'], operations: ['CREATE'] },
    ],
    // An eviction does not show the pod.
    when: () =>
      `request.operation == 'CREATE' || ${isAdmitted('oldObject')} || (object != null && ${isAdmitted('object')})`,
  },
  'jobs': {
    isConditional: true,
    promise: 'quota',
    matches: [{ group: 'batch', resources: ['jobs'], operations: ['CREATE', 'UPDATE', 'DELETE'] }],
  },
  'claims': {
    promise: 'admission',
    safeguards: ['restraint'],
    // Every version, since clusters serve different ones.
    matches: [
      { group: 'resource.k8s.io', version: '*', resources: ['resourceclaimtemplates'], operations: ['CREATE'] },
      { group: 'resource.k8s.io', version: '*', resources: ['resourceclaims'], operations: ['CREATE', 'UPDATE'] },
      { group: 'resource.k8s.io', version: '*', resources: ['resourceclaims/status'], operations: ['UPDATE'] },
    ],
    // Of the changes to a status only an allocation is judged, so devices can always be given back.
    when: () => `!(${IS_STATUS}) || (${isAllocated('object')} && !${isAllocated('oldObject')})`,
    variables: () => ({ ...TOKENS_VARIABLE, allocates: IS_STATUS }),
  },
  /** A pod that waits over its cap has no claim yet, and would get one as soon as the quota is pruned. */
  'new-claims': {
    promise: 'quota',
    matches: [{ group: 'resource.k8s.io', version: '*', resources: ['resourceclaims'], operations: ['CREATE'] }],
    needsQuota: true,
  },
  'network-policies': {
    promise: 'network',
    safeguards: ['network-lock'],
    matches: [{ group: 'networking.k8s.io', resources: ['networkpolicies'], operations: ['CREATE', 'UPDATE'] }],
    when: () => 'oldObject == null || object.spec != oldObject.spec',
  },
  /** Judges only what a request adds, so that an older Service can still lose its finalizer. */
  'services': {
    promise: 'network',
    matches: [{ resources: ['services'], operations: ['CREATE', 'UPDATE'] }],
    variables: () => ({
      ...TOKENS_VARIABLE,
      spec: 'dyn(object.spec)',
      old: 'oldObject == null ? dyn({}) : dyn(oldObject.spec)',
      exposesMore: cel`
        variables.spec.type != variables.old.?type.orValue('')
        || variables.spec.?selector.orValue({}) != variables.old.?selector.orValue({})
        || variables.spec.?loadBalancerSourceRanges.orValue([]) != variables.old.?loadBalancerSourceRanges.orValue([])
        || variables.spec.?ports.orValue([]).exists(port, !(port in variables.old.?ports.orValue([])))`,
    }),
  },
  'ingresses': {
    promise: 'network',
    matches: [
      { group: 'networking.k8s.io', resources: ['ingresses'], operations: ['CREATE', 'UPDATE'] },
      {
        group: 'gateway.networking.k8s.io',
        version: '*',
        resources: ['grpcroutes', 'httproutes', 'tlsroutes'],
        operations: ['CREATE', 'UPDATE'],
      },
    ],
    variables: () => ({ ...TOKENS_VARIABLE, spec: 'dyn(object).?spec.orValue({})' }),
  },
  /**
   * Judges only a controller's choice of a free volume: a provisioned one is created with its claim, and a person who
   * sets `claimRef` gives it. A dry run cannot update what does not exist, so the probe is a creation.
   */
  'volumes': {
    promise: 'admission',
    matches: [{ resources: ['persistentvolumes'], operations: ['CREATE', 'UPDATE'] }],
    forEachNamespace: true,
    when: () => cel`
      (oldObject == null ? request.name.startsWith(${lit(PROBE_NAME)}) : !has(oldObject.spec.claimRef))
      && dyn(object.spec).?claimRef.?namespace.orValue('') == params.metadata.name && has(object.spec.claimRef.uid)
      && ${lit(BOUND_BY_CONTROLLER)} in dyn(object.metadata).?annotations.orValue({})`,
    variables: () => ({ tokens: `${readAnnotation(ANNOTATIONS.rules, 'params')}.split('\\n')` }),
  },
  'free-volumes': {
    promise: 'admission',
    matches: [{ resources: ['persistentvolumes'], operations: ['CREATE', 'UPDATE'] }],
    clusterWide: true,
    when: () => cel`
      (oldObject == null || has(oldObject.spec.claimRef)) && has(object.spec.storageClassName)
      && object.spec.persistentVolumeReclaimPolicy == 'Retain'`,
  },
  /**
   * The built-in admin role may write network policies and role bindings, and extra roles may write the rest.
   * ConfigMaps are here so that no record is forged.
   */
  'managed-objects': {
    promise: 'integrity',
    safeguards: ['restraint', 'network-lock'],
    matches: [
      { resources: ['configmaps', 'limitranges', 'resourcequotas'], operations },
      { group: 'networking.k8s.io', resources: ['networkpolicies'], operations },
      { group: RBAC_GROUP, resources: ['rolebindings'], operations },
      { group: 'resource.k8s.io', version: '*', resources: ['resourceclaimtemplates'], operations },
      { group: 'kueue.x-k8s.io', version: '*', resources: ['localqueues'], operations },
    ],
    objects: [{ key: LABELS.stage, operator: 'Exists' }],
  },
  'ledgers': {
    promise: 'quota',
    matches: [{ resources: ['resourcequotas'], operations: ['CREATE', 'UPDATE'] }],
    objects: [{ key: LABELS.active, operator: 'Exists' }],
    readsQuotas: true,
  },
  /** A binding reads the quotas of one namespace, so each further namespace of a tenant has its own. */
  'splits': {
    promise: 'quota',
    matches: [{ group: RBAC_GROUP, resources: ['rolebindings'], operations: ['CREATE', 'UPDATE'] }],
    objects: [{ key: LABELS.parts, operator: 'Exists' }],
    readsQuotas: true,
  },
  /** The tenant's own objects of the kinds that we also write. */
  'own-objects': {
    promise: 'integrity',
    matches: [
      { resources: ['limitranges', 'resourcequotas'], operations: ['CREATE'] },
      { group: 'networking.k8s.io', resources: ['networkpolicies'], operations: ['CREATE'] },
      { group: RBAC_GROUP, resources: ['rolebindings'], operations: ['CREATE', 'UPDATE'] },
      { group: 'resource.k8s.io', version: '*', resources: ['resourceclaimtemplates'], operations: ['CREATE'] },
      { group: 'kueue.x-k8s.io', version: '*', resources: ['localqueues'], operations: ['CREATE'] },
    ],
  },
  /** A node asks for the tokens of its pods, which end with them. */
  'long-lived-tokens': {
    promise: 'access',
    matches: [{ resources: ['secrets', 'serviceaccounts/token'], operations: ['CREATE'] }],
    when: () => cel`
      request.resource.resource == 'secrets' ? dyn(object).?type.orValue('') == ${lit(TOKEN_SECRET_TYPE)}
        : dyn(object).spec.?expirationSeconds.orValue(0) > ${String(MAX_TOKEN_SECONDS)}
          && !('system:nodes' in request.userInfo.groups)`,
    variables: () => TOKENS_VARIABLE,
  },
  /** It asks the authorizer and takes no param, since a missing param would also refuse the removal of a finalizer. */
  'inactive-namespaces': {
    promise: 'access',
    matches: [
      {
        group: '*',
        version: '*',
        resources: ['*/*'],
        operations: ['CREATE', 'UPDATE', 'CONNECT'],
        scope: 'Namespaced',
      },
    ],
    except: [
      { resources: ['pods', 'pods/binding', 'pods/eviction', 'events'], operations: ['CREATE'] },
      // The server itself writes this while it admits a pod, which would wait for the verdict.
      { resources: ['resourcequotas/status'], operations: ['UPDATE'] },
      { group: 'authorization.k8s.io', resources: ['localsubjectaccessreviews'], operations: ['CREATE'] },
    ],
    when: () => cel`
      !request.userInfo.groups.exists(group, group in ['system:nodes', 'system:serviceaccounts:kube-system'])
      && !${isActive('request.namespace')}`,
  },
  'tenant-labels': {
    promise: 'admission',
    matches: [
      { resources: ['namespaces', 'namespaces/status', 'namespaces/finalize'], operations: ['CREATE', 'UPDATE'] },
    ],
    objects: [{ key: LABELS.tenant, operator: 'Exists' }],
    clusterWide: true,
    when: () => `oldObject == null || !(${lit(LABELS.tenant)} in dyn(oldObject.metadata).?labels.orValue({}))`,
  },
  /** A role bound in a namespace also applies to the Namespace object itself. */
  'namespaces': {
    promise: 'integrity',
    safeguards: ['restraint'],
    matches: [{ resources: ['namespaces', 'namespaces/status', 'namespaces/finalize'], operations: ['UPDATE'] }],
    when: () =>
      'dyn(object.metadata).?labels != dyn(oldObject.metadata).?labels || dyn(object.metadata).?annotations != ' +
      'dyn(oldObject.metadata).?annotations',
  },
  /** A Namespace that something else creates lacks the stage label, and is that thing's to delete. */
  'namespace-deletions': {
    promise: 'integrity',
    matches: [{ resources: ['namespaces'], operations: ['DELETE'] }],
    objects: [{ key: LABELS.stage, operator: 'Exists' }],
  },
  /**
   * Bound by name: without our labels no other policy would apply, and with stale annotations they would apply old
   * grants.
   */
  'external-namespaces': {
    isConditional: true,
    promise: 'integrity',
    safeguards: ['restraint'],
    guardsTenant: needsDriftGuard,
    matches: [{ resources: ['pods'], operations: ['CREATE'] }],
    needsQuota: true,
  },
  /**
   * What admins wrote before the labels arrived would outlast them. It takes no param, so that the platform can write
   * before the quota exists.
   */
  'external-objects': {
    isConditional: true,
    promise: 'integrity',
    safeguards: ['restraint'],
    guardsTenant: needsDriftGuard,
    matches: [
      { resources: ['configmaps', 'services'], operations: ['CREATE', 'UPDATE'] },
      { resources: ['pods', 'pods/ephemeralcontainers'], operations: ['UPDATE'] },
      { group: 'networking.k8s.io', resources: ['ingresses'], operations: ['CREATE', 'UPDATE'] },
      { group: 'networking.k8s.io', resources: ['networkpolicies'], operations },
      {
        group: 'resource.k8s.io',
        version: '*',
        resources: ['resourceclaims', 'resourceclaimtemplates'],
        operations: ['CREATE'],
      },
    ],
    when: () => cel`
      request.resource.resource == 'configmaps' ? ${lit(LABELS.stage)} in dyn(object.metadata).?labels.orValue({})
        : object == null || oldObject == null || dyn(object).spec != dyn(oldObject).spec`,
  },
  'nodes': {
    promise: 'integrity',
    matches: [{ resources: ['nodes', 'nodes/status'], operations: ['CREATE', 'UPDATE'] }],
    clusterWide: true,
    when: () => cel`
      oldObject == null || dyn(object.metadata).?labels != dyn(oldObject.metadata).?labels
      || dyn(object).?spec.?taints != dyn(oldObject).?spec.?taints`,
  },
  /** The owners of other namespaces are trusted, so this policy and the next only prevent accidents. */
  'unmanaged-pods': {
    promise: 'admission',
    matches: [{ resources: ['pods'], operations: ['CREATE', 'UPDATE'] }],
    clusterWide: true,
    when: (model) => `(oldObject == null && has(object.spec.nodeName)) || ${newlyToleratesPool(model)}`,
    variables: () => POD_BASICS,
  },
  'unmanaged-tolerations': {
    promise: 'admission',
    matches: [{ resources: ['pods'], operations: ['CREATE', 'UPDATE'] }],
    clusterWide: true,
    when: newlyToleratesPool,
  },
} satisfies Record<string, Policy>;

export type PolicyId = keyof typeof DEFINITIONS;

/** Each is named `gpu-tenancy-<id>`. */
export const POLICIES: Readonly<Record<PolicyId, Policy>> = DEFINITIONS;
