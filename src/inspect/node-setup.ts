// What sets a pool's nodes up, against what was declared.
import { keyValuePairs } from '../model/collections';
import { nodeLabels, nodeTaints } from '../model/membership';
import { ClusterSettings, Labels, PoolModel } from '../model/types';

type FoundTaint = Readonly<Partial<Record<'key' | 'value' | 'effect', string>>>;

export function describeTaint({ key, value, effect }: FoundTaint): string {
  return `${key}${value ? `=${value}` : ''}:${effect}`;
}

export function missingLabels(settings: ClusterSettings, pool: PoolModel, found: Labels): string[] {
  return keyValuePairs(Object.fromEntries(Object.entries(nodeLabels(settings, pool)).filter(([key, value]) => found[key] !== value)));
}

export function missingTaints(settings: ClusterSettings, pool: PoolModel, found: readonly FoundTaint[]): string[] {
  const present = found.map(describeTaint);
  return nodeTaints(settings, pool).map(describeTaint).filter((taint) => !present.includes(taint));
}
