// Roles and admission policies.
import { SELECTOR } from './common';
import { Of } from './shape';

const POLICY_RULE = { apiGroups: ['text'], resources: ['text'], resourceNames: ['text'], verbs: ['text'] } as const;

export const ROLE = { rules: [POLICY_RULE], aggregationRule: 'any' } as const;

export const ROLE_BINDING = {
  roleRef: { kind: 'text', name: 'text' },
  subjects: [{ kind: 'text', name: 'text', namespace: 'text' }],
} as const;

const RESOURCE_RULE = { apiGroups: ['text'], resources: ['text'], operations: ['text'], scope: 'text' } as const;
const MATCH = {
  namespaceSelector: SELECTOR,
  objectSelector: SELECTOR,
  resourceRules: [RESOURCE_RULE],
  excludeResourceRules: [RESOURCE_RULE],
} as const;
const NAMED_EXPRESSION = { name: 'text', expression: 'text' } as const;

/** Validating or mutating. */
export const ADMISSION_POLICY = {
  spec: {
    failurePolicy: 'text',
    paramKind: { apiVersion: 'text', kind: 'text' },
    matchConstraints: MATCH,
    matchConditions: [NAMED_EXPRESSION],
    variables: [NAMED_EXPRESSION],
    validations: [{ expression: 'text', message: 'text', messageExpression: 'text' }],
    mutations: [{ jsonPatch: { expression: 'text' } }],
  },
} as const;

export const ADMISSION_BINDING = {
  spec: {
    policyName: 'text',
    validationActions: ['text'],
    matchResources: MATCH,
    paramRef: { namespace: 'text', selector: SELECTOR, parameterNotFoundAction: 'text' },
  },
} as const;

export type MatchResources = Of<typeof MATCH>;
export type PolicyRule = Of<typeof POLICY_RULE>;
