// What admission knows about a tenant: annotations on its Namespace, in a form that CEL can split.
// A policy and these annotations are never updated at the same instant, so only append columns and add tokens.
import { prefixBits } from './cidr';
import { groupBy, keyValuePairs } from './collections';
import { isConfined } from './holdings';
import { ANNOTATIONS, poolObjectName } from './names';
import { Direction, openingsOf, siblingOpenings } from './network-paths';
import { Route, routesOf } from './placement';
import { routeSpec } from './pod-settings';
import { ClusterModel, Labels, NetworkRule, TenantModel } from './types';

const pairs = (labels: Labels): string => keyValuePairs(labels).join(',');

export const POOL_COLUMNS = {
  name: (route: Route) => route.pool,
  selector: (route: Route) => pairs(route.selector),
  /** Resource names, and under DRA the names of claim templates. */
  offers: (route: Route) => route.units.map(({ claimTemplate, resource }) => claimTemplate ?? resource).join(','),
  shared: (route: Route) => route.units.filter(({ shared }) => shared).map(({ resource }) => resource).join(','),
  priorityClass: (route: Route) => route.priorityClass,
  runtimeClass: (route: Route) => route.runtimeClass,
  taints: (route: Route) => route.taints.map(({ key, value, effect }) => `${key}=${value}=${effect}`).join(','),
  queue: (route: Route) => route.queue,
  /** What a refusal tells the user to add. */
  fix: (route: Route & { readonly tenantRuntimeClass?: string }) => (
    JSON.stringify({ ...routeSpec(route), runtimeClassName: route.runtimeClass ?? route.tenantRuntimeClass })
  ),
};

export const OPENING_COLUMNS = {
  kind: ({ peer }: NetworkRule) => peer.kind,
  target: ({ peer }: NetworkRule) => (peer.kind === 'cidr' ? peer.cidr : peer.name),
  /** Pod labels, or the CIDRs left out. */
  narrowing: ({ peer }: NetworkRule) => (peer.kind === 'cidr' ? peer.except.join(',') : pairs('podLabels' in peer ? peer.podLabels : {})),
  ports: ({ ports }: NetworkRule) => ports.map(({ protocol, port, endPort }) => `${protocol}-${port}-${endPort ?? port}`).join(','),
  // As bits, because CEL has no CIDR library on 1.30.
  range: ({ peer }: NetworkRule) => (peer.kind === 'cidr' ? prefixBits(peer.cidr) : ''),
  holes: ({ peer }: NetworkRule) => (peer.kind === 'cidr' ? peer.except.map(prefixBits).join(',') : ''),
};

function table<T>(columns: Record<string, (row: T) => string | undefined>, rows: readonly T[]): string | undefined {
  const cells = Object.values(columns);
  return rows.map((row) => cells.map((cell) => cell(row) ?? '').join('|')).join('\n') || undefined;
}

export type Token =
  | 'confined' | 'home' | 'sandbox' | 'priority-class' | 'runtime-class' | 'capability' | 'device-class' | 'attachment' | 'volume' | 'annotation'
  | 'node-ports' | 'load-balancers' | 'external-ip' | 'default-queue' | 'csi-driver' | 'network-annotation' | 'drain' | 'no-delegation'
  | 'group';

function tokensOf(model: ClusterModel, tenant: TenantModel, routes: readonly Route[]): string | undefined {
  const { allowed, runtimeClass } = tenant;
  const when = (condition: boolean): string[] => (condition ? [''] : []);
  const poolClasses = routes.flatMap((route) => route.runtimeClass ?? (model.settings.poolRuntimeHandler ? poolObjectName(route.pool) : []));
  const tokens: Record<Token, readonly string[]> = {
    'confined': when(isConfined(tenant)),
    'home': isConfined(tenant) ? routes.filter(({ isHome }) => isHome).map(({ pool }) => pool) : [],
    'sandbox': runtimeClass ? [runtimeClass] : [],
    'priority-class': allowed.priorityClasses,
    'runtime-class': runtimeClass ? [runtimeClass] : [...allowed.runtimeClasses, ...poolClasses],
    'capability': allowed.capabilities,
    'device-class': allowed.deviceClasses,
    'attachment': allowed.networkAttachments,
    'volume': allowed.volumeTypes,
    'annotation': allowed.annotations,
    'node-ports': when(allowed.nodePorts),
    'load-balancers': when(allowed.loadBalancers),
    'external-ip': allowed.externalIps,
    'default-queue': routes.flatMap(({ queue, takesUnlabelled }) => (queue && takesUnlabelled ? [queue] : [])),
    'group': [...groupBy(routes.filter(({ group }) => group), ({ group = '' }) => group).values()]
      .map((members) => members.map(({ pool }) => pool).join(',')),
    'csi-driver': allowed.csiDrivers,
    'network-annotation': allowed.networkAnnotations,
    'drain': allowed.drainBlockers,
    'no-delegation': when(tenant.delegation === false),
  };
  return Object.entries(tokens).flatMap(([token, values]) => values.map((value) => (value ? `${token}=${value}` : token))).join('\n') || undefined;
}

type Fact = (model: ClusterModel, tenant: TenantModel, namespace: string) => string | undefined;

const openings = (direction: Direction): Fact => (model, tenant, namespace) => (
  table(OPENING_COLUMNS, [...siblingOpenings(model.settings, tenant, namespace), ...openingsOf(model, tenant, direction)])
);

/** By annotation. */
export const FACTS: Readonly<Record<string, Fact>> = {
  [ANNOTATIONS.pools]: (model, tenant, namespace) => (
    table(POOL_COLUMNS, routesOf(model, tenant, namespace).map((route) => ({ tenantRuntimeClass: tenant.runtimeClass, ...route })))
  ),
  [ANNOTATIONS.rules]: (model, tenant, namespace) => tokensOf(model, tenant, routesOf(model, tenant, namespace)),
  [ANNOTATIONS.ingress]: openings('ingress'),
  [ANNOTATIONS.egress]: openings('egress'),
};

export const FACT_KEYS = Object.keys(FACTS);
