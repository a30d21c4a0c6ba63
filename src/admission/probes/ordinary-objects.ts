// The objects other than pods that probes start from.
import { PROBE_NAME, withMetadata } from './ordinary-pod';
import { creating, Probe, ProbeContext } from './probe';
import { RBAC_GROUP } from '../../kube/kinds';
import { KubeObject } from '../../kube/object';
import { BOUND_BY_CONTROLLER } from '../../kube/volumes';

export function objectIn(
  { namespace }: ProbeContext,
  apiVersion: string,
  kind: string,
  fields: object,
  name = PROBE_NAME,
): KubeObject {
  return { apiVersion, kind, metadata: { name, namespace }, ...fields };
}

export const networkPolicy = (context: ProbeContext, rules: object, name?: string): KubeObject =>
  objectIn(
    context,
    'networking.k8s.io/v1',
    'NetworkPolicy',
    { spec: { podSelector: {}, policyTypes: ['Ingress', 'Egress'], ...rules } },
    name,
  );
export const ownNetworkPolicy = (context: ProbeContext): KubeObject =>
  networkPolicy(context, { ingress: [{ from: [{ podSelector: {} }] }] });

export const service = (context: ProbeContext, spec: object): KubeObject =>
  objectIn(context, 'v1', 'Service', { spec: { ports: [{ port: 80 }], ...spec } });
export const exposing =
  (spec: object): Probe['build'] =>
  (context) =>
    creating(service(context, {}), service(context, spec));

export function roleBinding(context: ProbeContext, subjects: object[], name?: string): KubeObject {
  const roleRef = { apiGroup: RBAC_GROUP, kind: 'ClusterRole', name: 'view' };
  return objectIn(context, `${RBAC_GROUP}/v1`, 'RoleBinding', { roleRef, subjects }, name);
}

export function volume(spec: object): KubeObject {
  const source = { csi: { driver: PROBE_NAME, volumeHandle: PROBE_NAME } };
  const offer = { capacity: { storage: '1Gi' }, accessModes: ['ReadWriteOnce'], storageClassName: PROBE_NAME };
  return {
    apiVersion: 'v1',
    kind: 'PersistentVolume',
    metadata: { name: PROBE_NAME },
    spec: { ...source, ...offer, persistentVolumeReclaimPolicy: 'Retain', ...spec },
  };
}

/** As the volume controller writes it once it has chosen it for a claim in that namespace. */
export function chosenVolume(namespace: string): KubeObject {
  const claimed = volume({ claimRef: { namespace, name: PROBE_NAME, uid: PROBE_NAME } });
  return withMetadata(claimed, { annotations: { [BOUND_BY_CONTROLLER]: 'yes' } });
}
