// Which objects exist for a cluster, a pool and a tenant. Declaring more only ever adds to these lists.
import { accessManifests, debugRole } from './access';
import { admissionManifests } from './admission';
import { clusterRecordManifest, operatorConfigMaps, poolRecordManifest } from './config-maps';
import { claimTemplates, deviceClasses } from './dra';
import { Manifest } from './manifest';
import { activeMark } from './marks';
import { namespaceManifests } from './namespace';
import { networkManifests } from './network';
import { nodeManifests, poolRuntimeClass } from './nodes';
import { defaultQueue, poolQueueing, tenantQueues, workloadPriorityClasses } from './queues';
import { poolPriorityClass, poolQuotas, quotaManifests } from './quota';
import { TenantScope } from './tenant-scope';
import { Holding } from '../model/holdings';
import { hasPoolClass } from '../model/quota-scopes';
import { ClusterSettings, PoolModel, TenantModel } from '../model/types';

export function clusterManifests(settings: ClusterSettings): Manifest[] {
  return [clusterRecordManifest(settings), ...[operatorConfigMaps, admissionManifests, debugRole, workloadPriorityClasses].flatMap((build) => build(settings))];
}

export function poolManifests(settings: ClusterSettings, pool: PoolModel): Manifest[] {
  return [
    poolRecordManifest(settings, pool),
    ...[nodeManifests, poolRuntimeClass, deviceClasses, poolQueueing].flatMap((build) => build(settings, pool)),
    ...(hasPoolClass(settings, pool) ? [poolPriorityClass(settings, pool.name)] : []),
  ];
}

function inEachNamespace(...concerns: Array<(scope: TenantScope) => Manifest[]>) {
  return (settings: ClusterSettings, tenant: TenantModel, holdings: readonly Holding[]): Manifest[] => (
    tenant.namespaces.flatMap((namespace) => concerns.flatMap((build) => build({ settings, tenant, holdings, namespace })))
  );
}

/** What a tenant has from the start. */
export const tenantManifests = inEachNamespace(namespaceManifests, quotaManifests, networkManifests, accessManifests, activeMark);

/** What its grants and the cluster's add-ons bring. */
export const grantManifests = inEachNamespace(poolQuotas, claimTemplates, tenantQueues, defaultQueue);
