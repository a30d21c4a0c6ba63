import { App } from 'cdk8s';
import {
  GpuCluster,
  GpuModel,
  GpuTenant,
  IsolatedGpuTenant,
  MigPartitionedPool,
  Nodes,
  SharedTimeSlicedPool,
} from 'cdk8s-gpu-tenancy';

export const app = new App();
const cluster = new GpuCluster(app, 'prod', { kubernetesVersion: '1.34' });

new IsolatedGpuTenant(cluster, 'fraud', {
  adminGroups: ['fraud-ml'],
  gpu: GpuModel.H100_80GB,
  gpusPerNode: 8,
  nodes: Nodes.named(['h100-1', 'h100-2']),
});

const inference = new MigPartitionedPool(cluster, 'inference', {
  gpu: GpuModel.A100_80GB,
  gpusPerNode: 4,
  nodes: Nodes.named(['a100-1']),
  slices: { '3g.40gb': 1, '2g.20gb': 1, '1g.10gb': 2 },
});
const dev = new SharedTimeSlicedPool(cluster, 'dev', {
  gpu: GpuModel.L4,
  gpusPerNode: 2,
  nodes: Nodes.provisioned(3),
  replicas: 4,
});

const search = new GpuTenant(cluster, 'search', { adminGroups: ['search'], trustDomain: 'staff' });
inference.grant(search, { slices: { '1g.10gb': 4 } });
dev.grant(search, { shares: 8 });

app.synth();
