// A binding's role and a template's spec are immutable, so an object that took one of our names would make every apply
// by the platform fail.
import { CLAIM_TEMPLATE_PREFIX, extraBindingName, KUEUE, RESERVED_NAMES } from '../../model/names';
import { cel, IS_PLATFORM, list, lit } from '../cel';
import { roleBinding } from '../probes/ordinary-objects';
import { PROBE_NAME } from '../probes/ordinary-pod';
import { creating } from '../probes/probe';
import { defineRule } from '../rule';

function isReserved(): string {
  const byResource = Object.entries(RESERVED_NAMES).map(
    ([resource, names]) => cel`
      (request.resource.resource == ${lit(resource)}
        && ${list(names.map((name) => name('')))}.exists(end, variables.name == request.namespace + end))`,
  );
  const starts = list(['', CLAIM_TEMPLATE_PREFIX]);
  const dotted = `${starts}.exists(start, variables.name.startsWith(start + request.namespace + '.'))`;
  const queue = `(request.resource.resource == 'localqueues' && variables.name == ${lit(KUEUE.defaultQueue)})`;
  return [...byResource, dotted, queue].join(' || ');
}

export const reservedNameRule = defineRule({
  id: 'reserved-name',
  summary: 'tenants cannot take the name of an object that the platform may add',
  refuses:
    'A role binding, network policy, quota, limit range, claim template or queue with a name that the library reserves',
  wayOut: 'Another name',
  exemptsPlatform: true,
  checks: {
    'own-objects': () => [
      {
        variables: { name: "string(dyn(object.metadata).?name.orValue(''))" },
        holds: `oldObject != null || !(${isReserved()}) || ${IS_PLATFORM}`,
        message: 'the platform may need this name for an object of its own; choose another',
      },
    ],
  },
  probes: [
    {
      id: 'taken-name',
      title: 'take the name of a later role binding',
      build: (context) =>
        creating(roleBinding(context, []), roleBinding(context, [], extraBindingName(context.namespace, PROBE_NAME))),
    },
  ],
});
