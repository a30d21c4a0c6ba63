// No Kueue runs here: these tests make its requests, under its rights.
import { ControlPlane, Identity, KubeObject, pod, ref, sharedControlPlane } from './harness';
import { deploy, outcome } from './support';
import { CpuPool, GpuQueueing, Nodes, WholeGpuPool } from '../../src';
import { adminOf, newCluster, team, wholePool } from '../support/declare';
import { loadExample } from '../support/examples';

const QUEUE = 'kueue.x-k8s.io/queue-name';
const MARK = 'kueue.x-k8s.io/local-queue-name';
const GATE = { name: 'kueue.x-k8s.io/admission' };
const NAMED = { [QUEUE]: 'team.train' };
const MARKED = { [MARK]: 'team.train' };

const controller = (name: string) => ({ user: `system:serviceaccount:kube-system:${name}-controller` });
const [TENANT, KUEUE, OPERATOR] = [adminOf('team'), { user: 'kueue' }, { user: 'training-operator' }];

const cluster = newCluster();
const tenant = team(cluster, 'team', { extraNamespaces: ['team-dev'], quota: { cpu: 64 } });
const train = wholePool(cluster, 'train', { gpusPerNode: 8, extraResources: { 'rdma/hca': 8 } });
train.grant(tenant, { gpus: 8, guaranteed: 4, extraResources: { 'rdma/hca': 4 }, isDefault: true });
train.grant(team(cluster, 'other'), { gpus: 8, guaranteed: 4 });
new GpuQueueing(cluster, 'queues', { priorities: { urgent: 100 } });
wholePool(cluster, 'serve').grant(tenant, { gpus: 4 });
new CpuPool(cluster, 'cpu', { nodes: Nodes.named(['cpu-1']) }).grant(tenant);

const { nodeSelector, tolerations, priorityClassName } = tenant.placement();
const ASKING = { priorityClassName, limits: { 'nvidia.com/gpu': 1 } };
const PLACED = { ...ASKING, nodeSelector, tolerations };

let plane: ControlPlane;
let queueObjects: KubeObject[];

beforeAll(async () => {
  plane = await sharedControlPlane();
  const rules = [
    { apiGroups: ['', 'batch'], resources: ['pods', 'jobs'], verbs: ['create', 'update', 'patch', 'delete'] },
  ];
  const subjects = [KUEUE, OPERATOR].map(({ user }) => ({ kind: 'User', name: user }));
  await plane.apply([
    { ...ref('ClusterRole', 'controllers'), rules },
    { ...ref('ClusterRoleBinding', 'controllers'), roleRef: { kind: 'ClusterRole', name: 'controllers' }, subjects },
  ]);
  queueObjects = (await deploy(plane, cluster)).objects.filter(({ apiVersion }) => apiVersion.startsWith('kueue.'));
});

const creating = async (object: KubeObject, as: Identity) =>
  outcome(await plane.try.create(object, { as, dryRun: true }));
const patching = async (object: KubeObject, patch: object, as: Identity) =>
  outcome(await plane.try.patch(object, patch, { as, dryRun: true }));

function gpuPod(name: string, labels: object, spec: object = PLACED, metadata = {}): KubeObject {
  return { ...pod('team', name, { ...spec }), metadata: { name, namespace: 'team', labels, ...metadata } };
}

function job(name: string, labels: object, templateLabels = {}, spec = {}): KubeObject {
  const template = {
    metadata: { labels: templateLabels },
    spec: { ...pod('team', name, PLACED).spec, restartPolicy: 'Never' },
  };
  return { ...ref('Job'), metadata: { name, namespace: 'team', labels }, spec: { template, ...spec } };
}

/** What Kueue does to a pod that it admits: it adds the flavor's labels and tolerations, and lifts the gate. */
function release(held: KubeObject, pool: string) {
  const { spec } = queueObjects.find(
    ({ kind, metadata }) => kind === 'ResourceFlavor' && metadata.name === `gpu-tenancy-pool-${pool}`,
  )!;
  return {
    metadata: { labels: { [MARK]: held.metadata.labels[QUEUE] } },
    spec: {
      schedulingGates: null,
      nodeSelector: spec.nodeLabels,
      tolerations: [...held.spec.tolerations, ...spec.tolerations],
    },
  };
}

