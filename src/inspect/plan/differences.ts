// What a plan makes of conformance: the differences that come, go or move between two outputs.
import { aboutPool, aboutTenant, Change, change, ChangeId, CLUSTER } from './change';
import { indexOf } from '../../model/holdings';
import { paired, same } from '../compare';
import { Conformance } from '../conformance';
import { Difference, effectOfMove, PATHS } from '../conformance/difference';
import { isPolicyKind } from '../conformance/policies';
import { describeRef } from '../references';

/** How a plan and a snapshot word a difference. Users' snapshots hold these sentences. */
export function describeDifference({ object, state, problem, owner }: Difference): { subject: string; message: string } {
  const name = describeRef(object);
  if (state === 'foreign') {
    return { subject: name, message: problem };
  }
  if (isPolicyKind(object.kind)) {
    const sign = problem.startsWith('was edited') ? 'its spec was patched' : `it ${problem}`;
    const doubt = `${sign}, and a plan cannot tell whether it still refuses all that it should`;
    return { subject: name, message: state === 'missing' ? 'the declaration needs it, but it is not among the manifests' : doubt };
  }
  const subject = owner?.tenant ? aboutTenant({ name: owner.tenant }) : (owner?.pool && aboutPool({ name: owner.pool })) || CLUSTER;
  if (object.kind === 'RoleBinding' && /^(gives|does not give) /.test(problem)) {
    return { subject, message: problem.replace(/^gives/, `a RoleBinding in ${object.namespace} gives`).replace(/^does not give/, `no RoleBinding in ${object.namespace} gives`) };
  }
  return { subject, message: `${name} ${state === 'missing' ? 'is not among the manifests' : problem}` };
}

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
  return new Map(differences.map((difference) => [`${describeRef(difference.object)} ${difference.state} ${difference.field}`, difference]));
}

export function* differenceChanges(before: Conformance | undefined, after: Conformance): Iterable<Change> {
  for (const [old, current] of paired(byField(before), byField(after))) {
    if (current && !(old && same(old.found, current.found))) {
      const { subject, message } = describeDifference(current);
      const isNewObject = current.state === 'foreign' && !before?.objects.find(current.object);
      const moved = old && effectOfMove(old.amount ?? NaN, current.amount ?? NaN);
      // A stricter patch in place of another may still be the looser of the two.
      const effect = moved === 'unknown' && old?.effect === 'looser' ? current.effect : moved ?? current.effect;
      yield change(effect === 'stricter' ? tighteningBy(current, before) : weakeningBy(current), subject, isNewObject ? `is new, and ${message}` : message);
    } else if (old && !current && before && hasEnded(old, before, after)) {
      const { subject, message } = describeDifference(old);
      const wasLooser = old.effect === 'looser';
      yield change(wasLooser ? 'control-tightened' : endOf(old), subject, `this ${old.state === 'foreign' ? 'no longer holds' : 'patch ends'}: ${message}`);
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
  const isUnchanged = was && is && same({ ...was, metadata: was.metadata.labels }, { ...is, metadata: is.metadata.labels });
  const isDeclaredNow = isUnchanged && !same(before.rendered.find(object), after.rendered.find(object));
  return state === 'foreign' ? !same(was, is) : after.rendered.find(object) !== undefined && !isDeclaredNow;
}
