// The CEL that finds where a pod's tolerations alone can take it.
import { cel, list, lit } from './cel';
import { hasToken, P } from './facts';
import { guardTaint } from '../model/membership';
import { poolTaintKey } from '../model/names';
import { reservedTaintKeys } from '../model/posture';
import { ClusterModel } from '../model/types';
import { unitsOf } from '../model/units';

/**
 * `tolerated` names the pools whose taint the pod tolerates, and `reachable` adds the untainted ones that have what it
 * asks for.
 */
export function tolerationVariables({ settings, pools }: ClusterModel): Record<string, string> {
  // Our own taint names its pool. That of existing nodes may be on several pools.
  const guards = pools
    .filter(({ nodes }) => nodes.kind === 'existing')
    .flatMap((pool) => {
      const guard = guardTaint(settings, pool);
      return guard ? [list([pool.name, guard.key, guard.value])] : [];
    });
  const open = pools
    .filter((pool) => !pool.tainted || !guardTaint(settings, pool))
    .map((pool) => list([pool.name, ...unitsOf(pool).map(({ resource }) => resource)]));
  return {
    allTolerations: 'variables.spec.?tolerations.orValue([])',
    tolerated: cel`
      variables.allTolerations.filter(t, t.?key.orValue('') == ${lit(poolTaintKey(settings))}).map(t,
        string(t.?value.orValue('')))
      + dyn([${guards.join(', ')}]).filter(guard, variables.allTolerations.exists(t, t.?key.orValue('') == guard[1]
        && (t.?operator.orValue('Equal') != 'Equal' || t.?value.orValue('') == guard[2]))).map(guard, guard[0])`,
    reachable: cel`
      variables.tolerated + dyn([${open.join(', ')}]).filter(row, size(variables.asked) > 0
        && variables.asked.all(r, r in row)).map(row, row[0])`,
  };
}

/**
 * The pools that the pod can reach, if all are granted and can serve it. The rules on class and queue then judge it on
 * each.
 */
export function ledByTolerations(model: ClusterModel): string {
  return cel`
    (!${hasToken('confined')} && size(variables.tolerated) > 0
      && variables.allTolerations.all(t, has(t.key)
        && !(t.key in ${list(reservedTaintKeys(model))}))
      && variables.reachable.all(name, variables.offering.exists(p, ${P.name} == name))
      ? variables.offering.filter(p, ${P.name} in variables.reachable) : [])`;
}
