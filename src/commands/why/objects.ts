// The fields that say how far an object has come. Only a live cluster has them.
import { ListedKind, Typed } from '../../kube/kinds';
import { KubeObject } from '../../kube/object';
import { Of } from '../../kube/shapes/shape';

type ConditionShape = { type: 'text'; status: 'text'; reason: 'text'; message: 'text' };
type ContainerShape = { name: 'text'; state: { waiting: { reason: 'text' } } };

export type Condition = Of<ConditionShape>;

/** What any object from an API server may have. */
export type Live = KubeObject &
  Of<{
    metadata: {
      uid: 'text';
      creationTimestamp: 'text';
      deletionTimestamp: 'text';
      ownerReferences: [{ apiVersion: 'text'; kind: 'text'; name: 'text'; uid: 'text' }];
    };
    status: { conditions: [ConditionShape] };
  }>;

/** A workload of any kind. */
export type Controller = Live &
  Of<{
    spec: {
      suspend: 'flag';
      completions: 'number';
      schedule: 'text';
      podManagementPolicy: 'text';
      runPolicy: { suspend: 'flag' };
    };
    status: { succeeded: 'number'; desiredNumberScheduled: 'number' };
  }>;

type PodShape = {
  spec: {
    schedulerName: 'text';
    resourceClaims: [{ name: 'text'; resourceClaimName: 'text' }];
    volumes: [VolumeShape];
  };
  status: {
    reason: 'text';
    message: 'text';
    nominatedNodeName: 'text';
    containerStatuses: [ContainerShape];
    resourceClaimStatuses: [{ name: 'text'; resourceClaimName: 'text' }];
  };
};
type VolumeShape = { name: 'text'; persistentVolumeClaim: { claimName: 'text' }; ephemeral: 'any' };

export type Pod = Live & Typed<'Pod'> & Of<PodShape>;
export type Volume = Of<VolumeShape>;
export type PodClaim = Of<PodShape['spec']['resourceClaims'][0]>;

export type VolumeClaim = Live & Typed<'PersistentVolumeClaim'> & Of<{ status: { phase: 'text' } }>;

type CheckShape = { name: 'text'; state: 'text'; message: 'text' };
export type Queued = Live & Typed<'Workload'> & Of<{ status: { admissionChecks: [CheckShape] } }>;

export type Warning = Live &
  Of<{
    involvedObject: { uid: 'text' };
    reason: 'text';
    message: 'text';
    lastTimestamp: 'text';
    eventTime: 'text';
    series: { lastObservedTime: 'text' };
  }>;

export const EVENT: ListedKind = { kind: 'Event', plural: 'events', group: '', versions: ['v1'] };

export const conditionOf = ({ status }: Live, type: string): Condition | undefined =>
  status?.conditions?.find((condition) => condition.type === type);

export const isTrue = (object: Live, type: string): boolean => conditionOf(object, type)?.status === 'True';

export const createdAt = ({ metadata }: Live): string => metadata.creationTimestamp ?? '';

export function isOwnedBy({ metadata }: Live, owners: readonly Live[]): boolean {
  return (metadata.ownerReferences ?? []).some(({ uid }) => owners.some((owner) => owner.metadata.uid === uid));
}

export const hasEnded = ({ status }: Pod): boolean => status?.phase === 'Succeeded' || status?.phase === 'Failed';
