import { clusterManifests, grantManifests, holderClasses, poolManifests, tenantManifests } from '.';
import { admissionManifestsFor } from './admission';
import { Manifest, objectOf } from './manifest';
import { levelManifests } from './priorities';
import { KubeObject } from '../kube/object';
import { holdersOf, holdingsOf } from '../model/holdings';
import { ClusterModel, PoolModel } from '../model/types';

/** An object as synthesis writes it before any patch, with the pool or tenant that it belongs to. */
export interface Rendered {
  readonly object: KubeObject;
  readonly pool?: string;
  readonly tenant?: string;
}

const distinct = (manifests: readonly Manifest[]): Iterable<Manifest> =>
  new Map(manifests.map((manifest) => [manifest.id, manifest])).values();

/**
 * All the objects that a model calls for today. Those of monitoring are left out: they also depend on props that no
 * record holds. For a model that was read, a checker calls `renderAsWritten`.
 */
export function render(model: ClusterModel): Rendered[] {
  const { settings, pools, tenants } = model;
  const rendered = (manifests: Iterable<Manifest>, owner: Omit<Rendered, 'object'> = {}): Rendered[] =>
    [...manifests].map((manifest) => ({ object: objectOf(manifest, (produce) => produce(model)), ...owner }));
  const shared = tenants.flatMap((tenant) => admissionManifestsFor(settings, tenant));
  const levels = (settings.priorityLevels ?? []).flatMap((level) => levelManifests(settings, level));
  const ofPool = (pool: PoolModel): Manifest[] => [
    ...poolManifests(settings, pool),
    ...distinct(holdersOf(model, pool).flatMap((holding) => holderClasses(settings, holding))),
  ];
  return [
    ...rendered([...clusterManifests(settings), ...distinct(shared), ...levels]),
    ...pools.flatMap((pool) => rendered(ofPool(pool), { pool: pool.name })),
    ...tenants.flatMap((tenant) =>
      rendered(
        [tenantManifests, grantManifests].flatMap((build) => build(settings, tenant, holdingsOf(model, tenant))),
        { tenant: tenant.name },
      ),
    ),
  ];
}
