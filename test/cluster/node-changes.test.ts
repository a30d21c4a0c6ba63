// Grants and pools change while pods wait and run, and nodes come and go.
import { runOn } from './commands';
import { addNode, ControlPlane, KubeObject, pod, ref, sharedControlPlane, VERSIONS } from './harness';
import { deploy, outcome } from './support';
import { Allocation, GpuCluster, GpuModel, GpuTenant, Isolation, MigPartitionedPool, Nodes } from '../../src';
import { adminOf, newCluster, synth, team, wholePool } from '../support/declare';

const POOL_LABEL = 'gpu-tenancy/pool';
const kubelet = (node: string) => ({ user: `system:node:${node}`, groups: ['system:nodes'] });

function gpuPod(tenant: GpuTenant, name: string) {
  const { nodeSelector, tolerations, resources, resourceClaims } = tenant.placement();
  const containers = [{ name: 'main', image: 'workload', resources }];
  return pod(tenant.namespace, name, { containers, nodeSelector, tolerations, resourceClaims });
}

describe.each(VERSIONS)('on %s', (kubernetesVersion) => {
  let plane: ControlPlane;
  beforeAll(async () => {
    plane = await sharedControlPlane(kubernetesVersion);
  });
  afterEach(() => plane.reset());
  afterAll(() => plane.stop());

  const start = (object: KubeObject) => plane.create(object, { as: adminOf(object.metadata.namespace) });
  const cordon = (node: string, unschedulable = true) => plane.patch(ref('Node', node), { spec: { unschedulable } });

  /** Waits until the scheduler has been refused by the rule, and checks that the pod still has no node. */
  async function expectHeldBack(waiting: KubeObject, rule: string) {
    const { name, namespace } = waiting.metadata;
    await plane.waitFor(`the scheduler to be refused pod ${name}`, async () =>
      (await plane.list('Event', { namespace })).some(
        ({ involvedObject, message }) => involvedObject.name === name && message.includes(`[${rule}]`),
      ),
    );
    expect((await plane.get(waiting)).spec.nodeName).toBeUndefined();
  }

  async function strays() {
    const { code, results, findings } = await runOn(plane, 'verify');
    const failed = results.filter(({ status }) => status === 'fail').map(({ tenant, rule }) => `${tenant} ${rule}`);
    return { code, failed, said: findings.map(({ message }) => message).join('\n') };
  }

  function handedOver(isGiven: boolean, nodes = Nodes.named(['pool-1'])) {
    const cluster = newCluster({ kubernetesVersion });
    const pool = wholePool(cluster, 'pool', { nodes });
    const [old, bank] = [team(cluster, 'old'), team(cluster, 'bank', isGiven ? { isolation: Isolation.NODE } : {})];
    pool.grant(isGiven ? bank : old, { gpus: 4 });
    return { cluster, old, bank };
  }

  test('a pod that waited through a revocation stays off the pool, and verify fails until the running one is gone', async () => {
    const [before, after] = [handedOver(false), handedOver(true)];
    await deploy(plane, before.cluster);
    const running = await start(gpuPod(before.old, 'running'));
    expect(await plane.bound('old', 'running')).toBe('pool-1');
    await cordon('pool-1');
    const waiting = await start(gpuPod(before.old, 'waiting'));
    expect(await plane.scheduled('old', 'waiting')).toBeUndefined();

    await plane.install(synth(after.cluster));
    await cordon('pool-1', false);
    await expectHeldBack(waiting, 'node-grant');
    await start(gpuPod(after.bank, 'own'));
    await start(pod('old', 'web'));
    expect([await plane.bound('bank', 'own'), await plane.bound('old', 'web')]).toEqual(['pool-1', 'general']);

    expect(await strays()).toEqual({
      code: 1,
      failed: ['bank stray-pods', 'old stray-pods'],
      said: expect.stringContaining('pod old/running runs on pool pool, which its namespace does not hold'),
    });
    await plane.delete(running, { gracePeriodSeconds: 0 });
    expect(await strays()).toMatchObject({ code: 0, failed: [] });
  });

  test('where the nodes have no names, verify fails while such a pod waits', async () => {
    const [before, after] = [false, true].map((isGiven) => handedOver(isGiven, Nodes.provisioned(1)));
    await plane.install(synth(before.cluster));
    const waiting = await start(gpuPod(before.old, 'waiting'));
    await plane.install(synth(after.cluster));
    expect(await strays()).toMatchObject({ code: 1, said: expect.stringContaining('old/waiting waits for pool pool') });
    await plane.delete(waiting, { gracePeriodSeconds: 0 });
    expect(await strays()).toMatchObject({ code: 0 });
  });

  test("a named node takes no outsider's pod before discovery has marked it", async () => {
    const { cluster, bank } = handedOver(true);
    await plane.install(synth(cluster));
    await addNode(plane, { name: 'pool-1', gpus: 0 });
    await expectHeldBack(await start(pod('old', 'web')), 'node-grant');

    await addNode(
      plane,
      { name: 'pool-1', gpus: 4 },
      { objects: synth(cluster), operatorValues: cluster.operatorValues },
    );
    await addNode(plane, { name: 'general', gpus: 0 });
    await start(gpuPod(bank, 'own'));
    expect([await plane.bound('old', 'web'), await plane.bound('bank', 'own')]).toEqual(['general', 'pool-1']);
  });

  test('a tenant that is raised to NODE gets no waiting pod onto a common node, and verify names the one there', async () => {
    const raised = (isolation: Isolation) => {
      const cluster = newCluster({ kubernetesVersion });
      wholePool(cluster).grant(team(cluster, 'bank', { isolation }), { gpus: 4 });
      return cluster;
    };
    await deploy(plane, raised(Isolation.DEVICE));
    await start(pod('bank', 'running'));
    expect(await plane.bound('bank', 'running')).toBe('general');
    await cordon('general');
    const waiting = await start(pod('bank', 'waiting'));

    await plane.install(synth(raised(Isolation.NODE)));
    await cordon('general', false);
    await expectHeldBack(waiting, 'node-grant');
    expect(await strays()).toEqual({
      code: 1,
      failed: ['bank stray-pods'],
      said: expect.stringContaining('pod bank/running runs outside the pools'),
    });
  });

  function partitioned(props = {}): GpuCluster {
    const cluster = newCluster({ kubernetesVersion, ...props });
    const card = { gpu: GpuModel.A100_80GB, gpusPerNode: 1, slices: { '1g.10gb': 7 } };
    new MigPartitionedPool(cluster, 'mig', { ...card, nodes: Nodes.named(['mig-1']) }).grant(team(cluster), {
      slices: card.slices,
    });
    return cluster;
  }

  const labelling = (key: string, value: string | null) => ({ metadata: { labels: { [key]: value } } });
  const REMARKINGS = [
    labelling('nvidia.com/mig.config', 'all-disabled'),
    labelling('nvidia.com/device-plugin.config', null),
    labelling(POOL_LABEL, null),
    { spec: { taints: null } },
    { spec: { taints: [{ key: POOL_LABEL, value: 'other', effect: 'NoSchedule' }] } },
    { spec: { taints: [{ key: POOL_LABEL, value: 'mig', effect: 'PreferNoSchedule' }] } },
  ];

  test("a node's marks change only while it is cordoned, even once its pool is gone", async () => {
    await deploy(plane, partitioned());
    await plane.install(synth(newCluster({ kubernetesVersion })));
    const node = ref('Node', 'mig-1');
    const trying = async (patch: object, options = {}) =>
      outcome(await plane.try.patch(node, patch, { dryRun: true, ...options }));
    const outcomes = () => Promise.all(REMARKINGS.map((patch) => trying(patch)));

    expect(await outcomes()).toEqual(REMARKINGS.map(() => 'node-marks'));
    expect(await trying(REMARKINGS[0], { subresource: 'status' })).toBe('node-marks');
    expect(await trying({ spec: { unschedulable: true, taints: null } })).toBe('node-marks');
    expect((await plane.try.patch(node, REMARKINGS[0])).message).toContain(
      'its label nvidia.com/mig.config; run kubectl drain mig-1 first',
    );

    const { taints } = (await plane.get(node)).spec;
    const heartbeat = { status: { conditions: [{ type: 'Ready', status: 'False' }] } };
    expect([
      await trying(labelling('nvidia.com/mig.config.state', 'success')),
      await trying({ spec: { taints: [{ key: 'node.kubernetes.io/unreachable', effect: 'NoExecute' }, ...taints] } }),
      await trying(heartbeat, { subresource: 'status', as: kubelet('mig-1') }),
      outcome(await plane.try.delete(node, { dryRun: true })),
    ]).toEqual(['allowed', 'allowed', 'allowed', 'allowed']);

    await cordon('mig-1');
    expect(await outcomes()).toEqual(REMARKINGS.map(() => 'allowed'));
  });

  test('during adoption, a change of marks only draws a warning', async () => {
    await deploy(plane, partitioned({ enforcement: 'WARN' }));
    const { ok, warnings } = await plane.try.patch(ref('Node', 'mig-1'), REMARKINGS[0]);
    expect([ok, warnings]).toEqual([true, [expect.stringContaining('[node-marks]')]]);
  });

  test('only a named node joins a named pool, while an autoscaled one joins, works and is deleted', async () => {
    const cluster = newCluster({ kubernetesVersion });
    const bank = team(cluster, 'bank', { isolation: Isolation.NODE });
    wholePool(cluster, 'named');
    wholePool(cluster, 'other');
    wholePool(cluster, 'empty', { nodes: Nodes.none() });
    const scaled = wholePool(cluster, 'scaled', { nodes: Nodes.provisioned(2) });
    scaled.grant(bank, { gpus: 4 });
    const objects = synth(cluster);
    await plane.install(objects);
    const registering = async (name: string, pool?: string) => {
      const node = { ...ref('Node'), metadata: { name, labels: pool && { [POOL_LABEL]: pool } } };
      return outcome(await plane.try.create(node, { as: kubelet(name), dryRun: true }));
    };
    expect({
      unnamed: await registering('stranger', 'named'),
      ofAnotherPool: await registering('other-1', 'named'),
      intoEmptyPool: await registering('stranger', 'empty'),
      named: await registering('named-1', 'named'),
      autoscaled: await registering('stranger', 'scaled'),
      plain: await registering('stranger'),
    }).toEqual({
      unnamed: 'node-join',
      ofAnotherPool: 'node-join',
      intoEmptyPool: 'node-join',
      named: 'allowed',
      autoscaled: 'allowed',
      plain: 'allowed',
    });

    // Karpenter marks a node that has registered, over what the operator may have put there.
    const node = ref('Node', 'scaled-1');
    const startup = [{ key: 'karpenter.sh/unregistered', effect: 'NoExecute' }];
    const labels = { 'nvidia.com/device-plugin.config': 'default' };
    await addNode(plane, { name: 'scaled-1', gpus: 4, labels, taints: startup, advertises: { 'nvidia.com/gpu': 4 } });
    expect(outcome(await plane.try.patch(node, labelling(POOL_LABEL, 'named')))).toBe('node-join');
    const metadata = { labels: scaled.nodeLabels, finalizers: ['karpenter.sh/termination'] };
    await plane.patch(node, { metadata, spec: { taints: scaled.nodeTaints } });
    await start(gpuPod(bank, 'own'));
    expect(await plane.bound('bank', 'own')).toBe('scaled-1');

    await plane.patch(node, {
      spec: { taints: [...scaled.nodeTaints, { key: 'karpenter.sh/disrupted', effect: 'NoSchedule' }] },
    });
    await plane.delete(node);
    await plane.patch(node, { metadata: { finalizers: null } });
    expect((await plane.try.get(node)).status).toBe(404);
  });

  test('one apply names a node and creates its manifest', async () => {
    const withNodes = (...names: string[]) => {
      const cluster = newCluster({ kubernetesVersion });
      wholePool(cluster, 'pool', { nodes: Nodes.manifests(names) });
      return synth(cluster);
    };
    await plane.install(withNodes('first'));
    await plane.apply(withNodes('first', 'second').filter(({ kind }) => kind === 'Node'));
    expect((await plane.get(ref('Node', 'second'))).metadata.labels[POOL_LABEL]).toBe('pool');
  });

  if (kubernetesVersion !== '1.34') {
    return;
  }

  test.each([
    ['is suspended', 'inactive-tenant', { suspended: true }, true],
    ['loses its grant', 'node-grant', {}, false],
  ])('under DRA, the waiting claim of a tenant that %s gets no GPU', async (_, rule, props, isGranted) => {
    const declare = (changed: boolean) => {
      const cluster = newCluster({ allocation: Allocation.DRA });
      const pool = wholePool(cluster, 'pool', { nodes: Nodes.provisioned(1) });
      const [leaving, staying] = [team(cluster, 'leaving', changed ? props : {}), team(cluster, 'staying')];
      [staying, ...(!changed || isGranted ? [leaving] : [])].forEach((tenant) => pool.grant(tenant, { gpus: 2 }));
      return { cluster, leaving, staying };
    };
    const { cluster, leaving, staying } = declare(false);
    const claims = () => plane.list('ResourceClaim', { namespace: 'leaving' });
    const allocated = async () => (await claims()).filter(({ status }) => status.allocation).length;
    await deploy(plane, cluster);
    const running = await start(gpuPod(leaving, 'running'));
    await plane.bound('leaving', 'running');
    await cordon('pool-1');
    const waiting = await start(gpuPod(leaving, 'waiting'));
    await plane.waitFor('both claims', async () => (await claims()).length === 2);

    await plane.install(synth(declare(true).cluster));
    await cordon('pool-1', false);
    await expectHeldBack(waiting, rule);
    expect(await allocated()).toBe(1);
    await start(gpuPod(staying, 'own'));
    expect(await plane.bound('staying', 'own')).toBe('pool-1');

    await Promise.all([running, waiting].map((each) => plane.delete(each, { gracePeriodSeconds: 0 })));
    await plane.waitFor('the claims to be released and deleted', async () => (await claims()).length === 0);
  });
});
