// What holds while a declaration changes under tenants that are at work.
import { App, Size } from 'cdk8s';
import { auditAgainst, objectsOf, runOn } from './commands';
import { perform, stepsOf, sync, TOOLS } from './fixtures/gitops-tools';
import { ControlPlane, KubeObject, ofKind, pod, ref, sharedControlPlane } from './harness';
import { deploy } from './support';
import {
  Allocation,
  GpuCluster,
  GpuClusterProps,
  GpuModel,
  GpuTenantProps,
  Nodes,
  SharedTimeSlicedPool,
} from '../../src';
import { refusingRule } from '../../src/admission/probes';
import { planOf } from '../../src/commands/plan';
import { readManifests } from '../../src/kube/files';
import { synthesizedFrom } from '../../src/releases/synthesized';
import { DECLARATIONS } from '../released/0.1.0/declarations';
import { releasedFile } from '../released/support';
import { adminOf, newCluster, synth, team, wholePool } from '../support/declare';

let plane: ControlPlane;
let serial = 0;
beforeAll(async () => {
  plane = await sharedControlPlane();
});
afterEach(() => plane.reset());

type Tenant = GpuTenantProps & { x?: number; y?: number; defaultPool?: string };

function declared(tenants: Record<string, Tenant>, props: Partial<GpuClusterProps> = {}): GpuCluster {
  const cluster = newCluster(props);
  const pools = { x: wholePool(cluster, 'x'), y: wholePool(cluster, 'y') };
  for (const [name, { x, y, defaultPool, ...tenantProps }] of Object.entries(tenants)) {
    const tenant = team(cluster, name, tenantProps);
    Object.entries({ x, y }).forEach(
      ([pool, gpus]) => gpus && pools[pool].grant(tenant, { gpus, isDefault: pool === defaultPool }),
    );
  }
  return cluster;
}

/** Deploys a declaration, and returns a function that moves the cluster on to another. */
async function running(tenants: Record<string, Tenant>, props: Partial<GpuClusterProps> = {}) {
  let { objects } = await deploy(plane, declared(tenants, props));
  return async (next: Record<string, Tenant>, nextProps = props) => {
    const before = objects;
    objects = synth(declared(next, nextProps));
    await sync(plane, before, objects);
    return objects;
  };
}

const on = (pool: string, key = 'gpu-tenancy/pool') => ({
  nodeSelector: { 'gpu-tenancy/pool': pool },
  tolerations: [{ key, value: pool, effect: 'NoSchedule' }],
});
const gpuPod = (namespace: string, pool: string, more = {}) =>
  pod(namespace, `p${serial++}`, { limits: { 'nvidia.com/gpu': 1 }, ...on(pool), ...more });
const classOf = (pool: string) => ({ priorityClassName: `gpu-tenancy-pool-${pool}` });
const verdictOf = ({ ok, message }: { ok: boolean; message: string }) =>
  ok ? 'allowed' : (refusingRule(message) ?? message);
const attempt = async (object: KubeObject, dryRun = true) =>
  verdictOf(await plane.try.create(object, { as: adminOf(object.metadata.namespace), dryRun }));

/** How many more pods the tenant gets. */
async function take(make: () => KubeObject): Promise<number> {
  let count = 0;
  while (count < 9 && (await attempt(make(), false)) === 'allowed') count++;
  return count;
}

async function audited(objects: KubeObject[], id: string) {
  const { findings, gaps } = await auditAgainst(plane, objects);
  expect(gaps).toEqual([]);
  return (wanted = id) => findings.filter((finding) => finding.id === wanted).flatMap(objectsOf);
}

test('a cap holds, and workloads go on, while a second grant comes and goes', async () => {
  const change = await running({ a: { x: 2 }, b: { x: 2 } });
  expect(await take(() => gpuPod('a', 'x'))).toBe(2);

  await change({ a: { x: 2, y: 3, defaultPool: 'x' }, b: { x: 2 } });
  for (const more of [{}, classOf('x'), classOf('y')]) {
    expect(await take(() => gpuPod('a', 'x', more))).toBe(0);
  }
  await change({ a: { x: 2, y: 3 }, b: { x: 2 } });
  expect(await take(() => gpuPod('a', 'x', classOf('x')))).toBe(0);
  expect(await take(() => gpuPod('b', 'x'))).toBe(2);

  await plane.deletePods('a');
  await change({ a: { x: 2 }, b: { x: 2 } });
  expect(await take(() => gpuPod('a', 'x', classOf('x')))).toBe(2);
});

