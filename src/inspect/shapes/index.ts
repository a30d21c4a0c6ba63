import { Of, Shape } from './shape';
import { KubeMetadata } from '../../model/kube-object';
import { Kind } from '../live/kinds';

const LABELS = { '*': 'text' } as const;
const QUANTITIES = { '*': 'quantity' } as const;
const ENV = [{ name: 'text', value: 'text', valueFrom: 'any' }] as const;
const REQUIREMENT = { key: 'text', operator: 'text', values: ['text'] } as const;
const TERM = { matchExpressions: [REQUIREMENT], matchFields: [REQUIREMENT] } as const;
const SELECTOR = { matchLabels: LABELS, matchExpressions: [REQUIREMENT] } as const;
const TOLERATION = { key: 'text', operator: 'text', value: 'text', effect: 'text' } as const;
const HANDLER = { httpGet: { host: 'text' }, tcpSocket: { host: 'text' } } as const;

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
  resources: { limits: QUANTITIES, requests: QUANTITIES },
  ports: [{ hostPort: 'number' }],
  securityContext: SECURITY_CONTEXT,
  livenessProbe: HANDLER,
  readinessProbe: HANDLER,
  startupProbe: HANDLER,
  lifecycle: { postStart: HANDLER, preStop: HANDLER },
  volumeMounts: [{ name: 'text', mountPath: 'text' }],
} as const;

const POD_SPEC = {
  nodeName: 'text',
  nodeSelector: LABELS,
  tolerations: [TOLERATION],
  affinity: {
    nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [TERM] } },
    podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [{ namespaces: ['text'], namespaceSelector: 'any' }] },
  },
  containers: [CONTAINER],
  initContainers: [CONTAINER],
  ephemeralContainers: [CONTAINER],
  volumes: [{ name: 'text', hostPath: { path: 'text' }, configMap: { name: 'text' } }],
  resourceClaims: [{ resourceClaimTemplateName: 'text' }],
  schedulingGates: [{ name: 'text' }],
  securityContext: SECURITY_CONTEXT,
  priorityClassName: 'text',
  runtimeClassName: 'text',
  terminationGracePeriodSeconds: 'number',
  hostNetwork: 'flag',
  hostPID: 'flag',
  hostIPC: 'flag',
  hostUsers: 'flag',
} as const;

export const TEMPLATE = { metadata: { labels: LABELS, annotations: LABELS }, spec: POD_SPEC } as const;
const PEERS = [{ namespaceSelector: SELECTOR, podSelector: SELECTOR, ipBlock: { cidr: 'text', except: ['text'] } }] as const;
const CONFIG = { name: 'text', default: 'text' } as const;
const ATTRIBUTES = { '*': { string: 'text' } } as const;
const NODE_STATUS = { capacity: QUANTITIES, allocatable: QUANTITIES, nodeInfo: { containerRuntimeVersion: 'text' } } as const;
const QUEUE_QUOTAS = [{ flavors: [{ name: 'text', resources: [{ name: 'text', nominalQuota: 'quantity' }] }] }] as const;

export const SHAPES = {
  Node: { spec: { taints: [{ key: 'text', value: 'text', effect: 'text' }] }, status: NODE_STATUS },
  Namespace: {},
  Pod: {
    metadata: { ownerReferences: [{ kind: 'text', name: 'text', controller: 'flag' }], managedFields: [{ subresource: 'text', fieldsV1: { '*': 'any' } }] },
    spec: POD_SPEC,
    status: { phase: 'text' },
  },
  ResourceQuota: { spec: { hard: QUANTITIES, scopes: ['text'], scopeSelector: { matchExpressions: ['any'] } } },
  ConfigMap: { data: LABELS },
  DaemonSet: { spec: { template: TEMPLATE } },
  NetworkPolicy: { spec: { podSelector: SELECTOR, policyTypes: ['text'], ingress: [{ from: PEERS, ports: ['any'] }], egress: [{ to: PEERS, ports: ['any'] }] } },
  ClusterPolicy: {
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
  },
  ResourceSlice: { spec: { driver: 'text', nodeName: 'text', devices: [{ name: 'text', attributes: ATTRIBUTES, basic: { attributes: ATTRIBUTES } }] } },
  ResourceClaim: {
    status: { allocation: { devices: { results: [{ driver: 'text', pool: 'text', device: 'text', adminAccess: 'flag' }] } } },
  },
  ClusterQueue: { spec: { namespaceSelector: SELECTOR, resourceGroups: QUEUE_QUOTAS } },
  Cohort: { spec: { resourceGroups: QUEUE_QUOTAS } },
  ResourceFlavor: { spec: { nodeLabels: LABELS } },
  ValidatingAdmissionPolicy: {},
  ValidatingAdmissionPolicyBinding: { spec: { validationActions: ['text'] } },
  MutatingAdmissionPolicy: {},
  MutatingAdmissionPolicyBinding: {},
  RoleBinding: {},
  ClusterRoleBinding: {},
  Role: {},
  ClusterRole: {},
} as const satisfies Record<Kind, Shape>;

export type Typed<K extends Kind> = Of<typeof SHAPES[K]> & { readonly kind: string; readonly metadata: KubeMetadata };
export type PolicySpec = Of<typeof SHAPES.ClusterPolicy.spec>;
export type PodTemplate = Of<typeof TEMPLATE>;
export type PodSpec = Of<typeof POD_SPEC>;
export type Container = Of<typeof CONTAINER>;
export type Toleration = Of<typeof TOLERATION>;
export type NodeTerm = Of<typeof TERM>;
export type NodeTaint = Omit<Toleration, 'operator'>;
