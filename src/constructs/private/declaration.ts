import { Construct } from 'constructs';
import { emit } from './emit';
import { clusterManifests, grantManifests, poolManifests, tenantManifests } from '../../manifests';
import { admissionManifestsFor } from '../../manifests/admission';
import { Manifest, Producer } from '../../manifests/manifest';
import { Values } from '../../manifests/values-merge';
import { compareText, sortedBy } from '../../model/collections';
import { canAcknowledge, isFindingId, Subject } from '../../model/findings';
import { Holding, holdingsOf } from '../../model/holdings';
import { fail, show, text } from '../../model/input';
import { Acknowledgements, ClusterModel, ClusterSettings, PoolModel, TenantModel } from '../../model/types';

interface Entry<T> {
  readonly scope: Construct;
  data: T;
}

/** Hears of a pool when it is declared, and of a tenant then and after each of its grants. */
export interface Watcher {
  pool(pool: PoolModel): void;
  tenant(tenant: TenantModel, holdings: readonly Holding[]): void;
}

/** One cluster's declaration while it is being made. It keeps the construct tree in step with it. */
export class Declaration {
  /** What add-ons contribute to the operator's values. */
  public readonly valueSources: Array<Producer<Values>> = [];

  private readonly pools = new Map<string, Entry<PoolModel>>();
  /** One pool for each extra resource, since a name that any pool declares is no GPU's on the others. */
  private readonly poolOffering = new Map<string, string>();
  private readonly groups = new Map<string, Construct>();
  private readonly tenants = new Map<string, Entry<TenantModel>>();
  private readonly namespaceOwners = new Map<string, Construct>();
  private readonly readings: Array<{ where: string; what: string; json: string; read: () => unknown }> = [];
  private readonly watchers: Watcher[] = [];
  private readonly emitted = new Map<Construct, Set<string>>();
  private built?: ClusterModel;

  constructor(private readonly cluster: Construct, public settings: ClusterSettings) {
    this.emit(cluster, clusterManifests(settings));
  }

  /** The same object until the declaration changes. */
  public readonly model = (): ClusterModel => {
    const sorted = <T extends { name: string }>(entries: Map<string, Entry<T>>): T[] => (
      [...entries.values()].map(({ data }) => data).sort((a, b) => compareText(a.name, b.name))
    );
    return this.built ??= { settings: this.settings, pools: sorted(this.pools), tenants: sorted(this.tenants) };
  };

  /**
   * As much of the model as one tenant's placements depend on. A fleet that asks for placements between its declarations
   * would otherwise build the whole model each time.
   */
  public modelAround(name: string): ClusterModel {
    const tenant = this.tenant(name);
    const pools = new Set([...tenant.grants.map(({ pool }) => pool), ...this.poolOffering.values()]);
    return { settings: this.settings, pools: [...pools].map((pool) => this.pool(pool)), tenants: [tenant] };
  }

  public emit(scope: Construct, manifests: readonly Manifest[]): void {
    const ours = this.emitted.get(scope) ?? new Set<string>();
    this.emitted.set(scope, ours);
    // An id that is taken counts as emitted, so a child of the user's would silently stand in for a guard.
    for (const { id, kind } of manifests.filter((manifest) => !ours.has(manifest.id))) {
      if (scope.node.tryFindChild(id)) {
        fail(`${scope.node.path}/${id}`, 'name-collision', `the library needs this id for a ${kind}; give your construct another`);
      }
    }
    manifests.forEach(({ id }) => ours.add(id));
    emit(scope, manifests, this.model);
  }

  /** For add-ons whose objects grow with the declaration. They first hear of what was declared before them. */
  public watch(watcher: Watcher): void {
    const model = this.model();
    model.pools.forEach((pool) => watcher.pool(pool));
    model.tenants.forEach((tenant) => watcher.tenant(tenant, holdingsOf(model, tenant)));
    this.watchers.push(watcher);
  }

  public pool(name: string): PoolModel {
    return entry(this.pools, name).data;
  }

  public tenant(name: string): TenantModel {
    return entry(this.tenants, name).data;
  }

  public scopeOf({ kind, name }: Subject): Construct {
    return kind === 'cluster' ? this.cluster : kind === 'pool' ? entry(this.pools, name).scope : entry(this.tenants, name).scope;
  }

  public checkPoolName(where: string, name: string): void {
    const other = this.pools.get(name)?.scope ?? this.groups.get(name);
    if (other) {
      fail(where, 'name-collision', `a ${this.groups.has(name) ? 'group' : 'pool'} named '${name}' already exists at ${other.node.path}; choose another id`);
    }
  }

