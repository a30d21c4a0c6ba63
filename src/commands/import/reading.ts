// Reads a cluster as the audit does, and keeps the few further facts that a declaration needs.
import { KINDS_WITH_EXCEPTIONS, WaysOut } from './ways-out';
import { Hopeless, idleFacts, idlePodsOf, IDLING_KINDS } from './workloads';
import { isOfKind } from '../../kube/decode';
import { Survey } from '../../kube/files';
import { Kind } from '../../kube/kinds';
import { Api } from '../../kube/live/kubectl';
import { KubeObject } from '../../kube/object';
import { Misfit, shaped } from '../../kube/shapes/shape';
import { QUEUE_KINDS } from '../../readings/estate/kinds';
import { KUEUE_NAMESPACE } from '../../readings/estate/queues';
import { isRepository, readFiles } from '../../readings/estate/read-files';
import { LiveOptions, readLive } from '../../readings/estate/read-live';
import { PodFacts } from '../../readings/estate/snapshot/pods';
import { Snapshot } from '../../readings/estate/snapshot/snapshot';
import { hasOperatorLabels } from '../../readings/estate/stack';
import { InputError } from '../../util/input-error';

/** What only a whole object shows. */
class Sightings {
  public readonly waysOut = new WaysOut();
  public readonly hopeless = new Hopeless();
  /** The pods of workloads that have none now. */
  public readonly idle: PodFacts[] = [];

  public readonly watch = (object: KubeObject): void => {
    this.waysOut.add(object);
    if (isOfKind(object, 'Pod')) {
      this.hopeless.add(object);
    }
    for (const { pod, count } of idlePodsOf(object)) {
      this.watch(pod);
      this.idle.push(idleFacts(pod, count));
    }
  };
}

export interface Reading {
  readonly snapshot: Snapshot;
  readonly seen: Sightings;
  /** Why something that the declaration rests on is not known. */
  readonly unread: readonly string[];
  /** The kinds that a dump lacks, and that a cluster may well have none of. */
  readonly absent: readonly Kind[];
  readonly serverVersion?: string;
}

const FURTHER: readonly Kind[] = [
  'RoleBinding',
  ...KINDS_WITH_EXCEPTIONS,
  'PriorityClass',
  ...IDLING_KINDS,
  'NodePool',
];

export async function readCluster(api: Api, options: LiveOptions): Promise<Reading> {
  const seen = new Sightings();
  const snapshot = await readLive(api, { ...options, further: FURTHER, watch: seen.watch });
  const { failures, gaps } = snapshot;
  const fatal = failures.get('Node') ?? failures.get('Pod');
  if (fatal) {
    throw new Error(fatal);
  }
  const unread = [...failures.values(), ...gaps];
  return { snapshot, seen, unread, absent: [], serverVersion: await serverVersionOf(api) };
}

async function serverVersionOf(api: Api): Promise<string | undefined> {
  const { ok, body } = await api.send({ method: 'GET', path: '/version' });
  const version = shaped(ok ? JSON.parse(body) : {}, { gitVersion: 'text' });
  return version instanceof Misfit ? undefined : version.gitVersion || undefined;
}

/** `none` names the kinds of which the cluster has no objects, which a dump cannot show. */
export function readClusterDump(survey: Survey, none: readonly Kind[]): Reading {
  const seen = new Sightings();
  const snapshot = isRepository(survey) ? undefined : readFiles(survey, { none, watch: seen.watch });
  if (!snapshot?.nodes.size) {
    throw new InputError(
      'the files hold no Node with a status, so they are not a dump of a cluster; add nodes to kubectl get',
    );
  }
  const needed: Kind[] = ['Pod', 'Namespace', 'ResourceQuota', 'RoleBinding'];
  if (hasOperatorLabels(snapshot)) {
    needed.push('ClusterPolicy');
  }
  const hasKueue =
    snapshot.get('Namespace', KUEUE_NAMESPACE) ?? QUEUE_KINDS.some((kind) => snapshot.all(kind).length > 0);
  if (hasKueue) {
    needed.push('ClusterQueue', 'LocalQueue', 'ResourceFlavor');
  }
  const isLacking = (kind: Kind): boolean => !snapshot.known.has(kind);
  const unknown = needed.filter(isLacking).map((kind) => snapshot.whyUnknown(kind));
  const absent = IDLING_KINDS.filter((kind) => isLacking(kind) && (kind !== 'Workload' || hasKueue));
  return { snapshot, seen, unread: [...unknown, ...snapshot.holes, ...snapshot.gaps], absent };
}
