// KubeRay.
import { Cursor } from './cursor';
import { Finder, FoundTemplate, podTemplate, under, WorkloadKinds } from './template';

function workers(group: Cursor): FoundTemplate[] {
  const wanted = Math.max(group.count('replicas', 0), group.count('minReplicas', 0));
  const replicas = group.fields.suspend === true ? 0 : Math.min(wanted, group.count('maxReplicas', Infinity));
  return podTemplate(group.at('template'), replicas * group.count('numOfHosts'));
}

const cluster = (spec: Cursor): FoundTemplate[] => [
  ...podTemplate(spec.at('headGroupSpec', 'template'), 1),
  ...spec.at('workerGroupSpecs').items().flatMap(workers),
];

const rayJob: Finder = (spec) => [
  ...cluster(spec.at('rayClusterSpec')),
  ...podTemplate(spec.at('submitterPodTemplate'), 1),
];

/** An update starts a whole second cluster, and only then stops the first. */
const rayService: Finder = (spec) => {
  const strategy = spec.at('upgradeStrategy');
  const advice = 'set upgradeStrategy: { type: None } and replace the service to change its cluster';
  return cluster(spec.at('rayClusterConfig')).map((found) => {
    const startsSecond = found.replicas > 0 && (strategy.text('type') ?? 'NewCluster') === 'NewCluster';
    return {
      ...found,
      rollout: startsSecond ? { extraPods: found.replicas, field: strategy.path, advice } : undefined,
    };
  });
};

export const RAY: WorkloadKinds = {
  'ray.io/RayCluster': { find: cluster, queued: 'whole' },
  'ray.io/RayJob': { find: rayJob, queued: 'whole', ends: 'together' },
  'ray.io/RayCronJob': { find: under(['jobTemplate'], rayJob), queued: 'whole', ends: 'together' },
  'ray.io/RayService': { find: rayService, queued: 'whole' },
};
