// Reads who holds what from a live cluster or a dump, as far as the reader's rights or the dump go.
import { isDescribed } from './allowances';
import { Survey } from '../../../kube/files';
import { Kind, resourceName } from '../../../kube/kinds';
import { Api, apiPath } from '../../../kube/live/kubectl';
import { ListError, ListOptions, listPages, UNFINISHED } from '../../../kube/live/list';
import { reportedUse } from '../../../kube/quota';
import { CLUSTER_RECORD, LABELS, poolLabelKey, poolObjectName } from '../../../model/names';
import { usesKueue } from '../../../model/queues';
import { isClusterRecord } from '../../../model/records';
import { TenantModel } from '../../../model/types';
import { readModel, readTenants } from '../../../releases/records';
import { groupBy, listSome, sortedUnique } from '../../../util/collections';
import { mapLimited } from '../../../util/concurrency';
import { InputError } from '../../../util/input-error';
import { malformedGap } from '../gaps';
import { isRepository, readFiles } from '../read-files';
import { Snapshot } from '../snapshot/snapshot';
import { ClusterView } from '../view';

export interface CapacityReading {
  readonly view: ClusterView;
  /** Those whose records could be read, with or without the cluster's. */
  readonly tenants: readonly TenantModel[];
  /** Whether the pools' nodes and what they advertise are known. */
  readonly seesNodes: boolean;
  /** Whether all that this namespace holds is known. Without one: all that any namespace holds. */
  readonly seesHolds: (namespace?: string) => boolean;
  /** What could not be seen, in sentences. */
  readonly gaps: readonly string[];
}

export interface LiveCapacityOptions {
  /** Where to look when the whole cluster may not be read. Their tenants' other namespaces are tried too. */
  readonly ownNamespaces: () => Promise<readonly string[]>;
  readonly progress: (text: string) => void;
}

const LISTS_AT_ONCE = 3;

const NARROWED: Partial<Record<Kind, ListOptions>> = {
  Pod: { fieldSelector: UNFINISHED },
  ConfigMap: { labelSelector: `${LABELS.stage},${LABELS.record}` },
};

/** What stays unknown without each kind. */
const TOPICS: Partial<Record<Kind, string>> = {
  Node: 'the pools',
  Pod: 'what is in use, free and waiting',
  ResourceQuota: 'what is granted',
  ResourceSlice: "the pools' devices",
  ResourceClaim: 'who holds the devices',
  Workload: 'the jobs that wait in queues',
};

const tenantsIn = (snapshot: Snapshot): TenantModel[] => readTenants(snapshot.all('ResourceQuota'));
const hasClusterRecord = (snapshot: Snapshot): boolean => snapshot.all('ConfigMap').some(isClusterRecord);

/** Those that a grant or a node names, once the cluster's record is there. */
function poolNamesIn(snapshot: Snapshot): string[] {
  const settings = hasClusterRecord(snapshot) ? readModel(snapshot.all('ConfigMap'))?.settings : undefined;
  if (!settings) {
    return [];
  }
  const granted = tenantsIn(snapshot).flatMap(({ grants }) => grants.map(({ pool }) => pool));
  const labelled = [...snapshot.nodes.values()].flatMap(({ labels }) => labels[poolLabelKey(settings)] ?? []);
  return sortedUnique([...granted, ...labelled]);
}

function viewOf(snapshot: Snapshot): ClusterView {
  const carriers = [...snapshot.all('ConfigMap'), ...snapshot.all('ResourceQuota')];
  const records = hasClusterRecord(snapshot) ? readModel(carriers) : undefined;
  return new ClusterView(snapshot, { records, systemNamespaces: [] });
}

function usesDra(snapshot: Snapshot, view: Pick<ClusterView, 'declared'>): boolean {
  return view.declared?.settings.allocation === 'DRA' || [...snapshot.pods.values()].some(({ hasClaims }) => hasClaims);
}

