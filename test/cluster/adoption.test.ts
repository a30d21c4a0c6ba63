import { addNode, ControlPlane, derive, KubeObject, pod, ref, startControlPlane } from './harness';
import { schedulerCaughtUp } from './harness/sentinels';
import { importRoundTrips } from './import-round-trips';
import { deploy } from './support';
import { CpuPool, Enforcement, GpuStack, GpuTenant, Isolation, Nodes, Placement, TaintEffect } from '../../src';
import { adminOf, newCluster, synth, team, wholePool } from '../support/declare';

const GPU = 'nvidia.com/gpu';
let plane: ControlPlane;

beforeAll(async () => {
  plane = await startControlPlane();
});

const attempt = (object: KubeObject) =>
  plane.try.create(object, { as: adminOf(object.metadata.namespace), dryRun: true });
const refusal = async (object: KubeObject) => (await attempt(object)).message;
const allowAll = (namespace: string, name: string) => ({
  ...ref('NetworkPolicy', name, namespace),
  spec: { podSelector: {}, ingress: [{}] },
});
const nodePort = (namespace: string, name: string) => ({
  ...ref('Service', name, namespace),
  spec: { type: 'NodePort', ports: [{ port: 80 }] },
});

function placed(
  namespace: string,
  name: string,
  { nodeSelector, tolerations, priorityClassName, resources }: Placement,
  limits = resources.limits,
) {
  return pod(namespace, name, { nodeSelector, tolerations, priorityClassName, limits });
}

async function nodeOf(object: KubeObject) {
  await plane.create(object, { as: adminOf(object.metadata.namespace) });
  return plane.scheduled(object.metadata.namespace, object.metadata.name);
}

describe('staged adoption of a running cluster', () => {
  const node = { name: 'pool-1', gpus: 16 };
  const onPool = {
    nodeSelector: { 'gpu-tenancy/pool': 'pool' },
    tolerations: [{ key: 'gpu-tenancy/pool', value: 'pool' }],
  };
  /** Each breaks one control. */
  const OFFENDERS: Record<string, (name: string) => KubeObject> = {
    'over-quota': (name) => pod('lab', name, { ...onPool, limits: { [GPU]: 5 } }),
    'host-path': (name) => pod('lab', name, { volumes: [{ name: 'data', hostPath: { path: '/data' } }] }),
    'tolerates-all': (name) => pod('lab', name, { tolerations: [{ operator: 'Exists' }] }),
    'node-port': (name) => nodePort('lab', name),
    'allow-all': (name) => allowAll('lab', name),
    'undeclared': (name) => pod('legacy', name, { tolerations: [{ operator: 'Exists' }], limits: { [GPU]: 1 } }),
  };
  const stage = {
    enforcement: Enforcement.AUDIT,
    tainted: false,
    adoption: { podSecurity: Enforcement.AUDIT, network: false, quota: false } as object,
  };

  /** Applies the next step, with the node as Node Feature Discovery would leave it, and tries each offender again. */
  async function step(change: Partial<typeof stage>) {
    const { enforcement, tainted, adoption } = Object.assign(stage, change, {
      adoption: { ...stage.adoption, ...change.adoption },
    });
    const cluster = newCluster({ enforcement });
    wholePool(cluster, 'pool', { gpusPerNode: node.gpus, tainted }).grant(team(cluster, 'lab', { adoption }), {
      gpus: 8,
    });
    const objects = synth(cluster);
    await plane.install(objects);
    const { labels, taints } = derive(node, { objects, operatorValues: cluster.operatorValues });
    await plane.patch(ref('Node', node.name), { metadata: { labels }, spec: { taints } });
    await schedulerCaughtUp(plane);

    const [refused, warned]: string[][] = [[], []];
    for (const [name, offender] of Object.entries(OFFENDERS)) {
      const object = offender('again');
      const { ok, warnings } = await (name === 'undeclared'
        ? plane.try.create(object, { dryRun: true })
        : attempt(object));
      if (!ok) refused.push(name);
      else if (warnings.length > 0) warned.push(name);
    }
    return { refused, warned };
  }

  const stray = async (name: string) => {
    await plane.create(pod('legacy', name, { limits: { [GPU]: 1 } }));
    return plane.scheduled('legacy', name);
  };

  beforeAll(async () => {
    await plane.createNamespace('lab', { 'cost-centre': '4711' });
    await plane.createNamespace('legacy');
    await addNode(plane, { ...node, advertises: { [GPU]: node.gpus } });
    await plane.apply(Object.entries(OFFENDERS).map(([name, offender]) => offender(name)));
  });

  test("the first apply refuses nothing, warns of nothing and keeps the namespace's own labels", async () => {
    expect(await step({})).toEqual({ refused: [], warned: [] });
    expect((await plane.get(ref('Namespace', 'lab'))).metadata.labels).toMatchObject({
      'cost-centre': '4711',
      'gpu-tenancy/tenant': 'lab',
    });
  });

  test('with warnings on, nothing is refused, no traffic is closed and any pod still reaches the pool', async () => {
    expect(await step({ enforcement: Enforcement.WARN, adoption: { podSecurity: Enforcement.WARN } })).toEqual({
      refused: [],
      warned: ['host-path', 'tolerates-all', 'node-port', 'allow-all', 'undeclared'],
    });
    expect((await plane.list('NetworkPolicy', { namespace: 'lab' })).map(({ metadata }) => metadata.name)).toEqual([
      'allow-all',
    ]);
    expect(await stray('before-taint')).toBe(node.name);
  });

  test('the network step adds the default-deny and refuses no request', async () => {
    expect((await step({ adoption: { network: true } })).refused).toEqual([]);
    expect((await plane.get(ref('NetworkPolicy', 'lab-default-deny', 'lab'))).spec).toEqual({
      podSelector: {},
      policyTypes: ['Ingress', 'Egress'],
    });
  });

  test('the taint refuses no request, and keeps off the pool only the pods that were not placed', async () => {
    expect((await step({ tainted: true })).refused).toEqual([]);
    expect(await stray('after-taint')).toBeUndefined();
    expect(await nodeOf(pod('lab', 'placed', { ...onPool, limits: { [GPU]: 1 } }))).toBe(node.name);
  });

  test.each([
    ['quota', { adoption: { quota: true } }, 1],
    ['Pod Security', { adoption: { podSecurity: Enforcement.DENY } }, 2],
    ["the tenant's admission", { adoption: { admission: Enforcement.DENY } }, 5],
    ["the cluster's admission", { enforcement: Enforcement.DENY }, 6],
  ])('the last step of %s adds its own offenders to the refused, and no others', async (_, change, count) => {
    expect((await step(change)).refused).toEqual(Object.keys(OFFENDERS).slice(0, count));
  });

  test('what ran before the adoption is still there, and can be edited and deleted', async () => {
    for (const [name, offender] of Object.entries(OFFENDERS)) {
      const as = name === 'undeclared' ? undefined : adminOf('lab');
      const edited = await plane.patch(
        offender(name),
        { metadata: { labels: { seen: 'yes' }, annotations: { note: 'old' } } },
        { as },
      );
      expect(edited.metadata.deletionTimestamp).toBeUndefined();
      await plane.delete(edited, { as, gracePeriodSeconds: 0 });
    }
  });
});

