import { createHash } from 'crypto';
import { sortedBy } from './collections';
import { isPlainObject } from './data';

/** Equal for equal data, whatever the order of its keys. It shows a later edit, but anyone can recompute it. */
export function digestOf(data: unknown): string {
  const canonical = JSON.stringify(data ?? null, (_, value: unknown) =>
    isPlainObject(value) ? Object.fromEntries(sortedBy(Object.entries(value), ([key]) => key)) : value,
  );
  return createHash('sha256').update(canonical).digest('hex').slice(0, 16);
}
