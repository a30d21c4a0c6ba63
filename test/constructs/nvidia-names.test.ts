import { ApiObject, Chart } from 'cdk8s';
import { GpuModel, GpuQueueing, GpuStack, MigPartitionedPool, Nodes, SharedTimeSlicedPool } from '../../src';
import { find, newCluster, synth, team, wholePool } from '../support/declare';

describe('a resource under nvidia.com/', () => {
  test.each(['hostdev', 'roce_gdr', 'gpudirect', 'mlnx_sriov_rdma'])('such as %s is granted and capped', (name) => {
    const cluster = newCluster();
    const extraResources = { [`nvidia.com/${name}`]: 2 };
    wholePool(cluster, 'pool', { extraResources }).grant(team(cluster), { gpus: 1, extraResources });
    expect(find(synth(cluster), 'ResourceQuota', 'team-quota').spec.hard[`requests.nvidia.com/${name}`]).toBe('2');
  });

  test.each(['gpu', 'gpu.shared', 'pgpu', 'vgpu', 'gpumem', 'mig-1g.10gb', 'GA102GL_A10', 'GRID_T4-1Q'])(
    'such as %s is a GPU',
    (name) => {
      const resource = `nvidia.com/${name}`;
      expect(() => wholePool(newCluster(), 'pool', { extraResources: { [resource]: 1 } })).toThrow('[reserved-name]');
      expect(() => new GpuQueueing(newCluster(), 'queues', { unrationedResources: [resource] })).toThrow(
        '[reserved-name]',
      );
    },
  );

  test("cannot be both a pool's GPUs and something else", () => {
    const cluster = newCluster({ gpuStack: GpuStack.EXTERNAL });
    wholePool(cluster, 'pool', { nodes: Nodes.provisioned(1), resourceName: 'nvidia.com/l4' });
    new GpuQueueing(cluster, 'queues', { unrationedResources: ['nvidia.com/l4'] });
    expect(() => synth(cluster)).toThrow('[name-collision]');
  });

  test('may be on a placed workload only if it was declared', () => {
    const cluster = newCluster();
    const tenant = team(cluster);
    wholePool(cluster).grant(tenant, { gpus: 1 });
    new GpuQueueing(cluster, 'queues', { unrationedResources: ['nvidia.com/hostdev'] });
    const placed = (name: string) => {
      const spec = { containers: [{ name: 'main', resources: { limits: { [`nvidia.com/${name}`]: 1 } } }] };
      const pod = new ApiObject(new Chart(cluster.node.root, name, { namespace: 'team' }), 'pod', {
        apiVersion: 'v1',
        kind: 'Pod',
        spec,
      });
      tenant.place(pod);
      return pod.toJson().spec.containers[0].resources.limits;
    };
    expect(placed('hostdev')).toEqual({ 'nvidia.com/gpu': '1', 'nvidia.com/hostdev': 1 });
    expect(() => placed('other')).toThrow('asks for nvidia.com/other, which no pool');
  });
});

describe('a label of existing nodes', () => {
  const A100 = 'NVIDIA-A100-SXM4-80GB';
  const declare = (kind: string, key: string, value: string) => {
    const props = {
      gpu: GpuModel.A100_80GB,
      gpusPerNode: 4,
      nodes: Nodes.existing({ count: 1, labels: { [key]: value } }),
    };
    const cluster = newCluster({ gpuStack: kind === 'external' ? GpuStack.EXTERNAL : undefined });
    if (kind === 'mig') {
      return new MigPartitionedPool(cluster, 'pool', { ...props, slices: { '1g.10gb': 7 } });
    }
    return kind === 'whole'
      ? wholePool(cluster, 'pool', props)
      : new SharedTimeSlicedPool(cluster, 'pool', { ...props, replicas: 2, renameShares: kind === 'renamed' });
  };

  test.each([
    ['whole', 'nvidia.com/gpu.product', A100],
    ['mig', 'nvidia.com/gpu.product', A100],
    ['renamed', 'nvidia.com/gpu.product', A100],
    ['unrenamed', 'nvidia.com/gpu.product', `${A100}-SHARED`],
    ['whole', 'nvidia.com/gpu.family', 'ampere'],
    ['whole', 'feature.node.kubernetes.io/rack-with-roce', 'true'],
    ['mig', 'nvidia.com/mig-1g.10gb.count', '28'],
    ['external', 'nvidia.com/device-plugin.config', 'mine'],
  ])('selects a %s pool by %s=%s', (kind, key, value) => {
    expect(declare(kind, key, value).nodeLabels[key]).toBe(value);
  });

  test.each([
    ['unrenamed', 'nvidia.com/gpu.product', A100, `becomes '${A100}-SHARED'`],
    ['whole', 'nvidia.com/gpu.product', `${A100}-SHARED`, `becomes '${A100}'`],
    ['mig', 'nvidia.com/gpu.product', `${A100}-MIG-1g.10gb`, `becomes '${A100}'`],
    ['whole', 'nvidia.com/gpu.product', 'NVIDIA-L4', 'the label of the card L4'],
    ['renamed', 'nvidia.com/gpu.replicas', '1', "becomes '2'"],
    ['mig', 'nvidia.com/mig.config', 'all-1g.10gb', "becomes 'layout-"],
    ['mig', 'nvidia.com/mig-3g.40gb.count', '8', 'no such slice'],
    ['whole', 'nvidia.com/gpu.deploy.device-plugin', 'true', 'during an upgrade'],
    ['whole', 'nvidia.com/cuda.driver.major', '580', 'during an upgrade'],
  ])('cannot select a %s pool by %s=%s', (kind, key, value, reason) => {
    expect(() => declare(kind, key, value)).toThrow(reason);
  });
});

test("a pool may set the operator's inputs, but not what discovery or the library writes", () => {
  const labelled = (key: string) =>
    wholePool(newCluster(), 'pool', { extraNodeLabels: { [key]: 'true' } }).nodeLabels[key];
  for (const key of [
    'nvidia.com/gpu.present',
    'nvidia.com/gpu.deploy.driver',
    'nvidia.com/cc.mode',
    'feature.node.kubernetes.io/roce',
  ]) {
    expect(labelled(key)).toBe('true');
  }
  for (const key of ['nvidia.com/gpu.count', 'nvidia.com/mig.config', 'feature.node.kubernetes.io/pci-10de.present']) {
    expect(() => labelled(key)).toThrow('[reserved-name]');
  }
});
