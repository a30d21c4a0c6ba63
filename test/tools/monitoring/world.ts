// A cluster's nodes, GPUs and pods as plain data, which a test can break.
import { GpuCluster, GpuMonitoring, Pool } from '../../../src';
import { layoutsPerGpu, nodeCount, unitsOf } from '../../../src/model/units';
import { readModel } from '../../../src/releases/records';

export interface Device {
  gpu: number;
  /** Set on a MIG slice. */
  instance?: number;
  profile?: string;
  resource: string;
  busy: number;
  memory: number;
  /** The last XID, and whether it fell in the exporter's window. */
  xid?: { code: number; recent: boolean };
  doubleBitErrors?: number;
  remapFailed?: boolean;
}

export interface Node {
  name: string;
  pool?: string;
  labels: Record<string, string>;
  taints: Array<{ key: string; value?: string; effect: string }>;
  allocatable: Record<string, number>;
  devices: Device[];
  exporter: boolean;
  notReady?: boolean;
  cordoned?: boolean;
}

export interface Pod {
  namespace: string;
  name: string;
  pool?: string;
  node?: string;
  resource?: string;
  devices: Device[];
  count: number;
  phase: 'Pending' | 'Running' | 'Succeeded';
}

export class World {
  public readonly nodes: Node[] = [
    { name: 'general', labels: {}, taints: [], allocatable: {}, devices: [], exporter: false },
  ];
  public readonly pods: Pod[] = [];
  public readonly dra: boolean;
  public readonly quotas: any[];
  /** What the exporter and kube-state-metrics were told: at first, what the add-on says. */
  public env: Record<string, string>;
  public fields: string[];
  public exposedLabels: string[];
  public scrape: 'renamed' | 'honoured' | 'plain' = 'renamed';
  public hostLabel: 'hostname' | 'Hostname' = 'hostname';
  public kubeStateReplicas = 1;
  public kubeStateHonoured = true;
  public withheld: string[] = [];
  /** The API server's count of refusals, by policy. */
  public refusals: Record<string, number> = {};

  /** Nodes as their pools declare them, with idle GPUs and a node agent each. */
  constructor(cluster: GpuCluster, objects: any[]) {
    const model = readModel(objects)!;
    const constructs = cluster.node.findAll();
    const monitoring = constructs.find((child): child is GpuMonitoring => child instanceof GpuMonitoring)!;
    this.dra = model.settings.allocation === 'DRA';
    this.quotas = objects.filter(({ kind }) => kind === 'ResourceQuota');
    this.env = monitoring.exporterEnv;
    this.fields = monitoring.exporterMetrics
      .trim()
      .split('\n')
      .map((line) => line.split(',')[0]);
    this.exposedLabels = /\[(.*)\]/.exec(monitoring.kubeStateMetricsValues.metricLabelsAllowlist[0])![1].split(',');

    const pools = new Map(
      constructs.filter((child): child is Pool => child instanceof Pool).map((pool) => [pool.poolName, pool]),
    );
    for (const pool of model.pools) {
      const { nodeLabels, nodeTaints } = pools.get(pool.name)!;
      const units = unitsOf(pool);
      const resourceOf = (profile?: string) =>
        units.find(({ id, kind }) => (profile ? id === profile : kind === 'gpu' || kind === 'share'))!.resource;
      const names =
        'names' in pool.nodes
          ? pool.nodes.names
          : Array.from({ length: nodeCount(pool) }, (_, index) => `${pool.name}-${index + 1}`);
      for (const name of names) {
        const devices = layoutsPerGpu(pool.division, pool.gpusPerNode).flatMap((layout, gpu): Device[] => {
          const profiles = Object.entries(layout).flatMap(([profile, count]) => Array<string>(count).fill(profile));
          return profiles.length > 0
            ? profiles.map((profile, index) => ({
                gpu,
                instance: index + 1,
                profile,
                resource: resourceOf(profile),
                busy: 0,
                memory: 37,
              }))
            : [{ gpu, resource: resourceOf(), busy: 0, memory: pool.division.kind === 'mps' ? 400 : 0 }];
        });
        this.nodes.push({
          name,
          pool: pool.name,
          labels: {
            ...nodeLabels,
            ...(nodeLabels['nvidia.com/mig.config'] && !this.dra ? { 'nvidia.com/mig.config.state': 'success' } : {}),
          },
          taints: [...nodeTaints],
          // The kubelet keeps a resource that it no longer has, at 0.
          allocatable: this.dra
            ? {}
            : {
                'nvidia.com/mig-7g.80gb': 0,
                ...Object.fromEntries(units.map(({ resource, perNode }) => [resource, perNode])),
              },
          devices,
          exporter: devices.length > 0 && !pool.sandboxRuntimeClass,
        });
      }
    }
    this.nodes.forEach(({ name }) => this.run('kube-system', name));
  }

  public node(name: string): Node {
    return this.nodes.find((node) => node.name === name)!;
  }

  public device(node: string, index: number): Device {
    return this.node(node).devices[index];
  }

  /** Runs a pod on a node, and keeps the devices at these indexes busy. */
  public run(namespace: string, node: string, ...indexes: number[]): Pod {
    const { pool, devices: all } = this.node(node);
    const devices = indexes.map((index) => Object.assign(all[index], { busy: 0.8, memory: 4000 }));
    const pod: Pod = {
      namespace,
      name: `pod-${this.pods.length}`,
      pool,
      node,
      resource: devices[0]?.resource,
      devices,
      count: devices.length,
      phase: 'Running',
    };
    this.pods.push(pod);
    return pod;
  }

  /** An admitted pod that finds no node. */
  public queue(namespace: string, pool: string, resource: string): void {
    this.pods.push({
      namespace,
      name: `pod-${this.pods.length}`,
      pool,
      resource,
      devices: [],
      count: 1,
      phase: 'Pending',
    });
  }

  /** Ends a namespace's pods on a node. They stay in the API, as those of a finished job do. */
  public finish(namespace: string, node: string): void {
    for (const pod of this.pods.filter((other) => other.namespace === namespace && other.node === node)) {
      pod.devices.forEach((device) => Object.assign(device, { busy: 0, memory: 0 }));
      Object.assign(pod, { phase: 'Succeeded', devices: [] });
    }
  }
}
