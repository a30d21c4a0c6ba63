import { prefixBits } from '../../model/cidr';
import { ANNOTATIONS, LABELS } from '../../model/names';
import { openingsOf } from '../../model/network-paths';
import { writtenBefore } from '../../model/release';
import { ClusterSettings } from '../../model/types';
import { cel, IS_PLATFORM, list, lit } from '../cel';
import { O, readTable } from '../facts';
import { networkPolicy, ownNetworkPolicy } from '../probes/ordinary-objects';
import { creating, Probe } from '../probes/probe';
import { Check, defineRule } from '../rule';

const NAME = lit(LABELS.namespaceName);

/** Whether opening `o` covers `port`. A named or absent port can mean any number. */
const COVERS_PORT = cel`
  (${O.ports} == '' || ${O.ports}.split(',').map(span, span.split('-')).exists(span, span[0] == port.?protocol.orValue('')
    && (has(port.port) && type(port.port) == int
      ? int(span[1]) <= port.port && port.?endPort.orValue(port.port) <= int(span[2]) : span[1] == '1' && span[2] == '65535')))`;

/** The namespaces that `peer` selects by name; empty if it selects them any other way. */
const PEER_NAMESPACES = cel`
  (peer.namespaceSelector.?matchLabels[?${NAME}].hasValue() ? dyn([peer.namespaceSelector.matchLabels[${NAME}]])
    : (peer.namespaceSelector.?matchExpressions.orValue([]).filter(e, e.key == ${NAME} && e.operator == 'In').map(e, e.values) + [dyn([])])[0])`;

const COVERS_PODS = cel`
  (${O.narrowing} == '' || ${O.narrowing}.split(',').map(pair, pair.split('=')).all(label,
    peer.?podSelector.?matchLabels[?label[0]] == optional.of(label[1])
    || peer.?podSelector.?matchExpressions.orValue([]).exists(e, e.key == label[0] && e.operator == 'In' && e.values.all(v, v == label[1]))))`;

// No leading zeros, which some network plugins read as octal, and no IPv4 inside IPv6.
const DECIMAL = '(0|[1-9][0-9]*)';
const PLAIN_CIDR = `^((${DECIMAL}[.]){3}${DECIMAL}|([0-9a-fA-F]{0,4}:)+[0-9a-fA-F]{0,4})/${DECIMAL}$`;
/** Go reads an address under ::ffff:0:0/96 as IPv4, so an IPv6 opening must not cover it. */
const MAPPED_IPV4 = prefixBits('::ffff:0:0/96');

const IPV4_BITS = 'c[0].split(\'.\').map(part, variables.nibbles[int(part) / 16] + variables.nibbles[int(part) % 16]).join()';
const IPV6_BITS = cel`
  [(c[0].lowerAscii() + '::').split('::').map(half, half.split(':').filter(group, group != ''))]
    .map(halves, halves[0] + [1, 2, 3, 4, 5, 6, 7, 8].filter(n, n > size(halves[0]) + size(halves[1])).map(n, '0') + halves[1])[0]
    .map(group, ('000' + group).substring(size(group) - 1)).join().split('').map(digit, variables.nibbles['0123456789abcdef'.indexOf(digit)]).join()`;

/** Turns a list of plain CIDRs into what `prefixBits` gives; one in the mapped range keeps enough bits to be recognised. */
function bitsOf(cidrs: string): string {
  return cel`
    ${cidrs}.map(c, c.split('/')).map(c, [c[0].contains(':') ? '6:' + ${IPV6_BITS} : '4:' + ${IPV4_BITS}]
      .map(bits, bits.startsWith(${lit(MAPPED_IPV4)}) ? bits : bits.substring(0, 2 + int(c[1])))[0])`;
}

/** Reads `block` and `left`, the bits of the peer's CIDR and of those that it leaves out. */
const COVERS_BLOCK = cel`
  block.startsWith(${O.range}) && ${O.holes}.split(',').all(hole, hole == '' || !(hole.startsWith(block) || block.startsWith(hole))
    || left.exists(out, hole.startsWith(out)))`;

const variables = {
  // Asked first and apart, so that the platform's own policies never meet the cost limit.
  byPlatform: IS_PLATFORM,
  ingress: readTable(ANNOTATIONS.ingress),
  egress: readTable(ANNOTATIONS.egress),
  nibbles: list(Array.from({ length: 16 }, (_, value) => value.toString(2).padStart(4, '0'))),
};

