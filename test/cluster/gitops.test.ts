import { execFile } from 'child_process';
import { readFileSync } from 'fs';
import { dirname, join } from 'path';
import { promisify } from 'util';
import { Size, Yaml } from 'cdk8s';
import { loadAll } from 'js-yaml';
import { ControlPlane, KubeObject, ofKind, pod, ref, sharedControlPlane } from './harness';
import { deploy } from './support';
import {
  Allocation,
  Enforcement,
  GpuCluster,
  GpuClusterProps,
  GpuModel,
  GpuQueueing,
  MigPartitionedPool,
  NetworkPeer,
  Nodes,
  Port,
  SharedMpsPool,
  TaintEffect,
} from '../../src';
import { gpuTenancy, synthesize } from '../cli/folders';
import { adminOf, newCluster, synth, team, wholePool } from '../support/declare';
import { EXAMPLES, loadExample } from '../support/examples';

let plane: ControlPlane;
beforeAll(async () => {
  plane = await sharedControlPlane();
});

const identity = ({ kind, metadata }: KubeObject) => `${kind} ${metadata.namespace ?? ''}/${metadata.name}`;
const A100 = { gpu: GpuModel.A100_80GB, gpusPerNode: 2 };
const THEIRS = { key: 'example.com/theirs', value: 'kept', effect: TaintEffect.NO_SCHEDULE };

function declared(props: Partial<GpuClusterProps>, declare: (cluster: GpuCluster) => unknown) {
  const cluster = newCluster(props);
  declare(cluster);
  return cluster;
}

function everyProvisioner(cluster: GpuCluster) {
  const own = {
    extraNodeLabels: { 'example.com/fast': 'on' },
    extraNodeTaints: [{ key: 'example.com/spot', effect: TaintEffect.NO_EXECUTE }],
  };
  const nodeClass = { group: 'karpenter.k8s.aws', kind: 'EC2NodeClass', name: 'gpu' };
  wholePool(cluster, 'named', own);
  wholePool(cluster, 'applied', { ...own, nodes: Nodes.manifests(['applied-1']) });
  wholePool(cluster, 'auto', {
    ...own,
    nodes: Nodes.karpenter({ maxNodes: 500, instanceTypes: ['g6.12xlarge'], nodeClass }),
  });
}

function everyFeature(cluster: GpuCluster) {
  const [first, second] = ['first', 'second'].map((name) =>
    wholePool(cluster, name, { nodes: Nodes.provisioned(500) }),
  );
  const mig = new MigPartitionedPool(cluster, 'mig', {
    ...A100,
    nodes: Nodes.named(['a100']),
    layouts: [{ '1g.10gb': 7 }, {}],
  });
  const big = team(cluster, 'big', {
    quota: { cpu: 1.5, memory: Size.mebibytes(2048), storage: Size.gibibytes(1024), objects: { pods: 1000 } },
    viewerUsers: ['viewer'],
    adminServiceAccounts: [{ name: 'ci' }],
    allowedCapabilities: ['IPC_LOCK'],
  });
  first.grant(big, { gpus: 2000, guaranteed: 1000, isDefault: true });
  second.grant(big, { gpus: 1 });
  mig.grant(big, { slices: { '1g.10gb': 2 } });
  big.allowEgressTo(NetworkPeer.internet(), [Port.tcp(8000, 8080)]);
  team(cluster, 'staged', { adoption: { admission: Enforcement.WARN, quota: false }, allowInternalTraffic: false });
}

const queued = (cluster: GpuCluster) => [
  everyFeature(cluster),
  new GpuQueueing(cluster, 'queues', { priorities: { normal: 0, urgent: 100 } }),
];

/** Without what the server records about an object, as opposed to what it defaults. */
function asDeclared({ status: _status, ...object }: KubeObject) {
  const {
    uid: _uid,
    resourceVersion: _version,
    generation: _generation,
    creationTimestamp: _created,
    managedFields: _managed,
    ...metadata
  } = object.metadata;
  const stored: KubeObject = { ...object, metadata };
  if (object.kind === 'Namespace') {
    expect(stored.spec).toEqual({ finalizers: ['kubernetes'] });
    delete stored.spec;
  }
  if (object.kind === 'Node') {
    stored.spec = {
      ...stored.spec,
      taints: stored.spec.taints.filter(({ key }: any) => key !== 'node.kubernetes.io/not-ready'),
    };
  }
  return stored;
}

