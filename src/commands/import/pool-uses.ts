// What the queues and the workloads add to the pools that the nodes show.
import { ImportedPool } from './pools';
import { gpuQuotasOf, pins } from './queues';
import { classesOfClaim } from '../../kube/claims';
import { passes } from '../../model/input';
import { extendedResource, keyInDomains } from '../../model/syntax';
import { unitsOf } from '../../model/units';
import { NVLINK } from '../../nvidia/nvlink';
import { isGpuName } from '../../nvidia/resources';
import { isAccelerator } from '../../readings/estate/accelerators';
import { isSchemeResource } from '../../readings/estate/schemes';
import { PodFacts } from '../../readings/estate/snapshot/pods';
import { ClusterView } from '../../readings/estate/view';
import { groupBy, sortedUnique, sum } from '../../util/collections';
import { atLeast } from '../../util/versions';

/** The most that Kubernetes supports. A larger quota stands for none. */
const MOST_NODES = 5000;

/** Queues promise what an autoscaler can add, so a pool gets the nodes that their quotas need. */
export function withQueues(view: ClusterView, pools: readonly ImportedPool[]): ImportedPool[] {
  const flavors = [...groupBy(gpuQuotasOf(view), ({ flavor }) => flavor).values()];
  return pools.map((pool) => {
    const { model } = pool;
    const quotas = flavors.filter(([{ nodeLabels }]) => pins(nodeLabels, pool)).flat();
    if (quotas.length === 0 || model.nodes.kind !== 'existing') {
      return pool;
    }
    const needed = unitsOf(model).map(
      ({ resource, perNode }) =>
        sum(quotas.map((quota) => (quota.resource === resource ? quota.nominal : 0))) / perNode,
    );
    const count = Math.ceil(Math.max(model.nodes.count, ...needed.filter((nodes) => nodes <= MOST_NODES)));
    return { ...pool, model: { ...model, externalQueues: true, nodes: { ...model.nodes, count } } };
  });
}

/** A pool has multi-node NVLink where one of its nodes has given out its channel. */
export function withNvLink(view: ClusterView, pools: readonly ImportedPool[], version: string): ImportedPool[] {
  const linked = new Set(
    view.snapshot
      .all('ResourceClaim')
      .filter(({ spec }) => classesOfClaim(spec).includes(NVLINK.channelClass))
      .flatMap(({ status }) => status?.allocation?.devices?.results?.map(({ pool }) => pool) ?? []),
  );
  const isLinked = ({ model, nodes }: ImportedPool): boolean =>
    atLeast(version, NVLINK.oldestKubernetes) &&
    model.division.kind === 'whole' &&
    nodes.some(({ name }) => linked.has(name));
  return pools.map((pool) => (isLinked(pool) ? { ...pool, model: { ...pool.model, multiNodeNvLink: true } } : pool));
}

const isExtra = (resource: string): boolean =>
  !isAccelerator(resource) &&
  !isSchemeResource(resource) &&
  !isGpuName(resource) &&
  !keyInDomains(resource, 'kubernetes.io') &&
  passes(resource, extendedResource);

/**
 * Declares the other devices that GPU pods take, such as RDMA. Admission then keeps a pod that asks for one on the
 * pools, so one that other nodes offer too stays unrestricted.
 */
export function withExtras(
  view: ClusterView,
  pools: readonly ImportedPool[],
  pods: readonly PodFacts[],
): { pools: ImportedPool[]; leftOut: string[] } {
  const beside = pods.filter((pod) => view.gpusOf(pod).length > 0).flatMap(({ devices = {} }) => Object.keys(devices));
  const leastOn = ({ nodes }: ImportedPool, resource: string): number =>
    nodes.reduce((least, { capacity }) => Math.min(least, Math.floor(capacity[resource] ?? 0)), Infinity);
  const isPoolsAlone = (resource: string): boolean => {
    const offering = [...view.snapshot.nodes.values()].filter(({ capacity }) => resource in capacity).length;
    return offering > 0 && offering === sum(pools.map((pool) => (leastOn(pool, resource) > 0 ? pool.nodes.length : 0)));
  };
  const extras = groupBy(sortedUnique(beside).filter(isExtra), isPoolsAlone);
  const declaring = (pool: ImportedPool): ImportedPool => {
    const offered = (extras.get(true) ?? []).map((resource) => [resource, leastOn(pool, resource)] as const);
    return {
      ...pool,
      model: { ...pool.model, extraResources: Object.fromEntries(offered.filter(([, count]) => count > 0)) },
    };
  };
  return {
    pools: pools.map(declaring),
    leftOut: (extras.get(false) ?? []).map(
      (resource) =>
        `${resource}: GPU pods ask for it, but the nodes that offer it are not whole pools, so it has no cap`,
    ),
  };
}
