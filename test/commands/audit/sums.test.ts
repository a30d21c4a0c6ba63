// Each fault beside the nearest sound cluster.
import { A100, clusterPolicy, clusterQueue, gfd, GPU, holder, namespace, node, object, pod } from './fixtures';
import { KINDS } from '../../../src/kube/kinds';
import { auditDump } from '../../support/audit';

const SLICE = 'nvidia.com/mig-1g.10gb';
const OF_CARDS = /^(gpu|more-devices|sharing|queue)/;

function found(...objects: any[]) {
  const { findings } = auditDump([...['ads', 'search'].map((name) => namespace(name)), ...objects], {
    none: Object.keys(KINDS) as any,
  });
  return findings.filter(({ id }) => OF_CARDS.test(id)).map(({ level, id, message }) => `${level} ${id} ${message}`);
}
const saying = (...patterns: RegExp[]) => patterns.map((pattern) => expect.stringMatching(pattern));
const a100s = (count: number, resources: Record<string, number>, labels = {}) =>
  node('n', resources, gfd({ 'gpu.product': A100, 'gpu.count': count, ...labels }));

describe('the device plugin beside DRA', () => {
  const published = (...devices: object[]) =>
    object('resource.k8s.io/v1', 'ResourceSlice', 'n', undefined, {
      spec: { driver: 'gpu.nvidia.com', nodeName: 'n', devices },
    });
  const results = [{ driver: 'gpu.nvidia.com', pool: 'n', device: 'gpu-0' }];
  const claim = object('resource.k8s.io/v1', 'ResourceClaim', 'work', 'search', {
    status: { allocation: { devices: { results } } },
  });
  const both = (cards: number) => [a100s(cards, { [GPU]: 1 }), published({ name: 'gpu-0' })];

  test('a card that both gave out is an error, and nothing calls the GPUs separate', () => {
    expect(found(...both(1), holder('ads', 'n'), claim)).toEqual(
      saying(/^error gpu-given-twice .* 1 card have given out 2/),
    );
    expect(found(...both(2), holder('ads', 'n'), claim)).toEqual(saying(/^warning sharing-whole-gpu/));
  });

  test('so is one that both offer', () => {
    expect(found(...both(1))).toEqual(saying(/^error more-devices-than-cards .*1 nvidia.com\/gpu, 1 DRA device/));
  });

  test('slices that are alternatives to their card do not count twice', () => {
    const slice = { name: 'mig-0', attributes: { profile: { string: '7g.80gb' } } };
    const counted = [{ name: 'gpu-0' }, slice].map((device) => ({
      ...device,
      consumesCounters: [{ counterSet: 'gpu-0' }],
    }));
    expect(found(a100s(1, {}), published(...counted))).toEqual([]);
    expect(found(a100s(1, {}), published({ name: 'gpu-0' }, slice))).toEqual(saying(/more-devices-than-cards/));
  });
});

test('slices that fill the cards leave none to advertise whole', () => {
  expect(found(a100s(2, { [GPU]: 2, [SLICE]: 14 }))).toEqual(saying(/^error more-devices-than-cards .* take 4/));
  expect(found(a100s(2, { [GPU]: 1, [SLICE]: 7 }))).toEqual([]);
  expect(found(a100s(2, { [SLICE]: 2 }))).toEqual([]);
});

test('shares count as the cards behind them', () => {
  const shared = (count: number) => found(a100s(2, { [`${GPU}.shared`]: count }, { 'gpu.replicas': 4 }));
  expect([shared(4), shared(8), shared(12)]).toEqual([saying(/gpus-lost .* only 1/), [], saying(/more-devices/)]);
});

test("an instance type's cards tell slices or shares from whole GPUs", () => {
  const onAks = (size: string, count: number) =>
    found(
      node('n', { [GPU]: count }, { 'node.kubernetes.io/instance-type': size }),
      holder('ads', 'n'),
      holder('search', 'n'),
    );
  expect(onAks('Standard_NC24ads_A100_v4', 7)).toEqual(
    saying(/^warning sharing-time-slicing .*a guess/, /gpu-is-share .*7 are advertised for 1 GPU, unless MIG/),
  );
  expect(onAks('Standard_NC96ads_A100_v4', 4)).toEqual(saying(/^warning sharing-whole-gpu [^(]*$/));
});

describe('a node that has lost GPUs', () => {
  test('is named, whether it offers none or fewer', () => {
    const offering = (count: number) => found(a100s(2, { [GPU]: count }));
    expect([offering(0), offering(1), offering(2)]).toEqual([saying(/2 cards offer none/), saying(/offer only 1/), []]);
    expect(found(node('n', {}, { 'node.kubernetes.io/instance-type': 'g6.12xlarge' }))).toEqual(
      saying(/4 cards offer none/),
    );
    expect(found(node('n', {}, { 'node.kubernetes.io/instance-type': 'm7i.12xlarge' }))).toEqual([]);
  });

  test('also where one is only unhealthy', () => {
    const sick = a100s(2, { [GPU]: 2 });
    sick.status.allocatable = { ...sick.status.allocatable, [GPU]: '1' };
    expect(found(sick)).toEqual(saying(/gpus-lost/));
  });

  test('with the reason, where the single strategy meets unlike cards', () => {
    const single = (product: string, resources = {}) =>
      found(
        clusterPolicy({ mig: { strategy: 'single' } }),
        node('n', resources, gfd({ 'gpu.product': product, 'gpu.count': 0 })),
      );
    expect(single('NVIDIA-A30-MIG-INVALID')).toEqual(saying(/gpus-lost .*single MIG strategy/));
    expect(single('NVIDIA-A30-MIG-1g.6gb', { [GPU]: 4 })).toEqual(saying(/gpu-is-slice/));
  });

  test('is a guess in a dump that could hide a DRA driver', () => {
    const { findings } = auditDump([a100s(2, {}), pod('ads', 'idle', 'n')]);
    expect(findings.find(({ id }) => id === 'gpus-lost')?.message).toContain('a DRA driver publishes them');
  });
});

test('an open queue for DRA devices is found, and one for CPU alone is not', () => {
  const open = (name: string) => found(JSON.parse(JSON.stringify(clusterQueue('all', 8, {})).replaceAll(GPU, name)));
  expect([open('gpu.memory'), open('whole-cards'), open('cpu')]).toEqual([
    saying(/queue-open/),
    saying(/queue-open/),
    [],
  ]);
});
