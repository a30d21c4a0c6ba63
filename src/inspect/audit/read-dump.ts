// Fills a snapshot from files: the dump of a cluster, or the manifests of a repository.
import { isAccelerator, mentionsGpus } from './accelerators';
import { gpuUseIn } from './repository/gpu-use';
import { readRepository } from './repository/read-repository';
import { readTemplates } from './repository/templates';
import { Snapshot } from './snapshot/snapshot';
import { FileLocation, hasVariable, InputError, KubeObject, locationOf, Survey } from '../../files';
import { listSome, sortedUnique } from '../../model/collections';
import { groupOf } from '../../model/kube-object';
import { isWorkload } from '../../model/pod-templates';
import { same } from '../compare';
import { at } from '../fields';
import { Kind, kindOf, KINDS, resourceName } from '../live/kinds';
import { distinctKind, isOurs } from '../objects';
import { describeRef, refOf } from '../references';
import { SHAPES } from '../shapes';
import { conform } from '../shapes/shape';

/** API groups whose objects hand out, divide or configure accelerators. */
const GPU_GROUP = /(^|\.)(nvidia\.com|amd\.com|hami\.io|run\.ai|kai\.scheduler|habana\.ai)$/;
/** Kinds that can name a GPU without giving anyone one. */
const BYSTANDERS = /^(CustomResourceDefinition|ControllerRevision|Event|Secret|NodeFeature\w*|NVIDIADriver|LocalQueue|Workload|Kustomization)$/;

const describeLocation = ({ file, line }: FileLocation): string => `${file}:${line}`;

function describeObject(object: KubeObject): string {
  const location = locationOf(object);
  return `${describeRef(refOf(object))}${location ? ` (${describeLocation(location)})` : ''}`;
}

/**
 * A dump has a node's or a pod's status. Without one, a folder is a repository, and so are files in which nothing
 * was stored by a server or bound to a node.
 */
export function isRepository({ objects, hasFolder }: Survey): boolean {
  const hasStatus = (object: KubeObject): boolean => (
    kindOf(object) === 'Node'
      ? at(object, 'status') !== undefined
      : object.kind === 'Pod' && at(object, 'status', 'phase') !== undefined
  );
  const isLive = (object: KubeObject): boolean => (
    Boolean(object.metadata.uid ?? (object.kind === 'Pod' && at(object, 'spec', 'nodeName')))
  );
  return !objects.some(hasStatus) && (hasFolder || !objects.some(isLive));
}

/** In a dump, a kind counts as known if there is an object of it. In a repository, every kind counts as known. */
export function readFiles(survey: Survey, snapshot: Snapshot): void {
  const understood = readRepository(survey, snapshot);
  const unread: KubeObject[] = [];
  const clashes = new Clashes();
  for (const object of survey.objects) {
    try {
      const isRead = readObject(object, snapshot);
      if (isRead) {
        clashes.note(object);
      } else if (!understood.has(object) && isAboutGpus(object)) {
        unread.push(object);
      }
    } catch (error) {
      if (!(error instanceof InputError && snapshot.isRepository)) {
        throw error;
      }
      snapshot.gaps.push(`${describeObject(object)}${error.message.slice(describeRef(refOf(object)).length).replace(/; .*$/, '; correct it')}`);
    }
  }
  if (snapshot.isRepository) {
    Object.keys(KINDS).forEach((kind) => snapshot.known.add(kind));
  }
  if (unread.length > 0) {
    snapshot.gaps.push(`${listSome(sortedUnique(unread.map(describeObject)))}: these have to do with GPUs, and the audit does not read their kinds`);
  }
  snapshot.gaps.push(...clashes.gaps(), ...survey.partialLists.map((list) => (
    `the rest of the list at ${describeLocation(list)}, which has a continue token; dump it with kubectl get, which reads every page`
  )));
}

/** Whether the audit knows the object's kind. */
function readObject(object: KubeObject, snapshot: Snapshot): boolean {
  const kind = kindOf(object);
  // In a dump, the pods of a stored workload speak for it.
  const isTemplate = snapshot.isRepository || (kind !== 'Pod' && kind !== 'DaemonSet' && object.metadata.uid === undefined);
  if (kind) {
    conform(object, SHAPES[kind], describeRef(refOf(object)));
  }
  if (isTemplate && isWorkload(object)) {
    readTemplates(object, snapshot);
  }
  if (!(snapshot.isRepository && (kind === 'Pod' || kind === 'Node'))) {
    snapshot.add(object);
  }
  if (kind || !Object.hasOwn(KINDS, object.kind)) {
    snapshot.known.add(distinctKind(object));
  }
  return kind !== undefined || isWorkload(object);
}

function isAboutGpus(object: KubeObject): boolean {
  if (isOurs(object) || BYSTANDERS.test(object.kind)) {
    return false;
  }
  const isDeviceClaim = groupOf(object) === 'resource.k8s.io'
    && (mentionsGpus(JSON.stringify(object.spec ?? {})) || isAccelerator(`/${object.metadata.name}`));
  return GPU_GROUP.test(groupOf(object)) || (isDeviceClaim && object.metadata.uid === undefined)
    || gpuUseIn(object) !== undefined;
}

/** Objects of one name that differ. The snapshot keeps the last. */
class Clashes {
  private readonly seen = new Map<string, KubeObject>();
  private readonly found = new Map<string, KubeObject[]>();

  public note(object: KubeObject): void {
    const { kind, metadata: { namespace = '', name, uid, generateName } } = object;
    const key = `${kind} ${namespace}/${name}`;
    const earlier = this.seen.get(key);
    this.seen.set(key, object);
    if (earlier && name !== generateName && !hasVariable(name) && !(uid && uid === earlier.metadata.uid)
      && !same(earlier, object)) {
      this.found.set(key, [...this.found.get(key) ?? [earlier], object]);
    }
  }

  public gaps(): string[] {
    const places = (copies: KubeObject[]): string => (
      listSome(copies.flatMap((copy) => locationOf(copy) ?? []).map(describeLocation), 3)
    );
    const concernsGpus = (copies: KubeObject[]): number => Number(copies.some((copy) => mentionsGpus(JSON.stringify(copy))));
    const clashes = [...this.found.values()].sort((a, b) => concernsGpus(b) - concernsGpus(a))
      .map((copies) => `${describeRef(refOf(copies[0]))}${places(copies) && ` (${places(copies)})`}`);
    return clashes.length === 0
      ? []
      : [`which copy counts of ${listSome(clashes, 5)}: the copies differ; audit each cluster's files on their own`];
  }
}

/** Signs that a kind was dumped only in part. */
export function holesIn(snapshot: Snapshot): string[] {
  const pods = [...snapshot.pods.values()];
  const absent = {
    Node: sortedUnique(pods.flatMap(({ node }) => (node && !snapshot.nodes.has(node) ? node : []))),
    Namespace: sortedUnique(pods.map(({ namespace }) => namespace)).filter((name) => !snapshot.get('Namespace', name)),
  };
  return (['Node', 'Namespace'] as const).filter((kind) => snapshot.known.has(kind) && absent[kind].length > 0)
    .map((kind) => `the pods of ${kind} ${listSome(absent[kind])}, which the dump lacks; dump every ${kind}`);
}

export function describeAbsent(kind: Kind): string {
  return `the dump has no ${kind}; add ${resourceName(kind)} to it, or pass --none ${kind} if the cluster has none`;
}
