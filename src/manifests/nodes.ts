import { Wave } from './gitops';
import { Manifest } from './manifest';
import { Labels } from '../kube/object';
import { canonicalCount } from '../kube/quantity';
import { nodePoolRequirements } from '../model/karpenter';
import {
  nodeLabels,
  nodeTaints,
  poolSelector,
  startupTaints,
  toleratedTaints,
  tolerationOf,
} from '../model/membership';
import { poolObjectName } from '../model/names';
import { ClusterSettings, KarpenterNodes, PoolModel, Taint } from '../model/types';
import { unitsOf } from '../model/units';
import { NVIDIA } from '../nvidia/names';
import { unlessEmpty } from '../util/collections';

interface Marks {
  readonly labels: Labels;
  readonly taints?: object[];
}

function taintList(taints: readonly Taint[]): object[] | undefined {
  return unlessEmpty(taints.map(({ key, value, effect }) => ({ key, value: value || undefined, effect })));
}

/** Whatever gives a pool's nodes their labels and taints. */
export function nodeManifests(settings: ClusterSettings, pool: PoolModel): Manifest[] {
  const { nodes } = pool;
  const marks: Marks = { labels: nodeLabels(settings, pool), taints: taintList(nodeTaints(settings, pool)) };
  switch (nodes.kind) {
    case 'named':
      return [nodeFeatureRule(settings, pool, nodes.names, marks)];
    case 'manifests':
      return nodes.names.map((name) => node(name, marks));
    case 'karpenter':
      return [karpenterNodePool(pool, nodes, marks)];
    case 'provisioned':
      // An empty rule replaces the one that named the pool's last node, which kubectl would not prune.
      return nodes.count === 0 && settings.gpuStack === 'OPERATOR' ? [nodeFeatureRule(settings, pool, [], marks)] : [];
    case 'existing':
      return [];
  }
}

function nodeFeatureRule(settings: ClusterSettings, pool: PoolModel, names: readonly string[], marks: Marks): Manifest {
  const name = poolObjectName(pool.name);
  const matchFeatures = [{ feature: 'system.name', matchExpressions: { nodename: { op: 'In', value: names } } }];
  return {
    id: 'NodeFeatureRule',
    apiVersion: settings.openShift ? 'nfd.openshift.io/v1alpha1' : 'nfd.k8s-sigs.io/v1alpha1',
    kind: 'NodeFeatureRule',
    name,
    // OpenShift's kind is namespaced.
    namespace: settings.openShift ? 'openshift-nfd' : undefined,
    stage: 'guards',
    fields: { spec: () => ({ rules: names.length > 0 ? [{ name, ...marks, matchFeatures }] : [] }) },
  };
}

/**
 * GitOps tools wait for a Node or a NodePool to be Ready, which it may never be. Among the guards it would hold up
 * every change of access, a tenant's removal included.
 */
function afterGuards(wave: Wave): Pick<Manifest, 'stage' | 'wave'> {
  return { stage: 'access', wave };
}

function node(name: string, { labels, taints }: Marks): Manifest {
  return {
    id: `Node-${name}`,
    apiVersion: 'v1',
    kind: 'Node',
    name,
    // Argo CD has no health check for a Node, so there its taints still come first.
    ...afterGuards('guards'),
    retention: 'always',
    labels,
    // Otherwise Flux undoes what kubectl changed, a cordon included.
    annotations: { 'kustomize.toolkit.fluxcd.io/ssa': 'merge' },
    fields: { spec: () => (taints ? { taints } : undefined) },
  };
}

/** Karpenter counts a starting node's cards, and a running node's `nvidia.com/gpu`, which may be shares or slices. */
function countedGpus(pool: PoolModel): number {
  const units = [pool.division, ...pool.retained].flatMap((division) => unitsOf({ ...pool, division }));
  return Math.max(
    pool.gpusPerNode,
    ...units.filter(({ resource }) => resource === NVIDIA.gpu).map(({ perNode }) => perNode),
  );
}

function karpenterNodePool(pool: PoolModel, nodes: KarpenterNodes, { labels, taints }: Marks): Manifest {
  const spec = {
    limits: {
      nodes: canonicalCount(nodes.count),
      ...(pool.gpu ? { [pool.gpu.resource ?? NVIDIA.gpu]: canonicalCount(nodes.count * countedGpus(pool)) } : {}),
    },
    // The defaults replace a node after 30 days and repack underused ones, and either kills a long job.
    disruption: {
      consolidationPolicy: 'WhenEmpty',
      consolidateAfter: '10m',
      budgets: [{ nodes: '10%' }, { nodes: '0', reasons: ['Drifted'] }],
    },
    template: {
      metadata: { labels },
      spec: {
        nodeClassRef: nodes.nodeClassRef,
        requirements: nodePoolRequirements(pool, nodes),
        taints,
        startupTaints: taintList(startupTaints(pool)),
        expireAfter: 'Never',
      },
    },
  };
  return {
    id: 'NodePool',
    apiVersion: 'karpenter.sh/v1',
    kind: 'NodePool',
    name: pool.name,
    // It is not Ready before its node class, which is one of the user's own objects.
    ...afterGuards('last'),
    // Deleting a NodePool deletes its nodes.
    retention: 'always',
    fields: { spec: () => spec },
  };
}

/** One line in a pod, `runtimeClassName`, then brings the pool's selector and tolerations. */
export function poolRuntimeClass(settings: ClusterSettings, pool: PoolModel): Manifest[] {
  const handler = settings.poolRuntimeHandler;
  const scheduling = {
    nodeSelector: poolSelector(settings, pool),
    tolerations: unlessEmpty(toleratedTaints(settings, pool).map(tolerationOf)),
  };
  return !handler || pool.sandboxRuntimeClass
    ? []
    : [
        {
          id: 'RuntimeClass',
          apiVersion: 'node.k8s.io/v1',
          kind: 'RuntimeClass',
          name: poolObjectName(pool.name),
          stage: 'guards',
          fields: { handler: () => handler, scheduling: () => scheduling },
        },
      ];
}
