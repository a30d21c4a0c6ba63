import { existsSync, readdirSync } from 'fs';
import { join } from 'path';
import { BATCH_TAINT, dump, flavor, notebook, queue, QUEUES, stockJob } from './batch-platform';
import { imported, l4, NONE } from './campus';
import { editFile, loadApp, writeDump } from './support';
import { PoolGroup } from '../../../src';
import { emptyFolder, folderOf, gpuTenancy } from '../../cli/folders';
import { auditDump } from '../../support/audit';
import { newCluster, synth, team, wholePool } from '../../support/declare';
import { clusterPolicy, configMap, gfd, GPU, holder, node, object, pod, quota, withMeta } from '../audit/fixtures';

const grantsOf = ({ tenants }: any, name: string) =>
  tenants
    .find((tenant: any) => tenant.name === name)
    ?.grants.map(({ pool, amounts, group, isDefault }: any) => [group?.name ?? pool, pool, amounts, isDefault]);
const leftOutIn = (stdout: string) => /Left out:\n([^]*?)\n\n/.exec(stdout)?.[1].split('\n') ?? [];

describe('a platform with its own Kueue', () => {
  test('its pools are selected by the flavors, its grants come from the queues, and the idle team counts', async () => {
    const { code, main, tenants, model } = await imported(dump());
    expect({ code, main, tenants }).toMatchSnapshot();
    // 2 reserved, 1 on demand, and on spot its own 2 or none with 1 borrowed.
    const caps = model.tenants.map(({ name, grants }) => [name, grants.length, grants[0].amounts.gpus]);
    expect(caps).toEqual([
      ['ads', 3, 6],
      ['idle', 3, 4],
      ['search', 3, 6],
    ]);
    expect(model.pools.map(({ name, nodes, extraTaints }) => [name, (nodes as any).count, extraTaints])).toEqual([
      ['on-demand', 2, [BATCH_TAINT]],
      ['reserved', 2, [BATCH_TAINT]],
      ['spot', 2, [BATCH_TAINT]],
    ]);
  });

  test('under enforcement its stock jobs and notebooks are clean, and a job without a queue is not', async () => {
    const { folder } = await imported(dump());
    editFile(folder, 'main.ts', (text) => text.replace(/enforcement: Enforcement.AUDIT,?/, ''));
    editFile(folder, 'tenants.yaml', (text) => text.replace(/^ +adoption: .*\n/gm, ''));
    const { objects } = loadApp(folder);
    const flags = ['--against', folderOf(objects), '--namespace', 'ads'];
    const stock = folderOf([stockJob('ads', 'train', 'urgent'), notebook('ads')]);
    expect(await gpuTenancy('check', stock, ...flags)).toMatchObject({ code: 0 });
    expect((await gpuTenancy('place', stock, ...flags)).stdout).not.toMatch(/nodeSelector|affinity/);
    const unqueued = folderOf([withMeta(stockJob('ads', 'train', ''), { labels: undefined })]);
    expect(await gpuTenancy('check', unqueued, ...flags)).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('pin-pool'),
    });
  });

  test.each<[string, any[], RegExp]>([
    ['a flavor without nodes', [flavor('a100'), ...queue('ads', 'big', { a100: [8] })], /no pool .* flavor a100/],
    ['a flavor that is missing', queue('ads', 'big', { typo: [8] }), /flavor typo does not exist/],
    [
      'a flavor of several pools',
      [flavor('any', {}), ...queue('ads', 'big', { any: [1, 0] })],
      /any does not select one/,
    ],
    ['a queue that nobody uses', queue('ads', 'big', { spot: [1] }).slice(0, 1), /no namespace .* LocalQueue/],
    ['a queue for DRA devices', queue('ads', 'big', { spot: [1] }, 'whole-gpus'), /whole-gpus may stand for devices/],
  ])('%s gets a line', async (_, objects, line) => {
    const { code, stdout } = await imported(dump([...QUEUES, ...objects]));
    expect([code, leftOutIn(stdout)]).toEqual([1, [expect.stringMatching(line)]]);
  });

  test('a dump with queues but without their flavors is not taken for whole', async () => {
    const { code, stdout } = await imported(dump(QUEUES.filter(({ kind }) => kind !== 'ResourceFlavor')));
    expect([code, stdout]).toEqual([1, expect.stringContaining('the dump has no ResourceFlavor')]);
  });

  test('the audit names a queue that leads outside the grants, and none that stays within', async () => {
    const { objects, model } = await imported(dump());
    const astray = (...more: any[]) =>
      auditDump(dump([...QUEUES, ...more]), { against: { objects, model } })
        .findings.filter(({ id }) => id === 'queue-outside-grant')
        .map(({ message }) => message);
    expect(astray()).toEqual([]);
    expect(astray(...queue('ads', 'more', { reserved: [1, 0] }))).toEqual([
      expect.stringMatching(/can admit 7 .* granted 6/),
    ]);
    expect(astray(...queue('web', 'own', { spot: [0, 1] }))).toEqual([
      expect.stringMatching(/namespace web leads to pool spot/),
    ]);
    const anywhere = [flavor('any', {}), ...['ads', 'search'].flatMap((name) => queue(name, 'any', { any: [1] }))];
    expect(astray(...anywhere)).toEqual([expect.stringMatching(/namespaces ads, search selects no pool/)]);
  });
});

