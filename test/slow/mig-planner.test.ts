import { CATALOGUE } from '../../src/hardware/catalogue';
import { planLayouts } from '../../src/hardware/mig-planner';

const A100 = CATALOGUE['A100-80GB'];

test('a geometry with many interchangeable profiles is planned', () => {
  const profiles = [1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 3, 3, 3, 3].map((size, i) => ({
    name: `${size}g.${i + 1}gb`,
    computeSlices: size,
    memorySlices: size,
    maxInstances: Math.floor(8 / size),
  }));
  const gpu = { ...A100, mig: { computeSlices: 8, memorySlices: 8, profiles } };
  expect(planLayouts(gpu, Object.fromEntries(profiles.map(({ name }) => [name, 101])))).toHaveLength(
    Math.ceil((101 * 30) / 8),
  );
});
