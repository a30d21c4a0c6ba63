// KServe's InferenceService, laid over its serving runtime.
import { Cursor } from './cursor';
import { merged } from './merge';
import { deploymentRollout, Rollout } from './rollouts';
import {
  Context,
  EditPath,
  editsFor,
  FieldEdit,
  Finder,
  FoundTemplate,
  gathered,
  named,
  WorkloadKinds,
} from './template';
import { unlessEmpty } from '../../util/collections';
import { FieldPath, Fields } from '../../util/data';
import { KubeObject } from '../object';

export const KSERVE_GROUP = 'serving.kserve.io';

const MAIN = 'kserve-container';
const WORKER = 'worker-container';

// eslint-disable-next-line no-restricted-syntax -- KServe's own default; this folder lies above src/nvidia
const DEFAULT_GPU = 'nvidia.com/gpu';

/** Each of these holds the fields of a container. */
const SERVERS = [
  'model',
  'sklearn',
  'xgboost',
  'tensorflow',
  'pytorch',
  'triton',
  'onnx',
  'huggingface',
  'pmml',
  'lightgbm',
  'paddle',
  'art',
];

/** What KServe takes from a runtime's pod. */
const FROM_RUNTIME = ['containers', 'nodeSelector', 'affinity', 'tolerations', 'volumes', 'resourceClaims'];

const serversOf = (holder: Cursor): Cursor[] => SERVERS.map((key) => holder.at(key)).filter(({ exists }) => exists);

function component(holder: Cursor, replicas: number, mainName = MAIN, lacks: readonly string[] = []): FoundTemplate {
  const isOfPod = ([key]: [string, unknown]): boolean => !SERVERS.includes(key) && key !== 'workerSpec';
  return gathered({
    holder,
    spec: Object.fromEntries(Object.entries(holder.fields).filter(isOfPod)),
    metadata: holder.pick(['labels', 'annotations']),
    metadataAt: holder.path,
    containers: [...serversOf(holder), ...holder.at('containers').items()],
    mainName,
    replicas,
    lacks,
  });
}

/** The pod on top of another. A container that only the other has is edited by adding one of its name. */
export function laidOver(base: FoundTemplate['template'], own: FoundTemplate): FoundTemplate {
  const spec = merged(base.spec, own.template.spec);
  const edit = (field: FieldPath, value: unknown): FieldEdit[] | undefined => {
    const [, list, index, ...inner] = field;
    const name = typeof index === 'number' ? new Cursor(spec[list]).items().at(index)?.text('name') : undefined;
    const ownPath = list === 'initContainers' ? undefined : own.locate(field);
    const path: EditPath | undefined = ownPath ?? (name ? [...own.path, list, { name }, ...inner] : undefined);
    return path && [[path, value]];
  };
  return { ...own, template: { metadata: merged(base.metadata, own.template.metadata), spec }, edit };
}

const podOfRuntime = (spec: Cursor): FoundTemplate['template'] => ({
  metadata: spec.pick(['labels', 'annotations']),
  spec: spec.pick(FROM_RUNTIME),
});

/** The one that the model names, or else the one that KServe would choose among those at hand. */
function runtimeOf(model: Cursor, isMultiNode: boolean, { neighbours }: Context): KubeObject | undefined {
  const lists = ['ServingRuntime', 'ClusterServingRuntime'].map((kind) => neighbours(`${KSERVE_GROUP}/${kind}`));
  if (model.text('runtime')) {
    return named(lists.flat(), model.text('runtime'));
  }
  const format = model.at('modelFormat');
  const formatName = format.text('name') ?? model.path.at(-1);
  const protocol = model.text('protocolVersion');
  const priorityOf = (runtime: KubeObject): number => {
    const spec = new Cursor(runtime.spec);
    const protocols = spec.at('protocolVersions').values();
    const speaks = !protocol || protocols.length === 0 || protocols.includes(protocol);
    const serves = !spec.fields.disabled && !spec.fields.multiModel && spec.at('workerSpec').exists === isMultiNode;
    const supported = spec
      .at('supportedModelFormats')
      .items()
      .filter((each) => each.fields.autoSelect === true && each.text('name') === formatName)
      .find((each) => [undefined, each.text('version')].includes(format.text('version')));
    return speaks && serves && supported ? supported.count('priority', 0) : -1;
  };
  const bestFirst = (list: readonly KubeObject[]): KubeObject[] =>
    list.filter((runtime) => priorityOf(runtime) >= 0).sort((a, b) => priorityOf(b) - priorityOf(a));
  return lists.flatMap(bestFirst).at(0);
}

