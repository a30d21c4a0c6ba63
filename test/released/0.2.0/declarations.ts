// Programs written against release 0.2.0, which between them set every prop.
// This folder holds what that release made of them.
import { join } from 'path';
import { App, Duration, Size } from 'cdk8s';
import {
  Allocation,
  Cores,
  CpuPool,
  DrainBlocker,
  Enforcement,
  GpuCluster,
  GpuModel,
  GpuMonitoring,
  GpuQueueing,
  GpuStack,
  GpuTenant,
  GpuTenantProps,
  Isolation,
  IsolatedGpuTenant,
  MigPartitionedPool,
  MigPlanner,
  NetworkPeer,
  Nodes,
  PodSecurity,
  PoolGroup,
  Port,
  SharedMpsPool,
  SharedTimeSlicedPool,
  TaintEffect,
  TenantFile,
  WholeGpuPool,
} from 'cdk8s-gpu-tenancy';
import * as kplus from 'cdk8s-plus-28';

const L4 = { gpu: GpuModel.L4, gpusPerNode: 4 };
const A100 = { gpu: GpuModel.A100_80GB, gpusPerNode: 2 };

function team(cluster: GpuCluster, name: string, props: GpuTenantProps = {}) {
  return new GpuTenant(cluster, name, { adminGroups: [name], ...props });
}

