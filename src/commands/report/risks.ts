import { Sharing, TenantNetwork } from './types';
import { holdingsOf } from '../../model/holdings';
import { withEveryLoan } from '../../model/loans';
import { toolkitHardened } from '../../model/posture';
import { TenantModel } from '../../model/types';
import { VISIBLE_DEVICES } from '../../nvidia/device-injection';
import { Conformance } from '../../readings/conformance';
import { isNetworkLocked, isRestrained } from '../../readings/conformance/safeguards';

/** What manifests cannot give, on any cluster. */
export const LIMITS = [
  'A kernel or driver exploit crosses DEVICE isolation, ' +
    'and so may side channels and what a previous pod left in GPU memory.',
  "Admission cannot see an image's own environment. " +
    `Only the container toolkit's settings keep ${VISIBLE_DEVICES} in an image from exposing GPUs.`,
  "A node can register with any pool's label.",
  'A network policy needs a network plugin that enforces it, and does not cover secondary networks. ' +
    'Some plugins let an address range match pods.',
  'A namespace is not a strong boundary: all tenants depend on one API server, scheduler and etcd.',
  'Cluster admins, and the owners of namespaces that no tenant holds, are trusted. ' +
    'The policies only protect against their mistakes.',
  'This report reads files. It does not show that they were applied, ' +
    "or what else the cluster and the GPU Operator's Helm values hold.",
];

/** What can still go wrong for one tenant, worst first. */
export function risksOf(
  conformance: Conformance,
  tenant: TenantModel,
  network: TenantNetwork,
  sharing: readonly Sharing[],
): string[] {
  const { model, keeps } = conformance;
  const outsidersOn = (layer: Sharing['layer']): boolean =>
    sharing.some((shared) => shared.layer === layer && shared.outsiders.count > 0);
  const isJoined = sharing.some(({ layer, isGuess, outsiders }) => layer === 'network' && !isGuess && outsiders.count);
  const held = holdingsOf(withEveryLoan(model), tenant).map(({ pool }) => pool);
  const risks: Array<[applies: boolean, risk: string]> = [
    [
      !isRestrained(conformance, tenant),
      'Admission or Pod Security is not enforced for its pods, ' +
        'so they can reach nodes and GPUs that it was not granted.',
    ],
    [
      held.some(({ name }) => !keeps('set-up', name)),
      'Its nodes are not set up as declared, so a unit may be less separate than its name says.',
    ],
    [
      outsidersOn('gpu-memory'),
      "An outsider can exhaust its GPU's memory, crash its work with a GPU fault, and may observe it.",
    ],
    [
      !outsidersOn('gpu-memory') && sharing.some(({ layer }) => layer === 'gpu-memory'),
      "A tenant that it trusts can exhaust its GPU's memory, crash its work with a GPU fault, and may observe it.",
    ],
    [
      outsidersOn('physical-gpu'),
      "MIG separates memory and compute, but the card's firmware, power, " +
        'PCIe link and resets are shared with outsiders.',
    ],
    [
      outsidersOn('node'),
      'An outsider who exploits the kernel, the GPU driver or the container toolkit reaches its pods on that node.',
    ],
    [
      outsidersOn('node') && !toolkitHardened(model.settings),
      "The container toolkit's hardening is unverified, so an outsider's image may see every GPU of a node.",
    ],
    [
      held.some(({ multiNodeNvLink }) => multiNodeNvLink) && outsidersOn('control-plane'),
      "NVLink joins the GPUs of a rack's nodes, whoever holds them. Only the driver's IMEX channels keep an outsider " +
        'in its rack from mapping its GPU memory, and no network policy sees that path.',
    ],
    [
      outsidersOn('network'),
      `A network path ${isJoined ? 'joins' : 'may join'} it to an outsider, so its services must authenticate their ` +
        'callers.',
    ],
    [network.acceptsAnyone, 'Its network policies accept connections from anywhere in the cluster.'],
    [
      tenant.ingress.some(({ peer }) => peer.kind === 'cidr'),
      "It accepts an address range, which under some network plugins includes other tenants' pods.",
    ],
    [!isNetworkLocked(conformance, tenant), 'Its admins can widen or delete its network policies.'],
    [
      outsidersOn('control-plane'),
      'An outsider can affect it through a flaw in the control plane, or by overloading it.',
    ],
    [!outsidersOn('control-plane'), "It relies on its own trust domain and on the cluster's admins."],
  ];
  return risks.filter(([applies]) => applies).map(([, risk]) => risk);
}
