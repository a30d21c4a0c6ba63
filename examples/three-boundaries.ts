// The same two teams, kept apart in three ways: per pod, per team and per cluster.
import { App } from 'cdk8s';
import { GpuCluster, GpuModel, GpuTenant, IsolatedGpuTenant, Isolation, Nodes, WholeGpuPool } from 'cdk8s-gpu-tenancy';

export const app = new App();
const kubernetesVersion = '1.34';
const hardware = { gpu: GpuModel.H100_80GB, gpusPerNode: 4 };
const teams = [
  { name: 'trading', node: 'gpu-1', region: 'eu-west' },
  { name: 'research', node: 'gpu-2', region: 'us-east' },
];

// Per pod: they share the nodes, and each pod has GPUs of its own.
const perPod = new GpuCluster(app, 'per-pod', { kubernetesVersion });
const shared = new WholeGpuPool(perPod, 'shared', { ...hardware, nodes: Nodes.named(teams.map(({ node }) => node)) });
for (const { name } of teams) {
  shared.grant(new GpuTenant(perPod, name, { adminGroups: [name], isolation: Isolation.DEVICE }), { gpus: 4 });
}

// Per team: they share the control plane, and each has a node of its own. Trading's pods also run in Kata VMs.
const perTeam = new GpuCluster(app, 'per-team', { kubernetesVersion });
for (const { name, node } of teams) {
  new IsolatedGpuTenant(perTeam, name, {
    adminGroups: [name],
    ...hardware,
    nodes: Nodes.named([node]),
    sandboxRuntimeClass: name === 'trading' ? 'kata-qemu-nvidia-gpu' : undefined,
  });
}

// Per cluster: they share nothing, and each stays in its region.
for (const { name, node, region } of teams) {
  const own = new GpuCluster(app, `${name}-only`, { kubernetesVersion, region });
  new IsolatedGpuTenant(own, name, {
    adminGroups: [name],
    isolation: Isolation.CLUSTER,
    region,
    ...hardware,
    nodes: Nodes.named([node]),
  });
}

app.synth();
