// Works out from a stock pod what `tenant.place` would have been told.
import { groupBy } from '../../model/collections';
import { isConfined } from '../../model/holdings';
import { fail } from '../../model/input';
import { KUEUE, NVIDIA, poolObjectName } from '../../model/names';
import { GrantedUnit, ResolvedPlacement, resolvePlacement, Route } from '../../model/placement';
import { containerRequests, unitsTaken } from '../../model/pod-requests';
import { TenantModel } from '../../model/types';
import { pinnedRoutes } from '../scheduling';
import { PodSpec } from '../shapes';

export interface Wish {
  /** Where pods that ask for `nvidia.com/gpu` go. Only this turns that request into a share or a slice. */
  readonly pool?: string;
  readonly slice?: string;
}

interface StockPod {
  /** Its file, line and workload, for errors. */
  readonly where: string;
  readonly spec: PodSpec;
  /** The queue that it or its workload names, or ''. */
  readonly queue: string;
  readonly tenant: TenantModel;
  readonly routes: readonly Route[];
}

/** What one container asks for. */
interface Ask {
  readonly container?: string;
  readonly gpu?: { readonly resource: string; readonly count: number };
  readonly extraResources: Record<string, number>;
}

export interface Choice {
  /** Undefined where no container's resources change. */
  readonly ask?: Ask;
  readonly placement: ResolvedPlacement;
}

const refuse = ({ where }: StockPod, problem: string): never => fail(where, 'placement-refused', problem);
const namesOf = (routes: readonly Route[]): string => routes.map(({ pool }) => pool).sort().join(', ');

function asksOf(pod: StockPod): Ask[] {
  const extras = pod.routes.flatMap(({ units }) => units.filter(({ kind }) => kind === 'extra').map(({ resource }) => resource));
  return [...pod.spec.containers ?? [], ...pod.spec.initContainers ?? []].flatMap((container) => {
    const requests = containerRequests(container);
    const gpus = requests.filter(([resource]) => resource.startsWith(NVIDIA.prefix) && !pod.routes[0]?.nonGpus.includes(resource));
    const others = requests.filter(([resource]) => extras.includes(resource));
    if (gpus.length > 1 || [...gpus, ...others].some(([, count]) => !Number.isInteger(count))) {
      const asked = [...gpus, ...others].map(([resource, count]) => `${count} ${resource}`).join(' and ');
      refuse(pod, `container "${container.name}" asks for ${asked}; ask for a whole number of one kind of GPU`);
    }
    const gpu = gpus[0] && { resource: gpus[0][0], count: gpus[0][1] };
    return gpu || others.length > 0 ? [{ container: container.name, gpu, extraResources: Object.fromEntries(others) }] : [];
  });
}

/** The pool that the pod has chosen itself, in any of the ways that there are. */
function namedRoute({ spec, queue, routes }: StockPod): Route | undefined {
  return pinnedRoutes(spec, routes)[0] ?? routes.find((route) => (
    route.queue === queue || poolObjectName(route.pool) === spec.runtimeClassName
    || route.units.some((unit) => unit.claimTemplate && unitsTaken(spec, unit) > 0)
  ));
}

const isWished = ({ pool, group }: Route, wish: Wish): boolean => wish.pool !== undefined && [pool, group].includes(wish.pool);

/** Whether the pod names one pool. A queue names all the pools of a group. */
const isNarrowed = (pod: StockPod): boolean => namedRoute({ ...pod, queue: '' }) !== undefined;

/** `nvidia.com/gpu` means a whole GPU, whatever its name is on the pool. A share of that name must be chosen. */
function unitFor(resource: string, { units }: Route, isChosen: boolean): GrantedUnit | undefined {
  const named = units.find((unit) => unit.resource === resource);
  if (resource !== NVIDIA.gpu) {
    return named;
  }
  return units.find(({ kind }) => kind === 'gpu') ?? (isChosen ? named : undefined);
}

