import { BlockList, isIPv4 } from 'net';
import { GpuTenant, NetworkPeer, Port } from '../../src';
import { find, newCluster, synth, team } from '../support/declare';

const NAME = 'kubernetes.io/metadata.name';

/** Each rule of an allow policy as `peer ports`. */
function described(rules: any[] = []) {
  return rules.flatMap(({ to, from, ports = [] }) =>
    (to ?? from).map(({ ipBlock, namespaceSelector, podSelector }: any) =>
      [
        ipBlock?.cidr ?? namespaceSelector?.matchLabels[NAME] ?? 'inside',
        ...Object.entries(podSelector?.matchLabels ?? {}).map((label) => label.join('=')),
        ...ports.map(({ protocol, port, endPort }: any) => `${protocol}/${port}${endPort ? `-${endPort}` : ''}`),
      ].join(' '),
    ),
  );
}

function egressTo(peer: NetworkPeer, ports?: Port[]) {
  const cluster = newCluster({ dns: [] });
  team(cluster, 'team', { allowInternalTraffic: false }).allowEgressTo(peer, ports);
  return find(synth(cluster), 'NetworkPolicy', 'team-allow').spec.egress;
}

test('by default a tenant reaches itself and DNS, and only it reaches itself', () => {
  const cluster = newCluster();
  team(cluster, 'team', { extraNamespaces: ['team-dev'] });
  const { ingress, egress } = find(synth(cluster), 'NetworkPolicy', 'team-allow').spec;
  expect(described(ingress)).toEqual(['inside', 'team-dev']);
  expect(described(egress)).toEqual(['inside', 'team-dev', 'kube-system k8s-app=kube-dns TCP/53 UDP/53']);
});

test('with its inside closed, nothing reaches it', () => {
  const cluster = newCluster();
  team(cluster, 'team', { extraNamespaces: ['team-dev'], allowInternalTraffic: false });
  const { ingress, egress, policyTypes } = find(synth(cluster), 'NetworkPolicy', 'team-allow').spec;
  expect([ingress, policyTypes]).toEqual([[], ['Ingress', 'Egress']]);
  expect(described(egress)).toEqual(['kube-system k8s-app=kube-dns TCP/53 UDP/53']);
});

test.each([
  [
    'nodeLocalDns',
    NetworkPeer.nodeLocalDns(),
    ['169.254.20.10/32 TCP/53 UDP/53', 'kube-system k8s-app=node-local-dns TCP/53 UDP/53'],
  ],
  [
    "nodeLocalDns with the Service's address",
    NetworkPeer.nodeLocalDns('10.96.0.10'),
    [
      '10.96.0.10/32 TCP/53 UDP/53',
      '169.254.20.10/32 TCP/53 UDP/53',
      'kube-system k8s-app=node-local-dns TCP/53 UDP/53',
    ],
  ],
  [
    'aksWorkloadIdentity of another cloud',
    NetworkPeer.aksWorkloadIdentity(['20.140.232.0/23']),
    ['20.140.232.0/23 TCP/443'],
  ],
  ['gkeCloudDns', NetworkPeer.gkeCloudDns(), ['169.254.169.254/32 TCP/53 UDP/53']],
  ['awsDns', NetworkPeer.awsDns(), ['169.254.169.253/32 TCP/53 UDP/53']],
  ['azureDns', NetworkPeer.azureDns(), ['168.63.129.16/32 TCP/53 UDP/53']],
  ['dnsServer', NetworkPeer.dnsServer(NetworkPeer.namespace('dns'), 1053), ['dns TCP/1053 UDP/1053']],
  [
    'gkeWorkloadIdentity',
    NetworkPeer.gkeWorkloadIdentity(),
    ['169.254.169.252/32 TCP/987 TCP/988', '169.254.169.254/32 TCP/80 TCP/8080'],
  ],
  ['eksPodIdentity', NetworkPeer.eksPodIdentity(), ['169.254.170.23/32 TCP/80', 'fd00:ec2::23/128 TCP/80']],
  ['istio', NetworkPeer.istio(), ['istio-system app=istiod TCP/15012']],
  ['linkerd', NetworkPeer.linkerd('mesh'), ['mesh TCP/8080 TCP/8086 TCP/8090']],
  ['apiServer', NetworkPeer.apiServer(['10.0.0.1/32']), ['10.0.0.1/32 TCP/443 TCP/6443']],
  [
    'operator',
    NetworkPeer.operator('kuberay', 'kuberay-operator'),
    ['kuberay app.kubernetes.io/name=kuberay-operator'],
  ],
])('%s opens its own addresses and ports, and no more', (_, peer, expected) => {
  expect(described(egressTo(peer))).toEqual(expected);
});