describe('a team without a running pod', () => {
  const template = (spec = {}) => ({ spec: pod('', '', undefined, { limits: { [GPU]: '2' }, ...spec }).spec });
  const stored = (made: any) => withMeta(made, { uid: 'stored' });
  const nodes = [
    l4('a', { role: 'a' }),
    l4('a2', { role: 'a' }),
    l4('b', { role: 'b' }, 4, [{ key: 'b', effect: 'NoSchedule' }]),
  ];
  const onB = template({ nodeSelector: { role: 'b' } });
  const queued = (status = {}) =>
    object('kueue.x-k8s.io/v1beta2', 'Workload', 'ray', 'lab', {
      spec: { podSets: [{ count: 1, template: onB }] },
      status,
    });
  const done = { conditions: [{ type: 'Finished', status: 'True' }] };

  test.each<[string, any, boolean]>([
    [
      'a Deployment at zero',
      object('apps/v1', 'Deployment', 'a', 'lab', { spec: { replicas: 0, template: onB } }),
      true,
    ],
    ['a suspended Job', object('batch/v1', 'Job', 'a', 'lab', { spec: { suspend: true, template: onB } }), true],
    [
      'a CronJob',
      object('batch/v1', 'CronJob', 'a', 'lab', { spec: { jobTemplate: { spec: { template: onB } } } }),
      true,
    ],
    ['a Workload that waits', queued(), true],
    ['a Workload that has finished', queued(done), false],
    ['an old ReplicaSet', object('apps/v1', 'ReplicaSet', 'a', 'lab', { spec: { replicas: 0, template: onB } }), false],
  ])('with %s is granted the pool that it selects, not the largest', async (_, workload, counts) => {
    const { model } = await imported([...nodes, stored(workload)]);
    expect(grantsOf(model, 'lab')).toEqual(counts ? [['l4-2', 'l4-2', { gpus: 2 }, false]] : undefined);
  });
});

