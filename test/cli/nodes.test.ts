import { spawnSync } from 'child_process';
import { load, loadAll } from 'js-yaml';
import { gpuTenancy, synthesize } from './folders';
import {
  CpuPool,
  GpuModel,
  GpuStack,
  MigPartitionedPool,
  Nodes,
  SharedMpsPool,
  SharedTimeSlicedPool,
  TaintEffect,
} from '../../src';
import { quote } from '../../src/commands/nodes/marks';
import { wholePool } from '../support/declare';

const LABELS = { 'gpu-tenancy/pool': 'train', 'nvidia.com/device-plugin.config': 'unshared', 'example.com/fast': 'on' };
const PAIRS = ['example.com/fast=on', 'gpu-tenancy/pool=train', 'nvidia.com/device-plugin.config=unshared'];
const TAINTS = ['gpu-tenancy/pool=train:NoSchedule', 'example.com/spot=:NoExecute'];

const folder = synthesize((cluster) =>
  wholePool(cluster, 'train', {
    nodes: Nodes.provisioned(3),
    extraNodeLabels: { 'example.com/fast': 'on' },
    extraNodeTaints: [{ key: 'example.com/spot', effect: TaintEffect.NO_EXECUTE }],
  }),
);

async function printed(target: string, path = folder, ...args: string[]) {
  const { code, stdout, stderr } = await gpuTenancy('nodes', path, '--for', target, ...args);
  expect([code, stderr]).toEqual([0, '']);
  return stdout;
}

/** Runs a script with shell functions in place of the tools, and gives the arguments of each call. */
function calls(script: string, env: object = {}) {
  const tools = ['kubectl', 'gcloud', 'az']
    .map((tool) => `${tool}() { printf '%s\\t' ${tool} "$@"; echo; }`)
    .join('\n');
  const { status, stdout } = spawnSync('/bin/sh', ['-e'], {
    input: `${tools}\n${script}\n`,
    env: { ...env },
    encoding: 'utf8',
  });
  return status === 0
    ? stdout
        .split('\n')
        .filter(Boolean)
        .map((line) => line.split('\t').slice(0, -1))
    : 'failed';
}

test('kubectl taints and then labels the nodes that a pool selects, or those given', async () => {
  const marks = (...target: string[]) => [
    ['kubectl', 'taint', 'nodes', ...target, ...TAINTS, '--overwrite'],
    ['kubectl', 'label', 'nodes', ...target, ...PAIRS, '--overwrite'],
  ];
  expect(calls(await printed('kubectl'))).toEqual(marks('--selector=gpu-tenancy/pool=train'));
  expect(calls(await printed('kubectl', folder, '--pool', 'train', '--node', 'a', '--node', 'b'))).toEqual(
    marks('a', 'b'),
  );
});

test('kubectl leaves alone what existing nodes came with', async () => {
  const nodes = (name: string) =>
    Nodes.existing({
      count: 1,
      labels: { group: name },
      taints: [{ key: 'theirs', value: name, effect: TaintEffect.NO_SCHEDULE }],
    });
  const path = synthesize((cluster) => [
    wholePool(cluster, 'gpu', { nodes: nodes('gpu') }),
    new CpuPool(cluster, 'cpu', { nodes: nodes('cpu') }),
  ]);
  expect(calls(await printed('kubectl', path))).toEqual([
    ['kubectl', 'label', 'nodes', '--selector=group=gpu', 'nvidia.com/device-plugin.config=unshared', '--overwrite'],
  ]);
});

test('gcloud gets the marks, and leaves the driver and device plugin to the operator', async () => {
  const script = await printed('gke');
  expect(calls(script, { CLUSTER: 'my cluster', MACHINE_TYPE_TRAIN: 'g2', ACCELERATOR_TRAIN: 'nvidia-l4' })).toEqual([
    [
      'gcloud',
      'container',
      'node-pools',
      'create',
      'train',
      '--cluster=my cluster',
      '--machine-type=g2',
      '--num-nodes=3',
      '--image-type=UBUNTU_CONTAINERD',
      '--accelerator=type=nvidia-l4,count=4,gpu-driver-version=disabled',
      `--node-labels=${PAIRS},gke-no-default-nvidia-gpu-device-plugin=true`,
      `--node-taints=${TAINTS}`,
    ],
  ]);
  expect(calls(script, { CLUSTER: 'c' })).toBe('failed');
});

