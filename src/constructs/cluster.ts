import { App, Chart } from 'cdk8s';
import { Construct, IConstruct } from 'constructs';
import { GpuClusterProps } from './cluster-props';
import { clusterInput } from './private/cluster-input';
import { DECLARED_AT, pathOf } from './private/common-props';
import { Declaration } from './private/declaration';
import { collisions, sizeLimits } from './private/output-checks';
import { refuseStaleFiles } from './private/stale-files';
import { writeYaml } from './private/write-yaml';
import { inApplyOrder } from '../manifests/gitops';
import { computeDomainValues } from '../manifests/nvlink';
import { clusterPolicyPatch, discoveryPatch } from '../manifests/operator-patches';
import { operatorValues } from '../manifests/operator-values';
import { withUserValues } from '../manifests/user-values';
import { Merge, mergeValues, Values } from '../manifests/values-merge';
import { FINDINGS } from '../model/findings';
import { checked, fail, text } from '../model/input';
import { findingsOf, JudgedFinding } from '../model/rules';

const CLUSTER_SYMBOL = Symbol.for('cdk8s-gpu-tenancy.GpuCluster');

/** Something in the declaration that deserves a look but does not stop synthesis. */
export interface Warning {
  /** What to pass to `acknowledge`. */
  readonly id: string;
  /** The path of the construct that it is about. */
  readonly path: string;
  /** The value and the fix. */
  readonly message: string;
}

/** One Kubernetes cluster, and one file of manifests. Pools and tenants are declared inside it. */
export class GpuCluster extends Chart {
  /** Whether a construct is a `GpuCluster`, also from another copy of this library. */
  public static isGpuCluster(construct: IConstruct): boolean {
    return typeof construct === 'object' && construct !== null && CLUSTER_SYMBOL in construct;
  }

  /** The cluster that a construct is declared in. */
  public static clusterOf(construct: IConstruct): GpuCluster {
    const cluster = construct?.node?.scopes.reverse().find(GpuCluster.isGpuCluster);
    if (!cluster || Chart.of(construct) !== cluster) {
      fail(
        construct?.node?.path || 'the scope',
        'invalid-value',
        "pools, tenants and add-ons belong directly in a GpuCluster's chart; pass the cluster as their scope",
      );
    }
    return cluster as GpuCluster;
  }

  /** The GPU Operator's namespace. */
  public readonly operatorNamespace: string;

  /** @internal */
  public readonly _declaration: Declaration;

  private readonly userValues: Values;
  private readonly sizeErrors: ReturnType<typeof sizeLimits>;
  private readonly printed = new Set<string>();

  constructor(scope: Construct, id: string, props: GpuClusterProps) {
    const { settings, userValues } = clusterInput(pathOf(scope, id), id, props);
    super(scope, id, { labels: props.labels, disableResourceNameHashes: props.disableResourceNameHashes });
    Object.defineProperty(this, CLUSTER_SYMBOL, { value: true });
    this.operatorNamespace = settings.operatorNamespace;
    this.userValues = userValues;
    this._declaration = new Declaration(this, settings);
    this.sizeErrors = sizeLimits(this._declaration);
    this.node.addValidation({ validate: () => this.validateDeclaration() });
    refuseStaleFiles(App.of(this));
  }

  /**
   * The GPU Operator's Helm values, merged with your own; empty for an external stack. Read them last: synthesis fails
   * if they change afterwards.
   *
   * They let the agents onto the pools, have discovery mark named nodes, name our two ConfigMaps, and make the toolkit
   * ignore `NVIDIA_VISIBLE_DEVICES` in unprivileged containers. `mig.strategy` is `mixed`, or `none` with MPS pools.
   * With both MPS and MIG pools it is empty, and the warning `mig-strategy-per-node` says how to install that.
   */
  public get operatorValues(): Record<string, any> {
    return this._declaration.handOut(this.node.path, 'operatorValues', () => this.mergedValues().merged);
  }

  /**
   * Helm values for NVIDIA's chart `dra-driver-nvidia-gpu`, which `multiNodeNvLink` needs beside the device plugin.
   *
   * Install it into `operatorNamespace`. Under DRA the operator brings that driver. Read them last.
   */
  public get computeDomainValues(): Record<string, any> {
    const declaration = this._declaration;
    if (declaration.settings.allocation === 'DRA') {
      fail(
        this.node.path,
        'unsupported-combination',
        'under DRA the operator installs that driver; use operatorValues',
      );
    }
    return declaration.handOut(this.node.path, 'computeDomainValues', () => computeDomainValues(declaration.model()));
  }

