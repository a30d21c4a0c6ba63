// How a claim comes by a persistent volume.
import type { Typed } from './kinds';

/** The volume controller and every scheduler put this on a volume that they chose for a claim. */
export const BOUND_BY_CONTROLLER = 'pv.kubernetes.io/bound-by-controller';

/** Kubernetes' own, earlier provisioners mark the volumes that they make for a claim with both. */
const CREATED_BY = 'kubernetes.io/createdby';

/** Whether the volume was there first, for any claim, and is wiped after this one: such as a node's scratch disk. */
export function isFromStock({ metadata: { annotations = {} }, spec }: Typed<'PersistentVolume'>): boolean {
  const isWiped = spec?.persistentVolumeReclaimPolicy === 'Delete';
  return isWiped && BOUND_BY_CONTROLLER in annotations && !(CREATED_BY in annotations);
}
