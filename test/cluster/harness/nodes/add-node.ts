import { derive } from './derive';
import { NodeSpec, Stack } from './types';
import { Client } from '../client';
import { KubeObject, ref } from '../objects';
import { schedulerCaughtUp } from '../sentinels';

const AMPLE = { 'cpu': '256', 'memory': '2Ti', 'ephemeral-storage': '10Ti', 'pods': '500' };

/**
 * Registers a Ready node as `derive` describes it, in place of any of that name, and waits until the scheduler sees it.
 */
export async function addNode(cluster: Client, node: NodeSpec, stack: Stack = {}): Promise<KubeObject> {
  const { labels, taints, resources, objects } = derive(node, stack);
  const capacity = { ...AMPLE, ...resources, ...node.extraResources };
  if ((await cluster.try.delete(ref('Node', node.name))).ok) await schedulerCaughtUp(cluster);
  await cluster.apply(objects);
  const created = await cluster.create({
    ...ref('Node'),
    metadata: { name: node.name, labels },
    spec: { taints },
    status: { capacity, allocatable: capacity, conditions: [{ type: 'Ready', status: 'True' }] },
  });
  await schedulerCaughtUp(cluster);
  return created;
}
