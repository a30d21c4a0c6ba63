// Time-slicing isolates nothing, so only tenants of one trust domain share these GPUs.
import { App, Chart } from 'cdk8s';
import { GpuCluster, GpuModel, GpuTenant, Nodes, SharedTimeSlicedPool } from 'cdk8s-gpu-tenancy';
import * as kplus from 'cdk8s-plus-28';

export const app = new App();
const cluster = new GpuCluster(app, 'cluster', { kubernetesVersion: '1.34' });

const dev = new SharedTimeSlicedPool(cluster, 'dev', {
  gpu: GpuModel.L4,
  gpusPerNode: 2,
  nodes: Nodes.named(['l4-1']),
  replicas: 4,
});

const vision = new GpuTenant(cluster, 'vision', { adminGroups: ['vision'], trustDomain: 'staff' });
const language = new GpuTenant(cluster, 'language', { adminGroups: ['language'], trustDomain: 'staff' });
dev.grant(vision, { shares: 4 });
dev.grant(language, { shares: 4 });

const workloads = new Chart(app, 'vision', { namespace: vision.namespace });
const notebook = new kplus.Pod(workloads, 'notebook', {
  metadata: { name: 'notebook' },
  containers: [{ image: 'jupyter/base-notebook:python-3.11', securityContext: { user: 1000 } }],
});
vision.place(notebook);

app.synth();
