import { profileNames, sumOf } from './layouts';
import { CATALOGUE } from '../../src/hardware/catalogue';
import { GpuSpec, MigLayout } from '../../src/hardware/gpu-spec';
import {
  formatLayout,
  fullerLayout,
  layoutProblem,
  profileMemoryGb,
  profileProblem,
} from '../../src/hardware/mig-geometry';
import { migResourceName } from '../../src/nvidia/resources';

const A100 = CATALOGUE['A100-80GB'];
const RTX = CATALOGUE['RTX-PRO-6000'];

// Start offsets as `nvidia-smi mig -lgipp` lists them, by the compute/memory slices of the card and then of the
// profile. They were seen on the A30, A100, H100 and RTX PRO 6000, and are assumed for the other cards of 7 and 8
// slices.
const STARTS: Record<string, Record<string, number[]>> = {
  '4/4': { '1/1': [0, 1, 2, 3], '2/2': [0, 2], '4/4': [0] },
  '7/8': { '1/1': [0, 1, 2, 3, 4, 5, 6], '1/2': [0, 2, 4, 6], '2/2': [0, 2, 4], '3/4': [0, 4], '4/4': [0], '7/8': [0] },
  '4/12': { '1/3': [0, 3, 6, 9], '2/6': [0, 6], '4/12': [0] },
};
const shape = (of: { computeSlices: number; memorySlices: number }) => `${of.computeSlices}/${of.memorySlices}`;

/** Every layout that the driver can place, found by walking the memory from one end. It does no sums. */
function placeableLayouts({ mig }: GpuSpec): MigLayout[] {
  const from = (offset: number): MigLayout[] =>
    offset >= mig!.memorySlices
      ? [{}]
      : [
          ...from(offset + 1),
          ...mig!.profiles
            .filter((p) => STARTS[shape(mig!)][shape(p)].includes(offset))
            .flatMap((p) =>
              from(offset + p.memorySlices)
                .map((rest) => sumOf([rest, { [p.name]: 1 }]))
                .filter((layout) => layout[p.name] <= p.maxInstances),
            ),
        ];
  return [...new Map(from(0).map((layout) => [keyOf(layout), layout])).values()];
}
const keyOf = (layout: MigLayout) => Object.entries(layout).sort().join();

const placed = Object.values(CATALOGUE).filter((gpu) => gpu.mig && shape(gpu.mig) in STARTS);

test('placements are known for all MIG cards but the RTX PROs of two slices', () => {
  expect(
    Object.values(CATALOGUE)
      .filter((gpu) => gpu.mig && !placed.includes(gpu))
      .map((gpu) => gpu.name),
  ).toEqual(['RTX-PRO-5000', 'RTX-PRO-4500', 'RTX-PRO-6000D']);
});

// Both rules keep accepting a layout when a slice is removed, so agreeing one slice past every placeable layout is
// agreeing everywhere.
test.each(placed)('adding up slices agrees with exhaustive placement on the $name', (gpu) => {
  const placeable = placeableLayouts(gpu);
  const keys = new Set(placeable.map(keyOf));
  const candidates = placeable.flatMap((layout) => profileNames(gpu).map((name) => sumOf([layout, { [name]: 1 }])));
  const sumsHold = (layout: MigLayout) => /^$|media/.test(layoutProblem(gpu, layout) ?? '');
  expect(new Set(candidates.map(sumsHold))).toEqual(new Set([true, false]));
  expect(candidates.filter((layout) => sumsHold(layout) !== keys.has(keyOf(layout)))).toEqual([]);
});

test('a layout with compute to spare but no memory shows its arithmetic', () => {
  expect(layoutProblem(A100, { '1g.10gb': 1, '3g.40gb': 2 })).toBe(
    "{ '3g.40gb': 2, '1g.10gb': 1 } does not fit one A100-80GB: it needs 9 memory slices (2 x 4 for 3g.40gb + 1 x 1 for 1g.10gb) " +
      'and the GPU has 8; remove a slice, choose a smaller profile, or move a slice to another GPU',
  );
});

