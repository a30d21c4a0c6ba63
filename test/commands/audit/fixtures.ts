import { dump } from 'js-yaml';

export const GPU = 'nvidia.com/gpu';
export const A100 = 'NVIDIA-A100-SXM4-80GB';
export const HARDENED = [{ name: 'ACCEPT_NVIDIA_VISIBLE_DEVICES_ENVVAR_WHEN_UNPRIVILEGED', value: 'false' }];

export const object = (
  apiVersion: string,
  kind: string,
  name: string,
  namespace: string | undefined,
  fields: object = {},
): any => ({ apiVersion, kind, metadata: { name, ...(namespace && { namespace }) }, ...fields });

export const withMeta = (source: any, fields: object) => ({ ...source, metadata: { ...source.metadata, ...fields } });

export function node(
  name: string,
  resources: Record<string, number>,
  labels: Record<string, string> = {},
  taints?: object[],
) {
  const capacity = {
    cpu: '64',
    pods: '110',
    ...Object.fromEntries(Object.entries(resources).map(([resource, count]) => [resource, String(count)])),
  };
  return withMeta(
    object('v1', 'Node', name, undefined, { spec: { taints }, status: { capacity, allocatable: capacity } }),
    { labels },
  );
}

/** GPU Feature Discovery's labels, from their last part. */
export const gfd = (labels: Record<string, string | number>) =>
  Object.fromEntries(Object.entries(labels).map(([key, value]) => [`nvidia.com/${key}`, String(value)]));

export function pod(
  namespace: string,
  name: string,
  nodeName: string | undefined,
  { limits, container, ...spec }: any = {},
) {
  const containers = [{ name: 'main', image: 'workload', resources: { limits }, ...container }];
  return object('v1', 'Pod', name, namespace, { spec: { nodeName, containers, ...spec } });
}

export const holder = (namespace: string, nodeName: string, resource = GPU) =>
  pod(namespace, `on-${nodeName}`, nodeName, { limits: { [resource]: '1' } });

export const ownedBy = (kind: string, name: string, source: any) =>
  withMeta(source, { ownerReferences: [{ apiVersion: 'apps/v1', kind, name, uid: name, controller: true }] });

export function daemonSet(namespace: string, name: string, fields: object = {}) {
  const labels = { app: name };
  return object('apps/v1', 'DaemonSet', name, namespace, {
    spec: {
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: pod('', '', undefined, fields).spec },
    },
  });
}

export const namespace = (name: string, level = 'baseline') =>
  withMeta(object('v1', 'Namespace', name, undefined), {
    labels: level ? { 'pod-security.kubernetes.io/enforce': level } : {},
  });
export const quota = (where: string, hard: object, spec: object = {}, name = 'gpus') =>
  object('v1', 'ResourceQuota', name, where, { spec: { hard, ...spec } });
export const networkPolicy = (where: string, spec: object = { policyTypes: ['Ingress', 'Egress'] }, name = 'deny') =>
  object('networking.k8s.io/v1', 'NetworkPolicy', name, where, { spec: { podSelector: {}, ...spec } });
export const configMap = (name: string, data: Record<string, object>, where = 'gpu-operator') =>
  object('v1', 'ConfigMap', name, where, {
    data: Object.fromEntries(Object.entries(data).map(([key, value]) => [key, dump(value)])),
  });
export const migMap = (configs: object, name = 'mig') =>
  configMap(name, { 'config.yaml': { 'version': 'v1', 'mig-configs': configs } });
export const layout = (slices: object, fields: object = {}) => ({
  'devices': 'all',
  'mig-enabled': true,
  'mig-devices': slices,
  ...fields,
});

export function clusterPolicy(spec: object = {}, version = 'v26.7.0') {
  const required = Object.fromEntries(
    ['daemonsets', 'dcgm', 'dcgmExporter', 'devicePlugin', 'driver', 'gfd', 'nodeStatusExporter', 'operator'].map(
      (key) => [key, {}],
    ),
  );
  const policy = object('nvidia.com/v1', 'ClusterPolicy', 'cluster-policy', undefined, {
    spec: { ...required, toolkit: { version: 'v1.20.0', env: HARDENED }, ...spec },
  });
  return withMeta(policy, { labels: { 'app.kubernetes.io/version': version } });
}