test("an apply that stops after any step, in any tool's order, lifts no cap", async () => {
  const { objects: one } = await deploy(plane, declared({ a: { x: 3, defaultPool: 'x' } }));
  const two = synth(declared({ a: { x: 3, y: 1, defaultPool: 'x' } }));
  const asking = (pool: string, gpus: number) =>
    attempt(gpuPod('a', pool, { limits: { 'nvidia.com/gpu': gpus }, ...classOf(pool) }));
  const none = synth(declared({}));
  for (const tool of TOOLS) {
    for (const [before, after] of [
      [one, two],
      [two, none],
      [none, two],
      [two, one],
    ]) {
      for (const step of stepsOf(tool, before, after)) {
        await perform(plane, [step]);
        await plane.quotasSettled();
        expect([tool, step.verb, step.object.metadata.name, await asking('x', 4), await asking('y', 2)]).not.toContain(
          'allowed',
        );
      }
      await plane.waitFor(
        'the change to act',
        async () =>
          ((await asking('x', 3)) === 'allowed') === (after !== none) &&
          ((await asking('y', 1)) === 'allowed') === (after === two),
      );
    }
  }
});

test('under DRA, the pods that a removed tenant had waiting over its cap take nothing', async () => {
  const change = await running({ a: { x: 1 }, b: { x: 1 } }, { allocation: Allocation.DRA });
  const claiming = (namespace: string) =>
    pod(namespace, `p${serial++}`, {
      ...on('x'),
      resourceClaims: [{ name: 'gpu', resourceClaimTemplateName: `gpu.${namespace}.x.gpu` }],
    });
  const claims = (namespace: string) => plane.list('ResourceClaim', { namespace });
  await Promise.all([1, 2, 3].map(() => plane.create(claiming('a'), { as: adminOf('a') })));
  await plane.waitFor('the first claim', async () => (await claims('a')).length === 1);

  // The template outlasts the quota, as it does for a moment in every prune.
  await plane.delete(ref('ResourceQuota', 'a-quota', 'a'));
  await plane.policiesSettled();
  await Promise.all(
    (await plane.list('Pod', { namespace: 'a' })).map((each) =>
      plane.patch(each, { metadata: { labels: { again: 'now' } } }),
    ),
  );
  await plane.waitFor('the claim controller to be refused', async () =>
    (await plane.list('Event', { namespace: 'a' })).some(({ message }) => message.includes('gpu-tenancy-new-claims')),
  );
  await plane.apply(ofKind(await change({ a: { x: 1 }, b: { x: 1 } }), 'ResourceQuota'));
  await change({ b: { x: 1 } });
  await plane.create(claiming('b'), { as: adminOf('b') });
  await plane.waitFor("a neighbour's claim", async () => (await claims('b')).length === 1);
  expect(await claims('a')).toHaveLength(1);
});

test('a backup that is restored under another name gets no pod', async () => {
  const { objects } = await deploy(plane, declared({ a: { x: 2 } }));
  const renamed = ({ kind, metadata }: KubeObject) =>
    kind === 'Namespace' ? { name: 'copy' } : { namespace: 'copy', name: metadata.name };
  await plane.install(
    objects
      .filter(({ metadata }) => [metadata.name, metadata.namespace].includes('a'))
      .map((object) => ({ ...object, metadata: { ...object.metadata, ...renamed(object) } })),
  );
  expect(verdictOf(await plane.try.create(gpuPod('copy', 'x'), { dryRun: true }))).toBe('inactive-tenant');
  expect(await attempt(gpuPod('a', 'x'))).toBe('allowed');
  expect((await audited(objects, 'object-left-over'))()).toContain('ResourceQuota copy/a-quota');
});

