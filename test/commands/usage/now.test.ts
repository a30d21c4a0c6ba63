import { Dump, GPU, node, pod, usageOfDump, withFile } from './dumps';
import { usage, widest } from './support';
import {
  GpuModel,
  GpuQueueing,
  Isolation,
  MigPartitionedPool,
  Nodes,
  PoolGroup,
  SharedTimeSlicedPool,
} from '../../../src';
import { run } from '../../../src/cli/run';
import { newCluster, synth, team, wholePool } from '../../support/declare';

const named = (pool: string, count: number) =>
  Nodes.named(Array.from({ length: count }, (_, index) => `${pool}-${index + 1}`));

async function read(objects: unknown[], ...args: string[]) {
  const { json, notes } = await usageOfDump(objects, '--format=json', ...args);
  expect(notes).toBe('');
  return {
    ...json,
    pool: (name: string) => json.pools.find((pool: any) => pool.name === name),
    of: (name: string) => json.tenants.filter((tenant: any) => tenant.name === name),
  };
}

function threeTenants() {
  const cluster = newCluster();
  const [search, speech] = [team(cluster, 'search'), team(cluster, 'speech')];
  const students = team(cluster, 'students', { isolation: Isolation.NONE });
  const a100 = wholePool(cluster, 'a100', { gpu: GpuModel.A100_80GB, gpusPerNode: 8, nodes: named('a100', 5) });
  a100.grant(search, { gpus: 24, guaranteed: 16 });
  a100.grant(speech, { gpus: 16, isDefault: true });
  const mig = new MigPartitionedPool(cluster, 'mig', {
    gpu: GpuModel.A100_80GB,
    gpusPerNode: 2,
    nodes: named('mig', 1),
    slices: { '1g.10gb': 3, '3g.40gb': 1 },
  });
  mig.grant(speech, { slices: { '1g.10gb': 4, '3g.40gb': 2 } });
  const shared = { gpu: GpuModel.L4, gpusPerNode: 2, nodes: named('l4', 1), replicas: 4 };
  new SharedTimeSlicedPool(cluster, 'l4', shared).grant(students, { shares: 8 });

  const dump = new Dump(cluster);
  dump.run(search, 5, 'a100-1');
  dump.run(search, 2, 'a100-2');
  dump.run(search, 4, 'a100-3');
  dump.run(speech, 3, 'a100-4');
  dump.run(search, 8);
  dump.run(speech, 1, 'mig-1', { pool: mig, slice: '3g.40gb' });
  dump.run(students, 1, 'l4-1');
  dump.run(students, 1, 'l4-1').status.phase = 'Succeeded';
  dump.kill('a100-3');
  dump.node('a100-4').spec.unschedulable = true;
  dump.node('a100-5').status.allocatable[GPU] = '6';
  return { dump, search, speech };
}

