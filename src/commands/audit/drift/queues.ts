// The user's own queues against the grants, and Kueue's configuration against what our queues need of it.
import { parseEmbedded } from '../../../kube/files';
import { describeRef, refOf } from '../../../kube/object';
import { hasLabels } from '../../../kube/selectors';
import { Misfit, Of, shaped } from '../../../kube/shapes/shape';
import { indexOf } from '../../../model/holdings';
import { poolSelector } from '../../../model/membership';
import { CHANNEL_QUOTA } from '../../../model/names';
import { grantOf, Route, routesOf } from '../../../model/placement';
import { kueueConfiguration } from '../../../model/queues';
import { ClusterModel } from '../../../model/types';
import { capacityOf, unitsOf } from '../../../model/units';
import { KUEUE_NAMESPACE, mostTogether, QueueQuota, reachableQuotasOf } from '../../../readings/estate/queues';
import { namespaceRef } from '../../../readings/estate/snapshot/snapshot';
import { ClusterView } from '../../../readings/estate/view';
import { groupBy, listSome, sortedUnique, sum } from '../../../util/collections';
import { AuditFinding, finding, findingOnEach, guess } from '../findings';

export function* externalQueueFindings(view: ClusterView, model: ClusterModel): Iterable<AuditFinding> {
  for (const [namespace, reachable] of reachableQuotasOf(view)) {
    const tenant = view.tenantOf(namespace);
    const routes = tenant ? routesOf(model, tenant, namespace) : [];
    const quotas = view.isSystem(namespace) ? [] : reachable.filter(({ resource }) => view.isGpu(resource));
    const served: Array<{ quota: QueueQuota; route: Route }> = [];
    for (const quota of quotas) {
      const { holder, flavor, nodeLabels = {}, resource } = quota;
      const pool = model.pools.find((each) => hasLabels(nodeLabels, poolSelector(model.settings, each)));
      const route = routes.find((each) => each.pool === pool?.name && grantedOn(each, resource) > 0);
      const astray = (problem: string, fix: string): AuditFinding =>
        findingOnEach('queue-outside-grant', [refOf(holder), namespaceRef(namespace)], namespace, {
          say: (namespaces) => `the flavor ${flavor} of the queues of ${namespaces} ${problem}`,
          noun: 'namespace',
          fix,
        });
      if (!pool && tenant) {
        yield astray(
          'selects no pool, so Kueue admits jobs whose pods are refused unless they select a pool themselves',
          "add the labels that select the pool to the flavor's nodeLabels",
        );
      } else if (pool && !route) {
        yield astray(
          `leads to pool ${pool.name}, where no ${resource} is granted, so Kueue admits jobs whose pods are refused`,
          'grant the pool, or take the flavor out of the queue',
        );
      } else if (pool && !pool.externalQueues) {
        yield astray(
          `leads to pool ${pool.name}, which is not declared with externalQueues, so its jobs count as unplaced`,
          'set externalQueues on the pool',
        );
      } else if (route) {
        served.push({ quota, route });
      }
    }
    const byCap = groupBy(served, ({ quota, route }) => `${grantOf(route)} ${quota.resource}`);
    yield* [...byCap.values()].flatMap((parts) => excessOf(model, namespace, parts));
  }
}

const grantedOn = ({ units }: Route, resource: string): number =>
  units.find((unit) => unit.resource === resource)?.granted ?? 0;

/** @param parts those that one cap counts */
function excessOf(
  model: ClusterModel,
  namespace: string,
  parts: ReadonlyArray<{ quota: QueueQuota; route: Route }>,
): AuditFinding[] {
  const [{ quota, route }] = parts;
  const onPool = ([name, ofPool]: [string, typeof parts]): number => {
    const pool = indexOf(model).pools.get(name);
    const unit = pool && unitsOf(pool).find(({ resource }) => resource === quota.resource);
    return Math.min(pool && unit ? capacityOf(pool, unit) : 0, mostTogether(ofPool.map((part) => part.quota)));
  };
  const most = sum([...groupBy(parts, (part) => part.route.pool)].map(onPool));
  const granted = grantedOn(route, quota.resource);
  const queues = parts.map((part) => refOf(part.quota.holder));
  const message =
    `${listSome(sortedUnique(queues.map(describeRef)))} can admit ${most} ${quota.resource} for namespace ` +
    `${namespace} on ${grantOf(route)}, where it is granted ${granted}, so admitted jobs wait for the quota`;
  const fix = 'raise the grant, or lower nominalQuota and borrowingLimit';
  return most > granted ? [finding('queue-outside-grant', [...queues, namespaceRef(namespace)], message, fix)] : [];
}

const CONFIGURATION = {
  waitForPodsReady: { timeout: 'text' },
  fairSharing: {},
  resources: { deviceClassMappings: [{ name: 'text' }] },
} as const;

export function* kueueConfigFindings({ snapshot }: ClusterView, model: ClusterModel): Iterable<AuditFinding> {
  const map = snapshot.get('ConfigMap', 'kueue-manager-config', KUEUE_NAMESPACE);
  const config = map && configurationIn(map.data?.['controller_manager_config.yaml']);
  if (!map || !config) {
    return;
  }
  const lacking = (problem: string): AuditFinding =>
    finding(
      'kueue-config',
      [refOf(map)],
      problem,
      "set the fields of GpuQueueing's kueueConfiguration, and restart Kueue",
    );
  const timeout = config.waitForPodsReady?.timeout;
  const evicts = (after: string): string =>
    `Kueue evicts a job whose pods are not all ready after ${after}, even within its guarantee`;
  if (timeout === undefined) {
    yield guess(lacking(evicts('30 minutes')), 'Kueue is older than 0.19, or has the gate DisableWaitForPodsReady');
  } else if (!/^\d{4,}h/.test(timeout)) {
    yield { ...lacking(evicts(timeout)), level: 'note' };
  }
  if (kueueConfiguration(model).fairSharing && !config.fairSharing) {
    yield lacking("Kueue's fair sharing is off, so the tenants' weights have no effect");
  }
  if (
    kueueConfiguration(model).resources &&
    !config.resources?.deviceClassMappings?.some(({ name }) => name === CHANNEL_QUOTA)
  ) {
    yield lacking('Kueue does not know the NVLink channels, so it admits no job of a ComputeDomain');
  }
}

/** Kueue does not start with a file that cannot be read. */
function configurationIn(text = ''): Of<typeof CONFIGURATION> | undefined {
  try {
    const config = shaped(parseEmbedded(text) ?? {}, CONFIGURATION);
    return config instanceof Misfit ? undefined : config;
  } catch {
    return undefined;
  }
}
