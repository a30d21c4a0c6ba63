// Reads the pod templates out of a team's files, which no API server has validated.
import { FieldPath, InputError, KubeObject, locationOf } from '../../files';
import { isPlainObject } from '../../model/input';
import { isBuiltIn } from '../../model/kube-object';
import { NVIDIA } from '../../model/names';
import { FoundTemplate, isWorkload, podTemplatesOf } from '../../model/pod-templates';
import { PodSpec, PodTemplate, SHAPES } from '../shapes';
import { misfitIn, pathText, Shape } from '../shapes/shape';

export interface ReadTemplate extends FoundTemplate {
  /** A copy without null fields. */
  readonly pod: PodTemplate & { readonly spec: PodSpec };
}

/** Such as `chart.yaml:12: Deployment web`. */
export function describeAt(object: KubeObject, field: FieldPath = []): string {
  const location = locationOf(object, field);
  return `${location ? `${location.file}:${location.line}: ` : ''}${object.kind} ${object.metadata.name}`;
}

const REPLICATED = { spec: { replicas: 'number' } } as const;
const JOB = { parallelism: 'number', completions: 'number' } as const;

/** What is read of built-in kinds, apart from their pod templates. */
const OBJECT_SHAPES: Record<string, Shape> = {
  Deployment: REPLICATED,
  StatefulSet: REPLICATED,
  Job: { spec: JOB },
  CronJob: { spec: { jobTemplate: { spec: JOB } } },
  Service: { spec: { type: 'text', externalIPs: ['text'], ports: ['any'] } },
  NetworkPolicy: SHAPES.NetworkPolicy,
  PersistentVolumeClaim: { spec: { resources: { requests: { '*': 'quantity' } } } },
};

/** A copy of a part of the object, without null fields. `locate` turns a path in the part into one in the object. */
function checkedCopy(object: KubeObject, part: object, shape: Shape, locate: (path: FieldPath) => FieldPath): unknown {
  const copy: unknown = JSON.parse(JSON.stringify(part));
  const misfit = misfitIn(copy, shape);
  if (misfit) {
    const field = locate(misfit.path);
    throw new InputError(`${describeAt(object, field)}: ${pathText(field)} ${misfit.problem}; correct it`);
  }
  return copy;
}

/** Throws where a field has the wrong type, or a built-in workload has no container. */
export function readTemplates(object: KubeObject): ReadTemplate[] {
  if (isBuiltIn(object) && Object.hasOwn(OBJECT_SHAPES, object.kind)) {
    // A template is copied and checked below.
    const spec = isPlainObject(object.spec) ? { ...object.spec, template: undefined } : object.spec;
    checkedCopy(object, { spec }, OBJECT_SHAPES[object.kind], (path) => path);
  }
  const templates = podTemplatesOf(object).map((found) => {
    const pod = checkedCopy(object, found.template, SHAPES.DaemonSet.spec.template, (path) => found.locate(path) ?? found.path);
    return { ...found, pod: pod as ReadTemplate['pod'] };
  });
  const empty = templates.find(({ pod }) => !pod.spec.containers?.length);
  if (empty || (templates.length === 0 && isWorkload(object) && isBuiltIn(object))) {
    throw new InputError(`${describeAt(object, empty?.path ?? ['spec'])}: it has no pod template with a container; check the indentation`);
  }
  return templates;
}

function mentionsPods(value: unknown): boolean {
  if (Array.isArray(value)) {
    return value.some(mentionsPods);
  }
  return isPlainObject(value) && Object.entries(value).some(([key, item]) => (
    (key === 'containers' && Array.isArray(item)) || key === NVIDIA.gpu || mentionsPods(item)
  ));
}

/** Whether this is a custom resource that seems to run pods, but shows no template that `podTemplatesOf` knows. */
export function hidesPods(object: KubeObject): boolean {
  if (isBuiltIn(object) || podTemplatesOf(object).length > 0) {
    return false;
  }
  return isWorkload(object) || object.kind === 'TrainJob' || mentionsPods(object.spec);
}

/** The path in the pod of the container with this name. */
export function containerPath(spec: PodSpec, name: string | undefined): FieldPath | undefined {
  for (const group of ['containers', 'initContainers'] as const) {
    const index = spec[group]?.findIndex((container) => container.name === name) ?? -1;
    if (name !== undefined && index >= 0) {
      return ['spec', group, index];
    }
  }
  return undefined;
}
