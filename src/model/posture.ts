// How much of the declaration is in force.
import { SYSTEM_TAINTS } from './pod-limits';
import { ClusterModel, ClusterSettings, PoolModel, TenantModel } from './types';
import { divisionsOf, GPUS, otherVendorsResources, unitOf } from './units';
import { Vendor, vendorOf } from '../hardware/vendors';
import { NVIDIA } from '../nvidia/names';
import { sortedUnique } from '../util/collections';

/** Whether our values make the container toolkit ignore what an image or `envFrom` puts in NVIDIA_VISIBLE_DEVICES. */
export function toolkitHardened({ gpuStack, allocation, operator }: ClusterSettings): boolean {
  return gpuStack === 'OPERATOR' && allocation === 'DEVICE_PLUGIN' && !operator.toolkitPreinstalled;
}

/** The runtime classes open to every tenant. */
export function sharedRuntimeClasses(settings: ClusterSettings): string[] {
  return sortedUnique([...settings.runtimeClasses, ...(toolkitHardened(settings) ? [NVIDIA.runtimeClass] : [])]);
}

export function sharedPriorityClasses({ priorityClasses, defaultPriorityClass }: ClusterSettings): string[] {
  return sortedUnique([...priorityClasses, ...(defaultPriorityClass ? [defaultPriorityClass] : [])]);
}

/** The controls that do not yet refuse anything for this tenant. */
export function stagedControls({ enforcement }: TenantModel): string[] {
  return [
    ...(enforcement.admission === 'DENY' ? [] : ['admission']),
    ...(enforcement.podSecurity === 'DENY' ? [] : ['Pod Security']),
    ...(enforcement.network ? [] : ['network']),
    ...(enforcement.quota ? [] : ['quota']),
  ];
}

/** Taints and selectors alone steer pods; they stop no one. */
export function isolationBasis({ enforcement }: TenantModel): 'enforced' | 'placement-only' {
  return enforcement.admission === 'DENY' && enforcement.podSecurity === 'DENY' ? 'enforced' : 'placement-only';
}

/** Whether admission watches the tenant's Namespaces, which something else creates, for drift. */
export const needsDriftGuard = ({ createNamespace, enforcement }: TenantModel): boolean =>
  !createNamespace && enforcement.admission === 'DENY';

/** MPS fails under `mixed`, and the operator's strategy overrides the files. Only '' leaves the choice to each file. */
export function migStrategy(model: ClusterModel): 'mixed' | 'none' | '' {
  const kinds = new Set(divisionsOf(model).map(({ kind }) => kind));
  if (!kinds.has('mps')) {
    return 'mixed';
  }
  return kinds.has('mig') ? '' : 'none';
}

/** Those of the pools' cards, beside NVIDIA. */
export const vendorsIn = (model: ClusterModel): Vendor[] =>
  otherVendorsResources(model).flatMap((resource) => vendorOf(resource) ?? []);

/** The taints that no tenant may tolerate. */
export function reservedTaintKeys(model: ClusterModel | undefined): string[] {
  const ofVendors = model ? vendorsIn(model).flatMap(({ taints }) => taints) : [];
  return [...SYSTEM_TAINTS, ...(model?.settings.reservedTaints ?? []), ...ofVendors];
}

/** The operator's exporter claims a whole card, and a card in MIG mode publishes only its slices. */
export const isUnmeasuredUnderDra = ({ allocation, gpuStack }: ClusterSettings, pool: PoolModel): boolean =>
  allocation === 'DRA' && gpuStack === 'OPERATOR' && pool.division.kind === 'mig' && !unitOf(pool, GPUS);
