import { Size } from 'cdk8s';
import { changesOf, Declare, output } from './support';
import {
  Allocation,
  Enforcement,
  GpuClusterProps,
  GpuModel,
  GpuQueueing,
  GpuTenantProps,
  IsolatedGpuTenant,
  Isolation,
  MigPartitionedPool,
  NetworkPeer,
  Nodes,
  PodSecurity,
  Port,
  SharedMpsPool,
  SharedTimeSlicedPool,
  TaintEffect,
} from '../../../src';
import { planOf } from '../../../src/commands/plan';
import { newCluster, team, wholePool } from '../../support/declare';

const ids = (changes: ReturnType<typeof changesOf>) => [...new Set(changes.map(({ id }) => id))].sort();
const only = (changes: ReturnType<typeof changesOf>, id: string) => {
  const found = changes.filter((change) => change.id === id);
  expect(found).toHaveLength(1);
  return found[0];
};

const A100 = { gpu: GpuModel.A100_80GB, gpusPerNode: 2 };
const L4 = { gpu: GpuModel.L4, gpusPerNode: 2 };
const [SMALL, LARGE] = [{ '1g.10gb': 7 }, { '3g.40gb': 2 }];
const karpenter = (type: string) =>
  Nodes.karpenter({
    maxNodes: 2,
    instanceTypes: [type],
    nodeClass: { group: 'karpenter.k8s.aws', kind: 'EC2NodeClass', name: 'gpu' },
  });

