// What can be observed of each kind of pool.
import { Division } from '../../hardware/division';
import { guardTaint } from '../../model/membership';
import { poolLabelKey } from '../../model/names';
import { isUnmeasuredUnderDra } from '../../model/posture';
import { ClusterModel, ClusterSettings, PoolModel, Taint } from '../../model/types';
import { sortedUnique } from '../../util/collections';

type PoolKind = Division['kind'] | 'time-sliced-mig' | 'sandboxed' | 'unmeasured';

export function kindOf(settings: ClusterSettings, pool: PoolModel): PoolKind {
  const { division, gpu, sandboxRuntimeClass } = pool;
  if (gpu && sandboxRuntimeClass) {
    return 'sandboxed';
  }
  if (gpu?.resource || (isUnmeasuredUnderDra(settings, pool) && !settings.earlier?.measuresEveryMigPool)) {
    return 'unmeasured';
  }
  return division.kind === 'mig' && (division.replicas ?? 1) > 1 ? 'time-sliced-mig' : division.kind;
}

/** Where NVIDIA's exporter does not run. A GPU that is passed through to a sandbox has no driver on the host. */
export function unmeasuredKinds({ settings, pools }: ClusterModel): PoolKind[] {
  const hasOthers = pools.some((pool) => kindOf(settings, pool) === 'unmeasured');
  return ['cpu', 'sandboxed', ...(hasOthers ? (['unmeasured'] as const) : [])];
}

export function measuredPools(model: ClusterModel): PoolModel[] {
  const kinds = unmeasuredKinds(model);
  return model.pools.filter((pool) => !kinds.includes(kindOf(model.settings, pool)));
}

/** The guard that the pool's nodes should carry today. */
export function expectedTaint(settings: ClusterSettings, pool: PoolModel): Taint | undefined {
  return pool.tainted || pool.nodes.kind === 'existing' ? guardTaint(settings, pool) : undefined;
}

export const hasExporter = (model: ClusterModel): boolean => measuredPools(model).length > 0;

/** Whether pods request GPUs, and nodes advertise them, as extended resources. */
export const hasGpuResources = ({ settings, pools }: ClusterModel): boolean =>
  settings.allocation !== 'DRA' && pools.some(({ gpu }) => gpu);

export function hasGpuQuotas({ tenants }: ClusterModel): boolean {
  return tenants.some(
    ({ enforcement, grants }) =>
      enforcement.quota && grants.some(({ amounts }) => Object.keys(amounts).some((unit) => !unit.includes('/'))),
  );
}

export function hasMigManager({ settings, pools }: ClusterModel): boolean {
  return (
    settings.gpuStack === 'OPERATOR' &&
    settings.allocation !== 'DRA' &&
    pools.some((pool) => pool.gpu?.mig && !pool.sandboxRuntimeClass)
  );
}

export function hasRefusals({ settings, tenants }: ClusterModel): boolean {
  return settings.enforcement === 'DENY' || tenants.some(({ enforcement }) => enforcement.admission === 'DENY');
}

/** The node labels that say which pool a node is in. */
export function membershipKeys({ settings, pools }: ClusterModel): string[] {
  return sortedUnique(
    pools.flatMap(({ nodes }) => (nodes.kind === 'existing' ? Object.keys(nodes.labels) : [poolLabelKey(settings)])),
  );
}
