import { readFileSync } from 'node:fs';
import { ApiObject, Chart, Testing } from 'cdk8s';
import fc from 'fast-check';
import { auditAgainst, connectionFlags, directly, scratchFile } from './commands';
import { ControlPlane, pod, ref, sharedControlPlane } from './harness';
import { schedulerCaughtUp } from './harness/sentinels';
import { deploy } from './support';
import { Allocation, GpuClusterProps, GpuModel, GpuTenant, MigPartitionedPool, Nodes, PlaceOptions } from '../../src';
import { usage } from '../commands/usage/support';
import { adminOf, newCluster, synth, team, wholePool } from '../support/declare';

const GPU = 'nvidia.com/gpu';
const NODES = ['whole-1', 'whole-2', 'whole-3'];

let plane: ControlPlane;
let serial = 0;

beforeAll(async () => {
  plane = await sharedControlPlane();
});

function declare(props: Partial<GpuClusterProps> = {}) {
  const cluster = newCluster(props);
  const [search, speech] = [team(cluster, 'search'), team(cluster, 'speech', { extraNamespaces: ['speech-dev'] })];
  const whole = wholePool(cluster, 'whole', { gpusPerNode: 8, nodes: Nodes.named(NODES) });
  whole.grant(search, { gpus: 24 });
  whole.grant(speech, { gpus: 24, isDefault: true, split: { 'speech': { gpus: 20 }, 'speech-dev': { gpus: 4 } } });
  const mig = new MigPartitionedPool(cluster, 'mig', {
    gpu: GpuModel.A100_80GB,
    gpusPerNode: 1,
    nodes: Nodes.named(['mig-1']),
    slices: { '1g.10gb': 3, '3g.40gb': 1 },
  });
  mig.grant(speech, { slices: { '1g.10gb': 3 }, split: { speech: { slices: { '1g.10gb': 3 } } } });
  wholePool(cluster, 'ungranted');
  return { cluster, search, speech, mig };
}

function placed(tenant: GpuTenant, options: PlaceOptions, namespace = tenant.namespace) {
  const name = `pod-${serial++}`;
  const object = new ApiObject(new Chart(Testing.app(), 'workloads', { namespace }), name, pod(namespace, name));
  tenant.place(object, options);
  return object.toJson();
}

/** The pod's node, or undefined if it has to wait. */
async function submit(tenant: GpuTenant, options: PlaceOptions, namespace = tenant.namespace) {
  const { metadata } = await plane.create(placed(tenant, options, namespace), { as: adminOf(tenant.namespace) });
  return plane.scheduled(namespace, metadata.name);
}

async function asPlatform() {
  const { json, notes } = await directly(plane, () => usage(...connectionFlags(plane), '--format=json', '--quiet'));
  expect(notes).toBe('');
  return json;
}

/** Through kubectl, with a kubeconfig of the tenant's admin that names a namespace. */
function asTenant(tenant: string, namespace: string, ...args: string[]) {
  const config = JSON.parse(readFileSync(plane.kubeconfig, 'utf8'));
  const { user, groups } = adminOf(tenant);
  Object.assign(config.users[0].user, { 'as': user, 'as-groups': groups });
  config.contexts[0].context.namespace = namespace;
  return usage(...connectionFlags(plane), '--kubeconfig', scratchFile(plane, config), '--quiet', ...args);
}

const unitOf = ({ pools }: any, pool: string) => pools.find(({ name }: any) => name === pool).units[0];

