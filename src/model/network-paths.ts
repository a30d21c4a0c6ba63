import { groupBy, memoize, uniqueBy } from './collections';
import { indexOf } from './holdings';
import { writtenBefore } from './release';
import { ClusterModel, ClusterSettings, NetworkRule, PeerModel, TenantModel } from './types';

export type Direction = 'ingress' | 'egress';

/** An opening as one NetworkPolicy states it: other tenants have become their namespaces. */
export interface Opening extends NetworkRule {
  readonly peer: Exclude<PeerModel, { kind: 'tenant' }>;
}

/** A path between tenants is declared on one side and needs the other side opened too. */
const mirroredRules = memoize((model: ClusterModel) => {
  const mirror = (declared: Direction): Map<string, Array<NetworkRule & { readonly at: string }>> => groupBy(
    model.tenants.flatMap((tenant) => tenant[declared].flatMap(({ peer, ports }) => (
      peer.kind === 'tenant' ? [{ at: peer.name, peer: { kind: 'tenant' as const, name: tenant.name }, ports }] : []
    ))),
    ({ at }) => at,
  );
  return { ingress: mirror('egress'), egress: mirror('ingress') };
});

/** Everything that the platform opens for a tenant, other than traffic inside it. */
export function openingsOf(model: ClusterModel, tenant: TenantModel, direction: Direction): Opening[] {
  const rules = [
    ...(direction === 'egress' ? model.settings.dns : []),
    ...tenant[direction],
    ...(mirroredRules(model)[direction].get(tenant.name) ?? []),
  ];
  const openings = rules.flatMap(({ peer, ports }): Opening[] => {
    if (peer.kind !== 'tenant') {
      return [{ peer, ports }];
    }
    const namespaces = indexOf(model).tenants.get(peer.name)?.namespaces ?? [];
    return namespaces.map((name) => ({ peer: { kind: 'namespace', name, podLabels: {} }, ports }));
  });
  return openings.length === 1 ? openings : uniqueBy(openings, (opening) => JSON.stringify(opening));
}

/**
 * Such a tenant's namespaces select each other by its label, since lists of their names grow with the square of their number.
 * Names are better where they fit: a namespace that leaves the tenant keeps the label.
 */
export const hasManyNamespaces = ({ namespaces }: TenantModel): boolean => namespaces.length > 32;

/** The tenant's other namespaces. A peer of the kind `tenant` is every namespace with the tenant's label. */
export function siblingOpenings(settings: ClusterSettings, tenant: TenantModel, namespace: string): NetworkRule[] {
  if (hasManyNamespaces(tenant) && !writtenBefore(settings, '0.2.0')) {
    return [{ peer: { kind: 'tenant', name: tenant.name }, ports: [] }];
  }
  return tenant.namespaces.filter((name) => name !== namespace)
    .map((name) => ({ peer: { kind: 'namespace', name, podLabels: {} }, ports: [] }));
}
