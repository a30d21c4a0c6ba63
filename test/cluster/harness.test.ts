import { existsSync } from 'node:fs';
import { dump } from 'js-yaml';
import {
  addNode,
  ControlPlane,
  derive,
  KubeObject,
  NodeSpec,
  pod,
  ref,
  Stack,
  startControlPlane,
  VERSIONS,
} from './harness';

const POOL = 'node-restriction.kubernetes.io/pool';
const taint = { key: 'example.com/pool', value: 'a', effect: 'NoSchedule' };
const tolerations = [{ key: taint.key, operator: 'Exists' }];
const twoGpus = [{ name: 'nvidia.com/gpu', replicas: 2 }];
const configMap = (name: string, files: object) => ({
  ...ref('ConfigMap', name, 'gpu-operator'),
  data: Object.fromEntries(Object.entries(files).map(([key, content]) => [key, dump({ version: 'v1', ...content })])),
});

const objects: KubeObject[] = [
  {
    apiVersion: 'nfd.k8s-sigs.io/v1alpha1',
    kind: 'NodeFeatureRule',
    metadata: { name: 'pool' },
    spec: {
      rules: [
        {
          name: 'pool',
          labels: { [POOL]: 'a' },
          taints: [taint, { key: 'node.kubernetes.io/refused', effect: 'NoSchedule' }],
          matchFeatures: [{ feature: 'system.name', matchExpressions: { nodename: { op: 'In', value: ['gpu-1'] } } }],
        },
      ],
    },
  },
  configMap('plugin', {
    plain: {},
    mixed: { flags: { migStrategy: 'mixed' } },
    sliced: { sharing: { timeSlicing: { resources: twoGpus } } },
    mps: { sharing: { mps: { renameByDefault: true, resources: twoGpus } } },
    ignored: { sharing: { timeSlicing: { resources: [{ ...twoGpus[0], rename: 'half' }] } } },
  }),
  configMap('mig', {
    'config.yaml': {
      'mig-configs': {
        uniform: [{ 'devices': 'all', 'mig-enabled': true, 'mig-devices': { '3g.40gb': 2 } }],
        varied: [
          { 'devices': [0], 'mig-enabled': true, 'mig-devices': { '3g.40gb': 1, '1g.10gb+me': 1 } },
          { 'devices': [1], 'mig-enabled': false },
        ],
        partial: [{ 'devices': [0], 'mig-enabled': false }],
      },
    },
  }),
];
const nfd = {
  master: { config: { enableTaints: true, extraLabelNs: ['node-restriction.kubernetes.io'] } },
  worker: { tolerations },
};
const stack = (values = {}): Stack => ({
  objects,
  operatorValues: {
    'daemonsets': { tolerations },
    'devicePlugin': { config: { name: 'plugin', default: 'plain' } },
    'migManager': { config: { name: 'mig' } },
    'node-feature-discovery': nfd,
    ...values,
  },
});
const node = (plugin?: string, mig?: string): NodeSpec => ({
  name: 'gpu-1',
  gpus: 2,
  labels: {
    ...(plugin && { 'nvidia.com/device-plugin.config': plugin }),
    ...(mig && { 'nvidia.com/mig.config': mig }),
  },
});
const strategy = (name: string) => ({ mig: { strategy: name } });

