import { GpuModel, GpuStack, MigPartitionedPool, Nodes, SharedTimeSlicedPool, TaintEffect } from '../../src';
import { RECOUNT_KEY } from '../../src/model/names';
import { find, newCluster, synth, team, wholePool } from '../support/declare';
import { loadExample } from '../support/examples';

const GPU = 'nvidia.com/gpu';
const external = (props = {}) => newCluster({ gpuStack: GpuStack.EXTERNAL, ...props });
const hardware = { gpu: GpuModel.A100_40GB, gpusPerNode: 1, nodes: Nodes.provisioned(1) };
const recordOf = (objects: any[]) => JSON.parse(find(objects, 'ConfigMap', 'gpu-tenancy-cluster').data['record.json']);

describe('an external stack', () => {
  test("nothing is emitted for the operator, and the nodes need only the pool's label", () => {
    const cluster = external();
    const pool = new MigPartitionedPool(cluster, 'mig', { ...hardware, slices: { '1g.5gb': 7 } });
    const objects = synth(cluster);
    expect(
      objects
        .filter(({ kind }) => kind === 'ConfigMap')
        .map(({ metadata }) => `${metadata.namespace}/${metadata.name}`),
    ).toEqual(['kube-system/gpu-tenancy-cluster', 'kube-system/gpu-tenancy-pool-mig']);
    expect(objects.filter(({ metadata }) => metadata.namespace === 'gpu-operator')).toEqual([]);
    expect(cluster.operatorValues).toEqual({});
    expect(pool.nodeLabels).toEqual({ 'gpu-tenancy/pool': 'mig' });
  });

  test('hardening is recorded as unverified, even once the warning is acknowledged', () => {
    const cluster = external();
    expect(cluster.warnings.map(({ id }) => id)).toEqual(['hardening-unverified']);
    cluster.acknowledge('hardening-unverified', 'the node image sets it');
    expect(cluster.warnings).toEqual([]);
    expect(recordOf(synth(cluster)).status.toolkitHardening).toBe('unverified');
    expect(recordOf(synth(newCluster())).status.toolkitHardening).toBe('set');
  });

  test.each([
    ["the operator's toolkit", {}, true],
    ['a preinstalled toolkit', { operator: { toolkitPreinstalled: true } }, false],
    ['an external stack', { gpuStack: GpuStack.EXTERNAL }, false],
    ['an external stack that lists it', { gpuStack: GpuStack.EXTERNAL, allowedRuntimeClasses: ['nvidia'] }, true],
  ])('with %s, the nvidia runtime class is open only if hardened or listed', (_, props, allowed) => {
    const { validations } = find(synth(newCluster(props)), 'ValidatingAdmissionPolicy', 'gpu-tenancy-pods').spec;
    expect(
      validations.find(({ message }: any) => message.startsWith('[runtime-class]')).expression.includes("'nvidia'"),
    ).toBe(allowed);
  });

  test('shares and slices that are both nvidia.com/gpu are still capped pool by pool', () => {
    const cluster = external();
    const tenant = team(cluster);
    new SharedTimeSlicedPool(cluster, 'shared', { ...hardware, replicas: 4, resourceName: GPU }).grant(tenant, {
      shares: 3,
    });
    new MigPartitionedPool(cluster, 'mig', { ...hardware, slices: { '1g.5gb': 7 }, resourceName: GPU }).grant(tenant, {
      slices: { '1g.5gb': 2 },
    });
    expect(tenant.placement({ poolName: 'mig' })).toMatchObject({
      resources: { limits: { [GPU]: '1' } },
      priorityClassName: 'gpu-tenancy-pool-mig',
    });
    const objects = synth(cluster);
    expect(
      ['team.shared', 'team.mig', 'team-quota'].map((name) => find(objects, 'ResourceQuota', name).spec.hard),
    ).toEqual([
      ...['3', '2'].map((count) => ({ [`requests.${GPU}`]: count, [RECOUNT_KEY]: expect.any(String) })),
      { [`requests.${GPU}`]: '5' },
    ]);
  });

  test("shares under a whole GPU's name are still no isolation", () => {
    const cluster = external();
    const pool = new SharedTimeSlicedPool(cluster, 'shared', { ...hardware, replicas: 4, resourceName: GPU });
    ['red', 'blue'].forEach((name) => pool.grant(team(cluster, name), { shares: 1 }));
    expect(() => synth(cluster)).toThrow('[isolation-device]');
  });

  test.each([
    ['operator options', () => external({ operator: {} }), 'nothing would read it'],
    ['a ClusterPolicy patch', () => external().clusterPolicyPatch, 'no ClusterPolicy'],
    [
      'a resource name under the operator',
      () => wholePool(newCluster(), 'pool', { resourceName: GPU }),
      'only an external device plugin',
    ],
    [
      'a resource name that admission does not guard',
      () => wholePool(external(), 'pool', { resourceName: 'example.com/gpu' }),
      'use a name under nvidia.com/',
    ],
    [
      'one name for two profiles',
      () =>
        new MigPartitionedPool(external(), 'mig', {
          ...hardware,
          slices: { '1g.5gb': 1, '3g.20gb': 1 },
          resourceName: GPU,
        }),
      'one profile',
    ],
  ])('it refuses %s', (_, declare, message) => {
    expect(declare).toThrow(message);
  });

  test("named nodes need the operator's discovery", () => {
    const cluster = external();
    wholePool(cluster);
    expect(() => synth(cluster)).toThrow('use Nodes.existing');
  });
});

