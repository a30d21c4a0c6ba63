import {
  CpuPool,
  GpuCluster,
  GpuModel,
  GpuStack,
  KarpenterNodesOptions,
  Nodes,
  SharedTimeSlicedPool,
  TaintEffect,
} from '../../src';
import { planOf } from '../../src/commands/plan';
import { conformanceOf } from '../../src/readings/conformance';
import { synthesizedFrom } from '../../src/releases/synthesized';
import { asWrittenBy } from '../released/support';
import { find, newCluster, synth, team, wholePool } from '../support/declare';

const AWS = { group: 'karpenter.k8s.aws', kind: 'EC2NodeClass', name: 'gpu' };
const AUTO_MODE = { group: 'eks.amazonaws.com', kind: 'NodeClass', name: 'gpu' };
const AZURE = { group: 'karpenter.azure.com', kind: 'AKSNodeClass', name: 'gpu' };
const OTHER = { group: 'example.com', kind: 'NodeClass', name: 'gpu' };
const CUSTOM = GpuModel.custom({ name: 'Mine', memoryGb: 24 });

const karpenter = (options: Partial<KarpenterNodesOptions>) =>
  Nodes.karpenter({ maxNodes: 10, nodeClass: AWS, instanceTypes: [], ...options });
const specOf = (cluster: GpuCluster) => find(synth(cluster), 'NodePool', 'pool').spec;
const warningsOf = (cluster: GpuCluster) => cluster.warnings.filter(({ id }) => id !== 'hardening-unverified');

function withPool(options: Partial<KarpenterNodesOptions>, gpu = GpuModel.L4, gpusPerNode = 4) {
  const cluster = newCluster({ gpuStack: GpuStack.EXTERNAL });
  wholePool(cluster, 'pool', { gpu, gpusPerNode, nodes: karpenter(options) });
  return cluster;
}

function requirementsOf(cluster: GpuCluster) {
  return specOf(cluster)
    .template.spec.requirements.filter(({ key }) => key !== 'karpenter.sh/capacity-type')
    .map(({ key, operator, values }) => `${key} ${operator} ${values}`);
}

test.each([
  [AWS, 'g6', GpuModel.L4, 4, ['instance-family In g6', 'instance-gpu-count In 4', 'instance-gpu-name In l4']],
  [
    AUTO_MODE,
    'g6e',
    GpuModel.L40S,
    1,
    ['instance-family In g6e', 'instance-gpu-count In 1', 'instance-gpu-name In l40s'],
  ],
  [
    AWS,
    'p4de',
    GpuModel.A100_80GB,
    8,
    ['instance-family In p4de', 'instance-gpu-count In 8', 'instance-gpu-memory In 81920', 'instance-gpu-name In a100'],
  ],
  [AZURE, 'N', GpuModel.T4, 4, ['sku-family In N', 'sku-gpu-count In 4', 'sku-gpu-name In T4']],
])(
  "a NodePool of %j and the family %s is held to the pool's card and count",
  (nodeClass, family, gpu, count, expected) => {
    const cluster = withPool({ nodeClass, instanceFamilies: [family] }, gpu, count);
    expect(requirementsOf(cluster)).toEqual(expected.map((requirement) => `${nodeClass.group}/${requirement}`));
    expect(warningsOf(cluster)).toEqual([]);
  },
);

test("a requirement of one's own cannot widen that, and is not repeated", () => {
  const requirements = {
    'karpenter.k8s.aws/instance-gpu-count': ['1', '4'],
    'karpenter.k8s.aws/instance-gpu-name': ['l4'],
  };
  expect(requirementsOf(withPool({ requirements })).map((text) => text.split('/')[1])).toEqual([
    'instance-gpu-count In 1,4',
    'instance-gpu-count In 4',
    'instance-gpu-name In l4',
  ]);
});

