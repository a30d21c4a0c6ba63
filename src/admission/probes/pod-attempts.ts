// Ways to turn an ordinary pod into an attempt, which several rules' probes share.
import { cpuPod, Device, deviceOf, gpuPod, ProbePod, withMetadata, withSpec, withToleration } from './ordinary-pod';
import { creating, patch, Probe, ProbeContext, ProbeRequest } from './probe';
import { DEVICE_CLASS_RESOURCE } from '../../kube/pod-use';
import { DEFAULT_TOLERATIONS } from '../../kube/taints';
import { tolerationOf } from '../../model/membership';
import { poolTaintKey } from '../../model/names';
import { NVIDIA } from '../../nvidia/names';

export const REQUEST_BY_CLASS = { requests: { [DEVICE_CLASS_RESOURCE + NVIDIA.draDriver]: '1' } };

const FOREIGN_POOL = 'not-granted';
/**
 * Tenants times pools would be too many requests where each tenant has a pool. `verify` also reads the Namespace's
 * list.
 */
const MOST_POOLS = 50;

/** The real pools where there are any, so that a request would get somewhere. */
export function foreignPools({ model, routes }: ProbeContext): string[] {
  const names = model.pools
    .filter(({ name, nodes }) => nodes.kind !== 'existing' && !routes.some(({ pool }) => pool === name))
    .map(({ name }) => name);
  return names.length > 0 ? names.slice(0, MOST_POOLS) : [FOREIGN_POOL];
}

export const foreignPool = (context: ProbeContext): string => foreignPools(context)[0];

export function foreignToleration(context: ProbeContext, pool = foreignPool(context)): object {
  return tolerationOf({ key: poolTaintKey(context.model.settings), value: pool, effect: 'NoSchedule' });
}

export function changing(change: (pod: ProbePod, context: ProbeContext) => ProbePod): Probe['build'] {
  return (context) => creating(cpuPod(context), change(cpuPod(context), context));
}

export function changingGpuPod(
  test: (device: Device, context: ProbeContext) => boolean,
  change: (pod: ProbePod, device: Device) => ProbePod,
): Probe['build'] {
  return (context) => {
    const device = deviceOf(context, (candidate) => test(candidate, context));
    return device && creating(gpuPod(context, device), change(gpuPod(context, device), device));
  };
}

/** Mutation would place the pod, and a queue has it judged on release instead. */
export const judgedAsWritten = ({ route }: Device, { model }: ProbeContext): boolean =>
  !model.settings.mutation && !route.queue;

/** No scheduler has this name, so the pod stays pending. */
export const neverScheduled = (pod: ProbePod, suffix: string): ProbePod =>
  withMetadata(withSpec(pod, { schedulerName: 'none' }), { name: `${pod.metadata.name}-${suffix}` });
export const pendingPod = (context: ProbeContext): ProbePod => neverScheduled(cpuPod(context), 'pending');

/** A list in a merge patch replaces the old one, which must survive whole. */
export function addingToleration(toleration: (context: ProbeContext) => object): Probe['build'] {
  return (context) => {
    const pod = pendingPod(context);
    const adding = (added: object): ProbeRequest =>
      patch(pod, { spec: { tolerations: [...withToleration(pod, added).spec.tolerations, ...DEFAULT_TOLERATIONS] } });
    return {
      given: [pod],
      allowed: adding({ key: 'example.com/spot', operator: 'Exists' }),
      refused: adding(toleration(context)),
    };
  };
}

export function annotating(key: string, subresource?: string): Probe['build'] {
  return (context) => {
    const pod = pendingPod(context);
    const setting = (name: string): ProbeRequest =>
      patch(pod, { metadata: { annotations: { [name]: 'any' } } }, subresource);
    return { given: [pod], allowed: setting('example.com/note'), refused: setting(key) };
  };
}

/** In a namespace that every cluster has, and that cannot be a tenant's. */
export function unmanagedPod(context: ProbeContext): ProbePod {
  return withSpec(withMetadata(cpuPod(context), { namespace: 'default' }), {
    nodeSelector: undefined,
    tolerations: [],
    runtimeClassName: undefined,
  });
}
