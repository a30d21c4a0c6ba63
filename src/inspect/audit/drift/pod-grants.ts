// Pods against their tenant's grants. A pod's class is fixed, so it can be wrong although a new one like it would be admitted.
import { groupBy, sum } from '../../../model/collections';
import { holdingsOf, indexOf } from '../../../model/holdings';
import { nodeTaints } from '../../../model/membership';
import { poolClassName } from '../../../model/names';
import { Route, routesOf } from '../../../model/placement';
import { countsClass, quotaScopesOf } from '../../../model/quota-scopes';
import { ClusterModel, PoolModel } from '../../../model/types';
import { describeRef } from '../../references';
import { mayLandOn, repelling, untolerated } from '../../scheduling';
import { hasLabels } from '../../selectors';
import { AuditFinding, finding } from '../findings';
import { PodFacts } from '../snapshot/pods';
import { namespaceRef, podRef } from '../snapshot/snapshot';
import { ClusterView } from '../view';

const offers = ({ units }: Route, resource: string): boolean => units.some((unit) => unit.resource === resource);
const grantOf = ({ group, pool }: Route): string => group ?? pool;

/** A waiting pod is judged by the declaration and not by the nodes, since a pool may have none until a pod waits for one. */
function isOrMayBeOn(view: ClusterView, model: ClusterModel, pod: PodFacts, route: Route): boolean {
  const pool = indexOf(model).pools.get(route.pool) as PoolModel;
  return pod.node
    ? view.poolOf(pod.node)?.name === pool.name
    : mayLandOn(pod, route) && untolerated(pod, repelling(nodeTaints(model.settings, pool))).length === 0;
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
    .filter((route) => isOrMayBeOn(view, model, pod, route));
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

/** Whether the pod names one of the grant's pools by its selector or class, or can be on no other. */
function usesGrant(view: ClusterView, model: ClusterModel, pod: PodFacts, routes: readonly Route[], grant: readonly Route[]): boolean {
  const places = routes.filter((route) => isOrMayBeOn(view, model, pod, route));
  return (places.length > 0 && places.every((route) => grant.includes(route)))
    || grant.some(({ pool, selector }) => hasLabels(pod.selector ?? {}, selector) || pod.priorityClass === poolClassName(pool, model.settings));
}

export function* overGrantFindings(view: ClusterView, model: ClusterModel): Iterable<AuditFinding> {
  for (const [namespace, pods] of groupBy(view.userPods.filter(({ devices }) => devices), (pod) => pod.namespace)) {
    const tenant = view.tenantOf(namespace);
    const routes = tenant?.enforcement.quota ? routesOf(model, tenant, namespace) : [];
    const held = routes.flatMap((route) => route.units.map((unit) => ({ route, unit })));
    for (const [resource, ofResource] of groupBy(held, ({ unit }) => unit.resource)) {
      // The pools of a group share one cap.
      const grants = [...groupBy(ofResource, ({ route }) => grantOf(route)).values()];
      const caps = [
        { where: '', pods, granted: sum(grants.map(([{ unit }]) => unit.granted)) },
        ...(grants.length > 1 ? grants : []).map((parts) => ({
          where: parts[0].route.group ? ` on group ${parts[0].route.group}` : ` on pool ${parts[0].route.pool}`,
          pods: pods.filter((pod) => usesGrant(view, model, pod, routes, parts.map(({ route }) => route))),
          granted: parts[0].unit.granted,
        })),
      ];
      for (const { where, pods: counted, granted } of caps) {
        const used = sum(counted.map(({ devices }) => devices?.[resource] ?? 0));
        if (used > granted) {
          yield finding('would-refuse', [namespaceRef(namespace)],
            `some new pods in namespace ${namespace} would be refused: [quota] it uses ${used} ${resource}${where} and is granted ${granted}`,
            'raise the grant, or run fewer pods');
        }
      }
    }
  }
}
