// Faults of the hardware, and capacity that is short or wasted.
import { Alert, BUSY_RATIO, DEVICE_IN_WORDS, NOT_IN_SANDBOXES, withOwner } from './alert';
import { hasExporter, hasGpuQuotas } from './coverage';
import { allocatedWithGroups } from './groups';
import { DEVICE, GPU, lookUp, promql, SERIES } from './promql';

/**
 * One series for each tenant on any slice of a faulty GPU, or one without a tenant. It looks back because the fault
 * kills their pods.
 */
function blastRadius(faults: string, labels = ''): string {
  const recentUsers = `max_over_time(${SERIES.user}{tenant!=""}[20m])`;
  const tenants = `group by (${GPU}, pool, tenant) (${recentUsers} and on (${GPU}) ${faults})`;
  return `${lookUp(tenants, GPU, labels, faults)} or on (${GPU}) ${withOwner(`topk by (${GPU}) (1, ${faults})`)}`;
}

const USED_BY = '{{ with $labels.tenant }}; tenant {{ . }} is affected{{ end }}.';

export const HEALTH_ALERTS: readonly Alert[] = [
  {
    name: 'GpuXidError',
    severity: 'critical',
    minutes: 0,
    summary: `${DEVICE_IN_WORDS} reported XID {{ $labels.xid }}${USED_BY}`,
    runbook: {
      meaning:
        'The GPU reported a hardware XID: 48, 94, 95 or 140 (memory), 63 or 64 (row remapping), 74 (NVLink), ' +
        '79 (off the bus), 119 or 120 (GSP). It fires for each tenant that was on any slice of the GPU in the ' +
        'last 20 minutes.',
      steps: [
        'Drain the node, read the Xid lines in its kernel log, and reset the GPU or reboot.',
        'Tell the tenants to check their results.',
      ],
      limits:
        'The alert clears about 15 minutes after the last error, whether or not the GPU was repaired. ' +
        NOT_IN_SANDBOXES,
    },
    applies: hasExporter,
    expr: () => blastRadius(SERIES.recentXid, 'xid'),
  },
  {
    name: 'GpuMemoryFault',
    severity: 'critical',
    minutes: 0,
    summary: `${DEVICE_IN_WORDS} has an uncorrectable ECC error or a failed row remap${USED_BY}`,
    runbook: {
      meaning:
        'The GPU has had a double-bit ECC error since its last reset, or a row remap failed. It names tenants ' +
        'as `GpuXidError` does.',
      steps: ['Drain the node and reset the GPU, which clears the ECC count.', 'If a remap failed, replace the card.'],
      limits: NOT_IN_SANDBOXES,
    },
    applies: hasExporter,
    expr: () => blastRadius(SERIES.memoryFault),
  },
];

export const CAPACITY_ALERTS: readonly Alert[] = [
  {
    name: 'GpuTenantAtQuota',
    severity: 'info',
    minutes: 15,
    summary:
      'Namespace {{ $labels.namespace }} uses all its {{ $labels.resource }} of pool {{ $labels.pool }}, ' +
      'so its next pod is refused.',
    runbook: {
      meaning: 'The namespace has used all its quota of a resource on the pool, so its next pod is refused.',
      steps: ['Raise the grant if the tenant needs more. Nothing is broken.'],
      limits: 'A tenant whose quota is not yet enforced is not covered.',
    },
    applies: hasGpuQuotas,
    expr: () => `${SERIES.quotaUsed} >= ${SERIES.granted}`,
  },
  {
    name: 'GpuPodsWaiting',
    severity: 'warning',
    minutes: 15,
    summary:
      'Pods of namespace {{ $labels.namespace }} are within their quota and wait for {{ $value }} device(s) of ' +
      'pool {{ $labels.pool }}.',
    runbook: {
      meaning: 'The quota has admitted pods that are on no node.',
      steps: [
        "Read the scheduler's reason in `kubectl describe pod`. The pool may be oversubscribed, short of nodes, " +
          'or too fragmented for the pod.',
      ],
      limits:
        'With `GpuQueueing`, a bare pod that waits in its queue counts, but a suspended job does not. A ' +
        'tenant whose quota is not yet enforced is not covered.',
    },
    applies: hasGpuQuotas,
    // The quota counts a pod from its admission, so what it counts beyond the pods on nodes is waiting.
    expr: (model) => {
      const key = 'tenant, namespace, pool';
      const admitted = `sum by (${key}) (${SERIES.quotaUsed})`;
      const held = model.settings.allocation === 'DRA' ? SERIES.user : allocatedWithGroups(model);
      const placed = `sum by (${key}) (${held})`;
      return `(${admitted} - (${placed} or 0 * ${admitted})) > 0 and on (namespace) kube_pod_status_unschedulable == 1`;
    },
  },
  {
    name: 'GpuReservedIdle',
    severity: 'info',
    minutes: ({ idleMinutes }) => idleMinutes,
    summary: `${DEVICE_IN_WORDS} is reserved for tenant {{ $labels.tenant }} and idle.`,
    runbook: {
      meaning:
        "A device has been less than 5% busy for `idleAfter`, while a tenant's pod holds it or it is in the " +
        'pool of an `IsolatedGpuTenant`.',
      steps: ['Ask the tenant to release it, or to move the work to a slice or a share.'],
      limits: NOT_IN_SANDBOXES,
    },
    applies: hasExporter,
    expr: () => {
      const idle = `${SERIES.busy} < ${BUSY_RATIO}`;
      return promql`
        group by (${DEVICE}, pool, tenant) (${SERIES.share} and on (${DEVICE}) ${idle})
        or group by (${DEVICE}, pool, tenant) (${lookUp(idle, 'pool', 'tenant', `${SERIES.pool}{tenant!=""}`)})`;
    },
  },
];
