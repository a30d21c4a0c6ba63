import { byGrant, grantName } from './groups';
import {
  amountsIn,
  grantedUnits,
  Holding,
  holdingsOf,
  homeOf,
  indexOf,
  isConfined,
  memoizeInNamespace,
} from './holdings';
import { fail } from './input';
import { loanClassesOf, loanLevelClasses } from './loan-classes';
import { asGrant, loansIn } from './loans';
import { poolSelector, toleratedTaints } from './membership';
import { claimTemplateName, loanClassName, localQueueName } from './names';
import { levelClassesOf } from './priorities';
import { defaultQueueOf, isQueued } from './queues';
import { hasPoolClass, quotaScopesOf } from './quota-scopes';
import { ClusterModel, LoanModel, PoolModel, Taint, TenantModel } from './types';
import { describeAmount, GpuNames, gpuNamesOf, GPUS, Unit } from './units';
import { profileMemoryGb } from '../hardware/mig-geometry';
import { Counts, Labels } from '../kube/object';
import { groupBy, unlessEmpty } from '../util/collections';
import { show } from '../util/data';

export interface GrantedUnit extends Unit {
  readonly granted: number;
  /** Set where the unit is claimed through DRA instead of requested as a resource. */
  readonly claimTemplate?: string;
}

/** All that a pod in one namespace needs to run on one pool. `place` and admission both derive from it. */
export interface Route {
  readonly pool: string;
  /** Set where the pool is held through a group, whose pools share their amounts, class and queue. */
  readonly group?: string;
  /** Set where the pool is lent. `group` is then the loan's name, by which pods are placed on it. */
  readonly loan?: LoanModel;
  readonly selector: Labels;
  readonly taints: readonly Taint[];
  readonly units: readonly GrantedUnit[];
  /** Undefined for a pool without GPUs. */
  readonly gpuMemoryGb?: number;
  /** Set where pods that ask for any of the units need a class of the pool: the one for those that name no priority. */
  readonly priorityClass?: string;
  /** The pool's class for each priority level that the tenant may use. */
  readonly levelClasses: ReadonlyMap<string, string>;
  /** Required of every pod on the pool. */
  readonly runtimeClass?: string;
  /** A sandbox takes all the GPUs of a node. */
  readonly fixedCount?: number;
  readonly queue?: string;
  /** Any other queue that a workload names may lead here. */
  readonly externalQueues?: true;
  /** Whether the namespace's default queue leads to that one. */
  readonly takesUnlabelled?: boolean;
  readonly gpuNames: GpuNames;
  /** Set where the pool has multi-node NVLink. */
  readonly hasNvLink?: true;
  readonly isDefault: boolean;
  readonly isHome: boolean;
  /** Even the tenant's pods without a device must be on one of its pools. */
  readonly isConfined: boolean;
}

/** The name of the grant that it comes from. */
export const grantOf = ({ group, pool }: Route): string => group ?? pool;

const NO_CLASSES: ReadonlyMap<string, string> = new Map();

/** The default comes first, and the pools of a group are in its order. */
export const routesOf = memoizeInNamespace((model, tenant, namespace) =>
  routesTo(model, holdingsOf(model, tenant), tenant, namespace),
);

function routesTo(
  model: ClusterModel,
  holdings: readonly Holding[],
  tenant: TenantModel,
  namespace: string,
): readonly Route[] {
  const { settings } = model;
  const scopes = quotaScopesOf(settings, holdings);
  const home = homeOf(holdings);
  const unlabelled = defaultQueueOf(settings, holdings);
  const routeOf = (holding: Holding): Route => {
    const { pool, grant } = holding;
    const amounts = amountsIn(grant, namespace);
    const claimed = (unit: Unit): boolean => settings.allocation === 'DRA' && unit.kind !== 'extra';
    const levelClasses = hasPoolClass(settings, pool) ? levelClassesOf(settings, tenant, pool.name) : NO_CLASSES;
    const requiredClass = scopes.get(pool.name)?.requiredClass;
    return {
      pool: pool.name,
      group: grant.group?.name,
      selector: poolSelector(settings, pool),
      taints: toleratedTaints(settings, pool),
      units: grantedUnits(holding, namespace).map((unit) => ({
        ...unit,
        granted: amounts[unit.id],
        claimTemplate: claimed(unit) ? claimTemplateName(namespace, pool.name, unit.id) : undefined,
      })),
      gpuMemoryGb: pool.gpu?.memoryGb,
      priorityClass: requiredClass && (levelClasses.get(settings.defaultPriorityClass ?? '') ?? requiredClass),
      levelClasses,
      runtimeClass: pool.sandboxRuntimeClass,
      fixedCount: pool.sandboxRuntimeClass ? pool.gpusPerNode : undefined,
      queue: isQueued(settings, pool) ? localQueueName(namespace, grantName(grant)) : undefined,
      externalQueues: pool.externalQueues,
      takesUnlabelled: holding === unlabelled || undefined,
      gpuNames: gpuNamesOf(model),
      hasNvLink: pool.multiNodeNvLink,
      isDefault: grant.isDefault,
      isHome: holding === home,
      isConfined: isConfined(tenant),
    };
  };
  return [...byGrant(holdings).values()]
    .flat()
    .map(routeOf)
    .sort((a, b) => Number(b.isDefault) - Number(a.isDefault));
}

