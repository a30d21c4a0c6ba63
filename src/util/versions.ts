import { memoizeText } from './collections';

/** The numbers of `v1.19.1-ubuntu22.04` or `1.34`; undefined for anything else. */
export const parseVersion = memoizeText((version): readonly number[] | undefined =>
  /^v?(\d+(?:\.\d+){1,2})(?:[-+@].*)?$/.exec(version)?.[1].split('.').map(Number),
);

/** A missing part counts as 0. A version that cannot be read is never at least anything. */
export function atLeast(version: string, floor: string): boolean {
  const have = parseVersion(version);
  const difference = parseVersion(floor)
    ?.map((part, index) => (have?.[index] ?? 0) - part)
    .find((delta) => delta !== 0);
  return have !== undefined && (difference ?? 0) >= 0;
}

/** Whether a version is stated, can be read, and is older than a release. */
export function isBefore(version: string | undefined, release: string): boolean {
  return version !== undefined && parseVersion(version) !== undefined && !atLeast(version, release);
}
