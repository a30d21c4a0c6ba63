import type { k8s } from 'cdk8s-plus-28';
import { Manifest } from './manifest';
import { fromTenant, inNamespace, TenantScope } from './tenant-scope';
import { isEmpty, unlessEmpty } from '../model/collections';
import { allowPolicyName, defaultDenyName, LABELS } from '../model/names';
import { Direction, openingsOf, siblingOpenings } from '../model/network-paths';
import { ClusterModel, NetworkRule, PortModel, TenantModel } from '../model/types';

const POLICY = { apiVersion: 'networking.k8s.io/v1', kind: 'NetworkPolicy' };
const EVERY_POD = { podSelector: {}, policyTypes: ['Ingress', 'Egress'] };

/** Two policies: when the tenant is removed its openings are pruned and the default-deny stays. */
export function networkManifests(scope: TenantScope): Manifest[] {
  const { tenant, namespace } = scope;
  const allowSpec = fromTenant(scope, (current, model) => ({
    ingress: unlessEmpty(rulesOf(model, current, namespace, 'ingress').map(({ peers, ports }) => ({ from: peers, ports }))),
    egress: unlessEmpty(rulesOf(model, current, namespace, 'egress').map(({ peers, ports }) => ({ to: peers, ports }))),
    ...EVERY_POD,
  }));
  return !tenant.enforcement.network ? [] : [
    inNamespace(scope, POLICY, { id: 'DefaultDeny', name: defaultDenyName(namespace), keep: true, fields: { spec: () => EVERY_POD } }),
    inNamespace(scope, POLICY, { id: 'Allow', name: allowPolicyName(namespace), fields: { spec: allowSpec } }),
  ];
}

interface Rule {
  readonly peers: k8s.NetworkPolicyPeer[];
  readonly ports?: readonly PortModel[];
}

function rulesOf(model: ClusterModel, tenant: TenantModel, namespace: string, direction: Direction): Rule[] {
  const siblings = siblingOpenings(model.settings, tenant, namespace).map(networkPeerOf);
  const inside = tenant.internalTraffic ? [{ peers: [{ podSelector: {} }, ...siblings] }] : [];
  return [...inside, ...openingsOf(model, tenant, direction).map((opening) => ({ peers: [networkPeerOf(opening)], ports: unlessEmpty(opening.ports) }))];
}

/** Namespace and pod selector go in one peer, where they mean AND. */
export function networkPeerOf({ peer }: NetworkRule): k8s.NetworkPolicyPeer {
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
