// How NVIDIA's container toolkit is told to put devices into a container, and what then appears there.

export const VARIABLE_PREFIX = 'NVIDIA_';
export const VISIBLE_DEVICES = 'NVIDIA_VISIBLE_DEVICES';

/** These give control over a GPU's partitions, or access to other nodes' GPU memory. */
export const CONTROL_VARIABLES = ['NVIDIA_IMEX_CHANNELS', 'NVIDIA_MIG_CONFIG_DEVICES', 'NVIDIA_MIG_MONITOR_DEVICES'];

/** The toolkit injects devices according to these. */
export const DEVICE_VARIABLES = [
  VISIBLE_DEVICES,
  ...CONTROL_VARIABLES,
  'NVIDIA_GDS',
  'NVIDIA_GDRCOPY',
  'NVIDIA_MOFED',
  'NVIDIA_NVSWITCH',
];

/** The toolkit's own variables that say whose list of devices it believes. */
export const ACCEPT_VARIABLE = 'ACCEPT_NVIDIA_VISIBLE_DEVICES_ENVVAR_WHEN_UNPRIVILEGED';
export const ACCEPT_MOUNTS = 'ACCEPT_NVIDIA_VISIBLE_DEVICES_AS_VOLUME_MOUNTS';

/** A mount at this path asks for every GPU. */
export const ALL_DEVICES_MOUNT = '/var/run/nvidia-container-devices/all';

/** The CDI name of every GPU, as the operator's own agents use it. */
export const ALL_CDI_DEVICES = 'management.nvidia.com/gpu=all';

/** The annotation that the toolkit's NRI plugin reads. It can be followed by `/pod` or `/container.<name>`. */
export const NRI_ANNOTATION = 'nvidia.cdi.k8s.io';

export const FIRST_DEVICE_FILE = '/dev/nvidia0';

/** Shell patterns. A GPU has one file. A MIG slice has its card's, and two capabilities of its own. */
export const DEVICE_FILES = '/dev/nvidia[0-9]* /dev/nvidia-caps/nvidia-cap[0-9]*';

export const isCapabilityFile = (path: string): boolean => path.includes('nvidia-cap');