test('the people of a suspended or removed tenant can delete, and cannot write or connect', async () => {
  const change = await running({ a: { x: 4, allowDelegation: true } });
  const as = { user: 'a-admin', groups: ['system:authenticated'] };
  const roleRef = { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'admin' };
  await plane.create(
    { ...ref('RoleBinding', 'self', 'a'), roleRef, subjects: [{ kind: 'User', name: as.user }] },
    { as: adminOf('a') },
  );
  const worker = await plane.create(gpuPod('a', 'x'), { as: adminOf('a') });
  const held = await plane.create({
    ...ref('ConfigMap'),
    metadata: { name: 'held', namespace: 'a', finalizers: ['example.com/hold'] },
  });
  await plane.bound('a', worker.metadata.name);
  await plane.policiesSettled();
  const options = { as, dryRun: true };
  const connect = async (subresource: string) => {
    const verdict = verdictOf(
      await plane.request('POST', `/api/v1/namespaces/a/pods/${worker.metadata.name}/${subresource}`, { as }),
    );
    // No kubelet answers, so an admitted connection fails later.
    return verdict === 'inactive-tenant' || /forbidden/i.test(verdict) ? verdict : 'allowed';
  };
  const closing = async () => [
    await connect('exec?command=sh&stdout=true'),
    await connect('attach?stdout=true'),
    await connect('portforward?ports=80'),
    ...(
      await Promise.all([
        plane.try.patch(worker, { spec: { containers: [{ ...worker.spec.containers[0], image: 'other' }] } }, options),
        plane.try.create(
          {
            ...ref('NetworkPolicy', 'open', 'a'),
            spec: { podSelector: {}, ingress: [{ from: [{ podSelector: {} }] }] },
          },
          options,
        ),
        plane.try.create({ ...ref('Secret', 'new', 'a') }, options),
        plane.try.patch(held, { metadata: { finalizers: null }, data: { smuggled: 'in' } }, options),
      ])
    ).map(verdictOf),
  ];
  const staying = async () =>
    (
      await Promise.all([
        plane.try.delete(worker, options),
        plane.try.create(worker, {
          ...options,
          subresource: 'eviction',
          body: { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name: worker.metadata.name } },
        }),
        plane.try.patch(held, { metadata: { finalizers: null } }, options),
        plane.try.create(ref('Secret', 'platforms', 'a'), { dryRun: true }),
      ])
    ).map(verdictOf);

  for (const [tenants, expected] of [
    [{ a: { x: 4, suspended: true } }, 'inactive-tenant'],
    [{ a: { x: 4 } }, 'allowed'],
    [{}, 'inactive-tenant'],
  ] as const) {
    const objects = await change(tenants);
    expect(await closing()).toEqual(Array(7).fill(expected));
    expect(await staying()).toEqual(Array(4).fill('allowed'));
    expect((await plane.try.create(gpuPod('a', 'x'), { dryRun: true })).ok).toBe(expected === 'allowed');
    if (!('a' in tenants)) {
      expect((await audited(objects, 'tenant-left-over'))()).toEqual([
        `Pod a/${worker.metadata.name}`,
        'RoleBinding a/self',
      ]);
    }
  }

  await plane.patch(held, { metadata: { finalizers: null } }, { as });
  await plane.deletePods('a');
  await plane.patch(ref('Namespace', 'a'), { metadata: { annotations: { 'gpu-tenancy/delete': 'a' } } });
  await plane.delete(ref('Namespace', 'a'));
  await plane.waitFor('the namespace to go', async () => !(await plane.try.get(ref('Namespace', 'a'))).ok);
});

