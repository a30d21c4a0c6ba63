// OpenShift, whose operators come from its catalogue. docs/openshift.md has every step from a new cluster.
import { App } from 'cdk8s';
import { GpuCluster, GpuModel, GpuTenant, MigPartitionedPool, NetworkPeer, Nodes, Port } from 'cdk8s-gpu-tenancy';

export const app = new App();
const cluster = new GpuCluster(app, 'openshift', {
  kubernetesVersion: '1.34',
  openShift: true,
  operatorNamespace: 'nvidia-gpu-operator',
  operator: { driver: { version: '580.173.02' } },
});

const slices = new MigPartitionedPool(cluster, 'slices', {
  gpu: GpuModel.H100_80GB,
  gpusPerNode: 2,
  nodes: Nodes.named(['worker-1']),
  slices: { '3g.40gb': 2 },
});

for (const name of ['claims', 'search']) {
  const tenant = new GpuTenant(cluster, name, {
    adminGroups: [name],
    // The declaration sets the Pod Security labels, so OpenShift is to leave them alone.
    namespaceLabels: { 'security.openshift.io/scc.podSecurityLabelSync': 'false' },
  });
  slices.grant(tenant, { slices: { '3g.40gb': 2 } });
  tenant.allowIngressFrom(NetworkPeer.namespace('openshift-ingress'), [Port.tcp(8000)]);
}

app.synth();
