import { pinPoolRule } from '../../../admission/rules/pin-pool';
import { Refusal } from '../../../workloads/admit';
import { PodFacts } from '../snapshot/pods';
import { ClusterView } from '../view';

/** Admission suggests the tenant's usual pool, since it does not know that the pod has chosen another. */
export function advised(view: ClusterView, { namespace, node }: PodFacts, refusal: Refusal): Refusal {
  const pool = refusal.rule === pinPoolRule.id ? view.poolOf(node ?? '') : undefined;
  const message = `[${refusal.rule}] it selects no granted pool; it runs on pool ${pool?.name}, so place it there`;
  return pool && view.holds(namespace, pool) ? { ...refusal, message } : refusal;
}
