import { Construct, IConstruct } from 'constructs';
import { modelFromAttributes } from './attributes-model';
import { deferredPlacement, place, PlacementSource } from './placer';
import { readManifests } from '../../files';
import { listSome } from '../../model/collections';
import { indexOf } from '../../model/holdings';
import { checkProps, fail, show, text } from '../../model/input';
import { routesOf } from '../../model/placement';
import { readModel } from '../../model/records';
import { ClusterModel } from '../../model/types';
import { IGpuTenant, Placement, PlacementOptions, PlaceOptions } from '../placement';
import { FromManifestsOptions, GpuTenantAttributes } from '../tenant-attributes';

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
      const current = model();
      const tenant = indexOf(current).tenants.get(name);
      return tenant ? routesOf(current, tenant, namespace) : [];
    },
    queuePriorities: () => Object.keys(model().settings.queueing?.priorities ?? {}),
    isAcknowledged: (id) => id in { ...model().settings.acknowledged, ...indexOf(model()).tenants.get(name)?.acknowledged },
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
  const model = modelFromAttributes(where, id, attributes);
  const [tenant] = model.tenants;
  return { ...sourceFromModel(tenant.name, () => model, tenant), queuePriorities: () => (model.settings.queueing ? undefined : []) };
}
