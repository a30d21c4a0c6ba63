import { Area } from './area';
import { Rendered } from '../../manifests/render';
import { sortedUnique } from '../../model/collections';
import { indexOf } from '../../model/holdings';
import { KubeObject } from '../../model/kube-object';
import { ClusterModel } from '../../model/types';
import { ObjectIndex } from '../objects';
import { ObjectRef } from '../references';

/** What a difference does to what was declared. `unknown` is never taken for harmless. */
export type Effect = 'looser' | 'stricter' | 'unknown';

/**
 * What isolation rests on.
 * - Of a tenant: its new pods are judged (`pod-rules`), it has no way at all onto what it was not granted (`restraint`),
 *   and it cannot widen its own network policies (`network-lock`).
 * - Of a pool: a taint keeps other pods out (`taint`), and it has the declared nodes, divided as declared (`set-up`).
 */
export type Safeguard = 'pod-rules' | 'restraint' | 'network-lock' | 'taint' | 'set-up';

/** For each safeguard that is lost, the tenants or pools that lose it. */
export type Undone = Partial<Record<Safeguard, readonly string[]>>;

/** One way in which the objects are not what the model renders. */
export interface Difference {
  readonly object: ObjectRef;
  /** A `foreign` object is not ours but bears on a tenant. A `left-over` one is ours, on a cluster, and no longer declared. */
  readonly state: 'missing' | 'changed' | 'foreign' | 'left-over';
  readonly effect: Effect;
  readonly promise: Area;
  /** What follows the object's name in a sentence, such as `has 64 for requests.nvidia.com/gpu, where 2 is declared`. */
  readonly problem: string;
  /** Which part of the object it is about. With `found`, it tells whether two outputs have the same difference. */
  readonly field: string;
  readonly found?: unknown;
  /** Set where the field is a limit or a level. More is looser. */
  readonly amount?: number;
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

/** Whether the objects fail to hold the declaration. A missing object does even if that is stricter: what was granted cannot be used. */
export const isFault = ({ effect, state }: Difference): boolean => effect !== 'stricter' || state === 'missing' || state === 'left-over';

/** What a comparison may consult. */
export interface Context {
  readonly model: ClusterModel;
  readonly objects: ObjectIndex;
  readonly rendered: ObjectIndex;
}

/** What one of our objects is for. */
export interface Purpose {
  readonly promise: Area;
  readonly whenMissing: Effect;
  /** What is lost with it. */
  readonly upholds?: Undone;
}

/** How one kind of our objects is judged. */
export interface Comparison {
  readonly purpose: (rendered: Rendered, model: ClusterModel) => Purpose;
  /** The keys of the labels and annotations that `compare` judges itself. */
  readonly ownKeys?: (key: string) => boolean;
  readonly compare: (expected: Rendered, found: KubeObject, context: Context) => Iterable<Deviation>;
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