describe("the stand-in for NFD and NVIDIA's agents", () => {
  test.each<[string, NodeSpec, object, object]>([
    ['whole GPUs', node(), {}, { 'nvidia.com/gpu': 2 }],
    ['shares under the plain name', node('sliced'), {}, { 'nvidia.com/gpu': 4 }],
    ['renamed shares', node('mps'), {}, { 'nvidia.com/gpu.shared': 4 }],
    ['by the strategy in the values before that in the file', node('mixed', 'uniform'), {}, { 'nvidia.com/gpu': 4 }],
    ['by the file when the values are empty', node('mixed', 'uniform'), strategy(''), { 'nvidia.com/mig-3g.40gb': 4 }],
    ['partitioned GPUs as whole with no strategy', node('plain', 'uniform'), strategy(''), { 'nvidia.com/gpu': 2 }],
    [
      'slices beside whole GPUs',
      node('plain', 'varied'),
      strategy('mixed'),
      { 'nvidia.com/gpu': 1, 'nvidia.com/mig-3g.40gb': 1, 'nvidia.com/mig-1g.10gb.me': 1 },
    ],
    [
      'GPUs for passthrough',
      node(),
      { sandboxWorkloads: { enabled: true, defaultWorkload: 'vm-passthrough' } },
      { 'nvidia.com/pgpu': 2 },
    ],
    ['what it is told to', { ...node('absent'), advertises: { 'nvidia.com/gpu': 9 } }, {}, { 'nvidia.com/gpu': 9 }],
    ['nothing without GPUs', { ...node(), gpus: 0 }, {}, {}],
    ['nothing when the operands miss a taint', node(), { daemonsets: {} }, {}],
    ['nothing when the NFD worker misses a taint', node(), { 'node-feature-discovery': { master: nfd.master } }, {}],
    ['nothing under DRA', node(), { gpuCluster: { deployCR: true } }, {}],
  ])('advertises %s', (_, spec, values, resources) => {
    expect(derive(spec, stack(values)).resources).toEqual(resources);
  });

  test.each<[string, NodeSpec, object]>([
    ['has no key "absent"', node('absent'), {}],
    ['has the key "rename"', node('ignored'), {}],
    ['ConfigMap other, which is not in namespace', node(), { devicePlugin: { config: { name: 'other' } } }],
    ['MPS does not work under the MIG strategy mixed', node('mps'), strategy('mixed')],
    ['MPS does not work on MIG', node('mps', 'uniform'), {}],
    ['single needs one profile', node('plain', 'varied'), {}],
    ['leaves GPU 1 uncovered', node('plain', 'partial'), {}],
    ['has no config "all-disabled"', { ...node(), product: 'NVIDIA-H200' }, {}],
  ])('fails with "%s"', (message, spec, values) => {
    expect(() => derive(spec, stack(values))).toThrow(message);
  });

  test('writes only the labels and taints that the values let NFD write, on the nodes that a rule names', () => {
    expect(derive(node(), stack())).toMatchObject({ labels: { [POOL]: 'a' }, taints: [taint] });
    for (const untouched of [
      derive(node(), stack({ 'node-feature-discovery': {} })),
      derive({ name: 'other', gpus: 2 }, stack()),
    ]) {
      expect([untouched.labels[POOL], untouched.taints]).toEqual([undefined, []]);
    }
  });

  test('describes the GPUs in labels that follow the config', () => {
    expect(derive(node('sliced', 'uniform'), stack()).labels).toMatchObject({
      'nvidia.com/gpu.product': 'NVIDIA-A100-SXM4-80GB-MIG-3g.40gb-SHARED',
      'nvidia.com/gpu.count': '4',
      'nvidia.com/gpu.replicas': '2',
      'nvidia.com/gpu.sharing-strategy': 'time-slicing',
      'nvidia.com/mig.config.state': 'success',
    });
  });
});