/** One for each of the namespace's loans. A pod on a loan has that route alone. */
export const loanRoutesOf = memoizeInNamespace((model, tenant, namespace): readonly Route[] =>
  loansIn(tenant, namespace).map((loan) => {
    const { settings } = model;
    const [route] = routesTo(
      model,
      [{ tenant, pool: indexOf(model).pools.get(loan.pool) as PoolModel, grant: asGrant(loan) }],
      tenant,
      namespace,
    );
    const levelClasses = loanLevelClasses(settings, tenant, loan);
    const priorityClass = levelClasses.get(settings.defaultPriorityClass ?? '') ?? loanClassName(loan.name);
    return { ...route, group: loan.name, loan, priorityClass, levelClasses, isHome: false, externalQueues: undefined };
  }),
);

/** Each loan's route, once for each of its classes. */
export function loanClassRoutes(model: ClusterModel, tenant: TenantModel, namespace: string): Route[] {
  return loanRoutesOf(model, tenant, namespace).flatMap((route) =>
    loanClassesOf(model.settings, tenant, route.loan as LoanModel).map((priorityClass) => ({
      ...route,
      priorityClass,
    })),
  );
}

/** The route of the loan that has this name, or else those of the grants. */
export function routesToPool(
  model: ClusterModel,
  tenant: TenantModel,
  namespace: string,
  pool?: string,
): readonly Route[] {
  const lent = loanRoutesOf(model, tenant, namespace).filter(({ group }) => group === pool);
  return unlessEmpty(lent) ?? routesOf(model, tenant, namespace);
}

export interface PlacementRequest {
  readonly pool?: string;
  readonly count?: number;
  readonly slice?: string;
  readonly memoryGb?: number;
  readonly extraResources: Counts;
}

export interface Amount {
  readonly unit: GrantedUnit;
  readonly count: number;
}

export interface ResolvedPlacement {
  readonly route: Route;
  /** The further pools of its group that can serve the pod, in order. */
  readonly fallbacks?: readonly Route[];
  readonly amounts: readonly Amount[];
}

/** Throws when the tenant's grants cannot serve the request. */
export function resolvePlacement(
  where: string,
  tenant: string,
  routes: readonly Route[],
  request: PlacementRequest,
): ResolvedPlacement {
  const refuse = (problem: string): never => fail(where, 'placement-refused', problem);
  const [route, ...others] = chooseRoutes(tenant, routes, request, refuse);
  return others.length === 0
    ? placementOn(route, request, refuse)
    : placementOnGroup([route, ...others], request, refuse);
}

class Unserved extends Error {}

/** The first pool that can serve the pod decides what it asks for. */
function placementOnGroup(routes: readonly Route[], request: PlacementRequest, refuse: Refuse): ResolvedPlacement {
  const problems: string[] = [];
  const served: ResolvedPlacement[] = [];
  for (const route of routes) {
    const unit = served[0]?.amounts.find((amount) => amount.unit.kind !== 'extra')?.unit;
    const same = unit?.kind === 'slice' ? { ...request, slice: unit.id, memoryGb: undefined } : request;
    try {
      const placement = placementOn(route, same, (problem) => {
        throw new Unserved(problem);
      });
      served.push(...(unit === undefined || placement.amounts[0].unit.id === unit.id ? [placement] : []));
    } catch (error) {
      if (!(error instanceof Unserved)) {
        throw error;
      }
      problems.push(error.message);
    }
  }
  return served.length === 0
    ? refuse(`no pool of group '${routes[0].group}' can serve it: ${problems[0]}`)
    : { ...served[0], fallbacks: served.slice(1).map(({ route }) => route) };
}

