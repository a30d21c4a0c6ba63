// Changed objects on which conformance has no verdict, so that none of them reads as "no changes".
import { Change, change, CLUSTER } from './change';
import { listSome, plural } from '../../model/collections';
import { isPlainObject } from '../../model/input';
import { KubeObject } from '../../model/kube-object';
import { DOMAIN } from '../../model/names';
import { canonicalQuantity } from '../../model/quantity';
import { paired, same } from '../compare';
import { Conformance } from '../conformance';
import { at, listAt, mapAt, textMapAt } from '../fields';
import { isOurs } from '../objects';
import { describeRef } from '../references';

/** Conformance does not read these, and what they widen depends on objects that may be elsewhere. */
const UNJUDGED = /^((Cluster)?Role|Mutating\w+|RuntimeClass|PriorityClass|DeviceClass|ClusterQueue|Cohort|ClusterPolicy|Namespace)$/;

export function* otherObjectChanges(before: Conformance, after: Conformance): Iterable<Change> {
  const others: string[] = [];
  const judged = new Set([...before.differences, ...after.differences].map(({ object }) => describeRef(object)));
  const isSameDeclaration = before.objects.byIdentity.size > 0 && same(before.model, after.model);
  for (const [from, to, identity] of paired(before.objects.byIdentity, after.objects.byIdentity)) {
    const object = (to ?? from) as KubeObject;
    const [was, is] = [before, after].map(({ rendered }) => rendered.byIdentity.get(identity));
    if (same(from, to) || judged.has(identity) || !same(was, is) || isUnchanged(respelt(from), respelt(to))) {
      continue;
    }
    const what = (!from && 'is new') || (!to && 'goes') || 'changes';
    if (!is && isOurs(object) && object.metadata.name.startsWith(`${DOMAIN}-`)) {
      // These are the monitoring's, which can follow from any part of the declaration.
      if (isSameDeclaration) {
        yield change('object-patched', identity, `${what}, which the declaration does not explain; review the patch or the props behind it`);
      }
    } else if (!is && UNJUDGED.test(object.kind)) {
      yield change('object-unjudged', identity, `${what}; it is not from the declaration and can widen what tenants may do, so review it`);
    } else {
      others.push(identity);
    }
  }
  if (others.length > 0) {
    yield change('other-change', CLUSTER, `${plural(others.length, 'other object')} added, changed or removed: ${listSome(others)}`);
  }
}

/** An object that was read from a cluster also has a status, defaults and the server's own metadata. */
function isUnchanged(from: KubeObject | undefined, to: KubeObject | undefined): boolean {
  if (from?.metadata.uid !== undefined) {
    return to !== undefined && isWithin(to, from);
  }
  return to?.metadata.uid !== undefined ? from !== undefined && isWithin(from, to) : same(from, to);
}

function respelt(object: KubeObject | undefined): KubeObject | undefined {
  if (object?.kind !== 'ResourceQuota') {
    return object;
  }
  const hard = Object.entries(textMapAt(object, 'spec', 'hard')).map(([key, quantity]) => [key, canonicalQuantity(quantity)]);
  return { ...object, spec: { ...mapAt(object, 'spec'), hard: Object.fromEntries(hard) } };
}

function isWithin(written: unknown, stored: unknown): boolean {
  if (Array.isArray(written)) {
    return listAt(stored).length === written.length && written.every((item, index) => isWithin(item, listAt(stored)[index]));
  }
  return isPlainObject(written) ? Object.keys(written).every((key) => isWithin(at(written, key), at(stored, key))) : written === stored;
}
