// Recording rules over kube-state-metrics. Each aggregates first, so a second replica of it counts nothing twice.
import { hasExporter, hasGpuQuotas, hasGpuResources } from './coverage';
import { onNode } from './device-records';
import { CLAIM } from './facts';
import { grantedOnce, groupRecords } from './groups';
import {
  copyLabel,
  kubeLabel,
  kubeResource,
  lookUp,
  lookUpIfKnown,
  promql,
  quoted,
  RecordingRule,
  SERIES,
  union,
} from './promql';
import { deviceClassQuotaKey, resourceQuotaKey } from '../../kube/quota';
import { hasGroups } from '../../model/groups';
import { poolLabelKey } from '../../model/names';
import { ClusterModel } from '../../model/types';
import { otherVendorsResources } from '../../model/units';
import { GPU_RESOURCE_LABELS } from '../../nvidia/dcgm-exporter';
import { NVIDIA } from '../../nvidia/names';
import { sortedUnique } from '../../util/collections';

/** A finished pod keeps its node and its requests, but holds nothing. */
export const FINISHED_PODS = '(kube_pod_status_phase{phase=~"Succeeded|Failed"} == 1)';

/** Matchers for pods on nodes. Without honorLabels every pod would seem to be in kube-state-metrics' own namespace. */
export const BOUND = 'node!="", exported_namespace=""';

/** Every name under which NVIDIA's plugins offer a GPU, declared or not, and those of an external stack. */
function gpuResources({ pools }: ClusterModel): string {
  const own = sortedUnique(
    pools.flatMap(({ gpu, resourceName = gpu?.resource }) => (resourceName ? [kubeResource(resourceName)] : [])),
  );
  return quoted([GPU_RESOURCE_LABELS, ...own].join('|'));
}

export function nodeRecords(model: ClusterModel): RecordingRule[] {
  const label = kubeLabel(poolLabelKey(model.settings));
  const withPool = copyLabel(`kube_node_labels{${label}!=""}`, label, 'pool');
  const labelled = `group by (node, pool) (${withPool}) and on (pool) ${SERIES.pool}`;
  const claims = union([
    `max by (node, pool) (${SERIES.declaredNode} and on (node) kube_node_info)`,
    `${CLAIM.poolLabel} * (${labelled})`,
  ]);
  const signsOfPool = [
    `kube_node_spec_taint and on (key, value, effect) ${SERIES.poolTaint}`,
    `${SERIES.declaredNode} and on (node) kube_node_info`,
    ...(hasExporter(model) ? [onNode('DCGM_FI_DEV_FB_USED')] : []),
  ];
  return [
    { record: SERIES.node, expr: `group by (node, pool) (topk by (node) (1, ${claims}))` },
    {
      record: SERIES.strayNode,
      expr: promql`
        group by (node) (${union(signsOfPool)})
        unless on (node) kube_node_labels{${label}!=""}
        unless on (node) ${SERIES.declaredNode} == ${CLAIM.existingLabels}`,
    },
  ];
}

export function allocationRecords(model: ClusterModel): RecordingRule[] {
  const byGrant = 'by (tenant, pool, resource)';
  return [
    { record: SERIES.tenantGranted, expr: `max ${byGrant} (${SERIES.cap}) or sum ${byGrant} (${grantedOnce(model)})` },
    { record: SERIES.tenantGuaranteed, expr: `max ${byGrant} (${SERIES.guaranteed}) or 0 * ${SERIES.tenantGranted}` },
    ...(hasGpuResources(model) ? resourceRecords(gpuResources(model)) : []),
    ...groupRecords(model),
    ...(hasGpuQuotas(model) ? [quotaRecord(model)] : []),
  ];
}

function resourceRecords(resources: string): RecordingRule[] {
  const renamed = (vector: string): string => copyLabel(vector, 'resource', 'kube_resource');
  const allocatable = `kube_node_status_allocatable{resource=~${resources}} > 0`;
  const advertised = `max by (node, kube_resource) (${renamed(allocatable)})`;
  const requests = promql`
    kube_pod_container_resource_requests{resource=~${resources}, ${BOUND}} > 0
    unless on (namespace, pod) ${FINISHED_PODS}`;
  const byContainer = `max by (node, namespace, pod, container, kube_resource) (${renamed(requests)})`;
  const requested = `sum by (node, namespace, kube_resource) (${byContainer})`;
  const byResource = lookUp(
    SERIES.requested,
    'pool, kube_resource',
    'resource',
    `group by (pool, kube_resource, resource) (${SERIES.poolResource})`,
  );
  const allocated = `sum by (namespace, pool, resource) (${byResource})`;
  return [
    { record: SERIES.advertised, expr: lookUp(advertised, 'node', 'pool', SERIES.node) },
    { record: SERIES.requested, expr: lookUp(requested, 'node', 'pool', SERIES.node) },
    {
      record: SERIES.allocated,
      expr: lookUpIfKnown(allocated, 'namespace', 'tenant', SERIES.namespace, 'namespace, pool, resource'),
    },
    { record: SERIES.tenantAllocated, expr: `sum by (tenant, pool, resource) (${SERIES.allocated}{tenant!=""})` },
  ];
}

/**
 * A grant is counted by its pool's own quota, `<namespace>.<pool>`, where there is one, and else by the namespace's.
 */
function quotaRecord(model: ClusterModel): RecordingRule {
  const { settings } = model;
  const resources = [`${NVIDIA.prefix}.+`, ...otherVendorsResources(model)];
  const keys = settings.allocation === 'DRA' ? deviceClassQuotaKey('.+') : resources.map(resourceQuotaKey).join('|');
  const used = (quota: string): string =>
    copyLabel(
      `kube_resourcequota{type="used", resource=~${quoted(keys)}, resourcequota=~${quoted(quota)}}`,
      'resource',
      'quota_key',
    );
  // A group is no declared pool. There are none under DRA, so with groups the resource alone decides the key.
  const on = hasGroups(model) ? 'resource' : 'pool, resource';
  const grants = lookUp(
    `0 * ${grantedOnce(model)}`,
    on,
    'quota_key',
    `group by (${on}, quota_key) (${SERIES.poolResource})`,
  );
  const poolQuota = '[^.]+[.]([^.]+)';
  return {
    record: SERIES.quotaUsed,
    expr: promql`
      max by (tenant, namespace, pool, resource) (
        (${grants}) + on (namespace, pool, quota_key) group_left ()
          max by (namespace, pool, quota_key) (${copyLabel(used(poolQuota), 'resourcequota', 'pool', poolQuota)})
        or (${grants}) + on (namespace, quota_key) group_left ()
          max by (namespace, quota_key) (${used('[^.]+-quota')}))`,
  };
}