/** These fields say no by being empty or false. The server drops them, and GitOps tools take that for the same. */
function withoutEmptyValues(object: KubeObject): KubeObject {
  const isEmpty = (value: unknown) => value === null || (Array.isArray(value) && value.length === 0);
  const saysNo = (key: string, value: unknown) =>
    key === 'globalDefault'
      ? value === false
      : ['subjects', 'rules', 'ingress', 'egress'].includes(key) && isEmpty(value);
  return JSON.parse(JSON.stringify(object), (key, value) => (saysNo(key, value) ? undefined : value));
}

async function kubectl(args: string[], stdin?: string) {
  const { ok, stdout, stderr } = await plane.kubectl(args, stdin);
  expect(ok ? '' : `${stdout}${stderr}`).toBe('');
  return stdout;
}

describe('what the server would store', () => {
  const seen = new Set<string>();

  /** Dry runs, so that no policy takes effect and no reset is needed between declarations. */
  async function stored(objects: KubeObject[]) {
    for (const namespace of new Set<string>(objects.flatMap(({ metadata }) => metadata.namespace ?? []))) {
      await plane.try.create(ref('Namespace', namespace));
    }
    return plane.apply(objects, { dryRun: true });
  }

  afterAll(() => plane.reset());

  test.each<[string, () => GpuCluster[]]>([
    ...EXAMPLES.map((name): [string, () => GpuCluster[]] => [`the ${name} example`, () => loadExample(name).clusters]),
    [
      'every provisioner',
      () =>
        [{}, { nodeLabelPrefix: 'node-restriction.kubernetes.io' }].map((props) => declared(props, everyProvisioner)),
    ],
    [
      'mutation and DRA',
      () => [declared({ mutation: true, allocation: Allocation.DRA, poolRuntimeHandler: 'runc' }, everyFeature)],
    ],
    ['mutation and queueing', () => [declared({ mutation: true }, queued)]],
  ])('for %s is what was emitted, with no default left out', async (_, clusters) => {
    const fresh = clusters()
      .flatMap(synth)
      .filter((object) => !seen.has(JSON.stringify(object)) && seen.add(JSON.stringify(object)));
    expect(fresh.length).toBeGreaterThan(0);
    expect((await stored(fresh)).map(asDeclared).map(withoutEmptyValues)).toEqual(fresh.map(withoutEmptyValues));
  });

  test("includes the example's releases and Applications", async () => {
    const files = ['operator/release.yaml', 'argocd/operator.yaml', 'argocd/tenancy.yaml'];
    const objects = files.flatMap(
      (file) => loadAll(readFileSync(join(__dirname, '../../examples/gitops', file), 'utf8')) as KubeObject[],
    );
    expect(await stored(objects)).toMatchObject(objects);
  });

  test('includes the ClusterPolicy patch in each mode', async () => {
    const sections = [
      'operator',
      'daemonsets',
      'driver',
      'toolkit',
      'devicePlugin',
      'dcgm',
      'dcgmExporter',
      'gfd',
      'nodeStatusExporter',
    ];
    const installed = {
      ...Object.fromEntries(sections.map((name) => [name, {}])),
      mig: { strategy: 'single' },
      gfd: { enabled: true },
    };
    const policy = await plane.create({
      apiVersion: 'nvidia.com/v1',
      kind: 'ClusterPolicy',
      metadata: { name: 'cluster-policy' },
      spec: installed,
    });
    const mig = (cluster: GpuCluster) =>
      new MigPartitionedPool(cluster, 'mig', { ...A100, nodes: Nodes.named(['a']), slices: { '7g.80gb': 1 } });
    const mps = (cluster: GpuCluster) =>
      new SharedMpsPool(cluster, 'mps', { ...A100, nodes: Nodes.named(['b']), replicas: 2 });
    const pins = {
      pin: { version: 'v26.7.0' },
      driver: { version: '580.82.07' },
      toolkit: { version: 'v1.19.1', digest: `sha256:${'a'.repeat(64)}` },
    };
    const modes: Array<[GpuCluster, string | undefined]> = [
      [declared({ operator: { ...pins, rebootForMig: true, cdi: false } }, mig), 'mixed'],
      [declared({ operator: { driverPreinstalled: true, toolkitPreinstalled: true } }, mps), 'none'],
      [declared({}, (cluster) => [mig(cluster), mps(cluster)]), undefined],
      [declared({ openShift: true }, (cluster) => wholePool(cluster, 'vms', { sandboxRuntimeClass: 'kata' })), 'mixed'],
    ];
    for (const [{ clusterPolicyPatch }, strategy] of modes) {
      const { spec } = await plane.patch(policy, clusterPolicyPatch, { dryRun: true });
      expect(spec).toMatchObject({ ...clusterPolicyPatch.spec, mig: {}, gfd: { enabled: true } });
      expect(spec.mig.strategy).toBe(strategy);
    }
  });
});

