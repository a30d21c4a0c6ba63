import { existsSync, readdirSync, writeFileSync } from 'fs';
import { join } from 'path';
import fc from 'fast-check';
import { load } from 'js-yaml';
import { a100, campus, imported, l4, NONE, SHARING, SLICE, sliced } from './campus';
import { binding, writeDump } from './support';
import {
  GpuModel,
  Isolation,
  MigPartitionedPool,
  Nodes,
  SharedMpsPool,
  SharedTimeSlicedPool,
  TaintEffect,
  WholeGpuPool,
} from '../../../src';
import { constantOf } from '../../../src/commands/import/main-file';
import { CATALOGUE } from '../../../src/hardware/catalogue';
import { layoutOf, validLayouts } from '../../../src/hardware/mig-geometry';
import { ClusterModel } from '../../../src/model/types';
import { nodeCount, unitsOf } from '../../../src/model/units';
import { readModel } from '../../../src/releases/records';
import { emptyFolder, gpuTenancy } from '../../cli/folders';
import { derive } from '../../cluster/harness/nodes/derive';
import { newCluster, synth, team } from '../../support/declare';
import {
  A100,
  clusterPolicy,
  configMap,
  gfd,
  GPU,
  holder,
  layout,
  migMap,
  node,
  pod,
  quota,
  withMeta,
} from '../audit/fixtures';

const capsOf = ({ tenants }: ClusterModel) =>
  Object.fromEntries(
    tenants.map(({ name, grants }) => [name, Object.fromEntries(grants.map(({ pool, amounts }) => [pool, amounts]))]),
  );

test('a cluster with the operator becomes a short app', async () => {
  const { code, stdout, main, tenants, folder, model, cluster } = await imported(campus());
  expect({ code, main, tenants, stdout: stdout.replace(folder, 'app') }).toMatchSnapshot();
  expect(readdirSync(folder).sort()).toEqual([
    '.gitignore',
    '.npmrc',
    'cdk8s.yaml',
    'main.test.ts',
    'main.ts',
    'package.json',
    'tenants.yaml',
    'tsconfig.json',
  ]);
  expect(capsOf(model)).toEqual({
    course: { 'l4-shared': { shares: 1 } },
    speech: { 'a100-80gb-mig': { '1g.10gb': 1 }, 'l4-shared': { shares: 1 } },
    vision: { l4: { gpus: 6 } },
  });
  expect(main + tenants).not.toContain('hunter2');
  expect(cluster.operatorValues.driver).toMatchObject({ version: '580.65.06', repository: 'registry.example/nvidia' });
});

test('the order of the dump changes nothing', async () => {
  const [one, other] = [await imported(campus()), await imported(campus().reverse())];
  expect([other.main, other.tenants]).toEqual([one.main, one.tenants]);
});

test("GKE's labels give the card, the slices and the shares, all under nvidia.com/gpu", async () => {
  const gke = (name: string, count: number, labels: Record<string, string>) =>
    node(
      name,
      { [GPU]: count },
      Object.fromEntries(
        Object.entries({ nodepool: name, ...labels }).map(([key, value]) => [`cloud.google.com/gke-${key}`, value]),
      ),
      [{ key: GPU, value: 'present', effect: 'NoSchedule' }],
    );
  const { code, model } = await imported([
    gke('slices', 14, { 'accelerator': 'nvidia-tesla-a100', 'gpu-partition-size': '1g.5gb' }),
    gke('shares', 6, {
      'accelerator': 'nvidia-tesla-t4',
      'gpu-sharing-strategy': 'time-sharing',
      'max-shared-clients-per-gpu': '3',
    }),
    gke('whole', 8, { accelerator: 'nvidia-h100-80gb' }),
  ]);
  expect({ code, ...model.settings }).toMatchObject({ code: 0, gke: true, gpuStack: 'EXTERNAL' });
  expect(
    model.pools.map((pool) => [
      pool.name,
      pool.gpu?.name,
      pool.gpusPerNode,
      unitsOf(pool).map(({ id, resource, perNode }) => [id, resource, perNode]),
    ]),
  ).toEqual([
    ['shares', 'T4', 2, [['shares', GPU, 6]]],
    ['slices', 'A100-40GB', 2, [['1g.5gb', GPU, 14]]],
    ['whole', 'H100-80GB', 8, [['gpus', GPU, 8]]],
  ]);
});

