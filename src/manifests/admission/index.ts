import { mutationManifests } from './mutation';
import { ActiveMode, bindingManifest, BindingScope, clusterBindings, policyManifest, tenantsIn } from './policy';
import { templateManifests } from './templates';
import { PolicyId, Requirement } from '../../admission/policies';
import { LABELS } from '../../model/names';
import { isSplit } from '../../model/parts';
import { needsDriftGuard } from '../../model/posture';
import { ClusterModel, ClusterSettings, TenantModel } from '../../model/types';
import { Manifest } from '../manifest';
import { markRoles } from '../marks';
import { TenantScope } from '../tenant-scope';

const suffixOf = (mode: ActiveMode): string => (mode === 'DENY' ? '' : `.${mode.toLowerCase()}`);

function tenantPolicies(settings: ClusterSettings): PolicyId[] {
  return [
    'pods',
    'pod-updates',
    'pod-deletions',
    'bindings',
    'claims',
    'new-claims',
    'network-policies',
    'managed-objects',
    'own-objects',
    'long-lived-tokens',
    'ledgers',
    'splits',
    'services',
    'ingresses',
    'inactive-namespaces',
    ...(settings.queueing ? (['queued-pods', 'jobs'] as const) : []),
  ];
}

/** Whatever creates these has been told to label them. */
function exceptExternalNamespaces({ tenants }: ClusterModel): BindingScope {
  const values = tenants
    .filter(({ createNamespace }) => !createNamespace)
    .flatMap(({ namespaces }) => namespaces)
    .sort();
  return { objects: values.length > 0 ? [{ key: LABELS.namespaceName, operator: 'NotIn', values }] : [] };
}

function unmanagedNamespaces({ systemNamespaces }: ClusterSettings): Requirement[] {
  return [
    { key: LABELS.tenant, operator: 'DoesNotExist' },
    { key: LABELS.namespaceName, operator: 'NotIn', values: systemNamespaces },
  ];
}

function tenantBindings(settings: ClusterSettings, mode: ActiveMode): Manifest[] {
  return [
    ...tenantPolicies(settings).map((policy) =>
      bindingManifest(policy, mode, () => ({ namespaces: tenantsIn(mode) }), suffixOf(mode)),
    ),
    bindingManifest('volumes', mode, () => ({}), suffixOf(mode)),
    // An object selector sees the labels before the change too, so removing one does not escape the policy.
    ...(['namespaces', 'namespace-deletions'] as const).map((policy) =>
      bindingManifest(policy, mode, () => ({ objects: tenantsIn(mode) }), suffixOf(mode)),
    ),
  ];
}

function baselineBinding(mode: ActiveMode): Manifest {
  return bindingManifest(
    'baseline',
    mode,
    () => ({ namespaces: [{ key: LABELS.baseline, operator: 'In', values: [mode.toLowerCase()] }] }),
    suffixOf(mode),
  );
}

/**
 * The same for any number of tenants. All deny bindings exist from the start, so a later tenant never meets a policy
 * that is still compiling.
 */
export function admissionManifests(settings: ClusterSettings): Manifest[] {
  const mode = settings.enforcement;
  if (mode === 'OFF') {
    return [];
  }
  const policies: PolicyId[] = [
    ...tenantPolicies(settings),
    'namespaces',
    'namespace-deletions',
    'baseline',
    'nodes',
    'unmanaged-pods',
    'unmanaged-tolerations',
    'volumes',
    'free-volumes',
  ];
  const unmanaged = (): BindingScope => ({ namespaces: unmanagedNamespaces(settings) });
  return [
    ...policies.map(policyManifest),
    ...tenantBindings(settings, 'DENY'),
    baselineBinding('DENY'),
    ...clusterBindings('nodes', mode, () => ({})),
    ...clusterBindings('unmanaged-pods', mode, unmanaged),
    bindingManifest('unmanaged-tolerations', mode === 'AUDIT' ? 'AUDIT' : 'WARN', unmanaged),
    bindingManifest('free-volumes', mode === 'AUDIT' ? 'AUDIT' : 'WARN', () => ({})),
    policyManifest('tenant-labels'),
    ...clusterBindings('tenant-labels', mode, exceptExternalNamespaces),
    ...markRoles(),
    ...mutationManifests(settings),
    ...templateManifests(),
  ];
}

/** Shows the policy on a tenant's split what a further namespace uses. */
export function splitBinding({ tenant, namespace }: TenantScope): Manifest[] {
  const mode = tenant.enforcement.admission;
  if (namespace === tenant.name || !isSplit(tenant) || mode === 'OFF') {
    return [];
  }
  const scope = (): BindingScope => ({
    namespaces: [...tenantsIn(mode), { key: LABELS.namespaceName, operator: 'In', values: [tenant.name] }],
    paramsIn: namespace,
  });
  const binding = bindingManifest('splits', mode, scope, `.in.${namespace}${suffixOf(mode)}`);
  return [{ ...binding, labels: { [LABELS.tenant]: tenant.name } }];
}

/** Objects that all tenants share, but that exist only once some tenant needs them. */
export function admissionManifestsFor(settings: ClusterSettings, tenant: TenantModel): Manifest[] {
  const { admission, podSecurity } = tenant.enforcement;
  const external = (model: ClusterModel): BindingScope => ({
    namespaces: [
      {
        key: LABELS.namespaceName,
        operator: 'In',
        values: model.tenants
          .filter(needsDriftGuard)
          .flatMap(({ namespaces }) => namespaces)
          .sort(),
      },
    ],
  });
  return [
    ...(admission === 'WARN' || admission === 'AUDIT' ? tenantBindings(settings, admission) : []),
    ...(tenant.allowed.capabilities.length > 0 && (podSecurity === 'WARN' || podSecurity === 'AUDIT')
      ? [baselineBinding(podSecurity)]
      : []),
    ...(needsDriftGuard(tenant) ? (['external-namespaces', 'external-objects'] as const) : []).flatMap((policy) => [
      policyManifest(policy),
      bindingManifest(policy, 'DENY', external),
    ]),
  ];
}
