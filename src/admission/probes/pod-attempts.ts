// Ways to turn an ordinary pod into an attempt, which several rules' probes share.
import { cpuPod, Device, deviceOf, gpuPod, ProbePod, withMetadata, withSpec, withToleration } from './ordinary-pod';
import { creating, patch, Probe, ProbeContext, ProbeRequest } from './probe';
import { tolerationOf } from '../../model/membership';
import { poolTaintKey } from '../../model/names';

const FOREIGN_POOL = 'not-granted';

/** A real pool where there is one, so that the request would get somewhere. */
export function foreignPool({ model, routes }: ProbeContext): string {
  return model.pools.find(({ name, nodes }) => nodes.kind !== 'existing' && !routes.some(({ pool }) => pool === name))?.name ?? FOREIGN_POOL;
}

export function foreignToleration(context: ProbeContext): object {
  return tolerationOf({ key: poolTaintKey(context.model.settings), value: foreignPool(context), effect: 'NoSchedule' });
}

export function changing(change: (pod: ProbePod, context: ProbeContext) => ProbePod): Probe['build'] {
  return (context) => creating(cpuPod(context), change(cpuPod(context), context));
}

export function changingGpuPod(test: (device: Device, context: ProbeContext) => boolean, change: (pod: ProbePod, device: Device) => ProbePod): Probe['build'] {
  return (context) => {
    const device = deviceOf(context, (candidate) => test(candidate, context));
    return device && creating(gpuPod(context, device), change(gpuPod(context, device), device));
  };
}

/** Mutation would place the pod, and a queue has it judged on release instead. */
export const judgedAsWritten = ({ route }: Device, { model }: ProbeContext): boolean => !model.settings.mutation && !route.queue;

/** No scheduler has this name, so the pod stays pending. */
export const neverScheduled = (pod: ProbePod, suffix: string): ProbePod => withMetadata(withSpec(pod, { schedulerName: 'none' }), { name: `${pod.metadata.name}-${suffix}` });
export const pendingPod = (context: ProbeContext): ProbePod => neverScheduled(cpuPod(context), 'pending');

/** A list in a merge patch replaces the old one, which must survive whole. */
export function addingToleration(toleration: (context: ProbeContext) => object): Probe['build'] {
  return (context) => {
    const defaults = ['not-ready', 'unreachable'].map((name) => ({ key: `node.kubernetes.io/${name}`, operator: 'Exists', effect: 'NoExecute', tolerationSeconds: 300 }));
    const pod = pendingPod(context);
    const adding = (added: object): ProbeRequest => patch(pod, { spec: { tolerations: [...withToleration(pod, added).spec.tolerations, ...defaults] } });
    return { given: [pod], allowed: adding({ key: 'example.com/spot', operator: 'Exists' }), refused: adding(toleration(context)) };
  };
}

export function annotating(key: string, subresource?: string): Probe['build'] {
  return (context) => {
    const pod = pendingPod(context);
    const setting = (name: string): ProbeRequest => patch(pod, { metadata: { annotations: { [name]: 'any' } } }, subresource);
    return { given: [pod], allowed: setting('example.com/note'), refused: setting(key) };
  };
}
