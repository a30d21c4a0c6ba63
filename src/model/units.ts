import { ClusterModel, PoolModel } from './types';
import { Division } from '../hardware/division';
import { MigLayout } from '../hardware/gpu-spec';
import { NVIDIA } from '../nvidia/names';
import { migResourceName } from '../nvidia/resources';
import { memoize, plural, sortedBy, sortedUnique } from '../util/collections';

export const GPUS = 'gpus';
export const SHARES = 'shares';

export const MAX_GPUS_PER_NODE = 64;
export const MAX_TIME_SLICES = 1000;

/** One kind of thing that a pool hands out. */
export interface Unit {
  /** The key in a grant's amounts: `gpus`, `shares`, a MIG profile or an extended resource's name. */
  readonly id: string;
  readonly kind: 'gpu' | 'slice' | 'share' | 'extra';
  /** The extended resource that nodes advertise. */
  readonly resource: string;
  readonly perNode: number;
  /** Whether its holders share GPU memory and faults. */
  readonly shared: boolean;
}

export function nodeCount({ nodes }: PoolModel): number {
  return 'names' in nodes ? nodes.names.length : nodes.count;
}

/** Empty where something else chooses the pool's nodes. */
export const namedNodes = ({ nodes }: PoolModel): readonly string[] => ('names' in nodes ? nodes.names : []);

/** Whether the declaration says which nodes the pool has, as it does for one that has none. */
export const listsItsNodes = (pool: PoolModel): boolean => 'names' in pool.nodes || nodeCount(pool) === 0;

export function capacityOf(pool: PoolModel, unit: Unit): number {
  return unit.perNode * nodeCount(pool);
}

/** The layout of each GPU of a node; `{}` for a whole one. */
export function layoutsPerGpu(division: Division, gpusPerNode: number): MigLayout[] {
  const layouts = division.layouts ?? [{}];
  return Array.from({ length: gpusPerNode }, (_, index) => layouts[layouts.length === 1 ? 0 : index]);
}

export const unitsOf = memoize((pool: PoolModel): readonly Unit[] => [
  ...dividedUnits(pool).map((unit) => ({ ...unit, resource: pool.resourceName ?? unit.resource })),
  ...Object.entries(pool.extraResources).map(([name, perNode]): Unit => ({
    id: name,
    kind: 'extra',
    resource: name,
    perNode,
    shared: false,
  })),
]);

/** Its GPUs, slices and shares, without its extra resources. */
export const gpuUnitsOf = (pool: PoolModel): Unit[] => unitsOf(pool).filter(({ kind }) => kind !== 'extra');

export function unitOf(pool: PoolModel, id: string): Unit | undefined {
  return unitsOf(pool).find((unit) => unit.id === id);
}

function dividedUnits({ division, gpu, gpusPerNode, sandboxRuntimeClass }: PoolModel): Unit[] {
  const replicas = division.replicas ?? 1;
  const shared = replicas > 1;
  const suffix = shared && !division.unrenamed ? '.shared' : '';
  if (division.kind === 'time-sliced' || division.kind === 'mps') {
    return [{ id: SHARES, kind: 'share', resource: NVIDIA.gpu + suffix, perNode: gpusPerNode * replicas, shared }];
  }

  let whole = 0;
  const slices = new Map<string, number>();
  for (const layout of layoutsPerGpu(division, gpusPerNode)) {
    const entries = Object.entries(layout);
    whole += entries.length === 0 ? 1 : 0;
    entries.forEach(([profile, count]) => slices.set(profile, (slices.get(profile) ?? 0) + count));
  }
  const units = sortedBy(slices, ([profile]) => profile).map(([id, count]): Unit => ({
    id,
    kind: 'slice',
    resource: migResourceName(id) + suffix,
    perNode: count * replicas,
    shared,
  }));
  const resource = gpu?.resource ?? (sandboxRuntimeClass ? NVIDIA.passthroughGpu : NVIDIA.gpu);
  return whole > 0 ? [{ id: GPUS, kind: 'gpu', resource, perNode: whole, shared: false }, ...units] : units;
}

/** Such as `4 GPUs` or `1 2g.20gb slice`. */
export function describeAmount(unitId: string, count: number): string {
  if (unitId.includes('/')) {
    return `${count} ${unitId}`;
  }
  const noun = unitId === GPUS ? 'GPU' : unitId === SHARES ? 'share' : `${unitId} slice`;
  return plural(count, noun);
}

/** Every division that a node may name, current or retained. */
export function divisionsOf(model: ClusterModel): Division[] {
  return model.pools.flatMap((pool) => [pool.division, ...pool.retained]);
}

export const extraResourceNames = ({ pools }: ClusterModel): string[] =>
  sortedUnique(pools.flatMap((pool) => Object.keys(pool.extraResources)));

/** The resources that were declared as other devices than GPUs. */
export const declaredNonGpus = memoize((model: ClusterModel): readonly string[] =>
  sortedUnique([...extraResourceNames(model), ...(model.settings.queueing?.unrationed ?? [])]),
);

/** Any other name under nvidia.com/ counts as a GPU's. */
export const nvidiaNonGpus = memoize((model: ClusterModel): readonly string[] =>
  declaredNonGpus(model).filter((name) => name.startsWith(NVIDIA.prefix)),
);

/** The resources of the pools whose cards are not NVIDIA's. */
export const otherVendorsResources = memoize(({ pools }: ClusterModel): readonly string[] =>
  sortedUnique(pools.flatMap(({ gpu }) => gpu?.resource ?? [])),
);

/** Which resources are GPUs. Admission's `isGpu` says the same in CEL. */
export interface GpuNames {
  readonly nvidiaNonGpus: readonly string[];
  readonly ofOtherVendors: readonly string[];
}

export const gpuNamesOf = memoize((model: ClusterModel): GpuNames => ({
  nvidiaNonGpus: nvidiaNonGpus(model),
  ofOtherVendors: otherVendorsResources(model),
}));

export const isGpuAmong = (names: GpuNames | undefined, resource: string): boolean =>
  resource.startsWith(NVIDIA.prefix)
    ? !names?.nvidiaNonGpus.includes(resource)
    : (names?.ofOtherVendors.includes(resource) ?? false);