test('every card of the catalogue has the constant that is written for it, and another card is declared as custom', async () => {
  expect(Object.keys(CATALOGUE).filter((name) => (GpuModel as any)[constantOf(name)]?.name !== name)).toEqual([]);
  const { model } = await imported([
    l4('desk', gfd({ 'gpu.product': 'NVIDIA-GeForce-RTX-4090', 'gpu.memory': 24564 })),
  ]);
  expect(model.pools[0].gpu).toMatchObject({ name: 'NVIDIA-GeForce-RTX-4090', memoryGb: 24 });
});

test.each<[string, any, string]>([
  ['two models', l4('odd', {}, 6), 'a pool has one model'],
  [
    'HAMi',
    withMeta(l4('odd', {}, 40), {
      annotations: { 'hami.io/node-nvidia-register': 'GPU-1,10,24000,100,NVIDIA-L4,0,true:' },
    }),
    'shared by HAMi',
  ],
  ['slices that two layouts could give', withMeta(a100({ [SLICE]: 8 }), { name: 'odd' }), 'show one layout'],
  [
    'a layout that is not in force',
    withMeta(a100({ [GPU]: 2 }, { 'mig.config': 'all-1g.10gb' }), { name: 'odd' }),
    'no slice is advertised',
  ],
  ['shares that do not add up', l4('odd', gfd({ 'gpu.replicas': 4 }), 20), 'no pool of the L4 advertises 20'],
  ['a stopped plugin', l4('odd', {}, 0), 'no GPU is advertised'],
  ['a card without a name', node('odd', { [GPU]: 1 }), 'no label names the card'],
  ['an unknown vendor', node('odd', { 'habana.ai/gaudi': 1 }), 'habana.ai/gaudi is not a resource that import knows'],
  [
    "AMD's partitions",
    node('odd', { 'amd.com/gpu': 64 }, { 'amd.com/gpu.compute-memory-partition': 'cpx_nps4' }),
    'parts of cards',
  ],
])('a node with %s is left out and listed', async (_, odd, why) => {
  const { code, stdout, main, model } = await imported([l4('sound', { role: 'gpu' }), odd]);
  expect(code).toBe(1);
  expect(stdout).toMatch(new RegExp(`node odd: .*${why}`));
  expect(main).toContain('// - node odd: ');
  expect(model.pools.map(({ nodes }) => nodes)).toEqual([
    expect.objectContaining({ count: 1, labels: { role: 'gpu' } }),
  ]);
});

test.each<[string, any[]]>([
  ['some GPU nodes were left out', [clusterPolicy(), l4('sound'), l4('odd', {}, 6)]],
  [
    'by its default config',
    [
      clusterPolicy({ devicePlugin: { config: { name: 'plugin', default: 'any' } } }),
      configMap('plugin', { any: SHARING }),
      sliced('l4'),
    ],
  ],
  [
    'single MIG strategy',
    [
      clusterPolicy({ mig: { strategy: 'single' } }),
      migMap({ all: [layout({ '1g.10gb': 7 })] }, 'default-mig-parted-config'),
      a100(
        { [GPU]: 14 },
        { 'mig.strategy': 'single', 'gpu.product': `${A100}-MIG-1g.10gb`, 'gpu.count': 14, 'mig.config': 'all' },
      ),
    ],
  ],
  ['set up on the hosts', [clusterPolicy(), a100({ [SLICE]: 14 })]],
  ['could not be read', [clusterPolicy(), a100({ [SLICE]: 14 }, { 'mig.config': 'all-1g.10gb' })]],
])('the operator keeps its own values where ours would change a node: %s', async (why, items) => {
  const { main, model, cluster } = await imported(items);
  expect(main.replaceAll('\n// ', ' ')).toMatch(new RegExp(`keeps its own values, because .*${why}`));
  expect(cluster.operatorValues).toEqual({});
  expect(model.pools).toHaveLength(1);
});

test('versions with published escapes, and a cluster too old for admission, still synthesize', async () => {
  const items = [
    clusterPolicy({ toolkit: { version: 'v1.16.1-ubuntu20.04' } }, 'v24.6.1'),
    l4('l4'),
    holder('team', 'l4'),
  ];
  const { main, model } = await imported(items, [...NONE, '--kubernetes-version', 'v1.29.4-eks-1']);
  expect(main).toContain('DECIDE: these versions have published container escapes');
  expect(model.settings).toMatchObject({
    kubernetesVersion: '1.29',
    enforcement: 'OFF',
    operator: { operator: { version: 'v24.6.1' } },
  });
});

