// Whole GPUs on shared nodes. Research holds two pools that both advertise nvidia.com/gpu, and its quota holds for
// each.
import { App, Chart, Size } from 'cdk8s';
import { GpuCluster, GpuModel, GpuTenant, NetworkPeer, Nodes, Port, WholeGpuPool } from 'cdk8s-gpu-tenancy';
import * as kplus from 'cdk8s-plus-28';

export const app = new App();
const cluster = new GpuCluster(app, 'cluster', { kubernetesVersion: '1.34' });

const large = new WholeGpuPool(cluster, 'large', {
  gpu: GpuModel.H100_80GB,
  gpusPerNode: 8,
  nodes: Nodes.named(['h100-1']),
});
const small = new WholeGpuPool(cluster, 'small', { gpu: GpuModel.L4, gpusPerNode: 4, nodes: Nodes.provisioned(2) });

const research = new GpuTenant(cluster, 'research', {
  adminGroups: ['research'],
  viewerGroups: ['auditors'],
  quota: { cpu: 64, memory: Size.gibibytes(512), storage: Size.tebibytes(2), objects: { pods: 100 } },
});
large.grant(research, { gpus: 4 });
small.grant(research, { gpus: 2 });
research.allowEgressTo(NetworkPeer.internet(), [Port.tcp(443)]);

const ads = new GpuTenant(cluster, 'ads', { adminGroups: ['ads'] });
large.grant(ads, { gpus: 4 });
ads.allowIngressFrom(NetworkPeer.namespace('ingress-nginx'), [Port.tcp(8000)]);

const workloads = new Chart(app, 'research', { namespace: research.namespace });
const fineTune = new kplus.Job(workloads, 'fine-tune', {
  metadata: { name: 'fine-tune' },
  containers: [{ image: 'pytorch/pytorch:2.5.1-cuda12.4-cudnn9-runtime', securityContext: { user: 1000 } }],
});
research.place(fineTune, { pool: large, count: 2 });

app.synth();
