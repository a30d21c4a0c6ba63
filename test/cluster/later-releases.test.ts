// What Kubernetes 1.35 and 1.36 have on by default, tried on 1.34 behind its gates.
import { ControlPlane, KubeObject, pod, ref, startControlPlane } from './harness';
import { EVERYTHING, failures, runProbes } from './run-probes';
import { deploy, outcome } from './support';
import { Allocation, PodSecurity } from '../../src';
import { podSecurityBreach } from '../../src/kube/pod-security';
import { adminOf, newCluster, synth, team, wholePool } from '../support/declare';

const GATES = [
  'DRAConsumableCapacity',
  'DRAExtendedResource',
  'DRAPartitionableDevices',
  'EnvFiles',
  'HostnameOverride',
  'ImageVolume',
  'NominatedNodeNameForExpectation',
  'UserNamespacesPodSecurityStandards',
];
const BY_CLASS = 'deviceclass.resource.kubernetes.io/gpu.nvidia.com';
const ALIAS = 'example.com/card';

const cluster = newCluster({ kubernetesVersion: '1.35', allocation: Allocation.DRA, systemNamespaces: ['platform'] });
const search = team(cluster, 'search', { extraClusterRoles: [EVERYTHING.metadata.name] });
team(cluster, 'plain');
team(cluster, 'strict', { podSecurity: PodSecurity.RESTRICTED });
team(cluster, 'rdma', { allowedCapabilities: ['IPC_LOCK'] });
const pool = wholePool(cluster);
pool.grant(search, { gpus: 2 });

let plane: ControlPlane;

beforeAll(async () => {
  plane = await startControlPlane({ version: '1.34', gates: GATES });
  await plane.apply([EVERYTHING]);
  await plane.createNamespace('platform');
  await deploy(plane, cluster);
});

const withContainer = (namespace: string, container: object, spec: object = {}): KubeObject =>
  pod(namespace, 'case', { containers: [{ name: 'main', image: 'workload', ...container }], ...spec });

const attempt = (object: KubeObject) =>
  plane.try.create(object, { as: adminOf(object.metadata.namespace), dryRun: true });

test('every probe of verify ends as it should', async () => {
  const outcomes = await runProbes(plane, synth(cluster), 'search');
  expect(outcomes.length).toBeGreaterThan(50);
  expect(failures(outcomes)).toEqual([]);
});

describe('a device class as an extended resource', () => {
  const asking = (namespace: string, resources: object): KubeObject => {
    const { nodeSelector, tolerations } = search.placement();
    return withContainer(namespace, { resources }, { nodeSelector, tolerations });
  };
  const byAlias = { limits: { [ALIAS]: 4 } };

  beforeAll(() =>
    plane.create({
      ...ref('DeviceClass', 'aliased'),
      spec: { extendedResourceName: ALIAS, selectors: [{ cel: { expression: "device.driver == 'gpu.nvidia.com'" } }] },
    }),
  );

  // Only later schedulers serve the class's own name, so admission alone is tried for it.
  test.each([{ limits: { [BY_CLASS]: 4 } }, { requests: { [BY_CLASS]: 4 } }])(
    'is refused as %j, in a tenant and outside',
    async (resources) => {
      expect(outcome(await attempt(asking('search', resources)))).toBe('ungranted-resource');
      expect(outcome(await plane.try.create(asking('default', resources), { dryRun: true }))).toBe('unmanaged-gpu');
    },
  );

  test("gives a tenant's pod no GPU under a name of the class's choosing", async () => {
    await plane.create(asking('search', byAlias), { as: adminOf('search') });
    await plane.waitFor("the scheduler's claim to be refused", async () =>
      JSON.stringify((await plane.get(ref('Pod', 'case', 'search'))).status).includes('[device-claim]'),
    );
    expect((await plane.get(ref('Pod', 'case', 'search'))).spec.nodeName).toBeUndefined();
    await plane.delete(ref('Pod', 'case', 'search'));
  });

  test('is refused under that name outside, where a network device is not', async () => {
    const answerTo = async (resources: object) =>
      outcome(await plane.try.create(asking('default', resources), { dryRun: true }));
    expect(await answerTo(byAlias)).toBe('unmanaged-gpu');
    expect(await answerTo({ limits: { 'rdma/hca': 1, 'hugepages-2Mi': '2Mi', 'cpu': 1 } })).toBe('allowed');
  });

  test("takes a whole node's GPUs in a system namespace", async () => {
    await plane.create(asking('platform', byAlias));
    expect(await plane.bound('platform', 'case')).toBe('pool-1');
    const [claim] = await plane.list('ResourceClaim', { namespace: 'platform' });
    expect(claim.status.allocation.devices.results).toHaveLength(4);
  });
});

