// Namespaces of a tenant that have people, caps or a network of their own.
import { EnvironmentModel, TenantModel } from './types';
import { parseQuantity } from '../kube/quantity';
import { memoize } from '../util/collections';

export const ROLES = ['admins', 'members', 'viewers'] as const;
export type Role = (typeof ROLES)[number];

const byNamespace = memoize((tenant: TenantModel) => {
  const entries = (tenant.environments ?? []).map((environment) => {
    const { namespace, admins = tenant.admins, members = tenant.members, viewers = tenant.viewers } = environment;
    const { caps, defaultRequests, defaultLimits } = environment.quota ?? tenant;
    const view: TenantModel = { ...tenant, admins, members, viewers, caps, defaultRequests, defaultLimits };
    return [namespace, { environment, view }] as const;
  });
  return new Map(entries);
});

/** What a namespace has in place of its tenant's values. Undefined where it has all of those. */
export function environmentOf(tenant: TenantModel, namespace: string): EnvironmentModel | undefined {
  return tenant.environments && byNamespace(tenant).get(namespace)?.environment;
}

/** The tenant, with the people and the caps of one of its namespaces. */
export function asDeclaredIn(tenant: TenantModel, namespace: string): TenantModel {
  return (tenant.environments && byNamespace(tenant).get(namespace)?.view) ?? tenant;
}

/** The tenant as it is declared, and then as it is in each namespace that differs. */
export function variantsOf(tenant: TenantModel): TenantModel[] {
  return [tenant, ...(tenant.environments ?? []).map(({ namespace }) => asDeclaredIn(tenant, namespace))];
}

export const isIsolated = (tenant: TenantModel, namespace: string): boolean =>
  environmentOf(tenant, namespace)?.isolated === true;

export function isolatedNamespaces({ environments = [] }: TenantModel): string[] {
  return environments.filter(({ isolated }) => isolated).map(({ namespace }) => namespace);
}

/** Whether two namespaces of the tenant are on one network without a declared path. */
export function areJoined(tenant: TenantModel, one: string, other: string): boolean {
  return one === other || !(isIsolated(tenant, one) || isIsolated(tenant, other));
}

/** Whether any of the tenant's namespaces has no cap on a key of its quota. */
export const lacksCap = (tenant: TenantModel, key: string): boolean =>
  variantsOf(tenant).some(({ caps }) => !(key in caps));

/** The most that any one of the tenant's namespaces may use. Undefined if one has no cap. */
export function highestCap(tenant: TenantModel, key: string): string | undefined {
  if (lacksCap(tenant, key)) {
    return undefined;
  }
  const amounts = variantsOf(tenant).map(({ caps }) => caps[key]);
  return amounts.reduce((highest, amount) => (parseQuantity(amount) > parseQuantity(highest) ? amount : highest));
}
