// The one reading of what network policies allow. They add up, so every policy in a namespace counts, whoever wrote it.
import { cidrContains } from '../../model/cidr';
import { groupBy, keyValuePairs, listSome, sortedUnique } from '../../model/collections';
import { LABELS } from '../../model/names';
import { Direction, hasManyNamespaces } from '../../model/network-paths';
import { TenantModel } from '../../model/types';
import { at, listAt, mapAt, textAt } from '../fields';
import { selectsEverything } from '../selectors';

export const DIRECTIONS: readonly Direction[] = ['ingress', 'egress'];

/** The field of a rule that lists its peers. */
const PEERS = { ingress: 'from', egress: 'to' } as const;

export interface AddressBlock {
  readonly cidr: string;
  readonly except: readonly string[];
}

/** One peer on one range of ports. With neither a block nor a selector of namespaces, the peer is anything at all. */
export interface Path {
  /** Such as `pods with app=db in namespace data`. */
  readonly peer: string;
  readonly block?: AddressBlock;
  readonly namespaceSelector?: unknown;
  /** Set where the peer lies within one namespace. */
  readonly namespace?: string;
  /** Set where the peer lies within the namespaces that have one tenant's label. */
  readonly tenant?: string;
  /** The terms that the peer's pods must meet. */
  readonly peerPods: readonly string[];
  /** The terms that the namespace's own pods must meet. */
  readonly ownPods: readonly string[];
  /** Without it, every port. A named port has no range. */
  readonly port?: { readonly text: string; readonly protocol: string; readonly first: number; readonly last: number };
}

type Peer = Omit<Path, 'ownPods' | 'port'>;

const ANYWHERE: Peer = { peer: 'anywhere', peerPods: [] };

function termsOf(selector: unknown): string[] {
  return [...keyValuePairs(mapAt(selector, 'matchLabels')).sort(), ...listAt(selector, 'matchExpressions').map((term) => JSON.stringify(term))];
}

/** The namespaces that a selector names; undefined if it chooses them any other way. */
function namesIn(selector: unknown): string[] | undefined {
  const name = textAt(selector, 'matchLabels', LABELS.namespaceName);
  const listing = listAt(selector, 'matchExpressions').find((term) => at(term, 'key') === LABELS.namespaceName && at(term, 'operator') === 'In');
  if (name) {
    return [name];
  }
  return listing === undefined ? undefined : listAt(listing, 'values').map((value) => textAt(value));
}

function describeNamespaces(selector: unknown): string {
  const terms = termsOf(selector).join(',');
  const name = textAt(selector, 'matchLabels', LABELS.namespaceName);
  if (terms === '') {
    return 'every namespace';
  }
  return terms === `${LABELS.namespaceName}=${name}` ? `namespace ${name}` : `namespaces with ${terms}`;
}

function peersOf(peer: unknown, home: string): Peer[] {
  if (at(peer, 'ipBlock')) {
    const block = { cidr: textAt(peer, 'ipBlock', 'cidr'), except: listAt(peer, 'ipBlock', 'except').map((hole) => textAt(hole)).sort() };
    return [{ peer: `${block.cidr}${block.except.length > 0 ? ` except ${block.except.join(' ')}` : ''}`, block, peerPods: [] }];
  }
  const namespaceSelector = at(peer, 'namespaceSelector') ?? { matchLabels: { [LABELS.namespaceName]: home } };
  const peerPods = termsOf(at(peer, 'podSelector'));
  const text = `${peerPods.length > 0 ? `pods with ${peerPods.join(',')} in ` : ''}${describeNamespaces(namespaceSelector)}`;
  const tenant = textAt(namespaceSelector, 'matchLabels', LABELS.tenant) || undefined;
  return (namesIn(namespaceSelector) ?? [undefined]).map((namespace) => ({ peer: text, namespaceSelector, namespace, tenant, peerPods }));
}

function portOf(entry: unknown): Path['port'] {
  const [protocol, port, endPort] = [textAt(entry, 'protocol') || 'TCP', textAt(entry, 'port'), textAt(entry, 'endPort')];
  const text = `${protocol}${port && ` ${port}`}${endPort && `-${endPort}`}`;
  return { text, protocol, first: Number(port || 1), last: Number(endPort || port || 65535) };
}

/** Without policyTypes, a policy acts on ingress, and on egress if it has such rules. */
function actsOn(policy: object, direction: Direction): boolean {
  const types = listAt(policy, 'spec', 'policyTypes');
  if (types.length > 0) {
    return types.includes(direction === 'ingress' ? 'Ingress' : 'Egress');
  }
  return direction === 'ingress' || listAt(policy, 'spec', 'egress').length > 0;
}

