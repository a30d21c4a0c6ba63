import { setTimeout as sleep } from 'node:timers/promises';
import { Size } from 'cdk8s';
import { ControlPlane, sharedControlPlane, startControlPlane, VERSIONS } from './harness';
import { EVERYTHING, failures, runProbes } from './run-probes';
import { deploy } from './support';
import {
  Allocation,
  DrainBlocker,
  GpuCluster,
  GpuClusterProps,
  GpuLoan,
  GpuModel,
  GpuQueueing,
  GpuStack,
  GpuTenantProps,
  IsolatedGpuTenant,
  MigPartitionedPool,
  NetworkPeer,
  Nodes,
  PodSecurity,
  PoolGroup,
  SharedTimeSlicedPool,
  TaintEffect,
} from '../../src';
import { PROBES } from '../../src/admission/probes';
import { PROBE_PRIORITY_CLASS } from '../../src/admission/rules/priority-class';
import { TEMPLATE_POLICY } from '../../src/model/names';
import { uniqueBy } from '../../src/util/collections';
import { find, newCluster, synth, team, wholePool } from '../support/declare';

const extraClusterRoles = [EVERYTHING.metadata.name];
const OF_TEAMS = ['closed-loan', 'unclocked-loan', 'moved-split', 'repeated-ingress', 'repeated-egress'];
const NEWEST = VERSIONS[VERSIONS.length - 1];

/** Between them, these tenants give every probe something to try. */
function estate(props: Partial<GpuClusterProps>) {
  const cluster = newCluster(props);
  const devicePlugin = props.allocation !== Allocation.DRA;
  const hardware = { gpu: GpuModel.A100_80GB, gpusPerNode: 4 };
  new IsolatedGpuTenant(cluster, 'isolated', {
    adminGroups: ['isolated'],
    extraClusterRoles,
    ...hardware,
    nodes: Nodes.named(['isolated-1']),
  });

  const twoPools = team(cluster, 'two-pools', { extraClusterRoles });
  const whole = wholePool(cluster, 'whole', { nodeSize: { cpu: 64, memory: Size.gibibytes(512) } });
  whole.grant(twoPools, { gpus: 3, isDefault: true });
  const taints = [{ key: 'dedicated', value: 'gpu', effect: TaintEffect.NO_SCHEDULE }];
  const old = wholePool(cluster, 'old', { nodes: Nodes.existing({ count: 1, labels: { rack: 'old' }, taints }) });
  old.grant(twoPools, { gpus: 3 });

  team(cluster, 'suspended', { suspended: true });
  const restricted = team(cluster, 'restricted', {
    extraClusterRoles,
    podSecurity: PodSecurity.RESTRICTED,
    allowDelegation: true,
    allowLongLivedTokens: true,
  });
  whole.grant(team(cluster, 'outsider', { extraClusterRoles }), { gpus: 2 });
  new MigPartitionedPool(cluster, 'mig', {
    ...hardware,
    nodes: Nodes.named(['mig-1']),
    slices: { '1g.10gb': 7 },
  }).grant(restricted, { slices: { '1g.10gb': 3 } });

  if (props.kubernetesVersion === '1.34') {
    const rack = wholePool(cluster, 'rack', { multiNodeNvLink: true, nodes: Nodes.named(['rack-1', 'rack-2']) });
    rack.grant(team(cluster, 'linked', { extraClusterRoles }), { gpus: 8 });
  }
  if (devicePlugin) {
    wholePool(cluster, 'amd', { gpu: GpuModel.MI300X }).grant(twoPools, { gpus: 2 });
    const shared = new SharedTimeSlicedPool(cluster, 'shared', {
      ...hardware,
      nodes: Nodes.named(['shared-1']),
      replicas: 2,
    });
    shared.grant(team(cluster, 'sharer', { extraClusterRoles }), { shares: 4 });
    const sandboxRuntimeClass = 'kata-qemu-nvidia-gpu';
    new IsolatedGpuTenant(cluster, 'kata', {
      adminGroups: ['kata'],
      extraClusterRoles,
      ...hardware,
      nodes: Nodes.provisioned(2),
      sandboxRuntimeClass,
    });
    wholePool(cluster, 'vms', { nodes: Nodes.provisioned(2), sandboxRuntimeClass }).grant(
      team(cluster, 'visitor', { extraClusterRoles }),
      { gpus: 8 },
    );
  }
  return cluster;
}

