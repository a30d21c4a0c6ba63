import { BlockList } from 'node:net';
import fc from 'fast-check';
import { ControlPlane, ref, sharedControlPlane, VERSIONS } from './harness';
import { NetworkPeer, Port } from '../../src';
import { adminOf, newCluster, synth, team } from '../support/declare';

const NAME = 'kubernetes.io/metadata.name';
const namespace = (name: string, podSelector?: object) => ({
  namespaceSelector: { matchLabels: { [NAME]: name } },
  podSelector,
});
const namespaces = (operator: string, ...values: string[]) => ({
  namespaceSelector: { matchExpressions: [{ key: NAME, operator, values }] },
});
const block = (cidr: string, ...except: string[]) => ({ ipBlock: { cidr, except } });
const tcp = (port?: number | string, endPort?: number) => ({ protocol: 'TCP', port, endPort });
const to = (peer: object, ...ports: object[]) => ({ egress: [{ to: [peer], ports }] });
const from = (peer: object, ...ports: object[]) => ({ ingress: [{ from: [peer], ports }] });

const prometheus = { matchLabels: { app: 'prometheus', tier: 'metrics' } };
const appIn = (...values: string[]) => ({
  matchLabels: { tier: 'metrics' },
  matchExpressions: [{ key: 'app', operator: 'In', values }],
});
const kubeDns = namespace('kube-system', { matchLabels: { 'k8s-app': 'kube-dns' } });

/** What differs, a policy within the openings, and one a step wider. */
const PAIRS: [string, object, object][] = [
  ['no rule and a rule without peers', {}, { ingress: [{}] }],
  ['an empty list of peers', to({ podSelector: {} }), { egress: [{ to: [] }] }],
  ['a port without peers', from({ podSelector: {} }, tcp(80)), { ingress: [{ ports: [tcp(80)] }] }],
  [
    'its own pods and those of any namespace',
    from({ podSelector: prometheus }),
    from({ podSelector: prometheus, namespaceSelector: {} }),
  ],
  ['its own namespace by name', to(namespace('team')), to(namespace('stranger'))],
  ['its other namespace', to(namespace('team-dev')), to(namespace('team-prod'))],
  ['the direction', from(namespace('ingress')), to(namespace('ingress'))],
  ['a path that another tenant declared', from(namespace('client'), tcp(8000)), from(namespace('client'), tcp(8001))],
  ['a list of namespaces', from(namespaces('In', 'ingress', 'team')), from(namespaces('In', 'ingress', 'stranger'))],
  ['the operator on namespaces', from(namespaces('In', 'ingress')), from(namespaces('NotIn', 'ingress'))],
  [
    'a namespace chosen by another label',
    from(namespace('ingress')),
    from({ namespaceSelector: { matchLabels: { name: 'ingress' } } }),
  ],
  ['a second peer', from(namespace('ingress')), { ingress: [{ from: [namespace('ingress'), namespace('stranger')] }] }],
  [
    'a second rule',
    from(namespace('ingress')),
    { ingress: [{ from: [namespace('ingress')] }, { from: [namespace('stranger')] }] },
  ],
  [
    'selectors joined by AND or OR',
    from(namespace('monitoring', prometheus), tcp(9090)),
    { ingress: [{ from: [namespace('monitoring'), { podSelector: prometheus }], ports: [tcp(9090)] }] },
  ],
  [
    'more or fewer pod labels',
    from(namespace('monitoring', { matchLabels: { ...prometheus.matchLabels, shard: '0' } }), tcp(9090)),
    from(namespace('monitoring', { matchLabels: { app: 'prometheus' } }), tcp(9090)),
  ],
  [
    'a pod label as an expression',
    from(namespace('monitoring', appIn('prometheus')), tcp(9090)),
    from(namespace('monitoring', appIn('prometheus', 'grafana')), tcp(9090)),
  ],
  [
    'the protocol',
    to(kubeDns, { protocol: 'UDP', port: 53 }, { port: 53 }),
    to(kubeDns, { protocol: 'SCTP', port: 53 }),
  ],
  ['one port or all', to(kubeDns, tcp(53)), to(kubeDns)],
  ['the start of a range', to(namespace('storage'), tcp(9000)), to(namespace('storage'), tcp(8999))],
  ['the end of a range', to(namespace('storage'), tcp(9000, 9010)), to(namespace('storage'), tcp(9000, 9011))],
  [
    'ports of separate openings',
    to(namespace('storage'), tcp(9005), tcp(443)),
    to(namespace('storage'), tcp(9005), tcp(53)),
  ],
  ['a named port', from(namespace('ingress'), tcp('http')), from(namespace('monitoring', prometheus), tcp('metrics'))],
  [
    'a named port on every TCP port',
    to(namespace('queue'), tcp('amqp')),
    to(namespace('queue'), { protocol: 'UDP', port: 'amqp' }),
  ],
  ['a protocol without a port', to(namespace('queue'), tcp()), to(namespace('queue'))],
  ['the size of a block', to(block('172.20.0.0/16'), tcp(5432)), to(block('172.20.0.0/15'), tcp(5432))],
  ['the last address of a block', to(block('172.20.255.255/32'), tcp(5432)), to(block('172.21.0.0/32'), tcp(5432))],
  ['the ports of a block', to(block('172.20.1.0/24'), tcp(5432)), to(block('172.20.1.0/24'), tcp(5433))],
  ['bits past the prefix', to(block('172.20.3.4/16'), tcp(5432)), to(block('172.20.3.4/12'), tcp(5432))],
  ['a block beside or in a hole', to(block('10.20.6.0/24')), to(block('10.20.5.128/25'))],
  ['a block around a hole', to(block('10.20.0.0/20', '10.20.5.0/24')), to(block('10.20.0.0/20'))],
  [
    'the size of what is left out',
    to(block('10.20.0.0/16', '10.20.4.0/23')),
    to(block('10.20.0.0/16', '10.20.5.0/25')),
  ],
  ['public and metadata addresses', to(block('8.8.8.8/32'), tcp(443)), to(block('169.254.169.254/32'), tcp(443))],
  ['a leading zero', to(block('10.20.6.0/24')), to(block('010.20.6.0/24'))],
  ['the size of an IPv6 block', to(block('fd00:20:0:8000::/49')), to(block('fd00:20::/47', 'fd00:20:0:5::/64'))],
  [
    'an IPv6 hole, however spelt',
    to(block('FD00:0020:0:0:0:0:0:0/48', 'fd00:20:0:4::/63')),
    to(block('fd00:20::/48', 'fd00:20:0:5::/65')),
  ],
  [
    'public and private IPv6',
    to(block('::/0', 'fc00::/7', 'fe80::/10'), tcp(443)),
    to(block('::/0', 'fc00::/7'), tcp(443)),
  ],
  ['IPv4 mapped into IPv6', to(block('2001:db8::a00:0/104'), tcp(443)), to(block('::ffff:a00:0/104'), tcp(443))],
  ['IPv4 written inside IPv6', to(block('2001:db8::1/128'), tcp(443)), to(block('::ffff:10.0.0.0/104'), tcp(443))],
];

