import { clusterManifests, grantManifests, poolManifests, tenantManifests } from '.';
import { admissionManifestsFor } from './admission';
import { Manifest, objectOf } from './manifest';
import { poolPriorityClass } from './quota';
import { holdingsOf, poolsNeedingClass } from '../model/holdings';
import { KubeObject } from '../model/kube-object';
import { ClusterModel } from '../model/types';

/** An object as synthesis writes it before any patch, with the pool or tenant that it belongs to. */
export interface Rendered {
  readonly object: KubeObject;
  readonly pool?: string;
  readonly tenant?: string;
}

/** All the objects that a model calls for. Those of monitoring are left out: they also depend on props that no record holds. */
export function render(model: ClusterModel): Rendered[] {
  const { settings, pools, tenants } = model;
  const rendered = (manifests: Iterable<Manifest>, owner: Omit<Rendered, 'object'> = {}): Rendered[] => (
    [...manifests].map((manifest) => ({ object: objectOf(manifest, (produce) => produce(model)), ...owner }))
  );
  const shared = new Map(tenants.flatMap((tenant) => admissionManifestsFor(settings, tenant)).map((manifest) => [manifest.id, manifest]));
  const classed = new Set(tenants.flatMap((tenant) => [...poolsNeedingClass(settings, holdingsOf(model, tenant))]));
  return [
    ...rendered([...clusterManifests(settings), ...shared.values()]),
    ...pools.flatMap((pool) => (
      rendered([...poolManifests(settings, pool), ...(classed.has(pool.name) ? [poolPriorityClass(settings, pool.name)] : [])], { pool: pool.name })
    )),
    ...tenants.flatMap((tenant) => (
      rendered([tenantManifests, grantManifests].flatMap((build) => build(settings, tenant, holdingsOf(model, tenant))), { tenant: tenant.name })
    )),
  ];
}
