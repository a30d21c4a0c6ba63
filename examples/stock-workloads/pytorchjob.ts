// A tenant that trains on several nodes, over RDMA.
//
// - Recipes that use hostNetwork, privileged or a hostPath for /dev/infiniband are refused. Use a device plugin.
// - On EKS the resource is vpc.amazonaws.com/efa, and there is no network attachment.
import { ApiObject, App, Chart } from 'cdk8s';
import { GpuCluster, GpuModel, GpuTenant, Nodes, WholeGpuPool } from 'cdk8s-gpu-tenancy';

export function declarePyTorchJob(cluster: GpuCluster): ApiObject {
  const fabric = new WholeGpuPool(cluster, 'fabric', {
    gpu: GpuModel.H100_80GB,
    gpusPerNode: 8,
    nodes: Nodes.provisioned(2),
    extraResources: { 'rdma/hca': 8 },
  });
  const pretraining = new GpuTenant(cluster, 'pretraining', {
    adminGroups: ['pretraining'],
    // It comes with the training operator's Kubeflow overlay. For a standalone install, write a role on pytorchjobs.
    extraClusterRoles: ['kubeflow-training-edit'],
    allowedCapabilities: ['IPC_LOCK'], // RDMA locks memory
    allowedNetworkAttachments: ['network-operator/roce'],
  });
  fabric.grant(pretraining, { gpus: 16, extraResources: { 'rdma/hca': 16 } });

  const template = {
    metadata: { annotations: { 'k8s.v1.cni.cncf.io/networks': 'network-operator/roce' } },
    spec: {
      containers: [
        {
          name: 'pytorch',
          image: 'pytorch/pytorch:2.8.0-cuda12.8-cudnn9-runtime',
          securityContext: { capabilities: { add: ['IPC_LOCK'] } },
          volumeMounts: [{ name: 'shm', mountPath: '/dev/shm' }],
        },
      ],
      volumes: [{ name: 'shm', emptyDir: { medium: 'Memory' } }],
    },
  };
  const job = new ApiObject(new Chart(App.of(cluster), 'pretrain', { namespace: pretraining.namespace }), 'job', {
    apiVersion: 'kubeflow.org/v1',
    kind: 'PyTorchJob',
    spec: { pytorchReplicaSpecs: { Master: { replicas: 1, template }, Worker: { replicas: 1, template } } },
  });
  pretraining.place(job, {
    count: 8,
    extraResources: { 'rdma/hca': 8 },
    podTemplatePaths: ['/spec/pytorchReplicaSpecs/*/template'],
  });
  return job;
}
