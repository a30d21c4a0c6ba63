// Clusters to report on. They serve the screenshot too, so they do without jest.
import {
  GpuCluster,
  GpuModel,
  GpuTenant,
  IsolatedGpuTenant,
  MigPartitionedPool,
  NetworkPeer,
  Nodes,
  Port,
  SharedTimeSlicedPool,
} from '../../../src';
import { reportOn } from '../../../src/commands/report';
import { readModel } from '../../../src/releases/records';
import { newCluster, team, wholePool } from '../../support/declare';

export const synthesized = (objects: any[]) => ({ objects, model: readModel(objects)! });

/** The objects as a file would hold them, without printing warnings. */
export function objectsOf(cluster: GpuCluster): any[] {
  const { warn } = console;
  console.warn = () => {};
  try {
    return JSON.parse(JSON.stringify(cluster.toJson()));
  } finally {
    console.warn = warn;
  }
}

export const reportOnObjects = (objects: any[]) => reportOn(synthesized(objects));
export const reportOnCluster = (cluster: GpuCluster) => reportOnObjects(objectsOf(cluster));

/** Two strangers with 6 each of the 8 GPUs of two nodes. */
export function twoTeams(cluster = newCluster()) {
  const pool = wholePool(cluster, 'pool', { nodes: Nodes.named(['gpu-1', 'gpu-2']) });
  for (const name of ['red', 'blue']) {
    pool.grant(team(cluster, name), { gpus: 6 });
  }
  return cluster;
}

/** Whole, partitioned and shared GPUs, among tenants that trust each other and tenants that do not. */
export function company(cluster = newCluster()) {
  new IsolatedGpuTenant(cluster, 'fraud', {
    adminGroups: ['fraud-ml'],
    gpu: GpuModel.H100_80GB,
    gpusPerNode: 8,
    nodes: Nodes.named(['h100-1', 'h100-2']),
  });
  const inference = new MigPartitionedPool(cluster, 'inference', {
    gpu: GpuModel.A100_80GB,
    gpusPerNode: 4,
    nodes: Nodes.named(['a100-1']),
    slices: { '3g.40gb': 1, '2g.20gb': 1, '1g.10gb': 2 },
  });
  const dev = new SharedTimeSlicedPool(cluster, 'dev', {
    gpu: GpuModel.L4,
    gpusPerNode: 2,
    nodes: Nodes.named(['l4-1', 'l4-2', 'l4-3']),
    replicas: 4,
  });
  const [search, ads] = ['search', 'ads'].map((name) => team(cluster, name, { trustDomain: 'staff' }));
  const partner = team(cluster, 'partner', { quota: { cpu: 64 }, viewerGroups: ['auditors'] });
  inference.grant(search, { slices: { '1g.10gb': 4, '3g.40gb': 2 } });
  inference.grant(ads, { slices: { '1g.10gb': 3 } });
  inference.grant(partner, { slices: { '3g.40gb': 2, '2g.20gb': 3 } });
  dev.grant(search, { shares: 10 });
  dev.grant(ads, { shares: 8 });
  partner.allowEgressTo(NetworkPeer.tenant(search), [Port.tcp(8443)]);
  return cluster;
}

/** Five nodes to every two tenants. One tenant in ten has a pool of its own, and the others share two. */
export function fleet(tenants: number) {
  const cluster = newCluster();
  const nodes = (prefix: string, count: number) =>
    Nodes.named(Array.from({ length: count }, (_, index) => `${prefix}-${index + 1}`));
  const training = wholePool(cluster, 'a-training', {
    gpu: GpuModel.H100_80GB,
    gpusPerNode: 8,
    nodes: nodes('h100', tenants * 1.5),
  });
  const inference = new MigPartitionedPool(cluster, 'b-inference', {
    gpu: GpuModel.A100_80GB,
    gpusPerNode: 4,
    nodes: nodes('a100', tenants * 0.9),
    slices: { '1g.10gb': 7 },
  });
  for (let index = 0; index < tenants; index++) {
    const name = `team-${String(index + 1).padStart(3, '0')}`;
    if (index % 10 === 9) {
      new IsolatedGpuTenant(cluster, name, {
        adminGroups: [name],
        gpu: GpuModel.L4,
        gpusPerNode: 4,
        nodes: nodes(name, 1),
      });
    } else {
      const tenant = team(cluster, name, { trustDomain: index % 3 === 0 ? undefined : `division ${index % 7}` });
      training.grant(tenant, { gpus: 4 + (index % 9) });
      if (index % 2 === 0) {
        inference.grant(tenant, { slices: { '1g.10gb': 20 } });
      }
    }
  }
  return cluster;
}

export const HOSTILE =
  '</script><img src=x onerror=alert(1)> | **b** [l](https://x.example) `c` &amp; <!-- "\' \u202Egnirts';

export function hostile() {
  const cluster = newCluster();
  const pool = wholePool(cluster);
  for (const name of ['constructor-1', 'b'.repeat(50)]) {
    pool.grant(new GpuTenant(cluster, name, { adminGroups: [HOSTILE], trustDomain: HOSTILE + 'W'.repeat(200) }), {
      gpus: 3,
    });
  }
  pool.acknowledge('pool-oversubscribed', HOSTILE);
  return cluster;
}