/** What one policy lets through. */
export function pathsOfPolicy(policy: object, direction: Direction): Path[] {
  const home = textAt(policy, 'metadata', 'namespace');
  const ownPods = termsOf(at(policy, 'spec', 'podSelector'));
  return (actsOn(policy, direction) ? listAt(policy, 'spec', direction) : []).flatMap((rule) => {
    const [peers, ports] = [listAt(rule, PEERS[direction]), listAt(rule, 'ports')];
    const ends = peers.length === 0 ? [ANYWHERE] : peers.flatMap((peer) => peersOf(peer, home));
    return ends.flatMap((end) => (ports.length === 0 ? [{ ...end, ownPods }] : ports.map((port) => ({ ...end, ownPods, port: portOf(port) }))));
  });
}

export function deniesByDefault(policies: readonly object[], direction: Direction): boolean {
  return policies.some((policy) => actsOn(policy, direction) && selectsEverything(at(policy, 'spec', 'podSelector')));
}

/** What the policies of one namespace let through together. */
export function pathsOf(policies: readonly object[], direction: Direction): Path[] {
  return deniesByDefault(policies, direction) ? policies.flatMap((policy) => pathsOfPolicy(policy, direction)) : [{ ...ANYWHERE, ownPods: [] }];
}

const isToOwnLabel = (path: Path, own: TenantModel): boolean => path.tenant === own.name && hasManyNamespaces(own);

/** The paths that do not stay among the tenant's own namespaces. */
export function leaving(paths: readonly Path[], own: TenantModel): Path[] {
  return paths.filter((path) => !isToOwnLabel(path, own) && !own.namespaces.includes(path.namespace ?? ''));
}

/** Turns each path to all that has the tenant's label into one for each of its namespaces. */
export function byName(paths: readonly Path[], own: TenantModel): Path[] {
  return paths.flatMap((path) => (isToOwnLabel(path, own) && termsOf(path.namespaceSelector).length + path.peerPods.length === 1
    ? own.namespaces.flatMap((namespace) => peersOf({}, namespace)).map((peer) => ({ ...path, ...peer }))
    : [path]));
}

/** Whether the peer takes in every namespace, though perhaps not all their pods. */
export const spansCluster = ({ block, namespaceSelector }: Path): boolean => !block && selectsEverything(namespaceSelector);

function blockCovers(outer: AddressBlock, inner: AddressBlock): boolean {
  const staysClosed = (hole: string): boolean => (
    inner.except.some((own) => cidrContains(own, hole)) || !(cidrContains(inner.cidr, hole) || cidrContains(hole, inner.cidr))
  );
  return cidrContains(outer.cidr, inner.cidr) && outer.except.every(staysClosed);
}

function peerCovers(outer: Path, inner: Path): boolean {
  if (outer.block) {
    return inner.block !== undefined && (outer.peer === inner.peer || blockCovers(outer.block, inner.block));
  }
  if (outer.namespaceSelector === undefined) {
    return true;
  }
  const narrowing = termsOf(outer.namespaceSelector);
  const isByNameAlone = narrowing.length === 1 && outer.namespace !== undefined;
  return inner.namespaceSelector !== undefined && isSubset(outer.peerPods, inner.peerPods)
    && (isByNameAlone ? outer.namespace === inner.namespace : isSubset(narrowing, termsOf(inner.namespaceSelector)));
}

function portCovers({ port: outer }: Path, { port: inner }: Path): boolean {
  return !outer || outer.text === inner?.text || (outer.protocol === inner?.protocol && outer.first <= inner.first && inner.last <= outer.last);
}

const isSubset = (terms: readonly string[], others: readonly string[]): boolean => terms.every((term) => others.includes(term));

/** The paths that let through something that no one of the others does. */
export function uncovered(paths: readonly Path[], others: readonly Path[]): Path[] {
  const byNamespace = groupBy(others, ({ namespace = '' }) => namespace);
  return paths.filter((path) => ![path.namespace ?? '', ''].some((namespace) => byNamespace.get(namespace)?.some((other) => (
    isSubset(other.ownPods, path.ownPods) && portCovers(other, path) && peerCovers(other, path)
  ))));
}

/** One phrase for each peer, such as `egress to namespace db on TCP 5432`. */
export function describePaths(direction: Direction, paths: readonly Path[]): string[] {
  const peers = groupBy(paths, ({ peer, ownPods }) => `${peer}${ownPods.length > 0 ? ` for its pods with ${ownPods.join(',')}` : ''}`);
  return [...peers].map(([peer, group]) => {
    const ports = group.every(({ port }) => port) ? listSome(sortedUnique(group.map(({ port }) => port?.text ?? '')), 20) : 'every port';
    return `${direction} ${PEERS[direction]} ${peer} on ${ports}`;
  });
}
