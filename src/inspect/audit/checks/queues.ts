// Kueue's queues. Those of this library are compared with the declaration instead.
import { groupBy, listSome, sum } from '../../../model/collections';
import { parseQuantity } from '../../../model/quantity';
import { isOurs } from '../../objects';
import { describeRef, refOf } from '../../references';
import { hasLabels, selectsEverything } from '../../selectors';
import { Typed } from '../../shapes';
import { AuditFinding, finding, locatedIn } from '../findings';
import { ClusterView } from '../view';

type Holder = Typed<'ClusterQueue'> | Typed<'Cohort'>;

interface Promised {
  readonly holder: Holder;
  readonly flavor: string;
  readonly resource: string;
  readonly amount: number;
  readonly field: ReadonlyArray<string | number>;
}

export function* queueFindings(view: ClusterView): Iterable<AuditFinding> {
  const theirs = <T extends Holder>(holders: T[]): T[] => (
    holders.filter((holder) => !isOurs(holder))
  );
  const queues = theirs(view.snapshot.all('ClusterQueue'));
  for (const queue of queues) {
    const { namespaceSelector: selector } = queue.spec ?? {};
    // An absent selector selects no namespace, and an empty one selects all.
    const isOpen = selector && selectsEverything(selector);
    if (isOpen && promisesOf(view, queue).length > 0) {
      yield locatedIn(finding('queue-open', [refOf(queue)], `${describeRef(refOf(queue))} gives its GPUs to every namespace`,
        'select its own namespaces in namespaceSelector'), queue, 'spec', 'namespaceSelector');
    }
  }
  if (view.snapshot.nodes.size > 0) {
    const promises = [...queues, ...theirs(view.snapshot.all('Cohort'))].flatMap((holder) => promisesOf(view, holder));
    yield* [...groupBy(promises, ({ resource }) => resource).values()].flatMap((group) => excessOf(view, group));
  }
}

function promisesOf(view: ClusterView, holder: Holder): Promised[] {
  return (holder.spec?.resourceGroups
    ?? []).flatMap(({ flavors = [] }, g) => flavors.flatMap(({ name: flavor = '', resources = [] }, f) => (
    resources.map(({ name: resource = '', nominalQuota = 0 }, r) => (
      {
        holder,
        flavor,
        resource,
        amount: parseQuantity(nominalQuota),
        field: ['spec', 'resourceGroups', g, 'flavors', f, 'resources', r],
      }
    ))
  ))).filter(({ resource }) => view.isGpu(resource));
}

/** All the promises of one resource against the cluster, or else each flavor's against its nodes. */
function excessOf(view: ClusterView, all: readonly Promised[]): AuditFinding[] {
  const judge = (promises: readonly Promised[], flavor?: string): AuditFinding[] => {
    const { resource } = promises[0];
    const labels = (flavor && view.snapshot.get('ResourceFlavor', flavor)?.spec?.nodeLabels) || {};
    const nodes = [...view.gpuNodes.values()].filter((node) => hasLabels(node.labels, labels));
    const [promised, present] = [
      sum(promises.map(({ amount }) => amount)),
      sum(nodes.map(({ capacity }) => capacity[resource] ?? 0)),
    ];
    if (promised <= present) {
      return [];
    }
    const givers = promises.filter(({ amount }) => amount > 0);
    const names = [...new Set(givers.map(({ holder }) => describeRef(refOf(holder))))].sort();
    const supply = flavor ? `the nodes of flavor ${flavor} have` : 'the cluster has';
    const found = finding('queue-exceeds-hardware', givers.map(({ holder }) => refOf(holder)),
      `${listSome(names)} ${names.length > 1 ? 'promise' : 'promises'} ${promised} ${resource}, but ${supply} ${present}`,
      'lower nominalQuota, unless an autoscaler adds that many; Kueue admits jobs up to it, and they then stay pending');
    return [locatedIn(found, givers[0].holder, ...givers[0].field)];
  };
  const overall = judge(all);
  return overall.length > 0
    ? overall
    : [...groupBy(all, ({ flavor }) => flavor)].flatMap(([flavor, promises]) => judge(promises, flavor));
}
