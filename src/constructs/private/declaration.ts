import { ApiObject } from 'cdk8s';
import { Construct } from 'constructs';
import { clusterManifests, grantManifests, holderClasses, poolManifests, tenantManifests } from '../../manifests';
import { admissionManifestsFor } from '../../manifests/admission';
import { Manifest, objectOf, Producer } from '../../manifests/manifest';
import { levelManifests } from '../../manifests/priorities';
import { Values } from '../../manifests/values-merge';
import { canAcknowledge, isFindingId, Subject } from '../../model/findings';
import { Holding, holdingsOf } from '../../model/holdings';
import { checked, fail, text } from '../../model/input';
import { all } from '../../model/mistakes';
import {
  Acknowledgements,
  ClusterModel,
  ClusterSettings,
  LoanModel,
  PoolModel,
  PriorityLevelModel,
  TenantModel,
} from '../../model/types';
import { compareText, sortedBy } from '../../util/collections';
import { without } from '../../util/compare';
import { show } from '../../util/data';

/**
 * cdk8s calls `resolve` on any value that has it. Its own `Lazy` is found by `instanceof`, which fails under a second
 * copy of cdk8s.
 */
class Deferred {
  constructor(
    private readonly produce: Producer<unknown>,
    private readonly model: () => ClusterModel,
  ) {}

