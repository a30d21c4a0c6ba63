// What the scheduler's own words show, for a reader who may not see the nodes or their pods.
import { Explanation } from './answer';
import { describePools } from './ground';
import { describeCompute } from './room';
import { ownRequirements, repelled, unselected } from './steering';
import { devicesOf, podRequests } from '../../kube/pod-use';
import { steeringOf } from '../../kube/scheduling';
import { PodSpec } from '../../kube/shapes/pods';
import { repelling, untolerated } from '../../kube/taints';
import { PoolFacts } from '../../model/facts';
import { describeAmount } from '../../model/units';
import { unitIdOf } from '../../readings/estate/capacity/stock';
import { plural } from '../../util/collections';

const UNSELECTED = /didn't match Pod's node affinity/;
const TAINTED = /untolerated taint/;
/** The scheduler tries these before it looks for room, and names for each node only the first test that fails. */
const BEFORE_ROOM = [/were unschedulable/, TAINTED, UNSELECTED, /didn't satisfy plugin\(s\) \[NodeAffinity\]/];
const NO_ROOM = /^Insufficient |^Too many pods/;

/** From `0/5 nodes are available: 2 Insufficient cpu, 3 node(s) were unschedulable. preemption: …`. */
function reasonsIn(verdict: string): Map<string, number> {
  const [, listed = ''] = /^0\/\d+ nodes are available: (.*?)\.(?: |$)/.exec(verdict) ?? [];
  const reasons = listed.split(/, (?=\d+ )/).map((item) => /^(\d+) (.*)$/.exec(item) ?? ['', '0', item]);
  return new Map(reasons.map(([, count, reason]) => [reason, Number(count)]));
}

/** Undefined unless the words leave one cause. They count every node of the cluster, and name none. */
export function explainVerdict(spec: PodSpec, pools: readonly PoolFacts[], verdict: string): Explanation | undefined {
  const counts = reasonsIn(verdict);
  const reasons = [...counts.keys()];
  const later = reasons.filter((reason) => !BEFORE_ROOM.some((early) => early.test(reason)));
  if (later.length > 0) {
    return later.every((reason) => NO_ROOM.test(reason)) ? noRoom(spec, pools, counts) : undefined;
  }
  const lacking = pools.map(({ taints }) => untolerated(steeringOf(spec), repelling(taints)));
  if (pools.length > 0 && lacking.every((taints) => taints.length > 0) && TAINTED.test(verdict)) {
    return repelled(lacking.flat(), pools);
  }
  // A node that is cordoned or dead, or has a taint that is not named, may be one that the pod selects.
  const isOfOtherPool = (reason: string): boolean =>
    pools.some(({ taints }) => taints.some(({ key }) => reason.includes(`untolerated taint {${key}: `)));
  const isSelectorAlone = reasons.every((reason) => UNSELECTED.test(reason) || isOfOtherPool(reason));
  return isSelectorAlone && UNSELECTED.test(verdict) && ownRequirements(spec, pools).length > 0
    ? unselected(spec, pools)
    : undefined;
}

function noRoom(
  spec: PodSpec,
  pools: readonly PoolFacts[],
  counts: ReadonlyMap<string, number>,
): Explanation | undefined {
  const lackers = (resource: string): number => counts.get(`Insufficient ${resource}`) ?? 0;
  const devices = devicesOf(spec) ?? {};
  const [scarcest] = [...Object.keys(devices), 'cpu', 'memory'].sort((a, b) => lackers(b) - lackers(a));
  if (lackers(scarcest) === 0) {
    return undefined;
  }
  const isDevice = scarcest in devices;
  const asked = isDevice
    ? describeAmount(unitIdOf(scarcest), devices[scarcest])
    : describeCompute(scarcest, podRequests(spec).get(scarcest) ?? 0);
  return {
    cause: isDevice ? 'no-room' : 'cpu-or-memory',
    message: `no node of ${describePools(pools)} has room for it`,
    facts: [
      `It asks for ${asked}, which is more than is free on ${plural(lackers(scarcest), 'node')} that it may use.`,
    ],
    fix: 'enough is freed on one node, or it asks for less',
  };
}
