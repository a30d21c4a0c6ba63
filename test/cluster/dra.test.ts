import { ApiObject, Chart, Size, Testing } from 'cdk8s';
import { ControlPlane, KubeObject, pod, ref, sharedControlPlane } from './harness';
import { deploy } from './support';
import { Allocation, GpuModel, GpuTenant, MigPartitionedPool, Nodes, PlaceOptions } from '../../src';
import { ruleInMessage } from '../../src/admission/rules';
import { adminOf, newCluster, team, wholePool } from '../support/declare';

const NIC = 'nic.example.com';

let plane: ControlPlane;

beforeAll(async () => {
  plane = await sharedControlPlane();
});

/** The rule that refuses the admin of the object's namespace, or 'allowed'. */
async function verdict(object: KubeObject) {
  const { ok, message } = await plane.try.create(object, { as: adminOf(object.metadata.namespace), dryRun: true });
  return ok ? 'allowed' : (ruleInMessage(message) ?? message);
}

const exactly = (deviceClassName: string, more = {}) => ({ name: 'device', exactly: { deviceClassName, ...more } });
const firstOf = (...classes: string[]) => ({
  name: 'device',
  firstAvailable: classes.map((deviceClassName, i) => ({ name: `choice-${i}`, deviceClassName })),
});

/** The verdicts on a claim and on a template that make this request. */
function ownClaims(namespace: string, request: object) {
  const spec = { devices: { requests: [request] } };
  return Promise.all(
    [
      { ...ref('ResourceClaim', 'own', namespace), spec },
      { ...ref('ResourceClaimTemplate', 'own', namespace), spec: { spec } },
    ].map(verdict),
  );
}

