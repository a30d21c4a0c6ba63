// Taints, and the tolerations that let a pod past them.
import { Steering } from './scheduling';
import { NodeTaint, Toleration } from './shapes/common';
import { anyOf } from '../util/patterns';

/** Taints that come and go with a node's health or life cycle, and reserve it for no one. */
const TRANSIENT = anyOf(
  /^node\.(cloudprovider\.)?kubernetes\.io\//,
  /^karpenter\.sh\//,
  /^\w+ByClusterAutoscaler$/,
  /^node\.cilium\.io\//,
  /^[^/]+\/agent-not-ready$/,
);

/** The taints that keep pods out permanently. */
export function repelling(taints: readonly NodeTaint[]): NodeTaint[] {
  return taints.filter(({ key = '', effect }) => effect !== 'PreferNoSchedule' && !TRANSIENT.test(key));
}

export function tolerates({ key, operator, value = '', effect }: Toleration, taint: NodeTaint): boolean {
  return (
    (!effect || effect === taint.effect) &&
    (!key || key === taint.key) &&
    (operator === 'Exists' || value === (taint.value ?? ''))
  );
}

export function untolerated({ tolerations }: Steering, taints: readonly NodeTaint[]): NodeTaint[] {
  return taints.filter((taint) => !tolerations.some((toleration) => tolerates(toleration, taint)));
}

export type FoundTaint = Readonly<Partial<Record<'key' | 'value' | 'effect', string>>>;

export function describeTaint({ key, value, effect }: FoundTaint): string {
  return `${key}${value ? `=${value}` : ''}:${effect}`;
}

/** What the server adds to every pod that lacks them. */
export const DEFAULT_TOLERATIONS = ['not-ready', 'unreachable'].map((name) => ({
  key: `node.kubernetes.io/${name}`,
  operator: 'Exists',
  effect: 'NoExecute',
  tolerationSeconds: 300,
}));

/** What the DaemonSet controller adds to each of its pods. */
export const DAEMON_TOLERATIONS = [
  ...['not-ready', 'unreachable'].map((name) => ({ name, effect: 'NoExecute' })),
  ...['disk-pressure', 'memory-pressure', 'pid-pressure', 'unschedulable'].map((name) => ({
    name,
    effect: 'NoSchedule',
  })),
].map(({ name, effect }) => ({ key: `node.kubernetes.io/${name}`, operator: 'Exists', effect }));
