import { nvidiaNonGpus } from './devices';
import { amountsIn, grantedUnits, Holding, holdingsOf, homeOf } from './holdings';
import { fail, show } from './input';
import { poolSelector, toleratedTaints } from './membership';
import { claimTemplateName, localQueueName } from './names';
import { isQueued } from './queues';
import { quotaScopesOf } from './quota-scopes';
import { ClusterModel, Counts, Labels, Taint, TenantModel } from './types';
import { describeAmount, GPUS, Unit } from './units';
import { profileMemoryGb } from '../hardware/mig-geometry';

export interface GrantedUnit extends Unit {
  readonly granted: number;
  /** Set where the unit is claimed through DRA instead of requested as a resource. */
  readonly claimTemplate?: string;
}

/** All that a pod in one namespace needs to run on one pool. `place` and admission both derive from it. */
export interface Route {
  readonly pool: string;
  readonly selector: Labels;
  readonly taints: readonly Taint[];
  readonly units: readonly GrantedUnit[];
  /** Undefined for a pool without GPUs. */
  readonly gpuMemoryGb?: number;
  /** Required of pods that ask for any of the units. */
  readonly priorityClass?: string;
  /** Required of every pod on the pool. */
  readonly runtimeClass?: string;
  /** A sandbox takes all the GPUs of a node. */
  readonly fixedCount?: number;
  readonly queue?: string;
  /** Resources under nvidia.com/ that are no GPUs. */
  readonly nonGpus: readonly string[];
  readonly isDefault: boolean;
  readonly isHome: boolean;
}

/** The default pool comes first. */
export function routesOf(model: ClusterModel, tenant: TenantModel, namespace: string): Route[] {
  const { settings } = model;
  const holdings = holdingsOf(model, tenant);
  const scopes = quotaScopesOf(settings, holdings);
  const home = homeOf(holdings);
  const routeOf = (holding: Holding): Route => {
    const { pool, grant } = holding;
    const amounts = amountsIn(grant, namespace);
    const claimed = (unit: Unit): boolean => settings.allocation === 'DRA' && unit.kind !== 'extra';
    return {
      pool: pool.name,
      selector: poolSelector(settings, pool),
      taints: toleratedTaints(settings, pool),
      units: grantedUnits(holding, namespace).map((unit) => (
        { ...unit, granted: amounts[unit.id], claimTemplate: claimed(unit) ? claimTemplateName(namespace, pool.name, unit.id) : undefined }
      )),
      gpuMemoryGb: pool.gpu?.memoryGb,
      priorityClass: scopes.get(pool.name)?.requiredClass,
      runtimeClass: pool.sandboxRuntimeClass,
      fixedCount: pool.sandboxRuntimeClass ? pool.gpusPerNode : undefined,
      queue: isQueued(settings, pool) ? localQueueName(namespace, pool.name) : undefined,
      nonGpus: nvidiaNonGpus(model),
      isDefault: grant.isDefault,
      isHome: holding === home,
    };
  };
  return holdings.map(routeOf).sort((a, b) => Number(b.isDefault) - Number(a.isDefault));
}

export interface PlacementRequest {
  readonly pool?: string;
  readonly count?: number;
  readonly slice?: string;
  readonly memoryGb?: number;
  readonly extraResources: Counts;
}

export interface ResolvedPlacement {
  readonly route: Route;
  readonly amounts: ReadonlyArray<{ readonly unit: GrantedUnit; readonly count: number }>;
}

