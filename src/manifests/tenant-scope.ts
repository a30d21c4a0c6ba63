import { Producer } from './manifest';
import { Holding, indexOf } from '../model/holdings';
import { LABELS } from '../model/names';
import { ClusterModel, ClusterSettings, Labels, TenantModel } from '../model/types';

/** One namespace of a tenant as declared so far. It decides which objects exist, never what they hold. */
export interface TenantScope {
  readonly settings: ClusterSettings;
  readonly tenant: TenantModel;
  readonly holdings: readonly Holding[];
  readonly namespace: string;
}

/** Objects in a tenant's further namespaces get the namespace in their id. */
export const idIn = (tenant: string, namespace: string, id: string): string => (namespace === tenant ? id : `${id}@${namespace}`);

/** The identity shared by all objects in a tenant's namespace. */
export function inNamespace({ tenant, namespace }: TenantScope, id: string): { id: string; namespace: string; stage: 'access'; labels: Labels } {
  return { id: idIn(tenant.name, namespace, id), namespace, stage: 'access', labels: { [LABELS.tenant]: tenant.name } };
}

/** Reads the tenant as it stands at synthesis. */
export function fromTenant<T>(scope: Pick<TenantScope, 'tenant'>, produce: (tenant: TenantModel, model: ClusterModel) => T): Producer<T> {
  const { name } = scope.tenant;
  return (model) => produce(indexOf(model).tenants.get(name) as TenantModel, model);
}