const tenantsIn = (objects: any[]) =>
  objects.filter(({ kind }) => kind === 'Namespace').map(({ metadata }) => metadata.name);

async function probeAll(plane: ControlPlane, cluster: ReturnType<typeof estate>, applied = synth(cluster)) {
  await plane.reset();
  await plane.apply([EVERYTHING]);
  await deploy(plane, cluster, applied);
  const declared = synth(cluster);
  const byTenant = [];
  for (const tenant of tenantsIn(applied)) {
    byTenant.push({ tenant, outcomes: await runProbes(plane, declared, tenant) });
  }
  const failed = byTenant.flatMap(({ tenant, outcomes }) =>
    failures(outcomes).map((failure) => ({ tenant, ...failure })),
  );
  return { byTenant, outcomes: byTenant.flatMap(({ outcomes }) => outcomes), failed };
}

/**
 * Type checking takes seconds for a large policy, so each distinct one is checked once, on a control plane of its own.
 */
async function typeWarnings(version: string, clusters: GpuCluster[]) {
  const all = clusters.flatMap(synth).filter(({ kind }) => kind === 'ValidatingAdmissionPolicy');
  const distinct = uniqueBy(all, ({ spec }) => JSON.stringify(spec));
  const plane = await startControlPlane({ version, typeChecking: true });
  await plane.apply(
    distinct.map((policy, index) => {
      // The policy on templates takes five kinds, which it reads alike. Its first variant is checked for them all.
      const isVariant =
        policy.metadata.name === TEMPLATE_POLICY &&
        JSON.stringify(policy) !== JSON.stringify(find(all, policy.kind, TEMPLATE_POLICY));
      const { matchConstraints } = policy.spec;
      const resourceRules = isVariant
        ? [{ ...matchConstraints.resourceRules[0], resources: ['deployments'] }]
        : matchConstraints.resourceRules;
      return {
        ...policy,
        metadata: { name: `${policy.metadata.name}-${index}` },
        spec: { ...policy.spec, matchConstraints: { ...matchConstraints, resourceRules } },
      };
    }),
  );
  const policies = await plane.waitFor(
    'policies to be type-checked',
    async () => {
      // Listing them all is costly, and would slow the check.
      await sleep(1000);
      const stored = await plane.list('ValidatingAdmissionPolicy');
      return stored.every(({ metadata, status }) => status?.observedGeneration === metadata.generation) && stored;
    },
    400_000,
  );
  await plane.stop();
  expect(policies.length).toBeGreaterThan(10);
  return policies.flatMap(({ metadata, status }) =>
    (status.typeChecking?.expressionWarnings ?? []).map((warning: any) => ({ policy: metadata.name, ...warning })),
  );
}