async function admittedJob(name: string) {
  const created = await plane.create(job(name, NAMED, {}, { suspend: true }), { as: TENANT });
  await plane.patch(created, { spec: { suspend: false, template: { metadata: { labels: MARKED } } } }, { as: KUEUE });
  const [started] = await plane.pods('team', 1, `job-name=${name}`);
  await plane.waitFor('the Job to count its pod', async () => (await plane.get(created)).status.active);
  return { created, started };
}

test('the server stores every kind of queue object just as it was emitted', async () => {
  expect(new Set(queueObjects.map(({ kind }) => kind))).toEqual(
    new Set(['ResourceFlavor', 'Cohort', 'ClusterQueue', 'LocalQueue', 'WorkloadPriorityClass']),
  );
  for (const object of queueObjects) {
    const { spec, value } = await plane.get(object);
    expect({ spec, value }).toEqual({ spec: object.spec, value: object.value });
  }
});

describe('a new pod', () => {
  const gated = { ...PLACED, schedulingGates: [GATE] };

  test.each<[string, string, Identity, object, object]>([
    ['allowed', 'that Kueue has gated', TENANT, NAMED, gated],
    ['allowed', 'that asks for no device and names no queue', TENANT, {}, {}],
    ['queue', 'that names no queue', TENANT, {}, PLACED],
    ['queue', 'that is gated and names no queue', TENANT, {}, gated],
    ['queue', 'that names the queue of another pool', TENANT, { [QUEUE]: 'team.serve' }, gated],
    ['queue', 'that Kueue has not gated', TENANT, NAMED, PLACED],
    [
      'queue',
      "with only a gate of the tenant's own",
      TENANT,
      NAMED,
      { ...PLACED, schedulingGates: [{ name: 'example.com/mine' }] },
    ],
    ['queue', 'with a forged mark of admission', TENANT, { ...NAMED, ...MARKED }, PLACED],
    ['queue', 'that is gated, with a forged mark', TENANT, { ...NAMED, ...MARKED }, gated],
    ['queue', 'that asks only for RDMA and names no queue', TENANT, {}, { ...PLACED, limits: { 'rdma/hca': 1 } }],
    ['allowed', 'of a Deployment, gated', controller('replicaset'), NAMED, gated],
    ['queue', 'of a Deployment, with a forged mark', controller('replicaset'), { ...NAMED, ...MARKED }, PLACED],
    ['allowed', 'of an admitted Job', controller('job'), MARKED, PLACED],
    ['queue', 'of a Job that was never admitted', controller('job'), NAMED, PLACED],
    [
      'queue',
      "of a Job that another pool's queue admitted",
      controller('job'),
      { ...NAMED, [MARK]: 'team.serve' },
      PLACED,
    ],
    ['allowed', "of an operator's admitted job", OPERATOR, { ...NAMED, ...MARKED }, PLACED],
    ['queue', 'of an operator, with a mark but no label for Kueue to see', OPERATOR, MARKED, PLACED],
    ['allowed', 'that stops within ten minutes', TENANT, NAMED, { ...gated, terminationGracePeriodSeconds: 600 }],
    ['queue', 'that would outlast its preemption', TENANT, NAMED, { ...gated, terminationGracePeriodSeconds: 601 }],
  ])('gets "%s" if it is one %s', async (expected, _, as, labels, spec) => {
    expect(await creating(gpuPod('probe', labels, spec), as)).toBe(expected);
  });

  test('is told which label it lacks', async () => {
    expect((await plane.try.create(gpuPod('probe', {}), { as: TENANT })).message).toContain(
      `add the label ${QUEUE}: team.train`,
    );
  });
});

test("a gated pod that only names its queue runs once Kueue has placed it, on that queue's pool and at no one else's word", async () => {
  const held = await plane.create(gpuPod('held', NAMED, { ...ASKING, schedulingGates: [GATE] }), { as: TENANT });
  expect(await plane.scheduled('team', 'held')).toBeUndefined();
  expect(await patching(held, release(held, 'train'), TENANT)).toBe('queue');
  expect(await patching(held, { spec: { schedulingGates: null } }, KUEUE)).toBe('pin-pool');
  expect(await patching(held, release(held, 'serve'), KUEUE)).toBe('pool-priority-class');

  await plane.patch(held, release(held, 'train'), { as: KUEUE });
  expect(await plane.bound('team', 'held')).toBe('train-1');
});

