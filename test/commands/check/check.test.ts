import { Size } from 'cdk8s';
import { container, CUSTOM_RESOURCES, deployment, edited, object, ON_POOL, read, teamIn, template } from './manifests';
import { Allocation, Enforcement, GpuQueueing, GpuTenantProps, Nodes } from '../../../src';
import { checkManifests, Team } from '../../../src/commands/check';
import { team, wholePool } from '../../support/declare';

/** Six GPUs, on nodes of four. */
const platform = (props: GpuTenantProps = {}, clusterProps = {}) =>
  teamIn(
    (cluster) =>
      wholePool(cluster, 'pool', { nodes: Nodes.provisioned(2) }).grant(team(cluster, 'team', props), { gpus: 6 }),
    clusterProps,
  );
const usual = platform();
const idsOn = (on: Team, ...manifests: any[]) =>
  checkManifests(read(...manifests), on).findings.map(({ id, level }) => (level === 'note' ? `note ${id}` : id));
const ids = (...manifests: any[]) => idsOn(usual, ...manifests);
const placed = (gpus: number) => template(gpus, ON_POOL);

test('each finding has its file, line, object, container and fix', () => {
  const { status, findings } = checkManifests(
    read(`# Source: chart/deployment.yaml
apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec:
  template:
    spec:
      runtimeClassName: nvidia-cdi
      initContainers:
        - name: setup
          image: any
          securityContext: { privileged: true }
      containers:
        - name: proxy
          image: any
          env: [{ name: NVIDIA_VISIBLE_DEVICES, value: none }]
        - name: model
          env: [{ name: NVIDIA_VISIBLE_DEVICES, value: "0; 1" }]
          resources: { limits: { nvidia.com/mig-1g.10gb: 1 } }
          image: any
    metadata: { labels: { app: web } }
  selector: { matchLabels: { app: web } }
---
{ apiVersion: v1, kind: Service, metadata: { name: web },
  spec: { type: NodePort } }
`),
    usual,
  );
  expect(status).toBe('findings');
  expect(
    findings.map((finding) => [
      finding.id,
      `${finding.file}:${finding.line}`,
      finding.objects[0].kind,
      finding.container,
    ]),
  ).toEqual([
    ['pod-security', 'app.yaml:12', 'Deployment', 'setup'],
    ['ungranted-resource', 'app.yaml:19', 'Deployment', 'model'],
    ['pin-pool', 'app.yaml:19', 'Deployment', 'model'],
    ['device-env', 'app.yaml:18', 'Deployment', 'model'],
    ['runtime-class', 'app.yaml:8', 'Deployment', undefined],
    ['node-port', 'app.yaml:25', 'Service', undefined],
  ]);
  expect([findings[0], findings[1], findings[3]]).toMatchObject([
    { fix: 'remove privileged: true' },
    {
      message: expect.stringMatching(/container "model" asks for nvidia.com\/mig-1g.10gb$/),
      fix: 'ask only for those of one pool: pool has nvidia.com/gpu',
    },
    {
      message: expect.stringMatching(/: container "model" sets NVIDIA_VISIBLE_DEVICES to "0; 1"$/),
      fix: expect.stringMatching(/^remove it/),
    },
  ]);
});

test('a placed workload is clean, and so is a stock one under mutation', () => {
  expect(checkManifests(read(deployment(placed(1))), usual)).toMatchObject({
    status: 'clean',
    findings: [],
    scope: '1 object with 1 pod template, for tenant team',
  });
  expect([ids(deployment(template(1))), idsOn(platform({}, { mutation: true }), deployment(template(1)))]).toEqual([
    ['pin-pool'],
    [],
  ]);
});

test.each(CUSTOM_RESOURCES.map((resource) => [resource.kind, resource]))(
  'the GPU pod of a %s is judged',
  (_, resource) => {
    expect(checkManifests(read(resource), usual).findings).toMatchObject([{ id: 'pin-pool', container: 'main' }]);
  },
);

test('network policies and claims are judged, each beside one that passes', () => {
  const policy = (from: object) =>
    object('networking.k8s.io/v1', 'NetworkPolicy', { podSelector: {}, ingress: [{ from: [from] }] });
  expect([ids(policy({ podSelector: {} })), ids(policy({ namespaceSelector: {} }))]).toEqual([[], ['network-policy']]);
  const claim = object('resource.k8s.io/v1', 'ResourceClaim', {
    devices: { requests: [{ name: 'a', exactly: { deviceClassName: 'nic.example.com' } }] },
  });
  expect([idsOn(platform({ allowedDeviceClasses: ['nic.example.com'] }), claim), ids(claim)]).toEqual([
    [],
    ['device-claim'],
  ]);
});

