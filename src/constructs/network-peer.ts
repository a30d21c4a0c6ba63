import { isIP } from 'net';
import { IPolicyPeer, IPolicyPort } from './cdk8s-plus-types';
import { TenantPods } from './environment';
import { IGpuTenant } from './placement';
import { isPolicyPeer, isPolicyPort, policyPeers, policyPort } from './private/cdk8s-plus-input';
import { internalOf, peerRules } from './private/common-props';
import { podScope } from './private/path-input';
import { checked, fail, Given, listOf, optional, setOf, wholeNumber } from '../model/input';
import { all } from '../model/mistakes';
import { NODE_LOCAL_DNS } from '../model/names';
import { cidrRange, dnsLabel, labels, labelValue } from '../model/syntax';
import { NetworkRule, PeerModel, PortModel } from '../model/types';
import { cidrContains } from '../util/cidr';
import { uniqueBy, unlessEmpty } from '../util/collections';
import { show } from '../util/data';

/** A port or a range of ports. */
export class Port {
  /**
   * TCP.
   * @param port the port, or the first of a range
   * @param endPort the last port of a range
   */
  public static tcp(port: number, endPort?: number): Port {
    return new Port('TCP', port, endPort);
  }

  /**
   * UDP.
   * @param port the port, or the first of a range
   * @param endPort the last port of a range
   */
  public static udp(port: number, endPort?: number): Port {
    return new Port('UDP', port, endPort);
  }

  /** @internal */
  public readonly _port: PortModel;

  private constructor(protocol: PortModel['protocol'], port: number, endPort?: number) {
    const where = `Port.${protocol.toLowerCase()}`;
    this._port = {
      protocol,
      port: checked(where, 'port', port, wholeNumber(1, 65535)),
      endPort: checked(where, 'endPort', endPort, optional(wholeNumber(port, 65535))),
    };
  }
}

// Private, link-local (most clouds' metadata), Azure's host address, and the reserved ranges that clusters use for
// pods.
const NOT_INTERNET = {
  '0.0.0.0/0': [
    '10.0.0.0/8',
    '100.64.0.0/10',
    '168.63.129.16/32',
    '169.254.0.0/16',
    '172.16.0.0/12',
    '192.168.0.0/16',
    '198.18.0.0/15',
    '240.0.0.0/4',
  ],
  '::/0': ['fc00::/7', 'fe80::/10'],
};

const tcp = (...ports: number[]): PortModel[] => ports.map((port) => ({ protocol: 'TCP', port }));
const dnsPorts = (port = 53): PortModel[] => [
  { protocol: 'TCP', port },
  { protocol: 'UDP', port },
];
const block = (cidr: string, except: string[] = []): PeerModel => ({ kind: 'cidr', cidr, except });
const podsOf = (name: string, podLabels: Record<string, string> = {}): PeerModel => ({
  kind: 'namespace',
  name,
  podLabels,
});

const cidrRanges = setOf(cidrRange);

function oneAddress(given: Given): PeerModel {
  const family = typeof given.value === 'string' ? isIP(given.value) : 0;
  if (family === 0) {
    given.reject('invalid-value', 'use one address, such as 10.96.0.10');
  }
  return block(cidrRange(given.as(`${given.value}/${family === 4 ? 32 : 128}`)));
}

function portModel(given: Given): PortModel {
  return isPolicyPort(given.value)
    ? policyPort(given, given.value)
    : internalOf<PortModel>('_port', 'a Port, such as Port.tcp(443)')(given);
}

// What Microsoft publishes for login.microsoftonline.com, in set 56 of its list of endpoints.
const ENTRA_ID = [
  '20.20.32.0/19',
  '20.190.128.0/18',
  '20.231.128.0/19',
  '40.126.0.0/18',
  '2603:1006:2000::/48',
  '2603:1007:200::/48',
  '2603:1016:1400::/48',
  '2603:1017::/48',
  '2603:1026:3000::/48',
  '2603:1027:1::/48',
  '2603:1036:3000::/48',
  '2603:1037:1::/48',
  '2603:1046:2000::/48',
  '2603:1047:1::/48',
  '2603:1056:2000::/48',
  '2603:1057:2::/48',
];

/** The other end of a network path. Presets come with the ports that they need. */
export class NetworkPeer {
  /**
   * A tenant of the same cluster. The path is opened on both sides.
   * @param tenant another tenant; or the same one, for a path to or from an isolated namespace
   * @param pods only these of its pods; by default all
   */
  public static tenant(tenant: IGpuTenant, pods?: TenantPods): NetworkPeer {
    const name = checked('NetworkPeer.tenant', 'tenant', tenant, internalOf<string>('namespace', 'a GpuTenant'));
    const scope = checked('NetworkPeer.tenant', 'pods', pods, podScope);
    return new NetworkPeer([{ peer: { kind: 'tenant', name, pods: unlessEmpty(scope) }, ports: [] }], tenant);
  }

