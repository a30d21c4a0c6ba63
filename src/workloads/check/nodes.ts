// Why a pod that admission lets through would still not run.
import { findingOn, Gap } from './findings';
import { isDevice } from './requests';
import { podRequests } from '../../kube/pod-use';
import { steeringOf } from '../../kube/scheduling';
import { PodSpec } from '../../kube/shapes/pods';
import { repelling, untolerated } from '../../kube/taints';
import { indexOf } from '../../model/holdings';
import { tolerationOf } from '../../model/membership';
import { Route } from '../../model/placement';
import { ClusterModel } from '../../model/types';
import { describeAmount, nodeCount, unitsOf } from '../../model/units';
import { Finding } from '../../outcome';
import { allRequirements, describeFit, describeRequirement, doubtsAbout, labelsOn, nodeFit } from '../node-fit';
import { pinnedRoutes, unitsTaken } from '../routes';
import { describeAt, fieldOf, gpuContainer, ReadTemplate } from '../templates';

type Explanation = Pick<Finding, 'message' | 'fix'>;

/** The pools that the pod selects, or else those whose devices it asks for. */
function possibleRoutes(spec: PodSpec, routes: readonly Route[]): Route[] {
  const pinned = pinnedRoutes(spec, routes);
  return pinned.length > 0 ? pinned : routes.filter(({ units }) => units.some((unit) => unitsTaken(spec, unit) > 0));
}

function obstacleOn(route: Route, spec: PodSpec, template: ReadTemplate, model: ClusterModel): Finding | undefined {
  const obstacle = (explanation: Explanation, field: string, container?: string): Finding =>
    findingOn(template.workload, {
      id: 'fits-no-node',
      onlyWaits: true,
      ...explanation,
      container,
      field: fieldOf(template, container, field),
    });

  const pool = indexOf(model).pools.get(route.pool);
  if (!pool || nodeCount(pool) === 0) {
    const message = `pool ${route.pool} has no nodes, so the pod would stay pending`;
    const fix = `remove its selector, and place it on ${route.group ? `the group ${route.group}` : 'another pool'}`;
    return obstacle({ message, fix }, 'nodeSelector');
  }

  const labels = labelsOn(model, route);
  const fit = nodeFit(spec, labels);
  if (fit.fit === 'no') {
    const message = `${describeFit(fit, labels, route.pool)}, so it would stay pending`;
    return obstacle(
      { message, fix: 'remove that, or place it on a pool with such nodes' },
      fit.cause?.field ?? 'affinity',
    );
  }

  const taken = route.units.map((unit) => ({ unit, count: unitsTaken(spec, unit) })).filter(({ count }) => count > 0);
  const tooMany = taken.find(({ unit, count }) => count > unit.perNode);
  if (tooMany) {
    const { unit, count } = tooMany;
    const container = gpuContainer(spec);
    const message =
      `the pod asks for ${describeAmount(unit.id, count)}${container ? ` (container "${container}")` : ''}, ` +
      `but a node of pool ${route.pool} has ${unit.perNode}`;
    return obstacle(
      { message, fix: 'ask for fewer, and run more pods' },
      container ? 'resources' : 'resourceClaims',
      container,
    );
  }

  const repelled = untolerated(steeringOf(spec), repelling(route.taints));
  // The clouds that taint a node with a resource's name also add the toleration to pods that ask for it.
  const isAsked = (key: string): boolean => taken.some(({ unit }) => unit.resource === key);
  const missing = route.taints.filter((taint) => repelled.includes(taint) && !isAsked(taint.key));
  // Whoever holds a gated pod back can still add to its tolerations.
  if (missing.length === 0 || spec.schedulingGates) {
    return undefined;
  }
  const message = `the pod does not tolerate the taints of pool ${route.pool}, so it would stay pending`;
  return obstacle(
    { message, fix: `add to its tolerations ${JSON.stringify(missing.map(tolerationOf))}` },
    'tolerations',
  );
}

/** The nodes outside the pools are not declared, and are taken to run anything that asks for no label of its own. */
function doubtOffPools(spec: PodSpec, routes: readonly Route[], model: ClusterModel): string | undefined {
  const isOpen = (route: Route): boolean =>
    untolerated(steeringOf(spec), repelling(route.taints)).length === 0 &&
    nodeFit(spec, labelsOn(model, route)).fit === 'yes';
  const own = allRequirements(spec).find(
    ({ key = '', operator = '' }) =>
      !/kubernetes\.io\/(os|arch)$/.test(key) && !['NotIn', 'DoesNotExist'].includes(operator),
  );
  return own && !routes.some(isOpen)
    ? `it selects ${describeRequirement(own)}, and the declaration does not tell of the nodes outside the pools`
    : undefined;
}

function doubtOn(open: readonly Route[], spec: PodSpec, model: ClusterModel): string | undefined {
  const doubts = doubtsAbout(spec, open, model);
  return doubts.length === open.length ? doubts.at(0) : undefined;
}

/** A device that the pod asks for, and that none of these pools is declared to have. */
function undeclaredDevice(spec: PodSpec, open: readonly Route[], model: ClusterModel): string | undefined {
  const offering = open.flatMap(({ pool }) => indexOf(model).pools.get(pool) ?? []);
  const declared = [
    ...offering.flatMap((pool) => unitsOf(pool).map(({ resource }) => resource)),
    ...(model.settings.queueing?.unrationed ?? []),
  ];
  return [...podRequests(spec).keys()].find((resource) => isDevice(resource) && !declared.includes(resource));
}

/** @param admitted the pod's spec, as it is admitted */
export function nodeProblems(
  admitted: PodSpec,
  template: ReadTemplate,
  routes: readonly Route[],
  model: ClusterModel,
): { readonly findings: Finding[]; readonly gaps: Gap[] } {
  // A DaemonSet's controller takes the affinity out of its pods, once it has chosen their nodes by it.
  const spec = admitted.affinity?.nodeAffinity ? admitted : { ...admitted, affinity: template.pod.spec.affinity };
  const possible = possibleRoutes(admitted, routes);
  const obstacles = possible.map((route) => obstacleOn(route, spec, template, model));
  if (obstacles[0] && obstacles.every(Boolean)) {
    return { findings: [obstacles[0]], gaps: [] };
  }
  const open = possible.filter((_, index) => !obstacles[index]);
  const doubt = open.length > 0 ? doubtOn(open, spec, model) : doubtOffPools(spec, routes, model);
  const device = undeclaredDevice(spec, open, model);
  const ofDevice = device && `it asks for ${device}, and the declaration does not tell whether its nodes have that`;
  const gapOf = (why: string): Gap => ({
    id: 'selector-unmatched',
    message: `${describeAt(template.workload, template.path)}: ${why}`,
  });
  return { findings: [], gaps: [doubt, ofDevice].flatMap((why) => (why ? [gapOf(why)] : [])) };
}
