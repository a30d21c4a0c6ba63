// Tells an accelerator of any vendor from other devices, by the name of its extended resource.
// Admission runs these patterns too, so they keep to what RE2 knows, and are for names in lower case.
import { anyOf } from '../util/patterns';

const VENDORS = [
  'nvidia',
  'amd',
  'habana',
  'cambricon',
  'hygon',
  'iluvatar',
  'mthreads',
  'metax-tech',
  'enflame',
  'kunlunxin',
  'birentech',
  'graphcore',
  'tenstorrent',
  'furiosa',
  'rebellions',
  'xilinx',
];

export const ACCELERATOR_NAMES = {
  /** The name says so, or names a card, as with KubeVirt's permitted host devices. */
  certain: anyOf(
    /gpu|cuda|accel|neuron|gaudi|ascend|fpga|i915|coral|hailo|qaic|spyre/,
    /[/.](xe|dri|render|[tnxi]pu|v?mlu|dcu|gcu|a[il]u)([0-9_.-]|num|$)/,
    /[/].*(geforce|quadro|tesla|radeon|instinct|[rg]tx|grid|mi[0-9]{3})/,
    /[/](.*[^a-z])?[abhv][1-3]00([^0-9]|$)/,
  ),
  /** All that these vendors advertise counts, except their network devices. */
  vendor: new RegExp(`(^|[.])(${VENDORS.join('|')})[.][a-z]+/`),
  /** Users name network devices as they like, and these words are usual. */
  network: anyOf(
    /hostdev|rdma|sriov|mlnx|mellanox|roce|infiniband|nvswitch/,
    /(^|[/_.-])(ib|v?nic|net|eth|vf|pf|sf|cx[0-9]|bf[0-9])([0-9_.-]|$)/,
  ),
};

export function namesAccelerator(resource: string): boolean {
  const { certain, vendor, network } = ACCELERATOR_NAMES;
  const name = resource.toLowerCase();
  return name.includes('/') && (certain.test(name) || (vendor.test(name) && !network.test(name)));
}
