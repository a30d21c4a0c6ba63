// A policy's variables merge by name, so one that an output leaves out stays with another field manager. The server
// then refuses the whole policy once that variable reads one which is gone. So every output names the same variables.
import { Variables } from './templates/rewrite';

const prefixed = (prefix: string, names: readonly string[]): string[] => names.map((name) => `${prefix}_${name}`);

const PINNING = ['allTolerations', 'tolerated', 'reachable', 'selected', 'groups', 'pinnedToOne'];
const OF_PODS = [...PINNING, 'levels', 'loans', 'stamp', 'nodeParts', 'sidecars', 'requested', 'exceededParts'];
const OF_PLACEMENT = [...PINNING, 'levels', 'spread'];

/** A template is placed only under mutation. */
const PLACING_A_TEMPLATE = [
  ...['spec', 'containers', 'tokens', 'pools', 'asked', 'offering', 'selector', 'terms', 'pinned'],
  ...['priorityClassName', 'knownLabels', 'existingSelectors', 'namingKeys', 'wantedKeys'],
  ...['fitting', 'ranked', 'chosen'],
];
const MOST_POD_CHECKS = 40;

/** By policy, the variables that only some declarations need. policy-variables.test.ts names a missing one. */
const OPTIONAL: Readonly<Record<string, readonly string[]>> = {
  'pods': OF_PODS,
  'pod-updates': OF_PODS,
  'placement': OF_PLACEMENT,
  'templates': [
    ...['patches', 'routed', 'createdQueue', 'finalQueue', 'admittedQueue', 'controller', 'releasedOn'],
    ...prefixed('created', [...PLACING_A_TEMPLATE, ...OF_PLACEMENT]),
    ...prefixed('pods', OF_PODS),
    ...Array.from({ length: MOST_POD_CHECKS }, (_, index) => `podsHolds${index}`),
  ],
};

/** Adds, as constants that nothing reads, the variables that this declaration does not need. */
export function withUnused(policy: string, variables: Variables): Variables {
  const unused = (OPTIONAL[policy] ?? []).filter((name) => !(name in variables));
  return { ...variables, ...Object.fromEntries(unused.map((name) => [name, 'false'])) };
}
