// The one reading of what network policies allow. They add up, so every policy in a namespace counts, whoever wrote it.
import { Typed } from '../../kube/kinds';
import { KubeMetadata } from '../../kube/object';
import { selectsEverything } from '../../kube/selectors';
import { LabelSelector } from '../../kube/shapes/common';
import { PolicyPeer, PolicyPort } from '../../kube/shapes/network';
import { areJoined } from '../../model/environments';
import { LABELS } from '../../model/names';
import { Direction, hasManyNamespaces } from '../../model/network-paths';
import { TenantModel } from '../../model/types';
import { cidrContains } from '../../util/cidr';
import { groupBy, keyValuePairs, listSome, sortedUnique } from '../../util/collections';

export const DIRECTIONS: readonly Direction[] = ['ingress', 'egress'];

const PREPOSITIONS = { ingress: 'from', egress: 'to' } as const;

export interface AddressBlock {
  readonly cidr: string;
  readonly except: readonly string[];
}

/** One peer on one range of ports. With neither a block nor a selector of namespaces, the peer is anything at all. */
export interface Path {
  /** Such as `pods with app=db in namespace data`. */
  readonly peer: string;
  readonly block?: AddressBlock;
  readonly namespaceSelector?: LabelSelector;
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

function termsOf({ matchLabels = {}, matchExpressions = [] }: LabelSelector = {}): string[] {
  return [...keyValuePairs(matchLabels).sort(), ...matchExpressions.map((term) => JSON.stringify(term))];
}

/** The namespaces that a selector names; undefined if it chooses them any other way. */
function namesIn({ matchLabels = {}, matchExpressions = [] }: LabelSelector): readonly string[] | undefined {
  const name = matchLabels[LABELS.namespaceName];
  const listing = matchExpressions.find(({ key, operator }) => key === LABELS.namespaceName && operator === 'In');
  return name ? [name] : listing && (listing.values ?? []);
}

function describeNamespaces(selector: LabelSelector): string {
  const terms = termsOf(selector).join(',');
  const name = selector.matchLabels?.[LABELS.namespaceName];
  if (terms === '') {
    return 'every namespace';
  }
  return terms === `${LABELS.namespaceName}=${name}` ? `namespace ${name}` : `namespaces with ${terms}`;
}

function blockPeer({ cidr = '', except = [] }: Partial<AddressBlock>): Peer {
  const block = { cidr, except: [...except].sort() };
  const holes = except.length > 0 ? ` except ${block.except.join(' ')}` : '';
  return { peer: `${cidr}${holes}`, block, peerPods: [] };
}

function peersOf(given: PolicyPeer, home: string): Peer[] {
  if (given.ipBlock) {
    return [blockPeer(given.ipBlock)];
  }
  const namespaceSelector = given.namespaceSelector ?? { matchLabels: { [LABELS.namespaceName]: home } };
  const peerPods = termsOf(given.podSelector);
  const pods = peerPods.length > 0 ? `pods with ${peerPods.join(',')} in ` : '';
  const peer = `${pods}${describeNamespaces(namespaceSelector)}`;
  const tenant = namespaceSelector.matchLabels?.[LABELS.tenant] || undefined;
  const namespaces = namesIn(namespaceSelector) ?? [undefined];
  return namespaces.map((namespace) => ({ peer, namespaceSelector, namespace, tenant, peerPods }));
}

function portOf(entry: PolicyPort): Path['port'] {
  const protocol = entry.protocol || 'TCP';
  const [port, endPort] = [String(entry.port ?? ''), String(entry.endPort ?? '')];
  const text = `${protocol}${port && ` ${port}`}${endPort && `-${endPort}`}`;
  return { text, protocol, first: Number(port || 1), last: Number(endPort || port || 65535) };
}

type Policy = Pick<Typed<'NetworkPolicy'>, 'spec'> & { readonly metadata?: KubeMetadata };

/** Without policyTypes, a policy acts on ingress, and on egress if it has such rules. */
function actsOn({ spec: { policyTypes = [], egress = [] } = {} }: Policy, direction: Direction): boolean {
  if (policyTypes.length > 0) {
    return policyTypes.includes(direction === 'ingress' ? 'Ingress' : 'Egress');
  }
  return direction === 'ingress' || egress.length > 0;
}

interface Rule {
  readonly peers?: readonly PolicyPeer[];
  readonly ports?: readonly PolicyPort[];
}

function rulesOf({ spec: { ingress = [], egress = [] } = {} }: Policy, direction: Direction): Rule[] {
  return direction === 'ingress'
    ? ingress.map(({ from, ports }) => ({ peers: from, ports }))
    : egress.map(({ to, ports }) => ({ peers: to, ports }));
}

/** What one policy lets through. */
export function pathsOfPolicy(policy: Policy, direction: Direction): Path[] {
  const home = policy.metadata?.namespace ?? '';
  const ownPods = termsOf(policy.spec?.podSelector);
  const rules = actsOn(policy, direction) ? rulesOf(policy, direction) : [];
  return rules.flatMap(({ peers = [], ports = [] }) => {
    const ends = peers.length === 0 ? [ANYWHERE] : peers.flatMap((peer) => peersOf(peer, home));
    return ends.flatMap((end) =>
      ports.length === 0 ? [{ ...end, ownPods }] : ports.map((port) => ({ ...end, ownPods, port: portOf(port) })),
    );
  });
}

export function deniesByDefault(policies: readonly Policy[], direction: Direction): boolean {
  return policies.some((policy) => actsOn(policy, direction) && selectsEverything(policy.spec?.podSelector));
}

/** What the policies of one namespace let through together. */
export function pathsOf(policies: readonly Policy[], direction: Direction): Path[] {
  return deniesByDefault(policies, direction)
    ? policies.flatMap((policy) => pathsOfPolicy(policy, direction))
    : [{ ...ANYWHERE, ownPods: [] }];
}

const isToOwnLabel = (path: Path, own: TenantModel): boolean => path.tenant === own.name && hasManyNamespaces(own);

/** The paths of one namespace that do not stay among the tenant's namespaces on its network. */
export function leaving(paths: readonly Path[], own: TenantModel, home: string): Path[] {
  const isInside = ({ namespace = '' }: Path): boolean =>
    own.namespaces.includes(namespace) && areJoined(own, home, namespace);
  return paths.filter((path) => !isToOwnLabel(path, own) && !isInside(path));
}

/** Turns each path to all that has the tenant's label into one for each of its namespaces. */
export function byName(paths: readonly Path[], own: TenantModel): Path[] {
  return paths.flatMap((path) =>
    isToOwnLabel(path, own) && termsOf(path.namespaceSelector).length + path.peerPods.length === 1
      ? own.namespaces.flatMap((namespace) => peersOf({}, namespace)).map((peer) => ({ ...path, ...peer }))
      : [path],
  );
}

/** Whether the peer takes in every namespace, though perhaps not all their pods. */
export const spansCluster = ({ block, namespaceSelector }: Path): boolean =>
  !block && selectsEverything(namespaceSelector);

function blockCovers(outer: AddressBlock, inner: AddressBlock): boolean {
  const staysClosed = (hole: string): boolean =>
    inner.except.some((own) => cidrContains(own, hole)) ||
    !(cidrContains(inner.cidr, hole) || cidrContains(hole, inner.cidr));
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
  return (
    inner.namespaceSelector !== undefined &&
    isSubset(outer.peerPods, inner.peerPods) &&
    (isByNameAlone ? outer.namespace === inner.namespace : isSubset(narrowing, termsOf(inner.namespaceSelector)))
  );
}

function portCovers({ port: outer }: Path, { port: inner }: Path): boolean {
  return (
    !outer ||
    outer.text === inner?.text ||
    (outer.protocol === inner?.protocol && outer.first <= inner.first && inner.last <= outer.last)
  );
}

const isSubset = (terms: readonly string[], others: readonly string[]): boolean =>
  terms.every((term) => others.includes(term));

/** The paths that let through something that no one of the others does. */
export function uncovered(paths: readonly Path[], others: readonly Path[]): Path[] {
  const byNamespace = groupBy(others, ({ namespace = '' }) => namespace);
  return paths.filter(
    (path) =>
      ![path.namespace ?? '', ''].some((namespace) =>
        byNamespace
          .get(namespace)
          ?.some(
            (other) => isSubset(other.ownPods, path.ownPods) && portCovers(other, path) && peerCovers(other, path),
          ),
      ),
  );
}

/** One phrase for each peer, such as `egress to namespace db on TCP 5432`. */
export function describePaths(direction: Direction, paths: readonly Path[]): string[] {
  const peers = groupBy(
    paths,
    ({ peer, ownPods }) => `${peer}${ownPods.length > 0 ? ` for its pods with ${ownPods.join(',')}` : ''}`,
  );
  return [...peers].map(([peer, group]) => {
    const ports = group.every(({ port }) => port)
      ? listSome(sortedUnique(group.map(({ port }) => port?.text ?? '')), 20)
      : 'every port';
    return `${direction} ${PREPOSITIONS[direction]} ${peer} on ${ports}`;
  });
}