describe('a namespace that something else creates', () => {
  const declare = (allowedCapabilities: string[]) => {
    const cluster = newCluster();
    const tenant = team(cluster, 'guest', { createNamespace: false, allowedCapabilities });
    wholePool(cluster).grant(tenant, { gpus: 1 });
    return { tenant, objects: synth(cluster) };
  };
  const [first, second] = [declare(['IPC_LOCK']), declare([])];
  const own = { ...ref('NetworkPolicy', 'own', 'guest'), spec: { podSelector: {} } };
  const gpuPod = placed('guest', 'work', first.tenant.placement());

  async function mark({ labels, annotations }: { labels?: object; annotations?: object }) {
    await plane.apply([{ ...ref('Namespace'), metadata: { name: 'guest', labels, annotations } }]);
    await plane.policiesSettled();
  }

  beforeAll(async () => {
    await plane.reset();
    await plane.createNamespace('guest');
    await plane.create(pod('guest', 'older'));
    await plane.install(first.objects);
  });

  test('it is not emitted, and takes no pod until it carries the metadata', async () => {
    expect(first.objects.filter(({ kind }) => kind === 'Namespace')).toEqual([]);
    expect(await refusal(pod('guest', 'work'))).toContain('[namespace-drift]');
  });

  test('until then its admins cannot open its network or expose it either, while the platform can still apply', async () => {
    expect(await refusal(allowAll('guest', 'open'))).toContain('[namespace-drift]');
    expect(await refusal(nodePort('guest', 'open'))).toContain('[namespace-drift]');
    expect(
      (await plane.try.delete(ref('NetworkPolicy', 'guest-default-deny', 'guest'), { as: adminOf('guest') })).message,
    ).toContain('[namespace-drift]');
    expect((await plane.try.create(own, { dryRun: true })).message).toBe('');
  });

  test('until then they can neither forge a record nor move an older pod, but can write other ConfigMaps and labels', async () => {
    const configMap = (labels: object) => ({
      ...ref('ConfigMap'),
      metadata: { name: 'notes', namespace: 'guest', labels },
    });
    expect(await refusal(configMap({ 'gpu-tenancy/stage': 'guards' }))).toContain('[namespace-drift]');
    expect(await refusal(configMap({}))).toBe('');
    const change = async (patch: object) =>
      (await plane.try.patch(ref('Pod', 'older', 'guest'), patch, { as: adminOf('guest'), dryRun: true })).message;
    expect(await change([{ op: 'add', path: '/spec/tolerations/-', value: { operator: 'Exists' } }])).toContain(
      '[namespace-drift]',
    );
    expect(await change({ metadata: { labels: { seen: 'yes' } } })).toBe('');
  });

  test('with the metadata it is a tenant like any other', async () => {
    await mark(first.tenant.namespaceMetadata());
    expect([await refusal(gpuPod), await refusal(own)]).toEqual(['', '']);
    expect(await refusal(pod('guest', 'work', { limits: { [GPU]: 1 } }))).toContain('[pin-pool]');
    expect(await refusal(allowAll('guest', 'open'))).toContain('[network-policy]');
  });

  test.each([
    ['the annotations are missing', { annotations: undefined }],
    [
      'the baseline label is missing',
      { labels: { ...first.tenant.namespaceMetadata().labels, 'gpu-tenancy/baseline': undefined } },
    ],
    [
      'a label switches admission off',
      { labels: { ...first.tenant.namespaceMetadata().labels, 'gpu-tenancy/admission': 'off' } },
    ],
  ])('it takes no pod while %s', async (_, change) => {
    await mark({ ...first.tenant.namespaceMetadata(), ...change });
    expect(await refusal(pod('guest', 'work'))).toContain('[namespace-drift]');
  });

  test('after the declaration changes, stale metadata lets no pod in until it is renewed', async () => {
    await mark(first.tenant.namespaceMetadata());
    await plane.install(second.objects);
    expect(await refusal(gpuPod)).toContain('[namespace-drift]');
    await mark(second.tenant.namespaceMetadata());
    expect(await refusal(gpuPod)).toBe('');
  });
});

