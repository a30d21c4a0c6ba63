// Pods against their tenant's grants. A pod's class is fixed, so it can be wrong although a new one like it would be
// admitted.
import { describeRef } from '../../../kube/object';
import { grantOf } from '../../../model/placement';
import { ClusterModel } from '../../../model/types';
import { grantUses, standingOf } from '../../../readings/estate/declared/grants';
import { PodFacts, podRef } from '../../../readings/estate/snapshot/pods';
import { namespaceRef } from '../../../readings/estate/snapshot/snapshot';
import { ClusterView } from '../../../readings/estate/view';
import { AuditFinding, finding } from '../findings';

export function* grantFindings(
  view: ClusterView,
  model: ClusterModel,
  pod: PodFacts,
  fitsSomewhere: (pod: PodFacts) => boolean,
): Iterable<AuditFinding> {
  // Whoever holds a pod back may still place it.
  const standing = pod.isGated ? undefined : standingOf(view, model, pod);
  if (!standing) {
    return;
  }
  const { serving, escaped } = standing;
  if (pod.refusals.length === 0 && !pod.node && serving.length === 0 && !fitsSomewhere(pod)) {
    yield finding(
      'would-strand',
      [podRef(pod)],
      `${describeRef(pod.workload)} waits for a node, and no pool of its tenant can take it as it is`,
      'delete the pod, which holds quota while it waits, and place() the workload again',
    );
  }
  // Also where a pod like it would be refused, since waiving the rule `recount` rests on this finding.
  if (escaped) {
    yield finding(
      'pod-uncounted',
      [podRef(pod)],
      `${describeRef(pod.workload)} is not counted against the quota of pool ${escaped.pool}, ` +
        'so its tenant can take more than its grant there',
      "place the workload again, and replace the pod with one that has the pool's priority class",
    );
  }
}

export function* overGrantFindings(view: ClusterView, model: ClusterModel): Iterable<AuditFinding> {
  for (const { namespace, resource, route, used, granted } of grantUses(view, model)) {
    if (used > granted) {
      const where = route ? ` on ${route.group ? 'group' : 'pool'} ${grantOf(route)}` : '';
      yield finding(
        'would-refuse',
        [namespaceRef(namespace)],
        `some new pods in namespace ${namespace} would be refused: ` +
          `[quota] it uses ${used} ${resource}${where} and is granted ${granted}`,
        'raise the grant, or run fewer pods',
      );
    }
  }
}
