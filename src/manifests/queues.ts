import { Manifest } from './manifest';
import { fromTenant, inNamespace, TenantScope } from './tenant-scope';
import { canonicalCount } from '../kube/quantity';
import { firstOfEachGrant, grantName, guaranteedOnPool, linkedPoolRoots } from '../model/groups';
import { holdersOf, Holding, holdingsOf } from '../model/holdings';
import { poolSelector, toleratedTaints, tolerationOf } from '../model/membership';
import { anyNodeFlavorName, clusterQueueName, KUEUE, LABELS, localQueueName, poolObjectName } from '../model/names';
import { defaultQueueOf, isQueued, needsAnyNodeFlavor, queuedFlavors } from '../model/queues';
import { ClusterModel, ClusterSettings, PoolModel, QueueingModel } from '../model/types';
import { capacityOf, gpuUnitsOf } from '../model/units';
import { sum, unlessEmpty } from '../util/collections';

const apiVersion = 'kueue.x-k8s.io/v1beta2';
const LOCAL_QUEUE = { apiVersion, kind: 'LocalQueue' };

/** Kueue's webhook wants a flavor's resources in the names and order of `coveredResources`. */
function resourceGroups(...flavors: Array<{ name: string; resources: ReadonlyArray<{ name: string }> }>): object[] {
  return [
    {
      coveredResources: flavors[0].resources.map(({ name }) => name),
      flavors: flavors.map(({ name, resources }) => ({ name, resources })),
    },
  ];
}

export function workloadPriorityClasses({ queueing }: ClusterSettings): Manifest[] {
  return Object.entries(queueing?.priorities ?? {}).map(([name, value]) => ({
    id: `WorkloadPriorityClass-${name}`,
    apiVersion,
    kind: 'WorkloadPriorityClass',
    name,
    stage: 'guards',
    fields: { value: () => value },
  }));
}

/** A flavor for each pool, and a cohort for each that has GPUs. The cohort lends what no tenant is guaranteed. */
export function poolQueueing(settings: ClusterSettings, pool: PoolModel): Manifest[] {
  const name = poolObjectName(pool.name);
  const flavor = {
    nodeLabels: poolSelector(settings, pool),
    tolerations: unlessEmpty(toleratedTaints(settings, pool).map(tolerationOf)),
  };
  const unreserved = (model: ClusterModel): object => {
    const resources = gpuUnitsOf(pool).map((unit) => {
      const promised = sum(holdersOf(model, pool).map((holding) => guaranteedOnPool(model)(holding)[unit.id] ?? 0));
      return { name: unit.resource, nominalQuota: canonicalCount(Math.max(0, capacityOf(pool, unit) - promised)) };
    });
    // A queue has one cohort, so that of a group reaches its other pools through a common parent.
    const root = linkedPoolRoots(model).get(pool.name) ?? pool.name;
    return {
      parentName: root === pool.name ? undefined : poolObjectName(root),
      resourceGroups: resourceGroups({ name, resources }),
    };
  };
  const cohort: Manifest = {
    id: 'Cohort',
    apiVersion,
    kind: 'Cohort',
    name,
    stage: 'guards',
    fields: { spec: unreserved },
  };
  return !settings.queueing || (pool.gpu && !isQueued(settings, pool))
    ? []
    : [
        {
          id: 'ResourceFlavor',
          apiVersion,
          kind: 'ResourceFlavor',
          name,
          stage: 'guards',
          fields: { spec: () => flavor },
        },
        ...(pool.gpu ? [cohort] : []),
      ];
}

export function tenantQueues(scope: TenantScope): Manifest[] {
  const { settings, tenant, namespace } = scope;
  const { queueing } = settings;
  return !queueing
    ? []
    : firstOfEachGrant(scope.holdings)
        .filter(({ pool }) => isQueued(settings, pool))
        .flatMap((holding): Manifest[] => {
          const pool = grantName(holding.grant);
          const localQueue = inNamespace(scope, LOCAL_QUEUE, {
            id: `LocalQueue-${pool}`,
            name: localQueueName(namespace, pool),
            fields: { spec: () => ({ clusterQueue: clusterQueueName(tenant.name, pool), stopPolicy: 'None' }) },
          });
          return namespace === tenant.name ? [clusterQueue(scope, queueing, holding), localQueue] : [localQueue];
        });
}

export function defaultQueue(scope: TenantScope): Manifest[] {
  const { tenant, namespace } = scope;
  const spec = fromTenant(scope, (current, model) => {
    const holding = defaultQueueOf(model.settings, holdingsOf(model, current));
    return holding && { clusterQueue: clusterQueueName(tenant.name, grantName(holding.grant)), stopPolicy: 'None' };
  });
  const queue = inNamespace(scope, LOCAL_QUEUE, { id: 'DefaultQueue', name: KUEUE.defaultQueue, fields: { spec } });
  const flavor: Manifest = {
    id: 'AnyNodeFlavor',
    apiVersion,
    kind: 'ResourceFlavor',
    name: anyNodeFlavorName(tenant.name),
    stage: 'access',
    labels: { [LABELS.tenant]: tenant.name },
  };
  return [
    ...(tenant.defaultQueue ? [queue] : []),
    ...(needsAnyNodeFlavor(tenant) && namespace === tenant.name ? [flavor] : []),
  ];
}

function clusterQueue(scope: TenantScope, queueing: QueueingModel, holding: Holding): Manifest {
  const { tenant, pool, grant } = holding;
  const granted = grantName(grant);
  const spec = fromTenant(scope, (current, model) => ({
    cohortName: poolObjectName((grant.group && linkedPoolRoots(model).get(pool.name)) ?? pool.name),
    namespaceSelector: { matchExpressions: [{ key: LABELS.namespaceName, operator: 'In', values: tenant.namespaces }] },
    resourceGroups: resourceGroups(...queuedFlavors(model, queueing, current, granted)),
    // Priorities are the tenants' to choose, so they order a tenant's own jobs and never evict a neighbour's.
    preemption: {
      reclaimWithinCohort: 'Any',
      withinClusterQueue: 'LowerPriority',
      borrowWithinCohort: { policy: 'Never' },
    },
    queueingStrategy: 'BestEffortFIFO',
    flavorFungibility: { whenCanBorrow: 'MayStopSearch', whenCanPreempt: 'TryNextFlavor' },
    fairSharing: { weight: canonicalCount(current.queueWeight ?? 1) },
    stopPolicy: 'None',
  }));
  return {
    id: `ClusterQueue-${granted}`,
    apiVersion,
    kind: 'ClusterQueue',
    name: clusterQueueName(tenant.name, granted),
    stage: 'access',
    labels: { [LABELS.tenant]: tenant.name },
    fields: { spec },
  };
}
