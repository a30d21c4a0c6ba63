// No driver runs here: the test publishes each node's channel, and writes a ComputeDomain's template as its controller.
import { channelTemplate, CLAIMING, joinCliques, serveComputeDomains } from './fixtures/compute-domains';
import { ControlPlane, KubeObject, pod, ref, sharedControlPlane } from './harness';
import { deploy, outcome } from './support';
import { Allocation, GpuModel, GpuQueueing, Nodes } from '../../src';
import { parseManifests } from '../../src/kube/files';
import { folderOf, gpuTenancy } from '../cli/folders';
import { adminOf, newCluster, synth, team, wholePool } from '../support/declare';

const API = 'resource.nvidia.com/v1beta1';
const NODES = ['rack-1', 'rack-2', 'rack-3', 'rack-4'];
const CONTROLLER = { user: 'compute-domain-controller' };
const domain = (namespace: string): KubeObject => ({
  apiVersion: API,
  kind: 'ComputeDomain',
  metadata: { name: 'job', namespace },
});

function declare(allocation: Allocation, multiNodeNvLink = true) {
  const cluster = newCluster({ allocation });
  const rack = wholePool(cluster, 'rack', { gpu: GpuModel.GB200, nodes: Nodes.named(NODES), multiNodeNvLink });
  const [ann, bob] = ['ann', 'bob'].map((name) => team(cluster, name, { allowPodsWithoutDevices: true }));
  rack.grant(ann, { gpus: 9 });
  rack.grant(bob, { gpus: 4 });
  wholePool(cluster, 'other').grant(team(cluster, 'eve'), { gpus: 4 });
  return { cluster, ann, bob };
}

let plane: ControlPlane;
beforeAll(async () => {
  plane = await sharedControlPlane();
  await serveComputeDomains(plane);
});

async function install(cluster: ReturnType<typeof newCluster>) {
  await plane.reset();
  const rules = [{ apiGroups: ['resource.k8s.io'], resources: ['resourceclaimtemplates'], verbs: ['create'] }];
  await plane.apply([
    { ...ref('ClusterRole', 'domains'), rules },
    {
      ...ref('ClusterRoleBinding', 'domains'),
      roleRef: { kind: 'ClusterRole', name: 'domains' },
      subjects: [{ kind: 'User', name: CONTROLLER.user }],
    },
  ]);
  const { objects } = await deploy(plane, cluster);
  await joinCliques(plane, NODES);
  return objects;
}

/** As `place` gives it. */
async function placed(objects: KubeObject[], namespace: string, name: string, gpus: number, claims: object = CLAIMING) {
  const stock = pod(namespace, name, { limits: { 'nvidia.com/gpu': gpus }, ...claims });
  const { stdout } = await gpuTenancy(
    'place',
    folderOf([stock]),
    '--against',
    folderOf(objects),
    '--namespace',
    namespace,
  );
  return parseManifests(Buffer.from(stdout), 'placed')[0] as KubeObject;
}

const trying = async (object: KubeObject, as: any = adminOf(object.metadata.namespace)) =>
  outcome(await plane.try.create(object, { as, dryRun: true }));

describe.each([Allocation.DEVICE_PLUGIN, Allocation.DRA])('with %s', (allocation) => {
  const { cluster, bob } = declare(allocation);
  let objects: KubeObject[];
  beforeAll(async () => {
    objects = await install(cluster);
  });

  test("a holder makes a ComputeDomain and gets its template; an outsider neither, and nobody the daemon's", async () => {
    expect(await trying(domain('ann'))).toBe('allowed');
    expect(await trying(domain('eve'))).toContain('cannot create resource "computedomains"');
    expect(await trying(channelTemplate('eve'), CONTROLLER)).toBe('device-claim');
    expect(await trying(channelTemplate('ann', 'daemon', 'compute-domain-daemon.nvidia.com'))).toBe('device-claim');
    for (const namespace of ['ann', 'bob']) {
      await plane.create(channelTemplate(namespace), { as: CONTROLLER });
    }
  });

  test('only a pod with all the GPUs of a node takes its channel', async () => {
    expect(await trying(await placed(objects, 'bob', 'part', 2))).toBe('nvlink-node');
    expect(await trying(await placed(objects, 'bob', 'plain', 2, {}))).toBe('allowed');
    const { nodeSelector, tolerations } = bob.placement({ count: 0 });
    expect(await trying(pod('bob', 'idle', { nodeSelector, tolerations, ...CLAIMING }))).toBe('nvlink-node');
    expect(await trying(pod('bob', 'idle', { tolerations, ...CLAIMING }))).toBe('nvlink-node');
    expect(await trying(pod('bob', 'idle', { nodeSelector, tolerations }))).toBe('allowed');

    const waiting = await plane.create(pod('bob', 'later', { schedulerName: 'none', ...CLAIMING }), {
      as: adminOf('bob'),
    });
    const tolerating = { spec: { tolerations: [...waiting.spec.tolerations, ...tolerations] } };
    expect(outcome(await plane.try.patch(waiting, tolerating, { as: adminOf('bob') }))).toBe('nvlink-node');
    await plane.deletePods('bob');
  });

  test("a job's pods stay in one clique, within the channels of their grant", async () => {
    const cliques = [];
    for (const name of ['rank-0', 'rank-1']) {
      await plane.create(await placed(objects, 'ann', name, 4), { as: adminOf('ann') });
      cliques.push(NODES.indexOf(await plane.bound('ann', name)) % 2);
    }
    expect(cliques[0]).toBe(cliques[1]);
    const third = { ...ref('ResourceClaim', 'third', 'ann'), spec: channelTemplate('ann').spec.spec };
    await plane.waitFor('the cap on channels', async () => (await trying(third)) === 'quota');
    expect(await trying({ ...third, metadata: { name: 'first', namespace: 'bob' } })).toBe('allowed');
  });

  test('once the pool loses it, an apply alone closes the channel, and the running pods stay', async () => {
    const whole = await placed(objects, 'bob', 'whole', 4);
    expect(await trying(whole)).toBe('allowed');
    await plane.install(synth(declare(allocation, false).cluster));
    expect([await trying(whole), await trying(channelTemplate('bob', 'next'), CONTROLLER)]).toEqual([
      'pod-claim',
      'device-claim',
    ]);
    expect(await plane.list('Pod', { namespace: 'ann' })).toHaveLength(2);
  });
});

test('under a queue, the pod is judged when Kueue releases it', async () => {
  const { cluster } = declare(Allocation.DEVICE_PLUGIN);
  new GpuQueueing(cluster, 'queues');
  const objects = await install(cluster);
  const verdicts = [];
  for (const gpus of [2, 4]) {
    const schedulingGates = [{ name: 'kueue.x-k8s.io/admission' }];
    const stock = await placed(objects, 'ann', `gated-${gpus}`, gpus, { ...CLAIMING, schedulingGates });
    const held = await plane.create(stock, { as: adminOf('ann') });
    const release = {
      metadata: { labels: { 'kueue.x-k8s.io/local-queue-name': 'ann.rack' } },
      spec: { schedulingGates: null },
    };
    verdicts.push(outcome(await plane.try.patch(held, release)));
  }
  expect(verdicts).toEqual(['nvlink-node', 'allowed']);
});
