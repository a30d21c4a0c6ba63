// Cards that are not NVIDIA's. They are given out whole, under their own resource name, by a stack that we leave alone.
import { GpuSpec } from './gpu-spec';

/** What admission must close where a vendor's cards are in a pool. */
export interface Vendor {
  readonly resource: string;
  /** The label whose value names the card. */
  readonly productLabel: string;
  /** The label that says how the cards are divided, and what it starts with while they are whole. */
  readonly partitioning: { readonly label: string; readonly whole: string };
  /** Its optional container runtime gives a container the devices that a variable which starts so selects. */
  readonly variablePrefixes: readonly string[];
  readonly runtimeClasses: RegExp;
  /** Its agents evict a node's pods with these before they divide its cards. */
  readonly taints: readonly string[];
}

export const AMD: Vendor = {
  resource: 'amd.com/gpu',
  productLabel: 'amd.com/gpu.product-name',
  partitioning: { label: 'amd.com/gpu.compute-memory-partition', whole: 'spx' },
  variablePrefixes: ['AMD_VISIBLE_DEVICES', 'DOCKER_RESOURCE_'],
  runtimeClasses: /^amd($|-)/,
  taints: ['amd-dcm'],
};

export const VENDORS: readonly Vendor[] = [AMD];

export const vendorOf = (resource: string | undefined): Vendor | undefined =>
  VENDORS.find((vendor) => vendor.resource === resource);

/** The card, if NVIDIA's stack serves it. */
export const ifNvidia = (gpu: GpuSpec | undefined): GpuSpec | undefined => (gpu?.resource ? undefined : gpu);
