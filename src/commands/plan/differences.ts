// What a plan makes of conformance: the differences that come, go or move between two outputs.
import { Change, change, ChangeId } from './change';
import { isPolicyKind } from '../../kube/kinds';
import { describeRef } from '../../kube/object';
import { indexOf } from '../../model/holdings';
import { Conformance } from '../../readings/conformance';
import { Difference, effectOfMove, PATHS } from '../../readings/conformance/difference';
import { describeDifference } from '../../readings/conformance/wording';
import { paired, same } from '../../util/compare';

function weakeningBy({ object, state }: Difference): ChangeId {
  if (state === 'foreign') {
    return 'object-unjudged';
  }
  if (isPolicyKind(object.kind)) {
    return state === 'missing' ? 'guard-removed' : 'guard-changed';
  }
  return 'object-patched';
}

/** Paths are left out: `networkChanges` lists each that opens or closes, declared or not. */
function byField(conformance?: Conformance): Map<string, Difference> {
  const differences = conformance?.differences.filter(({ field }) => field !== PATHS) ?? [];
  return new Map(
    differences.map((difference) => [
      `${describeRef(difference.object)} ${difference.state} ${difference.field}`,
      difference,
    ]),
  );
}

export function* differenceChanges(before: Conformance | undefined, after: Conformance): Iterable<Change> {
  for (const [old, current] of paired(byField(before), byField(after))) {
    if (current && !(old && same(old.found, current.found))) {
      const { subject, message } = describeDifference(current);
      const isNewObject = current.state === 'foreign' && !before?.objects.find(current.object);
      const moved = old && effectOfMove(old.amount ?? NaN, current.amount ?? NaN);
      // A stricter patch in place of another may still be the looser of the two.
      const effect = moved === 'unknown' && old?.effect === 'looser' ? current.effect : (moved ?? current.effect);
      yield change(
        effect === 'stricter' ? tighteningBy(current, before) : weakeningBy(current),
        subject,
        isNewObject ? `is new, and ${message}` : message,
      );
    } else if (old && !current && before && hasEnded(old, before, after)) {
      const { subject, message } = describeDifference(old);
      const wasLooser = old.effect === 'looser';
      yield change(
        wasLooser ? 'control-tightened' : endOf(old),
        subject,
        `this ${old.state === 'foreign' ? 'no longer holds' : 'patch ends'}: ${message}`,
      );
    }
  }
}

/** Nothing runs yet in a new tenant or cluster, so there a stricter object disrupts nothing either. */
function tighteningBy({ tenants, state }: Difference, before: Conformance | undefined): ChangeId {
  const isNew = !before || (tenants.length > 0 && tenants.every((name) => !indexOf(before.model).tenants.has(name)));
  return isNew && state !== 'missing' ? 'other-change' : 'control-tightened';
}

/** An object that was missing, and whose absence only kept work from running, is now there. */
function endOf(old: Difference): ChangeId {
  if (old.state === 'missing') {
    return old.effect === 'stricter' ? 'other-change' : 'control-tightened';
  }
  return weakeningBy(old);
}

/** False where the declaration has caught up with a patch, or no longer has the object. */
function hasEnded({ object, state }: Difference, before: Conformance, after: Conformance): boolean {
  const [was, is] = [before.objects.find(object), after.objects.find(object)];
  const isUnchanged =
    was && is && same({ ...was, metadata: was.metadata.labels }, { ...is, metadata: is.metadata.labels });
  const isDeclaredNow = isUnchanged && !same(before.rendered.find(object), after.rendered.find(object));
  return state === 'foreign' ? !same(was, is) : after.rendered.find(object) !== undefined && !isDeclaredNow;
}
