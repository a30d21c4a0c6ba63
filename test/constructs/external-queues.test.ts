import { GpuQueueing, PoolGroup } from '../../src';
import { newCluster, synth, team, wholePool } from '../support/declare';

function twoPools() {
  const cluster = newCluster();
  return { cluster, pools: ['one', 'two'].map((name) => wholePool(cluster, name, { externalQueues: true })) };
}

test('pools of one resource are granted as a group, since no flavor sets a class', () => {
  const apart = twoPools();
  const tenant = team(apart.cluster);
  apart.pools.forEach((pool, index) => pool.grant(tenant, { gpus: 2, isDefault: index === 0 }));
  expect(() => synth(apart.cluster)).toThrow(/on 'two' need a priority class.*PoolGroup.*\[queue-invalid\]/);

  const { cluster, pools } = twoPools();
  new PoolGroup(cluster, 'any', { pools }).grant(team(cluster), { gpus: 4 });
  expect(synth(cluster).filter(({ apiVersion }) => apiVersion.startsWith('kueue.'))).toEqual([]);
});

test('our queues leave such a pool alone, and cannot be told to serve it', () => {
  const { cluster, pools } = twoPools();
  expect(() => new GpuQueueing(cluster, 'queues', { pools })).toThrow(/pool 'one' has externalQueues/);
  new GpuQueueing(cluster, 'queues');
  pools[0].grant(team(cluster, 'theirs'), { gpus: 2 });
  wholePool(cluster, 'ours').grant(team(cluster), { gpus: 2 });
  const queues = synth(cluster).filter(({ kind }) => ['ClusterQueue', 'ResourceFlavor'].includes(kind));
  expect(queues.map(({ metadata }) => metadata.name)).toEqual(['gpu-tenancy-pool-ours', 'team.ours']);
});
