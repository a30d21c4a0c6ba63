import { ClusterSettings } from './types';
import { atLeast } from './versions';

/** This version of the library. The cluster's record names it. */
export const RELEASE = '0.2.0';

/**
 * Whether a model was read from the output of an earlier release. Code that renders something differently since `release`
 * asks this and keeps the earlier form, so that the checkers do not take that output for a patched one.
 */
export function writtenBefore({ writtenBy }: ClusterSettings, release: string): boolean {
  return writtenBy !== RELEASE && !atLeast(writtenBy, release);
}
