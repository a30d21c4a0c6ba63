// What the model renders, against the objects that are there. Every checker presents this one list, and keeps no checks
// of its own.
import { Context, Deviation, Difference, holdersOfPools, isFault, namesOf, Owner, Stakes } from './difference';
import { comparisonOf, foreignReadingOf } from './kinds';
import { compareMetadata, isKept } from './metadata';
import { inViewOfLostRecords, recordDifferences, unrecordedTenants } from './records';
import { describeRef, KubeObject, ObjectRef, refOf } from '../../kube/object';
import { distinctRef, identityOf, Malformed, ObjectSet } from '../../kube/object-set';
import { requiredNamespace } from '../../manifests/external-namespace';
import { Rendered } from '../../manifests/render';
import { isOurs, LABELS } from '../../model/names';
import { Area, Safeguard } from '../../model/promises';
import { ClusterModel } from '../../model/types';
import { renderAsWritten } from '../../releases';
import { Synthesized } from '../../releases/synthesized';
import { memoize } from '../../util/collections';
import { same } from '../../util/compare';
import { pathText } from '../../util/data';

export interface Conformance extends Context {
  readonly differences: readonly Difference[];
  /** Our objects that hold what was declared, each with the promise that it upholds. */
  readonly sound: ReadonlyArray<{ readonly object: ObjectRef; readonly promise: Area }>;
  /** Tenants that have objects but no record. */
  readonly unrecorded: readonly string[];
  /** Whether no difference undoes this safeguard of the tenant or pool. */
  readonly keeps: (safeguard: Safeguard, name: string) => boolean;
}

/** A file or a folder of manifests, against its own records. */
export const conformanceOf = memoize(({ model, objects }: Synthesized): Conformance => {
  const { context, expected } = prepare(model, objects);
  const unrecorded = unrecordedTenants(context);
  // Whatever creates such a Namespace need not be among the manifests.
  const external = externalNamespaces(expected).filter(({ object }) => context.objects.find(refOf(object)));
  const differences = inViewOfLostRecords(
    [
      ...recordDifferences(context, unrecorded),
      ...[...expected, ...external].flatMap((one) => differencesFrom(one, context)),
      ...foreignDifferences(context),
    ],
    context,
    unrecorded,
  );

  const faulty = new Set(differences.filter(isFault).map(({ object }) => describeRef(object)));
  const sound = expected
    .filter(({ object }) => !faulty.has(identityOf(object)))
    .map((one) => ({ object: refOf(one.object), promise: comparisonOf(one.object).purpose(one, model).promise }));
  const undone = new Set(
    differences.flatMap(({ undoes }) =>
      Object.entries(undoes).flatMap(([safeguard, names]) => names.map((name) => `${safeguard} ${name}`)),
    ),
  );
  return {
    ...context,
    differences,
    sound,
    unrecorded,
    keeps: (safeguard, name) => !undone.has(`${safeguard} ${name}`),
  };
});

/**
 * A cluster's objects, against the records of an output and against that output's own objects, which may be patched.
 * What was read must be every object of its kind; the caller drops the differences on kinds that it could not read.
 */
export function driftFrom(output: Synthesized, live: readonly KubeObject[]): Difference[] {
  const { context, expected } = prepare(output.model, live);
  const committed = conformanceOf(output);
  const owners = new Map(expected.map((one) => [identityOf(one.object), one]));
  const { byIdentity, malformed } = committed.objects;
  const unreadablePatches = new Set(
    [...malformed.values()]
      .map(({ object }) => object)
      .filter(isOurs)
      .map(identityOf),
  );
  const patched = [...byIdentity]
    .filter(([identity]) => !malformed.has(identity))
    .filter(([identity, object]) => isOurs(object) && !same(object, owners.get(identity)?.object))
    .map(([identity, object]): Rendered => ({ ...owners.get(identity), object }));
  const leftOver = live.filter(
    (object) =>
      isOurs(object) &&
      !isKept(object) &&
      !committed.objects.find(distinctRef(object)) &&
      !owners.has(identityOf(object)),
  );

  const keyOf = ({ object, field, effect }: Difference): string => `${describeRef(object)} ${field} ${effect}`;
  const intended = new Set(committed.differences.filter((difference) => !isFault(difference)).map(keyOf));
  const fromRecords = [...expected, ...externalNamespaces(expected)].flatMap((one) => differencesFrom(one, context));
  const differences = [
    // Nothing can be held to a patch of ours that cannot be read.
    ...committed.differences.filter(({ object }) => unreadablePatches.has(describeRef(object))),
    ...patched.flatMap((one) => differencesFrom(one, context)),
    ...fromRecords.filter((difference) => !intended.has(keyOf(difference))),
    ...recordDifferences(committed, committed.unrecorded),
    ...leftOver.map((object): Difference => ({
      object: distinctRef(object),
      state: 'left-over',
      effect: 'unknown',
      promise: 'integrity',
      problem: 'is no longer declared, and still acts',
      field: '',
      tenants: [object.metadata.labels?.[LABELS.tenant] ?? []].flat(),
      undoes: {},
    })),
    ...foreignDifferences(context).filter(isFault),
  ];
  return [
    ...new Map(differences.map((difference) => [`${keyOf(difference)} ${difference.state}`, difference])).values(),
  ];
}