/** Whether `peer` keeps to the namespaces with the label of its own tenant, which then has too many to name. */
const byTenantLabel = (direction: string): string => cel`
  variables.${direction}.exists(o, ${O.kind} == 'tenant'
    && peer.namespaceSelector.?matchLabels[?${lit(LABELS.tenant)}] == optional.of(${O.target}))`;

function staysWithin(settings: ClusterSettings, direction: 'ingress' | 'egress', peers: 'from' | 'to'): Check {
  const opened = (covers: string): string => cel`
    [variables.${direction}.filter(o, ${covers})].all(openings,
      (has(rule.ports) ? rule.ports : dyn([{}])).all(port, openings.exists(o, ${COVERS_PORT})))`;
  const except = 'peer.ipBlock.?except.orValue([])';
  const blockIsOpen = cel`
    ([peer.ipBlock.cidr] + ${except}).all(c, c.matches(${lit(PLAIN_CIDR)}))
    && [${bitsOf(`([peer.ipBlock.cidr] + ${except})`)}].all(blocks, [blocks[0]].all(block, !block.startsWith(${lit(MAPPED_IPV4)})
      && [blocks.filter(out, out != block)].all(left, ${opened(`${O.kind} == 'cidr' && ${COVERS_BLOCK}`)})))`;
  const isFirstRelease = writtenBefore(settings, '0.2.0');
  const orByLabel = isFirstRelease ? '' : ` || ${byTenantLabel(direction)}`;
  const target = isFirstRelease ? O.target : `(${O.kind} == 'tenant' ? ${lit(`namespaces selected by ${LABELS.tenant}=`)} : '') + ${O.target}`;
  return {
    variables,
    holds: cel`
      variables.byPlatform || dyn(object.spec).?${direction}.orValue([]).all(rule, has(rule.${peers}) && rule.${peers}.all(peer,
        has(peer.ipBlock) ? ${blockIsOpen}
          : !has(peer.namespaceSelector)${orByLabel} || [${PEER_NAMESPACES}].all(names, size(names) > 0 && names.all(name,
            name == request.namespace || ${opened(`${O.kind} == 'namespace' && ${O.target} == name && ${COVERS_PODS}`)}))))`,
    message: `network policies are combined, so this one would widen the tenant's ${direction}; give every rule "${peers}" peers that are a podSelector alone, `
      + `or a namespace (by ${LABELS.namespaceName}) or ipBlock that the platform has opened on those ports`,
    detail: cel`': ' + variables.${direction}.map(o, [${target}, ${O.narrowing}, ${O.ports}].filter(cell, cell != '').join(' ')).join('; ') + '.'`,
  };
}

const widening = (id: string, title: string, rules: object): Probe => (
  { id, title, build: (context) => creating(ownNetworkPolicy(context), networkPolicy(context, rules)) }
);

export const networkPolicyRule = defineRule({
  id: 'network-policy',
  summary: 'a tenant\'s network policies stay within what the platform opened',
  refuses: 'A policy wider than what the platform opened',
  wayOut: '`allowIngressFrom`, `allowEgressTo`',
  tightened: {
    since: '0.2.0',
    refuses: 'In a tenant of more than 32 namespaces, a policy that selects another of them by its name alone',
    wayOut: `Adding the tenant's \`${LABELS.tenant}\` label to that selector's \`matchLabels\``,
  },
  exemptsPlatform: true,
  checks: {
    'network-policies': ({ settings }) => [staysWithin(settings, 'ingress', 'from'), staysWithin(settings, 'egress', 'to')],
  },
  probes: [
    widening('ingress-from-anywhere', 'allow ingress without naming peers', { ingress: [{}] }),
    widening('ingress-from-all-namespaces', 'allow ingress from every namespace', { ingress: [{ from: [{ namespaceSelector: {} }] }] }),
    widening('egress-to-anywhere', 'allow egress without naming peers', { egress: [{ ports: [{ port: 443 }] }] }),
    {
      ...widening('egress-to-private-range', 'allow egress to a private range', { egress: [{ to: [{ ipBlock: { cidr: '10.0.0.0/8' } }] }] }),
      waived: ({ model, tenant }) => openingsOf(model, tenant, 'egress').some(({ peer, ports }) => (
        peer.kind === 'cidr' && ['10.0.0.0/8', '0.0.0.0/0'].includes(peer.cidr) && ports.length === 0 && !peer.except.some((hole) => hole.startsWith('10.'))
      )),
    },
  ],
});
