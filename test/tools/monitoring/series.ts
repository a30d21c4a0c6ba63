// What the DCGM exporter, kube-state-metrics and the API server report of a world, following their sources.
import { Device, Node, Pod, World } from './world';
import { countsClass } from '../../../src/model/quota-scopes';

type Labels = Record<string, string | number | undefined>;
export type Sample = [series: string, value: number];

function sample(metric: string, labels: Labels, value: number): Sample {
  const pairs = Object.entries(labels)
    .filter(([, text]) => text !== undefined && text !== '')
    .map(([name, text]) => `${name}="${text}"`);
  return [`${metric}{${pairs.join(',')}}`, value];
}

const sanitized = (name: string) => name.replace(/[^a-zA-Z0-9_]/g, '_');

export function samplesOf(world: World): Sample[] {
  const holders = new Map<Device, Pod[]>();
  world.pods.forEach((pod) =>
    pod.devices.forEach((device) => holders.set(device, [...(holders.get(device) ?? []), pod])),
  );
  const server = { job: 'apiserver', instance: 'server:6443' };
  return [
    ...world.nodes
      .filter(({ exporter }) => exporter)
      .flatMap((node) =>
        node.devices.flatMap((device) => exporterSamples(world, node, device, holders.get(device) ?? [])),
      ),
    ...Array.from({ length: world.kubeStateReplicas }, (_, replica) => kubeStateSamples(world, replica)).flat(),
    sample('apiserver_current_inflight_requests', { ...server, request_kind: 'mutating' }, 1),
    ...Object.entries(world.refusals).map(([policy, count]) =>
      sample(
        'apiserver_validating_admission_policy_check_total',
        {
          ...server,
          policy,
          policy_binding: policy,
          enforcement_action: 'deny',
          error_type: 'invalid_error',
        },
        count,
      ),
    ),
  ].filter(([series]) => !world.withheld.some((prefix) => series.startsWith(prefix)));
}

function namedPods({ env, dra }: World, device: Device, pods: Pod[]): Pod[] {
  if (dra) {
    // The operator's own pods claim every GPU with admin access.
    const validator = { namespace: 'gpu-operator', name: 'nvidia-dra-validator' } as Pod;
    return env.KUBERNETES_ENABLE_DRA && !env.KUBERNETES_VIRTUAL_GPUS ? [validator, ...pods] : [];
  }
  const known =
    ['nvidia.com/gpu', ...(env.NVIDIA_RESOURCE_NAMES?.split(',') ?? [])].includes(device.resource) ||
    device.resource.startsWith('nvidia.com/mig-');
  return !known ? [] : env.KUBERNETES_VIRTUAL_GPUS ? pods : pods.slice(-1);
}

function exporterSamples(world: World, node: Node, device: Device, holders: Pod[]): Sample[] {
  const { gpu, instance, profile, xid } = device;
  const own = {
    gpu,
    UUID: `GPU-${node.name}-${gpu}`,
    device: `nvidia${gpu}`,
    GPU_I_PROFILE: profile,
    GPU_I_ID: instance,
    [world.hostLabel]: node.name,
  };
  const target = {
    namespace: 'gpu-operator',
    pod: `nvidia-dcgm-exporter-${node.name}`,
    container: 'nvidia-dcgm-exporter',
  };
  const labelsOf = (pod?: Pod): Labels => {
    const user = pod && { namespace: pod.namespace, pod: pod.name, container: 'main' };
    const renamed = Object.fromEntries(Object.entries(user ?? {}).map(([name, value]) => [`exported_${name}`, value]));
    const scraped = { renamed: { ...target, ...renamed }, honoured: { ...target, ...user }, plain: user }[world.scrape];
    return { ...own, job: 'nvidia-dcgm-exporter', instance: `${node.name}:9400`, ...scraped };
  };
  const pods = namedPods(world, device, holders);
  const field = (name: string, value: number | undefined, extra: Labels = {}): Sample[] => {
    if (value === undefined || !world.fields.includes(name)) {
      return [];
    }
    // These two keep the device's total without a pod, and each pod has 0 unless the exporter can see its processes.
    const perProcess =
      world.env.KUBERNETES_VIRTUAL_GPUS && ['DCGM_FI_DEV_FB_USED', 'DCGM_FI_DEV_GPU_UTIL'].includes(name);
    return [
      ...(perProcess || pods.length === 0 ? [sample(name, { ...labelsOf(), ...extra }, value)] : []),
      ...pods.map((pod) => sample(name, { ...labelsOf(pod), ...extra }, perProcess ? 0 : value)),
    ];
  };
  return [
    ...field('DCGM_FI_DEV_FB_USED', device.memory),
    ...field('DCGM_FI_DEV_GPU_UTIL', instance ? undefined : device.busy * 100),
    ...field('DCGM_FI_PROF_GR_ENGINE_ACTIVE', device.busy),
    ...field('DCGM_FI_DEV_XID_ERRORS', xid?.code, { err_code: xid?.code }),
    ...field('DCGM_EXP_XID_ERRORS_COUNT', xid?.recent ? 1 : 0, {
      xid: xid?.recent ? xid.code : undefined,
      window_size_in_ms: 300000,
    }),
    ...field('DCGM_FI_DEV_ECC_DBE_VOL_TOTAL', device.doubleBitErrors ?? 0),
    ...field('DCGM_FI_DEV_ROW_REMAP_FAILURE', device.remapFailed ? 1 : 0),
  ];
}