function prepare(
  model: ClusterModel,
  objects: readonly KubeObject[],
): { context: Context; expected: readonly Rendered[] } {
  const { expected, rendered } = rendering(model);
  return { expected, context: { model, objects: new ObjectSet(objects), rendered } };
}

const rendering = memoize((model: ClusterModel) => {
  const expected = renderAsWritten(model);
  return { expected, rendered: new ObjectSet(expected.map(({ object }) => object)) };
});

function externalNamespaces(expected: readonly Rendered[]): Rendered[] {
  return expected.flatMap(({ object, tenant }) =>
    [requiredNamespace(object) ?? []].flat().map((namespace) => ({ object: namespace, tenant })),
  );
}

/** What a malformed object does is not known, so no comparison is asked, and it is taken to do its worst. */
function unreadable({ object, misfit }: Malformed, stakes?: Stakes): Deviation {
  const field = pathText(misfit.field);
  return { ...stakes, field, found: object, effect: 'unknown', problem: `cannot be read, since ${misfit}` };
}

function deviationsFrom(expected: Rendered, context: Context): Deviation[] {
  const { object } = expected;
  const { model, objects } = context;
  const found = objects.find(distinctRef(object));
  const { purpose, compare, atWorst, ownKeys = () => false } = comparisonOf(object);
  if (!found) {
    const { whenMissing, upholds } = purpose(expected, model);
    return [{ state: 'missing', field: '', effect: whenMissing, problem: 'is missing', undoes: upholds }];
  }
  const malformed = objects.malformed.get(identityOf(object));
  if (malformed) {
    return [unreadable(malformed, atWorst?.(expected, model) ?? { undoes: purpose(expected, model).upholds })];
  }
  if (same(object, found)) {
    return [];
  }
  // A Namespace that something else creates has that thing's own labels and annotations.
  return [...compare(expected, found, context), ...(isOurs(object) ? compareMetadata(expected, found, ownKeys) : [])];
}

/** @param expected well-formed */
function differencesFrom(expected: Rendered, context: Context): Difference[] {
  const deviations = deviationsFrom(expected, context);
  if (deviations.length === 0) {
    return [];
  }
  const { object, ...owner } = expected;
  const defaults = {
    object: distinctRef(object),
    state: 'changed',
    promise: comparisonOf(object).purpose(expected, context.model).promise,
    owner,
    tenants: tenantsServedBy(owner, context.model),
  } as const;
  return deviations.map((deviation) => completed(deviation, defaults));
}

function foreignDifferences(context: Context): Difference[] {
  const { model, objects, rendered } = context;
  return [...objects.byIdentity]
    .filter(([identity]) => !rendered.byIdentity.has(identity))
    .flatMap(([identity, object]) => {
      const reading = foreignReadingOf(object);
      if (!reading) {
        return [];
      }
      const { promise, read, atWorst } = reading;
      const malformed = objects.malformed.get(identity);
      const deviations = malformed ? [unreadable(malformed, atWorst?.(object, model))] : [...read(object, context)];
      const defaults = { object: distinctRef(object), state: 'foreign', promise, tenants: [] } as const;
      return deviations.map((deviation) => completed(deviation, defaults));
    });
}

function tenantsServedBy({ tenant, pool }: Owner, model: ClusterModel): string[] {
  if (tenant !== undefined) {
    return [tenant];
  }
  return pool === undefined ? namesOf(model.tenants) : holdersOfPools(model, [pool]);
}

function completed(
  deviation: Deviation,
  defaults: Omit<Difference, 'effect' | 'problem' | 'field' | 'undoes'>,
): Difference {
  return { ...defaults, ...deviation, undoes: (deviation.effect !== 'stricter' && deviation.undoes) || {} };
}
