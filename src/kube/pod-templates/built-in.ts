// Kubernetes' own workloads.
import { deploymentRollout } from './rollouts';
import { Finder, job, replicated, under, WorkloadKinds } from './template';

const deployment: Finder = (spec) =>
  replicated(spec).map((found) => ({ ...found, rollout: deploymentRollout(spec.at('strategy'), found.replicas) }));

const oneJob: Finder = (spec) => job(spec);

export const BUILT_IN: WorkloadKinds = {
  '/Pod': { queued: 'never' },
  '/ReplicationController': { find: replicated, queued: 'never' },
  'apps/Deployment': { find: deployment, queued: 'by-pod' },
  'apps/StatefulSet': { find: replicated, queued: 'by-pod' },
  'apps/ReplicaSet': { find: replicated, queued: 'never' },
  'apps/DaemonSet': { find: replicated, queued: 'never', onEachNode: true },
  'batch/Job': { find: oneJob, queued: 'whole', ends: 'in-turns', runByJobs: true },
  'batch/CronJob': {
    find: under(['jobTemplate', 'spec'], oneJob),
    queued: 'whole',
    queuedPart: ['spec', 'jobTemplate'],
    ends: 'in-turns',
    runByJobs: true,
  },
};
