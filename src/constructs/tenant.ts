import { Construct, IConstruct } from 'constructs';
import { IPolicyPeer, IPolicyPort } from './cdk8s-plus-types';
import { GpuCluster } from './cluster';
import { NamespaceOptions, TenantPods } from './environment';
import { NetworkPeer, Port } from './network-peer';
import { IGpuTenant, Placement, PlacementOptions, PlaceOptions, PodRequest } from './placement';
import { AppWorkloads } from './private/app-workloads';
import { pathOf } from './private/common-props';
import { Declaration } from './private/declaration';
import { withNamespace } from './private/environment-input';
import { ImportedTenant, sourceFromAttributes, sourceFromManifests, sourceFromModel } from './private/imported-tenant';
import { declarePaths, podScope } from './private/path-input';
import { PlacementSource } from './private/placement-source';
import { deferredPlacement, place } from './private/placer';
import { tenantModel } from './private/tenant-input';
import { FromManifestsOptions, GpuTenantAttributes } from './tenant-attributes';
import { TenantObjects } from './tenant-objects';
import { GpuTenantProps } from './tenant-props';
import { factAnnotations, namespaceLabels } from '../manifests/namespace';
import { checked, fail, Given } from '../model/input';
import { Direction } from '../model/network-paths';
import { show } from '../util/data';

/** What a Namespace must carry to belong to a tenant. */
export interface NamespaceMetadata {
  /** They select the policies and the Pod Security level. */
  readonly labels: Record<string, string>;
  /** They tell admission the tenant's pools and exceptions. */
  readonly annotations: Record<string, string>;
}

/**
 * A team: a namespace named after its id, with access, quota, limits and network rules. It has no GPUs until a pool
 * grants some.
 *
 * Admission refuses any resource under `nvidia.com/` that was not granted, unless it is among a queue's
 * `unrationedResources`. Such resources also have quota 0, except those that only an `IsolatedGpuTenant`'s pool has, so
 * that adding one changes no other quota. A pool's priority class stays allowed for as long as the tenant holds the
 * pool, so revoking another grant breaks no workload.
 */
export class GpuTenant extends Construct implements IGpuTenant {
  /** A tenant from the synthesized output of another repository. It places workloads and emits nothing. */
  public static fromManifests(scope: Construct, id: string, options: FromManifestsOptions): IGpuTenant {
    return new ImportedTenant(scope, id, sourceFromManifests(pathOf(scope, id), id, options));
  }

  /** A tenant that is declared elsewhere, from a description of its grants. It places workloads and emits nothing. */
  public static fromAttributes(scope: Construct, id: string, attributes: GpuTenantAttributes): IGpuTenant {
    return new ImportedTenant(scope, id, sourceFromAttributes(pathOf(scope, id), id, attributes));
  }

  /** The tenant's own namespace, which is also its name. */
  public readonly namespace: string;

  /** @internal */
  public readonly _declaration: Declaration;

  private readonly source: PlacementSource;

  constructor(scope: Construct, id: string, props: GpuTenantProps = {}) {
    const where = pathOf(scope, id);
    const declaration = GpuCluster.clusterOf(scope)._declaration;
    const model = tenantModel(new Given(where, props), declaration, id);
    super(scope, id);
    this.namespace = model.name;
    this._declaration = declaration;
    declaration.addTenant(this, model);
    this.source = sourceFromModel(
      model.name,
      () => declaration.modelAround(model.name),
      () => declaration.tenant(model.name),
      {
        kind: 'declared',
        declaration,
      },
    );
    AppWorkloads.of(this).addTenant(this.source);
  }

  /**
   * Adds a namespace that can have people, caps and a network of its own, such as the team's production.
   *
   * Call it before a grant's `split` or a network path names the namespace.
   * @param name the namespace
   * @param options what replaces the tenant's values there
   */
  public addNamespace(name: string, options: NamespaceOptions = {}): void {
    const declaration = this._declaration;
    const given = new Given(`${this.node.path} (namespace ${show(name)})`, options);
    const change = withNamespace(given, declaration, declaration.tenant(this.namespace), name);
    declaration.updateTenant(this.namespace, change);
    AppWorkloads.of(this).addTenant(this.source, [name]);
  }

  /** The objects of its own namespace, for patching. */
  public get objects(): TenantObjects {
    return this.objectsIn(this.namespace);
  }

  /** The objects of one of its namespaces, for patching. */
  public objectsIn(namespace: string): TenantObjects {
    return TenantObjects._of(this, this.namespace, this.ownNamespace(namespace));
  }