describe('nodes', () => {
  test('a new MIG layout names the nodes to drain', () => {
    const changes = changesOf(
      (cluster, after) =>
        new MigPartitionedPool(cluster, 'mig', {
          ...A100,
          nodes: Nodes.named(['a', 'b']),
          slices: after ? LARGE : SMALL,
        }),
    );
    expect(changes).toEqual([
      {
        id: 'nodes-repartitioned',
        impact: 'disruptive',
        subject: 'pool mig',
        message: 'drain nodes a, b first: the GPUs are repartitioned from MIG (7x 1g.10gb) to MIG (2x 3g.40gb)',
        nodes: ['a', 'b'],
      },
    ]);
  });

  test('a node that joins or leaves a MIG pool is repartitioned, and the others are not', () => {
    const changes = changesOf(
      (cluster, after) =>
        new MigPartitionedPool(cluster, 'mig', {
          ...A100,
          nodes: Nodes.named(['stays', after ? 'joins' : 'leaves']),
          slices: SMALL,
        }),
    );
    expect(changes.filter(({ id }) => id === 'nodes-repartitioned').map(({ nodes }) => nodes)).toEqual([
      ['leaves'],
      ['joins'],
    ]);
    expect(
      changes.filter(({ message }) => message.includes('nvidia.com/mig.config=all-disabled')).map(({ nodes }) => nodes),
    ).toEqual([['leaves']]);
  });

  test.each([
    [false, ['config-key-removed', 'nodes-repartitioned']],
    [true, ['nodes-repartitioned']],
  ])('with the old layout retained (%s), provisioned nodes get %j', (retained, expected) => {
    expect(
      ids(
        changesOf(
          (cluster, after) =>
            new MigPartitionedPool(cluster, 'mig', {
              ...A100,
              nodes: Nodes.provisioned(2),
              slices: after ? LARGE : SMALL,
              retainedConfigs: after && retained ? [{ slices: SMALL }] : [],
            }),
        ),
      ),
    ).toEqual(expected);
  });

  test('dropping a retained config names its key, unless another pool still uses it', () => {
    const declare =
      (other: boolean): Declare =>
      (cluster, after) => {
        new SharedTimeSlicedPool(cluster, 'dev', {
          ...L4,
          nodes: Nodes.provisioned(2),
          replicas: 4,
          retainedConfigs: after ? [] : [{ replicas: 2 }],
        });
        return other && new SharedTimeSlicedPool(cluster, 'other', { ...L4, nodes: Nodes.provisioned(1), replicas: 2 });
      };
    expect(only(changesOf(declare(false)), 'config-key-removed').message).toMatch(
      /device-plugin.config=time-sliced-x2-\w+ is removed, and the device plugin stops/,
    );
    expect(ids(changesOf(declare(true)))).toEqual(['other-change']);
  });

  test('a node that moves to another pool names both holders', () => {
    const changes = changesOf((cluster, after) => {
      wholePool(cluster, 'left', { nodes: Nodes.named(after ? ['a'] : ['a', 'b']) }).grant(team(cluster, 'red'), {
        gpus: 1,
      });
      wholePool(cluster, 'right', { nodes: Nodes.named(after ? ['b', 'c'] : ['c']) }).grant(team(cluster, 'blue'), {
        gpus: 1,
      });
    });
    expect(changes).toEqual([
      expect.objectContaining({
        id: 'nodes-change-hands',
        nodes: ['b'],
        message: expect.stringMatching(/held by red.*held by blue/),
      }),
    ]);
  });

  test.each<[string, string[], Declare]>([
    [
      'other replicas',
      ['nodes-reconfigured'],
      (c, after) => new SharedTimeSlicedPool(c, 'p', { ...L4, nodes: Nodes.named(['a']), replicas: after ? 8 : 4 }),
    ],
    [
      'a sandbox',
      ['nodes-repartitioned'],
      (c, after) => wholePool(c, 'p', { sandboxRuntimeClass: after ? 'kata' : undefined }),
    ],
    ['other hardware', ['nodes-reconfigured'], (c, after) => wholePool(c, 'p', { gpusPerNode: after ? 2 : 4 })],
    [
      'other instance types',
      ['nodes-reconfigured'],
      (c, after) => wholePool(c, 'p', { nodes: karpenter(after ? 'g6.24xlarge' : 'g6.12xlarge') }),
    ],
    [
      'one more node',
      ['nodes-added'],
      (c, after) => wholePool(c, 'p', { nodes: Nodes.named(after ? ['a', 'b'] : ['a']) }),
    ],
    [
      'one more Node manifest',
      ['nodes-added'],
      (c, after) => wholePool(c, 'p', { nodes: Nodes.manifests(after ? ['a', 'b'] : ['a']) }),
    ],
    [
      'one node fewer',
      ['nodes-removed'],
      (c, after) => wholePool(c, 'p', { nodes: Nodes.named(after ? ['a'] : ['a', 'b']) }),
    ],
    ['a lower count', ['nodes-removed'], (c, after) => wholePool(c, 'p', { nodes: Nodes.provisioned(after ? 1 : 2) })],
    [
      'another provisioner',
      ['nodes-remarked', 'nodes-removed'],
      (c, after) => wholePool(c, 'p', { nodes: after ? Nodes.provisioned(1) : Nodes.named(['a']) }),
    ],
    [
      'a new taint',
      ['nodes-remarked'],
      (c, after) =>
        wholePool(c, 'p', { extraNodeTaints: after ? [{ key: 'a.io/b', effect: TaintEffect.NO_SCHEDULE }] : [] }),
    ],
    [
      'a new label',
      ['other-change'],
      (c, after) => wholePool(c, 'p', { extraNodeLabels: after ? { 'a.io/b': 'c' } : {} }),
    ],
    ['a taint taken off', ['control-weakened'], (c, after) => wholePool(c, 'p', { tainted: !after })],
    ['a new pool', ['nodes-added', 'pool-added'], (c, after) => after && wholePool(c)],
    ['a removed pool', ['pool-removed'], (c, after) => after || wholePool(c)],
    [
      'a first MPS pool',
      ['pool-added', 'stack-changed'],
      (c, after) =>
        wholePool(c) && after && new SharedMpsPool(c, 'm', { ...L4, nodes: Nodes.provisioned(1), replicas: 2 }),
    ],
  ])('%s gives %j', (_, expected, declare) => {
    expect(ids(changesOf(declare))).toEqual(expected);
  });
});

