// Why a pod that admission lets through would still not run.
import { Problem } from './findings';
import { fieldOf, gpuContainer } from './refusals';
import { ReadTemplate } from './workloads';
import { indexOf } from '../../model/holdings';
import { tolerationOf } from '../../model/membership';
import { NVIDIA } from '../../model/names';
import { Route } from '../../model/placement';
import { containerRequests, unitsTaken } from '../../model/pod-requests';
import { parseQuantity } from '../../model/quantity';
import { ClusterModel, PoolModel, TenantModel } from '../../model/types';
import { describeAmount, nodeCount } from '../../model/units';
import { pinnedRoutes, repelling, steeringOf, untolerated } from '../scheduling';
import { PodSpec } from '../shapes';

/** The API server itself refuses these, since a device cannot be overcommitted and no request may pass its limit. */
export function* invalidRequests(template: ReadTemplate, { defaultLimits }: TenantModel): Iterable<Problem> {
  const { containers = [], initContainers = [] } = template.pod.spec;
  for (const container of [...containers, ...initContainers]) {
    for (const [resource, count] of containerRequests(container).filter(([name]) => name.startsWith(NVIDIA.prefix))) {
      if (!Number.isInteger(count) || count !== parseQuantity(container.resources?.limits?.[resource] ?? 0)) {
        yield {
          id: 'invalid-request',
          message: `container "${container.name}" asks for ${count} ${resource}, but a device needs a whole limit that equals the request`,
          fix: `set resources.limits of ${resource} to ${Math.ceil(count)}, and leave the request out`,
          container: container.name,
          field: fieldOf(template, container.name, 'resources'),
        };
      }
    }
    const { requests, limits } = container.resources ?? {};
    const limit = limits?.memory ?? defaultLimits?.memory;
    if (requests?.memory !== undefined && limit !== undefined && parseQuantity(requests.memory) > parseQuantity(limit)) {
      yield {
        id: 'invalid-request',
        message: `container "${container.name}" requests ${requests.memory} of memory, but its ${limits?.memory ? '' : 'default '}limit is ${limit}`,
        fix: `set resources.limits.memory to at least ${requests.memory}`,
        container: container.name,
        field: fieldOf(template, container.name, 'resources'),
      };
    }
  }
}

/** The pools that the pod selects, or else those whose devices it asks for. */
function possibleRoutes(spec: PodSpec, routes: readonly Route[]): Route[] {
  const pinned = pinnedRoutes(spec, routes);
  return pinned.length > 0 ? pinned : routes.filter(({ units }) => units.some((unit) => unitsTaken(spec, unit) > 0));
}

function obstacleOn(route: Route, spec: PodSpec, template: ReadTemplate, model: ClusterModel): Problem | undefined {
  if (nodeCount(indexOf(model).pools.get(route.pool) as PoolModel) === 0) {
    return {
      id: 'fits-no-node',
      message: `pool ${route.pool} has no nodes, so the pod would stay pending`,
      fix: `remove its selector, and place it on ${route.group ? `the group ${route.group}` : 'another pool'}`,
      field: fieldOf(template, undefined, 'nodeSelector'),
    };
  }
  const taken = route.units.map((unit) => ({ unit, count: unitsTaken(spec, unit) })).filter(({ count }) => count > 0);
  const tooMany = taken.find(({ unit, count }) => count > unit.perNode);
  if (tooMany) {
    const { unit, count } = tooMany;
    const container = gpuContainer(spec);
    return {
      id: 'fits-no-node',
      message: `the pod asks for ${describeAmount(unit.id, count)}${container ? ` (container "${container}")` : ''}, `
        + `but a node of pool ${route.pool} has ${unit.perNode}`,
      fix: 'ask for fewer, and run more pods',
      container,
      field: fieldOf(template, container, container ? 'resources' : 'resourceClaims'),
    };
  }
  // The clouds that taint a node with a resource's name also add the toleration to pods that ask for it.
  const taints = untolerated(steeringOf(spec), repelling(route.taints)).filter(({ key }) => !taken.some(({ unit }) => unit.resource === key));
  const missing = route.taints.filter((taint) => taints.includes(taint));
  // Whoever holds a gated pod back can still add to its tolerations.
  return missing.length === 0 || spec.schedulingGates ? undefined : {
    id: 'fits-no-node',
    message: `the pod does not tolerate the taints of pool ${route.pool}, so it would stay pending`,
    fix: `add to its tolerations ${JSON.stringify(missing.map(tolerationOf))}`,
    field: fieldOf(template, undefined, 'tolerations'),
  };
}

/** @param spec the pod's, as it is admitted */
export function nodeProblems(spec: PodSpec, template: ReadTemplate, routes: readonly Route[], model: ClusterModel): Problem[] {
  const obstacles = possibleRoutes(spec, routes).map((route) => obstacleOn(route, spec, template, model));
  return obstacles[0] && obstacles.every(Boolean) ? [obstacles[0]] : [];
}
