// Recording rules that give the DCGM exporter's series one shape, whatever its version and however it is scraped.
import {
  anyOf,
  copyLabel,
  DEVICE,
  GPU,
  lookUp,
  lookUpIfKnown,
  promql,
  RecordingRule,
  SERIES,
  setLabel,
  union,
} from './promql';
import { ClusterSettings } from '../../model/types';

/**
 * XIDs of the hardware: memory, row remapping, NVLink, the bus and the GSP. Those that a program's own bug causes are
 * left out.
 */
const HARDWARE_XIDS = anyOf([48, 63, 64, 74, 79, 94, 95, 119, 120, 140].map(String));

/** The exporter's label for the node is `Hostname` up to 4.8.2 and `hostname` after. */
export function onNode(vector: string): string {
  return copyLabel(copyLabel(vector, 'Hostname', 'node'), 'hostname', 'node');
}

const inPool = (vector: string): string => lookUp(vector, 'node', 'pool', SERIES.node);

/**
 * A device's series is repeated for each of its pods. Where the pods' values are their own, the device's total is the
 * largest.
 */
const perDevice = (metric: string): string => `max by (${DEVICE}) (${onNode(metric)})`;

/**
 * Prometheus moves the exporter's `namespace` to `exported_namespace`, unless it honours labels or adds none of its
 * own. In that case a free device carries the exporter's own pod, whose name a tenant must not be able to hide behind.
 */
function users({ allocation, operatorNamespace }: ClusterSettings): string {
  const metric = 'DCGM_FI_DEV_FB_USED';
  const renamed = copyLabel(`${metric}{exported_namespace!=""}`, 'exported_namespace', 'namespace');
  const honoured = promql`
    ${metric}{exported_namespace="", namespace!="", pod!=""}
    unless (${metric}{pod=~".*dcgm-exporter.*"} unless on (namespace) ${SERIES.namespace})`;
  const all = `group by (${DEVICE}, namespace) (${onNode(union([renamed, honoured]))})`;
  // Under DRA the exporter, DCGM and the validator each claim every GPU, so none would ever look free.
  return inPool(
    allocation === 'DRA'
      ? `${all} unless on (namespace) ${setLabel('vector(1)', 'namespace', operatorNamespace)}`
      : all,
  );
}

/**
 * The last code stays set for ever, so it counts only while it is new. The windowed count also sees a code come again.
 */
function recentXids(): string {
  const recent = onNode(`max_over_time(DCGM_EXP_XID_ERRORS_COUNT{xid=~${HARDWARE_XIDS}}[10m]) > 0`);
  const counted = `group by (${GPU}, xid) (${recent})`;
  const changed = promql`
    group by (${GPU}, xid) (${SERIES.lastXid}{xid=~${HARDWARE_XIDS}} unless ${SERIES.lastXid} offset 15m)
    and on (${GPU}) ${SERIES.memory} offset 15m`;
  return inPool(union([counted, changed]));
}

export function deviceRecords(settings: ClusterSettings): RecordingRule[] {
  const tenants = `group by (${DEVICE}, pool, tenant) (${SERIES.user}{tenant!=""})`;
  const unwatched = `${SERIES.requested} unless on (node) ${SERIES.busy}`;
  const faults = union(
    ['DCGM_FI_DEV_ECC_DBE_VOL_TOTAL', 'DCGM_FI_DEV_ROW_REMAP_FAILURE'].map((metric) => `${metric} > 0`),
  );
  return [
    {
      record: SERIES.lastXid,
      expr: `count_values by (${GPU}) ("xid", max by (${GPU}) (${onNode('DCGM_FI_DEV_XID_ERRORS > 0')}))`,
    },
    { record: SERIES.memory, expr: inPool(perDevice('DCGM_FI_DEV_FB_USED')) },
    // A MIG slice has no utilisation, and some cards have no profiling metrics.
    {
      record: SERIES.busy,
      expr: inPool(`${perDevice('DCGM_FI_PROF_GR_ENGINE_ACTIVE')} or ${perDevice('DCGM_FI_DEV_GPU_UTIL')} / 100`),
    },
    {
      record: SERIES.user,
      expr: lookUpIfKnown(
        users(settings),
        'namespace',
        'tenant, trust_domain, isolation',
        SERIES.namespace,
        `${DEVICE}, namespace`,
      ),
    },
    { record: SERIES.share, expr: `${tenants} / on (${DEVICE}) group_left () count by (${DEVICE}) (${tenants})` },
    { record: SERIES.recentXid, expr: recentXids() },
    { record: SERIES.memoryFault, expr: inPool(`group by (${GPU}) (${onNode(faults)})`) },
    { record: SERIES.tenantDevices, expr: `sum by (tenant, pool) (${SERIES.share})` },
    // While this exists, the tenant's activity is only partly measured.
    {
      record: SERIES.tenantUnwatched,
      expr: `sum by (tenant, pool) (${lookUp(unwatched, 'namespace', 'tenant', SERIES.namespace)})`,
    },
    {
      record: SERIES.tenantBusy,
      expr: promql`
        sum by (tenant, pool)
          (${SERIES.share} * on (${DEVICE}) group_left () max by (${DEVICE}) (${SERIES.busy}))`,
    },
  ];
}
