// No Kueue runs here: the tests write the Workloads that it would.
import { spawnSync } from 'node:child_process';
import { chmodSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ApiObject, Chart, Testing } from 'cdk8s';
import { connectionFlags, scratchFile } from './commands';
import { ControlPlane, KubeObject, pod, ref, schemalessCrd, sharedControlPlane } from './harness';
import { schedulerCaughtUp } from './harness/sentinels';
import { deploy } from './support';
import { Allocation, GpuClusterProps, GpuTenant, Nodes } from '../../src';
import { Kubectl } from '../../src/kube/live/kubectl';
import { widest } from '../commands/usage/support';
import { why } from '../commands/why/support';
import { bundleCli } from '../support/cli';
import { adminOf, newCluster, synth, team, wholePool } from '../support/declare';

const GPU = 'nvidia.com/gpu';
const HOST = 'kubernetes.io/hostname';
const NODES = ['a100-1', 'a100-2', 'a100-3'];

let plane: ControlPlane;

beforeAll(async () => {
  plane = await sharedControlPlane();
});

function declare(props: Partial<GpuClusterProps> = {}) {
  const cluster = newCluster(props);
  const [search, speech] = [team(cluster, 'search'), team(cluster, 'speech')];
  const pool = wholePool(cluster, 'a100', { gpusPerNode: 8, nodes: Nodes.named(NODES) });
  pool.grant(search, { gpus: 12, isDefault: true });
  pool.grant(speech, { gpus: 24 });
  const small = wholePool(cluster, 'small');
  small.grant(search, { gpus: 2 });
  return { cluster, search, speech, small };
}

function placed(tenant: GpuTenant, name: string, options: object, edit: (spec: any) => unknown = () => {}) {
  const { namespace } = tenant;
  const object = new ApiObject(new Chart(Testing.app(), 'workloads', { namespace }), name, pod(namespace, name));
  tenant.place(object, options);
  const json = object.toJson();
  edit(json.spec);
  return json;
}

async function runs(tenant: GpuTenant, name: string, count: number, node: string) {
  await plane.create(placed(tenant, name, { count }, (spec) => (spec.nodeSelector[HOST] = node)));
  expect(await plane.bound(tenant.namespace, name)).toBe(node);
}

async function waits(object: KubeObject) {
  const { metadata } = await plane.create(object);
  expect(await plane.scheduled(metadata.namespace, metadata.name)).toBeUndefined();
}

function workload(kind: string, { metadata: { name, namespace }, spec }: KubeObject, more: object = {}): KubeObject {
  const labels = { app: name };
  const template = { metadata: { labels }, spec: kind === 'Job' ? { ...spec, restartPolicy: 'Never' } : spec };
  const selector = kind === 'Job' ? undefined : { matchLabels: labels };
  return { ...ref(kind, name, namespace), spec: { selector, template, ...more } };
}

/** Sends the requests straight to the server, which spares a start of kubectl for each, and records them. */
async function ask(name: string, { as, format = 'json' }: { as?: string; format?: string } = {}) {
  const requests: string[] = [];
  const spy = jest.spyOn(Kubectl.prototype, 'run').mockImplementation(async ([verb, raw]) => {
    const path = raw.replace('--raw=', '');
    requests.push(
      `${verb} ${decodeURIComponent(path)
        .replace(/limit=\d+&?/, '')
        .replace(/\?$/, '')}`,
    );
    const { ok, status, message, body } = await plane.request('GET', path, { as: as ? adminOf(as) : undefined });
    const reason = ok ? undefined : (body.reason ?? (status === 404 ? 'NotFound' : undefined));
    return { ok, body: JSON.stringify(body), reason, error: message, errorLines: [], warnings: [] };
  });
  try {
    return { ...(await why(name, '-n', 'search', ...connectionFlags(plane), `--format=${format}`)), requests };
  } finally {
    spy.mockRestore();
  }
}

/** The platform's answer, once controllers have acted. It also fits 80 columns. */
async function answer(name: string, cause: string | null, words = '') {
  let last: any;
  const isThere = async () => (last = await ask(name)).cause === cause && last.text.includes(words);
  await plane.waitFor(`the cause ${cause}`, isThere, 20_000).catch(() => {});
  expect(last).toMatchObject({ cause, notes: '', gaps: [], text: expect.stringContaining(words) });
  const { text } = await ask(name, { format: 'text' });
  expect(widest(text)).toBeLessThanOrEqual(80);
  return last;
}