export function clusterQueue(name: string, gpus: number, namespaceSelector?: object) {
  const resourceGroups = [
    { coveredResources: [GPU], flavors: [{ name: 'any', resources: [{ name: GPU, nominalQuota: gpus }] }] },
  ];
  return object('kueue.x-k8s.io/v1beta2', 'ClusterQueue', name, undefined, {
    spec: { namespaceSelector, resourceGroups },
  });
}

export const timeSliced = (replicas: number, fields: object = {}, entry: object = {}) => ({
  version: 'v1',
  sharing: { timeSlicing: { ...fields, resources: [{ name: GPU, replicas, ...entry }] } },
});

/** A node whose cards HAMi divides into ten shares each. */
export function hamiNode(name: string, ...cards: string[]) {
  const register = JSON.stringify(cards.map((id) => ({ id, count: 10, devmem: 24576, mode: 'hami-core' })));
  return withMeta(node(name, { [GPU]: 10 * cards.length }), {
    annotations: { 'hami.io/node-nvidia-register': register },
  });
}

/** A cluster that never used this library, with one fault of each kind. Its namespaces come first. */
export function wildCluster(): any[] {
  const mig = 'nvidia.com/mig-1g.10gb';
  const part = 'nvidia.com/mig-1c.3g.40gb';
  const caps = {
    [`requests.${GPU}`]: '8',
    [`requests.${GPU}.shared`]: '2',
    [`requests.${mig}`]: '2',
    [`requests.${part}`]: '1',
  };
  const tidy = ['ads', 'search'];
  return [
    namespace('gpu-operator', 'privileged'),
    ...[...tidy, 'web'].map((name) => namespace(name)),
    namespace('lab', ''),
    ...tidy.flatMap((name) => [quota(name, caps), networkPolicy(name)]),
    quota('lab', { [`limits.${GPU}`]: '2', [`requests.${mig}`]: '100' }),
    clusterPolicy(
      {
        toolkit: { version: 'v1.17.7-ubuntu20.04' },
        mig: { strategy: 'mixed' },
        devicePlugin: { config: { name: 'plugin' } },
        migManager: { config: { name: 'mig' } },
      },
      'main-latest',
    ),
    configMap('plugin', {
      plain: { version: 'v1', imex: { channelIDs: [0] } },
      zero: timeSliced(0),
      odd: timeSliced(2, {}, { devices: [0] }),
    }),
    clusterQueue('all', 500, {}),
    migMap({ 'all-1g': [layout({ '1g.10gb': 7 })], 'too-much': [layout({ '3g.40gb': 2, '1g.10gb': 1 })] }),
    node(
      'sliced',
      { [GPU]: 8 },
      gfd({
        'gpu.product': 'Tesla-T4-SHARED',
        'gpu.count': 2,
        'gpu.replicas': 4,
        'gpu.sharing-strategy': 'time-slicing',
      }),
    ),
    node(
      'mps',
      { [`${GPU}.shared`]: 4 },
      gfd({ 'gpu.product': 'NVIDIA-L4', 'gpu.count': 1, 'gpu.replicas': 4, 'gpu.sharing-strategy': 'mps' }),
    ),
    node('mig', { [mig]: 7 }, gfd({ 'gpu.product': A100, 'gpu.count': 1, 'mig.config': 'all-1g' })),
    node('whole', { [GPU]: 4 }, gfd({ 'gpu.product': A100, 'gpu.count': 4 })),
    node('open', { [GPU]: 4 }, gfd({ 'gpu.product': A100, 'gpu.count': 4 })),
    node('single', { [GPU]: 7 }, gfd({ 'gpu.product': `${A100}-MIG-1g.10gb`, 'gpu.count': 7 })),
    node('reserved', { [GPU]: 4 }, gfd({ 'gpu.product': A100 }), [{ key: 'team', value: 'ads', effect: 'NoSchedule' }]),
    node('mislabelled', {}, gfd({ 'gpu.present': 'true', 'device-plugin.config': 'typo' })),
    node('overfull', {}, gfd({ 'gpu.product': A100, 'mig.config': 'too-much', 'mig.config.state': 'failed' })),
    node('busy', { [GPU]: 1 }, gfd({ 'gpu.product': A100, 'mig.config': 'all-1g', 'mig.config.state': 'failed' })),
    node('parts', { [part]: 3 }, gfd({ 'gpu.product': A100, 'gpu.count': 1 })),
    node('refused', {}, gfd({ 'gpu.present': 'true', 'device-plugin.config': 'zero' })),
    node('behind', { [GPU]: 1 }, gfd({ 'gpu.count': 1, 'gpu.replicas': 1, 'device-plugin.config': 'odd' })),
    ...['doubled', 'overbooked'].map((name) =>
      node(name, { [GPU]: 1, [mig]: 7 }, gfd({ 'gpu.product': A100, 'gpu.count': 1 })),
    ),
    holder('ads', 'overbooked'),
    pod('ads', 'slice', 'overbooked', { limits: { [mig]: '1' } }),
    { ...node('stale', {}), status: { capacity: { [GPU]: '1' }, allocatable: { [GPU]: '0' } } },
    ...tidy.flatMap((name) => [
      holder(name, 'parts', part),
      withMeta(pod(name, 'half', 'reserved'), { annotations: { 'gpu-fraction': '0.5' } }),
    ]),
    pod('lab', 'greedy', undefined, { limits: { [mig]: '50' } }),
    ...tidy.flatMap((name) => [
      holder(name, 'sliced'),
      holder(name, 'mps', `${GPU}.shared`),
      holder(name, 'mig', mig),
      holder(name, 'whole'),
    ]),
    holder('ads', 'open'),
    pod('web', 'front', 'open'),
    pod('lab', 'peek', 'single', { container: { securityContext: { privileged: true } } }),
    pod('search', 'anywhere', 'whole', { tolerations: [{ operator: 'Exists' }] }),
  ];
}

