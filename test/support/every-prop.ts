// For each prop that declares something, two declarations that differ in it alone.
import { Duration, Size } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { newCluster, team, wholePool } from './declare';
import {
  Allocation,
  DrainBlocker,
  Enforcement,
  GpuCluster,
  GpuLoan,
  GpuModel,
  GpuMonitoring,
  GpuQueueing,
  GpuStack,
  Isolation,
  MigPartitionedPool,
  NetworkPeer,
  Nodes,
  PodSecurity,
  PoolGroup,
  Port,
  PreemptionPolicy,
  PriorityLevel,
  SharedTimeSlicedPool,
  TaintEffect,
} from '../../src';

export interface Struct {
  /** Declares with `usual` and the changed prop. */
  readonly declare: (props: any) => GpuCluster;
  readonly usual?: object;
  /** The changed value of each prop. */
  readonly changed: Record<string, unknown>;
  /** What a prop needs on both sides, beyond `usual`. */
  readonly needs?: Record<string, object>;
}

const NIC = 'example.com/nic';
const TAINT = { key: 'example.com/a', value: 'x', effect: TaintEffect.NO_SCHEDULE };
const DIGEST = `sha256:${'a'.repeat(64)}`;
const NODE_CLASS = { group: 'karpenter.k8s.aws', kind: 'EC2NodeClass', name: 'gpu' };
const PERIOD = { until: '2040-01-01T00:00:00Z', reason: 'launch' };

const within =
  (declare: (cluster: GpuCluster, props: any) => unknown, clusterProps = {}) =>
  (props: any) => {
    const cluster = newCluster(clusterProps);
    declare(cluster, props);
    return cluster;
  };
function held(clusterProps: object, tenantProps = {}) {
  const cluster = newCluster(clusterProps);
  const split = { team: { gpus: 2 } };
  wholePool(cluster, 'pool', { nodes: Nodes.provisioned(1) }).grant(team(cluster, 'team', tenantProps), {
    gpus: 2,
    split,
  });
  return cluster;
}
const tenant = (props: object) => held({ region: 'eu' }, props);
const pool = within((cluster, props) =>
  wholePool(cluster, 'pool', props).grant(team(cluster), { gpus: props.gpusPerNode ?? 4 }),
);
const nics = (cluster: GpuCluster, name = 'pool') => wholePool(cluster, name, { extraResources: { [NIC]: 4 } });
const migPool = (cluster: GpuCluster, props = {}, name = 'mig') =>
  new MigPartitionedPool(cluster, name, { gpu: GpuModel.A30, gpusPerNode: 2, nodes: Nodes.named([name]), ...props });
const sharedPool = (cluster: GpuCluster, props = {}, name = 'dev') =>
  new SharedTimeSlicedPool(cluster, name, {
    gpu: GpuModel.L4,
    gpusPerNode: 2,
    nodes: Nodes.named([name]),
    replicas: 4,
    ...props,
  });
const MIXED = { layouts: [{ '1g.6gb': 4 }, {}], extraResources: { [NIC]: 4 } };
/** A pool that has the unit which the props ask for. */
const poolFor = (cluster: GpuCluster, props: any, name = 'pool') =>
  props.shares ? sharedPool(cluster, {}, name) : migPool(cluster, MIXED, name);
const karpenter = (props: object) =>
  pool({
    gpusPerNode: 1,
    nodes: Nodes.karpenter({ instanceTypes: ['g6.xlarge'], maxNodes: 2, nodeClass: NODE_CLASS, ...props }),
  });
const custom = (props: object) => pool({ gpu: GpuModel.custom({ name: 'X1', memoryGb: 32, ...props }) });
const PROFILE = { name: '1g.8gb', memorySlices: 1 };
const GEOMETRY = { computeSlices: 4, memorySlices: 4, profiles: [PROFILE] };
const ofRoles = (suffix: string, value: unknown) =>
  Object.fromEntries(['admin', 'member', 'viewer'].map((role) => [role + suffix, value]));