  /**
   * A namespace that is no tenant's, such as that of an ingress controller or of Prometheus.
   * @param name the namespace
   * @param podLabels only its pods with all these labels; by default all its pods
   */
  public static namespace(name: string, podLabels?: Record<string, string>): NetworkPeer {
    const where = 'NetworkPeer.namespace';
    const peer = podsOf(
      ...all(
        () => checked(where, 'name', name, dnsLabel),
        () => checked(where, 'podLabels', podLabels, labels),
      ),
    );
    return new NetworkPeer([{ peer, ports: [] }]);
  }

  /**
   * A range of addresses.
   *
   * Under some network plugins, a range includes the pods inside it.
   * @param cidr such as `10.20.0.0/16`
   * @param except ranges inside it that stay closed
   */
  public static cidr(cidr: string, except?: string[]): NetworkPeer {
    const where = 'NetworkPeer.cidr';
    const [outer, holes] = all(
      () => checked(where, 'cidr', cidr, cidrRange),
      () => checked(where, 'except', except, cidrRanges),
    );
    const stray = holes.find((hole) => !cidrContains(outer, hole) || cidrContains(hole, outer));
    if (stray !== undefined) {
      fail(where, 'invalid-value', `except has ${show(stray)}, which is not a part of ${show(outer)}; remove it`);
    }
    return new NetworkPeer([{ peer: block(outer, holes), ports: [] }]);
  }

  /**
   * Public addresses: no private range, and no cloud's metadata address.
   *
   * It leaves out `10.0.0.0/8`, `100.64.0.0/10`, `168.63.129.16/32`, `169.254.0.0/16`, `172.16.0.0/12`,
   * `192.168.0.0/16`, `198.18.0.0/15`, `240.0.0.0/4`, `fc00::/7` and `fe80::/10`.
   * @param except further ranges that stay closed, such as public ones that your pods or nodes use
   */
  public static internet(except?: string[]): NetworkPeer {
    const extra = checked('NetworkPeer.internet', 'except', except, cidrRanges);
    const families = Object.entries(NOT_INTERNET).filter(([whole]) => !extra.some((hole) => cidrContains(hole, whole)));
    if (families.length === 0) {
      fail('NetworkPeer.internet', 'invalid-value', 'except leaves no address open; remove a range, or the whole peer');
    }
    return new NetworkPeer(
      families.map(([whole, holes]) => ({
        peer: block(whole, [...new Set([...holes, ...extra.filter((hole) => cidrContains(whole, hole))])]),
        ports: [],
      })),
    );
  }

  /**
   * The API server, on TCP 443 and 6443.
   *
   * By default Cilium matches no node by its address, so an API server that runs on nodes needs a policy of Cilium's
   * own.
   * @param cidrs the addresses that `kubectl get endpoints kubernetes` shows, not the Service's
   */
  public static apiServer(cidrs: string[]): NetworkPeer {
    const blocks = checked('NetworkPeer.apiServer', 'cidrs', cidrs, cidrRanges);
    if (blocks.length === 0) {
      fail(
        'NetworkPeer.apiServer',
        'invalid-value',
        'cidrs is empty; list the addresses that `kubectl get endpoints kubernetes` shows, each with /32',
      );
    }
    return new NetworkPeer(blocks.map((cidr) => ({ peer: block(cidr), ports: tcp(443, 6443) })));
  }

  /**
   * An operator that calls the pods it manages, as KubeRay calls a Ray head.
   * @param namespace where the operator runs
   * @param name its pods' `app.kubernetes.io/name` label
   */
  public static operator(namespace: string, name: string): NetworkPeer {
    return NetworkPeer.namespace(namespace, {
      'app.kubernetes.io/name': checked('NetworkPeer.operator', 'name', name, labelValue),
    });
  }

  /** CoreDNS or kube-dns in kube-system. */
  public static kubeDns(): NetworkPeer {
    return new NetworkPeer([{ peer: podsOf('kube-system', { 'k8s-app': 'kube-dns' }), ports: dnsPorts() }]);
  }

  /**
   * NodeLocal DNSCache: its usual address, and its pods for network plugins that redirect to them.
   *
   * The usual address is `169.254.20.10`.
   * @param serviceIp the kube-dns Service's cluster IP, on which the cache answers under kube-proxy's iptables mode
   */
  public static nodeLocalDns(serviceIp?: string): NetworkPeer {
    const service =
      serviceIp === undefined ? [] : [checked('NetworkPeer.nodeLocalDns', 'serviceIp', serviceIp, oneAddress)];
    const peers = [block(NODE_LOCAL_DNS), ...service, podsOf('kube-system', { 'k8s-app': 'node-local-dns' })];
    return new NetworkPeer(peers.map((peer) => ({ peer, ports: dnsPorts() })));
  }

  /** OpenShift's DNS pods, which listen on 5353. */
  public static openShiftDns(): NetworkPeer {
    return new NetworkPeer([{ peer: podsOf('openshift-dns'), ports: dnsPorts(5353) }]);
  }

  /** Cloud DNS for GKE: the metadata address, on the DNS port only. */
  public static gkeCloudDns(): NetworkPeer {
    return NetworkPeer.dnsServer(NetworkPeer.cidr('169.254.169.254/32'));
  }