test('a pod that no queue has admitted keeps its gate, even against Kueue, until it is being deleted', async () => {
  const held = await plane.create(
    gpuPod('waiting', NAMED, { ...PLACED, schedulingGates: [GATE] }, { finalizers: ['kueue.x-k8s.io/managed'] }),
    { as: TENANT },
  );
  const ungate = { spec: { schedulingGates: null } };
  expect(await patching(held, { metadata: { labels: MARKED } }, TENANT)).toBe('queue');
  expect(await patching(held, ungate, KUEUE)).toBe('queue');
  await plane.delete(held, { as: TENANT });
  expect(await patching(held, ungate, KUEUE)).toBe('allowed');
});

test("a tenant may lift a gate of its own while Kueue's stays", async () => {
  const held = await plane.create(
    gpuPod('twice', NAMED, { ...PLACED, schedulingGates: [{ name: 'example.com/mine' }, GATE] }),
    { as: TENANT },
  );
  expect(await patching(held, { spec: { schedulingGates: [GATE] } }, TENANT)).toBe('allowed');
  expect(await patching(held, { spec: { schedulingGates: [{ name: 'example.com/mine' }] } }, TENANT)).toBe('queue');
});

describe('an admitted pod', () => {
  const running = ref('Pod', 'running', 'team');

  beforeAll(async () => {
    const labels = { ...NAMED, 'kueue.x-k8s.io/managed': 'true' };
    const held = await plane.create(
      gpuPod('running', labels, { ...ASKING, schedulingGates: [GATE] }, { finalizers: ['kueue.x-k8s.io/managed'] }),
      { as: TENANT },
    );
    await plane.patch(held, release(held, 'train'), { as: KUEUE });
    await plane.bound('team', 'running');
  });

  test.each([
    ['allowed', { labels: { version: 'two' }, annotations: { note: 'mine' } }],
    ['allowed', { labels: { 'kueue.x-k8s.io/priority-class': 'urgent' } }],
    ['allowed', { finalizers: null }],
    ['queue', { labels: { 'kueue.x-k8s.io/managed': null } }],
    ['queue', { labels: { [MARK]: null } }],
    ['queue', { annotations: { 'kueue.x-k8s.io/pod-group-name': 'elsewhere' } }],
    ['queue', { ownerReferences: [{ apiVersion: 'batch/v1', kind: 'Job', name: 'other', uid: '1' }] }],
  ])('gets "%s" when its tenant patches in %j', async (expected, metadata) => {
    expect([await patching(running, { metadata }, TENANT), await patching(running, { metadata }, KUEUE)]).toEqual([
      expected,
      'allowed',
    ]);
  });

  test.each([
    [undefined, 'allowed'],
    [600, 'allowed'],
    [601, 'queue'],
  ])('deleted or evicted with a grace of %s gets "%s"', async (gracePeriodSeconds, expected) => {
    const options = { as: TENANT, dryRun: true };
    const body = {
      apiVersion: 'policy/v1',
      kind: 'Eviction',
      metadata: running.metadata,
      deleteOptions: { gracePeriodSeconds, dryRun: ['All'] },
    };
    expect(outcome(await plane.try.delete(running, { ...options, gracePeriodSeconds }))).toBe(expected);
    expect(outcome(await plane.try.create(running, { ...options, subresource: 'eviction', body }))).toBe(expected);
  });
});

