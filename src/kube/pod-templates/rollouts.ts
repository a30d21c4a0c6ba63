// How many pods an update adds before it takes one away.
import { Cursor } from './cursor';
import { FieldPath, Fields } from '../../util/data';

export interface Rollout {
  /** They must all run before an old pod stops. */
  readonly extraPods: number;
  /** Where the object states its strategy. */
  readonly field: FieldPath;
  /** The fields there with which it needs no extra pod. Undefined where no such setting is certain to be taken. */
  readonly oneByOne?: Fields;
  /** The team has written one of those fields itself. */
  readonly isChosen?: boolean;
  /** What else can be done. */
  readonly advice?: string;
}

const DEFAULT_AMOUNT = '25%';
const NO_SURGE = { maxSurge: 0, maxUnavailable: 1 };

function podsIn(amount: unknown, replicas: number, round: (pods: number) => number): number {
  const text = String(amount ?? DEFAULT_AMOUNT);
  return text.endsWith('%') ? round((parseFloat(text) * replicas) / 100) : Number(text);
}

/** Whether no old pod stops until an extra one runs. By default, that is so with up to three replicas. */
export function surgesFirst({ fields: { maxSurge, maxUnavailable } }: Cursor, replicas: number): boolean {
  return (
    replicas > 0 && podsIn(maxUnavailable, replicas, Math.floor) === 0 && podsIn(maxSurge, replicas, Math.ceil) > 0
  );
}

/** cdk8s-plus writes the defaults out, and they are nobody's choice. */
const statesLimits = (limits: Cursor): boolean =>
  Object.values(limits.pick(Object.keys(NO_SURGE))).some((amount) => amount !== DEFAULT_AMOUNT);

export function deploymentRollout(strategy: Cursor, replicas: number): Rollout | undefined {
  const limits = strategy.at('rollingUpdate');
  if (strategy.text('type') === 'Recreate' || !surgesFirst(limits, replicas)) {
    return undefined;
  }
  const oneByOne = { type: 'RollingUpdate', rollingUpdate: NO_SURGE };
  return { extraPods: 1, field: strategy.path, oneByOne, isChosen: statesLimits(limits) };
}

export function argoRollout(strategy: Cursor, replicas: number): Rollout | undefined {
  const canary = strategy.at('canary');
  if (replicas === 0) {
    return undefined;
  }
  // These keep the stable pods until the new ones take all the traffic.
  if (strategy.at('blueGreen').exists || (canary.at('trafficRouting').exists && !canary.fields.dynamicStableScale)) {
    return { extraPods: replicas, field: strategy.path, advice: 'use a canary without trafficRouting' };
  }
  if (canary.at('trafficRouting').exists) {
    return { extraPods: 1, field: canary.path, advice: 'use a canary without trafficRouting' };
  }
  return surgesFirst(canary, replicas)
    ? { extraPods: 1, field: canary.path, oneByOne: NO_SURGE, isChosen: statesLimits(canary) }
    : undefined;
}
