// The objects of a large cluster, with the bulk that an API server gives them: defaults, status and managed fields.
import { nodeLabels, nodeTaints, poolSelector, tolerationOf } from '../src/model/membership';
import { ClusterModel, PoolModel } from '../src/model/types';
import { unitsOf } from '../src/model/units';

export const GPU_PODS_PER_NODE = 8;

const TIME = '2026-01-01T00:00:00Z';
const DIGEST = `sha256:${'0123456789abcdef'.repeat(4)}`;
const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));

function fieldsOf(value: unknown): object {
  const entries = Array.isArray(value)
    ? value.map((item, index) => [`k:{"name":"${index}"}`, item])
    : Object.entries(typeof value === 'object' && value ? value : {}).map(([key, item]) => [`f:${key}`, item]);
  return Object.fromEntries(entries.map(([key, item]) => [key, fieldsOf(item)]));
}

function stored(metadata: object, spec: object, status: object): object {
  const managed = (manager: string, fields: object, subresource?: string): object => ({
    manager,
    operation: 'Update',
    apiVersion: 'v1',
    time: TIME,
    fieldsType: 'FieldsV1',
    fieldsV1: fieldsOf(fields),
    subresource,
  });
  const managedFields = [
    managed('controller', { spec: Object.fromEntries(Object.entries(spec).filter(([key]) => key !== 'nodeName')) }),
    managed('kubelet', { status }, 'status'),
  ];
  return {
    metadata: {
      ...metadata,
      uid: '3f0c1d52-7c1e-4a0b-9d57-6a2f1e8b4c90',
      resourceVersion: '123456789',
      creationTimestamp: TIME,
      managedFields,
    },
    spec,
    status,
  };
}

const conditions = (...types: string[]): object[] =>
  types.map((type) => ({ type, status: 'True', lastProbeTime: null, lastTransitionTime: TIME }));

export function nodeObject({ settings }: ClusterModel, pool: PoolModel, name: string): object {
  const capacity = {
    cpu: '96',
    memory: '1Ti',
    pods: '110',
    ...Object.fromEntries(unitsOf(pool).map(({ resource, perNode }) => [resource, String(perNode)])),
  };
  const labels = {
    ...Object.fromEntries(times(40, (index) => [`feature.node.kubernetes.io/cpu-cpuid.FEATURE${index}`, 'true'])),
    ...nodeLabels(settings, pool),
    'kubernetes.io/hostname': name,
    'nvidia.com/gpu.product': pool.gpu?.productLabels[0],
    'nvidia.com/gpu.count': String(pool.gpusPerNode),
  };
  const images = times(25, (index) => ({ names: [`registry.example/image-${index}@${DIGEST}`], sizeBytes: 123456789 }));
  return stored(
    { name, labels },
    { taints: nodeTaints(settings, pool) },
    { capacity, allocatable: capacity, conditions: conditions('Ready'), images },
  );
}

/** Of a node's pods the first few hold a GPU resource. One in a thousand has a fault. */
export function podObject(
  { settings }: ClusterModel,
  pool: PoolModel,
  nodeName: string,
  namespace: string,
  slot: number,
  serial: number,
): object {
  const workload = `work-${slot}-${serial % 7}`;
  const limits = { memory: '2Gi', ...(slot < GPU_PODS_PER_NODE ? { [unitsOf(pool)[0].resource]: '1' } : {}) };
  const container = {
    name: 'main',
    image: `registry.example/${namespace}/${workload}:1.2.3`,
    args: ['--serve', `--shard=${serial}`],
    env: [
      ...times(6, (index) => ({ name: `SETTING_${index}`, value: `value-${serial}` })),
      ...(serial % 1000 === 0 ? [{ name: 'NVIDIA_VISIBLE_DEVICES', value: 'all' }] : []),
    ],
    ports: [{ name: 'http', containerPort: 8080, protocol: 'TCP' }],
    resources: { limits, requests: { cpu: '500m', ...limits } },
    volumeMounts: [
      { name: 'kube-api-access', readOnly: true, mountPath: '/var/run/secrets/kubernetes.io/serviceaccount' },
    ],
    terminationMessagePath: '/dev/termination-log',
    imagePullPolicy: 'IfNotPresent',
  };
  const lifecycle = ['not-ready', 'unreachable'].map((key) => ({
    key: `node.kubernetes.io/${key}`,
    operator: 'Exists',
    effect: 'NoExecute',
    tolerationSeconds: 300,
  }));
  const spec = {
    volumes: [
      {
        name: 'kube-api-access',
        projected: {
          sources: [
            { serviceAccountToken: { expirationSeconds: 3607, path: 'token' } },
            { configMap: { name: 'kube-root-ca.crt' } },
          ],
        },
      },
    ],
    containers: [container],
    nodeName,
    nodeSelector: poolSelector(settings, pool),
    tolerations: [...nodeTaints(settings, pool).map(tolerationOf), ...lifecycle],
    restartPolicy: 'Always',
    dnsPolicy: 'ClusterFirst',
    serviceAccountName: 'default',
    schedulerName: 'default-scheduler',
  };
  const status = {
    phase: 'Running',
    conditions: conditions('PodReadyToStartContainers', 'Initialized', 'Ready', 'ContainersReady', 'PodScheduled'),
    podIP: '192.0.2.1',
    startTime: TIME,
    containerStatuses: [
      {
        name: 'main',
        state: { running: { startedAt: TIME } },
        ready: true,
        image: container.image,
        imageID: DIGEST,
        containerID: DIGEST,
      },
    ],
  };
  const ownerReferences = [
    { apiVersion: 'apps/v1', kind: 'ReplicaSet', name: workload, uid: workload, controller: true },
  ];
  return stored({ name: `${workload}-${serial}`, namespace, labels: { app: workload }, ownerReferences }, spec, status);
}
