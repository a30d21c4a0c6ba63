// Clusters that this library did not make. Each fault stands beside a sound twin.
import {
  A100,
  clusterPolicy,
  clusterQueue,
  configMap,
  daemonSet,
  gfd,
  GPU,
  hamiNode,
  HARDENED,
  holder,
  layout,
  migMap,
  namespace,
  networkPolicy,
  node,
  object,
  pod,
  quota,
  timeSliced,
  withMeta,
} from './fixtures';
import { AuditOptions } from '../../../src/commands/audit';
import { isOtherAccelerator } from '../../../src/readings/estate/accelerators';
import { ESTATE_KINDS } from '../../../src/readings/estate/kinds';
import { auditDump } from '../../support/audit';

const none = ESTATE_KINDS;

/** Each finding as `level id message`, and each gap as `gap text`. */
function audit(objects: any[], options: AuditOptions = {}): string[] {
  const { findings, gaps, status } = auditDump(JSON.parse(JSON.stringify(objects)), { none, ...options });
  expect(status === 'clean').toBe(findings.length + gaps.length === 0);
  return [...findings.map(({ level, id, message }) => `${level} ${id} ${message}`), ...gaps.map((gap) => `gap ${gap}`)];
}
/** For nodes whose config has yet to take effect, and which offer nothing so far. */
const auditStarting = (objects: any[]) => audit(objects, { ignore: ['gpus-lost'] });
const matching = (...patterns: RegExp[]) => patterns.map((pattern) => expect.stringMatching(pattern));

const tidy = (name: string, ...resources: string[]) => [
  namespace(name),
  networkPolicy(name),
  quota(name, Object.fromEntries(resources.map((resource) => [`requests.${resource}`, '1']))),
];
const both = (...resources: string[]) => [...tidy('ads', ...resources), ...tidy('search', ...resources)];
const variable = { container: { env: [{ name: 'NVIDIA_VISIBLE_DEVICES', value: 'all' }] } };
const pluginAlone = (fields: object = {}, env: object[] = []) =>
  daemonSet('kube-system', 'plugin', {
    container: { image: 'nvidia/k8s-device-plugin:v0.17.4', env },
    volumes: [{ name: 'kubelet', hostPath: { path: '/var/lib/kubelet/device-plugins' } }],
    ...fields,
  });

describe('sharing by other means', () => {
  const given = (key: string, card: string) => ({ annotations: { [key]: `${card},NVIDIA,3000,0:;` } });
  const VGPU = 'volcano.sh/vgpu-number';
  const kai = (where: string, group: string) =>
    withMeta(
      pod(where, 'p', 'n', {
        runtimeClassName: 'nvidia',
        container: { env: [{ name: 'NVIDIA_VISIBLE_DEVICES', valueFrom: { configMapKeyRef: { name: 'shared' } } }] },
      }),
      { annotations: { 'gpu-fraction': '0.5' }, labels: { 'runai-gpu-group': group } },
    );

  test.each<[string, any[], (where: string, card: string) => any]>([
    [
      'HAMi',
      [hamiNode('n', 'A', 'B'), ...both(GPU)],
      (where, card) => withMeta(holder(where, 'n'), given('hami.io/vgpu-devices-allocated', card)),
    ],
    [
      'Volcano',
      [node('n', { [VGPU]: 20 }), ...both(VGPU)],
      (where, card) => withMeta(holder(where, 'n', VGPU), given('volcano.sh/vgpu-ids-new', card)),
    ],
    [
      'KAI',
      [
        node('n', { [GPU]: 2 }),
        ...both(GPU),
        namespace('kai-resource-reservation', ''),
        holder('kai-resource-reservation', 'n'),
      ],
      kai,
    ],
  ])('%s: namespaces share a card only if they are on the same one', (name, cluster, sharer) => {
    const run = (...pods: any[]) => audit([clusterPolicy(), ...cluster, ...pods], { ignore: ['gpu-is-share'] });
    expect(run(sharer('ads', 'A'), sharer('search', 'A'))).toEqual(
      matching(new RegExp(`^error sharing-software namespaces ads, search .*${name}`)),
    );
    expect(run(sharer('ads', 'A'), sharer('search', 'B'))).toEqual(matching(/^warning sharing-whole-gpu/));
    expect(run(sharer('ads', 'A'))).toEqual([]);
  });

  test('a pod that does not name its card may be on any', () => {
    expect(
      audit([clusterPolicy(), hamiNode('n', 'A'), ...both(GPU), holder('ads', 'n'), holder('search', 'n')]),
    ).toEqual(matching(/^error sharing-software/, /^error gpu-is-share .* by HAMi/));
    expect(
      audit([node('n', { [VGPU]: 10 }), ...both(VGPU), holder('ads', 'n', VGPU), holder('search', 'n', VGPU)]),
    ).toEqual(matching(/^error sharing-software/));
  });

  test.each([
    ['1c.7g.80gb', /^error sharing-mig-instance/],
    ['2c.3g.40gb', /^warning sharing-mig /],
    ['1g.10gb', /^warning sharing-mig /],
  ])('two holders of %s', (profile, expected) => {
    const resource = `nvidia.com/mig-${profile}`;
    expect(
      audit([
        node('n', { [resource]: 2 }),
        ...both(resource),
        holder('ads', 'n', resource),
        holder('search', 'n', resource),
      ]),
    ).toEqual(matching(expected));
  });
});

