// Programs written against release 0.1.0, which between them use every kind of object.
// This folder holds what that release made of them.
import { App, Size } from 'cdk8s';
import {
  Allocation,
  CpuPool,
  Enforcement,
  GpuCluster,
  GpuModel,
  GpuMonitoring,
  GpuQueueing,
  GpuTenant,
  Isolation,
  IsolatedGpuTenant,
  MigPartitionedPool,
  NetworkPeer,
  Nodes,
  PodSecurity,
  Port,
  SharedMpsPool,
  SharedTimeSlicedPool,
  TaintEffect,
  WholeGpuPool,
} from 'cdk8s-gpu-tenancy';

const L4 = { gpu: GpuModel.L4, gpusPerNode: 4 };
const NODE_CLASS = { group: 'karpenter.k8s.aws', kind: 'EC2NodeClass', name: 'gpu' };

function team(cluster: GpuCluster, name: string, props = {}) {
  return new GpuTenant(cluster, name, { adminGroups: [name], ...props });
}

function company(app: App) {
  const cluster = new GpuCluster(app, 'company', { kubernetesVersion: '1.34', poolRuntimeHandler: 'runc' });
  new IsolatedGpuTenant(cluster, 'fraud', {
    adminGroups: ['fraud'],
    gpu: GpuModel.H100_80GB,
    gpusPerNode: 8,
    nodes: Nodes.named(['h100-1']),
  });
  const search = team(cluster, 'search', {
    trustDomain: 'staff',
    viewerGroups: ['auditors'],
    quota: { cpu: 64, memory: Size.gibibytes(256) },
  });
  const ads = team(cluster, 'ads', { trustDomain: 'staff', podSecurity: PodSecurity.RESTRICTED, allowNodePorts: true });
  const lab = team(cluster, 'lab', {
    extraNamespaces: ['lab-dev'],
    extraClusterRoles: ['ray'],
    allowedCapabilities: ['IPC_LOCK'],
  });

  const training = new WholeGpuPool(cluster, 'training', {
    ...L4,
    nodes: Nodes.named(['l4-1', 'l4-2']),
    extraResources: { 'rdma/hca': 2 },
  });
  training.grant(search, { gpus: 2, isDefault: true, extraResources: { 'rdma/hca': 1 } });
  training.grant(ads, { gpus: 2 });
  training.grant(lab, { gpus: 4, split: { 'lab': { gpus: 3 }, 'lab-dev': { gpus: 1 } } });
  const spare = new WholeGpuPool(cluster, 'spare', { ...L4, nodes: Nodes.manifests(['spare-1']) });
  spare.grant(search, { gpus: 2 });
  spare.grant(ads, { gpus: 2 });
  new MigPartitionedPool(cluster, 'inference', {
    gpu: GpuModel.A100_80GB,
    gpusPerNode: 2,
    nodes: Nodes.named(['a100-1']),
    slices: { '3g.40gb': 1, '2g.20gb': 1, '1g.10gb': 2 },
  }).grant(search, { slices: { '1g.10gb': 4 } });
  const dev = new SharedTimeSlicedPool(cluster, 'dev', {
    ...L4,
    nodes: Nodes.provisioned(1),
    replicas: 4,
    retainedConfigs: [{ replicas: 2 }],
  });
  dev.grant(search, { shares: 8 });
  dev.grant(ads, { shares: 8 });
  ads.allowEgressTo(NetworkPeer.tenant(search), [Port.tcp(8443)]);
  search.allowEgressTo(NetworkPeer.internet(), [Port.tcp(443)]);
  new GpuMonitoring(cluster, 'monitoring', { dashboard: false });
  return cluster;
}

function adopting(app: App) {
  const cluster = new GpuCluster(app, 'adopting', { kubernetesVersion: '1.34', labels: { owner: 'platform' } });
  const taints = [{ key: 'dedicated', value: 'gpu', effect: TaintEffect.NO_SCHEDULE }];
  const old = new WholeGpuPool(cluster, 'old', {
    ...L4,
    nodes: Nodes.existing({ count: 1, labels: { rack: 'old' }, taints }),
  });
  const burst = new WholeGpuPool(cluster, 'burst', {
    ...L4,
    nodes: Nodes.karpenter({ maxNodes: 2, nodeClass: NODE_CLASS, instanceTypes: ['g6.12xlarge'] }),
  });
  old.grant(
    team(cluster, 'legacy', {
      adoption: { admission: Enforcement.WARN, podSecurity: Enforcement.WARN, network: false },
    }),
    { gpus: 2 },
  );
  burst.grant(team(cluster, 'external', { createNamespace: false }), { gpus: 4 });
  return cluster;
}

function queued(app: App) {
  const cluster = new GpuCluster(app, 'queued', { kubernetesVersion: '1.34', mutation: true });
  const pool = new WholeGpuPool(cluster, 'batch', { ...L4, nodes: Nodes.named(['l4-1', 'l4-2']) });
  const vision = team(cluster, 'vision', { trustDomain: 'research', isolation: Isolation.NODE });
  pool.grant(vision, { gpus: 8, guaranteed: 4 });
  pool.grant(team(cluster, 'speech', { trustDomain: 'research' }), { gpus: 8, guaranteed: 4 });
  new CpuPool(cluster, 'heads', { nodes: Nodes.named(['cpu-1']) }).grant(vision);
  new GpuQueueing(cluster, 'queues', { priorities: { urgent: 100 } });
  return cluster;
}

function dra(app: App) {
  const cluster = new GpuCluster(app, 'dra', { kubernetesVersion: '1.34', allocation: Allocation.DRA });
  const pool = new WholeGpuPool(cluster, 'pool', { ...L4, nodes: Nodes.named(['l4-1']) });
  ['red', 'blue'].forEach((name) => pool.grant(team(cluster, name), { gpus: 2 }));
  return cluster;
}

function outsized(app: App) {
  const cluster = new GpuCluster(app, 'outsized', { kubernetesVersion: '1.34', openShift: true });
  const api = team(cluster, 'api');
  // Two pools of one resource give each a priority class, and this one's name passes 63 characters.
  for (const name of ['mps', 'mps-with-a-name-too-long-for-the-label-of-a-priority-class']) {
    new SharedMpsPool(cluster, name, { ...L4, nodes: Nodes.named([`${name}-1`]), replicas: 4 }).grant(api, {
      shares: 4,
    });
  }
  const extraNamespaces = Array.from({ length: 32 }, (_, index) => `c${index}`);
  const course = new GpuTenant(cluster, 'course', { extraNamespaces });
  api.allowIngressFrom(NetworkPeer.tenant(course), [Port.tcp(8443)]);
  return cluster;
}

export const DECLARATIONS = { company, adopting, queued, dra, outsized };
