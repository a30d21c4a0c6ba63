import { gpus, H100, holding, job, ON_H100, placed, verdict } from './support';
import { Allocation, GpuQueueing } from '../../src';
import { checkManifests, Team } from '../../src/commands/check';
import { podTemplatesOf } from '../../src/kube/pod-templates';
import { container, object, read, sharedPool, teamIn, template } from '../commands/check/manifests';
import { team, wholePool } from '../support/declare';

const [four, eight, seven, plenty] = [4, 8, 7, 32].map((count) => holding(count));
const sharing = teamIn((cluster) => sharedPool(cluster).grant(team(cluster), { shares: 8 }));
const classed = teamIn((cluster) => {
  const tenant = team(cluster);
  ['h100', 'other'].forEach((name) => wholePool(cluster, name, H100).grant(tenant, { gpus: 16 }));
});
const installed = ({ output }: Team, ...objects: any[]) => new Team(output, 'team', { installed: read(...objects) });

const trainingRuntime = (kind: string, mlPolicy: object, count = 0) => {
  const metadata = { labels: { 'trainer.kubeflow.org/trainjob-ancestor-step': 'trainer' } };
  const pod = { spec: { containers: [container(count, 'node')] } };
  const replicatedJobs = [{ name: 'node', template: { metadata, spec: { template: pod } } }];
  return object(
    'trainer.kubeflow.org/v1alpha1',
    kind,
    { mlPolicy, template: { spec: { replicatedJobs } } },
    { name: 'torch' },
  );
};
const trainJob = (trainer?: object, kind?: string) =>
  object('trainer.kubeflow.org/v1alpha1', 'TrainJob', { runtimeRef: { name: 'torch', kind }, trainer });

const servingRuntime = (kind: string, spec: object = {}, metadata = {}) =>
  object(
    'serving.kserve.io/v1alpha1',
    kind,
    {
      supportedModelFormats: [{ name: 'llm', autoSelect: true }],
      containers: [container(0, 'kserve-container')],
      ...spec,
    },
    { name: 'server', ...metadata },
  );
const service = (predictor: object, spec = {}, annotations = {}) =>
  object('serving.kserve.io/v1beta1', 'InferenceService', { predictor, ...spec }, { annotations });
const MODEL = { modelFormat: { name: 'llm' } };
const RECREATE = { deploymentStrategy: { type: 'Recreate' } };

const preset = (name: string, spec: object) =>
  object('serving.kserve.io/v1alpha1', 'LLMInferenceServiceConfig', spec, {
    name: `kserve-config-llm-${name}`,
    namespace: 'kserve',
  });
const llmService = (parallelism: object) =>
  object('serving.kserve.io/v1alpha1', 'LLMInferenceService', {
    parallelism,
    template: template(2).spec,
    worker: template(2).spec,
  });
const PRESETS = ['data', 'pipeline'].map((how) => preset(`worker-${how}-parallel`, { worker: template().spec }));

const spark = (count: number, spec = {}) =>
  object('sparkoperator.k8s.io/v1beta2', 'SparkApplication', {
    driver: { cores: 1 },
    executor: { instances: 4, gpu: { name: 'nvidia.com/gpu', quantity: count } },
    ...spec,
  });
const nim = (spec: object) => object('apps.nvidia.com/v1alpha1', 'NIMService', spec);
const dynamo = (count: number, replicas = 4) =>
  object('nvidia.com/v1alpha1', 'DynamoGraphDeployment', {
    services: { Gate: {}, Engine: { replicas, resources: { limits: { gpu: String(count) } } } },
  });
const workflow = (...templates: object[]) => object('argoproj.io/v1alpha1', 'Workflow', { templates });

