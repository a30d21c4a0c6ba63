// Three teams hold caps of 10 on 8 GPUs, and two of them are sure of a part. One divides its grant between two
// namespaces.
import { App, Size } from 'cdk8s';
import { GpuCluster, GpuModel, GpuTenant, Nodes, WholeGpuPool } from 'cdk8s-gpu-tenancy';

export const app = new App();
const cluster = new GpuCluster(app, 'cluster', { kubernetesVersion: '1.34' });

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

// The others can hold 4 + 2, which leaves 2.
const search = new GpuTenant(cluster, 'search', { adminGroups: ['search'], extraNamespaces: ['search-dev'], quota });
pool.grant(search, { gpus: 4, guaranteed: 2, split: { 'search': { gpus: 3 }, 'search-dev': { gpus: 1 } } });

const speech = new GpuTenant(cluster, 'speech', { adminGroups: ['speech'], quota });
pool.grant(speech, { gpus: 4, guaranteed: 2 });

const research = new GpuTenant(cluster, 'research', { adminGroups: ['research'], quota });
pool.grant(research, { gpus: 2 });
pool.acknowledge('pool-oversubscribed', 'research runs on what the product teams leave idle');

app.synth();