function routeFor(pod: StockPod, asks: readonly Ask[], wish: Wish): Route {
  const resources = asks.flatMap(({ gpu, extraResources }) => [...(gpu ? [gpu.resource] : []), ...Object.keys(extraResources)]);
  const serves = (route: Route, isChosen: boolean): boolean => resources.every((resource) => unitFor(resource, route, isChosen));
  const named = namedRoute(pod);
  const wishes = pod.routes.filter((route) => isWished(route, wish) && (resources.includes(NVIDIA.gpu) || serves(route, true)));
  const own = named ? pod.routes.filter((route) => route === named || (route.group && route.group === named.group && !isNarrowed(pod))) : pod.routes;
  const wished = wishes.find((route) => own.includes(route)) ?? wishes[0];
  if (named && wished && !own.includes(wished)) {
    refuse(pod, `it names pool '${named.pool}', but --pool is '${wished.pool}'; change one of them`);
  }
  if (wished) {
    return wished;
  }
  const serving = own.filter((route) => serves(route, named !== undefined));
  const candidates = [...groupBy(serving, ({ group, pool }) => group ?? pool).values()].map(([first]) => first);
  const route = candidates.length === 1 ? candidates[0] : candidates.find(({ isDefault }) => isDefault);
  if (route || candidates.length > 1) {
    return route ?? refuse(pod, `several pools could serve it (${namesOf(candidates)}); name one with --pool`);
  }
  const divided = own.filter(({ units }) => units.some(({ kind }) => kind === 'share' || kind === 'slice'));
  const asked = `it asks for ${[...new Set(resources)].join(' and ')}`;
  if (resources.includes(NVIDIA.gpu) && divided.length > 0) {
    refuse(pod, `${asked}, but it can get no whole GPU; to take a share or a slice instead, give --pool with one of ${namesOf(divided)}`);
  }
  return refuse(pod, `${asked}, which ${named ? `pool '${named.pool}' does not offer` : 'no pool of this namespace offers'}; `
    + 'change the request, or ask the platform for a grant');
}

function resolve(pod: StockPod, route: Route, { container, gpu, extraResources }: Ask, wish: Wish): ResolvedPlacement {
  const unit = gpu && unitFor(gpu.resource, route, true);
  const isStock = gpu?.resource === NVIDIA.gpu;
  if (gpu && !unit && !isStock) {
    refuse(pod, `container "${container}" asks for ${gpu.resource}, which pool '${route.pool}' does not offer; change the request`);
  }
  const ownSlice = unit?.kind === 'slice' ? unit.id : undefined;
  const pool = isNarrowed(pod) || wish.pool === route.pool ? route.pool : route.group ?? route.pool;
  const request = { pool, count: gpu?.count ?? 0, slice: (isStock ? wish.slice : undefined) ?? ownSlice, extraResources };
  return resolvePlacement(pod.where, pod.tenant.name, pod.routes, request);
}

/** The placements to apply in turn. There is none for a pod that may run anywhere. */
export function choosePlacements(pod: StockPod, wish: Wish): Choice[] {
  const asks = asksOf(pod);
  if (asks.length > 0) {
    const route = routeFor(pod, asks, wish);
    return asks.map((ask) => ({ ask, placement: resolve(pod, route, ask, wish) }));
  }
  const named = namedRoute(pod);
  const claimed = named?.units.filter((unit) => unitsTaken(pod.spec, unit) > 0) ?? [];
  if (named && claimed.length > 0) {
    return [{ placement: { route: named, amounts: claimed.map((unit) => ({ unit, count: unitsTaken(pod.spec, unit) })) } }];
  }
  if (!isConfined(pod.tenant)) {
    return [];
  }
  const route = named ?? pod.routes.find(({ isHome }) => isHome) ?? pod.routes.find((each) => isWished(each, wish))
    ?? refuse(pod, `every pod of tenant '${pod.tenant.name}' runs on one of its pools (${namesOf(pod.routes)}); name one with --pool`);
  return [{ placement: { route, amounts: [] } }];
}

export const queueIn = (labels: Readonly<Record<string, unknown>> | undefined): string => String(labels?.[KUEUE.queueLabel] ?? '');
