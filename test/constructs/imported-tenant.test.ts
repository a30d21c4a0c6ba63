import { mkdtempSync, rmSync, writeFileSync } from 'fs';
import { tmpdir } from 'os';
import { join } from 'path';
import { ApiObject, Chart, Size, Testing, Yaml } from 'cdk8s';
import {
  Allocation,
  CpuPool,
  GpuCluster,
  GpuModel,
  GpuQueueing,
  GpuStack,
  GpuTenant,
  GpuTenantAttributes,
  IGpuTenant,
  IsolatedGpuTenant,
  MigPartitionedPool,
  Nodes,
  PodRequest,
  SharedTimeSlicedPool,
  TaintEffect,
} from '../../src';
import { newCluster, synth, team, wholePool } from '../support/declare';

const folder = mkdtempSync(join(tmpdir(), 'gpu-tenancy-imported-'));
afterAll(() => rmSync(folder, { recursive: true }));

function saved(cluster: GpuCluster) {
  const path = join(folder, 'cluster.k8s.yaml');
  Yaml.save(path, synth(cluster));
  return path;
}

const a100 = { gpu: GpuModel.A100_80GB, gpusPerNode: 2, nodes: Nodes.provisioned(2) };
const slices = { '3g.40gb': 1, '2g.20gb': 2 };

interface Estate {
  cluster?: object;
  requests: PodRequest[];
  /** Declares the tenant `team`, and describes it. */
  declare(cluster: GpuCluster): GpuTenantAttributes;
}

const ESTATES: Record<string, Estate> = {
  'whole GPUs, slices and shares': {
    declare(cluster) {
      const tenant = team(cluster);
      wholePool(cluster).grant(tenant, { gpus: 4, isDefault: true });
      new MigPartitionedPool(cluster, 'mig', { ...a100, slices }).grant(tenant, { slices });
      new MigPartitionedPool(cluster, 'tiny', { ...a100, slices: { '1g.10gb': 7 }, replicas: 2 }).grant(tenant, {
        slices: { '1g.10gb': 3 },
      });
      new SharedTimeSlicedPool(cluster, 'dev', { ...a100, replicas: 4 }).grant(tenant, { shares: 2 });
      return {
        grants: [
          { poolName: 'pool', gpus: 4, gpu: GpuModel.L4, isDefault: true },
          { poolName: 'mig', slices },
          { poolName: 'tiny', slices: { '1g.10gb': 3 }, sharedSlices: true },
          { poolName: 'dev', shares: 2 },
        ],
      };
    },
    requests: [
      {},
      { count: 0 },
      { memory: Size.gibibytes(16) },
      { poolName: 'mig', slice: '2g.20gb', count: 2 },
      { poolName: 'mig', memory: Size.gibibytes(30) },
      { poolName: 'tiny' },
      { poolName: 'dev' },
    ],
  },
  "a cloud's nodes that share a resource name": {
    cluster: { gpuStack: GpuStack.EXTERNAL },
    declare(cluster) {
      const tenant = team(cluster);
      const nodes = Nodes.existing({
        count: 1,
        labels: { group: 'a' },
        taints: [{ key: 'nvidia.com/gpu', effect: TaintEffect.NO_SCHEDULE }],
      });
      const extraNodeTaints = [{ key: 'example.com/spot', value: 'true', effect: TaintEffect.NO_EXECUTE }];
      const shared = new SharedTimeSlicedPool(cluster, 'dev', {
        ...a100,
        nodes,
        extraNodeTaints,
        replicas: 4,
        resourceName: 'nvidia.com/gpu',
      });
      shared.grant(tenant, { shares: 2 });
      wholePool(cluster, 'pool', { ...a100, extraResources: { 'rdma/hca': 2 } }).grant(tenant, {
        gpus: 2,
        extraResources: { 'rdma/hca': 2 },
      });
      return {
        grants: [
          {
            poolName: 'dev',
            shares: 2,
            resourceName: 'nvidia.com/gpu',
            nodeSelector: shared.nodeLabels,
            nodeTaints: shared.nodeTaints,
          },
          { poolName: 'pool', gpus: 2, extraResources: { 'rdma/hca': 2 } },
        ],
      };
    },
    requests: [
      { poolName: 'dev' },
      { poolName: 'dev', count: 0 },
      { poolName: 'pool', count: 2, extraResources: { 'rdma/hca': 1 } },
    ],
  },
  'a sandbox and a CPU pool': {
    declare(cluster) {
      const sandboxRuntimeClass = 'kata-qemu-nvidia-gpu';
      new CpuPool(cluster, 'cpu', { nodes: Nodes.provisioned(1) }).grant(
        new IsolatedGpuTenant(cluster, 'team', { ...a100, sandboxRuntimeClass }),
      );
      return {
        runtimeClass: sandboxRuntimeClass,
        grants: [{ poolName: 'team', gpus: 4, gpusPerNode: 2, sandboxRuntimeClass }, { poolName: 'cpu' }],
      };
    },
    requests: [{}, { count: 0 }, { poolName: 'cpu' }],
  },
  'queues': {
    declare(cluster) {
      new GpuQueueing(cluster, 'queueing', { priorities: { urgent: 10 } });
      wholePool(cluster).grant(team(cluster), { gpus: 4 });
      return { queueing: true, grants: [{ poolName: 'pool', gpus: 4 }] };
    },
    requests: [{}, { count: 0 }, { queuePriority: 'urgent' }],
  },
  'DRA': {
    cluster: { allocation: Allocation.DRA },
    declare(cluster) {
      const tenant = team(cluster);
      ['first', 'second'].forEach((name) => wholePool(cluster, name).grant(tenant, { gpus: 2 }));
      return {
        dra: true,
        grants: [
          { poolName: 'first', gpus: 2 },
          { poolName: 'second', gpus: 2 },
        ],
      };
    },
    requests: [{ poolName: 'first' }, { poolName: 'second', count: 2 }],
  },
};

