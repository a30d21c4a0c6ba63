// Stands in for the controllers and for Kueue, which make a pod out of a workload's template.
import { Admission, Admitted } from '.';
import { podController, Requester, TENANT_ADMIN } from './requesters';
import { Typed } from '../../kube/kinds';
import { KubeObject } from '../../kube/object';
import { workloadKindOf } from '../../kube/pod-templates';
import { steeringOf } from '../../kube/scheduling';
import { PodSpec, PodTemplate } from '../../kube/shapes/pods';
import { DAEMON_TOLERATIONS } from '../../kube/taints';
import { KUEUE } from '../../model/names';
import { Route } from '../../model/placement';
import { routeSpec } from '../../model/pod-settings';
import { externalRoutes, mayLandOn, pinnedRoutes, queueOf, unitsTaken } from '../routes';

type Pod = Typed<'Pod'>;

/**
 * The queue of a group has a flavor for each pool, and Kueue passes over those that the pod's own choice of nodes rules
 * out.
 */
function routeOfQueue(routes: readonly Route[], queue: string | undefined, spec: PodSpec = {}): Route | undefined {
  const name = routes.find(({ takesUnlabelled }) => takesUnlabelled && queue === KUEUE.defaultQueue)?.queue ?? queue;
  const flavors = [...routes.filter((route) => name && route.queue === name), ...externalRoutes(spec, name, routes)];
  return pinnedRoutes(spec, flavors)[0] ?? flavors.find((route) => mayLandOn(steeringOf(spec), route)) ?? flavors[0];
}

const withLabel = (pod: Pod, key: string, value = ''): Pod => ({
  ...pod,
  metadata: { ...pod.metadata, labels: { ...pod.metadata.labels, [key]: value } },
});

function onPoolOf(route: Route, pod: Pod): Pod {
  const { spec = {} } = pod;
  const { nodeSelector, tolerations } = routeSpec(route);
  return {
    ...pod,
    spec: {
      ...spec,
      nodeSelector: { ...nodeSelector, ...spec.nodeSelector },
      tolerations: [...(spec.tolerations ?? []), ...tolerations],
    },
  };
}

/**
 * A queued pod as Kueue releases it: marked, without Kueue's gate, and on its queue's pool unless it is pinned already.
 */
export function released(pod: Pod, routes: readonly Route[]): Pod {
  const { metadata, spec = {} } = pod;
  const queue = metadata.labels?.[KUEUE.queueLabel];
  const route = routeOfQueue(routes, queue, spec);
  if (!route) {
    return pod;
  }
  const placed = pinnedRoutes(spec, routes).length > 0 ? pod : onPoolOf(route, pod);
  const schedulingGates = spec.schedulingGates?.filter(({ name }) => name !== KUEUE.gate);
  return {
    ...withLabel(placed, KUEUE.admittedQueueLabel, route.queue ?? queue),
    spec: { ...placed.spec, schedulingGates },
  };
}

/** The DaemonSet controller owns the pod, replaces its required node affinity and adds tolerations. */
function asDaemonPod(pod: Pod): Pod {
  const { metadata, spec = {} } = pod;
  const affinity = { ...spec.affinity, nodeAffinity: undefined };
  const tolerations = [...(spec.tolerations ?? []), ...DAEMON_TOLERATIONS];
  return {
    ...pod,
    metadata: { ...metadata, ownerReferences: [{ kind: 'DaemonSet' }] },
    spec: { ...spec, affinity, tolerations },
  };
}

/** Whether a workload that names no queue gets the default one, for the sake of this pod. */
function takesDefaultQueue({ metadata, spec = {} }: Pod, routes: readonly Route[]): boolean {
  return (
    !metadata.labels?.[KUEUE.queueLabel] &&
    routes.some(({ takesUnlabelled }) => takesUnlabelled) &&
    routes.some(({ units }) => units.some((unit) => unitsTaken(spec, unit) > 0))
  );
}

function createdPod(workload: KubeObject, { metadata, spec = {} }: PodTemplate, routes: readonly Route[]): Pod {
  const { name, namespace } = workload.metadata;
  const { queued = 'never', runByJobs, onEachNode } = workloadKindOf(workload) ?? {};
  const pod = { apiVersion: 'v1', kind: 'Pod', metadata: { ...metadata, name, namespace }, spec };
  if (onEachNode) {
    return asDaemonPod(pod);
  }
  const queue = queueOf(workload) || (takesDefaultQueue(pod, routes) ? KUEUE.defaultQueue : '');
  if (!queue || queued === 'never') {
    return pod;
  }
  const route = queued === 'by-pod' ? undefined : routeOfQueue(routes, queue, spec);
  if (!route) {
    return withLabel(pod, KUEUE.queueLabel, queue);
  }
  // Kueue places and marks the template of a job that it admits. Admission trusts that mark only from Kubernetes' Jobs.
  return withLabel(onPoolOf(route, pod), runByJobs ? KUEUE.queueLabel : KUEUE.admittedQueueLabel, queue);
}

/** The verdict on a pod of the workload, which must state its namespace. `routes` are those of that namespace. */
export function admitPodOf(
  admission: Admission,
  workload: KubeObject,
  template: PodTemplate,
  routes: readonly Route[],
): Admitted<Pod> {
  const pod = createdPod(workload, template, routes);
  const admitAs = (requester: Requester): Admitted<Pod> =>
    admission.admit(pod, requester, (object) => released(object, routes));
  // A pod that Kueue releases is judged like one of a Job that it has admitted.
  const wasQueued = ({ metadata, spec }: Pod): boolean =>
    routeOfQueue(routes, metadata.labels?.[KUEUE.queueLabel], spec) !== undefined;
  if (workloadKindOf(workload)?.runByJobs || wasQueued(pod)) {
    return admitAs(podController('job'));
  }
  const verdict = admitAs(workload.kind === 'Pod' ? TENANT_ADMIN : podController('replicaset'));
  // Mutation may have named the queue.
  return wasQueued(verdict.object) ? admitAs(podController('job')) : verdict;
}