describe("a cloud's nodes, with the labels and taints that they have", () => {
  const EFA = 'vpc.amazonaws.com/efa';
  const gpuTaint = { key: GPU, value: 'present', effect: TaintEffect.NO_SCHEDULE };
  const dedicated = (value: string) => ({ key: 'dedicated', value, effect: TaintEffect.NO_SCHEDULE });
  const group = (name: string, ...taints: (typeof gpuTaint)[]) =>
    Nodes.existing({ count: 1, labels: { 'example.com/group': name }, taints });

  const cluster = newCluster({ gpuStack: GpuStack.EXTERNAL });
  const [red, blue, vault] = [
    team(cluster, 'red', { allowedNetworkAttachments: ['roce', 'fabric/ib', 'rdma-0'] }),
    team(cluster, 'blue'),
    team(cluster, 'vault', { isolation: Isolation.NODE }),
  ];
  wholePool(cluster, 'a', { nodes: group('a', gpuTaint), extraResources: { [EFA]: 4 } }).grant(red, {
    gpus: 4,
    extraResources: { [EFA]: 1 },
  });
  wholePool(cluster, 'b', { nodes: group('b', gpuTaint), extraResources: { [EFA]: 4 } }).grant(blue, { gpus: 4 });
  wholePool(cluster, 'c', { nodes: group('c', gpuTaint), extraResources: { [EFA]: 4 } }).grant(red, {
    gpus: 4,
    extraResources: { [EFA]: 3 },
  });
  wholePool(cluster, 'vault-gpu', { nodes: group('vault-gpu', gpuTaint, dedicated('vault')) }).grant(vault, {
    gpus: 4,
  });
  new CpuPool(cluster, 'vault-cpu', { nodes: group('vault-cpu', dedicated('vault')) }).grant(vault);
  const on = (tenant: GpuTenant, name: string, options: object, limits?: object) =>
    placed(tenant.namespace, name, tenant.placement(options), limits);

  beforeAll(async () => {
    await plane.reset();
    await deploy(plane, cluster);
  });

  test("pools that share a taint each get their own tenant's pods", async () => {
    expect(await nodeOf(on(red, 'work', { poolName: 'a' }))).toBe('a-1');
    expect(await nodeOf(on(blue, 'work', {}))).toBe('b-1');
  });

  test.each([
    ['the shared taint', { tolerations: [{ key: GPU, operator: 'Exists' }] }],
    [
      "the shared taint, and selects another's pool",
      { tolerations: [gpuTaint], nodeSelector: { 'example.com/group': 'a' } },
    ],
    ["the taint of an isolated tenant's CPU pool", { tolerations: [dedicated('vault')] }],
  ])('a pod without GPUs is refused if it tolerates %s', async (_, spec) => {
    expect(await refusal(pod('blue', 'stray', spec))).toContain('[pin-pool]');
  });

  test('a pod cannot gain the shared toleration later', async () => {
    expect(await nodeOf(pod('blue', 'plain'))).toBe('general');
    const result = await plane.try.patch(
      ref('Pod', 'plain', 'blue'),
      [{ op: 'add', path: '/spec/tolerations/-', value: gpuTaint }],
      { as: adminOf('blue') },
    );
    expect(result.message).toContain('[pin-pool]');
  });

  test("an isolated tenant's pods without GPUs run on its CPU pool, and nowhere else", async () => {
    expect(await nodeOf(on(vault, 'router', { count: 0 }))).toBe('vault-cpu-1');
    expect(await nodeOf(on(vault, 'engine', {}))).toBe('vault-gpu-1');
    expect(await refusal(pod('vault', 'unplaced'))).toMatch(/\[pin-pool\].*vault-cpu/);
    expect(await refusal(on(vault, 'misplaced', { count: 0 }, { [GPU]: 1 }))).toContain('[pin-pool]');
  });

  test('an extra resource is capped pool by pool, and closed to a tenant that was not granted it', async () => {
    expect(await nodeOf(on(red, 'three', { poolName: 'c', extraResources: { [EFA]: 3 } }))).toBe('c-1');
    expect(await refusal(on(red, 'fourth', { poolName: 'c', extraResources: { [EFA]: 1 } }))).toContain(
      'exceeded quota: red.c',
    );
    expect(await nodeOf(on(red, 'one', { poolName: 'a', extraResources: { [EFA]: 1 } }))).toBe('a-1');
    expect(await refusal(on(blue, 'ungranted', {}, { [GPU]: 1, [EFA]: 1 }))).toContain('[ungranted-resource]');
  });

  const MULTUS = 'k8s.v1.cni.cncf.io/networks';
  const GKE = 'networking.gke.io/interfaces';
  const interfaces = (network: string) =>
    `[\n  {"interfaceName":"eth0","network":"default"},\n  {"interfaceName": "eth1", "network": "${network}"}\n]\n`;
  const attached = (tenant: string, key: string, value: string) => ({
    ...pod(tenant, 'nic'),
    metadata: { name: 'nic', namespace: tenant, annotations: { [key]: value } },
  });

  test.each([
    ['a Multus name', MULTUS, 'roce', 'storage'],
    ['a Multus list', MULTUS, 'roce@net1, fabric/ib', 'roce@net1, fabric/storage'],
    ['a Multus name in another namespace', MULTUS, 'fabric/ib', 'fabric/roce'],
    ["Multus's JSON form", MULTUS, 'roce,roce', '[{"name":"roce","ips":["10.0.0.1/24"]}]'],
    ["Multus's default network", 'v1.multus-cni.io/default-network', 'roce', 'storage'],
    ['a GKE network', GKE, interfaces('rdma-0'), interfaces('rdma-1')],
    [
      'an escaped GKE network',
      GKE,
      interfaces('rdma-0'),
      interfaces('rdma-0').replace('"network": "rdma-0"', '"n\\u0065twork": "rdma-1"'),
    ],
  ])('only a listed secondary network can be attached, by its tenant alone: %s', async (_, key, allowed, other) => {
    expect(await refusal(attached('red', key, allowed))).toBe('');
    expect(await refusal(attached('red', key, other))).toContain('[network-attachment]');
    expect(await refusal(attached('blue', key, allowed))).toContain('[network-attachment]');
  });

  test('a secondary network cannot be added to a pod that exists', async () => {
    const annotate = (value: string) =>
      plane.try.patch(
        ref('Pod', 'work', 'red'),
        { metadata: { annotations: { [MULTUS]: value } } },
        { as: adminOf('red'), dryRun: true },
      );
    expect((await annotate('roce')).message).toBe('');
    expect((await annotate('storage')).message).toContain('[network-attachment]');
  });
});

describe('importing a hand-made cluster', () => importRoundTrips(() => plane));
