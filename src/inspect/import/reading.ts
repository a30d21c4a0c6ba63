// Reads a cluster as the audit does, and keeps the few further facts that a declaration needs.
import { WaysOut } from './ways-out';
import { InputError, KubeObject, Survey } from '../../files';
import { groupOf } from '../../model/kube-object';
import { atLeast, parseVersion } from '../../model/versions';
import { describeAbsent, holesIn, isRepository, readFiles } from '../audit/read-dump';
import { LiveOptions, readLive } from '../audit/read-live';
import { Snapshot } from '../audit/snapshot/snapshot';
import { hasOperatorLabels } from '../audit/stack';
import { at, textAt } from '../fields';
import { Kind, kindOf, ListedKind, SERVICE } from '../live/kinds';
import { Api } from '../live/kubectl';
import { ListError, listPages } from '../live/list';

const FURTHER_KINDS: ReadonlyArray<Kind | ListedKind> = [
  'RoleBinding',
  SERVICE,
  { kind: 'PriorityClass', plural: 'priorityclasses', group: 'scheduling.k8s.io', versions: ['v1'] },
];

export class Reading extends Snapshot {
  public readonly waysOut = new WaysOut();
  /** Why a kind that the declaration rests on is not known. */
  public readonly unread: string[] = [];
  public serverVersion?: string;
  /** No kubelet is newer than the API server, so the newest is the closest. */
  public kubeletVersion?: string;
  public defaultPriorityClass?: string;

  public add(object: KubeObject): void {
    const kind = kindOf(object);
    if (object.kind === 'Service' && groupOf(object) === '') {
      this.waysOut.addService(object);
    } else if (object.kind === 'PriorityClass') {
      this.defaultPriorityClass = at(object, 'globalDefault') === true ? object.metadata.name : this.defaultPriorityClass;
    } else if (kind) {
      super.add(object);
    }
    if (kind === 'Pod') {
      this.waysOut.addPod(object);
    }
    const version = kind === 'Node' ? textAt(object, 'status', 'nodeInfo', 'kubeletVersion') : '';
    if (parseVersion(version) && atLeast(version, this.kubeletVersion ?? '0.0')) {
      this.kubeletVersion = version;
    }
  }
}

export async function readCluster(api: Api, options: LiveOptions): Promise<Reading> {
  const reading = new Reading();
  const failures = await readLive(api, reading, options);
  const fatal = failures.get('Node') ?? failures.get('Pod');
  if (fatal) {
    throw new Error(fatal);
  }
  reading.unread.push(...failures.values());
  const readFurther = async (kind: Kind | ListedKind): Promise<void> => {
    try {
      for await (const page of listPages(api, kind)) {
        page.forEach((object) => reading.add(object));
      }
    } catch (error) {
      if (!(error instanceof ListError)) {
        throw error;
      }
      reading.unread.push(error.message);
    }
  };
  const [version] = await Promise.all([api.send({ method: 'GET', path: '/version' }), ...FURTHER_KINDS.map(readFurther)]);
  reading.serverVersion = version.ok ? textAt(JSON.parse(version.body), 'gitVersion') || undefined : undefined;
  return reading;
}

/** `none` names the kinds of which the cluster has no objects, which a dump cannot show. */
export function readClusterDump(survey: Survey, none: readonly Kind[]): Reading {
  const reading = new Reading();
  if (!isRepository(survey)) {
    readFiles(survey, reading);
  }
  if (reading.nodes.size === 0) {
    throw new InputError('the files hold no Node with a status, so they are not a dump of a cluster; add nodes to kubectl get');
  }
  none.forEach((kind) => reading.known.add(kind));
  const needed: Kind[] = ['Pod', 'Namespace', 'ResourceQuota', 'RoleBinding', ...(hasOperatorLabels(reading) ? ['ClusterPolicy'] as const : [])];
  for (const kind of needed.filter((one) => !reading.known.has(one))) {
    reading.unread.push(describeAbsent(kind));
  }
  reading.unread.push(...holesIn(reading), ...reading.gaps);
  return reading;
}
