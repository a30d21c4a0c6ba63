import { spawn } from 'child_process';
import { once } from 'events';
import { mkdirSync, rmSync, writeFileSync } from 'fs';
import { join } from 'path';
import { App } from 'cdk8s';
import { declareFleet } from './fleet';
import { GPU_PODS_PER_NODE, nodeObject, podObject } from './large-cluster';
import { node, printTable, program, SCRATCH, sideBySide } from './measure';
import { pluralOf } from '../src/kube/kinds';
import { PAGE_SIZE } from '../src/kube/live/list';
import { KubeObject } from '../src/kube/object';
import { holdersOf } from '../src/model/holdings';
import { ClusterModel } from '../src/model/types';
import { readModel } from '../src/releases/records';
import { binariesFor, VERSIONS } from '../test/cluster/harness/settings';

const PODS_PER_NODE = 30;
const ROUNDS = 3;

/** Returns the bytes written. */
function writePages(folder: string, plural: string, count: number, make: (index: number) => object): number {
  let bytes = 0;
  for (let start = 0; start < count; start += PAGE_SIZE) {
    const page = start / PAGE_SIZE;
    const items = Array.from({ length: Math.min(PAGE_SIZE, count - start) }, (_, offset) => make(start + offset));
    const text = JSON.stringify({
      kind: 'List',
      metadata: { continue: start + PAGE_SIZE < count ? String(page + 1) : undefined },
      items,
    });
    writeFileSync(join(folder, `${plural}-${page}.json`), text);
    bytes += text.length;
  }
  return bytes;
}

function writeCluster(folder: string, model: ClusterModel): { nodes: number; bytes: number } {
  const nodes = model.pools.flatMap((pool) =>
    ('names' in pool.nodes ? pool.nodes.names : []).map((name) => ({ pool, name })),
  );
  const podAt = (serial: number): object => {
    const index = Math.floor(serial / PODS_PER_NODE);
    const { pool, name } = nodes[index];
    const holders = holdersOf(model, pool);
    return podObject(
      model,
      pool,
      name,
      holders[(serial + index) % holders.length].tenant.name,
      serial % PODS_PER_NODE,
      serial,
    );
  };
  const bytes =
    writePages(folder, 'nodes', nodes.length, (index) => nodeObject(model, nodes[index].pool, nodes[index].name)) +
    writePages(folder, 'pods', nodes.length * PODS_PER_NODE, podAt) +
    writePages(folder, 'namespaces', model.tenants.length, (index) => ({
      metadata: { name: model.tenants[index].name },
    }));
  return { nodes: nodes.length, bytes };
}

interface Served {
  /** The flags that lead a command to it. */
  readonly connection: readonly string[];
  readonly pages: string;
  readonly objects: readonly KubeObject[];
  readonly nodes: number;
  readonly title: string;
}

/** For whole commands, with the real kubectl: a server that only hands out prepared pages. */
async function withLargeCluster(measure: (served: Served) => void): Promise<void> {
  const [pages, kubeconfig] = ['pages', 'kubeconfig'].map((name) => join(SCRATCH, name));
  const objects = declareFleet(new App(), 1000).toJson();
  mkdirSync(pages, { recursive: true });
  const server = spawn(process.execPath, [program('page-server'), pages], { stdio: ['ignore', 'pipe', 'inherit'] });
  try {
    const [port] = await once(server.stdout, 'data');
    const { nodes, bytes } = writeCluster(pages, readModel(objects) as ClusterModel);
    writeFileSync(
      kubeconfig,
      JSON.stringify({
        'clusters': [{ name: 'pages', cluster: { server: `http://127.0.0.1:${Number(port)}` } }],
        'contexts': [{ name: 'pages', context: { cluster: 'pages' } }],
        'current-context': 'pages',
      }),
    );
    const kubectl = join(binariesFor(VERSIONS[VERSIONS.length - 1]), 'kubectl');
    const title = `${nodes} nodes and ${nodes * PODS_PER_NODE} pods (${Math.round(bytes / 1e6)} MB of JSON)`;
    measure({ connection: ['--kubeconfig', kubeconfig, '--kubectl', kubectl], pages, objects, nodes, title });
  } finally {
    server.kill();
    rmSync(pages, { recursive: true, force: true });
  }
}

const auditOf = ({ nodes, connection }: Served): string[] =>
  node(
    program('audit-cluster'),
    `${nodes} with GPUs; ${nodes * PODS_PER_NODE} pods`,
    ...connection,
    '--format',
    'json',
  );

export function audit(): Promise<void> {
  return withLargeCluster((served) => {
    const { connection, pages, objects, title } = served;
    const manifests = join(SCRATCH, 'fleet.json');
    writeFileSync(manifests, JSON.stringify(objects));
    const costs = sideBySide(
      {
        'parsing alone': node(program('parse-pages'), pages),
        'audit': auditOf(served),
        'audit --against': [...auditOf(served), '--against', manifests],
        'import': node(program('import-cluster'), join(SCRATCH, 'app'), ...connection),
      },
      ROUNDS,
    );
    printTable(
      `Audit of ${title}`,
      ['', 'Seconds', 'Times parsing', 'Peak MiB'],
      Object.entries(costs).map(([name, { seconds, megabytes }]) => [
        name,
        seconds.toFixed(1),
        (seconds / costs['parsing alone'].seconds).toFixed(2),
        megabytes.toFixed(0),
      ]),
    );
  });
}

/** Both commands find the declaration's records here. */
export function usage(): Promise<void> {
  return withLargeCluster((served) => {
    const { connection, pages, objects, nodes, title } = served;
    for (const kind of ['ConfigMap', 'ResourceQuota']) {
      const ofKind = objects.filter((object) => object.kind === kind);
      writePages(pages, pluralOf(kind), ofKind.length, (index) => ofKind[index]);
    }
    const inUse = String(nodes * GPU_PODS_PER_NODE);
    const costs = sideBySide(
      { audit: auditOf(served), usage: node(program('usage-cluster'), inUse, ...connection) },
      ROUNDS,
    );
    printTable(
      `Usage of ${title}`,
      ['', 'Seconds of CPU', 'Times audit', 'Peak MiB'],
      Object.entries(costs).map(([name, { cpuSeconds, megabytes }]) => [
        name,
        cpuSeconds.toFixed(1),
        (cpuSeconds / costs.audit.cpuSeconds).toFixed(2),
        megabytes.toFixed(0),
      ]),
    );
  });
}
