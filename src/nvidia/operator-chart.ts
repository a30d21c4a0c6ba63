// What the GPU Operator's Helm chart has, whatever the declaration says.

export const NFD = 'node-feature-discovery';

/** The toleration that the chart gives its own pods. */
export const CONTROL_PLANE = {
  key: 'node-role.kubernetes.io/control-plane',
  operator: 'Equal',
  value: '',
  effect: 'NoSchedule',
};

/** Values that configure the chart itself and have no place in a ClusterPolicy. */
export const HELM_ONLY = [
  NFD,
  'nfd',
  'platform',
  'operator',
  'clusterPolicy',
  'gpuCluster',
  'draDriver',
  'extraObjects',
  'global',
  'nameOverride',
  'fullnameOverride',
];

/** The chart's images for the operands that a pin or the user's values may give a version. */
export const IMAGES: Record<string, { repository: string; image: string }> = {
  validator: { repository: 'nvcr.io/nvidia', image: 'gpu-operator' },
  driver: { repository: 'nvcr.io/nvidia', image: 'driver' },
  toolkit: { repository: 'nvcr.io/nvidia/k8s', image: 'container-toolkit' },
  devicePlugin: { repository: 'nvcr.io/nvidia', image: 'k8s-device-plugin' },
  gfd: { repository: 'nvcr.io/nvidia', image: 'k8s-device-plugin' },
  migManager: { repository: 'nvcr.io/nvidia/cloud-native', image: 'k8s-mig-manager' },
  dcgm: { repository: 'nvcr.io/nvidia/cloud-native', image: 'dcgm' },
  dcgmExporter: { repository: 'nvcr.io/nvidia/k8s', image: 'dcgm-exporter' },
};

/** Where GKE installs the driver. */
export const GKE_DRIVER_FOLDER = '/home/kubernetes/bin/nvidia';
