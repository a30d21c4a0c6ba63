import { Kind, Typed } from '../../kube/kinds';
import { KubeObject, ObjectRef } from '../../kube/object';
import { identityOf, ObjectSet } from '../../kube/object-set';
import { Rendered } from '../../manifests/render';
import { indexOf } from '../../model/holdings';
import { Area, Safeguard } from '../../model/promises';
import { ClusterModel } from '../../model/types';
import { sortedUnique } from '../../util/collections';
import { InputError } from '../../util/input-error';

/** What a difference does to what was declared. `unknown` is never taken for harmless. */
export type Effect = 'looser' | 'stricter' | 'unknown';

/** For each safeguard that is lost, the tenants or pools that lose it. */
export type Undone = Partial<Record<Safeguard, readonly string[]>>;

/** One way in which the objects are not what the model renders. */
export interface Difference {
  readonly object: ObjectRef;
  /**
   * A `foreign` object is not ours but bears on a tenant. A `left-over` one is ours, on a cluster, and no longer
   * declared.
   */
  readonly state: 'missing' | 'changed' | 'foreign' | 'left-over';
  readonly effect: Effect;
  readonly promise: Area;
  /**
   * What follows the object's name in a sentence, such as `has 64 for requests.nvidia.com/gpu, where 2 is declared`.
   */
  readonly problem: string;
  /** Which part of the object it is about. With `found`, it tells whether two outputs have the same difference. */
  readonly field: string;
  readonly found?: unknown;
  /** Set where the field is a limit or a level. More is looser. */
  readonly amount?: number;
  /** The declaration gives that limit or level no value. */
  readonly isUndeclared?: boolean;
  /** What a binding gives or fails to give, such as `ClusterRole admin to Group search`. */
  readonly grant?: string;
  /** An admission policy's spec, or its binding's, is not the one that was synthesized. */
  readonly isEdited?: boolean;
  /** A record that is lost would explain it, so nothing is known of the object. */
  readonly isUnchecked?: boolean;
  readonly tenants: readonly string[];
  /** The pool or the tenant that the object was rendered for. */
  readonly owner?: Owner;
  readonly undoes: Undone;
  /** It lets someone read, and no more. */
  readonly readOnly?: boolean;
}

export type Owner = Omit<Rendered, 'object'>;

/** A difference as a comparison gives it. What it leaves out follows from the object. */
export type Deviation = Pick<Difference, 'effect' | 'problem' | 'field'> & Partial<Difference>;

/** The `field` of a difference in what a network policy lets through. */
export const PATHS = 'paths';

/**
 * Whether the objects fail to hold the declaration. A missing object does even if that is stricter: what was granted
 * cannot be used.
 */
export const isFault = ({ effect, state }: Difference): boolean =>
  effect !== 'stricter' || state === 'missing' || state === 'left-over';

/** What a comparison may consult. */
export interface Context {
  readonly model: ClusterModel;
  readonly objects: ObjectSet;
  readonly rendered: ObjectSet;
}

/** Throws where it is not clear what would be applied. */
export function withSingleCopies<C extends Context>(conformance: C): C {
  const [repeated] = conformance.objects.overwritten;
  if (repeated) {
    throw new InputError(
      `${identityOf(repeated)} is there twice with different content, and either could be applied last; remove one`,
    );
  }
  return conformance;
}

/** What one of our objects is for. */
export interface Purpose {
  readonly promise: Area;
  readonly whenMissing: Effect;
  /** What is lost with it. */
  readonly upholds?: Undone;
}

/** Whom a difference bears on, and what they lose. */
export type Stakes = Partial<Pick<Difference, 'tenants' | 'undoes'>>;

/** One of our objects as it should be. */
export type Expected<K extends Kind> = Owner & { readonly object: Typed<K> };

/** How one kind of our objects is judged. It sees only well-formed objects. */
export interface Comparison<K extends Kind> {
  readonly purpose: (expected: Expected<K>, model: ClusterModel) => Purpose;
  /** The keys of the labels and annotations that `compare` judges itself. */
  readonly ownKeys?: (key: string) => boolean;
  readonly compare: (expected: Expected<K>, found: Typed<K>, context: Context) => Iterable<Deviation>;
  /** The worst that a malformed one may do, if that is more than a missing one does. */
  readonly atWorst?: (expected: Expected<K>, model: ClusterModel) => Stakes;
}

/** How one kind of others' objects is read. It sees only well-formed objects. */
export interface ForeignReading<K extends Kind> {
  readonly promise: Area;
  readonly read: (object: Typed<K>, context: Context) => Iterable<Deviation>;
  /** The worst that a malformed one may do. */
  readonly atWorst?: (object: KubeObject, model: ClusterModel) => Stakes;
}

/** For an object that acts only inside its namespace. */
export function onItsTenant({ metadata: { namespace = '' } }: KubeObject, model: ClusterModel): Stakes {
  const tenant = indexOf(model).tenantsByNamespace.get(namespace);
  return { tenants: tenant ? [tenant.name] : [] };
}

/** A move along a scale on which more is looser. A value that is not on the scale is NaN. */
export function effectOfMove(declared: number, found: number): Effect {
  if (found > declared) {
    return 'looser';
  }
  return found < declared ? 'stricter' : 'unknown';
}

export const namesOf = (items: ReadonlyArray<{ readonly name: string }>): string[] => items.map(({ name }) => name);

export function holdersOfPools(model: ClusterModel, pools: readonly string[]): string[] {
  return sortedUnique(pools.flatMap((pool) => indexOf(model).byPool.get(pool) ?? []).map(({ tenant }) => tenant.name));
}
