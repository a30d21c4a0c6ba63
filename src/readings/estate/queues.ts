// Kueue's queues that the library did not write: what each promises, and what each namespace can get through them.
import { ClusterView } from './view';
import { namesAccelerator } from '../../hardware/accelerators';
import { Typed } from '../../kube/kinds';
import { Labels } from '../../kube/object';
import { parseQuantity } from '../../kube/quantity';
import { selectsLabels } from '../../kube/selectors';
import { isOurs, LABELS } from '../../model/names';
import { groupBy, memoize, sum, uniqueBy } from '../../util/collections';
import { FieldPath } from '../../util/data';

export type QuotaHolder = Typed<'ClusterQueue'> | Typed<'Cohort'>;

/** One resource of one flavor, in a queue or a cohort. */
export interface QueueQuota {
  readonly holder: QuotaHolder;
  readonly field: FieldPath;
  readonly flavor: string;
  /** What the flavor adds to a pod's node selector. Undefined if there is no such flavor. */
  readonly nodeLabels?: Labels;
  readonly resource: string;
  readonly nominal: number;
  /** With all that it could borrow. */
  readonly most: number;
  /** What it lends to its cohort, and all that is lent there of this flavor's resource. */
  readonly lent: number;
  readonly pot: { readonly key: string; readonly amount: number };
}

const NATIVE = /^(cpu|memory|pods|ephemeral-storage|hugepages-.+)$/;

/** Under DRA, Kueue counts devices by names that its configuration maps, and that no node advertises. */
export const mayBeMappedDevice = (resource: string): boolean =>
  !NATIVE.test(resource) && (!resource.includes('/') || namesAccelerator(resource));

/** Of all the user's own queues and cohorts, for every resource but CPU, memory and the like. */
export const queueQuotasOf = memoize(({ snapshot }: ClusterView): readonly QueueQuota[] => {
  const holders = [...snapshot.all('ClusterQueue'), ...snapshot.all('Cohort')].filter((holder) => !isOurs(holder));
  const rootOf = (name: string | undefined, below: readonly string[] = []): string | undefined => {
    const parent = name && !below.includes(name) && snapshot.get('Cohort', name)?.spec?.parentName;
    return parent ? rootOf(parent, [...below, name]) : name;
  };
  const stated = holders.flatMap((holder) => {
    const cohort = rootOf(cohortOf(holder));
    return (holder.spec?.resourceGroups ?? []).flatMap(({ flavors = [] }, g) =>
      flavors.flatMap(({ name: flavor = '', resources = [] }, f) =>
        resources.map(({ name: resource = '', nominalQuota = 0, lendingLimit, borrowingLimit }, r) => ({
          holder,
          field: ['spec', 'resourceGroups', g, 'flavors', f, 'resources', r],
          flavor,
          resource,
          nominal: parseQuantity(nominalQuota),
          lent: parseQuantity(lendingLimit ?? nominalQuota),
          borrowable: !cohort ? 0 : borrowingLimit === undefined ? Infinity : parseQuantity(borrowingLimit),
          pot: `${cohort} ${flavor} ${resource}`,
        })),
      ),
    );
  });
  const pots = new Map(
    [...groupBy(stated, ({ pot }) => pot)].map(([pot, members]) => [pot, sum(members.map(({ lent }) => lent))]),
  );
  return stated
    .filter(({ resource }) => !NATIVE.test(resource))
    .map(({ borrowable, pot: key, ...quota }) => {
      const flavor = snapshot.get('ResourceFlavor', quota.flavor);
      const pot = { key, amount: pots.get(key) ?? 0 };
      const most = quota.nominal + Math.min(borrowable, pot.amount - quota.lent);
      return { ...quota, nodeLabels: flavor && (flavor.spec?.nodeLabels ?? {}), most, pot };
    });
});

/** The most that several queues admit at once. Those of one cohort borrow the same GPUs. */
export function mostTogether(quotas: readonly QueueQuota[]): number {
  const ofPot = (some: readonly QueueQuota[]): number =>
    Math.min(
      sum(some.map(({ most }) => most)),
      some[0].pot.amount + sum(some.map(({ nominal, lent }) => nominal - lent)),
    );
  return sum([...groupBy(quotas, ({ pot }) => pot.key).values()].map(ofPot));
}

function cohortOf(holder: QuotaHolder): string | undefined {
  const { cohortName, cohort } = (holder as Typed<'ClusterQueue'>).spec ?? {};
  return holder.kind === 'Cohort' ? holder.metadata.name : cohortName || cohort;
}

/** By namespace, the quotas above 0 of the queues that one of its LocalQueues names and that admit it. */
export const reachableQuotasOf = memoize((view: ClusterView): ReadonlyMap<string, readonly QueueQuota[]> => {
  const { snapshot } = view;
  const ofQueues = groupBy(
    queueQuotasOf(view).filter(({ most }) => most > 0),
    ({ holder }) => holder,
  );
  const locals = groupBy(snapshot.all('LocalQueue'), ({ metadata }) => metadata.namespace ?? 'default');
  const reached = [...locals].map(([namespace, own]) => {
    const labels = { ...snapshot.get('Namespace', namespace)?.metadata.labels, [LABELS.namespaceName]: namespace };
    const named = own.flatMap(({ spec }) => snapshot.get('ClusterQueue', spec?.clusterQueue ?? '') ?? []);
    const quotas = uniqueBy(named, ({ metadata }) => metadata.name)
      // An absent selector selects no namespace.
      .filter(({ spec }) => spec?.namespaceSelector && selectsLabels(spec.namespaceSelector, labels))
      .flatMap((queue) => ofQueues.get(queue) ?? []);
    return [namespace, quotas] as const;
  });
  return new Map(reached.filter(([, quotas]) => quotas.length > 0));
});

export const KUEUE_NAMESPACE = 'kueue-system';
