import { GpuQueueing, GpuTenantProps, Isolation } from '../../src';
import { find, newCluster, synth, team, wholePool } from '../support/declare';

function declare(props: GpuTenantProps = {}) {
  const cluster = newCluster();
  const [train, serve] = ['train', 'serve'].map((name) => wholePool(cluster, name));
  const tenant = team(cluster, 'team', props);
  return { cluster, train, serve, tenant, queueing: new GpuQueueing(cluster, 'queues', { pools: [train] }) };
}

test('a pool that is left out has no queue objects, and its pods no label', () => {
  const { cluster, train, serve, tenant } = declare();
  [train, serve].forEach((pool) => pool.grant(tenant, { gpus: 2 }));
  expect(
    synth(cluster)
      .filter(({ apiVersion }) => apiVersion.startsWith('kueue'))
      .map(({ metadata }) => metadata.name)
      .sort(),
  ).toEqual(['gpu-tenancy-pool-train', 'gpu-tenancy-pool-train', 'team.train', 'team.train']);
  expect([train, serve].map((pool) => tenant.placement({ pool }).labels)).toEqual([
    { 'kueue.x-k8s.io/queue-name': 'team.train' },
    {},
  ]);
});

test.each([
  ['train', undefined],
  ['serve', /guarantee-unmet[^]*grant-not-split|grant-not-split[^]*guarantee-unmet/],
] as const)('only a queue reclaims a guarantee, or spans namespaces: %s', (name, errors) => {
  const { cluster, tenant, ...pools } = declare({ extraNamespaces: ['dev'] });
  cluster.acknowledge('guarantee-limited', 'not the point here');
  [tenant, team(cluster, 'other')].forEach((holder) => pools[name].grant(holder, { gpus: 4, guaranteed: 2 }));
  expect(cluster.node.validate().join()).toMatch(errors ?? /^$/);
});

test('a weight and a default queue apply to grants made later', () => {
  const { cluster, train, tenant, queueing } = declare();
  queueing.weigh(tenant, 3);
  queueing.addDefaultQueue(tenant);
  train.grant(tenant, { gpus: 2 });
  const objects = synth(cluster);
  const {
    fairSharing,
    resourceGroups: [{ flavors }],
  } = find(objects, 'ClusterQueue', 'team.train').spec;
  expect(fairSharing).toEqual({ weight: '3' });
  expect(find(objects, 'LocalQueue', 'default').spec.clusterQueue).toBe('team.train');
  expect(flavors.map(({ name }: any) => name)).toEqual(['gpu-tenancy-any-node.team', 'gpu-tenancy-pool-train']);
  expect(flavors[0].resources[0]).toEqual({ name: 'nvidia.com/gpu', nominalQuota: '0', borrowingLimit: '0' });
  expect(find(objects, 'ResourceFlavor', flavors[0].name).spec).toBeUndefined();
});

test('the default queue of a NODE tenant keeps all its pods on its pool', () => {
  const { cluster, train, tenant, queueing } = declare({ isolation: Isolation.NODE });
  train.grant(tenant, { gpus: 2 });
  queueing.addDefaultQueue(tenant);
  expect(find(synth(cluster), 'ClusterQueue', 'team.train').spec.resourceGroups[0].flavors).toHaveLength(1);
});

test('a default queue needs a queued pool, and no unqueued one', () => {
  const { cluster, train, serve, tenant, queueing } = declare();
  queueing.addDefaultQueue(tenant);
  expect(() => synth(cluster)).toThrow('[default-pool-needed]');
  [train, serve].forEach((pool) => pool.grant(tenant, { gpus: 1 }));
  expect(() => synth(cluster)).toThrow('would wait forever');
});

test("pools and tenants must be this cluster's", () => {
  const [ours, theirs] = [declare(), declare()];
  expect(() => new GpuQueueing(newCluster(), 'queues', { pools: [theirs.train] })).toThrow(
    'use a pool with GPUs of this cluster',
  );
  expect(() => new GpuQueueing(newCluster(), 'queues', { pools: [] })).toThrow('pools is empty');
  expect(() => ours.queueing.weigh(theirs.tenant, 2)).toThrow('not a tenant of this cluster');
  expect(() => ours.queueing.weigh(ours.tenant, 0)).toThrow('[invalid-count]');
});