  /**
   * The same settings as a merge patch for the ClusterPolicy of an install without Helm, such as OpenShift's.
   *
   * Write it out as JSON, and run `kubectl patch clusterpolicy NAME --type merge --patch-file FILE`. A merge patch
   * replaces lists, so first put the ClusterPolicy's own tolerations and `env` into `operator.values`. The patch leaves
   * out the operator's own image, and discovery, whose taints and tolerations you must configure.
   */
  public get clusterPolicyPatch(): Record<string, any> {
    const { gpuStack, allocation } = this._declaration.settings;
    if (gpuStack === 'EXTERNAL' || allocation === 'DRA') {
      fail(
        this.node.path,
        'unsupported-combination',
        'a cluster with an external stack or DRA has no ClusterPolicy to patch; use operatorValues',
      );
    }
    return clusterPolicyPatch(this._declaration.settings, this.operatorValues);
  }

  /**
   * A merge patch for OpenShift's NodeFeatureDiscovery, under which it reaches the pools' nodes and taints named ones.
   */
  public get discoveryPatch(): Record<string, any> {
    if (!this._declaration.settings.openShift) {
      fail(
        this.node.path,
        'unsupported-combination',
        'only OpenShift has a NodeFeatureDiscovery to patch; set openShift, or use operatorValues',
      );
    }
    const read = (): Values => discoveryPatch(this._declaration.model(), this.mergedValues().merged);
    return this._declaration.handOut(this.node.path, 'discoveryPatch', read);
  }

  /** The warnings about the declaration so far that have not been acknowledged. */
  public get warnings(): Warning[] {
    return findingsOf(this._declaration.model())
      .filter(({ id, reason }) => FINDINGS[id].level === 'warning' && reason === undefined)
      .map((finding) => ({ id: finding.id, path: this.pathOfFinding(finding), message: this.messageOf(finding) }));
  }

  /**
   * Accepts a warning wherever it arises in this cluster. Pools and tenants have the same method for themselves alone.
   * @param id the id at the end of the warning
   * @param reason why it is acceptable; the report shows it
   */
  public acknowledge(id: string, reason: string): void {
    this._declaration.acknowledge({ kind: 'cluster', name: this.node.id }, id, reason);
  }

  /**
   * Writes `operatorValues` for `helm install -f`, unless the declaration has errors.
   * @param file where to write; keep it out of the folder of manifests, since it cannot be applied
   */
  public writeOperatorValues(file: string): void {
    writeYaml(checked(this.node.path, 'the file', file, text), [this], () => this.operatorValues);
  }

  /** The objects in the order in which to apply them. */
  public toJson(): any[] {
    return inApplyOrder(super.toJson());
  }

  private mergedValues(): Merge {
    const model = this._declaration.model();
    const ours = this._declaration.valueSources.reduce(
      (values, source) => mergeValues(values, source(model)).merged,
      operatorValues(model),
    );
    return withUserValues(model, ours, this.userValues);
  }

  private pathOfFinding({ subject }: JudgedFinding): string {
    return this._declaration.scopeOf(subject).node.path;
  }

  private messageOf({ subject, message }: JudgedFinding): string {
    const place = this._declaration.scopeOf(subject).node.metadata.find(({ type }) => type === DECLARED_AT);
    return place ? `${place.data}: ${message}` : message;
  }

  private validateDeclaration(): string[] {
    const model = this._declaration.model();
    const errors = [
      ...findingsOf(model)
        .filter(({ stopsSynthesis }) => stopsSynthesis)
        .map((finding) => `${this.pathOfFinding(finding)}: ${this.messageOf(finding)} [${finding.id}]`),
      ...this.mergedValues().conflicts.map(
        (conflict) =>
          `${this.node.path}: in operator.values, ${conflict}; remove it from your values [values-conflict]`,
      ),
      ...this._declaration.staleReadings(),
      ...collisions(this, GpuCluster.isGpuCluster),
      ...this.sizeErrors(model),
    ];
    for (const { id, path, message } of errors.length === 0 ? this.warnings : []) {
      const line = `warning: ${path}: ${message} [${id}]`;
      // cdk8s validates once more for every chart.
      if (!this.printed.has(line)) {
        this.printed.add(line);
        console.warn(line);
      }
    }
    return errors;
  }
}
