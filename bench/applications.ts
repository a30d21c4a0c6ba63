import { execFileSync } from 'child_process';
import { writeFileSync } from 'fs';
import { join } from 'path';
import { App, Yaml } from 'cdk8s';
import { GpuCluster, GpuModel, GpuTenant, Nodes, WholeGpuPool } from 'cdk8s-gpu-tenancy';
import { declareFleet } from './fleet';
import { Cost, node, printTable, program, SCRATCH, sideBySide } from './measure';

const WORKLOADS = 1000;

/** About what a serving chart renders. No two have the same name, image or variables. */
function deployment(index: number, hasGpu: boolean): object {
  const name = `model-${index}`;
  const labels = {
    'app.kubernetes.io/name': 'server',
    'app.kubernetes.io/instance': name,
    'app.kubernetes.io/managed-by': 'Helm',
  };
  const probe = { httpGet: { path: '/health', port: 8000 }, periodSeconds: 10, failureThreshold: 3 };
  const server = {
    name: 'server',
    image: `example.com/${name}:1`,
    args: ['serve', name, '--port', '8000'],
    env: ['MODEL', 'CACHE', 'TRACE_NAME'].map((variable) => ({ name: variable, value: name })),
    ports: [{ name: 'http', containerPort: 8000 }],
    resources: {
      requests: { cpu: `${100 + index}m`, memory: '8Gi' },
      limits: hasGpu ? { 'nvidia.com/gpu': 1 } : { memory: '8Gi' },
    },
    livenessProbe: probe,
    readinessProbe: probe,
    volumeMounts: [{ name: 'cache', mountPath: '/cache' }],
  };
  const template = {
    metadata: { labels },
    spec: { containers: [server], volumes: [{ name: 'cache', persistentVolumeClaim: { claimName: name } }] },
  };
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name, labels },
    spec: { selector: { matchLabels: labels }, template },
  };
}

function withLargeTenant(cluster: GpuCluster, gpus: number): GpuCluster {
  new WholeGpuPool(cluster, 'large', {
    gpu: GpuModel.A100_80GB,
    gpusPerNode: 8,
    nodes: Nodes.provisioned(gpus / 8),
  }).grant(new GpuTenant(cluster, 'apps', { adminGroups: ['apps'] }), { gpus });
  return cluster;
}

const CASES = [
  { tenants: 10, workloads: WORKLOADS, gpuEvery: 2 },
  { tenants: 10, workloads: WORKLOADS, gpuEvery: 1 },
  { tenants: 1000, workloads: WORKLOADS, gpuEvery: 2 },
  { tenants: 10, workloads: 4 * WORKLOADS, gpuEvery: 2 },
];

export function applications(): void {
  const [stock, placed, dist] = ['stock.yaml', 'placed.yaml', 'platform.yaml'].map((file) => join(SCRATCH, file));
  const main = join(__dirname, '../lib/cli/main.js');
  const flags = ['--against', dist, '--namespace', 'apps'];
  const parsing = (file: string): string[] =>
    node(program('parse-manifests'), join(__dirname, '../lib/kube/files'), file);

  const rows = CASES.map(({ tenants, workloads, gpuEvery }) => {
    const deployments = Array.from({ length: workloads }, (_, index) => deployment(index, index % gpuEvery === 0));
    Yaml.save(stock, JSON.parse(JSON.stringify(deployments)) as object[]);
    Yaml.save(dist, withLargeTenant(declareFleet(new App(), tenants), 2 * workloads).toJson());
    writeFileSync(placed, execFileSync(process.execPath, [main, 'place', stock, ...flags], { maxBuffer: Infinity }));
    const costs = sideBySide(
      {
        report: node(main, 'report', dist),
        parseStock: parsing(stock),
        parsePlaced: parsing(placed),
        place: node(main, 'place', stock, ...flags),
        check: node(main, 'check', placed, ...flags),
      },
      3,
    );
    const beside = (command: Cost, parse: Cost): string[] =>
      [1, costs.report.cpuSeconds + parse.cpuSeconds].map((unit) => (command.cpuSeconds / unit).toFixed(2));
    const figures = [...beside(costs.place, costs.parseStock), ...beside(costs.check, costs.parsePlaced)];
    return [tenants, workloads, workloads / gpuEvery, ...figures];
  });
  const ratio = 'Times report and parsing';
  printTable(
    'Workloads',
    ['Tenants', 'Deployments', 'With a GPU', 'place, s of CPU', ratio, 'check, s of CPU', ratio],
    rows,
  );
}
