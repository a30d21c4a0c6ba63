// ComputeDomains, by which NVIDIA's DRA driver joins the GPUs of several nodes.

export const NVLINK = {
  oldestKubernetes: '1.32',
  group: 'resource.nvidia.com',
  kind: 'ComputeDomain',
  resource: 'computedomains',
  /** A node has one device of this class. A claim must come from its domain's namespace. */
  channelClass: 'compute-domain-default-channel.nvidia.com',
  /** Its devices manage any domain, and the driver does not check who claims one. */
  daemonClass: 'compute-domain-daemon.nvidia.com',
  /** The nodes with one value of it are joined. */
  cliqueLabel: 'nvidia.com/gpu.clique',
  /** The device plugin's variable for `imex.channelIDs`. */
  pluginChannels: 'IMEX_CHANNEL_IDS',
  /** The kubelet plugin's setting under which all domains have one channel. */
  sharedMode: { name: 'IMEX_MODE', value: 'hostManaged' },
} as const;

/** Where the operator's own driver is on a node. */
export const OPERATOR_DRIVER_ROOT = '/run/nvidia/driver';