test("ports that are given replace a preset's", () => {
  expect(described(egressTo(NetworkPeer.istio(), [Port.tcp(15010, 15014), Port.udp(53)]))).toEqual([
    'istio-system app=istiod TCP/15010-15014 UDP/53',
  ]);
});

test('a path between tenants is opened on both sides, one way', () => {
  const cluster = newCluster({ dns: [] });
  const [client, server] = ['client', 'server'].map((name) => team(cluster, name, { allowInternalTraffic: false }));
  client.allowEgressTo(NetworkPeer.tenant(server), [Port.tcp(8000)]);
  const specs = ['client', 'server'].map((name) => find(synth(cluster), 'NetworkPolicy', `${name}-allow`).spec);
  expect(specs.map(({ ingress, egress }) => [described(ingress), described(egress)])).toEqual([
    [[], ['server TCP/8000']],
    [['client TCP/8000'], []],
  ]);
});

describe('the internet', () => {
  function reaches(peer: NetworkPeer, address: string) {
    const family = isIPv4(address) ? 'ipv4' : 'ipv6';
    const has = (cidr: string) => {
      const [network, length] = cidr.split('/');
      const list = new BlockList();
      list.addSubnet(network, Number(length), isIPv4(network) ? 'ipv4' : 'ipv6');
      return isIPv4(network) === isIPv4(address) && list.check(address, family);
    };
    return egressTo(peer).some(({ to: [{ ipBlock }] }: any) => has(ipBlock.cidr) && !ipBlock.except.some(has));
  }

  test("it has public addresses, but no cloud's metadata and no range that clusters use for pods", () => {
    const metadata = ['169.254.169.254', '168.63.129.16', '100.100.100.200', 'fd00:ec2::254', 'fd20:ce::254'];
    const pods = ['10.1.2.3', '172.31.0.1', '192.168.0.1', '100.64.0.1', '198.19.0.1', '240.10.0.1'];
    expect(
      [...metadata, ...pods, '8.8.8.8', '2001:db8::1'].filter((address) => reaches(NetworkPeer.internet(), address)),
    ).toEqual(['8.8.8.8', '2001:db8::1']);
  });

  test('further ranges can be closed, up to a whole family however it is spelt', () => {
    expect(['8.8.8.8', '8.8.4.4'].map((address) => reaches(NetworkPeer.internet(['8.8.8.0/24']), address))).toEqual([
      false,
      true,
    ]);
    expect(described(egressTo(NetworkPeer.internet(['::0/0'])))).toEqual(['0.0.0.0/0']);
  });
});

test.each([
  ['an address without a prefix', () => NetworkPeer.cidr('10.0.0.1'), 'use a CIDR'],
  ['bits past the prefix', () => NetworkPeer.cidr('10.0.0.1/8'), 'bits set past its prefix'],
  ['a hole outside its block', () => NetworkPeer.cidr('10.0.0.0/8', ['11.0.0.0/24']), 'not a part of'],
  ['a hole as large as its block', () => NetworkPeer.cidr('10.0.0.0/8', ['10.0.0.0/8']), 'not a part of'],
  ['an internet with nothing left', () => NetworkPeer.internet(['0.0.0.0/0', '::/0']), 'no address open'],
  ['an API server without addresses', () => NetworkPeer.apiServer([]), 'cidrs is empty'],
  ['a range that ends before it starts', () => Port.tcp(90, 80), 'endPort'],
  ['an empty list of ports', () => egressTo(NetworkPeer.internet(), []), 'every port'],
  ['a DNS peer without ports', () => newCluster({ dns: [NetworkPeer.cidr('10.0.0.10/32')] }), 'more than DNS'],
  ["another cluster's tenant", () => egressTo(NetworkPeer.tenant(team(newCluster()))), 'another cluster'],
  [
    'an imported tenant that is not in the cluster',
    () => egressTo(NetworkPeer.tenant(GpuTenant.fromAttributes(newCluster(), 'far', { grants: [] }))),
    'not a tenant of this cluster',
  ],
])('%s is refused', (_, act, message) => {
  expect(act).toThrow(message);
});

test("AKS's workload identity reaches Entra ID over TLS, and no metadata address", () => {
  const rules = described(egressTo(NetworkPeer.aksWorkloadIdentity()));
  expect(rules.filter((rule) => !rule.startsWith('2603:'))).toEqual(
    ['20.190.128.0/18', '20.20.32.0/19', '20.231.128.0/19', '40.126.0.0/18'].map((cidr) => `${cidr} TCP/443`),
  );
  expect(() => NetworkPeer.aksWorkloadIdentity([])).toThrow('cidrs is empty');
});

test.each(['10.96.0.0/12', 'kube-dns', 10])('%s is not the address of a DNS Service', (address) => {
  expect(() => NetworkPeer.nodeLocalDns(address as string)).toThrow('use one address');
});
