import { isAccelerator } from './accelerators';
import { kindsToCompare } from './drift/objects';
import { recordsIn } from './records';
import { Snapshot } from './snapshot/snapshot';
import { configNamespaces, stackOf } from './stack';
import { LABELS } from '../../model/names';
import { mapLimited } from '../live/concurrency';
import { asListed, Kind, ListedKind } from '../live/kinds';
import { Api } from '../live/kubectl';
import { ListError, ListOptions, listPages, UNFINISHED } from '../live/list';
import { Synthesized } from '../synthesized';

const ALWAYS: Kind[] = ['Pod', 'Node', 'Namespace', 'ResourceQuota', 'NetworkPolicy', 'DaemonSet', 'ClusterPolicy'];
const LISTS_AT_ONCE = 3;

export interface LiveOptions {
  readonly against?: Synthesized;
  readonly pageSize?: number;
  readonly progress: (text: string) => void;
}

type Listing = readonly [Kind | ListedKind, ListOptions?];

/** Fills the snapshot, and returns why a kind could not be read. */
export async function readLive(api: Api, snapshot: Snapshot, { against, pageSize, progress }: LiveOptions): Promise<Map<string, string>> {
  const failures = new Map<string, string>();
  const read = async ([wanted, options]: Listing): Promise<void> => {
    const { kind, plural } = asListed(wanted);
    let count = 0;
    try {
      for await (const page of listPages(api, wanted, { pageSize, ...options })) {
        page.forEach((object) => snapshot.add(object));
        count += page.length;
        progress(`read ${count} ${plural}${options?.namespace ? ` in ${options.namespace}` : ''}`);
      }
      snapshot.known.add(kind);
    } catch (error) {
      if (!(error instanceof ListError)) {
        throw error;
      }
      failures.set(kind, failures.get(kind) ?? error.message);
    }
  };

  const ours = { labelSelector: LABELS.stage };
  const compared = (against ? kindsToCompare(against) : []).filter(({ kind }) => ![...ALWAYS, 'ConfigMap'].includes(kind));
  await mapLimited<Listing, void>([
    ...ALWAYS.map((kind) => [kind, kind === 'Pod' ? { fieldSelector: UNFINISHED } : {}] as const),
    ['ConfigMap', ours],
    ...compared.map((kind) => [kind] as const),
  ], LISTS_AT_ONCE, read);

  // What else to read depends on what is installed. Other ConfigMaps are never listed: they are many, and may be private.
  const records = failures.has('ConfigMap') || failures.has('ResourceQuota') ? undefined : recordsIn(snapshot, against);
  const usesDra = [records, against?.model].some((model) => model?.settings.allocation === 'DRA') || [...snapshot.pods.values()].some(({ hasClaims }) => hasClaims);
  const unread = (kinds: Kind[]): Listing[] => (
    kinds.filter((kind) => !compared.some((each) => each.kind === kind)).map((kind) => [kind])
  );
  const hasAccelerators = [...snapshot.nodes.values()].some(({ capacity }) => Object.keys(capacity).some(isAccelerator));
  await mapLimited<Listing, void>([
    ...configNamespaces(stackOf(snapshot, records)).map((namespace) => ['ConfigMap', { namespace }] as const),
    ...(hasAccelerators ? unread(['ClusterQueue']) : []),
    ...(usesDra ? [['ResourceSlice'], ['ResourceClaim']] as const : []),
  ], LISTS_AT_ONCE, read);
  await mapLimited(snapshot.all('ClusterQueue').length > 0 ? unread(['Cohort', 'ResourceFlavor']) : [], LISTS_AT_ONCE, read);

  failures.forEach((_, kind) => snapshot.known.delete(kind));
  return failures;
}
