import { kubectl } from './kubectl';
import { checkedMarks, Marked, Provisioner } from './marks';
import { aks, clusterApi, eksctl, gke, kubelet } from './provisioners';
import { ClusterSettings, PoolModel } from '../../model/types';

export const TARGETS = ['kubectl', 'eksctl', 'gke', 'aks', 'kubelet', 'cluster-api'] as const;
export type Target = (typeof TARGETS)[number];

interface NodeInstructions {
  /** A shell script or YAML, with remarks as comments. */
  readonly text: string;
  /** One line for each label that the text leaves out, and for each taint that the provisioner cannot set. */
  readonly problems: readonly string[];
}

/** What makes nodes belong to these pools, in one provisioner's terms. `nodes` names nodes for kubectl to mark. */
export function nodeInstructions(
  settings: ClusterSettings,
  pools: readonly PoolModel[],
  target: Target,
  nodes: readonly string[] = [],
): NodeInstructions {
  const provisioners = { 'kubectl': kubectl(nodes), eksctl, gke, aks, kubelet, 'cluster-api': clusterApi };
  const provisioner: Provisioner = provisioners[target];
  const parts = pools.map((pool) => instructionsFor(checkedMarks(settings, pool), target, provisioner));
  return {
    text: [provisioner.header, ...parts.map(({ text }) => text)].join('\n\n'),
    problems: parts.flatMap(({ problems }) => problems),
  };
}

function instructionsFor(marked: Marked, target: Target, provisioner: Provisioner): NodeInstructions {
  const { canSetLabel, taintProblems, dividesGpus, section } = provisioner;
  const { settings, pool } = marked;
  const title = `# Pool ${pool.name}`;
  if (pool.nodes.kind === 'karpenter' && target !== 'kubectl') {
    return { text: `${title}\n# - Karpenter starts its nodes, from the NodePool among the manifests`, problems: [] };
  }
  const refusals = Object.keys(marked.labels)
    .filter((key) => !canSetLabel(key))
    .map(
      (key) =>
        `${target} cannot set the label ${key}, so it is left out; ` +
        `choose another prefix, or add it to each node with --for kubectl --pool ${pool.name} --node NAME`,
    );
  refusals.push(...(taintProblems?.(marked.taints) ?? []));
  const { notes = [], body } = section({
    ...marked,
    labels: Object.fromEntries(Object.entries(marked.labels).filter(([key]) => canSetLabel(key))),
  });
  const isDivided = pool.gpu !== undefined && pool.division.kind !== 'whole';
  const isDividedByOthers = isDivided && settings.gpuStack === 'EXTERNAL' && !dividesGpus;
  const remarks = [
    ...refusals,
    ...notes,
    ...(isDividedByOthers ? ["the stack is external, so divide its GPUs with your provider's own options"] : []),
  ];
  return {
    text: [title, ...remarks.map((remark) => `# - ${remark}`), body].filter(Boolean).join('\n'),
    problems: refusals.map((refusal) => `pool '${pool.name}': ${refusal}`),
  };
}
