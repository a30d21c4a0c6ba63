// What pods ask for, against what nodes advertise or configs would have them advertise.
import { describeRef } from '../../../kube/object';
import { selects } from '../../../kube/scheduling';
import { unitsOf } from '../../../model/units';
import { NVIDIA } from '../../../nvidia/names';
import { sharingIn } from '../../../nvidia/plugin-config';
import { isMigResource, unshared } from '../../../nvidia/resources';
import { located } from '../../../outcome/finding';
import { isAccelerator } from '../../../readings/estate/accelerators';
import { possibleConfigs } from '../../../readings/estate/configs';
import { NodeFacts, nodeRef } from '../../../readings/estate/snapshot/nodes';
import { PodFacts, podRef } from '../../../readings/estate/snapshot/pods';
import { pluginConfigOn } from '../../../readings/estate/stack';
import { ClusterView } from '../../../readings/estate/view';
import { listSome, sortedUnique } from '../../../util/collections';
import { AuditFinding, finding, guess } from '../findings';

const ASK_OTHERWISE = 'ask for what the nodes have, unless an autoscaler adds one that fits';

export function* requestFindings(view: ClusterView): Iterable<AuditFinding> {
  const { snapshot } = view;
  const verdicts = new Map<string, string | undefined>();
  const problemOf = (pod: PodFacts): string | undefined => {
    const key = JSON.stringify([pod.devices, pod.selector, pod.terms, Boolean(pod.share)]);
    if (!verdicts.has(key)) {
      verdicts.set(key, snapshot.nodes.size > 0 ? nodeProblem(view, pod) : configProblem(view, pod));
    }
    return verdicts.get(key);
  };
  for (const pod of view.userPods) {
    const problem = pod.devices && !pod.node && problemOf(pod);
    if (problem) {
      yield finding('request-unservable', [podRef(pod)], `${describeRef(pod.workload)} ${problem}`, ASK_OTHERWISE);
    }
  }
  for (const template of view.userTemplates) {
    const { workload, refusedRequest, isGuess } = template;
    const problem = refusedRequest ? `would be refused: ${refusedRequest}` : template.devices && problemOf(template);
    if (problem) {
      const found = finding(
        'request-unservable',
        [workload],
        `${describeRef(workload)} ${problem}`,
        refusedRequest ? 'correct the request' : ASK_OTHERWISE,
      );
      const isSure = refusedRequest || !(isGuess || snapshot.isPatched);
      yield located(isSure ? found : guess(found, 'rendering changes that'), template.locate, ['spec', 'containers']);
    }
  }
}

function nodeProblem(view: ClusterView, pod: PodFacts): string | undefined {
  const { snapshot, declared } = view;
  // A provisioner may have yet to add a declared pool's nodes.
  const planned = (declared?.pools ?? [])
    .filter(({ nodes }) => !('names' in nodes))
    .flatMap((pool) => unitsOf(pool))
    .map(({ resource }) => resource);
  const asked = Object.entries(pod.devices ?? {}).filter(
    ([resource]) => isAccelerator(resource) && !planned.includes(resource),
  );
  // Under DRA, a device class can serve such a request without any node advertising it.
  for (const [resource, amount] of snapshot.all('ResourceSlice').length > 0 ? [] : asked) {
    const having = [...snapshot.nodes.values()].filter(
      ({ capacity, unavailable }) => resource in capacity && !unavailable.includes(resource),
    );
    const selected = having.filter((node) => selects(pod, node));
    const most = selected.reduce((largest, { capacity }) => Math.max(largest, capacity[resource]), 0);
    if (having.length === 0) {
      const offered = sortedUnique(
        [...view.gpuNodes.values()].flatMap(({ hardware }) => [...hardware.offers.keys()]),
      ).filter((each) => each !== resource);
      return (
        `asks for ${resource}, ` +
        `which no node can allocate${offered.length > 0 ? ` (they have ${listSome(offered)})` : ''}`
      );
    }
    if (amount > most) {
      const which = selected.length < having.length ? 'no node that it selects' : 'no node';
      return `asks for ${amount} ${resource}, but ${which} has ${most > 0 ? `more than ${most}` : 'any'}`;
    }
    const givesOnlyOne = (node: NodeFacts): boolean =>
      Boolean(sharingIn(pluginConfigOn(view, node), unshared(resource))?.onlyOne);
    if (amount > 1 && selected.every(givesOnlyOne)) {
      return `asks for ${amount} ${resource}, but the device plugin gives a container one share`;
    }
  }
  return undefined;
}

function configProblem(view: ClusterView, pod: PodFacts): string | undefined {
  const plugins = view.stacks
    .flatMap((stack) => stack.plugins)
    .map((plugin) => ({ plugin, configs: possibleConfigs(view.snapshot, plugin) }));
  if (
    plugins.length === 0 ||
    plugins.some(({ configs }) => configs.length === 0) ||
    pod.share ||
    view.snapshot.releases.some(({ isPartial }) => isPartial)
  ) {
    return undefined;
  }
  for (const resource of view.gpusOf(pod).filter((each) => unshared(each) === NVIDIA.gpu || isMigResource(each))) {
    const base = unshared(resource);
    const serving = plugins.flatMap(({ plugin, configs }) =>
      configs.filter((config) => {
        const hasName = !isMigResource(base) || (plugin.migStrategy || config?.flags?.migStrategy) === 'mixed';
        return hasName && (sharingIn(config, base)?.renamed ?? false) === (base !== resource);
      }),
    );
    if (serving.length === 0) {
      return `asks for ${resource}, which the device plugin advertises under none of its configs`;
    }
    if ((pod.devices?.[resource] ?? 0) > 1 && serving.every((config) => sharingIn(config, base)?.onlyOne)) {
      return `asks for ${pod.devices?.[resource]} ${resource}, but the device plugin gives a container one share`;
    }
  }
  return undefined;
}

/** The kubelet keeps a resource for a while after its plugin has gone, and permanently if it was patched in by hand. */
export function* staleResourceFindings(view: ClusterView): Iterable<AuditFinding> {
  for (const node of view.gpuNodes.values()) {
    const { offers } = node.hardware;
    for (const resource of offers.keys()) {
      const isTwice =
        resource !== unshared(resource) &&
        offers.has(unshared(resource)) &&
        ![resource, unshared(resource)].some((each) => node.unavailable.includes(each));
      if (node.unavailable.includes(resource)) {
        yield finding(
          'stale-resource',
          [nodeRef(node)],
          `nodes list ${resource} as capacity, but can allocate none`,
          "if they should have it, read the device plugin's log; otherwise remove it from the node's status",
        );
      } else if (isTwice) {
        yield finding(
          'stale-resource',
          [nodeRef(node)],
          `nodes advertise both ${unshared(resource)} and ${resource}, so the same GPUs are given out twice`,
          "stop the second device plugin, or remove the old name from the node's status",
        );
      }
    }
  }
}