describe('tenants', () => {
  const withProps = (before: GpuTenantProps, after: GpuTenantProps) =>
    changesOf((cluster, isAfter) =>
      wholePool(cluster).grant(team(cluster, 'team', isAfter ? after : before), { gpus: 2 }),
    );

  test.each<[GpuTenantProps, GpuTenantProps, string, string]>([
    [{ isolation: Isolation.NODE }, {}, 'isolation-lowered', 'control-tightened'],
    [{}, { trustDomain: 'staff' }, 'trust-widened', 'other-change'],
    [{ podSecurity: PodSecurity.RESTRICTED }, {}, 'control-weakened', 'control-tightened'],
    [{}, { adoption: { admission: Enforcement.WARN } }, 'control-weakened', 'control-tightened'],
    [{}, { adoption: { podSecurity: Enforcement.AUDIT } }, 'control-weakened', 'control-tightened'],
    [{}, { adoption: { quota: false } }, 'control-weakened', 'control-tightened'],
    [{}, { allowedCapabilities: ['IPC_LOCK'] }, 'exception-added', 'control-tightened'],
    [{}, { allowNodePorts: true }, 'exception-added', 'control-tightened'],
    [{}, { extraClusterRoles: ['ray'] }, 'exception-added', 'control-tightened'],
    [{ quota: { cpu: 8 } }, {}, 'quota-lifted', 'quota-shrinks'],
    [
      { quota: { memory: Size.gibibytes(1) } },
      { quota: { memory: Size.mebibytes(900) } },
      'quota-shrinks',
      'quota-grows',
    ],
    [{ quota: { cpu: 2 } }, { quota: { cpu: 1.5 } }, 'quota-shrinks', 'quota-grows'],
    [{}, { viewerUsers: ['eve'] }, 'access-widened', 'access-revoked'],
    [{ allowInternalTraffic: false }, {}, 'network-opened', 'network-closed'],
  ])('from %j to %j is %s, and back is %s', (before, after, forth, back) => {
    expect(ids(withProps(before, after))).toEqual([forth]);
    expect(ids(withProps(after, before))).toEqual([back]);
  });

  test('leaving a sandbox lowers isolation', () => {
    expect(
      ids(changesOf((cluster, after) => team(cluster, 'team', { runtimeClass: after ? undefined : 'kata' }))),
    ).toEqual(['isolation-lowered']);
  });

  test('a grant or a guarantee that shrinks gives both numbers', () => {
    const changes = changesOf((cluster, after) =>
      wholePool(cluster).grant(team(cluster), after ? { gpus: 3, guaranteed: 1 } : { gpus: 4, guaranteed: 2 }),
    );
    expect(changes.map(({ id, message }) => `${id}: ${message.split(';')[0]}`)).toEqual([
      'quota-shrinks: its grant on pool pool goes from 4 GPUs to 3',
      'quota-shrinks: its guarantee on pool pool goes from 2 GPUs to 1',
    ]);
  });

  test('a split that moves GPUs between namespaces shrinks one of them', () => {
    const changes = changesOf((cluster, after) =>
      wholePool(cluster).grant(team(cluster, 'team', { extraNamespaces: ['ci'] }), {
        gpus: 4,
        split: { team: { gpus: after ? 1 : 3 }, ci: { gpus: after ? 3 : 1 } },
      }),
    );
    expect(only(changes, 'quota-shrinks').message).toContain('namespace team');
  });

  test('a revoked grant says that admitted pods stay', () => {
    const changes = changesOf((cluster, after) => {
      const [pool, tenant] = [wholePool(cluster), team(cluster)];
      return after || pool.grant(tenant, { gpus: 2 });
    });
    expect(changes).toEqual([
      expect.objectContaining({
        id: 'grant-revoked',
        message: expect.stringContaining('already admitted stay on the pool'),
      }),
    ]);
  });

  test('a second pool with the same resource changes how pods on the first are placed', () => {
    const changes = changesOf((cluster, after) => {
      const [first, second, tenant] = [wholePool(cluster, 'first'), wholePool(cluster, 'second'), team(cluster)];
      first.grant(tenant, { gpus: 1 });
      return after && second.grant(tenant, { gpus: 1 });
    });
    expect(ids(changes)).toEqual(['placement-changed', 'quota-grows']);
  });

  test.each<[GpuTenantProps, string[]]>([
    [{}, ['tenant-removed']],
    [{ adoption: { admission: Enforcement.WARN } }, ['tenant-removed', 'tenant-unguarded']],
    [{ adoption: { admission: Enforcement.OFF } }, ['tenant-removed', 'tenant-unguarded']],
    [{ createNamespace: false }, ['tenant-removed', 'tenant-unguarded']],
  ])('removing a tenant with %j gives %j', (props, expected) => {
    const changes = changesOf((cluster, after) => {
      const pool = wholePool(cluster);
      return after || pool.grant(team(cluster, 'team', props), { gpus: 1 });
    });
    expect(ids(changes)).toEqual(expected);
    expect(only(changes, 'tenant-removed').message.includes('no pod is admitted')).toBe(!props.adoption);
  });

  test('a namespace that passes to another tenant widens trust', () => {
    const changes = changesOf((cluster, after) => [
      team(cluster, 'red', { extraNamespaces: after ? [] : ['data'] }),
      team(cluster, 'blue', { extraNamespaces: after ? ['data'] : [] }),
    ]);
    expect(only(changes, 'trust-widened').message).toBe(
      'takes over namespace data, with the data and pods of tenant red',
    );
  });

  test.each<[string, Partial<GpuClusterProps>, GpuTenantProps]>([
    ['the defaults', {}, { quota: { cpu: 4 } }],
    ['namespaces that others create', {}, { createNamespace: false }],
    ['mutation and NodeLocal DNS', { mutation: true, dns: [NetworkPeer.nodeLocalDns()] }, {}],
    ['DRA', { allocation: Allocation.DRA }, {}],
  ])('adding tenants beside others is harmless under %s', (_, clusterProps, props) => {
    const changes = changesOf(
      (cluster, after) => {
        const pool = wholePool(cluster);
        ['a', 'b', ...(after ? ['c'] : [])].forEach((name) => pool.grant(team(cluster, name, props), { gpus: 1 }));
        return after && new IsolatedGpuTenant(cluster, 'own', { ...L4, nodes: Nodes.named(['own-1']) });
      },
      () => clusterProps,
    );
    expect(ids(changes)).toEqual(['access-granted', 'nodes-added', 'pool-added', 'quota-grows', 'tenant-added']);
  });

  test('a new tenant is judged against the closed defaults', () => {
    expect(
      ids(
        changesOf(
          (cluster, after) => after && team(cluster, 'new', { allowNodePorts: true, adoption: { network: false } }),
        ),
      ),
    ).toEqual(['access-granted', 'control-weakened', 'exception-added', 'network-opened', 'tenant-added']);
  });
});

