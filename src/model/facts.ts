// What admission knows about a tenant: annotations on its Namespace, in a form that CEL can split.
// A policy and these annotations are never updated at the same instant, so only append columns and add tokens.
import { allowedThings, EXCEPTIONS, ExceptionToken } from './exceptions';
import { isConfined } from './holdings';
import { loanClassesOf } from './loan-classes';
import { loansIn } from './loans';
import { ANNOTATIONS, poolObjectName } from './names';
import { Direction, mayRepeatPaths, openingsOf, siblingOpenings } from './network-paths';
import { deviceClassesOf } from './nvlink';
import { isSplit } from './parts';
import { loanClassRoutes, loanRoutesOf, Route, routesOf } from './placement';
import { routeSpec } from './pod-settings';
import { ClusterModel, NetworkRule, TenantModel } from './types';
import { Labels } from '../kube/object';
import { NodeTaint } from '../kube/shapes/common';
import { prefixBits } from '../util/cidr';
import { groupBy, keyValuePairs } from '../util/collections';

const pairs = (labels: Labels): string => keyValuePairs(labels).join(',');

export const POOL_COLUMNS = {
  name: (route: Route) => route.pool,
  selector: (route: Route) => pairs(route.selector),
  /** Resource names, and under DRA the names of claim templates. */
  offers: (route: Route) => route.units.map(({ claimTemplate, resource }) => claimTemplate ?? resource).join(','),
  shared: (route: Route) =>
    route.units
      .filter(({ shared }) => shared)
      .map(({ resource }) => resource)
      .join(','),
  priorityClass: (route: Route) => route.priorityClass,
  runtimeClass: (route: Route) => route.runtimeClass,
  taints: (route: Route) => route.taints.map(({ key, value, effect }) => `${key}=${value}=${effect}`).join(','),
  queue: (route: Route) => route.queue,
  /** What a refusal tells the user to add. */
  fix: (route: Route & { readonly tenantRuntimeClass?: string }) =>
    JSON.stringify({ ...routeSpec(route), runtimeClassName: route.runtimeClass ?? route.tenantRuntimeClass }),
};

/** A pool as a namespace's annotation describes it, which is all that a tenant can read of it by default. */
export interface PoolFacts {
  readonly name: string;
  readonly selector: Labels;
  readonly offers: readonly string[];
  readonly taints: readonly NodeTaint[];
}

export function grantedPoolsIn(annotation = ''): PoolFacts[] {
  const columns = Object.keys(POOL_COLUMNS);
  const rows = annotation.split('\n').filter(Boolean);
  return rows.map((row) => {
    const cells = row.split('|');
    const items = (column: keyof typeof POOL_COLUMNS): string[] =>
      (cells[columns.indexOf(column)] ?? '').split(',').filter(Boolean);
    return {
      name: items('name')[0],
      selector: Object.fromEntries(items('selector').map((pair) => pair.split('='))),
      offers: items('offers'),
      taints: items('taints')
        .map((taint) => taint.split('='))
        .map(([key, value, effect]) => ({ key, value, effect })),
    };
  });
}

export const OPENING_COLUMNS = {
  kind: ({ peer }: NetworkRule) => peer.kind,
  target: ({ peer }: NetworkRule) => (peer.kind === 'cidr' ? peer.cidr : peer.name),
  /** Pod labels, or the CIDRs left out. */
  narrowing: ({ peer }: NetworkRule) =>
    peer.kind === 'cidr' ? peer.except.join(',') : pairs('podLabels' in peer ? peer.podLabels : {}),
  ports: ({ ports }: NetworkRule) =>
    ports.map(({ protocol, port, endPort }) => `${protocol}-${port}-${endPort ?? port}`).join(','),
  // As bits, because CEL has no CIDR library on 1.30.
  range: ({ peer }: NetworkRule) => (peer.kind === 'cidr' ? prefixBits(peer.cidr) : ''),
  holes: ({ peer }: NetworkRule) => (peer.kind === 'cidr' ? peer.except.map(prefixBits).join(',') : ''),
};

export function table<T>(columns: Record<string, (row: T) => string | undefined>, rows: readonly T[]): string {
  const cells = Object.values(columns);
  return rows.map((row) => cells.map((cell) => cell(row) ?? '').join('|')).join('\n');
}

/** The tokens that do not stand for an exception. */
type OwnToken =
  'loan' | 'confined' | 'home' | 'sandbox' | 'default-queue' | 'group' | 'level' | 'split' | 'external-queues';
export type Token = OwnToken | ExceptionToken;