/** Every kind of pool, of person and of exception. */
function fleet(app: App) {
  const cluster = new GpuCluster(app, 'fleet', {
    kubernetesVersion: '1.34',
    region: 'eu',
    poolRuntimeHandler: 'runc',
    operatorNamespace: 'nvidia',
    recordNamespace: 'platform',
    systemNamespaces: ['burn-in'],
    reservedTaints: ['example.com/infra'],
    defaultPriorityClass: 'normal',
    allowedPriorityClasses: ['low'],
    allowedRuntimeClasses: ['gvisor'],
    dns: [
      NetworkPeer.kubeDns(),
      NetworkPeer.nodeLocalDns('10.96.0.10'),
      NetworkPeer.dnsServer(NetworkPeer.cidr('10.0.0.53/32'), 5353),
    ],
    operator: {
      pin: { version: 'v26.7.0', digest: `sha256:${'a'.repeat(64)}` },
      driver: { version: '580.173.02' },
      toolkit: { version: 'v1.19.1' },
      rebootForMig: true,
      cdi: true,
      extraPluginConfigs: { legacy: { version: 'v1' } },
      extraMigConfigs: { legacy: [{ 'devices': 'all', 'mig-enabled': false }] },
      values: { driver: { rdma: { enabled: true } } },
    },
  });
  const ads = team(cluster, 'ads', {
    trustDomain: 'staff',
    podSecurity: PodSecurity.RESTRICTED,
    allowNodePorts: true,
    allowDelegation: false,
  });
  const search = team(cluster, 'search', {
    trustDomain: 'staff',
    region: 'eu',
    adminUsers: ['ann'],
    adminServiceAccounts: [{ name: 'deployer', namespace: 'ci' }],
    admins: [kplus.Group.fromName(cluster, 'on-call', 'on-call')],
    memberGroups: ['search-dev'],
    memberUsers: ['max'],
    members: [kplus.User.fromName(cluster, 'mia', 'mia')],
    viewerGroups: ['auditors'],
    viewerUsers: ['val'],
    viewerServiceAccounts: [{ name: 'dashboard' }],
    viewers: [kplus.User.fromName(cluster, 'vic', 'vic')],
    namespaceLabels: { 'istio-injection': 'enabled' },
    namespaceAnnotations: { 'example.com/name': 'Search' },
    quota: {
      cpu: Cores.of(kplus.Cpu.units(64)),
      memory: Size.gibibytes(256),
      memoryLimit: Size.gibibytes(512),
      ephemeralStorage: Size.gibibytes(100),
      storage: Size.tebibytes(1),
      objects: { pods: 200 },
      defaultCpuRequest: 0.25,
      defaultMemoryRequest: Size.mebibytes(256),
      defaultMemoryLimit: Size.gibibytes(2),
    },
  });
  const lab = team(cluster, 'lab', {
    extraNamespaces: ['lab-dev'],
    adminRole: 'lab-admin',
    extraClusterRoles: ['ray'],
    allowInternalTraffic: false,
    allowLoadBalancers: true,
    allowedCapabilities: ['IPC_LOCK', 'NET_RAW'],
    allowedCsiDrivers: ['nfs.csi.k8s.io'],
    allowedDeviceClasses: ['nic.example.com'],
    allowedDrainBlockers: [DrainBlocker.CORDON_TOLERATION, DrainBlocker.DAEMON_SET, DrainBlocker.LONG_GRACE_PERIOD],
    allowedExternalIps: ['192.0.2.1'],
    allowedNetworkAnnotations: ['cni.projectcalico.org/ipv4pools'],
    allowedNetworkAttachments: ['fabric/rdma'],
    allowedPriorityClasses: ['high'],
    allowedRuntimeAnnotations: ['io.katacontainers.config.hypervisor.default_memory'],
    allowedRuntimeClasses: ['kata'],
    allowedVolumeTypes: ['nfs'],
  });
  new IsolatedGpuTenant(cluster, 'fraud', {
    adminGroups: ['fraud'],
    ...A100,
    nodes: Nodes.named(['vm-1']),
    sandboxRuntimeClass: 'kata-qemu-nvidia-gpu',
  });

  const training = new WholeGpuPool(cluster, 'training', {
    ...L4,
    nodes: Nodes.named(['l4-1', 'l4-2']),
    extraResources: { 'rdma/hca': 2 },
  });
  training.grant(search, { gpus: 2, guaranteed: 2, isDefault: true, extraResources: { 'rdma/hca': 1 } });
  training.grant(lab, {
    gpus: 4,
    extraResources: { 'rdma/hca': 1 },
    split: { 'lab': { gpus: 3, extraResources: { 'rdma/hca': 1 } }, 'lab-dev': { gpus: 1 } },
  });
  // Its priority class would have a name of more than 63 characters.
  new WholeGpuPool(cluster, 'spare-with-a-name-too-long-for-the-label-of-a-priority-class', {
    ...L4,
    nodes: Nodes.manifests(['spare-1']),
    extraNodeLabels: { 'example.com/rack': 'b' },
    extraNodeTaints: [{ key: 'example.com/spot', effect: TaintEffect.PREFER_NO_SCHEDULE }],
  }).grant(search, { gpus: 2 });
  const inference = new MigPartitionedPool(cluster, 'inference', {
    ...A100,
    nodes: Nodes.named(['a100-1']),
    layouts: [{ '3g.40gb': 1, '1g.10gb': 3 }, {}],
    retainedConfigs: [{ slices: { '7g.80gb': 1 } }, { layouts: [{ '3g.40gb': 2 }, {}] }],
  });
  inference.grant(ads, { slices: { '1g.10gb': 2 }, guaranteed: { '1g.10gb': 1 }, gpus: 1, guaranteedGpus: 1 });
  const dev = new SharedTimeSlicedPool(cluster, 'dev', {
    ...L4,
    nodes: Nodes.provisioned(1),
    replicas: 4,
    retainedConfigs: [{ replicas: 2, mps: true, renameShares: false }],
  });
  dev.grant(search, { shares: 8, guaranteed: 4 });
  dev.grant(ads, { shares: 8 });

  ads.allowEgressTo(NetworkPeer.tenant(search), [Port.tcp(8443)]);
  search.allowEgressTo(NetworkPeer.internet(['203.0.113.0/24']), [Port.tcp(443), kplus.NetworkPolicyPort.udp(443)]);
  search.allowEgressTo(NetworkPeer.istio());
  search.allowIngressFrom(NetworkPeer.namespace('ingress', { app: 'gateway' }), [Port.tcp(8000, 8010)]);
  lab.acknowledge('net-admin-weakens-network', 'it captures its own traffic');
  lab.allowEgressTo(NetworkPeer.apiServer(['10.0.0.1/32']));
  lab.allowEgressTo(NetworkPeer.linkerd());
  lab.allowEgressTo(kplus.NetworkPolicyIpBlock.ipv4(cluster, 'storage', '10.9.0.0/16'));
  lab.allowIngressFrom(NetworkPeer.operator('ray-system', 'kuberay-operator'));
  lab.allowIngressFrom(NetworkPeer.cidr('10.8.0.0/16', ['10.8.1.0/24']), [Port.udp(4791, 4792)]);
  new GpuMonitoring(cluster, 'monitoring', {
    namespace: 'monitoring',
    prometheusLabels: { release: 'prometheus' },
    dashboardLabels: { dashboard: 'gpu' },
    runbookUrl: 'https://example.com/runbooks',
    disabledAlerts: ['GpuReservedIdle'],
    idleAfter: Duration.hours(1),
    residueMemory: Size.mebibytes(512),
    refusalBurst: 5,
    extraMetrics: { DCGM_FI_DEV_FAN_SPEED: 'gauge' },
  });
  return cluster;
}