  public checkNamespaces(where: string, namespaces: readonly string[]): void {
    for (const namespace of namespaces) {
      const owner = this.namespaceOwners.get(namespace);
      if (owner) {
        fail(where, 'name-collision', `the namespace '${namespace}' already belongs to ${owner.node.path}; choose another name`);
      }
    }
  }

  public addPool(scope: Construct, data: PoolModel): void {
    this.pools.set(data.name, { scope, data });
    Object.keys(data.extraResources).forEach((resource) => this.poolOffering.set(resource, data.name));
    this.built = undefined;
    this.emit(scope, poolManifests(this.settings, data));
    this.watchers.forEach((watcher) => watcher.pool(data));
  }

  /** A group reaches the model only through its grants. Pools and groups share their names. */
  public addGroup(scope: Construct, name: string): void {
    this.groups.set(name, scope);
  }

  public addTenant(scope: Construct, data: TenantModel): void {
    this.tenants.set(data.name, { scope, data });
    data.namespaces.forEach((namespace) => this.namespaceOwners.set(namespace, scope));
    this.built = undefined;
    this.emit(scope, tenantManifests(this.settings, data, []));
    this.emitTenant(data.name);
  }

  public updateTenant(name: string, change: Partial<TenantModel>): void {
    const tenant = entry(this.tenants, name);
    tenant.data = { ...tenant.data, ...change };
    this.built = undefined;
    if (change.grants || change.defaultQueue) {
      this.emitTenant(name);
    }
  }

  /** For add-ons, which also apply to what was declared before them. */
  public updateSettings(change: Partial<ClusterSettings>): void {
    // The record keeps the order of the keys, which must not depend on which add-on came first.
    const { queueing, monitoring, ...rest } = { ...this.settings, ...change };
    this.settings = { ...rest, ...(queueing && { queueing }), ...(monitoring && { monitoring }) };
    this.built = undefined;
    this.emit(this.cluster, clusterManifests(this.settings));
    this.pools.forEach(({ scope, data }) => this.emit(scope, poolManifests(this.settings, data)));
    this.tenants.forEach((_, name) => this.emitTenant(name));
  }

  public acknowledge(subject: Subject, id: string, reason: string): void {
    const where = this.scopeOf(subject).node.path;
    if (!isFindingId(id) || !canAcknowledge(id)) {
      fail(where, 'invalid-value', `${show(id)} is not the id of a warning; copy the id from the square brackets at the end of one`);
    }
    const add = <T extends { acknowledged: Acknowledgements }>(data: T): T => {
      const entries = Object.entries({ ...data.acknowledged, [id]: text(where, 'the reason', reason) });
      return { ...data, acknowledged: Object.fromEntries(sortedBy(entries, ([key]) => key)) };
    };
    if (subject.kind === 'cluster') {
      this.settings = add(this.settings);
    } else if (subject.kind === 'pool') {
      entry(this.pools, subject.name).data = add(this.pool(subject.name));
    } else {
      entry(this.tenants, subject.name).data = add(this.tenant(subject.name));
    }
    this.built = undefined;
  }

  /** Hands out a copy of a plain value, and remembers it: a later call can make it wrong. */
  public handOut<T>(where: string, what: string, read: () => T): T {
    const json = JSON.stringify(read());
    this.readings.push({ where, what, json, read });
    return JSON.parse(json) as T;
  }

  public staleReadings(): string[] {
    const current = (read: () => unknown): string | undefined => {
      try {
        return JSON.stringify(read());
      } catch {
        return undefined;
      }
    };
    return [...new Set(this.readings.filter(({ json, read }) => current(read) !== json).map(({ where, what }) => (
      `${where}: ${what} changed after it was read; read it after all pools, tenants, grants and add-ons are declared [values-stale]`
    )))];
  }

  private emitTenant(name: string): void {
    const { scope, data: tenant } = entry(this.tenants, name);
    const holdings = tenant.grants.map((grant) => ({ tenant, grant, pool: this.pool(grant.pool) }));
    this.emit(scope, grantManifests(this.settings, tenant, holdings));
    this.emit(this.cluster, admissionManifestsFor(this.settings, tenant));
    this.watchers.forEach((watcher) => watcher.tenant(tenant, holdings));
  }
}

function entry<T>(entries: Map<string, Entry<T>>, name: string): Entry<T> {
  return entries.get(name) as Entry<T>;
}