describe('a Job', () => {
  test("cannot be given Kueue's mark by its tenant, directly or through a CronJob", async () => {
    for (const as of [TENANT, controller('cronjob')]) {
      expect([await creating(job('probe', NAMED), as), await creating(job('probe', NAMED, MARKED), as)]).toEqual([
        'allowed',
        'queue',
      ]);
    }
    const waiting = await plane.create(job('waiting', NAMED, {}, { suspend: true }), { as: TENANT });
    expect(await patching(waiting, { spec: { template: { metadata: { labels: MARKED } } } }, TENANT)).toBe('queue');
    expect(await patching(waiting, { spec: { parallelism: 3 } }, TENANT)).toBe('allowed');
  });

  test('that its tenant resumes ahead of the queue gets no pods', async () => {
    const waiting = await plane.create(job('impatient', NAMED, NAMED, { suspend: true }), { as: TENANT });
    await plane.patch(waiting, { spec: { suspend: false } }, { as: TENANT });
    await plane.waitFor('its pod to be refused', async () =>
      (await plane.list('Event', { namespace: 'team' })).some(
        ({ involvedObject, message }) => involvedObject.name === 'impatient' && message.includes('[queue]'),
      ),
    );
    expect(await plane.list('Pod', { labelSelector: 'job-name=impatient' })).toEqual([]);
  });

  test('that Kueue admits runs, and its tenant cannot take it or its pods out of the queue', async () => {
    const { created, started } = await admittedJob('admitted');
    expect(await plane.bound('team', started.metadata.name)).toBe('train-1');
    expect(
      await patching(started, { metadata: { labels: { 'batch.kubernetes.io/controller-uid': null } } }, TENANT),
    ).toBe('queue');
    expect(await patching(created, { metadata: { labels: { [QUEUE]: null } }, spec: { suspend: true } }, TENANT)).toBe(
      'queue',
    );
    expect(
      await patching(
        created,
        { metadata: { ownerReferences: [{ apiVersion: 'batch/v1', kind: 'Job', name: 'other', uid: '1' }] } },
        TENANT,
      ),
    ).toBe('queue');
    expect(await patching(created, { spec: { parallelism: 2 } }, TENANT)).toBe('queue');
    expect(await patching(created, { metadata: { labels: { note: 'mine' } }, spec: { parallelism: 0 } }, TENANT)).toBe(
      'allowed',
    );

    await plane.patch(created, { spec: { suspend: true } }, { as: TENANT });
    expect(await patching(created, { spec: { suspend: false } }, TENANT)).toBe('queue');
    expect(await patching(created, { spec: { suspend: false } }, KUEUE)).toBe('allowed');
  });

  test('that runs can be deleted only with its pods', async () => {
    const { created } = await admittedJob('deleted');
    const deleting = async (query: string) =>
      outcome(await plane.request('DELETE', `/apis/batch/v1/namespaces/team/jobs/deleted${query}`, { as: TENANT }));
    expect([await deleting(''), await deleting('?propagationPolicy=Orphan')]).toEqual(['queue', 'queue']);
    await plane.delete(created, { as: TENANT });
    await plane.waitFor('its pod to be stopped', async () =>
      (await plane.list('Pod', { labelSelector: 'job-name=deleted' })).every(
        ({ metadata }) => metadata.deletionTimestamp,
      ),
    );
  });
});

