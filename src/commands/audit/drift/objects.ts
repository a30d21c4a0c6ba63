// What the audit makes of conformance.
import { isPolicyKind } from '../../../kube/kinds';
import { describeRef, KubeObject } from '../../../kube/object';
import { isOurs, LABELS } from '../../../model/names';
import { Difference, isFault } from '../../../readings/conformance/difference';
import { departuresFrom } from '../../../readings/estate/declared/departures';
import { ClusterView } from '../../../readings/estate/view';
import { Synthesized } from '../../../releases/synthesized';
import { groupBy, listSome, plural, uniqueBy } from '../../../util/collections';
import { AuditFinding, AuditId, finding, findingOnEach } from '../findings';

const APPLY = 'apply the manifests again';
const SET_METADATA = 'have whatever creates it set the labels and annotations of tenant.namespaceMetadata()';

/** Without a record and without a policy, nothing was ever applied; with either, something was removed. */
export function isApplied({ snapshot }: ClusterView): boolean {
  const showsApply = ({ kind, metadata }: KubeObject): boolean =>
    kind === 'ValidatingAdmissionPolicy' || LABELS.record in (metadata.labels ?? {});
  return snapshot.objects().some((object) => isOurs(object) && showsApply(object));
}

export function objectFindings(view: ClusterView, against: Synthesized): AuditFinding[] {
  const { pending, drift: differences } = departuresFrom(view, against);
  const external = new Set(
    against.model.tenants.flatMap(({ createNamespace, namespaces }) => (createNamespace ? [] : namespaces)),
  );
  const groups = groupBy(differences, ({ object, state }) => `${describeRef(object)} ${state}`);
  const drift = [...groups.values()].map((group): AuditFinding => {
    const [{ object }] = group;
    const isExternal = object.kind === 'Namespace' && external.has(object.name);
    const found = findingOf(group, isExternal ? SET_METADATA : undefined);
    const gives = group.some((difference) => isFault(difference) && !difference.readOnly);
    return gives ? found : { ...found, level: 'note' };
  });
  return pending.length > 0 ? [pendingFinding(pending), ...drift] : drift;
}

function pendingFinding(pending: readonly Difference[]): AuditFinding {
  const objects = uniqueBy(
    pending.map(({ object }) => object),
    describeRef,
  );
  return finding(
    'not-applied',
    objects,
    `the cluster has another declaration, and this one changes ${plural(objects.length, 'object')}`,
    'deal with the workloads that it would refuse or leave without a node, and apply the manifests',
  );
}

/** @param differences those of one object in one state */
function findingOf(differences: readonly Difference[], ownFix: string | undefined): AuditFinding {
  const [{ object, state }] = differences;
  const isPolicy = isPolicyKind(object.kind);
  const problems = differences.map(({ problem }) => problem);
  const problem = listSome(problems, 4);
  const onEach = (id: AuditId, what: string, fix: string): AuditFinding =>
    findingOnEach(id, [object], describeRef(object), {
      say: (objects, isOne) => `${isOne ? '' : 'each of '}${objects} ${what}`,
      fix,
    });
  switch (state) {
    case 'missing':
      return onEach(
        isPolicy ? 'policy-missing' : 'object-missing',
        'is declared but not in the cluster',
        ownFix ?? APPLY,
      );
    case 'changed': {
      const fix = ownFix ?? `${APPLY}, and remove what was added by hand or by a patch`;
      return onEach(isPolicy ? 'policy-not-enforcing' : 'object-changed', problem, fix);
    }
    case 'left-over':
      return onEach('object-left-over', problem, 'delete it with kubectl, or let your GitOps tool prune it');
    case 'foreign':
      return onEach('object-foreign', problem, 'delete it, or say in the declaration what it allows');
  }
}
