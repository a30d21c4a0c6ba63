// Finds the pod templates of workloads, in built-in kinds and in the custom resources that run GPU work.
import { isPlainObject } from './input';
import { FieldPath, Fields } from './kube-object';

export interface FoundTemplate {
  readonly path: FieldPath;
  /** In the shape of a pod. It shares its fields with the object, and they can hold anything. */
  readonly template: { readonly metadata: Fields; readonly spec: Fields };
  /** How many such pods run at once from the start. A DaemonSet and a workflow's step count as 1. */
  readonly replicas: number;
  /** Where the object keeps a field of the pod, such as `['spec', 'nodeSelector']`. Undefined if it cannot state it. */
  readonly locate: (field: FieldPath) => FieldPath | undefined;
  /** What else the pod is made from, where the template does not show all of it. */
  readonly hidden?: string;
}

/** A value in an object, and the way to it. */
class Cursor {
  constructor(public readonly value: unknown, public readonly path: FieldPath = []) {}

  public get fields(): Fields {
    return isPlainObject(this.value) ? this.value : {};
  }

  public get exists(): boolean {
    return isPlainObject(this.value);
  }

  public at(...keys: string[]): Cursor {
    return keys.reduce((cursor: Cursor, key) => new Cursor(cursor.fields[key], [...cursor.path, key]), this);
  }

  /** The items of a list, or the values of a map. */
  public items(): Cursor[] {
    const entries = Array.isArray(this.value) ? [...this.value.entries()] : Object.entries(this.fields);
    return entries.map(([key, item]) => new Cursor(item, [...this.path, key]));
  }

  public count(key: string, otherwise = 1): number {
    const count = this.fields[key];
    return typeof count === 'number' && Number.isInteger(count) && count >= 0 ? count : otherwise;
  }
}

type Finder = (spec: Cursor) => FoundTemplate[];

function podTemplate(cursor: Cursor, replicas: number): FoundTemplate[] {
  const { path } = cursor;
  const template = { metadata: cursor.at('metadata').fields, spec: cursor.at('spec').fields };
  return cursor.exists ? [{ path, template, replicas, locate: (field) => [...path, ...field] }] : [];
}

const replicated: Finder = (spec) => podTemplate(spec.at('template'), spec.count('replicas'));

function job(spec: Cursor, jobs = 1): FoundTemplate[] {
  return podTemplate(spec.at('template'), jobs * Math.min(spec.count('parallelism'), spec.count('completions', Infinity)));
}

const jobSet: Finder = (spec) => spec.at('replicatedJobs').items().flatMap((each) => (
  job(each.at('template', 'spec'), each.count('replicas'))
));

const leaderWorkerSet: Finder = (spec) => {
  const group = spec.at('leaderWorkerTemplate');
  const leaders = podTemplate(group.at('leaderTemplate'), spec.count('replicas'));
  const workers = Math.max(0, group.count('size') - leaders.length);
  return [...leaders, ...podTemplate(group.at('workerTemplate'), spec.count('replicas') * workers)];
};

const rayCluster: Finder = (spec) => [
  ...podTemplate(spec.at('headGroupSpec', 'template'), 1),
  ...spec.at('workerGroupSpecs').items().flatMap((group) => {
    const wanted = Math.max(group.count('replicas', 0), group.count('minReplicas', 0));
    return podTemplate(group.at('template'), Math.min(wanted, group.count('maxReplicas', Infinity)) * group.count('numOfHosts'));
  }),
];

const rayJob: Finder = (spec) => [...rayCluster(spec.at('rayClusterSpec')), ...podTemplate(spec.at('submitterPodTemplate'), 1)];

const replicaSpecs = (field: string): Finder => (spec) => spec.at(field).items().flatMap(replicated);

/** A pod whose fields lie apart in a resource of another shape. */
interface ScatteredPod {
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
  readonly replicas: number;
  readonly hidden?: string;
}