describe('sharing', () => {
  test.each([
    ['staff', undefined],
    ['other', 'a will share nodes with another trust domain'],
  ])('a newcomer of domain %s gives %s', (trustDomain, message) => {
    const changes = changesOf((cluster, after) => {
      const pool = wholePool(cluster);
      pool.grant(team(cluster, 'a', { trustDomain: 'staff' }), { gpus: 1 });
      return after && pool.grant(team(cluster, 'b', { trustDomain }), { gpus: 1 });
    });
    expect(changes.find(({ id }) => id === 'sharing-widened')?.message).toBe(message);
  });

  test('time-slicing a pool of outsiders makes them share memory', () => {
    const changes = changesOf((cluster, after) => {
      const pool = new MigPartitionedPool(cluster, 'mig', {
        ...A100,
        nodes: Nodes.named(['n']),
        slices: SMALL,
        replicas: after ? 2 : undefined,
      });
      ['a', 'b'].forEach((name) =>
        pool.grant(team(cluster, name, { isolation: Isolation.NONE }), { slices: { '1g.10gb': 1 } }),
      );
    });
    expect(ids(changes)).toEqual(['nodes-reconfigured', 'placement-changed', 'sharing-widened']);
    expect(only(changes, 'sharing-widened').message).toContain('a, b will share GPU memory and faults');
  });

  test('joining the trust domain of an isolated tenant to reach its nodes is weakening', () => {
    const changes = changesOf((cluster, after) => {
      const pool = wholePool(cluster);
      pool.grant(team(cluster, 'a', { trustDomain: 'bank', isolation: Isolation.NODE }), { gpus: 1 });
      return after && pool.grant(team(cluster, 'b', { trustDomain: 'bank' }), { gpus: 1 });
    });
    expect(only(changes, 'sharing-widened').message).toContain('b will run on the nodes that isolate a');
  });

  test('a pool that passes from one tenant to another changes hands', () => {
    const changes = changesOf((cluster, after) => {
      const [a, b] = [team(cluster, 'a'), team(cluster, 'b')];
      wholePool(cluster).grant(after ? b : a, { gpus: 1 });
    });
    expect(only(changes, 'nodes-change-hands')).toMatchObject({
      message: expect.stringContaining('passes from a to b'),
      nodes: ['pool-1'],
    });
  });
});

describe('network', () => {
  test('a path between tenants opens on both sides', () => {
    const changes = changesOf((cluster, after) => {
      const [a, b] = [team(cluster, 'a'), team(cluster, 'b')];
      return after && a.allowEgressTo(NetworkPeer.tenant(b), [Port.tcp(443)]);
    });
    expect(changes.map(({ subject, message }) => `${subject} ${message}`)).toEqual([
      'tenant a opens egress to namespace b on TCP 443',
      'tenant b opens ingress from namespace a on TCP 443',
    ]);
  });

  type Opening = [NetworkPeer, Port[]?];
  test.each<[string, Opening, Opening]>([
    ['a block', [NetworkPeer.cidr('10.1.0.0/16')], [NetworkPeer.cidr('10.0.0.0/8')]],
    ['a block without its hole', [NetworkPeer.cidr('10.0.0.0/8', ['10.1.0.0/16'])], [NetworkPeer.cidr('10.0.0.0/8')]],
    [
      'a range of ports',
      [NetworkPeer.namespace('db'), [Port.tcp(81)]],
      [NetworkPeer.namespace('db'), [Port.tcp(80, 90)]],
    ],
    ['every port', [NetworkPeer.namespace('db'), [Port.udp(53)]], [NetworkPeer.namespace('db')]],
    ['a whole namespace', [NetworkPeer.namespace('db', { app: 'pg' })], [NetworkPeer.namespace('db')]],
  ])('widening to %s only opens, and narrowing only closes', (_, narrow, wide) => {
    expect(ids(changesOf((cluster, after) => team(cluster).allowEgressTo(...(after ? wide : narrow))))).toEqual([
      'network-opened',
    ]);
    expect(ids(changesOf((cluster, after) => team(cluster).allowEgressTo(...(after ? narrow : wide))))).toEqual([
      'network-closed',
    ]);
  });

  test("a tenant's further namespace opens nothing to others", () => {
    expect(ids(changesOf((cluster, after) => team(cluster, 'team', { extraNamespaces: after ? ['ci'] : [] })))).toEqual(
      ['tenant-added'],
    );
  });
});

