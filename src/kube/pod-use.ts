// How much of each resource a pod takes, as the scheduler and the quota count it.
import { Counts } from './object';
import { parseQuantity } from './quantity';
import { Quantities } from './shapes/common';
import { Container, PodSpec } from './shapes/pods';
import { unlessEmpty } from '../util/collections';

/** What a LimitRange writes into a container that leaves it out. */
export interface ContainerDefaults {
  readonly requests?: Quantities;
  readonly limits?: Quantities;
}

/** By resource. An amount of 0 is left out. */
type Amounts = Map<string, number>;

export const isExtended = (resource: string): boolean => resource.includes('/');

/** Followed by a device class's name, this asks for its devices as if they were an extended resource. */
export const DEVICE_CLASS_RESOURCE = 'deviceclass.resource.kubernetes.io/';

/** Such a resource needs no limit. */
const isByClass = (resource: string): boolean => resource.startsWith(DEVICE_CLASS_RESOURCE);

const isCompute = (resource: string): boolean => resource === 'cpu' || resource === 'memory';

/** The resources that a pod can state for all its containers together. */
const isPodLevel = (resource: string): boolean => isCompute(resource) || resource.startsWith('hugepages-');

function parsed(quantities: Quantities = {}): Array<[string, number]> {
  return Object.entries(quantities).map(([resource, amount]) => [resource, parseQuantity(amount)]);
}

const positive = (amounts: Iterable<[string, number]>): Array<[string, number]> =>
  [...amounts].filter(([, amount]) => amount > 0);

/** A limit stands in for a missing request. */
const statedRequests = ({ resources }: Container): Quantities => ({ ...resources?.limits, ...resources?.requests });

export function containerRequests(container: Container): Array<[string, number]> {
  return positive(parsed(statedRequests(container)));
}

/** An init container that ends hands its resources on, while a sidecar keeps them. A stated 0 is kept. */
function peakOf({ containers, initContainers }: PodSpec, quantitiesOf: (container: Container) => Quantities): Amounts {
  const lasting: Amounts = new Map();
  const peak: Amounts = new Map();
  const start = (container: Container, lasts: boolean): void => {
    for (const [resource, amount] of parsed(quantitiesOf(container))) {
      const total = (lasting.get(resource) ?? 0) + amount;
      peak.set(resource, Math.max(peak.get(resource) ?? 0, total));
      if (lasts) {
        lasting.set(resource, total);
      }
    }
  };
  initContainers?.forEach((container) => start(container, container.restartPolicy === 'Always'));
  containers?.forEach((container) => start(container, true));
  return peak;
}

function overrideWith(totals: Amounts, ofPod: Iterable<[string, number]>): void {
  for (const [resource, amount] of ofPod) {
    if (isPodLevel(resource)) {
      totals.set(resource, amount);
    }
  }
}

/**
 * A pod with limits of its own gets requests of its own: its containers' of CPU and memory, or else those limits.
 * The server does that before a LimitRange acts.
 */
function podLevelRequests(spec: PodSpec): Array<[string, number]> {
  const limits = parsed(spec.resources?.limits);
  const ofContainers = limits.length > 0 ? [...peakOf(spec, statedRequests)] : [];
  const implied = [...limits, ...ofContainers.filter(([resource]) => isCompute(resource))];
  return [...implied, ...parsed(spec.resources?.requests)];
}

export function podRequests(spec: PodSpec, { requests, limits }: ContainerDefaults = {}): Amounts {
  const totals = peakOf(spec, (container) => ({ ...limits, ...requests, ...statedRequests(container) }));
  overrideWith(totals, podLevelRequests(spec));
  for (const [resource, amount] of parsed(spec.overhead)) {
    totals.set(resource, (totals.get(resource) ?? 0) + amount);
  }
  return new Map(positive(totals));
}

export function podLimits(spec: PodSpec, { limits }: ContainerDefaults = {}): Amounts {
  const totals = peakOf(spec, ({ resources }) => ({ ...limits, ...resources?.limits }));
  overrideWith(totals, parsed(spec.resources?.limits));
  // Overhead does not limit a resource that has no limit.
  const overhead = new Map(parsed(spec.overhead));
  return new Map(positive(totals).map(([resource, amount]) => [resource, amount + (overhead.get(resource) ?? 0)]));
}

/** A pod with `resources` of its own is classed by those alone, even if they are empty. Overhead never counts. */
export function isBestEffort(spec: PodSpec, defaults?: ContainerDefaults): boolean {
  const own = { ...spec, overhead: undefined };
  const amounts = spec.resources
    ? [...new Map(podLevelRequests(spec)), ...parsed(spec.resources.limits)]
    : [...podRequests(own, defaults), ...podLimits(own, defaults)];
  return !positive(amounts).some(([resource]) => isCompute(resource));
}

/** The extended resources that a pod holds, if any. */
export function devicesOf(spec: PodSpec): Counts | undefined {
  // Most of a cluster's pods have none, and are spared the sum.
  const namesDevice = ({ resources }: Container): boolean =>
    Object.keys(resources?.limits ?? {}).some(isExtended) || Object.keys(resources?.requests ?? {}).some(isByClass);
  if (!spec.containers?.some(namesDevice) && !spec.initContainers?.some(namesDevice)) {
    return undefined;
  }
  const limited = [...podLimits(spec)].filter(([resource]) => isExtended(resource));
  const requested = [...podRequests(spec)].filter(([resource]) => isByClass(resource));
  return unlessEmpty(Object.fromEntries([...limited, ...requested]));
}
