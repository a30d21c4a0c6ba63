// The tenant whose manifests `check` and `place` read.
import { InputError, KubeObject } from '../../files';
import { listSome } from '../../model/collections';
import { indexOf } from '../../model/holdings';
import { show } from '../../model/input';
import { Route, routesOf } from '../../model/placement';
import { TenantModel } from '../../model/types';
import { Synthesized } from '../synthesized';

export class Team {
  public readonly tenant: TenantModel;
  private readonly routes: ReadonlyMap<string, readonly Route[]>;

  /** @param namespace where objects go that name none */
  constructor(public readonly output: Synthesized, public readonly namespace: string) {
    const { model } = output;
    const { tenantsByNamespace } = indexOf(model);
    const tenant = tenantsByNamespace.get(namespace);
    if (!tenant) {
      const known = listSome([...tenantsByNamespace.keys()], 20);
      throw new InputError(`no tenant of cluster ${model.settings.name} has the namespace ${show(namespace)}; use one of ${known}`);
    }
    this.tenant = tenant;
    this.routes = new Map(tenant.namespaces.map((name) => [name, routesOf(model, tenant, name)]));
  }

  public namespaceOf({ metadata }: KubeObject): string {
    return metadata.namespace ?? this.namespace;
  }

  public owns(object: KubeObject): boolean {
    return this.routes.has(this.namespaceOf(object));
  }

  public routesIn(namespace: string): readonly Route[] {
    return this.routes.get(namespace) ?? [];
  }
}
