// Fills a snapshot from files: the dump of a cluster, or the manifests of a repository.
import { isAccelerator, mentionsGpus } from './accelerators';
import { describeLocation, describeObject, malformedGap } from './gaps';
import { ESTATE_KINDS, isEstateKind } from './kinds';
import { gpuUseIn } from './repository/gpu-use';
import { readRepository } from './repository/read-repository';
import { readTemplates } from './repository/templates';
import { ReadOptions, Snapshot } from './snapshot/snapshot';
import { decode, isOfKind } from '../../kube/decode';
import { FileLocation, hasVariable, locationOf, Survey } from '../../kube/files';
import { distinctKind, Kind, kindOf } from '../../kube/kinds';
import { describeRef, groupOf, KubeObject, refOf } from '../../kube/object';
import { Copies, Malformed } from '../../kube/object-set';
import { isWorkload } from '../../kube/pod-templates';
import { Misfit } from '../../kube/shapes/shape';
import { isOurs } from '../../model/names';
import { inDomain } from '../../model/syntax';
import { NVIDIA } from '../../nvidia/names';
import { listSome, sortedUnique } from '../../util/collections';
import { isMap } from '../../util/data';
import { InputError } from '../../util/input-error';
import { anyOf } from '../../util/patterns';

/** API groups whose objects hand out, divide or configure accelerators. */
const GPU_DOMAINS = [NVIDIA.domain, 'amd.com', 'hami.io', 'run.ai', 'kai.scheduler', 'habana.ai'];
const isGpuGroup = (group: string): boolean => GPU_DOMAINS.some((domain) => inDomain(group, domain));
/** Kinds that can name a GPU without giving anyone one. */
const BYSTANDERS = anyOf(
  /^(CustomResourceDefinition|ControllerRevision|Event|Secret|Kustomization)$/,
  /^(NodeFeature\w*|NVIDIADriver|Workload)$/,
);

/**
 * A dump has a node's or a pod's status. Without one, a folder is a repository, and so are files in which nothing
 * was stored by a server or bound to a node.
 */
export function isRepository({ objects, hasFolder }: Survey): boolean {
  // Nothing is decoded yet: what a malformed object means depends on this answer.
  const hasStatus = ({ apiVersion, kind, status }: KubeObject): boolean =>
    kindOf({ apiVersion, kind }) === 'Node'
      ? Boolean(status)
      : kind === 'Pod' && isMap(status) && Boolean(status.phase);
  const isLive = ({ kind, metadata, spec }: KubeObject): boolean =>
    Boolean(metadata.uid ?? (kind === 'Pod' && isMap(spec) && spec.nodeName));
  return !objects.some(hasStatus) && (hasFolder || !objects.some(isLive));
}

export interface FileOptions extends ReadOptions {
  /** The kinds of which the cluster has no objects, which a dump cannot show. */
  readonly none?: readonly Kind[];
}

/** In a dump, a kind counts as known if there is an object of it. In a repository, every kind counts as known. */
export function readFiles(survey: Survey, options: FileOptions = {}): Snapshot {
  const { against, none = [] } = options;
  const isDump = against !== undefined || none.includes('Node') || !isRepository(survey);
  const snapshot = new Snapshot(options, !isDump);
  const understood = readRepository(survey, snapshot);
  const unread: KubeObject[] = [];
  const copies = new Copies();
  for (const written of survey.objects) {
    const object = readObject(written, snapshot);
    if (object instanceof Misfit) {
      noteMalformed({ object: written, misfit: object }, snapshot);
    } else if (isEstateKind(object) || isWorkload(object)) {
      copies.add(object);
    } else if (!understood.has(object) && isAboutGpus(object)) {
      unread.push(object);
    }
  }
  [...none, ...(isDump ? [] : ESTATE_KINDS)].forEach((kind) => snapshot.known.add(kind));

  // Of a workload only the templates are read, and of a repository only the estate's kinds.
  const malformed = isDump ? snapshot.malformed.filter(({ object }) => !isWorkload(object)) : [];
  snapshot.gaps.push(
    ...malformed.map(malformedGap),
    ...unreadGaps(unread),
    ...clashGaps(copies),
    ...survey.partialLists.map(partialListGap),
  );
  snapshot.holes.push(...holesIn(snapshot));
  return snapshot;
}

