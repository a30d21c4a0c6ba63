import {
  A100,
  clusterPolicy,
  configMap,
  daemonSet,
  gfd,
  GPU,
  HARDENED,
  holder,
  layout,
  migMap,
  namespace,
  networkPolicy,
  node,
  object,
  ownedBy,
  pod,
  quota,
  withMeta,
} from './fixtures';
import { GpuModel, Isolation, MigPartitionedPool, Nodes, SharedTimeSlicedPool } from '../../../src';
import { AuditOptions } from '../../../src/commands/audit';
import { ESTATE_KINDS } from '../../../src/readings/estate/kinds';
import { readModel } from '../../../src/releases/records';
import { auditDump } from '../../support/audit';
import { newCluster, synth, team, wholePool } from '../../support/declare';

const none = ESTATE_KINDS;
const audit = (objects: any[], options: AuditOptions = {}) =>
  auditDump(JSON.parse(JSON.stringify(objects)), { none, ...options }).findings;
const ids = (pattern: RegExp, objects: any[], options?: AuditOptions) =>
  audit(objects, options)
    .map(({ id }) => id)
    .filter((id) => pattern.test(id));

const GKE = (labels: Record<string, string>) =>
  Object.fromEntries(Object.entries(labels).map(([key, value]) => [`cloud.google.com/gke-${key}`, value]));
const sharing = (block: string) => ({
  version: 'v1',
  sharing: { [block]: { resources: [{ name: GPU, replicas: 4 }] } },
});
const pluginAlone = (env: object[] = [], volumes: object[] = []) =>
  daemonSet('kube-system', 'plugin', {
    container: { image: 'nvidia/k8s-device-plugin:v0.17.4', env },
    volumes: [{ name: 'kubelet', hostPath: { path: '/var/lib/kubelet/device-plugins' } }, ...volumes],
  });

