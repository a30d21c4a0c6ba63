// The declarations under test, each with the pods of a healthy day.
import { Duration } from 'cdk8s';
import { World } from './world';
import {
  Allocation,
  CpuPool,
  GpuCluster,
  GpuModel,
  GpuMonitoring,
  GpuStack,
  IsolatedGpuTenant,
  Isolation,
  MigPartitionedPool,
  Nodes,
  PoolGroup,
  SharedMpsPool,
  SharedTimeSlicedPool,
  TaintEffect,
} from '../../../src';
import { newCluster, synth, team, wholePool } from '../../support/declare';

export interface Fixture {
  readonly rules: any;
  readonly objects: any[];
  readonly healthy: () => World;
}

function fixture(cluster: GpuCluster, populate: (world: World) => void): Fixture {
  const monitoring = new GpuMonitoring(cluster, 'monitoring', { idleAfter: Duration.minutes(20) });
  const objects = synth(cluster);
  const healthy = () => {
    const world = new World(cluster, objects);
    populate(world);
    return world;
  };
  return { rules: monitoring.prometheusRules, objects, healthy };
}

const A100 = { gpu: GpuModel.A100_80GB, gpusPerNode: 2 };
const L4 = { gpu: GpuModel.L4, gpusPerNode: 2 };

/** Every kind of pool. Ann and Abe trust each other; Sam and Sue trust no one, but accept sharing. */
export function everyKind(): Fixture {
  const cluster = newCluster({ systemNamespaces: ['burn-in'] });
  const [ann, abe] = ['ann', 'abe'].map((name) => team(cluster, name, { trustDomain: 'staff' }));
  const bob = team(cluster, 'bob', { extraNamespaces: ['bob-dev'] });
  const [sam, sue] = ['sam', 'sue'].map((name) => team(cluster, name, { isolation: Isolation.NONE }));
  new IsolatedGpuTenant(cluster, 'vault', { ...L4, adminGroups: ['vault'], nodes: Nodes.named(['vault-1']) });

  const whole = wholePool(cluster, 'whole', { gpusPerNode: 8, extraResources: { 'rdma/hca': 2 } });
  whole.grant(ann, { gpus: 2, isDefault: true });
  whole.grant(bob, { gpus: 2, split: { bob: { gpus: 2 } } });
  whole.grant(sam, { gpus: 2 });
  whole.grant(sue, { gpus: 2 });
  const mig = new MigPartitionedPool(cluster, 'mig', {
    ...A100,
    nodes: Nodes.provisioned(1),
    layouts: [{ '1g.10gb': 2, '2g.20gb': 1, '3g.40gb': 1 }, {}],
  });
  mig.grant(abe, { slices: { '1g.10gb': 2 } });
  mig.grant(bob, {
    slices: { '3g.40gb': 1 },
    gpus: 1,
    split: { 'bob-dev': { slices: { '3g.40gb': 1 }, gpus: 1 } },
    isDefault: true,
  });
  mig.grant(sam, { slices: { '1g.10gb': 2 } });
  const migShared = new MigPartitionedPool(cluster, 'mig-shared', {
    ...A100,
    nodes: Nodes.provisioned(1),
    slices: { '3g.40gb': 2 },
    replicas: 2,
  });
  const sliced = new SharedTimeSlicedPool(cluster, 'sliced', { ...L4, nodes: Nodes.provisioned(1), replicas: 4 });
  const mps = new SharedMpsPool(cluster, 'mps', { ...L4, nodes: Nodes.provisioned(1), replicas: 4 });
  for (const tenant of [sam, sue]) {
    migShared.grant(tenant, { slices: { '3g.40gb': 2 } });
    sliced.grant(tenant, { shares: 2, isDefault: true });
    mps.grant(tenant, { shares: 3 });
  }
  const staff = new SharedTimeSlicedPool(cluster, 'staff', { ...L4, nodes: Nodes.provisioned(1), replicas: 4 });
  staff.grant(ann, { shares: 2 });
  staff.grant(abe, { shares: 2, isDefault: true });
  wholePool(cluster, 'kata', { gpusPerNode: 1, nodes: Nodes.provisioned(2), sandboxRuntimeClass: 'kata' }).grant(ann, {
    gpus: 2,
  });
  new CpuPool(cluster, 'cpu', { nodes: Nodes.named(['cpu-1']) }).grant(ann);
  wholePool(cluster, 'staged', { gpusPerNode: 1, tainted: false });

  return fixture(cluster, (world) => {
    world.run('ann', 'whole-1', 0);
    world.run('bob', 'whole-1', 1);
    world.run('bob-dev', 'whole-1');
    world.run('burn-in', 'whole-1', 2);
    world.run('vault', 'whole-1', 3);
    world.finish('vault', 'whole-1');
    world.run('abe', 'mig-1', 0);
    world.run('sam', 'mig-1', 1);
    for (const namespace of ['sam', 'sue']) {
      ['mig-shared-1', 'sliced-1', 'mps-1'].forEach((node) => world.run(namespace, node, 0));
    }
    ['ann', 'abe'].forEach((namespace) => world.run(namespace, 'staff-1', 0));
    world.run('ann', 'kata-1', 0);
    world.run('ann', 'cpu-1');
    world.run('bob', 'staged-1');
    world.run('bob', 'general');
    world.run('vault', 'vault-1', 0, 1);
    world.finish('vault', 'vault-1');
    world.run('burn-in', 'vault-1', 0);
    world.run('vault', 'vault-1', 1);
  });
}

