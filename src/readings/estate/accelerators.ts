// Tells from a resource's name whether it is a GPU that the audit knows, or an accelerator that it does not.
import { isSchemeResource, SCHEMES } from './schemes';
import { namesAccelerator } from '../../hardware/accelerators';
import { vendorOf } from '../../hardware/vendors';
import { isStockGpuName } from '../../nvidia/resources';

export function isGpuResource(resource: string): boolean {
  return (
    isStockGpuName(resource) ||
    vendorOf(resource) !== undefined ||
    SCHEMES.some((scheme) => scheme.resource === resource)
  );
}

/** Another vendor's, a passthrough or vGPU name, or that of a sharing scheme that the audit lacks. */
export function isOtherAccelerator(resource: string): boolean {
  return namesAccelerator(resource) && !isGpuResource(resource) && !isSchemeResource(resource);
}

export const isAccelerator = (resource: string): boolean => isGpuResource(resource) || isOtherAccelerator(resource);

/** Whether a text may have to do with GPUs. It only decides what is worth a closer look or a mention. */
export const mentionsGpus = (text: string): boolean =>
  /nvidia|\/v?gpu|gpu-(operator|fraction|memory)|timeSlicing|mig-configs|ClusterPolicy/i.test(text);
