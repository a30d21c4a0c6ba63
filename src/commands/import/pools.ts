// Sorts nodes into pools of like ones, and finds what tells each pool's nodes from all others.
import { flavorSelectorsOf } from './queues';
import { asPool, Setup } from './setup';
import { Labels } from '../../kube/object';
import { hasLabels } from '../../kube/selectors';
import { describeTaint } from '../../kube/taints';
import { GKE_LABEL } from '../../model/discovered-labels';
import { passes } from '../../model/input';
import { INSTANCE_TYPE } from '../../model/karpenter';
import { DOMAIN, poolLabelKey, poolTaintKey } from '../../model/names';
import { dnsLabel, keyInDomains, keyPrefix, labels as checkLabels } from '../../model/syntax';
import { NodeSource, PoolModel, Taint } from '../../model/types';
import { DISCOVERED } from '../../nvidia/discovery';
import { NVIDIA } from '../../nvidia/names';
import { ClusterView, GpuNode } from '../../readings/estate/view';
import { groupBy, isEmpty, sortedBy } from '../../util/collections';

/** Labels by which provisioners name their groups of nodes. */
const GROUP_LABELS = [
  `${GKE_LABEL}nodepool`,
  'karpenter.sh/nodepool',
  'eks.amazonaws.com/nodegroup',
  'kubernetes.azure.com/agentpool',
];
const CARD_LABELS = [`${GKE_LABEL}accelerator`, 'k8s.amazonaws.com/accelerator', INSTANCE_TYPE, DISCOVERED.product];
/** Their labels are rewritten by agents, or say where a node is and what it runs. */
const UNSUITED_DOMAINS = [
  NVIDIA.domain,
  'kubernetes.io',
  'k8s.io',
  'cloud.google.com',
  'gke.io',
  'amazonaws.com',
  'aws',
  'karpenter.sh',
  'azure.com',
  DOMAIN,
];
const KIND_SUFFIXES = { 'whole': '', 'cpu': '', 'mig': '-mig', 'time-sliced': '-shared', 'mps': '-mps' };

export interface SetUpNode extends GpuNode {
  readonly setup: Setup;
}

export interface ImportedPool {
  readonly model: PoolModel;
  readonly nodes: readonly GpuNode[];
  /** Its nodes have no label of their own yet, and nothing in the cluster will give them one. */
  readonly needsLabel: boolean;
}

interface NodeGroup {
  readonly members: readonly SetUpNode[];
  /** The labels that could select it alone, best first. */
  readonly keys: readonly string[];
  /** What a flavor selects it by. */
  readonly injected?: Labels;
}

/** @param hasDiscovery whether the operator's Node Feature Discovery will label named nodes */
export function poolsOf(view: ClusterView, nodes: readonly SetUpNode[], hasDiscovery: boolean): ImportedPool[] {
  const selectorsOf = selectorFinder(view);
  const alike = groupBy(
    sortedBy(nodes, ({ name }) => name),
    (node) => JSON.stringify([node.setup, node.guards.map(describeTaint).sort(), markOf(view, node)]),
  );
  const flavors = flavorsSelecting(view);
  const groups = [...alike.values()].flatMap((group): NodeGroup[] => {
    const ofFlavors = flavors(group);
    const served = new Set(ofFlavors.flatMap(({ members }) => members));
    const rest = group.filter((node) => !served.has(node));
    const parts = [...groupBy(rest, ({ labels }) => GROUP_LABELS.map((key) => labels[key]).join()).values()];
    const isBetterApart =
      parts.length < 2 || (selectorsOf(rest).length === 0 && parts.every((part) => selectorsOf(part).length > 0));
    const others = (isBetterApart ? parts : [rest]).map((members) => ({ members, keys: selectorsOf(members) }));
    return [...ofFlavors, ...others];
  });
  const foreignTaints = new Set(
    [...view.snapshot.nodes.values()].flatMap(({ name, guards }) =>
      view.gpuNodes.has(name) ? [] : guards.map(({ key }) => key),
    ),
  );
  // Different values of one label show that pools cannot overlap, so the label that most pools have comes first.
  const popularity = groupBy(
    groups.flatMap(({ keys }) => keys),
    (key) => key,
  );
  const popularityOf = (key: string): number => popularity.get(key)?.length ?? 0;
  const taken = new Set(['constructor']);
  return groups.map(({ members, keys, injected }) => {
    const [key] = [...keys].sort((a, b) => popularityOf(b) - popularityOf(a));
    const [{ setup, labels }] = members;
    const ofProvisioner = GROUP_LABELS.find((each) => (injected ? isCommon(members, each) : each === key));
    const wished = markOf(view, members[0]) ?? (ofProvisioner && labels[ofProvisioner]);
    const selector = injected ?? (key ? { [key]: labels[key] } : undefined);
    return poolOf(view, members, freeName(wished, setup, taken), selector, { hasDiscovery, foreignTaints });
  });
}

const isCommon = (nodes: readonly GpuNode[], key: string): boolean =>
  nodes.every(({ labels }) => key in labels && labels[key] === nodes[0].labels[key]);

