// Kubeflow's training jobs and notebooks.
import { Cursor } from './cursor';
import { merged } from './merge';
import {
  EditPath,
  FieldEdit,
  Finder,
  FoundTemplate,
  job,
  named,
  podTemplate,
  replicated,
  WorkloadKind,
  WorkloadKinds,
} from './template';
import { FieldPath, Fields } from '../../util/data';

const GROUP = 'trainer.kubeflow.org';

/** The name of the job and of the container that train. */
const NODE = 'node';
const STEP_LABEL = `${GROUP}/trainjob-ancestor-step`;

/** Stands in for a runtime that was not read. Those that come with the Trainer have this much in common. */
const USUAL_RUNTIME = {
  mlPolicy: {},
  template: {
    spec: {
      replicatedJobs: [
        {
          name: NODE,
          template: {
            metadata: { labels: { [STEP_LABEL]: 'trainer' } },
            spec: { template: { spec: { containers: [{ name: NODE }] } } },
          },
        },
      ],
    },
  },
};

/** The fields of a pod's spec that a runtime patch has, of those that a placement sets. */
const PATCHED_FIELDS = ['nodeSelector', 'affinity', 'tolerations'];
const PATCH_MANAGER = 'gpu-tenancy/place';

const isTrainerStep = (each: Cursor): boolean =>
  each.at('template', 'metadata', 'labels').text(STEP_LABEL) === 'trainer';

/** Undefined for a job that does not train, such as one that fetches data. */
function trainingPods(each: Cursor, policy: Cursor, nodes: number): number | undefined {
  const mpi = policy.at('mpi');
  if (!mpi.exists) {
    return isTrainerStep(each) ? nodes : undefined;
  }
  const launcherTrains = mpi.fields.runLauncherAsNode === true;
  if (each.text('name') === NODE) {
    return launcherTrains ? Math.max(1, nodes - 1) : nodes;
  }
  return isTrainerStep(each) ? 1 : undefined;
}

const trainingRuntime: Finder = (spec) =>
  spec
    .at('template', 'spec', 'replicatedJobs')
    .items()
    .flatMap((each) => {
      const policy = spec.at('mlPolicy');
      const pods = trainingPods(each, policy, policy.count('numNodes'));
      const jobSpec = each.at('template', 'spec');
      return pods === undefined ? job(jobSpec, each.count('replicas')) : podTemplate(jobSpec.at('template'), pods);
    });

/** One of the runtime's jobs, as a TrainJob changes it. */
function trainJobTemplate(spec: Cursor, each: Cursor, pods: number | undefined): FoundTemplate[] {
  const trainer = spec.at('trainer');
  const own: Fields = { name: NODE, ...trainer.pick(['image', 'env']), resources: trainer.fields.resourcesPerNode };
  const patchAt: EditPath = [
    ...[...spec.path, 'runtimePatches', { manager: PATCH_MANAGER }, 'trainingRuntimeSpec', 'template', 'spec'],
    ...['replicatedJobs', { name: each.text('name') ?? NODE }, 'template', 'spec', 'template'],
  ];
  const locate = ([, part, index, field, ...rest]: FieldPath): FieldPath | undefined =>
    pods !== undefined && part === 'containers' && index === 0
      ? [...trainer.path, field === 'resources' ? 'resourcesPerNode' : field, ...rest]
      : undefined;
  const edit = (field: FieldPath, value: unknown): FieldEdit[] | undefined => {
    const isPatched = field[0] === 'metadata' || PATCHED_FIELDS.includes(String(field[1]));
    const path = isPatched ? [...patchAt, ...field] : locate(field);
    return path && [[path, value]];
  };
  return job(each.at('template', 'spec')).map(({ template: { metadata, spec: podSpec }, replicas }) => ({
    path: spec.path,
    template: { metadata, spec: pods === undefined ? podSpec : merged(podSpec, { containers: [own] }) },
    replicas: pods ?? replicas,
    locate,
    edit,
  }));
}

const trainJob: Finder = (spec, { neighbours }) => {
  const reference = spec.at('runtimeRef');
  const kind = reference.text('kind') ?? 'ClusterTrainingRuntime';
  const runtime = named(neighbours(`${GROUP}/${kind}`), reference.text('name'));
  const runtimeSpec = new Cursor(runtime ? runtime.spec : USUAL_RUNTIME);
  const policy = runtimeSpec.at('mlPolicy');
  const nodes = spec.at('trainer').count('numNodes', policy.count('numNodes'));
  const patches = spec.at('runtimePatches').items();
  const jobSetSpec = merged(
    runtimeSpec.at('template', 'spec').fields,
    ...patches.map((patch) => patch.at('trainingRuntimeSpec', 'template', 'spec').fields),
  );
  // A patch of a job that only the unread runtime has is no whole pod.
  const isWhole = (each: Cursor): boolean => runtime !== undefined || each.text('name') === NODE;
  const earlier = Object.keys(spec.pick(['podTemplateOverrides', 'podSpecOverrides'])).at(0);
  const hidden = runtime ? earlier && `its ${earlier}` : `the ${kind} ${reference.text('name')}`;
  return new Cursor(jobSetSpec.replicatedJobs)
    .items()
    .filter(isWhole)
    .flatMap((each) => trainJobTemplate(spec, each, trainingPods(each, policy, nodes)))
    .map((found) => ({
      ...found,
      hidden,
      bases: runtime && [runtime],
      // The releases that have those fields have no runtime patches.
      ...(earlier && { edit: () => undefined }),
    }));
};

const trainingJob = (field: string): WorkloadKind => ({
  find: (spec) => spec.at(field).items().flatMap(replicated),
  queued: 'whole',
  ends: 'together',
});

export const KUBEFLOW: WorkloadKinds = {
  'kubeflow.org/PyTorchJob': trainingJob('pytorchReplicaSpecs'),
  'kubeflow.org/TFJob': trainingJob('tfReplicaSpecs'),
  'kubeflow.org/MPIJob': trainingJob('mpiReplicaSpecs'),
  'kubeflow.org/XGBoostJob': trainingJob('xgbReplicaSpecs'),
  'kubeflow.org/PaddleJob': trainingJob('paddleReplicaSpecs'),
  'kubeflow.org/JAXJob': trainingJob('jaxReplicaSpecs'),
  'kubeflow.org/Notebook': { find: replicated, queued: 'whole' },
  [`${GROUP}/TrainingRuntime`]: { find: trainingRuntime, queued: 'whole', ends: 'together', isBase: true },
  [`${GROUP}/TrainJob`]: { find: trainJob, queued: 'whole', ends: 'together', runByJobs: true },
};
