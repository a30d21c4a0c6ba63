// Declarations that each grow in one direction.
import { writeFileSync } from 'fs';
import { join } from 'path';
import { ApiObject, App, Chart } from 'cdk8s';
import {
  Allocation,
  GpuCluster,
  GpuClusterProps,
  GpuModel,
  GpuMonitoring,
  GpuQueueing,
  GpuTenant,
  GpuTenantProps,
  IsolatedGpuTenant,
  NetworkPeer,
  Nodes,
  PoolGroup,
  TenantFile,
  WholeGpuPool,
} from 'cdk8s-gpu-tenancy';
import { declareFleet } from './fleet';

const names = (prefix: string, count: number): string[] =>
  Array.from({ length: count }, (_, index) => `${prefix}-${index}`);

const newCluster = (app: App, props: Partial<GpuClusterProps> = {}): GpuCluster =>
  new GpuCluster(app, 'fleet', { kubernetesVersion: '1.34', ...props });
const hardware = (name: string, nodes: number) => ({
  gpu: GpuModel.A100_80GB,
  gpusPerNode: 8,
  nodes: Nodes.named(names(`${name}-node`, nodes)),
});
const pool = (cluster: GpuCluster, name: string, nodes = 2): WholeGpuPool =>
  new WholeGpuPool(cluster, name, hardware(name, nodes));
const team = (cluster: GpuCluster, name: string, props: GpuTenantProps = {}): GpuTenant =>
  new GpuTenant(cluster, name, { adminGroups: [name], ...props });

/** A pool for every ten tenants, each granted one GPU. */
function tenantsOn(cluster: GpuCluster, size: number, each: (tenant: GpuTenant) => unknown = () => {}): void {
  for (const name of names('pool', size / 10)) {
    const shared = pool(cluster, name);
    for (const tenant of names(`${name}-team`, 10).map((id) => team(cluster, id))) {
      shared.grant(tenant, { gpus: 1 });
      each(tenant);
    }
  }
}

interface Dimension {
  readonly usual: number;
  readonly declare: (app: App, size: number) => unknown;
}

export const DIMENSIONS: Readonly<Record<string, Dimension>> = {
  'Tenants': { usual: 300, declare: declareFleet },
  'Tenants, with placement() while declaring': {
    usual: 300,
    declare: (app, size) => tenantsOn(newCluster(app), size, (tenant) => tenant.placement()),
  },
  'Tenants, queued and monitored': {
    usual: 100,
    declare: (app, size) => {
      const cluster = newCluster(app);
      new GpuQueueing(cluster, 'queueing');
      new GpuMonitoring(cluster, 'monitoring');
      tenantsOn(cluster, size);
    },
  },
  'Tenants under DRA': {
    usual: 100,
    declare: (app, size) => tenantsOn(newCluster(app, { allocation: Allocation.DRA }), size),
  },
  'Tenants from a file': {
    usual: 100,
    declare: (app, size) => {
      const [cluster, path] = [newCluster(app), join(app.outdir, '../tenants.yaml')];
      pool(cluster, 'pool', size / 5);
      writeFileSync(
        path,
        `tenants:\n${names('team', size)
          .map((name) => `  - { name: ${name}, grants: [{ pool: pool, gpus: 1 }] }\n`)
          .join('')}`,
      );
      new TenantFile(cluster, 'file', { path });
    },
  },
  'Tenants on one group': {
    usual: 100,
    declare: (app, size) => {
      const cluster = newCluster(app);
      const group = new PoolGroup(cluster, 'group', {
        pools: names('pool', 3).map((name) => pool(cluster, name, size / 10)),
      });
      names('team', size).forEach((name) => group.grant(team(cluster, name), { gpus: 2 }));
    },
  },
  'Isolated tenants': {
    usual: 50,
    declare: (app, size) => {
      const cluster = newCluster(app);
      names('team', size).forEach((name) => new IsolatedGpuTenant(cluster, name, hardware(name, 2)));
    },
  },
  'Namespaces of a tenant': {
    usual: 50,
    declare: (app, size) => {
      const cluster = newCluster(app);
      const extraNamespaces = names('team', size - 1);
      const split = Object.fromEntries(['team', ...extraNamespaces].map((name) => [name, { gpus: 1 }]));
      pool(cluster, 'pool', 100).grant(team(cluster, 'team', { extraNamespaces }), { gpus: size, split });
    },
  },
  'Pools of a tenant': {
    usual: 10,
    declare: (app, size) => {
      const cluster = newCluster(app);
      const tenant = team(cluster, 'team');
      names('pool', size).forEach((name, index) =>
        pool(cluster, name).grant(tenant, { gpus: 1, isDefault: index === 0 }),
      );
    },
  },
  'Named nodes of a pool': { usual: 500, declare: (app, size) => pool(newCluster(app), 'pool', size) },
  'Admin groups of a tenant': {
    usual: 100,
    declare: (app, size) => team(newCluster(app), 'team', { adminGroups: names('group', size) }),
  },
  'Paths to a tenant': {
    usual: 50,
    declare: (app, size) => {
      const cluster = newCluster(app);
      const server = team(cluster, 'server');
      names('team', size).forEach((name) => server.allowIngressFrom(NetworkPeer.tenant(team(cluster, name))));
    },
  },
  'Placed workloads': {
    usual: 100,
    declare: (app, size) => {
      const cluster = newCluster(app);
      const tenant = team(cluster, 'team');
      pool(cluster, 'pool').grant(tenant, { gpus: 16 });
      const chart = new Chart(app, 'workloads', { namespace: tenant.namespace });
      const containers = [{ name: 'main', image: 'example.com/main' }];
      const spec = { template: { spec: { restartPolicy: 'Never', containers } } };
      names('job', size).forEach((name) =>
        tenant.place(new ApiObject(chart, name, { apiVersion: 'batch/v1', kind: 'Job', spec })),
      );
    },
  },
};
