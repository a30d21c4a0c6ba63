import { Manifest, Producer } from './manifest';
import { Holding, indexOf } from '../model/holdings';
import { LABELS } from '../model/names';
import { ClusterModel, ClusterSettings, TenantModel } from '../model/types';

/** One namespace of a tenant as declared so far. It decides which objects exist, never what they hold. */
export interface TenantScope {
  readonly settings: ClusterSettings;
  readonly tenant: TenantModel;
  readonly holdings: readonly Holding[];
  readonly namespace: string;
}

/** Objects in a tenant's further namespaces get the namespace in their id. */
export const idIn = (tenant: string, namespace: string, id: string): string =>
  namespace === tenant ? id : `${id}@${namespace}`;

type ObjectType = Pick<Manifest, 'apiVersion' | 'kind'>;
type OwnParts = Pick<Manifest, 'id' | 'name'> & Partial<Omit<Manifest, keyof ObjectType | 'namespace'>>;

/**
 * An object in a tenant's namespace. A fleet has thousands, and V8 is slow at literals that begin with a spread, so
 * this names each field.
 */
export function inNamespace(
  { tenant, namespace }: TenantScope,
  { apiVersion, kind }: ObjectType,
  parts: OwnParts,
): Manifest {
  const { id, name, stage = 'access', wave, retention, annotations, fields } = parts;
  const labels = { [LABELS.tenant]: tenant.name, ...parts.labels };
  return {
    id: idIn(tenant.name, namespace, id),
    apiVersion,
    kind,
    name,
    namespace,
    stage,
    wave,
    retention,
    labels,
    annotations,
    fields,
  };
}

/** Reads the tenant as it stands at synthesis. */
export function fromTenant<T>(
  scope: Pick<TenantScope, 'tenant'>,
  produce: (tenant: TenantModel, model: ClusterModel) => T,
): Producer<T> {
  const { name } = scope.tenant;
  return (model) => produce(indexOf(model).tenants.get(name) as TenantModel, model);
}
