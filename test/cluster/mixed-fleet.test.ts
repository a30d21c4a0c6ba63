import { ApiObject, Chart, JsonPatch } from 'cdk8s';
import * as kplus from 'cdk8s-plus-33';
import { perform, stepsOf } from './fixtures/gitops-tools';
import { addNode, ControlPlane, Identity, KubeObject, pod, ref, sharedControlPlane } from './harness';
import { derive } from './harness/nodes/derive';
import { deploy, outcome } from './support';
import {
  Cores,
  GpuCluster,
  GpuModel,
  GpuTenant,
  MigPartitionedPool,
  Nodes,
  PoolGroup,
  SharedTimeSlicedPool,
  TaintEffect,
} from '../../src';
import { adminOf, newCluster, synth, team, wholePool } from '../support/declare';

const PRODUCT = 'nvidia.com/gpu.product';
const [A100, L4, T4] = ['NVIDIA-A100-SXM4-80GB', 'NVIDIA-L4', 'Tesla-T4'];
const MIG_NODES = ['mig-1', 'mig-2'];
const [SMALL, LARGE, CAP] = ['1g.10gb', '3g.40gb', 8];

function declareSlices(cluster: GpuCluster, moved: string[]) {
  const layout = (name: string, slices: Record<string, number>, names: string[]) =>
    new MigPartitionedPool(cluster, name, {
      gpu: GpuModel.A100_80GB,
      gpusPerNode: 1,
      slices,
      nodes: names.length > 0 ? Nodes.named(names) : Nodes.none(),
    });
  const pools = [
    layout('green', { [SMALL]: 4, [LARGE]: 1 }, moved),
    layout(
      'blue',
      { [SMALL]: 7 },
      MIG_NODES.filter((name) => !moved.includes(name)),
    ),
  ];
  const tenant = team(cluster, 'sliced');
  new PoolGroup(cluster, 'slices', { pools }).grant(tenant, {
    slices: { [SMALL]: CAP, ...(moved.length > 0 && { [LARGE]: 1 }) },
  });
  return tenant;
}

function declareLabelled(cluster: GpuCluster) {
  const tenant = team(cluster, 'labelled');
  const existing = (key: string, value: string) =>
    Nodes.existing({
      count: 1,
      labels: { [key]: value },
      taints: [{ key: 'gpu', value, effect: TaintEffect.NO_SCHEDULE }],
    });
  const shared = { gpu: GpuModel.L4, gpusPerNode: 1, replicas: 8 };
  wholePool(cluster, 'product', { gpu: GpuModel.T4, nodes: existing(PRODUCT, T4) }).grant(tenant, { gpus: 4 });
  wholePool(cluster, 'rack', {
    gpu: GpuModel.A100_80GB,
    nodes: existing('feature.node.kubernetes.io/rack', 'roce'),
  }).grant(tenant, { gpus: 4 });
  new SharedTimeSlicedPool(cluster, 'renamed', { ...shared, nodes: Nodes.named(['renamed-1']) }).grant(tenant, {
    shares: 4,
  });
  const sharer = team(cluster, 'sharer');
  new SharedTimeSlicedPool(cluster, 'unrenamed', {
    ...shared,
    nodes: Nodes.named(['unrenamed-1']),
    renameShares: false,
  }).grant(sharer, { shares: 4 });
}

function declareMannered(cluster: GpuCluster) {
  const chart = new Chart(cluster.node.root, 'elsewhere');
  const tenant = new GpuTenant(cluster, 'mannered', {
    admins: [kplus.Group.fromName(chart, 'leads', 'mannered')],
    members: [kplus.ServiceAccount.fromServiceAccountName(chart, 'ci', 'ci', { namespaceName: 'build' })],
    viewers: [kplus.User.fromName(chart, 'ada', 'ada')],
    allowRepeatedPaths: true,
    quota: { cpu: Cores.of(kplus.Cpu.units(2)), defaultCpuRequest: Cores.of(kplus.Cpu.millis(250)) },
  });
  const namespaces = kplus.Namespaces.select(chart, 'web', { names: ['web'] });
  tenant.allowIngressFrom(kplus.Pods.select(chart, 'proxy', { namespaces, labels: { app: 'proxy' } }), [
    kplus.NetworkPolicyPort.tcp(80),
  ]);
  tenant.allowEgressTo(kplus.NetworkPolicyIpBlock.ipv4(chart, 'db', '10.1.0.0/16'), [kplus.NetworkPolicyPort.allUdp()]);
  tenant.objects.limitRange.addJsonPatch(
    JsonPatch.add('/spec/limits/-', { type: 'PersistentVolumeClaim', max: { storage: '1Gi' } }),
  );
}

