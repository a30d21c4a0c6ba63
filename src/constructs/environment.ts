import { TenantPeople, TenantQuota } from './tenant-props';

/**
 * What one namespace has in place of its tenant's values.
 *
 * A role is replaced whole: once any of its props is given, even as an empty list, none of the tenant's groups, users
 * or service accounts holds that role there.
 */
export interface NamespaceOptions extends TenantPeople {
  /**
   * Its caps on CPU, memory, storage and objects, in place of all the tenant's. A grant's `split` caps its GPUs.
   * @default - the tenant's
   */
  readonly quota?: TenantQuota;
  /**
   * Close the network between it and the tenant's other namespaces, in both directions.
   * @default false
   */
  readonly isolated?: boolean;
}

/** Some of a tenant's pods, as one end of a network path. */
export interface TenantPods {
  /**
   * Only the pods in this one of its namespaces.
   * @default - all its namespaces
   */
  readonly namespace?: string;
  /**
   * Only the pods with all these labels. Whoever may create a pod in the namespace can give it those.
   * @default - all pods
   */
  readonly podLabels?: Record<string, string>;
}
