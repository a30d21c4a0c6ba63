// What runs now against what the declaration lets run.
import { grantFindings, overGrantFindings } from './pod-grants';
import { groupBy } from '../../../model/collections';
import { nodeLabels, nodeTaints } from '../../../model/membership';
import { ClusterModel, PoolModel } from '../../../model/types';
import { unitsOf } from '../../../model/units';
import { Refusal } from '../../admit';
import { describeTaint } from '../../node-setup';
import { describeRef, ObjectRef, refOf } from '../../references';
import { repelling, selects, steeringOf, untolerated } from '../../scheduling';
import { AuditFinding, finding } from '../findings';
import { PodFacts } from '../snapshot/pods';
import { NodeFacts, nodeRef, podRef } from '../snapshot/snapshot';
import { ClusterView } from '../view';

function refusal(workload: ObjectRef, object: ObjectRef, refusals: readonly Refusal[]): AuditFinding {
  return finding('would-refuse', [object], `new pods of ${describeRef(workload)} would be refused: ${[...new Set(refusals.map(({ message }) => message))].join('; ')}`,
    'change the workload (tenant.place() places it on a pool), allow the exception on its tenant, or delay enforcement with the adoption prop');
}

export function* podFindings(view: ClusterView, model: ClusterModel): Iterable<AuditFinding> {
  const future = futureNodes(view, model);
  const elsewhere = new Map<string, boolean>();
  const fitsSomewhere = (pod: PodFacts): boolean => {
    const key = JSON.stringify([pod.tolerations, pod.selector, pod.terms, view.gpusOf(pod)]);
    const verdict = elsewhere.get(key) ?? [...future.values()].some((node) => fits(view, pod, node));
    elsewhere.set(key, verdict);
    return verdict;
  };
  const userPods = new Set(view.userPods);

  // A DaemonSet is judged by its template.
  for (const pod of [...view.snapshot.pods.values()].filter(({ workload }) => workload.kind !== 'Node')) {
    const isDaemon = pod.workload.kind === 'DaemonSet';
    const pool = view.poolOf(pod.node ?? '');
    const node = future.get(pod.node ?? '');
    if (pod.refusals.length > 0 && !isDaemon) {
      yield refusal(pod.workload, podRef(pod), pod.refusals);
    }
    if (pod.refusals.length === 0) {
      yield* grantFindings(view, model, pod, fitsSomewhere);
    }
    if (!pool || !node) {
      continue;
    }
    if (userPods.has(pod) && !view.holds(pod.namespace, pool) && (pool.tainted || view.gpusOf(pod).length > 0)) {
      yield finding('foreign-pod', [podRef(pod), nodeRef(node)], `${describeRef(pod.workload)} runs on pool ${pool.name}, which its namespace does not hold`,
        'drain or delete the pods, since a taint moves none that already run; or grant the pool');
    }
    if (!isDaemon && pod.refusals.length === 0 && !fits(view, pod, node) && !fitsSomewhere(pod)) {
      yield finding('would-strand', [podRef(pod), nodeRef(node)], `new pods of ${describeRef(pod.workload)} would find no node once pool ${pool.name} is as declared`,
        'declare its namespace as a tenant with a grant and place() it, or leave it a node outside the pools');
    }
  }
  yield* overGrantFindings(view, model);
}

/** Each node with the labels, taints and GPUs that the declaration gives it. */
function futureNodes(view: ClusterView, { settings }: ClusterModel): Map<string, NodeFacts> {
  const asDeclared = (node: NodeFacts, pool: PoolModel): NodeFacts => ({
    ...node,
    labels: { ...node.labels, ...nodeLabels(settings, pool) },
    guards: [...node.guards, ...repelling(nodeTaints(settings, pool))],
    capacity: Object.fromEntries(unitsOf(pool).map(({ resource, perNode }) => [resource, perNode])),
  });
  return new Map([...view.snapshot.nodes].map(([name, node]) => {
    const pool = view.poolOf(name);
    return [name, pool ? asDeclared(node, pool) : node];
  }));
}

function fits(view: ClusterView, pod: PodFacts, node: NodeFacts): boolean {
  return view.gpusOf(pod).every((resource) => resource in node.capacity) && untolerated(pod, node.guards).length === 0 && selects(pod, node);
}

export function* daemonSetFindings(view: ClusterView, model: ClusterModel): Iterable<AuditFinding> {
  const { snapshot } = view;
  const daemons = groupBy([...snapshot.pods.values()].filter(({ workload }) => workload.kind === 'DaemonSet'), ({ workload }) => describeRef(workload));
  const poolNodes = [...futureNodes(view, model).values()].filter(({ name }) => view.poolOf(name));
  for (const daemonSet of snapshot.all('DaemonSet')) {
    const ref = refOf(daemonSet);
    const { namespace = 'default' } = ref;
    const template = daemonSet.spec?.template ?? {};
    const metadata = { ...template.metadata, ownerReferences: [ref] };
    const refusals = snapshot.judge?.(namespace, { ...template, metadata }, Boolean(template.spec?.nodeName)) ?? [];
    if (refusals.length > 0) {
      yield refusal(ref, ref, refusals);
    }
    const steering = steeringOf(template.spec ?? {});
    const runsOn = new Set(daemons.get(describeRef(ref))?.map(({ node }) => node));
    // A tenant's DaemonSet has no business on the pools of others.
    for (const future of view.isMarkedAsTenant(namespace) ? [] : poolNodes) {
      const now = snapshot.nodes.get(future.name) ?? future;
      const barring = untolerated(steering, future.guards);
      if (barring.length > 0 && (runsOn.has(now.name) || (untolerated(steering, now.guards).length === 0 && selects(steering, now)))) {
        yield finding('would-strand', [ref, nodeRef(now)], `${describeRef(ref)} would start no more pods on nodes tainted ${[...new Set(barring.map(describeTaint))].join(', ')}`,
          namespace === view.stack.namespace ? 'upgrade the GPU Operator with operatorValues first' : `if it must run there, have it tolerate ${barring[0].key} with operator Exists`);
      } else if (barring.length > 0 && selects(steering, future)) {
        yield finding('agent-misses-pools', [ref, nodeRef(now)], `${describeRef(ref)} does not run on the nodes of the pools that it does not tolerate`,
          `if it is a node agent, such as a log shipper, have it tolerate ${barring[0].key} with operator Exists`);
      }
    }
  }
}
