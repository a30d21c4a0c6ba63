// What is found in a workload, and the ways in which kinds keep their pods.
import { Cursor } from './cursor';
import { Rollout } from './rollouts';
import { FieldPath, Fields } from '../../util/data';
import { KubeObject } from '../object';

/** A step that is a map stands for the item of a list that has those fields, which is added if there is none. */
export type EditPath = ReadonlyArray<string | number | Readonly<Record<string, string>>>;

/** An undefined value removes the field. */
export type FieldEdit = readonly [path: EditPath, value: unknown];

export interface FoundTemplate {
  readonly path: FieldPath;
  /** In the shape of a pod. It may share its fields with the object, and they can hold anything. */
  readonly template: { readonly metadata: Fields; readonly spec: Fields };
  /** How many such pods run at once from the start. A DaemonSet and a workflow's step count as 1. */
  readonly replicas: number;
  /** Where the object keeps a field of the pod, such as `['spec', 'nodeSelector']`. Undefined if it cannot state it. */
  readonly locate: (field: FieldPath) => FieldPath | undefined;
  /** How to give a field a value, where that is more than writing it where it is located. */
  readonly edit?: (field: FieldPath, value: unknown) => FieldEdit[] | undefined;
  /** What else the pod is made from, where the template does not show all of it. */
  readonly hidden?: string;
  /** The runtimes and presets that have been merged in. What they state can be overridden, but not removed. */
  readonly bases?: readonly KubeObject[];
  /** Set where an update starts new pods before it stops old ones. */
  readonly rollout?: Rollout;
}

/** What a finder may look at besides the spec. */
export interface Context {
  readonly root: Cursor;
  /** The objects that it could refer to, by `group/Kind`. Those of its own namespace come first. */
  readonly neighbours: (kind: string) => readonly KubeObject[];
  /** The templates of an object that lies inside this one. */
  readonly templatesIn: (inner: Cursor) => FoundTemplate[];
}

export type Finder = (spec: Cursor, context: Context) => FoundTemplate[];

/** An object that a workload creates beside its pods. One that cannot be read has no value. */
export interface Held {
  readonly path: FieldPath;
  readonly value?: unknown;
}

/** All that sets one kind of workload apart. */
export interface WorkloadKind {
  /** Given the object's spec. A Pod has none, since it is its own template. */
  readonly find?: Finder;
  readonly holds?: (spec: Cursor, context: Context) => Held[];
  /** How Kueue admits it: as one job, pod by pod under a label that it copies to them, or not as a workload at all. */
  readonly queued: 'whole' | 'by-pod' | 'never';
  /** The part whose label names the queue, if not the object itself. */
  readonly queuedPart?: readonly string[];
  /**
   * Set where it finishes and frees its quota. It then needs all its pods at once, or one template's at a time, or
   * runs as many as fit.
   */
  readonly ends?: 'together' | 'step-by-step' | 'in-turns';
  /** Kubernetes' Job controller creates its pods. */
  readonly runByJobs?: boolean;
  /** The DaemonSet controller does, one for each node. */
  readonly onEachNode?: boolean;
  /** It is a runtime or a preset, which other workloads complete. */
  readonly isBase?: boolean;
}

/** By `group/Kind`. */
export type WorkloadKinds = Readonly<Record<string, WorkloadKind>>;

export function podTemplate(cursor: Cursor, replicas: number): FoundTemplate[] {
  const { path } = cursor;
  const template = { metadata: cursor.at('metadata').fields, spec: cursor.at('spec').fields };
  return cursor.exists ? [{ path, template, replicas, locate: (field) => [...path, ...field] }] : [];
}

export const replicated = (spec: Cursor): FoundTemplate[] => podTemplate(spec.at('template'), spec.count('replicas'));

export function job(spec: Cursor, jobs = 1): FoundTemplate[] {
  const podsOfEach = Math.min(spec.count('parallelism'), spec.count('completions', Infinity));
  return podTemplate(spec.at('template'), jobs * podsOfEach);
}

/** The finder for a kind that keeps another's spec at this path. */
export const under =
  <T>(path: readonly string[], find: (spec: Cursor, context: Context) => T) =>
  (spec: Cursor, context: Context): T =>
    find(spec.at(...path), context);

export const named = (objects: readonly KubeObject[], name: unknown): KubeObject | undefined =>
  objects.find(({ metadata }) => metadata.name === name);

/** A pod whose fields lie apart in a resource of another shape. */
interface ScatteredPod extends Pick<FoundTemplate, 'replicas' | 'hidden'> {
  readonly holder: Cursor;
  readonly spec: Fields;
  readonly metadata: Fields;
  /** Where labels and annotations are written. */
  readonly metadataAt: FieldPath;
  readonly containers: readonly Cursor[];
  /** The name of a container that states none. */
  readonly mainName: string;
  /** Fields of a pod's spec that the resource lacks. */
  readonly lacks?: readonly string[];
}

export function gathered(pod: ScatteredPod): FoundTemplate {
  const { containers, replicas, hidden } = pod;
  const { path } = pod.holder;
  const locate = ([part, ...field]: FieldPath): FieldPath | undefined => {
    if (part === 'metadata') {
      return [...pod.metadataAt, ...field];
    }
    if (field[0] === 'containers' && typeof field[1] === 'number') {
      const container = containers.at(field[1]);
      return container && [...container.path, ...field.slice(2)];
    }
    return pod.lacks?.includes(String(field[0])) ? undefined : [...path, ...field];
  };
  const withNames = containers.map(({ fields }) => ({ ...fields, name: fields.name || pod.mainName }));
  const template = { metadata: pod.metadata, spec: { ...pod.spec, containers: withNames } };
  return { path, template, replicas, locate, hidden };
}

/** A container's request or limit of one resource. */
interface ResourceField {
  readonly container: number;
  readonly list: 'limits' | 'requests';
  readonly resource: string;
}

export function asResourceField([, part, container, field, list, resource]: FieldPath): ResourceField | undefined {
  const isOfContainer = part === 'containers' && typeof container === 'number' && field === 'resources';
  return isOfContainer && (list === 'limits' || list === 'requests') && typeof resource === 'string'
    ? { container, list, resource }
    : undefined;
}

/** Undefined where the kind cannot state the field. */
export function editsFor(
  { locate, edit }: Pick<FoundTemplate, 'locate' | 'edit'>,
  field: FieldPath,
  value: unknown,
): FieldEdit[] | undefined {
  if (edit) {
    return edit(field, value);
  }
  const path = locate(field);
  return path && [[path, value]];
}
