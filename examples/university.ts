// A university's bare-metal cluster, half-way through adoption: one lab is enforced, one is still being brought into
// line.
import { App } from 'cdk8s';
import {
  Enforcement,
  GpuCluster,
  GpuModel,
  GpuTenant,
  Isolation,
  NetworkPeer,
  Nodes,
  Port,
  SharedTimeSlicedPool,
  TaintEffect,
  WholeGpuPool,
} from 'cdk8s-gpu-tenancy';

export const app = new App();
const cluster = new GpuCluster(app, 'campus', {
  kubernetesVersion: '1.34',
  dns: [NetworkPeer.kubeDns(), NetworkPeer.nodeLocalDns('10.96.0.10')],
});

// These nodes were labelled and tainted years ago, and job scripts rely on both.
const research = new WholeGpuPool(cluster, 'research', {
  gpu: GpuModel.A100_80GB,
  gpusPerNode: 4,
  nodes: Nodes.existing({
    count: 4,
    labels: { 'hpc.example.edu/partition': 'research' },
    taints: [{ key: 'hpc.example.edu/partition', value: 'research', effect: TaintEffect.NO_SCHEDULE }],
  }),
  extraResources: { 'rdma/hca': 4 },
});

const teaching = new SharedTimeSlicedPool(cluster, 'teaching', {
  gpu: GpuModel.T4,
  gpusPerNode: 4,
  replicas: 4,
  nodes: Nodes.named(['teach-1', 'teach-2']),
  extraNodeLabels: { 'hpc.example.edu/partition': 'teaching' },
  tainted: false,
});
teaching.acknowledge('isolation-not-enforced', 'The course website runs on these nodes until the end of term.');

// Multi-node training over InfiniBand.
const vision = new GpuTenant(cluster, 'vision', {
  adminGroups: ['vision-lab'],
  extraClusterRoles: ['kubeflow-training-edit'],
  allowedCapabilities: ['IPC_LOCK'],
  allowedNetworkAttachments: ['network-operator/infiniband'],
});
research.grant(vision, { gpus: 12, extraResources: { 'rdma/hca': 12 } });
vision.allowEgressTo(NetworkPeer.cidr('10.40.0.0/24'), [Port.tcp(443)]); // the campus object store

// Its pipelines still mount host paths. They get warnings, and nothing is refused.
const genomics = new GpuTenant(cluster, 'genomics', {
  adminGroups: ['genomics-lab'],
  allowedVolumeTypes: ['nfs'],
  adoption: { admission: Enforcement.WARN, podSecurity: Enforcement.WARN, network: false, quota: false },
});
research.grant(genomics, { gpus: 4 });
genomics.acknowledge('isolation-not-enforced', 'The lab is moving its pipelines from host paths to NFS.');

// JupyterHub, whose own policies keep the students' servers apart. The students do share GPUs.
const course = new GpuTenant(cluster, 'ml-course', {
  adminGroups: ['ml-course-staff'],
  isolation: Isolation.NONE,
  allowInternalTraffic: false,
});
teaching.grant(course, { shares: 32 });
course.allowIngressFrom(NetworkPeer.namespace('ingress-nginx'), [Port.tcp(8000)]);
course.allowEgressTo(NetworkPeer.apiServer(['10.10.0.10/32']));
course.allowEgressTo(NetworkPeer.internet(), [Port.tcp(443)]);

app.synth();
