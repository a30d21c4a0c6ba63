import { execFileSync } from 'child_process';
import { writeFileSync } from 'fs';
import { join } from 'path';
import { App, Yaml } from 'cdk8s';
import { GpuCluster, GpuModel, GpuTenant, Nodes, WholeGpuPool } from 'cdk8s-gpu-tenancy';
import { declareFleet } from './fleet';
import { node, printTable, program, SCRATCH, sideBySide } from './measure';

const WORKLOADS = 1000;

/** About what a serving chart renders. No two have the same name, image or variables, and every other one asks for a GPU. */
function deployment(index: number): object {
  const name = `model-${index}`;
  const labels = { 'app.kubernetes.io/name': 'server', 'app.kubernetes.io/instance': name, 'app.kubernetes.io/managed-by': 'Helm' };
  const probe = { httpGet: { path: '/health', port: 8000 }, periodSeconds: 10, failureThreshold: 3 };
  const server = {
    name: 'server',
    image: `example.com/${name}:1`,
    args: ['serve', name, '--port', '8000'],
    env: ['MODEL', 'CACHE', 'TRACE_NAME'].map((variable) => ({ name: variable, value: name })),
    ports: [{ name: 'http', containerPort: 8000 }],
    resources: { requests: { cpu: `${100 + index}m`, memory: '8Gi' }, limits: index % 2 === 0 ? { 'nvidia.com/gpu': 1 } : { memory: '8Gi' } },
    livenessProbe: probe,
    readinessProbe: probe,
    volumeMounts: [{ name: 'cache', mountPath: '/cache' }],
  };
  const template = { metadata: { labels }, spec: { containers: [server], volumes: [{ name: 'cache', persistentVolumeClaim: { claimName: name } }] } };
  return { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name, labels }, spec: { selector: { matchLabels: labels }, template } };
}

function withLargeTenant(cluster: GpuCluster): GpuCluster {
  new WholeGpuPool(cluster, 'large', { gpu: GpuModel.A100_80GB, gpusPerNode: 8, nodes: Nodes.provisioned(WORKLOADS / 8) })
    .grant(new GpuTenant(cluster, 'apps', { adminGroups: ['apps'] }), { gpus: WORKLOADS });
  return cluster;
}

export function applications(): void {
  const [stock, placed, dist] = ['stock.yaml', 'placed.yaml', 'platform.yaml'].map((file) => join(SCRATCH, file));
  const main = join(__dirname, '../lib/cli/main.js');
  const flags = ['--against', dist, '--namespace', 'apps'];
  Yaml.save(stock, Array.from({ length: WORKLOADS }, (_, index) => JSON.parse(JSON.stringify(deployment(index))) as object));

  const rows = [10, 1000].map((tenants) => {
    Yaml.save(dist, withLargeTenant(declareFleet(new App(), tenants)).toJson());
    writeFileSync(placed, execFileSync(process.execPath, [main, 'place', stock, ...flags], { maxBuffer: Infinity }));
    const parsing = (file: string): string[] => node(program('parse-manifests'), join(__dirname, '../lib/files'), file);
    const costs = sideBySide({
      report: node(main, 'report', dist),
      parseStock: parsing(stock),
      parsePlaced: parsing(placed),
      place: node(main, 'place', stock, ...flags),
      check: node(main, 'check', placed, ...flags),
    }, 7);
    const beside = (command: 'place' | 'check', parse: 'parseStock' | 'parsePlaced'): string[] => (
      [costs[command].seconds, costs[command].seconds / (costs.report.seconds + costs[parse].seconds)].map((figure) => figure.toFixed(2))
    );
    return [tenants, ...beside('place', 'parseStock'), ...beside('check', 'parsePlaced')];
  });
  printTable('1,000 workloads', ['Tenants', 'place, s', 'Times report and parsing', 'check, s', 'Times report and parsing'], rows);
}
