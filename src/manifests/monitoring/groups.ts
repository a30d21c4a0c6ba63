// PromQL for grants on groups. Their quota counts all the group's pools together, under the group's name.
import { copyLabel, RecordingRule, SERIES } from './promql';
import { hasGroups } from '../../model/groups';
import { ClusterModel } from '../../model/types';

/** Each grant once: a group's without those of its pools. */
export function grantedOnce(model: ClusterModel): string {
  return hasGroups(model) ? `(${SERIES.granted} unless on (tenant, pool) ${SERIES.groupMember})` : SERIES.granted;
}

/** What namespaces hold on each pool, and on each group. */
export function allocatedWithGroups(model: ClusterModel): string {
  return hasGroups(model) ? `(${SERIES.allocated} or ${SERIES.groupAllocated})` : SERIES.allocated;
}

export function groupRecords(model: ClusterModel): RecordingRule[] {
  const withGroup = `${SERIES.allocated} * on (tenant, pool) group_left (group) ${SERIES.groupMember}`;
  const byGroup = `sum by (tenant, namespace, group, resource) (${withGroup})`;
  const expr = `sum by (tenant, namespace, pool, resource) (${copyLabel(byGroup, 'group', 'pool')})`;
  return hasGroups(model) ? [{ record: SERIES.groupAllocated, expr }] : [];
}
