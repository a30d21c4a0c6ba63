import { Construct, IConstruct } from 'constructs';
import { amountsInput } from './grant-input';
import { distinctTaints } from './node-input';
import { deferredPlacement, place, PlacementSource } from './placer';
import { internalOf } from './shared-input';
import { readManifests } from '../../files';
import { migResourceName } from '../../hardware/mig-geometry';
import { groupBy, isEmpty, listSome } from '../../model/collections';
import { indexOf } from '../../model/holdings';
import { checkProps, fail, flag, listOf, optional, show, text, wholeNumber } from '../../model/input';
import { claimTemplateName, DOMAIN, localQueueName, NVIDIA, poolClassName } from '../../model/names';
import { GrantedUnit, Route, routesOf } from '../../model/placement';
import { readModel } from '../../model/records';
import { dnsLabel, dnsSubdomain, extendedResource, labels, taint } from '../../model/syntax';
import { ClusterModel } from '../../model/types';
import { GPUS, SHARES } from '../../model/units';
import type { GpuModel } from '../gpu-model';
import { IGpuTenant, Placement, PlacementOptions, PlaceOptions } from '../placement';
import { FromManifestsOptions, GpuTenantAttributes, GrantAttributes } from '../tenant-attributes';

/** Places workloads and emits nothing. */
export class ImportedTenant extends Construct implements IGpuTenant {
  public readonly namespace: string;

  constructor(scope: Construct, id: string, private readonly source: PlacementSource) {
    super(scope, id);
    this.namespace = source.name;
  }

  public place(workload: IConstruct, options: PlaceOptions = {}): void {
    place(this.node.path, this.source, workload, options);
  }

  public placement(options: PlacementOptions = {}): Placement {
    return deferredPlacement(this.node.path, this.source, options)();
  }
}

export function sourceFromModel(name: string, model: () => ClusterModel, { namespaces, runtimeClass }: Pick<PlacementSource, 'namespaces' | 'runtimeClass'>): PlacementSource {
  return {
    name,
    namespaces,
    runtimeClass,
    routes: (namespace) => {
      const tenant = indexOf(model()).tenants.get(name);
      return tenant ? routesOf(model(), tenant, namespace) : [];
    },
    queuePriorities: () => Object.keys(model().settings.queueing?.priorities ?? {}),
  };
}

export function sourceFromManifests(where: string, id: string, options: FromManifestsOptions): PlacementSource {
  checkProps(where, options, ['path', 'name']);
  const [path, name] = [text(where, 'path', options.path), options.name ?? id];
  const model = readModel(readManifests([path]))
    ?? fail(where, 'invalid-value', `${show(path)} holds no records of a GpuCluster; give the file or folder that it was synthesized to`);
  const tenant = indexOf(model).tenants.get(name)
    ?? fail(where, 'invalid-name', `${show(path)} has no tenant ${show(name)}; use one of ${listSome(model.tenants.map((known) => known.name), 20)}`);
  return sourceFromModel(name, () => model, tenant);
}

export function sourceFromAttributes(where: string, id: string, attributes: GpuTenantAttributes): PlacementSource {
  checkProps(where, attributes, ['grants', 'namespace', 'runtimeClass', 'queueing', 'dra']);
  const name = dnsLabel(where, 'namespace', attributes.namespace ?? id);
  const cluster = { queueing: flag(where, 'queueing', attributes.queueing, false), dra: flag(where, 'dra', attributes.dra, false) };
  const plain = listOf(where, 'grants', attributes.grants, (_, prop, grant) => routeOf(`${where} ${prop}`, name, cluster, grant as GrantAttributes));
  for (const [pool, grants] of groupBy(plain, (route) => route.pool)) {
    if (grants.length > 1) {
      fail(where, 'grant-repeated', `grants names pool '${pool}' twice; put everything in one grant`);
    }
  }

  const counted = (route: Route): string[] => route.units.filter(({ claimTemplate }) => !claimTemplate).map(({ resource }) => resource);
  const sharesName = (route: Route): boolean => plain.some((other) => other !== route && counted(other).some((resource) => counted(route).includes(resource)));
  const cpuPools = plain.filter(({ gpuMemoryGb }) => gpuMemoryGb === undefined);
  const homes = cpuPools.length > 0 ? cpuPools : plain;
  const routes = plain.map((route) => ({
    ...route,
    priorityClass: sharesName(route) ? poolClassName(route.pool) : undefined,
    isHome: homes.includes(route) && (homes.length === 1 || route.isDefault),
  }));
  const runtimeClass = optional(where, 'runtimeClass', attributes.runtimeClass, dnsSubdomain);
  return { name, namespaces: [name], runtimeClass, routes: () => routes, queuePriorities: () => (cluster.queueing ? undefined : []) };
}