test('one quota becomes a grant on the group of the pools in use, and never exceeds them', async () => {
  const { code, stdout, model, tenants } = await imported([
    l4('a', { role: 'a' }),
    l4('b', { role: 'b' }, 4, [{ key: 'b', effect: 'NoSchedule' }]),
    quota('both', { [`requests.${GPU}`]: '6' }),
    holder('both', 'a'),
    pod('both', 'big', 'b', { limits: { [GPU]: '2' } }),
    quota('idle', { [`requests.${GPU}`]: '100' }),
    quota('idle', { [`requests.${GPU}`]: '1' }, { scopes: ['Terminating'] }, 'scoped'),
    quota('closed', { [`requests.${GPU}`]: '0' }),
    quota('sliced', { [`requests.${SLICE}`]: '2' }),
    holder('default', 'a'),
  ]);
  expect(capsOf(model)).toEqual({
    both: { 'l4': { gpus: 6 }, 'l4-2': { gpus: 6 } },
    idle: { l4: { gpus: 4 } },
    sliced: {},
  });
  expect(tenants).toContain('{ pool: l4-or-l4-2, gpus: 6 }');
  expect(tenants).toContain('DECIDE: its quota is 100 nvidia.com/gpu on any node');
  expect([code, stdout]).toEqual([
    1,
    expect.stringMatching(
      /namespace default: no tenant can have this name.*\n.*idle\/scoped has scopes.*\n.*namespace sliced: no pool gives it/,
    ),
  ]);
});

test('each way out that a pod takes is allowed, and no other', async () => {
  const volumes = ['nfs.csi.k8s.io', 'secrets-store.csi.k8s.io'].map((driver, index) => ({
    name: `v${index}`,
    csi: { driver },
  }));
  const annotations = {
    'cni.projectcalico.org/ipv4pools': '["a"]',
    'cni.projectcalico.org/podIP': '192.0.2.1',
    'k8s.v1.cni.cncf.io/networks': 'storage@net1, ops/fabric',
    'io.katacontainers.config.hypervisor.default_memory': '4096',
  };
  const finished = { ...pod('team', 'done', 'l4', { priorityClassName: 'old' }), status: { phase: 'Succeeded' } };
  const running = withMeta(pod('team', 'work', 'l4', { volumes, runtimeClassName: 'gvisor' }), { annotations });
  const { model } = await imported([l4('l4'), holder('team', 'l4'), running, finished]);
  expect(model.tenants[0].allowed).toMatchObject({
    csiDrivers: ['nfs.csi.k8s.io'],
    networkAnnotations: ['cni.projectcalico.org/ipv4pools'],
    networkAttachments: ['ops/fabric', 'storage'],
    annotations: ['io.katacontainers.config.hypervisor.default_memory'],
    runtimeClasses: ['gvisor'],
    priorityClasses: [],
  });
});

test("the classes that tenants use, and the cluster's default, become levels with their value and policy", async () => {
  const classes = Object.entries({
    normal: { value: 100, globalDefault: true },
    patient: { value: 500, preemptionPolicy: 'Never' },
    unused: { value: 9 },
  }).map(([name, fields]) => ({
    apiVersion: 'scheduling.k8s.io/v1',
    kind: 'PriorityClass',
    metadata: { name },
    ...fields,
  }));
  const work = pod('team', 'work', 'l4', { priorityClassName: 'patient' });
  const { model } = await imported([l4('l4'), holder('team', 'l4'), work, ...classes]);
  expect(model.settings.priorityLevels).toEqual([
    { name: 'normal', value: 100, preempts: true, existing: true },
    { name: 'patient', value: 500, preempts: false, existing: true },
  ]);
});

test('names from the cluster stay text', async () => {
  const names = [
    "'); process.exit(3); ('",
    '"a": [b] # c',
    '${x}`\\',
    '{{ .Values }}',
    'off',
    '0644',
    '*a',
    'x\u202ey',
    'null',
  ];
  const config = { version: 'v1', ['__proto__']: names, [names[0]]: 'a\u2028b\n' };
  const { model, objects } = await imported([
    clusterPolicy({ devicePlugin: { config: { name: 'plugin' } } }),
    configMap('plugin', { own: config }),
    l4('l4', gfd({ 'device-plugin.config': 'own' })),
    holder('123', 'l4'),
    holder('yes', 'l4'),
    binding('yes', 'admin', ...names.map((name) => ({ kind: 'Group', name }))),
    withMeta(binding('yes', 'other', { kind: 'User', name: 'x' }), { name: 'a\n  - name: smuggled' }),
  ]);
  expect(model.tenants.map(({ name, admins }) => [name, admins.groups])).toEqual([
    ['123', []],
    ['yes', [...names].sort()],
  ]);
  expect(JSON.stringify(Object.entries(load(objects.find(({ data }) => data?.own).data.own) as object).sort())).toBe(
    JSON.stringify(Object.entries(config).sort()),
  );
  const { main } = await imported([node('a\nprocess.exit(3)\u2028process.exit(3)', { [GPU]: 1 })]);
  expect(main).not.toMatch(/^process/m);
});

