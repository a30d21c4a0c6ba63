import { tolerationOf, TolerationModel } from './membership';
import { KUEUE } from './names';
import { Preference, preferredTerms, requiredTerms } from './node-affinity';
import { ResolvedPlacement, Route } from './placement';
import { canonicalCount } from './quantity';
import { Counts, Labels, NodeRequirement } from './types';

/** The fields of a pod's spec that take it to a pool. */
interface RouteSpec {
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
  /** The pod's required node affinity must imply one of these. */
  readonly terms: ReadonlyArray<readonly NodeRequirement[]>;
  readonly preferences: readonly Preference[];
  /** The labels that select each pool that the pod may land on. */
  readonly selectors: readonly Labels[];
  /** Those of all its pools. Empty unless each pool's are known. */
  readonly products: readonly string[];
  readonly limits: Labels;
  /** The most of each resource that one pod can get on the pool, in all its containers. */
  readonly ceilings: Counts;
  readonly nonGpus: readonly string[];
  readonly resourceClaims: ReadonlyArray<{ readonly name: string; readonly resourceClaimTemplateName: string }>;
}

export function podSettings({ route, fallbacks = [], amounts }: ResolvedPlacement, tenantRuntimeClass?: string): PodSettings {
  const usesDevices = amounts.length > 0;
  const spec = routeSpec(route, usesDevices);
  const routes = [route, ...fallbacks];
  const selectors = routes.map(({ selector }) => selector);
  const units = routes.flatMap((each) => each.units).filter((unit) => !unit.claimTemplate).sort((a, b) => a.perNode - b.perNode);
  return {
    ...spec,
    nodeSelector: fallbacks.length > 0 ? {} : spec.nodeSelector,
    tolerations: [...new Map(routes.flatMap(({ taints }) => taints).map((taint) => [JSON.stringify(taint), tolerationOf(taint)])).values()],
    runtimeClassName: spec.runtimeClassName ?? tenantRuntimeClass,
    labels: route.queue && usesDevices ? { [KUEUE.queueLabel]: route.queue } : {},
    terms: requiredTerms(selectors),
    preferences: preferredTerms(selectors),
    selectors,
    products: routes.every(({ products }) => products.length > 0) ? routes.flatMap(({ products }) => products) : [],
    limits: Object.fromEntries(amounts.filter(({ unit }) => !unit.claimTemplate).map(({ unit, count }) => [unit.resource, canonicalCount(count)])),
    ceilings: Object.fromEntries(units.map((unit) => [unit.resource, Math.min(unit.granted, unit.perNode)])),
    nonGpus: route.nonGpus,
    resourceClaims: amounts.flatMap(({ unit: { claimTemplate }, count }) => (
      claimTemplate ? Array.from({ length: count }, (_, index) => ({ name: `gpu-${index}`, resourceClaimTemplateName: claimTemplate })) : []
    )),
  };
}
