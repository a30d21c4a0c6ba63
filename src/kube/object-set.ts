// The one store of objects, whether they come from files, from a cluster or from our own rendering.
import { decode } from './decode';
import { distinctKind, Kind, Typed } from './kinds';
import { describeRef, KubeObject, ObjectRef, refOf } from './object';
import { Misfit } from './shapes/shape';
import { groupBy } from '../util/collections';
import { same } from '../util/compare';

export const distinctRef = (object: KubeObject): ObjectRef => ({ ...refOf(object), kind: distinctKind(object) });

/** Such as `NetworkPolicy search/search-allow`. */
export const identityOf = (object: KubeObject): string => describeRef(distinctRef(object));

export interface Malformed {
  readonly object: KubeObject;
  readonly misfit: Misfit;
}

/** Of an object that comes twice it has the last copy, which is what an apply leaves. */
export class Copies {
  /** By `identityOf`. */
  public readonly byIdentity = new Map<string, KubeObject>();
  /** Every earlier copy. */
  public readonly replaced: KubeObject[] = [];
  /** Those of them that differ from the next. */
  public readonly overwritten: KubeObject[] = [];

  public add(object: KubeObject): void {
    const identity = identityOf(object);
    const earlier = this.byIdentity.get(identity);
    this.byIdentity.set(identity, object);
    if (earlier) {
      this.replaced.push(earlier);
    }
    if (earlier && !same(earlier, object)) {
      this.overwritten.push(earlier);
    }
  }

  /** For each object whose copies differ, those copies in order. */
  public clashes(): KubeObject[][] {
    const earlier = groupBy(this.overwritten, identityOf);
    return [...earlier].map(([identity, copies]) => copies.concat(this.byIdentity.get(identity) ?? []));
  }
}

/**
 * Decodes each object as it is added.
 * A malformed object is there, but is none of the typed ones: whoever finds none must also ask `malformed`.
 */
export class ObjectSet extends Copies {
  /** By `identityOf`. */
  public readonly malformed = new Map<string, Malformed>();
  /** The well-formed objects by identity: under their kind, and under their kind and namespace. */
  private readonly shelves = new Map<string, Map<string, KubeObject>>();

  constructor(objects: Iterable<KubeObject> = []) {
    super();
    for (const object of objects) {
      this.add(object);
    }
  }

  public add(written: KubeObject): void {
    const ref = distinctRef(written);
    const identity = describeRef(ref);
    const decoded = decode(written);
    const object = decoded instanceof Misfit ? written : decoded;
    super.add(object);

    const shelves = [this.shelf(ref.kind), this.shelf(`${ref.kind} ${ref.namespace}`)];
    if (decoded instanceof Misfit) {
      this.malformed.set(identity, { object, misfit: decoded });
      shelves.forEach((shelf) => shelf.delete(identity));
    } else {
      this.malformed.delete(identity);
      shelves.forEach((shelf) => shelf.set(identity, object));
    }
  }

  /** Whatever has that name, well-formed or not. */
  public find(ref: ObjectRef): KubeObject | undefined {
    return this.byIdentity.get(describeRef(ref));
  }

  public get<K extends Kind>(kind: K, name: string, namespace?: string): Typed<K> | undefined {
    return this.shelves.get(kind)?.get(describeRef({ kind, namespace, name })) as Typed<K> | undefined;
  }

  public ofKind<K extends Kind>(kind: K): Array<Typed<K>> {
    return this.typed(kind);
  }

  /** Undefined stands for the objects that state no namespace. */
  public inNamespace<K extends Kind>(kind: K, namespace: string | undefined): Array<Typed<K>> {
    return this.typed(`${kind} ${namespace}`);
  }

  private typed<K extends Kind>(key: string): Array<Typed<K>> {
    return [...(this.shelves.get(key)?.values() ?? [])] as Array<Typed<K>>;
  }

  private shelf(key: string): Map<string, KubeObject> {
    const shelf = this.shelves.get(key) ?? new Map<string, KubeObject>();
    this.shelves.set(key, shelf);
    return shelf;
  }
}