describe('under DRA', () => {
  const cluster = newCluster({ allocation: Allocation.DRA });
  const [search, speech] = [team(cluster, 'search'), team(cluster, 'speech', { allowedDeviceClasses: [NIC] })];
  const [first, second] = [wholePool(cluster, 'first'), wholePool(cluster, 'second')];
  const mig = new MigPartitionedPool(cluster, 'mig', {
    gpu: GpuModel.A100_80GB,
    gpusPerNode: 2,
    nodes: Nodes.named(['mig-1']),
    layouts: [{ '3g.40gb': 1, '1g.10gb': 3 }, {}],
  });
  first.grant(search, { gpus: 2, isDefault: true });
  second.grant(search, { gpus: 1 });
  second.grant(speech, { gpus: 3, isDefault: true });
  mig.grant(speech, { slices: { '3g.40gb': 1, '1g.10gb': 2 }, gpus: 1 });

  beforeAll(() => deploy(plane, cluster));
  afterAll(() => plane.reset());

  function placed(tenant: GpuTenant, name: string, options: PlaceOptions = {}): KubeObject {
    const object = new ApiObject(
      new Chart(Testing.app(), 'workloads', { namespace: tenant.namespace }),
      name,
      pod(tenant.namespace, name),
    );
    tenant.place(object, options);
    return object.toJson();
  }

  async function claimsOf({ metadata: { name, namespace } }: KubeObject) {
    return (await plane.list('ResourceClaim', { namespace })).filter(
      ({ metadata }) => metadata.ownerReferences[0].name === name,
    );
  }

  /** Runs a placed pod, and returns the devices that it was allocated. */
  async function run(tenant: GpuTenant, name: string, options?: PlaceOptions) {
    const created = await plane.create(placed(tenant, name, options), { as: adminOf(tenant.namespace) });
    const node = await plane.bound(tenant.namespace, name);
    const results = (await claimsOf(created)).flatMap(({ status }) => status.allocation.devices.results);
    expect(results.map(({ driver, pool }) => [driver, pool])).toEqual(results.map(() => ['gpu.nvidia.com', node]));
    return results.map(({ device }) => `${node}/${device}`).sort();
  }

  test("a pod is allocated as many GPUs as it was placed with, and each pool's class has a quota of its own", async () => {
    const pair = await run(search, 'pair', { count: 2 });
    expect(pair).toEqual([expect.stringMatching(/^first-1\/gpu-\d$/), expect.stringMatching(/^first-1\/gpu-\d$/)]);
    expect(pair[0]).not.toBe(pair[1]);

    const third = await plane.create(placed(search, 'third'), { as: adminOf('search') });
    await plane.waitFor('the quota to refuse the claim', async () =>
      (await plane.list('Event', { namespace: 'search' })).some(
        ({ involvedObject, message }) =>
          involvedObject.name === 'third' && /exceeded quota.*gpu\.first\.gpu-tenancy/.test(message),
      ),
    );
    expect(await claimsOf(third)).toEqual([]);
    expect((await plane.get(third)).spec.nodeName).toBeUndefined();

    expect(await run(search, 'elsewhere', { pool: second })).toEqual([expect.stringMatching(/^second-1\//)]);
  });

  test('slices are allocated by profile or by memory, and the whole GPU beside them as a GPU', async () => {
    expect(await run(speech, 'small', { pool: mig, slice: '1g.10gb' })).toEqual([
      expect.stringMatching(/^mig-1\/gpu-0-mig-1g10gb/),
    ]);
    expect(await run(speech, 'large', { pool: mig, memory: Size.gibibytes(24) })).toEqual([
      expect.stringMatching(/^mig-1\/gpu-0-mig-3g40gb/),
    ]);
    expect(await run(speech, 'whole', { pool: mig })).toEqual(['mig-1/gpu-1']);
  });

  test.each([
    ['a class of its own pool', exactly('gpu.second.gpu-tenancy')],
    ['a class of a foreign pool', exactly('gpu.first.gpu-tenancy')],
    ["NVIDIA's class", exactly('gpu.nvidia.com')],
    ["all of a node's slices", exactly('mig.nvidia.com', { allocationMode: 'All' })],
    ['a GPU as the second choice', firstOf(NIC, 'gpu.nvidia.com')],
  ])('a hand-written claim or template for %s is refused', async (_, request) => {
    expect(await ownClaims('speech', request)).toEqual(['device-claim', 'device-claim']);
  });

  test('another class can be claimed only by a tenant that is allowed it', async () => {
    expect(await ownClaims('speech', exactly(NIC))).toEqual(['allowed', 'allowed']);
    expect(await ownClaims('speech', firstOf(NIC, NIC))).toEqual(['allowed', 'allowed']);
    expect(await ownClaims('search', exactly(NIC))).toEqual(['device-claim', 'device-claim']);
  });

  test('admin access is refused even where Kubernetes would allow it', async () => {
    await plane.patch(ref('Namespace', 'speech'), {
      metadata: { labels: { 'resource.kubernetes.io/admin-access': 'true' } },
    });
    expect(await ownClaims('speech', exactly(NIC, { adminAccess: true }))).toEqual(['device-claim', 'device-claim']);
  });

  test("a pod cannot take one pool's template to another pool, use a foreign one, or join an existing claim", async () => {
    const withClaim = (claim: object) => {
      const object = placed(search, 'probe');
      return verdict({ ...object, spec: { ...object.spec, resourceClaims: [{ name: 'gpu-0', ...claim }] } });
    };
    expect(await withClaim({ resourceClaimTemplateName: 'gpu.search.first.gpu' })).toBe('allowed');
    expect(await withClaim({ resourceClaimTemplateName: 'gpu.search.second.gpu' })).toBe('pin-pool');
    expect(await withClaim({ resourceClaimTemplateName: 'gpu.speech.second.gpu' })).toBe('ungranted-resource');
    expect(await withClaim({ resourceClaimTemplateName: 'own' })).toBe('pod-claim');
    expect(await withClaim({ resourceClaimName: 'existing' })).toBe('pod-claim');
  });

  test.each(['nvidia.com/gpu', 'deviceclass.resource.kubernetes.io/gpu.nvidia.com'])(
    'a pod cannot ask for %s instead',
    async (resource) => {
      const { nodeSelector, tolerations } = search.placement();
      expect(await verdict(pod('search', 'probe', { nodeSelector, tolerations, limits: { [resource]: 1 } }))).toBe(
        'ungranted-resource',
      );
    },
  );

  test('a tenant can neither release a claim in use nor delete its template, and deleting the pod frees the claim', async () => {
    const options = { as: adminOf('speech') };
    await run(speech, 'holder');
    const holder = ref('Pod', 'holder', 'speech');
    const [claim] = await claimsOf(holder);
    for (const metadata of [{ finalizers: null }, { ownerReferences: null }]) {
      expect((await plane.try.patch(claim, { metadata }, options)).message).toContain('[device-claim]');
    }
    expect(
      (await plane.try.delete(ref('ResourceClaimTemplate', 'gpu.speech.second.gpu', 'speech'), options)).message,
    ).toContain('[managed-object]');

    await plane.delete(holder, { ...options, gracePeriodSeconds: 0 });
    await plane.waitFor('the claim to go', async () => (await claimsOf(holder)).length === 0);
  });

  test('a tenant can edit a claim of its own', async () => {
    const options = { as: adminOf('speech') };
    const claim = await plane.create(
      { ...ref('ResourceClaim', 'nic', 'speech'), spec: { devices: { requests: [exactly(NIC)] } } },
      options,
    );
    expect((await plane.try.patch(claim, { metadata: { labels: { note: 'mine' } } }, options)).message).toBe('');
    await plane.delete(claim, options);
  });
});

describe('in a device plugin cluster', () => {
  beforeAll(() => {
    const cluster = newCluster();
    const pool = wholePool(cluster);
    pool.grant(team(cluster, 'plain'), { gpus: 2 });
    pool.grant(team(cluster, 'wired', { allowedDeviceClasses: [NIC] }), { gpus: 2 });
    return deploy(plane, cluster);
  });

  test.each(['gpu.nvidia.com', 'mig.nvidia.com', 'vfio.gpu.nvidia.com'])('no tenant can claim %s', async (name) => {
    expect([...(await ownClaims('plain', exactly(name))), ...(await ownClaims('wired', exactly(name)))]).toEqual(
      Array(4).fill('device-claim'),
    );
  });

  test('only a tenant that is allowed another class can have claims at all', async () => {
    const resourceClaims = [{ name: 'nic', resourceClaimName: 'own' }];
    expect(await ownClaims('wired', exactly(NIC))).toEqual(['allowed', 'allowed']);
    expect(await verdict(pod('wired', 'probe', { resourceClaims }))).toBe('allowed');
    expect(await verdict(pod('plain', 'probe', { resourceClaims }))).toBe('pod-claim');
  });
});