/** The object as it was added, or the field for which it was not. */
function readObject(written: KubeObject, snapshot: Snapshot): KubeObject | Misfit {
  const object = isEstateKind(written) ? decode(written) : written;
  if (object instanceof Misfit) {
    return object;
  }
  // In a dump, the pods of a stored workload speak for it.
  const isUnstored = !isOfKind(object, 'Pod', 'DaemonSet') && object.metadata.uid === undefined;
  const misfit = (snapshot.isRepository || isUnstored) && isWorkload(object) && readTemplates(object, snapshot);
  if (misfit) {
    return misfit;
  }
  if (!(snapshot.isRepository && isOfKind(object, 'Pod', 'Node'))) {
    snapshot.add(object);
  }
  snapshot.known.add(distinctKind(object));
  return object;
}

/** A repository may hold work in progress, while a server would never have stored such an object. */
function noteMalformed(malformed: Malformed, snapshot: Snapshot): void {
  if (!snapshot.isRepository) {
    const { object, misfit } = malformed;
    throw new InputError(`${describeRef(refOf(object))}: ${misfit}; correct it, or dump the object again`);
  }
  snapshot.gaps.push(malformedGap(malformed));
}

function isAboutGpus(object: KubeObject): boolean {
  if (isOurs(object) || BYSTANDERS.test(object.kind)) {
    return false;
  }
  const isDeviceClaim =
    groupOf(object) === 'resource.k8s.io' &&
    (mentionsGpus(JSON.stringify(object.spec ?? {})) || isAccelerator(`/${object.metadata.name}`));
  return (
    isGpuGroup(groupOf(object)) ||
    (isDeviceClaim && object.metadata.uid === undefined) ||
    gpuUseIn(object) !== undefined
  );
}

function unreadGaps(objects: readonly KubeObject[]): string[] {
  const names = listSome(sortedUnique(objects.map(describeObject)));
  return objects.length > 0 ? [`${names}: these have to do with GPUs, and the audit does not read their kinds`] : [];
}

const partialListGap = (list: FileLocation): string =>
  `the rest of the list at ${describeLocation(list)}, which has a continue token; ` +
  'dump it with kubectl get, which reads every page';

/** A name that is filled in later stands for several objects, and copies with one uid are one object over time. */
function isHarmless([{ metadata }, ...others]: readonly KubeObject[]): boolean {
  const { name, generateName, uid } = metadata;
  return (
    name === generateName || hasVariable(name) || (Boolean(uid) && others.every((copy) => copy.metadata.uid === uid))
  );
}

function clashGaps(copies: Copies): string[] {
  const concernsGpus = (clash: KubeObject[]): number =>
    Number(clash.some((copy) => mentionsGpus(JSON.stringify(copy))));
  const describeClash = (clash: KubeObject[]): string => {
    const places = listSome(clash.flatMap((copy) => locationOf(copy) ?? []).map(describeLocation), 3);
    return `${describeRef(refOf(clash[0]))}${places && ` (${places})`}`;
  };
  const clashes = copies.clashes().filter((clash) => !isHarmless(clash));
  const names = clashes.sort((a, b) => concernsGpus(b) - concernsGpus(a)).map(describeClash);
  return names.length > 0
    ? [`which copy counts of ${listSome(names, 5)}: the copies differ; audit each cluster's files on their own`]
    : [];
}

function holesIn(snapshot: Snapshot): string[] {
  const pods = [...snapshot.pods.values()];
  const absent = {
    Node: sortedUnique(pods.flatMap(({ node }) => (node && !snapshot.nodes.has(node) ? node : []))),
    Namespace: sortedUnique(pods.map(({ namespace }) => namespace)).filter((name) => !snapshot.get('Namespace', name)),
  };
  return (['Node', 'Namespace'] as const)
    .filter((kind) => snapshot.known.has(kind) && absent[kind].length > 0)
    .map((kind) => `the pods of ${kind} ${listSome(absent[kind])}, which the dump lacks; dump every ${kind}`);
}
