import { existsSync } from 'fs';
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
import { EmptySourceError, InputError, readManifests } from '../../files';
import { ClusterModel } from '../../model/types';
import { changedKeys } from '../compare';
import { Conformance, conformanceOf } from '../conformance';
import { identityOf } from '../objects';
import { Synthesized, synthesizedFrom } from '../synthesized';

export interface Plan {
  readonly cluster: string;
  /** The weakening ones first, the harmless ones last. */
  readonly changes: readonly Change[];
}

export const isHarmless = ({ changes }: Plan): boolean => changes.every(({ impact }) => impact === 'harmless');

/** The output that a change starts from. Undefined where the path is missing or holds no objects. */
export function readBaseline(path: string): Synthesized | undefined {
  try {
    const objects = path === '-' || existsSync(path) ? readManifests([path]) : [];
    return objects.length === 0 ? undefined : synthesizedFrom(path, objects);
  } catch (error) {
    if (error instanceof EmptySourceError) {
      return undefined;
    }
    throw error;
  }
}

/** What it means to apply `next` in place of `previous`, or to a cluster that has none of it. */
export function planOf(previous: Synthesized | undefined, next: Synthesized): Plan {
  const { settings } = next.model;
  const after = withSingleCopies(conformanceOf(next));
  const before = withSingleCopies(conformanceOf(previous ?? { objects: [], model: { settings, pools: [], tenants: [] } }));
  const changes = [
    ...(previous ? [] : [change('first-install', CLUSTER, 'apply the stage guards before the stage access; pods outside tenants and system namespaces get no GPUs of a pool')]),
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