/** Groups and queues, with mutation. */
function grouped(app: App) {
  const cluster = new GpuCluster(app, 'grouped', {
    kubernetesVersion: '1.36',
    mutation: true,
    nodeLabelPrefix: 'example.com',
    nodeTaintPrefix: 'taints.example.com',
  });
  const batch = new WholeGpuPool(cluster, 'batch', { ...L4, nodes: Nodes.named(['l4-1', 'l4-2']) });
  const next = new WholeGpuPool(cluster, 'next', { ...L4, nodes: Nodes.none() });
  const [slices] = MigPlanner.plan(A100.gpu, { '3g.40gb': 2 }).layouts;
  const sliced = new MigPartitionedPool(cluster, 'sliced', { ...A100, nodes: Nodes.named(['a100-1']), slices });
  const any = new PoolGroup(cluster, 'any', { pools: [batch, next, sliced] });
  const shared = new SharedTimeSlicedPool(cluster, 'shared', { ...L4, nodes: Nodes.named(['l4-3']), replicas: 2 });

  const speech = team(cluster, 'speech', { trustDomain: 'research', quota: { cpu: 32 } });
  const vision = team(cluster, 'vision', {
    trustDomain: 'research',
    isolation: Isolation.NODE,
    extraNamespaces: ['vision-dev'],
  });
  any.grant(speech, {
    gpus: 8,
    guaranteed: 4,
    slices: { '3g.40gb': 2 },
    guaranteedSlices: { '3g.40gb': 1 },
    isDefault: true,
  });
  batch.grant(vision, { gpus: 8, guaranteed: 2, isDefault: true });
  sliced.grant(vision, { slices: { '3g.40gb': 2 } });
  new PoolGroup(cluster, 'notebooks', { pools: [shared] }).grant(vision, {
    shares: 4,
    split: { 'vision-dev': { shares: 4 } },
  });
  new CpuPool(cluster, 'heads', { nodes: Nodes.named(['cpu-1']) }).grant(vision, { isDefault: true });

  const queues = new GpuQueueing(cluster, 'queues', {
    pools: [any],
    priorities: { urgent: 100 },
    unrationedResources: ['example.com/licence'],
    maxTerminationGrace: Duration.minutes(5),
  });
  queues.weigh(vision, 2);
  queues.addDefaultQueue(speech);
  return cluster;
}

/** A running cluster on EKS, with a tenant at each stage of adoption. */
function migrating(app: App) {
  const cluster = new GpuCluster(app, 'migrating', {
    kubernetesVersion: '1.33',
    labels: { owner: 'platform' },
    disableResourceNameHashes: true,
    allowTolerationOnly: true,
    dns: [NetworkPeer.awsDns()],
    operator: { driverPreinstalled: true, toolkitPreinstalled: true, toolkit: { version: 'v1.17.8' } },
  });
  cluster.acknowledge('container-escape', 'the next image has the fix');
  const taints = [{ key: 'dedicated', value: 'gpu', effect: TaintEffect.NO_SCHEDULE }];
  const old = new WholeGpuPool(cluster, 'old', {
    ...L4,
    nodes: Nodes.existing({ count: 2, labels: { rack: 'old' }, taints }),
  });
  const open = new MigPartitionedPool(cluster, 'open', {
    ...A100,
    nodes: Nodes.provisioned(1),
    tainted: false,
    slices: { '3g.40gb': 2 },
    replicas: 2,
    renameShares: false,
  });
  const burst = new WholeGpuPool(cluster, 'burst', {
    ...L4,
    nodes: Nodes.karpenter({
      maxNodes: 2,
      nodeClass: { group: 'karpenter.k8s.aws', kind: 'EC2NodeClass', name: 'gpu' },
      instanceTypes: ['g6.12xlarge'],
      instanceFamilies: ['g6'],
      requirements: { 'karpenter.sh/capacity-type': ['spot'] },
      startupTaints: [{ key: 'node.cilium.io/agent-not-ready', value: 'true', effect: TaintEffect.NO_EXECUTE }],
    }),
  });
  const external = team(cluster, 'external', { createNamespace: false });
  burst.grant(external, { gpus: 4 });
  external.allowEgressTo(NetworkPeer.eksPodIdentity());
  const stages = { unchecked: Enforcement.OFF, logged: Enforcement.AUDIT, warned: Enforcement.WARN };
  for (const [name, stage] of Object.entries(stages)) {
    const isStarted = stage !== Enforcement.OFF;
    old.grant(
      team(cluster, name, { adoption: { admission: stage, podSecurity: stage, network: isStarted, quota: isStarted } }),
      { gpus: 2 },
    );
  }
  const leaving = team(cluster, 'leaving', {
    suspended: true,
    isolation: Isolation.NONE,
    runtimeClass: 'gvisor',
    extraNamespaces: ['leaving-dev'],
  });
  open.grant(leaving, { slices: { '3g.40gb': 4 }, split: { leaving: { slices: { '3g.40gb': 4 } } } });
  return cluster;
}

