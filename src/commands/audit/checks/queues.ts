// Kueue's queues. Those of this library are compared with the declaration instead.
import { describeRef, refOf } from '../../../kube/object';
import { hasLabels, selectsEverything } from '../../../kube/selectors';
import { located } from '../../../outcome/finding';
import { mayBeMappedDevice, QueueQuota, queueQuotasOf } from '../../../readings/estate/queues';
import { ClusterView } from '../../../readings/estate/view';
import { groupBy, listSome, sum } from '../../../util/collections';
import { AuditFinding, finding } from '../findings';

export function* queueFindings(view: ClusterView): Iterable<AuditFinding> {
  const quotas = queueQuotasOf(view);
  const ofDevices = quotas.filter(({ resource }) => view.isGpu(resource) || mayBeMappedDevice(resource));
  const givers = new Set(ofDevices.map(({ holder }) => holder));
  for (const queue of view.snapshot.all('ClusterQueue').filter((each) => givers.has(each))) {
    const { namespaceSelector: selector } = queue.spec ?? {};
    // An absent selector selects no namespace, and an empty one selects all.
    if (selector && selectsEverything(selector)) {
      yield located(
        finding(
          'queue-open',
          [refOf(queue)],
          `${describeRef(refOf(queue))} gives its GPUs to every namespace`,
          'select its own namespaces in namespaceSelector',
        ),
        queue,
        ['spec', 'namespaceSelector'],
      );
    }
  }
  const ofGpus = view.snapshot.nodes.size > 0 ? quotas.filter(({ resource }) => view.isGpu(resource)) : [];
  yield* [...groupBy(ofGpus, ({ resource }) => resource).values()].flatMap((group) => excessOf(view, group));
}

/** All the promises of one resource against the cluster, or else each flavor's against its nodes. */
function excessOf(view: ClusterView, all: readonly QueueQuota[]): AuditFinding[] {
  const judge = (promises: readonly QueueQuota[], flavor?: string): AuditFinding[] => {
    const { resource } = promises[0];
    const labels = (flavor && promises[0].nodeLabels) || {};
    const nodes = [...view.gpuNodes.values()].filter((node) => hasLabels(node.labels, labels));
    const promised = sum(promises.map(({ nominal }) => nominal));
    const present = sum(nodes.map(({ capacity }) => capacity[resource] ?? 0));
    if (promised <= present) {
      return [];
    }
    const givers = promises.filter(({ nominal }) => nominal > 0);
    const names = [...new Set(givers.map(({ holder }) => describeRef(refOf(holder))))].sort();
    const supply = flavor ? `the nodes of flavor ${flavor} have` : 'the cluster has';
    const found = finding(
      'queue-exceeds-hardware',
      givers.map(({ holder }) => refOf(holder)),
      `${listSome(names)} ${names.length > 1 ? 'promise' : 'promises'} ${promised} ${resource}, ` +
        `but ${supply} ${present}`,
      'lower nominalQuota, unless an autoscaler adds that many; Kueue admits jobs up to it, and they then stay pending',
    );
    return [located(found, givers[0].holder, givers[0].field)];
  };
  const overall = judge(all);
  return overall.length > 0
    ? overall
    : [...groupBy(all, ({ flavor }) => flavor)].flatMap(([flavor, promises]) => judge(promises, flavor));
}
