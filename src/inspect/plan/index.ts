import { aboutPool, aboutTenant, Change, change, CLUSTER, IMPACTS } from './change';
import { clusterChanges } from './cluster-changes';
import { configKeyChanges } from './config-keys';
import { differenceChanges } from './differences';
import { guardChanges } from './guards';
import { networkChanges } from './network';
import { nodeChanges } from './node-changes';
import { otherObjectChanges } from './other-objects';
import { sharingChanges } from './sharing';
import { tenantChanges } from './tenant-changes';
import { InputError } from '../../files';
import { sortedUnique } from '../../model/collections';
import { ClusterModel } from '../../model/types';
import { nameOf } from '../clusters';
import { changedKeys } from '../compare';
import { Conformance, conformanceOf } from '../conformance';
import { identityOf } from '../objects';
import { Synthesized } from '../synthesized';

export interface Plan {
  readonly cluster: string;
  /** The weakening ones first, the harmless ones last. */
  readonly changes: readonly Change[];
}

const REMOVED = 'it is no longer in the output; pruning would take its admission policies and quotas away from namespaces that stay';

export const isHarmless = ({ changes }: Plan): boolean => changes.every(({ impact }) => impact === 'harmless');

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
  const before = withSingleCopies(conformanceOf(previous ?? { objects: [], model: { settings, pools: [], tenants: [] } }));
  const changes = [
    ...(previous ? [] : [change('first-install', CLUSTER, 'apply the stage \'guards\' before the stage \'access\'; pods outside tenants and system namespaces get no GPUs of a pool')]),
    ...clusterChanges(before.model, after.model),
    ...nodeChanges(before.model, after.model),
    ...configKeyChanges(before, after),
    ...sharingChanges(before.model, after.model),
    ...tenantChanges(before.model, after.model),
    ...networkChanges(before, after),
    ...(previous ? guardChanges(before, after) : []),
    ...otherObjectChanges(previous ? before : { ...before, differences: [], rendered: before.objects }, after),
  ];
  const all = [...changes, ...differenceChanges(previous && before, after), ...unmentioned(before, after, changes)];
  return { cluster: settings.name, changes: IMPACTS.flatMap((impact) => all.filter((one) => one.impact === impact)) };
}

/** Throws where it is not clear what would be applied. */
export function withSingleCopies(conformance: Conformance): Conformance {
  const [repeated] = conformance.objects.overwritten;
  if (repeated) {
    throw new InputError(`${identityOf(repeated)} is there twice with different content, and either could be applied last; remove one`);
  }
  return conformance;
}

/** So that no change to a record reads as "no changes". */
function unmentioned(before: Conformance, after: Conformance, changes: readonly Change[]): Change[] {
  const mentioned = new Set(changes.map(({ subject }) => subject));
  const records = ({ pools, tenants }: ClusterModel): Map<string, object> => (
    new Map<string, object>([...pools.map((pool) => [aboutPool(pool), pool] as const), ...tenants.map((tenant) => [aboutTenant(tenant), tenant] as const)])
  );
  const old = records(before.model);
  return [...records(after.model)].flatMap(([subject, record]) => {
    const keys = mentioned.has(subject) ? [] : changedKeys(old.get(subject) ?? record, record).filter((key) => key !== 'nodes');
    return keys.length === 0 ? [] : [change('other-change', subject, `its record changes in ${keys.join(', ')}`)];
  });
}