describe('the cluster', () => {
  test.each<[Partial<GpuClusterProps>, string]>([
    [{ enforcement: Enforcement.WARN }, 'control-weakened'],
    [{ enforcement: Enforcement.OFF }, 'guard-removed'],
    [{ systemNamespaces: ['agents'] }, 'exception-added'],
    [{ allowedRuntimeClasses: ['gvisor'] }, 'exception-added'],
    [{ reservedTaints: ['a.io/b'] }, 'control-tightened'],
    [{ operator: { toolkitPreinstalled: true } }, 'control-weakened'],
    [{ operator: { driver: { version: '580.82.07' } } }, 'stack-changed'],
    [{ allocation: Allocation.DRA }, 'stack-changed'],
    [{ nodeLabelPrefix: 'example.com' }, 'nodes-remarked'],
    [{ dns: [NetworkPeer.nodeLocalDns()] }, 'network-opened'],
  ])('%j gives %s', (props, id) => {
    expect(
      ids(
        changesOf(
          (cluster) => wholePool(cluster).grant(team(cluster), { gpus: 1 }),
          (after) => (after ? props : {}),
        ),
      ),
    ).toContain(id);
  });

  test.each<Partial<GpuClusterProps>>([{ region: 'eu' }, { labels: { owner: 'platform' } }])(
    '%j is harmless',
    (props) => {
      expect(
        ids(
          changesOf(
            (cluster) => wholePool(cluster).grant(team(cluster), { gpus: 1 }),
            (after) => (after ? props : {}),
          ),
        ),
      ).toEqual(['other-change']);
    },
  );

  test('an acknowledged pin with published escapes is weakening', () => {
    const changes = changesOf(
      (cluster) => cluster.acknowledge('container-escape', 'soon'),
      (after) => ({ operator: { toolkit: { version: after ? 'v1.17.8' : 'v1.19.1' } } }),
    );
    expect(only(changes, 'control-weakened').message).toContain('CVE-2026-24260');
  });

  test('queueing that starts needs the workloads again', () => {
    expect(
      only(
        changesOf((cluster, after) => after && new GpuQueueing(cluster, 'queues')),
        'stack-changed',
      ).message,
    ).toContain('must now wait in a queue');
  });

  test('a first install is never harmless', () => {
    expect(ids(planOf(undefined, output(newCluster())).changes)).toEqual(['first-install']);
  });
});

describe('shared nodes', () => {
  const sharing = (holders: string[], cpu?: number) => (cluster: Parameters<Declare>[0]) => {
    const pool = wholePool(cluster, 'pool', { nodeSize: cpu ? { cpu, memory: Size.gibibytes(64) } : undefined });
    holders.forEach((name) => pool.grant(team(cluster, name), { gpus: 1 }));
  };
  const between = (...states: Array<ReturnType<typeof sharing>>) =>
    changesOf((cluster, after) => states[Number(after)](cluster));

  test('a second trust domain makes pods on the pool need a GPU', () => {
    expect(only(between(sharing(['a']), sharing(['a', 'b'])), 'control-tightened').message).toContain('needs a GPU');
  });

  test.each([
    [undefined, 16, 'control-tightened', 'from none to 16 CPU and 64Gi'],
    [16, 32, 'control-weakened', 'from 16 CPU and 64Gi to 32 CPU and 64Gi'],
    [16, undefined, 'control-weakened', 'to none'],
  ])('a nodeSize from %s to %s cores is %s', (from, to, id, words) => {
    expect(only(between(sharing(['a', 'b'], from), sharing(['a', 'b'], to)), id).message).toContain(words);
  });
});
