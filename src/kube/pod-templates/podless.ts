// The kinds that are known to make no pods in their namespace. A kind that is neither here nor a workload is unknown.
import { groupOf, KubeObject } from '../object';

/** Kubernetes' own groups. Other projects also have groups that end in `k8s.io`. */
const OWN_GROUPS =
  /^[^.]*$|^(networking|rbac\.authorization|storage|resource|coordination|discovery|events|certificates|scheduling|node)\.k8s\.io$/;

/** By API group. */
const PODLESS = new Map<string, readonly string[] | 'all'>([
  ['snapshot.storage.k8s.io', 'all'],
  ['autoscaling.k8s.io', 'all'],
  // A Gateway is left out, since most of its controllers start a proxy beside it.
  [
    'gateway.networking.k8s.io',
    ['HTTPRoute', 'GRPCRoute', 'TCPRoute', 'TLSRoute', 'UDPRoute', 'ReferenceGrant', 'BackendTLSPolicy'],
  ],
  ['inference.networking.k8s.io', ['InferencePool']],
  ['inference.networking.x-k8s.io', ['InferencePool', 'InferenceModel', 'InferenceObjective']],
  ['kueue.x-k8s.io', ['LocalQueue']],
  ['scheduling.x-k8s.io', ['PodGroup']],
  ['scheduling.volcano.sh', ['PodGroup']],
  ['secrets-store.csi.x-k8s.io', ['SecretProviderClass']],
  [
    'monitoring.coreos.com',
    ['ServiceMonitor', 'PodMonitor', 'Probe', 'PrometheusRule', 'ScrapeConfig', 'AlertmanagerConfig'],
  ],
  ['monitoring.googleapis.com', ['PodMonitoring', 'Rules']],
  ['cert-manager.io', ['Certificate', 'Issuer']],
  ['external-secrets.io', ['ExternalSecret', 'SecretStore', 'PushSecret']],
  ['bitnami.com', ['SealedSecret']],
  ['keda.sh', ['ScaledObject', 'TriggerAuthentication']],
  ['networking.istio.io', 'all'],
  ['security.istio.io', 'all'],
  ['traefik.io', 'all'],
  ['route.openshift.io', ['Route']],
  ['image.openshift.io', ['ImageStream']],
  ['cloud.google.com', ['BackendConfig']],
  ['networking.gke.io', ['ManagedCertificate', 'FrontendConfig', 'HealthCheckPolicy', 'GCPBackendPolicy']],
  ['elbv2.k8s.aws', ['TargetGroupBinding']],
  // eslint-disable-next-line no-restricted-syntax -- this table lies above src/nvidia
  ['resource.nvidia.com', ['ComputeDomain']],
  ['k8s.cni.cncf.io', ['NetworkAttachmentDefinition']],
]);

/** Only for an object that is no workload. */
export function isPodless(object: Pick<KubeObject, 'apiVersion' | 'kind'>): boolean {
  const group = groupOf(object);
  const kinds = OWN_GROUPS.test(group) ? 'all' : PODLESS.get(group);
  return kinds === 'all' || kinds?.includes(object.kind) === true;
}
