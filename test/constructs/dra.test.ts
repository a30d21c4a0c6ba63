import { ApiObject, Chart, Testing } from 'cdk8s';
import {
  Allocation,
  GpuCluster,
  GpuModel,
  GpuQueueing,
  MigPartitionedPool,
  Nodes,
  SharedMpsPool,
  SharedTimeSlicedPool,
} from '../../src';
import { find, newCluster, synth, team, wholePool } from '../support/declare';

const draCluster = () => newCluster({ allocation: Allocation.DRA });
const A100 = { gpu: GpuModel.A100_80GB, gpusPerNode: 2, nodes: Nodes.named(['a100-1']) };
const namesOf = (objects: any[], kind: string) =>
  objects.filter((object) => object.kind === kind).map(({ metadata }) => metadata.name);

function declared() {
  const cluster = draCluster();
  const tenant = team(cluster, 'team', { extraNamespaces: ['team-dev'] });
  const slices = { '1g.10gb+me': 1 };
  const extraResources = { 'rdma/hca': 1 };
  wholePool(cluster, 'whole', { extraResources }).grant(tenant, {
    gpus: 3,
    extraResources,
    isDefault: true,
    split: { 'team': { gpus: 2, extraResources }, 'team-dev': { gpus: 1 } },
  });
  new MigPartitionedPool(cluster, 'mig', { ...A100, layouts: [{ ...slices, '3g.40gb': 1 }, {}] }).grant(tenant, {
    slices,
    split: { team: { slices } },
  });
  wholePool(cluster, 'foreign');
  return { cluster, tenant };
}

test('each pool has a class for each kind of device, and a namespace a template for each that it holds', () => {
  const objects = synth(declared().cluster);
  expect(namesOf(objects, 'DeviceClass').map((name) => name.replace('.gpu-tenancy', ''))).toEqual([
    'gpu.foreign',
    'gpu.mig',
    'gpu.whole',
    'mig-1g.10gb.me.mig',
    'mig-3g.40gb.mig',
  ]);
  expect(find(objects, 'DeviceClass', 'mig-1g.10gb.me.mig.gpu-tenancy').spec.selectors[0].cel.expression).toContain(
    ".profile == '1g.10gb+me'",
  );
  expect(namesOf(objects, 'ResourceClaimTemplate')).toEqual([
    'gpu.team.mig.mig-1g.10gb.me',
    'gpu.team.whole.gpu',
    'gpu.team-dev.whole.gpu',
  ]);
  expect(find(objects, 'ResourceClaimTemplate', 'gpu.team.whole.gpu').spec.spec.devices.requests).toEqual([
    { name: 'gpu', exactly: { deviceClassName: 'gpu.whole.gpu-tenancy', allocationMode: 'ExactCount', count: 1 } },
  ]);
});

test('the quota counts granted classes and extra resources, and closes every other class', () => {
  const { hard } = find(synth(declared().cluster), 'ResourceQuota', 'team-quota').spec;
  const key = (name: string) => `${name}.deviceclass.resource.k8s.io/devices`;
  expect(Object.fromEntries(Object.entries(hard).filter(([, amount]) => amount !== '0'))).toEqual({
    [key('gpu.whole.gpu-tenancy')]: '2',
    [key('mig-1g.10gb.me.mig.gpu-tenancy')]: '1',
    'requests.rdma/hca': '1',
  });
  expect(Object.keys(hard)).toEqual(
    expect.arrayContaining([
      'requests.nvidia.com/gpu',
      ...['gpu.nvidia.com', 'mig.nvidia.com', 'gpu.foreign.gpu-tenancy', 'mig-3g.40gb.mig.gpu-tenancy'].map(key),
    ]),
  );
});

test('place lists the template once for each device, gives each container its own, and requests extra resources as before', () => {
  const { tenant } = declared();
  const spec = { containers: [{ name: 'first' }, { name: 'second' }] };
  const workload = new ApiObject(new Chart(Testing.app(), 'workloads', { namespace: 'team' }), 'pod', {
    apiVersion: 'v1',
    kind: 'Pod',
    spec,
  });
  tenant.place(workload, { container: 'first', extraResources: { 'rdma/hca': 1 } });
  tenant.place(workload, { container: 'second' });
  const placed = workload.toJson().spec;
  expect(placed.resourceClaims).toEqual(
    ['gpu-0', 'gpu-1'].map((name) => ({ name, resourceClaimTemplateName: 'gpu.team.whole.gpu' })),
  );
  expect(placed.containers.map(({ resources }: any) => resources)).toEqual([
    { claims: [{ name: 'gpu-0' }], limits: { 'rdma/hca': '1' }, requests: { 'rdma/hca': '1' } },
    { claims: [{ name: 'gpu-1' }] },
  ]);
  expect(tenant.placement({ count: 2 }).resources.claims).toEqual([{ name: 'gpu-0' }, { name: 'gpu-1' }]);
});

test('the operator deploys the DRA driver instead of the device plugin', () => {
  const values = declared().cluster.operatorValues;
  expect(values).toMatchObject({
    gpuCluster: { deployCR: true },
    clusterPolicy: { deployCR: false },
    driver: { nvidiaDriverCRD: { enabled: true } },
  });
  expect(values).not.toHaveProperty('devicePlugin');
});

test('a MIG pool warns that nothing partitions its GPUs', () => {
  expect(
    declared()
      .cluster.warnings.filter(({ id }) => id === 'mig-manual')
      .map(({ path }) => path),
  ).toEqual(['test/mig']);
});

test.each<[string, (cluster: GpuCluster) => unknown]>([
  ['ConsumableShares', (cluster) => new SharedTimeSlicedPool(cluster, 'pool', { ...A100, replicas: 2 })],
  [
    'ConsumableShares',
    (cluster) => new MigPartitionedPool(cluster, 'pool', { ...A100, slices: { '1g.10gb': 7 }, replicas: 2 }),
  ],
  ['MPS only inside one claim', (cluster) => new SharedMpsPool(cluster, 'pool', { ...A100, replicas: 2 })],
  ['PassthroughSupport', (cluster) => wholePool(cluster, 'pool', { ...A100, sandboxRuntimeClass: 'kata-gpu' })],
  ['deviceClassMappings', (cluster) => new GpuQueueing(cluster, 'queues')],
])('what DRA cannot do is refused by name: %s (%#)', (message, declare) => {
  const cluster = draCluster();
  declare(cluster);
  expect(() => synth(cluster)).toThrow(message);
});

test('DRA needs Kubernetes 1.34', () => {
  expect(() => newCluster({ allocation: Allocation.DRA, kubernetesVersion: '1.33' })).toThrow('1.34');
});

test.each(['gpu.nvidia.com', 'mig.nvidia.com', 'vfio.gpu.nvidia.com', 'gpu.pool.gpu-tenancy'])(
  '%s cannot be an allowed device class',
  (name) => {
    expect(() => team(newCluster(), 'team', { allowedDeviceClasses: [name] })).toThrow(
      'hands out GPUs outside any grant',
    );
  },
);

test('a device plugin cluster has no classes or templates', () => {
  const cluster = newCluster();
  wholePool(cluster).grant(team(cluster), { gpus: 1 });
  expect(synth(cluster).filter(({ apiVersion }) => apiVersion.startsWith('resource.k8s.io'))).toEqual([]);
});
