// Chooses a pod's pool and devices, from what it asks for and what the user wishes.
import { fittestRoutes } from './fitting-routes';
import { containersOf } from '../../kube/containers';
import { containerRequests } from '../../kube/pod-use';
import { PodSpec } from '../../kube/shapes/pods';
import { isConfined } from '../../model/holdings';
import { fail } from '../../model/input';
import { poolObjectName } from '../../model/names';
import {
  GrantedUnit,
  grantOf,
  PlacementRequest,
  ResolvedPlacement,
  resolvePlacement,
  Route,
} from '../../model/placement';
import { gpuNamesOf, isGpuAmong } from '../../model/units';
import { NVIDIA } from '../../nvidia/names';
import { groupBy, isEmpty } from '../../util/collections';
import { doubtsAbout, labelsOn, nodeFit } from '../node-fit';
import { externalRoutes, pinnedRoutes, unitsTaken } from '../routes';
import { Team } from '../team';

export interface Wish {
  /** Where pods that ask for `nvidia.com/gpu` go. Only this turns that request into a share or a slice. */
  readonly pool?: string;
  readonly slice?: string;
  /** Takes away those of a pod's own selectors that its pool does not meet. */
  readonly replaceSelectors?: boolean;
  readonly queuePriority?: string;
  /** Set for one workload, whose pods get devices even if they ask for none. */
  readonly request?: DeviceRequest;
}

export interface DeviceRequest extends Pick<PlacementRequest, 'count' | 'memoryGb' | 'extraResources'> {
  readonly container?: string;
  /** Of the templates that it is for. */
  readonly paths: readonly string[];
}

