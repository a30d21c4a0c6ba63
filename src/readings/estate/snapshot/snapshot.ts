import { NodeFacts, nodeFacts } from './nodes';
import { podFacts, PodFacts, TemplateFacts } from './pods';
import { allContainers } from '../../../kube/containers';
import { isOfKind } from '../../../kube/decode';
import { copyOrigin, Locator } from '../../../kube/files';
import { distinctKind, Kind, resourceName, Typed } from '../../../kube/kinds';
import { KubeObject, ObjectRef } from '../../../kube/object';
import { identityOf, Malformed, ObjectSet } from '../../../kube/object-set';
import { PodSpec } from '../../../kube/shapes/pods';
import { NvidiaRelease } from '../../../nvidia/chart-values';
import { componentOf, RunningImage } from '../../../nvidia/images';
import { Skipped } from '../../../outcome';
import { Synthesized } from '../../../releases/synthesized';
import { groupBy } from '../../../util/collections';
import { Readiness } from '../declared/readiness';
import { Recreation } from '../declared/recreation';

type KeptWhole = Exclude<Kind, 'Pod' | 'Node'>;

/** What to ask of each object while it is still whole. */
export interface ReadOptions {
  /** An output to compare with. Its policies judge each pod. */
  readonly against?: Synthesized;
  /** Keep the CPU and memory that pods request, in place of their images and what they expose. */
  readonly forCapacity?: boolean;
  /** Sees each well-formed object, but for the pods that have finished. */
  readonly watch?: (object: KubeObject) => void;
}

/** What is known of a cluster. Pods and nodes are reduced as they arrive; an object that arrives twice counts once. */
export class Snapshot {
  public readonly nodes = new Map<string, NodeFacts>();
  public readonly pods = new Map<string, PodFacts>();
  public readonly images: RunningImage[] = [];
  /** The kinds whose objects are all here. */
  public readonly known = new Set<string>();
  /** Why a live cluster did not list a kind. */
  public readonly failures = new Map<string, string>();
  /** What the reader could not make out. */
  public readonly gaps: string[] = [];
  /** Set with `against`. */
  public readonly recreation?: Recreation;
  /** Set where `against` has a control that is not yet enforced. */
  public readonly readiness?: Readiness;

  // These come only from files.
  public readonly templates: TemplateFacts[] = [];
  public readonly releases: NvidiaRelease[] = [];
  /** Configs in a file of their own or in a patch. */
  public readonly looseConfigs: Array<Typed<'ConfigMap'>> = [];
  public readonly skipped: Skipped[] = [];
  /** Signs that a kind was dumped only in part. */
  public readonly holes: string[] = [];
  /** A kustomization that was not built changes something about GPUs. */
  public isPatched = false;

  /** All but the pods and the nodes. */
  private readonly whole = new ObjectSet();

  /** A repository has workloads and settings, but no nodes and no pods. */
  constructor(
    private readonly options: ReadOptions = {},
    public readonly isRepository = false,
  ) {
    const { against } = options;
    this.recreation = against && new Recreation(against);
    this.readiness = against && Readiness.of(against);
  }

  /** That of an object which states none. In a repository it depends on how the file is applied. */
  public get unstatedNamespace(): string {
    return this.isRepository ? '' : 'default';
  }

  /** Objects that are here, but that `all` and `get` do not give. */
  public get malformed(): Malformed[] {
    return [...this.whole.malformed.values()];
  }

  /** A pod or a node must have been decoded, or come from an API server. */
  public add(object: KubeObject): void {
    if (isOfKind(object, 'Pod')) {
      this.addPod(object);
    } else if (isOfKind(object, 'Node')) {
      this.nodes.set(object.metadata.name, nodeFacts(object));
      this.options.watch?.(object);
    } else {
      this.addWhole(withoutManagedFields(object));
    }
  }

  /** All but the pods and the nodes, a kind at a time. */
  public objects(): KubeObject[] {
    return [...groupBy(this.whole.byIdentity.values(), distinctKind).values()].flat();
  }

  public all<K extends KeptWhole>(kind: K): Array<Typed<K>> {
    return this.whole.ofKind(kind);
  }

  /** With those that a later object of the same name has replaced in a repository, which may serve several clusters. */
  public everyCopy<K extends KeptWhole>(kind: K): Array<Typed<K>> {
    const replaced = this.isRepository ? this.whole.replaced : [];
    return [...this.all(kind), ...replaced.filter((object) => isOfKind(object, kind))];
  }

  public inNamespace<K extends KeptWhole>(kind: K, namespace: string): Array<Typed<K>> {
    const unstated = namespace === this.unstatedNamespace ? this.whole.inNamespace(kind, undefined) : [];
    return [...this.whole.inNamespace(kind, namespace), ...unstated];
  }

  public get<K extends KeptWhole>(kind: K, name: string, namespace?: string): Typed<K> | undefined {
    return this.whole.get(kind, name, namespace);
  }

  /** For a kind that is not `known`. */
  public whyUnknown(kind: Kind): string {
    return (
      this.failures.get(kind) ??
      `the dump has no ${kind}; add ${resourceName(kind)} to it, or pass --none ${kind} if the cluster has none`
    );
  }

  public noteImages(spec: PodSpec, workload: ObjectRef, locate?: Locator): void {
    for (const { image = '' } of allContainers(spec)) {
      const found = componentOf(image);
      if (found) {
        this.images.push({ ...found, workload, locate });
      }
    }
  }

  private addPod(pod: KubeObject & Typed<'Pod'>): void {
    if (pod.status?.phase === 'Succeeded' || pod.status?.phase === 'Failed') {
      return;
    }
    const { forCapacity } = this.options;
    const facts = podFacts(pod, this.recreation, forCapacity);
    this.pods.set(`${facts.namespace}/${facts.name}`, facts);
    if (!forCapacity) {
      this.noteImages(pod.spec ?? {}, facts.workload);
    }
    this.readiness?.note(pod);
    this.options.watch?.(pod);
  }

  private addWhole(object: KubeObject): void {
    this.whole.add(object);
    const identity = identityOf(object);
    if (!this.whole.malformed.has(identity)) {
      this.options.watch?.(this.whole.byIdentity.get(identity) ?? object);
    }
  }
}

function withoutManagedFields(object: KubeObject): KubeObject {
  if (!object.metadata.managedFields) {
    return object;
  }
  const copy = { ...object, metadata: { ...object.metadata, managedFields: undefined } };
  copyOrigin(object, copy);
  return copy;
}

export const namespaceRef = (name: string): ObjectRef => ({ kind: 'Namespace', name });