test('a variable from a file cannot select devices, and can be anything else', async () => {
  const reading = (name: string) =>
    withContainer(
      'plain',
      { env: [{ name, valueFrom: { fileKeyRef: { volumeName: 'config', path: 'env', key: 'VALUE' } } }] },
      { volumes: [{ name: 'config', emptyDir: {} }] },
    );
  expect(outcome(await attempt(reading('NVIDIA_VISIBLE_DEVICES')))).toBe('device-env');
  const { body } = await attempt(reading('MODEL'));
  expect(body.spec.containers[0].env[0].valueFrom.fileKeyRef.key).toBe('VALUE');
});

test('a pod may mount an image and choose its host name', async () => {
  const volumes = [{ name: 'model', image: { reference: 'model' } }];
  const { spec } = (await attempt(pod('plain', 'case', { hostnameOverride: 'trainer', volumes }))).body;
  expect(spec.hostnameOverride).toBe('trainer');
  expect(spec.volumes[0].image.reference).toBe('model');
});

test("a tenant cannot nominate a pool's node for its pod", async () => {
  const status = { nominatedNodeName: 'pool-1' };
  const as = adminOf('plain');
  const created = await plane.create({ ...pod('plain', 'nominee', { nodeSelector: { no: 'node' } }), status }, { as });
  expect(created.status.nominatedNodeName).toBeUndefined();
  const patched = await plane.try.patch(ref('Pod', 'nominee', 'plain'), { status }, { as, subresource: 'status' });
  expect(patched.status).toBe(403);
});

describe('in a user namespace', () => {
  const STRICT = {
    allowPrivilegeEscalation: false,
    capabilities: { drop: ['ALL'] },
    seccompProfile: { type: 'RuntimeDefault' },
  };

  test.each([
    [{ runAsUser: 0 }, false, true],
    [{ runAsUser: 0 }, true, false],
    [{ runAsNonRoot: false }, false, true],
    [{}, false, true],
    [{}, true, false],
    [{ allowPrivilegeEscalation: true }, false, false],
  ])('check and the restricted level agree on %j with hostUsers: %s', async (context, hostUsers, isAdmitted) => {
    const object = withContainer('strict', { securityContext: { ...STRICT, ...context } }, { hostUsers });
    const { labels } = (await plane.get(ref('Namespace', 'strict'))).metadata;
    expect(outcome(await attempt(object))).toEqual(
      isAdmitted ? 'allowed' : expect.stringContaining('violates PodSecurity'),
    );
    expect(podSecurityBreach({ spec: object.spec }, labels, 'enforce', '1.35') === undefined).toBe(isAdmitted);
  });

  test.each(['plain', 'rdma'])('the baseline of %s lets a pod unmask /proc, but not be privileged', async (tenant) => {
    const answerTo = async (securityContext: object) =>
      outcome(await attempt(withContainer(tenant, { securityContext }, { hostUsers: false })));
    expect(await answerTo({ procMount: 'Unmasked' })).toBe('allowed');
    expect(await answerTo({ privileged: true })).toMatch(/baseline/);
  });
});
