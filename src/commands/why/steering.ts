// Whether a pod's own selectors and tolerations leave it any node.
import { Explanation } from './answer';
import { barringTaints, describePools, Ground } from './ground';
import { steeringOf } from '../../kube/scheduling';
import { meets } from '../../kube/selectors';
import { LabelRequirement, NodeTaint } from '../../kube/shapes/common';
import { PodSpec } from '../../kube/shapes/pods';
import { describeTaint } from '../../kube/taints';
import { PoolFacts } from '../../model/facts';
import { NodeFacts } from '../../readings/estate/snapshot/nodes';
import { keyValuePairs, listSome, sortedUnique } from '../../util/collections';
import { allRequirements, describeRequirement } from '../../workloads/node-fit';
import { NODE_NAME } from '../../workloads/pool-labels';

/** What it requires of a node beyond being in one of the pools. */
export function ownRequirements(spec: PodSpec, pools: readonly PoolFacts[]): LabelRequirement[] {
  const namesPool = (requirement: LabelRequirement): boolean =>
    pools.some(({ selector }) => Object.hasOwn(selector, requirement.key ?? '') && meets(selector, requirement));
  return allRequirements(spec).filter((requirement) => !namesPool(requirement));
}

export function unselected(spec: PodSpec, pools: readonly PoolFacts[], nodes: readonly NodeFacts[] = []): Explanation {
  const labels = nodes.map((node): Record<string, string> => ({ ...node.labels, [NODE_NAME]: node.name }));
  const own = ownRequirements(spec, pools);
  const culprit = nodes.length > 0 ? own.find((each) => !labels.some((some) => meets(some, each))) : undefined;
  const values = sortedUnique(labels.flatMap((some) => some[culprit?.key ?? ''] ?? []));
  const instead = values.length > 0 ? `the nodes have ${listSome(values)} there` : 'no node has that label';
  return {
    cause: 'selector',
    message: `its selectors fit no node of ${describePools(pools)}`,
    facts: [
      culprit
        ? `It selects ${describeRequirement(culprit)}, and ${instead}.`
        : `It selects ${listSome(own.map(describeRequirement))}.`,
    ],
    fix: 'remove that from its nodeSelector or affinity, or place it on a pool with such nodes',
  };
}

export function repelled(taints: readonly NodeTaint[], pools: readonly PoolFacts[]): Explanation {
  return {
    cause: 'taint',
    message: `it does not tolerate the taints of ${describePools(pools)}`,
    facts: [`It lacks a toleration for ${listSome(sortedUnique(taints.map(describeTaint)))}.`],
    fix:
      pools.length > 0
        ? 'place it with gpu-tenancy place or tenant.place(), which add the tolerations'
        : 'add the toleration, if it may use those nodes',
  };
}

export function explainSteering(
  spec: PodSpec,
  pools: readonly PoolFacts[],
  { nodes, selected, sites }: Ground,
): Explanation | undefined {
  if (nodes.length === 0 && (pools.length > 0 || ownRequirements(spec, pools).length === 0)) {
    return {
      cause: 'no-nodes',
      message: `there is no node in ${describePools(pools)}`,
      facts: pools.map(({ selector }) => `No node has ${keyValuePairs(selector).join(', ')}.`),
      fix: "a node joins with the pool's labels, as when an autoscaler starts one",
    };
  }
  if (selected.length === 0) {
    return unselected(spec, pools, nodes);
  }
  const barring = selected.flatMap((node) => barringTaints(steeringOf(spec), pools, node));
  return sites.length === 0 ? repelled(barring, pools) : undefined;
}