/** Throws when the tenant's grants cannot serve the request. */
export function resolvePlacement(where: string, tenant: string, routes: readonly Route[], request: PlacementRequest): ResolvedPlacement {
  const refuse = (problem: string): never => fail(where, 'placement-refused', problem);
  const route = chooseRoute(tenant, routes, request, refuse);
  const count = request.count ?? route.fixedCount ?? (route.gpuMemoryGb === undefined && !asksForDevice(request) ? 0 : 1);
  const gpus = count === 0 ? [] : [{ unit: chooseUnit(route, request, refuse), count }];
  const extras = Object.entries(request.extraResources).map(([name, amount]) => ({
    unit: route.units.find(({ id }) => id === name) ?? refuse(`the grant on pool '${route.pool}' has no ${name}; add it to the grant's extraResources`),
    count: amount,
  }));

  if (count === 0 && asksForDevice(request)) {
    refuse('count is 0, which places a CPU-only pod, yet a slice or memory is asked for; remove one of them');
  }
  if (count > 0 && route.fixedCount !== undefined && count !== route.fixedCount) {
    refuse(`count is ${count}, but a sandbox on pool '${route.pool}' takes all the GPUs of a node; use ${route.fixedCount}`);
  }
  for (const { unit, count: amount } of [...gpus, ...extras]) {
    const asked = `the pod asks for ${describeAmount(unit.id, amount)}`;
    if (unit.shared && amount > 1) {
      refuse(`${asked}, but a second share gives no more of the GPU and the node refuses it; use count 1`);
    }
    if (amount > unit.granted) {
      refuse(`${asked}, but its namespace holds ${unit.granted} on pool '${route.pool}'; ask for fewer or raise the grant`);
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

function chooseRoute(tenant: string, routes: readonly Route[], request: PlacementRequest, refuse: Refuse): Route {
  const held = routes.map(({ pool }) => pool).sort().join(', ');
  if (routes.length === 0) {
    refuse(`tenant '${tenant}' holds no grant${request.pool ? ` on pool '${request.pool}'` : ''}; call grant() on a pool`);
  }
  if (request.pool !== undefined) {
    return routes.find(({ pool }) => pool === request.pool)
      ?? refuse(`tenant '${tenant}' holds no grant on pool ${show(request.pool)}; grant it, or use one of ${held}`);
  }
  const gpuRoutes = routes.filter(({ gpuMemoryGb }) => gpuMemoryGb !== undefined);
  const candidates = request.count === 0 || gpuRoutes.length === 0 ? routes.filter(({ isHome }) => isHome) : gpuRoutes;
  return (candidates.length === 1 ? candidates[0] : candidates.find(({ isDefault }) => isDefault))
    ?? refuse(`tenant '${tenant}' holds several pools (${held}); name one with the pool option, or mark one grant isDefault`);
}

function chooseUnit(route: Route, { slice, memoryGb }: PlacementRequest, refuse: Refuse): GrantedUnit {
  const units = route.units.filter(({ kind }) => kind !== 'extra');
  const held = units.map(({ id }) => id).join(', ');
  if (units.length === 0) {
    refuse(`this namespace holds no GPUs on pool '${route.pool}'; use count 0 or another pool`);
  }
  if (slice !== undefined) {
    return units.find(({ id, kind }) => kind === 'slice' && id === slice)
      ?? refuse(`the grant on pool '${route.pool}' has no ${show(slice)} slices, only ${held}; use one of those or grant the slice`);
  }
  if (memoryGb !== undefined) {
    const sized = units.filter(({ shared }) => !shared)
      .map((unit) => ({ unit, size: unit.kind === 'slice' ? profileMemoryGb(unit.id) : route.gpuMemoryGb ?? 0 }))
      .sort((a, b) => a.size - b.size);
    if (sized.length === 0) {
      refuse(`pool '${route.pool}' hands out shares, which cannot be chosen by memory; leave memory out, or use a MIG or whole-GPU pool`);
    }
    if (sized.every(({ size }) => size === 0)) {
      refuse(`the size of the GPUs of pool '${route.pool}' is not known; give the grant's attributes a gpu, or leave memory out`);
    }
    return sized.find(({ size }) => size >= memoryGb)?.unit
      ?? refuse(`the pod needs ${memoryGb} GB, but the most that it holds on pool '${route.pool}' is ${sized[sized.length - 1].size} GB; grant a larger slice`);
  }
  return (units.length === 1 ? units[0] : units.find(({ id }) => id === GPUS))
    ?? refuse(`the grant on pool '${route.pool}' has several slices (${held}); name one with the slice option, or state the memory`);
}
