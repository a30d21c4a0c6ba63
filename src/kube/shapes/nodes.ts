// Nodes, what labels them, and their devices.
import { ENV, OWNERS, QUANTITIES, REQUIREMENT, TAINT, TEXTS } from './common';
import { Of } from './shape';

export const NODE = {
  spec: { taints: [TAINT], unschedulable: 'flag' },
  status: {
    conditions: [{ type: 'text', status: 'text' }],
    capacity: QUANTITIES,
    allocatable: QUANTITIES,
    nodeInfo: { containerRuntimeVersion: 'text', kubeletVersion: 'text' },
  },
} as const;

export const NODE_POOL = {
  spec: {
    template: {
      metadata: { labels: TEXTS },
      spec: { taints: [TAINT], startupTaints: [TAINT], requirements: [REQUIREMENT] },
    },
  },
} as const;

const FEATURE = { feature: 'text', matchExpressions: { '*': { op: 'text', value: ['text'] } } } as const;

const FEATURE_RULE = {
  labels: TEXTS,
  labelsTemplate: 'text',
  taints: [TAINT],
  matchFeatures: [FEATURE],
  matchAny: 'any',
} as const;

export const NODE_FEATURE_RULE = { spec: { rules: [FEATURE_RULE] } } as const;

const ATTRIBUTES = { '*': { string: 'text' } } as const;

const DEVICE = { attributes: ATTRIBUTES, consumesCounters: 'any' } as const;

export const RESOURCE_SLICE = {
  spec: {
    driver: 'text',
    nodeName: 'text',
    devices: [{ name: 'text', ...DEVICE, basic: DEVICE }],
  },
} as const;

const DEVICES = { deviceClassName: 'text', count: 'number' } as const;

// Up to v1beta1, a request has the fields of `exactly` itself.
const CLAIM = {
  devices: { requests: [{ name: 'text', ...DEVICES, exactly: DEVICES, firstAvailable: [DEVICES] }] },
} as const;

export const RESOURCE_CLAIM_TEMPLATE = { spec: { spec: CLAIM } } as const;

export const RESOURCE_CLAIM = {
  metadata: { ownerReferences: OWNERS },
  spec: CLAIM,
  status: {
    allocation: {
      devices: { results: [{ request: 'text', driver: 'text', pool: 'text', device: 'text', adminAccess: 'flag' }] },
    },
  },
} as const;

const CONFIG = { name: 'text', default: 'text' } as const;

export const CLUSTER_POLICY = {
  spec: {
    operator: { runtimeClass: 'text' },
    cdi: { enabled: 'flag' },
    mig: { strategy: 'text' },
    validator: { version: 'text' },
    toolkit: { enabled: 'flag', version: 'text', env: ENV },
    devicePlugin: { enabled: 'flag', config: CONFIG, env: ENV },
    migManager: { enabled: 'flag', config: CONFIG },
  },
  status: { namespace: 'text', state: 'text' },
} as const;

export type FeatureRule = Of<typeof FEATURE_RULE>;
export type PolicySpec = Of<typeof CLUSTER_POLICY.spec>;
export type ClaimSpec = Of<typeof CLAIM>;