/** What an audit finds in it, with an object that each finding must name. */
export const WILD_FINDINGS = {
  'sharing-time-slicing': 'Node sliced',
  'sharing-mps': 'Node mps',
  'sharing-software': 'Pod ads/half',
  'sharing-mig-instance': 'Node parts',
  'sharing-mig': 'Node mig',
  'sharing-whole-gpu': 'Node whole',
  'sharing-cpu-only': 'Pod web/front',
  'gpu-is-share': 'Node sliced',
  'gpu-is-slice': 'Node single',
  'unrequested-gpu': 'Pod lab/peek',
  'nvlink-shared': 'ConfigMap gpu-operator/plugin',
  'toolkit-unhardened': 'ClusterPolicy cluster-policy',
  'published-escape': 'ClusterPolicy cluster-policy',
  'version-unknown': 'ClusterPolicy cluster-policy',
  'quota-ineffective': 'ResourceQuota lab/gpus',
  'quota-missing': 'Namespace lab',
  'quota-exceeds-hardware': 'ResourceQuota lab/gpus',
  'queue-exceeds-hardware': 'ClusterQueue all',
  'queue-open': 'ClusterQueue all',
  'request-unservable': 'Pod lab/greedy',
  'stale-resource': 'Node stale',
  'gpu-given-twice': 'Node overbooked',
  'more-devices-than-cards': 'Node doubled',
  'gpus-lost': 'Node mislabelled',
  'no-default-deny': 'Namespace lab',
  'no-pod-security': 'Namespace lab',
  'reserved-toleration': 'Pod search/anywhere',
  'missing-config': 'Node mislabelled',
  'invalid-config': 'Node refused',
  'config-ignored': 'Node behind',
  'config-not-applied': 'Node behind',
  'impossible-mig-layout': 'Node overfull',
  'mig-failed': 'Node busy',
};