/** Blocks of a space of 64 addresses, few enough to judge one by one. */
const SPACES = {
  ipv4: { bits: 32, address: (index: number) => `10.9.8.${64 + index}` },
  ipv6: { bits: 128, address: (index: number) => `fd00:9::${(0x1c0 + index).toString(16)}` },
};
type Family = keyof typeof SPACES;
const cidrOf = (family: Family, first: number, size: number) =>
  `${SPACES[family].address(first - (first % size))}/${SPACES[family].bits - Math.log2(size)}`;
const sampledOpening = (family: Family) => ({
  cidr: cidrOf(family, 0, 32),
  except: [cidrOf(family, 4, 4), cidrOf(family, 21, 1)],
});

function addressesOf(family: Family, { cidr, except }: { cidr: string; except: string[] }) {
  const has = (range: string, address: string) => {
    const list = new BlockList();
    list.addSubnet(range.split('/')[0], Number(range.split('/')[1]), family);
    return list.check(address, family);
  };
  return Array.from({ length: 64 }, (_, index) => SPACES[family].address(index)).filter(
    (address) => has(cidr, address) && !except.some((hole) => has(hole, address)),
  );
}

describe.each(VERSIONS)("a tenant's own network policies on Kubernetes %s", (version) => {
  let plane: ControlPlane;
  const policy = (tenant: string, spec: object) => ({
    ...ref('NetworkPolicy', 'own', tenant),
    spec: { podSelector: {}, policyTypes: ['Ingress', 'Egress'], ...spec },
  });
  const attempt = (spec: object, tenant = 'team') =>
    plane.try.create(policy(tenant, spec), { as: adminOf(tenant), dryRun: true });

  beforeAll(async () => {
    const cluster = newCluster({ kubernetesVersion: version });
    // closed-paths.test.ts has the default, under which a tenant repeats nothing.
    const mayRepeat = { allowRepeatedPaths: true };
    const tenant = team(cluster, 'team', { ...mayRepeat, extraNamespaces: ['team-dev'] });
    tenant.allowIngressFrom(NetworkPeer.namespace('ingress'));
    tenant.allowIngressFrom(NetworkPeer.namespace('monitoring', prometheus.matchLabels), [Port.tcp(9090)]);
    tenant.allowEgressTo(NetworkPeer.namespace('storage'), [Port.tcp(9000, 9010)]);
    tenant.allowEgressTo(NetworkPeer.namespace('storage'), [Port.tcp(443)]);
    tenant.allowEgressTo(NetworkPeer.namespace('queue'), [Port.tcp(1, 65535)]);
    tenant.allowEgressTo(NetworkPeer.cidr('172.20.0.0/16'), [Port.tcp(5432)]);
    tenant.allowEgressTo(NetworkPeer.cidr('10.20.0.0/16', ['10.20.5.0/24']));
    tenant.allowEgressTo(NetworkPeer.cidr('fd00:20::/48', ['fd00:20:0:5::/64']));
    tenant.allowEgressTo(NetworkPeer.internet(), [Port.tcp(443)]);
    team(cluster, 'client').allowEgressTo(NetworkPeer.tenant(tenant), [Port.tcp(8000)]);
    team(cluster, 'closed', { allowInternalTraffic: false });

    team(cluster, 'large', {
      ...mayRepeat,
      extraNamespaces: Array.from({ length: 32 }, (_, index) => `large-${index}`),
    });

    const sampled = team(cluster, 'sampled', mayRepeat);
    for (const { cidr, except } of [sampledOpening('ipv4'), sampledOpening('ipv6')]) {
      sampled.allowEgressTo(NetworkPeer.cidr(cidr, except));
    }
    const busy = team(cluster, 'busy', mayRepeat);
    for (let index = 0; index < 100; index++) {
      busy.allowEgressTo(NetworkPeer.cidr(`fd00:${index + 1}::/32`), [Port.tcp(443), Port.tcp(80)]);
    }

    plane = await sharedControlPlane(version);
    await plane.install(synth(cluster));
  });
  afterAll(() => plane.stop());

  test.each(PAIRS)('admission tells apart %s', async (_, within, wider) => {
    expect((await attempt(within)).message).toBe('');
    expect((await attempt(wider)).message).toContain('[network-policy]');
  });

  test('a tenant may repeat all that the platform opened', async () => {
    const { spec } = await plane.get(ref('NetworkPolicy', 'team-allow', 'team'));
    expect((await attempt(spec)).message).toBe('');
  });

  test('a policy of 100 IPv6 blocks is judged against 100 openings within the cost budget', async () => {
    const { spec } = await plane.get(ref('NetworkPolicy', 'busy-allow', 'busy'));
    expect((await attempt(spec, 'busy')).message).toBe('');
  });

  test('a tenant whose inside is closed can open paths between its own pods', async () => {
    expect((await attempt(from({ podSelector: prometheus }, tcp('http')), 'closed')).message).toBe('');
  });

  test('only a tenant of many namespaces may select them by its label, and only by its own', async () => {
    const labelled = (tenant: string, more = {}) =>
      from({ namespaceSelector: { matchLabels: { 'gpu-tenancy/tenant': tenant, ...more } } });
    expect((await attempt((await plane.get(ref('NetworkPolicy', 'large-allow', 'large'))).spec, 'large')).message).toBe(
      '',
    );
    expect((await attempt(labelled('large', { [NAME]: 'large-7' }), 'large')).message).toBe('');
    expect((await attempt(from(namespace('large-7')), 'large')).message).toContain(
      'namespaces selected by gpu-tenancy/tenant=large',
    );
    expect((await attempt(labelled('team'), 'large')).message).toContain('[network-policy]');
    expect((await attempt(labelled('large'))).message).toContain('[network-policy]');
    expect((await attempt(labelled('team'))).message).toContain('[network-policy]');
  });

  test('a refusal lists what is open', async () => {
    expect((await attempt(from(namespace('stranger')))).message).toContain(
      'monitoring app=prometheus,tier=metrics TCP-9090-9090',
    );
  });

  test('an update cannot widen a policy, while the platform can, and the tenant can still label and delete the result', async () => {
    const as = adminOf('team');
    const own = await plane.create(policy('team', from(namespace('ingress'))), { as });
    expect((await plane.try.patch(own, { spec: { ingress: [{}] } }, { as })).message).toContain('[network-policy]');
    await plane.patch(own, { spec: { ingress: [{}] } });
    await plane.patch(own, { metadata: { labels: { reviewed: 'no' } } }, { as });
    await plane.delete(own, { as });
  });

  test.each(['ipv4', 'ipv6'] as const)(
    "an %s block is admitted only if Node's BlockList finds all its addresses open",
    async (family) => {
      const open = addressesOf(family, sampledOpening(family));
      const blocks = fc
        .record({
          first: fc.nat(39),
          power: fc.nat(6),
          holes: fc.array(fc.tuple(fc.nat(63), fc.nat(4)), { maxLength: 3 }),
        })
        .map(({ first, power, holes }) => {
          const size = 2 ** power;
          const inside = holes.filter(([, small]) => small < power);
          return {
            cidr: cidrOf(family, first, size),
            except: inside.map(([at, small]) => cidrOf(family, first - (first % size) + (at % size), 2 ** small)),
          };
        });
      const verdicts = [];
      for (const ipBlock of fc.sample(blocks, { seed: 4, numRuns: 120, unbiased: true })) {
        const closed = addressesOf(family, ipBlock).filter((address) => !open.includes(address));
        const { ok, message } = await attempt(to({ ipBlock }), 'sampled');
        expect(ok || message.includes('[network-policy]')).toBe(true);
        // A closed range counts as left out only if one entry covers it, so with several the policy may refuse more
        // than it must.
        if (ok || ipBlock.except.length <= 1) expect({ ipBlock, ok }).toEqual({ ipBlock, ok: closed.length === 0 });
        verdicts.push(ok);
      }
      expect(verdicts.filter((ok) => ok).length).toBeGreaterThan(20);
      expect(verdicts.filter((ok) => !ok).length).toBeGreaterThan(20);
    },
  );
});