describe('three tenants, on nodes that are dead, cordoned and short of GPUs', () => {
  test('every GPU is in use, free or unavailable, and a tenant answers for its pods on a dead node too', async () => {
    const { pool, of, gaps } = await read(threeTenants().dump.objects);
    expect(pool('a100').units).toMatchObject([{ capacity: 40, unavailable: 15, inUse: 10, free: 15, largestFit: 6 }]);
    expect(pool('l4').units).toMatchObject([{ unit: 'shares', inUse: 1, free: 7, largestFit: 1 }]);
    expect(of('search')).toMatchObject([{ granted: 24, guaranteed: 16, inUse: 11, stranded: 4, waiting: 8 }]);
    expect(gaps).toEqual([]);
  });

  test.each(['--format=text', '--pool=a100', '--tenant=speech', '--format=csv'])('with %s it prints', async (flag) => {
    const { code, text } = await usageOfDump(threeTenants().dump.objects, flag);
    expect(code).toBe(0);
    expect(text).toMatchSnapshot();
  });

  test.each([
    ['--pool=h100', "no pool named 'h100' can be seen; use one of a100, l4, mig"],
    ['--tenant=serch', "no tenant named 'serch' can be seen; use one of search, speech, students"],
    ['--from=2026-11-01', '--from is for a period'],
    ['-nsearch', '--namespace is for a live cluster'],
  ])('%s is an error', async (flag, problem) => {
    const result = await usageOfDump(threeTenants().dump.objects, flag);
    expect(result).toMatchObject({ code: 2, text: '', notes: expect.stringContaining(problem) });
  });

  test('a foreign taint, a lost label, a missing node and a full list of pods each take a node out', async () => {
    const { dump } = threeTenants();
    dump.node('a100-1').spec.taints = [{ key: 'example.com/repair', effect: 'NoSchedule' }];
    dump.node('a100-2').metadata.labels = {};
    dump.node('a100-5').status.allocatable.pods = '0';
    const { pool } = await read(dump.objects.filter(({ metadata }) => metadata.name !== 'l4-1'));
    expect(pool('a100').nodes.map(({ state }: any) => state)).toEqual([
      'tainted',
      'unlabelled',
      'not-ready',
      'cordoned',
      'ready',
    ]);
    expect(pool('a100').units).toMatchObject([{ free: 6, largestFit: 0 }]);
    expect(pool('l4')).toMatchObject({ nodes: [{ state: 'missing' }], units: [{ unavailable: 8, free: 0 }] });
  });

  test('pods of the platform, and a tenant on a pool that it was not granted, are shown with what they take', async () => {
    const { dump } = threeTenants();
    dump.objects.push(pod('kube-system', 'burn-in', { [GPU]: 1 }, { nodeName: 'a100-2' }));
    dump.objects.push(pod('students', 'old', { [GPU]: 2 }, { nodeName: 'a100-5' }));
    const { pool, of } = await read(dump.objects);
    expect(pool('a100').units).toMatchObject([{ inUse: 13, largestFit: 5 }]);
    expect(of('kube-system')).toMatchObject([{ isTenant: false, granted: null, inUse: 1 }]);
    expect(of('students')).toMatchObject([{ pool: 'a100', granted: 0, inUse: 2 }, { pool: 'l4' }]);
  });

  test('what a dump lacks is not known, and never zero', async () => {
    const { dump } = threeTenants();
    const withoutPods = await read(dump.objects.filter(({ kind }) => kind !== 'Pod'));
    expect(withoutPods.pool('a100').units).toMatchObject([{ capacity: 40, inUse: null, free: null, largestFit: null }]);
    expect(withoutPods.of('search')).toMatchObject([{ granted: 24, inUse: null, waiting: null }]);
    expect(withoutPods.gaps).toEqual([expect.stringContaining('the dump has no Pod')]);

    dump.objects.find(({ metadata }) => metadata.name === 'speech-quota').status = {
      used: { [`requests.${GPU}`]: '3' },
    };
    const inPart = await read(
      dump.objects.filter(({ kind, metadata }) => kind !== 'Pod' || metadata.namespace !== 'speech'),
    );
    expect(inPart.pool('a100').units).toMatchObject([{ free: null }]);
    expect([inPart.of('search')[0].inUse, inPart.of('speech')[0].inUse]).toEqual([11, null]);
  });

  test("without the cluster's records, the tenants' own give the same accounts", async () => {
    const { objects } = threeTenants().dump;
    const { tenants, gaps } = await read(objects.filter(({ kind }) => kind !== 'ConfigMap'));
    expect(tenants).toEqual((await read(objects)).tenants);
    expect(gaps).toEqual([expect.stringContaining('the dump lacks their records')]);
  });

  test('without the Namespaces too, each stands against its quota, and no grant is taken for 0', async () => {
    const { objects } = threeTenants().dump;
    const { of } = await read(objects.filter(({ kind }) => kind !== 'ConfigMap' && kind !== 'Namespace'));
    expect(of('search')).toMatchObject([{ isTenant: false, granted: 24, guaranteed: null, inUse: 11 }]);
  });
});

test('a grant on a group is one account, and a waiting pod goes to the grant that it selects', async () => {
  const cluster = newCluster();
  const tenant = team(cluster);
  const [first, second, spot] = ['first', 'second', 'spot'].map((name) => wholePool(cluster, name));
  new PoolGroup(cluster, 'any', { pools: [first, second] }).grant(tenant, { gpus: 6, isDefault: true });
  spot.grant(tenant, { gpus: 4 });
  const dump = new Dump(cluster);
  ['first-1', 'second-1'].forEach((name) => dump.run(tenant, 2, name));
  dump.run(tenant, 1);
  dump.run(tenant, 3, undefined, { pool: spot });
  expect((await read(dump.objects)).tenants).toMatchObject([
    { pool: 'any', granted: 6, inUse: 4, waiting: 1 },
    { pool: 'spot', granted: 4, inUse: 0, waiting: 3 },
  ]);
  expect((await read(dump.objects, '--pool=any')).pools).toMatchObject([{ name: 'first' }, { name: 'second' }]);
});

test('a job waits in its queue until it is admitted, and a gated pod counts once', async () => {
  const cluster = newCluster();
  new GpuQueueing(cluster, 'queues');
  const tenant = team(cluster);
  wholePool(cluster, 'first').grant(tenant, { gpus: 4, isDefault: true });
  wholePool(cluster, 'second').grant(tenant, { gpus: 4 });
  const workload = (name: string, owner: string, status = {}) => ({
    apiVersion: 'kueue.x-k8s.io/v1beta2',
    kind: 'Workload',
    metadata: { namespace: 'team', name, uid: name, ownerReferences: [{ kind: owner, name }] },
    spec: { queueName: 'team.second', podSets: [{ count: 2, template: { spec: pod('', '', { [GPU]: 2 }).spec } }] },
    status,
  });
  const dump = new Dump(cluster);
  dump.run(tenant, 1).spec.schedulingGates = [{ name: 'kueue.x-k8s.io/admission' }];
  expect((await read(dump.objects)).gaps).toEqual([expect.stringContaining('the jobs that wait in queues')]);
  dump.objects.push(
    workload('waiting', 'Job'),
    workload('gated', 'Pod'),
    workload('admitted', 'Job', { admission: { clusterQueue: 'team.second' } }),
    workload('done', 'Job', { conditions: [{ type: 'Finished', status: 'True' }] }),
  );
  expect(await read(dump.objects)).toMatchObject({
    gaps: [],
    tenants: [
      { pool: 'first', waiting: 1 },
      { pool: 'second', waiting: 4, workloads: [{ kind: 'Job', name: 'waiting' }] },
    ],
  });
});