/** A cloud's own stack, with its node groups, its resource name and prefixes of the user's own. */
export function external(): Fixture {
  const cluster = newCluster({
    gpuStack: GpuStack.EXTERNAL,
    nodeLabelPrefix: 'gpu.example.com',
    nodeTaintPrefix: 'taints.example.com',
  });
  const taints = [{ key: 'nvidia.com/gpu', effect: TaintEffect.NO_SCHEDULE }];
  const cloud = wholePool(cluster, 'cloud', {
    resourceName: 'nvidia.com/l4',
    extraNodeLabels: { 'gpu.example.com/other': 'x' },
    nodes: Nodes.existing({ count: 1, labels: { 'example.com/nodeGroup': 'l4.large' }, taints }),
  });
  cloud.grant(team(cluster, 'ann'), { gpus: 2 });
  wholePool(cluster, 'own', { nodes: Nodes.provisioned(1), extraNodeLabels: { 'example.com/nodeGroup': 'own' } }).grant(
    team(cluster, 'bob'),
    { gpus: 2 },
  );
  return fixture(cluster, (world) => {
    world.run('ann', 'cloud-1', 0);
    world.run('bob', 'own-1', 0);
  });
}

export function dra(): Fixture {
  const cluster = newCluster({ allocation: Allocation.DRA });
  wholePool(cluster, 'whole').grant(team(cluster, 'ann'), { gpus: 3, guaranteed: 3 });
  new MigPartitionedPool(cluster, 'mig', { ...A100, nodes: Nodes.provisioned(1), slices: { '3g.40gb': 2 } }).grant(
    team(cluster, 'bob'),
    { slices: { '3g.40gb': 2 } },
  );
  return fixture(cluster, (world) => {
    world.run('ann', 'whole-1', 0);
    world.run('bob', 'mig-1', 0);
  });
}

/** Ann's guarantee can spare one node of her pool, Bob's none of his group, and Cat's none of hers. */
export function guarantees(): Fixture {
  const cluster = newCluster();
  const fixed = wholePool(cluster, 'fixed', { nodes: Nodes.named(['fixed-1', 'fixed-2', 'fixed-3']) });
  fixed.grant(team(cluster, 'ann'), { gpus: 6, guaranteed: 4 });
  fixed.grant(team(cluster, 'abe'), { gpus: 4 });
  const pools = ['east', 'west'].map((name) => wholePool(cluster, name));
  new PoolGroup(cluster, 'any', { pools }).grant(team(cluster, 'bob'), { gpus: 6, guaranteed: 6 });
  wholePool(cluster, 'spot', { nodes: Nodes.provisioned(2) }).grant(team(cluster, 'cat'), { gpus: 8, guaranteed: 8 });
  return fixture(cluster, (world) => world.run('ann', 'fixed-1', 0));
}
