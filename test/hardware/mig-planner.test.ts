import fc from 'fast-check';
import { layoutsUpTo, profileNames, sumOf } from './layouts';
import { CATALOGUE } from '../../src/hardware/catalogue';
import { GpuSpec, MigLayout } from '../../src/hardware/gpu-spec';
import { layoutProblem } from '../../src/hardware/mig-geometry';
import { planLayouts } from '../../src/hardware/mig-planner';

const A100 = CATALOGUE['A100-80GB'];
const ONE_OF_EACH_GEOMETRY = ['A30', 'A100-80GB', 'RTX-PRO-6000', 'RTX-PRO-5000', 'RTX-PRO-4500'].map(
  (name) => CATALOGUE[name],
);

/** Tries every subset of the demand on the next GPU. */
function fewestGpus(gpu: GpuSpec, demand: MigLayout): number {
  const names = Object.keys(demand);
  const layouts = layoutsUpTo(demand)
    .slice(1)
    .filter((layout) => !layoutProblem(gpu, layout))
    .map((layout) => names.map((name) => layout[name] ?? 0));
  const known = new Map([[names.map(() => 0).join(), 0]]);
  const fewest = (left: number[]): number => {
    if (!known.has(left.join())) {
      const rests = layouts
        .map((layout) => left.map((count, i) => count - layout[i]))
        .filter((rest) => rest.every((count) => count >= 0));
      known.set(left.join(), 1 + Math.min(...rests.map(fewest)));
    }
    return known.get(left.join())!;
  };
  return fewest(Object.values(demand));
}

function smallDemands(gpu: GpuSpec): fc.Arbitrary<MigLayout> {
  return fc
    .array(fc.constantFrom(...profileNames(gpu)), { maxLength: 12, size: 'max' })
    .map((names) => sumOf(names.map((name) => ({ [name]: 1 }))));
}

function expectToServe(gpu: GpuSpec, layouts: MigLayout[], demand: MigLayout) {
  expect(sumOf(layouts)).toEqual(demand);
  expect(layouts.map((layout) => layoutProblem(gpu, layout)).filter(Boolean)).toEqual([]);
}

describe.each(ONE_OF_EACH_GEOMETRY)('on the $name', (gpu) => {
  test('a plan serves exactly the demand, on as few GPUs as brute force finds', () => {
    fc.assert(
      fc.property(smallDemands(gpu), (demand) => {
        const layouts = planLayouts(gpu, demand);
        expectToServe(gpu, layouts, demand);
        expect(layouts).toHaveLength(fewestGpus(gpu, demand));
      }),
      { seed: 1, numRuns: 60 },
    );
  });

  test('thousands of slices are served exactly, by the same plan whatever the order of the keys', () => {
    const demands = fc.record(
      Object.fromEntries(profileNames(gpu).map((name) => [name, fc.integer({ min: 1, max: 700 })])),
    );
    fc.assert(
      fc.property(demands, (demand) => {
        const layouts = planLayouts(gpu, demand);
        expectToServe(gpu, layouts, { ...demand });
        expect(JSON.stringify(planLayouts(gpu, Object.fromEntries(Object.entries(demand).reverse())))).toBe(
          JSON.stringify(layouts),
        );
      }),
      { seed: 1, numRuns: 5 },
    );
  });
});

test('the slices of a thousand full GPUs go back on a thousand GPUs', () => {
  // Taking the largest slices first would pair the 3g slices, and strand a compute slice on each of those GPUs.
  expect(planLayouts(A100, { '3g.40gb': 1000, '2g.20gb': 2000 })).toEqual(
    Array(1000).fill({ '3g.40gb': 1, '2g.20gb': 2 }),
  );
});

test('memory decides when compute alone would fit', () => {
  expect(planLayouts(A100, { '3g.40gb': 2, '1g.10gb': 1 })).toHaveLength(2);
});

describe('on an irregular geometry, where the fractional bound is a whole GPU too low', () => {
  const profiles = [
    [3, 8, 1],
    [1, 13, 2],
    [1, 15, 2],
    [2, 9, 2],
  ].map(([computeSlices, memorySlices, maxInstances]) => ({
    name: `${computeSlices}g.${memorySlices}gb`,
    computeSlices,
    memorySlices,
    maxInstances,
  }));
  const gpu = { ...A100, mig: { computeSlices: 5, memorySlices: 34, profiles } };

  test('the plan is still the best', () => {
    const demand = { '3g.8gb': 2, '1g.13gb': 1, '1g.15gb': 5, '2g.9gb': 1 };
    const layouts = planLayouts(gpu, demand);
    expectToServe(gpu, layouts, demand);
    expect([layouts.length, fewestGpus(gpu, demand)]).toEqual([5, 5]);
  });

  test('a demand too large to prove is refused', () => {
    expect(() =>
      planLayouts(gpu, { '3g.8gb': 100_002, '1g.13gb': 100_001, '1g.15gb': 500_005, '2g.9gb': 100_001 }),
    ).toThrow('smaller parts');
  });
});

test('no demand takes no GPUs', () => {
  expect(planLayouts(A100, {})).toEqual([]);
  expect(planLayouts(A100, { '1g.10gb': 0 })).toEqual([]);
});

test('a profile of another card is refused, not dropped', () => {
  expect(() => planLayouts(A100, { '1g.10gb': 1, '1g.5gb': 1 })).toThrow("no MIG profile '1g.5gb'");
});
