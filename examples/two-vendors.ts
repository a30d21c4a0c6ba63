// AMD's cards beside NVIDIA's, and a tenant on both. No AMD card has been met.
import { App, Chart } from 'cdk8s';
import { GpuCluster, GpuModel, GpuTenant, Nodes, WholeGpuPool } from 'cdk8s-gpu-tenancy';
import * as kplus from 'cdk8s-plus-28';

export const app = new App();
const cluster = new GpuCluster(app, 'cluster', { kubernetesVersion: '1.34' });

const h100 = new WholeGpuPool(cluster, 'h100', {
  gpu: GpuModel.H100_80GB,
  gpusPerNode: 8,
  nodes: Nodes.provisioned(2),
});
const mi300x = new WholeGpuPool(cluster, 'mi300x', {
  gpu: GpuModel.MI300X,
  gpusPerNode: 8,
  nodes: Nodes.provisioned(2),
});
mi300x.acknowledge('stack-not-configured', "The DeviceConfig of AMD's operator tolerates gpu-tenancy/pool.");

const search = new GpuTenant(cluster, 'search', { adminGroups: ['search'] });
h100.grant(search, { gpus: 8, isDefault: true });
mi300x.grant(search, { gpus: 8 });
mi300x.grant(new GpuTenant(cluster, 'speech', { adminGroups: ['speech'] }), { gpus: 8 });

const workloads = new Chart(app, 'search', { namespace: search.namespace });
const server = new kplus.Deployment(workloads, 'server', {
  metadata: { name: 'server' },
  replicas: 2,
  containers: [{ image: 'rocm/vllm:rocm7.0.0_vllm_0.10.2_20251006', securityContext: { user: 1000 } }],
});
search.place(server, { pool: mi300x });

app.synth();
