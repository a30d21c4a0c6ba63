import { tolerationOf, TolerationModel } from './membership';
import { KUEUE } from './names';
import { ResolvedPlacement, Route } from './placement';
import { canonicalCount } from './quantity';
import { Counts, Labels } from './types';

/** The fields of a pod's spec that take it to a pool. */
export interface RouteSpec {
  readonly nodeSelector: Labels;
  readonly tolerations: readonly TolerationModel[];
  readonly priorityClassName?: string;
  readonly runtimeClassName?: string;
}

export function routeSpec(route: Route, usesDevices = true): RouteSpec {
  return {
    nodeSelector: route.selector,
    tolerations: route.taints.map(tolerationOf),
    priorityClassName: usesDevices ? route.priorityClass : undefined,
    runtimeClassName: route.runtimeClass,
  };
}

/** All that a placement sets in a pod. */
export interface PodSettings extends RouteSpec {
  readonly labels: Labels;
  /** To be ANDed into every term of the required node affinity. */
  readonly requirements: ReadonlyArray<{ readonly key: string; readonly operator: 'In'; readonly values: string[] }>;
  readonly limits: Labels;
  /** The most of each resource that one pod can get on the pool, in all its containers. */
  readonly ceilings: Counts;
  readonly nonGpus: readonly string[];
  readonly resourceClaims: ReadonlyArray<{ readonly name: string; readonly resourceClaimTemplateName: string }>;
}

export function podSettings({ route, amounts }: ResolvedPlacement, tenantRuntimeClass?: string): PodSettings {
  const usesDevices = amounts.length > 0;
  const spec = routeSpec(route, usesDevices);
  return {
    ...spec,
    runtimeClassName: spec.runtimeClassName ?? tenantRuntimeClass,
    labels: route.queue && usesDevices ? { [KUEUE.queueLabel]: route.queue } : {},
    requirements: Object.entries(route.selector).map(([key, value]) => ({ key, operator: 'In', values: [value] })),
    limits: Object.fromEntries(amounts.filter(({ unit }) => !unit.claimTemplate).map(({ unit, count }) => [unit.resource, canonicalCount(count)])),
    ceilings: Object.fromEntries(route.units.filter((unit) => !unit.claimTemplate).map((unit) => [unit.resource, Math.min(unit.granted, unit.perNode)])),
    nonGpus: route.nonGpus,
    resourceClaims: amounts.flatMap(({ unit: { claimTemplate }, count }) => (
      claimTemplate ? Array.from({ length: count }, (_, index) => ({ name: `gpu-${index}`, resourceClaimTemplateName: claimTemplate })) : []
    )),
  };
}
