// What `shareUsage` lets tenants read: enough for `usage` and `why` to see the pools and their holders.
import type { k8s } from 'cdk8s-plus-28';
import { rbacSubjects } from './access';
import { Manifest } from './manifest';
import { Kind, KINDS, pluralOf, RBAC_GROUP } from '../kube/kinds';
import { ROLES, variantsOf } from '../model/environments';
import { CLUSTER_RECORD, poolObjectName, USAGE_ROLE } from '../model/names';
import { usesKueue } from '../model/queues';
import { ClusterModel, ClusterSettings } from '../model/types';
import { uniqueBy } from '../util/collections';

const apiVersion = `${RBAC_GROUP}/v1`;

const reading = (kind: Kind): k8s.PolicyRule => ({
  apiGroups: [KINDS[kind].group],
  resources: [pluralOf(kind)],
  verbs: ['get', 'list'],
});

function rules(model: ClusterModel): k8s.PolicyRule[] {
  const { settings, pools } = model;
  const kinds: Kind[] = ['Node', 'Pod', 'ResourceQuota'];
  const ofDra: Kind[] = settings.allocation === 'DRA' ? ['ResourceSlice', 'ResourceClaim'] : [];
  const ofQueues: Kind[] = usesKueue(model) ? ['ClusterQueue', 'Workload'] : [];
  const records = [CLUSTER_RECORD, ...pools.map(({ name }) => poolObjectName(name))];
  return [...[...kinds, ...ofDra, ...ofQueues].map(reading), { ...reading('ConfigMap'), resourceNames: records }];
}

function readers({ tenants }: ClusterModel): k8s.Subject[] {
  const people = tenants.flatMap(variantsOf).flatMap((tenant) => ROLES.flatMap((role) => tenant[role] ?? []));
  return uniqueBy(people.flatMap(rbacSubjects), (subject) => JSON.stringify(subject));
}

/** One binding lists everyone and is always written, so an apply alone takes the right from whoever has left. */
export function usageAccess({ shareUsage }: ClusterSettings): Manifest[] {
  const shared = { apiVersion, name: USAGE_ROLE };
  const roleRef: k8s.RoleRef = { apiGroup: RBAC_GROUP, kind: 'ClusterRole', name: USAGE_ROLE };
  const none = (): never[] => [];
  return [
    { ...shared, id: 'UsageRole', kind: 'ClusterRole', stage: 'guards', fields: { rules: shareUsage ? rules : none } },
    {
      ...shared,
      id: 'UsageReaders',
      kind: 'ClusterRoleBinding',
      stage: 'access',
      fields: { roleRef: () => roleRef, subjects: shareUsage ? readers : none },
    },
  ];
}