describe('how two namespaces share a node', () => {
  const operator = clusterPolicy({ devicePlugin: { config: { name: 'plugin', default: 'sliced' } } });
  const configs = configMap('plugin', {
    sliced: sharing('timeSlicing'),
    mps: sharing('mps'),
    plain: { version: 'v1' },
  });
  const [SLICED, MPS, MIG, WHOLE] = [
    ['sharing-time-slicing', 'gpu-is-share'],
    ['sharing-mps', 'gpu-is-share'],
    ['sharing-mig', 'gpu-is-slice'],
    ['sharing-whole-gpu'],
  ];

  test.each<[string, Record<string, string>, any[], string[]]>([
    ['discovery, unshared', gfd({ 'gpu.count': 4, 'gpu.replicas': 1, 'gpu.sharing-strategy': 'none' }), [], WHOLE],
    ['an old discovery without the strategy label', gfd({ 'gpu.product': 'Tesla-T4-SHARED' }), [], SLICED],
    ['discovery with MPS', gfd({ 'gpu.replicas': 4, 'gpu.sharing-strategy': 'mps' }), [], MPS],
    ['discovery under the single strategy', gfd({ 'gpu.product': `${A100}-MIG-1g.20gb`, 'gpu.count': 4 }), [], MIG],
    [
      'time-sliced slices',
      gfd({ 'gpu.product': `${A100}-MIG-3g.40gb-SHARED`, 'gpu.count': 2, 'gpu.replicas': 2 }),
      [],
      [...SLICED, 'gpu-is-slice'],
    ],
    ['GKE, unshared', GKE({ accelerator: 'nvidia-l4' }), [], WHOLE],
    [
      'GKE time-sharing',
      GKE({ 'gpu-sharing-strategy': 'time-sharing', 'max-shared-clients-per-gpu': '4' }),
      [],
      SLICED,
    ],
    ['GKE MPS', GKE({ 'gpu-sharing-strategy': 'mps' }), [], MPS],
    ['a GKE partition', GKE({ 'gpu-partition-size': '1g.5gb' }), [], MIG],
    ['EKS, as many as there are cards', { 'eks.amazonaws.com/instance-gpu-count': '4' }, [], WHOLE],
    [
      'EKS, more than there are cards',
      { 'karpenter.k8s.aws/instance-gpu-count': '1', 'karpenter.k8s.aws/instance-gpu-name': 'a10g' },
      [],
      SLICED,
    ],
    [
      'AKS, more than there are cards under the single strategy',
      { 'karpenter.azure.com/sku-gpu-count': '1', 'karpenter.azure.com/sku-gpu-name': 'A100' },
      [pluginAlone([{ name: 'MIG_STRATEGY', value: 'single' }])],
      MIG,
    ],
    ["the operator's default config", {}, [operator, configs], SLICED],
    ['the config that a label selects', gfd({ 'device-plugin.config': 'mps' }), [operator, configs], MPS],
    ['a label that selects no sharing', gfd({ 'device-plugin.config': 'plain' }), [operator, configs], WHOLE],
    ['a config that the plugin has not loaded', gfd({ 'gpu.replicas': 1 }), [operator, configs], WHOLE],
    [
      'the only config of a plugin without the operator',
      { 'kubernetes.azure.com/accelerator': 'nvidia' },
      [
        pluginAlone([], [{ name: 'configs', configMap: { name: 'own' } }]),
        configMap('own', { any: sharing('timeSlicing') }, 'kube-system'),
      ],
      SLICED,
    ],
    [
      "a ConfigMap of that name in a team's namespace",
      {},
      [operator, configMap('plugin', { sliced: sharing('timeSlicing') }, 'a')],
      WHOLE,
    ],
    [
      "the MIG manager's config",
      gfd({ 'mig.config': 'small' }),
      [
        clusterPolicy({ mig: { strategy: 'single' }, migManager: { config: { name: 'mig' } } }),
        migMap({ small: [layout({ '1g.20gb': 4 })] }),
      ],
      MIG,
    ],
  ])('is read from %s', (_, labels, stack, expected) => {
    expect(
      ids(/^(sharing|gpu-is)/, [node('n', { [GPU]: 4 }, labels), holder('a', 'n'), holder('b', 'n'), ...stack]),
    ).toEqual(expected);
  });

  const gpuNode = node('n', { [GPU]: 4 });
  test.each<[string, any, string[]]>([
    ['a finished pod', { ...holder('b', 'n'), status: { phase: 'Succeeded' } }, []],
    ['a system pod', pod('kube-system', 'dns', 'n'), []],
    ['a node agent', ownedBy('DaemonSet', 'logs', pod('monitoring', 'logs-1', 'n')), []],
    ['a DaemonSet that holds a GPU', ownedBy('DaemonSet', 'miner', holder('b', 'n')), WHOLE],
    ['a request of 0', pod('b', 'idle', 'n', { limits: { [GPU]: 0 } }), ['sharing-cpu-only']],
    ['a network card', pod('b', 'rdma', 'n', { limits: { 'nvidia.com/hostdev': 1 } }), ['sharing-cpu-only']],
    [
      "an init container's request",
      pod('b', 'init', 'n', { initContainers: [{ name: 'init', resources: { limits: { [GPU]: '1' } } }] }),
      WHOLE,
    ],
  ])('a neighbour that is %s', (_, neighbour, expected) => {
    expect(ids(/^sharing/, [gpuNode, holder('a', 'n'), neighbour])).toEqual(expected);
  });

  test("a namespace named as the platform's is no neighbour", () => {
    expect(
      ids(/^sharing/, [gpuNode, holder('a', 'n'), pod('mesh', 'gateway', 'n')], { systemNamespaces: ['mesh'] }),
    ).toEqual([]);
  });

  test('shares of different slices do not share memory', () => {
    const [small, large] = ['1g.10gb', '3g.40gb'].map((profile) => `nvidia.com/mig-${profile}.shared`);
    const objects = (second: string) => [
      node('n', { [small]: 4, [large]: 2 }),
      holder('a', 'n', small),
      holder('b', 'n', second),
    ];
    expect([small, large].map((second) => ids(/^sharing/, objects(second)))).toEqual([
      ['sharing-time-slicing'],
      ['sharing-mig'],
    ]);
  });

  test('DRA claims count as holders, and admin access as exposure', () => {
    const devices = ['x', 'y'].map((name) => ({ name, attributes: { profile: { string: '1g.10gb' } } }));
    const claim = (where: string, device: string, adminAccess?: boolean) =>
      object('resource.k8s.io/v1', 'ResourceClaim', 'gpu', where, {
        status: {
          allocation: { devices: { results: [{ driver: 'gpu.nvidia.com', pool: 'n', device, adminAccess }] } },
        },
      });
    const slice = object('resource.k8s.io/v1', 'ResourceSlice', 'n', undefined, {
      spec: { driver: 'gpu.nvidia.com', nodeName: 'n', devices },
    });
    expect(ids(/^(sharing|unrequested|quota)/, [node('n', {}), slice, claim('a', 'x'), claim('b', 'y', true)])).toEqual(
      ['sharing-mig', 'unrequested-gpu', 'quota-missing'],
    );
  });
});

