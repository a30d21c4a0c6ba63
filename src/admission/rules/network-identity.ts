import { ADDRESS_RECORDS, ADDRESS_REQUESTS } from '../../model/pod-limits';
import { cel, IS_PLATFORM, lit, mayEverywhere } from '../cel';
import { hasToken } from '../facts';
import { withMetadata } from '../probes/ordinary-pod';
import { annotating, changing } from '../probes/pod-attempts';
import { Check, defineRule } from '../rule';

const mayWritePods = (verb: string): string =>
  `${mayEverywhere(verb, 'pods')} || ${mayEverywhere(verb, 'pods', 'status')}`;

function refusing(variable: string, pattern: RegExp, unless: string, variables: Record<string, string> = {}): Check {
  const keys = cel`
    variables.newAnnotations.filter(key,
      key.matches(${lit(pattern.source)}) && !${hasToken('network-annotation', 'key')})`;
  return {
    variables: { ...variables, [variable]: keys },
    holds: `size(variables.${variable}) == 0 || ${unless}`,
    message:
      "network policies and firewalls trust a pod's address, so a pod may not choose it; " +
      'ask the platform for allowedNetworkAnnotations',
    detail: `', or remove ' + variables.${variable}.join(', ')`,
  };
}

const requestCheck = refusing('addressRequests', ADDRESS_REQUESTS, 'false');

const FIXED_ADDRESS = 'cni.projectcalico.org/ipAddrs';

export const networkIdentityRule = defineRule({
  id: 'network-identity',
  summary: 'pods do not choose their own address or network identity',
  refuses:
    'Annotations that ask Calico, Cilium, Kube-OVN, OVN-Kubernetes, Antrea, Spiderpool or AWS for an address, ' +
    'a pool of addresses or an identity',
  wayOut: '`allowedNetworkAnnotations`',
  checks: {
    // A restored backup carries what the plugin once wrote.
    'pods': () => [requestCheck, refusing('addressRecords', ADDRESS_RECORDS, IS_PLATFORM)],
    'pod-updates': () => [
      requestCheck,
      refusing(
        'addressRecords',
        ADDRESS_RECORDS,
        "'system:nodes' in request.userInfo.groups || variables.mayPatch || variables.mayUpdate",
        {
          mayPatch: mayWritePods('patch'),
          mayUpdate: mayWritePods('update'),
        },
      ),
    ],
  },
  probes: [
    {
      id: 'chosen-address',
      title: 'choose its own address',
      waived: ({ tenant }) => tenant.allowed.networkAnnotations.includes(FIXED_ADDRESS),
      build: changing((pod) => withMetadata(pod, { annotations: { [FIXED_ADDRESS]: '["192.0.2.1"]' } })),
    },
    {
      id: 'later-address',
      title: "claim another pod's address for it",
      build: annotating('cni.projectcalico.org/podIPs'),
    },
  ],
});