describe.each(VERSIONS)('on %s', (kubernetesVersion) => {
  let plane: ControlPlane;
  beforeAll(async () => {
    plane = await sharedControlPlane(kubernetesVersion);
  });
  afterAll(() => plane.stop());

  // DRA is served from 1.34.
  const served = (id: string) => kubernetesVersion === '1.34' || !/claim|channel/.test(id);

  test('every probe is refused by its rule and its ordinary counterpart is admitted', async () => {
    const { outcomes, failed } = await probeAll(plane, estate({ kubernetesVersion }));
    expect(failed).toEqual([]);
    const neverRun = PROBES.map(({ id }) => id).filter(
      (id) => served(id) && !outcomes.some(({ probe }) => probe.id === id),
    );
    // Later tests have what these need.
    const later = ['escaping-group', 'untolerating-gpu', 'no-queue', 'drifted-namespace', ...OF_TEAMS];
    expect(neverRun.sort()).toEqual(later.sort());
  });

  test('without the policies, the Pod Security labels and the caps, every probe gets through', async () => {
    const cluster = estate({ kubernetesVersion });
    new GpuQueueing(cluster, 'queueing');
    const unguarded = (source: typeof cluster) =>
      synth(source)
        .filter(({ kind }) => !kind.startsWith('ValidatingAdmissionPolicy'))
        .map((object) => {
          const labels = Object.fromEntries(
            Object.entries(object.metadata.labels).filter(([key]) => !key.startsWith('pod-security.')),
          );
          return {
            ...object,
            metadata: { ...object.metadata, labels },
            ...(object.kind === 'ResourceQuota' ? { spec: {} } : {}),
          };
        });
    for (const source of [estate({ kubernetesVersion }), cluster]) {
      const { outcomes } = await probeAll(plane, source, unguarded(source));
      expect(
        outcomes.filter(({ refused }) => refused !== 'admitted').map(({ probe, refused }) => [probe.id, refused]),
      ).toEqual([]);
    }
  });

  const modes: Array<[string, Partial<GpuClusterProps>, boolean]> =
    kubernetesVersion !== NEWEST
      ? []
      : [
          ['queueing', {}, true],
          [
            'another label prefix and runtime classes for pools',
            { nodeLabelPrefix: 'node-restriction.kubernetes.io', poolRuntimeHandler: 'runc' },
            false,
          ],
        ];
  if (kubernetesVersion === '1.34') {
    modes.push(
      ['mutation', { mutation: true }, false],
      ['mutation and queueing', { mutation: true }, true],
      ['DRA', { allocation: Allocation.DRA }, false],
    );
  }
  const estateWith = (props: Partial<GpuClusterProps>, queueing: boolean) => {
    const cluster = estate({ kubernetesVersion, ...props });
    if (queueing) {
      new GpuQueueing(cluster, 'queueing');
    }
    return cluster;
  };

  test('no policy draws a type-checking warning', async () => {
    const clusters = [estateWith({}, false), ...modes.map(([, props, queueing]) => estateWith(props, queueing))];
    expect(await typeWarnings(kubernetesVersion, clusters)).toEqual([]);
  }, 450_000);

  if (kubernetesVersion !== NEWEST) {
    return;
  }

  test.each(modes)('the probes hold with %s', async (_, props, queueing) => {
    expect((await probeAll(plane, estateWith(props, queueing))).failed).toEqual([]);
  });

  test('the probes hold for a group, also where tolerations suffice', async () => {
    const ran = [];
    for (const allowTolerationOnly of [false, true]) {
      const cluster = newCluster({ kubernetesVersion, allowTolerationOnly });
      const pools = ['first', 'second'].map((name) => wholePool(cluster, name));
      new PoolGroup(cluster, 'either', { pools }).grant(team(cluster, 'grouped', { extraClusterRoles }), { gpus: 3 });
      const { outcomes, failed } = await probeAll(plane, cluster);
      expect(failed).toEqual([]);
      ran.push(...outcomes.map(({ probe }) => probe.id));
    }
    expect(ran).toEqual(expect.arrayContaining(['escaping-group', 'untolerating-gpu']));
  });

  test('the probes hold for loans, a split and opened paths', async () => {
    const cluster = newCluster({ kubernetesVersion });
    const tenant = team(cluster, 'team', { extraClusterRoles, extraNamespaces: ['team-dev'] });
    wholePool(cluster).grant(tenant, { gpus: 4, split: { 'team': { gpus: 2 }, 'team-dev': { gpus: 2 } } });
    const terms = { pool: wholePool(cluster, 'lent'), tenant, gpus: 2, reason: 'A deadline.' };
    new GpuLoan(cluster, 'open', { ...terms, until: '2999-01-01T00:00:00Z' });
    new GpuLoan(cluster, 'over', { ...terms, until: '2020-01-01T00:00:00Z' });
    tenant.allowIngressFrom(NetworkPeer.namespace('ingress'));
    tenant.allowEgressTo(NetworkPeer.cidr('10.0.0.0/8'));
    await plane.reset();
    await plane.apply([EVERYTHING]);
    await deploy(plane, cluster);
    const outcomes = await runProbes(plane, synth(cluster), 'team');
    expect(failures(outcomes)).toEqual([]);
    expect(outcomes.map(({ probe }) => probe.id)).toEqual(expect.arrayContaining(OF_TEAMS));
  });

  test('each way out lets through only the probes that it names', async () => {
    const waysOut: Record<string, [GpuTenantProps, string[]]> = {
      'closed': [{}, []],
      'accelerator': [{ allowedAccelerators: ['example.com/gpu'] }, ['other-accelerator']],
      'without-devices': [{ allowPodsWithoutDevices: true }, ['shared-node-without-gpu']],
      'oversized': [{ allowOversizedPods: true }, ['oversized-pod']],
      'capability': [{ allowedCapabilities: ['IPC_LOCK', 'NET_ADMIN'] }, ['capability-ipc-lock']],
      'priority': [{ allowedPriorityClasses: [PROBE_PRIORITY_CLASS] }, ['unlisted-priority']],
      'runtime': [{ allowedRuntimeClasses: ['nvidia'] }, ['runtime-class-nvidia']],
      'devices': [{ allowedDeviceClasses: ['nic.example.com'] }, ['existing-claim'].filter(served)],
      'attachment': [{ allowedNetworkAttachments: ['storage'] }, ['secondary-network']],
      'volume': [{ allowedVolumeTypes: ['nfs'] }, ['volume-nfs']],
      'annotation': [
        { allowedRuntimeAnnotations: ['io.katacontainers.config.hypervisor.kernel_params'] },
        ['kata-annotation'],
      ],
      'csi': [{ allowedCsiDrivers: ['nfs.csi.k8s.io'] }, ['volume-csi']],
      'address': [{ allowedNetworkAnnotations: ['cni.projectcalico.org/ipAddrs'] }, ['chosen-address']],
      'cordon': [{ allowedDrainBlockers: [DrainBlocker.CORDON_TOLERATION] }, ['cordon-toleration']],
      'daemon': [{ allowedDrainBlockers: [DrainBlocker.DAEMON_SET] }, ['daemon-set-gpu']],
      'grace': [{ allowedDrainBlockers: [DrainBlocker.LONG_GRACE_PERIOD] }, ['endless-grace', 'endless-deletion']],
      'external-ip': [{ allowedExternalIps: ['192.0.2.1'] }, ['external-ip']],
      'node-ports': [{ allowNodePorts: true }, ['node-port', 'later-node-port']],
      'load-balancers': [{ allowLoadBalancers: true }, ['load-balancer']],
      'mesh': [{ namespaceLabels: { 'istio-injection': 'enabled' }, allowInternalTraffic: false }, []],
      'foreign-namespace': [{ createNamespace: false }, []],
      'internet': [{}, []],
      'private-range': [{ allowRepeatedPaths: true }, ['egress-to-private-range', 'repeated-egress']],
    };
    // On an external stack the nvidia runtime class is closed too.
    const cluster = newCluster({ kubernetesVersion, gpuStack: GpuStack.EXTERNAL });
    const pool = wholePool(cluster, 'pool', {
      nodes: Nodes.provisioned(8),
      extraResources: { 'rdma/hca': 4 },
      nodeSize: { cpu: 64, memory: Size.gibibytes(512) },
    });
    for (const [name, [props]] of Object.entries(waysOut)) {
      const tenant = team(cluster, name, { extraClusterRoles, ...props });
      pool.grant(tenant, { gpus: 2, extraResources: { 'rdma/hca': 1 } });
      const peers = {
        'internet': [NetworkPeer.internet(), NetworkPeer.istio(), NetworkPeer.eksPodIdentity()],
        'private-range': [NetworkPeer.cidr('10.0.0.0/8')],
      }[name];
      peers?.forEach((peer) => tenant.allowEgressTo(peer));
    }
    const { byTenant } = await probeAll(plane, cluster);
    byTenant.push({
      tenant: 'foreign-namespace',
      outcomes: await runProbes(plane, synth(cluster), 'foreign-namespace'),
    });

    expect(byTenant.flatMap(({ outcomes }) => failures(outcomes))).toEqual([]);
    const through = byTenant.map(({ tenant, outcomes }) => [
      tenant,
      outcomes.filter(({ refused }) => refused === 'admitted').map(({ probe }) => probe.id),
    ]);
    expect(Object.fromEntries(through)).toEqual(
      Object.fromEntries(Object.entries(waysOut).map(([name, [, named]]) => [name, named])),
    );
  });
});
