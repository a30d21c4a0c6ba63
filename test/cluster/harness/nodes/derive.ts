import { cardOf } from './cards';
import { configMapData } from './config';
import { advertised, Device, devicesOf, runDevicePlugin } from './device-plugin';
import { draObjects } from './dra';
import { gfdLabels } from './gfd';
import { partition, wholeGpus } from './mig-manager';
import { discover } from './nfd';
import { Labels, NodeSpec, Stack, Taint, Toleration } from './types';
import { KubeObject, ofKind } from '../objects';

export interface DerivedNode {
  labels: Labels;
  taints: Taint[];
  /** The GPU resources that the node advertises. */
  resources: Record<string, string | number>;
  /** What is behind them, where NVIDIA's device plugin runs. */
  devices: Device[];
  /** What the DRA driver publishes. */
  objects: KubeObject[];
}

const MIG_CONFIG = 'nvidia.com/mig.config';
const OPERAND_TOLERATIONS = [{ key: 'nvidia.com/gpu', operator: 'Exists', effect: 'NoSchedule' }];
const WORKER_TOLERATIONS = [
  ...OPERAND_TOLERATIONS,
  { key: 'node-role.kubernetes.io/control-plane', effect: 'NoSchedule' },
];

/**
 * What a node looks like once NFD and NVIDIA's agents have done their work, from the manifests and Helm values alone.
 * Throws where an agent would fail or would ignore a setting. It has never met a real GPU.
 * It describes a new node: one that leaves a pool lacks the MIG label until the operator next labels any node.
 */
export function derive(node: NodeSpec, stack: Stack = {}): DerivedNode {
  const values = stack.operatorValues ?? {};
  const workerTolerations = values['node-feature-discovery']?.worker?.tolerations ?? WORKER_TOLERATIONS;
  const manifest = ofKind(stack.objects ?? [], 'Node').find(({ metadata }) => metadata.name === node.name);

  // An applied Node replaces the whole list of taints.
  const ownTaints: Taint[] = manifest?.spec?.taints ?? node.taints ?? [];
  const discovered = toleratesAll(workerTolerations, ownTaints)
    ? discover(node.name, stack)
    : { labels: {}, taints: [] };
  const taints = [
    ...new Map([...ownTaints, ...discovered.taints].map((taint) => [`${taint.key}:${taint.effect}`, taint])).values(),
  ];
  const labels: Labels = {
    'kubernetes.io/hostname': node.name,
    'kubernetes.io/os': 'linux',
    'kubernetes.io/arch': 'amd64',
    ...node.labels,
    ...manifest?.metadata.labels,
    ...discovered.labels,
  };

  const bare = { labels, taints, resources: node.advertises ?? {}, devices: wholeDevices(node), objects: [] };
  const agentsRun =
    toleratesAll(workerTolerations, taints) &&
    toleratesAll(values.daemonsets?.tolerations ?? OPERAND_TOLERATIONS, taints) &&
    labels['nvidia.com/gpu.deploy.operands'] !== 'false';
  if (node.advertises || node.gpus === 0 || !agentsRun) return bare;
  const added = runAgents(node, labels, stack);
  return { ...bare, ...added, labels: { ...labels, 'nvidia.com/gpu.present': 'true', ...added.labels } };
}

function runAgents(node: NodeSpec, labels: Labels, stack: Stack): Partial<DerivedNode> {
  const { devicePlugin, gpuCluster, migManager, sandboxWorkloads } = stack.operatorValues ?? {};
  const selected: string | undefined = labels[MIG_CONFIG];
  const card = cardOf(node.product ?? (selected ? 'NVIDIA-A100-SXM4-80GB' : 'NVIDIA-L4'));

  if (gpuCluster?.deployCR) {
    // This stack has no MIG manager, so the values name no ConfigMap: the node's owner applies the config.
    const data = ofKind(stack.objects ?? [], 'ConfigMap').find((object) => object.data?.['config.yaml'])?.data;
    return {
      objects: draObjects(
        node.name,
        card,
        selected && card.migCapable ? partition(node, selected, data) : wholeGpus(node.gpus),
      ),
    };
  }

  const workload =
    sandboxWorkloads?.enabled && (labels['nvidia.com/gpu.workload.config'] ?? sandboxWorkloads.defaultWorkload);
  if (workload === 'vm-passthrough') return { resources: { 'nvidia.com/pgpu': node.gpus } };
  if (workload === 'vm-vgpu') throw new Error('the stand-in does not know what a vm-vgpu node advertises');

  const runs = (operand: string, enabled = true) => enabled && labels[`nvidia.com/gpu.deploy.${operand}`] !== 'false';
  const migConfig =
    card.migCapable &&
    runs('mig-manager', migManager?.enabled) &&
    (selected ?? migManager?.config?.default ?? 'all-disabled');
  const gpus = migConfig ? partition(node, migConfig, configMapData(migManager?.config, stack)) : wholeGpus(node.gpus);
  const migLabels: Labels = migConfig ? { [MIG_CONFIG]: migConfig, [`${MIG_CONFIG}.state`]: 'success' } : {};
  if (!runs('device-plugin', devicePlugin?.enabled)) return { labels: migLabels };

  const plugin = runDevicePlugin(gpus, card, labels, stack);
  return {
    resources: advertised(plugin),
    devices: devicesOf(gpus, plugin),
    labels: { ...migLabels, ...gfdLabels(card, node.gpus, plugin) },
  };
}

function toleratesAll(tolerations: Toleration[], taints: Taint[]): boolean {
  return taints.every(
    (taint) =>
      taint.effect === 'PreferNoSchedule' ||
      tolerations.some(
        ({ key, operator, value, effect }) =>
          (!effect || effect === taint.effect) &&
          (!key || key === taint.key) &&
          (operator === 'Exists' || (value ?? '') === (taint.value ?? '')),
      ),
  );
}

/** What a plugin that reads no config of ours hands out. */
function wholeDevices({ advertises = {} }: NodeSpec): Device[] {
  return Object.entries(advertises).flatMap(([resource, count]) =>
    Array.from({ length: Number(count) }, (_, gpu) => ({ resource, gpu })),
  );
}