describe.each([
  ['client-side', []],
  ['server-side', ['--server-side']],
])('kubectl apply, %s,', (_, mode) => {
  const cluster = declared({ mutation: true }, (scope) => [
    queued(scope),
    wholePool(scope).grant(team(scope), { gpus: 1 }),
  ]);
  const objects = synth(cluster);
  const apply = (...args: string[]) => kubectl(['apply', ...mode, '-f', '-', ...args], Yaml.stringify(...objects));
  const attempt = (spec: object = {}) =>
    plane.try.create(pod('team', 'p', { ...spec }), { as: adminOf('team'), dryRun: true });

  afterAll(() => plane.reset());

  test('guards in the first step of an install, and grants in the second', async () => {
    await plane.createNamespace('gpu-operator');
    await plane.loadCrds(objects);
    await apply('-l', 'gpu-tenancy/stage=guards');
    await plane.policiesSettled();
    await plane.waitFor(
      'the ServiceAccount',
      async () => (await plane.try.get(ref('ServiceAccount', 'default', 'team'))).ok,
    );
    expect((await attempt()).message).toContain('cannot create resource "pods"');
    expect((await plane.try.create(pod('team', 'p'), { dryRun: true })).message).toContain('no params found');

    await apply();
    await plane.policiesSettled();
    expect((await attempt()).message).toBe('');
    expect((await attempt({ nodeName: 'pool-1' })).message).toContain('[node-name]');
  });

  test('changes nothing the second time', async () => {
    // The server stores no empty list, so kubectl sends one again, and a NetworkPolicy then gets a new generation.
    const resent = objects.filter((object) => JSON.stringify(withoutEmptyValues(object)) !== JSON.stringify(object));
    const isRewritten = (object: KubeObject) => object.kind === 'NetworkPolicy' && resent.includes(object);
    const isResent = (line: string) => resent.some(({ metadata }) => line.endsWith(`/${metadata.name} configured`));
    // Controllers go on writing status, which moves the resourceVersion.
    const state = () =>
      Promise.all(
        objects.map(async (object) => {
          const live = await plane.get(object);
          if (isRewritten(object)) {
            return [asDeclared(live)];
          }
          return [
            asDeclared(live),
            live.metadata.generation,
            live.metadata.managedFields.filter(({ manager }: any) => manager.startsWith('kubectl')),
          ];
        }),
      );
    const before = await state();
    const lines = (await apply()).trim().split('\n');
    expect(lines).toHaveLength(objects.length);
    const quiet = mode.length > 0 ? ' serverside-applied' : ' unchanged';
    expect(lines.filter((line) => !line.endsWith(quiet) && !isResent(line))).toEqual([]);
    expect(await state()).toEqual(before);
  });
});

test('the printed kubectl commands mark the nodes, can be run again, and leave a foreign taint in place', async () => {
  const pools: any[] = [];
  const folder = synthesize((cluster) =>
    pools.push(
      wholePool(cluster, 'named', { extraNodeTaints: [{ key: 'example.com/spot', effect: TaintEffect.NO_SCHEDULE }] }),
      new MigPartitionedPool(cluster, 'mig', { ...A100, nodes: Nodes.provisioned(1), slices: { '7g.80gb': 1 } }),
      wholePool(cluster, 'old', { nodes: Nodes.existing({ count: 1, labels: { group: 'old-1' }, taints: [THEIRS] }) }),
    ),
  );
  for (const name of ['named-1', 'mig-1', 'old-1', 'other']) {
    await plane.create({ ...ref('Node'), metadata: { name, labels: { group: name } }, spec: { taints: [THEIRS] } });
  }
  const env = { PATH: plane.binaries, HOME: dirname(plane.kubeconfig), KUBECONFIG: plane.kubeconfig };
  // At first no node has the label of the provisioned pool.
  for (const args of [[], ['--pool', 'mig', '--node', 'mig-1'], []]) {
    await promisify(execFile)(
      '/bin/sh',
      ['-ec', (await gpuTenancy('nodes', folder, '--for', 'kubectl', ...args)).stdout],
      { env },
    );
  }

  const marks = async (name: string) => {
    const { metadata, spec } = await plane.get(ref('Node', name));
    return {
      labels: metadata.labels,
      taints: spec.taints
        .filter(({ key }: any) => !key.startsWith('node.kubernetes.io/'))
        .map(({ key, value = '' }: any) => `${key}=${value}`)
        .sort(),
    };
  };
  for (const { poolName, nodeLabels, nodeTaints } of pools) {
    const taints = [...new Set([THEIRS, ...nodeTaints].map(({ key, value }) => `${key}=${value}`))].sort();
    expect(await marks(`${poolName}-1`)).toEqual({ labels: { group: `${poolName}-1`, ...nodeLabels }, taints });
  }
  expect(await marks('other')).toEqual({ labels: { group: 'other' }, taints: ['example.com/theirs=kept'] });
  await plane.reset();
});