describe('with the device plugin', () => {
  const { cluster, search, speech, mig } = declare();
  let taints: object[];

  beforeAll(async () => {
    await deploy(plane, cluster);
    taints = (await plane.get(ref('Node', NODES[0]))).spec.taints;
  });
  afterAll(() => plane.reset());

  const STATES = ['ready', 'ready', 'ready', 'short', 'dead', 'cordoned', 'tainted', 'full'] as const;

  /** What the node's kubelet and the node controller would write. */
  async function setState(name: string, state: (typeof STATES)[number], pods = 0) {
    const taint = { dead: 'node.kubernetes.io/unreachable', tainted: 'example.com/repair' }[state as string];
    const spec = {
      unschedulable: state === 'cordoned',
      taints: [...taints, ...(taint ? [{ key: taint, effect: 'NoSchedule' }] : [])],
    };
    const status = {
      allocatable: { [GPU]: state === 'short' ? '5' : '8', pods: String(state === 'full' ? pods : 100) },
      conditions: [{ type: 'Ready', status: state === 'dead' ? 'Unknown' : 'True' }],
    };
    await plane.patch(ref('Node', name), { spec });
    await plane.patch(ref('Node', name), { status }, { subresource: 'status' });
  }

  async function clear() {
    await Promise.all(['search', 'speech', 'speech-dev', 'default'].map((namespace) => plane.deletePods(namespace)));
    await Promise.all(NODES.map((name) => setState(name, 'ready')));
    await schedulerCaughtUp(plane);
  }

  test('the largest fit is exactly what the scheduler binds, and one more waits', async () => {
    const holder = fc.record({
      gpus: fc.integer({ min: 1, max: 3 }),
      shape: fc.constantFrom('plain', 'init', 'sidecar', 'finished'),
    });
    const node = fc.record({
      state: fc.constantFrom(...STATES),
      holders: fc.array(holder, { minLength: 1, maxLength: 2 }),
    });
    const fits = new Set<number>();
    for (const nodes of fc.sample(fc.tuple(node, node, node), { seed: 29, numRuns: 12 })) {
      await clear();
      for (const [index, { state, holders }] of nodes.entries()) {
        for (const { gpus, shape } of holders) {
          const object = placed(speech, { count: gpus });
          object.spec.nodeSelector['kubernetes.io/hostname'] = NODES[index];
          const first = {
            name: 'first',
            image: 'workload',
            resources: { limits: { [GPU]: shape === 'init' ? 4 : 1 } },
          };
          object.spec.initContainers = { init: [first], sidecar: [{ ...first, restartPolicy: 'Always' }] }[
            shape as string
          ];
          await plane.create(object);
          expect(await plane.bound('speech', object.metadata.name)).toBe(NODES[index]);
          if (shape === 'finished') {
            await plane.patch(object, { status: { phase: 'Succeeded' } }, { subresource: 'status' });
          }
        }
        await setState(NODES[index], state, holders.filter(({ shape }) => shape !== 'finished').length);
      }
      await schedulerCaughtUp(plane);

      const { largestFit, capacity, unavailable, inUse, free } = unitOf(await asPlatform(), 'whole');
      fits.add(largestFit);
      expect([capacity, unavailable + inUse + free]).toEqual([24, 24]);
      if (largestFit < 8) expect(await submit(search, { count: largestFit + 1 })).toBeUndefined();
      if (largestFit > 0) expect(await submit(search, { count: largestFit })).toBeDefined();
    }
    expect(fits.size).toBeGreaterThanOrEqual(4);
  });

  describe('a tenant', () => {
    const OWN = [
      { name: 'speech', pool: 'mig', unit: '1g.10gb', granted: 3, inUse: 2, waiting: 0 },
      { name: 'speech', pool: 'whole', granted: 24, inUse: 3, waiting: 8 },
    ];
    const mayListPods = async () => (await plane.try.list('Pod', { as: adminOf('speech') })).ok;

    beforeAll(async () => {
      await clear();
      for (const count of [7, 7]) await submit(search, { count });
      await submit(speech, { count: 3 }, 'speech-dev');
      await submit(speech, { count: 2, pool: mig });
      expect(await submit(speech, { count: 8 })).toBeUndefined();
    });

    test('sees its own accounts from any of its namespaces, and is told what it could not see', async () => {
      const { code, json } = await asTenant('speech', 'speech-dev', '--format=json');
      expect({ code, ...json }).toMatchObject({ code: 0, pools: [], tenants: OWN });
      expect(json.gaps).toEqual([
        expect.stringContaining('you may not list nodes'),
        expect.stringContaining('outside speech, speech-dev'),
        expect.stringContaining('shareUsage'),
      ]);
      expect(await asTenant('speech', 'default')).toMatchObject({
        code: 2,
        notes: expect.stringContaining('--namespace'),
      });
      expect((await asTenant('speech', 'default', '--tenant=speech')).code).toBe(0);
    });

    test('sees what the platform sees while shareUsage is set, and can read nothing else', async () => {
      const shared = synth(declare({ shareUsage: true }).cluster);
      await plane.install(shared);
      await plane.waitFor('the role to count', mayListPods);
      const { json } = await asTenant('speech', 'default', '--format=json');
      expect(json).toEqual(await asPlatform());
      expect(json).toMatchObject({ gaps: [], tenants: [{ name: 'search', inUse: 14 }, ...OWN] });

      const [{ metadata }] = await plane.list('Pod', { namespace: 'search' });
      const as = adminOf('speech');
      const refused = await Promise.all([
        ...['Secret', 'ConfigMap'].map((kind) => plane.try.list(kind, { as, namespace: 'search' })),
        plane.try.list('ConfigMap', { as }),
        plane.try.delete(ref('Pod', metadata.name, 'search'), { as }),
        plane.request('GET', `/api/v1/namespaces/search/pods/${metadata.name}/log`, { as }),
      ]);
      expect(refused.map(({ status }) => status)).toEqual([403, 403, 403, 403, 403]);
      const ids = (await auditAgainst(plane, shared)).findings.map(({ id }) => id);
      expect(ids.filter((id) => id.startsWith('object-'))).toEqual([]);

      // An apply alone ends the right, for a tenant that has left and then for all.
      const smaller = newCluster({ shareUsage: true });
      team(smaller, 'search');
      await plane.apply(synth(smaller).filter((object) => object.metadata.name === 'gpu-tenancy-usage'));
      await plane.waitFor('the right of one to end', async () => !(await mayListPods()));
      expect((await plane.try.list('Pod', { as: adminOf('search') })).ok).toBe(true);
      await plane.install(shared);
      await plane.waitFor('the right to return', mayListPods);
      await plane.install(synth(cluster));
      await plane.waitFor('the right to end', async () => !(await mayListPods()));
    });
  });
});

