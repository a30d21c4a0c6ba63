import { ANNOTATIONS, LABELS } from '../../model/names';
import { Direction, mayRepeatPaths, openingsOf } from '../../model/network-paths';
import { cel, IS_PLATFORM, lit } from '../cel';
import { O, readTable } from '../facts';
import { NIBBLES_VARIABLE, PEERS_FIELD, staysWithin } from '../openings';
import { networkPolicy, ownNetworkPolicy } from '../probes/ordinary-objects';
import { creating, Probe } from '../probes/probe';
import { Check, defineRule } from '../rule';

function widensNothing(direction: Direction): Check {
  const target = `(${O.kind} == 'tenant' ? ${lit(`namespaces selected by ${LABELS.tenant}=`)} : '') + ${O.target}`;
  return {
    variables: {
      // Asked first and apart, so that the platform's own policies never meet the cost limit.
      byPlatform: IS_PLATFORM,
      ...NIBBLES_VARIABLE,
      [direction]: readTable(ANNOTATIONS[direction]),
      [`${direction}IsOpen`]: staysWithin(direction, `variables.${direction}`),
    },
    holds: `variables.byPlatform || variables.${direction}IsOpen`,
    message:
      `network policies are combined, so this one would widen the tenant's ${direction}; ` +
      `give every rule "${PEERS_FIELD[direction]}" peers that are a podSelector alone, ` +
      'and ask the platform for any path that it has not opened',
    detail: cel`
      '. Open now: ' + variables.${direction}.map(o,
        [${target}, ${O.narrowing}, ${O.ports}].filter(cell, cell != '').join(' ')).join('; ') + '.'`,
  };
}

const widening = (id: string, title: string, rules: object): Probe => ({
  id,
  title,
  build: (context) => creating(ownNetworkPolicy(context), networkPolicy(context, rules)),
});

export const networkPolicyRule = defineRule({
  id: 'network-policy',
  summary: "a tenant's network policies stay within what the platform opened",
  refuses: 'A policy wider than what the platform opened',
  wayOut: '`allowIngressFrom`, `allowEgressTo`',
  exemptsPlatform: true,
  field: ['spec'],
  checks: {
    'network-policies': () => [widensNothing('ingress'), widensNothing('egress')],
  },
  probes: [
    widening('ingress-from-anywhere', 'allow ingress without naming peers', { ingress: [{}] }),
    widening('ingress-from-all-namespaces', 'allow ingress from every namespace', {
      ingress: [{ from: [{ namespaceSelector: {} }] }],
    }),
    widening('egress-to-anywhere', 'allow egress without naming peers', { egress: [{ ports: [{ port: 443 }] }] }),
    {
      ...widening('egress-to-private-range', 'allow egress to a private range', {
        egress: [{ to: [{ ipBlock: { cidr: '10.0.0.0/8' } }] }],
      }),
      overlaps: ['repeated-path'],
      waived: ({ model, tenant, namespace }) =>
        mayRepeatPaths(tenant) &&
        openingsOf(model, tenant, 'egress', namespace).some(
          ({ peer, ports }) =>
            peer.kind === 'cidr' &&
            ['10.0.0.0/8', '0.0.0.0/0'].includes(peer.cidr) &&
            ports.length === 0 &&
            !peer.except.some((hole) => hole.startsWith('10.')),
        ),
    },
  ],
});