test('a removed tenant keeps its data and default-deny, and gets no more GPUs, for pending pods either', async () => {
  const withTenants = (...names: string[]) =>
    declared({}, (cluster) => {
      const pool = wholePool(cluster);
      names.forEach((name) => pool.grant(team(cluster, name), { gpus: 2 }));
    });
  const { objects } = await deploy(plane, withTenants('stays', 'goes'));
  const gpuPod = (namespace: string, name: string) =>
    pod(namespace, name, {
      limits: { 'nvidia.com/gpu': 1 },
      nodeSelector: { 'gpu-tenancy/pool': 'pool' },
      tolerations: [{ key: 'gpu-tenancy/pool', value: 'pool', effect: 'NoSchedule' }],
    });
  const cordon = (unschedulable: boolean) => plane.patch(ref('Node', 'pool-1'), { spec: { unschedulable } });
  await plane.create({ ...ref('ConfigMap', 'data', 'goes'), data: { model: 'weights' } }, { as: adminOf('goes') });
  await plane.create(gpuPod('goes', 'running'), { as: adminOf('goes') });
  expect(await plane.scheduled('goes', 'running')).toBe('pool-1');
  await cordon(true);
  await plane.policiesSettled();
  for (const tenant of ['goes', 'stays']) {
    await plane.create(gpuPod(tenant, 'pending'), { as: adminOf(tenant) });
    expect(await plane.scheduled(tenant, 'pending')).toBeUndefined();
  }

  // As a GitOps tool does it: apply the new output, and delete what has left it unless that is protected.
  const next = synth(withTenants('stays'));
  const gone = objects.filter((object) => !next.map(identity).includes(identity(object)));
  const pruned = gone.filter(
    ({ metadata }) => metadata.annotations['kustomize.toolkit.fluxcd.io/prune'] !== 'disabled',
  );
  expect(
    gone.filter(({ metadata }) => !metadata.annotations['argocd.argoproj.io/sync-options']?.includes('Prune=false')),
  ).toEqual(pruned);
  await plane.apply(next);
  await Promise.all(pruned.map((object) => plane.delete(object)));
  await plane.policiesSettled();
  await cordon(false);

  expect(await plane.bound('stays', 'pending')).toBe('pool-1');
  const refusal = await plane.waitFor('the scheduler to be refused', async () => {
    const { spec, status } = await plane.get(ref('Pod', 'pending', 'goes'));
    return spec.nodeName ?? status.conditions.find(({ reason }: any) => reason === 'SchedulerError')?.message;
  });
  expect(refusal).toContain('gpu-tenancy-bindings');
  expect((await plane.try.create(gpuPod('goes', 'new'), { as: adminOf('goes') })).message).toContain(
    'cannot create resource "pods"',
  );
  // A Deployment that was left behind creates pods with a controller's rights.
  expect((await plane.try.create(gpuPod('goes', 'new'))).message).toContain('no params found');
  expect((await plane.try.create(gpuPod('stays', 'new'), { as: adminOf('stays') })).ok).toBe(true);

  expect((await plane.get(ref('ConfigMap', 'data', 'goes'))).data).toEqual({ model: 'weights' });
  expect((await plane.get(ref('Pod', 'running', 'goes'))).spec.nodeName).toBe('pool-1');
  expect(await plane.list('NetworkPolicy', { namespace: 'goes' })).toMatchObject(
    ofKind(gone, 'NetworkPolicy').filter(({ metadata }) => metadata.name === 'goes-default-deny'),
  );

  // The last step of a removal must not hang on anything that was left.
  await plane.deletePods('goes');
  await plane.patch(ref('Namespace', 'goes'), { metadata: { annotations: { 'gpu-tenancy/delete': 'goes' } } });
  await plane.delete(ref('Namespace', 'goes'));
  await plane.waitFor('the namespace to go', async () => !(await plane.try.get(ref('Namespace', 'goes'))).ok);
});
