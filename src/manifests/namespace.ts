import { Manifest, Producer } from './manifest';
import { fromTenant, idIn, TenantScope } from './tenant-scope';
import { Labels } from '../kube/object';
import { POD_SECURITY } from '../kube/pod-security-levels';
import { FACT_KEYS, FACTS } from '../model/facts';
import { IMPLIED_LABELS, LABELS } from '../model/names';
import { TenantModel } from '../model/types';

/** Labels whose absence matters as much as their value. */
export const CONTROL_LABELS = [LABELS.tenant, LABELS.admission, LABELS.baseline, POD_SECURITY.enforce];

export function namespaceLabels(tenant: TenantModel): Labels {
  const { admission } = tenant.enforcement;
  return {
    ...tenant.namespaceLabels,
    [LABELS.tenant]: tenant.name,
    ...(admission === 'DENY' ? {} : { [LABELS.admission]: admission.toLowerCase() }),
    ...podSecurityLabels(tenant),
  };
}

function podSecurityLabels({ enforcement: { podSecurity: mode }, podSecurity: level, allowed }: TenantModel): Labels {
  if (mode === 'OFF') {
    return {};
  }
  // Pod Security cannot exempt one capability, so our own policy takes its place.
  if (allowed.capabilities.length > 0) {
    return { [POD_SECURITY.enforce]: 'privileged', [LABELS.baseline]: mode.toLowerCase() };
  }
  const { enforce, warn, audit } = POD_SECURITY;
  return Object.fromEntries(
    { DENY: [enforce, warn], WARN: [warn, audit], AUDIT: [audit] }[mode].map((key) => [key, level]),
  );
}

export function namespaceManifests(scope: TenantScope): Manifest[] {
  const { tenant, namespace } = scope;
  return !tenant.createNamespace
    ? []
    : [
        {
          id: idIn(tenant.name, namespace, 'Namespace'),
          apiVersion: 'v1',
          kind: 'Namespace',
          name: namespace,
          // Until its quota arrives with the next stage, admission lets no pod into it.
          stage: 'guards',
          retention: 'always',
          labels: { [LABELS.namespaceName]: namespace, ...IMPLIED_LABELS, ...namespaceLabels(tenant) },
          annotations: { ...tenant.namespaceAnnotations, ...factAnnotations(tenant, namespace) },
        },
      ];
}

export function factAnnotations(declared: TenantModel, namespace: string): Record<string, Producer<string>> {
  return Object.fromEntries(
    FACT_KEYS.map((key) => [
      key,
      fromTenant({ tenant: declared }, (tenant, model) => FACTS[key](model, tenant, namespace) ?? ''),
    ]),
  );
}