test('what a tenant may not create is named', () => {
  const crd = (kind: string, scope: string) =>
    object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', { group: 'example.com', names: { kind }, scope });
  const { findings } = checkManifests(
    read(
      crd('Wide', 'Cluster'),
      crd('ClusterLocal', 'Namespaced'),
      object('example.com/v1', 'Wide'),
      object('example.com/v1', 'ClusterLocal'),
      object('rbac.authorization.k8s.io/v1', 'ClusterRole'),
      object('postgresql.cnpg.io/v1', 'Cluster'),
      object('longhorn.io/v1beta2', 'Node'),
      object('v1', 'ConfigMap', undefined, { namespace: 'default' }),
      object('v1', 'LimitRange'),
    ),
    usual,
  );
  expect(findings.map(({ id, objects }) => `${id} ${objects[0].kind}`)).toEqual([
    'cluster-wide CustomResourceDefinition',
    'cluster-wide CustomResourceDefinition',
    'cluster-wide Wide',
    'cluster-wide ClusterRole',
    'other-namespace ConfigMap',
    'not-permitted LimitRange',
  ]);
  expect(findings[0].fix).toContain('--skip-crds');
});

const job = (gpus: number, parallelism: number, metadata = {}) =>
  object('batch/v1', 'Job', { parallelism, template: placed(gpus) }, metadata);
const statefulSet = (gpus: number, replicas: number) =>
  object('apps/v1', 'StatefulSet', { replicas, template: placed(gpus) });
const rolling = (maxSurge: unknown, maxUnavailable: unknown) => ({
  strategy: { rollingUpdate: { maxSurge, maxUnavailable } },
});

test.each<[string, any[], string[]]>([
  ['replicas that fill the quota', [statefulSet(2, 3)], []],
  ['one replica more', [statefulSet(1, 7)], ['over-quota']],
  ['two workloads that fit only apart', [statefulSet(2, 2), statefulSet(3, 1)], ['over-quota']],
  [
    'a DaemonSet, which has a pod on each node',
    [object('apps/v1', 'DaemonSet', { template: placed(4) })],
    ['drain', 'over-quota'],
  ],
  ['jobs that wait for each other', [job(4, 1), job(4, 1)], []],
  ['a job whose pods take turns', [job(4, 2)], ['note over-quota']],
  ['a job behind a workload that never ends', [job(4, 1), statefulSet(3, 1)], ['over-quota']],
  ['a pod larger than a node', [statefulSet(5, 1)], ['fits-no-node']],
  [
    'a pinned pod without the toleration',
    [deployment(template(1, { nodeSelector: ON_POOL.nodeSelector }))],
    ['fits-no-node'],
  ],
  [
    'a request without a limit',
    [
      deployment(
        template(0, {
          ...ON_POOL,
          containers: [container(0, 'main', { resources: { requests: { 'nvidia.com/gpu': 1 } } })],
        }),
      ),
    ],
    ['invalid-request'],
  ],
  ['a rollout with room for its extra pod', [deployment(placed(2), { replicas: 2 })], []],
  ['a rollout without', [deployment(placed(2), { replicas: 3 })], ['stuck-rollout']],
  ['one whose room a neighbour takes', [deployment(placed(2)), statefulSet(3, 1)], ['stuck-rollout']],
  ['one of six replicas, which may lose one', [deployment(placed(1), { replicas: 6 })], []],
  ['one of six that may not', [deployment(placed(1), { replicas: 6, ...rolling('100%', 0) })], ['stuck-rollout']],
  ['one without a surge', [deployment(placed(2), { replicas: 3, ...rolling(0, '10%') })], []],
  ['one that recreates', [deployment(placed(2), { replicas: 3, strategy: { type: 'Recreate' } })], []],
])('%s', (_, manifests, expected) => {
  expect(ids(...manifests)).toEqual(expected);
});

test('CPU, with its default request, storage and object counts are added up', () => {
  const capped = platform({ quota: { cpu: 1, storage: Size.gibibytes(10), objects: { services: 1 } } });
  const idle = (replicas: number) => object('apps/v1', 'StatefulSet', { replicas, template: template() });
  const volume = (storage: string) => object('v1', 'PersistentVolumeClaim', { resources: { requests: { storage } } });
  const service = object('v1', 'Service', {});
  expect(idsOn(capped, idle(10), volume('10Gi'), service)).toEqual([]);
  expect(
    checkManifests(read(idle(11), volume('11Gi'), service, service), capped).findings.map(({ message }) => message),
  ).toEqual([
    'its 11 pods need 100m requests.cpu each, but the quota team-quota allows 1',
    'it needs 11Gi requests.storage, but the quota team-quota allows 10Gi',
    'it needs 1 count/services, but the quota team-quota allows 1, of which the rest of these manifests take 1',
  ]);
});

