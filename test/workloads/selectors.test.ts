import { H100, holding, job, ON_H100, placed, requiring, verdict } from './support';
import { GpuModel, GpuStack, Nodes, PoolGroup, TaintEffect } from '../../src';
import { container, edited, object, teamIn } from '../commands/check/manifests';
import { team, wholePool } from '../support/declare';

const PRODUCT = 'nvidia.com/gpu.product';
const ACCELERATOR = 'cloud.google.com/gke-accelerator';
const TYPE = 'node.kubernetes.io/instance-type';

const one = holding(8);
const both = teamIn((cluster) => {
  const tenant = team(cluster);
  wholePool(cluster, 'h100', H100).grant(tenant, { gpus: 8, isDefault: true });
  wholePool(cluster, 'l4').grant(tenant, { gpus: 4 });
});
const podOf = ({ first }: { first: any }) => first.spec.template.spec;

/** A job that was placed, and then got these selectors. */
function placedWith(nodeSelector: object, on = one) {
  const { first } = placed(on, [job(1)]);
  Object.assign(first.spec.template.spec.nodeSelector, nodeSelector);
  return first;
}

describe.each([
  [PRODUCT, 'NVIDIA-L4'],
  [ACCELERATOR, 'nvidia-l4'],
  [TYPE, 'g6.12xlarge'],
  [TYPE, 'g2-standard-48'],
  ['karpenter.k8s.aws/instance-family', 'g6'],
  ['karpenter.k8s.aws/instance-gpu-name', 'l4'],
  ['nvidia.com/gpu.count', '4'],
])('a pod that selects %s=%s', (key, value) => {
  const selecting = job(1, { nodeSelector: { [key]: value } });

  test('goes to the pool of that card, though another is the default', () => {
    const required = job(1, requiring([{ key, operator: 'In', values: [value] }]));
    expect([selecting, required].map((each) => podOf(placed(both, [each])).nodeSelector['gpu-tenancy/pool'])).toEqual([
      'l4',
      'l4',
    ]);
  });

  test('is refused on another, unless the selector is replaced', () => {
    expect(() => placed(one, [selecting])).toThrow(`it selects ${key}=${value}, but the nodes of pool h100 have`);
    expect(() => placed(both, [selecting], { pool: 'h100' })).toThrow('give --replace-selectors');
    expect(verdict(one, [placedWith({ [key]: value })])).toEqual(['fits-no-node']);
    const replaced = placed(one, [selecting], { replaceSelectors: true });
    expect([podOf(replaced).nodeSelector, replaced.notes, verdict(one, replaced.objects)]).toEqual([
      ON_H100,
      [expect.stringContaining(`no longer selects ${key}=${value}`)],
      [],
    ]);
  });
});

test.each<[string, string, string[]]>([
  ['kubernetes.io/os', 'linux', []],
  ['nvidia.com/gpu.present', 'true', []],
  ['kubernetes.io/os', 'windows', ['fits-no-node']],
  [TYPE, 'm5.large', ['fits-no-node']],
  [TYPE, 'Standard_NC24ads_A100_v4', ['fits-no-node']],
  [PRODUCT, 'NVIDIA-H100-NVL', ['fits-no-node']],
  [PRODUCT, 'NVIDIA-GeForce-RTX-4090', ['fits-no-node']],
  [PRODUCT, 'NVIDIA-H100-80GB-HBM3', ['?']],
  [ACCELERATOR, 'nvidia-h100-80gb', ['?']],
  [TYPE, 'p5.48xlarge', ['?']],
  ['topology.kubernetes.io/zone', 'a', ['?']],
])('on an H100 pool, %s=%s gives %j', (key, value, expected) => {
  expect(verdict(one, [placedWith({ [key]: value })])).toEqual(expected);
});

test("a bound on the card's memory chooses the pool, and a replaced affinity keeps what is no hardware", () => {
  const memory = (operator: string) => ({ key: 'nvidia.com/gpu.memory', operator, values: ['40000'] });
  const poolFor = (operator: string) =>
    podOf(placed(both, [job(1, requiring([memory(operator)]))])).nodeSelector['gpu-tenancy/pool'];
  expect([poolFor('Gt'), poolFor('Lt')]).toEqual(['h100', 'l4']);

  const zone = { key: 'zone', operator: 'In', values: ['a'] };
  const replaced = placed(one, [job(1, requiring([memory('Lt'), zone]))], { replaceSelectors: true });
  expect(JSON.stringify(podOf(replaced).affinity)).toMatch(/^(?!.*gpu.memory).*"zone"/);
  expect(replaced.notes[1]).toContain('it selects zone=a, and the declaration does not tell');
});

