// Charts ship network policies that name the ingress controller or the internet. Where the platform has opened such a
// path, the peer adds nothing, and admission refuses it.
import { PEERS_FIELD } from '../../admission/openings';
import { repeatedPathRule } from '../../admission/rules/repeated-path';
import { decode, isOfKind } from '../../kube/decode';
import { asWritten } from '../../kube/files';
import { kindOf, Typed } from '../../kube/kinds';
import { KubeObject } from '../../kube/object';
import { selectsLabels } from '../../kube/selectors';
import { PolicyPeer } from '../../kube/shapes/network';
import { Misfit } from '../../kube/shapes/shape';
import { LABELS } from '../../model/names';
import { Direction } from '../../model/network-paths';
import { keyValuePairs, memoize } from '../../util/collections';
import { Fields } from '../../util/data';
import { Admission } from '../admit';
import { TENANT_ADMIN } from '../admit/requesters';
import { Team } from '../team';

type Policy = Typed<'NetworkPolicy'>;
type Rule = { readonly from?: readonly PolicyPeer[]; readonly to?: readonly PolicyPeer[] };

export interface Trimmed {
  /** A changed copy. */
  readonly policy: Fields;
  /** Such as `ingress from 10.0.0.0/8`. */
  readonly dropped: readonly string[];
}

const admissionOf = memoize((team: Team) => new Admission(team.output));

/** Undefined for any other object, and for a policy that repeats nothing. A malformed one is for `check` to report. */
export function withoutRepeatedPaths(written: KubeObject, team: Team): Trimmed | undefined {
  const policy = kindOf(written) === 'NetworkPolicy' && team.owns(written) ? decode(written) : undefined;
  if (!policy || policy instanceof Misfit || !isOfKind(policy, 'NetworkPolicy')) {
    return undefined;
  }
  const spec: Fields = {};
  const dropped = new Set<string>();
  for (const direction of ['ingress', 'egress'] as const) {
    const field = PEERS_FIELD[direction];
    const rules: readonly Rule[] = policy.spec?.[direction] ?? [];
    const trimmed = rules.flatMap((rule) => {
      const peers = rule[field] ?? [];
      const repeated = peers.filter((peer) => isOpenAnyway(policy, direction, { ...rule, [field]: [peer] }, team));
      repeated.forEach((peer) => dropped.add(`${direction} ${field} ${describePeer(peer)}`));
      const kept = peers.filter((peer) => !repeated.includes(peer));
      // A rule without peers would allow everyone.
      return repeated.length === 0 ? [rule] : kept.length === 0 ? [] : [{ ...rule, [field]: kept }];
    });
    if (trimmed.length < rules.length || trimmed.some((rule, index) => rule !== rules[index])) {
      spec[direction] = trimmed;
    }
  }
  if (dropped.size === 0) {
    return undefined;
  }
  const copy = asWritten(written);
  return { policy: { ...copy, spec: { ...(copy.spec as Fields), ...spec } }, dropped: [...dropped] };
}

/** Admission decides, so that `place` drops exactly what the cluster would call a repetition. */
function isOpenAnyway(policy: Policy, direction: Direction, rule: Rule, team: Team): boolean {
  const [peer] = rule[PEERS_FIELD[direction]] ?? [];
  if ((!peer.ipBlock && !peer.namespaceSelector) || isClosedSibling(peer, team)) {
    return false;
  }
  const metadata = { name: policy.metadata.name, namespace: team.namespaceOf(policy) };
  const alone = { ...policy, metadata, spec: { podSelector: {}, [direction]: [rule] } };
  const { refusals, warnings } = admissionOf(team).admit(alone, TENANT_ADMIN);
  return [...refusals, ...warnings].some(({ rule: id }) => id === repeatedPathRule.id);
}

/** Without traffic inside the tenant, nothing but the peer itself would open the path to another of its namespaces. */
function isClosedSibling({ namespaceSelector }: PolicyPeer, { tenant }: Team): boolean {
  const selects = (name: string): boolean =>
    selectsLabels(namespaceSelector, { [LABELS.namespaceName]: name, [LABELS.tenant]: tenant.name });
  return !tenant.internalTraffic && namespaceSelector !== undefined && tenant.namespaces.some(selects);
}

function describePeer({ ipBlock, namespaceSelector = {} }: PolicyPeer): string {
  const { matchLabels = {}, matchExpressions = [] } = namespaceSelector;
  const listing = matchExpressions.find(({ key }) => key === LABELS.namespaceName);
  const names = matchLabels[LABELS.namespaceName] ?? listing?.values?.join(' and ');
  return ipBlock?.cidr ?? (names ? `namespace ${names}` : `namespaces with ${keyValuePairs(matchLabels).join(',')}`);
}
