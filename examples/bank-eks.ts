// A bank on EKS: AWS's drivers, nodes from Karpenter, a mesh, and namespaces that the bank's own portal creates.
import { App, Size } from 'cdk8s';
import {
  CpuPool,
  GpuCluster,
  GpuModel,
  GpuStack,
  GpuTenant,
  IsolatedGpuTenant,
  NetworkPeer,
  Nodes,
  PodSecurity,
  Port,
  WholeGpuPool,
} from 'cdk8s-gpu-tenancy';

export const app = new App();
const region = 'eu-central-1';
const cluster = new GpuCluster(app, 'bank', { kubernetesVersion: '1.34', region, gpuStack: GpuStack.EXTERNAL });
cluster.acknowledge(
  'hardening-unverified',
  'Our node image makes the container toolkit ignore NVIDIA_VISIBLE_DEVICES in unprivileged containers.',
);

const machines = (instanceType: string, maxNodes: number): Nodes =>
  Nodes.karpenter({
    maxNodes,
    instanceTypes: [instanceType],
    nodeClass: { group: 'karpenter.k8s.aws', kind: 'EC2NodeClass', name: 'hardened' },
  });
const vpcEndpoints = NetworkPeer.cidr('10.64.8.0/24');

// Fraud models train with Ray over EFA, on nodes that no one else uses.
const fraud = new IsolatedGpuTenant(cluster, 'fraud', {
  adminGroups: ['fraud-ml'],
  viewerGroups: ['internal-audit'],
  region,
  extraClusterRoles: ['rayjob-editor-role'],
  allowedCapabilities: ['IPC_LOCK'],
  gpu: GpuModel.H100_80GB,
  gpusPerNode: 8,
  nodes: machines('p5.48xlarge', 2),
  extraResources: { 'vpc.amazonaws.com/efa': 32 },
});
// Ray heads live here, so that Karpenter can stop the GPU nodes between jobs.
new CpuPool(cluster, 'fraud-cpu', { nodes: machines('m7i.2xlarge', 3) }).grant(fraud);
fraud.allowIngressFrom(NetworkPeer.operator('kuberay', 'kuberay-operator'), [Port.tcp(8265)]);
fraud.allowEgressTo(NetworkPeer.eksPodIdentity());
fraud.allowEgressTo(vpcEndpoints, [Port.tcp(443)]);

// Document models are served inside the mesh. Istio's CNI plugin spares the sidecars NET_ADMIN.
const documents = new GpuTenant(cluster, 'documents', {
  adminServiceAccounts: [{ namespace: 'delivery', name: 'documents' }],
  viewerGroups: ['documents-ml', 'internal-audit'],
  region,
  createNamespace: false,
  namespaceLabels: { 'istio-injection': 'enabled' },
  podSecurity: PodSecurity.RESTRICTED,
  quota: { cpu: 96, memory: Size.gibibytes(512) },
});
new WholeGpuPool(cluster, 'inference', {
  gpu: GpuModel.L40S,
  gpusPerNode: 4,
  nodes: machines('g6e.12xlarge', 2),
}).grant(documents, { gpus: 8 });
documents.allowIngressFrom(NetworkPeer.namespace('istio-ingress'), [Port.tcp(8000)]);
documents.allowEgressTo(NetworkPeer.istio());
documents.allowEgressTo(NetworkPeer.eksPodIdentity());
documents.allowEgressTo(vpcEndpoints, [Port.tcp(443)]);

/** What the portal must set on the Namespace. */
export const documentsNamespace = documents.namespaceMetadata();

app.synth();
