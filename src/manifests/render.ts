import { clusterManifests, grantManifests, poolManifests, tenantManifests } from '.';
import { admissionManifestsFor } from './admission';
import { Manifest, objectOf } from './manifest';
import { poolPriorityClass } from './quota';
import { holdingsOf } from '../model/holdings';
import { KubeObject } from '../model/kube-object';
import { quotaScopesOf } from '../model/quota-scopes';
import { writtenBefore } from '../model/release';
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
  // The first release wrote a pool's class only while some tenant needed it.
  const classed = new Set((writtenBefore(settings, '0.2.0') ? tenants : [])
    .flatMap((tenant) => [...quotaScopesOf(settings, holdingsOf(model, tenant)).keys()]));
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
