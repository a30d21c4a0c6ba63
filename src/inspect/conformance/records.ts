// What the records cannot show by themselves: that one of them is gone, or that they no longer add up.
import { Context, Difference, namesOf } from './difference';
import { groupBy, sortedUnique } from '../../model/collections';
import { indexOf } from '../../model/holdings';
import { KubeObject } from '../../model/kube-object';
import { LABELS, poolObjectName, quotaName } from '../../model/names';
import { findingsOf } from '../../model/rules';
import { without } from '../compare';
import { distinctRef, identityOf, isOurs } from '../objects';
import { ObjectRef } from '../references';

/** Tenants that have objects here but no record. */
export function unrecordedTenants({ model, objects }: Context): string[] {
  const owners = [...objects.byIdentity.values()].filter((object) => isOurs(object) || object.kind === 'Namespace')
    .flatMap(({ metadata }) => metadata.labels?.[LABELS.tenant] ?? []);
  return sortedUnique(owners).filter((name) => !indexOf(model).tenants.has(name));
}

export function* recordDifferences({ model, objects }: Context, unrecorded: readonly string[]): Iterable<Difference> {
  const everyone = namesOf(model.tenants);
  const base = { field: '', effect: 'unknown', promise: 'integrity', tenants: everyone, undoes: {} } as const;
  const lostRecord = (object: ObjectRef): Pick<Difference, 'object' | 'state' | 'problem'> => (
    objects.find(object) ? { object, state: 'changed', problem: 'carries no record' } : { object, state: 'missing', problem: 'is missing' }
  );

  for (const pool of without(sortedUnique(model.tenants.flatMap(({ grants }) => grants.map((grant) => grant.pool))), namesOf(model.pools))) {
    yield { ...base, ...lostRecord({ kind: 'ConfigMap', name: poolObjectName(pool), namespace: model.settings.recordNamespace }), owner: { pool } };
  }
  for (const tenant of unrecorded) {
    const quota = { kind: 'ResourceQuota', name: quotaName(tenant), namespace: tenant };
    yield { ...base, ...lostRecord(quota), promise: 'quota', tenants: [tenant], owner: { tenant } };
  }
  for (const copies of groupBy(objects.overwritten, identityOf).values()) {
    const object = distinctRef(copies[0]);
    if ([...copies, objects.find(object) as KubeObject].some(isOurs)) {
      yield { ...base, object, state: 'changed', problem: `has ${copies.length + 1} copies that differ, and either could be applied last` };
    }
  }
  for (const { id, subject, message } of findingsOf(model).filter(({ stopsSynthesis }) => stopsSynthesis)) {
    yield { ...base, object: subject, state: 'changed', field: id, problem: `would not synthesize: [${id}] ${message}` };
  }
}