  public resolve(): unknown {
    return this.produce(this.model());
  }
}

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
  private readonly loans = new Map<string, Construct>();
  private readonly levels = new Map<string, Construct>();
  private readonly tenants = new Map<string, Entry<TenantModel>>();
  private readonly namespaceOwners = new Map<string, Construct>();
  private readonly readings: Array<{ where: string; what: string; json: string; read: () => unknown }> = [];
  private readonly watchers: Watcher[] = [];
  private readonly emitted = new Map<Construct, Set<string>>();
  private readonly idsOfGrants = new Map<Construct, string[]>();
  private built?: ClusterModel;

  constructor(
    private readonly cluster: Construct,
    public settings: ClusterSettings,
  ) {
    this.emit(cluster, clusterManifests(settings));
  }

  /** The same object until the declaration changes. */
  public readonly model = (): ClusterModel => {
    const sorted = <T extends { name: string }>(entries: Map<string, Entry<T>>): T[] =>
      [...entries.values()].map(({ data }) => data).sort((a, b) => compareText(a.name, b.name));
    return (this.built ??= { settings: this.settings, pools: sorted(this.pools), tenants: sorted(this.tenants) });
  };

  /**
   * As much of the model as one tenant's placements depend on. A fleet that asks for placements between its
   * declarations would otherwise build the whole model each time.
   */
  public modelAround(name: string): ClusterModel {
    const tenant = this.tenant(name);
    const pools = new Set([
      ...[...tenant.grants, ...(tenant.loans ?? [])].map(({ pool }) => pool),
      ...this.poolOffering.values(),
    ]);
    return { settings: this.settings, pools: [...pools].map((pool) => this.pool(pool)), tenants: [tenant] };
  }

  /** Creates the objects that the scope does not have yet. */
  public emit(scope: Construct, manifests: readonly Manifest[]): void {
    const ours = this.emitted.get(scope) ?? new Set<string>();
    this.emitted.set(scope, ours);
    const missing = manifests.filter(({ id }) => !scope.node.tryFindChild(id));
    // A child of the user's must not silently stand in for a guard.
    const taken = manifests.find(({ id }) => !ours.has(id) && scope.node.tryFindChild(id));
    if (taken) {
      const problem = `the library needs this id for a ${taken.kind}; give your construct another`;
      fail(`${scope.node.path}/${taken.id}`, 'name-collision', problem);
    }
    for (const manifest of missing) {
      ours.add(manifest.id);
      const object = objectOf(manifest, (produce) => new Deferred(produce, this.model));
      new ApiObject(scope, manifest.id, object);
    }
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

  public hasPool(name: string): boolean {
    return this.pools.has(name);
  }

  public tenant(name: string): TenantModel {
    return entry(this.tenants, name).data;
  }

  public hasTenant(name: string): boolean {
    return this.tenants.has(name);
  }

  public scopeOf({ kind, name }: Subject): Construct {
    return kind === 'cluster'
      ? this.cluster
      : kind === 'pool'
        ? entry(this.pools, name).scope
        : entry(this.tenants, name).scope;
  }

  public checkPoolName(where: string, name: string): void {
    const other = this.pools.get(name)?.scope ?? this.groups.get(name) ?? this.loans.get(name);
    const kind = this.groups.has(name) ? 'group' : this.loans.has(name) ? 'loan' : 'pool';
    if (other) {
      fail(
        where,
        'name-collision',
        `a ${kind} named '${name}' already exists at ${other.node.path}; ` + 'choose another id',
      );
    }
  }

  public checkLevelName(where: string, name: string): void {
    const other = this.levels.get(name);
    if (other) {
      const problem = `a priority level named '${name}' already exists at ${other.node.path}; choose another id`;
      fail(where, 'name-collision', problem);
    }
  }

  public ownerOf(namespace: string): string | undefined {
    return this.namespaceOwners.get(namespace)?.node.path;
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

  public addLevel(scope: Construct, level: PriorityLevelModel): void {
    this.levels.set(level.name, scope);
    this.emit(scope, levelManifests(this.settings, level));
    const levels = [...(this.settings.priorityLevels ?? []), level];
    this.updateSettings({ priorityLevels: sortedBy(levels, ({ name }) => name) });
  }

  /** Workloads are placed on a loan by its name, so it shares that with pools and groups. */
  public addLoan(scope: Construct, tenant: string, loan: LoanModel): void {
    this.loans.set(loan.name, scope);
    this.updateTenant(tenant, { loans: sortedBy([...(this.tenant(tenant).loans ?? []), loan], ({ name }) => name) });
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
    if (change.namespaces) {
      const added = change.namespaces.filter((namespace) => !this.namespaceOwners.has(namespace));
      added.forEach((namespace) => this.namespaceOwners.set(namespace, tenant.scope));
      this.emit(tenant.scope, tenantManifests(this.settings, tenant.data, [], added));
    }
    if ((change.ingress ?? change.egress)?.some(({ podLabels }) => podLabels)) {
      this.emit(tenant.scope, tenantManifests(this.settings, tenant.data, []));
    }
    if (change.grants || change.loans || change.defaultQueue || change.namespaces) {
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
    all(
      () => {
        if (!isFindingId(id) || !canAcknowledge(id)) {
          const fix = 'copy the id from the square brackets at the end of one';
          fail(where, 'invalid-value', `${show(id)} is not the id of a warning; ${fix}`);
        }
      },
      () => checked(where, 'the reason', reason, text),
    );
    const add = <T extends { acknowledged: Acknowledgements }>(data: T): T => {
      const entries = Object.entries({ ...data.acknowledged, [id]: reason });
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
    return [
      ...new Set(
        this.readings
          .filter(({ json, read }) => current(read) !== json)
          .map(
            ({ where, what }) =>
              `${where}: ${what} changed after it was read; ` +
              'read it after all pools, tenants, grants and add-ons are declared [values-stale]',
          ),
      ),
    ];
  }

  private emitTenant(name: string): void {
    const { scope, data: tenant } = entry(this.tenants, name);
    const holdings = tenant.grants.map((grant) => ({ tenant, grant, pool: this.pool(grant.pool) }));
    const manifests = grantManifests(this.settings, tenant, holdings);
    // A further grant can change how an earlier one is counted, and so what is to be remembered of that one.
    const ids = manifests.map(({ id }) => id);
    without(this.idsOfGrants.get(scope) ?? [], ids).forEach((id) => scope.node.tryRemoveChild(id));
    this.idsOfGrants.set(scope, ids);
    this.emit(scope, manifests);
    holdings.forEach((holding) =>
      this.emit(entry(this.pools, holding.pool.name).scope, holderClasses(this.settings, holding)),
    );
    this.emit(this.cluster, admissionManifestsFor(this.settings, tenant));
    this.watchers.forEach((watcher) => watcher.tenant(tenant, holdings));
  }
}

function entry<T>(entries: Map<string, Entry<T>>, name: string): Entry<T> {
  return entries.get(name) as Entry<T>;
}
