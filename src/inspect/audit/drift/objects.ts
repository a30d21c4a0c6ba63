// What the audit makes of conformance.
import { LEFTOVER_KINDS } from './leftovers';
import { groupBy, listSome, uniqueBy } from '../../../model/collections';
import { LABELS } from '../../../model/names';
import { driftFrom } from '../../conformance';
import { isFault } from '../../conformance/difference';
import { isPolicyKind } from '../../conformance/policies';
import { asListed, Kind, ListedKind, listedKindOf } from '../../live/kinds';
import { isOurs } from '../../objects';
import { describeRef } from '../../references';
import { Synthesized } from '../../synthesized';
import { AuditFinding, finding } from '../findings';
import { ClusterView } from '../view';

const RBAC_KINDS: readonly Kind[] = ['RoleBinding', 'ClusterRoleBinding', 'Role', 'ClusterRole'];

/** Tenants can write some of these, or the policies rest on them, so a dump without one of them cannot be called clean. */
const ESSENTIAL_KINDS: readonly Kind[] = [
  'ValidatingAdmissionPolicy', 'ValidatingAdmissionPolicyBinding', 'MutatingAdmissionPolicy', 'MutatingAdmissionPolicyBinding',
  'Namespace', 'ResourceQuota', 'NetworkPolicy', 'ConfigMap', 'RoleBinding',
];

const APPLY = 'apply the manifests again';

/** The kinds of which the output has objects. Nodes are compared with their pools instead. */
function declaredKinds({ objects }: Synthesized): ListedKind[] {
  return uniqueBy(objects.filter((object) => isOurs(object) && object.kind !== 'Node'), ({ kind }) => kind).map(listedKindOf);
}

/** What to list so that an output can be compared. */
export function kindsToCompare(against: Synthesized): ListedKind[] {
  const always = [...RBAC_KINDS, 'ValidatingAdmissionPolicy'] as const;
  return uniqueBy([...declaredKinds(against), ...always.map(asListed), ...LEFTOVER_KINDS], ({ kind }) => kind);
}

export function essentialKinds(against: Synthesized): Kind[] {
  const declared = declaredKinds(against).map(({ kind }) => kind);
  return ESSENTIAL_KINDS.filter((kind) => declared.includes(kind) || kind === 'Namespace' || kind === 'NetworkPolicy');
}

/** Without a record and without a policy, nothing was ever applied; with either, something was removed. */
export function isApplied({ snapshot }: ClusterView): boolean {
  return snapshot.objects().some((object) => isOurs(object) && (object.kind === 'ValidatingAdmissionPolicy' || LABELS.record in (object.metadata.labels ?? {})));
}

export function objectFindings({ snapshot }: ClusterView, against: Synthesized): AuditFinding[] {
  const differences = driftFrom(against, snapshot.objects()).filter(({ object, state }) => (
    state !== 'missing' || (snapshot.known.has(object.kind) && object.kind !== 'Node')
  ));
  const external = new Set(against.model.tenants.flatMap(({ createNamespace, namespaces }) => (createNamespace ? [] : namespaces)));
  return [...groupBy(differences, ({ object, state }) => `${describeRef(object)} ${state}`).values()].map((group) => {
    const { object, state } = group[0];
    const isPolicy = isPolicyKind(object.kind);
    const message = `${describeRef(object)} ${listSome(group.map(({ problem }) => problem), 4)}`;
    const fix = object.kind === 'Namespace' && external.has(object.name) ? 'have whatever creates it set the labels and annotations of tenant.namespaceMetadata()' : undefined;
    const found = {
      'missing': () => finding(isPolicy ? 'policy-missing' : 'object-missing', [object], `${describeRef(object)} is declared but not in the cluster`, fix ?? APPLY),
      'changed': () => finding(isPolicy ? 'policy-not-enforcing' : 'object-changed', [object], message, fix ?? `${APPLY}, and remove what was added by hand or by a patch`),
      'left-over': () => finding('object-left-over', [object], message, 'delete it with kubectl, or let your GitOps tool prune it'),
      'foreign': () => finding('object-foreign', [object], message, 'delete it, or say in the declaration what it allows'),
    }[state]();
    return group.some((difference) => isFault(difference) && !difference.readOnly) ? found : { ...found, level: 'note' };
  });
}
