// GKE with NVIDIA's GPU Operator. docs/gke.md has every step from an empty project.
import { App } from 'cdk8s';
import {
  GpuCluster,
  GpuModel,
  GpuTenant,
  Isolation,
  MigPartitionedPool,
  NetworkPeer,
  Nodes,
  SharedTimeSlicedPool,
} from 'cdk8s-gpu-tenancy';

export const app = new App();
const cluster = new GpuCluster(app, 'gke', {
  kubernetesVersion: '1.34',
  gke: true,
  dns: [NetworkPeer.gkeCloudDns(), NetworkPeer.nodeLocalDns()],
  operator: { pin: { version: 'v26.7.0' } },
});

const serving = new GpuTenant(cluster, 'serving', { adminGroups: ['serving@example.com'] });
new MigPartitionedPool(cluster, 'slices', {
  gpu: GpuModel.A100_40GB,
  gpusPerNode: 1,
  nodes: Nodes.provisioned(1),
  slices: { '3g.20gb': 2 },
}).grant(serving, { slices: { '3g.20gb': 2 } });
serving.allowEgressTo(NetworkPeer.gkeWorkloadIdentity());

const notebooks = new GpuTenant(cluster, 'notebooks', {
  adminGroups: ['research@example.com'],
  isolation: Isolation.NONE,
});
new SharedTimeSlicedPool(cluster, 'shares', {
  gpu: GpuModel.L4,
  gpusPerNode: 1,
  nodes: Nodes.provisioned(1),
  replicas: 4,
}).grant(notebooks, { shares: 4 });

app.synth();
