import { PRUNED_LAST } from './gitops';
import { Manifest, Producer } from './manifest';
import { beforeMainQuota, poolQuotasMark } from './marks';
import { CONTROL_LABELS, factAnnotations, namespaceLabels } from './namespace';
import { fromTenant, inNamespace, TenantScope } from './tenant-scope';
import { isEmpty, unlessEmpty } from '../model/collections';
import { firstOfEachGrant, grantName } from '../model/groups';
import { ANNOTATIONS, LABELS, limitRangeName, poolClassName, poolQuotaName, quotaName } from '../model/names';
import { routesOf } from '../model/placement';
import { canonicalCount } from '../model/quantity';
import { quotaScopesOf } from '../model/quota-scopes';
import { DeclaredQuota, poolQuotasDigest, quotasOf } from '../model/quotas';
import { tenantRecord } from '../model/records';
import { writtenBefore } from '../model/release';
import { ClusterSettings, TenantModel } from '../model/types';

const QUOTA = { apiVersion: 'v1', kind: 'ResourceQuota' };
const LIMIT_RANGE = { apiVersion: 'v1', kind: 'LimitRange' };

export function quotaManifests(scope: TenantScope): Manifest[] {
  const { enforcement, defaultRequests } = scope.tenant;
  return enforcement.quota && !isEmpty(defaultRequests) ? [mainQuota(scope), limitRange(scope)] : [mainQuota(scope)];
}

export function poolQuotas(scope: TenantScope): Manifest[] {
  const { settings, tenant, holdings } = scope;
  const scopes = quotaScopesOf(settings, holdings);
  const scoped = firstOfEachGrant(holdings).filter(({ pool }) => scopes.has(pool.name));
  const quotas = tenant.enforcement.quota ? scoped.map(({ grant }) => poolQuota(scope, grantName(grant))) : [];
  return quotas.length > 0 ? [...quotas, ...poolQuotasMark(scope)] : [];
}

/** Also the sign of life that admission looks for, and the carrier of the tenant's record: both must go when the tenant does. */
function mainQuota(scope: TenantScope): Manifest {
  const { tenant, namespace } = scope;
  const holdsRecord = namespace === tenant.name;
  return inNamespace(scope, QUOTA, {
    id: 'Quota',
    name: quotaName(namespace),
    labels: { [LABELS.active]: 'true', ...(holdsRecord ? { [LABELS.record]: 'tenant' } : {}) },
    annotations: {
      [ANNOTATIONS.record]: holdsRecord ? fromTenant(scope, tenantRecord) : undefined,
      ...(tenant.createNamespace ? {} : { ...factAnnotations(tenant, namespace), [ANNOTATIONS.namespaceLabels]: expectedLabels(tenant) }),
      ...(writtenBefore(scope.settings, '0.2.0') ? {} : grantAnnotations(scope)),
    },
    fields: { spec: quotaSpec(scope, quotaName(namespace)) },
  });
}

function grantAnnotations(scope: TenantScope): Manifest['annotations'] {
  const { namespace } = scope;
  const counted = fromTenant(scope, (tenant, model) => routesOf(model, tenant, namespace)
    .flatMap(({ pool, units }) => units.map(({ claimTemplate, resource }) => `${pool}=${claimTemplate ?? resource}`)).join(',') || 'nothing');
  const digest = fromTenant(scope, (tenant, model) => poolQuotasDigest(model, tenant, namespace));
  const classes = fromTenant(scope, (tenant, model) => (
    digest(model) && routesOf(model, tenant, namespace).map(({ pool, priorityClass = '' }) => `${pool}=${priorityClass}`).join(',')
  ));
  return {
    [ANNOTATIONS.suspended]: scope.tenant.suspended ? 'true' : undefined,
    ...(scope.tenant.enforcement.quota && { [ANNOTATIONS.counted]: counted, [ANNOTATIONS.poolQuotas]: digest, [ANNOTATIONS.poolClasses]: classes }),
  };
}

function expectedLabels(tenant: TenantModel): string {
  const labels = namespaceLabels(tenant);
  return CONTROL_LABELS.map((key) => `${key}=${labels[key] ?? ''}`).join(',');
}

function poolQuota(scope: TenantScope, pool: string): Manifest {
  const name = poolQuotaName(scope.namespace, pool);
  // It comes before the main quota, which it narrows, and goes after it.
  const order = writtenBefore(scope.settings, '0.2.0') ? {} : { annotations: PRUNED_LAST, ...beforeMainQuota(scope) };
  return inNamespace(scope, QUOTA, { id: `Quota-${pool}`, name, fields: { spec: quotaSpec(scope, name) }, ...order });
}

function limitRange(scope: TenantScope): Manifest {
  const limits = [{ type: 'Container', defaultRequest: scope.tenant.defaultRequests, default: scope.tenant.defaultLimits }];
  return inNamespace(scope, LIMIT_RANGE, { id: 'LimitRange', name: limitRangeName(scope.namespace), fields: { spec: () => ({ limits }) } });
}

function quotaSpec(scope: TenantScope, name: string): Producer<unknown> {
  return fromTenant(scope, (tenant, model) => {
    const { hard, scope: counted } = quotasOf(model, tenant, scope.namespace).find((quota) => quota.name === name) as DeclaredQuota;
    const scopeSelector = counted && { matchExpressions: [{ scopeName: 'PriorityClass', operator: counted.operator, values: counted.classes }] };
    return { hard: unlessEmpty(quantities(hard)), scopeSelector };
  });
}

function quantities(values: Iterable<[string, number | string]>): Record<string, string> {
  return Object.fromEntries([...values].map(([key, value]) => [key, typeof value === 'number' ? canonicalCount(value) : value]));
}

/** Lets a scoped quota count one pool. Value 0 and the default policy, as a pod without a class has: it buys no priority. */
export function poolPriorityClass(settings: ClusterSettings, pool: string): Manifest {
  return {
    id: 'PriorityClass',
    apiVersion: 'scheduling.k8s.io/v1',
    kind: 'PriorityClass',
    name: poolClassName(pool, settings),
    stage: 'guards',
    fields: {
      value: () => 0,
      preemptionPolicy: () => 'PreemptLowerPriority',
      description: () => `Counts a pod against its tenant's quota on pool ${pool}.`,
    },
  };
}
