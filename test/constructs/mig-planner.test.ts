import fc from 'fast-check';
import { MigPartitionedPool } from '../../src';
import { GpuModel } from '../../src/constructs/gpu-model';
import { MigPlanner } from '../../src/constructs/mig-planner';
import { newCluster, team } from '../support/declare';

test('a plan lists a layout per GPU and counts the nodes', () => {
  const plan = MigPlanner.plan(GpuModel.A100_80GB, { '1g.10gb': 7, '7g.80gb': 2, '2g.20gb': 0 });
  expect(plan.layouts).toEqual([{ '7g.80gb': 1 }, { '7g.80gb': 1 }, { '1g.10gb': 7 }]);
  expect(plan.gpuCount).toBe(3);
  expect([1, 2, 3, 8].map((gpusPerNode) => plan.nodesNeeded(gpusPerNode))).toEqual([3, 2, 1, 1]);
});

test('no demand needs no nodes', () => {
  expect(MigPlanner.plan(GpuModel.H200, { '1g.18gb': 0 }).nodesNeeded(8)).toBe(0);
});

test('a node has at least one GPU', () => {
  expect(() => MigPlanner.plan(GpuModel.A30, { '1g.6gb': 1 }).nodesNeeded(0)).toThrow('gpusPerNode');
});

test.each<[string, unknown, unknown]>([
  ['the L4 does not support MIG', GpuModel.L4, { '1g.6gb': 1 }],
  ["no MIG profile '1g.10gb'; use one of 1g.6gb", GpuModel.A30, { '1g.10gb': 1 }],
  ['must be a whole number, 0 or more, got -1', GpuModel.A30, { '1g.6gb': -1 }],
  ['must be a whole number, 0 or more, got NaN', GpuModel.A30, { '1g.6gb': NaN }],
  ['a plan holds at most 1000000', GpuModel.A30, { '1g.6gb': 1e12 }],
  ['demand is a Map; use a plain object', GpuModel.A30, new Map([['1g.6gb', 1]])],
  ['demand is undefined', GpuModel.A30, undefined],
  ["gpu is 'A30'; use a GpuModel", 'A30', {}],
])('a bad request is refused with "%s"', (message, gpu, demand) => {
  expect(() => MigPlanner.plan(gpu as GpuModel, demand as Record<string, number>)).toThrow(message);
});

test('every plan for a pool synthesizes, serves its demand, and needs all of its nodes', () => {
  const cards = fc.constantFrom(GpuModel.A30, GpuModel.A100_40GB, GpuModel.H100_80GB, GpuModel.B200);
  const demands = (gpu: GpuModel) =>
    fc.dictionary(fc.constantFrom(...gpu.migProfiles), fc.integer({ min: 1, max: 90 }), { minKeys: 1, maxKeys: 4 });
  const property = fc.property(
    cards.chain((gpu) => fc.tuple(fc.constant(gpu), demands(gpu))),
    fc.constantFrom(4, 8),
    ([gpu, slices], gpusPerNode) => {
      const cluster = newCluster();
      const props = MigPlanner.planPool(gpu, { ...slices }, gpusPerNode);
      new MigPartitionedPool(cluster, 'mig', props).grant(team(cluster), { slices: { ...slices } });
      expect(cluster.node.validate()).toEqual([]);
      const fewer = props.nodes.count - 1;
      if (fewer > 0) {
        const each = Object.fromEntries(
          Object.entries(slices).map(([name, count]) => [name, Math.ceil(count / fewer)]),
        );
        expect(MigPlanner.plan(gpu, each).gpuCount).toBeGreaterThan(gpusPerNode);
      }
    },
  );
  const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
  fc.assert(property, { seed: 31, numRuns: 40 });
  warn.mockRestore();
});

test('a demand that like nodes cannot hold is refused with the way out', () => {
  const demand = { '7g.80gb': 1, '4g.40gb': 1 };
  expect(() => MigPlanner.planPool(GpuModel.A100_80GB, demand, 1)).toThrow(/divide the profiles among several pools/);
  expect(MigPlanner.planPool(GpuModel.A100_80GB, demand, 2).nodes.count).toBe(1);
});
