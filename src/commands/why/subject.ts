// Finds the object that was asked about, and all that it has made.
import { Controller, isOwnedBy, Live, Pod } from './objects';
import { Reader } from './reader';
import { asListed, Kind, kindOf, ListedKind, listedKindOf, pluralOf } from '../../kube/kinds';
import { apiPath } from '../../kube/live/kubectl';
import { isWorkload, kindKeyOf, workloadKindKeys } from '../../kube/pod-templates';
import { show } from '../../util/data';
import { InputError } from '../../util/input-error';
import { nearest } from '../../util/nearest';

export interface Target {
  /** The kinds that the name could stand for. Several projects have a Job. */
  readonly kinds: ReadonlyArray<{ readonly group: string; readonly kind: string }>;
  readonly name: string;
}

export interface Family {
  /** The workload, and the workloads below it. */
  readonly controllers: readonly Controller[];
  /** Those that have not finished. */
  readonly pods: readonly Pod[];
}

const SHORT_NAMES: Readonly<Record<string, string>> = {
  Pod: 'po',
  Deployment: 'deploy',
  ReplicaSet: 'rs',
  ReplicationController: 'rc',
  StatefulSet: 'sts',
  DaemonSet: 'ds',
  CronJob: 'cj',
};

/** `[KIND/]NAME`, with the kind as kubectl takes it: singular, plural or short, and with or without its group. */
export function targetOf(given: string): Target {
  const [, typed = 'pod', name] = /^(?:([^/]+)\/)?([^/.][^/]*)$/.exec(given) ?? [];
  if (!name) {
    throw new InputError(`${show(given)} is no name; give a pod's name, or KIND/NAME as in job/train`);
  }
  const known = workloadKindKeys().map((key) => ({ group: key.split('/')[0], kind: key.split('/')[1] }));
  const [word, ...group] = typed.toLowerCase().split('.');
  const kinds = known
    .filter(({ kind }) => [kind.toLowerCase(), pluralOf(kind), SHORT_NAMES[kind]].includes(word))
    .filter((each) => group.length === 0 || each.group === group.join('.'));
  if (kinds.length === 0) {
    const meant = nearest(
      word,
      known.map(({ kind }) => kind.toLowerCase()),
    );
    const advice = meant ? `did you mean ${meant}?` : 'ask about one of its pods';
    throw new InputError(`${show(typed)} is not a kind that is known to make pods; ${advice}`);
  }
  return { kinds, name };
}

async function servedVersion(reader: Reader, { group, kind }: Target['kinds'][number]): Promise<string[]> {
  if (kindOf({ apiVersion: `${group}/v1`, kind })) {
    return [group ? `${group}/v1` : 'v1'];
  }
  // A group's preferred version, which comes first, need not have every kind.
  const served = await reader.get<{ versions: Array<{ groupVersion: string }> }>(`/apis/${group}`, `the API ${group}`);
  return served?.versions.map(({ groupVersion }) => groupVersion) ?? [];
}

export async function findSubject(reader: Reader, { kinds, name }: Target): Promise<Live> {
  const { namespace } = reader;
  const [{ kind: first }] = kinds;
  for (const candidate of kinds) {
    for (const apiVersion of await servedVersion(reader, candidate)) {
      const path = apiPath(apiVersion, pluralOf(candidate.kind), namespace, name);
      // A refusal for another project's kind of that name shows nothing.
      const options = { optional: candidate !== kinds[0] };
      const found = await reader.get<Live>(path, `${first} ${name} in the namespace ${namespace}`, options);
      if (found) {
        return found;
      }
    }
  }
  const pods = first === 'Pod' ? ((await reader.pods()) ?? []) : [];
  const meant = nearest(
    name,
    pods.map(({ metadata }) => metadata.name),
  );
  const asWorkload = first === 'Pod' ? ', or name a workload as in job/NAME' : '';
  const advice = meant ? `did you mean ${meant}?` : `check the name and --namespace${asWorkload}`;
  throw new InputError(`there is no ${first} ${name} in the namespace ${namespace}; ${advice}`);
}

/** What stands between a workload and its pods. An operator may use any of these. */
function kindsBelow(subject: Live): Kind[] {
  const below: Partial<Record<Kind, Kind[]>> = { Deployment: ['ReplicaSet'], CronJob: ['Job'] };
  const kind = kindOf(subject);
  return kind ? (below[kind] ?? []) : ['Deployment', 'ReplicaSet', 'StatefulSet', 'Job'];
}

/** The custom workloads that own any of these, such as the RayCluster of a RayJob. */
function customOwners(objects: readonly Live[]): ListedKind[] {
  const owners = objects.flatMap(({ metadata }) => metadata.ownerReferences ?? []);
  return owners
    .map(({ apiVersion = '', kind = '' }) => ({ apiVersion, kind }))
    .filter((type) => isWorkload(type) && !kindOf(type))
    .map(listedKindOf);
}

export async function familyOf(reader: Reader, subject: Live): Promise<Family> {
  const pods = await reader.pods();
  if (!pods) {
    throw new Error(`you may not list the pods of the namespace ${reader.namespace}`);
  }
  const candidates: Live[] = [];
  const asked = new Set([kindKeyOf(subject)]);
  const keyOf = ({ group, kind }: ListedKind): string => `${group}/${kind}`;
  let due = kindsBelow(subject).map(asListed);
  while (due.length > 0) {
    due.forEach((kind) => asked.add(keyOf(kind)));
    const lists = await Promise.all(due.map((kind) => reader.own(kind, `what ${subject.kind} has made`)));
    candidates.push(...lists.flatMap((list) => list ?? []));
    const owners = kindOf(subject) ? [] : customOwners([...pods, ...candidates]);
    due = [...new Map(owners.map((kind) => [keyOf(kind), kind])).values()].filter((kind) => !asked.has(keyOf(kind)));
  }

  const controllers = [subject];
  for (let parents = [subject]; parents.length > 0; controllers.push(...parents)) {
    const owners = parents;
    parents = candidates.filter((each) => isOwnedBy(each, owners) && !controllers.includes(each));
  }
  return { controllers, pods: pods.filter((pod) => isOwnedBy(pod, controllers) && !pod.metadata.deletionTimestamp) };
}
