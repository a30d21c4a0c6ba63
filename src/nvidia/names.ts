// The names that NVIDIA's software uses.

export const NVIDIA = {
  domain: 'nvidia.com',
  prefix: 'nvidia.com/',
  gpu: 'nvidia.com/gpu',
  passthroughGpu: 'nvidia.com/pgpu',
  pluginConfigLabel: 'nvidia.com/device-plugin.config',
  migConfigLabel: 'nvidia.com/mig.config',
  migStateLabel: 'nvidia.com/mig.config.state',
  workloadLabel: 'nvidia.com/gpu.workload.config',
  /** The operator puts labels with this prefix on the nodes that it manages. */
  deployLabelPrefix: 'nvidia.com/gpu.deploy.',
  /** Newer drivers put this before a card's name in the product label. */
  productPrefix: 'NVIDIA-',
  draDriver: 'gpu.nvidia.com',
  runtimeClass: 'nvidia',
  runtimeClasses: ['nvidia', 'nvidia-cdi', 'nvidia-legacy'],
  deviceClasses: ['gpu.nvidia.com', 'mig.nvidia.com'],
} as const;

/** The node labels by which NVIDIA's agents choose a node's set-up. */
export const CONFIG_LABELS: readonly string[] = [NVIDIA.pluginConfigLabel, NVIDIA.migConfigLabel, NVIDIA.workloadLabel];

/** The key of the one file in the MIG manager's ConfigMap. */
export const MIG_FILE_KEY = 'config.yaml';
