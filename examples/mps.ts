// MPS gives each share a fixed part of the GPU's memory, but one client's fault stops them all.
import { App, Chart } from 'cdk8s';
import { GpuCluster, GpuModel, GpuTenant, Nodes, SharedMpsPool } from 'cdk8s-gpu-tenancy';
import * as kplus from 'cdk8s-plus-28';

export const app = new App();
const cluster = new GpuCluster(app, 'cluster', { kubernetesVersion: '1.34' });

const serving = new SharedMpsPool(cluster, 'serving', {
  gpu: GpuModel.L40S,
  gpusPerNode: 1,
  nodes: Nodes.named(['l40s-1']),
  replicas: 6,
});
serving.acknowledge('mps-experimental', 'only batch scoring runs here, and it retries');

const ranking = new GpuTenant(cluster, 'ranking', { adminGroups: ['ranking'] });
serving.grant(ranking, { shares: 6 });

const workloads = new Chart(app, 'ranking', { namespace: ranking.namespace });
const scorer = new kplus.Deployment(workloads, 'scorer', {
  metadata: { name: 'scorer' },
  replicas: 3,
  containers: [{ image: 'vllm/vllm-openai:v0.11.0', securityContext: { user: 1000 } }],
});
ranking.place(scorer);

app.synth();
