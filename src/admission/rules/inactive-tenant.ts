// Pruning a tenant's role bindings revokes nothing that its admins have bound to themselves, so admission has to.
import { KubeObject } from '../../kube/object';
import { ANNOTATIONS, quotaName } from '../../model/names';
import { cel, isActive, lit, MAY_DO_THIS_EVERYWHERE } from '../cel';
import { readAnnotation } from '../facts';
import { objectIn } from '../probes/ordinary-objects';
import { cpuPod } from '../probes/ordinary-pod';
import { create, patch, Probe, ProbeContext } from '../probes/probe';
import { Check, defineRule } from '../rule';

const FIX = 'deleting still works, and only the platform can declare or resume the tenant';

/** Whether an update does no more than remove finalizers, which finishes a deletion. */
const ONLY_LETS_GO = cel`
  oldObject != null && size(object) == size(oldObject) && object.all(key, key == 'metadata' || (key in oldObject
    && object[key] == oldObject[key]))
  && ['labels', 'annotations'].all(key,
    dyn(object.metadata)[?key].orValue({}) == dyn(oldObject.metadata)[?key].orValue({}))
  && ['ownerReferences', 'finalizers'].all(key,
    dyn(object.metadata)[?key].orValue([]).all(item, item in dyn(oldObject.metadata)[?key].orValue([])))`;

/** Controllers may act everywhere, so what they create for a tenant is judged by its quota instead. */
function quotaIsLive(): Check[] {
  return [
    {
      holds: `params.metadata.name == request.namespace + ${lit(quotaName(''))}`,
      message:
        "this namespace holds a copy of another namespace's quota, which would double that tenant's grants; " +
        'delete the copy, and declare the namespace as a GpuTenant',
    },
    { holds: `${readAnnotation(ANNOTATIONS.suspended, 'params')} == ''`, message: `this tenant is suspended; ${FIX}` },
    // The quota of a removed tenant stays until something prunes it.
    { holds: isActive('request.namespace'), message: `this namespace's tenant is removed or suspended; ${FIX}` },
  ];
}

function whileSuspended(attempt: (context: ProbeContext) => KubeObject): Probe['build'] {
  return (context) => {
    const account = objectIn(context, 'v1', 'ServiceAccount', {}, 'default');
    return context.tenant.suspended
      ? { allowed: patch(account, { metadata: { finalizers: null } }), refused: create(attempt(context)) }
      : undefined;
  };
}

export const inactiveTenantRule = defineRule({
  id: 'inactive-tenant',
  summary: 'nothing new is admitted for a tenant that is removed or suspended',
  refuses:
    'Writes, `exec`, `attach` and `port-forward` in the namespace of a removed or suspended tenant, ' +
    'or in a restored copy of a namespace',
  wayOut: 'Declaring the tenant, without `suspended`',
  checks: {
    'pods': quotaIsLive,
    'bindings': quotaIsLive,
    'new-claims': quotaIsLive,
    // The scheduler may act everywhere, and allocates the claim of a waiting pod before it tries the binding.
    'claims': () => [
      {
        holds: `!variables.allocates || ${isActive('request.namespace')}`,
        message: `this claim's tenant is removed or suspended, so it gets no devices; ${FIX}`,
      },
    ],
    'inactive-namespaces': () => [
      {
        holds: `(${ONLY_LETS_GO}) || ${MAY_DO_THIS_EVERYWHERE}`,
        message: `this namespace's tenant is removed or suspended; ${FIX}`,
      },
    ],
  },
  probes: [
    { id: 'suspended-pod', title: 'start a pod while suspended', build: whileSuspended(cpuPod) },
    {
      id: 'suspended-write',
      title: 'write while suspended',
      build: whileSuspended((context) => objectIn(context, 'v1', 'ConfigMap', {})),
    },
  ],
});
