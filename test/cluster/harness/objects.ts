/** A Kubernetes object as plain data, or just enough of one to name it. */
export interface KubeObject {
  apiVersion: string;
  kind: string;
  // Tests read and write objects of every kind, malformed ones included.
  [field: string]: any;
}

const KINDS: Record<string, string> = {
  'v1': 'ConfigMap Event LimitRange Namespace Node PersistentVolume PersistentVolumeClaim Pod PodTemplate ReplicationController ResourceQuota Secret Service ServiceAccount',
  'apps/v1': 'DaemonSet Deployment ReplicaSet StatefulSet',
  'batch/v1': 'CronJob Job',
  'admissionregistration.k8s.io/v1': 'ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding',
  'admissionregistration.k8s.io/v1beta1': 'MutatingAdmissionPolicy MutatingAdmissionPolicyBinding',
  'apiextensions.k8s.io/v1': 'CustomResourceDefinition',
  'networking.k8s.io/v1': 'Ingress NetworkPolicy',
  'node.k8s.io/v1': 'RuntimeClass',
  'rbac.authorization.k8s.io/v1': 'ClusterRole ClusterRoleBinding Role RoleBinding',
  'resource.k8s.io/v1': 'DeviceClass ResourceClaim ResourceClaimTemplate ResourceSlice',
  'scheduling.k8s.io/v1': 'PriorityClass',
};

/** Names an object of a built-in kind: `ref('Node', 'a100-1')` or `ref('Pod', 'train', 'search')`. */
export function ref(kind: string, name?: string, namespace?: string): KubeObject {
  const apiVersion = Object.keys(KINDS).find((candidate) => KINDS[candidate].split(' ').includes(kind));
  if (!apiVersion) {
    throw new Error(`the apiVersion of ${kind} is not known; pass { apiVersion, kind, metadata } instead`);
  }
  return { apiVersion, kind, metadata: { name, namespace } };
}

/** A pod with one container, `main`. `limits` goes to the container, and the other fields into the pod's spec. */
export function pod(namespace: string, name: string, { limits, ...spec }: Record<string, unknown> = {}): KubeObject {
  const container = { name: 'main', image: 'workload', ...(limits ? { resources: { limits } } : {}) };
  return { ...ref('Pod', name, namespace), spec: { containers: [container], ...spec } };
}

export function ofKind(objects: readonly KubeObject[], kind: string): KubeObject[] {
  return objects.filter((object) => object.kind === kind);
}