test('what outlives an exception or a prefix cannot grow or block a drain, and audit and verify name it', async () => {
  const quota = { memory: Size.gibibytes(8), memoryLimit: Size.gibibytes(8), ephemeralStorage: Size.gibibytes(10) };
  const change = await running({ a: { x: 2, allowNodePorts: true }, b: { x: 1, y: 1, quota } });
  const as = adminOf('a');
  const service = await plane.create(
    { ...ref('Service', 'door', 'a'), spec: { type: 'NodePort', selector: { app: 'one' }, ports: [{ port: 80 }] } },
    { as },
  );
  const worker = gpuPod('a', 'x');
  await plane.create({ ...worker, metadata: { ...worker.metadata, labels: { app: 'one' } } }, { as });
  await plane.bound('a', worker.metadata.name);
  for (const [name, app] of [
    ['never', 'one'],
    ['elsewhere', 'none'],
  ]) {
    const spec = { maxUnavailable: 0, selector: { matchLabels: { app } } };
    await plane.create(
      { apiVersion: 'policy/v1', kind: 'PodDisruptionBudget', metadata: { name, namespace: 'a' }, spec },
      { as },
    );
  }
  const template = { metadata: { labels: { app: 'agent' } }, spec: { ...pod('', '').spec, schedulerName: 'none' } };
  await plane.create({
    ...ref('DaemonSet', 'agent', 'default'),
    spec: { selector: { matchLabels: { app: 'agent' } }, template },
  });

  const objects = await change({ a: { x: 2 }, b: { x: 1, y: 1, quota } }, { nodeTaintPrefix: 'example.com' });
  const patching = async (spec: object) => verdictOf(await plane.try.patch(service, { spec }, { as, dryRun: true }));
  expect([await patching({ selector: { app: 'two' } }), await patching({ type: 'ClusterIP' })]).toEqual([
    'node-port',
    'allowed',
  ]);
  const tolerating = (pool: string) => attempt(pod('a', 'cpu', { tolerations: on(pool).tolerations }));
  expect([await tolerating('y'), await tolerating('x')]).toEqual(['foreign-pool', 'allowed']);

  const stored = await plane.get(worker);
  const owned = (kind: string) => ({
    metadata: { ownerReferences: [{ apiVersion: 'apps/v1', kind, name: 'any', uid: 'any' }] },
  });
  const cordon = { key: 'node.kubernetes.io/unschedulable', operator: 'Exists' };
  expect(
    (
      await Promise.all([
        plane.try.patch(worker, owned('DaemonSet'), { as, dryRun: true }),
        plane.try.patch(worker, { spec: { tolerations: [...stored.spec.tolerations, cordon] } }, { as, dryRun: true }),
        plane.try.delete(worker, { as, dryRun: true, gracePeriodSeconds: 1e8 }),
        plane.try.patch(worker, owned('ReplicaSet'), { as, dryRun: true }),
        plane.try.delete(worker, { as, dryRun: true, gracePeriodSeconds: 3600 }),
      ])
    ).map(verdictOf),
  ).toEqual(['drain', 'drain', 'drain', 'allowed', 'allowed']);

  const sized = (resources: object) =>
    attempt(pod('b', 'cpu', { containers: [{ name: 'main', image: 'workload', resources }] }));
  expect([
    await sized({}),
    await sized({ requests: { memory: '1Gi' }, limits: { memory: '1Ti' } }),
    await sized({ requests: { 'ephemeral-storage': '1Ti' } }),
  ]).toEqual(['allowed', 'quota', 'quota']);

  const named = await audited(objects, 'exception-outlived');
  expect(named()).toEqual(['Service a/door']);
  expect(named('drain-blocked')).toEqual([`Pod a/${worker.metadata.name}`, 'PodDisruptionBudget a/never']);
  expect(named('agent-misses-pools')).toContain('DaemonSet default/agent');
  expect(named('node-taint-missing')).toEqual(expect.arrayContaining(['Node x-1', 'Node y-1']));

  const pools = async (name: string) =>
    (await plane.get(ref('Namespace', name))).metadata.annotations['gpu-tenancy/pools'];
  await plane.patch(ref('Namespace', 'a'), { metadata: { annotations: { 'gpu-tenancy/pools': await pools('b') } } });
  await plane.delete(ref('ResourceQuota', 'b.y', 'b'));
  await plane.policiesSettled();
  const { findings } = await runOn(plane, 'verify', '--quiet');
  expect(findings.map(({ id, message }) => `${id} ${message}`)).toEqual(
    expect.arrayContaining([
      expect.stringMatching(/^foreign-pool tenant a: .*copy the toleration.*opens pool y/),
      expect.stringMatching(/^quota tenant b: .*one more than was granted.*b\.y is missing/),
    ]),
  );
});

test('under mutation, audit names the pod that keeps the default from moving, and not its replacement', async () => {
  const change = await running({ a: { x: 1, y: 1, defaultPool: 'x' } }, { mutation: true });
  const {
    metadata: { name },
  } = await plane.create(gpuPod('a', 'x'), { as: adminOf('a') });
  const moved = { a: { x: 1, y: 1, defaultPool: 'y' } };
  const objects = synth(declared(moved, { mutation: true }));
  expect((await audited(objects, 'pod-uncounted'))()).toEqual([`Pod a/${name}`]);

  await plane.deletePods('a');
  await change(moved);
  expect(await take(() => gpuPod('a', 'x'))).toBe(1);
  expect((await audited(objects, 'pod-uncounted'))()).toEqual([]);
});

