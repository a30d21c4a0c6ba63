// Which extended resources are GPUs. NVIDIA's network cards are under nvidia.com/ too, with names that admins choose.
import { NVIDIA } from './names';

// The device plugin's names, those of its forks, and the model names that the KubeVirt plugin advertises.
const GPU_NAME = /^nvidia\.com\/([pv]?gpu($|[-_.]|mem|cores)|mig-|(GRID|NVIDIA)_|[A-Z]{2}\d{3})/;

export const isGpuName = (resource: string): boolean => GPU_NAME.test(resource);

/** One of the names that NVIDIA's own plugins give, and whose meaning is therefore known. */
export const isStockGpuName = (resource: string): boolean => /^nvidia\.com\/(p?gpu|gpu\.shared|mig-.+)$/.test(resource);

/** The name that the device plugin gives to the shares of a resource. */
export const asShared = (resource: string): string => `${resource}.shared`;

/** Without the suffix that the device plugin gives to shares. */
export const unshared = (resource: string): string => resource.replace(/\.shared$/, '');

export const isMigResource = (resource: string): boolean => resource.startsWith(`${NVIDIA.prefix}mig-`);

/**
 * A MIG device that is a part of a GPU instance, such as `1c.3g.20gb` of `3g.20gb`, in a resource's or a product's
 * name.
 */
export function computeInstanceIn(name: string): { slices: number; parent: string; parentSlices: number } | undefined {
  const [, slices, parent, parentSlices] = /(?:^|-)(\d+)c\.((\d+)g\.\d+gb)/.exec(name) ?? [];
  return Number(slices) < Number(parentSlices)
    ? { slices: Number(slices), parent, parentSlices: Number(parentSlices) }
    : undefined;
}

/** The resources by which a pod states the size of its share under HAMi, which took them from NVIDIA's domain. */
export const HAMI_SIZE_RESOURCES = ['gpumem', 'gpumem-percentage', 'gpucores', 'priority'].map(
  (name) => NVIDIA.prefix + name,
);

/** The resource that the device plugin advertises for a profile under the mixed strategy. */
export function migResourceName(profile: string): string {
  return `nvidia.com/mig-${profile.replaceAll('+', '.')}`;
}

/** The other way round, also for the shares of a slice. */
export function profileOfResource(resource: string): string | undefined {
  const [, size, suffixes] = /^nvidia\.com\/mig-(.+?gb)(.*)$/.exec(unshared(resource)) ?? [];
  return size && size + suffixes.replace(/^\./, '+');
}
