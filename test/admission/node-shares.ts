// Pods on pools that two tenants hold, each with the rule that must refuse it. The server and our engine get them.
import { Size } from 'cdk8s';
import {
  Allocation,
  GpuClusterProps,
  GpuModel,
  GpuTenant,
  Isolation,
  MigPartitionedPool,
  Nodes,
  PlaceOptions,
  SharedTimeSlicedPool,
} from '../../src';
import { newCluster, team, wholePool } from '../support/declare';

const NODE_SIZE = { cpu: 10, memory: Size.gibibytes(300) };

export function sharedNodes(props: Partial<GpuClusterProps> = {}) {
  const cluster = newCluster(props);
  const isDra = props.allocation === Allocation.DRA;
  const [first, second] = ['first', 'second'].map((name) => team(cluster, name, { isolation: Isolation.NONE }));
  const excused = team(cluster, 'excused', {
    allowPodsWithoutDevices: true,
    allowOversizedPods: true,
    allowedAccelerators: ['amd.com/gpu'],
  });
  const extraResources = { 'rdma/hca': 1 };
  const sized = wholePool(cluster, 'sized', { gpusPerNode: 3, nodeSize: NODE_SIZE, extraResources: { 'rdma/hca': 3 } });
  [first, second, excused].forEach((tenant) => sized.grant(tenant, { gpus: 3, extraResources, isDefault: true }));
  const [card, layouts] = [{ gpu: GpuModel.A100_80GB, gpusPerNode: 2 }, [{ '3g.40gb': 1, '1g.10gb': 4 }, {}]];
  const nodeSize = { cpu: 14, memory: Size.gibibytes(140) };
  const mig = new MigPartitionedPool(cluster, 'mig', { ...card, nodes: Nodes.named(['mig-1']), layouts, nodeSize });
  [first, second].forEach((tenant) => mig.grant(tenant, { slices: { '3g.40gb': 1, '1g.10gb': 2 } }));
  const defaulted = team(cluster, 'defaulted', { quota: { cpu: 100, defaultCpuRequest: 4 } });
  sized.grant(defaulted, { gpus: 1 });
  const unsized = wholePool(cluster, 'unsized');
  [first, second].forEach((tenant) => unsized.grant(tenant, { gpus: 2 }));
  const friendly = wholePool(cluster, 'friendly', { nodeSize });
  const [friend] = ['friend', 'ally'].map((name) => {
    const tenant = team(cluster, name, { trustDomain: 'friends' });
    friendly.grant(tenant, { gpus: 2 });
    return tenant;
  });
  if (!isDra) {
    const nodes = Nodes.named(['shares-1']);
    const shares = new SharedTimeSlicedPool(cluster, 'shares', { ...card, nodes, replicas: 7, nodeSize });
    [first, second].forEach((tenant) => shares.grant(tenant, { shares: 4 }));
  }

  const container = (name: string, resources: object, more = {}) => ({ name, image: 'workload', resources, ...more });
  function placed(tenant: GpuTenant, options: PlaceOptions, requests: object, more: any = {}) {
    const { nodeSelector, tolerations, priorityClassName, resourceClaims, resources } = tenant.placement(options);
    const { limits, others = [], ...rest } = more;
    const main = container('main', { ...resources, limits: { ...resources.limits, ...limits }, requests });
    const spec = { containers: [main, ...others], nodeSelector, tolerations, priorityClassName, resourceClaims };
    return {
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { name: 'pod', namespace: tenant.namespace },
      spec: { ...spec, ...rest },
    };
  }
  const memory = (gibibytes: number) => ({ memory: `${gibibytes}Gi` });
  const taking = (name: string, gibibytes: number, more = {}) => container(name, { requests: memory(gibibytes) }, more);
  const sidecar = (gibibytes: number) => taking('sidecar', gibibytes, { restartPolicy: 'Always' });
  const oneGpu = (requests: object, more?: object) => placed(first, {}, requests, more);
  const noGpu = (tenant: GpuTenant, more?: object, poolName?: string) =>
    placed(tenant, { count: 0, poolName }, {}, more);
  const anywhere = (tenant: GpuTenant, resources: object) =>
    noGpu(tenant, { nodeSelector: undefined, tolerations: [], containers: [container('main', resources)] });
  const slice = (name: string, requests: object) => placed(first, { poolName: 'mig', slice: name }, requests);
  const byClass = (count: string) => ({ requests: { 'deviceclass.resource.kubernetes.io/gpu.nvidia.com': count } });

  const [ok, share, ungranted] = ['allowed', 'node-share', 'ungranted-resource'];
  const cases: Record<string, [any, string]> = {
    'no GPU': [noGpu(first), share],
    'no GPU, and only a toleration': [noGpu(first, { nodeSelector: undefined }), share],
    'no GPU, on a pool without a size': [noGpu(first, {}, 'unsized'), share],
    'a request of 0 GPUs': [noGpu(first, { limits: { 'nvidia.com/gpu': '0' } }), share],
    'only a network card': [noGpu(first, { limits: extraResources }), share],
    'no GPU, with the exception': [noGpu(excused), ok],
    'no GPU, among friends': [noGpu(friend), ok],
    'no GPU, off the pools': [anywhere(first, { requests: memory(900) }), ok],
    "exactly one GPU's part": [oneGpu({ cpu: '3333m', ...memory(100) }), ok],
    'more memory': [oneGpu({ memory: '102401Mi' }), share],
    'more CPU': [oneGpu({ cpu: '3334m' }), share],
    'the whole node, with all its GPUs': [placed(first, { count: 3 }, { cpu: '10', ...memory(300) }), ok],
    'a limit that stands in for the request': [oneGpu({}, { limits: memory(101) }), share],
    'a limit above the request': [oneGpu(memory(100), { limits: memory(200) }), ok],
    'more in two containers': [oneGpu(memory(60), { others: [taking('other', 60)] }), share],
    'more in an init container': [oneGpu({}, { initContainers: [taking('init', 101)] }), share],
    'an init container that hands on': [oneGpu(memory(100), { initContainers: [taking('init', 100)] }), ok],
    'more with a sidecar': [oneGpu(memory(60), { initContainers: [sidecar(60)] }), share],
    'more in an init container beside a sidecar': [
      oneGpu({}, { initContainers: [sidecar(60), taking('init', 60)] }),
      share,
    ],
    "more by the namespace's default": [placed(defaulted, {}, {}), share],
    'less than that default': [placed(defaulted, {}, { cpu: '1' }), ok],
    'more, with the exception': [placed(excused, {}, memory(300)), ok],
    'more, among friends': [placed(friend, {}, memory(140)), ok],
    'any amount, on a pool without a size': [placed(first, { poolName: 'unsized' }, memory(900)), ok],
    "a small slice's part": [slice('1g.10gb', { cpu: '1', ...memory(10) }), ok],
    'more with a small slice': [slice('1g.10gb', memory(11)), share],
    "a large slice's part": [slice('3g.40gb', { cpu: '3', ...memory(30) }), ok],
    "another vendor's GPU": [anywhere(first, { limits: { 'amd.com/gpu': '8' } }), ungranted],
    'a partition of it': [anywhere(first, { limits: { 'amd.com/cpx_nps4': '1' } }), ungranted],
    'an accelerator in capitals': [anywhere(first, { limits: { 'huawei.com/Ascend910': '1' } }), ungranted],
    'none of it': [anywhere(first, { limits: { 'amd.com/gpu': '0' } }), ok],
    'an accelerator that was allowed': [anywhere(excused, { limits: { 'amd.com/gpu': '8' } }), ok],
    'another than was allowed': [anywhere(excused, { limits: { 'google.com/tpu': '4' } }), ungranted],
    'devices that are no accelerators': [
      anywhere(first, { limits: { 'amd.com/nic': '1', 'vpc.amazonaws.com/pod-eni': '1' } }),
      ok,
    ],
    'a device class under requests alone': [anywhere(first, byClass('4')), ungranted],
    'none of a device class': [anywhere(first, byClass('0')), ok],
  };
  if (!isDra) {
    cases["a share's part"] = [placed(first, { poolName: 'shares' }, { cpu: '1', ...memory(10) }), ok];
    cases['more with a share'] = [placed(first, { poolName: 'shares' }, { cpu: '1001m' }), share];
  }
  if (props.kubernetesVersion !== '1.30') {
    cases['more for the whole pod'] = [oneGpu(memory(1), { resources: { requests: memory(101) } }), share];
    cases['a limit for the whole pod'] = [oneGpu({}, { resources: { limits: memory(101) } }), share];
    cases['a part for the whole pod'] = [oneGpu(memory(1), { resources: { requests: memory(100) } }), ok];
  }
  const expected = Object.fromEntries(Object.entries(cases).map(([title, [, rule]]) => [title, rule]));
  return { cluster, cases, expected };
}
