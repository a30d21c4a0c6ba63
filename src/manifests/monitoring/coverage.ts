// What can be observed of each kind of pool.
import { sortedUnique } from '../../model/collections';
import { guardTaint } from '../../model/membership';
import { poolLabelKey } from '../../model/names';
import { ClusterModel, ClusterSettings, Division, PoolModel, Taint } from '../../model/types';

type PoolKind = Division['kind'] | 'time-sliced-mig' | 'sandboxed';

export function kindOf({ division, gpu, sandboxRuntimeClass }: PoolModel): PoolKind {
  if (gpu && sandboxRuntimeClass) {
    return 'sandboxed';
  }
  return division.kind === 'mig' && (division.replicas ?? 1) > 1 ? 'time-sliced-mig' : division.kind;
}

/** A GPU that is passed through to a sandbox has no driver on the host, so no exporter runs there. */
export const UNMEASURED_KINDS: readonly PoolKind[] = ['cpu', 'sandboxed'];

/** The guard that the pool's nodes should carry today. */
export function expectedTaint(settings: ClusterSettings, pool: PoolModel): Taint | undefined {
  return pool.tainted || pool.nodes.kind === 'existing' ? guardTaint(settings, pool) : undefined;
}

export const hasExporter = ({ pools }: ClusterModel): boolean => pools.some((pool) => !UNMEASURED_KINDS.includes(kindOf(pool)));

/** Whether pods request GPUs, and nodes advertise them, as extended resources. */
export const hasGpuResources = ({ settings, pools }: ClusterModel): boolean => settings.allocation !== 'DRA' && pools.some(({ gpu }) => gpu);

export function hasGpuQuotas({ tenants }: ClusterModel): boolean {
  return tenants.some(({ enforcement, grants }) => enforcement.quota && grants.some(({ amounts }) => Object.keys(amounts).some((unit) => !unit.includes('/'))));
}

export function hasMigManager({ settings, pools }: ClusterModel): boolean {
  return settings.gpuStack === 'OPERATOR' && settings.allocation !== 'DRA' && pools.some((pool) => pool.gpu?.mig && !pool.sandboxRuntimeClass);
}

export function hasRefusals({ settings, tenants }: ClusterModel): boolean {
  return settings.enforcement === 'DENY' || tenants.some(({ enforcement }) => enforcement.admission === 'DENY');
}

/** The node labels that say which pool a node is in. */
export function membershipKeys({ settings, pools }: ClusterModel): string[] {
  return sortedUnique(pools.flatMap(({ nodes }) => (nodes.kind === 'existing' ? Object.keys(nodes.labels) : [poolLabelKey(settings)])));
}
