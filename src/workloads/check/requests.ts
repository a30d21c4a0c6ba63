// Requests and limits that the API server itself refuses.
import { findingOn } from './findings';
import { containersOf } from '../../kube/containers';
import { ContainerRange } from '../../kube/limit-range';
import { containerRequests, isExtended, podRequests } from '../../kube/pod-use';
import { parseQuantity } from '../../kube/quantity';
import { Quantities } from '../../kube/shapes/common';
import { Container, PodSpec } from '../../kube/shapes/pods';
import { Finding } from '../../outcome';
import { fieldOf, ReadTemplate } from '../templates';

type Explanation = Pick<Finding, 'message' | 'fix'>;

/** The resources of which the first has more than the second, with both amounts. */
function* above(amounts: Quantities = {}, bounds: Quantities = {}): Iterable<[string, string, string]> {
  for (const [resource, amount] of Object.entries(amounts)) {
    if (Object.hasOwn(bounds, resource) && parseQuantity(amount) > parseQuantity(bounds[resource]) + 1e-6) {
      yield [resource, String(amount), String(bounds[resource])];
    }
  }
}

/** Kubernetes' own resources can be overcommitted. */
export const isDevice = (resource: string): boolean => isExtended(resource) && !resource.includes('kubernetes.io/');

function* invalidDevices(container: Container): Iterable<Explanation> {
  for (const [resource, count] of containerRequests(container).filter(([name]) => isDevice(name))) {
    const limit = parseQuantity(container.resources?.limits?.[resource] ?? 0);
    if (!Number.isInteger(count) || count !== limit) {
      yield {
        message:
          `container "${container.name}" asks for ${count} ${resource}, ` +
          'but a device needs a whole limit that equals the request',
        fix: `set resources.limits of ${resource} to ${Math.ceil(count)}, and leave the request out`,
      };
    }
  }
}

function* outOfBounds({ name, resources = {} }: Container, pod: PodSpec, range: ContainerRange): Iterable<Explanation> {
  const limits = { ...range.limits, ...resources.limits };
  const whichLimit = (resource: string): string =>
    resources.limits?.[resource] === undefined ? 'default limit' : 'limit';
  for (const [resource, request, limit] of above(resources.requests, limits)) {
    if (!isDevice(resource)) {
      yield {
        message: `container "${name}" requests ${request} of ${resource}, but its ${whichLimit(resource)} is ${limit}`,
        fix: `set resources.limits.${resource} to at least ${request}`,
      };
    }
  }
  const bounds = { "the pod's own": pod.resources?.limits, "the namespace's highest": range.max };
  for (const [whose, most] of Object.entries(bounds)) {
    for (const [resource, limit, bound] of above(limits, most)) {
      yield {
        message: `container "${name}" has a ${whichLimit(resource)} of ${limit} ${resource}, but ${whose} is ${bound}`,
        fix: `set resources.limits.${resource} to at most ${bound}`,
      };
    }
  }
  for (const [resource, least, request] of above(range.min, { ...resources.limits, ...resources.requests })) {
    yield {
      message: `container "${name}" requests ${request} of ${resource}, but the namespace's lowest request is ${least}`,
      fix: `set resources.requests.${resource} to at least ${least}`,
    };
  }
}

function* beyondPod(spec: PodSpec, range: ContainerRange): Iterable<Explanation> {
  if (!spec.resources) {
    return;
  }
  const { requests, limits } = spec.resources;
  const ofContainers = Object.fromEntries(podRequests({ ...spec, resources: undefined, overhead: undefined }, range));
  for (const [resource, , bound] of above(ofContainers, { ...limits, ...requests })) {
    yield {
      message: `its containers together request more ${resource} than the ${bound} in the pod's own resources`,
      fix: "raise the pod's amount, or lower those of its containers",
    };
  }
  for (const [resource, request, limit] of above(requests, limits)) {
    yield {
      message: `the pod requests ${request} of ${resource}, but its limit is ${limit}`,
      fix: `set resources.limits.${resource} to at least ${request}`,
    };
  }
}

export function* invalidRequests(template: ReadTemplate, range: ContainerRange): Iterable<Finding> {
  const { spec } = template.pod;
  const finding = (explanation: Explanation, container?: string): Finding =>
    findingOn(template.workload, {
      id: 'invalid-request',
      ...explanation,
      container,
      field: fieldOf(template, container, 'resources'),
    });
  for (const container of containersOf(spec)) {
    for (const explanation of [...invalidDevices(container), ...outOfBounds(container, spec, range)]) {
      yield finding(explanation, container.name);
    }
  }
  for (const explanation of beyondPod(spec, range)) {
    yield finding(explanation);
  }
}