describe('nothing is dropped in silence', () => {
  test.each([
    ['g6.12xlarge', 4, 'L4'],
    ['Standard_NC48ads_A100_v4', 2, 'A100-80GB'],
    ['a3-highgpu-8g', 8, 'H100-80GB'],
  ])('the instance type %s names the card', async (type, count, card) => {
    const typed = (name: string) => [
      node('n', { [GPU]: count }, { 'node.kubernetes.io/instance-type': name }),
      holder('ads', 'n'),
    ];
    const { code, model } = await imported(typed(type));
    expect([code, model.pools[0].gpu?.name, model.pools[0].gpusPerNode]).toEqual([0, card, count]);
    expect(await imported(typed('unheard-of'))).toMatchObject({ code: 1, model: { pools: [] } });
  });

  test('a device class in use is allowed, and a class of GPUs is not', async () => {
    const claim = (name: string, deviceClassName: string) =>
      object('resource.k8s.io/v1', 'ResourceClaim', name, 'ads', {
        spec: { devices: { requests: [{ exactly: { deviceClassName } }] } },
      });
    const claims = [claim('a', 'nic.example.com'), claim('b', 'gpu.nvidia.com')].map((one) =>
      withMeta(one, { uid: one.metadata.name }),
    );
    const { model } = await imported([l4('n'), holder('ads', 'n'), ...claims]);
    expect(model.tenants[0].allowed.deviceClasses).toEqual(['nic.example.com']);
  });

  test('an extra resource in use is declared and granted, unless other nodes offer it too', async () => {
    const efa = 'vpc.amazonaws.com/efa';
    const items = [
      node('n', { [GPU]: 4, [efa]: 4 }, gfd({ 'gpu.product': 'NVIDIA-L4', 'gpu.count': 4 })),
      pod('ads', 'rank', 'n', { limits: { [GPU]: '1', [efa]: '2' } }),
    ];
    const { code, model } = await imported(items);
    expect([code, model.pools[0].extraResources, model.tenants[0].grants[0].amounts]).toEqual([
      0,
      { [efa]: 4 },
      { gpus: 1, [efa]: 2 },
    ]);
    const { stdout } = await imported([...items, node('cpu', { [efa]: 1 })]);
    expect(leftOutIn(stdout)).toEqual([expect.stringContaining(efa)]);
  });

  test('a workload that can never pass is named, and one that a prop lets through is not', async () => {
    const withInit = (securityContext: object) => [
      l4('n'),
      pod('ads', 'train', 'n', { limits: { [GPU]: '1' }, initContainers: [{ name: 'tune', securityContext }] }),
    ];
    const { code, stdout } = await imported(withInit({ privileged: true }));
    expect([code, leftOutIn(stdout)]).toEqual([
      1,
      [expect.stringMatching(/Pod ads\/train: it can never pass.* container tune/)],
    ]);
    expect((await imported(withInit({ capabilities: { add: ['IPC_LOCK'] } }))).code).toBe(0);
  });

  test("Karpenter's NodePool for GPUs gets a line while it has no node", async () => {
    const requirements = [{ key: 'karpenter.k8s.aws/instance-family', operator: 'In', values: ['p5'] }];
    const nodePool = object('karpenter.sh/v1', 'NodePool', 'big', undefined, {
      spec: { template: { spec: { requirements } } },
    });
    expect(leftOutIn((await imported([l4('n'), nodePool])).stdout)).toEqual([expect.stringContaining('NodePool big')]);
    expect((await imported([l4('n', { 'karpenter.sh/nodepool': 'big' }), nodePool])).code).toBe(0);
  });
});

