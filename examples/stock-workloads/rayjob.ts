// An isolated tenant that runs a RayJob.
//
// - KubeRay's chart ray-cluster needs no setting, but its tenant needs a ClusterRole of yours on rayclusters.
// - Ray's autoscaler also needs NetworkPeer.apiServer.
// - For a RayService, also open the operator's path to the serving port, 8000.
import { ApiObject, App, Chart } from 'cdk8s';
import { CpuPool, GpuCluster, GpuModel, IsolatedGpuTenant, NetworkPeer, Nodes, Port } from 'cdk8s-gpu-tenancy';

export function declareRayJob(cluster: GpuCluster): ApiObject {
  const forecasting = new IsolatedGpuTenant(cluster, 'forecasting', {
    adminGroups: ['forecasting'],
    extraClusterRoles: ['rayjob-editor-role'], // from KubeRay's chart; it does not aggregate to admin
    gpu: GpuModel.H100_80GB,
    gpusPerNode: 8,
    nodes: Nodes.provisioned(2),
  });
  // The head and the submitter run here, so that they keep no GPU node alive.
  new CpuPool(cluster, 'forecasting-cpu', { nodes: Nodes.provisioned(1) }).grant(forecasting);
  // The operator asks the head's dashboard for the job's status.
  forecasting.allowIngressFrom(NetworkPeer.operator('kuberay', 'kuberay-operator'), [Port.tcp(8265)]);

  const template = (name: string) => ({
    spec: { restartPolicy: 'Never', containers: [{ name, image: 'rayproject/ray:2.50.0-gpu' }] },
  });
  const job = new ApiObject(new Chart(App.of(cluster), 'forecast', { namespace: forecasting.namespace }), 'job', {
    apiVersion: 'ray.io/v1',
    kind: 'RayJob',
    spec: {
      entrypoint: 'python train.py',
      // Without this, KubeRay makes a submitter that is not placed. A NODE tenant refuses that, unless mutation is on.
      submitterPodTemplate: template('submitter'),
      rayClusterSpec: {
        headGroupSpec: { rayStartParams: {}, template: template('head') },
        workerGroupSpecs: [{ groupName: 'gpu', replicas: 2, rayStartParams: {}, template: template('worker') }],
      },
    },
  });
  forecasting.place(job, {
    count: 0,
    podTemplatePaths: ['/spec/submitterPodTemplate', '/spec/rayClusterSpec/headGroupSpec/template'],
  });
  forecasting.place(job, { count: 8, podTemplatePaths: ['/spec/rayClusterSpec/workerGroupSpecs/*/template'] });
  return job;
}
