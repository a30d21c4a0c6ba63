// What makes a node belong to a pool, and what takes a pod there.
import { poolLabelKey, poolTaintKey } from './names';
import { ClusterModel, ClusterSettings, PoolModel, Taint } from './types';
import { ifNvidia } from '../hardware/vendors';
import { Labels } from '../kube/object';
import { NVIDIA } from '../nvidia/names';
import { migConfig, pluginConfig } from '../nvidia/node-configs';
import { sortedUnique } from '../util/collections';

export function poolSelector(settings: ClusterSettings, pool: PoolModel): Labels {
  return pool.nodes.kind === 'existing' ? pool.nodes.labels : { [poolLabelKey(settings)]: pool.name };
}

/** The labels that tell NVIDIA's agents how to set a node up. */
export function configLabels(settings: ClusterSettings, pool: PoolModel): Labels {
  if (settings.gpuStack === 'EXTERNAL' || !ifNvidia(pool.gpu)) {
    return {};
  }
  if (pool.sandboxRuntimeClass) {
    return { [NVIDIA.workloadLabel]: 'vm-passthrough' };
  }
  return {
    ...(settings.allocation === 'DRA' ? {} : { [NVIDIA.pluginConfigLabel]: pluginConfig(pool.division).key }),
    ...(pool.gpu?.mig ? { [NVIDIA.migConfigLabel]: migConfig(pool.division).key } : {}),
  };
}

export function nodeLabels(settings: ClusterSettings, pool: PoolModel): Labels {
  return { ...poolSelector(settings, pool), ...configLabels(settings, pool), ...pool.extraLabels };
}

/** The taint that keeps other pods off the pool. Admission checks who tolerates it. Existing nodes may have none. */
export function guardTaint(settings: ClusterSettings, pool: PoolModel): Taint | undefined {
  if (pool.nodes.kind !== 'existing') {
    return { key: poolTaintKey(settings), value: pool.name, effect: 'NoSchedule' };
  }
  // Most charts tolerate nvidia.com/gpu, so any other taint protects the pool better.
  const repelling = pool.nodes.taints.filter(({ effect }) => effect !== 'PreferNoSchedule');
  return repelling.find(({ key }) => key !== NVIDIA.gpu) ?? repelling[0];
}

/** The keys of the taints that protect existing nodes. Unlike ours, such a key may be on the nodes of several pools. */
export function existingGuardKeys({ settings, pools }: ClusterModel): string[] {
  return sortedUnique(pools.flatMap((pool) => guardTaint(settings, pool)?.key ?? [])).filter(
    (key) => key !== poolTaintKey(settings),
  );
}

/** Ours first. */
export const allGuardKeys = (model: ClusterModel): string[] => [
  poolTaintKey(model.settings),
  ...existingGuardKeys(model),
];

/** GKE adds this by itself, and adds a toleration only to pods that ask for `nvidia.com/gpu`. */
const GKE_TAINT: Taint = { key: NVIDIA.gpu, value: 'present', effect: 'NoSchedule' };

function declaredTaints(settings: ClusterSettings, pool: PoolModel): Taint[] {
  const guard = guardTaint(settings, pool);
  const own = pool.nodes.kind === 'existing' ? pool.nodes.taints : guard ? [guard] : [];
  return [...own, ...pool.extraTaints];
}

/** What pods tolerate. It includes a taint that the nodes do not have yet, so that they are ready when it arrives. */
export function toleratedTaints(settings: ClusterSettings, pool: PoolModel): Taint[] {
  const declared = declaredTaints(settings, pool);
  const isDeclared = declared.some(({ key, effect }) => key === GKE_TAINT.key && effect === GKE_TAINT.effect);
  return settings.gke && ifNvidia(pool.gpu) && !isDeclared ? [...declared, GKE_TAINT] : declared;
}

export function nodeTaints(settings: ClusterSettings, pool: PoolModel): Taint[] {
  return pool.tainted || pool.nodes.kind === 'existing' ? declaredTaints(settings, pool) : [...pool.extraTaints];
}

/** What a new node carries until one of its agents removes it. Tenants' pods wait for that. */
export function startupTaints({ nodes }: PoolModel): readonly Taint[] {
  return (nodes.kind === 'karpenter' && nodes.startupTaints) || [];
}

export interface TolerationModel {
  readonly key: string;
  readonly operator: 'Equal' | 'Exists';
  readonly value?: string;
  readonly effect: string;
}

export function tolerationOf({ key, value, effect }: Taint): TolerationModel {
  return { key, operator: 'Equal', ...(value === '' ? {} : { value }), effect };
}