/** Among like nodes, those that a flavor selects with no other node. A wider flavor wins over one that it overlaps. */
function flavorsSelecting(view: ClusterView): (group: readonly SetUpNode[]) => NodeGroup[] {
  const all = [...view.snapshot.nodes.values()];
  const flavors = flavorSelectorsOf(view)
    .filter((labels) => !isEmpty(labels) && passes(labels, checkLabels))
    .map((labels) => ({ labels, names: all.filter((node) => hasLabels(node.labels, labels)).map(({ name }) => name) }))
    .filter(({ names }) => names.length > 0)
    .sort((a, b) => b.names.length - a.names.length || Object.keys(a.labels).length - Object.keys(b.labels).length);
  return (group) => {
    const free = new Map(group.map((node) => [node.name, node]));
    return flavors.flatMap(({ labels, names }) => {
      if (!names.every((name) => free.has(name))) {
        return [];
      }
      const members = names.sort().map((name) => free.get(name) as SetUpNode);
      names.forEach((name) => free.delete(name));
      return [{ members, keys: Object.keys(labels), injected: labels }];
    });
  };
}

/** The pool that an earlier declaration put the node in. Its label may outlive the records. */
function markOf(view: ClusterView, { name, labels }: GpuNode): string | undefined {
  return view.poolOf(name)?.name ?? labels[poolLabelKey({ nodeLabelPrefix: DOMAIN })];
}

function poolOf(
  view: ClusterView,
  nodes: readonly SetUpNode[],
  name: string,
  selector: Labels | undefined,
  { hasDiscovery, foreignTaints }: { hasDiscovery: boolean; foreignTaints: ReadonlySet<string | undefined> },
): ImportedPool {
  const [{ setup, guards, labels }] = nodes;
  const prefixes = view.records?.settings ?? { nodeLabelPrefix: DOMAIN, nodeTaintPrefix: DOMAIN };
  const all = guards.map(({ key, value = '', effect }) => ({ key, value, effect }) as Taint);
  const taints = all.filter(({ key }) => key !== poolTaintKey(prefixes));
  const isMarked = labels[poolLabelKey(prefixes)] === name;
  if (selector && !isMarked) {
    // Admission guards a pool's own taint, and would refuse the pods that tolerate it for other nodes.
    const own = taints.filter(({ key }) => !foreignTaints.has(key));
    const extraTaints = taints.filter(({ key }) => foreignTaints.has(key));
    const source: NodeSource = { kind: 'existing', count: nodes.length, labels: selector, taints: own };
    return {
      model: { ...asPool(setup, name, source), extraTaints, tainted: own.length > 0 },
      nodes,
      needsLabel: false,
    };
  }
  // Discovery sets only taints with a prefix that is not Kubernetes' own.
  const isNamed =
    hasDiscovery && taints.every(({ key }) => keyPrefix(key) !== '' && !keyInDomains(key, 'kubernetes.io'));
  const source: NodeSource = isNamed
    ? { kind: 'named', names: nodes.map((node) => node.name) }
    : { kind: 'provisioned', count: nodes.length };
  const model = { ...asPool(setup, name, source), extraTaints: taints, tainted: taints.length < all.length };
  return { model, nodes, needsLabel: !isNamed && !isMarked };
}

/** The keys of the labels that a group's nodes share and no other node has, best first. */
function selectorFinder({ snapshot }: ClusterView): (group: readonly SetUpNode[]) => string[] {
  const known = [...GROUP_LABELS, ...CARD_LABELS];
  const verdicts = new Map<string, boolean>();
  const isSuited = (key: string): boolean => {
    const verdict =
      verdicts.get(key) ??
      (known.includes(key) || key.startsWith('node-role.kubernetes.io/') || !keyInDomains(key, ...UNSUITED_DOMAINS));
    verdicts.set(key, verdict);
    return verdict;
  };
  const carriers = new Map<string, number>();
  for (const { labels } of snapshot.nodes.values()) {
    for (const key of Object.keys(labels).filter(isSuited)) {
      const pair = `${key}=${labels[key]}`;
      carriers.set(pair, (carriers.get(pair) ?? 0) + 1);
    }
  }
  // The owner's own labels come after a provisioner's, and before what only describes the card.
  const rank = (key: string): string => {
    const isDescription = CARD_LABELS.includes(key);
    return known.includes(key) ? `${isDescription ? 2 : 0}${known.indexOf(key)}` : `1${key}`;
  };
  return (group) => {
    const { labels, setup } = group[0];
    const isTheirsAlone = (key: string): boolean =>
      carriers.get(`${key}=${labels[key]}`) === group.length && group.every((node) => node.labels[key] === labels[key]);
    // Discovery rewrites the product of a divided card.
    const isLasting = (key: string): boolean => key !== DISCOVERED.product || setup.division.kind === 'whole';
    const isValid = (key: string): boolean => passes({ [key]: labels[key] }, checkLabels);
    return sortedBy(Object.keys(labels).filter(isTheirsAlone).filter(isLasting).filter(isValid), rank);
  };
}

function freeName(wished: string | undefined, { gpu, division }: Setup, taken: Set<string>): string {
  const card = gpu.name
    .toLowerCase()
    .replace(/^nvidia-/, '')
    .replace(/[^a-z0-9]+/g, '-')
    .slice(0, 40)
    .replace(/-$/, '');
  const isUsable = (name: string | undefined): boolean => passes(name, dnsLabel);
  const usual = `${isUsable(card) ? card : 'gpu'}${KIND_SUFFIXES[division.kind]}`;
  let name = wished && isUsable(wished) && !taken.has(wished) ? wished : usual;
  for (let number = 2; taken.has(name); number++) {
    name = `${usual}-${number}`;
  }
  taken.add(name);
  return name;
}
