import { countingAnnotations, QUOTA } from './counting';
import { Manifest, Producer } from './manifest';
import { beforeMainQuota, poolQuotasMark } from './marks';
import { CONTROL_LABELS, factAnnotations, namespaceLabels } from './namespace';
import { fromTenant, inNamespace, TenantScope } from './tenant-scope';
import { canonicalCount } from '../kube/quantity';
import { loansIn } from '../model/loans';
import { ANNOTATIONS, LABELS, limitRangeName, poolQuotaName, quotaName, RECOUNT_KEY } from '../model/names';
import { loanClassRoutes, routesOf } from '../model/placement';
import { DeclaredQuota, grantsWithQuotas, poolQuotasDigest, quotasOf } from '../model/quotas';
import { tenantRecord } from '../model/records';
import { TenantModel } from '../model/types';
import { isEmpty, unlessEmpty } from '../util/collections';
import { digestOf } from '../util/digest';

const LIMIT_RANGE = { apiVersion: 'v1', kind: 'LimitRange' };

export function quotaManifests(scope: TenantScope): Manifest[] {
  const { enforcement, defaultRequests } = scope.tenant;
  return enforcement.quota && !isEmpty(defaultRequests) ? [mainQuota(scope), limitRange(scope)] : [mainQuota(scope)];
}

export function poolQuotas(scope: TenantScope): Manifest[] {
  const { settings, tenant, holdings, namespace } = scope;
  const names = [
    ...grantsWithQuotas(settings, tenant, holdings, namespace).map(([name]) => name),
    ...loansIn(tenant, namespace).map(({ name }) => name),
  ];
  const quotas = tenant.enforcement.quota ? names.map((name) => poolQuota(scope, name)) : [];
  return quotas.length > 0 ? [...quotas, ...poolQuotasMark(scope)] : [];
}

/**
 * Also the sign of life that admission looks for, and the carrier of the tenant's record: both must go when the tenant
 * does.
 */
function mainQuota(scope: TenantScope): Manifest {
  const { tenant, namespace } = scope;
  const holdsRecord = namespace === tenant.name;
  return inNamespace(scope, QUOTA, {
    id: 'Quota',
    name: quotaName(namespace),
    labels: { [LABELS.active]: 'true', ...(holdsRecord ? { [LABELS.record]: 'tenant' } : {}) },
    annotations: {
      [ANNOTATIONS.record]: holdsRecord ? fromTenant(scope, tenantRecord) : undefined,
      ...(tenant.createNamespace
        ? {}
        : { ...factAnnotations(tenant, namespace), [ANNOTATIONS.namespaceLabels]: expectedLabels(tenant) }),
      ...grantAnnotations(scope),
      ...countingAnnotations(scope),
    },
    fields: { spec: quotaSpec(scope, quotaName(namespace)) },
  });
}

function grantAnnotations(scope: TenantScope): Manifest['annotations'] {
  const { namespace } = scope;
  const counted = fromTenant(
    scope,
    (tenant, model) =>
      [
        ...routesOf(model, tenant, namespace).flatMap(({ pool, units }) =>
          units.map(({ claimTemplate, resource }) => `${pool}=${claimTemplate ?? resource}`),
        ),
        // A pool can be both granted and lent, so a loan goes by its classes.
        ...loanClassRoutes(model, tenant, namespace).flatMap(({ priorityClass, units }) =>
          units.map(({ resource }) => `${priorityClass}=${resource}`),
        ),
      ].join(',') || 'nothing',
  );
  const digest = fromTenant(scope, (tenant, model) => poolQuotasDigest(model, tenant, namespace) ?? '');
  const classes = fromTenant(
    scope,
    (tenant, model) =>
      digest(model) &&
      routesOf(model, tenant, namespace)
        .map(({ pool, priorityClass = '' }) => `${pool}=${priorityClass}`)
        .join(','),
  );
  const isCapped = scope.tenant.enforcement.quota;
  return {
    [ANNOTATIONS.suspended]: scope.tenant.suspended ? 'true' : '',
    [ANNOTATIONS.counted]: isCapped ? counted : '',
    [ANNOTATIONS.poolQuotas]: isCapped ? digest : '',
    [ANNOTATIONS.poolClasses]: isCapped ? classes : '',
  };
}

function expectedLabels(tenant: TenantModel): string {
  const labels = namespaceLabels(tenant);
  return CONTROL_LABELS.map((key) => `${key}=${labels[key] ?? ''}`).join(',');
}

function poolQuota(scope: TenantScope, pool: string): Manifest {
  const name = poolQuotaName(scope.namespace, pool);
  // It comes before the main quota, which it narrows, and goes after it.
  const order = { retention: 'pruned-last', ...beforeMainQuota(scope) } as const;
  return inNamespace(scope, QUOTA, { id: `Quota-${pool}`, name, fields: { spec: quotaSpec(scope, name) }, ...order });
}

function limitRange(scope: TenantScope): Manifest {
  const limits = [
    { type: 'Container', defaultRequest: scope.tenant.defaultRequests, default: scope.tenant.defaultLimits },
  ];
  return inNamespace(scope, LIMIT_RANGE, {
    id: 'LimitRange',
    name: limitRangeName(scope.namespace),
    fields: { spec: () => ({ limits }) },
  });
}

function quotaSpec(scope: TenantScope, name: string): Producer<unknown> {
  return fromTenant(scope, (tenant, model) => {
    const { hard, selector } = quotasOf(model, tenant, scope.namespace).find(
      (quota) => quota.name === name,
    ) as DeclaredQuota;
    if (!selector) {
      return { hard: unlessEmpty(quantities(hard)) };
    }
    const matchExpressions = selector.map(({ key, operator, values }) => ({ scopeName: key, operator, values }));
    const followsSelector = 1 + parseInt(digestOf(selector).slice(0, 7), 16);
    return { hard: quantities([...hard, [RECOUNT_KEY, followsSelector]]), scopeSelector: { matchExpressions } };
  });
}

function quantities(values: Iterable<[string, number | string]>): Record<string, string> {
  return Object.fromEntries(
    [...values].map(([key, value]) => [key, typeof value === 'number' ? canonicalCount(value) : value]),
  );
}