test('nodes that a provisioner has not made are capacity that is not there yet', async () => {
  const cluster = newCluster();
  wholePool(cluster, 'spot', { nodes: Nodes.provisioned(3) });
  const { text } = await usageOfDump(new Dump(cluster).objects);
  expect(text).toMatch(/spot +GPUs +12 +0 +0 +12 +0 /);
  expect(text).toContain('spot: 12 GPUs not provisioned');
});

test("without a declaration it goes by cards and namespaces, whoever's the cards are", async () => {
  const quota = { apiVersion: 'v1', kind: 'ResourceQuota', metadata: { namespace: 'ml', name: 'caps' } };
  const { text } = await usageOfDump([
    node('n1', { [GPU]: 4, 'rdma/hca': 1 }, { 'nvidia.com/gpu.product': 'NVIDIA-L4' }),
    node('n2', { [GPU]: 8 }, { 'nvidia.com/gpu.product': 'Tesla-T4-SHARED', 'nvidia.com/gpu.replicas': '4' }),
    node('n3', { 'amd.com/gpu': 8 }),
    node('general', {}),
    { ...quota, spec: { hard: { [`requests.${GPU}`]: '6', 'requests.cpu': '9' } } },
    pod('ml', 'train', { [GPU]: 3, 'rdma/hca': 1 }, { nodeName: 'n1' }),
    pod('ml', 'next', { [GPU]: 2 }),
    pod('hpc', 'solve', { 'amd.com/gpu': 2 }, { nodeName: 'n3' }),
  ]);
  expect(text).toMatchSnapshot();
});

test('shareUsage is a way out that the report shows, and that a plan calls a weakening', async () => {
  const [closed, shared] = [false, true].map((shareUsage) => {
    const cluster = newCluster({ shareUsage });
    wholePool(cluster).grant(team(cluster), { gpus: 1 });
    return synth(cluster);
  });
  expect(closed.filter(({ metadata }) => metadata.name.startsWith('gpu-tenancy-usage'))).toMatchObject([
    { kind: 'ClusterRole', rules: [] },
    { kind: 'ClusterRoleBinding', subjects: [] },
  ]);
  let text = '';
  const output = { print: (printed: string) => (text = printed), note() {} };
  await withFile(shared, (file) => run(['report', file], output));
  expect(text).toContain('every tenant may read all pods');
  await withFile(closed, (before) => withFile(shared, (after) => run(['plan', before, after], output)));
  expect(text).toMatch(/Weakening\n.*objects that every tenant may read/);
});

test('manifests are no dump', async () => {
  const cluster = newCluster();
  wholePool(cluster);
  expect(await withFile(synth(cluster), (file) => usage(file))).toMatchObject({
    code: 2,
    notes: expect.stringContaining('these files are manifests'),
  });
});

test('300 tenants fit a screen, with those that wait, and no name is cut', async () => {
  const cluster = newCluster();
  const long = 'a-team-with-a-name-that-is-as-long-as-a-name-can-be';
  const pools = Array.from({ length: 30 }, (_, index) =>
    wholePool(cluster, `pool-${index}`, { gpusPerNode: 8, nodes: named(`pool-${index}`, 5) }),
  );
  const tenants = Array.from({ length: 300 }, (_, index) => team(cluster, index === 7 ? long : `team-${index}`));
  tenants.forEach((tenant, index) => pools[index % 30].grant(tenant, { gpus: 4 }));
  const dump = new Dump(cluster);
  tenants.forEach((tenant, index) =>
    dump.run(tenant, 1 + (index % 3), `pool-${index % 30}-${1 + Math.floor(index / 60)}`),
  );
  [7, 299].forEach((index) => dump.run(tenants[index], 1));
  dump.kill('pool-29-2');

  const { text } = await usageOfDump(dump.objects);
  expect(widest(text)).toBeLessThanOrEqual(80);
  expect(text).toMatchSnapshot();
  const all = (await usageOfDump(dump.objects, '--all')).text;
  expect(widest(all)).toBeLessThanOrEqual(80);
  expect(all.match(/^team-\d+ /gm)).toHaveLength(299);
});
