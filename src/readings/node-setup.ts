// What sets a pool's nodes up, against what was declared.
import { Labels } from '../kube/object';
import { describeTaint, FoundTaint } from '../kube/taints';
import { nodeLabels, nodeTaints } from '../model/membership';
import { ClusterSettings, PoolModel } from '../model/types';
import { keyValuePairs } from '../util/collections';

export function missingLabels(settings: ClusterSettings, pool: PoolModel, found: Labels): string[] {
  return keyValuePairs(
    Object.fromEntries(Object.entries(nodeLabels(settings, pool)).filter(([key, value]) => found[key] !== value)),
  );
}

export function missingTaints(settings: ClusterSettings, pool: PoolModel, found: readonly FoundTaint[]): string[] {
  const present = found.map(describeTaint);
  return nodeTaints(settings, pool)
    .map(describeTaint)
    .filter((taint) => !present.includes(taint));
}