test("a cloud's own stack may not write the product label", () => {
  const on = (gpuStack: GpuStack) =>
    teamIn((cluster) => wholePool(cluster, 'l4', { nodes: Nodes.provisioned(1) }).grant(team(cluster), { gpus: 1 }), {
      gpuStack,
    });
  const verdicts = [GpuStack.OPERATOR, GpuStack.EXTERNAL]
    .map(on)
    .map((each) => verdict(each, [placedWith({ [PRODUCT]: 'NVIDIA-L4' }, each)]));
  expect(verdicts).toEqual([[], ['?']]);
});

test('a job for standard nodes leaves the spot pool, also within a group', () => {
  const nodes = (name: string, labels: object) =>
    Nodes.existing({
      count: 1,
      labels: { pool: name, ...labels },
      taints: [{ key: 'pool', value: name, effect: TaintEffect.NO_SCHEDULE }],
    });
  const standard = job(1, { nodeSelector: { 'cloud.google.com/gke-provisioning': 'standard' } });
  for (const isGrouped of [false, true]) {
    const on = teamIn(
      (cluster) => {
        const tenant = team(cluster);
        const spot = wholePool(cluster, 'spot', { nodes: nodes('spot', { 'cloud.google.com/gke-spot': 'true' }) });
        const steady = wholePool(cluster, 'steady', { gpu: GpuModel.L4, nodes: nodes('steady', {}) });
        if (isGrouped) {
          new PoolGroup(cluster, 'any', { pools: [spot, steady] }).grant(tenant, { gpus: 4 });
        } else {
          spot.grant(tenant, { gpus: 4, isDefault: true });
          steady.grant(tenant, { gpus: 4 });
        }
      },
      { gke: true },
    );
    expect(podOf(placed(on, [standard])).nodeSelector.pool).toBe('steady');
  }
});

test('a pod outside the pools is clean only if it asks for no label of its own', () => {
  const verdicts = [{ 'kubernetes.io/os': 'linux' }, { disk: 'ssd' }].map((nodeSelector) =>
    verdict(one, [job(0, { nodeSelector })]),
  );
  expect(verdicts).toEqual([[], ['?']]);
});

test('a device that no pool declares may be on no node', () => {
  const limits = { 'nvidia.com/gpu': 1, 'rdma/hca': 1 };
  const asking = job(0, { containers: [container(0, 'main', { resources: { limits } })] });
  const fabric = teamIn((cluster) => {
    const extraResources = { 'rdma/hca': 1 };
    wholePool(cluster, 'h100', { ...H100, extraResources }).grant(team(cluster), { gpus: 1, extraResources });
  });
  expect([one, fabric].map((on) => verdict(on, placed(on, [asking]).objects))).toEqual([['?'], []]);
});

describe('requests', () => {
  const pod = (resources: object, own?: object) =>
    job(0, { containers: [container(0, 'main', { resources })], resources: own });

  test.each<[object, object, string[]]>([
    [{ limits: { cpu: 2 } }, { limits: { cpu: 2 } }, []],
    [{ requests: { cpu: 1 }, limits: { cpu: 3 } }, { limits: { cpu: 2 } }, ['invalid-request']],
    [{ requests: { memory: '2Gi' } }, { requests: { memory: '1Gi' } }, ['invalid-request']],
    [{}, { requests: { cpu: 3 }, limits: { cpu: 2 } }, ['invalid-request']],
  ])('%j in a pod with %j give %j', (resources, own, expected) => {
    expect(verdict(one, [pod(resources, own)])).toEqual(expected);
  });

  test("are held to the platform's LimitRange as it stands", () => {
    const ranged = (limit: object) =>
      edited(one, (objects) =>
        objects.push(
          object('v1', 'LimitRange', { limits: [{ type: 'Container', ...limit }] }, { namespace: 'team' }),
          object('v1', 'ResourceQuota', { hard: { 'requests.cpu': 4 } }, { namespace: 'team' }),
        ),
      );
    expect([4, 5].map((cpu) => verdict(ranged({ defaultRequest: { cpu } }), [pod({})]))).toEqual([[], ['over-quota']]);
    expect([2, 3].map((cpu) => verdict(ranged({ max: { cpu: 2 } }), [pod({ limits: { cpu } })]))).toEqual([
      [],
      ['invalid-request'],
    ]);
    expect([2, 1].map((cpu) => verdict(ranged({ min: { cpu: 2 } }), [pod({ limits: { cpu } })]))).toEqual([
      [],
      ['invalid-request'],
    ]);
  });
});
