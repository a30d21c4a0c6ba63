// What runs now against what the declaration lets run.
import { grantFindings, overGrantFindings } from './pod-grants';
import { describeRef, ObjectRef, refOf } from '../../../kube/object';
import { selects, steeringOf } from '../../../kube/scheduling';
import { describeTaint, untolerated } from '../../../kube/taints';
import { ClusterModel } from '../../../model/types';
import { advised } from '../../../readings/estate/declared/advice';
import { fits, futureNodes } from '../../../readings/estate/declared/nodes';
import { describeStray, Stray, straysIn } from '../../../readings/estate/declared/strays';
import { nodeRef } from '../../../readings/estate/snapshot/nodes';
import { PodFacts, podRef } from '../../../readings/estate/snapshot/pods';
import { ClusterView } from '../../../readings/estate/view';
import { groupBy } from '../../../util/collections';
import { Refusal } from '../../../workloads/admit';
import { AuditFinding, finding, findingOnEach } from '../findings';

function refusal(workload: ObjectRef, object: ObjectRef, refusals: readonly Refusal[]): AuditFinding {
  const reasons = [...new Set(refusals.map(({ message }) => message))].join('; ');
  return findingOnEach('would-refuse', [object], describeRef(workload), {
    say: (workloads) => `new pods of ${workloads} would be refused: ${reasons}`,
    fix:
      'change the workload (tenant.place() places it on a pool), allow the exception on its tenant, ' +
      'or delay enforcement with the adoption prop',
  });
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

  // A DaemonSet is judged by its template.
  for (const pod of [...view.snapshot.pods.values()].filter(({ workload }) => workload.kind !== 'Node')) {
    const isDaemon = pod.workload.kind === 'DaemonSet';
    const pool = view.poolOf(pod.node ?? '');
    const node = future.get(pod.node ?? '');
    if (pod.refusals.length > 0 && !isDaemon) {
      yield refusal(
        pod.workload,
        podRef(pod),
        pod.refusals.map((one) => advised(view, pod, one)),
      );
    }
    yield* grantFindings(view, model, pod, fitsSomewhere);
    if (!pool || !node) {
      continue;
    }
    if (!isDaemon && pod.refusals.length === 0 && !fits(view, pod, node) && !fitsSomewhere(pod)) {
      yield findingOnEach('would-strand', [podRef(pod), nodeRef(node)], describeRef(pod.workload), {
        say: (workloads) => `new pods of ${workloads} would find no node once pool ${pool.name} is as declared`,
        fix: 'declare its namespace as a tenant with a grant and place() it, or leave it a node outside the pools',
      });
    }
  }
  yield* [...straysIn(view, model)].map(strayFinding);
  yield* overGrantFindings(view, model);
}

function strayFinding(stray: Stray): AuditFinding {
  const { pod, pool } = stray;
  return finding(
    'foreign-pod',
    [podRef(pod), ...(pod.node ? [nodeRef({ name: pod.node })] : [])],
    `${describeRef(pod.workload)} ${describeStray(stray)}`,
    pool
      ? 'drain or delete the pods, since a taint moves none that already run; or grant the pool'
      : 'place() the workload on a granted pool, and delete the pods',
  );
}

export function* daemonSetFindings(view: ClusterView, model: ClusterModel): Iterable<AuditFinding> {
  const { snapshot } = view;
  const daemons = groupBy(
    [...snapshot.pods.values()].filter(({ workload }) => workload.kind === 'DaemonSet'),
    ({ workload }) => describeRef(workload),
  );
  const poolNodes = [...futureNodes(view, model).values()].filter(({ name }) => view.poolOf(name));
  for (const daemonSet of snapshot.all('DaemonSet')) {
    const ref = refOf(daemonSet);
    const { namespace = 'default' } = ref;
    const refusals = snapshot.recreation?.refusalsOfDaemonSet(daemonSet) ?? [];
    if (refusals.length > 0) {
      yield refusal(ref, ref, refusals);
    }
    const steering = steeringOf(daemonSet.spec?.template?.spec ?? {});
    const runsOn = new Set(daemons.get(describeRef(ref))?.map(({ node }) => node));
    // A tenant's DaemonSet has no business on the pools of others.
    for (const future of view.isMarkedAsTenant(namespace) ? [] : poolNodes) {
      const now = snapshot.nodes.get(future.name) ?? future;
      const barring = untolerated(steering, future.guards);
      const landsThere = (): boolean => untolerated(steering, now.guards).length === 0 && selects(steering, now);
      if (barring.length > 0 && (runsOn.has(now.name) || landsThere())) {
        yield finding(
          'would-strand',
          [ref, nodeRef(now)],
          `${describeRef(ref)} would start no more pods on nodes tainted ` +
            `${[...new Set(barring.map(describeTaint))].join(', ')}`,
          namespace === view.stack.namespace
            ? 'upgrade the GPU Operator with operatorValues first'
            : `if it must run there, have it tolerate ${barring[0].key} with operator Exists`,
        );
      } else if (barring.length > 0 && selects(steering, future)) {
        yield finding(
          'agent-misses-pools',
          [ref, nodeRef(now)],
          `${describeRef(ref)} does not run on the nodes of the pools that it does not tolerate`,
          `if it is a node agent, such as a log shipper, have it tolerate ${barring[0].key} with operator Exists`,
        );
      }
    }
  }
}
