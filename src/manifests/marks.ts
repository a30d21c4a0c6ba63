// How admission sees that a tenant is active, and that the quotas of its pools have arrived.
import { Manifest } from './manifest';
import { fromTenant, inNamespace, TenantScope } from './tenant-scope';
import { unlessEmpty } from '../model/collections';
import { MARK, markBindingName } from '../model/names';
import { poolQuotasDigest } from '../model/quotas';
import { writtenBefore } from '../model/release';
import { ClusterSettings } from '../model/types';

const RBAC = 'rbac.authorization.k8s.io';

const isMarking = (settings: ClusterSettings): boolean => settings.enforcement !== 'OFF' && !writtenBefore(settings, '0.2.0');

export function markRole(settings: ClusterSettings): Manifest[] {
  const rules = [{ apiGroups: [MARK.group], resources: [MARK.resource], verbs: [MARK.verb] }];
  const role = { id: 'MarkRole', apiVersion: `${RBAC}/v1`, kind: 'ClusterRole', name: MARK.role };
  return isMarking(settings) ? [{ ...role, stage: 'guards', fields: { rules: () => rules } }] : [];
}

/** A role binding, because kubectl on our files, Argo CD and Flux all apply those after quotas. */
export function markBinding(scope: TenantScope): Manifest[] {
  const { settings, namespace } = scope;
  const subjects = fromTenant(scope, (tenant, model) => {
    const digest = poolQuotasDigest(model, tenant, namespace);
    const names = [...(tenant.suspended ? [] : [namespace]), ...(digest ? [`${namespace}.${digest}`] : [])];
    return unlessEmpty(names.map((name) => ({ kind: 'ServiceAccount', name, namespace: MARK.namespace })));
  });
  return !isMarking(settings) ? [] : [{
    ...inNamespace(scope, 'Mark'),
    apiVersion: `${RBAC}/v1`,
    kind: 'RoleBinding',
    name: markBindingName(namespace),
    fields: { roleRef: () => ({ apiGroup: RBAC, kind: 'ClusterRole', name: MARK.role }), subjects },
  }];
}
