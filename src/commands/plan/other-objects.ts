// Changed objects on which conformance has no verdict, so that none of them reads as "no changes".
import { Change, change } from './change';
import { isOfKind } from '../../kube/decode';
import { describeRef, KubeObject } from '../../kube/object';
import { canonicalQuantity } from '../../kube/quantity';
import { DOMAIN, isOurs } from '../../model/names';
import { Conformance } from '../../readings/conformance';
import { CLUSTER } from '../../readings/phrases';
import { listSome, plural } from '../../util/collections';
import { isWithin, paired, same } from '../../util/compare';

/** Conformance does not read these, and what they widen depends on objects that may be elsewhere. */
const UNJUDGED =
  /^((Cluster)?Role|Mutating\w+|RuntimeClass|PriorityClass|DeviceClass|ClusterQueue|Cohort|ClusterPolicy|Namespace)$/;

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
        yield change(
          'object-patched',
          identity,
          `${what}, which the declaration does not explain; review the patch or the props behind it`,
        );
      }
    } else if (!is && UNJUDGED.test(object.kind)) {
      yield change(
        'object-unjudged',
        identity,
        `${what}; it is not from the declaration and can widen what tenants may do, so review it`,
      );
    } else {
      others.push(identity);
    }
  }
  if (others.length > 0) {
    yield change(
      'other-change',
      CLUSTER,
      `${plural(others.length, 'other object')} added, changed or removed: ${listSome(others)}`,
    );
  }
}

/** An object that was read from a cluster also has a status, defaults and the server's own metadata. */
function isUnchanged(from: KubeObject | undefined, to: KubeObject | undefined): boolean {
  if (from?.metadata.uid !== undefined) {
    return to !== undefined && isWithin(to, from);
  }
  return to?.metadata.uid !== undefined ? from !== undefined && isWithin(from, to) : same(from, to);
}

/** @param object well-formed, as is each on which conformance has no verdict */
function respelt(object: KubeObject | undefined): KubeObject | undefined {
  if (object?.kind === 'PriorityClass') {
    // The server does not store a false.
    return { globalDefault: false, ...object };
  }
  if (!object || !isOfKind(object, 'ResourceQuota')) {
    return object;
  }
  const hard = Object.entries(object.spec?.hard ?? {}).map(([key, quantity]) => [
    key,
    canonicalQuantity(String(quantity)),
  ]);
  return { ...object, spec: { ...object.spec, hard: Object.fromEntries(hard) } };
}
