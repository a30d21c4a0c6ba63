import { addNode, ControlPlane, NodeSpec, Result } from './harness';
import { GpuCluster, GpuPool, Pool, TaintEffect } from '../../src';
import { ruleInMessage } from '../../src/admission/rules';
import { nodeCount, unitsOf } from '../../src/model/units';
import { readModel } from '../../src/releases/records';
import { synth } from '../support/declare';

const GKE_TAINT = { key: 'nvidia.com/gpu', value: 'present', effect: TaintEffect.NO_SCHEDULE };

export function runtimeClass(name: string) {
  return { apiVersion: 'node.k8s.io/v1', kind: 'RuntimeClass', metadata: { name }, handler: 'runc' };
}

/** `allowed`, the rule that refused, `quota`, or else the server's own words. */
export function outcome({ ok, message }: Result): string {
  return ok ? 'allowed' : (ruleInMessage(message) ?? (message.includes('exceeded quota') ? 'quota' : message));
}

export interface Deployed {
  readonly objects: any[];
  /** The pool of each node; `general`, a node without GPUs or taints, has none. */
  readonly poolOfNode: Map<string, string>;
}

/**
 * Applies a cluster and registers its hardware. Named nodes get their labels from the emitted rules and the others from
 * `nodeLabels`, as their provisioner would set them; what they advertise is derived from the emitted configs.
 */
export async function deploy(plane: ControlPlane, cluster: GpuCluster, objects = synth(cluster)): Promise<Deployed> {
  const model = readModel(synth(cluster))!;
  const { operatorNamespace, gpuStack } = model.settings;
  const sandboxes = new Set([
    ...model.pools.map((pool) => pool.sandboxRuntimeClass),
    ...model.tenants.map((tenant) => tenant.runtimeClass),
  ]);
  await plane.apply([...sandboxes].flatMap((name) => (name ? [runtimeClass(name)] : [])));
  for (const tenant of model.tenants.filter(({ createNamespace }) => !createNamespace)) {
    const construct: any = cluster.node
      .findAll()
      .find((child: any) => child.namespace === tenant.name && child.namespaceMetadata);
    await plane.apply(
      tenant.namespaces.map((name) => ({
        apiVersion: 'v1',
        kind: 'Namespace',
        metadata: { name, ...construct.namespaceMetadata(name) },
      })),
    );
  }
  if (model.settings.openShift) {
    await plane.apply([{ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'openshift-nfd' } }]);
  }
  await plane.install(objects, { operatorNamespace });

  const stack = { objects, operatorValues: cluster.operatorValues, operatorNamespace };
  const constructs = cluster.node.findAll().filter((child): child is Pool => child instanceof Pool);
  const poolOfNode = new Map<string, string>();
  await addNode(plane, { name: 'general', gpus: 0 }, stack);
  for (const pool of model.pools) {
    const construct = constructs.find(({ poolName }) => poolName === pool.name)!;
    const names =
      'names' in pool.nodes
        ? pool.nodes.names
        : Array.from({ length: Math.min(nodeCount(pool), 8) }, (_, index) => `${pool.name}-${index + 1}`);
    // GKE adds its own taint to GPU nodes, whatever their node pool asks for.
    const taints =
      model.settings.gke && pool.gpu
        ? [...construct.nodeTaints.filter(({ key }) => key !== GKE_TAINT.key), GKE_TAINT]
        : construct.nodeTaints;
    for (const name of names) {
      const node: NodeSpec = {
        name,
        gpus: construct instanceof GpuPool ? construct.gpusPerNode : 0,
        product: construct.nodeLabels['nvidia.com/gpu.product']?.replace(/-SHARED$/, '') ?? pool.gpu?.productLabels[0],
        extraResources: pool.extraResources,
        ...(pool.nodes.kind === 'named' ? {} : { labels: construct.nodeLabels, taints }),
        // A cloud's or another vendor's plugin reads none of our configs, so there only the declaration tells.
        ...(gpuStack === 'EXTERNAL' || pool.gpu?.resource
          ? { advertises: Object.fromEntries(unitsOf(pool).map(({ resource, perNode }) => [resource, perNode])) }
          : {}),
      };
      await addNode(plane, node, stack);
      poolOfNode.set(name, pool.name);
    }
  }
  return { objects, poolOfNode };
}