describe('what it does not understand', () => {
  test.each([
    'nvidia.com/H100_SXM5_80GB',
    'nvidia.com/GRID_T4-2Q',
    'amd.com/cpx_nps4',
    'gpu.intel.com/i915',
    'google.com/tpu',
    'habana.ai/gaudi',
    'aws.amazon.com/neuron',
    'aliyun.com/gpu-mem',
    'tencent.com/vcuda-core',
    'huawei.com/Ascend910',
    'example.com/a100',
  ])('%s is an accelerator', (resource) => expect(isOtherAccelerator(resource)).toBe(true));

  test.each([
    'nvidia.com/hostdev',
    'nvidia.com/mlnx_sriov_rdma',
    'rdma/hca',
    'vpc.amazonaws.com/efa',
    'devices.kubevirt.io/kvm',
    'nvidia.com/gpumem',
  ])('%s is none', (resource) => expect(isOtherAccelerator(resource)).toBe(false));

  test('a card under a name of its own is not checked, and a network card does not matter', () => {
    const cluster = (resource: string) => [
      node('n', { [resource]: 4, [GPU]: 1 }, gfd({ 'gpu.present': 'true' })),
      namespace('ads'),
      holder('ads', 'n', resource),
    ];
    expect(audit(cluster('nvidia.com/H100_SXM5_80GB'))).toEqual(matching(/^gap who holds and shares nvidia.com\/H100/));
    expect(audit(cluster('nvidia.com/hostdev'))).toEqual([]);
  });

  test('a toolkit is checked only where the operator installs it', () => {
    const gpus = node('n', { [GPU]: 2 });
    const real = { ...gpus, status: { ...gpus.status, nodeInfo: { containerRuntimeVersion: 'containerd://2.1.0' } } };
    for (const cluster of [[gpus, pluginAlone()], [gpus, clusterPolicy({ toolkit: { enabled: false } })], [real]]) {
      expect(audit(cluster)).toEqual(matching(/^gap the container toolkit's version and settings/));
      expect(audit(cluster, { ignore: ['toolkit-unhardened'] })).toEqual([]);
    }
    expect(audit([real, clusterPolicy()])).toEqual([]);
  });

  test('an object about GPUs of a kind that is not read, and a second object of one name', () => {
    const machine = (limits: object) =>
      object('example.com/v1', 'Machine', 'vm', 'ads', { spec: { resources: { limits } } });
    const cluster = [node('n', { [GPU]: 2 }), ...tidy('ads', GPU)];
    expect(audit([...cluster, machine({ [GPU]: 1 })])).toEqual(matching(/^gap Machine ads\/vm: /));
    expect(audit([...cluster, quota('ads', { [`requests.${GPU}`]: '2' })])).toEqual(
      matching(/^gap which copy counts of ResourceQuota ads\/gpus/),
    );
    expect(audit([...cluster, ...cluster, machine({ cpu: 1 })])).toEqual([]);
  });
});

describe('NVIDIA_VISIBLE_DEVICES outside the stock operator', () => {
  const withClass = { ...variable, runtimeClassName: 'nvidia' };
  const open = (env: object[] = []) => clusterPolicy({ toolkit: { env } });

  test.each<[string, object, any[], RegExp[]]>([
    ['a plugin that needs no runtime class', variable, [pluginAlone()], [/^error/]],
    [
      'k3s, without the class',
      variable,
      [pluginAlone({ runtimeClassName: 'nvidia' })],
      [/^warning .*guess.*not the node's default/],
    ],
    ['k3s, with the class', withClass, [pluginAlone({ runtimeClassName: 'nvidia' })], [/^error/]],
    [
      'a plugin that uses mounts',
      withClass,
      [pluginAlone({}, [{ name: 'DEVICE_LIST_STRATEGY', value: 'volume-mounts' }])],
      [/^warning .*ignores the variable/],
    ],
    [
      'an operator that makes its runtime the default',
      variable,
      [open([{ name: 'CONTAINERD_SET_AS_DEFAULT', value: 'true' }])],
      [/^error/],
    ],
    ['one that does not', variable, [open()], []],
    [
      'the class and a network card',
      { runtimeClassName: 'nvidia', limits: { 'rdma/hca': 1 } },
      [open()],
      [/^warning .*without a request/],
    ],
    [
      "the class under the operator's own name for it",
      { ...variable, runtimeClassName: 'gpu' },
      [clusterPolicy({ toolkit: {}, operator: { runtimeClass: 'gpu' } })],
      [/^error/],
    ],
    ['another class', { runtimeClassName: 'gvisor' }, [pluginAlone()], []],
  ])('%s', (_, spec, stack, expected) => {
    const found = audit([node('n', { [GPU]: 1 }), namespace('a'), pod('a', 'p', 'n', spec), ...stack], {
      ignore: ['toolkit-unhardened'],
    });
    expect(found).toEqual(matching(...expected));
  });

  test('the class shows a GPU on a node without a plugin', () => {
    const cluster = (spec: object) => [node('n', {}), namespace('a'), pod('a', 'p', 'n', spec)];
    expect(audit(cluster(withClass))).toEqual(matching(/^error unrequested-gpu/, /^gap the container toolkit/));
    expect(audit(cluster(variable))).toEqual([]);
  });
});

describe("the device plugin's config", () => {
  const operator = (strategy: string) =>
    clusterPolicy({ mig: { strategy }, devicePlugin: { config: { name: 'p', default: 'any' } } });
  const starting = node('n', {}, gfd({ 'gpu.present': 'true' }));
  const mps = (replicas: number) => ({ mps: { resources: [{ name: GPU, replicas }] } });

  test.each<[object, RegExp | undefined, string?]>([
    [timeSliced(4), undefined],
    [
      { version: 'v1', flags: { migStrategy: 'none' }, sharing: { timeslicing: timeSliced(4).sharing.timeSlicing } },
      undefined,
    ],
    [{ sharing: mps(4) }, undefined],
    [timeSliced(0), /^error invalid-config .*2 or more/],
    [timeSliced(1), /^error invalid-config .*2 or more/],
    [timeSliced('4' as any), /^error missing-config .*must be a number/],
    [{ version: 'v2' }, /^error invalid-config .*version must be v1/],
    [{ sharing: { timeSlicing: {} } }, /^error invalid-config .*has no resources/],
    [{ flags: { plugin: { deviceListStrategy: 'mounts' } } }, /^error invalid-config .*deviceListStrategy/],
    [{ sharing: mps(49) }, /^error invalid-config .*at most 48/],
    [{ sharing: mps(4) }, /^error invalid-config .*mixed/, 'mixed'],
    [{ sharing: { ...mps(4), ...timeSliced(4).sharing } }, /^warning config-ignored .*mps wins/],
    [timeSliced(4, {}, { devices: [0] }), /^warning config-ignored .*every nvidia.com\/gpu of the node/],
    [timeSliced(4, {}, { rename: 'nvidia.com/small' }), /^warning config-ignored .*rename/],
    [timeSliced(4, {}, { name: `${GPU}.shared` }), /^warning config-ignored .*no resource of that name/],
    [timeSliced(4, { renameByDefualt: true }), /^warning config-ignored .*is it renameByDefault/],
    [{ flags: { migStrategy: 'mixed' } }, /^warning config-ignored .*started with single/],
  ])('%j', (config, expected, strategy = 'single') => {
    expect(auditStarting([operator(strategy), configMap('p', { any: config }), starting])).toEqual(
      expected ? matching(expected) : [],
    );
  });

  test("must be in the operator's namespace, and named", () => {
    const named = clusterPolicy({ devicePlugin: { config: { name: 'p' } } });
    expect(auditStarting([named, configMap('p', { x4: timeSliced(4) }, 'kube-system'), starting])).toEqual(
      matching(/^error missing-config .*in namespace kube-system/),
    );
    expect(auditStarting([clusterPolicy(), configMap('p', { x4: timeSliced(4) }), starting])).toEqual(
      matching(/^warning config-ignored .*does not read it/),
    );
    expect(auditStarting([named, configMap('p', { x4: timeSliced(4) }), starting])).toEqual([]);
  });

  test('must have taken effect', () => {
    const run = (resources: Record<string, number>, replicas: number) =>
      audit([
        operator('single'),
        configMap('p', { any: timeSliced(4, { renameByDefault: true }) }),
        node('n', resources, gfd({ 'gpu.replicas': replicas })),
      ]);
    expect(run({ [`${GPU}.shared`]: 4 }, 4)).toEqual([]);
    expect(run({ [`${GPU}.shared`]: 2 }, 2)).toEqual(
      matching(/^warning config-not-applied .*replicas=2, but its config says 4/),
    );
    expect(run({ [GPU]: 1 }, 1)).toEqual(matching(/^warning config-not-applied .*gives nvidia.com\/gpu.shared/));
    expect(run({ [GPU]: 4, [`${GPU}.shared`]: 4 }, 4)).toContainEqual(
      expect.stringMatching(/^warning stale-resource .*both/),
    );
  });
});

describe('a MIG config', () => {
  const operator = clusterPolicy({
    toolkit: { env: HARDENED },
    mig: { strategy: 'mixed' },
    migManager: { config: { name: 'mig' } },
  });
  const off = (devices: unknown) => ({ devices, 'mig-enabled': false });
  const small = (devices: unknown = 'all') => layout({ '1g.10gb': 7 }, { devices });
  const run = (entries: object[], state?: string, resources = {}) =>
    auditStarting([
      operator,
      migMap({ mine: entries }),
      node(
        'n',
        resources,
        gfd({ 'gpu.product': A100, 'gpu.count': 2, 'mig.config': 'mine', ...(state && { 'mig.config.state': state }) }),
      ),
    ]);

  test.each<[object[], RegExp | undefined]>([
    [[off([0]), small([1])], undefined],
    [[layout({ '1c.7g.80gb': 7 })], undefined],
    [[off([0, 1, 2, 3]), small([4])], /^error impossible-mig-layout .*names GPU 4, but the node has 2/],
    [[layout({ '1c.7g.80gb': 8 })], /^error impossible-mig-layout/],
    [[layout({ '1g.10GB': 7 })], /^error invalid-config .*no such profile as 1g.10GB/],
    [[small('0,1')], /^error invalid-config .*devices must be/],
    [[{ ...small(), 'mig-enabled': false }], /^error invalid-config .*false with mig-devices/],
    [[{ ...small(), 'device-filter': 0x20b210de }], /^error invalid-config .*in quotes/],
    [[{ ...small(), device: 1 }], /^error invalid-config .*device is unknown/],
    [[small([0])], /^warning config-ignored .*no entry for GPU 1/],
  ])('%j', (entries, expected) => expect(run(entries)).toEqual(expected ? matching(expected) : []));

  test('that the manager has applied is not impossible, but the node must advertise it', () => {
    const odd = [layout({ '1g.12gb': 7 })];
    expect(run(odd)).toEqual(matching(/^error impossible-mig-layout/));
    expect(run(odd, 'success', { 'nvidia.com/mig-1g.12gb': 14 })).toEqual([]);
    expect(run([small()], 'success', { 'nvidia.com/mig-3g.40gb': 4 })).toEqual(
      matching(/^warning config-not-applied .*advertises 3g.40gb/),
    );
    expect(run([small()], 'pending')).toEqual(matching(/^warning config-not-applied .*pending/));
  });
});

describe('queues and requests', () => {
  const eight = node('n', { [GPU]: 8 }, { card: 'big' });
  const own = { matchLabels: { team: 'ads' } };

  test('queues stay within the hardware, together and for each flavor, and select their namespaces', () => {
    const flavor = (card: string) =>
      object('kueue.x-k8s.io/v1beta2', 'ResourceFlavor', 'any', undefined, { spec: { nodeLabels: { card } } });
    expect(audit([eight, clusterQueue('ads', 8, own), flavor('big'), clusterQueue('closed', 0)])).toEqual([]);
    expect(audit([eight, clusterQueue('ads', 80, {})])).toEqual(
      matching(/^warning queue-exceeds-hardware .*80 .* has 8/, /^warning queue-open/),
    );
    expect(audit([eight, clusterQueue('a', 5, own), clusterQueue('b', 5, own)])).toEqual(matching(/promise 10/));
    expect(audit([eight, clusterQueue('a', 5, own), flavor('small')])).toEqual(
      matching(/the nodes of flavor any have 0/),
    );
  });

  test.each<[object, RegExp | undefined]>([
    [{ limits: { [`${GPU}.shared`]: 1 } }, undefined],
    [{ limits: { [GPU]: 1 } }, /which no node can allocate \(they have nvidia.com\/gpu.shared/],
    [{ limits: { [`${GPU}.shared`]: 5 } }, /no node has more than 4/],
    [{ limits: { [`${GPU}.shared`]: 1 }, nodeSelector: { card: 'other' } }, /no node that it selects has any/],
  ])('a pending pod with %j', (spec, expected) => {
    const caps = quota('a', { [`requests.${GPU}`]: '0', [`requests.${GPU}.shared`]: '2' });
    const cluster = [
      node('n', { [GPU]: 0, [`${GPU}.shared`]: 4 }),
      namespace('a'),
      networkPolicy('a'),
      caps,
      pod('a', 'p', undefined, spec),
    ];
    expect(audit(cluster)).toEqual(expected ? matching(expected) : []);
  });
});

test.each<[string, number, Record<string, string>, RegExp[]]>([
  [
    'cards of several models',
    3,
    gfd({ 'gpu.product': 'NVIDIA-GeForce-RTX-3090', 'gpu.count': 1, 'gpu.replicas': 1 }),
    [/^warning sharing-whole-gpu .*guess/],
  ],
  [
    'more than a node can hold',
    20,
    gfd({ 'gpu.count': 1, 'gpu.replicas': 1 }),
    [/^warning sharing-time-slicing .*guess/, /^warning gpu-is-share .*guess/],
  ],
  [
    'a card that may have MIG on the host',
    7,
    { 'eks.amazonaws.com/instance-gpu-count': '1', 'eks.amazonaws.com/instance-gpu-name': 'a100' },
    [/^warning sharing-time-slicing .*MIG/, /^warning gpu-is-share/],
  ],
  [
    'a card without MIG',
    7,
    { 'eks.amazonaws.com/instance-gpu-count': '1', 'eks.amazonaws.com/instance-gpu-name': 't4' },
    [/^error sharing-time-slicing/, /^error gpu-is-share/],
  ],
])('more devices than are counted, with %s', (_, count, labels, expected) => {
  expect(audit([node('n', { [GPU]: count }, labels), ...both(GPU), holder('ads', 'n'), holder('search', 'n')])).toEqual(
    matching(...expected),
  );
});