/** Each story has pools and tenants of its own, so one cluster tells them all. */
function declare(moved: string[] = []) {
  const cluster = newCluster();
  declareLabelled(cluster);
  declareMannered(cluster);
  return { cluster, sliced: declareSlices(cluster, moved) };
}

/** The object once it is placed, and the ids of the warnings that this prints. */
function placed(tenant: GpuTenant, object: KubeObject, options: object) {
  const chart = new Chart(tenant.node.root, `chart-${tenant.node.root.node.children.length}`, {
    namespace: tenant.namespace,
  });
  const workload = new ApiObject(chart, 'workload', object);
  tenant.place(workload, options);
  return { object: workload.toJson() as KubeObject };
}

let plane: ControlPlane;
const { cluster } = declare();
beforeAll(async () => {
  plane = await sharedControlPlane();
  await deploy(plane, cluster);
});

const creating = async (object: KubeObject, as: Identity) =>
  outcome(await plane.try.create(object, { as, dryRun: true }));

describe('labels that nodes already have', () => {
  test.each([
    ['labelled', 'product', T4, true],
    ['labelled', 'rack', A100, true],
    ['labelled', 'rack', L4, false],
    ['labelled', 'renamed', L4, true],
    ['labelled', 'renamed', `${L4}-SHARED`, false],
    ['sharer', 'unrenamed', `${L4}-SHARED`, true],
    ['sharer', 'unrenamed', L4, false],
  ])(
    'a pod of %s on %s that selects %s is refused just if the scheduler finds it no node',
    async (namespace, poolName, product, runs) => {
      const name = `${poolName}-${product.toLowerCase()}`;
      const tenant = cluster.node.findChild(namespace) as GpuTenant;
      const placing = (spec: object) => placed(tenant, pod(namespace, name, { ...spec }), { poolName }).object;
      const nodeSelector = { [PRODUCT]: product };
      const object = placing(runs ? { nodeSelector } : {});
      Object.assign(object.spec.nodeSelector, nodeSelector);
      await plane.create(object, { as: adminOf(namespace) });
      expect(await plane.scheduled(namespace, name)).toBe(runs ? `${poolName}-1` : undefined);
      if (!runs) {
        expect(() => placing({ nodeSelector })).toThrow(`it selects ${PRODUCT}=${product}, but`);
      }
    },
  );

  test("take only a pool's holders to it", async () => {
    const aimed = (namespace: string) =>
      pod(namespace, 'aimed', {
        limits: { 'nvidia.com/gpu': 1 },
        nodeSelector: { [PRODUCT]: T4 },
        tolerations: [{ key: 'gpu', value: T4 }],
        priorityClassName: 'gpu-tenancy-pool-product',
      });
    expect(await Promise.all(['labelled', 'sharer'].map((name) => creating(aimed(name), adminOf(name))))).toEqual([
      'allowed',
      'pin-pool',
    ]);
  });
});

describe('values of cdk8s-plus', () => {
  const ADMIN = adminOf('mannered');

  test('a Cpu gives the default request and the cap', async () => {
    const asking = (cpu: string) => pod('mannered', 'large', { limits: { cpu } });
    expect((await plane.create(pod('mannered', 'stock'), { as: ADMIN })).spec.containers[0].resources.requests).toEqual(
      { cpu: '250m' },
    );
    await plane.quotasSettled();
    expect([await creating(asking('1750m'), ADMIN), await creating(asking('1751m'), ADMIN)]).toEqual([
      'allowed',
      'quota',
    ]);
  });

  test.each<[string, Identity, boolean[]]>([
    ['a group among the admins', ADMIN, [true, true, true]],
    ['a service account among the members', { user: 'system:serviceaccount:build:ci' }, [true, true, false]],
    ['a user among the viewers', { user: 'ada' }, [true, false, false]],
    ['an account of that name elsewhere', { user: 'system:serviceaccount:default:ci' }, [false, false, false]],
  ])('%s reads, writes and hands out rights as its role allows', async (_, as, expected) => {
    const binding = {
      ...ref('RoleBinding', 'friend', 'mannered'),
      roleRef: { kind: 'ClusterRole', name: 'view' },
      subjects: [{ kind: 'ServiceAccount', name: 'default' }],
    };
    const writes = [ref('ConfigMap', 'notes', 'mannered'), binding].map((object) =>
      plane.try.create(object, { as, dryRun: true }),
    );
    expect(
      (await Promise.all([plane.try.list('Pod', { namespace: 'mannered', as }), ...writes])).map(({ ok }) => ok),
    ).toEqual(expected);
  });

  const proxy = (app: string) => [
    {
      namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': 'web' } },
      podSelector: { matchLabels: { app } },
    },
  ];
  const block = (cidr: string) => [{ ipBlock: { cidr } }];

  test.each([
    ['allowed', { ingress: [{ from: proxy('proxy'), ports: [{ port: 80 }] }] }],
    ['network-policy', { ingress: [{ from: proxy('proxy'), ports: [{ port: 81 }] }] }],
    ['network-policy', { ingress: [{ from: proxy('other'), ports: [{ port: 80 }] }] }],
    ['allowed', { egress: [{ to: block('10.1.2.0/24'), ports: [{ port: 65535, protocol: 'UDP' }] }] }],
    ['network-policy', { egress: [{ to: block('10.1.2.0/24'), ports: [{ port: 65535 }] }] }],
    ['network-policy', { egress: [{ to: block('10.2.2.0/24'), ports: [{ port: 65535, protocol: 'UDP' }] }] }],
  ])('peers and ports say "%s" to a tenant\'s own policy with %j', async (expected, rules) => {
    expect(
      await creating({ ...ref('NetworkPolicy', 'own', 'mannered'), spec: { podSelector: {}, ...rules } }, ADMIN),
    ).toBe(expected);
  });

  test('a patch through an accessor is enforced', async () => {
    const claim = (storage: string) => ({
      ...ref('PersistentVolumeClaim', 'data', 'mannered'),
      spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage } } },
    });
    expect([await creating(claim('1Gi'), ADMIN), await creating(claim('2Gi'), ADMIN)]).toEqual([
      'allowed',
      expect.stringContaining('maximum storage'),
    ]);
  });
});

