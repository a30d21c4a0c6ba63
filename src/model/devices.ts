// Which extended resources are GPUs. NVIDIA's network cards are under nvidia.com/ too, with names that admins choose.
import { memoize, sortedUnique } from './collections';
import { NVIDIA } from './names';
import { ClusterModel } from './types';

// The device plugin's names, those of its forks, and the model names that the KubeVirt plugin advertises.
const GPU_NAME = /^nvidia\.com\/([pv]?gpu($|[-_.]|mem|cores)|mig-|(GRID|NVIDIA)_|[A-Z]{2}\d{3})/;

export const isGpuName = (resource: string): boolean => GPU_NAME.test(resource);

/** The names under nvidia.com/ that were declared as other devices. Any other name there counts as a GPU's. */
export const nvidiaNonGpus = memoize(({ settings, pools }: ClusterModel): readonly string[] => {
  const declared = [...pools.flatMap((pool) => Object.keys(pool.extraResources)), ...settings.queueing?.unrationed ?? []];
  return sortedUnique(declared.filter((name) => name.startsWith(NVIDIA.prefix)));
});
