// A Deployment's rollout, where the quota has no room for a surge pod.
import { isPlainObject } from './input';
import { Fields } from './kube-object';
import { Route } from './placement';
import { unitsTaken } from './pod-requests';
import { podTemplatesOf } from './pod-templates';

/** It stops an old pod before it starts a new one. */
export const ONE_BY_ONE = '{ type: RollingUpdate, rollingUpdate: { maxSurge: 0, maxUnavailable: 1 } }';

const fieldsOf = (value: unknown): Fields => (isPlainObject(value) ? value : {});

function podsIn(amount: unknown, replicas: number, round: (pods: number) => number): number {
  const text = String(amount ?? '25%');
  return text.endsWith('%') ? round(parseFloat(text) * replicas / 100) : Number(text);
}

/** Whether this is a Deployment that stops no old pod until an extra one runs. By default, that is one with up to three replicas. */
export function needsSurgePod(workload: Fields): boolean {
  if (workload.kind !== 'Deployment') {
    return false;
  }
  const replicas = podTemplatesOf(workload)[0]?.replicas ?? 0;
  const { type, rollingUpdate } = fieldsOf(fieldsOf(workload.spec).strategy);
  const { maxSurge, maxUnavailable } = fieldsOf(rollingUpdate);
  return type !== 'Recreate' && replicas > 0
    && podsIn(maxUnavailable, replicas, Math.floor) === 0 && podsIn(maxSurge, replicas, Math.ceil) > 0;
}

export function rollOneByOne(deployment: Fields): void {
  fieldsOf(deployment.spec).strategy = { type: 'RollingUpdate', rollingUpdate: { maxSurge: 0, maxUnavailable: 1 } };
}

/** For a workload whose neighbours in the namespace are not known. */
export function fitRolloutToGrant(workload: Fields, { units }: Route): void {
  if (needsSurgePod(workload)) {
    const [{ template, replicas }] = podTemplatesOf(workload);
    if (units.some((unit) => unitsTaken(template.spec, unit) * (replicas + 1) > unit.granted)) {
      rollOneByOne(workload);
    }
  }
}
