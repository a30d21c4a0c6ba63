import { CustomGpuModelProps, CustomMigProfile, GpuModel } from '../../src/constructs/gpu-model';
import { CATALOGUE } from '../../src/hardware/catalogue';
import { layoutProblem } from '../../src/hardware/mig-geometry';

const CARD = { name: 'X1', memoryGb: 40 };
const withProfiles = (...profiles: CustomMigProfile[]) => ({
  ...CARD,
  mig: { computeSlices: 4, memorySlices: 4, profiles },
});
const SMALL = { name: '1g.10gb', memorySlices: 1 };

test('every card of the catalogue has one constant, named after it', () => {
  const expected = Object.keys(CATALOGUE).map((name) => [
    name === 'H100-94GB' ? 'H100_NVL' : name.replaceAll('-', '_'),
    name,
  ]);
  expect(Object.entries(GpuModel).map(([constant, model]) => [constant, model.name])).toEqual(expected);
});

test('a model tells its memory and its MIG profiles', () => {
  expect(GpuModel.A30.memoryGb).toBe(24);
  expect(GpuModel.A30.migProfiles).toEqual(['1g.6gb', '1g.6gb+me', '2g.12gb', '2g.12gb+me', '4g.24gb']);
  expect(GpuModel.L4.migProfiles).toEqual([]);
});

test('a custom card needs only a name and its memory', () => {
  expect(GpuModel.custom(CARD)._spec).toStrictEqual({ ...CARD, productLabels: [], mpsMaxReplicas: 48 });
});

test('a custom card keeps a name that the catalogue took later', () => {
  expect(GpuModel.custom({ name: 'RTX-A6000', memoryGb: 48 }).name).toBe(GpuModel.RTX_A6000.name);
});

test("a custom card's layouts are judged by its own geometry", () => {
  const model = GpuModel.custom(withProfiles({ name: '2g.20gb', memorySlices: 2, maxInstances: 1 }, SMALL));
  expect(model.migProfiles).toEqual(['1g.10gb', '2g.20gb']);
  expect(layoutProblem(model._spec, { '1g.10gb': 4 })).toBeUndefined();
  expect(layoutProblem(model._spec, { '2g.20gb': 2 })).toContain('at most 1');
  expect(layoutProblem(model._spec, { '2g.20gb': 1, '1g.10gb': 3 })).toContain('needs 5 compute slices');
});

test.each<[string, unknown]>([
  ['memoryGB', { ...CARD, memoryGB: 40 }],
  ['memoryGb', { ...CARD, memoryGb: 0 }],
  ['memoryGb', { name: 'X1' }],
  ["name is 'RTX 4090'", { ...CARD, name: 'RTX 4090' }],
  ['a card that the library knows', { ...CARD, name: 'L4' }],
  ['use a list', { ...CARD, productLabels: 'NVIDIA-X1' }],
  ['productLabels[1]', { ...CARD, productLabels: ['NVIDIA-X1', 'NVIDIA X1'] }],
  ['mpsMaxReplicas must be at most 48', { ...CARD, mpsMaxReplicas: 49 }],
  ['mig.computeSlices must be at most 8', { ...CARD, mig: { computeSlices: 9, memorySlices: 9, profiles: [SMALL] } }],
  ['placements', { ...CARD, mig: { ...withProfiles(SMALL).mig, placements: [] } }],
  ['a list of 1 to 16 profiles', withProfiles()],
  [
    'more than 6 profiles of 1g',
    withProfiles(...[1, 2, 3, 4, 5, 6, 7].map((gb) => ({ ...SMALL, name: `1g.${gb}gb` }))),
  ],
  ["lists '1g.10gb' twice", withProfiles(SMALL, SMALL)],
  ['mig.profiles[0].name must be a MIG profile', withProfiles({ ...SMALL, name: 'small' })],
  ["the compute slices of '7g.40gb' must be at most 4", withProfiles({ ...SMALL, name: '7g.40gb' })],
  ['mig.profiles[0].memorySlices must be at most 4', withProfiles({ ...SMALL, memorySlices: 5 })],
  ['mig.profiles[0].maxInstances must be at most 4', withProfiles({ ...SMALL, maxInstances: 5 })],
  ['instances', withProfiles({ ...SMALL, instances: 2 } as CustomMigProfile)],
  ['GpuModel.custom', undefined],
])('a bad custom card is refused with "%s"', (message, props) => {
  expect(() => GpuModel.custom(props as CustomGpuModelProps)).toThrow(message);
});