function gathered(pod: ScatteredPod): FoundTemplate[] {
  const { holder: { path }, containers, replicas, hidden } = pod;
  const locate = ([part, ...field]: FieldPath): FieldPath | undefined => {
    if (part === 'metadata') {
      return [...pod.metadataAt, ...field];
    }
    if (field[0] === 'containers' && typeof field[1] === 'number') {
      return [...containers[field[1]].path, ...field.slice(2)];
    }
    return pod.lacks?.includes(String(field[0])) ? undefined : [...path, ...field];
  };
  const named = containers.map(({ fields }) => ({ ...fields, name: fields.name || pod.mainName }));
  const template = { metadata: pod.metadata, spec: { ...pod.spec, containers: named } };
  return containers.length > 0 ? [{ path, template, replicas, locate, hidden }] : [];
}

/** Each of these holds the fields of a container. */
const KSERVE_SERVERS = [
  'model', 'sklearn', 'xgboost', 'tensorflow', 'pytorch', 'triton', 'onnx', 'huggingface', 'pmml', 'lightgbm', 'paddle', 'art',
];

function kserveComponent(holder: Cursor, replicas: number): FoundTemplate[] {
  const servers = KSERVE_SERVERS.map((key) => holder.at(key)).filter(({ exists }) => exists);
  const { labels, annotations } = holder.fields;
  return gathered({
    holder,
    spec: Object.fromEntries(Object.entries(holder.fields).filter(([key]) => !KSERVE_SERVERS.includes(key))),
    metadata: { labels, annotations },
    metadataAt: holder.path,
    containers: [...servers, ...holder.at('containers').items()],
    mainName: 'kserve-container',
    replicas,
    hidden: servers.length > 0 ? 'a serving runtime' : undefined,
  });
}

const inferenceService: Finder = (spec) => [
  ...['predictor', 'transformer', 'explainer'].flatMap((key) => kserveComponent(spec.at(key), spec.at(key).count('minReplicas'))),
  ...kserveComponent(spec.at('predictor', 'workerSpec'), 1),
];

const llmInferenceService: Finder = (spec) => [spec, spec.at('prefill')].flatMap((stage) => ['template', 'worker'].flatMap((key) => gathered({
  holder: stage.at(key),
  spec: stage.at(key).fields,
  metadata: { labels: stage.fields.labels, annotations: stage.fields.annotations },
  metadataAt: stage.path,
  containers: stage.at(key, 'containers').items(),
  mainName: 'main',
  replicas: stage.count('replicas'),
  hidden: 'an LLMInferenceServiceConfig',
})));

/** A step that sets one of these replaces the workflow's value. */
const ARGO_INHERITED = ['nodeSelector', 'tolerations', 'affinity', 'securityContext', 'schedulerName', 'serviceAccountName'];

function argoStep(step: Cursor, workflow: Cursor): FoundTemplate[] {
  const inlined = [...step.at('steps').items().flatMap((group) => group.items()), ...step.at('dag', 'tasks').items()];
  const own = { ...workflow.at('templateDefaults').fields, ...step.fields };
  const mains = [step.at('container'), step.at('script'), ...step.at('containerSet', 'containers').items()].filter(({ exists }) => exists);
  const both = (key: string): Fields => ({ ...workflow.at('podMetadata', key).fields, ...step.at('metadata', key).fields });
  return [
    ...gathered({
      holder: step,
      spec: {
        ...Object.fromEntries(ARGO_INHERITED.map((key) => [key, own[key] ?? workflow.fields[key]])),
        priorityClassName: own.priorityClassName ?? workflow.fields.podPriorityClassName,
        hostNetwork: workflow.fields.hostNetwork,
        initContainers: own.initContainers,
        volumes: [workflow, step].flatMap((owner) => owner.at('volumes').items()).map(({ value }) => value),
      },
      metadata: { labels: both('labels'), annotations: both('annotations') },
      metadataAt: [...step.path, 'metadata'],
      containers: mains.length > 0 ? [...mains, ...step.at('sidecars').items()] : [],
      mainName: 'main',
      lacks: ['runtimeClassName', 'resourceClaims'],
      replicas: 1,
      hidden: own.podSpecPatch || workflow.fields.podSpecPatch ? 'a podSpecPatch' : undefined,
    }),
    ...inlined.map((task) => task.at('inline')).filter(({ exists }) => exists).flatMap((inline) => argoStep(inline, workflow)),
  ];
}