function routeOf(where: string, namespace: string, { queueing, dra }: { queueing: boolean; dra: boolean }, grant: GrantAttributes): Route {
  checkProps(where, grant, [
    'poolName', 'gpus', 'shares', 'slices', 'extraResources', 'gpu', 'gpusPerNode', 'resourceName', 'sharedSlices', 'nodeSelector', 'nodeTaints',
    'sandboxRuntimeClass', 'isDefault',
  ]);
  const pool = dnsLabel(where, 'poolName', grant.poolName);
  const runtimeClass = optional(where, 'sandboxRuntimeClass', grant.sandboxRuntimeClass, dnsSubdomain);
  const gpu = optional(where, 'gpu', grant.gpu, (...args) => internalOf<GpuModel, '_spec'>(...args, '_spec', 'a GpuModel, such as GpuModel.H100_80GB'));
  const gpusPerNode = optional(where, 'gpusPerNode', grant.gpusPerNode, wholeNumber);
  if (runtimeClass !== undefined && gpusPerNode === undefined) {
    fail(where, 'invalid-count', 'a sandbox takes all the GPUs of a node, and gpusPerNode is not given; add it');
  }
  const selector = labels(where, 'nodeSelector', grant.nodeSelector ?? { [`${DOMAIN}/pool`]: pool });
  if (isEmpty(selector)) {
    fail(where, 'invalid-value', 'nodeSelector is empty, which would match every node; give the pool\'s labels, or leave it out');
  }
  const resourceName = optional(where, 'resourceName', grant.resourceName, extendedResource);
  const sharedSlices = flag(where, 'sharedSlices', grant.sharedSlices, false);
  const units = Object.entries(amountsInput(where, grant)).map(([id, granted]): GrantedUnit => {
    const kind = id === GPUS ? 'gpu' : id === SHARES ? 'share' : id.includes('/') ? 'extra' : 'slice';
    if (kind === 'extra') {
      return { id, kind, granted, perNode: granted, shared: false, resource: id };
    }
    const shared = kind === 'share' || (kind === 'slice' && sharedSlices);
    const base = kind === 'slice' ? migResourceName(id) : runtimeClass ? NVIDIA.passthroughGpu : NVIDIA.gpu;
    const resource = resourceName ?? (shared ? `${base}.shared` : base);
    const perNode = (kind === 'gpu' ? gpusPerNode : undefined) ?? granted;
    return { id, kind, granted, perNode, shared, resource, claimTemplate: dra ? claimTemplateName(namespace, pool, id) : undefined };
  });
  const hasGpus = units.some(({ kind }) => kind !== 'extra');
  return {
    pool,
    selector,
    taints: distinctTaints(where, listOf(where, 'nodeTaints', grant.nodeTaints ?? [{ key: `${DOMAIN}/pool`, value: pool, effect: 'NoSchedule' }], taint)),
    units,
    gpuMemoryGb: hasGpus ? gpu?.memoryGb ?? 0 : undefined,
    runtimeClass,
    fixedCount: runtimeClass === undefined ? undefined : gpusPerNode,
    queue: queueing && hasGpus ? localQueueName(namespace, pool) : undefined,
    isDefault: flag(where, 'isDefault', grant.isDefault, false),
    isHome: false,
  };
}