test("az gets the marks, and asks for a name where the pool's is not allowed", async () => {
  const env = { CLUSTER: 'c', RESOURCE_GROUP: 'g', VM_SIZE_TRAIN: 's', VM_SIZE_MY_POOL: 's', NAME_MY_POOL: 'mine' };
  const valued = synthesize((cluster) =>
    wholePool(cluster, 'train', { nodes: Nodes.provisioned(3), extraNodeLabels: { 'example.com/fast': 'on' } }),
  );
  expect(calls(await printed('aks', valued), env)).toEqual([
    [
      'az',
      'aks',
      'nodepool',
      'add',
      '--name',
      'train',
      '--cluster-name',
      'c',
      '--resource-group',
      'g',
      '--node-vm-size',
      's',
      '--node-count=3',
      '--gpu-driver',
      'none',
      '--labels',
      ...PAIRS,
      `--node-taints=${TAINTS[0]}`,
    ],
  ]);
  expect(
    calls(
      await printed(
        'aks',
        synthesize((cluster) => wholePool(cluster, 'my-pool')),
      ),
      env,
    )[0][5],
  ).toBe('mine');
});

test('a taint that az refuses, or that gcloud would lose, exits with 1', async () => {
  expect(await gpuTenancy('nodes', folder, '--for', 'aks')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('give the taint example.com/spot one'),
  });
  const extraNodeTaints = [TaintEffect.NO_SCHEDULE, TaintEffect.NO_EXECUTE].map((effect) => ({
    key: 'a.io/b',
    value: 'c',
    effect,
  }));
  const twice = synthesize((cluster) => wholePool(cluster, 'train', { extraNodeTaints }));
  expect(await gpuTenancy('nodes', twice, '--for', 'gke')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('a.io/b has several'),
  });
});

test('eksctl gets one list of groups whose values stay text', async () => {
  const text = await printed('eksctl');
  expect(text).toContain("example.com/fast: 'on'");
  expect(load(text)).toEqual({
    managedNodeGroups: [
      {
        name: 'train',
        amiFamily: 'Ubuntu2404',
        desiredCapacity: 3,
        maxSize: 3,
        labels: LABELS,
        taints: [
          { key: 'gpu-tenancy/pool', value: 'train', effect: 'NoSchedule' },
          { key: 'example.com/spot', value: '', effect: 'NoExecute' },
        ],
      },
    ],
  });
});

test.each([
  [{ kubernetesVersion: '1.30' }, 'Ubuntu2204', false],
  [{ operator: { driverPreinstalled: true, toolkitPreinstalled: true } }, 'AmazonLinux2023', false],
  [{ gpuStack: GpuStack.EXTERNAL }, 'AmazonLinux2023', false],
  [{ operator: { driverPreinstalled: true } }, 'AmazonLinux2023', true],
  [{ operator: { toolkitPreinstalled: true } }, 'Ubuntu2404', true],
])('under %j eksctl gets the image %s', async (props, amiFamily, isMismatch) => {
  const text = await printed(
    'eksctl',
    synthesize((cluster) => wholePool(cluster, 'train', { nodes: Nodes.provisioned(1) }), props),
  );
  expect(load(text)).toMatchObject({ managedNodeGroups: [{ amiFamily }] });
  expect(text.includes('set driverPreinstalled and toolkitPreinstalled alike')).toBe(isMismatch);
});

test("gcloud's output asks for gke: true where it is missing, and for Google's installer where its driver is used", async () => {
  expect(await printed('gke')).toContain('set gke: true');
  const text = await printed('gke', synthesize(wholePool, { gke: true, operator: { driverPreinstalled: true } }));
  expect(text).toMatch(/driver installer[^]*gpu-driver-version=disabled/);
  expect(text).not.toMatch(/set gke: true|image-type/);
});