test('a group is repartitioned a node at a time, with no change to its workload or to the other node, and within its cap', async () => {
  const as = adminOf('sliced');
  const labels = { app: 'serve' };
  const deployment = {
    ...ref('Deployment', 'serve', 'sliced'),
    spec: {
      replicas: CAP,
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: pod('sliced', 'serve').spec },
    },
  };
  const stateAfter = (moved: string[]) => {
    const { cluster: declared, sliced } = declare(moved);
    const onSlice = (object: KubeObject, slice: string) => placed(sliced, object, { slice }).object;
    return { objects: synth(declared), operatorValues: declared.operatorValues, onSlice };
  };
  const hardware = (name: string) => ({ name, gpus: 1, product: A100 });
  const replicas = (isReady: (replica: KubeObject) => boolean) =>
    plane.waitFor('the replicas', async () => {
      const pods = (await plane.list('Pod', { namespace: 'sliced', labelSelector: 'app=serve' })).filter(isReady);
      return pods.length === CAP && pods;
    });
  const running = () => replicas(({ spec }) => spec.nodeName);
  const uidsOn = (pods: KubeObject[], node: string) =>
    pods.filter(({ spec }) => spec.nodeName === node).map(({ metadata }) => metadata.uid);

  let state = stateAfter([]);
  const [workload, oneMore] = [state.onSlice(deployment, SMALL), state.onSlice(pod('sliced', 'one-more'), SMALL)];
  expect(await creating(oneMore, as)).toBe('allowed');
  await plane.create(workload, { as });

  for (const [index, node] of MIG_NODES.entries()) {
    const [next, other, before] = [stateAfter(MIG_NODES.slice(0, index + 1)), MIG_NODES[1 - index], await running()];
    expect(next.onSlice(deployment, SMALL)).toEqual(workload);
    expect(derive(hardware(other), next)).toEqual(derive(hardware(other), state));

    await plane.patch(ref('Node', node), { spec: { unschedulable: true } });
    const drained = before.filter(({ spec }) => spec.nodeName === node);
    await Promise.all(drained.map((replica) => plane.delete(replica, { gracePeriodSeconds: 0 })));
    await replicas(({ metadata }) => !uidsOn(drained, node).includes(metadata.uid));
    await plane.quotasSettled();
    for (const step of stepsOf('kubectl', state.objects, next.objects)) {
      await perform(plane, [step]);
      expect(await creating(oneMore, as)).toMatch(/^quota/);
    }
    await plane.policiesSettled();
    const { status } = await addNode(plane, hardware(node), next);
    expect(status.allocatable).toMatchObject({ [`nvidia.com/mig-${SMALL}`]: '4', [`nvidia.com/mig-${LARGE}`]: '1' });

    const after = await running();
    expect(uidsOn(after, other)).toEqual(expect.arrayContaining(uidsOn(before, other)));
    expect([uidsOn(before, other).length, uidsOn(after, node).length]).not.toContain(0);
    expect(await creating(oneMore, as)).toBe('quota');
    state = next;
  }

  await plane.create(state.onSlice(pod('sliced', 'large'), LARGE), { as });
  expect(MIG_NODES).toContain(await plane.bound('sliced', 'large'));
  await plane.quotasSettled();
  expect(await creating(state.onSlice(pod('sliced', 'second'), LARGE), as)).toBe('quota');
});
