// What the cluster's own Kueue says about its pools.
import type { ImportedPool } from './pools';
import { describeRef, Labels, refOf } from '../../kube/object';
import { hasLabels } from '../../kube/selectors';
import { mayBeMappedDevice, QueueQuota, queueQuotasOf, reachableQuotasOf } from '../../readings/estate/queues';
import { ClusterView } from '../../readings/estate/view';
import { groupBy, keyValuePairs, listSome, sortedUnique, uniqueBy } from '../../util/collections';

export const gpuQuotasOf = (view: ClusterView): QueueQuota[] =>
  queueQuotasOf(view).filter(({ resource, most }) => view.isGpu(resource) && most > 0);

/** The distinct selectors that flavors give to GPU pods. */
export const flavorSelectorsOf = (view: ClusterView): Labels[] =>
  uniqueBy(
    gpuQuotasOf(view).flatMap(({ nodeLabels }) => (nodeLabels ? [nodeLabels] : [])),
    (labels) => keyValuePairs(labels).sort().join(),
  );

/** Whether the flavor alone keeps a pod on the pool. */
export const pins = (flavor: Labels | undefined, { model: { nodes } }: ImportedPool): boolean =>
  flavor !== undefined && nodes.kind === 'existing' && hasLabels(flavor, nodes.labels);

/** By flavor, the pools with a node that has its labels. */
export function poolsByFlavor(view: ClusterView, pools: readonly ImportedPool[]): Map<string, ImportedPool[]> {
  const flavors = uniqueBy(queueQuotasOf(view), ({ flavor }) => flavor);
  return new Map(
    flavors.map(({ flavor, nodeLabels }) => [
      flavor,
      pools.filter(({ nodes }) => nodeLabels && nodes.some(({ labels }) => hasLabels(labels, nodeLabels))),
    ]),
  );
}

/** A line for each part of the queues that the declaration does not carry. */
export function queuesLeftOut(view: ClusterView, pools: readonly ImportedPool[]): string[] {
  const reached = poolsByFlavor(view, pools);
  const inUse = new Set([...reachableQuotasOf(view).values()].flat());
  const problemOf = (quota: QueueQuota): string | undefined => {
    const { holder, flavor, nodeLabels, resource } = quota;
    const ofFlavor = reached.get(flavor) ?? [];
    if (!view.isGpu(resource)) {
      return mayBeMappedDevice(resource)
        ? `${resource} may stand for devices, and no pool offers it; grant them by hand`
        : undefined;
    }
    if (!nodeLabels) {
      return `the flavor ${flavor} does not exist, so no grant comes from it`;
    }
    if (!ofFlavor.some(({ nodes }) => resource in nodes[0].capacity)) {
      return (
        `no pool with ${resource} has the labels of flavor ${flavor}; ` +
        'if its nodes are scaled to zero, declare the pool and its grants by hand'
      );
    }
    if (holder.kind === 'ClusterQueue' && !inUse.has(quota)) {
      return 'no namespace that it admits has a LocalQueue for it, so no grant comes from it';
    }
    const selectors = ofFlavor.flatMap(({ model: { nodes } }) =>
      nodes.kind === 'existing' ? keyValuePairs(nodes.labels) : [],
    );
    return ofFlavor.some((pool) => pins(nodeLabels, pool))
      ? undefined
      : `the flavor ${flavor} does not select one pool, so enforcement would refuse its jobs; ` +
          'give each pool a flavor whose nodeLabels select it' +
          `${selectors.length > 0 ? `, as ${selectors[0]} does` : ''}, and import again`;
  };
  const problems = queueQuotasOf(view).flatMap((quota) => {
    const problem = quota.most > 0 && problemOf(quota);
    return problem ? [{ problem, holder: describeRef(refOf(quota.holder)) }] : [];
  });
  return [...groupBy(problems, ({ problem }) => problem)]
    .map(([problem, some]) => `${listSome(sortedUnique(some.map(({ holder }) => holder)))}: ${problem}`)
    .sort();
}
