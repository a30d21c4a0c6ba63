// Which objects exist for a cluster, a pool and a tenant. Declaring more only ever adds to these lists.
import { accessManifests, debugRole } from './access';
import { admissionManifests, splitBinding } from './admission';
import { clusterRecordManifest, operatorConfigMaps, poolRecordManifest } from './config-maps';
import { memories, partsMark } from './counting';
import { claimTemplates, deviceClasses } from './dra';
import { Manifest } from './manifest';
import { activeMark } from './marks';
import { namespaceManifests } from './namespace';
import { networkManifests } from './network';
import { nodeManifests, poolRuntimeClass } from './nodes';
import { computeDomainBindings, computeDomainRole } from './nvlink';
import { loanClasses, poolLevelClass, poolPriorityClass } from './priorities';
import { defaultQueue, poolQueueing, tenantQueues, workloadPriorityClasses } from './queues';
import { poolQuotas, quotaManifests } from './quota';
import { TenantScope } from './tenant-scope';
import { usageAccess } from './usage-access';
import { asDeclaredIn } from '../model/environments';
import { Holding } from '../model/holdings';
import { levelsOf } from '../model/priorities';
import { hasPoolClass } from '../model/quota-scopes';
import { ClusterSettings, PoolModel, TenantModel } from '../model/types';

export function clusterManifests(settings: ClusterSettings): Manifest[] {
  return [
    clusterRecordManifest(settings),
    ...[operatorConfigMaps, admissionManifests, debugRole, usageAccess, workloadPriorityClasses].flatMap((build) =>
      build(settings),
    ),
  ];
}

export function poolManifests(settings: ClusterSettings, pool: PoolModel): Manifest[] {
  return [
    poolRecordManifest(settings, pool),
    ...[nodeManifests, poolRuntimeClass, deviceClasses, poolQueueing, computeDomainRole].flatMap((build) =>
      build(settings, pool),
    ),
    ...(hasPoolClass(settings, pool) ? [poolPriorityClass(settings, pool.name)] : []),
  ];
}

/** The classes that a holder's priority levels bring to a pool. Its holders share them. */
export function holderClasses(settings: ClusterSettings, { tenant, pool }: Holding): Manifest[] {
  const levels = hasPoolClass(settings, pool) ? levelsOf(settings, tenant) : [];
  return levels.map((level) => poolLevelClass(pool.name, level));
}

function inEachNamespace(...concerns: Array<(scope: TenantScope) => Manifest[]>) {
  return (
    settings: ClusterSettings,
    tenant: TenantModel,
    holdings: readonly Holding[],
    namespaces = tenant.namespaces,
  ): Manifest[] =>
    namespaces.flatMap((namespace) =>
      concerns.flatMap((build) => build({ settings, tenant: asDeclaredIn(tenant, namespace), holdings, namespace })),
    );
}

/** What a tenant has from the start. */
export const tenantManifests = inEachNamespace(
  namespaceManifests,
  quotaManifests,
  networkManifests,
  accessManifests,
  activeMark,
);

/** What its grants and the cluster's add-ons bring. */
export const grantManifests = inEachNamespace(
  loanClasses,
  poolQuotas,
  memories,
  partsMark,
  splitBinding,
  claimTemplates,
  computeDomainBindings,
  tenantQueues,
  defaultQueue,
);
