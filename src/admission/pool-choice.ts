// The CEL with which mutation chooses a pool that the pod's own selector and affinity allow.
import { cel, list, lit } from './cel';
import { hasToken, P } from './facts';
import { OFFERS_ALL_ASKED, selectedPools, TAKES_ONE_SHARE } from './pod-variables';
import { HOSTNAME_LABEL, knownLabels } from '../model/discovered-labels';
import { hasGroups } from '../model/groups';
import { poolLabelKey } from '../model/names';
import { ClusterModel, PoolModel } from '../model/types';
import { keyValuePairs, memoize } from '../util/collections';

/** Well inside the limits on one expression and on one object. */
const MAX_TABLE_LENGTH = 40_000;

function thatFit(rows: readonly string[]): string[] {
  let room = MAX_TABLE_LENGTH;
  return rows.filter(({ length }) => (room -= length) >= 0);
}

/**
 * In a large fleet the host names are left out first. So are isolated tenants' pools, so that adding one changes no
 * policy.
 */
const knownLabelsTable = memoize(({ settings, pools }: ClusterModel): string => {
  const row = (pool: PoolModel, withHosts: boolean): string => {
    const labels = Object.entries(knownLabels(settings, pool)).filter(([key]) => withHosts || key !== HOSTNAME_LABEL);
    return `${lit(pool.name)}: {${labels.map(([key, values]) => `${lit(key)}: ${list(values)}`).join(', ')}}`;
  };
  const shared = pools.filter(({ owner }) => owner === undefined);
  const full = shared.map((pool) => row(pool, true));
  const rows = full.join().length <= MAX_TABLE_LENGTH ? full : thatFit(shared.map((pool) => row(pool, false)));
  return `dyn({${rows.join(', ')}})`;
});

/** Each existing pool's labels, as `key=value`. */
function existingSelectors({ pools }: ClusterModel): string {
  const selectors = pools.flatMap(({ nodes, owner }) =>
    nodes.kind === 'existing' && owner === undefined ? [list(keyValuePairs(nodes.labels))] : [],
  );
  return `dyn([${thatFit(selectors).join(', ')}])`;
}

/**
 * Whether a label names one pool: as the host name of one of its nodes, or among all the labels of existing nodes.
 * `requiresPair` says whether the pod also requires the label in `pair`.
 */
function namesAPool(key: string, value: string, requiresPair: string): string {
  const host = lit(HOSTNAME_LABEL);
  const hostsOfPool = `variables.knownLabels[name][?${host}].orValue([])`;
  return cel`
    ((${key} == ${host} && variables.knownLabels.exists(name, ${value} in ${hostsOfPool}))
      || variables.existingSelectors.exists(pairs,
        ${key} + '=' + ${value} in pairs && pairs.all(pair, ${requiresPair})))`;
}

const SELECTOR_HAS_PAIR = "variables.selector.exists(other, other + '=' + variables.selector[other] == pair)";
const NAMING_KEYS = cel`
  variables.selector.filter(key, ${namesAPool('key', 'variables.selector[key]', SELECTOR_HAS_PAIR)})`;

const TERM_HAS_PAIR = cel`
  pair == e.key + '=' + v
  || term.matchExpressions.exists(other,
    other.operator == 'In' && other.values.all(w, other.key + '=' + w == pair))`;

/** Whether each value of the requirement `e`, in `term`, names a pool. */
const NAMES_POOLS = `e.operator == 'In' && e.values.all(v, ${namesAPool('e.key', 'v', TERM_HAS_PAIR)})`;

/** CEL that is true if `test` holds of the known labels of the pool in `p`, which it reads as `known`. */
const ofKnown = (test: string): string => `[variables.knownLabels[?${P.name}].orValue({})].all(known, ${test})`;

// A node is in one pool only, so what names another pool is not on this one's. Of a pool without a row, nothing is
// known.
const KEY_MAY_MATCH = cel`
  key in known
    ? variables.selector[key] in known[key]
    : size(known) == 0 || !(key in variables.namingKeys)`;

const REQUIREMENT_MAY_MATCH = cel`
  !(e.key in known)
    ? size(known) == 0 || !(${NAMES_POOLS})
    : (e.operator in ['In', 'NotIn']
      ? known[e.key].exists(v, (v in e.values) == (e.operator == 'In'))
      : e.operator != 'DoesNotExist')`;

const MAY_MATCH = ofKnown(cel`
  variables.selector.all(key, ${KEY_MAY_MATCH})
  && (size(variables.terms) == 0
    || variables.terms.exists(term, term.?matchExpressions.orValue([]).all(e, ${REQUIREMENT_MAY_MATCH})))`);

export function choiceVariables(model: ClusterModel): Record<string, string> {
  const selected = selectedPools(model);
  const host = lit(HOSTNAME_LABEL);
  const isKnownOfAny = 'variables.fitting.exists(other, key in variables.knownLabels[?other[0]].orValue({}))';
  const hasWantedKeys = ofKnown(`variables.wantedKeys.all(key, key in known || (key != ${host} && !${isKnownOfAny}))`);
  const toleratedFirst = model.settings.tolerationOnly ? 'variables.ranked.filter(p, p in variables.pinned) + ' : '';
  return {
    knownLabels: knownLabelsTable(model),
    existingSelectors: existingSelectors(model),
    namingKeys: NAMING_KEYS,
    wantedKeys: cel`
      variables.selector.map(key, key) + variables.terms.map(term, term.?matchExpressions.orValue([])
        .filter(e, e.operator in ['In', 'Exists']).map(e, e.key).join(',')).join(',').split(',')`,
    fitting: cel`
      variables.offering.filter(p, (size(variables.asked) > 0 ? ${TAKES_ONE_SHARE} : ${hasToken('home', P.name)})
        && ${MAY_MATCH})`,
    // Best first: the pools known to have all the labels that the pod wants of any pool. A host that may be in several
    // pools is not guessed.
    ranked: cel`
      variables.fitting.filter(p, ${hasWantedKeys})
      + (${host} in variables.wantedKeys && size(variables.fitting) > 1 ? [] : variables.fitting)`,
    // A pod that names a pool keeps it; validation says so if that one cannot serve it.
    chosen: cel`
      size(${selected}) > 0 || ${lit(poolLabelKey(model.settings))} in variables.selector
        ? ${selected}.filter(p, ${OFFERS_ALL_ASKED})
        : ${toleratedFirst}variables.ranked`,
    ...(hasGroups(model) && {
      // Where the pod has required terms of its own and they do not name the group, it goes to the first pool that
      // fits.
      spread: cel`
        size(variables.chosen) == 0
        || size(variables.pinnedToOne) > 0
        || (size(variables.terms) > 0 && size(${selected}) == 0)
          ? []
          : (variables.groups.filter(members, variables.chosen[0] in members).map(members,
            members.filter(p, p in variables.chosen)) + [[]])[0]`,
    }),
  };
}
