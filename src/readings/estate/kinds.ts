// Which kinds an estate is read from. Secrets are never among them.
import { asListed, Kind, kindOf, KINDS, ListedKind, listedKindOf, POLICY_KINDS, RBAC_GROUP } from '../../kube/kinds';
import { KubeObject } from '../../kube/object';
import { isOurs } from '../../model/names';
import { Synthesized } from '../../releases/synthesized';
import { uniqueBy } from '../../util/collections';

const ALL_KINDS = Object.keys(KINDS) as Kind[];
const RBAC_KINDS = ALL_KINDS.filter((kind) => KINDS[kind].group === RBAC_GROUP);

/** Read from every cluster. Of the ConfigMaps, a live cluster is asked only for ours and for NVIDIA's. */
export const BASIC_KINDS: readonly Kind[] = [
  'Node',
  'Namespace',
  'Pod',
  'ResourceQuota',
  'ConfigMap',
  'DaemonSet',
  'NetworkPolicy',
  'ClusterPolicy',
];
export const DRA_KINDS: readonly Kind[] = ['ResourceSlice', 'ResourceClaim'];
export const QUEUE_KINDS = ['ClusterQueue', 'Cohort', 'ResourceFlavor', 'LocalQueue'] as const;

/** Those whose absence can mean something. */
export const ESTATE_KINDS: readonly Kind[] = [
  ...BASIC_KINDS,
  ...DRA_KINDS,
  ...QUEUE_KINDS,
  'Workload',
  ...POLICY_KINDS,
  ...RBAC_KINDS,
];

/** What a tenant writes, and admission judges only then. */
export const ADMITTED_ONCE = ['Service', 'Ingress', 'ResourceClaim', 'ResourceClaimTemplate'] as const;

export function isEstateKind(object: KubeObject): boolean {
  const kind = kindOf(object);
  return kind !== undefined && ESTATE_KINDS.includes(kind);
}

/** The kinds of which the output has objects. Nodes are compared with their pools instead. */
function declaredKinds({ objects }: Synthesized): ListedKind[] {
  const declared = objects.filter((object) => isOurs(object) && object.kind !== 'Node');
  return uniqueBy(declared, ({ kind }) => kind).map(listedKindOf);
}

/** What to list so that an output can be compared. */
export function kindsToCompare(against: Synthesized): ListedKind[] {
  const always: Kind[] = [
    ...RBAC_KINDS,
    ...ADMITTED_ONCE,
    'ValidatingAdmissionPolicy',
    'PodDisruptionBudget',
    'PersistentVolume',
  ];
  const described: Kind[] = against.model.settings.priorityLevels ? ['PriorityClass'] : [];
  return uniqueBy([...declaredKinds(against), ...[...always, ...described].map(asListed)], ({ kind }) => kind);
}

/** Tenants can write some of these, or the policies rest on them, so a dump without one cannot be called clean. */
export function essentialKinds(against: Synthesized): Kind[] {
  const essential: Kind[] = [
    ...POLICY_KINDS,
    'Namespace',
    'ResourceQuota',
    'NetworkPolicy',
    'ConfigMap',
    'RoleBinding',
  ];
  const present = ['Namespace', 'NetworkPolicy', ...declaredKinds(against).map(({ kind }) => kind)];
  return essential.filter((kind) => present.includes(kind));
}
