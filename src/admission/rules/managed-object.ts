import { KubeObject } from '../../kube/object';
import { asDeclaredIn } from '../../model/environments';
import { adminsBindingName, allowPolicyName, defaultDenyName, LABELS, quotaName } from '../../model/names';
import { NVIDIA } from '../../nvidia/names';
import { IS_PLATFORM } from '../cel';
import { networkPolicy, objectIn, ownNetworkPolicy, roleBinding } from '../probes/ordinary-objects';
import { withMetadata } from '../probes/ordinary-pod';
import { create, creating, patch, Probe, ProbeContext, ProbeRequest } from '../probes/probe';
import { defineRule } from '../rule';

function tampering(id: string, title: string, attempt: (context: ProbeContext) => ProbeRequest): Probe {
  return {
    id,
    title,
    build: (context) =>
      context.tenant.enforcement.network
        ? { allowed: create(ownNetworkPolicy(context)), refused: attempt(context) }
        : undefined,
  };
}

export const managedObjectRule = defineRule({
  id: 'managed-object',
  summary: "tenants cannot change the platform's objects in their namespace",
  refuses: "Any write to the platform's objects in the namespace, or to an object with their label",
  exemptsPlatform: true,
  checks: {
    'managed-objects': () => [
      {
        holds: IS_PLATFORM,
        message:
          `objects labelled ${LABELS.stage} belong to the platform; ` +
          'write one of your own without that label, or ask for a change to the declaration',
      },
    ],
  },
  probes: [
    tampering('delete-default-deny', 'delete the default-deny policy', (context) => ({
      verb: 'delete',
      object: networkPolicy(context, {}, defaultDenyName(context.namespace)),
    })),
    tampering('unlabel-default-deny', 'remove the label that protects it', (context) =>
      patch(networkPolicy(context, {}, defaultDenyName(context.namespace)), {
        metadata: { labels: { [LABELS.stage]: null } },
      }),
    ),
    {
      ...tampering('blunt-allow-policy', "make the platform's policy select no pod", (context) =>
        patch(networkPolicy(context, {}, allowPolicyName(context.namespace)), {
          spec: { podSelector: { matchLabels: { no: 'pod' } } },
        }),
      ),
      overlaps: ['network-policy', 'repeated-path'],
    },
    {
      id: 'forged-record',
      title: "write an object that looks like the platform's",
      build: (context) => {
        const map = objectIn(context, 'v1', 'ConfigMap', {});
        return creating(map, withMetadata(map, { labels: { [LABELS.stage]: 'guards', [LABELS.record]: 'pool' } }));
      },
    },
    {
      id: 'delete-role-binding',
      title: "delete the platform's role binding",
      build: (context) => {
        const binding = (name?: string): KubeObject => roleBinding(context, [], name);
        const hasAdmins =
          !context.tenant.adminRole &&
          Object.values(asDeclaredIn(context.tenant, context.namespace).admins).some(({ length }) => length > 0);
        return hasAdmins
          ? {
              allowed: create(binding()),
              refused: { verb: 'delete', object: binding(adminsBindingName(context.namespace)) },
            }
          : undefined;
      },
    },
    {
      id: 'raise-quota',
      title: 'raise its own quota',
      needsExtraRole: true,
      build: (context) => ({
        allowed: create(objectIn(context, 'v1', 'ResourceQuota', {})),
        refused: patch(objectIn(context, 'v1', 'ResourceQuota', {}, quotaName(context.namespace)), {
          spec: { hard: { [`requests.${NVIDIA.gpu}`]: '1000' } },
        }),
      }),
    },
  ],
});
