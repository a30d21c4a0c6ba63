// What lost capacity means for the guarantees.
import { stockOf } from './stock';
import { Guarantee, guaranteesOf } from '../../../model/guarantees';
import { sum } from '../../../util/collections';
import { ClusterView } from '../view';

export interface UnkeptGuarantee extends Guarantee {
  /** What its pools can still give. */
  readonly left: number;
}

/** A node that a provisioner has not made counts as alive, since a pool at rest may have none. */
export function unkeptGuarantees(view: ClusterView): UnkeptGuarantee[] {
  const units = new Map(stockOf(view).pools.map((stock) => [stock.pool, stock.units]));
  return (view.declared ? guaranteesOf(view.declared) : []).flatMap((guarantee) => {
    const offered = guarantee.pools.flatMap((pool) => units.get(pool) ?? []);
    const ofUnit = offered.filter(({ resource }) => resource === guarantee.unit.resource);
    const left = sum(ofUnit.map(({ living, unprovisioned }) => living + unprovisioned));
    return left < guarantee.needed ? [{ ...guarantee, left }] : [];
  });
}
