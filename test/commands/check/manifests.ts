// A team's manifests, and platforms to try them on.
import { Yaml } from 'cdk8s';
import { GpuCluster, GpuClusterProps, GpuModel, MigPartitionedPool, Nodes, SharedTimeSlicedPool } from '../../../src';
import { Team } from '../../../src/commands/check';
import { parseManifests } from '../../../src/kube/files';
import { synthesizedFrom } from '../../../src/releases/synthesized';
import { newCluster, synth } from '../../support/declare';

export const ON_POOL = {
  nodeSelector: { 'gpu-tenancy/pool': 'pool' },
  tolerations: [{ key: 'gpu-tenancy/pool', operator: 'Equal', value: 'pool', effect: 'NoSchedule' }],
};

export const container = (gpus = 0, name = 'main', fields: object = {}) => ({
  name,
  image: 'any',
  ...(gpus > 0 && { resources: { limits: { 'nvidia.com/gpu': gpus } } }),
  ...fields,
});
export const template = (gpus = 0, spec: object = {}) => ({ spec: { containers: [container(gpus)], ...spec } });

/** Adds what the server demands of a workload: a Job's restart policy, and the selector of any other. */
function completed(type: string, spec: any) {
  const pod = spec?.template;
  if (pod?.spec && type === 'batch/v1 Job') {
    return { ...spec, template: { ...pod, spec: { restartPolicy: 'Never', ...pod.spec } } };
  }
  if (!pod?.spec || !type.startsWith('apps/v1 ') || spec.selector || typeof pod.metadata === 'string') return spec;
  const matchLabels = { app: 'app' };
  const metadata = { ...pod.metadata, labels: { ...pod.metadata?.labels, ...matchLabels } };
  const { metadata: _, ...rest } = pod;
  return { ...spec, template: { ...rest, metadata }, selector: { matchLabels } };
}

export const object = (apiVersion: string, kind: string, spec?: object, metadata: object = {}): any => ({
  apiVersion,
  kind,
  metadata: { name: 'app', ...metadata },
  ...(spec && { spec: completed(`${apiVersion} ${kind}`, spec) }),
});
export const deployment = (pod: object, spec: object = {}, name = 'app') =>
  object('apps/v1', 'Deployment', { template: pod, ...spec }, { name });

/** Objects are written as YAML first, so that they have lines. */
export const read = (...manifests: any[]) =>
  parseManifests(
    Buffer.from(typeof manifests[0] === 'string' ? manifests[0] : Yaml.stringify(...manifests)),
    'app.yaml',
  );

export function teamIn(
  declare: (cluster: GpuCluster) => unknown,
  props: Partial<GpuClusterProps> = {},
  namespace = 'team',
) {
  const cluster = newCluster(props);
  declare(cluster);
  return new Team(synthesizedFrom('dist', synth(cluster)), namespace);
}

/** The same team, on a platform whose manifests were changed after synthesis. */
export function edited({ output, namespace }: Team, edit: (objects: any[]) => unknown) {
  const objects = JSON.parse(JSON.stringify(output.objects));
  edit(objects);
  return new Team({ ...output, objects }, namespace);
}

const hardware = { gpu: GpuModel.A100_80GB, gpusPerNode: 2, nodes: Nodes.provisioned(2) };
export const sharedPool = (cluster: GpuCluster, props = {}) =>
  new SharedTimeSlicedPool(cluster, 'dev', { ...hardware, replicas: 4, ...props });
export const migPool = (cluster: GpuCluster) =>
  new MigPartitionedPool(cluster, 'mig', { ...hardware, slices: { '3g.40gb': 1, '1g.10gb': 2 } });

/** Each has one pod that asks for a GPU, and most have one that does not. */
export const CUSTOM_RESOURCES: any[] = [
  object('ray.io/v1', 'RayCluster', {
    headGroupSpec: { template: template() },
    workerGroupSpecs: [{ replicas: 1, template: template(1) }],
  }),
  object('kubeflow.org/v1', 'PyTorchJob', {
    pytorchReplicaSpecs: { Master: { template: template() }, Worker: { template: template(1) } },
  }),
  object('jobset.x-k8s.io/v1alpha2', 'JobSet', { replicatedJobs: [{ template: { spec: { template: template(1) } } }] }),
  object('leaderworkerset.x-k8s.io/v1', 'LeaderWorkerSet', {
    leaderWorkerTemplate: { size: 2, leaderTemplate: template(), workerTemplate: template(1) },
  }),
  object('serving.kserve.io/v1beta1', 'InferenceService', {
    predictor: template(1).spec,
    transformer: template().spec,
  }),
  object('argoproj.io/v1alpha1', 'Workflow', {
    templates: [
      { name: 'fetch', container: container() },
      { name: 'train', script: container(1) },
    ],
  }),
];