describe("with the library's records", () => {
  const cluster = newCluster();
  const shared = new SharedTimeSlicedPool(cluster, 'dev', {
    gpu: GpuModel.L4,
    gpusPerNode: 1,
    nodes: Nodes.provisioned(2),
    replicas: 4,
  });
  ['a', 'b'].forEach((name) => shared.grant(team(cluster, name, { trustDomain: 'staff' }), { shares: 4 }));
  const whole = wholePool(cluster, 'whole');
  ['c', 'd'].forEach((name) => whole.grant(team(cluster, name), { gpus: 2 }));
  wholePool(cluster, 'own').grant(team(cluster, 'alone', { isolation: Isolation.NODE }), { gpus: 1 });
  const nodes = [
    node('dev-1', { [`${GPU}.shared`]: 4 }, shared.nodeLabels, shared.nodeTaints),
    node('whole-1', { [GPU]: 4 }, whole.nodeLabels, whole.nodeTaints),
  ];
  const objects = [...synth(cluster), ...nodes];
  const shares = (...names: string[]) => names.map((name) => holder(name, 'dev-1', `${GPU}.shared`));

  test('declared sharing is not reported, nor a quota for nodes that are yet to come', () => {
    const pods = [...shares('a', 'b'), holder('c', 'whole-1'), holder('d', 'whole-1')];
    expect(audit([...objects, ...pods])).toEqual([]);
    expect(ids(/^sharing/, [...nodes, ...pods])).toEqual(['sharing-time-slicing', 'sharing-whole-gpu']);
  });

  test.each([
    ["a DEVICE tenant among outsiders' shares", shares('a', 'c'), 'sharing-time-slicing'],
    ['a NODE tenant beside an outsider', [holder('c', 'whole-1'), holder('alone', 'whole-1')], 'sharing-whole-gpu'],
    ['a namespace that is no tenant', [holder('c', 'whole-1'), holder('stray', 'whole-1')], 'sharing-whole-gpu'],
    [
      'a toleration of another pool',
      [pod('c', 'hop', undefined, { tolerations: [{ key: 'gpu-tenancy/pool', operator: 'Exists' }] })],
      'reserved-toleration',
    ],
  ])('%s is', (_, pods, id) => {
    const spelled = JSON.parse(JSON.stringify(pods).replace('gpu-tenancy/pool', shared.nodeTaints[0].key));
    expect(ids(/^(sharing|reserved)/, [...objects, ...spelled])).toEqual([id]);
  });
});

