// Pods that are where the declaration does not let them be. Admission moves no pod that has its node.
import { untolerated } from '../../../kube/taints';
import { isConfined } from '../../../model/holdings';
import { guardTaint, poolSelector } from '../../../model/membership';
import { ClusterModel, PoolModel } from '../../../model/types';
import { listsItsNodes } from '../../../model/units';
import { mayLandOn } from '../../../workloads/routes';
import { PodFacts } from '../snapshot/pods';
import { ClusterView } from '../view';

export interface Stray {
  readonly pod: PodFacts;
  /** The pool that its namespace does not hold. Without one, it is a confined tenant's pod outside all pools. */
  readonly pool?: PoolModel;
}

/** One without a node is still waiting, for a pool whose nodes admission cannot tell by their names. */
export function* straysIn(view: ClusterView, model: ClusterModel): Iterable<Stray> {
  const unlisted = model.pools.filter((pool) => pool.tainted && !listsItsNodes(pool));
  for (const pod of view.userPods) {
    const tenant = view.tenantOf(pod.namespace);
    if (pod.node === undefined) {
      // A removed tenant's pods are bound nowhere.
      const pool = tenant && unlisted.find((each) => !view.holds(pod.namespace, each) && waitsFor(model, pod, each));
      yield* pool ? [{ pod, pool }] : [];
      continue;
    }
    const pool = view.poolOf(pod.node);
    const isOpen = !pool || (!pool.tainted && view.gpusOf(pod).length === 0);
    const isHeld = pool !== undefined && view.holds(pod.namespace, pool);
    if (!isHeld && (!isOpen || (tenant && isConfined(tenant)))) {
      yield { pod, pool };
    }
  }
}

function waitsFor({ settings }: ClusterModel, pod: PodFacts, pool: PoolModel): boolean {
  const [guard, selector] = [guardTaint(settings, pool), poolSelector(settings, pool)];
  return guard !== undefined && untolerated(pod, [guard]).length === 0 && mayLandOn(pod, { selector });
}

/** What follows the name of the pod or its workload. */
export function describeStray({ pod, pool }: Stray): string {
  return pool
    ? `${pod.node ? 'runs on' : 'waits for'} pool ${pool.name}, which its namespace does not hold`
    : 'runs outside the pools to which its tenant is confined';
}
