import { TolerationModel, tolerationOf } from './membership';
import { KUEUE, poolClassName } from './names';
import { Preference, preferredTerms, requiredTerms } from './node-affinity';
import { ResolvedPlacement, Route } from './placement';
import { isReservedPriorityClass } from './pod-limits';
import { NodeRequirement } from './types';
import { GpuNames } from './units';
import { Counts, Labels } from '../kube/object';
import { canonicalCount } from '../kube/quantity';
import { show } from '../util/data';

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
    priorityClassName: usesDevices || route.loan ? route.priorityClass : undefined,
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
  /** Where the pod needs a class of its pool: by each class that it may name, the one that it gets. */
  readonly classTranslations: ReadonlyMap<string, string>;
  readonly limits: Labels;
  /** The most of each resource that one pod can get on the pool, in all its containers. */
  readonly ceilings: Counts;
  readonly gpuNames: GpuNames;
  /** Whether a pod with a claim of its own must stay in one NVLink clique with its peers. */
  readonly keepsToClique: boolean;
  readonly resourceClaims: ReadonlyArray<{ readonly name: string; readonly resourceClaimTemplateName: string }>;
}

/** A pool's own classes are among them, so that a workload can be placed again. */
function classTranslations(ordinary: string | undefined, routes: readonly Route[]): Map<string, string> {
  if (ordinary === undefined) {
    return new Map();
  }
  const pairs = routes.flatMap(({ pool, levelClasses }): Array<[string, string]> => [
    [poolClassName(pool), ordinary],
    ...[...levelClasses.values()].map((name): [string, string] => [name, name]),
  ]);
  return new Map([...pairs, [ordinary, ordinary], ...routes[0].levelClasses]);
}

/** The class that a placed pod needs in order to keep the priority that it names. */
export function classKeeping(
  settings: PodSettings,
  asked: string | undefined,
  refuse: (problem: string) => never,
): string | undefined {
  const { priorityClassName: ordinary, classTranslations: translations } = settings;
  if (!asked || ordinary === undefined) {
    return ordinary ?? asked;
  }
  const levels = [...translations.keys()].filter((name) => !isReservedPriorityClass(name));
  const fix = isReservedPriorityClass(asked)
    ? 'remove it, or place the workload to match'
    : `${levels.length > 0 ? `use one of ${levels.join(', ')}` : 'remove it'}, ` +
      "or ask the platform to declare it as a PriorityLevel and list it in the tenant's allowedPriorityClasses";
  return (
    translations.get(asked) ??
    refuse(`its priorityClassName is ${show(asked)}, but the placement needs ${show(ordinary)}; ${fix}`)
  );
}

export function podSettings(
  { route, fallbacks = [], amounts }: ResolvedPlacement,
  tenantRuntimeClass?: string,
): PodSettings {
  const usesDevices = amounts.length > 0;
  const spec = routeSpec(route, usesDevices);
  const routes = [route, ...fallbacks];
  const selectors = routes.map(({ selector }) => selector);
  const units = routes
    .flatMap((each) => each.units)
    .filter((unit) => !unit.claimTemplate)
    .sort((a, b) => a.perNode - b.perNode);
  return {
    ...spec,
    nodeSelector: fallbacks.length > 0 ? {} : spec.nodeSelector,
    tolerations: [
      ...new Map(
        routes.flatMap(({ taints }) => taints).map((taint) => [JSON.stringify(taint), tolerationOf(taint)]),
      ).values(),
    ],
    runtimeClassName: spec.runtimeClassName ?? tenantRuntimeClass,
    labels: route.queue && usesDevices ? { [KUEUE.queueLabel]: route.queue } : {},
    terms: requiredTerms(selectors),
    preferences: preferredTerms(selectors),
    selectors,
    classTranslations: classTranslations(spec.priorityClassName, routes),
    limits: Object.fromEntries(
      amounts
        .filter(({ unit }) => !unit.claimTemplate)
        .map(({ unit, count }) => [unit.resource, canonicalCount(count)]),
    ),
    ceilings: Object.fromEntries(units.map((unit) => [unit.resource, Math.min(unit.granted, unit.perNode)])),
    gpuNames: route.gpuNames,
    keepsToClique: usesDevices && routes.every(({ hasNvLink }) => hasNvLink),
    resourceClaims: amounts.flatMap(({ unit: { claimTemplate }, count }) =>
      claimTemplate
        ? Array.from({ length: count }, (_, index) => ({
            name: `gpu-${index}`,
            resourceClaimTemplateName: claimTemplate,
          }))
        : [],
    ),
  };
}