test('a CPU pool is held to no GPU', () => {
  const cluster = newCluster();
  new CpuPool(cluster, 'pool', { nodes: karpenter({ instanceFamilies: ['m7i'] }) });
  expect([requirementsOf(cluster), cluster.warnings]).toEqual([['karpenter.k8s.aws/instance-family In m7i'], []]);
});

test.each<[Partial<KarpenterNodesOptions>, GpuModel, number, string, string]>([
  [
    { instanceTypes: ['g6.12xlarge'] },
    GpuModel.L4,
    1,
    'instance-type-mismatch',
    'declares 1 × L4, but g6.12xlarge has 4 × L4',
  ],
  [
    { instanceTypes: ['g6.xlarge', 'g5.xlarge'] },
    GpuModel.L4,
    1,
    'instance-type-mismatch',
    'but g5.xlarge has 1 × A10G;',
  ],
  [{ instanceFamilies: ['p4d'] }, GpuModel.A100_80GB, 8, 'instance-type-mismatch', 'but p4d has A100-40GB'],
  [
    { requirements: { 'karpenter.k8s.aws/instance-gpu-count': ['8'] } },
    GpuModel.L4,
    4,
    'instance-type-mismatch',
    'leaves out 4',
  ],
  [{ instanceTypes: ['g6.12xlarge'] }, CUSTOM, 1, 'instance-type-mismatch', 'has 4 × L4'],
  [{ instanceFamilies: ['g6'] }, CUSTOM, 1, 'instance-types-unchecked', '1 × Mine'],
  [{ nodeClass: OTHER, instanceTypes: ['a', 'b'] }, GpuModel.L4, 1, 'instance-types-unchecked', 'example.com'],
])('%j may be other hardware: it synthesizes, with a warning (%#)', (options, gpu, count, id, message) => {
  const cluster = withPool(options, gpu, count);
  expect(specOf(cluster)).toBeDefined();
  expect(warningsOf(cluster)).toMatchObject([{ id, message: expect.stringContaining(message) }]);
});

test('one instance type of a provider that we do not know is taken as declared', () => {
  const cluster = withPool({ nodeClass: OTHER, instanceTypes: ['a'] });
  expect([requirementsOf(cluster), warningsOf(cluster)]).toEqual([['node.kubernetes.io/instance-type In a'], []]);
});

test('a key that Karpenter restricts stays out of the requirements', () => {
  const cluster = withPool({ instanceTypes: ['g6.12xlarge'], requirements: { 'karpenter.sh/nodepool': ['a'] } });
  expect(requirementsOf(cluster).join()).not.toContain('nodepool');
  wholePool(cluster, 'other', {
    nodes: karpenter({ instanceFamilies: ['g6'] }),
    extraNodeLabels: { 'kubernetes.io/hostname': 'a' },
  });
  expect(warningsOf(cluster).map(({ id }) => id)).toEqual(['karpenter-key-restricted', 'karpenter-key-restricted']);
});

test.each([
  [{ replicas: 4, renameShares: false }, '40'],
  [{ replicas: 4 }, '10'],
  [{ replicas: 2, renameShares: false, retainedConfigs: [{ replicas: 8, renameShares: false }] }, '80'],
])('ten nodes of one GPU, shared as %j, fit under a limit of %s', (sharing, limit) => {
  const cluster = newCluster();
  new SharedTimeSlicedPool(cluster, 'pool', {
    gpu: GpuModel.L4,
    gpusPerNode: 1,
    nodes: karpenter({ instanceFamilies: ['g6'] }),
    ...sharing,
  });
  expect(specOf(cluster).limits).toEqual({ 'nodes': '10', 'nvidia.com/gpu': limit });
});

