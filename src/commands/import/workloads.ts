// What workloads show beyond the running pods' requests: who is idle, and what no prop could let through.
import { VENDORS } from '../../hardware/vendors';
import { allContainers } from '../../kube/containers';
import { isOfKind } from '../../kube/decode';
import { Kind, kindOf, Typed } from '../../kube/kinds';
import { describeRef, KubeObject, ObjectRef, refOf } from '../../kube/object';
import { podSecurityBreach } from '../../kube/pod-security';
import { POD_SECURITY } from '../../kube/pod-security-levels';
import { isWorkload, podTemplatesOf } from '../../kube/pod-templates';
import { devicesOf } from '../../kube/pod-use';
import { OWNERS } from '../../kube/shapes/common';
import { Container, TEMPLATE } from '../../kube/shapes/pods';
import { Misfit, shaped } from '../../kube/shapes/shape';
import { GRANTABLE_CAPABILITIES } from '../../model/pod-limits';
import { VISIBLE_DEVICES } from '../../nvidia/device-injection';
import { PodFacts, podFacts } from '../../readings/estate/snapshot/pods';
import { sortedUnique } from '../../util/collections';

/** Those whose objects can wait without a pod. Kueue's Workload speaks for the custom kinds in a queue. */
export const IDLING_KINDS: readonly Kind[] = ['Deployment', 'StatefulSet', 'Job', 'CronJob', 'Workload'];

const STATE = {
  metadata: { ownerReferences: OWNERS },
  spec: { suspend: 'flag', replicas: 'number', runPolicy: { suspend: 'flag' } },
  status: { admission: {}, conditions: [{ type: 'text', status: 'text' }] },
} as const;

function isIdle(object: KubeObject): boolean {
  const state = shaped(object, STATE);
  if (state instanceof Misfit || kindOf(object) === 'ReplicaSet') {
    return false;
  }
  const { metadata, spec, status } = state;
  const isOver = status?.conditions?.some(
    ({ type = '', status: is }) => ['Complete', 'Finished', 'Failed'].includes(type) && is === 'True',
  );
  // A Job speaks for itself.
  const isQueued =
    kindOf(object) === 'Workload' && !status?.admission && metadata?.ownerReferences?.[0]?.kind !== 'Job';
  const waits = spec?.suspend || spec?.runPolicy?.suspend || spec?.replicas === 0 || kindOf(object) === 'CronJob';
  return !isOver && Boolean(isQueued || waits);
}

/** The pods that a workload would make once it is resumed, scaled up or due. */
export function idlePodsOf(object: KubeObject): Array<{ pod: KubeObject & Typed<'Pod'>; count: number }> {
  const isQueued = isOfKind(object, 'Workload');
  if (!(isQueued || isWorkload(object)) || kindOf(object) === 'Pod' || !isIdle(object)) {
    return [];
  }
  const sets = isQueued
    ? (object.spec?.podSets ?? []).map(({ template, count }) => ({ template, replicas: count }))
    : podTemplatesOf(object);
  const { kind, name } = { ...refOf(object), ...(isQueued && object.metadata.ownerReferences?.[0]) };
  return sets.flatMap(({ template, replicas = 1 }) => {
    const read = shaped(template ?? {}, TEMPLATE);
    if (read instanceof Misfit) {
      return [];
    }
    const { namespace } = object.metadata;
    const metadata = { ...read.metadata, name, namespace, ownerReferences: [{ kind, name, controller: true }] };
    return [{ pod: { apiVersion: 'v1', kind: 'Pod', metadata, spec: read.spec }, count: Math.max(1, replicas) }];
  });
}

/** All the pods of one idle template, as one. */
export function idleFacts(pod: Typed<'Pod'>, count: number): PodFacts {
  const facts = podFacts(pod);
  const devices =
    facts.devices && Object.entries(facts.devices).map(([resource, amount]) => [resource, amount * count]);
  return { ...facts, node: undefined, devices: devices && Object.fromEntries(devices) };
}

const BASELINE = { [POD_SECURITY.enforce]: 'baseline' };
/** Later releases only allow more. */
const ANY_VERSION = '1.30';

function withoutGrantable(container: Container): Container {
  const { securityContext } = container;
  const add = securityContext?.capabilities?.add?.filter((name) => !GRANTABLE_CAPABILITIES.includes(name));
  return add ? { ...container, securityContext: { ...securityContext, capabilities: { add } } } : container;
}

/** The workloads that are refused under enforcement, whatever their tenant is allowed. */
export class Hopeless {
  private readonly byNamespace = new Map<string, Map<string, string>>();

  public add(pod: Typed<'Pod'>): void {
    const { metadata, spec = {} } = pod;
    const [containers, initContainers] = [spec.containers, spec.initContainers].map((some) =>
      some?.map(withoutGrantable),
    );
    const allowed = { metadata, spec: { ...spec, containers, initContainers } };
    const faults = podSecurityBreach(allowed, BASELINE, 'enforce', ANY_VERSION)?.faults ?? [];
    const reasons = faults.map(({ what, container }) => (container ? `${what} in container ${container}` : what));
    const variables = allContainers(spec).flatMap(({ env = [] }) => env.map(({ name = '' }) => name));
    const requested = devicesOf(spec) ?? {};
    // Admission refuses these only where a pool has the vendor's cards, as it will for a pod that asks for one.
    for (const { variablePrefixes } of VENDORS.filter(({ resource }) => resource in requested)) {
      reasons.push(...variables.filter((name) => variablePrefixes.some((prefix) => name.startsWith(prefix))));
    }
    const mayNameDevices = variables.includes(VISIBLE_DEVICES);
    if (reasons.length === 0 && !mayNameDevices) {
      return;
    }
    const { namespace, workload, exposures } = podFacts(pod);
    const all = [...reasons, ...(exposures.some(({ via }) => via === 'variable') ? [VISIBLE_DEVICES] : [])];
    if (all.length > 0) {
      this.note(namespace, workload, sortedUnique(all).join(', '));
    }
  }

  /** A line for each. */
  public in(namespace: string): string[] {
    return [...(this.byNamespace.get(namespace) ?? [])]
      .map(([workload, why]) => `${workload}: it can never pass enforcement, since no prop allows ${why}; change it`)
      .sort();
  }

  private note(namespace: string, workload: ObjectRef, why: string): void {
    const known = this.byNamespace.get(namespace) ?? new Map<string, string>();
    this.byNamespace.set(namespace, known.set(describeRef(workload), why));
  }
}
