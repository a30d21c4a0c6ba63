// A snapshot with its parts joined: what the checks share.
import { isAccelerator, isGpuResource } from './accelerators';
import { Hardware, hardwareOf } from './hardware';
import { SCHEMES } from './schemes';
import { NodeFacts } from './snapshot/nodes';
import { PodFacts, TemplateFacts } from './snapshot/pods';
import { Snapshot } from './snapshot/snapshot';
import { Stack, stacksOf } from './stack';
import { parseQuantity } from '../../kube/quantity';
import { hasLabels } from '../../kube/selectors';
import { holdingsOf, indexOf } from '../../model/holdings';
import { isInPeriod, loansIn } from '../../model/loans';
import { poolSelector } from '../../model/membership';
import { LABELS, poolLabelKey } from '../../model/names';
import { ClusterModel, PoolModel, TenantModel } from '../../model/types';
import { gpuUnitsOf, namedNodes } from '../../model/units';
import { NVIDIA } from '../../nvidia/names';
import { isNvidiaRuntimeName } from '../../nvidia/toolkit';
import { readModel, RecordError } from '../../releases/records';
import { Synthesized } from '../../releases/synthesized';
import { groupBy } from '../../util/collections';
import { formatTime } from '../../util/time';

const USUAL_SYSTEM_NAMESPACES = new RegExp(
  `^(${[
    'kube-(system|public|node-lease)',
    'openshift(-.+)?',
    'gke-managed-.+',
    '(gke-)?gmp-system',
    '(nvidia-)?gpu-operator',
    'nvidia-(device-plugin|dra-driver-gpu|network-operator)',
  ].join('|')})$`,
);

export interface GpuNode extends NodeFacts {
  readonly hardware: Hardware;
}

export interface ClaimedDevice {
  readonly namespace: string;
  readonly claim: string;
  readonly node: string;
  readonly device: string;
  readonly adminAccess: boolean;
}

interface ViewOptions {
  /** The declaration that the cluster's own records carry. */
  readonly records?: ClusterModel;
  /** The declaration to compare with. */
  readonly against?: ClusterModel;
  readonly systemNamespaces: readonly string[];
}

/**
 * The declaration that the cluster carries. Where its records are damaged, an output to compare with stands in, and the
 * comparison names the damage.
 */
export function recordsIn(snapshot: Snapshot, against?: Synthesized): ClusterModel | undefined {
  try {
    return readModel([...snapshot.all('ConfigMap'), ...snapshot.all('ResourceQuota')]);
  } catch (error) {
    if (against && error instanceof RecordError) {
      return against.model;
    }
    throw error;
  }
}

export class ClusterView {
  /** What the periods of loans are held against. */
  public readonly now = formatTime(Date.now());
  public readonly records?: ClusterModel;
  /** What tells intended sharing from accidents. */
  public readonly declared?: ClusterModel;
  public readonly stack: Stack;
  /** With those of a repository's other clusters. */
  public readonly stacks: readonly Stack[];
  public readonly gpuNodes = new Map<string, GpuNode>();
  /** Namespaces that use GPUs, or are meant to. */
  public readonly gpuNamespaces = new Set<string>();
  /** All pods but the platform's own. */
  public readonly userPods: readonly PodFacts[];
  public readonly userPodsByNode: ReadonlyMap<string, readonly PodFacts[]>;
  public readonly userTemplates: readonly TemplateFacts[];
  private readonly declaredResources: ReadonlySet<string>;
  private readonly system: ReadonlySet<string>;
  private readonly poolsByNode = new Map<string, PoolModel>();

  constructor(
    public readonly snapshot: Snapshot,
    { records, against, systemNamespaces }: ViewOptions,
  ) {
    this.records = records;
    this.declared = against ?? records;
    this.stacks = stacksOf(snapshot, records);
    this.stack = this.stacks[0];
    this.system = new Set([
      ...systemNamespaces,
      ...(this.declared?.settings.systemNamespaces ?? []),
      ...this.stacks.map(({ namespace }) => namespace).filter(Boolean),
      ...SCHEMES.flatMap(({ namespaces }) => namespaces),
    ]);
    this.declaredResources = new Set(this.declared?.pools.flatMap(gpuUnitsOf).map(({ resource }) => resource));

    const slices = groupBy(
      snapshot.all('ResourceSlice').filter(({ spec }) => this.isGpuDriver(spec?.driver)),
      ({ spec }) => spec?.nodeName ?? '',
    );
    for (const node of snapshot.nodes.values()) {
      const hardware = hardwareOf(snapshot, this.stack, node, slices.get(node.name) ?? [], this.isGpu);
      if (hardware) {
        this.gpuNodes.set(node.name, { ...node, hardware });
      }
    }
    if (this.declared) {
      this.assignPools(this.declared);
    }
    this.findGpuNamespaces();
    this.userPods = [...snapshot.pods.values()].filter((pod) => !this.isPlatform(pod));
    this.userTemplates = snapshot.templates.filter((template) => !this.isPlatform(template));
    this.userPodsByNode = groupBy(this.userPods, ({ node }) => node ?? '');
  }

  public readonly isGpu = (resource: string): boolean =>
    isGpuResource(resource) || this.declaredResources.has(resource);