/** Each needs eight GPUs at once, given these installed objects. */
const EIGHT_GPUS: Array<[string, any, ...any[]]> = [
  [
    'a TrainJob',
    trainJob({ numNodes: 4, resourcesPerNode: gpus(2).resources }),
    trainingRuntime('ClusterTrainingRuntime', {}),
  ],
  ["a TrainJob with its runtime's sizes", trainJob(), trainingRuntime('ClusterTrainingRuntime', { numNodes: 2 }, 4)],
  ['a TrainingRuntime', trainingRuntime('TrainingRuntime', { numNodes: 4 }, 2)],
  [
    'an AppWrapper',
    object('workload.codeflare.dev/v1beta2', 'AppWrapper', {
      components: [
        { template: job(4) },
        {
          template: object('example.com/v1', 'Own', { pod: template(2) }),
          podSets: [{ path: 'template.spec.pod', replicas: 2 }],
        },
      ],
    }),
  ],
  [
    "Volcano's Job",
    object('batch.volcano.sh/v1alpha1', 'Job', {
      tasks: [1, 3].map((replicas) => ({ replicas, template: template(2) })),
    }),
  ],
  ['a SparkApplication', spark(2)],
  ['one with a selector for all its pods', spark(2, { nodeSelector: { 'kubernetes.io/os': 'linux' } })],
  ['a NIMService', nim({ replicas: 4, ...gpus(2) })],
  ['one on several nodes', nim({ multiNode: { parallelism: { pipeline: 2, tensor: 4 } } })],
  ['a Dynamo graph', dynamo(2)],
  [
    'one with pod templates',
    object('nvidia.com/v1beta1', 'DynamoGraphDeployment', {
      components: [{ name: 'a', replicas: 2, multinode: { nodeCount: 2 }, podTemplate: template(2) }],
    }),
  ],
  [
    'a DisaggregatedSet',
    object('disaggregatedset.x-k8s.io/v1', 'DisaggregatedSet', {
      slices: 2,
      roles: [{ spec: { leaderWorkerTemplate: { size: 2, workerTemplate: template(2) } } }],
    }),
  ],
  [
    'a RayCluster with a suspended group',
    object('ray.io/v1', 'RayCluster', {
      headGroupSpec: { template: template() },
      workerGroupSpecs: [false, true].map((suspend) => ({ suspend, replicas: 4, template: template(2) })),
    }),
  ],
  ['an LLMInferenceService of 8 ranks, 2 to a pod', llmService({ data: 8, dataLocal: 2 }), ...PRESETS],
  ['one of 4 stages', llmService({ pipeline: 4 }), ...PRESETS],
  [
    'an InferenceService whose runtime asks for the GPUs',
    service({ model: MODEL, minReplicas: 2, ...RECREATE }),
    servingRuntime('ClusterServingRuntime', { containers: [container(4, 'kserve-container')] }),
  ],
  [
    'one with workers that state no container',
    service({ model: MODEL, workerSpec: { tensorParallelSize: 2, pipelineParallelSize: 4 }, ...RECREATE }),
    servingRuntime('ClusterServingRuntime', { workerSpec: { containers: [container(0, 'worker-container')] } }),
  ],
  [
    'one with a canary',
    service(
      { ...template(2).spec, minReplicas: 3, ...RECREATE },
      { canary: [{ trafficPercent: 10, predictor: { name: 'next', ...template(2).spec } }] },
    ),
  ],
];

describe.each(EIGHT_GPUS.map(([name, resource, ...given]) => ({ name, resource, given })))(
  '$name',
  ({ resource, given }) => {
    test('is refused as it comes, runs once it is placed, and needs eight GPUs', () => {
      const on = installed(eight, ...given, object('v1', 'ConfigMap'));
      expect(verdict(on, [resource])).toEqual(['pin-pool']);
      const { objects } = placed(on, [resource]);
      expect(verdict(on, objects)).toEqual([]);
      expect(verdict(installed(seven, ...given, object('v1', 'ConfigMap')), objects)).toEqual(['over-quota']);
    });
  },
);

test('a TrainJob is placed by a runtime patch, and gets a class only from a runtime of its own', () => {
  const asking = (kind?: string) => trainJob({ resourcesPerNode: gpus(1).resources }, kind);
  const { first } = placed(four, [asking()]);
  const [{ name, template: patch }] = first.spec.runtimePatches[0].trainingRuntimeSpec.template.spec.replicatedJobs;
  expect([name, Object.keys(patch.spec.template.spec).sort()]).toEqual([
    'node',
    ['affinity', 'nodeSelector', 'tolerations'],
  ]);
  expect(verdict(four, [first])).toEqual(['?']);

  expect(() => placed(classed, [asking()], { pool: 'h100' })).toThrow(/priorityClassName, .* a runtime of your own/);
  const { objects } = placed(classed, [asking('TrainingRuntime'), trainingRuntime('TrainingRuntime', {}, 1)], {
    pool: 'h100',
  });
  expect(verdict(classed, objects)).toEqual([]);
});