const asTenant = (name: string) => ask(name, { as: 'search' });
const holders = ({ held }: any) => Object.fromEntries(held.by.map(({ name, amount }: any) => [name, amount]));

async function clear() {
  await Promise.all(['search', 'speech'].map((namespace) => plane.deletePods(namespace)));
}

describe('with the device plugin', () => {
  const { cluster, search, speech, small } = declare();
  const gpus = (name: string, count: number, edit?: (spec: any) => unknown) => placed(search, name, { count }, edit);
  let healthy: KubeObject;

  async function setNode(name: string, spec: object = {}, status: object = {}) {
    const { allocatable, conditions } = healthy.status;
    await plane.patch(ref('Node', name), { spec: { taints: healthy.spec.taints, unschedulable: false, ...spec } });
    await plane.patch(ref('Node', name), { status: { allocatable, conditions, ...status } }, { subresource: 'status' });
  }

  /** 15 GPUs are free, and no node has 8. */
  async function scatter() {
    await runs(speech, 'asr', 4, 'a100-2');
    await runs(speech, 'tts', 3, 'a100-3');
    await waits(gpus('train', 8));
  }

  beforeAll(async () => {
    await deploy(plane, cluster);
    healthy = await plane.get(ref('Node', NODES[0]));
  });
  beforeEach(async () => {
    await clear();
    await Promise.all(NODES.map((name) => setNode(name)));
    await schedulerCaughtUp(plane);
    await runs(search, 'serve', 2, 'a100-1');
  });
  // Beside each cause stands a pod that runs.
  afterEach(async () => expect(await asTenant('serve')).toMatchObject({ code: 0, status: 'placed', gaps: [] }));
  afterAll(() => plane.reset());

  test('scattered GPUs, from the one namespace, the nodes of the pool and their pods', async () => {
    await scatter();
    const found = await answer('train', 'scattered');
    expect(found).toMatchObject({
      code: 1,
      facts: ['It asks for 8 GPUs. Free: 15 of 24, at most 6 on one node.'],
      held: { node: 'a100-1', by: [{ name: 'search', amount: 2 }] },
      fix: 'pods on a100-1 give up 2 GPUs, or it asks for at most 6',
    });
    const unfinished = 'status.phase!=Succeeded,status.phase!=Failed';
    expect(found.requests).toEqual([
      'get /api',
      'get /api/v1/namespaces/search/pods/train',
      'get /api/v1/namespaces/search',
      'get /api/v1/nodes?labelSelector=gpu-tenancy/pool=a100',
      ...NODES.map((node) => `get /api/v1/pods?fieldSelector=spec.nodeName=${node},${unfinished}`),
    ]);
    expect(await asTenant('train')).toMatchObject({
      code: 1,
      cause: 'no-room',
      quoted: { words: expect.stringContaining(`3 Insufficient ${GPU}`) },
      gaps: [expect.stringContaining('you may not list nodes')],
    });

    // The advice is true.
    await plane.delete(ref('Pod', 'serve', 'search'), { gracePeriodSeconds: 0 });
    expect(await plane.bound('search', 'train')).toBe('a100-1');
    await runs(search, 'serve', 2, 'a100-2');
  });

  test('a full pool, and who holds it', async () => {
    await Promise.all([runs(speech, 'a', 5, 'a100-1'), runs(speech, 'b', 8, 'a100-2'), runs(speech, 'c', 8, 'a100-3')]);
    await plane.create(workload('Deployment', gpus('rank', 2)));
    const found = await answer('deploy/rank', 'pool-full');
    expect(holders(found)).toEqual({ speech: 21, search: 2 });
    expect(found.facts).toEqual([
      expect.stringContaining('0 on nodes, 1 waiting'),
      'It asks for 2 GPUs. Free: 1 of 24.',
    ]);
  });

  test.each([
    ['is cordoned', { unschedulable: true }, {}],
    [
      'is not ready',
      { taints: 'node.kubernetes.io/unreachable' },
      { conditions: [{ type: 'Ready', status: 'Unknown' }] },
    ],
    ['has the taint example.com/repair:NoSchedule', { taints: 'example.com/repair' }, {}],
    ['advertises 6 of its 8 GPUs', {}, { allocatable: { [GPU]: '6' } }],
  ])('the one node with room %s', async (fault, { taints: key, ...spec }: any, status) => {
    const taints = [...healthy.spec.taints, ...(key ? [{ key, effect: 'NoSchedule' }] : [])];
    await setNode('a100-3', { ...spec, taints }, status);
    await schedulerCaughtUp(plane);
    await runs(speech, 'asr', 4, 'a100-2');
    await waits(gpus('train', 8));
    expect((await answer('train', 'node-down')).facts[0]).toBe(`a100-3 ${fault}.`);
    await setNode('a100-3');
    expect(await plane.bound('search', 'train')).toBe('a100-3');
  });

  test('a tenant does not blame its selector for a node that it cannot see', async () => {
    await setNode('a100-3', { unschedulable: true });
    await schedulerCaughtUp(plane);
    await waits(gpus('pinned', 1, (spec) => (spec.nodeSelector[HOST] = 'a100-3')));
    await answer('pinned', 'node-down', 'a100-3 is cordoned');
    expect(await asTenant('pinned')).toMatchObject({ code: 2, cause: null, quoted: { source: 'The scheduler' } });
  });

  test('selectors, a missing toleration, and a pod larger than a node', async () => {
    await waits(gpus('picky', 1, (spec) => (spec.nodeSelector[HOST] = 'h100-1')));
    await answer('picky', 'selector', 'the nodes have a100-1, a100-2, a100-3 there');
    // Newer schedulers do not name taints, so the other pool's node could be a dead one of this pool.
    const { cause, quoted } = await asTenant('picky');
    expect(cause).toBe(quoted.words.includes('untolerated taint(s)') ? null : 'selector');
    await waits(gpus('bare', 1, (spec) => delete spec.tolerations));
    await answer('bare', 'taint', 'gpu-tenancy/pool=a100:NoSchedule');
    expect((await asTenant('bare')).cause).toBe('taint');
    await waits(gpus('huge', 1, (spec) => (spec.containers[0].resources.requests = { cpu: 5000 })));
    await answer('huge', 'too-large', '5000 CPUs');
  });

  test.each([
    ['cpu', '8', '7', '2', 'It asks for 2 CPUs. a100-2 has 7 GPUs free, but only 1 CPU left.'],
    ['memory', '8Gi', '7Gi', '2Gi', 'It asks for 2Gi of memory. a100-2 has 7 GPUs free, but only 1Gi of memory left.'],
  ])('%s is short where the GPUs are free', async (resource, total, taken, asked, fact) => {
    const asking = (name: string, count: number, amount: string) =>
      gpus(name, count, (spec) => (spec.containers[0].resources.requests = { [resource]: amount }));
    await setNode('a100-2', {}, { allocatable: { ...healthy.status.allocatable, [resource]: total } });
    await runs(speech, 'asr', 8, 'a100-3');
    const hog = asking('hog', 1, taken);
    hog.spec.nodeSelector[HOST] = 'a100-2';
    await plane.create(hog);
    await plane.bound('search', 'hog');
    await waits(asking('train', 7, asked));
    expect((await answer('train', 'cpu-or-memory')).facts).toEqual([fact]);
  });

  test("a pod that needs no pool is not told of the pools' nodes", async () => {
    const { allocatable } = (await plane.get(ref('Node', 'general'))).status;
    const asking = (name: string) => pod('search', name, { limits: { cpu: allocatable.cpu } });
    await plane.create(asking('first'));
    expect(await plane.bound('search', 'first')).toBe('general');
    await waits(asking('second'));
    const { requests } = await answer('second', 'cpu-or-memory', 'general comes nearest');
    expect(requests.filter((request: string) => request.includes('nodeName='))).toEqual([
      expect.stringContaining('general'),
    ]);
  });

  test('a claim that is unbound or missing, and a gate', async () => {
    const spec = {
      accessModes: ['ReadWriteOnce'],
      storageClassName: 'fast',
      resources: { requests: { storage: '1Ti' } },
    };
    await plane.create({ ...ref('PersistentVolumeClaim', 'data', 'search'), spec });
    const mounting = (claimName: string) =>
      gpus(claimName, 1, (podSpec) => (podSpec.volumes = [{ name: 'data', persistentVolumeClaim: { claimName } }]));
    await Promise.all([waits(mounting('data')), waits(mounting('none'))]);
    await answer('data', 'claim', '1Ti, of the storage class fast');
    await answer('none', 'claim', 'does not exist');
    await plane.create(gpus('gated', 1, (podSpec) => (podSpec.schedulingGates = [{ name: 'example.com/hold' }])));
    await answer('gated', 'gated', 'example.com/hold');
    expect(await asTenant('data')).toMatchObject({ code: 1, cause: 'claim', gaps: [] });
  });

  test("what it cannot tell has the scheduler's words, and exit code 2", async () => {
    const term = { topologyKey: HOST, labelSelector: { matchLabels: { app: 'absent' } } };
    const affinity = { podAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [term] } };
    await waits(gpus('lonely', 1, (spec) => (spec.affinity = affinity)));
    for (const found of [await answer('lonely', null), await asTenant('lonely')]) {
      expect(found).toMatchObject({
        code: 2,
        status: 'unknown',
        quoted: { words: expect.stringContaining('pod affinity') },
      });
    }
  });

  test('a quota, with the pods that it counts and no others', async () => {
    await plane.create(placed(search, 'elsewhere', { count: 2, pool: small }));
    await runs(search, 'index', 7, 'a100-2');
    await plane.create(workload('Job', gpus('train', 4)));
    const found = await answer('job/train', 'over-quota');
    expect(holders(found)).toEqual({ index: 7, serve: 2 });
    expect(found.facts[1]).toBe(`It needs 4 of requests.${GPU}, and 9 of 12 are taken.`);
    expect(found.requests.filter((request: string) => !/^get \/(api$|.*\/namespaces\/search\/)/.test(request))).toEqual(
      [],
    );
    expect(await asTenant('job/train')).toMatchObject({ code: 1, text: found.text });

    await plane.create(workload('Deployment', placed(search, 'tiny', { count: 1, pool: small })));
    expect(holders(await answer('deployments.apps/tiny', 'over-quota'))).toEqual({ elsewhere: 2 });
  });

  test.each(['Deployment', 'StatefulSet', 'Job'])('a rule refuses the pods of a %s', async (kind) => {
    const object = workload(
      kind,
      gpus('intruder', 1, (spec) => spec.tolerations.push({ operator: 'Exists' })),
    );
    await plane.create(object);
    const found = await answer(`${kind}/intruder`, 'refused', 'the rule ');
    expect(await asTenant(`${kind}/intruder`)).toMatchObject({ code: 1, text: found.text });
  });

  test('workloads that run, are scaled to nothing, are suspended or start in order', async () => {
    await plane.create(workload('Deployment', gpus('web', 1), { replicas: 2 }));
    expect(await answer('deploy/web', null, 'it has 2 pods')).toMatchObject({ code: 0 });
    await plane.create(workload('Deployment', gpus('off', 1), { replicas: 0 }));
    await answer('deploy/off', 'idle', 'no pods');
    await plane.create(workload('Job', gpus('later', 1), { suspend: true }));
    await answer('job/later', 'idle', 'suspended');
    await plane.create(workload('StatefulSet', gpus('db', 1), { replicas: 2 }));
    await answer('sts/db', 'in-order', 'db-0');
  });

  test("an operator's workload, by its template and through the Job that it makes", async () => {
    const apiVersion = 'jobset.x-k8s.io/v1alpha2';
    await plane.addCrd(schemalessCrd(apiVersion, 'JobSet'));
    await runs(search, 'index', 7, 'a100-2');
    const { spec } = workload('Job', gpus('set', 4));
    const metadata = { name: 'set', namespace: 'search' };
    const set = await plane.create({
      apiVersion,
      kind: 'JobSet',
      metadata,
      spec: { replicatedJobs: [{ name: 'workers', template: { spec } }] },
    });
    expect(holders(await answer('jobset/set', 'over-quota'))).toEqual({ index: 7, serve: 2 });

    const job = workload('Job', gpus('set-workers', 1));
    job.metadata.ownerReferences = [{ apiVersion, kind: 'JobSet', name: 'set', uid: set.metadata.uid }];
    await plane.create(job);
    expect(await answer('jobset/set', null, 'it has 1 pod')).toMatchObject({ code: 0 });
  });

  test('a queue, and what it waits for there', async () => {
    const queueName = 'search.a100';
    const enqueue = async (name: string, count: number, status: object) => {
      const job = workload('Job', gpus(name, count), { suspend: true, parallelism: 2 });
      job.metadata.labels = { 'kueue.x-k8s.io/queue-name': queueName };
      const { uid } = (await plane.create(job)).metadata;
      const ownerReferences = [{ apiVersion: 'batch/v1', kind: 'Job', name, uid, controller: true }];
      const queued = await plane.create({
        apiVersion: 'kueue.x-k8s.io/v1beta2',
        kind: 'Workload',
        metadata: { name: `job-${name}`, namespace: 'search', ownerReferences },
        spec: { queueName, podSets: [{ name: 'main', count: 2, template: job.spec.template }] },
      });
      return plane.patch(queued, { status }, { subresource: 'status' });
    };
    const condition = (type: string, status: string, message = '') => ({
      type,
      status,
      message,
      reason: type,
      lastTransitionTime: '2026-01-01T00:00:00Z',
    });
    const admission = { clusterQueue: queueName, podSetAssignments: [{ name: 'main' }] };
    const words = `insufficient unused quota for ${GPU} in flavor a100, 2 more needed`;
    await enqueue('first', 3, {
      admission,
      conditions: [condition('QuotaReserved', 'True'), condition('Admitted', 'True')],
    });
    const second = await enqueue('second', 4, { conditions: [condition('QuotaReserved', 'False', words)] });

    const found = await answer('job/second', 'queued', 'search.a100 for quota');
    expect(found).toMatchObject({
      code: 1,
      quoted: { words },
      facts: expect.arrayContaining(['It needs 8 GPUs at once.']),
    });
    expect(holders(found)).toEqual({ first: 6 });
    expect(await asTenant('job/second')).toMatchObject({
      cause: 'queued',
      gaps: [expect.stringContaining('workloads.kueue')],
    });

    const admissionChecks = [
      { name: 'provision', state: 'Pending', message: '', lastTransitionTime: '2026-01-01T00:00:00Z' },
    ];
    const status = { admission, admissionChecks, conditions: [condition('QuotaReserved', 'True')] };
    await plane.patch(second, { status }, { subresource: 'status' });
    await answer('job/second', 'queued', 'the admission check provision');
  });

  test('an unknown pod or workload, and a namespace of another tenant, are errors', async () => {
    expect(await asTenant('serv')).toMatchObject({
      code: 2,
      text: '',
      notes: expect.stringContaining('did you mean serve?'),
    });
    expect(await ask('job/none')).toMatchObject({ code: 2, notes: expect.stringContaining('there is no Job none') });
    expect(await ask('serve', { as: 'speech' })).toMatchObject({
      code: 2,
      notes: expect.stringContaining('you may not read'),
    });
  });

  test("under shareUsage a tenant gets the platform's answer, also from kubectl's plugin", async () => {
    await scatter();
    await plane.install(synth(declare({ shareUsage: true }).cluster));
    await plane.waitFor('the role to count', async () => (await plane.try.list('Node', { as: adminOf('search') })).ok);

    const config = JSON.parse(readFileSync(plane.kubeconfig, 'utf8'));
    Object.assign(config.users[0].user, { 'as': 'search-admin', 'as-groups': adminOf('search').groups });
    config.contexts[0].context.namespace = 'search';
    const kubeconfig = scratchFile(plane, config);
    const folder = dirname(kubeconfig);
    const cli = bundleCli(folder);
    chmodSync(cli, 0o755);
    // As npm installs the package's commands.
    const { bin } = JSON.parse(readFileSync(join(__dirname, '../../package.json'), 'utf8'));
    Object.keys(bin).forEach((name) => symlinkSync(cli, join(folder, name)));
    const PATH = [folder, plane.binaries, dirname(process.execPath)].join(':');
    const { status, stdout, stderr } = spawnSync(join(plane.binaries, 'kubectl'), ['gpu-tenancy', 'why', 'train'], {
      env: { PATH, HOME: folder, KUBECONFIG: kubeconfig },
      encoding: 'utf8',
    });
    const { text } = await ask('train', { format: 'text' });
    expect(text).toContain('is scattered');
    expect({ status, stdout, stderr }).toEqual({ status: 1, stdout: `${text}\n`, stderr: '' });
  });
});

describe('under DRA', () => {
  const { cluster, search, speech } = declare({ allocation: Allocation.DRA, shareUsage: true });

  beforeAll(() => deploy(plane, cluster));
  afterAll(() => plane.reset());

  test('claims are counted on the nodes and in the quota', async () => {
    await runs(search, 'serve', 2, 'a100-1');
    await runs(speech, 'asr', 4, 'a100-2');
    await runs(speech, 'tts', 3, 'a100-3');
    await plane.create(placed(search, 'train', { count: 7 }));
    const found = await answer('train', 'scattered', 'It asks for 7 GPUs. Free: 15 of 24, at most 6 on one node.');
    expect((await asTenant('train')).text).toBe(found.text);

    await plane.create(placed(search, 'more', { count: 4 }));
    expect(holders(await answer('more', 'over-quota', '12 of 12'))).toEqual({ train: 7, more: 3, serve: 2 });
    expect((await ask('serve')).code).toBe(0);
  });
});