describe('a pod that could see GPUs', () => {
  const variable = (value: string) => ({ container: { env: [{ name: 'NVIDIA_VISIBLE_DEVICES', value }] } });
  const hostPath = (path: string) => ({ volumes: [{ name: 'host', hostPath: { path } }] });
  const open = clusterPolicy({ toolkit: {} });

  test.each<[string, object, any[], boolean]>([
    ['the variable, with an unknown runtime', variable('all'), [], true],
    ['the variable beside a request', { ...variable('all'), limits: { [GPU]: 1 } }, [], true],
    ['the variable set to void', variable('void'), [], false],
    ['the variable, where CDI makes the runtime opt-in', variable('all'), [open], false],
    ['the variable and the runtime class there', { ...variable('all'), runtimeClassName: 'nvidia' }, [open], true],
    ['the variable, with CDI off', variable('all'), [clusterPolicy({ toolkit: {}, cdi: { enabled: false } })], true],
    [
      'the variable, under an older operator',
      variable('all'),
      [clusterPolicy({ toolkit: {}, cdi: { enabled: true } }, 'v25.3.4')],
      true,
    ],
    [
      'the variable and the class, with a hardened toolkit',
      { ...variable('all'), runtimeClassName: 'nvidia' },
      [clusterPolicy({ toolkit: { env: HARDENED } })],
      false,
    ],
    ['the class without a request', { runtimeClassName: 'nvidia' }, [open], true],
    ['the class with a request', { runtimeClassName: 'nvidia', limits: { [GPU]: 1 } }, [open], false],
    [
      'a privileged ephemeral container',
      { ephemeralContainers: [{ name: 'debug', securityContext: { privileged: true } }] },
      [clusterPolicy()],
      true,
    ],
    ["the host's /dev", hostPath('/dev/'), [clusterPolicy()], true],
    ['a device by a roundabout path', hostPath('/dev//./nvidia0'), [], true],
    ["the host's shared memory", hostPath('/dev/shm'), [], false],
  ])('%s', (_, spec, stack, found) => {
    expect(ids(/^unrequested/, [node('n', { [GPU]: 1 }), pod('a', 'p', 'n', spec), ...stack])).toHaveLength(
      found ? 1 : 0,
    );
  });

  test("is harmless on a node without GPUs, and the variable is under GKE's own plugin", () => {
    const pods = [
      pod('a', 'p', 'cpu', { container: { securityContext: { privileged: true } } }),
      pod('a', 'q', 'gke', variable('all')),
    ];
    expect(
      ids(/^unrequested/, [node('cpu', {}), node('gke', { [GPU]: 1 }, GKE({ accelerator: 'nvidia-l4' })), ...pods]),
    ).toEqual([]);
  });

  test('is reported once for all the replicas of a workload', () => {
    const replicas = ['p', 'q'].map((name) =>
      ownedBy(
        'ReplicaSet',
        'web',
        withMeta(pod('a', name, 'n'), { annotations: { 'cdi.k8s.io/x': 'nvidia.com/gpu=all' } }),
      ),
    );
    expect(audit([node('n', { [GPU]: 1 }), ...replicas])).toMatchObject([
      { id: 'unrequested-gpu', objects: [{ name: 'n' }, { name: 'p' }, { name: 'q' }] },
    ]);
  });
});

test.each<[string, any[], string[]]>([
  ['the right key', [quota('a', { [`requests.${GPU}`]: 4 })], []],
  ['the bare name', [quota('a', { [GPU]: '2' })], ['quota-ineffective', 'quota-missing']],
  ['limits beside requests', [quota('a', { [`limits.${GPU}`]: '2', [`requests.${GPU}`]: '2' })], []],
  [
    'lower limits beside requests',
    [quota('a', { [`limits.${GPU}`]: '1', [`requests.${GPU}`]: '2' })],
    ['quota-ineffective'],
  ],
  [
    'a resource that no node has',
    [quota('a', { [`requests.${GPU}.shared`]: '2', [`requests.${GPU}`]: '0' })],
    ['quota-ineffective'],
  ],
  ['only a scope', [quota('a', { [`requests.${GPU}`]: '2' }, { scopes: ['NotTerminating'] })], ['quota-missing']],
  ['a suffix', [quota('a', { [`requests.${GPU}`]: '1k' })], ['quota-exceeds-hardware']],
])('a quota with %s', (_, quotas, expected) => {
  expect(ids(/^quota/, [node('n', { [GPU]: 4 }), holder('a', 'n'), ...quotas])).toEqual(expected);
});

