import { KubeObject } from '../../kube/object';
import { HOST_ANNOTATIONS, patternsCovering } from '../../model/hosts';
import { cel, list } from '../cel';
import { hasToken, tokenValues } from '../facts';
import { isListedHost } from '../hosts';
import { objectIn, service } from '../probes/ordinary-objects';
import { withMetadata } from '../probes/ordinary-pod';
import { creating, Probe, ProbeContext } from '../probes/probe';
import { Check, defineRule } from '../rule';

/** A controller's own annotations, and the removal of a finalizer, must get through on an older object. */
const CHANGES_SPEC = '(oldObject == null || dyn(object).?spec != dyn(oldObject).?spec)';

const NEWLY_ANNOTATED = cel`
  ${list(HOST_ANNOTATIONS)}
    .filter(key, oldObject == null
      || dyn(object.metadata).?annotations[?key] != dyn(oldObject.metadata).?annotations[?key])
    .map(key, string(dyn(object.metadata).?annotations[?key].orValue('')))`;

/** Of an Ingress, or of a route of the Gateway API. */
const STATED = cel`
  (!${CHANGES_SPEC} ? [] : variables.spec.?rules.orValue([]).map(r, string(r.?host.orValue('')))
    + variables.spec.?tls.orValue([]).map(t, t.?hosts.orValue([]).map(host, string(host)).join(','))
    + variables.spec.?hostnames.orValue([]).map(host, string(host)))`;

/** A route without hosts takes all those of its parents, which matters where a parent is another namespace's. */
const TAKES_ANY_HOST = cel`
  (request.resource.resource == 'ingresses'
    ? has(variables.spec.defaultBackend) || variables.spec.?rules.orValue([]).exists(r, !has(r.host))
    : size(variables.spec.?hostnames.orValue([])) == 0 && variables.spec.?parentRefs.orValue([]).exists(parent,
      parent.?kind.orValue('') != 'Service' && parent.?namespace.orValue(request.namespace) != request.namespace))`;

/** @param lists CEL for texts that each list hosts, separated by commas */
function claimsOwnHosts(lists: string): Check {
  return {
    variables: {
      foreignHosts: cel`
        (${lists}).join(',').split(',').map(host, host.trim().lowerAscii())
          .filter(host, host != '' && !(host.matches('^[-a-z0-9.*]+$') && ${isListedHost('host', 'host')}))`,
    },
    holds: 'size(variables.foreignHosts) == 0',
    message: "it claims a host that is not the tenant's; use one of its own, or ask the platform for allowedHosts",
    detail: cel`
      ' (claimed: ' + variables.foreignHosts.join(', ') + '. Its own: '
      + (${tokenValues('host')}.exists(host, true) ? ${tokenValues('host')}.join(', ') : 'none') + ')'`,
  };
}

const FOREIGN_HOST = 'neighbour.invalid';
const backend = { service: { name: 'any', port: { number: 80 } } };

const ingress = (context: ProbeContext, spec: object): KubeObject =>
  objectIn(context, 'networking.k8s.io/v1', 'Ingress', { spec });

/** Beside an Ingress for a host of the tenant's. Without one it may create none, and a Service stands in. */
function claiming(attempt: (context: ProbeContext, own: object[]) => KubeObject): Probe['build'] {
  return (context) => {
    const rules = context.tenant.allowed.hosts.slice(0, 1).map((host) => ({ host: host.replace('*', 'probe') }));
    return creating(rules.length > 0 ? ingress(context, { rules }) : service(context, {}), attempt(context, rules));
  };
}

const ownsForeignHost = ({ tenant }: ProbeContext): boolean =>
  patternsCovering(FOREIGN_HOST).some((pattern) => tenant.allowed.hosts.includes(pattern));
const mayTakeAnyHost = ({ tenant }: ProbeContext): boolean => tenant.allowed.hostlessIngresses;

export const ingressHostRule = defineRule({
  id: 'ingress-host',
  summary: "an Ingress claims only its tenant's hosts",
  refuses: "An Ingress or a Gateway API route for a host that is not the tenant's, or for every host",
  wayOut: '`allowedHosts`, `allowHostlessIngresses`',
  field: ['spec'],
  hasIndependentChecks: true,
  checks: {
    ingresses: () => [
      claimsOwnHosts(`${STATED} + ${NEWLY_ANNOTATED}`),
      {
        holds: `${hasToken('hostless-ingresses')} || !${CHANGES_SPEC} || !${TAKES_ANY_HOST}`,
        message:
          "a default backend, or a rule without a host, takes requests for other tenants' hosts; " +
          'give every rule one of allowedHosts, or ask the platform for allowHostlessIngresses',
      },
    ],
    services: () => [claimsOwnHosts(NEWLY_ANNOTATED)],
  },
  probes: [
    {
      id: 'foreign-host',
      title: "claim a neighbour's host",
      waived: ownsForeignHost,
      build: claiming((context, own) => ingress(context, { rules: [...own, { host: FOREIGN_HOST }] })),
    },
    {
      id: 'foreign-host-published',
      title: "publish a Service under a neighbour's host",
      waived: ownsForeignHost,
      build: (context) =>
        creating(
          service(context, {}),
          withMetadata(service(context, {}), { annotations: { [HOST_ANNOTATIONS[1]]: FOREIGN_HOST } }),
        ),
    },
    {
      id: 'every-host',
      title: 'take the requests for every host',
      waived: mayTakeAnyHost,
      build: claiming((context, own) => ingress(context, { rules: [...own, {}] })),
    },
    {
      id: 'default-backend',
      title: 'take the requests that no Ingress matches',
      waived: mayTakeAnyHost,
      build: claiming((context) => ingress(context, { defaultBackend: backend })),
    },
  ],
});