test("start-up taints reach the NodePool, and the operator's agents tolerate them, but no tenant's pod", () => {
  const starting = { key: 'example.com/starting', effect: TaintEffect.NO_EXECUTE };
  const cluster = newCluster();
  const tenant = team(cluster);
  wholePool(cluster, 'pool', { nodes: karpenter({ instanceFamilies: ['g6'], startupTaints: [starting] }) }).grant(
    tenant,
    { gpus: 1 },
  );
  expect(specOf(cluster).template.spec.startupTaints).toEqual([starting]);
  expect(cluster.operatorValues.daemonsets.tolerations).toContainEqual({ ...starting, operator: 'Exists' });
  expect(tenant.placement().tolerations.map(({ key }) => key)).toEqual(['gpu-tenancy/pool']);
});

test.each([
  [AWS, 'al2023'],
  [AUTO_MODE, 'EXTERNAL'],
  [AZURE, 'gpu.mode: None'],
])('the images of %j already have a driver', (nodeClass, advice) => {
  const warnings = [false, true].map((driverPreinstalled) => {
    const cluster = newCluster({ operator: { driverPreinstalled } });
    wholePool(cluster, 'pool', { nodes: karpenter({ nodeClass, instanceTypes: ['g6.12xlarge'] }) });
    return cluster.warnings;
  });
  expect(warnings).toMatchObject([[{ id: 'image-has-driver', message: expect.stringContaining(advice) }], []]);
});

test.each<[RegExp, () => unknown]>([
  [/give instanceTypes, instanceFamilies or requirements/, () => karpenter({})],
  [/no value is given/, () => karpenter({ instanceFamilies: [] })],
  [/no family label of 'example.com'/, () => karpenter({ nodeClass: OTHER, instanceFamilies: ['a'] })],
  [
    /already marks a pool's nodes/,
    () =>
      withPool({
        instanceFamilies: ['g6'],
        startupTaints: [{ key: 'gpu-tenancy/pool', effect: TaintEffect.NO_EXECUTE }],
      }),
  ],
  [
    /appears twice/,
    () => {
      const taints = [{ key: 'a.io/b', effect: TaintEffect.NO_SCHEDULE }];
      wholePool(newCluster(), 'pool', {
        nodes: karpenter({ instanceFamilies: ['g6'], startupTaints: taints }),
        extraNodeTaints: taints,
      });
    },
  ],
])('bad options are refused: %s', (message, declare) => {
  expect(declare).toThrow(message);
});

describe('the checkers', () => {
  const startupTaints = [{ key: 'example.com/starting', effect: TaintEffect.NO_EXECUTE }];
  const outputOf = (objects: any[]) => synthesizedFrom('test', objects);
  const objectsWith = (options = {}) => synth(withPool({ instanceFamilies: ['g6'], ...options }));

  test.each<[string, (template: any) => unknown, string[]]>([
    ['nothing', () => {}, []],
    ['its start-up taint', (template) => delete template.startupTaints, ['looser']],
    ['the requirement on its card', (template) => template.requirements.splice(2, 1), ['unknown']],
  ])('see a NodePool that has lost %s', (_, edit, effects) => {
    const objects = objectsWith({ startupTaints });
    edit(find(objects, 'NodePool', 'pool').spec.template.spec);
    expect(conformanceOf(outputOf(objects)).differences.map(({ effect }) => effect)).toEqual(effects);
  });

  test.each([
    [4, []],
    [1, ['nodes-reconfigured']],
  ])('plan an upgrade from 0.1.0 of a g6.12xlarge declared with %i GPUs as %j', (gpus, ids) => {
    const next = outputOf(synth(withPool({ instanceTypes: ['g6.12xlarge'] }, GpuModel.L4, gpus)));
    const { changes } = planOf(outputOf(asWrittenBy('0.1.0', next.objects)), next);
    expect(
      changes.filter(({ impact, subject }) => impact !== 'harmless' && subject === 'pool pool').map(({ id }) => id),
    ).toEqual(ids);
  });

  test('plan a new start-up taint as a change of nodes', () => {
    const { changes } = planOf(outputOf(objectsWith()), outputOf(objectsWith({ startupTaints })));
    expect(changes.map(({ id }) => id)).toEqual(['nodes-reconfigured']);
  });
});
