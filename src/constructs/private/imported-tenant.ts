import { Construct, IConstruct } from 'constructs';
import { AppWorkloads } from './app-workloads';
import { modelFromAttributes } from './attributes-model';
import { PlacementSource } from './placement-source';
import { deferredPlacement, place } from './placer';
import { readManifests } from '../../kube/files';
import { indexOf } from '../../model/holdings';
import { fail, Given, propsOf, text, unchecked } from '../../model/input';
import { routesToPool } from '../../model/placement';
import { ClusterModel } from '../../model/types';
import { readModel } from '../../releases/records';
import { listSome } from '../../util/collections';
import { show } from '../../util/data';
import { IGpuTenant, Placement, PlacementOptions, PlaceOptions } from '../placement';
import { FromManifestsOptions, GpuTenantAttributes } from '../tenant-attributes';

/** Places workloads and emits nothing. */
export class ImportedTenant extends Construct implements IGpuTenant {
  public readonly namespace: string;

  constructor(
    scope: Construct,
    id: string,
    private readonly source: PlacementSource,
  ) {
    super(scope, id);
    this.namespace = source.name;
    AppWorkloads.of(this).addTenant(source);
  }

  public place(workload: IConstruct, options: PlaceOptions = {}): void {
    place(this.node.path, this.source, workload, options);
  }

  public placement(options: PlacementOptions = {}): Placement {
    return deferredPlacement(this.node.path, this.source, options)();
  }
}

export function sourceFromModel(
  name: string,
  model: () => ClusterModel,
  current: () => Pick<PlacementSource, 'namespaces' | 'runtimeClass'>,
  platform: PlacementSource['platform'],
): PlacementSource {
  return {
    name,
    get namespaces() {
      return current().namespaces;
    },
    runtimeClass: current().runtimeClass,
    platform,
    routes: (namespace, pool) => {
      const cluster = model();
      const tenant = indexOf(cluster).tenants.get(name);
      return tenant ? routesToPool(cluster, tenant, namespace, pool) : [];
    },
    queuePriorities: () => Object.keys(model().settings.queueing?.priorities ?? {}),
  };
}

export function sourceFromManifests(where: string, id: string, options: FromManifestsOptions): PlacementSource {
  const { path } = propsOf(new Given(where, options), { path: text, name: unchecked });
  const name = options.name ?? id;
  const objects = readManifests([path]);
  const model =
    readModel(objects) ??
    fail(
      where,
      'invalid-value',
      `${show(path)} holds no records of a GpuCluster; give the file or folder that it was synthesized to`,
    );
  const tenant =
    indexOf(model).tenants.get(name) ??
    fail(
      where,
      'invalid-name',
      `${show(path)} has no tenant ${show(name)}; use one of ${listSome(
        model.tenants.map((known) => known.name),
        20,
      )}`,
    );
  return sourceFromModel(
    name,
    () => model,
    () => tenant,
    { kind: 'read', output: { model, objects } },
  );
}

export function sourceFromAttributes(where: string, id: string, attributes: GpuTenantAttributes): PlacementSource {
  const model = modelFromAttributes(where, id, attributes);
  const [tenant] = model.tenants;
  return {
    ...sourceFromModel(
      tenant.name,
      () => model,
      () => tenant,
      { kind: 'described', model },
    ),
    queuePriorities: () => (model.settings.queueing ? undefined : []),
  };
}
