import { areJoined } from './environments';
import { indexOf } from './holdings';
import { LABELS } from './names';
import { ClusterModel, ClusterSettings, NetworkRule, PeerModel, TenantModel } from './types';
import { Labels } from '../kube/object';
import { PolicyPeer } from '../kube/shapes/network';
import { groupBy, isEmpty, memoize, uniqueBy, unlessEmpty } from '../util/collections';
import { same } from '../util/compare';

export type Direction = 'ingress' | 'egress';

export const OPPOSITE = { ingress: 'egress', egress: 'ingress' } as const;

/** An opening as one NetworkPolicy states it: other tenants have become their namespaces. */
export interface Opening extends NetworkRule {
  readonly peer: Exclude<PeerModel, { kind: 'tenant' }>;
}

interface Mirror {
  /** The tenant at the other end. */
  readonly at: string;
  readonly rule: NetworkRule;
}

/** A path between tenants is declared on one side and needs the other side opened too. */
export function mirrorOf(tenant: string, { peer, ports, ...own }: NetworkRule): Mirror | undefined {
  if (peer.kind !== 'tenant') {
    return undefined;
  }
  return {
    at: peer.name,
    rule: { peer: { kind: 'tenant', name: tenant, pods: unlessEmpty(own) }, ports, ...peer.pods },
  };
}

const mirroredRules = memoize((model: ClusterModel) => {
  const mirror = (declared: Direction): Map<string, Mirror[]> =>
    groupBy(
      model.tenants.flatMap((tenant) => tenant[declared].flatMap((rule) => mirrorOf(tenant.name, rule) ?? [])),
      ({ at }) => at,
    );
  return { ingress: mirror('egress'), egress: mirror('ingress') };
});

const appliesIn = (rule: NetworkRule, namespace: string): boolean => (rule.namespace ?? namespace) === namespace;

/** Each set of labels for which a namespace has paths of their own. */
export function labelledPodsIn(tenant: TenantModel, namespace: string): Labels[] {
  const rules = [...tenant.ingress, ...tenant.egress].filter((rule) => appliesIn(rule, namespace));
  const sets = rules.flatMap(({ podLabels }) => (podLabels ? [podLabels] : []));
  return uniqueBy(sets, (labels) => JSON.stringify(labels));
}

/**
 * What the platform opens for all the pods of a namespace, other than traffic inside the tenant. With `podLabels`, what
 * it opens for those pods besides.
 */
export function openingsOf(
  model: ClusterModel,
  tenant: TenantModel,
  direction: Direction,
  namespace: string,
  podLabels?: Labels,
): Opening[] {
  const rules = [
    ...(direction === 'egress' ? model.settings.dns : []),
    ...tenant[direction],
    ...(mirroredRules(model)[direction].get(tenant.name) ?? []).map(({ rule }) => rule),
  ].filter((rule) => appliesIn(rule, namespace) && same(rule.podLabels, podLabels));
  const openings = rules.flatMap(({ peer, ports }): Opening[] => {
    if (peer.kind !== 'tenant') {
      return [{ peer, ports }];
    }
    const namespaces = indexOf(model).tenants.get(peer.name)?.namespaces ?? [];
    return namespaces
      .filter((name) => name === (peer.pods?.namespace ?? name))
      .map((name) => ({ peer: { kind: 'namespace', name, podLabels: peer.pods?.podLabels ?? {} }, ports }));
  });
  return openings.length === 1 ? openings : uniqueBy(openings, (opening) => JSON.stringify(opening));
}

/**
 * Such a tenant's namespaces select each other by its label, since lists of their names grow with the square of their
 * number. Names are better where they fit: a namespace that leaves the tenant keeps the label. An isolated one has
 * it too, so a tenant with such a namespace always uses names.
 */
export const hasManyNamespaces = (tenant: TenantModel): boolean =>
  tenant.namespaces.length > 32 && !tenant.environments?.some(({ isolated }) => isolated);

/** The siblings on the namespace's network. A peer of the kind `tenant` is every namespace with the tenant's label. */
export function siblingOpenings(settings: ClusterSettings, tenant: TenantModel, namespace: string): NetworkRule[] {
  if (hasManyNamespaces(tenant) && !settings.earlier?.namesEverySibling) {
    return [{ peer: { kind: 'tenant', name: tenant.name }, ports: [] }];
  }
  return tenant.namespaces
    .filter((name) => name !== namespace && areJoined(tenant, name, namespace))
    .map((name) => ({ peer: { kind: 'namespace', name, podLabels: {} }, ports: [] }));
}

/** While the platform's network policies are held back, the tenant's own are all that opens a path. */
export const mayRepeatPaths = ({ allowed, enforcement }: TenantModel): boolean =>
  allowed.repeatedPaths || !enforcement.network;

/** Namespace and pod selector go in one peer, where they mean AND. */
export function networkPeerOf({ peer }: NetworkRule): PolicyPeer {
  if (peer.kind === 'cidr') {
    return { ipBlock: { cidr: peer.cidr, except: unlessEmpty([...peer.except]) } };
  }
  if (peer.kind === 'tenant') {
    return { namespaceSelector: { matchLabels: { [LABELS.tenant]: peer.name } } };
  }
  return {
    namespaceSelector: { matchLabels: { [LABELS.namespaceName]: peer.name } },
    podSelector: isEmpty(peer.podLabels) ? undefined : { matchLabels: peer.podLabels },
  };
}
