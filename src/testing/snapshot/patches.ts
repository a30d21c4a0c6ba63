// Where the objects are not what the records call for.
import { ObjectRef } from '../../kube/object';
import { roleOf, subjectsOf } from '../../kube/rbac';
import { Conformance } from '../../readings/conformance';
import { Difference, PATHS } from '../../readings/conformance/difference';
import { describeDifference } from '../../readings/conformance/wording';
import { sortedBy } from '../../util/collections';

/** The kinds of which even a stricter patch is shown, in the order of a tenant's lines. */
const SHOWN_KINDS = ['ResourceQuota', 'NetworkPolicy', 'Namespace', 'RoleBinding'];

/**
 * Paths have lines of their own. A cap of 0 on something further, and what only bears on delivery, say nothing about a
 * tenant.
 */
function isShown(difference: Difference): boolean {
  const { object, state, effect, field, amount, isUndeclared, tenants, promise } = difference;
  if (field === PATHS || (effect === 'unknown' && promise === 'integrity' && tenants.length === 0)) {
    return false;
  }
  const isFurtherZero = amount === 0 && isUndeclared;
  const isClosedPath = object.kind === 'NetworkPolicy';
  return (
    effect !== 'stricter' ||
    (state !== 'foreign' && SHOWN_KINDS.includes(object.kind) && !isFurtherZero && !isClosedPath)
  );
}

export function patchLines({ differences, rendered }: Conformance): string[] {
  const shown = differences.filter(isShown).flatMap((difference) => {
    const { state, object } = difference;
    const isMissingBinding = state === 'missing' && object.kind === 'RoleBinding';
    const binding = isMissingBinding && rendered.get('RoleBinding', object.name, object.namespace);
    return binding
      ? subjectsOf(binding).map((subject) => ({ ...difference, grant: `${roleOf(binding)} to ${subject}` }))
      : [difference];
  });
  const namespaceOf = ({ name, namespace = name }: ObjectRef): string => namespace;
  const placeOf = ({ owner, object, state }: Difference): string =>
    owner?.tenant
      ? `2 ${owner.tenant} ${namespaceOf(object) === owner.tenant ? '' : namespaceOf(object)} ` +
        `${SHOWN_KINDS.indexOf(object.kind)}`
      : `${state === 'missing' ? 0 : 1}`;
  return sortedBy(shown, placeOf)
    .map(describeDifference)
    .map(({ subject, message }) => `patched ${subject}: ${message}`);
}