describe('what it writes synthesizes', () => {
  test("with YAML's `no` in a plugin config", async () => {
    const map = configMap('plugin', {});
    map.data.four = `version: v1\nsharing: {timeSlicing: {renameByDefault: no, resources: [{name: ${GPU}, replicas: 4}]}}`;
    const sliced = l4('n', gfd({ 'gpu.replicas': 4, 'device-plugin.config': 'four' }), 16);
    const { main } = await imported([clusterPolicy({ devicePlugin: { config: { name: 'plugin' } } }), map, sliced]);
    expect(main).toContain('renameByDefault: false');
  });

  test('with quotas that stand for no limit', async () => {
    const hard = {
      [`requests.${GPU}`]: '2',
      'pods': '9223372036854775807',
      'memory': '8Ei',
      'cpu': '1e12',
      'requests.storage': '1Ti',
    };
    const { code, model } = await imported([l4('n'), quota('ads', hard)]);
    expect([code, model.tenants[0].caps]).toEqual([0, { 'requests.storage': '1Ti' }]);
  });

  test('with a taint that YAML would read as a number', async () => {
    const tainted = (value: string) => imported([l4('n', {}, 4, [{ key: 'rack', value, effect: 'NoSchedule' }])]);
    expect(leftOutIn((await tainted('0o7')).stdout)).toEqual([expect.stringContaining('rack=0o7')]);
    expect((await tainted('o7')).code).toBe(0);
  });

  test('with a default group in its records', async () => {
    const cluster = newCluster();
    const pools = ['one', 'two'].map((name) => wholePool(cluster, name));
    new PoolGroup(cluster, 'any', { pools }).grant(team(cluster), { gpus: 6, isDefault: true });
    const nodes = ['one', 'two'].map((name) => l4(`${name}-1`, { 'gpu-tenancy/pool': name }));
    const { model } = await imported([...synth(cluster), ...nodes]);
    expect(grantsOf(model, 'team')).toEqual(['one', 'two'].map((name) => ['any', name, { gpus: 6 }, true]));
  });
});

test('--none takes every kind that it reads', async () => {
  expect((await imported([l4('n')], [...NONE, '--none', 'Service,ingresses,Job'])).code).toBe(0);
});

test.each([['init'], ['import']])(
  '%s leaves nothing behind on a full disk, so it can be run again',
  async (command) => {
    const folder = join(emptyFolder(), 'app');
    const args = command === 'init' ? [folder] : [writeDump(emptyFolder(), [l4('n')]), '--out', folder, ...NONE];
    const fs = jest.requireActual('fs');
    const write = fs.writeFileSync;
    let left = 2;
    const spy = jest.spyOn(fs, 'writeFileSync').mockImplementation((...given) => {
      if (left-- === 0) throw new Error('ENOSPC: no space left on device');
      write(...given);
    });
    const failed = await gpuTenancy(command, ...args).finally(() => spy.mockRestore());
    expect([failed.code, failed.stderr, existsSync(folder)]).toEqual([2, expect.stringContaining('ENOSPC'), false]);
    expect((await gpuTenancy(command, ...args)).code).toBe(0);
    expect(readdirSync(folder)).toContain('main.ts');
  },
);

test('two queues that borrow from each other count once, and an unlimited quota adds no nodes', async () => {
  const queued = (nominal: number) =>
    imported(dump([flavor('reserved'), ...['a', 'b'].flatMap((name) => queue('ads', name, { reserved: [nominal] }))]));
  const sizes = ({ model }: any) => [
    grantsOf(model, 'ads')[0][2].gpus,
    model.pools.find(({ name }: any) => name === 'reserved').nodes.count,
  ];
  expect(sizes(await queued(1))).toEqual([2, 2]);
  expect(sizes(await queued(1_000_000))).toEqual([4, 2]);
});

test("a pod that sets the variable of AMD's runtime is named at once", async () => {
  const amd = node(
    'amd-1',
    { 'amd.com/gpu': 8 },
    { 'amd.com/gpu.product-name': 'AMD_Instinct_MI300X_OAM', 'role': 'amd' },
  );
  const setting = (name: string) => {
    const containers = [{ name: 'main', env: [{ name, value: 'all' }], resources: { limits: { 'amd.com/gpu': '1' } } }];
    return imported([amd, pod('ads', 'train', 'amd-1', { containers })]);
  };
  expect(leftOutIn((await setting('AMD_VISIBLE_DEVICES')).stdout)).toEqual([expect.stringContaining('can never pass')]);
  expect(await setting('HIP_VISIBLE_DEVICES')).toMatchObject({ code: 0 });
});
