// Clusters that between them give every rule something to refuse and something to allow.
import { Size } from 'cdk8s';
import {
  Allocation,
  GpuClusterProps,
  GpuLoan,
  GpuModel,
  GpuQueueing,
  IsolatedGpuTenant,
  NetworkPeer,
  Nodes,
  PodSecurity,
  PoolGroup,
  Port,
  SharedTimeSlicedPool,
  TaintEffect,
} from '../../../src';
import { PROBE_PRIORITY_CLASS } from '../../../src/admission/rules/priority-class';
import { newCluster, team, wholePool } from '../../support/declare';

export function estate(props: Partial<GpuClusterProps>, queueing: boolean) {
  const cluster = newCluster(props);
  const hardware = { gpu: GpuModel.A100_80GB, gpusPerNode: 4 };
  new IsolatedGpuTenant(cluster, 'isolated', {
    ...hardware,
    adminGroups: ['isolated'],
    nodes: Nodes.named(['isolated-1']),
  });
  const twoPools = team(cluster, 'two-pools', { podSecurity: PodSecurity.RESTRICTED });
  wholePool(cluster, 'whole').grant(twoPools, { gpus: 3, isDefault: true });
  const taints = [{ key: 'dedicated', value: 'gpu', effect: TaintEffect.NO_SCHEDULE }];
  wholePool(cluster, 'old', { nodes: Nodes.existing({ count: 1, labels: { rack: 'old' }, taints }) }).grant(twoPools, {
    gpus: 3,
  });
  const crowded = wholePool(cluster, 'crowded', { nodeSize: { cpu: 10, memory: Size.gibibytes(100) } });
  crowded.grant(team(cluster, 'neighbour'), { gpus: 2 });
  crowded.grant(team(cluster, 'greedy', { allowPodsWithoutDevices: true, allowOversizedPods: true }), { gpus: 2 });
  wholePool(cluster, 'rack', { gpu: GpuModel.GB200, multiNodeNvLink: true }).grant(team(cluster, 'linked'), {
    gpus: 4,
  });
  team(cluster, 'ways-out', {
    allowedAccelerators: ['example.com/gpu'],
    allowedCapabilities: ['IPC_LOCK'],
    allowedPriorityClasses: [PROBE_PRIORITY_CLASS],
    allowedDeviceClasses: ['nic.example.com'],
    allowedNetworkAttachments: ['storage'],
    allowedVolumeTypes: ['nfs'],
    allowedRuntimeAnnotations: ['io.katacontainers.config.hypervisor.kernel_params'],
  });
  if (props.allocation !== Allocation.DRA) {
    const [grouped, extraResources] = [team(cluster, 'grouped'), { 'nvidia.com/hostdev': 2 }];
    const rented = Nodes.existing({
      count: 1,
      labels: { rack: 'rented', zone: 'b' },
      taints: [{ ...taints[0], value: 'rented' }],
    });
    const pools = [
      wholePool(cluster, 'first', { ...hardware, extraResources }),
      wholePool(cluster, 'second'),
      wholePool(cluster, 'third', { nodes: rented }),
    ];
    new PoolGroup(cluster, 'any', { pools }).grant(grouped, { gpus: 3, extraResources, isDefault: true });
    wholePool(cluster, 'amd', { gpu: GpuModel.MI300X }).grant(twoPools, { gpus: 2 });
    wholePool(cluster, 'aside').grant(grouped, { gpus: 2 });
    new SharedTimeSlicedPool(cluster, 'shared', { ...hardware, nodes: Nodes.named(['shared-1']), replicas: 2 }).grant(
      team(cluster, 'sharer'),
      { shares: 4 },
    );
    new IsolatedGpuTenant(cluster, 'kata', {
      ...hardware,
      adminGroups: ['kata'],
      nodes: Nodes.provisioned(2),
      sandboxRuntimeClass: 'kata',
    });
    wholePool(cluster, 'vms', { nodes: Nodes.provisioned(2), sandboxRuntimeClass: 'kata' }).grant(
      team(cluster, 'visitor'),
      { gpus: 8 },
    );
  }
  if (props.allocation !== Allocation.DRA && !queueing) {
    const terms = { pool: wholePool(cluster, 'lent'), tenant: twoPools, gpus: 2, reason: 'a launch' };
    new GpuLoan(cluster, 'open', { ...terms, until: '2999-01-01T00:00:00Z' });
    new GpuLoan(cluster, 'over', { ...terms, until: '2020-01-01T00:00:00Z' });
  }
  if (queueing) {
    new GpuQueueing(cluster, 'queueing');
  }
  const talker = team(cluster, 'talker', {
    allowNodePorts: true,
    allowedExternalIps: ['192.0.2.1'],
    extraNamespaces: ['talker-dev'],
  });
  talker.allowEgressTo(NetworkPeer.cidr('10.0.0.0/8', ['10.1.0.0/16']), [Port.tcp(80, 90)]);
  talker.allowEgressTo(NetworkPeer.cidr('2001:db8::/32'));
  talker.allowIngressFrom(NetworkPeer.namespace('ingress', { app: 'proxy' }));
  team(cluster, 'external', { createNamespace: false });
  return cluster;
}

export const ESTATES: Array<[string, Partial<GpuClusterProps>, boolean]> = [
  ['the defaults', { reservedTaints: ['node.kubernetes.io/unschedulable'] }, false],
  ['queueing', {}, true],
  ['mutation', { mutation: true }, false],
  ['mutation and queueing', { mutation: true }, true],
  ['tolerations alone', { allowTolerationOnly: true }, false],
  ['DRA', { allocation: Allocation.DRA }, false],
  ['runtime classes for pools', { poolRuntimeHandler: 'runc' }, false],
];
