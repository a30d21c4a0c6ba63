import { ApiObject } from 'cdk8s';
import {
  CpuPool,
  GpuCluster,
  GpuClusterProps,
  GpuModel,
  Nodes,
  SharedTimeSlicedPool,
  TaintEffect,
  WholeGpuPoolProps,
} from '../../src';
import { find, newCluster, synth, team, wholePool } from '../support/declare';

const LABELS = { 'gpu-tenancy/pool': 'pool', 'nvidia.com/device-plugin.config': 'unshared' };
const TAINT = { key: 'gpu-tenancy/pool', value: 'pool', effect: 'NoSchedule' };
const KEPT = {
  'argocd.argoproj.io/sync-options': 'Prune=false,Delete=false',
  'kustomize.toolkit.fluxcd.io/prune': 'disabled',
};
const KARPENTER = {
  maxNodes: 500,
  instanceTypes: ['g6.12xlarge'],
  nodeClass: { group: 'karpenter.k8s.aws', kind: 'EC2NodeClass', name: 'gpu' },
};
const OWN_DRIVER = { operator: { driverPreinstalled: true } };

function withPool(props: Partial<WholeGpuPoolProps>, clusterProps: Partial<GpuClusterProps> = {}) {
  const cluster = newCluster(clusterProps);
  wholePool(cluster, 'pool', props);
  return cluster;
}

const ruleOf = (cluster: GpuCluster) => find(synth(cluster), 'NodeFeatureRule', 'gpu-tenancy-pool-pool');
const warningsOf = (cluster: GpuCluster) => cluster.warnings.map(({ id }) => id);

test('named nodes get one rule that matches their names, and no Node', () => {
  const cluster = withPool({ nodes: Nodes.named(['b', 'a']) });
  expect(ruleOf(cluster).spec.rules).toEqual([
    {
      name: 'gpu-tenancy-pool-pool',
      labels: LABELS,
      taints: [TAINT],
      matchFeatures: [{ feature: 'system.name', matchExpressions: { nodename: { op: 'In', value: ['a', 'b'] } } }],
    },
  ]);
  expect(synth(cluster).filter(({ kind }) => kind === 'Node')).toEqual([]);
});

test("OpenShift's rule has its own group and a namespace", () => {
  expect(ruleOf(withPool({}, { openShift: true }))).toMatchObject({
    apiVersion: 'nfd.openshift.io/v1alpha1',
    metadata: { namespace: 'openshift-nfd' },
  });
});

test("prefixes and marks of one's own reach the rule, and discovery is allowed to set them", () => {
  const cluster = withPool(
    { extraNodeLabels: { 'a.io/b': 'c' }, extraNodeTaints: [{ key: 'a.io/spot', effect: TaintEffect.NO_EXECUTE }] },
    { nodeLabelPrefix: 'node-restriction.kubernetes.io', nodeTaintPrefix: 'a.io' },
  );
  const [{ labels, taints }] = ruleOf(cluster).spec.rules;
  expect(labels).toEqual({
    'node-restriction.kubernetes.io/pool': 'pool',
    'nvidia.com/device-plugin.config': 'unshared',
    'a.io/b': 'c',
  });
  expect(taints).toEqual([
    { ...TAINT, key: 'a.io/pool' },
    { key: 'a.io/spot', effect: 'NoExecute' },
  ]);
  expect(cluster.operatorValues['node-feature-discovery'].master.config).toEqual({
    enableTaints: true,
    extraLabelNs: ['node-restriction.kubernetes.io', 'nvidia.com'],
  });
});

test('a taint that discovery would drop is refused', () => {
  expect(() => synth(withPool({ extraNodeTaints: [{ key: 'bare', effect: TaintEffect.NO_SCHEDULE }] }))).toThrow(
    '[node-rule-refused]',
  );
});

test('Node manifests cannot be pruned, and come with a warning', () => {
  const cluster = withPool({ nodes: Nodes.manifests(['a']) });
  expect(find(synth(cluster), 'Node', 'a')).toMatchObject({
    metadata: { labels: LABELS, annotations: { ...KEPT, 'kustomize.toolkit.fluxcd.io/ssa': 'merge' } },
    spec: { taints: [TAINT] },
  });
  expect(warningsOf(cluster)).toEqual(['node-manifests-own-taints']);
});

