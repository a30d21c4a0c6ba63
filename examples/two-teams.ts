// Two teams that do not trust each other, each with a 4-GPU node of its own.
import { App, Chart } from 'cdk8s';
import { GpuCluster, GpuModel, IsolatedGpuTenant, Nodes } from 'cdk8s-gpu-tenancy';
import * as kplus from 'cdk8s-plus-28';

export const app = new App();
const cluster = new GpuCluster(app, 'cluster', { kubernetesVersion: '1.34' });

for (const [team, node] of [
  ['team-a', 'gpu-1'],
  ['team-b', 'gpu-2'],
]) {
  const tenant = new IsolatedGpuTenant(cluster, team, {
    adminGroups: [team],
    gpu: GpuModel.A100_80GB,
    gpusPerNode: 4,
    nodes: Nodes.named([node]),
  });

  const workloads = new Chart(app, team, { namespace: tenant.namespace });
  const training = new kplus.Job(workloads, 'training', {
    metadata: { name: `${team}-training` },
    containers: [{ image: 'pytorch/pytorch:2.5.1-cuda12.4-cudnn9-runtime', securityContext: { user: 1000 } }],
  });
  tenant.place(training, { count: 2 });
}

app.synth();
