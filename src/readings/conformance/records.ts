// What the records cannot show by themselves: that one of them is gone, or that they no longer add up.
import { Context, Difference, namesOf } from './difference';
import { isPolicyKind } from '../../kube/kinds';
import { KubeObject, ObjectRef } from '../../kube/object';
import { distinctRef, identityOf } from '../../kube/object-set';
import { indexOf } from '../../model/holdings';
import { ANNOTATIONS, isOurs, LABELS, poolObjectName, quotaName } from '../../model/names';
import { findingsOf } from '../../model/rules';
import { groupBy, listSome, sortedUnique } from '../../util/collections';
import { without } from '../../util/compare';

/** Tenants that have objects here but no record. */
export function unrecordedTenants({ model, objects }: Context): string[] {
  const owners = [...objects.byIdentity.values()]
    .filter((object) => isOurs(object) || object.kind === 'Namespace')
    .flatMap(({ metadata }) => metadata.labels?.[LABELS.tenant] ?? []);
  return sortedUnique(owners).filter((name) => !indexOf(model).tenants.has(name));
}

export function* recordDifferences({ model, objects }: Context, unrecorded: readonly string[]): Iterable<Difference> {
  const everyone = namesOf(model.tenants);
  const base = { field: '', effect: 'unknown', promise: 'integrity', tenants: everyone, undoes: {} } as const;
  const lostRecord = (object: ObjectRef): Pick<Difference, 'object' | 'state' | 'problem'> =>
    objects.find(object)
      ? { object, state: 'changed', problem: 'carries no record' }
      : { object, state: 'missing', problem: 'is missing' };

  for (const pool of without(
    sortedUnique(model.tenants.flatMap(({ grants }) => grants.map((grant) => grant.pool))),
    namesOf(model.pools),
  )) {
    yield {
      ...base,
      ...lostRecord({ kind: 'ConfigMap', name: poolObjectName(pool), namespace: model.settings.recordNamespace }),
      owner: { pool },
    };
  }
  for (const tenant of unrecorded) {
    const quota = { kind: 'ResourceQuota', name: quotaName(tenant), namespace: tenant };
    yield { ...base, ...lostRecord(quota), promise: 'quota', tenants: [tenant], owner: { tenant } };
  }
  for (const copies of groupBy(objects.overwritten, identityOf).values()) {
    const object = distinctRef(copies[0]);
    if ([...copies, objects.find(object) as KubeObject].some(isOurs)) {
      yield {
        ...base,
        object,
        state: 'changed',
        problem: `has ${copies.length + 1} copies that differ, and either could be applied last`,
      };
    }
  }
  for (const { id, subject, message } of findingsOf(model).filter(({ stopsSynthesis }) => stopsSynthesis)) {
    yield {
      ...base,
      object: subject,
      state: 'changed',
      field: id,
      problem: `would not synthesize: [${id}] ${message}`,
    };
  }
}

/** The objects that all tenants share, and those of a neighbour, are written from a lost record too. */
export function inViewOfLostRecords(
  differences: readonly Difference[],
  { objects }: Context,
  unrecorded: readonly string[],
): Difference[] {
  const namesLost = (value: unknown): boolean => {
    const words = new Set(JSON.stringify(value).split(/[^-a-z0-9]+/));
    return unrecorded.some((name) => words.has(name));
  };
  const isExplained = ({ object, state, effect, owner, found, problem }: Difference): boolean => {
    const actual = objects.find(object);
    if (!actual) {
      // A finding of synthesis, such as a path to a tenant that is not there.
      return state === 'changed' && namesLost(problem);
    }
    if (!isOurs(actual) || objects.malformed.has(identityOf(actual)) || unrecorded.includes(owner?.tenant ?? '')) {
      return false;
    }
    if (effect === 'stricter' && !owner?.tenant) {
      return true;
    }
    return isPolicyKind(object.kind)
      ? effect === 'unknown' && actual.metadata.annotations?.[ANNOTATIONS.digest] === found
      : state === 'changed' && namesLost(actual);
  };
  const problem = `cannot be checked without the record of tenant ${listSome(unrecorded)}`;
  return differences.map((difference) =>
    unrecorded.length > 0 && isExplained(difference)
      ? { ...difference, effect: 'unknown', problem, undoes: {}, isEdited: false, isUnchecked: true }
      : difference,
  );
}
