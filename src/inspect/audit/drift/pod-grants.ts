// A pod's class and tolerations are fixed, so a change of grants can leave it wrong although a new one like it would be admitted.
import { holdingsOf, indexOf } from '../../../model/holdings';
import { nodeTaints } from '../../../model/membership';
import { Route, routesOf } from '../../../model/placement';
import { countsClass, quotaScopesOf } from '../../../model/quota-scopes';
import { ClusterModel, PoolModel } from '../../../model/types';
import { describeRef } from '../../references';
import { mayLandOn, repelling, untolerated } from '../../scheduling';
import { AuditFinding, finding } from '../findings';
import { PodFacts } from '../snapshot/pods';
import { podRef } from '../snapshot/snapshot';
import { ClusterView } from '../view';

const offers = ({ units }: Route, resource: string): boolean => units.some((unit) => unit.resource === resource);
const grantOf = ({ group, pool }: Route): string => group ?? pool;

/** By the declaration and not by the nodes, since a pool may have none until a pod waits for one. */
function couldTake(model: ClusterModel, route: Route, pod: PodFacts): boolean {
  const pool = indexOf(model).pools.get(route.pool) as PoolModel;
  return mayLandOn(pod, route) && untolerated(pod, repelling(nodeTaints(model.settings, pool))).length === 0;
}

export function* grantFindings(
  view: ClusterView, model: ClusterModel, pod: PodFacts, fitsSomewhere: (pod: PodFacts) => boolean,
): Iterable<AuditFinding> {
  const [tenant, asked] = [view.tenantOf(pod.namespace), view.gpusOf(pod)];
  // Whoever holds a pod back may still place it.
  if (!tenant || asked.length === 0 || pod.isGated) {
    return;
  }
  const routes = routesOf(model, tenant, pod.namespace);
  const serving = routes.filter((route) => asked.every((resource) => offers(route, resource)))
    .filter((route) => (pod.node ? view.poolOf(pod.node)?.name === route.pool : couldTake(model, route, pod)));
  if (!pod.node && serving.length === 0 && !fitsSomewhere(pod)) {
    yield finding('would-strand', [podRef(pod)], `${describeRef(pod.workload)} waits for a node, and no pool of its tenant can take it as it is`,
      'delete the pod, which holds quota while it waits, and place() the workload again');
  }

  const isShared = (route: Route): boolean => (
    routes.some((other) => grantOf(other) !== grantOf(route) && asked.some((resource) => offers(other, resource)))
  );
  const escaped = serving.find((route) => tenant.enforcement.quota && isShared(route)
    && !countsClass(quotaScopesOf(model.settings, holdingsOf(model, tenant)).get(route.pool), pod.priorityClass));
  if (escaped) {
    yield finding('pod-uncounted', [podRef(pod)],
      `${describeRef(pod.workload)} is not counted against the quota of pool ${escaped.pool}, so its tenant can take more than its grant there`,
      'delete the pod, so that it is created again with the pool\'s priority class');
  }
}