test('memory limits are added up, with the default for a container that states none', () => {
  const capped = platform({ quota: { memoryLimit: Size.gibibytes(4) } });
  const limited = (replicas: number, limits: object) =>
    object('apps/v1', 'StatefulSet', {
      replicas,
      template: { spec: { containers: [{ name: 'main', image: 'any', resources: { limits } }] } },
    });
  const messagesOn = (manifest: object) =>
    checkManifests(read(manifest), capped).findings.map(({ message }) => message);
  expect([limited(2, { memory: '2Gi' }), limited(4, {})].flatMap(messagesOn)).toEqual([]);
  expect([limited(1, { memory: '5Gi' }), limited(5, {})].flatMap(messagesOn)).toEqual([
    'it needs 5Gi limits.memory, but the quota team-quota allows 4Gi',
    'its 5 pods need 1Gi limits.memory each, but the quota team-quota allows 4Gi',
  ]);
});

test('what a pod states for all its containers counts against the quota', () => {
  const capped = platform({ quota: { cpu: 4 } });
  const messagesOn = (resources: object) =>
    checkManifests(read(object('v1', 'Pod', template(0, { resources }).spec)), capped).findings.map(
      ({ message }) => message,
    );
  expect(messagesOn({ requests: { cpu: 64 } })).toEqual([
    'it needs 64 requests.cpu, but the quota team-quota allows 4',
  ]);
  expect(messagesOn({ limits: { cpu: 64 } })).toHaveLength(1);
  expect(messagesOn({ requests: { cpu: 4 } })).toEqual([]);
});

test("a RuntimeClass's overhead counts where the class is among the platform's manifests", () => {
  const capped = platform({ quota: { cpu: 4 }, allowedRuntimeClasses: ['vm'] });
  const vm = {
    ...object('node.k8s.io/v1', 'RuntimeClass', undefined, { name: 'vm' }),
    overhead: { podFixed: { cpu: '250m' } },
  };
  const containers = [container(0, 'main', { resources: { requests: { cpu: 4 } } })];
  const pod = object('v1', 'Pod', { containers, runtimeClassName: 'vm' });
  expect(idsOn(capped, pod)).toEqual([]);
  expect(
    idsOn(
      edited(capped, (objects) => objects.push(vm)),
      pod,
    ),
  ).toEqual(['over-quota']);
});

test('a quota that the platform adds counts the pods in its scopes, also by the bare name of a resource', () => {
  const spec = { hard: { cpu: 1 }, scopes: ['NotTerminating'] };
  const scoped = edited(usual, (objects) => objects.push(object('v1', 'ResourceQuota', spec, { namespace: 'team' })));
  const containers = [container(0, 'main', { resources: { requests: { cpu: 2 } } })];
  expect(idsOn(scoped, object('v1', 'Pod', { containers }))).toEqual(['over-quota']);
  expect(idsOn(scoped, object('v1', 'Pod', { containers, activeDeadlineSeconds: 60 }))).toEqual([]);
});

test.each<[string, (broken: any) => unknown]>([
  ['ResourceQuota', (quota) => (quota.spec.hard = { 'requests.cpu': 'plenty' })],
  ['ValidatingAdmissionPolicy', (policy) => (policy.spec.validations = 'none')],
  ['ValidatingAdmissionPolicyBinding', (binding) => (binding.spec.validationActions = 'Deny')],
])("with a malformed %s among the platform's manifests, nothing is clean", (kind, spoil) => {
  const broken = edited(usual, (objects) => objects.filter((each) => each.kind === kind).forEach(spoil));
  expect(checkManifests(read(deployment(placed(1))), usual).status).toBe('clean');
  const { status, gaps } = checkManifests(read(deployment(placed(1))), broken);
  expect(status).toBe('incomplete');
  expect(gaps).toContainEqual(
    expect.stringMatching(new RegExp(`the platform's ${kind} \\S+ could not be read \\(spec\\.`)),
  );
});

test('a kind that ends in a vowel and y is counted under its own plural', () => {
  const capped = platform({ quota: { objects: { 'gateways.gateway.networking.k8s.io': 1 } } });
  const gateway = object('gateway.networking.k8s.io/v1', 'Gateway', {});
  expect(idsOn(capped, gateway)).toEqual([]);
  expect(idsOn(capped, gateway, gateway)).toEqual(['over-quota']);
});

