// Which grant each GPU pod draws on, and how much of each grant is in use.
import { hasLabels } from '../../../kube/selectors';
import { repelling, untolerated } from '../../../kube/taints';
import { indexOf } from '../../../model/holdings';
import { loanOfClass } from '../../../model/loan-classes';
import { nodeTaints } from '../../../model/membership';
import { poolClassName, poolQuotaName } from '../../../model/names';
import { grantOf, Route, routesOf } from '../../../model/placement';
import { countsClass } from '../../../model/quota-scopes';
import { quotasOf } from '../../../model/quotas';
import { ClusterModel, PoolModel } from '../../../model/types';
import { groupBy, sum } from '../../../util/collections';
import { mayLandOn } from '../../../workloads/routes';
import { PodFacts } from '../snapshot/pods';
import { ClusterView } from '../view';

const offers = ({ units }: Route, resource: string): boolean => units.some((unit) => unit.resource === resource);

/**
 * A waiting pod is judged by the declaration and not by the nodes, since a pool may have none until a pod waits for
 * one.
 */
function isOrMayBeOn(view: ClusterView, model: ClusterModel, pod: PodFacts, route: Route): boolean {
  const pool = indexOf(model).pools.get(route.pool) as PoolModel;
  return pod.node
    ? view.poolOf(pod.node)?.name === pool.name
    : mayLandOn(pod, route) && untolerated(pod, repelling(nodeTaints(model.settings, pool))).length === 0;
}

/** A GPU pod of a tenant, against that tenant's grants. */
export interface Standing {
  /** Those that offer what it asks for, and on whose pool it is or may land. */
  readonly serving: readonly Route[];
  /** One of these whose quota does not count it. */
  readonly escaped?: Route;
}

/** The pods of a loan that was removed count against the grants again. */
function isOnLoan(view: ClusterView, { settings }: ClusterModel, { namespace, priorityClass }: PodFacts): boolean {
  const tenant = view.tenantOf(namespace);
  return Boolean(tenant && loanOfClass(settings, tenant, namespace, priorityClass));
}

/** Undefined for a pod without a GPU, on a loan, or outside the tenants. */
export function standingOf(view: ClusterView, model: ClusterModel, pod: PodFacts): Standing | undefined {
  const [tenant, asked] = [view.tenantOf(pod.namespace), view.gpusOf(pod)];
  if (!tenant || asked.length === 0 || isOnLoan(view, model, pod)) {
    return undefined;
  }
  const routes = routesOf(model, tenant, pod.namespace);
  const serving = routes
    .filter((route) => asked.every((resource) => offers(route, resource)))
    .filter((route) => isOrMayBeOn(view, model, pod, route));
  const isShared = (route: Route): boolean =>
    routes.some((other) => grantOf(other) !== grantOf(route) && asked.some((resource) => offers(other, resource)));
  const quotas = quotasOf(model, tenant, pod.namespace);
  const isCounted = (route: Route): boolean =>
    countsClass(
      quotas.find(({ name }) => name === poolQuotaName(pod.namespace, grantOf(route)))?.selector,
      pod.priorityClass,
    );
  const escaped = serving.find((route) => tenant.enforcement.quota && isShared(route) && !isCounted(route));
  return { serving, escaped };
}

/** Whether the pod names one of the grant's pools by its selector or class, or can be on no other. */
function usesGrant(
  view: ClusterView,
  model: ClusterModel,
  pod: PodFacts,
  routes: readonly Route[],
  grant: readonly Route[],
): boolean {
  const places = routes.filter((route) => isOrMayBeOn(view, model, pod, route));
  return (
    (places.length > 0 && places.every((route) => grant.includes(route))) ||
    grant.some(
      ({ pool, selector, levelClasses }) =>
        hasLabels(pod.selector ?? {}, selector) ||
        [poolClassName(pool, model.settings), ...levelClasses.values()].includes(pod.priorityClass ?? ''),
    )
  );
}

export interface GrantUse {
  readonly namespace: string;
  readonly resource: string;
  /** The first pool of one grant. Undefined for the sum of all grants of the resource. */
  readonly route?: Route;
  readonly used: number;
  readonly granted: number;
}

/** For each namespace that has devices and an enforced quota. A grant comes by itself only where there are several. */
export function* grantUses(view: ClusterView, model: ClusterModel): Iterable<GrantUse> {
  const holders = view.userPods.filter((pod) => pod.devices && !isOnLoan(view, model, pod));
  for (const [namespace, pods] of groupBy(holders, (pod) => pod.namespace)) {
    const tenant = view.tenantOf(namespace);
    const routes = tenant?.enforcement.quota ? routesOf(model, tenant, namespace) : [];
    const held = routes.flatMap((route) => route.units.map((unit) => ({ route, unit })));
    for (const [resource, ofResource] of groupBy(held, ({ unit }) => unit.resource)) {
      const usedBy = (some: readonly PodFacts[]): number => sum(some.map(({ devices }) => devices?.[resource] ?? 0));
      // The pools of a group share one cap.
      const grants = [...groupBy(ofResource, ({ route }) => grantOf(route)).values()];
      yield { namespace, resource, used: usedBy(pods), granted: sum(grants.map(([{ unit }]) => unit.granted)) };
      for (const parts of grants.length > 1 ? grants : []) {
        const grant = parts.map(({ route }) => route);
        const users = pods.filter((pod) => usesGrant(view, model, pod, routes, grant));
        yield { namespace, resource, route: grant[0], used: usedBy(users), granted: parts[0].unit.granted };
      }
    }
  }
}