function kubeStateSamples(world: World, replica: number): Sample[] {
  const report = (metric: string, { namespace, ...labels }: Labels, value = 1) =>
    sample(
      metric,
      {
        ...labels,
        ...(world.kubeStateHonoured ? { namespace } : { namespace: 'monitoring', exported_namespace: namespace }),
        job: 'kube-state-metrics',
        instance: `kube-state-metrics-${replica}:8080`,
      },
      value,
    );
  const nodeSamples = ({ name: node, labels, taints, allocatable, notReady, cordoned }: Node): Sample[] => {
    const exposed = Object.entries(labels)
      .filter(([key]) => world.exposedLabels.includes(key))
      .map(([key, value]) => [
        `label_${sanitized(key)
          .replace(/(?<=[a-z0-9])(?=[A-Z])/g, '_')
          .toLowerCase()}`,
        value,
      ]);
    return [
      report('kube_node_info', { node }),
      report('kube_node_spec_unschedulable', { node }, Number(cordoned ?? false)),
      ...Object.entries({ true: !notReady, false: false, unknown: notReady ?? false }).map(([status, holds]) =>
        report('kube_node_status_condition', { node, condition: 'Ready', status }, Number(holds)),
      ),
      ...(world.exposedLabels.length > 0 ? [report('kube_node_labels', { node, ...Object.fromEntries(exposed) })] : []),
      ...taints.map((taint) => report('kube_node_spec_taint', { node, ...taint })),
      ...Object.entries({ cpu: 64, ...allocatable }).map(([resource, count]) =>
        report('kube_node_status_allocatable', { node, resource: sanitized(resource) }, count),
      ),
    ];
  };
  const podSamples = ({ namespace, name: pod, node, resource, count, phase: current }: Pod): Sample[] => [
    report('kube_pod_info', { namespace, pod, node }),
    ...['Pending', 'Running', 'Succeeded'].map((phase) =>
      report('kube_pod_status_phase', { namespace, pod, phase }, Number(phase === current)),
    ),
    ...(node ? [] : [report('kube_pod_status_unschedulable', { namespace, pod })]),
    ...Object.entries({ cpu: 1, ...(resource && !world.dra ? { [resource]: count } : {}) }).map(([name, amount]) =>
      report(
        'kube_pod_container_resource_requests',
        { namespace, pod, node, container: 'main', resource: sanitized(name) },
        amount,
      ),
    ),
  ];
  const quotaSamples = ({ metadata: { name: resourcequota, namespace }, spec }: any): Sample[] => {
    const scopes = (spec.scopeSelector?.matchExpressions ?? []).map((scope: any) => ({
      ...scope,
      key: scope.scopeName,
    }));
    const counted = world.pods.filter(
      (pod) =>
        pod.namespace === namespace &&
        pod.phase !== 'Succeeded' &&
        pod.resource &&
        countsClass(scopes, `gpu-tenancy-pool-${pod.pool}`),
    );
    const keyOf = ({ resource, pool }: Pod) =>
      world.dra
        ? `${resource!.split('/')[1]}.${pool}.gpu-tenancy.deviceclass.resource.k8s.io/devices`
        : `requests.${resource}`;
    return Object.entries(spec.hard ?? {}).flatMap(([resource, hard]) => [
      report('kube_resourcequota', { namespace, resourcequota, resource, type: 'hard' }, Number(hard)),
      report(
        'kube_resourcequota',
        { namespace, resourcequota, resource, type: 'used' },
        counted.filter((pod) => keyOf(pod) === resource).reduce((total, { count }) => total + count, 0),
      ),
    ]);
  };
  return [
    ...world.nodes.flatMap(nodeSamples),
    ...world.pods.flatMap(podSamples),
    ...world.quotas.flatMap(quotaSamples),
  ];
}
