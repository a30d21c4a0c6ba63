// Either team can use the whole node while the other is idle, and gets its own half back when it needs it.
import { App, Chart, Size } from 'cdk8s';
import { GpuCluster, GpuModel, GpuQueueing, GpuTenant, Nodes, WholeGpuPool } from 'cdk8s-gpu-tenancy';
import * as kplus from 'cdk8s-plus-28';

export const app = new App();
const cluster = new GpuCluster(app, 'cluster', { kubernetesVersion: '1.34' });
new GpuQueueing(cluster, 'queues', { priorities: { release: 100, sweep: -100 } });

const pool = new WholeGpuPool(cluster, 'h100', {
  gpu: GpuModel.H100_80GB,
  gpusPerNode: 8,
  nodes: Nodes.named(['h100-1']),
});

// Without these caps, a neighbour's pods could fill the node and leave no room for a guaranteed one.
const quota = {
  cpu: 32,
  memory: Size.gibibytes(256),
  memoryLimit: Size.gibibytes(256),
  ephemeralStorage: Size.tebibytes(1),
};

// Both namespaces draw on one queue.
const search = new GpuTenant(cluster, 'search', { adminGroups: ['search'], extraNamespaces: ['search-dev'], quota });
pool.grant(search, { gpus: 8, guaranteed: 4 });

const speech = new GpuTenant(cluster, 'speech', { adminGroups: ['speech'], quota });
pool.grant(speech, { gpus: 8, guaranteed: 4 });

const workloads = new Chart(app, 'search', { namespace: search.namespace });
const training = new kplus.Job(workloads, 'training', {
  metadata: { name: 'training' },
  containers: [{ image: 'pytorch/pytorch:2.5.1-cuda12.4-cudnn9-runtime', securityContext: { user: 1000 } }],
});
search.place(training, { count: 4, queuePriority: 'release' });

app.synth();
