// Only the platform's templates, and the claims that Kubernetes makes from them, may name a pool's device class.
import { KubeObject } from '../../kube/object';
import { controllerUser } from '../../kube/rbac';
import { DEVICE_CLASS_SUFFIX } from '../../model/names';
import { PASSTHROUGH_CLASS } from '../../nvidia/dra-driver';
import { atLeast } from '../../util/versions';
import { cel, IS_PLATFORM, lit } from '../cel';
import { hasToken } from '../facts';
import { objectIn } from '../probes/ordinary-objects';
import { creating, Probe } from '../probes/probe';
import { Check, defineRule } from '../rule';

const CLAIM_CONTROLLER = controllerUser('resource-claim');

function checks(): Check[] {
  const variables = {
    // The server gives null for a claim without requests.
    requests: cel`
      [dyn(object.spec).?spec.orValue(object.spec).?devices.?requests.orValue([])]
        .map(given, dyn(given) == null ? dyn([]) : dyn(given))[0]`,
    // v1beta1 has the class on the request itself.
    alternatives: 'variables.requests.map(r, has(r.firstAvailable) ? r.firstAvailable : dyn([r.?exactly.orValue(r)]))',
    byPlatform: `request.userInfo.username == ${lit(CLAIM_CONTROLLER)} || ${IS_PLATFORM}`,
  };
  return [
    {
      variables,
      // A claim's spec is immutable.
      holds: cel`
        oldObject != null || variables.alternatives.all(choices, choices.all(r, !r.?adminAccess.orValue(false)
          && (${hasToken('device-class', 'r.deviceClassName')}
            || (r.deviceClassName.endsWith(${lit(DEVICE_CLASS_SUFFIX)}) && variables.byPlatform))))`,
      message:
        'a claim of your own could bypass the grant; ' +
        "remove adminAccess and name only the tenant's allowedDeviceClasses, " +
        'and get GPUs as place() does',
    },
    {
      // Without its finalizer a claim in use can be deleted, and with another owner it serves a pod on another pool.
      holds: cel`
        oldObject == null || variables.allocates || !variables.alternatives.exists(choices, choices.exists(r,
          r.deviceClassName.endsWith(${lit(DEVICE_CLASS_SUFFIX)})))
        || ['update', 'patch'].exists(verb,
          authorizer.group('resource.k8s.io').resource('resourceclaims').check(verb).allowed())`,
      message:
        'this claim counts a GPU against the grant for as long as its pod runs; ' +
        'leave it as it is, and delete the pod to free the GPU',
    },
  ];
}

function claiming(kind: 'ResourceClaim' | 'ResourceClaimTemplate'): Probe['build'] {
  return (context) => {
    const claim = (requests: object[]): KubeObject =>
      objectIn(context, 'resource.k8s.io/v1', kind, {
        spec: kind === 'ResourceClaim' ? { devices: { requests } } : { spec: { devices: { requests } } },
      });
    return atLeast(context.model.settings.kubernetesVersion, '1.34')
      ? creating(claim([]), claim([{ name: 'gpu', exactly: { deviceClassName: PASSTHROUGH_CLASS } }]))
      : undefined;
  };
}

export const deviceClaimRule = defineRule({
  id: 'device-claim',
  summary: 'claims name only allowed device classes, without admin access',
  refuses: 'Claims and templates for other device classes, or with admin access',
  wayOut: '`allowedDeviceClasses`',
  checks: {
    claims: checks,
  },
  probes: [
    { id: 'own-claim', title: 'claim an NVIDIA device through DRA', build: claiming('ResourceClaim') },
    { id: 'own-claim-template', title: 'write a template that does', build: claiming('ResourceClaimTemplate') },
  ],
});