test("gcloud tells GKE's own stack how to divide the GPUs, and the output says where it cannot", async () => {
  const hardware = { gpu: GpuModel.A100_40GB, gpusPerNode: 1, nodes: Nodes.provisioned(1) };
  const text = await printed(
    'gke',
    synthesize(
      (cluster) => [
        new MigPartitionedPool(cluster, 'a', { ...hardware, slices: { '1g.5gb': 7 }, replicas: 2 }),
        new SharedMpsPool(cluster, 'b', { ...hardware, replicas: 4 }),
        new MigPartitionedPool(cluster, 'c', { ...hardware, slices: { '1g.5gb': 3 } }),
      ],
      { gke: true, gpuStack: GpuStack.EXTERNAL },
    ),
  );
  expect(text.match(/count=1[^"]*/g)).toEqual([
    'count=1,gpu-partition-size=1g.5gb,gpu-sharing-strategy=time-sharing,max-shared-clients-per-gpu=2',
    'count=1,gpu-sharing-strategy=mps,max-shared-clients-per-gpu=4',
    'count=1',
  ]);
  expect(text.match(/# Pool \w\n# - .*/g)).toEqual([expect.stringMatching(/Pool c\n.*cannot make this layout/)]);
});

test('the kubelet gets its two flags', async () => {
  expect((await printed('kubelet')).split('\n').pop()).toBe(`--node-labels=${PAIRS} --register-with-taints=${TAINTS}`);
});

test('Cluster API gets a MachineDeployment, and what its controller needs to pass the marks on', async () => {
  const text = await printed('cluster-api');
  const [
    {
      spec: { template },
    },
  ] = loadAll(text) as any[];
  expect(template.metadata.labels).toEqual(LABELS);
  expect(template.spec.taints[1]).toEqual({ key: 'example.com/spot', effect: 'NoExecute', propagation: 'Always' });
  expect(text).toContain('--additional-sync-machine-labels=^example\\.com/fast$,^gpu-tenancy/pool$,');
  expect(text).toContain('MachineTaintPropagation');
});

test.each([
  ['eksctl', 1],
  ['aks', 1],
  ['kubelet', 1],
  ['gke', 0],
  ['cluster-api', 0],
  ['kubectl', 0],
])('a node-restriction label makes %s exit with %i', async (target, code) => {
  const path = synthesize((cluster) => wholePool(cluster, 'train', { nodes: Nodes.provisioned(1) }), {
    nodeLabelPrefix: 'node-restriction.kubernetes.io',
  });
  const result = await gpuTenancy('nodes', path, '--for', target);
  expect(result.code).toBe(code);
  expect(result.stderr.includes(`${target} cannot set the label node-restriction.kubernetes.io/pool`)).toBe(code === 1);
  expect(result.stdout.replace(/^#.*$/gm, '').includes('node-restriction')).toBe(code === 0);
});

test("Karpenter's pools get no node group, and an external stack keeps its driver", async () => {
  const path = synthesize(
    (cluster) => [
      wholePool(cluster, 'auto', {
        nodes: Nodes.karpenter({
          maxNodes: 1,
          instanceTypes: ['g6'],
          nodeClass: { group: 'a.io', kind: 'B', name: 'c' },
        }),
      }),
      new SharedTimeSlicedPool(cluster, 'dev', {
        gpu: GpuModel.L4,
        gpusPerNode: 1,
        nodes: Nodes.provisioned(1),
        replicas: 2,
      }),
    ],
    { gpuStack: GpuStack.EXTERNAL },
  );
  const text = await printed('gke', path);
  expect(text.match(/create \w+/g)).toEqual(['create dev']);
  expect(await printed('aks', path)).toContain('divide its GPUs with your provider');
  expect(text).not.toMatch(/disabled|no-default|image-type/);
});

test('any text is one word to the shell', () => {
  const words = ['a b', "it's", '$HOME', '`pwd`', '*', '', 'a;b', '\\', '~'];
  expect(calls(`az ${words.map(quote).join(' ')}`)).toEqual([['az', ...words]]);
});

test('bad input exits with 2 and prints nothing to run', async () => {
  const edited = synthesize(
    (cluster) => wholePool(cluster, 'train', { extraNodeLabels: { 'a.io/b': 'plain' } }),
    {},
    (text) => text.replace(/plain/g, 'two words'),
  );
  const cases: Array<[string[], RegExp]> = [
    [[folder], /--for is missing/],
    [['--for', 'gke'], /expected one file or folder/],
    [[folder, '--for', 'gke', '--pool', 'nope'], /no pool 'nope'; use one of train/],
    [[folder, '--for', 'gke', '--pool', 'train', '--node', 'a'], /--node needs --for kubectl/],
    [[folder, '--for', 'kubectl', '--pool', 'train', '--node=--all'], /a node is '--all'/],
    [[synthesize(() => {}), '--for', 'kubectl'], /has no pools/],
    [[edited, '--for', 'kubectl'], /the record of pool 'train'.*'two words'/],
  ];
  for (const [args, message] of cases) {
    expect(await gpuTenancy('nodes', ...args)).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(message) });
  }
});
