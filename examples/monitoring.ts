// Alerts, use per tenant and a dashboard, for a cluster that runs kube-prometheus-stack.
import { App, Duration } from 'cdk8s';
import {
  GpuCluster,
  GpuModel,
  GpuMonitoring,
  GpuTenant,
  IsolatedGpuTenant,
  MigPartitionedPool,
  Nodes,
  SharedTimeSlicedPool,
} from 'cdk8s-gpu-tenancy';

export const app = new App();
const cluster = new GpuCluster(app, 'cluster', { kubernetesVersion: '1.34' });

// It covers what is declared after it too.
new GpuMonitoring(cluster, 'monitoring', {
  prometheusLabels: { release: 'kube-prometheus-stack' },
  runbookUrl: 'https://wiki.example.com/gpu/monitoring',
  idleAfter: Duration.hours(4),
});

new IsolatedGpuTenant(cluster, 'fraud', {
  adminGroups: ['fraud'],
  gpu: GpuModel.H100_80GB,
  gpusPerNode: 8,
  nodes: Nodes.named(['h100-1']),
});

const inference = new MigPartitionedPool(cluster, 'inference', {
  gpu: GpuModel.A100_80GB,
  gpusPerNode: 2,
  nodes: Nodes.named(['a100-1']),
  slices: { '1g.10gb': 7 },
});
const dev = new SharedTimeSlicedPool(cluster, 'dev', {
  gpu: GpuModel.L4,
  gpusPerNode: 2,
  nodes: Nodes.named(['l4-1']),
  replicas: 4,
});

for (const name of ['search', 'speech']) {
  const tenant = new GpuTenant(cluster, name, { adminGroups: [name], trustDomain: 'staff' });
  inference.grant(tenant, { slices: { '1g.10gb': 7 } });
  dev.grant(tenant, { shares: 4 });
}

app.synth();
