// Policies add up, so a tenant's copy of an opened path narrows nothing. All that it does is outlast the opening.
import { OPENING_COLUMNS } from '../../model/facts';
import { Direction, mayRepeatPaths, networkPeerOf, openingsOf, siblingOpenings } from '../../model/network-paths';
import { NetworkRule } from '../../model/types';
import { same } from '../../util/compare';
import { list } from '../cel';
import { hasToken, TOKENS_VARIABLE } from '../facts';
import { PEERS_FIELD, staysWithin } from '../openings';
import { networkPolicy, ownNetworkPolicy } from '../probes/ordinary-objects';
import { creating, Probe } from '../probes/probe';
import { Check, defineRule } from '../rule';

/** What would widen the tenant's paths is left to `network-policy`, whose variables this reads. */
function repeatsOnly(direction: Direction, repeatable: readonly NetworkRule[]): Check {
  const rows = repeatable.map((rule) => list(Object.values(OPENING_COLUMNS).map((cell) => cell(rule))));
  const table = `${direction}Repeatable`;
  return {
    variables: { ...TOKENS_VARIABLE, [table]: `dyn([${rows.join(', ')}])` },
    holds: [
      'variables.byPlatform',
      hasToken('repeated-paths'),
      `!variables.${direction}IsOpen`,
      staysWithin(direction, `variables.${table}`),
    ].join(' || '),
    message:
      `a "${PEERS_FIELD[direction]}" peer outside this namespace would keep its path open after the platform closes ` +
      'it; remove that peer, as gpu-tenancy place does, since an opened path needs no policy of yours, ' +
      'or ask the platform for allowRepeatedPaths',
  };
}

const repeating = (direction: Direction): Probe => ({
  id: `repeated-${direction}`,
  title: `copy an opened ${direction} path into its own policy`,
  waived: ({ tenant }) => mayRepeatPaths(tenant),
  build: (context) => {
    const { model, tenant, namespace } = context;
    const isDns = ({ peer }: NetworkRule): boolean => model.settings.dns.some((rule) => same(rule.peer, peer));
    const openings = [
      ...openingsOf(model, tenant, direction, namespace),
      ...siblingOpenings(model.settings, tenant, namespace),
    ];
    const opening = openings.find((one) => !isDns(one));
    const rule = opening && { [PEERS_FIELD[direction]]: [networkPeerOf(opening)], ports: opening.ports };
    return rule && creating(ownNetworkPolicy(context), networkPolicy(context, { [direction]: [rule] }));
  },
});

export const repeatedPathRule = defineRule({
  id: 'repeated-path',
  summary: "a tenant's network policies keep no path open that the platform closes",
  refuses: 'A network policy with a peer outside its own namespace, other than DNS',
  wayOut: '`gpu-tenancy place`, which drops such peers; `allowRepeatedPaths`',
  exemptsPlatform: true,
  field: ['spec'],
  checks: {
    'network-policies': ({ settings }) => [repeatsOnly('ingress', []), repeatsOnly('egress', settings.dns)],
  },
  probes: [repeating('ingress'), repeating('egress')],
});
