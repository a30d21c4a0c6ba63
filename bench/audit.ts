import { spawn } from 'child_process';
import { once } from 'events';
import { mkdirSync, rmSync, writeFileSync } from 'fs';
import { join } from 'path';
import { App } from 'cdk8s';
import { declareFleet } from './fleet';
import { nodeObject, podObject } from './large-cluster';
import { node, printTable, program, SCRATCH, sideBySide } from './measure';
import { PAGE_SIZE } from '../src/inspect/live/list';
import { holdersOf } from '../src/model/holdings';
import { readModel } from '../src/model/records';
import { ClusterModel } from '../src/model/types';
import { binariesFor, VERSIONS } from '../test/cluster/harness/settings';

const PODS_PER_NODE = 30;
const ROUNDS = 3;

/** Returns the bytes written. */
function writePages(folder: string, plural: string, count: number, make: (index: number) => object): number {
  let bytes = 0;
  for (let start = 0; start < count; start += PAGE_SIZE) {
    const page = start / PAGE_SIZE;
    const items = Array.from({ length: Math.min(PAGE_SIZE, count - start) }, (_, offset) => make(start + offset));
    const text = JSON.stringify({ kind: 'List', metadata: { continue: start + PAGE_SIZE < count ? String(page + 1) : undefined }, items });
    writeFileSync(join(folder, `${plural}-${page}.json`), text);
    bytes += text.length;
  }
  return bytes;
}

function writeCluster(folder: string, model: ClusterModel): { nodes: number; bytes: number } {
  const nodes = model.pools.flatMap((pool) => ('names' in pool.nodes ? pool.nodes.names : []).map((name) => ({ pool, name })));
  const podAt = (serial: number): object => {
    const index = Math.floor(serial / PODS_PER_NODE);
    const { pool, name } = nodes[index];
    const holders = holdersOf(model, pool);
    return podObject(model, pool, name, holders[(serial + index) % holders.length].tenant.name, serial % PODS_PER_NODE, serial);
  };
  const bytes = writePages(folder, 'nodes', nodes.length, (index) => nodeObject(model, nodes[index].pool, nodes[index].name))
    + writePages(folder, 'pods', nodes.length * PODS_PER_NODE, podAt)
    + writePages(folder, 'namespaces', model.tenants.length, (index) => ({ metadata: { name: model.tenants[index].name } }));
  return { nodes: nodes.length, bytes };
}

/** The whole command, with the real kubectl, against a server that only hands out prepared pages. */
export async function audit(): Promise<void> {
  const [pages, manifests, kubeconfig] = ['pages', 'fleet.json', 'kubeconfig'].map((name) => join(SCRATCH, name));
  const objects = declareFleet(new App(), 1000).toJson();
  mkdirSync(pages, { recursive: true });
  writeFileSync(manifests, JSON.stringify(objects));
  const server = spawn(process.execPath, [program('page-server'), pages], { stdio: ['ignore', 'pipe', 'inherit'] });
  try {
    const [port] = await once(server.stdout, 'data');
    const { nodes, bytes } = writeCluster(pages, readModel(objects) as ClusterModel);
    writeFileSync(kubeconfig, JSON.stringify({
      'clusters': [{ name: 'pages', cluster: { server: `http://127.0.0.1:${Number(port)}` } }],
      'contexts': [{ name: 'pages', context: { cluster: 'pages' } }],
      'current-context': 'pages',
    }));
    const kubectl = join(binariesFor(VERSIONS[VERSIONS.length - 1]), 'kubectl');
    const command = node(program('audit-cluster'), `${nodes} with GPUs; ${nodes * PODS_PER_NODE} pods`, '--kubeconfig', kubeconfig, '--kubectl', kubectl, '--format', 'json');
    const costs = sideBySide({
      'parsing alone': node(program('parse-pages'), pages),
      'audit': command,
      'audit --against': [...command, '--against', manifests],
      'import': node(program('import-cluster'), join(SCRATCH, 'app'), '--kubeconfig', kubeconfig, '--kubectl', kubectl),
    }, ROUNDS);
    printTable(`Audit of ${nodes} nodes and ${nodes * PODS_PER_NODE} pods (${Math.round(bytes / 1e6)} MB of JSON)`, ['', 'Seconds', 'Times parsing', 'Peak MiB'],
      Object.entries(costs).map(([name, { seconds, megabytes }]) => [name, seconds.toFixed(1), (seconds / costs['parsing alone'].seconds).toFixed(2), megabytes.toFixed(0)]));
  } finally {
    server.kill();
    rmSync(pages, { recursive: true, force: true });
  }
}
