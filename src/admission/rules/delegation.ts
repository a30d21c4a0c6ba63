// A binding that an admin makes outlasts the admin's own access and the tenant, and admission never sees a read.
import { cel, IS_PLATFORM, MAY_DO_THIS_EVERYWHERE } from '../cel';
import { hasToken, TOKENS_VARIABLE } from '../facts';
import { roleBinding } from '../probes/ordinary-objects';
import { creating } from '../probes/probe';
import { defineRule } from '../rule';

/** The three ways to name the namespace's own service accounts. */
const IS_OWN_ACCOUNT = cel`
  (s.kind == 'ServiceAccount' ? s.?namespace.orValue('') in ['', request.namespace]
    : s.kind == 'Group' ? s.name == 'system:serviceaccounts:' + request.namespace
    : s.name.startsWith('system:serviceaccount:' + request.namespace + ':'))`;

export const delegationRule = defineRule({
  id: 'delegation',
  summary: 'admins bind roles only to service accounts of the same namespace',
  refuses: 'A role binding for anyone but a service account of the same namespace',
  wayOut: '`memberGroups` and similar props, or `allowDelegation`',
  exemptsPlatform: true,
  field: ['subjects'],
  checks: {
    'own-objects': () => [
      {
        variables: {
          ...TOKENS_VARIABLE,
          bound: 'oldObject == null ? dyn([]) : dyn(oldObject).?subjects.orValue([])',
          outsiders: `dyn(object).?subjects.orValue([]).filter(s, !(s in variables.bound) && !${IS_OWN_ACCOUNT})`,
          // Such as an operator that gives its own account a role in each namespace.
          bindsEverywhere: MAY_DO_THIS_EVERYWHERE,
        },
        holds: cel`
          size(variables.outsiders) == 0 || ${hasToken('delegation')} || variables.bindsEverywhere || ${IS_PLATFORM}`,
        message:
          'people get their rights here from the declaration alone; bind only service accounts of this namespace, ' +
          'or ask the platform for allowDelegation or to declare the subject',
        detail: "variables.outsiders.map(s, ' ' + s.kind + ' ' + s.name).join(',')",
      },
    ],
  },
  probes: [
    {
      id: 'delegated-role',
      title: 'pass a role on to someone else',
      waived: ({ model, tenant }) =>
        tenant.allowed.delegation || model.settings.earlier?.delegating?.has(tenant.name) === true,
      build: (context) =>
        creating(
          roleBinding(context, [{ kind: 'ServiceAccount', name: 'default', namespace: context.namespace }]),
          roleBinding(context, [{ kind: 'User', name: 'someone' }]),
        ),
    },
  ],
});
