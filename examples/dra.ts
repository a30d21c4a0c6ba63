// The same pools, grants and place() calls, handed out through Dynamic Resource Allocation.
import { App, Chart } from 'cdk8s';
import { Allocation, GpuCluster, GpuModel, GpuTenant, Nodes, WholeGpuPool } from 'cdk8s-gpu-tenancy';
import * as kplus from 'cdk8s-plus-28';

export const app = new App();
const cluster = new GpuCluster(app, 'cluster', { kubernetesVersion: '1.34', allocation: Allocation.DRA });

const training = new WholeGpuPool(cluster, 'h100', {
  gpu: GpuModel.H100_80GB,
  gpusPerNode: 8,
  nodes: Nodes.named(['h100-1']),
});
const serving = new WholeGpuPool(cluster, 'l4', { gpu: GpuModel.L4, gpusPerNode: 4, nodes: Nodes.named(['l4-1']) });

const search = new GpuTenant(cluster, 'search', { adminGroups: ['search'] });
training.grant(search, { gpus: 2 });
serving.grant(search, { gpus: 4 });

const speech = new GpuTenant(cluster, 'speech', { adminGroups: ['speech'] });
training.grant(speech, { gpus: 6 });

const workloads = new Chart(app, 'search', { namespace: search.namespace });
const tuning = new kplus.Job(workloads, 'tuning', {
  metadata: { name: 'tuning' },
  containers: [{ image: 'pytorch/pytorch:2.5.1-cuda12.4-cudnn9-runtime', securityContext: { user: 1000 } }],
});
search.place(tuning, { pool: training, count: 2 });

app.synth();
