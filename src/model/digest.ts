import { createHash } from 'crypto';
import { sortedBy } from './collections';
import { isPlainObject } from './input';
import { ClusterModel } from './types';

/** Equal for equal data, whatever the order of its keys. It shows a later edit, but anyone can recompute it. */
export function digestOf(data: unknown): string {
  const canonical = JSON.stringify(data ?? null, (_, value: unknown) => (
    isPlainObject(value) ? Object.fromEntries(sortedBy(Object.entries(value), ([key]) => key)) : value
  ));
  return createHash('sha256').update(canonical).digest('hex').slice(0, 16);
}

/** Equal for equal declarations, whichever version wrote them. */
export function declarationDigest(model: ClusterModel): string {
  return digestOf({ ...model, settings: { ...model.settings, writtenBy: undefined } });
}
