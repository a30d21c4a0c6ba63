// What NVIDIA's DRA driver publishes.
import { NVIDIA } from './names';

/** The class of GPUs that are passed through to a virtual machine. */
export const PASSTHROUGH_CLASS = `vfio.${NVIDIA.draDriver}`;

export const isGpuDeviceClass = (name: string): boolean => /(^|\.)(gpu|mig)\.nvidia\.com$/.test(name);

/** CEL that selects the slices of one MIG profile or, without one, whole GPUs. */
export function deviceSelector(migProfile?: string): string {
  const attributes = `device.attributes['${NVIDIA.draDriver}']`;
  const type =
    migProfile === undefined
      ? `${attributes}.type == 'gpu'`
      : `${attributes}.type == 'mig' && ${attributes}.profile == '${migProfile}'`;
  return `device.driver == '${NVIDIA.draDriver}' && ${type}`;
}
