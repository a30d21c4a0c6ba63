import { allContainers, Judge, PodFacts, podFacts } from './pods';
import { FileLocation, KubeObject, locateBy, locationOf, Locator } from '../../../files';
import { groupOf } from '../../../model/kube-object';
import { parseQuantity } from '../../../model/quantity';
import { Counts, Labels } from '../../../model/types';
import { NvidiaComponent } from '../../../model/versions';
import { Kind, kindOf } from '../../live/kinds';
import { Skipped } from '../../outcome';
import { ObjectRef } from '../../references';
import { repelling } from '../../scheduling';
import { NodeTaint, PodSpec, Typed } from '../../shapes';
import { Registration, registrationOf } from '../schemes';

export interface NodeFacts {
  readonly name: string;
  readonly labels: Labels;
  readonly taints: readonly NodeTaint[];
  /** The taints that reserve it. */
  readonly guards: readonly NodeTaint[];
  /** Its extended resources, healthy or not. */
  readonly capacity: Counts;
  /** Those of which it can allocate none. */
  readonly unavailable: readonly string[];
  readonly registration?: Registration;
  /** Whether a kubelet has reported a container runtime, as it does on every node that can run a pod. */
  readonly hasRuntime: boolean;
}

/** The pods that a workload in a file would make. */
export interface TemplateFacts extends PodFacts {
  /** From the top of the pod. */
  readonly locate: Locator;
  /** Why the API server would refuse its request for GPUs. */
  readonly refusedRequest?: string;
  /** It is read from the values of a chart that was not rendered. */
  readonly isGuess?: boolean;
}

/** A Helm chart that a repository installs. */
export interface Release {
  readonly chart: 'operator' | 'plugin' | 'other';
  readonly chartName: string;
  readonly ref: ObjectRef;
  readonly version: string;
  readonly namespace?: string;
  /** `locationOf` knows them. */
  readonly values: Record<string, unknown>;
  /** Some of its values are elsewhere. */
  readonly isPartial: boolean;
}

export interface RunningImage {
  readonly component: NvidiaComponent;
  readonly version: string;
  /** The version names a line of releases, of which the newest runs. */
  readonly isLine?: boolean;
  readonly workload: ObjectRef;
  readonly location?: FileLocation;
}

type KeptWhole = Exclude<Kind, 'Pod' | 'Node'>;

const NVIDIA_IMAGE = /(?:^|\/)(gpu-operator|container-toolkit)(?::([^@]+))?(?:@(.*))?$/;

/** What is known of a cluster. Pods and nodes are reduced as they arrive; an object that arrives twice counts once. */
export class Snapshot {
  public readonly nodes = new Map<string, NodeFacts>();
  public readonly pods = new Map<string, PodFacts>();
  public readonly images: RunningImage[] = [];
  /** The kinds whose objects are all here. */
  public readonly known = new Set<string>();
  /** The rest comes only from files. */
  public readonly templates: TemplateFacts[] = [];
  public readonly releases: Release[] = [];
  /** Configs in a file of their own or in a patch. */
  public readonly looseConfigs: Array<Typed<'ConfigMap'>> = [];
  public readonly skipped: Skipped[] = [];
  /** What the reader could not make out. */
  public readonly gaps: string[] = [];
  /** A kustomization that was not built changes something about GPUs. */
  public isPatched = false;
  private readonly whole = new Map<string, Map<string, KubeObject>>();
  private readonly replaced: KubeObject[] = [];

  /** A repository has workloads and settings, but no nodes and no pods. */
  constructor(public readonly judge?: Judge, public readonly isRepository = false) {}

  /** That of an object which states none. In a repository it depends on how the file is applied. */
  public get unstatedNamespace(): string {
    return this.isRepository ? '' : 'default';
  }

  public add(object: KubeObject): void {
    const kind = kindOf(object);
    const { name, namespace = '', labels = {}, annotations = {}, managedFields } = object.metadata;
    if (kind === 'Pod') {
      this.addPod(object as Typed<'Pod'>);
    } else if (kind === 'Node') {
      const { spec: { taints = [] } = {}, status } = object as Typed<'Node'>;
      const extended = Object.entries(status?.capacity ?? status?.allocatable ?? {}).filter(([resource]) => resource.includes('/'));
      const capacity = Object.fromEntries(extended.map(([resource, amount]) => [resource, parseQuantity(amount)] as const).filter(([, amount]) => amount > 0));
      this.nodes.set(name, {
        name,
        labels,
        taints,
        guards: repelling(taints),
        capacity,
        unavailable: Object.keys(capacity).filter((resource) => parseQuantity(status?.allocatable?.[resource] ?? 1) === 0),
        registration: registrationOf(annotations),
        hasRuntime: Boolean(status?.nodeInfo?.containerRuntimeVersion),
      });
    } else {
      // Another project's kind may have the name of one that the checks read.
      const key = kind ?? `${object.kind} of ${groupOf(object)}`;
      const objects = this.whole.get(key) ?? new Map<string, KubeObject>();
      const earlier = objects.get(`${namespace}/${name}`);
      if (earlier && this.isRepository) {
        this.replaced.push(earlier);
      }
      this.whole.set(key, objects.set(`${namespace}/${name}`, managedFields ? withoutManagedFields(object) : object));
    }
  }

  /** With those that a later object of the same name has replaced in a repository. */
  public everyCopy<K extends KeptWhole>(kind: K): Array<Typed<K>> {
    return [...this.all(kind), ...this.replaced.filter((object) => kindOf(object) === kind) as unknown as Array<Typed<K>>];
  }

  /** All but the pods and the nodes. */
  public objects(): KubeObject[] {
    return [...this.whole.values()].flatMap((objects) => [...objects.values()]);
  }

  public all<K extends KeptWhole>(kind: K): Array<Typed<K>> {
    return [...this.whole.get(kind)?.values() ?? []] as unknown as Array<Typed<K>>;
  }

  public get<K extends KeptWhole>(kind: K, name: string, namespace = ''): Typed<K> | undefined {
    return this.whole.get(kind)?.get(`${namespace}/${name}`) as Typed<K> | undefined;
  }

  private addPod(pod: Typed<'Pod'>): void {
    if (pod.status?.phase === 'Succeeded' || pod.status?.phase === 'Failed') {
      return;
    }
    const facts = podFacts(pod, this.judge);
    this.pods.set(`${facts.namespace}/${facts.name}`, facts);
    this.noteImages(pod.spec ?? {}, facts.workload);
  }

  public noteImages(spec: PodSpec, workload: ObjectRef, location?: FileLocation): void {
    for (const { image = '' } of allContainers(spec)) {
      // Another vendor's operator has the same name and other version numbers.
      const [, name, tag, digest] = (!/rocm|amd/.test(image) && NVIDIA_IMAGE.exec(image)) || [];
      if (name) {
        this.images.push({
          component: name === 'gpu-operator' ? 'operator' : 'toolkit',
          version: tag ?? digest ?? 'latest',
          workload,
          location,
        });
      }
    }
  }
}

function withoutManagedFields(object: KubeObject): KubeObject {
  const copy = { ...object, metadata: { ...object.metadata, managedFields: undefined } };
  return locationOf(object) ? locateBy(copy, (field) => locationOf(object, field)) : copy;
}

export const nodeRef = ({ name }: { readonly name: string }): ObjectRef => ({ kind: 'Node', name });
export const namespaceRef = (name: string): ObjectRef => ({ kind: 'Namespace', name });
export const podRef = ({ namespace, name }: PodFacts): ObjectRef => ({ kind: 'Pod', namespace, name });