const argoWorkflow: Finder = (spec) => spec.at('templates').items().flatMap((step) => argoStep(step, spec));

/** By API group and kind. */
const FINDERS = new Map<string, Finder>(Object.entries({
  '/ReplicationController': replicated,
  'apps/Deployment': replicated,
  'apps/StatefulSet': replicated,
  'apps/ReplicaSet': replicated,
  'apps/DaemonSet': replicated,
  'batch/Job': (spec) => job(spec),
  'batch/CronJob': (spec) => job(spec.at('jobTemplate', 'spec')),
  'ray.io/RayCluster': rayCluster,
  'ray.io/RayJob': rayJob,
  'ray.io/RayCronJob': (spec) => rayJob(spec.at('jobTemplate')),
  'ray.io/RayService': (spec) => rayCluster(spec.at('rayClusterConfig')),
  'kubeflow.org/PyTorchJob': replicaSpecs('pytorchReplicaSpecs'),
  'kubeflow.org/TFJob': replicaSpecs('tfReplicaSpecs'),
  'kubeflow.org/MPIJob': replicaSpecs('mpiReplicaSpecs'),
  'kubeflow.org/XGBoostJob': replicaSpecs('xgbReplicaSpecs'),
  'kubeflow.org/PaddleJob': replicaSpecs('paddleReplicaSpecs'),
  'kubeflow.org/JAXJob': replicaSpecs('jaxReplicaSpecs'),
  'kubeflow.org/Notebook': replicated,
  'trainer.kubeflow.org/TrainingRuntime': (spec) => jobSet(spec.at('template', 'spec')),
  'jobset.x-k8s.io/JobSet': jobSet,
  'leaderworkerset.x-k8s.io/LeaderWorkerSet': leaderWorkerSet,
  'serving.kserve.io/InferenceService': inferenceService,
  'serving.kserve.io/LLMInferenceService': llmInferenceService,
  'serving.kserve.io/ServingRuntime': (spec) => kserveComponent(spec, 0),
  'argoproj.io/Workflow': argoWorkflow,
  'argoproj.io/WorkflowTemplate': argoWorkflow,
  'argoproj.io/CronWorkflow': (spec) => argoWorkflow(spec.at('workflowSpec')),
  'argoproj.io/Rollout': replicated,
} satisfies Record<string, Finder>));

interface Typed {
  readonly apiVersion?: unknown;
  readonly kind?: unknown;
}

function groupAndKind({ apiVersion, kind }: Typed): string {
  return `${String(apiVersion).replace(/\/?[^/]*$/, '')}/${String(kind)}`;
}

/** Whether `podTemplatesOf` knows where this kind keeps its pods. */
export function isWorkload(object: Typed): boolean {
  const key = groupAndKind(object);
  return key === '/Pod' || FINDERS.has(key);
}

/** The part of a workload whose label names its queue. Kueue manages each Job of a CronJob. */
export function queuedPartOf(object: Typed): Fields {
  const root = new Cursor(object);
  return (object.kind === 'CronJob' ? root.at('spec', 'jobTemplate') : root).fields;
}

/** A Pod is its own template. A kind that is not a known workload has none. */
export function podTemplatesOf(object: Typed): FoundTemplate[] {
  const root = new Cursor(object);
  const key = groupAndKind(object);
  return key === '/Pod' ? podTemplate(root, 1) : FINDERS.get(key)?.(root.at('spec')) ?? [];
}