test.each<[MigLayout, GpuSpec, string]>([
  [
    { '4g.40gb': 1, '2g.20gb': 2 },
    A100,
    'needs 8 compute slices (1 x 4 for 4g.40gb + 2 x 2 for 2g.20gb) and the GPU has 7',
  ],
  [{ '1g.10gb': 8 }, A100, "at most 7 of '1g.10gb', not 8"],
  [
    { '1g.5gb': 1 },
    A100,
    "the A100-80GB has no MIG profile '1g.5gb'; use one of 1g.10gb, 1g.10gb+me, 1g.20gb, 2g.20gb",
  ],
  [{ '1g.5gb': 0 }, A100, "no MIG profile '1g.5gb'"],
  [{ '1g.10gb': 1.5 }, A100, "the count of '1g.10gb' must be a whole number, 0 or more, got 1.5"],
  [{ '1g.10gb': -1 }, A100, 'got -1'],
  [{ '1g.10gb': '2' as never }, A100, "got '2'"],
  [{ '1g.6gb': 1 }, CATALOGUE.L4, 'the L4 does not support MIG'],
  [{ '1g.6gb+me': 1, '2g.12gb+me': 1 }, CATALOGUE.A30, 'only one slice of a GPU can have the media extensions, not 2'],
  [{ '1g.24gb+me': 1, '1g.24gb+me.all': 1 }, RTX, 'only one slice'],
  [
    { '1g.24gb+me.all': 1, '2g.48gb': 1 },
    RTX,
    '1g.24gb+me.all takes all the media engines, which leaves none for 2g.48gb',
  ],
])('%j is refused with its cause', (layout, gpu, cause) => {
  expect(layoutProblem(gpu, layout)).toContain(cause);
});

test.each<[MigLayout, GpuSpec]>([
  [{ '3g.40gb': 1, '2g.20gb': 1, '1g.10gb': 2, '7g.80gb': 0 }, A100],
  [{ '1g.23gb': 1, '1g.45gb': 3, '1g.23gb+me': 1 }, CATALOGUE.B200], // the names add up to 181 of 180 GB
  [{ '1g.24gb+me.all': 1, '1g.24gb-me': 3 }, RTX],
  [{}, CATALOGUE.L4],
])('%j is accepted', (layout, gpu) => {
  expect(layoutProblem(gpu, layout)).toBeUndefined();
});

test('a profile is judged against its own card', () => {
  expect(profileProblem(A100, '3g.40gb')).toBeUndefined();
  expect(profileProblem(CATALOGUE['A100-40GB'], '3g.40gb')).toContain('3g.20gb');
});

test.each<[MigLayout, MigLayout | undefined]>([
  [{ '3g.40gb': 1 }, { '4g.40gb': 1, '3g.40gb': 1 }],
  [{ '1g.10gb': 6 }, { '1g.20gb': 1, '1g.10gb': 6 }],
  [{ '2g.20gb': 2 }, { '3g.40gb': 1, '2g.20gb': 2 }],
  [{ '3g.40gb': 2 }, undefined],
  [{ '1g.10gb': 7 }, undefined],
  [{ '1g.10gb': 8 }, undefined],
])('the room beside %j is best used by %j', (layout, fuller) => {
  expect(fullerLayout(A100, layout)).toEqual(fuller);
});

test('room is filled with plain profiles, unless the media engines are taken', () => {
  expect(fullerLayout(RTX, { '2g.48gb+gfx': 1 })).toEqual({ '2g.48gb+gfx': 1, '2g.48gb': 1 });
  expect(fullerLayout(RTX, { '2g.48gb+me.all': 1 })).toEqual({ '2g.48gb+me.all': 1, '2g.48gb-me': 1 });
});

test.each([
  ['3g.40gb', 'nvidia.com/mig-3g.40gb', 40],
  ['1g.10gb+me', 'nvidia.com/mig-1g.10gb.me', 10],
  ['1g.24gb+me.all', 'nvidia.com/mig-1g.24gb.me.all', 24],
  ['1g.24gb-me', 'nvidia.com/mig-1g.24gb-me', 24],
])('%s is advertised as %s and has %d GB', (profile, resource, memoryGb) => {
  expect([migResourceName(profile), profileMemoryGb(profile)]).toEqual([resource, memoryGb]);
});

test('text that is not a profile has no memory size', () => {
  expect(() => profileMemoryGb('large')).toThrow("'large' is not the name of a MIG profile");
});

test('a layout prints as it is typed, the largest profile first', () => {
  expect(formatLayout({ '1g.5gb': 2, '3g.20gb': 1, '1g.10gb': 1 })).toBe("{ '3g.20gb': 1, '1g.10gb': 1, '1g.5gb': 2 }");
  expect(formatLayout({})).toBe('{}');
});
