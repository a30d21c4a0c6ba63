// CEL that tells whether a network policy's peers lie within a table of openings.
import { cel, list, lit } from './cel';
import { O } from './facts';
import { LABELS } from '../model/names';
import { Direction } from '../model/network-paths';
import { prefixBits } from '../util/cidr';

const NAME = lit(LABELS.namespaceName);

/** Whether opening `o` covers `port`. A named or absent port can mean any number. */
const COVERS_PORT = cel`
  (${O.ports} == '' || ${O.ports}.split(',').map(span, span.split('-')).exists(span,
    span[0] == port.?protocol.orValue('')
    && (has(port.port) && type(port.port) == int
      ? int(span[1]) <= port.port && port.?endPort.orValue(port.port) <= int(span[2]) : span[1] == '1'
        && span[2] == '65535')))`;

/** The namespaces that `peer` selects by name; empty if it selects them any other way. */
const PEER_NAMESPACES = cel`
  (peer.namespaceSelector.?matchLabels[?${NAME}].hasValue() ? dyn([peer.namespaceSelector.matchLabels[${NAME}]])
    : (peer.namespaceSelector.?matchExpressions.orValue([]).filter(e, e.key == ${NAME}
      && e.operator == 'In').map(e, e.values) + [dyn([])])[0])`;

const COVERS_PODS = cel`
  (${O.narrowing} == '' || ${O.narrowing}.split(',').map(pair, pair.split('=')).all(label,
    peer.?podSelector.?matchLabels[?label[0]] == optional.of(label[1])
    || peer.?podSelector.?matchExpressions.orValue([]).exists(e, e.key == label[0] && e.operator == 'In'
      && e.values.all(v, v == label[1]))))`;

// No leading zeros, which some network plugins read as octal, and no IPv4 inside IPv6.
const DECIMAL = '(0|[1-9][0-9]*)';
const PLAIN_CIDR = `^((${DECIMAL}[.]){3}${DECIMAL}|([0-9a-fA-F]{0,4}:)+[0-9a-fA-F]{0,4})/${DECIMAL}$`;
/** Go reads an address under ::ffff:0:0/96 as IPv4, so an IPv6 opening must not cover it. */
const MAPPED_IPV4 = prefixBits('::ffff:0:0/96');

const IPV4_BITS =
  "c[0].split('.').map(part, variables.nibbles[int(part) / 16] + variables.nibbles[int(part) % 16]).join()";
const IPV6_BITS = cel`
  [(c[0].lowerAscii() + '::').split('::').map(half, half.split(':').filter(group, group != ''))]
    .map(halves, halves[0] + [1, 2, 3, 4, 5, 6, 7, 8].filter(n, n > size(halves[0]) + size(halves[1])).map(n, '0')
      + halves[1])[0]
    .map(group, ('000' + group).substring(size(group) - 1)).join().split('').map(digit,
      variables.nibbles['0123456789abcdef'.indexOf(digit)]).join()`;

/**
 * Turns a list of plain CIDRs into what `prefixBits` gives; one in the mapped range keeps enough bits to be recognised.
 */
function bitsOf(cidrs: string): string {
  return cel`
    ${cidrs}.map(c, c.split('/')).map(c, [c[0].contains(':') ? '6:' + ${IPV6_BITS} : '4:' + ${IPV4_BITS}]
      .map(bits, bits.startsWith(${lit(MAPPED_IPV4)}) ? bits : bits.substring(0, 2 + int(c[1])))[0])`;
}

/** Reads `block` and `left`, the bits of the peer's CIDR and of those that it leaves out. */
const COVERS_BLOCK = cel`
  block.startsWith(${O.range}) && ${O.holes}.split(',').all(hole, hole == '' || !(hole.startsWith(block)
    || block.startsWith(hole))
    || left.exists(out, hole.startsWith(out)))`;

/** The variable that `staysWithin` reads. */
export const NIBBLES_VARIABLE = {
  nibbles: list(Array.from({ length: 16 }, (_, value) => value.toString(2).padStart(4, '0'))),
};

export const PEERS_FIELD = { ingress: 'from', egress: 'to' } as const;

/** Whether each peer is in the policy's own namespace, or within one of `table`, given as CEL. */
export function staysWithin(direction: Direction, table: string): string {
  const peers = PEERS_FIELD[direction];
  const opened = (covers: string): string => cel`
    [${table}.filter(o, ${covers})].all(openings,
      (has(rule.ports) ? rule.ports : dyn([{}])).all(port, openings.exists(o, ${COVERS_PORT})))`;
  // A tenant of many namespaces has too many to name.
  const byTenantLabel = cel`
    ${table}.exists(o, ${O.kind} == 'tenant'
      && peer.namespaceSelector.?matchLabels[?${lit(LABELS.tenant)}] == optional.of(${O.target}))`;
  const except = 'peer.ipBlock.?except.orValue([])';
  const blockIsOpen = cel`
    ([peer.ipBlock.cidr] + ${except}).all(c, c.matches(${lit(PLAIN_CIDR)}))
    && [${bitsOf(`([peer.ipBlock.cidr] + ${except})`)}].all(blocks, [blocks[0]].all(block,
      !block.startsWith(${lit(MAPPED_IPV4)})
      && [blocks.filter(out, out != block)].all(left, ${opened(`${O.kind} == 'cidr' && ${COVERS_BLOCK}`)})))`;
  return cel`
    dyn(object.spec).?${direction}.orValue([]).all(rule, has(rule.${peers}) && rule.${peers}.all(peer,
      has(peer.ipBlock) ? ${blockIsOpen}
        : !has(peer.namespaceSelector) || ${byTenantLabel}
          || [${PEER_NAMESPACES}].all(names, size(names) > 0 && names.all(name, name == request.namespace
            || ${opened(`${O.kind} == 'namespace' && ${O.target} == name && ${COVERS_PODS}`)}))))`;
}
