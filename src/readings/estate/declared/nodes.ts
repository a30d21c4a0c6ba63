// The nodes as a declaration would have them, and which pods they would take.
import { selects } from '../../../kube/scheduling';
import { repelling, untolerated } from '../../../kube/taints';
import { nodeLabels, nodeTaints } from '../../../model/membership';
import { ClusterModel, PoolModel } from '../../../model/types';
import { unitsOf } from '../../../model/units';
import { NodeFacts } from '../snapshot/nodes';
import { PodFacts } from '../snapshot/pods';
import { ClusterView } from '../view';

/** Each node with the labels, taints and GPUs that the declaration gives it. */
export function futureNodes(view: ClusterView, { settings }: ClusterModel): Map<string, NodeFacts> {
  const asDeclared = (node: NodeFacts, pool: PoolModel): NodeFacts => ({
    ...node,
    labels: { ...node.labels, ...nodeLabels(settings, pool) },
    guards: [...node.guards, ...repelling(nodeTaints(settings, pool))],
    capacity: Object.fromEntries(unitsOf(pool).map(({ resource, perNode }) => [resource, perNode])),
  });
  return new Map(
    [...view.snapshot.nodes].map(([name, node]) => {
      const pool = view.poolOf(name);
      return [name, pool ? asDeclared(node, pool) : node];
    }),
  );
}

export function fits(view: ClusterView, pod: PodFacts, node: NodeFacts): boolean {
  return (
    view.gpusOf(pod).every((resource) => resource in node.capacity) &&
    untolerated(pod, node.guards).length === 0 &&
    selects(pod, node)
  );
}