test('a ServingRuntime gets no class, which its service then states', () => {
  const runtime = servingRuntime('ServingRuntime', { containers: [container(1, 'kserve-container')] });
  const { objects } = placed(classed, [runtime, service({ model: MODEL })], { pool: 'h100' });
  expect([objects[0].spec.priorityClassName, objects[1].spec.predictor.priorityClassName]).toEqual([
    undefined,
    'gpu-tenancy-pool-h100',
  ]);
  expect(verdict(classed, objects)).toEqual([]);
});

test("what a runtime or a service's annotation adds to a pod is judged", () => {
  const privileged = [container(0, 'kserve-container', { securityContext: { privileged: true } })];
  const on = (spec: object) => installed(four, servingRuntime('ClusterServingRuntime', spec));
  const plain = service({ model: MODEL });
  expect(
    [on({}), on({ containers: privileged }), on({ disabled: true })].map((each) => verdict(each, [plain])),
  ).toEqual([[], ['pod-security'], ['?']]);
  expect(verdict(on({}), [service({ model: MODEL }, {}, { 'k8s.v1.cni.cncf.io/networks': 'fast' })])).toEqual([
    'network-attachment',
  ]);

  const onT4 = service(template(1).spec, {}, { 'serving.kserve.io/gke-accelerator': 'nvidia-tesla-t4' });
  expect(() => placed(four, [onT4])).toThrow(/gke-accelerator=nvidia-tesla-t4, but/);
  expect(verdict(four, placed(four, [onT4], { replaceSelectors: true }).objects)).toEqual([]);
});

test.each<[string, any, (spec: any) => unknown, unknown]>([
  ['Spark', spark(1), (spec) => spec.executor.gpu, { name: 'nvidia.com/gpu.shared', quantity: 1 }],
  ['Dynamo', dynamo(1), (spec) => spec.services.Engine.resources.limits, { custom: { 'nvidia.com/gpu.shared': '1' } }],
  ['NIM', nim(gpus(1)), (spec) => spec.resources.limits, { 'nvidia.com/gpu': '0', 'nvidia.com/gpu.shared': '1' }],
])('%s asks for a share in its own words', (_, resource, part, expected) => {
  const { first, objects } = placed(sharing, [resource], { pool: 'dev' });
  expect([part(first.spec), verdict(sharing, objects)]).toEqual([expected, []]);
});

test("Spark's memory has its overhead, and a kind without claims is refused under DRA", () => {
  const memoryOf = (type: string) =>
    podTemplatesOf(spark(1, { type, driver: { memory: '10g' } })).map(
      ({ template: { spec } }: any) => spec.containers[0].resources.limits.memory,
    );
  expect([memoryOf('Scala'), memoryOf('Python')]).toEqual([
    ['11264Mi', '1408Mi'],
    ['14336Mi', '1433Mi'],
  ]);
  expect(() => placed(holding(8, { allocation: Allocation.DRA }), [spark(1)])).toThrow(/which this kind cannot state/);
});

test('a NIM without a stated count, and what its operator makes beside it, are not taken for clean', () => {
  expect(verdict(four, placed(four, [nim({})]).objects)).toEqual(['?']);
  const exposed = (type: string) =>
    verdict(four, placed(four, [nim({ ...gpus(1), expose: { service: { type } } })]).objects);
  expect([exposed('ClusterIP'), exposed('NodePort')]).toEqual([[], ['node-port']]);
});

test("a workflow's step inherits from the DAG that calls it", () => {
  const { nodeSelector, tolerations } = placed(four, [job(1)]).first.spec.template.spec;
  const calling = (fields: object) => ({ name: 'all', dag: { tasks: [{ name: 'a', template: 'train' }] }, ...fields });
  const step = { name: 'train', container: container(1) };
  expect([{ nodeSelector, tolerations }, {}].map((fields) => verdict(four, [workflow(calling(fields), step)]))).toEqual(
    [[], ['pin-pool']],
  );
});