test('a pool that shares its resource name has its own quota, and so has a device class', () => {
  const two = teamIn((cluster) => {
    const tenant = team(cluster);
    wholePool(cluster).grant(tenant, { gpus: 1 });
    wholePool(cluster, 'other').grant(tenant, { gpus: 4 });
  });
  const classed = (gpus: number) =>
    object('v1', 'Pod', template(gpus, { ...ON_POOL, priorityClassName: 'gpu-tenancy-pool-pool' }).spec);
  expect([1, 2].map((gpus) => idsOn(two, classed(gpus)))).toEqual([[], ['over-quota']]);

  const resourceClaims = [{ name: 'gpu', resourceClaimTemplateName: 'gpu.team.pool.gpu' }];
  const claiming = (replicas: number) =>
    object('apps/v1', 'StatefulSet', { replicas, template: template(0, { ...ON_POOL, resourceClaims }) });
  expect([6, 7].map((replicas) => idsOn(platform({}, { allocation: Allocation.DRA }), claiming(replicas)))).toEqual([
    [],
    ['over-quota'],
  ]);
});

test('a queued Job needs only its label, and all its pods at once', () => {
  const queued = teamIn((cluster) => {
    wholePool(cluster).grant(team(cluster), { gpus: 4 });
    new GpuQueueing(cluster, 'queueing');
  });
  const labels = { 'kueue.x-k8s.io/queue-name': 'team.pool' };
  expect(idsOn(queued, object('batch/v1', 'Job', { template: template(1) }, { labels }))).toEqual([]);
  expect([
    idsOn(queued, job(4, 2, { labels })),
    idsOn(queued, job(1, 1, { labels: { 'kueue.x-k8s.io/queue-name': 'other' } })),
  ]).toEqual([['over-quota'], ['queue']]);
});

test('what a staged tenant is only warned of is a note', () => {
  const outcome = checkManifests(
    read(deployment(template(0, { nodeName: 'any' }))),
    platform({ adoption: { admission: Enforcement.WARN } }),
  );
  expect(outcome).toMatchObject({ status: 'clean', findings: [{ id: 'node-name', level: 'note' }] });
});

test.each([
  object('example.com/v1', 'Job', { tasks: [{ template: template() }] }),
  object('trainer.kubeflow.org/v1alpha1', 'TrainJob', { runtimeRef: { name: 'torch' } }),
  object('serving.kserve.io/v1beta1', 'InferenceService', { predictor: { model: { modelFormat: { name: 'onnx' } } } }),
])('the pods of a $kind that cannot be read are never a pass, unless that is accepted', (resource) => {
  expect(checkManifests(read(resource), usual)).toMatchObject({
    status: 'incomplete',
    gaps: [expect.stringMatching(/^app.yaml:\d+: /)],
  });
  expect(checkManifests(read(resource), usual, ['hidden-pods']).status).toBe('clean');
});

test.each([
  [
    '  template:\n    spec:\n      containers:\n        - env:\n            - { name: A, value: 1 }',
    /^app.yaml:9: Deployment a: spec.template.spec.containers\[0\].env\[0\].value must be text, got 1/,
  ],
  ['  template:\n    containers: [{ name: a }]', /^app.yaml:5: Deployment a: it has no pod template with a container/],
  ['  replicas: 1', /^app.yaml:4: Deployment a: it has no pod template/],
  [
    '  replicas: "2"\n  template: { spec: { containers: [{ name: a }] } }',
    /^app.yaml:5: Deployment a: spec.replicas must be a number/,
  ],
])('a malformed workload is bad input, with its line', (spec, message) => {
  expect(() => ids(`apiVersion: apps/v1\nkind: Deployment\nmetadata: { name: a }\nspec:\n${spec}\n`)).toThrow(message);
});

test('a malformed Service or network policy is bad input too', () => {
  expect(() => ids(object('v1', 'Service', { externalIPs: '192.0.2.1' }))).toThrow(
    /^app.yaml:6: Service app: spec.externalIPs must be a list/,
  );
  expect(() => ids(object('networking.k8s.io/v1', 'NetworkPolicy', { ingress: {} }))).toThrow(
    /spec.ingress must be a list/,
  );
});

test('every kind that has a shape is held to it', () => {
  const settings = (port: unknown) => ({ ...object('v1', 'ConfigMap'), data: { port } });
  expect(ids(settings('80'))).toEqual([]);
  expect(() => ids(settings(80))).toThrow(/^app.yaml:\d+: ConfigMap app: data.port must be text, got 80/);
});

test('a memory request above the default limit needs a limit of its own', () => {
  const limited = platform({ quota: { memoryLimit: Size.gibibytes(64), defaultMemoryLimit: Size.gibibytes(2) } });
  const asking = (resources: object) =>
    idsOn(limited, deployment(template(0, { containers: [container(0, 'main', { resources })] })));
  expect(asking({ requests: { memory: '4Gi' } })).toEqual(['invalid-request']);
  expect(asking({ requests: { memory: '2Gi' } })).toEqual([]);
  expect(asking({ requests: { memory: '4Gi' }, limits: { memory: '4Gi' } })).toEqual([]);
});
