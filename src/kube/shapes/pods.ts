// Pods, and the built-in kinds that make or guard them.
import { ENV, OWNERS, QUANTITIES, REQUIREMENT, SELECTOR, TEXTS, TOLERATION } from './common';
import { Of } from './shape';

const HANDLER = { httpGet: { host: 'text' }, tcpSocket: { host: 'text' } } as const;
const RESOURCES = { limits: QUANTITIES, requests: QUANTITIES } as const;

const SECURITY_CONTEXT = {
  privileged: 'flag',
  allowPrivilegeEscalation: 'flag',
  runAsNonRoot: 'flag',
  runAsUser: 'number',
  procMount: 'text',
  capabilities: { add: ['text'], drop: ['text'] },
  seccompProfile: { type: 'text' },
  appArmorProfile: { type: 'text' },
  seLinuxOptions: { user: 'text', role: 'text', type: 'text' },
  windowsOptions: { hostProcess: 'flag' },
  sysctls: [{ name: 'text' }],
} as const;

const CONTAINER = {
  name: 'text',
  image: 'text',
  args: ['text'],
  restartPolicy: 'text',
  env: ENV,
  resources: { ...RESOURCES, claims: [{ name: 'text' }] },
  ports: [{ name: 'text', hostPort: 'number' }],
  securityContext: SECURITY_CONTEXT,
  livenessProbe: HANDLER,
  readinessProbe: HANDLER,
  startupProbe: HANDLER,
  lifecycle: { postStart: HANDLER, preStop: HANDLER },
  volumeMounts: [{ name: 'text', mountPath: 'text' }],
} as const;

const NODE_TERM = { matchExpressions: [REQUIREMENT], matchFields: [REQUIREMENT] } as const;
const POD_TERM = {
  namespaces: ['text'],
  namespaceSelector: SELECTOR,
  labelSelector: SELECTOR,
  topologyKey: 'text',
} as const;
const POD_AFFINITY = {
  requiredDuringSchedulingIgnoredDuringExecution: [POD_TERM],
  preferredDuringSchedulingIgnoredDuringExecution: [{ podAffinityTerm: POD_TERM }],
} as const;

const POD_SPEC = {
  nodeName: 'text',
  nodeSelector: TEXTS,
  tolerations: [TOLERATION],
  affinity: {
    nodeAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [NODE_TERM] },
      preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 'number', preference: NODE_TERM }],
    },
    podAffinity: POD_AFFINITY,
    podAntiAffinity: POD_AFFINITY,
  },
  containers: [CONTAINER],
  initContainers: [CONTAINER],
  ephemeralContainers: [CONTAINER],
  resources: RESOURCES,
  overhead: QUANTITIES,
  volumes: [{ name: 'text', hostPath: { path: 'text' }, configMap: { name: 'text' }, csi: { driver: 'text' } }],
  resourceClaims: [{ name: 'text', resourceClaimTemplateName: 'text' }],
  schedulingGates: [{ name: 'text' }],
  securityContext: SECURITY_CONTEXT,
  priorityClassName: 'text',
  runtimeClassName: 'text',
  restartPolicy: 'text',
  activeDeadlineSeconds: 'number',
  terminationGracePeriodSeconds: 'number',
  hostNetwork: 'flag',
  hostPID: 'flag',
  hostIPC: 'flag',
  hostUsers: 'flag',
} as const;

export const TEMPLATE = { metadata: { labels: TEXTS, annotations: TEXTS }, spec: POD_SPEC } as const;

export const POD = {
  metadata: { ownerReferences: OWNERS, managedFields: [{ subresource: 'text', fieldsV1: { '*': 'any' } }] },
  spec: POD_SPEC,
  status: { phase: 'text' },
} as const;

const JOB_SPEC = { parallelism: 'number', completions: 'number', template: TEMPLATE } as const;
const STRATEGY = { type: 'text', rollingUpdate: { maxSurge: 'numberOrText', maxUnavailable: 'numberOrText' } } as const;

export const VOLUME_CLAIM = { spec: { storageClassName: 'text', resources: { requests: QUANTITIES } } } as const;
export const REPLICA_SET = { spec: { replicas: 'number', selector: SELECTOR, template: TEMPLATE } } as const;
export const DEPLOYMENT = { spec: { ...REPLICA_SET.spec, strategy: STRATEGY } } as const;
export const STATEFUL_SET = {
  spec: { ...REPLICA_SET.spec, volumeClaimTemplates: [{ ...VOLUME_CLAIM, metadata: { name: 'text' } }] },
} as const;
export const DAEMON_SET = { spec: { selector: SELECTOR, template: TEMPLATE } } as const;
export const JOB = { spec: JOB_SPEC } as const;
export const CRON_JOB = { spec: { jobTemplate: { metadata: { labels: TEXTS }, spec: JOB_SPEC } } } as const;

export const DISRUPTION_BUDGET = {
  spec: { selector: SELECTOR, minAvailable: 'numberOrText', maxUnavailable: 'numberOrText' },
  status: { expectedPods: 'number' },
} as const;

export const RUNTIME_CLASS = {
  overhead: { podFixed: QUANTITIES },
  scheduling: { nodeSelector: TEXTS, tolerations: [TOLERATION] },
} as const;

export type Container = Of<typeof CONTAINER>;
export type NodeTerm = Of<typeof NODE_TERM>;
export type PodSpec = Of<typeof POD_SPEC>;
export type PodTemplate = Of<typeof TEMPLATE>;
