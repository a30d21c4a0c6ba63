// A GB200 rack whose tenants join nodes into ComputeDomains. No such hardware has been met.
import { ApiObject, App, Chart } from 'cdk8s';
import { GpuCluster, GpuModel, GpuTenant, Nodes, WholeGpuPool } from 'cdk8s-gpu-tenancy';

export const app = new App();
const cluster = new GpuCluster(app, 'cluster', { kubernetesVersion: '1.34' });

const rack = new WholeGpuPool(cluster, 'rack', {
  gpu: GpuModel.GB200,
  gpusPerNode: 4,
  nodes: Nodes.provisioned(18),
  multiNodeNvLink: true,
});

const training = new GpuTenant(cluster, 'training', { adminGroups: ['training'] });
rack.grant(training, { gpus: 48 });
rack.grant(new GpuTenant(cluster, 'research', { adminGroups: ['research'] }), { gpus: 24 });

const workloads = new Chart(app, 'training', { namespace: training.namespace });
new ApiObject(workloads, 'domain', {
  apiVersion: 'resource.nvidia.com/v1beta1',
  kind: 'ComputeDomain',
  metadata: { name: 'pretrain' },
  spec: { numNodes: 0, channel: { resourceClaimTemplate: { name: 'pretrain-channel' } } },
});

const resources = { limits: { 'nvidia.com/gpu': 4 }, claims: [{ name: 'channel' }] };
const spec = {
  restartPolicy: 'Never',
  resourceClaims: [{ name: 'channel', resourceClaimTemplateName: 'pretrain-channel' }],
  containers: [{ name: 'rank', image: 'nvcr.io/nvidia/pytorch:25.10-py3', resources }],
};
new ApiObject(workloads, 'job', {
  apiVersion: 'batch/v1',
  kind: 'Job',
  metadata: { name: 'pretrain' },
  spec: { parallelism: 2, completions: 2, completionMode: 'Indexed', template: { spec } },
});
training.place(workloads);

app.synth();