/** A refusal narrows what is seen. Any other failure throws, since half a list would give wrong numbers. */
export async function readCapacity(
  api: Api,
  { ownNamespaces, progress }: LiveCapacityOptions,
): Promise<CapacityReading> {
  const snapshot = new Snapshot({ forCapacity: true });
  /** The namespaces in which a kind could be listed, where the whole cluster could not. */
  const partly = new Map<Kind, Set<string>>();
  const list = async (kind: Kind, narrowing: ListOptions = {}): Promise<boolean> => {
    let count = 0;
    try {
      for await (const page of listPages(api, kind, { ...NARROWED[kind], ...narrowing })) {
        page.forEach((object) => snapshot.add(object));
        progress(`read ${(count += page.length)} ${resourceName(kind)}`);
      }
      return true;
    } catch (error) {
      if (error instanceof ListError && error.isForbidden) {
        return false;
      }
      throw error;
    }
  };
  const listEverywhere = (kinds: readonly Kind[]): Promise<unknown> =>
    mapLimited(kinds, LISTS_AT_ONCE, async (kind) =>
      (await list(kind)) ? snapshot.known.add(kind) : partly.set(kind, new Set()),
    );
  const listIn = (namespaces: readonly string[], kinds: readonly Kind[]): Promise<unknown> => {
    const listings = kinds.flatMap((kind) => namespaces.map((namespace) => ({ kind, namespace })));
    const due = listings.filter(({ kind, namespace }) => partly.get(kind)?.has(namespace) === false);
    return mapLimited(due, LISTS_AT_ONCE, async ({ kind, namespace }) => {
      return (await list(kind, { namespace })) && partly.get(kind)?.add(namespace);
    });
  };
  let asked: Promise<readonly string[]> | undefined;
  const listOwn = async (kinds: readonly Kind[]): Promise<string[]> => {
    if (!kinds.some((kind) => partly.has(kind))) {
      return [];
    }
    const given = await (asked ??= ownNamespaces());
    await listIn(given, ['ResourceQuota']);
    // A tenant's record is in the namespace that has its name.
    const quotas = given.flatMap((namespace) => snapshot.inNamespace('ResourceQuota', namespace));
    const homes = quotas.flatMap(({ metadata }) => metadata.labels?.[LABELS.tenant] ?? []);
    await listIn(sortedUnique(homes), ['ResourceQuota']);
    const siblings = tenantsIn(snapshot).filter(({ name }) => homes.includes(name));
    const own = sortedUnique([...given, ...siblings.flatMap(({ namespaces }) => namespaces)]);
    await listIn(own, kinds);
    return own;
  };

  // The pods take longest, so they start first.
  await listEverywhere(['Pod', 'Node', 'ResourceQuota', 'ConfigMap']);
  const own = await listOwn(['ResourceQuota', 'Pod']);
  if (partly.has('ConfigMap')) {
    // `shareUsage` allows the records by name.
    const listNamed = (name: string): Promise<boolean> => list('ConfigMap', { fieldSelector: `metadata.name=${name}` });
    await listNamed(CLUSTER_RECORD);
    await mapLimited(poolNamesIn(snapshot).map(poolObjectName), LISTS_AT_ONCE, listNamed);
  }
  for (const name of hasClusterRecord(snapshot) ? [] : own) {
    const { ok, body } = await api.send({ method: 'GET', path: apiPath('v1', 'namespaces', undefined, name) });
    if (ok) {
      snapshot.add(JSON.parse(body));
    }
  }
  const declared = hasClusterRecord(snapshot) ? readModel(snapshot.all('ConfigMap')) : undefined;
  // Without records, devices that nobody has claimed show only in the slices.
  const further: Kind[] = [
    ...(!declared || usesDra(snapshot, { declared }) ? (['ResourceSlice', 'ResourceClaim'] as const) : []),
    ...(!declared || usesKueue(declared) ? (['Workload'] as const) : []),
  ];
  await listEverywhere(further);
  await listOwn(further.filter((kind) => kind !== 'ResourceSlice'));

  if (partly.get('Pod')?.size === 0 && partly.has('Node')) {
    throw new Error(
      `you may list neither the nodes nor the pods of ${listSome(own)}; name your own namespace with --namespace`,
    );
  }
  snapshot.gaps.push(...snapshot.malformed.map(malformedGap));
  const view = viewOf(snapshot);
  const lacking = lackingKinds(view).filter((kind) => partly.has(kind));
  const gaps = [...groupBy(lacking, (kind) => listSome([...(partly.get(kind) ?? [])].sort()))].map(([where, kinds]) => {
    const topics = kinds.map((kind) => TOPICS[kind]).join('; ');
    const resources = kinds.map(resourceName).join(', ');
    return where
      ? `outside ${where}, ${topics}: you may not list ${resources} in the whole cluster`
      : `${topics}: you may not list ${resources}`;
  });
  const quotas = snapshot.all('ResourceQuota');
  const lacksRecords = !declared && quotas.some(({ metadata }) => metadata.labels?.[LABELS.active]);
  return readingOf(view, (kind, namespace) => partly.get(kind)?.has(namespace) ?? false, [
    ...gaps,
    ...(lacksRecords
      ? ["the declaration: its records could not be read. GpuCluster's shareUsage lets tenants see all this"]
      : []),
  ]);
}

