import { allContainers, Judge, PodFacts, podFacts } from './pods';
import { repelling } from './scheduling';
import { KubeObject } from '../../../files';
import { parseQuantity } from '../../../model/quantity';
import { Counts, Labels } from '../../../model/types';
import { NvidiaComponent } from '../../../model/versions';
import { Kind, kindOf } from '../../live/kinds';
import { groupOf } from '../../objects';
import { ObjectRef } from '../../references';
import { NodeTaint, Typed } from '../../shapes';

export interface NodeFacts {
  readonly name: string;
  readonly labels: Labels;
  readonly taints: readonly NodeTaint[];
  /** The taints that reserve it. */
  readonly guards: readonly NodeTaint[];
  /** Its extended resources, healthy or not. */
  readonly capacity: Counts;
}

export interface RunningImage {
  readonly component: NvidiaComponent;
  readonly version: string;
  readonly workload: ObjectRef;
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
  private readonly whole = new Map<string, Map<string, KubeObject>>();

  constructor(public readonly judge?: Judge) {}

  public add(object: KubeObject): void {
    const kind = kindOf(object);
    const { name, namespace = '', labels = {} } = object.metadata;
    if (kind === 'Pod') {
      this.addPod(object as Typed<'Pod'>);
    } else if (kind === 'Node') {
      const { spec: { taints = [] } = {}, status } = object as Typed<'Node'>;
      const extended = Object.entries(status?.capacity ?? status?.allocatable ?? {}).filter(([resource]) => resource.includes('/'));
      const capacity = Object.fromEntries(extended.map(([resource, amount]) => [resource, parseQuantity(amount)] as const).filter(([, amount]) => amount > 0));
      this.nodes.set(name, { name, labels, taints, guards: repelling(taints), capacity });
    } else {
      // Another project's kind may have the name of one that the checks read.
      const key = kind ?? `${object.kind} of ${groupOf(object)}`;
      const objects = this.whole.get(key) ?? new Map<string, KubeObject>();
      this.whole.set(key, objects.set(`${namespace}/${name}`, { ...object, metadata: { ...object.metadata, managedFields: undefined } }));
    }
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
    for (const { image = '' } of allContainers(pod.spec ?? {})) {
      // Another vendor's operator has the same name and other version numbers.
      const [, name, tag, digest] = (!/rocm|amd/.test(image) && NVIDIA_IMAGE.exec(image)) || [];
      if (name) {
        this.images.push({ component: name === 'gpu-operator' ? 'operator' : 'toolkit', version: tag ?? digest ?? 'latest', workload: facts.workload });
      }
    }
  }
}

export const nodeRef = ({ name }: { readonly name: string }): ObjectRef => ({ kind: 'Node', name });
export const namespaceRef = (name: string): ObjectRef => ({ kind: 'Namespace', name });
export const podRef = ({ namespace, name }: PodFacts): ObjectRef => ({ kind: 'Pod', namespace, name });
