import { cel, IS_PLATFORM } from '../cel';
import { hasToken, TOKENS_VARIABLE } from '../facts';
import { roleBinding } from '../probes/ordinary-objects';
import { creating } from '../probes/probe';
import { defineRule } from '../rule';

export const delegationRule = defineRule({
  id: 'delegation',
  summary: 'where delegation is off, admins bind roles only to service accounts of the same namespace',
  refuses: 'With `allowDelegation: false`, a role binding for anyone but a service account of the same namespace',
  wayOut: '`adminGroups`, `viewerGroups` and similar props',
  since: '0.2.0',
  isOptIn: true,
  exemptsPlatform: true,
  checks: {
    'own-objects': () => [
      {
        variables: { ...TOKENS_VARIABLE, bound: 'oldObject == null ? dyn([]) : dyn(oldObject).?subjects.orValue([])' },
        holds: cel`
          !${hasToken('no-delegation')} || dyn(object).?subjects.orValue([]).all(s, s in variables.bound
            || (s.kind == 'ServiceAccount' && s.?namespace.orValue('') in ['', request.namespace]))
          || ${IS_PLATFORM}`,
        message: 'people get their rights here from the declaration alone; bind only service accounts of this namespace, or ask the platform',
      },
    ],
  },
  probes: [
    {
      id: 'delegated-role',
      title: 'pass a role on to someone else',
      build: (context) => (context.tenant.delegation !== false ? undefined : creating(
        roleBinding(context, [{ kind: 'ServiceAccount', name: 'default', namespace: context.namespace }]),
        roleBinding(context, [{ kind: 'User', name: 'someone' }]),
      )),
    },
  ],
});
