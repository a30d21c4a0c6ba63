// A batch platform with its own Kueue: reserved, on-demand and spot L4s, two queues for each team, and CPU notebooks.
import { binding } from './support';
import { GPU, namespace, node, object, pod, withMeta } from '../audit/fixtures';

export const QUEUE = 'kueue.x-k8s.io/queue-name';
export const TEAMS = ['ads', 'search', 'idle'];
const KUEUE = 'kueue.x-k8s.io/v1beta2';
const CARD = { 'cloud.google.com/gke-accelerator': 'nvidia-l4' };

const GPU_TAINT = { key: GPU, value: 'present', effect: 'NoSchedule' };
/** The CPU nodes have it too. */
export const BATCH_TAINT = { key: 'batch', value: 'true', effect: 'NoSchedule' };
const tolerating = (...taints: object[]) => taints.map((taint) => ({ ...taint, operator: 'Equal' }));

export const NODES = [
  ...['reserved-1', 'reserved-2', 'on-demand-1', 'spot-1'].map((name) => ({
    name,
    gpus: 2,
    advertises: { [GPU]: 2 },
    labels: { ...CARD, 'cloud.google.com/gke-nodepool': name.slice(0, -2), 'supply': name.slice(0, -2) },
    taints: [GPU_TAINT, BATCH_TAINT],
  })),
  { name: 'cpu-1', gpus: 0, advertises: {}, labels: { 'cloud.google.com/gke-nodepool': 'cpu' }, taints: [BATCH_TAINT] },
];

export const flavor = (name: string, nodeLabels: object = { ...CARD, supply: name }) =>
  object(KUEUE, 'ResourceFlavor', name, undefined, {
    spec: { nodeLabels, tolerations: tolerating(GPU_TAINT, BATCH_TAINT) },
  });

/** `quotas` gives each flavor's nominal quota and borrowing limit. */
export function queue(team: string, name: string, quotas: Record<string, number[]>, resource = GPU) {
  const flavors = Object.entries(quotas).map(([of, [nominalQuota, borrowingLimit]]) => ({
    name: of,
    resources: [{ name: resource, nominalQuota, borrowingLimit }],
  }));
  const spec = {
    cohortName: 'all',
    namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': team } },
    resourceGroups: [{ coveredResources: [resource], flavors }],
  };
  return [
    object(KUEUE, 'ClusterQueue', `${team}-${name}`, undefined, { spec }),
    object(KUEUE, 'LocalQueue', name, team, { spec: { clusterQueue: `${team}-${name}` } }),
  ];
}

export const QUEUES = [
  ...['reserved', 'on-demand', 'spot'].map((name) => flavor(name)),
  ...TEAMS.flatMap((team) => [
    ...queue(team, 'urgent', { 'reserved': [1, 1], 'on-demand': [1, 0] }),
    ...queue(team, 'cheap', { spot: [team === 'idle' ? 0 : 2, 1] }),
  ]),
];

export const PEOPLE = TEAMS.map((team) => binding(team, 'admin', { kind: 'Group', name: team }));

/** As its users write it: with a queue, and neither a selector nor a toleration. */
export function stockJob(team: string, name: string, queueName: string, spec: object = {}) {
  const template = { spec: pod('', '', undefined, { limits: { [GPU]: '1' }, restartPolicy: 'Never', ...spec }).spec };
  const job = object('batch/v1', 'Job', name, team, { spec: { suspend: true, template } });
  return withMeta(job, { labels: { [QUEUE]: queueName } });
}

export const notebook = (team: string, nodeName?: string) =>
  pod(team, 'notebook', nodeName, { tolerations: tolerating(BATCH_TAINT) });

export const dump = (queues = QUEUES): any[] => [
  ...NODES.map(({ name, advertises, labels, taints }) => node(name, advertises, labels, taints)),
  ...TEAMS.map((team) => namespace(team)),
  ...PEOPLE,
  ...queues,
  notebook('ads', 'cpu-1'),
  stockJob('search', 'waiting', 'cheap'),
];
