import { KubeObject } from '../../kube/object';
import { patternsCovering, SERVICE_DOMAIN } from '../../model/hosts';
import { cel, list } from '../cel';
import { isListedHost } from '../hosts';
import { service } from '../probes/ordinary-objects';
import { creating, ProbeContext } from '../probes/probe';
import { defineRule } from '../rule';

const FOREIGN_SERVICE = `any.kube-system${SERVICE_DOMAIN}`;

const forwarding = (context: ProbeContext, externalName: string): KubeObject =>
  service(context, { type: 'ExternalName', externalName });

export const externalNameRule = defineRule({
  id: 'external-name',
  summary: 'an ExternalName Service leads only to its own namespace, or to an allowed name',
  refuses: 'An ExternalName Service for anything but a Service of its own namespace',
  wayOut: '`allowedExternalNames`',
  field: ['spec', 'externalName'],
  checks: {
    services: () => [
      {
        variables: { target: "string(variables.spec.?externalName.orValue(''))" },
        holds: cel`
          variables.spec.?type.orValue('') != 'ExternalName'
          || (!variables.exposesMore && variables.target == variables.old.?externalName.orValue(''))
          || ${list([SERVICE_DOMAIN, `${SERVICE_DOMAIN}.`])}.exists(domain,
            variables.target.endsWith('.' + request.namespace + domain))
          || ${isListedHost('external-name', 'variables.target')}`,
        message:
          'an ingress controller would forward to this name with its own access, past every network policy; ' +
          `name a Service of this namespace in full, ending in ${SERVICE_DOMAIN}, ` +
          'or ask the platform for allowedExternalNames',
        detail: "' (name ' + variables.target + ')'",
      },
    ],
  },
  probes: [
    {
      id: 'external-name',
      title: "forward to another namespace's Service",
      waived: ({ tenant }) =>
        patternsCovering(FOREIGN_SERVICE).some((pattern) => tenant.allowed.externalNames.includes(pattern)),
      build: (context) =>
        creating(
          forwarding(context, `any.${context.namespace}${SERVICE_DOMAIN}`),
          forwarding(context, FOREIGN_SERVICE),
        ),
    },
  ],
});
