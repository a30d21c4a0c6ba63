// Faults of the hardware, and capacity that is short or wasted.
import { Alert, BUSY_RATIO, DEVICE_IN_WORDS, withOwner } from './alert';
import { hasExporter, hasGpuQuotas } from './coverage';
import { allocatedWithGroups } from './groups';
import { DEVICE, GPU, lookUp, promql, SERIES } from './promql';

/** One series for each tenant on any slice of a faulty GPU, or one without a tenant. It looks back because the fault kills their pods. */
function blastRadius(faults: string, labels = ''): string {
  const tenants = `group by (${GPU}, pool, tenant) (max_over_time(${SERIES.user}{tenant!=""}[20m]) and on (${GPU}) ${faults})`;
  return `${lookUp(tenants, GPU, labels, faults)} or on (${GPU}) ${withOwner(`topk by (${GPU}) (1, ${faults})`)}`;
}

const USED_BY = '{{ with $labels.tenant }}; tenant {{ . }} is affected{{ end }}.';

export const HEALTH_ALERTS: readonly Alert[] = [
  {
    name: 'GpuXidError',
    severity: 'critical',
    minutes: 0,
    summary: `${DEVICE_IN_WORDS} reported XID {{ $labels.xid }}${USED_BY}`,
    applies: hasExporter,
    expr: () => blastRadius(SERIES.recentXid, 'xid'),
  },
  {
    name: 'GpuMemoryFault',
    severity: 'critical',
    minutes: 0,
    summary: `${DEVICE_IN_WORDS} has an uncorrectable ECC error or a failed row remap${USED_BY}`,
    applies: hasExporter,
    expr: () => blastRadius(SERIES.memoryFault),
  },
];

export const CAPACITY_ALERTS: readonly Alert[] = [
  {
    name: 'GpuTenantAtQuota',
    severity: 'info',
    minutes: 15,
    summary: 'Namespace {{ $labels.namespace }} uses all its {{ $labels.resource }} of pool {{ $labels.pool }}, so its next pod is refused.',
    applies: hasGpuQuotas,
    expr: () => `${SERIES.quotaUsed} >= ${SERIES.granted}`,
  },
  {
    name: 'GpuPodsWaiting',
    severity: 'warning',
    minutes: 15,
    summary: 'Pods of namespace {{ $labels.namespace }} are within their quota and wait for {{ $value }} device(s) of pool {{ $labels.pool }}.',
    applies: hasGpuQuotas,
    // The quota counts a pod from its admission, so what it counts beyond the pods on nodes is waiting.
    expr: (model) => {
      const key = 'tenant, namespace, pool';
      const admitted = `sum by (${key}) (${SERIES.quotaUsed})`;
      const placed = `sum by (${key}) (${model.settings.allocation === 'DRA' ? SERIES.user : allocatedWithGroups(model)})`;
      return `(${admitted} - (${placed} or 0 * ${admitted})) > 0 and on (namespace) kube_pod_status_unschedulable == 1`;
    },
  },
  {
    name: 'GpuReservedIdle',
    severity: 'info',
    minutes: ({ idleMinutes }) => idleMinutes,
    summary: `${DEVICE_IN_WORDS} is reserved for tenant {{ $labels.tenant }} and idle.`,
    applies: hasExporter,
    expr: () => {
      const idle = `${SERIES.busy} < ${BUSY_RATIO}`;
      return promql`
        group by (${DEVICE}, pool, tenant) (${SERIES.share} and on (${DEVICE}) ${idle})
        or group by (${DEVICE}, pool, tenant) (${lookUp(idle, 'pool', 'tenant', `${SERIES.pool}{tenant!=""}`)})`;
    },
  },
];
