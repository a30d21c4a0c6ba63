import { Change, change, IMPACTS, Plan } from './change';
import { clusterChanges } from './cluster-changes';
import { configKeyChanges } from './config-keys';
import { countingChanges } from './counting-changes';
import { crowdingChanges } from './crowding';
import { differenceChanges } from './differences';
import { guardChanges } from './guards';
import { networkChanges } from './network';
import { nodeChanges } from './node-changes';
import { otherObjectChanges } from './other-objects';
import { reusedNames } from './reused-names';
import { sharingChanges } from './sharing';
import { tenantChanges } from './tenant-changes';
import { ClusterModel } from '../../model/types';
import { nameOf } from '../../readings/clusters';
import { Conformance, conformanceOf } from '../../readings/conformance';
import { withSingleCopies } from '../../readings/conformance/difference';
import { aboutPool, aboutTenant, CLUSTER } from '../../readings/phrases';
import { Synthesized } from '../../releases/synthesized';
import { sortedUnique } from '../../util/collections';
import { changedKeys } from '../../util/compare';

export { isHarmless } from './change';
export { formatPlan, FORMATS } from './format';

const REMOVED =
  'it is no longer in the output; pruning would take its admission policies and quotas away from namespaces that stay';

/**
 * A plan for each cluster on either side. Clusters are paired by name, except that one cluster on each side is the same
 * one, even if it was renamed.
 */
export function plansOf(previous: readonly Synthesized[], next: readonly Synthesized[], only?: string): Plan[] {
  const isWanted = (...names: string[]): boolean => only === undefined || names.includes(only);
  if (previous.length === 1 && next.length === 1) {
    return isWanted(nameOf(previous[0]), nameOf(next[0])) ? [planOf(previous[0], next[0])] : [];
  }
  const names = sortedUnique([...previous, ...next].map(nameOf)).filter((name) => isWanted(name));
  return names.map((name) => {
    const [before, after] = [previous, next].map((clusters) => clusters.find((cluster) => nameOf(cluster) === name));
    return after ? planOf(before, after) : { cluster: name, changes: [change('cluster-removed', CLUSTER, REMOVED)] };
  });
}

/** What it means to apply `next` in place of `previous`, or to a cluster that has none of it. */
export function planOf(previous: Synthesized | undefined, next: Synthesized): Plan {
  const { settings } = next.model;
  const after = withSingleCopies(conformanceOf(next));
  const before = withSingleCopies(
    conformanceOf(previous ?? { objects: [], model: { settings, pools: [], tenants: [] } }),
  );
  const changes = [
    ...(previous
      ? []
      : [
          change(
            'first-install',
            CLUSTER,
            "apply the stage 'guards' before the stage 'access'; " +
              'pods outside tenants and system namespaces get no GPUs of a pool',
          ),
        ]),
    ...clusterChanges(before.model, after.model),
    ...nodeChanges(before.model, after.model),
    ...configKeyChanges(before, after),
    ...sharingChanges(before.model, after.model),
    ...tenantChanges(before.model, after.model),
    ...crowdingChanges(before.model, after.model),
    ...countingChanges(before.model, after.model),
    ...reusedNames(before, after.model),
    ...networkChanges(before, after),
    ...(previous ? guardChanges(before, after) : []),
    ...otherObjectChanges(previous ? before : { ...before, differences: [], rendered: before.objects }, after),
  ];
  const all = [...changes, ...differenceChanges(previous && before, after), ...unmentioned(before, after, changes)];
  return { cluster: settings.name, changes: IMPACTS.flatMap((impact) => all.filter((one) => one.impact === impact)) };
}

/** Fields of a record that no other part of a plan looks at. */
const PLAIN_FIELDS = ['acknowledged', 'namespaceLabels', 'defaultRequests', 'defaultLimits'];

/** So that no change to a record goes unlisted. */
function unmentioned(before: Conformance, after: Conformance, changes: readonly Change[]): Change[] {
  const mentioned = new Set(changes.map(({ subject }) => subject));
  const records = ({ pools, tenants }: ClusterModel): Map<string, object> =>
    new Map<string, object>([
      ...pools.map((pool) => [aboutPool(pool), pool] as const),
      ...tenants.map((tenant) => [aboutTenant(tenant), tenant] as const),
    ]);
  const old = records(before.model);
  return [...records(after.model)].flatMap(([subject, record]) => {
    const changed: string[] = changedKeys(old.get(subject) ?? record, record);
    // A cap brings its defaults along, and a node that moves is listed with the pool that it joins.
    const isListed = (key: string): boolean =>
      key === 'nodes' ||
      (key.startsWith('default') && changed.includes('caps')) ||
      (mentioned.has(subject) && !PLAIN_FIELDS.includes(key));
    const keys = changed.filter((key) => !isListed(key));
    return keys.length === 0 ? [] : [change('other-change', subject, `its record changes in ${keys.join(', ')}`)];
  });
}
