import { Manifest, Producer } from './manifest';
import { fromTenant, inNamespace, TenantScope } from './tenant-scope';
import { Labels } from '../kube/object';
import { PolicyPeer } from '../kube/shapes/network';
import { allowPolicyName, defaultDenyName, podsPolicyName } from '../model/names';
import { Direction, labelledPodsIn, networkPeerOf, openingsOf, siblingOpenings } from '../model/network-paths';
import { ClusterModel, NetworkRule, PortModel, TenantModel } from '../model/types';
import { unlessEmpty } from '../util/collections';

const POLICY = { apiVersion: 'networking.k8s.io/v1', kind: 'NetworkPolicy' };
const EVERY_POD = { podSelector: {}, policyTypes: ['Ingress', 'Egress'] };

/** When the tenant is removed its openings are pruned and the default-deny stays. */
export function networkManifests(scope: TenantScope): Manifest[] {
  const { tenant, namespace } = scope;
  const allowSpec = fromTenant(scope, (current, model) => ({
    ingress: rulesOf(model, current, namespace, 'ingress').map(({ peers, ports }) => ({ from: peers, ports })),
    egress: rulesOf(model, current, namespace, 'egress').map(({ peers, ports }) => ({ to: peers, ports })),
    ...EVERY_POD,
  }));
  return !tenant.enforcement.network
    ? []
    : [
        inNamespace(scope, POLICY, {
          id: 'DefaultDeny',
          name: defaultDenyName(namespace),
          retention: 'always',
          fields: { spec: () => EVERY_POD },
        }),
        inNamespace(scope, POLICY, { id: 'Allow', name: allowPolicyName(namespace), fields: { spec: allowSpec } }),
        ...labelledPodPolicies(scope),
      ];
}

/**
 * A policy has one selector, so each set of labels needs its own. One more is written than is needed, and opens
 * nothing: it overwrites the policy of a set that is dropped, even where nothing is pruned.
 */
function labelledPodPolicies(scope: TenantScope): Manifest[] {
  const { tenant, namespace } = scope;
  const specAt = (index: number): Producer<unknown> =>
    fromTenant(scope, (current, model) => {
      const podLabels: Labels | undefined = labelledPodsIn(current, namespace)[index];
      const rules = (direction: Direction): Rule[] =>
        podLabels ? openingsOf(model, current, direction, namespace, podLabels).map(ruleOf) : [];
      return {
        ...EVERY_POD,
        podSelector: podLabels ? { matchLabels: podLabels } : {},
        ingress: rules('ingress').map(({ peers, ports }) => ({ from: peers, ports })),
        egress: rules('egress').map(({ peers, ports }) => ({ to: peers, ports })),
      };
    });
  const length = labelledPodsIn(tenant, namespace).length + 1;
  return Array.from({ length }, (_, index) =>
    inNamespace(scope, POLICY, {
      id: `AllowPods-${index + 1}`,
      name: podsPolicyName(namespace, index + 1),
      fields: { spec: specAt(index) },
    }),
  );
}

interface Rule {
  readonly peers: readonly PolicyPeer[];
  readonly ports?: readonly PortModel[];
}

function rulesOf(model: ClusterModel, tenant: TenantModel, namespace: string, direction: Direction): Rule[] {
  const siblings = siblingOpenings(model.settings, tenant, namespace).map(networkPeerOf);
  const inside = tenant.internalTraffic ? [{ peers: [{ podSelector: {} }, ...siblings] }] : [];
  return [...inside, ...openingsOf(model, tenant, direction, namespace).map(ruleOf)];
}

function ruleOf(opening: NetworkRule): Rule {
  return { peers: [networkPeerOf(opening)], ports: unlessEmpty(opening.ports) };
}
