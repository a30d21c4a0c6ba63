// Clusters as kubectl would dump them.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { usage } from './support';
import { GpuCluster, GpuTenant, PlaceOptions, Pool } from '../../../src';
import { unitsOf } from '../../../src/model/units';
import { readModel } from '../../../src/releases/records';
import { synth } from '../../support/declare';

export const GPU = 'nvidia.com/gpu';

export function node(name: string, resources: object, labels = {}, taints: readonly object[] = []): any {
  const capacity = { cpu: '64', memory: '256Gi', pods: '110', ...resources };
  return {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name, labels },
    spec: { taints },
    status: { capacity, allocatable: { ...capacity }, conditions: [{ type: 'Ready', status: 'True' }] },
  };
}

export function pod(namespace: string, name: string, limits: object, spec: any = {}): any {
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { namespace, name },
    spec: { containers: [{ name: 'main', image: 'work', resources: { limits } }], ...spec },
    status: { phase: spec.nodeName ? 'Running' : 'Pending' },
  };
}

export class Dump {
  public objects: any[];
  private pods = 0;

  /** The declaration, and the nodes that it names. */
  constructor(cluster: GpuCluster) {
    this.objects = synth(cluster);
    const pools = cluster.node.findAll().filter((child): child is Pool => child instanceof Pool);
    const { pools: models, settings } = readModel(this.objects)!;
    for (const model of models) {
      const { nodeLabels, nodeTaints } = pools.find(({ poolName }) => poolName === model.name)!;
      const units = settings.allocation === 'DRA' ? [] : unitsOf(model);
      const resources = Object.fromEntries(units.map(({ resource, perNode }) => [resource, perNode]));
      const names = 'names' in model.nodes ? model.nodes.names : [];
      this.objects.push(...names.map((name) => node(name, resources, nodeLabels, nodeTaints)));
    }
    this.objects.push({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'kube-system' } });
    this.objects.push(node('general', {}), pod('kube-system', 'dns', {}, { nodeName: 'general' }));
  }

  public node(name: string) {
    return this.objects.find(({ kind, metadata }) => kind === 'Node' && metadata.name === name);
  }

  public kill(name: string) {
    this.node(name).status.conditions = [{ type: 'Ready', status: 'Unknown' }];
  }

  /** On a node, or else waiting. */
  public run(tenant: GpuTenant, count: number, nodeName?: string, options: PlaceOptions = {}) {
    const { nodeSelector, tolerations, affinity, resources } = tenant.placement({ count, ...options });
    const object = pod(tenant.namespace, `pod-${++this.pods}`, resources.limits, {
      nodeSelector,
      tolerations,
      affinity,
      nodeName,
    });
    this.objects.push(object);
    return object;
  }
}

export async function withFile<T>(objects: unknown[], action: (file: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'usage-'));
  try {
    writeFileSync(join(folder, 'dump.json'), JSON.stringify({ apiVersion: 'v1', kind: 'List', items: objects }));
    return await action(join(folder, 'dump.json'));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export const usageOfDump = (objects: unknown[], ...args: string[]) => withFile(objects, (file) => usage(file, ...args));
