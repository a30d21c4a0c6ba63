// How two tenants relate, worked out on demand: a table of every pair would not fit a large cluster.
import { PageData, PageTenant } from './page-data';
import { Layer, SharingGroup } from './types';
import { groupBy } from '../../util/collections';

const CLOSEST_FIRST: readonly Layer[] = ['gpu-memory', 'physical-gpu', 'node', 'control-plane'];

export interface Pair {
  readonly trusted: boolean;
  /** `anything` where nothing holds the pods of one of them back. */
  readonly closest: Layer | 'anything';
  /** The closest first. */
  readonly shared: readonly SharingGroup[];
  /** Whether the first can connect to the second. */
  readonly connects: boolean;
  /** Set where that rests on an address range: the rules that may let it. */
  readonly guess?: string;
}

export function pairing({ groups }: Pick<PageData, 'groups'>): (from: PageTenant, to: PageTenant) => Pair {
  const memberships = groupBy(
    groups.flatMap((group) => group.members.map((name) => ({ name, group }))),
    ({ name }) => name,
  );
  const groupsOf = ({ name }: PageTenant): SharingGroup[] => (memberships.get(name) ?? []).map(({ group }) => group);
  return (from, to) => {
    const theirs = new Set(groupsOf(to));
    const shared = CLOSEST_FIRST.flatMap((layer) =>
      groupsOf(from).filter((group) => group.layer === layer && theirs.has(group)),
    );
    return {
      trusted: from.trustDomain !== undefined && from.trustDomain === to.trustDomain,
      closest: from.restrained && to.restrained ? (shared[0]?.layer ?? 'control-plane') : 'anything',
      shared,
      connects: (from.network.sendsAnywhere && to.network.acceptsAnyone) || from.network.reaches.includes(to.name),
      guess: from.network.guesses?.find(({ tenant }) => tenant === to.name)?.rules,
    };
  };
}
