import { ApiObject, App, Chart } from 'cdk8s';
import { Allocation, CpuPool, GpuQueueing, Nodes } from '../../src';
import { newCluster, synth, team, wholePool } from '../support/declare';

function declare(props = {}, isDefault = true) {
  const cluster = newCluster(props);
  const tenant = team(cluster);
  const pool = wholePool(cluster, 'pool', { extraResources: { 'rdma/hca': 2 } });
  pool.grant(tenant, { gpus: 4, extraResources: { 'rdma/hca': 2 }, isDefault });
  return { cluster, tenant };
}

test('a placement is plain values, with no field that is absent', () => {
  const limits = { 'nvidia.com/gpu': '2', 'rdma/hca': '1' };
  const matchExpressions = [{ key: 'gpu-tenancy/pool', operator: 'In', values: ['pool'] }];
  expect(declare().tenant.placement({ count: 2, extraResources: { 'rdma/hca': 1 } })).toStrictEqual({
    nodeSelector: { 'gpu-tenancy/pool': 'pool' },
    tolerations: [{ key: 'gpu-tenancy/pool', operator: 'Equal', value: 'pool', effect: 'NoSchedule' }],
    affinity: {
      nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [{ matchExpressions }] } },
    },
    resources: { limits, requests: limits },
    labels: {},
  });
});

test.each([Allocation.DEVICE_PLUGIN, Allocation.DRA])(
  'under %s it equals what place writes into a pod',
  (allocation) => {
    const { cluster, tenant } = declare({ allocation });
    wholePool(cluster, 'second').grant(tenant, { gpus: 1 });
    const chart = new Chart(App.of(cluster), 'work', { namespace: 'team' });
    const workload = new ApiObject(chart, 'pod', {
      apiVersion: 'v1',
      kind: 'Pod',
      spec: { containers: [{ name: 'main' }] },
    });
    tenant.place(workload, { count: 2 });
    const { resources, labels, ...fields } = tenant.placement({ count: 2 });
    const {
      containers: [container],
      ...written
    } = workload.toJson().spec;
    expect(written).toEqual(fields);
    expect({ limits: {}, requests: {}, ...container.resources }).toEqual(resources);
    expect(workload.toJson().metadata.labels ?? {}).toEqual(labels);
  },
);

test('a count of 0 goes to the CPU pool and asks for nothing', () => {
  const { cluster, tenant } = declare();
  new CpuPool(cluster, 'cpu', { nodes: Nodes.provisioned(1) }).grant(tenant);
  const { nodeSelector, resources } = tenant.placement({ count: 0 });
  expect([nodeSelector, resources.limits]).toEqual([{ 'gpu-tenancy/pool': 'cpu' }, {}]);
});

test('editing the values changes neither later answers nor synthesis', () => {
  const { cluster, tenant } = declare();
  const { resources } = tenant.placement();
  resources.limits.memory = '8Gi';
  expect(resources.requests).toEqual({ 'nvidia.com/gpu': '1' });
  expect(tenant.placement().resources.limits).toEqual({ 'nvidia.com/gpu': '1' });
  expect(() => synth(cluster)).not.toThrow();
});

test.each([
  [{ count: 5 }, 'its namespace holds 4'],
  [{ poolName: 'other' }, 'holds no grant on pool'],
  [{ namespace: 'other' }, "its namespace is 'other'"],
  [{ extraResources: { 'vpc.amazonaws.com/efa': 1 } }, 'has no vpc.amazonaws.com/efa'],
  [{ container: 'main' }, '[unknown-prop]'],
])('%j is refused at once', (options, message) => {
  expect(() => declare().tenant.placement(options as object)).toThrow(message);
});

describe('values that were read too early', () => {
  test('a later grant that calls for a priority class stops synthesis', () => {
    const { cluster, tenant } = declare({}, false);
    tenant.placement({ pool: cluster.node.findChild('pool') });
    wholePool(cluster, 'second').grant(tenant, { gpus: 1 });
    expect(() => synth(cluster)).toThrow(/a placement changed after it was read.*\[values-stale\]/);
  });

  test('so does queueing that is added later', () => {
    const { cluster, tenant } = declare();
    tenant.placement();
    new GpuQueueing(cluster, 'queueing');
    expect(() => synth(cluster)).toThrow('[values-stale]');
  });

  test('so does a change that affects only the second of two equal readings', () => {
    const { cluster, tenant } = declare();
    tenant.placement({ count: 0, poolName: 'pool' });
    tenant.placement({ count: 0 });
    new CpuPool(cluster, 'cpu', { nodes: Nodes.provisioned(1) }).grant(tenant);
    expect(() => synth(cluster)).toThrow('[values-stale]');
  });

  test('so does a grant after namespaceMetadata', () => {
    const { cluster, tenant } = declare();
    tenant.namespaceMetadata();
    wholePool(cluster, 'second').grant(tenant, { gpus: 1 });
    expect(() => synth(cluster)).toThrow('namespaceMetadata changed after it was read');
  });

  test("another tenant's grant does not", () => {
    const { cluster, tenant } = declare();
    tenant.placement();
    tenant.namespaceMetadata();
    wholePool(cluster, 'second').grant(team(cluster, 'other'), { gpus: 1 });
    expect(() => synth(cluster)).not.toThrow();
  });
});
