import { describeRef } from '../../../kube/object';
import { selects, Steering } from '../../../kube/scheduling';
import { NodeTaint } from '../../../kube/shapes/common';
import { describeTaint, tolerates, untolerated } from '../../../kube/taints';
import { reservedTaintKeys } from '../../../model/posture';
import { PoolModel } from '../../../model/types';
import { NVIDIA } from '../../../nvidia/names';
import { NodeFacts, nodeRef } from '../../../readings/estate/snapshot/nodes';
import { PodFacts, podRef } from '../../../readings/estate/snapshot/pods';
import { ClusterView } from '../../../readings/estate/view';
import { groupBy } from '../../../util/collections';
import { RecentAnswers } from '../../../util/compare';
import { AuditFinding, finding } from '../findings';

/** Nodes that are reserved alike. */
interface Reserve {
  readonly guards: readonly NodeTaint[];
  readonly pool?: PoolModel;
  readonly isSystem: boolean;
  readonly nodes: readonly NodeFacts[];
}

interface Trespass {
  readonly node: NodeFacts;
  readonly text: string;
}

type SteeredPod = Steering & Pick<PodFacts, 'namespace' | 'devices'>;

const MOST_RESERVES = 3;

export function* tolerationFindings(view: ClusterView): Iterable<AuditFinding> {
  const reserves = reservesOf(view);
  const guards = reserves.flatMap((reserve) => reserve.guards);
  const taints = [...groupBy(guards, ({ key = '' }) => key)];
  const hasSeveralValues = (group: readonly NodeTaint[]): boolean => new Set(group.map(({ value }) => value)).size > 1;
  const keysWithOwners = new Set(taints.filter(([, group]) => hasSeveralValues(group)).map(([key]) => key));
  // Replicas, and most pods of a namespace, are steered alike.
  const verdicts = new RecentAnswers(32, (pod: SteeredPod) => trespasses(view, pod, reserves, keysWithOwners));
  for (const pod of view.userPods.filter(({ tolerations }) => tolerations.length > 0)) {
    const { namespace, devices, tolerations, selector, terms } = pod;
    const found = verdicts.answerTo({ namespace, devices, tolerations, selector, terms });
    if (found.length > 0) {
      yield finding(
        'reserved-toleration',
        [podRef(pod), ...found.map(({ node }) => nodeRef(node))],
        `${describeRef(pod.workload)} can be scheduled on ${found.map(({ text }) => text).join(', and on ')}`,
        'remove the toleration, or give it the key and value of its own nodes; ' +
          'only an admission policy stops it from coming back',
      );
    }
  }
}

function reservesOf(view: ClusterView): Reserve[] {
  const systemKeys = reservedTaintKeys(view.declared);
  const isSystem = ({ guards }: NodeFacts): boolean => guards.some(({ key = '' }) => systemKeys.includes(key));
  const reserved = [...view.snapshot.nodes.values()].filter(
    (node) => node.guards.length > 0 && (view.gpuNodes.has(node.name) || view.poolOf(node.name) || isSystem(node)),
  );
  const alike = groupBy(
    reserved,
    ({ name, guards }) => `${view.poolOf(name)?.name} ${guards.map(describeTaint).sort()}`,
  );
  return [...alike.values()].map((nodes) => ({
    nodes,
    guards: nodes[0].guards,
    pool: view.poolOf(nodes[0].name),
    isSystem: isSystem(nodes[0]) && !view.gpuNodes.has(nodes[0].name),
  }));
}

function trespasses(
  view: ClusterView,
  pod: SteeredPod,
  reserves: readonly Reserve[],
  keysWithOwners: ReadonlySet<string>,
): Trespass[] {
  const found: Trespass[] = [];
  const resources = view.gpusOf(pod);
  const takesIt = (node: NodeFacts): boolean =>
    resources.every((resource) => resource in node.capacity) && selects(pod, node);
  for (const reserve of reserves) {
    const why = untolerated(pod, reserve.guards).length === 0 && whyNotItsOwn(view, pod, reserve, keysWithOwners);
    const node = why && reserve.nodes.find(takesIt);
    if (node) {
      found.push({ node, text: `nodes tainted ${reserve.guards.map(describeTaint).join(', ')} (${why})` });
    }
    if (found.length === MOST_RESERVES) {
      break;
    }
  }
  return found;
}

/** Without a declaration nothing says whose a node is, so this goes by what the taints and tolerations give away. */
function whyNotItsOwn(
  view: ClusterView,
  pod: SteeredPod,
  { guards, pool, isSystem }: Reserve,
  keysWithOwners: ReadonlySet<string>,
): string | undefined {
  const usesGpus = view.gpuNamespaces.has(pod.namespace);
  if (pool) {
    return view.holds(pod.namespace, pool) ? undefined : `its namespace has no grant on pool ${pool.name}`;
  }
  if (isSystem) {
    return usesGpus ? 'they are for the system' : undefined;
  }
  for (const taint of guards) {
    const { key = '', value = '' } = taint;
    const used = pod.tolerations.filter((toleration) => tolerates(toleration, taint));
    if (used.every((toleration) => !toleration.key)) {
      return 'it tolerates every taint';
    }
    if (key === NVIDIA.gpu || pod.namespace.includes(value)) {
      continue;
    }
    if (keysWithOwners.has(key) && used.every(({ operator }) => operator === 'Exists')) {
      return `it tolerates every value of ${key}`;
    }
    if (view.gpuNamespaces.has(value) && !/^(nvidia-?)?gpus?$/.test(value)) {
      return `the taint names namespace ${value}`;
    }
  }
  return usesGpus ? undefined : 'its namespace uses no GPUs';
}