test('an untainted Node manifest does not claim the list of taints', () => {
  expect(find(synth(withPool({ nodes: Nodes.manifests(['a']), tainted: false })), 'Node', 'a').spec).toBeUndefined();
});

test('a Karpenter NodePool is limited to the pool, spares long jobs and cannot be pruned', () => {
  const cluster = withPool({ nodes: Nodes.karpenter(KARPENTER) }, OWN_DRIVER);
  expect(find(synth(cluster), 'NodePool', 'pool')).toMatchObject({
    metadata: { annotations: KEPT },
    spec: {
      limits: { 'nodes': '500', 'nvidia.com/gpu': '2k' },
      disruption: {
        consolidationPolicy: 'WhenEmpty',
        budgets: expect.arrayContaining([{ nodes: '0', reasons: ['Drifted'] }]),
      },
      template: {
        metadata: { labels: LABELS },
        spec: { taints: [TAINT], expireAfter: 'Never', nodeClassRef: KARPENTER.nodeClass },
      },
    },
  });
  expect(warningsOf(cluster)).toEqual([]);
});

test('Karpenter draws a warning for shares, and no GPU limit for CPU nodes', () => {
  const cluster = newCluster(OWN_DRIVER);
  new SharedTimeSlicedPool(cluster, 'dev', {
    gpu: GpuModel.L4,
    gpusPerNode: 4,
    replicas: 4,
    nodes: Nodes.karpenter(KARPENTER),
  });
  new CpuPool(cluster, 'cpu', { nodes: Nodes.karpenter(KARPENTER) });
  expect(cluster.warnings).toEqual([expect.objectContaining({ id: 'autoscaler-blind', path: 'test/dev' })]);
  expect(find(synth(cluster), 'NodePool', 'cpu').spec.limits).toEqual({ nodes: '500' });
});

test.each([
  ['provisioned', Nodes.provisioned(2)],
  [
    'existing',
    Nodes.existing({
      count: 2,
      labels: { group: 'gpu' },
      taints: [{ key: 'dedicated', effect: TaintEffect.NO_SCHEDULE }],
    }),
  ],
])('%s nodes get no object', (_, nodes) => {
  expect(synth(withPool({ nodes })).filter(({ kind }) => kind.startsWith('Node'))).toEqual([]);
});

describe('under GitOps', () => {
  const waveOf = ({ metadata }) => Number(metadata.annotations?.['argocd.argoproj.io/sync-wave'] ?? 0);

  test("a NodePool follows the guards, every access and a node class of one's own", () => {
    const cluster = withPool({ nodes: Nodes.karpenter(KARPENTER) });
    team(cluster);
    new ApiObject(cluster, 'class', {
      apiVersion: 'karpenter.k8s.aws/v1',
      kind: 'EC2NodeClass',
      metadata: { name: 'gpu' },
    });
    const objects = synth(cluster);
    const last = objects.pop();
    expect(last).toMatchObject({ kind: 'NodePool', metadata: { labels: { 'gpu-tenancy/stage': 'access' } } });
    expect(waveOf(last)).toBeGreaterThan(Math.max(...objects.map(waveOf)));
  });

  test('a Node is not among the guards that Flux waits for, and keeps their wave', () => {
    const node = find(synth(withPool({ nodes: Nodes.manifests(['a']) })), 'Node', 'a');
    expect([node.metadata.labels['gpu-tenancy/stage'], waveOf(node)]).toEqual(['access', -20]);
  });

  test('whatever is never pruned also does not keep an Application out of sync', () => {
    const cluster = withPool({ nodes: Nodes.karpenter(KARPENTER) });
    wholePool(cluster, 'metal', { nodes: Nodes.manifests(['a']) });
    team(cluster);
    const kindsWith = (key: string, value: string) =>
      synth(cluster)
        .filter(({ metadata }) => metadata.annotations[`argocd.argoproj.io/${key}`] === value)
        .map(({ kind }) => kind)
        .sort();
    expect(kindsWith('compare-options', 'IgnoreExtraneous')).toEqual([
      'Namespace',
      'NetworkPolicy',
      'Node',
      'NodePool',
    ]);
    expect(kindsWith('sync-options', 'Prune=false,Delete=false')).toEqual([
      'Namespace',
      'NetworkPolicy',
      'Node',
      'NodePool',
    ]);
  });
});
