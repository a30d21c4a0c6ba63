// EKS with Karpenter, and NVIDIA's GPU Operator on Amazon's own image. docs/eks.md has every step from an empty
// account.
import { ApiObject, App, Chart } from 'cdk8s';
import {
  GpuCluster,
  GpuModel,
  GpuTenant,
  Isolation,
  NetworkPeer,
  Nodes,
  SharedTimeSlicedPool,
  WholeGpuPool,
} from 'cdk8s-gpu-tenancy';

export const app = new App();
const cluster = new GpuCluster(app, 'eks', {
  kubernetesVersion: '1.34',
  // Amazon Linux comes with both, and the operator has no driver for it.
  operator: { pin: { version: 'v26.7.0' }, driverPreinstalled: true, toolkitPreinstalled: true },
});
cluster.acknowledge('hardening-unverified', 'The node class and the node group both harden the toolkit at boot.');

const clusterName = 'gpus';
const discovered = [{ tags: { 'karpenter.sh/discovery': clusterName } }];
const nodeClass = new ApiObject(new Chart(app, 'node-class'), 'gpu', {
  apiVersion: 'karpenter.k8s.aws/v1',
  kind: 'EC2NodeClass',
  metadata: { name: 'gpu' },
  spec: {
    role: `KarpenterNodeRole-${clusterName}`,
    amiSelectorTerms: [{ alias: 'al2023@latest' }],
    subnetSelectorTerms: discovered,
    securityGroupSelectorTerms: discovered,
    blockDeviceMappings: [{ deviceName: '/dev/xvda', ebs: { volumeSize: '200Gi', volumeType: 'gp3' } }],
    userData:
      '#!/bin/bash\nnvidia-ctk config --in-place --set accept-nvidia-visible-devices-envvar-when-unprivileged=false\n',
  },
});

const training = new GpuTenant(cluster, 'training', { adminGroups: ['training'] });
new WholeGpuPool(cluster, 'l40s', {
  gpu: GpuModel.L40S,
  gpusPerNode: 4,
  nodes: Nodes.karpenter({
    maxNodes: 2,
    instanceTypes: [],
    instanceFamilies: ['g6e'],
    nodeClass: { group: nodeClass.apiGroup, kind: nodeClass.kind, name: nodeClass.name },
  }),
}).grant(training, { gpus: 8 });
training.allowEgressTo(NetworkPeer.eksPodIdentity());

// Karpenter cannot foresee shares, so these nodes are a fixed group.
const notebooks = new GpuTenant(cluster, 'notebooks', { adminGroups: ['research'], isolation: Isolation.NONE });
new SharedTimeSlicedPool(cluster, 'shares', {
  gpu: GpuModel.L4,
  gpusPerNode: 1,
  nodes: Nodes.provisioned(1),
  replicas: 4,
}).grant(notebooks, { shares: 4 });

app.synth();
