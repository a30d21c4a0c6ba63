import { groupOf, KubeObject } from '../../model/kube-object';
import { RBAC_GROUP } from '../../model/names';

/** Where a kind is served. */
interface ServedKind {
  readonly plural: string;
  /** Empty for the core group. */
  readonly group: string;
  /** Best first. */
  readonly versions: readonly string[];
  /** Not every cluster serves it. */
  readonly optional?: boolean;
}

const core = (plural: string): ServedKind => ({ plural, group: '', versions: ['v1'] });
const rbac = (plural: string): ServedKind => ({ plural, group: RBAC_GROUP, versions: ['v1'] });
const dra = (plural: string): ServedKind => ({ plural, group: 'resource.k8s.io', versions: ['v1', 'v1beta2', 'v1beta1'], optional: true });
const kueue = (plural: string): ServedKind => ({ plural, group: 'kueue.x-k8s.io', versions: ['v1beta2', 'v1beta1'], optional: true });
const admission = (plural: string): ServedKind => ({ plural, group: 'admissionregistration.k8s.io', versions: ['v1', 'v1beta1'], optional: true });

/** The kinds that are listed, besides those of an output that is compared. Secrets are never among them. */
export const KINDS = {
  Node: core('nodes'),
  Namespace: core('namespaces'),
  Pod: core('pods'),
  ResourceQuota: core('resourcequotas'),
  ConfigMap: core('configmaps'),
  DaemonSet: { plural: 'daemonsets', group: 'apps', versions: ['v1'] },
  NetworkPolicy: { plural: 'networkpolicies', group: 'networking.k8s.io', versions: ['v1'] },
  ClusterPolicy: { plural: 'clusterpolicies', group: 'nvidia.com', versions: ['v1'], optional: true },
  ResourceSlice: dra('resourceslices'),
  ResourceClaim: dra('resourceclaims'),
  ClusterQueue: kueue('clusterqueues'),
  Cohort: kueue('cohorts'),
  ResourceFlavor: kueue('resourceflavors'),
  ValidatingAdmissionPolicy: admission('validatingadmissionpolicies'),
  ValidatingAdmissionPolicyBinding: admission('validatingadmissionpolicybindings'),
  MutatingAdmissionPolicy: admission('mutatingadmissionpolicies'),
  MutatingAdmissionPolicyBinding: admission('mutatingadmissionpolicybindings'),
  RoleBinding: rbac('rolebindings'),
  ClusterRoleBinding: rbac('clusterrolebindings'),
  Role: rbac('roles'),
  ClusterRole: rbac('clusterroles'),
} satisfies Record<string, ServedKind>;

export type Kind = keyof typeof KINDS;

/** Other projects have kinds of the same names: Calico a NetworkPolicy, Kyverno a ClusterPolicy. */
export function kindOf({ apiVersion, kind }: { readonly apiVersion: string; readonly kind: string }): Kind | undefined {
  return Object.hasOwn(KINDS, kind) && KINDS[kind as Kind].group === groupOf({ apiVersion }) ? kind as Kind : undefined;
}

export interface ListedKind extends ServedKind {
  readonly kind: string;
}

/** Listed for a few checks, but no dump needs it. */
export const SERVICE: ListedKind = { kind: 'Service', ...core('services') };

export function listedKindOf(object: Pick<KubeObject, 'apiVersion' | 'kind'>): ListedKind {
  const { apiVersion, kind } = object;
  const known = kindOf(object);
  return { kind, ...(known ? KINDS[known] : { plural: pluralOf(kind), group: groupOf(object), versions: apiVersion.split('/').slice(-1), optional: true }) };
}

export const asListed = (kind: Kind | ListedKind): ListedKind => (typeof kind === 'string' ? { kind, ...KINDS[kind] } : kind);

/** As RBAC and kubectl name it, such as `daemonsets.apps`. */
export function resourceName(kind: Kind | ListedKind): string {
  const { plural, group } = asListed(kind);
  return [plural, group].filter(Boolean).join('.');
}

export function apiPath(apiVersion: string, plural: string, namespace?: string, ...rest: Array<string | undefined>): string {
  const segments = [...(namespace === undefined ? [] : ['namespaces', namespace]), plural, ...rest];
  return [apiVersion === 'v1' ? '/api' : '/apis', apiVersion, ...segments.flatMap((segment) => (segment ? encodeURIComponent(segment) : []))].join('/');
}

/** Right for the built-in kinds. */
export function pluralOf(kind: string): string {
  return kind.toLowerCase().replace(/(?<![aeiou])y$/, 'ie').replace(/ss$/, 'sse') + 's';
}
