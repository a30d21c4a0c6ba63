import { isIP } from 'net';
import { IPolicyPeer, IPolicyPort } from './cdk8s-plus-types';
import { IGpuTenant } from './placement';
import { internalOf, peerRules } from './private/common-props';
import { checkCidr, cidrContains } from '../model/cidr';
import { uniqueBy } from '../model/collections';
import { fail, listOf, setOf, show, wholeNumber } from '../model/input';
import { NODE_LOCAL_DNS } from '../model/names';
import { dnsLabel, labels, labelValue } from '../model/syntax';
import { NetworkRule, PeerModel, PortModel } from '../model/types';
import { isPolicyPeer, isPolicyPort, policyPeers, policyPort } from './private/cdk8s-plus-input';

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
      port: wholeNumber(where, 'port', port, 1, 65535),
      endPort: endPort === undefined ? undefined : wholeNumber(where, 'endPort', endPort, port, 65535),
    };
  }
}

// Private, link-local (most clouds' metadata), Azure's host address, and the reserved ranges that clusters use for pods.
const NOT_INTERNET = {
  '0.0.0.0/0': ['10.0.0.0/8', '100.64.0.0/10', '168.63.129.16/32', '169.254.0.0/16', '172.16.0.0/12', '192.168.0.0/16', '198.18.0.0/15', '240.0.0.0/4'],
  '::/0': ['fc00::/7', 'fe80::/10'],
};

const tcp = (...ports: number[]): PortModel[] => ports.map((port) => ({ protocol: 'TCP', port }));
const dnsPorts = (port = 53): PortModel[] => [{ protocol: 'TCP', port }, { protocol: 'UDP', port }];
const block = (cidr: string, except: string[] = []): PeerModel => ({ kind: 'cidr', cidr, except });
const pods = (name: string, podLabels: Record<string, string> = {}): PeerModel => ({ kind: 'namespace', name, podLabels });

function oneAddress(where: string, prop: string, address: string): PeerModel {
  const family = typeof address === 'string' ? isIP(address) : 0;
  if (family === 0) {
    fail(where, 'invalid-value', `${prop} is ${show(address)}; use one address, such as 10.96.0.10`);
  }
  return block(checkCidr(where, prop, `${address}/${family === 4 ? 32 : 128}`));
}

// What Microsoft publishes for login.microsoftonline.com, in set 56 of its list of endpoints.
const ENTRA_ID = [
  '20.20.32.0/19', '20.190.128.0/18', '20.231.128.0/19', '40.126.0.0/18',
  '2603:1006:2000::/48', '2603:1007:200::/48', '2603:1016:1400::/48', '2603:1017::/48', '2603:1026:3000::/48', '2603:1027:1::/48',
  '2603:1036:3000::/48', '2603:1037:1::/48', '2603:1046:2000::/48', '2603:1047:1::/48', '2603:1056:2000::/48', '2603:1057:2::/48',
];

/** The other end of a network path. Presets come with the ports that they need. */
export class NetworkPeer {
  /** Another tenant of the same cluster. The path is opened on both sides. */
  public static tenant(tenant: IGpuTenant): NetworkPeer {
    const name = internalOf<IGpuTenant, 'namespace'>('NetworkPeer.tenant', 'tenant', tenant, 'namespace', 'a GpuTenant');
    return new NetworkPeer([{ peer: { kind: 'tenant', name }, ports: [] }], tenant);
  }

  /**
   * A namespace that is no tenant's, such as that of an ingress controller or of Prometheus.
   * @param name the namespace
   * @param podLabels only its pods with all these labels; by default all its pods
   */
  public static namespace(name: string, podLabels?: Record<string, string>): NetworkPeer {
    const where = 'NetworkPeer.namespace';
    return new NetworkPeer([{ peer: pods(dnsLabel(where, 'name', name), labels(where, 'podLabels', podLabels)), ports: [] }]);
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
    const [outer, holes] = [checkCidr(where, 'cidr', cidr), setOf(where, 'except', except, checkCidr)];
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
    const extra = setOf('NetworkPeer.internet', 'except', except, checkCidr);
    const families = Object.entries(NOT_INTERNET).filter(([all]) => !extra.some((hole) => cidrContains(hole, all)));
    if (families.length === 0) {
      fail('NetworkPeer.internet', 'invalid-value', 'except leaves no address open; remove a range, or the whole peer');
    }
    return new NetworkPeer(families.map(([all, holes]) => (
      { peer: block(all, [...new Set([...holes, ...extra.filter((hole) => cidrContains(all, hole))])]), ports: [] }
    )));
  }

  /**
   * The API server, on TCP 443 and 6443.
   *
   * By default Cilium matches no node by its address, so an API server that runs on nodes needs a policy of Cilium's
   * own.
   * @param cidrs the addresses that `kubectl get endpoints kubernetes` shows, not the Service's
   */
  public static apiServer(cidrs: string[]): NetworkPeer {
    const blocks = setOf('NetworkPeer.apiServer', 'cidrs', cidrs, checkCidr);
    if (blocks.length === 0) {
      fail('NetworkPeer.apiServer', 'invalid-value', 'cidrs is empty; list the addresses that `kubectl get endpoints kubernetes` shows, each with /32');
    }
    return new NetworkPeer(blocks.map((cidr) => ({ peer: block(cidr), ports: tcp(443, 6443) })));
  }

