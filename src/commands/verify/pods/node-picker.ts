// A pod cannot ask the scheduler not to preempt for it. But the scheduler evicts only pods of lower priority, so ours
// are restricted to nodes that run none.
import { PodError } from './pod-error';
import { Api } from '../../../kube/live/kubectl';
import { listAll, UNFINISHED } from '../../../kube/live/list';
import { KubeObject } from '../../../kube/object';
import { devicesOf } from '../../../kube/pod-use';
import { parseQuantity } from '../../../kube/quantity';
import { selects, steeringOf } from '../../../kube/scheduling';
import { NodeTaint } from '../../../kube/shapes/common';
import { PodSpec } from '../../../kube/shapes/pods';
import { untolerated } from '../../../kube/taints';
import { LABELS } from '../../../model/names';

interface Node extends KubeObject {
  readonly spec?: { readonly unschedulable?: boolean; readonly taints?: readonly NodeTaint[] };
  readonly status?: {
    readonly allocatable?: Readonly<Record<string, string>>;
    readonly conditions?: ReadonlyArray<{ readonly type: string; readonly status: string }>;
  };
}

type AdmittedSpec = PodSpec & { readonly priority?: number };

/** What others run on a node. */
interface Load {
  readonly lowestPriority: number;
  /** Extended resources, and `pods`. */
  readonly used: ReadonlyMap<string, number>;
}

export interface Wish {
  /** Room for this many pods like it; 1 by default. */
  readonly copies?: number;
  /** How many nodes to return at most; 1 by default. */
  readonly most?: number;
  readonly only?: string;
}

export class NodePicker {
  private nodes?: Promise<Node[]>;
  private readonly lastSeen = new Map<string, Load>();
  private readonly reading = new Map<string, Promise<Load>>();

  constructor(
    private readonly api: Api,
    private readonly run: string,
  ) {}

  /** Nodes that have room for the pod, as admission left it. Throws, with the reason, if there is none. */
  public async pick(admitted: KubeObject, where: string, { copies = 1, most = 1, only }: Wish = {}): Promise<string[]> {
    const spec = admitted.spec as AdmittedSpec;
    this.nodes ??= listAll(this.api, 'Node') as Promise<Node[]>;
    const candidates = (await this.nodes).filter(
      (node) => (only ?? node.metadata.name) === node.metadata.name && takes(node, spec),
    );
    if (candidates.length === 0) {
      throw new PodError(`no ready node ${where} takes its pod`);
    }

    const picked: string[] = [];
    const obstacles = new Set<string>();
    for (const node of candidates) {
      const { name } = node.metadata;
      const known = this.lastSeen.get(name);
      // A node that was found busy is remembered. Any other node is checked again each time.
      const obstacle =
        (known && obstacleOn(node, known, spec, copies)) ?? obstacleOn(node, await this.loadOf(name), spec, copies);
      if (obstacle) {
        obstacles.add(obstacle);
      } else if (picked.push(name) === most) {
        break;
      }
    }
    if (picked.length === 0) {
      throw new PodError(`${only ? `node ${only}` : `every node ${where}`} ${[...obstacles].join(' or ')}`);
    }
    return picked;
  }

  private loadOf(node: string): Promise<Load> {
    const load = this.reading.get(node) ?? this.read(node).finally(() => this.reading.delete(node));
    this.reading.set(node, load);
    return load;
  }

  private async read(node: string): Promise<Load> {
    const fieldSelector = `spec.nodeName=${node},${UNFINISHED}`;
    const pods = await listAll(this.api, 'Pod', { fieldSelector, labelSelector: `${LABELS.verifyRun}!=${this.run}` });
    const specs = pods.map(({ spec }) => spec as AdmittedSpec);
    const used = new Map([['pods', specs.length]]);
    for (const [resource, count] of specs.flatMap((spec) => Object.entries(devicesOf(spec) ?? {}))) {
      used.set(resource, (used.get(resource) ?? 0) + count);
    }
    const load = { lowestPriority: Math.min(...specs.map(({ priority = 0 }) => priority)), used };
    this.lastSeen.set(node, load);
    return load;
  }
}

function takes({ metadata: { name, labels = {} }, spec: node, status }: Node, pod: AdmittedSpec): boolean {
  const steering = steeringOf(pod);
  const taints = (node?.taints ?? []).filter(({ effect }) => effect !== 'PreferNoSchedule');
  const isReady = status?.conditions?.some((condition) => condition.type === 'Ready' && condition.status === 'True');
  return (
    Boolean(isReady) &&
    !node?.unschedulable &&
    labels['kubernetes.io/os'] !== 'windows' &&
    selects(steering, { name, labels }) &&
    untolerated(steering, taints).length === 0
  );
}

function obstacleOn(
  { status }: Node,
  { lowestPriority, used }: Load,
  pod: AdmittedSpec,
  copies: number,
): string | undefined {
  for (const [resource, count] of Object.entries({ ...devicesOf(pod), pods: 1 })) {
    const offered = parseQuantity(status?.allocatable?.[resource] ?? 0);
    if (offered === 0) {
      return `offers no ${resource}`;
    }
    if (offered - (used.get(resource) ?? 0) < count * copies) {
      return resource === 'pods' ? 'has no room for another pod' : `has no free ${resource}`;
    }
  }
  return lowestPriority < (pod.priority ?? 0) ? 'runs a pod of lower priority, which could be preempted' : undefined;
}