describe('existing nodes', () => {
  const taints = [{ key: GPU, value: 'present', effect: TaintEffect.NO_SCHEDULE }];
  const existing = (labels: Record<string, string>) => ({ nodes: Nodes.existing({ count: 1, labels, taints }) });

  test('they keep their own labels and taints', () => {
    const pool = wholePool(external(), 'pool', existing({ group: 'a' }));
    expect([pool.nodeLabels, pool.nodeTaints]).toEqual([{ group: 'a' }, taints]);
  });

  test('without a taint they are refused, unless the pool is staged', () => {
    const declare = (tainted: boolean) => {
      const cluster = newCluster();
      wholePool(cluster, 'pool', { tainted, nodes: Nodes.existing({ count: 1, labels: { group: 'a' } }) });
      return cluster;
    };
    expect(() => synth(declare(true))).toThrow('[pool-without-taint]');
    expect(declare(false).warnings.map(({ id }) => id)).toEqual(['isolation-not-enforced']);
  });

  test('two pools are known to be apart only by different values of one label', () => {
    const declare = (labels: Record<string, string>) => {
      const cluster = newCluster();
      wholePool(cluster, 'first', existing({ group: 'a' }));
      wholePool(cluster, 'second', existing(labels));
      return cluster;
    };
    expect(declare({ group: 'b' }).warnings).toEqual([]);
    expect(declare({ rack: '1' }).warnings.map(({ id }) => id)).toEqual(['pools-may-overlap', 'pools-may-overlap']);
    expect(() => synth(declare({ group: 'a', rack: '1' }))).toThrow('[node-in-two-pools]');
  });
});

describe('OpenShift', () => {
  const declare = () => {
    const cluster = newCluster({ openShift: true, operatorNamespace: 'nvidia-gpu-operator' });
    wholePool(cluster).grant(team(cluster), { gpus: 1 });
    return cluster;
  };

  test("the node rule has OpenShift's group and namespace", () => {
    expect(find(synth(declare()), 'NodeFeatureRule', 'gpu-tenancy-pool-pool')).toMatchObject({
      apiVersion: 'nfd.openshift.io/v1alpha1',
      metadata: { namespace: 'openshift-nfd' },
    });
  });

  test('DNS is open to openshift-dns on 5353, and not to kube-system', () => {
    expect(find(synth(declare()), 'NetworkPolicy', 'team-allow').spec.egress.slice(1)).toEqual([
      {
        to: [{ namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': 'openshift-dns' } } }],
        ports: [
          { protocol: 'TCP', port: 5353 },
          { protocol: 'UDP', port: 5353 },
        ],
      },
    ]);
  });

  test('the ClusterPolicy patch names our configs, and leaves out what only the chart reads', () => {
    const { spec } = declare().clusterPolicyPatch;
    expect(spec.devicePlugin.config.name).toBe('gpu-tenancy-device-plugin');
    expect(spec).not.toHaveProperty('node-feature-discovery');
  });
});

test.each(['university', 'bank-eks', 'startup-gke'])('the %s example leaves no warning without a reason', (name) => {
  expect(loadExample(name).clusters.map(({ warnings }) => warnings)).toEqual([[]]);
});