test.each<[string, any[], number]>([
  ['both directions', [networkPolicy('a')], 0],
  ['one policy for each', [networkPolicy('a', {}), networkPolicy('a', { policyTypes: ['Egress'] }, 'out')], 0],
  ['ingress only', [networkPolicy('a', {})], 1],
  [
    'some pods only',
    [networkPolicy('a', { podSelector: { matchLabels: { app: 'x' } }, policyTypes: ['Ingress', 'Egress'] })],
    1,
  ],
  ['a second policy that allows all', [networkPolicy('a'), networkPolicy('a', { ingress: [{}] }, 'all')], 1],
  [
    'DNS to every namespace',
    [
      networkPolicy('a'),
      networkPolicy('a', { egress: [{ to: [{ namespaceSelector: {} }], ports: [{ port: 53 }] }] }, 'dns'),
    ],
    0,
  ],
  ["another project's kind of the same name", [{ ...networkPolicy('a'), apiVersion: 'projectcalico.org/v3' }], 1],
])('default-deny with %s', (_, policies, count) => {
  expect(ids(/^no-default/, [namespace('a'), namespace('web'), holder('a', 'n'), ...policies])).toHaveLength(count);
});

test.each<[string, string, object, boolean]>([
  ["its own team's taint", 'a', { tolerations: [{ key: 'team', value: 'a' }] }, false],
  ["another team's", 'a', { tolerations: [{ key: 'team', value: 'b' }] }, true],
  ["every team's", 'a', { tolerations: [{ key: 'team', operator: 'Exists' }] }, true],
  [
    "every team's, pinned to its own node",
    'a',
    { tolerations: [{ key: 'team', operator: 'Exists' }], nodeSelector: { owner: 'a' } },
    false,
  ],
  ['every taint of another effect', 'a', { tolerations: [{ operator: 'Exists', effect: 'NoExecute' }] }, false],
  ['the usual GPU taint', 'a', { tolerations: [{ key: GPU, operator: 'Exists' }] }, false],
  ['that taint from a namespace without GPUs', 'web', { tolerations: [{ key: GPU, operator: 'Exists' }] }, true],
  [
    "the control plane's",
    'a',
    { tolerations: [{ key: 'node-role.kubernetes.io/control-plane', operator: 'Exists' }] },
    true,
  ],
])('a toleration of %s', (_, where, spec, found) => {
  const tainted = (name: string, key: string, value?: string, gpus = 1) =>
    node(name, { [GPU]: gpus }, { owner: name }, [{ key, value, effect: 'NoSchedule' }]);
  const nodes = [
    tainted('a', 'team', 'a'),
    tainted('b', 'team', 'b'),
    tainted('any', GPU, 'present'),
    tainted('master', 'node-role.kubernetes.io/control-plane', undefined, 0),
  ];
  expect(
    ids(/^reserved/, [...nodes, holder('a', 'a'), holder('b', 'b'), pod(where, 'p', undefined, spec)]),
  ).toHaveLength(found ? 1 : 0);
});

describe('configs', () => {
  const custom = (strategy = 'mixed') => clusterPolicy({ mig: { strategy }, migManager: { config: { name: 'mig' } } });
  const filtered = (slices: object) => layout(slices, { 'device-filter': ['0x20B010DE'] });

  test.each<[string, any[], RegExp | undefined]>([
    ['a layout that fits', [custom(), migMap({ chosen: [layout({ '3g.40gb': 2 })] })], undefined],
    ['one from another card', [custom(), migMap({ chosen: [layout({ '1g.5gb': 7 })] })], /has no MIG profile '1g.5gb'/],
    [
      'an entry for each card',
      [custom(), migMap({ chosen: [filtered({ '1g.5gb': 7 }), filtered({ '1g.10gb': 7 })] })],
      undefined,
    ],
    ['entries for other cards only', [custom(), migMap({ chosen: [filtered({ '1g.5gb': 7 })] })], /has no MIG profile/],
    ['compute instances', [custom(), migMap({ chosen: [layout({ '1c.3g.40gb': 6 })] })], undefined],
    [
      'two profiles under the single strategy',
      [custom('single'), migMap({ chosen: [layout({ '3g.40gb': 1, '1g.10gb': 1 })] })],
      /single strategy/,
    ],
    [
      'an unused layout that fits no card',
      [custom(), migMap({ chosen: [layout({ '7g.80gb': 1 })], spare: [layout({ '4g.20gb': 2 })] })],
      /spare cannot be applied/,
    ],
    ['a name that the map lacks', [custom(), migMap({ other: [layout({})] })], /has no such config/],
    ['no map', [custom()], /does not exist/],
    [
      'a broken map',
      [custom(), object('v1', 'ConfigMap', 'mig', 'gpu-operator', { data: { 'config.yaml': 'mig-configs: [' } })],
      /cannot be read/,
    ],
    [
      "a name that the node's generated map lacks",
      [clusterPolicy(), migMap({ 'all-1g.10gb': [] }, 'n-mig-config')],
      /built-in ConfigMap has no such/,
    ],
  ])('a MIG label with %s', (_, stack, problem) => {
    const starting = node('n', {}, gfd({ 'gpu.product': A100, 'mig.config': 'chosen' }));
    const [lost, ...findings] = audit([starting, ...stack]);
    expect(lost.id).toBe('gpus-lost');
    expect(findings.map(({ message }) => message)).toEqual(problem ? [expect.stringMatching(problem)] : []);
  });

  test('a plugin label without any ConfigMap has no effect, and a missing default stops the plugin', () => {
    expect(
      audit([clusterPolicy(), node('n', { [GPU]: 1 }, gfd({ 'device-plugin.config': 'x' }))])[0].message,
    ).toContain('has no effect');
    const operator = clusterPolicy({ devicePlugin: { config: { name: 'plugin', default: 'gone' } } });
    expect(audit([operator, configMap('plugin', {}), node('cpu', {}), node('n', { [GPU]: 1 })])).toMatchObject([
      { id: 'missing-config', objects: [{ name: 'plugin' }, { name: 'n' }] },
    ]);
  });
});