interface GpuAsk {
  readonly resource: string;
  readonly count: number;
}

function gpusOf({ template }: FoundTemplate): GpuAsk | undefined {
  const resources = new Cursor(template.spec.containers).items().at(0)?.at('resources');
  const stated = Object.entries({ ...resources?.at('limits').fields, ...resources?.at('requests').fields });
  const [resource, count] = stated.find(([name, amount]) => /\/(gpu|mig-)/.test(name) && Number(amount) > 0) ?? [];
  return resource ? { resource, count: Number(count) } : undefined;
}

/** How KServe spreads the ranks over a head and its workers. */
function spread(
  sizes: Cursor,
  isByProcess: boolean,
  headGpus = 0,
  workerGpus = 0,
): [head: number, worker: number, workers: number] {
  const [tensor, pipeline] = [sizes.count('tensorParallelSize'), sizes.count('pipelineParallelSize')];
  const total = tensor * pipeline;
  if (isByProcess) {
    return [tensor, tensor, pipeline - 1];
  }
  if (workerGpus === 0) {
    return [headGpus || 1, 1, Math.max(0, total - (headGpus || 1))];
  }
  const workers = headGpus >= total ? 0 : Math.ceil(total / workerGpus) - 1;
  return workers === 0 ? [total, workerGpus, 0] : [headGpus || total - workerGpus * workers, workerGpus, workers];
}

/** KServe writes these itself, whatever the container states, so no other device can take their place. */
function withGpus(found: FoundTemplate, count: number): FoundTemplate {
  const resource = gpusOf(found)?.resource ?? DEFAULT_GPU;
  const gpus: Fields = { [resource]: String(count) };
  const name = new Cursor(found.template.spec.containers).items().at(0)?.text('name');
  const spec = merged(found.template.spec, { containers: [{ name, resources: { limits: gpus, requests: gpus } }] });
  const edit: FoundTemplate['edit'] = (field, value) =>
    field.includes('resources') ? undefined : found.edit?.(field, value);
  return { ...found, template: { ...found.template, spec }, edit };
}

function multiNode(head: FoundTemplate, workerSpec: Cursor, runtime: KubeObject | undefined): FoundTemplate[] {
  const ofRuntime = new Cursor(runtime?.spec).at('workerSpec');
  const base = runtime ? podOfRuntime(ofRuntime) : { metadata: {}, spec: { containers: [{ name: WORKER }] } };
  // A workerSpec has no labels: its pods get the predictor's.
  const own = component(workerSpec, 0, WORKER);
  const locate = (field: FieldPath): FieldPath | undefined => (field[0] === 'metadata' ? head : own).locate(field);
  const worker = laidOver(base, { ...own, template: { ...own.template, metadata: head.template.metadata }, locate });
  const sizes = new Cursor({ ...ofRuntime.fields, ...workerSpec.fields });
  const isByProcess = runtime?.metadata.annotations?.['multinode/executor-backend'] === 'mp';
  const [headGpus, workerGpus, workers] = spread(sizes, isByProcess, gpusOf(head)?.count, gpusOf(worker)?.count);
  const { hidden, bases } = head;
  return [
    withGpus(head, headGpus),
    { ...withGpus(worker, workerGpus), replicas: workers * head.replicas, hidden, bases },
  ];
}

/** @param stable the predictor that a canary is a variant of */
function predictor(holder: Cursor, replicas: number, context: Context, stable?: Cursor): FoundTemplate[] {
  const whole = new Cursor(merged(stable?.fields ?? {}, holder.fields), holder.path);
  const own = component(whole, replicas);
  const [server] = serversOf(whole);
  const workerSpec = whole.at('workerSpec');
  const runtime = server && runtimeOf(server, workerSpec.exists, context);
  const hidden = server && !runtime ? 'a serving runtime' : undefined;
  const pod = { ...laidOver(podOfRuntime(new Cursor(runtime?.spec)), own), hidden, bases: runtime && [runtime] };
  return workerSpec.exists ? multiNode(pod, workerSpec, runtime) : [pod];
}

