// Stands in for the controllers and for Kueue, which make a pod out of a workload's template.
import { Admission, Admitted } from '.';
import { podController, Requester, TENANT_ADMIN } from './requesters';
import { KubeObject } from '../../model/kube-object';
import { KUEUE } from '../../model/names';
import { Route } from '../../model/placement';
import { DAEMON_TOLERATIONS } from '../../model/pod-limits';
import { unitsTaken } from '../../model/pod-requests';
import { routeSpec } from '../../model/pod-settings';
import { queuedPartOf } from '../../model/pod-templates';
import { at, listAt, mapAt, textAt } from '../fields';
import { mayLandOn, pinnedRoutes, steeringOf } from '../scheduling';
import { PodSpec, PodTemplate } from '../shapes';

/** Kueue copies the queue label of these to their pods, and admits each pod. It admits other workloads as a whole. */
const QUEUED_BY_POD = ['Deployment', 'StatefulSet', 'LeaderWorkerSet'];
const UNKNOWN_TO_KUEUE = ['DaemonSet', 'ReplicaSet', 'ReplicationController', 'Pod'];
const RUN_BY_JOBS = ['Job', 'CronJob', 'JobSet'];

/** The queue of a group has a flavor for each pool, and Kueue passes over those that the pod's own choice of nodes rules out. */
function routeOfQueue(routes: readonly Route[], queue: string | undefined, spec: PodSpec = {}): Route | undefined {
  const name = routes.find(({ takesUnlabelled }) => takesUnlabelled && queue === KUEUE.defaultQueue)?.queue ?? queue;
  const flavors = routes.filter((route) => name && route.queue === name);
  return pinnedRoutes(spec, flavors)[0] ?? flavors.find((route) => mayLandOn(steeringOf(spec), route)) ?? flavors[0];
}

const withLabel = (pod: KubeObject, key: string, value = ''): KubeObject => (
  { ...pod, metadata: { ...pod.metadata, labels: { ...pod.metadata.labels, [key]: value } } }
);

function onPoolOf(route: Route, pod: KubeObject): KubeObject {
  const spec = mapAt(pod, 'spec');
  const { nodeSelector, tolerations } = routeSpec(route);
  return {
    ...pod,
    spec: { ...spec, nodeSelector: { ...nodeSelector, ...mapAt(spec, 'nodeSelector') }, tolerations: [...listAt(spec, 'tolerations'), ...tolerations] },
  };
}

/** A queued pod as Kueue releases it: marked, without Kueue's gate, and on its queue's pool unless it is pinned already. */
export function released(pod: KubeObject, routes: readonly Route[]): KubeObject {
  const route = routeOfQueue(routes, pod.metadata.labels?.[KUEUE.queueLabel], mapAt(pod, 'spec'));
  if (!route) {
    return pod;
  }
  const placed = pinnedRoutes(mapAt(pod, 'spec'), routes).length > 0 ? pod : onPoolOf(route, pod);
  const schedulingGates = listAt(pod, 'spec', 'schedulingGates').filter((gate) => at(gate, 'name') !== KUEUE.gate);
  return { ...withLabel(placed, KUEUE.admittedQueueLabel, route.queue), spec: { ...mapAt(placed, 'spec'), schedulingGates } };
}

function createdPod(workload: KubeObject, { metadata, spec = {} }: PodTemplate, routes: readonly Route[]): KubeObject {
  const { kind, metadata: { name, namespace } } = workload;
  const pod = { apiVersion: 'v1', kind: 'Pod', metadata: { ...metadata, name, namespace }, spec };
  if (kind === 'DaemonSet') {
    // Its controller replaces the required node affinity.
    const affinity = { ...spec.affinity, nodeAffinity: undefined };
    const owned = { ...pod.metadata, ownerReferences: [{ kind }] };
    return { ...pod, metadata: owned, spec: { ...spec, affinity, tolerations: [...spec.tolerations ?? [], ...DAEMON_TOLERATIONS] } };
  }
  const byDefault = !metadata?.labels?.[KUEUE.queueLabel] && routes.some(({ takesUnlabelled }) => takesUnlabelled)
    && routes.some(({ units }) => units.some((unit) => unitsTaken(spec, unit) > 0));
  const named = textAt(queuedPartOf(workload), 'metadata', 'labels', KUEUE.queueLabel) || (byDefault ? KUEUE.defaultQueue : '');
  const queue = UNKNOWN_TO_KUEUE.includes(kind) ? '' : named;
  const route = QUEUED_BY_POD.includes(kind) ? undefined : routeOfQueue(routes, queue, spec);
  if (!route) {
    return queue ? withLabel(pod, KUEUE.queueLabel, queue) : pod;
  }
  // Kueue places and marks the template of a job that it admits. Admission trusts that mark only from Kubernetes' Jobs.
  const placed = onPoolOf(route, pod);
  return withLabel(placed, RUN_BY_JOBS.includes(kind) ? KUEUE.queueLabel : KUEUE.admittedQueueLabel, queue);
}

/** The verdict on a pod of the workload, which must state its namespace. `routes` are those of that namespace. */
export function admitPodOf(admission: Admission, workload: KubeObject, template: PodTemplate, routes: readonly Route[]): Admitted {
  const pod = createdPod(workload, template, routes);
  const admitAs = (requester: Requester): Admitted => admission.admit(pod, requester, (object) => released(object, routes));
  // A pod that Kueue releases is judged like one of a Job that it has admitted.
  const wasQueued = ({ metadata }: KubeObject): boolean => routeOfQueue(routes, metadata.labels?.[KUEUE.queueLabel]) !== undefined;
  if (RUN_BY_JOBS.includes(workload.kind) || wasQueued(pod)) {
    return admitAs(podController('job'));
  }
  const verdict = admitAs(workload.kind === 'Pod' ? TENANT_ADMIN : podController('replicaset'));
  // Mutation may have named the queue.
  return wasQueued(verdict.object) ? admitAs(podController('job')) : verdict;
}
