import { RealNode, RealNodeSpec, startNode, startPlaneForNodes } from './harness';
import { GpuCluster } from '../../src';
import { ControlPlane } from '../cluster/harness';
import { runtimeClass } from '../cluster/support';
import { synth } from '../support/declare';

/** Applies a cluster beside the runtime class that the GPU Operator would make, and starts its nodes. */
export async function deployOnNodes(
  cluster: GpuCluster,
  specs: RealNodeSpec[],
): Promise<{ plane: ControlPlane; nodes: RealNode[] }> {
  const plane = await startPlaneForNodes();
  const objects = synth(cluster);
  const [nodes] = await Promise.all([
    Promise.all(specs.map((spec) => startNode(plane, spec, { objects, operatorValues: cluster.operatorValues }))),
    plane.install([{ ...runtimeClass('nvidia'), handler: 'nvidia' }, ...objects]),
  ]);
  return { plane, nodes };
}
