// What NVIDIA's DCGM exporter reports, and the settings under which it names every pod that holds a device.
import { NVIDIA } from './names';
import { asShared, isMigResource } from './resources';
import { Labels } from '../kube/object';
import { sortedBy, sortedUnique } from '../util/collections';

const typed = (type: string, prefix: string, names: string): Labels =>
  Object.fromEntries(names.split(' ').map((name) => [prefix + name, type]));

/** Types by field. A list replaces the exporter's own, so this repeats it and adds the XID count and the ECC totals. */
export const EXPORTER_FIELDS: Labels = {
  ...typed(
    'gauge',
    'DCGM_FI_DEV_',
    'SM_CLOCK MEM_CLOCK MEMORY_TEMP GPU_TEMP POWER_USAGE GPU_UTIL MEM_COPY_UTIL ENC_UTIL DEC_UTIL',
  ),
  ...typed('gauge', 'DCGM_FI_DEV_', 'XID_ERRORS FB_FREE FB_USED FB_RESERVED VGPU_LICENSE_STATUS ROW_REMAP_FAILURE'),
  ...typed('counter', 'DCGM_FI_DEV_', 'TOTAL_ENERGY_CONSUMPTION PCIE_REPLAY_COUNTER NVLINK_BANDWIDTH_TOTAL'),
  ...typed(
    'counter',
    'DCGM_FI_DEV_',
    'UNCORRECTABLE_REMAPPED_ROWS CORRECTABLE_REMAPPED_ROWS ECC_SBE_VOL_TOTAL ECC_DBE_VOL_TOTAL',
  ),
  ...typed('gauge', 'DCGM_FI_PROF_', 'GR_ENGINE_ACTIVE PIPE_TENSOR_ACTIVE DRAM_ACTIVE PCIE_TX_BYTES PCIE_RX_BYTES'),
  DCGM_FI_DRIVER_VERSION: 'label',
  DCGM_EXP_XID_ERRORS_COUNT: 'gauge',
};

export function exporterMetrics(extra: Labels): string {
  return sortedBy(Object.entries({ ...EXPORTER_FIELDS, ...extra }), ([field]) => field)
    .map(([field, type]) => `${field}, ${type}, DCGM field ${field}.\n`)
    .join('');
}

/** Under DRA. With KUBERNETES_VIRTUAL_GPUS the exporter never looks at claims. */
export const CLAIMS_ENV: Labels = { KUBERNETES_ENABLE_DRA: 'true' };

/** With KUBERNETES_VIRTUAL_GPUS a pod's use is that of its processes, and reads 0 unless the exporter can find them. */
export const PER_PROCESS_VALUES = { hostPID: true, enablePodUID: true };

/** Under the device plugin, for pods that hold these resources. */
export function resourcesEnv(resources: readonly string[], areShared: boolean): Labels {
  // It knows nvidia.com/gpu and nvidia.com/mig-* by itself, and names no pod of any other resource.
  const unknown = resources.filter((name) => name !== NVIDIA.gpu && !isMigResource(name));
  return {
    // Otherwise the exporter names one pod of each device, and a second trust domain goes unseen.
    ...(areShared && { KUBERNETES_VIRTUAL_GPUS: 'true' }),
    NVIDIA_RESOURCE_NAMES: sortedUnique([asShared(NVIDIA.gpu), ...unknown]).join(','),
  };
}

/** A pattern for the names under which NVIDIA's plugins offer a GPU, as kube-state-metrics spells them. */
export const GPU_RESOURCE_LABELS = 'nvidia_com_(gpu|gpu_shared|pgpu|mig_.+)';
