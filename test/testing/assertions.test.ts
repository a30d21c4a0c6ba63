import { JsonPatch } from 'cdk8s';
import {
  Enforcement,
  GpuCluster,
  GpuModel,
  GpuTenant,
  GpuTenantProps,
  Isolation,
  MigPartitionedPool,
  NetworkPeer,
  Nodes,
  Port,
  SharedTimeSlicedPool,
  TenancyAssertions,
} from '../../src';
import { synthesize } from '../cli/folders';
import { patch, remove } from '../commands/plan/support';
import { newCluster, team, wholePool } from '../support/declare';

beforeAll(() => void jest.spyOn(console, 'warn').mockImplementation(() => {}));

function two(
  declare: (cluster: GpuCluster, a: GpuTenant, b: GpuTenant) => unknown,
  aProps: GpuTenantProps = {},
  bProps: GpuTenantProps = {},
) {
  const cluster = newCluster();
  declare(cluster, team(cluster, 'a', aProps), team(cluster, 'b', bProps));
  return TenancyAssertions.fromCluster(cluster);
}

const NODE = { isolation: Isolation.NODE };
const apart = (cluster: GpuCluster, a: GpuTenant, b: GpuTenant, tainted = true) => {
  wholePool(cluster, 'left', { tainted }).grant(a, { gpus: 1 });
  wholePool(cluster, 'right').grant(b, { gpus: 1 });
};

test('a snapshot states the facts in a few lines', () => {
  const tenancy = two(
    (cluster, a, b) => {
      const pool = wholePool(cluster);
      pool.grant(a, { gpus: 2, guaranteed: 1 });
      pool.grant(b, { gpus: 2 });
      a.allowEgressTo(NetworkPeer.tenant(b), [Port.tcp(443)]);
    },
    { quota: { cpu: 8 } },
    { trustDomain: 'staff', allowNodePorts: true },
  );
  expect(tenancy.snapshot().split('\n')).toEqual([
    'cluster test: enforcement DENY',
    '  kubernetesVersion: 1.34',
    '  dns: egress to pods with k8s-app=kube-dns in namespace kube-system on TCP 53, UDP 53',
    'pool pool: 1 node of 4x L4, whole GPUs',
    '  nodes: pool-1',
    '  config: unshared',
    'tenant a: isolation DEVICE, trusts no one, Pod Security baseline',
    '  admins: Group a',
    '  on pool: 2 GPUs, guaranteed 1 GPU, shares nodes with outsiders',
    '  caps: requests.cpu=8',
    '  egress to namespace b on TCP 443',
    '  defaultRequests.cpu: 100m',
    "tenant b: isolation DEVICE, trust domain 'staff', Pod Security baseline",
    '  admins: Group b',
    '  on pool: 2 GPUs, shares nodes with outsiders',
    '  allowed NodePort Services: any',
    '  ingress from namespace a on TCP 443',
  ]);
});

test('two tenants never share a node only if one is confined to tainted pools of its own, under enforcement', () => {
  const check =
    (...args: Parameters<typeof two>) =>
    () =>
      two(...args).neverShareNode('a', 'b');
  const bank = { trustDomain: 'bank' };
  expect(check(apart, NODE)).not.toThrow();
  expect(check(apart)).toThrow('pods without a GPU can meet on any ordinary node');
  expect(check((...args) => apart(...args, false), NODE)).toThrow('pool left is not tainted');
  expect(check(apart, NODE, { adoption: { admission: Enforcement.WARN } })).toThrow('refuses nothing for b');
  expect(
    check(
      (cluster, a, b) => [apart(cluster, a, b), remove(cluster, 'ValidatingAdmissionPolicy', 'gpu-tenancy-pods')],
      NODE,
    ),
  ).toThrow('gpu-tenancy-pods');
  expect(
    check(
      (cluster, ...tenants) => {
        const pool = wholePool(cluster);
        tenants.forEach((tenant) => pool.grant(tenant, { gpus: 1 }));
      },
      { ...NODE, ...bank },
      bank,
    ),
  ).toThrow('a and b can share a node:\n  both hold pool pool');
});