describe.each(VERSIONS)('a control plane of %s', (version) => {
  const recent = version >= '1.34';
  const gpuPod = (name: string, spec = {}) =>
    pod('team', name, { limits: { 'nvidia.com/gpu': 1 }, tolerations, ...spec });
  const matchConstraints = {
    objectSelector: { matchLabels: { judged: 'true' } },
    resourceRules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['secrets'] }],
  };
  const judged = { ...ref('Secret'), metadata: { name: 'judged', namespace: 'team', labels: { judged: 'true' } } };
  let plane: ControlPlane;

  beforeAll(async () => {
    plane = await startControlPlane({ version, mutation: recent, extendedResourceToleration: true });
    await plane.install([
      ref('Namespace', 'team'),
      { ...ref('ResourceQuota', 'gpus', 'team'), spec: { hard: { 'requests.nvidia.com/gpu': '2' } } },
      {
        ...ref('RoleBinding', 'admins', 'team'),
        roleRef: { kind: 'ClusterRole', name: 'admin' },
        subjects: [{ kind: 'Group', name: 'team' }],
      },
      ...objects,
    ]);
    await addNode(plane, node(), stack());
  });
  afterAll(async () => {
    await plane.stop();
    expect(existsSync(plane.kubeconfig)).toBe(false);
    await expect(plane.request('GET', '/readyz')).rejects.toThrow('ECONNREFUSED');
  });

  test('schedules pods up to the quota, and again once they are deleted', async () => {
    for (let round = 0; round < 3; round++) {
      await plane.create(gpuPod('placed'));
      await plane.create(gpuPod('intolerant', { tolerations: [] }));
      expect((await plane.try.create(gpuPod('extra'))).message).toContain('exceeded quota');
      expect(await plane.scheduled('team', 'placed')).toBe('gpu-1');
      expect(await plane.scheduled('team', 'intolerant')).toBeUndefined();
      await plane.deletePods('team');
    }
  });

  test('runs controllers, whose pods stay deleted', async () => {
    await plane.create({
      ...ref('Job', 'train', 'team'),
      spec: { parallelism: 2, template: { spec: gpuPod('', { restartPolicy: 'Never' }).spec } },
    });
    const [first] = await plane.pods('team', 2);
    expect(await plane.bound('team', first.metadata.name)).toBe('gpu-1');
    expect(first.spec.tolerations).toContainEqual({ key: 'nvidia.com/gpu', operator: 'Exists', effect: 'NoSchedule' });
    await plane.deletePods('team');
    expect(await plane.list('Pod', { namespace: 'team' })).toEqual([]);
  });

  test('impersonates, makes dry runs and validates strictly', async () => {
    expect(
      (await plane.try.create(gpuPod('dry'), { as: { user: 'ann', groups: ['team'] }, dryRun: true })).status,
    ).toBe(201);
    expect((await plane.try.create(gpuPod('dry'), { as: { user: 'ann' }, dryRun: true })).status).toBe(403);
    expect((await plane.try.get(gpuPod('dry'))).status).toBe(404);
    await expect(plane.create(gpuPod('typo', { nodeSelecter: {} }))).rejects.toThrow(
      'unknown field "spec.nodeSelecter"',
    );
  });

  test('fails to apply objects in a bad order', async () => {
    await expect(plane.apply([ref('ConfigMap', 'early', 'late'), ref('Namespace', 'late')])).rejects.toThrow(
      'namespaces "late" not found',
    );
  });

  test('enforces a policy as soon as it has settled, after creation, update and deletion', async () => {
    const policy = (message: string) => ({
      ...ref('ValidatingAdmissionPolicy', 'p'),
      spec: { matchConstraints, validations: [{ expression: 'false', message }] },
    });
    const binding = {
      ...ref('ValidatingAdmissionPolicyBinding', 'p'),
      spec: { policyName: 'p', validationActions: ['Warn'] },
    };
    const warnings = async () => (await plane.try.create(judged, { dryRun: true })).warnings;
    for (const message of ['the "first"', 'the second']) {
      await plane.install([policy(message), binding]);
      expect(await warnings()).toEqual([expect.stringContaining(message)]);
    }
    await plane.delete(binding);
    await plane.policiesSettled();
    expect(await warnings()).toEqual([]);
  });

  test('runs kubectl of its own version against itself', async () => {
    expect((await plane.kubectl(['version'])).stdout).toContain(`Server Version: v${version}.`);
    expect(
      (await plane.kubectl(['get', '-o', 'name', '-f', '-'], dump(ref('Node', 'gpu-1'), { skipInvalid: true }))).stdout,
    ).toBe('node/gpu-1\n');
    expect(await plane.kubectl(['get', 'node', 'absent'])).toMatchObject({
      ok: false,
      stderr: expect.stringContaining('NotFound'),
    });
  });

  test('loads a CRD only when its kind is used', async () => {
    const crds = async () => (await plane.list('CustomResourceDefinition')).map((crd) => crd.spec.names.kind);
    expect(await crds()).toEqual(['NodeFeatureRule']);
    await plane.apply([{ apiVersion: 'kueue.x-k8s.io/v1beta2', kind: 'ResourceFlavor', metadata: { name: 'a' } }]);
    expect(await crds()).toEqual(['NodeFeatureRule', 'ResourceFlavor']);
    await expect(plane.list({ apiVersion: 'example.com/v1', kind: 'Unknown' })).rejects.toThrow(
      'no CRD for it is known',
    );
  });

  if (recent) {
    test('mutates as soon as a policy is installed', async () => {
      const mutations = [
        {
          patchType: 'JSONPatch',
          jsonPatch: { expression: '[JSONPatch{op: "add", path: "/immutable", value: true}]' },
        },
      ];
      await plane.install([
        { ...ref('MutatingAdmissionPolicy', 'p'), spec: { matchConstraints, mutations, reinvocationPolicy: 'Never' } },
        { ...ref('MutatingAdmissionPolicyBinding', 'p'), spec: { policyName: 'p' } },
      ]);
      expect((await plane.create(judged, { dryRun: true })).immutable).toBe(true);
    });

    test('allocates a MIG device from the slice that a DRA node publishes', async () => {
      await addNode(plane, { ...node('plain', 'varied'), name: 'dra-1' }, stack({ gpuCluster: { deployCR: true } }));
      const selectors = [{ cel: { expression: 'device.attributes["gpu.nvidia.com"].profile == "3g.40gb"' } }];
      const claim = {
        ...ref('ResourceClaim', 'slice', 'team'),
        spec: { devices: { requests: [{ name: 'mig', exactly: { deviceClassName: 'mig.nvidia.com', selectors } }] } },
      };
      await plane.create(claim);
      await plane.create(pod('team', 'claimant', { resourceClaims: [{ name: 'slice', resourceClaimName: 'slice' }] }));
      expect(await plane.bound('team', 'claimant')).toBe('dra-1');
      expect((await plane.get(claim)).status.allocation.devices.results).toMatchObject([
        { device: 'gpu-0-mig-3g40gb-0' },
      ]);
    });
  }

  test('is empty after a reset, and takes the same objects again', async () => {
    await plane.create({
      ...gpuPod('held'),
      metadata: { name: 'held', namespace: 'team', finalizers: ['example.com/hold'] },
    });
    await plane.reset();
    expect([...(await plane.list('Node')), ...(await plane.list('Pod')), ...(await plane.list(objects[0]))]).toEqual(
      [],
    );
    expect((await plane.try.get(ref('Namespace', 'team'))).status).toBe(404);
    await plane.install([ref('Namespace', 'team'), ...objects]);
    await addNode(plane, node(), stack());
    await plane.create(gpuPod('held'));
    expect(await plane.scheduled('team', 'held')).toBe('gpu-1');
  });
});