function rolloutOf(holder: Cursor, replicas: number, { root }: Context): Rollout | undefined {
  const strategy = holder.at('deploymentStrategy');
  const mode = root.at('metadata', 'annotations').text(`${KSERVE_GROUP}/deploymentMode`) ?? '';
  if (holder.at('workerSpec').exists) {
    const advice = 'set deploymentStrategy: { type: Recreate }';
    return strategy.text('type') === 'Recreate' ? undefined : { extraPods: 1, field: strategy.path, advice };
  }
  if (strategy.exists || ['RawDeployment', 'Standard'].includes(mode)) {
    return deploymentRollout(strategy, replicas);
  }
  // Knative starts a revision beside the last one, and takes no strategy. It may be the cluster's default.
  const advice = `annotate it with ${KSERVE_GROUP}/deploymentMode: Standard and place it again`;
  return replicas > 0 ? { extraPods: 1, field: holder.path, advice } : undefined;
}

/** KServe hands a service's own annotations on to its pods. */
export function withAnnotations(found: FoundTemplate, annotations: Fields): FoundTemplate {
  return { ...found, template: { ...found.template, metadata: merged({ annotations }, found.template.metadata) } };
}

const ACCELERATOR = { annotation: `${KSERVE_GROUP}/gke-accelerator`, label: 'cloud.google.com/gke-accelerator' };

/** KServe's webhook turns an annotation into a node selector, for a pod with GPUs. */
function withAccelerator(found: FoundTemplate, annotations: Cursor): FoundTemplate {
  const card = annotations.text(ACCELERATOR.annotation);
  if (!card || !gpusOf(found)) {
    return found;
  }
  const edit = (field: FieldPath, value: unknown): FieldEdit[] | undefined => {
    if (field[1] !== 'nodeSelector') {
      return editsFor(found, field, value);
    }
    const { [ACCELERATOR.label]: kept, ...others } = new Cursor(value).fields;
    const ofAnnotation: FieldEdit = [annotations.at(ACCELERATOR.annotation).path, kept];
    return editsFor(found, field, unlessEmpty(others))?.concat([ofAnnotation]);
  };
  const spec = merged(found.template.spec, { nodeSelector: { [ACCELERATOR.label]: card } });
  return { ...found, template: { ...found.template, spec }, edit };
}

const inferenceService: Finder = (spec, context) => {
  const stable = spec.at('predictor');
  const components = ['predictor', 'transformer', 'explainer'].flatMap((key) => {
    const holder = spec.at(key);
    const replicas = holder.count('minReplicas');
    const rollout = rolloutOf(holder, replicas, context);
    const pods = holder.exists ? predictor(holder, replicas, context) : [];
    return pods.map((found, index) => (index === 0 ? { ...found, rollout } : found));
  });
  // The stable pods make way only once a canary is ready.
  const canaries = spec
    .at('canary')
    .items()
    .flatMap((canary) => {
      const share = Math.ceil((stable.count('minReplicas') * canary.count('trafficPercent', 0)) / 100);
      return predictor(canary.at('predictor'), canary.at('predictor').count('minReplicas', share), context, stable);
    });
  const annotations = context.root.at('metadata', 'annotations');
  return [...components, ...canaries].map((found) =>
    withAccelerator(withAnnotations(found, annotations.fields), annotations),
  );
};

const RUNTIME_LACKS = ['priorityClassName', 'runtimeClassName'];

const servingRuntime: Finder = (spec) =>
  [spec, spec.at('workerSpec')]
    .filter((holder) => holder.at('containers').items().length > 0)
    .map((holder) => component(holder, 0, MAIN, RUNTIME_LACKS));

export const KSERVE: WorkloadKinds = {
  [`${KSERVE_GROUP}/InferenceService`]: { find: inferenceService, queued: 'whole' },
  [`${KSERVE_GROUP}/ServingRuntime`]: { find: servingRuntime, queued: 'whole', isBase: true },
};
