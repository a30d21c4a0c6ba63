import { Snapshot } from './snapshot/snapshot';
import { KubeObject } from '../../files';
import { listSome, sortedUnique } from '../../model/collections';
import { kindOf, KINDS } from '../live/kinds';
import { distinctKind } from '../objects';
import { describeRef, refOf } from '../references';
import { SHAPES } from '../shapes';
import { conform } from '../shapes/shape';

/** Fills the snapshot. A kind counts as known if the dump has an object of it. */
export function readDump(objects: readonly KubeObject[], snapshot: Snapshot): void {
  for (const object of objects) {
    const kind = kindOf(object);
    if (kind) {
      conform(object, SHAPES[kind], describeRef(refOf(object)));
    }
    snapshot.add(object);
    if (kind || !Object.hasOwn(KINDS, object.kind)) {
      snapshot.known.add(distinctKind(object));
    }
  }
}

/** Signs that a kind was dumped only in part. */
export function holesIn(snapshot: Snapshot): string[] {
  const pods = [...snapshot.pods.values()];
  const absent = {
    Node: sortedUnique(pods.flatMap(({ node }) => (node && !snapshot.nodes.has(node) ? node : []))),
    Namespace: sortedUnique(pods.map(({ namespace }) => namespace)).filter((name) => !snapshot.get('Namespace', name)),
  };
  return (['Node', 'Namespace'] as const).filter((kind) => snapshot.known.has(kind) && absent[kind].length > 0)
    .map((kind) => `the pods of ${kind} ${listSome(absent[kind])}, which the dump lacks; dump every ${kind}`);
}
