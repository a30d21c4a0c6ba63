// A set of objects, from files or from a cluster, that can be looked up.
import { same } from './compare';
import { describeRef, ObjectRef, refOf } from './references';
import { groupBy } from '../model/collections';
import { groupOf, KubeObject } from '../model/kube-object';
import { LABELS } from '../model/names';

/** Other projects have kinds of these names: Calico a NetworkPolicy, Knative a Service, Longhorn a Node. */
const GROUPS_OF_OUR_KINDS = /^$|\.(x-)?k8s\.io$|^nfd\.|^karpenter\.sh$/;
const CONTESTED_KINDS = ['NetworkPolicy', 'RoleBinding', 'ResourceQuota', 'Namespace', 'Node', 'NodePool', 'Service', 'ConfigMap'];

/** Another project's kind of a name that we use too has its group added, as in `NetworkPolicy.projectcalico.org`. */
export function distinctKind(object: KubeObject): string {
  const group = groupOf(object);
  return CONTESTED_KINDS.includes(object.kind) && !GROUPS_OF_OUR_KINDS.test(group) ? `${object.kind}.${group}` : object.kind;
}

export const distinctRef = (object: KubeObject): ObjectRef => ({ ...refOf(object), kind: distinctKind(object) });

/** Such as `NetworkPolicy search/search-allow`. */
export const identityOf = (object: KubeObject): string => describeRef(distinctRef(object));

/** Admission keeps tenants from writing objects with this label. */
export const isOurs = ({ metadata }: Pick<KubeObject, 'metadata'>): boolean => metadata.labels?.[LABELS.stage] !== undefined;

export class ObjectIndex {
  /** By `identityOf`. Of an object that is there twice it has the last copy, which is the one that an apply leaves. */
  public readonly byIdentity = new Map<string, KubeObject>();
  /** Earlier copies that differ from the last. */
  public readonly overwritten: KubeObject[] = [];
  private readonly byKind: ReadonlyMap<string, KubeObject[]>;
  private readonly byPlace: ReadonlyMap<string, KubeObject[]>;

  constructor(objects: Iterable<KubeObject>) {
    for (const object of objects) {
      const identity = identityOf(object);
      const earlier = this.byIdentity.get(identity);
      if (earlier && !same(earlier, object)) {
        this.overwritten.push(earlier);
      }
      this.byIdentity.set(identity, object);
    }
    this.byKind = groupBy(this.byIdentity.values(), distinctKind);
    this.byPlace = groupBy(this.byIdentity.values(), (object) => `${distinctKind(object)} ${object.metadata.namespace}`);
  }

  public find(reference: ObjectRef): KubeObject | undefined {
    return this.byIdentity.get(describeRef(reference));
  }

  public ofKind(kind: string): readonly KubeObject[] {
    return this.byKind.get(kind) ?? [];
  }

  public inNamespace(kind: string, namespace: string): readonly KubeObject[] {
    return this.byPlace.get(`${kind} ${namespace}`) ?? [];
  }
}