test.each([
  ['Namespace', 'a', true],
  ['ResourceQuota', 'a-quota', false],
])('a tenant whose %s no longer confines it can share a node', (kind, name, createNamespace) => {
  const unconfine = (cluster: GpuCluster) =>
    patch(cluster, kind, name, JsonPatch.remove('/metadata/annotations/gpu-tenancy~1rules'));
  expect(() => two(apart, { ...NODE, createNamespace }).neverShareNode('a', 'b')).not.toThrow();
  expect(() =>
    two((cluster, a, b) => [apart(cluster, a, b), unconfine(cluster)], { ...NODE, createNamespace }).neverShareNode(
      'a',
      'b',
    ),
  ).toThrow('lacks the row for confined');
});

test('slices of one GPU are apart, and shares are not', () => {
  const hardware = { gpu: GpuModel.A30, gpusPerNode: 1, nodes: Nodes.named(['n']) };
  const none = { isolation: Isolation.NONE };
  const sliced = two((cluster, ...tenants) => {
    const pool = new MigPartitionedPool(cluster, 'mig', { ...hardware, slices: { '1g.6gb': 4 } });
    tenants.forEach((tenant) => pool.grant(tenant, { slices: { '1g.6gb': 1 } }));
  });
  const shared = two(
    (cluster, ...tenants) => {
      const pool = new SharedTimeSlicedPool(cluster, 'dev', { ...hardware, replicas: 2 });
      tenants.forEach((tenant) => pool.grant(tenant, { shares: 1 }));
    },
    none,
    none,
  );
  expect(() => sliced.neverShareGpu('a', 'b')).not.toThrow();
  expect(() => shared.neverShareGpu('a', 'b')).toThrow('on pool dev');
});

test('a path needs both ends open, and has a direction', () => {
  const oneWay = two((_, a, b) => a.allowEgressTo(NetworkPeer.tenant(b)));
  expect(() => oneWay.cannotReach('a', 'b')).toThrow(
    'a allows egress to namespace b, and b allows ingress from namespace a',
  );
  expect(() => oneWay.cannotReach('b', 'a')).not.toThrow();
  const through = (peer: NetworkPeer) => () =>
    two((cluster, a) => {
      a.allowEgressTo(peer);
      patch(cluster, 'NetworkPolicy', 'b-allow', JsonPatch.add('/spec/ingress/-', {}));
    }).cannotReach('a', 'b');
  expect(through(NetworkPeer.internet())).not.toThrow();
  expect(through(NetworkPeer.cidr('10.0.0.0/16'))).toThrow('ingress from anywhere');
});

test('a change is compared with the committed output', () => {
  const granting = (gpus: number) =>
    TenancyAssertions.fromManifests(synthesize((cluster) => wholePool(cluster).grant(team(cluster), { gpus })));
  expect(() => granting(3).harmlessSince(granting(2))).not.toThrow();
  expect(() => granting(1).harmlessSince(granting(2))).toThrow('[quota-shrinks]');
});

test('a misspelt or repeated tenant fails instead of passing', () => {
  const tenancy = two(() => {});
  expect(() => tenancy.neverShareGpu('a', 'c')).toThrow("there is no tenant 'c'; use one of a, b");
  expect(() => tenancy.cannotReach('a', 'a')).toThrow('name two');
});

test('importing the library loads none of the command line', () => {
  jest.isolateModules(() => {
    for (const file of ['run', 'command']) {
      jest.doMock(`../../src/cli/${file}`, () => {
        throw new Error('loaded');
      });
    }
    expect(jest.requireActual('../../src').TenancyAssertions).toBeDefined();
    expect(() => jest.requireActual('../../src/cli/commands/plan')).toThrow('loaded');
  });
});