/** Stored annotations have their tokens in this order. A token that is not here follows them. */
const STORED_ORDER: readonly Token[] = [
  'confined',
  'home',
  'sandbox',
  'priority-class',
  'runtime-class',
  'capability',
  'device-class',
  'attachment',
  'volume',
  'annotation',
  'node-ports',
  'load-balancers',
  'external-ip',
  'default-queue',
  'group',
  'csi-driver',
  'network-annotation',
  'drain',
];

/** For each class of each loan: the class, the loan's name, its start and its end. */
function loanTokens({ settings }: ClusterModel, tenant: TenantModel, namespace: string): string[] {
  return loansIn(tenant, namespace).flatMap((loan) =>
    loanClassesOf(settings, tenant, loan).map((name) => [name, loan.name, loan.from ?? '', loan.until].join('=')),
  );
}

function ownTokens(
  model: ClusterModel,
  tenant: TenantModel,
  namespace: string,
  routes: readonly Route[],
): Record<OwnToken, readonly string[]> {
  const poolsOf = (some: readonly Route[]): string[] => some.map(({ pool }) => pool);
  const grouped = routes.filter(({ group }) => group);
  const groups = [...groupBy(grouped, ({ group = '' }) => group).values()];
  return {
    'confined': isConfined(tenant) ? [''] : [],
    'home': isConfined(tenant) ? poolsOf(routes.filter(({ isHome }) => isHome)) : [],
    'loan': loanTokens(model, tenant, namespace),
    'sandbox': tenant.runtimeClass ? [tenant.runtimeClass] : [],
    'default-queue': routes.flatMap(({ queue, takesUnlabelled }) => (queue && takesUnlabelled ? [queue] : [])),
    'group': groups.map((members) => poolsOf(members).join(',')),
    'level': routes.flatMap(({ pool, levelClasses }) => [...levelClasses].map((pair) => [pool, ...pair].join('='))),
    'split': isSplit(tenant) ? [''] : [],
    'external-queues': poolsOf(routes.filter(({ externalQueues }) => externalQueues)),
  };
}

/** Those that it was allowed and those of its pools, unless every pod must use one. */
function usableRuntimeClasses(model: ClusterModel, tenant: TenantModel, routes: readonly Route[]): string[] {
  if (tenant.runtimeClass) {
    return [tenant.runtimeClass];
  }
  const poolClasses = routes.flatMap(
    (route) => route.runtimeClass ?? (model.settings.poolRuntimeHandler ? poolObjectName(route.pool) : []),
  );
  return [...tenant.allowed.runtimeClasses, ...poolClasses];
}

function tokensOf(model: ClusterModel, tenant: TenantModel, namespace: string): string | undefined {
  const routes = routesOf(model, tenant, namespace);
  const values: Partial<Record<Token, readonly string[]>> = ownTokens(model, tenant, namespace, routes);
  for (const { token, field } of EXCEPTIONS) {
    values[token] = allowedThings(tenant.allowed[field], '');
  }
  values['runtime-class'] = usableRuntimeClasses(model, tenant, [...routes, ...loanRoutesOf(model, tenant, namespace)]);
  values['device-class'] = deviceClassesOf(model, tenant);
  values['repeated-paths'] = allowedThings(mayRepeatPaths(tenant), '');

  const lines: string[] = [];
  for (const token of new Set([...STORED_ORDER, ...(Object.keys(values) as Token[])])) {
    values[token]?.forEach((value) => lines.push(value ? `${token}=${value}` : token));
  }
  return lines.join('\n') || undefined;
}

type Fact = (model: ClusterModel, tenant: TenantModel, namespace: string) => string | undefined;

const openings =
  (direction: Direction): Fact =>
  (model, tenant, namespace) =>
    table(OPENING_COLUMNS, [
      ...siblingOpenings(model.settings, tenant, namespace),
      ...openingsOf(model, tenant, direction, namespace),
    ]);

/** By annotation. */
export const FACTS: Readonly<Record<string, Fact>> = {
  [ANNOTATIONS.pools]: (model, tenant, namespace) =>
    table(
      POOL_COLUMNS,
      routesOf(model, tenant, namespace).map((route) => ({ tenantRuntimeClass: tenant.runtimeClass, ...route })),
    ),
  [ANNOTATIONS.loans]: (model, tenant, namespace) =>
    table(
      POOL_COLUMNS,
      loanClassRoutes(model, tenant, namespace).map((route) => ({ tenantRuntimeClass: tenant.runtimeClass, ...route })),
    ),
  [ANNOTATIONS.rules]: tokensOf,
  [ANNOTATIONS.ingress]: openings('ingress'),
  [ANNOTATIONS.egress]: openings('egress'),
};

export const FACT_KEYS = Object.keys(FACTS);