function outcome(tenant: IGpuTenant, request: PodRequest) {
  const chart = new Chart(Testing.app(), 'work', { namespace: tenant.namespace });
  const job = new ApiObject(chart, 'job', {
    apiVersion: 'batch/v1',
    kind: 'Job',
    spec: { template: { spec: { containers: [{ name: 'main' }] } } },
  });
  tenant.place(job, request);
  return { request, job: job.toJson(), values: tenant.placement(request) };
}

test.each(Object.keys(ESTATES))('with %s, both imports place as the declared tenant does', (name) => {
  const { cluster: props, declare, requests } = ESTATES[name];
  const cluster = newCluster(props);
  const attributes = declare(cluster);
  const expected = requests.map((request) => outcome(cluster.node.findChild('team') as GpuTenant, request));
  for (const tenant of [
    GpuTenant.fromManifests(Testing.app(), 'team', { path: saved(cluster) }),
    GpuTenant.fromAttributes(Testing.app(), 'team', attributes),
  ]) {
    expect(requests.map((request) => outcome(tenant, request))).toEqual(expected);
  }
});

describe('fromManifests', () => {
  const declare = () => {
    const cluster = newCluster();
    wholePool(cluster).grant(team(cluster, 'team', { extraNamespaces: ['team-dev'] }), {
      gpus: 4,
      split: { 'team': { gpus: 3 }, 'team-dev': { gpus: 1 } },
    });
    return saved(cluster);
  };

  test("it emits nothing, and knows each namespace's part", () => {
    const chart = Testing.chart();
    const tenant = GpuTenant.fromManifests(chart, 'platform', { path: declare(), name: 'team' });
    expect(chart.toJson()).toEqual([]);
    expect(tenant.placement({ count: 3 }).resources.limits).toEqual({ 'nvidia.com/gpu': '3' });
    expect(() => tenant.placement({ count: 3, namespace: 'team-dev' })).toThrow('its namespace holds 1');
  });

  test('a wrong name or file is named, and leaves nothing in the tree', () => {
    const chart = Testing.chart();
    expect(() => GpuTenant.fromManifests(chart, 'other', { path: declare() })).toThrow(
      "has no tenant 'other'; use one of team",
    );
    const path = join(folder, 'other.yaml');
    writeFileSync(path, 'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: other }\n');
    expect(() => GpuTenant.fromManifests(chart, 'team', { path })).toThrow('holds no records of a GpuCluster');
    expect(() => GpuTenant.fromManifests(chart, 'team', { path: join(folder, 'absent.yaml') })).toThrow('absent.yaml');
    expect(chart.node.children).toEqual([]);
  });
});

describe('fromAttributes', () => {
  const imported = (...grants: GpuTenantAttributes['grants']) =>
    GpuTenant.fromAttributes(Testing.app(), 'team', { grants });
  const whole = { poolName: 'pool', gpus: 8 };

  test.each([
    ['a pool given twice', () => imported(whole, whole), '[grant-repeated]'],
    [
      'a sandbox of unknown size',
      () => imported({ ...whole, sandboxRuntimeClass: 'kata' }),
      'gpusPerNode is not given',
    ],
    ['an empty selector', () => imported({ ...whole, nodeSelector: {} }), 'would match every node'],
    ['more than the grant', () => imported(whole).placement({ count: 9 }), 'its namespace holds 8'],
    [
      'more than a node has',
      () => imported({ ...whole, gpusPerNode: 4 }).placement({ count: 8 }),
      "a node of pool 'pool' has 4",
    ],
    [
      'memory on a GPU of unknown size',
      () => imported(whole).placement({ memory: Size.gibibytes(8) }),
      "give the grant's attributes a gpu",
    ],
    [
      'a queue priority without queues',
      () => imported(whole).placement({ queuePriority: 'urgent' }),
      'the cluster has none',
    ],
  ])('it refuses %s', (_, act, message) => {
    expect(act).toThrow(message);
  });
});

describe('attributes are held to the hardware that they describe', () => {
  const placing = (grant: object, count: number) => () =>
    GpuTenant.fromAttributes(Testing.chart(), 'team', { grants: [{ poolName: 'pool', ...grant }] }).placement({
      count,
    });

  test('a slice must be one of the card', () => {
    expect(placing({ gpu: GpuModel.L4, slices: { '9g.99gb': 1 } }, 1)).toThrow(/no 9g\.99gb.*\[grant-not-offered]/);
    expect(placing({ slices: { '9g.99gb': 1 } }, 1)).not.toThrow();
  });

  test('a pod gets no more slices than a node can hold', () => {
    const five = { gpu: GpuModel.A100_80GB, slices: { '3g.40gb': 5 } };
    expect(placing({ ...five, gpusPerNode: 1 }, 5)).toThrow("a node of pool 'pool' has 2");
    expect(placing({ ...five, gpusPerNode: 1 }, 2)).not.toThrow();
    expect(placing({ ...five, gpusPerNode: 4 }, 5)).not.toThrow();
  });

  test('what could not be declared cannot be described', () => {
    const grants = ['a', 'b'].map((poolName) => ({ poolName, gpus: 1, isDefault: true }));
    expect(() => GpuTenant.fromAttributes(Testing.chart(), 'team', { grants })).toThrow('[default-pool-needed]');
  });
});
