// How a cluster's objects differ from an output: that has yet to be applied, or they were tampered with.
import { describeRef } from '../../../kube/object';
import { declarationDigest } from '../../../model/records';
import { ClusterModel } from '../../../model/types';
import { Synthesized, synthesizedLike } from '../../../releases/synthesized';
import { same } from '../../../util/compare';
import { conformanceOf, driftFrom } from '../../conformance';
import { Difference, isFault } from '../../conformance/difference';
import { ClusterView } from '../view';

interface Departures {
  /** The object is as the cluster's own records have it, so the apply will change it. */
  readonly pending: readonly Difference[];
  readonly drift: readonly Difference[];
}

const isSame = (a: ClusterModel, b: ClusterModel): boolean =>
  a.settings.writtenBy === b.settings.writtenBy &&
  same(a.settings.trimmings, b.settings.trimmings) &&
  declarationDigest(a) === declarationDigest(b);

export function departuresFrom({ snapshot, records }: ClusterView, output: Synthesized): Departures {
  const live = snapshot.objects();
  const isEvident = ({ object, state }: Difference): boolean =>
    state !== 'missing' || (snapshot.known.has(object.kind) && object.kind !== 'Node');
  const differences = driftFrom(output, live).filter(isEvident);
  if (!records || isSame(records, output.model)) {
    return { pending: [], drift: differences };
  }
  const damage = driftFrom(synthesizedLike({ model: records, objects: live }, records), live).filter(isEvident);
  const committed = conformanceOf(output);
  // No record renders the monitoring's objects, so nothing says what they were before.
  const isAddOn = ({ object }: Difference): boolean =>
    committed.objects.find(object) !== undefined && !committed.rendered.find(object);
  const damaged = new Set(
    damage.filter((one) => isFault(one) && !isAddOn(one)).map(({ object }) => describeRef(object)),
  );
  // A record that was deleted looks like a tenant or a pool that is yet to come, but for the objects that stay behind.
  const orphaned = new Set(damage.flatMap(({ state, tenants }) => (state === 'left-over' ? tenants : [])));
  const isPending = ({ object, state, owner }: Difference): boolean =>
    state !== 'foreign' && !damaged.has(describeRef(object)) && !orphaned.has(owner?.tenant ?? '');
  // After an apply that did not prune, only what it left behind differs.
  const pending = differences.some((one) => isPending(one) && one.state !== 'left-over')
    ? differences.filter(isPending)
    : [];
  const explained = new Set(pending);
  return { pending, drift: differences.filter((one) => !explained.has(one)) };
}