/** GKE's own GPU stack, with rules that only warn. */
function hosted(app: App) {
  const cluster = new GpuCluster(app, 'hosted', {
    kubernetesVersion: '1.32',
    gke: true,
    gpuStack: GpuStack.EXTERNAL,
    enforcement: Enforcement.WARN,
    dns: [NetworkPeer.gkeCloudDns()],
  });
  const custom = GpuModel.custom({
    name: 'X1',
    memoryGb: 40,
    mpsMaxReplicas: 16,
    productLabels: ['NVIDIA-X1'],
    mig: { computeSlices: 7, memorySlices: 8, profiles: [{ name: '3g.20gb', memorySlices: 4, maxInstances: 2 }] },
  });
  new MigPartitionedPool(cluster, 'slices', {
    gpu: custom,
    gpusPerNode: 1,
    nodes: Nodes.provisioned(1),
    slices: { '3g.20gb': 2 },
    resourceName: 'nvidia.com/gpu',
  });
  new TenantFile(cluster, 'tenants', { path: join(__dirname, 'tenants.yaml') });
  new GpuMonitoring(cluster, 'monitoring', { dashboard: false, prometheusOperator: false });
  return cluster;
}

/** DRA, for a tenant that has the cluster to itself. */
function claimed(app: App) {
  const cluster = new GpuCluster(app, 'claimed', {
    kubernetesVersion: '1.34',
    allocation: Allocation.DRA,
    dns: [NetworkPeer.azureDns()],
  });
  const bank = team(cluster, 'bank', { isolation: Isolation.CLUSTER });
  new WholeGpuPool(cluster, 'whole', { ...L4, nodes: Nodes.named(['l4-1']) }).grant(bank, { gpus: 2, isDefault: true });
  new MigPartitionedPool(cluster, 'sliced', {
    ...A100,
    nodes: Nodes.named(['a100-1']),
    slices: { '3g.40gb': 2 },
  }).grant(bank, { slices: { '3g.40gb': 2 } });
  bank.allowEgressTo(NetworkPeer.aksWorkloadIdentity(['198.51.100.0/24']));
  return cluster;
}

/** OpenShift and MPS, with a tenant of more than 32 namespaces. */
function campus(app: App) {
  const cluster = new GpuCluster(app, 'campus', {
    kubernetesVersion: '1.34',
    openShift: true,
    dns: [NetworkPeer.openShiftDns()],
  });
  const api = team(cluster, 'api');
  const mps = new SharedMpsPool(cluster, 'mps', {
    ...L4,
    nodes: Nodes.named(['l4-1']),
    replicas: 4,
    renameShares: false,
  });
  mps.acknowledge('mps-experimental', 'its jobs retry');
  mps.grant(api, { shares: 4 });
  const course = new GpuTenant(cluster, 'course', {
    extraNamespaces: Array.from({ length: 32 }, (_, index) => `c${index}`),
  });
  api.allowIngressFrom(NetworkPeer.tenant(course), [Port.tcp(8443)]);
  return cluster;
}

export const DECLARATIONS = { fleet, grouped, migrating, hosted, claimed, campus };
