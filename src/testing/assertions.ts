import type * as Inspection from './inspection';
import { GpuCluster } from '../constructs/cluster';
import { ownKind } from '../constructs/private/kind-input';
import { CustomKind } from '../constructs/workloads';
import type { KubeObject } from '../kube/object';
import { indexOf } from '../model/holdings';
import { checked, fail, listOf } from '../model/input';
import { TenantModel } from '../model/types';
import type { Conformance } from '../readings/conformance';
import type { Synthesized } from '../releases/synthesized';
import { listSome } from '../util/collections';
import { show } from '../util/data';

// Loaded on first use, so that an app which only synthesizes does not pay for it.
// eslint-disable-next-line @typescript-eslint/no-require-imports
const inspection = (): typeof Inspection => require('./inspection');

/**
 * A snapshot and assertions for your own tests, under any test framework. An assertion that fails throws an error with
 * the reasons.
 */
export class TenancyAssertions {
  /**
   * Synthesizes the cluster as it stands, patches included, and writes nothing. Throws if the declaration has errors.
   */
  public static fromCluster(cluster: GpuCluster): TenancyAssertions {
    if (!GpuCluster.isGpuCluster(cluster)) {
      fail('TenancyAssertions.fromCluster', 'invalid-value', `cluster is ${show(cluster)}; pass a GpuCluster`);
    }
    return new TenancyAssertions(inspection().synthesizedFrom(cluster.node.path, cluster.toJson() as KubeObject[]));
  }

  /** Reads one cluster's synthesized file or folder. */
  public static fromManifests(path: string): TenancyAssertions {
    return new TenancyAssertions(inspection().readSynthesized(path));
  }

  private readonly conformance: Conformance;

  private constructor(private readonly output: Synthesized) {
    this.conformance = inspection().withSingleCopies(inspection().conformanceOf(output));
  }

  /** A few lines for each pool and tenant: nodes, config keys, grants, neighbours, exceptions and network paths. */
  public snapshot(): string {
    return inspection().snapshotOf(this.conformance);
  }

  /**
   * The objects hold the declaration, as `gpu-tenancy report` judges it: no patch or added object loosens it or cannot
   * be judged.
   */
  public holdsDeclaration(): void {
    refute('the objects do not hold the declaration', inspection().faults(this.conformance));
  }

  /** No pod of one tenant, with or without a GPU, can run on a node with a pod of the other. */
  public neverShareNode(tenant: string, other: string): void {
    refute(
      `${tenant} and ${other} can share a node`,
      inspection().nodeSharing(this.conformance, this.pair(tenant, other)),
    );
  }

  /** The two tenants never share a GPU's memory and faults. Separate MIG slices of one GPU pass. */
  public neverShareGpu(tenant: string, other: string): void {
    refute(
      `${tenant} and ${other} can share a GPU`,
      inspection().gpuSharing(this.conformance, this.pair(tenant, other)),
    );
  }

  /**
   * Neither the network policies nor a secondary network let a pod of the source tenant connect to a pod of the target.
   */
  public cannotReach(source: string, target: string): void {
    refute(`${source} can reach ${target}`, inspection().networkPaths(this.conformance, this.pair(source, target)));
  }

  /**
   * Applying this in place of an earlier output neither disrupts nor weakens anything, as `gpu-tenancy plan` judges it.
   */
  public harmlessSince(earlier: TenancyAssertions): void {
    const plan = inspection().planOf(earlier.output, this.output);
    if (!inspection().isHarmless(plan)) {
      throw new Error(inspection().formatPlan(plan, 'text'));
    }
  }

  /**
   * The cluster would run the manifests in this file or folder, as `gpu-tenancy check` judges it.
   * @param namespace one of a tenant's; objects that name none go there
   * @param ignore ids of findings to leave out
   * @param kinds custom resources that the library does not know
   */
  public runsManifests(namespace: string, path: string, ignore?: string[], kinds?: CustomKind[]): void {
    this.runs(namespace, inspection().readManifests([path]), ignore, kinds);
  }

  /** The same for plain objects, such as those of `chart.toJson()`. */
  public runsObjects(namespace: string, objects: any[], ignore?: string[], kinds?: CustomKind[]): void {
    this.runs(
      namespace,
      inspection().parseManifests(Buffer.from(JSON.stringify(objects, undefined, 2)), 'objects'),
      ignore,
      kinds,
    );
  }

  private runs(
    namespace: string,
    objects: readonly KubeObject[],
    ignore?: readonly string[],
    kinds?: readonly CustomKind[],
  ): void {
    const ownKinds = new Map(checked('TenancyAssertions', 'kinds', kinds, listOf(ownKind)));
    const { checkManifests, render, Team } = inspection();
    const outcome = checkManifests(objects, new Team(this.output, namespace, { ownKinds }), ignore);
    if (outcome.status !== 'clean') {
      throw new Error(render(outcome, 'text'));
    }
  }

  private pair(a: string, b: string): [TenantModel, TenantModel] {
    const { tenants } = indexOf(this.conformance.model);
    const named = (name: string): TenantModel =>
      tenants.get(name) ??
      fail(
        'TenancyAssertions',
        'invalid-name',
        `there is no tenant ${show(name)}; use one of ${listSome([...tenants.keys()])}`,
      );
    return a === b
      ? fail('TenancyAssertions', 'invalid-name', `both tenants are ${show(a)}; name two`)
      : [named(a), named(b)];
  }
}

function refute(claim: string, reasons: readonly string[]): void {
  if (reasons.length > 0) {
    throw new Error(`${claim}:\n  ${reasons.join('\n  ')}`);
  }
}
