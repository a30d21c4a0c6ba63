// Tells from a resource's name whether it is a GPU that the audit knows, or an accelerator that it does not.
import { isSchemeResource, SCHEMES } from './schemes';
import { NVIDIA } from '../../model/names';

const NVIDIA_GPU = /^nvidia\.com\/(p?gpu|gpu\.shared|mig-.+)$/;
/** Users name NVIDIA's network devices as they like, and these words are usual. */
const NETWORK_DEVICE = /hostdev|rdma|sriov|mlnx|mellanox|roce|infiniband|nvswitch|(^|[/_.-])(ib|nic|net|eth|vf|pf|sf|cx\d|bf\d)(\d|[_.-]|$)/i;
const ACCELERATOR_WORD = /gpu|cuda|accel|neuron|gaudi|ascend|fpga|i915|[/.](xe|dri|render|[tnxi]pu|v?mlu|dcu|gcu|a[il]u)([\d_.-]|num|$)|coral|hailo/i;
const VENDORS = [
  'nvidia', 'habana', 'cambricon', 'hygon', 'iluvatar', 'mthreads', 'metax-tech', 'enflame', 'kunlunxin', 'birentech',
  'graphcore', 'tenstorrent', 'furiosa', 'xilinx',
];
const ACCELERATOR_VENDOR = new RegExp(`^([\\w-]+\\.)*(${VENDORS.join('|')})\\.\\w+/`);
/** Cards under a name of the user's choice, as with KubeVirt's permitted host devices. */
const CARD_NAME = /\/.*(geforce|quadro|tesla|radeon|instinct|[rg]tx|grid|mi\d{3}|(?<![a-z])[abhv][1-3]00(?!\d))/i;

export function isGpuResource(resource: string): boolean {
  return NVIDIA_GPU.test(resource) || SCHEMES.some((scheme) => scheme.resource === resource);
}

/** Another vendor's, a passthrough or vGPU name, or that of a sharing scheme that the audit lacks. */
export function isOtherAccelerator(resource: string): boolean {
  if (!resource.includes('/') || isGpuResource(resource) || isSchemeResource(resource)) {
    return false;
  }
  return ACCELERATOR_WORD.test(resource) || CARD_NAME.test(resource)
    || (ACCELERATOR_VENDOR.test(resource) && !NETWORK_DEVICE.test(resource));
}

export const isAccelerator = (resource: string): boolean => isGpuResource(resource) || isOtherAccelerator(resource);

/** Without the suffix that the device plugin gives to shares. */
export const unshared = (resource: string): string => resource.replace(/\.shared$/, '');

export const isMigResource = (resource: string): boolean => resource.startsWith(`${NVIDIA.prefix}mig-`);

/** A MIG device that is a part of a GPU instance, such as `1c.3g.20gb` of `3g.20gb`, in a resource's or a product's name. */
export function computeInstanceIn(name: string): { slices: number; parent: string; parentSlices: number } | undefined {
  const [, slices, parent, parentSlices] = /(?:^|-)(\d+)c\.((\d+)g\.\d+gb)/.exec(name) ?? [];
  return Number(slices) < Number(parentSlices)
    ? { slices: Number(slices), parent, parentSlices: Number(parentSlices) }
    : undefined;
}

/** Whether a text may have to do with GPUs. It only decides what is worth a closer look or a mention. */
export const mentionsGpus = (text: string): boolean => (
  /nvidia|\/v?gpu|gpu-(operator|fraction|memory)|timeSlicing|mig-configs|ClusterPolicy/i.test(text)
);
