import { GPU, node, pod, withMeta } from './fixtures';
import { GpuCluster, GpuClusterProps, GpuQueueing, Nodes, TaintEffect } from '../../../src';
import { describeRef } from '../../../src/kube/object';
import { synthesizedFrom } from '../../../src/releases/synthesized';
import { auditDump } from '../../support/audit';
import { newCluster, synth, team, wholePool } from '../../support/declare';

const RACK = 'example.com/rack';
const tolerating = (value: string, key = 'gpu-tenancy/pool') => ({
  tolerations: [{ key, value, effect: 'NoSchedule' }],
});
const on = (value: string, key = 'gpu-tenancy/pool') => ({ ...tolerating(value, key), nodeSelector: { [key]: value } });
const classOf = (pool: string) => ({ priorityClassName: `gpu-tenancy-pool-${pool}` });

function idsNaming(subject: any, cluster: GpuCluster) {
  const live = [node('x-1', { [GPU]: 4 }), node('y-1', { [GPU]: 4 }), subject];
  return auditDump(live, { against: synthesizedFrom('dist', synth(cluster)), none: ['DaemonSet'] })
    .findings.filter(({ id, objects }) => /^(would-|pod-)/.test(id) && objects.map(describeRef).includes('Pod lab/old'))
    .map(({ id }) => id);
}

/**
 * What audit says of one GPU pod of a tenant that holds x by default, y, an empty pool that grows, and one with marks
 * of its own.
 */
function findingsOn(nodeName: string | undefined, spec: object, props: Partial<GpuClusterProps>) {
  const cluster = newCluster(props);
  const lab = team(cluster, 'lab');
  const racked = Nodes.existing({
    count: 1,
    labels: { [RACK]: 'z' },
    taints: [{ key: RACK, value: 'z', effect: TaintEffect.NO_SCHEDULE }],
  });
  wholePool(cluster, 'x').grant(lab, { gpus: 2, isDefault: true });
  [
    wholePool(cluster, 'y'),
    wholePool(cluster, 'empty', { nodes: Nodes.provisioned(2) }),
    wholePool(cluster, 'z', { nodes: racked }),
  ].forEach((pool) => pool.grant(lab, { gpus: 2 }));
  return idsNaming(pod('lab', 'old', nodeName, { limits: { [GPU]: '1' }, ...spec }), cluster);
}

const [MUTATION, TOLERATIONS] = [{ mutation: true }, { allowTolerationOnly: true }];

test.each<[string, string | undefined, object, Partial<GpuClusterProps>, string[]]>([
  ['without a class on the default pool', 'x-1', on('x'), MUTATION, []],
  ["with its pool's class", 'y-1', { ...on('y'), ...classOf('y') }, MUTATION, []],
  ['without a class on a former default', 'y-1', on('y'), MUTATION, ['pod-uncounted']],
  ['that waits for a former default', undefined, on('y'), MUTATION, ['pod-uncounted']],
  [
    'that only tolerates a former default',
    undefined,
    tolerating('y'),
    { ...MUTATION, ...TOLERATIONS },
    ['pod-uncounted'],
  ],
  ['on a former default, without mutation', 'y-1', on('y'), {}, ['would-refuse', 'pod-uncounted']],
  ['that waits for a pool to grow', undefined, { ...on('empty'), ...classOf('empty') }, {}, []],
  ["that waits with its pool's present marks", undefined, { ...on('z', RACK), ...classOf('z') }, TOLERATIONS, []],
  [
    "that waits with its pool's earlier marks",
    undefined,
    { ...on('z'), ...classOf('z') },
    TOLERATIONS,
    ['would-strand'],
  ],
])('a pod %s', (_, nodeName, spec, props, expected) => {
  expect(findingsOn(nodeName, spec, props)).toEqual(expected);
});

test('a pod that Kueue holds back is not stranded, although it tolerates no pool yet', () => {
  const cluster = newCluster();
  wholePool(cluster, 'x').grant(team(cluster, 'lab'), { gpus: 2 });
  new GpuQueueing(cluster, 'queues');
  wholePool(cluster, 'y');
  const held = pod('lab', 'old', undefined, {
    limits: { [GPU]: '1' },
    schedulingGates: [{ name: 'kueue.x-k8s.io/admission' }],
  });
  expect(idsNaming(withMeta(held, { labels: { 'kueue.x-k8s.io/queue-name': 'lab.x' } }), cluster)).toEqual([]);
});

test.each<[string, object, string[]]>([
  ['only tolerates it', tolerating('x'), ['it uses 2 nvidia.com/gpu on pool x and is granted 1']],
  [
    'carries its class, and marks that are gone',
    { ...on('x', RACK), ...classOf('x') },
    ['it uses 2 nvidia.com/gpu on pool x and is granted 1'],
  ],
  ['is for another pool', { ...tolerating('y'), ...classOf('y') }, []],
])("beside a pod that fills a pool's grant, one that waits and %s", (_, spec, expected) => {
  const cluster = newCluster(TOLERATIONS);
  const lab = team(cluster, 'lab');
  wholePool(cluster, 'x').grant(lab, { gpus: 1, isDefault: true });
  wholePool(cluster, 'y').grant(lab, { gpus: 2 });
  const limits = { [GPU]: '1' };
  const live = [
    node('x-1', { [GPU]: 4 }),
    pod('lab', 'runs', 'x-1', { limits, ...on('x') }),
    pod('lab', 'waits', undefined, { limits, ...spec }),
  ];
  const { findings } = auditDump(live, { against: synthesizedFrom('dist', synth(cluster)), none: ['DaemonSet'] });
  expect(findings.flatMap(({ message }) => message.split('[quota] ').slice(1))).toEqual(expected);
});