function placementOn(route: Route, request: PlacementRequest, refuse: Refuse): ResolvedPlacement {
  const count =
    request.count ?? route.fixedCount ?? (route.gpuMemoryGb === undefined && !asksForDevice(request) ? 0 : 1);
  const gpus = count === 0 ? [] : [{ unit: chooseUnit(route, request, refuse), count }];
  const extras = Object.entries(request.extraResources).map(([name, amount]) => ({
    unit:
      route.units.find(({ id }) => id === name) ??
      refuse(`the grant on pool '${route.pool}' has no ${name}; add it to the grant's extraResources`),
    count: amount,
  }));

  if (count === 0 && asksForDevice(request)) {
    refuse('count is 0, which places a CPU-only pod, yet a slice or memory is asked for; remove one of them');
  }
  if (count > 0 && route.fixedCount !== undefined && count !== route.fixedCount) {
    refuse(
      `count is ${count}, but a sandbox on pool '${route.pool}' takes all the GPUs of a node; use ${route.fixedCount}`,
    );
  }
  for (const { unit, count: amount } of [...gpus, ...extras]) {
    const asked = `the pod asks for ${describeAmount(unit.id, amount)}`;
    if (unit.shared && amount > 1) {
      refuse(`${asked}, but a second share gives no more of the GPU and the node refuses it; use count 1`);
    }
    if (amount > unit.granted) {
      refuse(
        `${asked}, but its namespace holds ${unit.granted} on pool '${route.pool}'; ask for fewer or raise the grant`,
      );
    }
    if (amount > unit.perNode) {
      refuse(`${asked}, but a node of pool '${route.pool}' has ${unit.perNode}; ask for fewer and run more pods`);
    }
  }
  return { route, amounts: [...gpus, ...extras] };
}

type Refuse = (problem: string) => never;

function asksForDevice({ slice, memoryGb }: PlacementRequest): boolean {
  return slice !== undefined || memoryGb !== undefined;
}

/** One pool, or those of a group. */
function chooseRoutes(tenant: string, routes: readonly Route[], request: PlacementRequest, refuse: Refuse): Route[] {
  const grants = groupBy(routes, grantOf);
  const held = [...grants.keys()].sort().join(', ');
  if (routes.length === 0) {
    refuse(
      `tenant '${tenant}' holds no grant${request.pool ? ` on pool '${request.pool}'` : ''}; call grant() on a pool`,
    );
  }
  if (request.pool !== undefined) {
    return (
      grants.get(request.pool) ??
      unlessEmpty(routes.filter(({ pool }) => pool === request.pool)) ??
      refuse(`tenant '${tenant}' holds no grant on pool ${show(request.pool)}; grant it, or use one of ${held}`)
    );
  }
  const withGpus = [...grants.values()].filter(([{ gpuMemoryGb }]) => gpuMemoryGb !== undefined);
  const candidates =
    request.count === 0 || withGpus.length === 0 ? [...grants.values()].filter(([{ isHome }]) => isHome) : withGpus;
  return (
    (candidates.length === 1 ? candidates[0] : candidates.find(([{ isDefault }]) => isDefault)) ??
    refuse(
      `tenant '${tenant}' holds several pools (${held}); name one with the pool option, or mark one grant isDefault`,
    )
  );
}

function chooseUnit(route: Route, { slice, memoryGb }: PlacementRequest, refuse: Refuse): GrantedUnit {
  const units = route.units.filter(({ kind }) => kind !== 'extra');
  const held = units.map(({ id }) => id).join(', ');
  if (units.length === 0) {
    refuse(`this namespace holds no GPUs on pool '${route.pool}'; use count 0 or another pool`);
  }
  if (slice !== undefined) {
    return (
      units.find(({ id, kind }) => kind === 'slice' && id === slice) ??
      refuse(
        `the grant on pool '${route.pool}' has no ${show(slice)} slices, only ${held}; ` +
          'use one of those or grant the slice',
      )
    );
  }
  if (memoryGb !== undefined) {
    const sized = units
      .filter(({ shared }) => !shared)
      .map((unit) => ({ unit, size: unit.kind === 'slice' ? profileMemoryGb(unit.id) : (route.gpuMemoryGb ?? 0) }))
      .sort((a, b) => a.size - b.size);
    if (sized.length === 0) {
      refuse(
        `pool '${route.pool}' hands out shares, which cannot be chosen by memory; ` +
          'leave memory out, or use a MIG or whole-GPU pool',
      );
    }
    if (sized.every(({ size }) => size === 0)) {
      refuse(
        `the size of the GPUs of pool '${route.pool}' is not known; ` +
          `give the grant's attributes a gpu, or leave memory out`,
      );
    }
    return (
      sized.find(({ size }) => size >= memoryGb)?.unit ??
      refuse(
        `the pod needs ${memoryGb} GB, but the most that it holds on pool '${route.pool}' is ` +
          `${sized[sized.length - 1].size} GB; grant a larger slice`,
      )
    );
  }
  return (
    (units.length === 1 ? units[0] : units.find(({ id }) => id === GPUS)) ??
    refuse(
      `the grant on pool '${route.pool}' has several slices (${held}); ` +
        'name one with the slice option, or state the memory',
    )
  );
}