test('audit finds a dead node, and the guarantee that it breaks, until the node is back', async () => {
  const cluster = newCluster();
  const pool = wholePool(cluster, 'whole', { gpusPerNode: 8, nodes: Nodes.named(NODES) });
  pool.grant(team(cluster, 'search'), { gpus: 24, guaranteed: 24 });
  await deploy(plane, cluster);
  const lossesWhenReadyIs = async (status: string) => {
    const conditions = [{ type: 'Ready', status }];
    await plane.patch(ref('Node', NODES[0]), { status: { conditions } }, { subresource: 'status' });
    const found = (await auditAgainst(plane, synth(cluster))).findings.map(({ id }) => id);
    return ['node-not-ready', 'guarantee-unkept'].filter((id) => found.includes(id));
  };
  expect(await lossesWhenReadyIs('Unknown')).toEqual(['node-not-ready', 'guarantee-unkept']);
  expect(await lossesWhenReadyIs('True')).toEqual([]);
  await plane.reset();
});

describe('under DRA', () => {
  const { cluster, search, speech, mig } = declare({ allocation: Allocation.DRA });

  beforeAll(() => deploy(plane, cluster));
  afterAll(() => plane.reset());

  test('claims are counted, for the platform and for a tenant, and the largest fit is what binds', async () => {
    for (const count of [6, 5, 7]) {
      await plane.bound('search', (await plane.create(placed(search, { count }))).metadata.name);
    }
    await plane.bound('speech', (await plane.create(placed(speech, { count: 1, pool: mig }))).metadata.name);
    expect(unitOf(await asPlatform(), 'whole')).toMatchObject({ capacity: 24, inUse: 18, free: 6, largestFit: 3 });

    const tooLarge = await plane.create(placed(speech, { count: 4 }));
    await plane.waitFor(
      'its claims',
      async () => (await plane.get(tooLarge)).status.resourceClaimStatuses?.length === 4,
    );
    const fitting = await plane.create(placed(speech, { count: 3 }));
    await plane.bound('speech', fitting.metadata.name);
    expect((await plane.get(tooLarge)).spec.nodeName).toBeUndefined();

    const own = [
      { name: 'speech', pool: 'mig', inUse: 1, waiting: 0 },
      { name: 'speech', pool: 'whole', inUse: 3, waiting: 4 },
    ];
    expect((await asPlatform()).tenants).toMatchObject([{ name: 'search', inUse: 18 }, ...own]);
    expect((await asTenant('speech', 'speech', '--format=json')).json.tenants).toMatchObject(own);
  });
});
