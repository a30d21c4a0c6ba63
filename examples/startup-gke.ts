// A start-up on GKE: Google's drivers, node pools that Terraform made, and `nvidia.com/gpu` as the name of everything.
import { App } from 'cdk8s';
import {
  GpuCluster,
  GpuModel,
  GpuStack,
  GpuTenant,
  Isolation,
  MigPartitionedPool,
  NetworkPeer,
  Nodes,
  Port,
  SharedTimeSlicedPool,
  TaintEffect,
  WholeGpuPool,
} from 'cdk8s-gpu-tenancy';

export const app = new App();
const cluster = new GpuCluster(app, 'startup', {
  kubernetesVersion: '1.34',
  gke: true,
  gpuStack: GpuStack.EXTERNAL,
  dns: [NetworkPeer.gkeCloudDns(), NetworkPeer.nodeLocalDns()],
});
cluster.acknowledge(
  'hardening-unverified',
  "GKE's device plugin hands out device files itself; our nodes run no NVIDIA container runtime.",
);

// GKE gives every GPU node pool the same taint, so only the label tells them apart.
const nodePool = (name: string, count: number): Nodes =>
  Nodes.existing({
    count,
    labels: { 'cloud.google.com/gke-nodepool': name },
    taints: [{ key: 'nvidia.com/gpu', value: 'present', effect: TaintEffect.NO_SCHEDULE }],
  });

const whole = new WholeGpuPool(cluster, 'l4', { gpu: GpuModel.L4, gpusPerNode: 2, nodes: nodePool('l4', 3) });
const slices = new MigPartitionedPool(cluster, 'a100-mig', {
  gpu: GpuModel.A100_40GB,
  gpusPerNode: 1,
  nodes: nodePool('a100-mig', 1),
  slices: { '1g.5gb': 7 },
});
const shares = new SharedTimeSlicedPool(cluster, 't4-shared', {
  gpu: GpuModel.T4,
  gpusPerNode: 1,
  nodes: nodePool('t4-shared', 2),
  replicas: 4,
});

const api = new GpuTenant(cluster, 'api', { adminGroups: ['backend@example.com'], allowLoadBalancers: true });
whole.grant(api, { gpus: 6, isDefault: true });
slices.grant(api, { slices: { '1g.5gb': 5 } });
api.allowIngressFrom(NetworkPeer.internet(), [Port.tcp(8000)]);

const notebooks = new GpuTenant(cluster, 'notebooks', {
  adminGroups: ['research@example.com'],
  isolation: Isolation.NONE,
});
shares.grant(notebooks, { shares: 8, isDefault: true });
slices.grant(notebooks, { slices: { '1g.5gb': 2 } });
notebooks.allowEgressTo(NetworkPeer.tenant(api), [Port.tcp(8000)]);

for (const tenant of [api, notebooks]) {
  tenant.allowEgressTo(NetworkPeer.gkeWorkloadIdentity());
  tenant.allowEgressTo(NetworkPeer.internet(), [Port.tcp(443)]);
}

/** For the model server's Helm chart. Its priority class counts the pod against the right pool. */
export const modelServer = api.placement({ count: 2 });

app.synth();
