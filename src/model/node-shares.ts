// How the holders of a pool divide its nodes' CPU and memory: in proportion to their devices.
import { hasOutsiders, holdersOf } from './holdings';
import { withEveryLoan } from './loans';
import { guardTaint } from './membership';
import { ClusterModel, PoolModel } from './types';
import { gpuUnitsOf, Unit } from './units';
import { parseProfileName } from '../hardware/mig-geometry';
import { memoize, sum } from '../util/collections';

/** The GPU pools that several trust domains hold. Nothing keeps a pod off one without a taint, so it is left out. */
export const sharedPools = memoize((model: ClusterModel): readonly PoolModel[] =>
  model.pools.filter(
    (pool) =>
      pool.gpu &&
      pool.tainted &&
      guardTaint(model.settings, pool) &&
      hasOutsiders(holdersOf(withEveryLoan(model), pool)),
  ),
);

/** The part of a node, from 0 to 1, that comes with one of these. A slice weighs as much as it computes. */
export function partOfNode(pool: PoolModel, unit: Unit): number {
  const wholeCard = pool.gpu?.mig?.computeSlices ?? 1;
  const weightOf = ({ id }: Unit): number => parseProfileName(id)?.computeSlices ?? wholeCard;
  return weightOf(unit) / sum(gpuUnitsOf(pool).map((each) => weightOf(each) * each.perNode));
}
