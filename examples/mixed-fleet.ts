// A research institute's cluster with three GPU models, which keeps the labels, taints and habits that it already had.
import { App, Chart } from 'cdk8s';
import {
  Cores,
  GpuCluster,
  GpuModel,
  GpuQueueing,
  GpuTenant,
  Nodes,
  PoolGroup,
  TaintEffect,
  WholeGpuPool,
} from 'cdk8s-gpu-tenancy';
import * as kplus from 'cdk8s-plus-33';

export const app = new App();
// The notebook controller gives a pod a toleration for its accelerator, and no selector.
const cluster = new GpuCluster(app, 'institute', { kubernetesVersion: '1.34', allowTolerationOnly: true });

/** Discovery labels each node with its product, and the admins taint it with the same. */
function nodesWith(product: string, count: number): Nodes {
  const key = 'nvidia.com/gpu.product';
  return Nodes.existing({
    count,
    labels: { [key]: product },
    taints: [{ key, value: product, effect: TaintEffect.NO_SCHEDULE }],
  });
}

const roce = 'nvidia.com/roce_gdr';
const h100 = new WholeGpuPool(cluster, 'h100', {
  gpu: GpuModel.H100_80GB,
  gpusPerNode: 8,
  nodes: nodesWith('NVIDIA-H100-80GB-HBM3', 2),
  extraResources: { [roce]: 2 },
});
const a100 = new WholeGpuPool(cluster, 'a100', {
  gpu: GpuModel.A100_40GB,
  gpusPerNode: 4,
  nodes: nodesWith('NVIDIA-A100-SXM4-40GB', 1),
});
const l4 = new WholeGpuPool(cluster, 'l4', { gpu: GpuModel.L4, gpusPerNode: 4, nodes: nodesWith('NVIDIA-L4', 2) });

// Training waits its turn. Inference and notebooks start at once.
const queueing = new GpuQueueing(cluster, 'queues', { pools: [h100] });
const climate = new GpuTenant(cluster, 'climate', {
  adminGroups: ['climate-leads'],
  memberGroups: ['climate'],
  allowedCapabilities: ['IPC_LOCK'],
  allowedNetworkAttachments: ['network-operator/roce'],
});
h100.grant(climate, { gpus: 16, guaranteed: 16, extraResources: { [roce]: 4 } });
queueing.addDefaultQueue(climate);

// Eight GPUs, A100 or else L4.
const serving = new GpuTenant(cluster, 'serving', { adminGroups: ['serving'] });
new PoolGroup(cluster, 'inference', { pools: [a100, l4] }).grant(serving, { gpus: 8 });

const notebooks = new GpuTenant(cluster, 'notebooks', {
  adminGroups: ['instructors'],
  memberGroups: ['students'],
  namespaceAnnotations: { 'openshift.io/display-name': 'Course notebooks' },
  quota: { cpu: Cores.of(kplus.Cpu.units(32)) },
});
l4.grant(notebooks, { gpus: 4 });
l4.acknowledge('pool-oversubscribed', 'Notebooks may wait while inference overflows to these nodes.');

const chart = new Chart(app, 'workloads', { namespace: serving.namespace });
serving.place(new kplus.Deployment(chart, 'model', { replicas: 6, containers: [{ image: 'model-server' }] }));

app.synth();
