import { CATALOGUE, gpuOfProduct, isProductOf } from '../../src/hardware/catalogue';

const profilesOf = (card: string) =>
  CATALOGUE[card].mig!.profiles.map((p) => `${p.name} x${p.maxInstances}`).join(', ');

test.each([
  ['A30', '1g.6gb x4, 1g.6gb+me x1, 2g.12gb x2, 2g.12gb+me x1, 4g.24gb x1'],
  ['A100-40GB', '1g.5gb x7, 1g.5gb+me x1, 1g.10gb x4, 2g.10gb x3, 3g.20gb x2, 4g.20gb x1, 7g.40gb x1'],
  ['H200', '1g.18gb x7, 1g.18gb+me x1, 1g.35gb x4, 2g.35gb x3, 3g.71gb x2, 4g.71gb x1, 7g.141gb x1'],
  ['RTX-PRO-4500', '1g.16gb x2, 1g.16gb+gfx x2, 1g.16gb+me.all x1, 1g.16gb-me x2, 2g.32gb x1, 2g.32gb+gfx x1'],
])('the %s has the profiles that NVIDIA lists', (card, expected) => {
  expect(profilesOf(card)).toBe(expected);
});

test('the largest profile of every MIG card is the whole card', () => {
  for (const { mig, memoryGb } of Object.values(CATALOGUE).filter((gpu) => gpu.mig)) {
    expect(mig!.profiles).toContainEqual({
      name: `${mig!.computeSlices}g.${memoryGb}gb`,
      computeSlices: mig!.computeSlices,
      memorySlices: mig!.memorySlices,
      maxInstances: 1,
    });
  }
});

test('a V100 takes fewer MPS clients than later cards', () => {
  expect([CATALOGUE['V100-PCIE-32GB'].mpsMaxReplicas, CATALOGUE.T4.mpsMaxReplicas]).toEqual([16, 48]);
});

test('every card survives a round trip through JSON', () => {
  expect(JSON.parse(JSON.stringify(CATALOGUE))).toStrictEqual({ ...CATALOGUE });
});

test('a name that every object has is not a card', () => {
  expect(CATALOGUE.constructor).toBeUndefined();
});

test.each([
  ['NVIDIA-L4', 'L4'],
  ['NVIDIA-L40S', 'L40S'],
  ['Tesla-T4-SHARED', 'T4'],
  ['NVIDIA-H100-NVL', 'H100-94GB'],
  ['NVIDIA-H100-80GB-HBM3-MIG-1g.10gb', 'H100-80GB'],
  ['NVIDIA-A100-SXM4-80GB-MIG-1g.10gb-SHARED', 'A100-80GB'],
  ['NVIDIA-A30-MIG-INVALID', 'A30'],
  ['A100-SXM4-40GB', 'A100-40GB'],
  ['NVIDIA-GB200', 'GB200'],
  ['NVIDIA-RTX-PRO-6000-Blackwell-Max-Q-Workstation-Edition-SHARED', 'RTX-PRO-6000'],
  ['NVIDIA-H100-Unheard-Of', undefined],
  ['', undefined],
])('the product label "%s" is the card %s', (label, card) => {
  expect(gpuOfProduct(label)?.name).toBe(card);
});

test.each([
  ['NVIDIA-A2', 16],
  ['NVIDIA-A16', 16],
  ['NVIDIA-L20', 48],
  ['NVIDIA-RTX-6000-Ada-Generation', 48],
  ['NVIDIA-RTX-6000D', 84],
  ['NVIDIA-RTX-A4000', 16],
  ['NVIDIA-RTX-A4500', 20],
  ['NVIDIA-RTX-A5000', 24],
  ['NVIDIA-RTX-A6000', 48],
  ['Quadro-RTX-4000', 8],
  ['Quadro-RTX-5000', 16],
  ['Quadro-RTX-6000', 24],
  ['Quadro-RTX-8000', 48],
  ['Tesla-P100-SXM2-16GB', 16],
  ['Tesla-P100-PCIE-16GB', 16],
  ['Tesla-P100-PCIE-12GB', 12],
  ['Tesla-P40', 24],
  ['Tesla-P4', 8],
])('the product %s has %i GB', (label, memoryGb) => {
  expect(gpuOfProduct(label)?.memoryGb).toBe(memoryGb);
});

test('a label that two cards carry is a product of both, and of no other', () => {
  const cards = Object.values(CATALOGUE).filter((gpu) => isProductOf(gpu, 'NVIDIA-GB200-SHARED'));
  expect(cards.map((gpu) => gpu.name)).toEqual(['GB200', 'GB200-189GB']);
});