test('audit names a claim and a template once their device class is withdrawn', async () => {
  const allowedDeviceClasses = ['nic.example.com'];
  const change = await running({ a: { x: 1, allowedDeviceClasses }, b: { x: 1, allowedDeviceClasses } });
  const spec = { devices: { requests: [{ name: 'nic', exactly: { deviceClassName: allowedDeviceClasses[0] } }] } };
  for (const tenant of ['a', 'b']) {
    await plane.create({ ...ref('ResourceClaim', 'nic', tenant), spec }, { as: adminOf(tenant) });
    await plane.create({ ...ref('ResourceClaimTemplate', 'nic', tenant), spec: { spec } }, { as: adminOf(tenant) });
  }

  const named = await audited(await change({ a: { x: 1 }, b: { x: 1, allowedDeviceClasses } }), 'exception-outlived');
  expect(named().sort()).toEqual(['ResourceClaim a/nic', 'ResourceClaimTemplate a/nic']);
});

test('verify fails a tenant whose quota of shares was raised, and only that one', async () => {
  const cluster = newCluster();
  const pool = new SharedTimeSlicedPool(cluster, 'dev', {
    gpu: GpuModel.L4,
    gpusPerNode: 2,
    nodes: Nodes.named(['dev-1']),
    replicas: 4,
  });
  ['a', 'b'].forEach((name) => pool.grant(team(cluster, name, { trustDomain: 'staff' }), { shares: 4 }));
  await deploy(plane, cluster);

  await plane.patch(ref('ResourceQuota', 'a-quota', 'a'), {
    spec: { hard: { 'requests.nvidia.com/gpu.shared': '1000' } },
  });
  await plane.quotasSettled();
  const { code, findings } = await runOn(plane, 'verify', '--quiet');
  expect({ code, findings }).toMatchObject({
    code: 1,
    findings: [{ id: 'quota', message: expect.stringMatching(/^tenant a: .*gpu\.shared/) }],
  });
});

test("the released version's output is upgraded in place, under running pods", async () => {
  const cluster = DECLARATIONS.company(new App());
  const [released, current] = [readManifests([releasedFile('company')]) as KubeObject[], synth(cluster)];
  await deploy(plane, cluster, released);
  const workloads = [
    // The released version gave this pod its pool's class, which the default grant no longer needs.
    gpuPod('search', 'training', classOf('training')),
    gpuPod('search', 'spare', classOf('spare')),
    gpuPod('search', 'inference', { limits: { 'nvidia.com/mig-1g.10gb': 1 } }),
    gpuPod('search', 'dev', { limits: { 'nvidia.com/gpu.shared': 1 } }),
    gpuPod('lab', 'training'),
    gpuPod('fraud', 'fraud'),
  ].map(({ metadata: { name, namespace }, spec }) => ({
    ...ref('ReplicaSet', name, namespace),
    spec: { selector: { matchLabels: { name } }, template: { metadata: { labels: { name } }, spec } },
  }));
  const scaledTo = (replicas: number) =>
    Promise.all(
      workloads.map(async (workload) => {
        const { name, namespace } = workload.metadata;
        await plane.patch(
          workload,
          { ...workload, spec: { ...workload.spec, replicas } },
          { type: 'apply', as: adminOf(namespace) },
        );
        return Promise.all(
          (await plane.pods(namespace, replicas, `name=${name}`)).map(({ metadata }) =>
            plane.bound(namespace, metadata.name),
          ),
        );
      }),
    );
  const nodes = await scaledTo(1);

  for (const step of stepsOf('kubectl', released, current)) {
    await perform(plane, [step]);
  }
  await plane.policiesSettled();
  expect((await scaledTo(2)).map(({ length }) => length)).toEqual(nodes.map(() => 2));
  expect(await attempt(gpuPod('search', 'training'))).toBe('quota');

  const marks = (objects: KubeObject[]) =>
    objects
      .filter(({ kind, metadata }) => /^Node/.test(kind) || /^gpu-tenancy-(mig|device-plugin)$/.test(metadata.name))
      .map(({ metadata, spec, data }) =>
        JSON.stringify([metadata.name, { ...metadata.labels, 'gpu-tenancy/stage': '' }, spec, data]),
      )
      .sort();
  expect(marks(current)).toEqual(marks(released));
  const { changes } = planOf(synthesizedFrom('old', released), synthesizedFrom('new', current));
  expect(changes.filter(({ impact }) => impact === 'weakening')).toEqual([]);
  expect(changes.map(({ message }) => message)).toContainEqual(
    expect.stringMatching(/^the rule drain now refuses .* allowedDrainBlockers$/),
  );
});
