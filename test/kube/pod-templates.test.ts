import { isWorkload, podTemplatesOf } from '../../src/kube/pod-templates';

const template = { spec: { containers: [{ name: 'main' }] } };
const object = (apiVersion, kind, spec) => ({ apiVersion, kind, metadata: { name: 'x' }, spec });
const ray = {
  headGroupSpec: { template },
  workerGroupSpecs: [{ template, replicas: 5, maxReplicas: 3, numOfHosts: 2 }, { template }],
};

test.each([
  ['v1', 'Pod', template.spec, { '': 1 }],
  ['apps/v1', 'Deployment', { template, replicas: 3 }, { 'spec.template': 3 }],
  ['apps/v1', 'StatefulSet', { template }, { 'spec.template': 1 }],
  ['batch/v1', 'Job', { template, parallelism: 8, completions: 2 }, { 'spec.template': 2 }],
  [
    'batch/v1',
    'CronJob',
    { jobTemplate: { spec: { template, parallelism: 4 } } },
    { 'spec.jobTemplate.spec.template': 4 },
  ],
  [
    'ray.io/v1',
    'RayCluster',
    ray,
    { 'spec.headGroupSpec.template': 1, 'spec.workerGroupSpecs.0.template': 6, 'spec.workerGroupSpecs.1.template': 0 },
  ],
  [
    'ray.io/v1',
    'RayJob',
    { rayClusterSpec: { headGroupSpec: { template } }, submitterPodTemplate: template },
    { 'spec.rayClusterSpec.headGroupSpec.template': 1, 'spec.submitterPodTemplate': 1 },
  ],
  [
    'kubeflow.org/v1',
    'PyTorchJob',
    { pytorchReplicaSpecs: { Master: { template }, Worker: { template, replicas: 3 } } },
    { 'spec.pytorchReplicaSpecs.Master.template': 1, 'spec.pytorchReplicaSpecs.Worker.template': 3 },
  ],
  [
    'jobset.x-k8s.io/v1alpha2',
    'JobSet',
    { replicatedJobs: [{ replicas: 2, template: { spec: { template, parallelism: 3 } } }] },
    { 'spec.replicatedJobs.0.template.spec.template': 6 },
  ],
  [
    'leaderworkerset.x-k8s.io/v1',
    'LeaderWorkerSet',
    { replicas: 2, leaderWorkerTemplate: { size: 4, leaderTemplate: template, workerTemplate: template } },
    { 'spec.leaderWorkerTemplate.leaderTemplate': 2, 'spec.leaderWorkerTemplate.workerTemplate': 6 },
  ],
  [
    'leaderworkerset.x-k8s.io/v1',
    'LeaderWorkerSet',
    { leaderWorkerTemplate: { size: 4, workerTemplate: template } },
    { 'spec.leaderWorkerTemplate.workerTemplate': 4 },
  ],
  [
    'serving.kserve.io/v1beta1',
    'InferenceService',
    { predictor: { minReplicas: 2, model: {} }, transformer: template.spec },
    { 'spec.predictor': 2, 'spec.transformer': 1 },
  ],
  [
    'argoproj.io/v1alpha1',
    'Workflow',
    { templates: [{ steps: [[{ inline: { script: {} } }]] }, { container: {} }] },
    { 'spec.templates.0.steps.0.0.inline': 1, 'spec.templates.1': 1 },
  ],
])('the templates of a %s %s are found, with their replicas', (apiVersion, kind, spec, expected) => {
  const found = podTemplatesOf(object(apiVersion, kind, spec));
  expect(Object.fromEntries(found.map(({ path, replicas }) => [path.join('.'), replicas]))).toEqual(expected);
  expect(isWorkload({ apiVersion, kind })).toBe(true);
});

test('a kind is known by its group too, and fields of the wrong shape hold no template', () => {
  expect(isWorkload({ apiVersion: 'example.com/v1', kind: 'Job' })).toBe(false);
  expect(podTemplatesOf(object('example.com/v1', 'Job', { template }))).toEqual([]);
  expect(podTemplatesOf(object('apps/v1', 'Deployment', { template: 'text' }))).toEqual([]);
  expect(podTemplatesOf(object('ray.io/v1', 'RayCluster', { workerGroupSpecs: [null, 3] }))).toEqual([]);
});

test("a workflow's step inherits what it does not set, and its fields are located in the step", () => {
  const [{ template: pod, locate }] = podTemplatesOf(
    object('argoproj.io/v1alpha1', 'Workflow', {
      nodeSelector: { zone: 'a' },
      tolerations: [{ key: 'workflow' }],
      templates: [{ tolerations: [{ key: 'step' }], script: { image: 'python' }, sidecars: [{ name: 'proxy' }] }],
    }),
  );
  expect(pod.spec).toMatchObject({
    nodeSelector: { zone: 'a' },
    tolerations: [{ key: 'step' }],
    containers: [{ name: 'main' }, { name: 'proxy' }],
  });
  expect(locate(['spec', 'containers', 1, 'env'])).toEqual(['spec', 'templates', 0, 'sidecars', 0, 'env']);
  expect(locate(['spec', 'nodeSelector'])).toEqual(['spec', 'templates', 0, 'nodeSelector']);
  expect(locate(['spec', 'runtimeClassName'])).toBeUndefined();
});

test('a KServe model is a container, and its serving runtime is said to be hidden', () => {
  const [found] = podTemplatesOf(
    object('serving.kserve.io/v1beta1', 'InferenceService', {
      predictor: { model: { resources: { limits: { cpu: 1 } } } },
    }),
  );
  expect(found.template.spec).toEqual({
    containers: [{ name: 'kserve-container', resources: { limits: { cpu: 1 } } }],
  });
  expect(found.locate(['spec', 'containers', 0, 'resources'])).toEqual(['spec', 'predictor', 'model', 'resources']);
  expect(found.hidden).toBe('a serving runtime');
});