  /** The Route 53 resolver of a VPC. */
  public static awsDns(): NetworkPeer {
    return NetworkPeer.dnsServer(NetworkPeer.cidr('169.254.169.253/32'));
  }

  /** The resolver of an Azure virtual network. */
  public static azureDns(): NetworkPeer {
    return NetworkPeer.dnsServer(NetworkPeer.cidr('168.63.129.16/32'));
  }

  /**
   * Any other DNS server, over UDP and TCP.
   * @param server its addresses or pods
   * @param port its port; 53 by default
   */
  public static dnsServer(server: NetworkPeer, port?: number): NetworkPeer {
    const where = 'NetworkPeer.dnsServer';
    const ports = dnsPorts(checked(where, 'port', port ?? 53, wholeNumber(1, 65535)));
    return new NetworkPeer(checked(where, 'server', server, peerRules).map(({ peer }) => ({ peer, ports })));
  }

  /**
   * The GKE metadata server. Use it only on node pools with Workload Identity on; elsewhere it hands out the node's
   * credentials.
   *
   * It opens `169.254.169.252` on TCP 987 and 988, and for Dataplane V2 `169.254.169.254` on TCP 80 and 8080.
   */
  public static gkeWorkloadIdentity(): NetworkPeer {
    return new NetworkPeer([
      { peer: block('169.254.169.252/32'), ports: tcp(987, 988) },
      { peer: block('169.254.169.254/32'), ports: tcp(80, 8080) },
    ]);
  }

  /** The EKS Pod Identity agent, at `169.254.170.23` and `fd00:ec2::23` on TCP 80. */
  public static eksPodIdentity(): NetworkPeer {
    return new NetworkPeer(
      ['169.254.170.23/32', 'fd00:ec2::23/128'].map((cidr) => ({ peer: block(cidr), ports: tcp(80) })),
    );
  }

  /**
   * Microsoft Entra ID, where a pod on AKS exchanges its service account token. The instance metadata address stays
   * closed.
   * @param cidrs its ranges; by default those of Azure's public cloud, as they were when this version was released
   */
  public static aksWorkloadIdentity(cidrs?: string[]): NetworkPeer {
    const where = 'NetworkPeer.aksWorkloadIdentity';
    const blocks = checked(where, 'cidrs', cidrs ?? ENTRA_ID, cidrRanges);
    if (blocks.length === 0) {
      fail(
        where,
        'invalid-value',
        'cidrs is empty; list the ranges of the service tag AzureActiveDirectory, or leave it out',
      );
    }
    return new NetworkPeer(blocks.map((cidr) => ({ peer: block(cidr), ports: tcp(443) })));
  }

  /**
   * Istio's control plane, for sidecars, on TCP 15012.
   *
   * Join the mesh with the tenant's `namespaceLabels`. Without the mesh's CNI plugin, the injected init container needs
   * `NET_ADMIN` and `NET_RAW`.
   * @param namespace where istiod runs; istio-system by default
   */
  public static istio(namespace?: string): NetworkPeer {
    return new NetworkPeer([
      {
        peer: podsOf(checked('NetworkPeer.istio', 'namespace', namespace ?? 'istio-system', dnsLabel), {
          app: 'istiod',
        }),
        ports: tcp(15012),
      },
    ]);
  }

  /**
   * Linkerd's identity, destination and policy services, on TCP 8080, 8086 and 8090. Join the mesh as for `istio`.
   * @param namespace where they run; linkerd by default
   */
  public static linkerd(namespace?: string): NetworkPeer {
    return new NetworkPeer([
      {
        peer: podsOf(checked('NetworkPeer.linkerd', 'namespace', namespace ?? 'linkerd', dnsLabel)),
        ports: tcp(8080, 8086, 8090),
      },
    ]);
  }

  /** @internal */
  public static _from(where: string, peer: NetworkPeer | IPolicyPeer): NetworkPeer {
    if (!isPolicyPeer(peer)) {
      checked(where, 'peer', peer, peerRules);
      return peer;
    }
    const parts = policyPeers(where, peer);
    return parts[0].kind === 'cidr'
      ? NetworkPeer.cidr(parts[0].cidr, [...parts[0].except])
      : new NetworkPeer(parts.map((part) => ({ peer: part, ports: [] })));
  }

  /** @internal */
  public readonly _rules: readonly NetworkRule[];

  /** @internal */
  public readonly _tenant?: IGpuTenant;

  private constructor(rules: readonly NetworkRule[], tenant?: IGpuTenant) {
    this._rules = rules;
    this._tenant = tenant;
  }

  /** @internal */
  public _onPorts(where: string, ports?: Array<Port | IPolicyPort>): readonly NetworkRule[] {
    const given = checked(where, 'ports', ports, listOf(portModel));
    if (ports !== undefined && given.length === 0) {
      fail(where, 'invalid-value', 'ports is empty, which Kubernetes reads as every port; list some, or leave it out');
    }
    return ports === undefined
      ? this._rules
      : this._rules.map(({ peer }) => ({ peer, ports: uniqueBy(given, (port) => JSON.stringify(port)) }));
  }
}
