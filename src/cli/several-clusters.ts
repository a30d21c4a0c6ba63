// For commands that take a folder with several clusters.
import { UsageError } from './command';
import { nameOf } from '../inspect/clusters';
import { Synthesized } from '../inspect/synthesized';
import { listSome } from '../model/collections';

/** @param why why the command cannot take them all */
export function onlyCluster(clusters: readonly Synthesized[], why: string): Synthesized {
  if (clusters.length > 1) {
    throw new UsageError(`${why}; add --cluster with one of ${listSome(clusters.map(nameOf))}`);
  }
  return clusters[0];
}

/** One result as it is. Several follow each other, or make a list in JSON. */
export function joinResults(results: readonly string[], format: string): string {
  return format === 'json' && results.length > 1 ? `[\n${results.join(',\n')}\n]` : results.join('\n\n');
}