export const STRUCTS: Record<string, Struct> = {
  GpuClusterProps: {
    declare: (props) => held(props),
    changed: {
      kubernetesVersion: '1.33',
      allocation: Allocation.DRA,
      allowedPriorityClasses: ['high'],
      allowedRuntimeClasses: ['gvisor'],
      allowTolerationOnly: true,
      defaultPriorityClass: 'usual',
      dns: [NetworkPeer.awsDns()],
      enforcement: Enforcement.WARN,
      gke: true,
      gpuStack: GpuStack.EXTERNAL,
      labels: { owner: 'platform' },
      mutation: true,
      nodeLabelPrefix: 'example.com',
      nodeTaintPrefix: 'example.com',
      openShift: true,
      operator: { cdi: false },
      operatorNamespace: 'nvidia',
      poolRuntimeHandler: 'runc',
      recordNamespace: 'records',
      region: 'eu',
      reservedTaints: ['example.com/system'],
      shareUsage: true,
      systemNamespaces: ['agents'],
    },
  },
  OperatorOptions: {
    declare: (operator) => held({ operator }),
    changed: {
      cdi: false,
      driver: { version: '580.82.07' },
      driverPreinstalled: true,
      extraMigConfigs: { mine: [{ 'devices': 'all', 'mig-enabled': false }] },
      extraPluginConfigs: { mine: { version: 'v1' } },
      pin: { version: 'v26.3.2' },
      rebootForMig: true,
      toolkit: { version: 'v1.19.1' },
      toolkitPreinstalled: true,
      values: { driver: { usePrecompiled: true } },
    },
  },
  VersionPin: {
    declare: (driver) => held({ operator: { driver } }),
    usual: { version: '580.82.07' },
    changed: { version: '580.95.05', digest: DIGEST },
  },
  GpuTenantProps: {
    declare: tenant,
    changed: {
      adminRole: 'lead',
      adoption: { quota: false },
      allowDelegation: true,
      allowedAccelerators: ['amd.com/gpu'],
      allowedCapabilities: ['IPC_LOCK'],
      allowedCsiDrivers: ['csi.example.com'],
      allowedDeviceClasses: ['nics'],
      allowedDrainBlockers: [DrainBlocker.DAEMON_SET],
      allowedExternalIps: ['192.0.2.1'],
      allowedExternalNames: ['db.example.com'],
      allowedHosts: ['a.example.com'],
      allowedNetworkAnnotations: ['cni.projectcalico.org/ipAddrs'],
      allowedNetworkAttachments: ['roce'],
      allowedPriorityClasses: ['high'],
      allowedRuntimeAnnotations: ['io.kubernetes.cri-o.userns-mode'],
      allowedRuntimeClasses: ['gvisor'],
      allowedVolumeClasses: ['stock'],
      allowedVolumeTypes: ['nfs'],
      allowHostlessIngresses: true,
      allowInternalTraffic: false,
      allowLoadBalancers: true,
      allowLongLivedTokens: true,
      allowNodePorts: true,
      allowOversizedPods: true,
      allowPodsWithoutDevices: true,
      allowRepeatedPaths: true,
      createNamespace: false,
      extraClusterRoles: ['ray'],
      extraNamespaces: ['team-dev'],
      isolation: Isolation.NODE,
      namespaceAnnotations: { owner: 'a' },
      namespaceLabels: { owner: 'a' },
      podSecurity: PodSecurity.RESTRICTED,
      quota: { cpu: 4 },
      region: 'eu',
      runtimeClass: 'gvisor',
      suspended: true,
      trustDomain: 'staff',
    },
  },
  TenantPeople: {
    declare: tenant,
    changed: {
      ...ofRoles('Groups', ['more']),
      ...ofRoles('Users', ['more']),
      ...ofRoles('ServiceAccounts', [{ name: 'ci' }]),
      ...ofRoles('s', [kplus.Group.fromName(newCluster(), 'more', 'more')]),
    },
  },
  ServiceAccountReference: {
    declare: (account) => tenant({ memberServiceAccounts: [account] }),
    usual: { name: 'ci' },
    changed: { name: 'cd', namespace: 'tools' },
  },
  Adoption: {
    declare: (adoption) => tenant({ adoption }),
    usual: { admission: Enforcement.WARN, podSecurity: Enforcement.WARN },
    changed: { admission: Enforcement.AUDIT, podSecurity: Enforcement.AUDIT, network: false, quota: false },
  },
  TenantQuota: {
    declare: (quota) => tenant({ quota }),
    usual: { cpu: 8, memory: Size.gibibytes(64), memoryLimit: Size.gibibytes(64) },
    changed: {
      cpu: 9,
      defaultCpuRequest: 2,
      defaultMemoryLimit: Size.gibibytes(3),
      defaultMemoryRequest: Size.mebibytes(100),
      ephemeralStorage: Size.gibibytes(9),
      memory: Size.gibibytes(32),
      memoryLimit: Size.gibibytes(65),
      objects: { pods: 7 },
      storage: Size.gibibytes(9),
    },
  },
  NamespaceOptions: {
    declare: within((cluster, options) => team(cluster).addNamespace('team-dev', options)),
    usual: { quota: { cpu: 4 } },
    changed: { isolated: true, quota: { cpu: 4, defaultCpuRequest: 2 } },
  },
  TenantPods: {
    declare: within((cluster, pods) =>
      team(cluster, 'team', { extraNamespaces: ['team-dev'] }).allowEgressTo(
        NetworkPeer.cidr('192.0.2.0/24'),
        undefined,
        pods,
      ),
    ),
    changed: { namespace: 'team-dev', podLabels: { app: 'hub' } },
  },
  PoolProps: {
    declare: pool,
    changed: {
      nodes: Nodes.manifests(['pool-1']),
      extraNodeLabels: { 'example.com/rack': 'a' },
      extraNodeTaints: [TAINT],
      extraResources: { [NIC]: 2 },
      externalQueues: true,
      tainted: false,
    },
  },
  GpuPoolProps: {
    declare: ({ gpuStack, ...props }) => within(sharedPool, { gpuStack })(props),
    needs: { resourceName: { gpuStack: GpuStack.EXTERNAL, nodes: Nodes.provisioned(1) } },
    changed: {
      gpu: GpuModel.L40S,
      gpusPerNode: 4,
      nodeSize: { cpu: 8, memory: Size.gibibytes(8) },
      resourceName: 'nvidia.com/turn',
      retainedConfigs: [{ replicas: 2 }],
    },
  },
  WholeGpuPoolProps: {
    declare: pool,
    needs: { multiNodeNvLink: { gpu: GpuModel.GB200 } },
    changed: { sandboxRuntimeClass: 'kata', multiNodeNvLink: true },
  },
  MigPartitionedPoolProps: {
    declare: within(migPool),
    needs: {
      layouts: { layouts: [{ '1g.6gb': 4 }, {}] },
      slices: { slices: { '1g.6gb': 4 } },
      replicas: { slices: { '1g.6gb': 4 } },
      renameShares: { slices: { '1g.6gb': 4 }, replicas: 2 },
    },
    changed: { layouts: [{}, { '1g.6gb': 4 }], slices: { '2g.12gb': 2 }, replicas: 2, renameShares: false },
  },
  SharedPoolProps: { declare: within(sharedPool), changed: { replicas: 2, renameShares: false } },
  RetainedConfig: {
    declare: within((cluster, config) => migPool(cluster, { slices: { '4g.24gb': 1 }, retainedConfigs: [config] })),
    needs: {
      layouts: { layouts: [{ '1g.6gb': 4 }, {}] },
      slices: { slices: { '1g.6gb': 4 } },
      replicas: { replicas: 2 },
      renameShares: { replicas: 2 },
      mps: { replicas: 2 },
    },
    changed: { layouts: [{}, { '1g.6gb': 4 }], slices: { '2g.12gb': 2 }, replicas: 3, renameShares: false, mps: true },
  },
  NodeSize: {
    declare: (nodeSize) => pool({ nodeSize }),
    usual: { cpu: 8, memory: Size.gibibytes(8) },
    changed: { cpu: 16, memory: Size.gibibytes(16) },
  },
  NodeTaint: {
    declare: (taint) => pool({ extraNodeTaints: [taint] }),
    usual: TAINT,
    changed: { key: 'example.com/b', value: 'y', effect: TaintEffect.NO_EXECUTE },
  },
  ExistingNodesOptions: {
    declare: (options) => pool({ nodes: Nodes.existing(options) }),
    usual: { count: 1, labels: { rack: 'a' }, taints: [TAINT] },
    changed: { count: 2, labels: { rack: 'b' }, taints: [{ ...TAINT, value: 'y' }] },
  },
  KarpenterNodesOptions: {
    declare: karpenter,
    needs: { instanceFamilies: { instanceTypes: [], instanceFamilies: ['g6'] } },
    changed: {
      instanceTypes: ['g6.2xlarge'],
      maxNodes: 3,
      nodeClass: { ...NODE_CLASS, name: 'other' },
      instanceFamilies: ['g6', 'gr6'],
      requirements: { 'karpenter.sh/capacity-type': ['spot'] },
      startupTaints: [TAINT],
    },
  },
  NodeClassReference: {
    declare: (nodeClass) => karpenter({ nodeClass }),
    usual: NODE_CLASS,
    changed: { group: 'eks.amazonaws.com', kind: 'NodeClass', name: 'other' },
  },
  CustomGpuModelProps: {
    declare: custom,
    changed: {
      name: 'X2',
      memoryGb: 64,
      mig: GEOMETRY,
      mpsMaxReplicas: 7,
      productLabels: ['NVIDIA-X1'],
      resourceName: 'example.com/npu',
    },
  },
  CustomMigGeometry: {
    declare: (mig) => custom({ mig }),
    usual: GEOMETRY,
    changed: { computeSlices: 3, memorySlices: 8, profiles: [PROFILE, { name: '2g.16gb', memorySlices: 2 }] },
  },
  CustomMigProfile: {
    declare: (profile) => custom({ mig: { ...GEOMETRY, profiles: [profile] } }),
    usual: PROFILE,
    changed: { name: '1g.7gb', memorySlices: 2, maxInstances: 1 },
  },
  GrantOptions: {
    declare: within((cluster, options) => {
      const holder = team(cluster, 'team', { extraNamespaces: ['team-dev'] });
      nics(cluster).grant(holder, { gpus: 2, split: { 'team': { gpus: 1 }, 'team-dev': { gpus: 1 } }, ...options });
      sharedPool(cluster).grant(holder, { shares: 1, split: { team: { shares: 1 } } });
    }),
    needs: {
      extraResources: { split: { team: { gpus: 2, extraResources: { [NIC]: 1 } } }, extraResources: { [NIC]: 1 } },
    },
    changed: { extraResources: { [NIC]: 2 }, isDefault: true, split: { team: { gpus: 2 } } },
  },
  GrantPart: {
    declare: within((cluster, part) => {
      const all = part.shares ? { shares: 2 } : { gpus: 1, slices: { '1g.6gb': 2 }, extraResources: { [NIC]: 2 } };
      const holder = team(cluster, 'team', { extraNamespaces: ['team-dev'] });
      poolFor(cluster, part).grant(holder, { ...all, split: { team: part } } as any);
    }),
    usual: { slices: { '1g.6gb': 1 } },
    needs: { shares: { slices: undefined, shares: 1 } },
    changed: { gpus: 1, shares: 2, slices: { '1g.6gb': 2 }, extraResources: { [NIC]: 1 } },
  },
  WholeGpuGrantOptions: {
    declare: within((cluster, options) => wholePool(cluster).grant(team(cluster), options)),
    usual: { gpus: 2 },
    changed: { gpus: 3, guaranteed: 1 },
  },
  SharedGrantOptions: {
    declare: within((cluster, options) => sharedPool(cluster).grant(team(cluster), options)),
    usual: { shares: 2 },
    changed: { shares: 3, guaranteed: 1 },
  },
  MigGrantOptions: {
    declare: within((cluster, options) => migPool(cluster, MIXED).grant(team(cluster), options)),
    usual: { slices: { '1g.6gb': 2 } },
    needs: { guaranteedGpus: { gpus: 1 } },
    changed: { gpus: 1, guaranteed: { '1g.6gb': 1 }, guaranteedGpus: 1, slices: { '1g.6gb': 3 } },
  },
  GroupGrantOptions: {
    declare: within((cluster, options) => {
      const pools = ['a', 'b'].map((name) => poolFor(cluster, options, name));
      new PoolGroup(cluster, 'group', { pools }).grant(team(cluster), options);
    }),
    usual: { gpus: 1, slices: { '1g.6gb': 2 } },
    needs: { shares: { gpus: undefined, slices: undefined, shares: 1 } },
    changed: { gpus: 2, guaranteed: 1, guaranteedSlices: { '1g.6gb': 1 }, shares: 2, slices: { '1g.6gb': 3 } },
  },
  PoolGroupProps: {
    declare: within((cluster, { pools }) => {
      const group = { pools: pools.map((name: string) => wholePool(cluster, name)) };
      new PoolGroup(cluster, 'group', group).grant(team(cluster), { gpus: 2 });
    }),
    usual: { pools: ['a', 'b'] },
    changed: { pools: ['b', 'a'] },
  },
  GpuLoanProps: {
    declare: within((cluster, props) => {
      const pools = ['a', 'b'].map((name) => poolFor(cluster, props, name));
      const tenants = ['x', 'y'].map((name) => team(cluster, name, { extraNamespaces: [`${name}-dev`] }));
      new GpuLoan(cluster, 'loan', { ...props, pool: pools[props.pool], tenant: tenants[props.tenant] });
    }),
    usual: { ...PERIOD, pool: 0, tenant: 0, slices: { '1g.6gb': 1 } },
    needs: { shares: { slices: undefined, shares: 1 } },
    changed: {
      pool: 1,
      tenant: 1,
      reason: 'deadline',
      from: '2039-01-01T00:00:00Z',
      until: '2041-01-01T00:00:00Z',
      namespace: 'x-dev',
      gpus: 1,
      shares: 2,
      slices: { '1g.6gb': 2 },
      extraResources: { [NIC]: 1 },
    },
  },
  PriorityLevelProps: {
    declare: within((cluster, props) => new PriorityLevel(cluster, 'high', props)),
    usual: { value: 5 },
    changed: { value: 6, existing: true, preemptionPolicy: PreemptionPolicy.NEVER },
  },
  GpuQueueingProps: {
    declare: within((cluster, { pools, ...props }) => {
      const [first] = ['a', 'b'].map((name) => wholePool(cluster, name));
      new GpuQueueing(cluster, 'queues', { ...props, pools: pools && [first] });
    }),
    changed: {
      maxTerminationGrace: Duration.seconds(77),
      pools: true,
      priorities: { high: 5 },
      unrationedResources: [NIC],
    },
  },
  GpuMonitoringProps: {
    declare: (props) => {
      const cluster = held({});
      new GpuMonitoring(cluster, 'monitoring', props);
      return cluster;
    },
    changed: {
      dashboard: false,
      dashboardLabels: { board: 'gpu' },
      disabledAlerts: ['GpuMigChangeFailed'],
      extraMetrics: { DCGM_FI_DEV_FAN_SPEED: 'gauge' },
      idleAfter: Duration.minutes(7),
      namespace: 'monitoring',
      prometheusLabels: { release: 'prom' },
      prometheusOperator: false,
      refusalBurst: 7,
      residueMemory: Size.mebibytes(7),
      runbookUrl: 'https://wiki.example.com/gpu',
    },
  },
  Calls: {
    declare: within((cluster, calls) => {
      const [holder, lent, queues] = [team(cluster), wholePool(cluster), new GpuQueueing(cluster, 'queues')];
      lent.grant(holder, { gpus: 1 });
      const closed = team(cluster, 'staged', { adoption: { network: false } });
      Object.values<any>(calls).forEach((call) => call({ cluster, holder, pool: lent, queues, closed }));
    }),
    changed: {
      'GpuCluster.acknowledge': ({ cluster }: any) => cluster.acknowledge('pool-oversubscribed', 'known'),
      'Pool.acknowledge': ({ pool: one }: any) => one.acknowledge('pool-oversubscribed', 'known'),
      'GpuTenant.acknowledge': ({ holder }: any) => holder.acknowledge('pool-oversubscribed', 'known'),
      'GpuTenant.allowIngressFrom': ({ holder }: any) =>
        holder.allowIngressFrom(NetworkPeer.namespace('a'), [Port.tcp(1)]),
      'GpuTenant.allowEgressTo': ({ closed }: any) => closed.allowEgressTo(NetworkPeer.namespace('a')),
      'GpuQueueing.weigh': ({ queues, holder }: any) => queues.weigh(holder, 2),
      'GpuQueueing.addDefaultQueue': ({ queues, holder }: any) => queues.addDefaultQueue(holder),
    },
  },
};
