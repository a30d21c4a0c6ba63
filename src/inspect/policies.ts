import { POLICIES, PolicyId } from '../admission/policies';
import { needsDriftGuard } from '../model/posture';
import { ClusterModel } from '../model/types';

const ALL_POLICIES = (Object.keys(POLICIES) as PolicyId[]).sort();
const FOR_QUEUES: readonly PolicyId[] = ['jobs', 'queued-pods'];
export const FOR_EXTERNAL_NAMESPACES: readonly PolicyId[] = ['external-namespaces', 'external-objects'];

/** The validating policies that a declaration needs. */
export function expectedPolicies({ settings, tenants }: ClusterModel): PolicyId[] {
  const unneeded = [...settings.queueing ? [] : FOR_QUEUES, ...tenants.some(needsDriftGuard) ? [] : FOR_EXTERNAL_NAMESPACES];
  return settings.enforcement === 'OFF' ? [] : ALL_POLICIES.filter((id) => !unneeded.includes(id));
}