export function readCapacityDump(survey: Survey, none: readonly Kind[]): CapacityReading {
  if (isRepository(survey)) {
    throw new InputError(
      'these files are manifests, and show nothing that runs; ' +
        'give a dump, as from kubectl get nodes,namespaces,pods,resourcequotas,configmaps -A -o json',
    );
  }
  const snapshot = readFiles(survey, { none, forCapacity: true });
  const view = viewOf(snapshot);
  const lacking = lackingKinds(view).filter(
    (kind) => kind !== 'Workload' || (view.declared && usesKueue(view.declared)),
  );
  const hasLostRecords = !view.declared && tenantsIn(snapshot).length > 0;
  const leftOut = snapshot.known.has('Pod') ? namespacesLeftOut(view) : [];
  const reading = readingOf(view, () => false, [
    ...lacking.map((kind) => `${TOPICS[kind]}: ${snapshot.whyUnknown(kind)}`),
    ...(hasLostRecords
      ? ['the declared pools: the dump lacks their records; add configmaps and namespaces to it']
      : []),
    ...(leftOut.length > 0 ? [`the pods of ${listSome(leftOut)}: quotas count some, and the dump has none`] : []),
    ...snapshot.holes,
  ]);
  const isLeftOut = (namespace?: string): boolean => (namespace ? leftOut.includes(namespace) : leftOut.length > 0);
  return { ...reading, seesHolds: (namespace) => reading.seesHolds(namespace) && !isLeftOut(namespace) };
}

/** Otherwise the dump of one namespace's pods would show everyone else's GPUs as free. */
function namespacesLeftOut({ snapshot, isCounted }: ClusterView): string[] {
  const present = new Set([...snapshot.pods.values()].map(({ namespace }) => namespace));
  const isOfGpus = (key: string): boolean => isCounted(key.replace(/^requests\./, ''));
  const counting = snapshot
    .all('ResourceQuota')
    .filter((quota) => Object.keys(quota.status?.used ?? {}).some((key) => isOfGpus(key) && reportedUse([quota], key)));
  return sortedUnique(counting.map(({ metadata }) => metadata.namespace ?? 'default')).filter(
    (name) => !present.has(name),
  );
}

function lackingKinds(view: ClusterView): Kind[] {
  const dra: Kind[] = usesDra(view.snapshot, view) ? ['ResourceSlice', 'ResourceClaim'] : [];
  const wanted: Kind[] = ['Node', 'Pod', 'ResourceQuota', ...dra, 'Workload'];
  return wanted.filter((kind) => !view.snapshot.known.has(kind));
}

function readingOf(
  view: ClusterView,
  isKnownIn: (kind: Kind, namespace: string) => boolean,
  gaps: readonly string[],
): CapacityReading {
  const lacking = lackingKinds(view);
  const ofHolds = lacking.filter((kind) => kind === 'Pod' || kind === 'ResourceClaim');
  return {
    view,
    tenants: view.declared?.tenants ?? tenantsIn(view.snapshot).filter((tenant) => isDescribed(view.snapshot, tenant)),
    seesNodes: !lacking.includes('Node') && !lacking.includes('ResourceSlice'),
    seesHolds: (namespace) => ofHolds.every((kind) => namespace !== undefined && isKnownIn(kind, namespace)),
    gaps: [...gaps, ...view.snapshot.gaps],
  };
}
