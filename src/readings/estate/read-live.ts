// Fills a snapshot from a live cluster, a page at a time.
import { isAccelerator } from './accelerators';
import { malformedGap } from './gaps';
import { hasCards } from './hardware';
import { BASIC_KINDS, DRA_KINDS, kindsToCompare, QUEUE_KINDS } from './kinds';
import { KUEUE_NAMESPACE } from './queues';
import { ReadOptions, Snapshot } from './snapshot/snapshot';
import { configNamespaces, stackOf } from './stack';
import { recordsIn } from './view';
import { asListed, Kind, ListedKind } from '../../kube/kinds';
import { Api } from '../../kube/live/kubectl';
import { ListError, ListOptions, listPages, UNFINISHED } from '../../kube/live/list';
import { LABELS } from '../../model/names';
import { hasExternalQueues } from '../../model/queues';
import { mapLimited } from '../../util/concurrency';

const LISTS_AT_ONCE = 3;

export interface LiveOptions extends ReadOptions {
  /** Kinds to list besides those that the estate needs. */
  readonly further?: readonly Kind[];
  readonly pageSize?: number;
  readonly progress: (text: string) => void;
}

type Listing = readonly [Kind | ListedKind, ListOptions?];

/** Other ConfigMaps are listed only where NVIDIA's agents look: they are many, and may be private. */
const NARROWED: Partial<Record<Kind, ListOptions>> = {
  Pod: { fieldSelector: UNFINISHED },
  ConfigMap: { labelSelector: LABELS.stage },
};

/** A kind that cannot be listed is among the snapshot's `failures`. */
export async function readLive(api: Api, options: LiveOptions): Promise<Snapshot> {
  const { against, further = [] } = options;
  const snapshot = new Snapshot(options);
  const list = (listings: Listing[]): Promise<unknown> =>
    mapLimited(listings, LISTS_AT_ONCE, (listing) => readList(api, snapshot, listing, options));
  const asked = new Set<string>();
  const listOnce = (kinds: ReadonlyArray<Kind | ListedKind>): Listing[] => {
    const fresh = kinds.map(asListed).filter(({ kind }) => !asked.has(kind));
    fresh.forEach(({ kind }) => asked.add(kind));
    return fresh.map((listed) => [listed, NARROWED[listed.kind as Kind]]);
  };

  // The pods take longest, so they start first.
  await list([...listOnce(['Pod']), ...listOnce(BASIC_KINDS), ...listOnce(against ? kindsToCompare(against) : [])]);

  // What else to read depends on what is installed.
  const lacksRecords = snapshot.failures.has('ConfigMap') || snapshot.failures.has('ResourceQuota');
  const records = lacksRecords ? undefined : recordsIn(snapshot, against);
  const declaresDra = [records, against?.model].some((model) => model?.settings.allocation === 'DRA');
  const declaresQueues = against !== undefined && hasExternalQueues(against.model);
  const usesDra = declaresDra || [...snapshot.pods.values()].some(({ hasClaims }) => hasClaims);
  const mayPublishDevices =
    snapshot.all('DaemonSet').some(({ metadata }) => metadata.name.includes('dra-driver')) ||
    [...snapshot.nodes.values()].some(
      ({ labels, capacity }) => hasCards(labels) && !Object.keys(capacity).some(isAccelerator),
    );
  const hasKueue = snapshot.get('Namespace', KUEUE_NAMESPACE) !== undefined;
  const hasAccelerators = [...snapshot.nodes.values()].some(({ capacity }) =>
    Object.keys(capacity).some(isAccelerator),
  );
  await list([
    ...configNamespaces(stackOf(snapshot, records)).map((namespace): Listing => ['ConfigMap', { namespace }]),
    ...(hasKueue && against?.model.settings.queueing ? [['ConfigMap', { namespace: KUEUE_NAMESPACE }] as const] : []),
    ...listOnce(hasAccelerators || hasKueue || usesDra || declaresQueues ? ['ClusterQueue'] : []),
    ...listOnce(usesDra || mayPublishDevices ? DRA_KINDS : []),
  ]);
  await list([
    ...listOnce(declaresQueues || snapshot.all('ClusterQueue').length > 0 ? QUEUE_KINDS : []),
    ...listOnce(further),
  ]);

  snapshot.failures.forEach((_, kind) => snapshot.known.delete(kind));
  snapshot.gaps.push(...snapshot.malformed.map(malformedGap));
  return snapshot;
}

async function readList(
  api: Api,
  snapshot: Snapshot,
  [wanted, narrowing]: Listing,
  { pageSize, progress }: LiveOptions,
): Promise<void> {
  const { kind, plural } = asListed(wanted);
  let count = 0;
  try {
    for await (const page of listPages(api, wanted, { pageSize, ...narrowing })) {
      page.forEach((object) => snapshot.add(object));
      count += page.length;
      progress(`read ${count} ${plural}${narrowing?.namespace ? ` in ${narrowing.namespace}` : ''}`);
    }
    snapshot.known.add(kind);
  } catch (error) {
    if (!(error instanceof ListError)) {
      throw error;
    }
    snapshot.failures.set(kind, snapshot.failures.get(kind) ?? error.message);
  }
}
