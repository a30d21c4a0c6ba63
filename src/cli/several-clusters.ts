// For commands that take a folder with several clusters.
import { UsageError } from './command';
import { chooseClusters, nameOf, readClusters } from '../readings/clusters';
import { Synthesized } from '../releases/synthesized';
import { listSome } from '../util/collections';

/** @param why why the command cannot take them all */
export function onlyCluster(clusters: readonly Synthesized[], why: string): Synthesized {
  if (clusters.length > 1) {
    throw new UsageError(`${why}; add --cluster with one of ${listSome(clusters.map(nameOf))}`);
  }
  return clusters[0];
}

/** The output that `--against` and `--cluster` name, for a command that looks at one cluster. */
export function outputAgainst({ against, cluster }: { against?: string; cluster?: string }): Synthesized | undefined {
  if (against === undefined && cluster !== undefined) {
    throw new UsageError('--cluster chooses among the clusters of --against; add that, or use --context');
  }
  return against === undefined
    ? undefined
    : onlyCluster(chooseClusters(against, readClusters(against), cluster), `${against} has several clusters`);
}

/** One result as it is. Several follow each other, or make a list in JSON. */
export function joinResults(results: readonly string[], format: string): string {
  return format === 'json' && results.length > 1 ? `[\n${results.join(',\n')}\n]` : results.join('\n\n');
}
