// The edge at which a team's objects, which no API server has validated, get their types and show their pods.
import type { Team } from './team';
import { namesAccelerator } from '../hardware/accelerators';
import { containerPath, containersOf } from '../kube/containers';
import { decode } from '../kube/decode';
import { locateBy, locationOf } from '../kube/files';
import { kindOf } from '../kube/kinds';
import { groupOf, KubeObject } from '../kube/object';
import { FoundTemplate, heldBy, isKnownKind, isWorkload, podTemplatesOf, Surroundings } from '../kube/pod-templates';
import { containerRequests } from '../kube/pod-use';
import { TEXTS } from '../kube/shapes/common';
import { PodSpec, PodTemplate, TEMPLATE } from '../kube/shapes/pods';
import { Misfit, shaped } from '../kube/shapes/shape';
import { FieldPath, pathText } from '../util/data';
import { InputError } from '../util/input-error';

export interface ReadTemplate extends Omit<FoundTemplate, 'template'> {
  readonly workload: KubeObject;
  /** Without null fields. */
  readonly pod: PodTemplate & { readonly spec: PodSpec };
}

export interface ReadObject {
  /** Decoded, and located like the one that was written. */
  readonly object: KubeObject;
  readonly templates: readonly ReadTemplate[];
}

/** Has messages and findings name a construct's path where they would name a file and line. */
export const atConstruct = <T extends object>(object: T, path: string): T =>
  locateBy(object, () => ({ file: path, line: 0 }));

/** Such as `chart.yaml:12: Deployment web`, or a construct's path. */
export function describeAt(object: KubeObject, field: FieldPath = []): string {
  const location = locationOf(object, field);
  if (location?.line === 0) {
    return location.file;
  }
  return `${location ? `${location.file}:${location.line}: ` : ''}${object.kind} ${object.metadata.name}`;
}

function malformed(object: KubeObject, field: FieldPath, problem: string): InputError {
  return new InputError(`${describeAt(object, field)}: ${pathText(field)} ${problem}; correct it`);
}

/** A custom resource has no shape of its own, so its templates get their type here. */
export function readTemplate(
  workload: KubeObject,
  { template, ...found }: FoundTemplate,
  onTrust = false,
): ReadTemplate {
  const fitted = shaped(template, TEMPLATE);
  if (fitted instanceof Misfit && !onTrust) {
    throw malformed(workload, found.locate(fitted.field) ?? found.path, fitted.problem);
  }
  const pod: PodTemplate = fitted instanceof Misfit ? template : fitted;
  if (!Array.isArray(pod.spec?.containers) || pod.spec.containers.length === 0) {
    throw withoutContainer(workload, found.path);
  }
  return { ...found, workload, pod: { ...pod, spec: pod.spec } };
}

const withoutContainer = (object: KubeObject, field: FieldPath): InputError =>
  new InputError(`${describeAt(object, field)}: it has no pod template with a container; check the indentation`);

/**
 * Throws where a field has the wrong type, or a workload has no container.
 * @param onTrust takes fields of any type, since those of a construct may hold a chart's placeholders
 */
export function readObject(written: KubeObject, around: Surroundings = {}, onTrust = false): ReadObject {
  const decoded = decode(written);
  if (decoded instanceof Misfit && !onTrust) {
    throw malformed(written, decoded.field, decoded.problem);
  }
  const object = decoded instanceof Misfit ? written : decoded;
  const templates = podTemplatesOf(object, around).map((found) => readTemplate(object, found, onTrust));
  if (templates.length === 0 && isWorkload(object) && kindOf(object)) {
    throw withoutContainer(object, ['spec']);
  }
  return { object, templates };
}

/** Why nothing can be said of the pods that an object may make, if that is so. */
export function whyUnread({ object, templates }: ReadObject, team: Team): string | undefined {
  if (isWorkload(object, team)) {
    return templates.length === 0 ? 'runs pods, but has no template that can be read' : undefined;
  }
  if (isKnownKind(object, team)) {
    return undefined;
  }
  const name = `${object.kind}.${groupOf(object)}`;
  const how = team.inCode ? 'Workloads.of(app).addKind' : `--pods ${name}=PATH or --no-pods ${name}`;
  return `is of a kind that is not known, and may make pods; describe it with ${how}`;
}

/** The objects that a workload creates from what it holds, located in it. One that cannot be read has only its path. */
export function heldObjects(holder: KubeObject, around: Surroundings): Array<{ path: FieldPath; object?: KubeObject }> {
  return heldBy(holder, around).map(({ path, value }) => {
    const held = shaped(value ?? {}, HELD);
    if (held instanceof Misfit || !held.apiVersion || !held.kind) {
      return { path };
    }
    const { name, generateName, namespace = holder.metadata.namespace } = held.metadata ?? {};
    const metadata = { ...held.metadata, name: name ?? generateName ?? holder.metadata.name, namespace };
    const object = { ...held, apiVersion: held.apiVersion, kind: held.kind, metadata };
    return { path, object: locateBy(object, (field) => locationOf(holder, [...path, ...field])) };
  });
}

const HELD = {
  apiVersion: 'text',
  kind: 'text',
  metadata: { name: 'text', generateName: 'text', namespace: 'text', labels: TEXTS, annotations: TEXTS },
} as const;

/** A field of the named container, or else of the pod's spec, as a path in the object. */
export function fieldOf({ pod, locate, path }: ReadTemplate, name: string | undefined, field: string): FieldPath {
  const container = containersOf(pod.spec).find((each) => name !== undefined && each.name === name);
  const holder = container ? containerPath(pod.spec, container) : ['spec'];
  return locate([...holder, field]) ?? path;
}

/** The container that asks for the most GPUs. */
export function gpuContainer(spec: PodSpec): string | undefined {
  const askers = containersOf(spec).flatMap((container) =>
    containerRequests(container)
      .filter(([resource]) => namesAccelerator(resource))
      .map(([, count]) => ({ name: container.name, count })),
  );
  return askers.sort((a, b) => b.count - a.count)[0]?.name;
}