  /**
   * An operator that calls the pods it manages, as KubeRay calls a Ray head.
   * @param namespace where the operator runs
   * @param name its pods' `app.kubernetes.io/name` label
   */
  public static operator(namespace: string, name: string): NetworkPeer {
    return NetworkPeer.namespace(namespace, { 'app.kubernetes.io/name': labelValue('NetworkPeer.operator', 'name', name) });
  }

  /** CoreDNS or kube-dns in kube-system. */
  public static kubeDns(): NetworkPeer {
    return new NetworkPeer([{ peer: pods('kube-system', { 'k8s-app': 'kube-dns' }), ports: dnsPorts() }]);
  }

  /**
   * NodeLocal DNSCache: its usual address, and its pods for network plugins that redirect to them.
   *
   * The usual address is `169.254.20.10`.
   * @param serviceIp the kube-dns Service's cluster IP, on which the cache answers under kube-proxy's iptables mode
   */
  public static nodeLocalDns(serviceIp?: string): NetworkPeer {
    const service = serviceIp === undefined ? [] : [oneAddress('NetworkPeer.nodeLocalDns', 'serviceIp', serviceIp)];
    const peers = [block(NODE_LOCAL_DNS), ...service, pods('kube-system', { 'k8s-app': 'node-local-dns' })];
    return new NetworkPeer(peers.map((peer) => ({ peer, ports: dnsPorts() })));
  }

  /** OpenShift's DNS pods, which listen on 5353. */
  public static openShiftDns(): NetworkPeer {
    return new NetworkPeer([{ peer: pods('openshift-dns'), ports: dnsPorts(5353) }]);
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
    const ports = dnsPorts(wholeNumber(where, 'port', port ?? 53, 1, 65535));
    return new NetworkPeer(peerRules(where, 'server', server).map(({ peer }) => ({ peer, ports })));
  }

  /**
   * The GKE metadata server. Use it only on node pools with Workload Identity on; elsewhere it hands out the node's
   * credentials.
   *
   * It opens `169.254.169.252` on TCP 987 and 988, and for Dataplane V2 `169.254.169.254` on TCP 80 and 8080.
   */
  public static gkeWorkloadIdentity(): NetworkPeer {
    return new NetworkPeer([{ peer: block('169.254.169.252/32'), ports: tcp(987, 988) }, { peer: block('169.254.169.254/32'), ports: tcp(80, 8080) }]);
  }

  /** The EKS Pod Identity agent, at `169.254.170.23` and `fd00:ec2::23` on TCP 80. */
  public static eksPodIdentity(): NetworkPeer {
    return new NetworkPeer(['169.254.170.23/32', 'fd00:ec2::23/128'].map((cidr) => ({ peer: block(cidr), ports: tcp(80) })));
  }

  /**
   * Microsoft Entra ID, where a pod on AKS exchanges its service account token. The instance metadata address stays closed.
   * @param cidrs its ranges; by default those of Azure's public cloud, as they were when this version was released
   */
  public static aksWorkloadIdentity(cidrs?: string[]): NetworkPeer {
    const where = 'NetworkPeer.aksWorkloadIdentity';
    const blocks = setOf(where, 'cidrs', cidrs ?? ENTRA_ID, checkCidr);
    if (blocks.length === 0) {
      fail(where, 'invalid-value', 'cidrs is empty; list the ranges of the service tag AzureActiveDirectory, or leave it out');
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
    return new NetworkPeer([{ peer: pods(dnsLabel('NetworkPeer.istio', 'namespace', namespace ?? 'istio-system'), { app: 'istiod' }), ports: tcp(15012) }]);
  }

  /**
   * Linkerd's identity, destination and policy services, on TCP 8080, 8086 and 8090. Join the mesh as for `istio`.
   * @param namespace where they run; linkerd by default
   */
  public static linkerd(namespace?: string): NetworkPeer {
    return new NetworkPeer([{ peer: pods(dnsLabel('NetworkPeer.linkerd', 'namespace', namespace ?? 'linkerd')), ports: tcp(8080, 8086, 8090) }]);
  }

  /** @internal */
  public static _from(where: string, peer: NetworkPeer | IPolicyPeer): NetworkPeer {
    if (!isPolicyPeer(peer)) {
      peerRules(where, 'peer', peer);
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
    const given = listOf(where, 'ports', ports, (_, prop, port) => (
      isPolicyPort(port) ? policyPort(where, prop, port) : internalOf<Port, '_port'>(where, prop, port, '_port', 'a Port, such as Port.tcp(443)')
    ));
    if (ports !== undefined && given.length === 0) {
      fail(where, 'invalid-value', 'ports is empty, which Kubernetes reads as every port; list some, or leave it out');
    }
    return ports === undefined ? this._rules : this._rules.map(({ peer }) => ({ peer, ports: uniqueBy(given, (port) => JSON.stringify(port)) }));
  }
}
