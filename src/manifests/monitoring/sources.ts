// The settings that the rules assume of the DCGM exporter, kube-state-metrics and Prometheus.
import { hasMigManager, measuredPools, membershipKeys } from './coverage';
import { Labels } from '../../kube/object';
import { DOMAIN } from '../../model/names';
import { ClusterModel } from '../../model/types';
import { gpuUnitsOf, Unit } from '../../model/units';
import { CLAIMS_ENV, PER_PROCESS_VALUES, resourcesEnv } from '../../nvidia/dcgm-exporter';
import { NVIDIA } from '../../nvidia/names';
import { unlessEmpty } from '../../util/collections';
import { digestOf } from '../../util/digest';
import { Values } from '../values-merge';

export const METRICS_CONFIG_MAP = `${DOMAIN}-dcgm-metrics`;

const measuredUnits = (model: ClusterModel): Unit[] => measuredPools(model).flatMap(gpuUnitsOf);
const sharesDevices = (model: ClusterModel): boolean => measuredUnits(model).some(({ shared }) => shared);

export function exporterEnv(model: ClusterModel): Labels {
  const resources = measuredUnits(model).map(({ resource }) => resource);
  return model.settings.allocation === 'DRA' ? CLAIMS_ENV : resourcesEnv(resources, sharesDevices(model));
}

/** The GPU Operator's part. `monitorLabels` is undefined where there is no Prometheus Operator. */
export function exporterValues(model: ClusterModel, metrics: string, monitorLabels?: Labels): Values {
  const additionalLabels = monitorLabels && unlessEmpty(monitorLabels);
  return model.settings.gpuStack === 'EXTERNAL'
    ? {}
    : {
        dcgmExporter: {
          enabled: true,
          config: { name: METRICS_CONFIG_MAP },
          // The list is mounted by subPath, so only a restart picks up a change.
          annotations: { [`${DOMAIN}/metrics`]: `digest-${digestOf(metrics)}` },
          // Under DRA the operator sets the one variable itself.
          ...(model.settings.allocation === 'DRA'
            ? {}
            : { env: Object.entries(exporterEnv(model)).map(([name, value]) => ({ name, value })) }),
          ...(sharesDevices(model) && PER_PROCESS_VALUES),
          ...(monitorLabels
            ? { serviceMonitor: { enabled: true, ...(additionalLabels ? { additionalLabels } : {}) } }
            : {}),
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
    relabel_configs: [
      { action: 'keep', source_labels: ['__meta_kubernetes_pod_container_port_number'], regex: '9400' },
    ],
  };
}