test.each([
  ['nvidia/gpu-operator:v24.6.1', ['published-escape']],
  ['mirror.example:5000/nvidia/k8s/container-toolkit:v1.17.8-ubuntu20.04', ['published-escape']],
  ['nvidia/k8s/container-toolkit:v1.19.1@sha256:abc', []],
  ['nvidia/gpu-operator@sha256:abc', ['version-unknown']],
  ['rocm/gpu-operator:v1.2.0', []],
])('a pod that runs %s', (image, expected) => {
  expect(ids(/./, [pod('gpu-operator', 'p', undefined, { container: { image } })])).toEqual(expected);
});

describe('before a first apply', () => {
  const cluster = newCluster();
  new MigPartitionedPool(cluster, 'mig', {
    gpu: GpuModel.A100_80GB,
    gpusPerNode: 1,
    nodes: Nodes.named(['n']),
    slices: { '1g.10gb': 7 },
  }).grant(team(cluster), { slices: { '1g.10gb': 1 } });
  const objects = synth(cluster);
  const messages = (labels: Record<string, string>, ...others: any[]) =>
    audit([node('n', { [GPU]: 1 }, labels), ...others], { against: { objects, model: readModel(objects)! } })
      .filter(({ id }) => /^(would|wrong)/.test(id))
      .map(({ message }) => message);

  test.each([
    ['nvidia-a100-80gb', 0],
    ['nvidia-tesla-a100', 0],
    ['nvidia-l4', 1],
    ['nvidia-unheard-of', 0],
  ])("a cloud's label %s contradicts the card %i times", (accelerator, count) => {
    expect(messages(GKE({ accelerator }))).toHaveLength(count);
  });

  test("an outsider's GPU pod is stranded unless another node can take it", () => {
    expect(messages({}, holder('old', 'n'))).toEqual([expect.stringContaining('Pod old/on-n would find no node')]);
    expect(messages({}, holder('old', 'n'), node('spare', { [GPU]: 1 }))).toEqual([]);
  });

  test("a tenant's DaemonSet is judged by its template, and use beyond the grant is named", () => {
    const slices = pod('team', 'p', undefined, { limits: { 'nvidia.com/mig-1g.10gb': 2 } });
    expect(
      messages({}, daemonSet('team', 'agent', { hostNetwork: true, tolerations: [{ operator: 'Exists' }] }), slices),
    ).toEqual([
      expect.stringMatching(
        /DaemonSet team\/agent.*\[pod-security] .* does not allow host namespaces.*\[reserved-toleration]/,
      ),
      expect.stringMatching(/Pod team\/p.*\[pin-pool]/),
      expect.stringMatching(/\[quota] it uses 2 .* granted 1/),
    ]);
  });
});
