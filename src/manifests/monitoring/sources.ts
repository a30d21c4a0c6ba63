// The settings that the rules assume of the DCGM exporter, kube-state-metrics and Prometheus.
import { hasMigManager, kindOf, membershipKeys } from './coverage';
import { sortedBy, sortedUnique, unlessEmpty } from '../../model/collections';
import { digestOf } from '../../model/digest';
import { DOMAIN, NVIDIA } from '../../model/names';
import { ClusterModel, Labels } from '../../model/types';
import { gpuUnitsOf } from '../../model/units';
import { Values } from '../values-merge';

export const METRICS_CONFIG_MAP = `${DOMAIN}-dcgm-metrics`;

const typed = (type: string, prefix: string, names: string): Labels => Object.fromEntries(names.split(' ').map((name) => [prefix + name, type]));

/** Types by field. A list replaces the exporter's own, so this repeats it and adds the XID count and the ECC totals. */
export const EXPORTER_FIELDS: Labels = {
  ...typed('gauge', 'DCGM_FI_DEV_', 'SM_CLOCK MEM_CLOCK MEMORY_TEMP GPU_TEMP POWER_USAGE GPU_UTIL MEM_COPY_UTIL ENC_UTIL DEC_UTIL'),
  ...typed('gauge', 'DCGM_FI_DEV_', 'XID_ERRORS FB_FREE FB_USED FB_RESERVED VGPU_LICENSE_STATUS ROW_REMAP_FAILURE'),
  ...typed('counter', 'DCGM_FI_DEV_', 'TOTAL_ENERGY_CONSUMPTION PCIE_REPLAY_COUNTER NVLINK_BANDWIDTH_TOTAL'),
  ...typed('counter', 'DCGM_FI_DEV_', 'UNCORRECTABLE_REMAPPED_ROWS CORRECTABLE_REMAPPED_ROWS ECC_SBE_VOL_TOTAL ECC_DBE_VOL_TOTAL'),
  ...typed('gauge', 'DCGM_FI_PROF_', 'GR_ENGINE_ACTIVE PIPE_TENSOR_ACTIVE DRAM_ACTIVE PCIE_TX_BYTES PCIE_RX_BYTES'),
  DCGM_FI_DRIVER_VERSION: 'label',
  DCGM_EXP_XID_ERRORS_COUNT: 'gauge',
};

export function exporterMetrics(extra: Labels): string {
  return sortedBy(Object.entries({ ...EXPORTER_FIELDS, ...extra }), ([field]) => field).map(([field, type]) => `${field}, ${type}, DCGM field ${field}.\n`).join('');
}

export function exporterEnv({ settings, pools }: ClusterModel): Labels {
  // With KUBERNETES_VIRTUAL_GPUS the exporter never looks at claims.
  if (settings.allocation === 'DRA') {
    return { KUBERNETES_ENABLE_DRA: 'true' };
  }
  const resources = pools.filter((pool) => kindOf(pool) !== 'sandboxed').flatMap(gpuUnitsOf).map(({ resource }) => resource);
  return {
    // Otherwise the exporter names one pod of each device, and a second trust domain goes unseen.
    KUBERNETES_VIRTUAL_GPUS: 'true',
    // It knows nvidia.com/gpu and nvidia.com/mig-* by itself, and names no pod of any other resource.
    NVIDIA_RESOURCE_NAMES: sortedUnique([`${NVIDIA.gpu}.shared`, ...resources.filter((name) => name !== NVIDIA.gpu && !name.startsWith(`${NVIDIA.prefix}mig-`))]).join(','),
  };
}

/** The GPU Operator's part. `monitorLabels` is undefined where there is no Prometheus Operator. */
export function exporterValues(model: ClusterModel, metrics: string, monitorLabels?: Labels): Values {
  const additionalLabels = monitorLabels && unlessEmpty(monitorLabels);
  return model.settings.gpuStack === 'EXTERNAL' ? {} : {
    dcgmExporter: {
      enabled: true,
      config: { name: METRICS_CONFIG_MAP },
      // The list is mounted by subPath, so only a restart picks up a change.
      annotations: { [`${DOMAIN}/metrics`]: `digest-${digestOf(metrics)}` },
      // Under DRA the operator sets the one variable itself.
      ...(model.settings.allocation === 'DRA' ? {} : { env: Object.entries(exporterEnv(model)).map(([name, value]) => ({ name, value })) }),
      ...(monitorLabels ? { serviceMonitor: { enabled: true, ...(additionalLabels ? { additionalLabels } : {}) } } : {}),
    },
  };
}

export function kubeStateMetricsValues(model: ClusterModel): Values {
  const keys = [...membershipKeys(model), ...(hasMigManager(model) ? [NVIDIA.migStateLabel] : [])];
  return { metricLabelsAllowlist: keys.length > 0 ? [`nodes=[${keys.join(',')}]`] : [] };
}

/** Finds the exporter by its pod's port, which is the same in NVIDIA's operator and in its chart. */
export function exporterScrapeConfig(namespace: string): Values {
  return {
    job_name: 'dcgm-exporter',
    scrape_interval: '30s',
    kubernetes_sd_configs: [{ role: 'pod', namespaces: { names: [namespace] } }],
    relabel_configs: [{ action: 'keep', source_labels: ['__meta_kubernetes_pod_container_port_number'], regex: '9400' }],
  };
}