test("what a workflow's step creates or refers to is judged, or listed", () => {
  const creating = (manifest: string, action = 'create') => workflow({ name: 'tune', resource: { action, manifest } });
  const [stock, ready] = [job(8), placed(four, [job(1)]).first].map((each) => creating(JSON.stringify(each)));
  expect([verdict(four, [stock]), verdict(four, [ready])]).toEqual([['pin-pool', 'over-quota'], []]);
  expect(placed(four, [stock]).notes).toEqual([expect.stringContaining('resource.manifest stands for was not placed')]);
  expect(['create', 'delete'].map((action) => verdict(four, [creating('{{inputs.job}}: [', action)]))).toEqual([
    ['?'],
    [],
  ]);

  const referring = workflow({ name: 'a', container: container() }, { steps: [[{ templateRef: { name: 'app' } }]] });
  const library = { ...workflow({ container: container() }), kind: 'WorkflowTemplate' };
  expect([verdict(four, [referring]), verdict(four, [referring, library])]).toEqual([['?'], []]);
});

const rollout = (strategy: object, count = 4) =>
  object('argoproj.io/v1alpha1', 'Rollout', { strategy, template: template(count) });

test.each<[string, any, boolean]>([
  [
    'a raw InferenceService',
    service(template(4).spec, {}, { 'serving.kserve.io/deploymentMode': 'RawDeployment' }),
    true,
  ],
  ['one that Knative may run', service(template(4).spec), false],
  ['a canary Rollout', rollout({ canary: {} }), true],
  ['one that may lose no pod', rollout({ canary: { maxUnavailable: 0 } }), false],
  ['a blue-green one', rollout({ blueGreen: {} }), false],
  [
    'a RayService',
    object('ray.io/v1', 'RayService', { rayClusterConfig: { headGroupSpec: { template: template(4) } } }),
    false,
  ],
])('the stuck rollout of %s is mended by place, or else found by check', (_, resource, isMended) => {
  const { objects, notes } = placed(four, [resource]);
  expect(notes).toEqual([expect.stringContaining('has no room in the quota')]);
  expect([verdict(four, objects), verdict(plenty, placed(plenty, [resource]).objects)]).toEqual([
    isMended ? [] : ['stuck-rollout'],
    [],
  ]);
});

test('a resource that the queue does not cover is named', () => {
  const queued = (props: object) =>
    teamIn((cluster) => {
      wholePool(cluster, 'h100', H100).grant(team(cluster), { gpus: 4 });
      new GpuQueueing(cluster, 'queueing', props);
    });
  const limits = { 'nvidia.com/gpu': 1, 'vpc.amazonaws.com/efa': 4 };
  const asking = job(0, { containers: [container(0, 'main', { resources: { limits } })] });
  const findingsOn = (on: Team) => checkManifests(read(...placed(on, [asking]).objects), on).findings;
  expect(findingsOn(queued({}))).toMatchObject([
    { id: 'queue-uncovered', message: expect.stringContaining('amazonaws.com/efa') },
  ]);
  expect(findingsOn(queued({ unrationedResources: ['vpc.amazonaws.com/efa'] }))).toEqual([]);
});

describe('a kind', () => {
  const own = object('example.com/v1', 'Trainer', { groups: [{ replicas: 3, pod: template(2) }] });
  const told = (...paths: string[]) =>
    new Team(four.output, 'team', { ownKinds: new Map([['example.com/Trainer', paths]]) });

  test.each([
    ['kubevirt.io/v1', 'VirtualMachine', ['?']],
    ['other.k8s.io/v1', 'Thing', ['?']],
    ['gateway.networking.k8s.io/v1', 'Gateway', ['?']],
    ['monitoring.coreos.com/v1', 'Prometheus', ['?']],
    ['monitoring.coreos.com/v1', 'ServiceMonitor', []],
    ['v1', 'ServiceAccount', []],
  ])('such as %s %s is clean only if it is known to make no pods', (apiVersion, kind, expected) => {
    expect(verdict(four, [object(apiVersion, kind)])).toEqual(expected);
  });

  test("of the user's own is passed over, or placed and counted, as they tell", () => {
    expect([verdict(four, [own]), verdict(told(), [own]), verdict(told('/spec/wrong'), [own])]).toEqual([
      ['?'],
      [],
      ['?'],
    ]);
    const on = told('/spec/groups/*/pod');
    const { first } = placed(on, [own]);
    expect([first.spec.groups[0].pod.spec.nodeSelector, verdict(on, [first])]).toEqual([ON_H100, ['over-quota']]);
  });
});
