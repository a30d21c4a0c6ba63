import { App } from 'cdk8s';
import {
  GpuCluster,
  GpuModel,
  GpuTenant,
  MigPartitionedPool,
  Nodes,
  SharedTimeSlicedPool,
  WholeGpuPool,
} from 'cdk8s-gpu-tenancy';

/**
 * A pool for every ten tenants, whole, MIG and time-sliced in turn. Up to 1,000 tenants there are five named nodes for
 * each.
 */
export function declareFleet(app: App, tenants: number): GpuCluster {
  const cluster = new GpuCluster(app, 'fleet', { kubernetesVersion: '1.34' });
  const nodesPerPool = tenants <= 1000 ? 50 : 10;
  for (let index = 0; index < tenants / 10; index++) {
    const name = `pool-${index}`;
    const props = {
      gpu: GpuModel.A100_80GB,
      gpusPerNode: 8,
      nodes: Nodes.named(Array.from({ length: nodesPerPool }, (_, node) => `${name}-node-${node}`)),
    };
    const holders = Array.from({ length: 10 }, (_, holder) => `team-${index * 10 + holder}`).map(
      (team) => new GpuTenant(cluster, team, { adminGroups: [team], trustDomain: name }),
    );
    if (index % 3 === 0) {
      const pool = new WholeGpuPool(cluster, name, props);
      holders.forEach((tenant) => pool.grant(tenant, { gpus: 8 }));
    } else if (index % 3 === 1) {
      const pool = new MigPartitionedPool(cluster, name, { ...props, slices: { '1g.10gb': 7 } });
      holders.forEach((tenant) => pool.grant(tenant, { slices: { '1g.10gb': 8 } }));
    } else {
      const pool = new SharedTimeSlicedPool(cluster, name, { ...props, replicas: 4 });
      holders.forEach((tenant) => pool.grant(tenant, { shares: 8 }));
    }
  }
  return cluster;
}