describe('a mixed fleet', () => {
  const GPU = { 'nvidia.com/gpu': 1 };
  const PRODUCT = 'nvidia.com/gpu.product';
  const [A100, L4] = ['NVIDIA-A100-SXM4-40GB', 'NVIDIA-L4'];
  const tolerating = (...values: string[]) => ({
    limits: GPU,
    tolerations: values.map((value) => ({ key: PRODUCT, value })),
  });
  const member = (group: string) => ({ user: 'someone', groups: [group, 'system:authenticated'] });
  const AS = {
    notebooks: member('students'),
    serving: adminOf('serving'),
    climate: member('climate'),
    lab: adminOf('lab'),
  };

  beforeAll(async () => {
    const [fleet] = loadExample('mixed-fleet').clusters;
    const lab = team(fleet, 'lab', { adminRole: 'edit', allowedPriorityClasses: ['low'] });
    const [a100, l4] = ['a100', 'l4'].map((name) => fleet.node.findChild(name) as WholeGpuPool);
    a100.grant(lab, { gpus: 1 });
    l4.grant(lab, { gpus: 1, isDefault: true });
    await plane.reset();
    await plane.create({ ...ref('PriorityClass', 'low'), value: -1 });
    await deploy(plane, fleet);
  });

  const requiring = (...values: string[]) => ({
    affinity: {
      nodeAffinity: {
        requiredDuringSchedulingIgnoredDuringExecution: {
          nodeSelectorTerms: [{ matchExpressions: [{ key: PRODUCT, operator: 'In', values }] }],
        },
      },
    },
  });
  const queued = (limits: object) => ({ limits: { ...GPU, ...limits }, schedulingGates: [GATE] });

  test.each<[string, keyof typeof AS, string, object, string?]>([
    ['allowed', 'notebooks', 'tolerates its pool and has no selector', tolerating(L4)],
    ['pin-pool', 'notebooks', 'also tolerates a pool that was not granted', tolerating(L4, A100)],
    [
      'pin-pool',
      'notebooks',
      'tolerates every product',
      { limits: GPU, tolerations: [{ key: PRODUCT, operator: 'Exists' }] },
    ],
    ['pin-pool', 'notebooks', 'tolerates nothing', tolerating()],
    [
      'allowed',
      'notebooks',
      'is on an unqueued pool and stops slowly',
      { ...tolerating(L4), terminationGracePeriodSeconds: 3600 },
    ],
    [
      'allowed',
      'lab',
      'tolerates its default pool, with a class that it is allowed',
      { ...tolerating(L4), priorityClassName: 'low' },
    ],
    [
      'allowed',
      'lab',
      "tolerates its other pool, with that pool's class",
      { ...tolerating(A100), priorityClassName: 'gpu-tenancy-pool-a100' },
    ],
    ['pool-priority-class', 'lab', 'tolerates pools of two quotas', tolerating(L4, A100)],
    [
      'pool-priority-class',
      'lab',
      'does so with the class of one',
      { ...tolerating(L4, A100), priorityClassName: 'gpu-tenancy-pool-a100' },
    ],
    ['allowed', 'serving', 'tolerates both pools of its group', tolerating(L4, A100)],
    [
      'allowed',
      'serving',
      'requires its group, whatever it tolerates',
      { ...tolerating(L4, 'NVIDIA-H100-80GB-HBM3'), ...requiring(A100, L4) },
    ],
    [
      'pin-pool',
      'serving',
      'could leave its group',
      { ...tolerating(L4, 'NVIDIA-H100-80GB-HBM3'), ...requiring(L4, 'NVIDIA-H100-80GB-HBM3') },
    ],
    ['allowed', 'climate', 'asks for RoCE through the default queue', queued({ 'nvidia.com/roce_gdr': 1 }), 'default'],
    [
      'ungranted-resource',
      'climate',
      'asks for a card that was not declared',
      queued({ 'nvidia.com/hostdev': 1 }),
      'default',
    ],
    [
      'ungranted-resource',
      'notebooks',
      'asks for RoCE without a grant',
      { ...tolerating(L4), limits: { 'nvidia.com/roce_gdr': 1 } },
    ],
    ['queue', 'climate', 'names no queue, as if Kueue were not running', queued({})],
  ])('says "%s" to a pod of %s that %s', async (expected, namespace, _, spec, queue = '') => {
    const { metadata, ...rest } = pod(namespace, 'probe', { ...spec });
    expect(
      await creating({ ...rest, metadata: { ...metadata, labels: queue ? { [QUEUE]: queue } : {} } }, AS[namespace]),
    ).toBe(expected);
  });

  test('a pod without a selector lands on the pool that it tolerates, and cannot come to tolerate another', async () => {
    const created = await plane.create(pod('lab', 'notebook', tolerating(L4)), { as: AS.lab });
    expect(await plane.bound('lab', 'notebook')).toMatch(/^l4-/);
    const adding = (key: string) =>
      patching(created, { spec: { tolerations: [...created.spec.tolerations, { key, value: A100 }] } }, AS.lab);
    expect([await adding('example.com/spot'), await adding(PRODUCT)]).toEqual(['allowed', 'pin-pool']);
  });

  test('only the role admin hands out rights', async () => {
    const binding = (namespace: string) => ({
      ...ref('RoleBinding', 'friend', namespace),
      roleRef: { kind: 'ClusterRole', name: 'view' },
      subjects: [{ kind: 'ServiceAccount', name: 'default' }],
    });
    expect(await creating(binding('notebooks'), adminOf('instructors'))).toBe('allowed');
    expect(await creating(binding('notebooks'), AS.notebooks)).toMatch(/cannot create resource/);
    expect(await creating(binding('lab'), AS.lab)).toMatch(/cannot create resource/);
  });

  test.each([
    [{}, true],
    [{ [QUEUE]: 'elsewhere' }, false],
  ])('a Job with the labels %j draws a warning only if its pods would be refused', async (labels, isSound) => {
    const template = { spec: { ...pod('climate', 'job', { limits: GPU }).spec, restartPolicy: 'Never' } };
    const stock = { ...ref('Job'), metadata: { name: 'stock', namespace: 'climate', labels }, spec: { template } };
    const { warnings } = await plane.try.create(stock, { as: AS.climate, dryRun: true });
    expect(warnings.length === 0).toBe(isSound);
  });
});