test('a kind that the dump lacks is listed, and the kubelets give the version', async () => {
  const source = l4('l4');
  const { code, stdout, model } = await imported(
    [{ ...source, status: { ...source.status, nodeInfo: { kubeletVersion: 'v1.31.2+k3s1' } } }],
    [],
  );
  expect([code, model.settings.kubernetesVersion]).toEqual([1, '1.31']);
  expect(stdout).toContain('not read: the dump has no RoleBinding');
});

test.each([
  [[holder('team', 'l4')], NONE, 'no Node with a status'],
  [[l4('l4')], [], 'give it with --kubernetes-version'],
  [[l4('l4')], ['--kubernetes-version', '1.27'], 'the library needs 1.28'],
  [[l4('l4')], ['--context', 'prod'], '--context is for a live cluster'],
  [[l4('l4')], ['--name', 'A b'], '--name: '],
])('nothing is written for bad input (%#)', async (items, flags, message) => {
  const out = join(emptyFolder(), 'app');
  expect(await gpuTenancy('import', writeDump(emptyFolder(), items), '--out', out, ...flags)).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
  expect(existsSync(out)).toBe(false);
});

test('no file is overwritten', async () => {
  const out = emptyFolder();
  writeFileSync(join(out, 'tenants.yaml'), 'mine');
  const { code, stderr } = await gpuTenancy('import', writeDump(emptyFolder(), [l4('l4')]), '--out', out, ...NONE);
  expect([code, stderr, readdirSync(out)]).toEqual([
    2,
    expect.stringContaining('already has tenants.yaml'),
    ['tenants.yaml'],
  ]);
});

