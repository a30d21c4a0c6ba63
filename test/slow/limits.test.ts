import { Testing } from 'cdk8s';
import { declareFleet } from '../../bench/fleet';
import { GpuModel, MigPartitionedPool, NetworkPeer, Nodes } from '../../src';
import { newCluster, synth, team, wholePool } from '../support/declare';

const range = (length: number) => Array.from({ length }, (_, index) => index);

test('at 1,000 tenants on 5,000 nodes every object fits a client-side apply with room to spare', () => {
  const objects = synth(declareFleet(Testing.app(), 1000));
  const named = objects
    .filter(({ kind }) => kind === 'NodeFeatureRule')
    .flatMap(({ spec }) => spec.rules[0].matchFeatures[0].matchExpressions.nodename.value);
  expect([objects.filter(({ kind }) => kind === 'Namespace').length, named.length]).toEqual([1000, 5000]);
  // Only the policies that list the named nodes outgrow the one on templates, which is the same in any fleet.
  const largerThan = (kibibytes: number) =>
    objects.filter((object) => JSON.stringify(object).length > kibibytes * 1024).map(({ metadata }) => metadata.name);
  expect(largerThan(40).sort()).toEqual(['gpu-tenancy-bindings', 'gpu-tenancy-nodes']);
  expect(largerThan(64)).toEqual([]);
});

function inPoolsOf1000(size: number, nameOf: (index: number) => string) {
  const cluster = newCluster();
  for (const pool of range(size / 1000)) {
    wholePool(cluster, `pool-${pool}`, { nodes: Nodes.named(range(1000).map((index) => nameOf(pool * 1000 + index))) });
  }
  return cluster;
}

const IN_ALL_POOLS = /test\/Policy-\w+: .*named nodes of all pools, so use Nodes.provisioned/;

test.each<[string, (size: number) => ReturnType<typeof newCluster>, number, number, RegExp]>([
  [
    'named nodes in one pool',
    (size) => {
      const cluster = newCluster();
      wholePool(cluster, 'pool', {
        nodes: Nodes.named(range(size).map((index) => `ip-10-0-${index}.eu-west-1.compute.internal`)),
      });
      return cluster;
    },
    5000,
    7000,
    /test\/pool\/\w+: applying .* KiB of annotations, and the server allows 256; split the pool/,
  ],
  [
    'named nodes of all pools, 250 to a family',
    (size) => inPoolsOf1000(size, (index) => `ip-10-0-${Math.floor(index / 250)}-${index % 250}.ec2.internal`),
    25_000,
    35_000,
    IN_ALL_POOLS,
  ],
  [
    'named nodes of all pools, each a family of its own',
    (size) => inPoolsOf1000(size, (index) => `ip-10-${index}-0.eu-west-1.compute.internal`),
    5000,
    6000,
    IN_ALL_POOLS,
  ],
  [
    'distinct per-GPU layouts',
    (size) => {
      const cluster = newCluster();
      for (const index of range(size)) {
        const layouts = range(8).map((gpu) => ({ '1g.10gb': 1 + (Math.floor(index / 7 ** (gpu % 4)) % 7) }));
        new MigPartitionedPool(cluster, `pool-${index}`, {
          gpu: GpuModel.A100_80GB,
          gpusPerNode: 8,
          nodes: Nodes.provisioned(1),
          layouts,
        });
      }
      return cluster;
    },
    250,
    500,
    /test\/MigConfig: .*use fewer distinct layouts/,
  ],
  [
    'network peers of one tenant',
    (size) => {
      const cluster = newCluster();
      const tenant = team(cluster);
      range(size).forEach((index) =>
        tenant.allowEgressTo(NetworkPeer.cidr(`10.${Math.floor(index / 256)}.${index % 256}.0/24`)),
      );
      return cluster;
    },
    1000,
    1800,
    /test\/team\/Quota: .*split the pool or tenant/,
  ],
  [
    'groups whose names kubectl escapes',
    (size) => {
      const cluster = newCluster();
      team(cluster, 'team', { adminGroups: range(size).map((index) => `R&D & Q&A <${index}>`) });
      return cluster;
    },
    2000,
    3000,
    /test\/team\/Admins: .*split the pool or tenant/,
  ],
  [
    'labels that select a granted pool',
    (size) => {
      const cluster = newCluster();
      const labels = Object.fromEntries(range(size).map((index) => [`${'a'.repeat(250)}/${index}`, 'a']));
      wholePool(cluster, 'pool', { tainted: false, nodes: Nodes.existing({ count: 1, labels }) }).grant(team(cluster), {
        gpus: 1,
      });
      return cluster;
    },
    200,
    400,
    /test\/team\/Namespace: .*split the pool or tenant/,
  ],
  [
    'pools of one tenant',
    (size) => {
      const cluster = newCluster();
      const tenant = team(cluster);
      range(size).forEach((index) => wholePool(cluster, `pool-${index}-`.padEnd(40, 'x')).grant(tenant, { gpus: 1 }));
      return cluster;
    },
    100,
    101,
    /test\/team: it holds 101 pools, and admission can judge 100/,
  ],
])('%s synthesize up to a limit, and past it synthesis says so', (_, declare, fits, tooMany, message) => {
  expect(() => synth(declare(fits))).not.toThrow();
  expect(() => synth(declare(tooMany))).toThrow(new RegExp(`${message.source}.*\\[output-too-large\\]`));
});