export interface StockPod {
  /** Its file, line and workload, for errors. */
  readonly where: string;
  readonly spec: PodSpec;
  /** The queue that it or its workload names, or ''. */
  readonly queue: string;
  readonly team: Team;
  readonly namespace: string;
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
const namesOf = (routes: readonly Route[]): string =>
  routes
    .map(({ pool }) => pool)
    .sort()
    .join(', ');

function asksOf(pod: StockPod): Ask[] {
  const extras = pod.routes.flatMap(({ units }) =>
    units.filter(({ kind }) => kind === 'extra').map(({ resource }) => resource),
  );
  return containersOf(pod.spec).flatMap((container) => {
    const requests = containerRequests(container);
    const gpus = requests.filter(([resource]) => isGpuAmong(gpuNamesOf(pod.team.output.model), resource));
    const others = requests.filter(([resource]) => extras.includes(resource));
    if (gpus.length > 1 || [...gpus, ...others].some(([, count]) => !Number.isInteger(count))) {
      const asked = [...gpus, ...others].map(([resource, count]) => `${count} ${resource}`).join(' and ');
      refuse(pod, `container "${container.name}" asks for ${asked}; ask for a whole number of one kind of GPU`);
    }
    const gpu = gpus[0] && { resource: gpus[0][0], count: gpus[0][1] };
    return gpu || others.length > 0
      ? [{ container: container.name, gpu, extraResources: Object.fromEntries(others) }]
      : [];
  });
}

/** The pool that the pod has chosen itself, in any of the ways that there are. */
function namedRoute({ spec, queue, routes }: StockPod): Route | undefined {
  return (
    pinnedRoutes(spec, routes)[0] ??
    routes.find(
      (route) =>
        route.queue === queue ||
        poolObjectName(route.pool) === spec.runtimeClassName ||
        route.units.some((unit) => unit.claimTemplate && unitsTaken(spec, unit) > 0),
    )
  );
}

const isWished = ({ pool, group }: Route, wish: Wish): boolean =>
  wish.pool !== undefined && [pool, group].includes(wish.pool);

/** Whether the pod names one pool. A queue names all the pools of a group. */
const isNarrowed = (pod: StockPod): boolean => namedRoute({ ...pod, queue: '' }) !== undefined;

/** An image that was built for NVIDIA's cards runs on no other. */
const isNvidias = ({ units, gpuNames }: Route): boolean =>
  !units.some(({ resource }) => gpuNames.ofOtherVendors.includes(resource));

/** `nvidia.com/gpu` means a whole GPU, whatever its name is on the pool. A share of that name must be chosen. */
function unitFor(resource: string, route: Route, isChosen: boolean): GrantedUnit | undefined {
  const { units } = route;
  const named = units.find((unit) => unit.resource === resource);
  if (resource !== NVIDIA.gpu || !isNvidias(route)) {
    return named;
  }
  return units.find(({ kind }) => kind === 'gpu') ?? (isChosen ? named : undefined);
}

const isPossible = ({ spec, team }: StockPod, route: Route): boolean =>
  nodeFit(spec, labelsOn(team.output.model, route)).fit !== 'no';

/** Those of the routes that best meet the pod's own selectors. Throws if none can, unless they are to be replaced. */
function selectedRoutes(pod: StockPod, routes: readonly Route[], wish: Wish): readonly Route[] {
  const { model } = pod.team.output;
  const fittest = fittestRoutes(pod.spec, routes, model);
  if (fittest.length > 0 || routes.length === 0) {
    return fittest;
  }
  const reasons = doubtsAbout(pod.spec, routes, model).slice(0, 3).join(', and ');
  return wish.replaceSelectors
    ? routes
    : refuse(pod, `${reasons}; remove that, or give ${pod.team.option('replaceSelectors')}`);
}

/** The routes to resolve a placement among, so that a group leaves out the pools that the pod rules out. */
function routesBeside(pod: StockPod, chosen: Route): readonly Route[] {
  return chosen.group && isPossible(pod, chosen) ? pod.routes.filter((route) => isPossible(pod, route)) : pod.routes;
}

function routeFor(pod: StockPod, asks: readonly Ask[], wish: Wish): Route {
  const resources = asks.flatMap(({ gpu, extraResources }) => [
    ...(gpu ? [gpu.resource] : []),
    ...Object.keys(extraResources),
  ]);
  const serves = (route: Route, isChosen: boolean): boolean =>
    resources.every((resource) => unitFor(resource, route, isChosen));
  const named = namedRoute(pod);
  const wishes = pod.routes.filter(
    (route) => isWished(route, wish) && ((resources.includes(NVIDIA.gpu) && isNvidias(route)) || serves(route, true)),
  );
  const isInNamedGroup = ({ group }: Route): boolean => Boolean(group) && group === named?.group && !isNarrowed(pod);
  const own = named ? pod.routes.filter((route) => route === named || isInNamedGroup(route)) : pod.routes;
  const poolOption = pod.team.option('pool');
  const wished = pod.routes.filter((route) => isWished(route, wish));
  if (!named && resources.includes(NVIDIA.gpu) && wished.length > 0 && !wished.some(isNvidias)) {
    const theirs = wished[0].units.find(({ kind }) => kind === 'gpu')?.resource;
    refuse(
      pod,
      `it asks for ${NVIDIA.gpu}, but '${wish.pool}' has other cards; ask for ${theirs}, or change ${poolOption}`,
    );
  }
  const agreed = wishes.filter((route) => own.includes(route));
  if (named && wishes.length > 0 && agreed.length === 0 && !wish.replaceSelectors) {
    refuse(pod, `it names pool '${named.pool}', but ${poolOption} is '${wishes[0].pool}'; change one of them`);
  }
  if (wishes.length > 0) {
    return selectedRoutes(pod, agreed.length > 0 ? agreed : wishes, wish)[0];
  }
  const serving = selectedRoutes(
    pod,
    own.filter((route) => serves(route, named !== undefined)),
    wish,
  );
  const candidates = [...groupBy(serving, grantOf).values()].map(([first]) => first);
  const route = candidates.length === 1 ? candidates[0] : candidates.find(({ isDefault }) => isDefault);
  if (route || candidates.length > 1) {
    const grants = candidates.map(grantOf).sort().join(', ');
    return route ?? refuse(pod, `several pools could serve it (${grants}); name one with ${poolOption}`);
  }
  const divided = own.filter(({ units }) => units.some(({ kind }) => kind === 'share' || kind === 'slice'));
  const asked = `it asks for ${[...new Set(resources)].join(' and ')}`;
  if (resources.includes(NVIDIA.gpu) && divided.length > 0) {
    refuse(
      pod,
      `${asked}, but it can get no whole GPU; ` +
        `to take a share or a slice instead, give ${poolOption} with one of ${namesOf(divided)}`,
    );
  }
  return refuse(
    pod,
    `${asked}, which ${named ? `pool '${named.pool}' does not offer` : 'no pool of this namespace offers'}; ` +
      'change the request, or ask the platform for a grant',
  );
}

function resolve(pod: StockPod, route: Route, { container, gpu, extraResources }: Ask, wish: Wish): ResolvedPlacement {
  const unit = gpu && unitFor(gpu.resource, route, true);
  const isStock = gpu?.resource === NVIDIA.gpu;
  if (gpu && !unit && !isStock) {
    refuse(
      pod,
      `container "${container}" asks for ${gpu.resource}, which pool '${route.pool}' does not offer; ` +
        'change the request',
    );
  }
  const ownSlice = unit?.kind === 'slice' ? unit.id : undefined;
  const isAlone = wish.pool === route.pool || (isNarrowed(pod) && isPossible(pod, route));
  const pool = isAlone ? route.pool : grantOf(route);
  const request = {
    pool,
    count: gpu?.count ?? 0,
    slice: (isStock ? wish.slice : undefined) ?? ownSlice,
    extraResources,
  };
  return resolvePlacement(pod.where, pod.team.tenant.name, routesBeside(pod, route), request);
}

/** The pool or group for a pod that states no devices itself, where the user or its own selectors decide. */
function poolForRequest(pod: StockPod, wish: Wish, count: number | undefined): Route | undefined {
  if (wish.pool !== undefined) {
    return selectedRoutes(
      pod,
      pod.routes.filter((route) => isWished(route, wish)),
      wish,
    ).at(0);
  }
  const withGpus = pod.routes.filter(({ gpuMemoryGb }) => gpuMemoryGb !== undefined);
  const eligible = count === 0 || withGpus.length === 0 ? pod.routes : withGpus;
  const selected = selectedRoutes(pod, eligible, wish);
  const isOneGrant = new Set(selected.map(grantOf)).size === 1;
  const usual = selected.find(({ isHome, isDefault }) => (count === 0 ? isHome : isDefault));
  return isOneGrant ? selected[0] : usual;
}

/** Undefined where the request adds nothing to what the pod asks for itself. */
function requestedChoice(pod: StockPod, asks: readonly Ask[], wish: Wish, request: DeviceRequest): Choice | undefined {
  const { containers = [] } = pod.spec;
  const container = request.container ?? (containers.length === 1 ? containers[0].name : undefined);
  const own = asks.find((ask) => ask.container === container)?.gpu;
  const hasClaims = pod.routes.some(({ units }) =>
    units.some((unit) => unit.claimTemplate && unitsTaken(pod.spec, unit) > 0),
  );
  const asksItself =
    own !== undefined || (request.container === undefined && (hasClaims || (containers.length > 1 && asks.length > 0)));
  const { count = own?.count, memoryGb, extraResources } = request;
  const choosesDevice =
    memoryGb !== undefined || !isEmpty(extraResources) || (wish.slice !== undefined && wish.pool === undefined);
  if (asksItself && count === own?.count && !choosesDevice) {
    return undefined;
  }
  const route = poolForRequest(pod, wish, count);
  const pool = wish.pool ?? (route && grantOf(route));
  const routes = route ? routesBeside(pod, route) : pod.routes;
  const placement = resolvePlacement(pod.where, pod.team.tenant.name, routes, {
    pool,
    count,
    slice: wish.slice,
    memoryGb,
    extraResources,
  });
  // Only a plain request of the same amount makes way for the pool's own name. Any other contradicts the placement.
  const gpu = own?.resource === NVIDIA.gpu && own.count === count && isNvidias(placement.route) ? own : undefined;
  return { ask: { container: request.container ?? (gpu && container), gpu, extraResources }, placement };
}

/** Whether any of its containers asks for a GPU. */
export const asksForGpus = (pod: StockPod): boolean => asksOf(pod).some(({ gpu }) => gpu);

/** Those of a loan where the pod is to be on one. No pod gets there unless its class or the user says so. */
function routesOpenTo(pod: StockPod, wish: Wish): readonly Route[] {
  const { team, namespace, spec } = pod;
  const loan = team.tenant.loans?.find(({ name }) => name === wish.pool);
  if (!loan || !(wish.request || asksForGpus(pod))) {
    return wish.pool === undefined || loan ? team.routesIn(namespace, spec) : pod.routes;
  }
  return loan.namespace === namespace
    ? team.loanRoutesIn(namespace).filter((route) => route.loan === loan)
    : refuse(pod, `the loan '${loan.name}' is for namespace '${loan.namespace}'; move the workload, or the loan`);
}

/** A flavor of the user's own gives it a selector and tolerations, which is all that most pools need. */
function isLeftToItsQueue({ spec, queue, routes, team }: StockPod, wish: Wish): boolean {
  const open = wish.pool === undefined && !team.tenant.runtimeClass ? externalRoutes(spec, queue, routes) : [];
  return open.length > 0 && open.every(({ runtimeClass }) => !runtimeClass);
}

/** The placements to apply in turn. There is none for a pod that may run anywhere. */
export function choosePlacements(stock: StockPod, wish: Wish): Choice[] {
  const pod = { ...stock, routes: routesOpenTo(stock, wish) };
  const asks = asksOf(pod);
  const requested = wish.request && requestedChoice(pod, asks, wish, wish.request);
  if (requested) {
    return [requested];
  }
  if (isLeftToItsQueue(pod, wish)) {
    return [];
  }
  if (asks.length > 0) {
    const route = routeFor(pod, asks, wish);
    return asks.map((ask) => ({ ask, placement: resolve(pod, route, ask, wish) }));
  }
  const named = namedRoute(pod);
  const claimed = named?.units.filter((unit) => unitsTaken(pod.spec, unit) > 0) ?? [];
  if (named && claimed.length > 0) {
    return [
      { placement: { route: named, amounts: claimed.map((unit) => ({ unit, count: unitsTaken(pod.spec, unit) })) } },
    ];
  }
  const { tenant } = pod.team;
  if (!isConfined(tenant)) {
    return [];
  }
  const route =
    named ??
    pod.routes.find(({ isHome }) => isHome) ??
    pod.routes.find((each) => isWished(each, wish)) ??
    refuse(
      pod,
      `every pod of tenant '${tenant.name}' runs on one of its pools (${namesOf(pod.routes)}); ` +
        `name one with ${pod.team.option('pool')}`,
    );
  // A pod that selects what its usual pool lacks may still fit another.
  const open = isPossible(pod, route) || named ? [route] : [route, ...pod.routes.filter((other) => other !== route)];
  return [{ placement: { route: selectedRoutes(pod, open, wish)[0], amounts: [] } }];
}