  /**
   * Places a workload, or every workload under a scope, as `gpu-tenancy place` does. It adds tolerations, a node
   * selector and required node affinity, and where they apply the priority class, runtime class and queue.
   *
   * A workload keeps the GPU request that it has, and one without gets the request of the options. Under a scope, such
   * as a `Helm`, an `Include` or a `Chart`, only the pods that ask for GPUs get them. What contradicts the placement,
   * such as a selector for another card, stops synthesis.
   *
   * If the quota has no room for a Deployment's extra pod, its rollout would never finish. Unless it has a strategy of
   * its own, it then gets `maxSurge: 0` and `maxUnavailable: 1`, so a single replica is down while it is replaced.
   * @param workload a cdk8s-plus workload of any version, an `ApiObject` or a scope, in one of the tenant's namespaces
   */
  public place(workload: IConstruct, options: PlaceOptions = {}): void {
    this.checkPool(options);
    place(this.node.path, this.source, workload, options);
  }

  /**
   * The same as plain values, for a Helm chart. Call it after the tenant's grants: synthesis fails if the values change
   * afterwards.
   */
  public placement(options: PlacementOptions = {}): Placement {
    this.checkPool(options);
    return this._declaration.handOut(
      this.node.path,
      'a placement',
      deferredPlacement(this.node.path, this.source, options),
    );
  }

  /**
   * Lets a peer open connections to the tenant's pods.
   * @param ports only on these ports; by default those of a preset, or else all
   * @param pods only for these of the tenant's pods; by default for all
   */
  public allowIngressFrom(peer: NetworkPeer | IPolicyPeer, ports?: Array<Port | IPolicyPort>, pods?: TenantPods): void {
    this.open('ingress', peer, ports, pods);
  }

  /**
   * Lets the tenant's pods open connections to a peer.
   * @param ports only on these ports; by default those of a preset, or else all
   * @param pods only for these of the tenant's pods; by default for all
   */
  public allowEgressTo(peer: NetworkPeer | IPolicyPeer, ports?: Array<Port | IPolicyPort>, pods?: TenantPods): void {
    this.open('egress', peer, ports, pods);
  }

  /**
   * What must be on a Namespace that something else creates; until it is, admission lets no pod in. Call it last:
   * synthesis fails if it changes afterwards.
   *
   * While the labels are missing, the tenant's changes to network policies, Services and running pods are refused too.
   * These checks start when its admission is `DENY`.
   * @param namespace one of the tenant's namespaces; by default its own
   */
  public namespaceMetadata(namespace?: string): NamespaceMetadata {
    const name = this.ownNamespace(namespace ?? this.namespace);
    return this._declaration.handOut(this.node.path, 'namespaceMetadata', () => {
      const tenant = this._declaration.tenant(this.namespace);
      const annotations = Object.entries(factAnnotations(tenant, name)).map(([key, produce]) => [
        key,
        produce(this._declaration.model()),
      ]);
      return {
        labels: namespaceLabels(tenant),
        annotations: { ...tenant.namespaceAnnotations, ...Object.fromEntries(annotations) },
      };
    });
  }

  /**
   * Accepts a warning about this tenant, or about the pool that an isolated tenant comes with.
   * @param id the id at the end of the warning
   * @param reason why it is acceptable; the report shows it
   */
  public acknowledge(id: string, reason: string): void {
    this._declaration.acknowledge({ kind: 'tenant', name: this.namespace }, id, reason);
  }

  private ownNamespace(name: string): string {
    return this.source.namespaces.includes(name)
      ? name
      : fail(
          this.node.path,
          'invalid-name',
          `${show(name)} is not its namespace; use one of ${this.source.namespaces.join(', ')}`,
        );
  }

  private open(
    direction: Direction,
    given: NetworkPeer | IPolicyPeer,
    ports?: Array<Port | IPolicyPort>,
    pods?: TenantPods,
  ): void {
    const peer = NetworkPeer._from(this.node.path, given);
    this.checkSameCluster(peer._tenant, 'reach other clusters with NetworkPeer.cidr');
    const scope = checked(this.node.path, 'pods', pods, podScope);
    const rules = peer._onPorts(this.node.path, ports).map((rule) => ({ ...rule, ...scope }));
    declarePaths(this.node.path, this._declaration, this.namespace, direction, rules);
  }

  private checkPool(options: PodRequest): void {
    this.checkSameCluster(options?.pool, 'use a pool that this tenant was granted');
  }

  /** Pools and tenants are referred to by name, which another cluster may use too. */
  private checkSameCluster(other: object | undefined, fix: string): void {
    if (Construct.isConstruct(other) && '_declaration' in other && other._declaration !== this._declaration) {
      fail(this.node.path, 'invalid-value', `${other.node.path} belongs to another cluster; ${fix}`);
    }
  }
}
