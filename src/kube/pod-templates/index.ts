// Finds the pod templates of workloads, in built-in kinds and in the custom resources that run GPU work.
import { ARGO } from './argo';
import { BUILT_IN } from './built-in';
import { Cursor } from './cursor';
import { KSERVE } from './kserve';
import { KSERVE_LLM } from './kserve-llm';
import { KUBEFLOW } from './kubeflow';
import { NIM_AND_DYNAMO } from './nvidia-operators';
import { POD_GROUPS } from './pod-groups';
import { isPodless } from './podless';
import { RAY } from './ray';
import { SPARK } from './spark';
import { Context, FoundTemplate, Held, podTemplate, WorkloadKind } from './template';
import { Editable, valueAt } from '../../util/data';
import { groupOf } from '../object';
import { PodTemplate } from '../shapes/pods';

export type { Rollout } from './rollouts';
export { asResourceField, editsFor } from './template';
export type { EditPath, FieldEdit, FoundTemplate, Held, WorkloadKind } from './template';

const WORKLOAD_KINDS = new Map<string, WorkloadKind>(
  [BUILT_IN, POD_GROUPS, RAY, KUBEFLOW, SPARK, KSERVE, KSERVE_LLM, ARGO, NIM_AND_DYNAMO].flatMap(Object.entries),
);

/** As `kindKeyOf` gives them, with Kubernetes' own first. */
export const workloadKindKeys = (): string[] => [...WORKLOAD_KINDS.keys()];

/** A file's object, a construct's, or a construct. */
interface HasKind {
  readonly apiVersion?: unknown;
  readonly kind?: unknown;
}

/** What is known beyond the object itself. */
export interface Surroundings {
  readonly neighbours?: Context['neighbours'];
  /** By `kindKeyOf`, the paths of the pod templates in a user's own kinds. A kind without any makes no pods. */
  readonly ownKinds?: ReadonlyMap<string, readonly string[]>;
}

/** Such as `apps/Deployment`. */
export const kindKeyOf = ({ apiVersion, kind }: HasKind): string =>
  `${groupOf({ apiVersion: String(apiVersion) })}/${String(kind)}`;

export const workloadKindOf = (object: HasKind): WorkloadKind | undefined => WORKLOAD_KINDS.get(kindKeyOf(object));

/** Whether `podTemplatesOf` knows where this kind keeps its pods. */
export function isWorkload(object: HasKind, { ownKinds }: Surroundings = {}): boolean {
  const paths = ownKinds?.get(kindKeyOf(object));
  return paths ? paths.length > 0 : workloadKindOf(object) !== undefined;
}

/** Whether it is known to make pods, or known to make none. */
export function isKnownKind(object: { apiVersion: string; kind: string }, { ownKinds }: Surroundings = {}): boolean {
  return ownKinds?.has(kindKeyOf(object)) || isWorkload(object) || isPodless(object);
}

/** The part of a workload whose label names its queue. It shares its fields with the object. */
export function queuedPartOf(object: HasKind): Pick<Editable<PodTemplate>, 'metadata'> {
  const { queuedPart = [] } = workloadKindOf(object) ?? {};
  return new Cursor(object).at(...queuedPart).fields;
}

/** The templates at a JSON pointer or a dotted path. Each has as many pods as the `replicas` beside it, or one. */
function templatesAt(root: Cursor, path: string): FoundTemplate[] {
  return root.follow(path).flatMap((cursor) => {
    const holder = valueAt(root.value, cursor.path.slice(root.path.length, -1));
    return podTemplate(cursor, new Cursor(holder).count('replicas'));
  });
}

export const podTemplatesAt = (object: HasKind, path: string): FoundTemplate[] => templatesAt(new Cursor(object), path);

function contextOf(root: Cursor, around: Surroundings): Context {
  return { root, neighbours: around.neighbours ?? (() => []), templatesIn: (inner) => templatesIn(inner, around) };
}

function templatesIn(root: Cursor, around: Surroundings): FoundTemplate[] {
  const paths = around.ownKinds?.get(kindKeyOf(root.fields));
  if (paths) {
    return paths.flatMap((path) => templatesAt(root, path));
  }
  const kind = workloadKindOf(root.fields);
  if (!kind) {
    return [];
  }
  return kind.find ? kind.find(root.at('spec'), contextOf(root, around)) : podTemplate(root, 1);
}

/** A kind that is not a known workload has none. */
export const podTemplatesOf = (object: HasKind, around: Surroundings = {}): FoundTemplate[] =>
  templatesIn(new Cursor(object), around);

/** The objects that a workload creates from what it holds. */
export function heldBy(object: HasKind, around: Surroundings = {}): Held[] {
  const root = new Cursor(object);
  return workloadKindOf(object)?.holds?.(root.at('spec'), contextOf(root, around)) ?? [];
}
