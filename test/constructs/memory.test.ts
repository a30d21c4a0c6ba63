import { Size } from 'cdk8s';
import { GpuModel, MigGrantOptions, MigPartitionedPool, Nodes, SharedTimeSlicedPool } from '../../src';
import { newCluster, team, wholePool } from '../support/declare';

function holding(grant: MigGrantOptions) {
  const cluster = newCluster();
  const tenant = team(cluster);
  const layouts: Array<Record<string, number>> = [{ '1g.10gb': 1, '1g.20gb': 1, '2g.20gb': 2 }, { '3g.40gb': 2 }, {}];
  new MigPartitionedPool(cluster, 'mig', {
    gpu: GpuModel.A100_80GB,
    gpusPerNode: 3,
    nodes: Nodes.named(['a100-1']),
    layouts,
  }).grant(tenant, grant);
  return tenant;
}

const ALL = { slices: { '1g.10gb': 1, '1g.20gb': 1, '2g.20gb': 2, '3g.40gb': 2 }, gpus: 1 };

test.each([
  [512, 'nvidia.com/mig-1g.10gb'],
  [10 * 1024, 'nvidia.com/mig-1g.10gb'],
  [10 * 1024 + 1, 'nvidia.com/mig-1g.20gb'],
  [24 * 1024, 'nvidia.com/mig-3g.40gb'],
  [41 * 1024, 'nvidia.com/gpu'],
])('%d MiB gets the least memory that will do, then the least compute: %s', (mebibytes, resource) => {
  expect(holding(ALL).placement({ memory: Size.mebibytes(mebibytes) }).resources.limits).toEqual({ [resource]: '1' });
});

test('only granted slices are chosen from, and count is of that slice', () => {
  const tenant = holding({ slices: { '3g.40gb': 2 } });
  expect(tenant.placement({ memory: Size.gibibytes(4), count: 2 }).resources.limits).toEqual({
    'nvidia.com/mig-3g.40gb': '2',
  });
});

test('more than any granted slice has is refused, naming the most', () => {
  expect(() => holding({ slices: { '2g.20gb': 1 } }).placement({ memory: Size.gibibytes(24) })).toThrow(
    "needs 24 GB, but the most that it holds on pool 'mig' is 20 GB",
  );
});

test('on a pool of whole GPUs it checks the card', () => {
  const cluster = newCluster();
  const tenant = team(cluster);
  wholePool(cluster).grant(tenant, { gpus: 1 });
  expect(tenant.placement({ memory: Size.gibibytes(20) }).resources.limits).toEqual({ 'nvidia.com/gpu': '1' });
  expect(() => tenant.placement({ memory: Size.gibibytes(30) })).toThrow('is 24 GB');
});

test('a share promises no memory', () => {
  const cluster = newCluster();
  const tenant = team(cluster);
  new SharedTimeSlicedPool(cluster, 'dev', {
    gpu: GpuModel.L4,
    gpusPerNode: 1,
    replicas: 4,
    nodes: Nodes.named(['l4-1']),
  }).grant(tenant, { shares: 1 });
  expect(() => tenant.placement({ memory: Size.gibibytes(1) })).toThrow(
    'hands out shares, which cannot be chosen by memory',
  );
});

test.each([
  [{ memory: Size.gibibytes(1), slice: '1g.10gb' }, 'both slice and memory'],
  [{ memory: Size.gibibytes(1), count: 0 }, 'count is 0'],
  [{ memory: 20 as never }, 'memory is 20'],
])('contradictory or mistyped options are refused (%#)', (options, message) => {
  expect(() => holding(ALL).placement(options)).toThrow(message);
});