  /** What capacity counts: a GPU, or another accelerator. */
  public readonly isCounted = (resource: string): boolean => this.isGpu(resource) || isAccelerator(resource);

  /** Whether this DRA driver's devices are GPUs. */
  public readonly isGpuDriver = (driver: string | undefined): boolean => driver === NVIDIA.draDriver;

  /** Whether a runtime class gives a pod NVIDIA's container runtime. Kata's classes for GPUs do not. */
  public isNvidiaRuntime(name: string | undefined): boolean {
    const isNamed = this.stacks.some(({ operator }) => operator?.spec.operator?.runtimeClass === name);
    return name !== undefined && (isNamed || isNvidiaRuntimeName(name));
  }

  public gpusOf({ devices }: Pick<PodFacts, 'devices'>): string[] {
    return devices ? Object.keys(devices).filter(this.isGpu) : [];
  }

  /** Those in which the lack of an object means something. A repository shows only the namespaces that it creates. */
  public wholeGpuNamespaces(): string[] {
    return [...this.gpuNamespaces].filter(
      (name) => !this.snapshot.isRepository || this.snapshot.get('Namespace', name),
    );
  }

  public tenantOf(namespace: string): TenantModel | undefined {
    return this.declared && indexOf(this.declared).tenantsByNamespace.get(namespace);
  }

  /** Also true of a removed tenant's namespace, which keeps its label. */
  public isMarkedAsTenant(namespace: string): boolean {
    return Boolean(
      this.tenantOf(namespace) ?? this.snapshot.get('Namespace', namespace)?.metadata.labels?.[LABELS.tenant],
    );
  }

  public poolOf(node: string): PoolModel | undefined {
    return this.poolsByNode.get(node);
  }

  public holds(namespace: string, pool: PoolModel): boolean {
    const tenant = this.tenantOf(namespace);
    if (!this.declared || !tenant) {
      return false;
    }
    const isLent = loansIn(tenant, namespace).some((loan) => loan.pool === pool.name && isInPeriod(loan, this.now));
    return isLent || holdingsOf(this.declared, tenant).some((holding) => holding.pool === pool);
  }

  public isSystem(namespace: string): boolean {
    return !this.isMarkedAsTenant(namespace) && (this.system.has(namespace) || USUAL_SYSTEM_NAMESPACES.test(namespace));
  }

  /** The allocations of NVIDIA's DRA driver, whose pools are named after their nodes. */
  public claimedDevices(): ClaimedDevice[] {
    return this.snapshot.all('ResourceClaim').flatMap(({ metadata: { namespace = 'default', name }, status }) =>
      (this.isSystem(namespace) ? [] : (status?.allocation?.devices?.results ?? []))
        .filter(({ driver }) => this.isGpuDriver(driver))
        .map(({ pool = '', device = '', adminAccess = false }) => ({
          namespace,
          claim: name,
          node: pool,
          device,
          adminAccess,
        })),
    );
  }

  /** A DaemonSet in a GPU namespace is not trusted as a node agent, since it is the easiest way onto every node. */
  private isPlatform({ namespace, workload }: PodFacts): boolean {
    return (
      this.isSystem(namespace) ||
      ((workload.kind === 'DaemonSet' || workload.kind === 'Node') &&
        !this.gpuNamespaces.has(namespace) &&
        !this.isMarkedAsTenant(namespace))
    );
  }

  private findGpuNamespaces(): void {
    const { snapshot } = this;
    const grantsGpus = ([key, amount]: [string, string | number]): boolean =>
      this.isGpu(key.replace(/^(requests|limits)\./, '')) && parseQuantity(amount) > 0;
    const namespaces = new Set([
      ...[...snapshot.pods.values(), ...snapshot.templates]
        .filter((pod) => pod.share || this.gpusOf(pod).length > 0)
        .map(({ namespace }) => namespace),
      ...this.claimedDevices().map(({ namespace }) => namespace),
      ...snapshot
        .all('ResourceQuota')
        .filter(({ spec }) => Object.entries(spec?.hard ?? {}).some(grantsGpus))
        .map(({ metadata }) => metadata.namespace ?? snapshot.unstatedNamespace),
      ...(this.records?.tenants.flatMap((tenant) => tenant.namespaces) ?? []),
    ]);
    [...namespaces]
      .filter((namespace) => namespace && !this.isSystem(namespace))
      .forEach((namespace) => this.gpuNamespaces.add(namespace));
  }

  /** A node belongs to the pool that names it, or else to the one whose labels it has. */
  private assignPools(model: ClusterModel): void {
    const { settings, pools } = model;
    const existing = pools.filter(({ nodes }) => nodes.kind === 'existing');
    for (const { name, labels } of this.snapshot.nodes.values()) {
      const pool =
        indexOf(model).pools.get(labels[poolLabelKey(settings)]) ??
        existing.find((candidate) => hasLabels(labels, poolSelector(settings, candidate)));
      if (pool) {
        this.poolsByNode.set(name, pool);
      }
    }
    for (const pool of pools) {
      namedNodes(pool).forEach((name) => this.poolsByNode.set(name, pool));
    }
  }
}