describe('random declarations', () => {
  const { mig } = CATALOGUE['A100-80GB'];
  const layouts = validLayouts(mig!)
    .map((counts) => layoutOf(mig!, counts))
    .filter((one) => !Object.keys(one).some((name) => name.includes('+')));
  const declarations = fc.record({
    pools: fc.array(
      fc.record({
        kind: fc.constantFrom('whole', 'mig', 'mig', 'shared-mig', 'time-sliced', 'mps'),
        layouts: fc.array(fc.oneof(fc.constant({}), fc.constantFrom(...layouts), fc.constantFrom(...layouts)), {
          minLength: 1,
          maxLength: 3,
        }),
        replicas: fc.integer({ min: 2, max: 6 }),
        renameShares: fc.boolean(),
        nodes: fc.integer({ min: 1, max: 3 }),
        isExisting: fc.boolean(),
      }),
      { minLength: 1, maxLength: 4 },
    ),
    grants: fc.array(fc.array(fc.nat(3), { minLength: 4, maxLength: 4 }), { minLength: 1, maxLength: 3 }),
  });

  function applied({ pools, grants }: typeof declarations extends fc.Arbitrary<infer T> ? T : never) {
    const cluster = newCluster();
    const tenants = grants.map((_, index) => team(cluster, `t${index}`, { isolation: Isolation.NONE }));
    const specs = pools.flatMap(
      ({ kind, layouts: perGpu, replicas, renameShares, nodes: count, isExisting }, index) => {
        const [id, names] = [`p${index}`, Array.from({ length: count }, (_, number) => `p${index}-${number}`)];
        const existing = Nodes.existing({
          count,
          labels: { group: id },
          taints: [{ key: 'gpu', effect: TaintEffect.NO_SCHEDULE }],
        });
        const props = {
          gpu: GpuModel.A100_80GB,
          gpusPerNode: perGpu.length,
          nodes: isExisting ? existing : Nodes.named(names),
        };
        const isMig = kind.endsWith('mig') && perGpu.some((one) => Object.keys(one).length > 0);
        const Shared = kind === 'mps' ? SharedMpsPool : SharedTimeSlicedPool;
        let pool: any;
        if (isMig) {
          pool = new MigPartitionedPool(cluster, id, {
            ...props,
            layouts: perGpu,
            ...(kind === 'shared-mig' && { replicas, renameShares }),
          });
        } else {
          pool =
            kind === 'whole'
              ? new WholeGpuPool(cluster, id, props)
              : new Shared(cluster, id, { ...props, replicas, renameShares });
        }
        const unit = unitsOf(cluster._declaration.pool(id)).at(-1)!;
        tenants.forEach((tenant, holderIndex) => {
          const amount = Math.min(grants[holderIndex][index], unit.perNode * count);
          if (amount > 0) {
            pool.grant(tenant, unit.kind === 'slice' ? { slices: { [unit.id]: amount } } : { [unit.id]: amount });
          }
        });
        return names.map((name) => ({
          name,
          gpus: perGpu.length,
          product: A100,
          ...(isExisting && { labels: pool.nodeLabels, taints: pool.nodeTaints }),
        }));
      },
    );
    const objects = synth(cluster);
    const { operatorValues } = cluster;
    const nodes = specs.map((spec) => {
      const { resources, labels, taints } = derive(spec, { objects, operatorValues });
      return node(spec.name, resources as any, labels, taints);
    });
    return {
      model: readModel(objects)!,
      items: [...objects, ...nodes, clusterPolicy(cluster.clusterPolicyPatch.spec)],
    };
  }

  const poolsOf = ({ pools }: ClusterModel) =>
    pools.map((pool) => ({
      name: pool.name,
      gpu: pool.gpu,
      gpusPerNode: pool.gpusPerNode,
      division: pool.division,
      count: nodeCount(pool),
      tainted: pool.tainted,
    }));

  test('importing the applied cluster gives the same pools and caps', async () => {
    await fc.assert(
      fc.asyncProperty(declarations, async (declaration) => {
        const { model, items } = applied(declaration);
        const again = await imported(items);
        expect(poolsOf(again.model)).toEqual(poolsOf(model));
        expect(capsOf(again.model)).toEqual(capsOf(model));
        expect([again.code, again.stdout]).toEqual([1, expect.stringContaining('already has a declaration')]);
      }),
      { seed: 19, numRuns: 20 },
    );
  }, 120_000);

  test('without the records, nodes and quotas alone give each tenant the same total of each resource', async () => {
    const totals = ({ pools, tenants }: ClusterModel) =>
      tenants
        .filter(({ grants }) => grants.length > 0)
        .map(({ name, grants }) => [
          name,
          grants
            .flatMap(({ pool, amounts }) =>
              unitsOf(pools.find((one) => one.name === pool)!).flatMap(({ id, resource }) =>
                amounts[id] ? [`${amounts[id]} ${resource}`] : [],
              ),
            )
            .sort(),
        ]);
    await fc.assert(
      fc.asyncProperty(declarations, async (declaration) => {
        const { model, items } = applied(declaration);
        const resources = model.pools.flatMap((pool) => unitsOf(pool).map(({ resource }) => resource));
        // A quota alone does not say which of two pools with one resource it is for.
        fc.pre(new Set(resources).size === resources.length);
        const strangers = items
          .filter(({ kind, metadata }) => kind !== 'ConfigMap' || !metadata.labels?.['gpu-tenancy/record'])
          .map((item) => (item.kind === 'ResourceQuota' ? withMeta(item, { labels: {}, annotations: {} }) : item));
        expect(totals((await imported(strangers)).model)).toEqual(totals(model));
      }),
      { seed: 19, numRuns: 10 },
    );
  }, 120_000);
});

test("a pod without a GPU on a shared pool, and another vendor's accelerator, become exceptions", async () => {
  const taints = [{ key: 'dedicated', value: 'gpu', effect: 'NoSchedule' }];
  const { model } = await imported([
    l4('l4-1', { partition: 'train' }, 4, taints),
    node('cpu', { 'google.com/tpu': 4 }),
    ...['speech', 'vision'].map((name) => holder(name, 'l4-1')),
    pod('speech', 'head', 'l4-1'),
    pod('vision', 'train', 'cpu', { limits: { 'google.com/tpu': '4', 'rdma/hca': '1' } }),
  ]);
  expect(model.tenants.map(({ allowed }) => [allowed.podsWithoutDevices, allowed.accelerators])).toEqual([
    [true, []],
    [false, ['google.com/tpu']],
  ]);
});
