// Quotas and queues.
import { OWNERS, QUANTITIES, SELECTOR, TEXTS } from './common';
import { TEMPLATE } from './pods';

export const RESOURCE_QUOTA = {
  spec: {
    hard: QUANTITIES,
    scopes: ['text'],
    scopeSelector: { matchExpressions: [{ scopeName: 'text', operator: 'text', values: ['text'] }] },
  },
  status: { used: QUANTITIES },
} as const;

const LIMIT = {
  type: 'text',
  min: QUANTITIES,
  max: QUANTITIES,
  default: QUANTITIES,
  defaultRequest: QUANTITIES,
} as const;

export const LIMIT_RANGE = { spec: { limits: [LIMIT] } } as const;

const QUEUE_QUOTA = {
  name: 'text',
  nominalQuota: 'quantity',
  borrowingLimit: 'quantity',
  lendingLimit: 'quantity',
} as const;
const QUEUE_QUOTAS = [{ flavors: [{ name: 'text', resources: [QUEUE_QUOTA] }] }] as const;

/** Up to v1beta1, `cohortName` is `cohort`. */
export const CLUSTER_QUEUE = {
  spec: { cohortName: 'text', cohort: 'text', namespaceSelector: SELECTOR, resourceGroups: QUEUE_QUOTAS },
} as const;
export const LOCAL_QUEUE = { spec: { clusterQueue: 'text' } } as const;
export const COHORT = { spec: { parentName: 'text', resourceGroups: QUEUE_QUOTAS } } as const;
export const RESOURCE_FLAVOR = { spec: { nodeLabels: TEXTS } } as const;

/** What Kueue makes of each job in a queue. */
export const QUEUED_WORKLOAD = {
  metadata: { ownerReferences: OWNERS },
  spec: { queueName: 'text', active: 'flag', podSets: [{ count: 'number', template: TEMPLATE }] },
  status: { admission: {}, conditions: [{ type: 'text', status: 'text' }] },
} as const;
